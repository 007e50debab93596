//! Drawings that a Rust program adds.

use super::Inherited;
use crate::math::{Color, Vec2};
use crate::render::{DrawList, Paint};
use crate::world::{Slot, World};

/// A drawing that actors show with `model = NAME`. A closure that takes a [`Canvas`] is one.
///
/// ```
/// use paperstage::{Canvas, Color, Registry, Vec2};
///
/// // For an actor with `model = gauge`, `size = 100, 10` and `var.level = 0.7`.
/// Registry::new().model("gauge", |canvas: &mut Canvas<'_>| {
///     let (size, level) = (canvas.size(), canvas.get("level").unwrap_or(1.0));
///     canvas.rect(Vec2::ZERO, size, Color::rgba(0, 0, 0, 128));
///     canvas.rect(Vec2::ZERO, Vec2::new(size.x * level, size.y), canvas.color());
/// });
/// ```
pub trait Model: Send + Sync + 'static {
    /// Draws one actor. The same state must give the same drawing.
    fn draw(&self, canvas: &mut Canvas<'_>);
}

impl<F: Fn(&mut Canvas<'_>) + Send + Sync + 'static> Model for F {
    fn draw(&self, canvas: &mut Canvas<'_>) {
        self(canvas);
    }
}

/// Where a model draws. The origin is the middle of the actor, whose transform, tint, opacity and blend
/// apply to everything.
pub struct Canvas<'a> {
    pub(super) world: &'a World,
    pub(super) slot: Slot,
    pub(super) list: &'a mut DrawList,
    pub(super) own: Inherited,
}

impl Canvas<'_> {
    /// The actor's `size`.
    pub fn size(&self) -> Vec2 {
        self.world.size(self.slot)
    }

    /// The actor's `color`.
    pub fn color(&self) -> Color {
        self.world.color(self.slot)
    }

    /// Seconds since the scene began.
    pub fn time(&self) -> f64 {
        self.world.time()
    }

    /// The actor's var, else the global, else the actor's key of this name, if that is a number.
    pub fn get(&self, name: &str) -> Option<f64> {
        self.world.number_named(self.slot, name)
    }

    /// Fills an upright rectangle.
    pub fn rect(&mut self, centre: Vec2, size: Vec2, color: Color) {
        self.list.rect(&self.own.transform.shifted(centre), size, self.paint(color));
    }

    /// Fills a circle.
    pub fn circle(&mut self, centre: Vec2, radius: f64, color: Color) {
        self.list.ellipse(&self.own.transform.shifted(centre), Vec2::ONE * radius, self.paint(color));
    }

    /// Fills a polygon.
    pub fn polygon(&mut self, corners: &[Vec2], color: Color) {
        self.list.polygon(&self.own.transform, corners, self.paint(color));
    }

    /// Draws a line through some points, `width` pixels wide.
    pub fn line(&mut self, points: &[Vec2], width: f64, color: Color) {
        self.list.stroke(&self.own.transform, points, false, width, self.paint(color));
    }

    fn paint(&self, color: Color) -> Paint {
        self.own.paint(color, self.world.look(self.slot).blend)
    }
}

impl std::fmt::Debug for Canvas<'_> {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("Canvas").field("size", &self.size()).finish_non_exhaustive()
    }
}
