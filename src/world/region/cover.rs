//! The small boxes by which hitboxes are filed in grids.

use crate::math::Rect;

/// A box in single precision, no smaller than the one that it stands for.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Cover {
    pub left: f32,
    pub top: f32,
    pub right: f32,
    pub bottom: f32,
}

impl Cover {
    #[inline]
    pub fn of(rect: &Rect) -> Self {
        const FAR: f64 = 1e15;
        let widen = |side: f64, way: f64| (side + way * (side.abs() * 3e-7 + 1e-3)).clamp(-FAR, FAR) as f32;
        Self {
            left: widen(rect.min.x, -1.0),
            top: widen(rect.min.y, -1.0),
            right: widen(rect.max.x, 1.0),
            bottom: widen(rect.max.y, 1.0),
        }
    }

    /// Its longer side.
    #[inline]
    pub fn size(&self) -> f32 {
        (self.right - self.left).max(self.bottom - self.top)
    }

    #[inline(always)]
    pub fn touches(&self, other: &Self) -> bool {
        (self.left <= other.right)
            & (other.left <= self.right)
            & (self.top <= other.bottom)
            & (other.top <= self.bottom)
    }
}
