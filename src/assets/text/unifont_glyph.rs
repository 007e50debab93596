//! Draws Unifont's bitmap glyphs, which are 16 texels high, at any size.
//!
//! Enlarged texels would be blocks or blur. Instead, neighbouring texels are joined into strokes, their
//! staircases are smoothed, and the strokes are drawn with a round pen one texel wide.

use super::mask::{Mask, Window};
use crate::math::Vec2;

/// The rows of texels above the baseline.
const ABOVE: f64 = 14.0;
const AROUND: [(i32, i32); 8] = [(1, 0), (0, 1), (1, 1), (-1, 1), (-1, 0), (0, -1), (-1, -1), (1, -1)];

type Texel = (i32, i32);

/// A glyph at one size, placed from the left end of its baseline.
pub(super) struct UnifontGlyph {
    glyph: &'static unifont::Glyph,
    /// The side of a texel, in pixels.
    texel_size: f64,
}

impl UnifontGlyph {
    pub fn of(letter: char, em: f64) -> Option<Self> {
        Some(Self { glyph: unifont::get_glyph(letter)?, texel_size: em / 16.0 })
    }

    fn top(&self) -> f64 {
        -(ABOVE * self.texel_size).round()
    }

    /// The pixels that it may touch.
    pub fn window(&self) -> Window {
        let width = self.glyph.get_width() as f64 * self.texel_size;
        let glyph_box = Window::over(0.0, self.top(), width, self.top() + 16.0 * self.texel_size);
        glyph_box.grown(if self.texel_size > 1.0 { 1 + (self.texel_size / 8.0) as i64 } else { 0 })
    }

    /// Its ink in `window`.
    pub fn fill(&self, window: Window) -> Mask {
        let mut mask = Mask::blank(window);
        if self.texel_size > 1.0 {
            self.stroke(&mut mask)
        } else {
            self.shrink(&mut mask)
        }
        mask
    }

    fn has(&self, (x, y): Texel) -> bool {
        x >= 0 && y >= 0 && self.glyph.get_pixel(x as usize, y as usize)
    }

    fn texels(&self) -> impl Iterator<Item = Texel> {
        (0..256).map(|at| (at % 16, at / 16)).filter(|&texel| self.has(texel))
    }

    /// Gives each pixel the share of it that texels cover, which at 16 px is the texels themselves.
    fn shrink(&self, mask: &mut Mask) {
        let window = mask.window;
        // Strokes thinner than a pixel look faint unless they are given a little more ink.
        let weight = 255.0 * (2.0 - self.texel_size).min(1.3);
        for (column, row) in self.texels() {
            let (left, top) =
                (f64::from(column) * self.texel_size, self.top() + f64::from(row) * self.texel_size);
            let share = |pixel: i64, start: f64| {
                (start + self.texel_size).min(pixel as f64 + 1.0) - start.max(pixel as f64)
            };
            let touched =
                Window::over(left, top, left + self.texel_size, top + self.texel_size).overlap(window);
            for y in touched.top..touched.bottom {
                for x in touched.left..touched.right {
                    let ink = &mut mask.ink[window.index(x, y)];
                    *ink = ink.saturating_add((share(x, left) * share(y, top) * weight + 0.5) as u8);
                }
            }
        }
    }

    /// Whether a stroke runs from `texel` to the neighbour at `step`. It never cuts an inked corner.
    fn joins(&self, (x, y): Texel, (dx, dy): Texel) -> bool {
        self.has((x + dx, y + dy)) && (dx == 0 || dy == 0 || self.has((x + dx, y)) == self.has((x, y + dy)))
    }

    /// The two neighbours of a texel in the middle of a stroke that does not turn sharply there.
    fn along(&self, texel: Texel) -> Option<[Texel; 2]> {
        let mut steps = AROUND.into_iter().filter(|&step| self.joins(texel, step));
        let (one, other) = (steps.next()?, steps.next()?);
        (steps.next().is_none() && one.0 * other.0 + one.1 * other.1 < 0)
            .then(|| [one, other].map(|(dx, dy)| (texel.0 + dx, texel.1 + dy)))
    }

    /// Where each texel's centre is, in pixels.
    fn centres(&self, radius: f64) -> [Vec2; 256] {
        // One edge of each level or upright stroke falls between pixels, so that it is sharp.
        let snap = |texel: usize| ((texel as f64 + 0.5) * self.texel_size - radius).round() + radius;
        let mut centres = std::array::from_fn(|at| Vec2::new(snap(at % 16), self.top() + snap(at / 16)));
        for _ in 0..2 {
            let before: [Vec2; 256] = centres;
            for texel in self.texels() {
                if let Some([one, other]) = self.along(texel) {
                    centres[index(texel)] =
                        before[index(texel)] * 0.5 + (before[index(one)] + before[index(other)]) * 0.25;
                }
            }
        }
        centres
    }

    fn stroke(&self, mask: &mut Mask) {
        let radius = self.texel_size / 2.0;
        let centres = self.centres(radius);
        for texel in self.texels() {
            let mut is_alone = true;
            for step in AROUND.into_iter().filter(|&step| self.joins(texel, step)) {
                is_alone = false;
                if AROUND[..4].contains(&step) {
                    line(
                        mask,
                        centres[index(texel)],
                        centres[index((texel.0 + step.0, texel.1 + step.1))],
                        radius,
                    );
                }
            }
            if is_alone {
                line(mask, centres[index(texel)], centres[index(texel)], radius * 1.2);
            }
        }
    }
}

fn index((x, y): Texel) -> usize {
    (y * 16 + x) as usize
}

/// Inks what is within `radius` of the line between two points.
fn line(mask: &mut Mask, from: Vec2, to: Vec2, radius: f64) {
    let (left, top, right, bottom) = (from.x.min(to.x), from.y.min(to.y), from.x.max(to.x), from.y.max(to.y));
    let touched =
        Window::over(left - radius, top - radius, right + radius, bottom + radius).overlap(mask.window);
    let way = to - from;
    let squared = (way.x * way.x + way.y * way.y).max(1e-9);
    for y in touched.top..touched.bottom {
        for x in touched.left..touched.right {
            let pixel = Vec2::new(x as f64 + 0.5, y as f64 + 0.5) - from;
            let off = pixel - way * ((pixel.x * way.x + pixel.y * way.y) / squared).clamp(0.0, 1.0);
            let ink = &mut mask.ink[mask.window.index(x, y)];
            *ink = (*ink).max(((radius + 0.5 - off.length()) * 255.0 + 0.5) as u8);
        }
    }
}
