//! Gives letters their glyphs and advances, a *run* at a time: letters of one typeface, size, direction and script.
//!
//! Arabic, Hebrew, Thai, the Indic scripts and their like get all that their font offers. Latin, Greek, Cyrillic and
//! Chinese and their like read correctly with one glyph for each letter, and get only kerning and the placing of
//! accents. A text's size is game state, so an optional ligature would change how released games play.

use std::cell::RefCell;
use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use harfrust::{Buffer, Direction, Feature, Script, ShapeOptions, ShapePlan, ShaperFont, Tag};
use smallvec::SmallVec;

use super::face::Face;
use super::font::{Font, Glyph, Typeface};
use super::letters::{Letter, Letters, Source, is_invisible};
use super::pairs::Kerned;
use super::styling::Styling;
use crate::math::Vec2;

/// How much wider a letter is drawn to make it bold, in ems.
pub(super) const THICKENING: f64 = 1.0 / 16.0;

const SIMPLE_SCRIPTS: [Script; 10] = [
    Script::LATIN,
    Script::GREEK,
    Script::CYRILLIC,
    Script::ARMENIAN,
    Script::GEORGIAN,
    Script::HAN,
    Script::HIRAGANA,
    Script::KATAKANA,
    Script::BOPOMOFO,
    Script::HANGUL,
];
/// What a shaper applies unasked, and simple scripts go without.
const OPTIONAL: [&[u8; 4]; 14] = [
    b"liga", b"clig", b"rlig", b"calt", b"rclt", b"locl", b"curs", b"dist", b"frac", b"numr", b"dnom",
    b"rand", b"trak", b"ltra",
];

thread_local! {
    /// Kept between runs for its memory alone.
    static BUFFER: RefCell<Buffer> = RefCell::default();
}

/// A glyph of a letter.
#[derive(Clone, Copy, Debug)]
pub(super) struct Shaped {
    pub glyph: Glyph,
    /// From the left end of its letter's baseline.
    pub offset: Vec2,
}

/// All that decides which of a font's rules apply to a run.
#[derive(Clone, Copy, PartialEq)]
struct RunKind {
    /// None for digits and signs alone.
    script: Option<Script>,
    is_reversed: bool,
    has_marks: bool,
}

impl RunKind {
    fn is_simple(self) -> bool {
        !self.is_reversed && self.script.is_none_or(|script| SIMPLE_SCRIPTS.contains(&script))
    }

    fn direction(self) -> Direction {
        if self.is_reversed { Direction::RightToLeft } else { Direction::LeftToRight }
    }
}

/// A face's rules for each kind of run that it has met. Gathering them takes far longer than shaping a label.
#[derive(Default)]
pub(super) struct Plans(Mutex<Vec<(RunKind, Arc<ShapePlan>)>>);

fn plan(face: &Face, kind: RunKind) -> Arc<ShapePlan> {
    let mut plans = face.plans.0.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some((_, plan)) = plans.iter().find(|(known, _)| *known == kind) {
        return plan.clone();
    }
    let unwanted =
        OPTIONAL.into_iter().chain((!kind.has_marks).then_some(b"ccmp")).filter(|_| kind.is_simple());
    let features: Vec<_> = unwanted.map(|tag| Feature::new(Tag::new(tag), 0, ..)).collect();
    let plan = Arc::new(ShapePlan::new(&face.font, kind.direction(), kind.script, None, &features));
    plans.push((kind, plan.clone()));
    plan
}

/// The script of a letter that is not shared among scripts.
fn script_of(letter: char) -> Option<Script> {
    if letter.is_ascii() {
        return letter.is_ascii_alphabetic().then_some(Script::LATIN);
    }
    let script = harfrust::unicode::script(letter.into());
    (![Script::COMMON, Script::INHERITED, Script::UNKNOWN].contains(&script)).then_some(script)
}

impl Font {
    /// The start of a word in Arabic, Thai or an Indic script that no listed font has. Unifont cannot shape it.
    pub fn unshaped_word<'a>(&self, text: &'a str) -> Option<&'a str> {
        // Fewer letters in a row are likely a face such as (ಠ_ಠ).
        const LETTERS: usize = 3;
        let needs_rules = |script: Script| !SIMPLE_SCRIPTS.contains(&script);
        let is_unshaped = |letter: char| {
            ('\u{600}'..'\u{1200}').contains(&letter)
                && script_of(letter).is_some_and(needs_rules)
                && !self.typefaces(400.0).iter().any(|face| face.has(letter))
        };
        let word = text.split(|letter| !is_unshaped(letter)).find(|word| word.chars().count() >= LETTERS)?;
        Some(&word[..word.floor_char_boundary(30)])
    }
}

impl Letters {
    /// Gives each letter its advance and its glyphs, which are places in the list returned.
    pub fn shape(&mut self, text: &str, styling: &Styling) -> Vec<Shaped> {
        self.shape_runs(text, styling, true)
    }

    /// The same. Without `by_pairs`, every run goes to the shaper whole.
    pub fn shape_runs(&mut self, text: &str, styling: &Styling, by_pairs: bool) -> Vec<Shaped> {
        let mut glyphs = Vec::with_capacity(self.letters.len());
        let mut start = 0;
        while start < self.letters.len() {
            start = match self.letters[start].source {
                Source::Typeface(at) if let Typeface::Outlines(face) = &self.typefaces[usize::from(at)] => {
                    let (face, (end, kind)) = (face.clone(), self.run_from(start));
                    if !(by_pairs && self.shape_by_pairs((at, &face), start..end, kind, &mut glyphs)) {
                        BUFFER.with_borrow_mut(|buffer| {
                            self.shape_run(&face, text, start..end, kind, buffer);
                            self.take_glyphs((at, &face), start..end, kind, buffer, &mut glyphs);
                        });
                    }
                    end
                }
                _ => {
                    let (glyph, advance) = self.lone_glyph(start, styling);
                    let first = glyphs.len() as u32;
                    glyphs.extend(glyph.map(|glyph| Shaped { glyph, offset: Vec2::ZERO }));
                    (self.letters[start].advance, self.letters[start].glyphs) =
                        (advance, first..glyphs.len() as u32);
                    start + 1
                }
            };
        }
        for at in 0..self.letters.len() {
            if self.letters[at].advance > 0.0 && self.is_thickened(&self.letters[at]) {
                self.letters[at].advance += THICKENING * self.em_of(at);
            }
        }
        glyphs
    }

    pub fn em_of(&self, letter: usize) -> f64 {
        self.styles[usize::from(self.letters[letter].style)].em
    }

    /// Whether there is a letter after this one that is set like it, but perhaps for its script.
    fn continues(&self, at: usize) -> bool {
        let own = &self.letters[at];
        self.letters.get(at + 1).is_some_and(|next| {
            (own.source, own.level) == (next.source, next.level) && self.em_of(at) == self.em_of(at + 1)
        })
    }

    /// The end and the kind of the run that starts at a letter.
    fn run_from(&self, start: usize) -> (usize, RunKind) {
        let first = &self.letters[start];
        let mut kind =
            RunKind { script: script_of(first.letter), is_reversed: first.level.is_rtl(), has_marks: false };
        let mut end = start + 1;
        while self.continues(end - 1) {
            let next = &self.letters[end];
            let script = script_of(next.letter).filter(|_| !next.is_joined);
            if kind.script.is_some() && script.is_some() && script != kind.script {
                break;
            }
            kind.script = kind.script.or(script);
            kind.has_marks |= next.is_joined;
            end += 1;
        }
        (end, kind)
    }

    /// Leaves a run's glyphs in `buffer`, each with the place of the first letter of its cluster.
    fn shape_run(&self, face: &Face, text: &str, run: Range<usize>, kind: RunKind, buffer: &mut Buffer) {
        buffer.clear();
        // The first letter of another script is shaped too and then dropped, so that the pair is kerned.
        let looks_ahead = kind.is_simple() && self.continues(run.end - 1);
        let mut cluster = run.start;
        for at in run.start..run.end + usize::from(looks_ahead) {
            if !self.letters[at].is_joined {
                cluster = at;
            }
            buffer.push(self.letters[at].letter.into(), cluster as u32);
        }
        if !kind.is_simple() {
            // Letters join across a change of size or weight.
            let after = self.letters.get(run.end).map_or(text.len(), |next| next.byte as usize);
            buffer.set_pre_context(&text[..self.letters[run.start].byte as usize]);
            buffer.set_post_context(&text[after..]);
        }
        shape_buffer(face, kind, buffer);
    }

    /// Gives a run of ASCII its glyphs from the face's known pairs, and says whether it could.
    fn shape_by_pairs(
        &mut self,
        (face_at, face): (u8, &Face),
        run: Range<usize>,
        kind: RunKind,
        glyphs: &mut Vec<Shaped>,
    ) -> bool {
        let end = run.end + usize::from(self.continues(run.end - 1));
        let is_plain = |letter: &Letter| letter.letter.is_ascii() && !letter.is_joined;
        if !kind.is_simple() || !self.letters[run.start..end].iter().all(is_plain) {
            return false;
        }
        let mut found: SmallVec<[Kerned; 32]> = SmallVec::new();
        for at in run.clone() {
            let pair = (self.letters[at].letter, self.letters[..end].get(at + 1).map(|next| next.letter));
            let Some(kerned) = face.pairs.get(kind.script.is_some(), pair, || shape_pair(face, kind, pair))
            else {
                return false;
            };
            found.push(kerned);
        }
        let (em, units_per_em) = (self.em_of(run.start), f64::from(face.font.units_per_em()));
        for (letter, kerned) in self.letters[run].iter_mut().zip(found) {
            letter.glyphs = glyphs.len() as u32..glyphs.len() as u32 + 1;
            letter.advance = kerned.advance / units_per_em * em + kerned.kerning / units_per_em * em;
            glyphs.push(Shaped { glyph: Glyph::Own { face: face_at, id: kerned.glyph }, offset: Vec2::ZERO });
        }
        true
    }

    /// Hands the glyphs in `buffer` to the letters of their run.
    fn take_glyphs(
        &mut self,
        (face_at, face): (u8, &Face),
        run: Range<usize>,
        kind: RunKind,
        buffer: &Buffer,
        glyphs: &mut Vec<Shaped>,
    ) {
        /// A font's rules may multiply glyphs, so a letter keeps at most this many.
        const MOST_GLYPHS: usize = 64;
        let em = self.em_of(run.start);
        let length = |units: f64| face.ems(units) * em;
        // A letter that no glyph names has been merged into the cluster before it.
        self.letters[run.start + 1..run.end].iter_mut().for_each(|letter| letter.is_joined = true);
        for (info, position) in buffer.glyph_infos().iter().zip(buffer.glyph_positions()) {
            let at = info.cluster as usize;
            if !run.contains(&at) || self.letters[at].glyphs.len() >= MOST_GLYPHS {
                continue;
            }
            let letter = &mut self.letters[at];
            if letter.glyphs.is_empty() {
                letter.glyphs.start = glyphs.len() as u32;
                letter.is_joined &= at == run.start;
            }
            let offset = Vec2::new(length(position.x_offset.into()), -length(position.y_offset.into()));
            let glyph = Glyph::Own { face: face_at, id: info.glyph_id };
            glyphs.push(Shaped { glyph, offset: offset + Vec2::new(letter.advance, 0.0) });
            letter.glyphs.end = glyphs.len() as u32;
            // An advance and its kerning are scaled apart, since how the sum is rounded can decide a text's size.
            let unkerned = if kind.is_simple() { face.advance(info.glyph_id) } else { 0.0 };
            letter.advance += length(unkerned) + length(f64::from(position.x_advance) - unkerned);
        }
    }

    /// The glyph and the advance of a letter that needs no shaper.
    fn lone_glyph(&self, at: usize, styling: &Styling) -> (Option<Glyph>, f64) {
        let Letter { letter, source, style, .. } = self.letters[at];
        let (em, family) = (self.em_of(at), self.family_of(&self.styles[usize::from(style)]));
        let advance_of = |face: usize, letter: char, next: Option<char>| match &self.typefaces[face] {
            Typeface::Outlines(face) => {
                let id = face.font.charmap().map_unicode(letter).map_or(0, |id| id.to_u32());
                face.ems(face.advance(id)) * em
            }
            Typeface::Bitmap(font) => font.advance(letter, next, em),
        };
        match source {
            Source::Nowhere => (None, 0.0),
            Source::Typeface(_) if is_invisible(letter) => (None, 0.0),
            Source::Typeface(face) => {
                let next = self.continues(at).then(|| self.letters[at + 1].letter);
                (Some(Glyph::Own { face, id: letter.into() }), advance_of(face.into(), letter, next))
            }
            Source::Tab => {
                let face = family.clone().find(|&face| self.typefaces[face].has(' '));
                (None, face.map_or(0.0, |face| advance_of(face, ' ', None)) * 4.0)
            }
            Source::Unifont => {
                let texels = unifont::get_glyph(letter).map_or(0, |bitmap| bitmap.get_width());
                (Some(Glyph::Unifont(letter)), texels as f64 / 16.0 * em)
            }
            Source::Missing => {
                let builtin = family.end - 1;
                (Some(Glyph::Own { face: builtin as u8, id: 0 }), advance_of(builtin, letter, None))
            }
            Source::Image(image) => {
                let size = styling.images[usize::from(image)].1.size();
                (None, em * size.x / size.y.max(1.0))
            }
        }
    }
}

/// Turns the letters in `buffer` into glyphs.
fn shape_buffer(face: &Face, kind: RunKind, buffer: &mut Buffer) {
    buffer.set_direction(kind.direction());
    buffer.set_script(kind.script);
    let plan = plan(face, kind);
    if harfrust::shape(&ShaperFont::new(&face.font), buffer, ShapeOptions::new().plan(Some(&plan))).is_err() {
        buffer.clear();
    }
    if kind.is_simple() {
        move_offsets_into_advances(buffer);
    }
}

/// Nothing, if the font does more to the pair than change the first letter's advance.
fn shape_pair(face: &Face, kind: RunKind, (first, second): (char, Option<char>)) -> Option<Kerned> {
    let mut buffer = Buffer::default();
    buffer.push(first.into(), 0);
    if let Some(second) = second {
        buffer.push(second.into(), 1);
    }
    shape_buffer(face, kind, &mut buffer);
    let (infos, positions) = (buffer.glyph_infos(), buffer.glyph_positions());
    if infos.len() != 1 + usize::from(second.is_some())
        || positions.iter().any(|position| position.x_offset != 0 || position.y_offset != 0)
        || second.is_some() && f64::from(positions[1].x_advance) != face.advance(infos[1].glyph_id)
    {
        return None;
    }
    let (glyph, advance) = (infos[0].glyph_id, face.advance(infos[0].glyph_id));
    Some(Kerned { glyph, advance, kerning: f64::from(positions[0].x_advance) - advance })
}

/// Gives all of a pair's kerning to its first letter. A shaper may share it between the two, which sets them in the
/// same places, but changes the width of a line that ends between them.
fn move_offsets_into_advances(buffer: &mut Buffer) {
    for at in 1..buffer.glyph_positions().len() {
        let shift = buffer.glyph_positions()[at].x_offset;
        if shift != 0 && buffer.glyph_infos()[at].cluster != buffer.glyph_infos()[at - 1].cluster {
            let positions = buffer.glyph_positions_mut();
            positions[at - 1].x_advance = positions[at - 1].x_advance.saturating_add(shift);
            positions[at].x_advance = positions[at].x_advance.saturating_sub(shift);
            positions[at].x_offset = 0;
        }
    }
}
