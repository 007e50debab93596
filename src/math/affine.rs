//! Transforms that move, turn, scale and mirror.

use std::ops::Mul;

use super::{Rect, Vec2};

/// Maps a point `p` to `origin + x_axis * p.x + y_axis * p.y`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Affine {
    pub x_axis: Vec2,
    pub y_axis: Vec2,
    pub origin: Vec2,
}

impl Affine {
    pub const IDENTITY: Self = Self::translation(Vec2::ZERO);

    #[inline]
    pub const fn translation(origin: Vec2) -> Self {
        Self { x_axis: Vec2::RIGHT, y_axis: Vec2::new(0.0, 1.0), origin }
    }

    #[inline]
    pub const fn scaling(scale: Vec2) -> Self {
        Self { x_axis: Vec2::new(scale.x, 0.0), y_axis: Vec2::new(0.0, scale.y), origin: Vec2::ZERO }
    }

    /// Scales, then turns clockwise by `degrees`, then moves to `origin`.
    #[inline]
    pub fn new(origin: Vec2, degrees: f64, scale: Vec2) -> Self {
        let along = if degrees == 0.0 { Vec2::RIGHT } else { Vec2::from_angle(degrees) };
        Self { x_axis: along * scale.x, y_axis: Vec2::new(-along.y, along.x) * scale.y, origin }
    }

    #[inline]
    pub fn point(&self, point: Vec2) -> Vec2 {
        self.origin + self.vector(point)
    }

    /// Maps a displacement, which the origin does not affect.
    #[inline]
    pub fn vector(&self, vector: Vec2) -> Vec2 {
        self.x_axis * vector.x + self.y_axis * vector.y
    }

    /// This transform after a move by `offset` in its own coordinates.
    #[inline]
    pub fn shifted(&self, offset: Vec2) -> Self {
        Self { origin: self.point(offset), ..*self }
    }

    /// Whether it neither turns nor slants, though it may mirror.
    #[inline(always)]
    pub(crate) fn is_upright(&self) -> bool {
        self.x_axis.y == 0.0 && self.y_axis.x == 0.0
    }

    /// How areas grow; negative when mirrored.
    #[inline]
    pub fn determinant(&self) -> f64 {
        self.x_axis.x * self.y_axis.y - self.x_axis.y * self.y_axis.x
    }

    /// The transform that undoes this one, unless this one flattens the plane.
    #[inline]
    pub fn inverse(&self) -> Option<Self> {
        let scale = 1.0 / self.determinant();
        let x_axis = Vec2::new(self.y_axis.y, -self.x_axis.y) * scale;
        let y_axis = Vec2::new(-self.y_axis.x, self.x_axis.x) * scale;
        let origin = -(x_axis * self.origin.x + y_axis * self.origin.y);
        scale.is_finite().then_some(Self { x_axis, y_axis, origin })
    }

    /// The smallest upright rectangle round a transformed one.
    #[inline]
    pub fn bounds(&self, rect: Rect) -> Rect {
        let half = rect.size() * 0.5;
        let reach = Vec2::new(
            self.x_axis.x.abs() * half.x + self.y_axis.x.abs() * half.y,
            self.x_axis.y.abs() * half.x + self.y_axis.y.abs() * half.y,
        );
        Rect::around(self.point(rect.centre()), reach * 2.0)
    }
}

/// `outer * inner` applies `inner` first.
impl Mul for Affine {
    type Output = Self;
    #[inline]
    fn mul(self, inner: Self) -> Self {
        Self {
            x_axis: self.vector(inner.x_axis),
            y_axis: self.vector(inner.y_axis),
            origin: self.point(inner.origin),
        }
    }
}
