//! The unit that kernels work on: a strip eight pixels wide and one tile tall.
//!
//! A set of its rows is a `u32`, so a set of its pixels is one vector: a `u32` for each column.

use std::num::NonZero;

use super::Blend;
use super::item::Bounds;
use super::lanes::{Lanes, Reals, Row, WIDTH};
use super::pixel::WHITE;

/// The rows of a strip, and of a tile.
pub const HEIGHT: usize = 32;

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub struct Strip(pub [Row; HEIGHT]);

impl Strip {
    #[inline(always)]
    pub fn load<V: Lanes>(&self, rows: Rows) -> V {
        V::load([&self.0[rows[0]], &self.0[rows[1]]])
    }

    #[inline(always)]
    pub fn store<V: Lanes>(&mut self, rows: Rows, pixels: V) {
        self.0[rows[0]] = pixels.row(0);
        if V::ROWS == 2 {
            self.0[rows[1]] = pixels.row(1);
        }
    }
}

/// The rows that one vector holds. A row may be named twice.
pub type Rows = [usize; 2];

/// Removes a vector's worth of rows from a set.
#[inline(always)]
fn take<V: Lanes>(set: &mut u32) -> Option<Rows> {
    let first = NonZero::new(*set)?.trailing_zeros() as usize;
    *set &= *set - 1;
    if V::ROWS == 1 {
        return Some([first; 2]);
    }
    let second = if *set == 0 { first } else { set.trailing_zeros() as usize };
    *set &= set.wrapping_sub(1);
    Some([first, second])
}

/// The numbers of some rows, plus `offset`.
#[inline(always)]
pub fn heights<V: Lanes>(rows: Rows, offset: V::Real) -> V::Real {
    // Loading a number into every lane is cheaper than converting it.
    static NUMBERS: [u32; HEIGHT] = {
        let (mut numbers, mut row) = ([0; HEIGHT], 0);
        while row < HEIGHT {
            numbers[row] = (row as f32).to_bits();
            row += 1;
        }
        numbers
    };
    V::by_row([NUMBERS[rows[0]], NUMBERS[rows[1]]]).bits_as_real() + offset
}

/// In each column, the rows from `first` up to but not including `end`, both rounded down.
#[inline(always)]
pub fn span<V: Lanes>(first: V::Real, end: V::Real) -> V {
    let all = V::splat(u32::MAX);
    all.shift_left(first.clamp(0.0, HEIGHT as f32).truncate_small())
        .without(all.shift_left(end.clamp(0.0, HEIGHT as f32).truncate_small()))
}

/// The rows of a tile that some bounds touch.
#[inline(always)]
pub fn rows(bounds: Bounds, tile_top: i32) -> u32 {
    let above = u32::from(bounds.top).saturating_sub(tile_top as u32);
    let below = (tile_top as u32 + HEIGHT as u32).saturating_sub(bounds.bottom.into());
    u32::MAX << above & u32::MAX >> below
}

/// All ones in the columns of a strip that some bounds touch.
#[inline(always)]
pub fn columns<V: Lanes>(bounds: Bounds, strip_left: i32) -> V {
    let x = V::counting(strip_left);
    x.less_than(V::splat(bounds.right.into())).without(x.less_than(V::splat(bounds.left.into())))
}

/// The eight words that start at `start`.
#[inline(always)]
pub fn window(words: &[u32], start: usize) -> &Row {
    &windows::<1>(words, start)[0]
}

/// The `N` times eight words that start at `start`.
#[inline(always)]
#[allow(unsafe_code, reason = "slicing would check twice in the innermost loops")]
pub fn windows<const N: usize>(words: &[u32], start: usize) -> &[Row; N] {
    assert!(start < (words.len() + 1).saturating_sub(N * WIDTH));
    // SAFETY: the last of the words is within the slice, as was just checked.
    unsafe { &*words.as_ptr().add(start).cast() }
}

/// Takes the pixels that an item gives a strip.
pub trait Sink<V: Lanes>: Sized {
    /// Calls `shade`, which must be `#[inline(always)]`, for the rows that are wanted.
    fn take(self, shade: impl FnMut(Rows) -> V);

    /// The same, for pixels so cheap that the rows between those wanted may as well be drawn too.
    #[inline(always)]
    fn take_cheap(self, shade: impl FnMut(Rows) -> V) {
        self.take(shade);
    }
}

/// Blends pixels into a strip.
pub struct Blender<'a, V> {
    pub strip: &'a mut Strip,
    pub rows: u32,
    /// All ones in the columns that lie within the item's bounds.
    pub columns: V,
    pub tint: u32,
    pub blend: Blend,
}

impl<V: Lanes> Blender<'_, V> {
    #[inline(always)]
    fn is_plain(&self) -> bool {
        self.tint == WHITE && self.blend == Blend::Normal
    }

    #[inline(always)]
    fn put_plain(&mut self, rows: Rows, pixels: V) {
        self.strip.store(rows, self.strip.load::<V>(rows).under(pixels & self.columns));
    }

    #[inline(always)]
    fn put(&mut self, rows: Rows, pixels: V) {
        let (front, back) = (pixels.times(V::splat(self.tint) & self.columns), self.strip.load::<V>(rows));
        let blended = match self.blend {
            Blend::Normal => back.under(front),
            Blend::Add => front.add_channels(back),
            Blend::Multiply => {
                let filter = front.add_channels(V::splat(WHITE).through(front));
                back.times(filter).add_channels(front.through(back))
            }
        };
        self.strip.store(rows, blended);
    }
}

impl<V: Lanes> Sink<V> for Blender<'_, V> {
    #[inline(always)]
    fn take(mut self, mut shade: impl FnMut(Rows) -> V) {
        if self.is_plain() {
            while let Some(rows) = take::<V>(&mut self.rows) {
                self.put_plain(rows, shade(rows));
            }
        }
        while let Some(rows) = take::<V>(&mut self.rows) {
            self.put(rows, shade(rows));
        }
    }

    #[inline(always)]
    fn take_cheap(mut self, mut shade: impl FnMut(Rows) -> V) {
        if !self.is_plain() {
            return self.take(shade);
        }
        let (mut row, end) =
            (self.rows.trailing_zeros() as usize, HEIGHT - self.rows.leading_zeros() as usize);
        while row < end {
            let rows = [row, if V::ROWS == 1 { row } else { (row + 1).min(end - 1) }];
            self.put_plain(rows, shade(rows));
            row += V::ROWS;
        }
    }
}

/// Records pixels to be blended later, and notes which of them are opaque.
pub struct Recorder<'a, V> {
    /// At least [`Self::rows_needed`] long.
    pub store: &'a mut [Row],
    pub rows: u32,
    pub columns: V,
    pub tint: u32,
    pub opaque: &'a mut V,
}

impl<V: Lanes> Recorder<'_, V> {
    /// How many rows of the store a set of rows takes.
    #[inline(always)]
    pub fn rows_needed(rows: u32) -> usize {
        (rows.count_ones() as usize).next_multiple_of(V::ROWS)
    }

    /// Gives the pixels in a store to a sink that wants the same rows.
    #[inline(always)]
    pub fn replay(store: &[Row], sink: impl Sink<V>) {
        let mut next = 0;
        sink.take(
            #[inline(always)]
            |_| {
                next += V::ROWS;
                V::load([&store[next - V::ROWS], &store[next - 1]])
            },
        );
    }
}

impl<V: Lanes> Sink<V> for Recorder<'_, V> {
    #[inline(always)]
    fn take(mut self, mut shade: impl FnMut(Rows) -> V) {
        let (mut opaque, mut next) = (V::splat(0), 0);
        while let Some(rows) = take::<V>(&mut self.rows) {
            let mut pixels = shade(rows) & self.columns;
            if self.tint != WHITE {
                pixels = pixels.times(V::splat(self.tint));
            }
            self.store[next] = pixels.row(0);
            if V::ROWS == 2 {
                self.store[next + 1] = pixels.row(1);
            }
            next += V::ROWS;
            let is_opaque = V::splat(254).less_than(pixels.shift_right(V::splat(24)));
            opaque = opaque | is_opaque & V::by_row([1 << rows[0], 1 << rows[1]]);
        }
        *self.opaque = opaque.merge_rows();
    }
}
