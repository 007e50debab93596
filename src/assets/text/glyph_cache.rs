//! Keeps the ink of glyphs, so that each is rasterised once for all the texts that have it.

use std::sync::OnceLock;

use super::bitmap_font::BitmapGlyph;
use super::contour::Contour;
use super::font::{Glyph, Typeface};
use super::mask::{Mask, Window};
use super::shape::THICKENING;
use super::unifont_glyph::UnifontGlyph;
use crate::math::mix;
use crate::source::{Name, NameMap};

/// Past this many bytes the cache is emptied, before the next text is drawn.
const MOST_BYTES: usize = 32 << 20;
/// The ink of a glyph that is wider or higher than this is not kept.
const LARGEST_KEPT: usize = 256;
/// Outline letters are placed across to this fraction of a pixel.
pub(super) const PHASES: i64 = 4;

/// Glyphs at the sizes that they were drawn at. What it holds has no bearing on any pixel.
#[derive(Default)]
pub struct GlyphCache {
    places: NameMap<usize>,
    pub(super) glyphs: Vec<SizedGlyph>,
    /// The most that the glyphs hold, once all their ink has been asked for.
    bytes: usize,
    /// Counts the texts drawn.
    text: u64,
}

enum Shape {
    Blank,
    Contour(Contour),
    Unifont(UnifontGlyph),
    Bitmap(BitmapGlyph),
}

/// A glyph at one size, placed from the left end of its baseline.
pub(super) struct SizedGlyph {
    pub name: Name,
    shape: Shape,
    /// How many pixels its ink is spread to the right.
    thickening: f64,
    /// The pixels that it may touch.
    pub window: Window,
    /// Its ink at each phase, without blank borders.
    inks: [OnceLock<Mask>; PHASES as usize],
    last_text: u64,
}

impl GlyphCache {
    /// Starts a text. The places that [`Self::find`] gives hold until the next.
    pub(super) fn begin_text(&mut self) {
        if self.bytes > MOST_BYTES {
            *self = Self::default();
        }
        self.text += 1;
    }

    /// The place of a glyph at `em` pixels to the em, and whether it is new to this text.
    pub(super) fn find(
        &mut self,
        faces: &[Typeface],
        glyph: Glyph,
        em: f64,
        is_thickened: bool,
    ) -> (usize, bool) {
        let (face, id) = match glyph {
            Glyph::Own { face, id } => (faces[usize::from(face)].id(), id),
            Glyph::Unifont(letter) => (0, letter.into()),
        };
        let name = Name(mix(face << 33 | u64::from(id) << 1 | u64::from(is_thickened), em.to_bits()));
        let place = *self.places.entry(name).or_insert_with(|| {
            let sized = SizedGlyph::new(name, faces, glyph, em, is_thickened);
            self.bytes += sized.bytes();
            self.glyphs.push(sized);
            self.glyphs.len() - 1
        });
        (place, std::mem::replace(&mut self.glyphs[place].last_text, self.text) != self.text)
    }
}

impl SizedGlyph {
    fn new(name: Name, faces: &[Typeface], glyph: Glyph, em: f64, is_thickened: bool) -> Self {
        let shape = match glyph {
            Glyph::Own { face, id } => match &faces[usize::from(face)] {
                Typeface::Outlines(face) => Shape::Contour(Contour::of(face, id, em)),
                Typeface::Bitmap(font) => font.glyph(id, em).map_or(Shape::Blank, Shape::Bitmap),
            },
            Glyph::Unifont(letter) => UnifontGlyph::of(letter, em).map_or(Shape::Blank, Shape::Unifont),
        };
        let mut window = match &shape {
            Shape::Blank => Window::default(),
            Shape::Contour(contour) => contour.window(),
            Shape::Unifont(glyph) => glyph.window(),
            Shape::Bitmap(glyph) => glyph.window(),
        };
        // Unifont's strokes are often one texel apart, and would run together.
        let share = if matches!(shape, Shape::Unifont(_)) { 0.5 * THICKENING } else { THICKENING };
        let thickening = if is_thickened && !window.is_empty() { (em * share).min(1024.0) } else { 0.0 };
        window.right += thickening.ceil() as i64;
        Self { name, shape, thickening, window, inks: Default::default(), last_text: 0 }
    }

    /// Whether it is made of dots, and so is placed on whole pixels.
    pub fn is_dotted(&self) -> bool {
        !matches!(self.shape, Shape::Contour(_))
    }

    /// Whether it has colours of its own.
    pub fn is_coloured(&self) -> bool {
        matches!(self.shape, Shape::Bitmap(_))
    }

    pub fn is_kept(&self) -> bool {
        self.window.width().max(self.window.height()) <= LARGEST_KEPT
    }

    fn bytes(&self) -> usize {
        let (path, each_pixel) = match &self.shape {
            Shape::Contour(contour) => (contour.commands() * size_of::<zeno::Command>(), PHASES as usize),
            Shape::Bitmap(_) => (0, 5),
            Shape::Unifont(_) | Shape::Blank => (0, 1),
        };
        size_of::<Self>() + path + if self.is_kept() { self.window.area() * each_pixel } else { 0 }
    }

    /// Roughly how many pixels are visited to read it, and to find its ink if that is kept.
    pub fn first_cost(&self) -> usize {
        /// Reading a glyph is never free, even one that turns out to be empty.
        const LEAST: usize = 4096;
        let reading = if let Shape::Contour(contour) = &self.shape { contour.commands() * 64 } else { 0 };
        LEAST + reading + if self.is_kept() { self.filling_cost(self.window) } else { 0 }
    }

    /// Roughly how many pixels are visited to find its ink in a window.
    pub fn filling_cost(&self, window: Window) -> usize {
        let passes =
            if self.thickening > 0.0 { 2 + (self.thickening as usize + 1).ilog2() as usize } else { 0 };
        let filling = match &self.shape {
            Shape::Blank => 0,
            Shape::Contour(contour) => contour.length(),
            Shape::Unifont(_) => window.area().saturating_mul(2),
            Shape::Bitmap(glyph) => window.area().saturating_mul(2).saturating_add(glyph.texels()),
        };
        filling.saturating_add(window.area().saturating_mul(passes))
    }

    /// All its ink, when moved right by `phase` fractions of a pixel. It must be [kept](Self::is_kept).
    pub fn kept_ink(&self, phase: i64) -> &Mask {
        self.inks[phase as usize].get_or_init(|| self.fill(phase, self.window).trimmed())
    }

    /// Its ink in `window`, at a phase.
    pub fn fill(&self, phase: i64, window: Window) -> Mask {
        let mut mask = match &self.shape {
            Shape::Blank => Mask::blank(window),
            Shape::Contour(contour) => contour.fill(phase as f32 / PHASES as f32, window),
            Shape::Unifont(glyph) => glyph.fill(window),
            Shape::Bitmap(glyph) => glyph.fill(window),
        };
        if self.thickening > 0.0 {
            mask.thicken(self.thickening);
        }
        mask
    }
}
