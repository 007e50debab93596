//! Turns a layout into one sprite.

use std::collections::HashMap;

use super::contour::Contour;
use super::font::{Faces, Glyph};
use super::layout::{Layout, within};
use super::mask::{Mask, Window};
use super::outline::spread;
use super::unifont_glyph::UnifontGlyph;
use crate::assets::{Sprite, premultiply};
use crate::math::{Color, Vec2};

/// A text's sprite is cut off at the right and the bottom past these.
const SIDE_LIMIT: i64 = 8192;
const AREA_LIMIT: i64 = 8 << 20;
/// Letters may lie on top of one another, so the pixels visited are bounded too.
const WORK_LIMIT: usize = 64 << 20;
/// The lines and curves of all the different glyphs of a text, enough for thousands of Chinese characters.
const COMMAND_LIMIT: usize = 1 << 20;
/// Outline letters are placed across to this fraction of a pixel.
const PHASES: i64 = 4;

/// A glyph at the size that is being drawn.
enum Shape {
    Contour(Contour),
    Unifont(UnifontGlyph),
}

impl Shape {
    fn of(faces: &Faces<'_>, glyph: Glyph, em: f64) -> Option<Self> {
        let shape = match glyph {
            Glyph::Blank => return None,
            Glyph::Outline { face, id } => Self::Contour(Contour::of(&faces.0[usize::from(face)], id, em)),
            Glyph::Unifont(letter) => Self::Unifont(UnifontGlyph::of(letter, em)?),
        };
        (!shape.window().is_empty()).then_some(shape)
    }

    fn window(&self) -> Window {
        match self {
            Self::Contour(contour) => contour.window(),
            Self::Unifont(glyph) => glyph.window(),
        }
    }

    /// Its ink in `window`, and roughly how many pixels it took to find.
    fn fill(&self, phase: i64, window: Window) -> (Mask, usize) {
        match self {
            Self::Contour(contour) => (contour.fill(phase as f32 / PHASES as f32, window), contour.length()),
            Self::Unifont(glyph) => (glyph.fill(window), window.width() * window.height() * 2),
        }
    }
}

/// A shape at the pixel `x`, `y`, and `phase` fractions of a pixel to its right.
struct PlacedShape {
    shape: usize,
    x: i64,
    y: i64,
    phase: i64,
    index: usize,
}

impl Layout {
    /// The largest scale, up to `wanted`, at which the whole text is within the limits of `rasterize`.
    pub fn fitting_scale(&self, wanted: f64) -> f64 {
        let margin = 2.0 * self.outline + self.em;
        let (width, height) = (self.size().x + margin, self.size().y + margin);
        let by_area = (AREA_LIMIT as f64 * 0.95 / (width * height)).sqrt();
        wanted.min(by_area).min((SIDE_LIMIT - 8) as f64 / width.max(height))
    }

    /// Draws the first `revealed` characters at `scale` pixels a unit.
    ///
    /// Gives the sprite and where its top left is from the layout's, in units. Neither that place nor the
    /// sprite's size depends on `revealed`.
    pub fn rasterize(&self, scale: f64, fill: Color, outline: Color, revealed: usize) -> (Sprite, Vec2) {
        let scale = within(scale, 1e4);
        let (shapes, placements) = self.place_shapes(scale);
        let windows = placements
            .iter()
            .map(|placement| shapes[placement.shape].window().moved(placement.x, placement.y));
        let Some(window) = windows.reduce(Window::union).filter(|_| self.em * scale > 0.0) else {
            return (Sprite::new(1, 1, vec![0]), Vec2::ZERO);
        };
        let reach = if outline.a == 0 { 0.0 } else { (self.outline * scale).min(1024.0) };
        let mut window = window.grown(reach.ceil() as i64);
        window.right = window.right.min(window.left + SIDE_LIMIT);
        window.bottom = window.bottom.min(window.top + SIDE_LIMIT.min(AREA_LIMIT / window.width() as i64));

        let shown = placements.partition_point(|placement| placement.index < revealed);
        let mask = ink(&shapes, &placements[..shown], window);
        let sprite =
            Sprite::new(window.width() as u32, window.height() as u32, paint(&mask, fill, outline, reach));
        (sprite, Vec2::new(window.left as f64 / scale, window.top as f64 / scale))
    }

    /// Each glyph once, and the places where they go.
    fn place_shapes(&self, scale: f64) -> (Vec<Shape>, Vec<PlacedShape>) {
        let faces = self.font.faces();
        let (mut known, mut shapes, mut placements) = (HashMap::new(), Vec::new(), Vec::new());
        let mut commands = 0;
        for placed in &self.glyphs {
            let shape = known.entry(placed.glyph).or_insert_with(|| {
                let shape = Shape::of(&faces, placed.glyph, self.em * scale)?;
                commands += if let Shape::Contour(contour) = &shape { contour.commands() } else { 0 };
                shapes.push(shape);
                Some(shapes.len() - 1)
            });
            let Some(shape) = *shape else { continue };
            let across = match placed.glyph {
                Glyph::Unifont(_) => (placed.origin.x * scale).round() as i64 * PHASES,
                _ => (placed.origin.x * scale * PHASES as f64).round() as i64,
            };
            let (x, phase) = (across.div_euclid(PHASES), across.rem_euclid(PHASES));
            placements.push(PlacedShape {
                shape,
                x,
                y: (placed.origin.y * scale).round() as i64,
                phase,
                index: placed.index,
            });
            if commands > COMMAND_LIMIT {
                break;
            }
        }
        (shapes, placements)
    }
}

fn ink(shapes: &[Shape], placements: &[PlacedShape], window: Window) -> Mask {
    let mut mask = Mask::blank(window);
    let mut drawn = HashMap::new();
    let mut work = 0;
    for placement in placements {
        let shape = &shapes[placement.shape];
        let seen = shape.window().overlap(window.moved(-placement.x, -placement.y));
        if seen.is_empty() {
            continue;
        }
        let letter = drawn.entry((placement.shape, placement.phase, seen)).or_insert_with(|| {
            let (letter, cost) = shape.fill(placement.phase, seen);
            work += cost;
            letter
        });
        mask.add(letter, placement.x, placement.y);
        work += letter.ink.len();
        if work > WORK_LIMIT {
            break;
        }
    }
    mask
}

/// Premultiplied pixels: `fill` where the ink is, and `outline` round it but not under it.
fn paint(mask: &Mask, fill: Color, outline: Color, reach: f64) -> Vec<u32> {
    let shades = |color: Color| -> [u32; 256] {
        let channels = premultiply(color).to_le_bytes();
        // Rounded down, so that a shade of each colour can be added without a carry.
        std::array::from_fn(|ink| u32::from_le_bytes(channels.map(|it| (usize::from(it) * ink / 255) as u8)))
    };
    let fill = shades(fill);
    if reach == 0.0 {
        return mask.ink.iter().map(|&ink| fill[usize::from(ink)]).collect();
    }
    let outline = shades(outline);
    let pixel = |(&ink, spread): (&u8, u8)| {
        let (inner, outer) = (fill[usize::from(ink)], outline[usize::from(spread.saturating_sub(ink))]);
        inner + outer
    };
    mask.ink.iter().zip(spread(mask, reach as f32)).map(pixel).collect()
}
