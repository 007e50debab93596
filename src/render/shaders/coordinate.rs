//! One coordinate of an item's map, as it changes across a tile.

use std::ops::Range;

use super::ItemInTile;
use crate::render::item::Ramp;
use crate::render::lanes::{Lanes, Reals};
use crate::render::strip::{HEIGHT, Rows, heights, span};

/// A generous bound on the relative error of a few `f32` operations.
const ERROR: f32 = 1.0 / (1 << 19) as f32;

#[derive(Clone, Copy)]
pub struct Coordinate {
    ramp: Ramp,
    left: i32,
    /// The top of the tile, counted from that of the item's bounds.
    top: f32,
    /// How far rounding may move a value anywhere within the bounds.
    error: f32,
}

impl Coordinate {
    /// The coordinates `u` and `v`.
    #[inline(always)]
    pub fn both(subject: ItemInTile) -> [Self; 2] {
        let (map, bounds) = (subject.item.map(), subject.bounds);
        let width = f32::from(bounds.right - bounds.left);
        let height = f32::from(bounds.bottom - bounds.top) + HEIGHT as f32;
        let coordinate = |ramp: Ramp| Self {
            ramp,
            left: bounds.left.into(),
            top: (subject.top - i32::from(bounds.top)) as f32,
            error: (ramp.start.abs() + ramp.per_x.abs() * width + ramp.per_y.abs() * height) * ERROR,
        };
        [coordinate(map.u), coordinate(map.v)]
    }

    /// The values in a strip's columns, at the top of the bounds.
    #[inline(always)]
    pub fn across<V: Lanes>(&self, x: i32) -> V::Real {
        V::Real::splat(self.ramp.start) + V::Real::splat(self.ramp.per_x) * V::counting(x - self.left).real()
    }

    /// The values in some rows, from those that [`Self::across`] gave.
    #[inline(always)]
    pub fn at<V: Lanes>(&self, across: V::Real, rows: Rows) -> V::Real {
        across + V::Real::splat(self.ramp.per_y) * heights::<V>(rows, V::Real::splat(self.top))
    }

    /// The values in eight rows from `first` down, one a column, if they do not change across.
    #[inline(always)]
    pub fn down<V: Lanes>(&self, first: usize) -> V::Real {
        let heights = V::counting(first as i32).real() + V::Real::splat(self.top);
        V::Real::splat(self.ramp.start) + V::Real::splat(self.ramp.per_y) * heights
    }

    /// At least the pixels of a strip whose value lies between two others.
    #[inline(always)]
    pub fn maybe_between<V: Lanes>(&self, x: i32, least: f32, most: f32) -> V {
        let error = self.error + (least.abs() + most.abs()) * ERROR;
        self.between(x, least - error, most + error)
    }

    /// At most the pixels of a strip whose value lies within `reach` of zero.
    #[inline(always)]
    pub fn surely_within<V: Lanes>(&self, x: i32, reach: f32) -> V {
        let reach = reach - self.error - ERROR;
        if reach > 0.0 { self.between(x, -reach, reach) } else { V::splat(0) }
    }

    /// At least the columns of the frame in which some row of the tile has a value within `reach` of zero.
    #[inline(always)]
    pub fn columns_within(&self, reach: f32) -> Range<i32> {
        let half = HEIGHT as f32 / 2.0;
        let middle = self.ramp.start + self.ramp.per_y * (self.top + half);
        let reach = reach * (1.0 + ERROR) + self.ramp.per_y.abs() * half + 2.0 * self.error;
        let columns_per_unit = (1.0 / self.ramp.per_x).clamp(-1e20, 1e20);
        let [one, other] =
            [-reach, reach].map(|value| ((value - middle) * columns_per_unit).clamp(-1e6, 1e6) as i32);
        self.left + one.min(other) - 1..self.left + one.max(other) + 2
    }

    #[inline(always)]
    fn between<V: Lanes>(&self, x: i32, least: f32, most: f32) -> V {
        // A value that does not change downward is reached at once or never; a huge number says so.
        let rows_per_unit = V::Real::splat((1.0 / self.ramp.per_y).clamp(-1e20, 1e20));
        let across = self.across::<V>(x);
        let one = (V::Real::splat(least) - across) * rows_per_unit;
        let other = (V::Real::splat(most) - across) * rows_per_unit;
        let next_row = V::Real::splat(1.0 - self.top);
        span(one.min(other) + next_row, one.max(other) + next_row)
    }
}
