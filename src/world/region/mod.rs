//! Hitboxes as geometry alone: in their actor's own coordinates, on the stage, and against one another.

mod collider;
mod cover;
mod sides;

pub use collider::{Collider, Gap, Impact, Pair, SKIN};
pub use cover::Cover;
pub use sides::Crossing;

use crate::math::{Affine, Rect, Vec2};

/// A hitbox in its actor's own coordinates. For a polygon, the box round it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Region {
    pub rect: Rect,
    /// Whether it is the ellipse inside `rect`.
    pub is_round: bool,
}

impl Region {
    /// The smallest upright rectangle round it once transformed.
    #[inline]
    pub fn bounds(&self, transform: &Affine) -> Rect {
        if !self.is_round {
            return transform.bounds(self.rect);
        }
        let size = self.rect.size();
        let (across, down) = (transform.x_axis * size.x, transform.y_axis * size.y);
        let reach = Vec2::new(Vec2::new(across.x, down.x).length(), Vec2::new(across.y, down.y).length());
        Rect::around(transform.point(self.rect.centre()), reach)
    }

    /// How far it goes from the actor's position, across and down.
    #[inline(always)]
    pub fn reach(&self) -> Vec2 {
        let (Rect { min, max }, larger) = (self.rect, |a: f64, b: f64| if -a > b { -a } else { b });
        Vec2::new(larger(min.x, max.x), larger(min.y, max.y))
    }

    /// Whether it covers a point in its own coordinates. A box has its top and left edges only, so that
    /// a point belongs to one square of a grid.
    pub fn covers(&self, point: Vec2) -> bool {
        let Rect { min, max } = self.rect;
        let from_centre =
            (point - self.rect.centre()).times(Vec2::new(2.0 / (max.x - min.x), 2.0 / (max.y - min.y)));
        (min.x..max.x).contains(&point.x)
            && (min.y..max.y).contains(&point.y)
            && !(self.is_round && from_centre.length() > 1.0)
    }
}
