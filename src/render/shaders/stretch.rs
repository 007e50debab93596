//! Upright sprites at any scale. A strip reads the same columns in every row.

use super::coordinate::Coordinate;
use super::rotated::Taps;
use super::{ItemInTile, Shader};
use crate::assets::{Opacity, Sprite};
use crate::render::item::smooth_limits;
use crate::render::lanes::{Lanes, Reals, Row, WIDTH};
use crate::render::strip::{HEIGHT, Sink, window};

/// A number for each row of the tile.
type ByRow = [u32; HEIGHT];

#[inline(always)]
fn by_row<V: Lanes>(mut eight_from: impl FnMut(usize) -> V) -> ByRow {
    let mut numbers = [0; HEIGHT];
    for (index, eight) in numbers.as_chunks_mut::<WIDTH>().0.iter_mut().enumerate() {
        *eight = eight_from(index * WIDTH).row(0);
    }
    numbers
}

/// Reads the same eight columns, in rising or falling order, from any row of a sprite.
struct Columns<'a, V> {
    pixels: &'a [u32],
    /// The leftmost column, if one load from there holds all eight, as it does unless the sprite shrinks.
    first: Option<u32>,
    places: V,
}

impl<'a, V: Lanes> Columns<'a, V> {
    /// `columns` include the sprite's padding.
    #[inline(always)]
    fn new(sprite: &'a Sprite, columns: V) -> Self {
        let [left, .., right]: Row = columns.row(0);
        let first = (left.abs_diff(right) < WIDTH as u32).then_some(left.min(right));
        Self { pixels: sprite.padded_pixels(), first, places: columns - V::splat(first.unwrap_or(0)) }
    }

    /// Reads the rows that start at these pixels.
    #[inline(always)]
    fn read(&self, starts: [u32; 2]) -> V {
        let Some(first) = self.first else { return (self.places + V::by_row(starts)).gather(self.pixels) };
        let eight = |start: u32| window(self.pixels, (start + first) as usize);
        V::load([eight(starts[0]), eight(starts[1])]).permute(self.places)
    }
}

pub struct Stretch<'a> {
    sprite: &'a Sprite,
    u: Coordinate,
    /// Where each row of the tile starts in the sprite.
    starts: ByRow,
}

impl<'a> Stretch<'a> {
    #[inline(always)]
    pub fn new<V: Lanes>(subject: ItemInTile<'a>) -> Self {
        let (sprite, [u, v]) = (subject.sprite(), Coordinate::both(subject));
        let (width, last) = (V::splat(sprite.trim().width), (sprite.trim().height - 1) as f32);
        let starts = by_row(
            #[inline(always)]
            |first| v.down::<V>(first).clamp(0.0, last).truncate() * width,
        );
        Self { sprite, u, starts }
    }
}

impl<V: Lanes> Shader<V> for Stretch<'_> {
    const IS_TINTED: bool = true;

    #[inline(always)]
    fn surely_opaque(&self, _: i32) -> V {
        V::splat(if self.sprite.opacity() == Opacity::All { u32::MAX } else { 0 })
    }

    #[inline(always)]
    fn must_shade_to_hide(&self) -> bool {
        self.sprite.opacity() == Opacity::Some
    }

    #[inline(always)]
    fn shade(&self, x: i32, sink: impl Sink<V>) {
        let columns = self.u.across::<V>(x).clamp(0.0, (self.sprite.trim().width - 1) as f32).truncate();
        let columns = Columns::new(self.sprite, columns + V::splat(Sprite::PADDING as u32));
        sink.take(
            #[inline(always)]
            |[upper, lower]| columns.read([self.starts[upper], self.starts[lower]]),
        );
    }
}

pub struct SmoothStretch<'a> {
    sprite: &'a Sprite,
    u: Coordinate,
    limits: [f32; 2],
    /// For each row of the tile, the two rows of the sprite that it mixes.
    lines: [Lines; 2],
    downward: ByRow,
    is_solid: bool,
}

struct Lines {
    starts: ByRow,
    /// All ones unless the row lies outside the trimmed part.
    exists: ByRow,
}

impl<'a> SmoothStretch<'a> {
    #[inline(always)]
    pub fn new<V: Lanes>(subject: ItemInTile<'a>) -> Self {
        let (sprite, [u, v]) = (subject.sprite(), Coordinate::both(subject));
        let (trim, [across, down]) = (sprite.trim(), smooth_limits(sprite));
        let mut lines = [const { Lines { starts: [0; HEIGHT], exists: [0; HEIGHT] } }; 2];
        let downward = by_row(
            #[inline(always)]
            |first| {
                let taps = Taps::<V>::new(v.down::<V>(first), down, trim.height);
                for (index, lines) in lines.iter_mut().enumerate() {
                    let starts = (taps.places[index] & taps.exists[index]) * V::splat(trim.width);
                    lines.starts[first..][..WIDTH].copy_from_slice(&starts.row(0));
                    lines.exists[first..][..WIDTH].copy_from_slice(&taps.exists[index].row(0));
                }
                taps.steps
            },
        );
        let is_whole = sprite.clear_sides() == [[false; 2]; 2];
        Self {
            sprite,
            u,
            limits: across,
            lines,
            downward,
            is_solid: is_whole && sprite.opacity() == Opacity::All,
        }
    }
}

impl<V: Lanes> Shader<V> for SmoothStretch<'_> {
    const IS_TINTED: bool = true;

    #[inline(always)]
    fn surely_opaque(&self, _: i32) -> V {
        V::splat(if self.is_solid { u32::MAX } else { 0 })
    }

    #[inline(always)]
    fn must_shade_to_hide(&self) -> bool {
        !self.is_solid && self.sprite.opacity() != Opacity::None
    }

    #[inline(always)]
    fn shade(&self, x: i32, sink: impl Sink<V>) {
        let taps = Taps::<V>::new(self.u.across::<V>(x), self.limits, self.sprite.trim().width);
        let left = Columns::new(self.sprite, taps.places[0] + V::splat(Sprite::PADDING as u32));
        let right = Columns::new(self.sprite, taps.places[1] + V::splat(Sprite::PADDING as u32));
        sink.take(
            #[inline(always)]
            |[upper, lower]| {
                let of = |numbers: &ByRow| [numbers[upper], numbers[lower]];
                let mut mixed = [V::splat(0); 2];
                for (mixed, lines) in mixed.iter_mut().zip(&self.lines) {
                    let left = left.read(of(&lines.starts)) & taps.exists[0];
                    let right = right.read(of(&lines.starts)) & taps.exists[1];
                    *mixed = left.lerp(right, taps.steps) & V::by_row(of(&lines.exists));
                }
                mixed[0].lerp(mixed[1], V::by_row(of(&self.downward)))
            },
        );
    }
}
