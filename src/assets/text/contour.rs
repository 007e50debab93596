//! Fills the outline of a glyph.

use skrifa::font::glyph::outline::PathElement;
use zeno::{Command, Point};

use super::face::Face;
use super::mask::{Mask, Window};

/// The most lines and curves of one glyph that are drawn.
const COMMAND_LIMIT: usize = 8192;
/// How far from a glyph's origin its points may be, in pixels. The filler works in 32-bit fixed point.
const REACH: f32 = 16_000.0;

/// A glyph's outline in pixels, from the left end of its baseline, with y growing downward.
pub(super) struct Contour {
    path: Vec<Command>,
    scale: f32,
    /// The corners of a box round all the points.
    min: Point,
    max: Point,
}

impl Contour {
    /// The glyph at `em` pixels to the em.
    pub fn of(face: &Face, id: u32, em: f64) -> Self {
        let (min, max) = (Point::new(REACH, REACH), Point::new(-REACH, -REACH));
        let mut contour = Self { path: Vec::new(), scale: face.ems(em) as f32, min, max };
        for element in face.outline(id).into_iter().take(COMMAND_LIMIT) {
            let mut point = |x, y| contour.point(x, y);
            let command = match element {
                PathElement::MoveTo { x, y } => Command::MoveTo(point(x, y)),
                PathElement::LineTo { x, y } => Command::LineTo(point(x, y)),
                PathElement::QuadTo { cx0, cy0, x, y } => Command::QuadTo(point(cx0, cy0), point(x, y)),
                PathElement::CurveTo { cx0, cy0, cx1, cy1, x, y } => {
                    Command::CurveTo(point(cx0, cy0), point(cx1, cy1), point(x, y))
                }
                PathElement::Close => Command::Close,
            };
            contour.path.push(command);
        }
        contour
    }

    /// The pixels that it may touch, also when moved right by a part of a pixel.
    pub fn window(&self) -> Window {
        Window::over(self.min.x.into(), self.min.y.into(), f64::from(self.max.x) + 1.0, self.max.y.into())
    }

    pub fn commands(&self) -> usize {
        self.path.len()
    }

    /// Roughly how many pixels the filler visits to trace it.
    pub fn length(&self) -> usize {
        self.path.len() * (self.window().width() + self.window().height())
    }

    /// Its ink in `window`, when moved right by `shift` pixels.
    pub fn fill(&self, shift: f32, window: Window) -> Mask {
        let mut mask = Mask::blank(window);
        zeno::Mask::new(&self.path[..])
            .transform(Some(zeno::Transform::translation(shift - window.left as f32, -window.top as f32)))
            .size(window.width() as u32, window.height() as u32)
            .render_into(&mut mask.ink, None);
        mask
    }

    fn point(&mut self, x: f32, y: f32) -> Point {
        let near = |length: f32| if length.is_nan() { 0.0 } else { length.clamp(-REACH, REACH) };
        let point = Point::new(near(x * self.scale), near(-y * self.scale));
        self.min = Point::new(self.min.x.min(point.x), self.min.y.min(point.y));
        self.max = Point::new(self.max.x.max(point.x), self.max.y.max(point.y));
        point
    }
}
