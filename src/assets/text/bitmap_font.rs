//! A font whose letters are pictures, and the drawing of one at any size.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::bmfont::{Character, Description};
use super::face::new_id;
use super::mask::{Mask, Window};
use crate::assets::{AssetError, Image, Opacity, Sprite};

pub(super) struct BitmapFont {
    /// No other typeface has it.
    pub id: u64,
    /// The `font_size` at which its pixels are the stage's.
    pub size: f64,
    pub pages: Vec<Arc<Image>>,
    line_height: f64,
    base: f64,
    characters: BTreeMap<u32, Character>,
    kerning: BTreeMap<(u32, u32), i32>,
}

impl BitmapFont {
    pub fn new(
        file: Description,
        page: &mut dyn FnMut(&str) -> Result<Arc<Image>, AssetError>,
    ) -> Result<Self, AssetError> {
        const AGAIN: &str = "export the font and its pictures again";
        if file.is_packed {
            let message = "this font has its letters packed into colour channels, which cannot be read";
            return Err(AssetError::new(message, "export it without “Pack chars in multiple channels”"));
        }
        if file.line_height <= 0 || file.characters.is_empty() {
            return Err(AssetError::new("this font has no letters, or no `lineHeight`", AGAIN));
        }
        let pages = file.pages.values().map(|name| page(name)).collect::<Result<Vec<_>, _>>()?;
        let numbers: Vec<usize> = file.pages.into_keys().collect();
        let mut characters = file.characters;
        characters.retain(|&code, _| char::from_u32(code).is_some());
        for (code, character) in &mut characters {
            let Ok(page) = numbers.binary_search(&character.page) else {
                return Err(AssetError::new(
                    format!("its character {code} is on a page that it lacks"),
                    AGAIN,
                ));
            };
            let room = [pages[page].size().x, pages[page].size().y];
            let fits = |axis: usize| {
                let (start, length) = (character.corner[axis], character.size[axis]);
                start >= 0 && length >= 0 && f64::from(start + length) <= room[axis]
            };
            let is_on_its_page = character.size.contains(&0) || fits(0) && fits(1);
            if !is_on_its_page {
                return Err(AssetError::new(format!("its character {code} lies outside its picture"), AGAIN));
            }
            character.page = page;
        }
        Ok(Self {
            id: new_id(),
            size: f64::from(if file.size == 0 { file.line_height } else { file.size.abs() }),
            pages,
            line_height: file.line_height.into(),
            base: f64::from(if file.base > 0 { file.base } else { file.line_height }),
            characters,
            kerning: file.kerning,
        })
    }

    pub fn has(&self, letter: char) -> bool {
        self.characters.contains_key(&letter.into())
    }

    /// How far a letter moves the pen at a size of `em`, when this one follows it.
    pub fn advance(&self, letter: char, next: Option<char>, em: f64) -> f64 {
        let own = self.characters.get(&letter.into()).map_or(0, |character| character.advance);
        let kerning = next.and_then(|next| self.kerning.get(&(letter.into(), next.into())));
        f64::from(own + kerning.unwrap_or(&0)) * (em / self.size)
    }

    /// How far a line reaches above its baseline, and its whole height, in ems.
    pub fn line(&self) -> (f64, f64) {
        (self.base / self.size, self.line_height / self.size)
    }

    /// A letter at `em` pixels to the em, unless it has no picture.
    pub fn glyph(&self, code: u32, em: f64) -> Option<BitmapGlyph> {
        let character = *self.characters.get(&code).filter(|it| !it.size.contains(&0))?;
        let scale = em / self.size;
        let corner = [f64::from(character.offset[0]), f64::from(character.offset[1]) - self.base];
        let page = self.pages[character.page].sprite().clone();
        Some(BitmapGlyph { page, character, corner: corner.map(|at| (at * scale).round()), scale })
    }
}

/// A glyph at one size, placed from the left end of its baseline.
pub(super) struct BitmapGlyph {
    page: Arc<Sprite>,
    character: Character,
    /// Its top left, in pixels.
    corner: [f64; 2],
    /// The side of a texel, in pixels.
    scale: f64,
}

impl BitmapGlyph {
    /// The pixels that it may touch.
    pub fn window(&self) -> Window {
        let ([left, top], [width, height]) = (self.corner, self.character.size.map(f64::from));
        Window::over(left, top, left + width * self.scale, top + height * self.scale)
    }

    pub fn texels(&self) -> usize {
        self.character.size[0] as usize * self.character.size[1] as usize
    }

    /// The texels that a row or a column of pixels covers, each with its share of that.
    fn shares(&self, axis: usize, pixel: i64) -> impl Iterator<Item = (u32, f64)> {
        let start = pixel as f64 - self.corner[axis];
        let first = (start / self.scale).floor().max(0.0) as i32;
        let end = (((start + 1.0) / self.scale).ceil() as i32).min(self.character.size[axis]);
        (first..end).map(move |texel| {
            let edge = f64::from(texel) * self.scale;
            let share = (edge + self.scale).min(start + 1.0) - edge.max(start);
            ((self.character.corner[axis] + texel) as u32, share)
        })
    }

    /// Its ink and colours in `window`. Each pixel is the mean of what it covers, so whole multiples stay sharp.
    pub fn fill(&self, window: Window) -> Mask {
        let trim = self.page.trim();
        let is_whole = (trim.width, trim.height) == (self.page.width(), self.page.height());
        // A page with nothing clear in it has white letters on black, unless it has no black for a ground.
        let is_on_black = is_whole
            && self.page.opacity() == Opacity::All
            && self.page.pixel(self.page.width() - 1, self.page.height() - 1) == 0xFF00_0000;
        let mut colors = Vec::with_capacity(window.width() * window.height());
        for y in window.top..window.bottom {
            for x in window.left..window.right {
                let mut sum = [0.0; 4];
                for (row, down) in self.shares(1, y) {
                    for (column, across) in self.shares(0, x) {
                        let [blue, green, red, alpha] = self.page.pixel(column, row).to_le_bytes();
                        let alpha = if is_on_black { blue.max(green).max(red) } else { alpha };
                        for (sum, channel) in sum.iter_mut().zip([blue, green, red, alpha]) {
                            *sum += f64::from(channel) * down * across;
                        }
                    }
                }
                colors.push(u32::from_le_bytes(sum.map(|channel| (channel + 0.5) as u8)));
            }
        }
        Mask { window, ink: colors.iter().map(|color| (color >> 24) as u8).collect(), colors }
    }
}
