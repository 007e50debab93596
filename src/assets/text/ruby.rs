//! Ruby: a reading in small letters above the ones that it belongs to.

use std::ops::Range;

use super::font::Font;
use super::layout::{Placed, TextStyle};
use super::letters::{Letters, Style};
use super::shape::Shaped;
use super::styling::{RunStyle, Styling};
use crate::math::Vec2;

/// The size of a reading, in ems of the letters below it.
const SIZE: f64 = 0.5;
/// How far its baseline is above theirs, in the same.
const RISE: f64 = 1.0;
/// How far it reaches above their baseline, in the same.
pub(super) const REACH: f64 = RISE + 0.9 * SIZE;

/// A reading that has been set on a line of its own.
pub(super) struct Ruby {
    /// The letters below it.
    pub letters: Range<usize>,
    /// From the middle of their baseline.
    pub glyphs: Vec<Placed>,
}

impl Letters {
    /// Sets each reading. The letters below one are kept on one line, and spaced out if it is wider than they.
    pub fn set_rubies(
        &mut self,
        font: &Font,
        styling: &Styling,
        whole: &TextStyle,
        glyphs: &mut [Shaped],
    ) -> Vec<Ruby> {
        let mut rubies = Vec::new();
        for (bytes, reading) in &styling.rubies {
            let letter_at = |byte: usize| self.letters.partition_point(|it| (it.byte as usize) < byte);
            let letters = letter_at(bytes.start)..letter_at(bytes.end);
            if letters.is_empty() {
                continue;
            }
            let (style, em) = (self.letters[letters.start].style, self.em_of(letters.start));
            let small = TextStyle { size: em * SIZE, weight: whole.weight, ..TextStyle::default() };
            let line = font.layout(reading, &small);
            let middle = Vec2::new(line.rows[0].width / 2.0, line.rows[0].baseline + RISE * em);
            let below = &mut self.letters[letters.clone()];
            below[1..].iter_mut().for_each(|letter| letter.stays = true);
            let lacking = line.rows[0].width - below.iter().map(|letter| letter.advance).sum::<f64>();
            let clusters = below.iter().filter(|letter| !letter.is_joined).count();
            for letter in below.iter_mut().filter(|letter| !letter.is_joined && lacking > 0.0) {
                let room = lacking / clusters as f64;
                letter.advance += room;
                letter.glyphs.clone().for_each(|glyph| glyphs[glyph as usize].offset.x += room / 2.0);
            }
            // The reading's typefaces are the first of the text's, so its glyphs mean the same there.
            let run = RunStyle { is_bold: false, ..self.styles[usize::from(style)].run };
            self.styles.push(Style { run, ..line.styles[0] });
            let style = (self.styles.len() - 1) as u32;
            let index = (letters.end - 1) as u32;
            let moved = |glyph: &Placed| Placed { origin: glyph.origin - middle, index, style, ..*glyph };
            rubies.push(Ruby { letters, glyphs: line.glyphs.iter().map(moved).collect() });
        }
        rubies
    }
}
