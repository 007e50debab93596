//! Sprites at any angle, where every pixel is looked up on its own.

use super::coordinate::Coordinate;
use super::{ItemInTile, Shader};
use crate::assets::{Opacity, Sprite};
use crate::render::item::smooth_limits;
use crate::render::lanes::{Lanes, Reals};
use crate::render::strip::Sink;

/// The two columns, or rows, that the smooth filter mixes.
pub struct Taps<V> {
    /// From −1 to one past the limit.
    pub places: [V; 2],
    /// All ones where the place is within the trimmed part.
    pub exists: [V; 2],
    /// The way from the first to the second, in 256ths.
    pub steps: V,
}

impl<V: Lanes> Taps<V> {
    #[inline(always)]
    pub fn new(place: V::Real, [first, last]: [f32; 2], count: u32) -> Self {
        let place = (place - V::Real::splat(0.5)).clamp(first, last);
        let steps = (place * V::Real::splat(256.0) + V::Real::splat(256.5)).truncate();
        let (second, count) = (steps.shift_right(V::splat(8)), V::splat(count));
        let first = second - V::splat(1);
        let exists = [V::splat(0).less_than(second) & first.less_than(count), second.less_than(count)];
        Self { places: [first, second], exists, steps: steps & V::splat(255) }
    }
}

pub struct Rotated<'a, const SMOOTH: bool> {
    sprite: &'a Sprite,
    u: Coordinate,
    v: Coordinate,
    /// The first and last column, and row, that show.
    limits: [[f32; 2]; 2],
}

impl<'a, const SMOOTH: bool> Rotated<'a, SMOOTH> {
    #[inline(always)]
    pub fn new(subject: ItemInTile<'a>) -> Self {
        let (sprite, [u, v]) = (subject.sprite(), Coordinate::both(subject));
        let trimmed = [[0.0, (sprite.trim().width - 1) as f32], [0.0, (sprite.trim().height - 1) as f32]];
        Self { sprite, u, v, limits: if SMOOTH { smooth_limits(sprite) } else { trimmed } }
    }

    #[inline(always)]
    fn read<V: Lanes>(&self, places: V) -> V {
        places.gather(&self.sprite.padded_pixels()[Sprite::PADDING..])
    }

    #[inline(always)]
    fn smooth<V: Lanes>(&self, u: V::Real, v: V::Real) -> V {
        let trim = self.sprite.trim();
        let across = Taps::<V>::new(u, self.limits[0], trim.width);
        let down = Taps::<V>::new(v, self.limits[1], trim.height);
        let mut start = down.places[0] * V::splat(trim.width);
        let mut mixed = down.exists;
        for mixed in &mut mixed {
            let left = self.read(start + across.places[0]) & across.exists[0];
            let right = self.read(start + across.places[1]) & across.exists[1];
            *mixed = *mixed & left.lerp(right, across.steps);
            start = start + V::splat(trim.width);
        }
        mixed[0].lerp(mixed[1], down.steps)
    }
}

#[inline(always)]
fn is_within<V: Lanes>(place: V::Real, [first, last]: [f32; 2]) -> V {
    place.less_than(V::Real::splat(last + 1.0)).without(place.less_than(V::Real::splat(first)))
}

impl<V: Lanes, const SMOOTH: bool> Shader<V> for Rotated<'_, SMOOTH> {
    const IS_TINTED: bool = true;

    #[inline(always)]
    fn maybe_touched(&self, x: i32) -> V {
        let [[left, right], [top, bottom]] = self.limits;
        self.u.maybe_between::<V>(x, left, right + 1.0) & self.v.maybe_between(x, top, bottom + 1.0)
    }

    #[inline(always)]
    fn must_shade_to_hide(&self) -> bool {
        self.sprite.opacity() != Opacity::None
    }

    #[inline(always)]
    fn shade(&self, x: i32, sink: impl Sink<V>) {
        let (u, v) = (self.u.across::<V>(x), self.v.across::<V>(x));
        let width = V::splat(self.sprite.trim().width);
        sink.take(
            #[inline(always)]
            |rows| {
                let (u, v) = (self.u.at::<V>(u, rows), self.v.at::<V>(v, rows));
                let pixels =
                    if SMOOTH { self.smooth(u, v) } else { self.read(v.truncate() * width + u.truncate()) };
                pixels & is_within::<V>(u, self.limits[0]) & is_within::<V>(v, self.limits[1])
            },
        );
    }
}
