//! Circles, rings, ellipses and rectangles, whose coverage follows from the distance to their edges.

use std::ops::Range;

use super::coordinate::Coordinate;
use super::{ItemInTile, Shader, covering};
use crate::render::item::{NO_HOLE, UvMap};
use crate::render::lanes::{Lanes, Reals};
use crate::render::strip::{Sink, heights, span};

pub struct Disc {
    /// The pixel whose centre is the circle's.
    x: f32,
    y: f32,
    top: f32,
    radius: f32,
    hole: f32,
    color: u32,
}

impl Disc {
    #[inline(always)]
    pub fn new(subject: ItemInTile) -> Self {
        let [x, y, radius, hole, ..] = subject.item.numbers();
        Self { x: x - 0.5, y: y - 0.5, top: subject.top as f32, radius, hole, color: subject.item.color }
    }

    /// The square of each column's distance from the centre.
    #[inline(always)]
    fn across<V: Lanes>(&self, x: i32) -> V::Real {
        let distance = V::counting(x).real() - V::Real::splat(self.x);
        distance * distance
    }

    /// More than rounding can move a distance.
    #[inline(always)]
    fn error(&self) -> f32 {
        (self.radius + 64.0) * (1.0 / 65_536.0)
    }

    /// The pixels within a distance of the centre, up to [`Self::error`].
    #[inline(always)]
    fn within<V: Lanes>(&self, x: i32, distance: f32) -> V {
        let square = V::Real::splat(distance * distance.abs()) - self.across::<V>(x);
        let half = square.max(V::Real::splat(0.0)).sqrt();
        let middle = V::Real::splat(self.y - self.top + 1.0);
        span(middle - half, middle + half)
    }
}

impl<V: Lanes> Shader<V> for Disc {
    const IS_TINTED: bool = false;

    #[inline(always)]
    fn maybe_touched(&self, x: i32) -> V {
        let outer = self.within::<V>(x, self.radius + 0.5 + self.error());
        if self.hole == NO_HOLE {
            outer
        } else {
            outer.without(self.within(x, self.hole - 0.5 - self.error()))
        }
    }

    #[inline(always)]
    fn surely_opaque(&self, x: i32) -> V {
        if self.hole == NO_HOLE { self.within(x, self.radius - 0.5 - self.error()) } else { V::splat(0) }
    }

    #[inline(always)]
    fn shade(&self, x: i32, sink: impl Sink<V>) {
        let across = self.across::<V>(x);
        let [top, centre] = [V::Real::splat(self.top), V::Real::splat(self.y)];
        let [outer, inner] = [V::Real::splat(self.radius + 0.5), V::Real::splat(self.hole + 0.5)];
        sink.take(
            #[inline(always)]
            |rows| {
                let down = heights::<V>(rows, top) - centre;
                let distance = (across + down * down).sqrt();
                let mut coverage = (outer - distance).clamp(0.0, 1.0);
                if self.hole != NO_HOLE {
                    coverage = coverage - (inner - distance).clamp(0.0, 1.0);
                }
                covering(self.color, coverage)
            },
        );
    }
}

pub struct Oval {
    coordinates: [Coordinate; 2],
    map: UvMap,
    color: u32,
}

impl Oval {
    #[inline(always)]
    pub fn new(subject: ItemInTile) -> Self {
        Self { coordinates: Coordinate::both(subject), map: subject.item.map(), color: subject.item.color }
    }
}

impl<V: Lanes> Shader<V> for Oval {
    const IS_TINTED: bool = false;

    #[inline(always)]
    fn maybe_touched(&self, x: i32) -> V {
        let reach = 1.0 + 0.5 / self.map.least_spacing();
        self.coordinates[0].maybe_between::<V>(x, -reach, reach)
            & self.coordinates[1].maybe_between(x, -reach, reach)
    }

    #[inline(always)]
    fn must_shade_to_hide(&self) -> bool {
        true
    }

    #[inline(always)]
    fn shade(&self, x: i32, sink: impl Sink<V>) {
        let (all, map) = (V::Real::splat, self.map);
        let across = [self.coordinates[0].across::<V>(x), self.coordinates[1].across::<V>(x)];
        sink.take(
            #[inline(always)]
            |rows| {
                let (u, v) = (
                    self.coordinates[0].at::<V>(across[0], rows),
                    self.coordinates[1].at::<V>(across[1], rows),
                );
                let dx = u * all(map.u.per_x) + v * all(map.v.per_x);
                let dy = u * all(map.u.per_y) + v * all(map.v.per_y);
                let (length, growth) = ((u * u + v * v).sqrt(), (dx * dx + dy * dy).sqrt());
                let depth = (all(1.0) - length) * ((length + all(1e-6)) / (growth + all(1e-12)));
                covering(self.color, (depth + all(0.5)).clamp(0.0, 1.0))
            },
        );
    }
}

/// An upright rectangle.
pub struct Rect {
    across: [f32; 2],
    down: [f32; 2],
    /// The rows of the tile that it covers from top to bottom.
    whole_rows: u32,
    top: f32,
    color: u32,
}

impl Rect {
    #[inline(always)]
    pub fn new(subject: ItemInTile) -> Self {
        let [left, top, right, bottom, ..] = subject.item.numbers();
        let from = |y: f32| u32::MAX.unbounded_shl((y - subject.top as f32) as u32);
        let whole_rows = from(top.ceil()) & !from(bottom);
        Self {
            across: [left, right],
            down: [top, bottom],
            whole_rows,
            top: subject.top as f32,
            color: subject.item.color,
        }
    }
}

/// How much of the pixels that start at `start` lies between two places.
#[inline(always)]
fn overlap<V: Lanes>(start: V::Real, [from, to]: [f32; 2]) -> V::Real {
    ((start + V::Real::splat(1.0)).min(V::Real::splat(to)) - start.max(V::Real::splat(from))).clamp(0.0, 1.0)
}

impl<V: Lanes> Shader<V> for Rect {
    const IS_TINTED: bool = false;

    #[inline(always)]
    fn surely_opaque(&self, x: i32) -> V {
        let is_partial = overlap::<V>(V::counting(x).real(), self.across).less_than(V::Real::splat(1.0));
        V::splat(self.whole_rows).without(is_partial)
    }

    #[inline(always)]
    fn shade(&self, x: i32, sink: impl Sink<V>) {
        let across = overlap::<V>(V::counting(x).real(), self.across);
        let inner = covering::<V>(self.color, across);
        sink.take(
            #[inline(always)]
            |rows| {
                if self.whole_rows >> rows[0] & self.whole_rows >> rows[1] & 1 == 1 {
                    return inner;
                }
                covering(
                    self.color,
                    across * overlap::<V>(heights::<V>(rows, V::Real::splat(self.top)), self.down),
                )
            },
        );
    }
}

/// A rectangle at any angle: where two bands cross.
pub struct RotatedRect {
    coordinates: [Coordinate; 2],
    /// Half the width of each band, in pixels.
    halves: [f32; 2],
    color: u32,
}

impl RotatedRect {
    #[inline(always)]
    pub fn new(subject: ItemInTile) -> Self {
        let map = subject.item.map();
        Self {
            coordinates: Coordinate::both(subject),
            halves: [map.u.spacing(), map.v.spacing()],
            color: subject.item.color,
        }
    }
}

#[inline(always)]
fn band<V: Lanes>(place: V::Real, half: f32) -> V::Real {
    let depth = (V::Real::splat(1.0) - place.abs()) * V::Real::splat(half) + V::Real::splat(0.5);
    depth.clamp(0.0, (2.0 * half).min(1.0))
}

impl<V: Lanes> Shader<V> for RotatedRect {
    const IS_TINTED: bool = false;

    #[inline(always)]
    fn extent(&self) -> Option<Range<i32>> {
        // A long line misses most of the tiles within its bounds.
        let thinner = usize::from(self.halves[1] < self.halves[0]);
        Some(self.coordinates[thinner].columns_within(1.0 + 0.5 / self.halves[thinner]))
    }

    #[inline(always)]
    fn maybe_touched(&self, x: i32) -> V {
        let [u, v] = self.halves.map(|half| 1.0 + 0.5 / half);
        self.coordinates[0].maybe_between::<V>(x, -u, u) & self.coordinates[1].maybe_between(x, -v, v)
    }

    #[inline(always)]
    fn surely_opaque(&self, x: i32) -> V {
        let [u, v] = self.halves.map(|half| 1.0 - 0.5 / half);
        self.coordinates[0].surely_within::<V>(x, u) & self.coordinates[1].surely_within(x, v)
    }

    #[inline(always)]
    fn shade(&self, x: i32, sink: impl Sink<V>) {
        let [u, v] = &self.coordinates;
        let across = [u.across::<V>(x), v.across::<V>(x)];
        sink.take(
            #[inline(always)]
            |rows| {
                let along_u = band::<V>(u.at::<V>(across[0], rows), self.halves[0]);
                covering(self.color, along_u * band::<V>(v.at::<V>(across[1], rows), self.halves[1]))
            },
        );
    }
}
