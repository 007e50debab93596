//! Unscaled sprites that hide nothing and that nothing hides, blended whole, with no test of what shows.
//!
//! The other kernels go down one strip at a time, and the processor mispredicts the end of each. This one
//! goes down several side by side.

use std::ops::Range;

use super::ItemInTile;
use crate::assets::Sprite;
use crate::render::Blend;
use crate::render::lanes::{Lanes, WIDTH};
use crate::render::pixel::WHITE;
use crate::render::strip::{HEIGHT, Strip, windows};

/// The most strips that are blended side by side.
const SIDE_BY_SIDE: usize = 5;

/// The part of such a sprite that lies in one tile. Working out several before drawing any leaves the
/// processor little to do after each branch that it mispredicts.
#[derive(Clone, Copy, Default)]
pub struct TranslucentSprite<'a> {
    pixels: &'a [u32],
    /// Where its first strip's first row is among the pixels, and how far on each next row is.
    start: u32,
    stride: u32,
    tint: u32,
    is_added: bool,
    /// Each is the first and one past the last. Columns count from the first strip.
    strips: [u8; 2],
    rows: [u8; 2],
    columns: [u8; 2],
}

impl<'a> TranslucentSprite<'a> {
    /// `strips` are those of the tile that it touches.
    #[inline(always)]
    pub fn new(subject: ItemInTile<'a>, strips: Range<usize>) -> Self {
        let ItemInTile { item, bounds, left, top, .. } = subject;
        let (sprite, [corner_x, corner_y]) = (subject.sprite(), item.corner(bounds));
        let (x, stride) = (left + (strips.start * WIDTH) as i32, sprite.trim().width);
        let rows =
            [(i32::from(bounds.top) - top).max(0), (i32::from(bounds.bottom) - top).min(HEIGHT as i32)];
        let columns = [(i32::from(bounds.left) - x).max(0), (i32::from(bounds.right) - x).min(255)];
        Self {
            pixels: sprite.padded_pixels(),
            start: (top + rows[0] - corner_y) as u32 * stride
                + (x - corner_x + Sprite::PADDING as i32) as u32,
            stride,
            tint: item.color,
            is_added: item.blend() == Blend::Add,
            strips: [strips.start as u8, strips.end as u8],
            rows: rows.map(|row| row as u8),
            columns: columns.map(|column| column as u8),
        }
    }

    /// Blends it into a tile's strips.
    #[inline(always)]
    pub fn draw<V: Lanes>(&self, strips: &mut [Strip]) {
        macro_rules! draw {
            ($mix:expr) => {
                self.draw_with(
                    strips,
                    #[inline(always)]
                    $mix,
                )
            };
        }
        if self.tint == WHITE && !self.is_added {
            return draw!(|front: V, back: V| back.under(front));
        }
        V::out_of_line(
            #[inline(always)]
            || match V::splat(self.tint) {
                tint if self.is_added => draw!(|front: V, back: V| front.times(tint).add_channels(back)),
                tint => draw!(|front: V, back: V| back.under(front.times(tint))),
            },
        );
    }

    #[inline(always)]
    fn draw_with<V: Lanes>(&self, strips: &mut [Strip], mix: impl Fn(V, V) -> V + Copy) {
        let [first, end] = self.strips.map(usize::from);
        let (mut strips, mut x) = (&mut strips[first..end], 0);
        while strips.len() >= SIDE_BY_SIDE {
            self.side_by_side::<V, SIDE_BY_SIDE>(strips, x, mix);
            (strips, x) = (&mut strips[SIDE_BY_SIDE..], x + SIDE_BY_SIDE * WIDTH);
        }
        match strips.len() {
            0 => {}
            1 => self.side_by_side::<V, 1>(strips, x, mix),
            2 => self.side_by_side::<V, 2>(strips, x, mix),
            3 => self.side_by_side::<V, 3>(strips, x, mix),
            _ => self.side_by_side::<V, 4>(strips, x, mix),
        }
    }

    /// Blends into the first `N` strips, which start so many columns on from the sprite's first.
    #[inline(always)]
    fn side_by_side<V: Lanes, const N: usize>(
        &self,
        strips: &mut [Strip],
        x: usize,
        mix: impl Fn(V, V) -> V,
    ) {
        let (pixels, stride, strips) = (self.pixels, self.stride as usize, &mut strips[..N]);
        let (first, end) = (usize::from(self.rows[0]), usize::from(self.rows[1]).min(HEIGHT));
        let before = V::counting(x as i32).less_than(V::splat(self.columns[0].into()));
        let within = V::counting((x + (N - 1) * WIDTH) as i32).less_than(V::splat(self.columns[1].into()));
        // A vector's rows are one cache line of the strip. A row that the sprite lacks is drawn as clear.
        let (spare, clear) = (first % V::ROWS, &[[0; WIDTH]; N]);
        let mut start = (self.start as usize + x).wrapping_sub(spare * stride);
        for line in first / V::ROWS..end.div_ceil(V::ROWS) {
            let rows = [line * V::ROWS, line * V::ROWS + V::ROWS - 1];
            let upper = if V::ROWS == 2 && rows[0] < first { clear } else { windows::<N>(pixels, start) };
            let lower = match V::ROWS {
                1 => upper,
                _ if rows[1] == end => clear,
                _ => windows::<N>(pixels, start.wrapping_add(stride)),
            };
            for (index, strip) in strips.iter_mut().enumerate() {
                let front = V::load([&upper[index], &lower[index]]);
                let front = if index == 0 { front.without(before) } else { front };
                let front = if index == N - 1 { front & within } else { front };
                strip.store(rows, mix(front, strip.load(rows)));
            }
            start = start.wrapping_add(V::ROWS * stride);
        }
    }
}
