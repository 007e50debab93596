//! Which pixels of a tile the sprites of a crowd hide. It does for blocks what `occlusion.rs` does for strips, and
//! errs on the same side.

use super::super::TILE_WIDTH;
use super::planes::{BLOCK, LINES, Pieces, pieces};
use super::sprites::Masks;
use crate::render::lanes::{Lanes, WIDTH};

/// For as many columns as a block has: a word for the upper row of each line, and one for the lower.
type Words = [[u32; LINES]; 2];

/// A bit for each pixel of the tile, and of one block at each side of it. Those outside count as hidden.
#[derive(Default)]
#[repr(align(64))]
pub struct Hidden([Words; TILE_WIDTH / BLOCK + 2]);

impl Hidden {
    /// Starts a tile of which so many columns and rows are wanted.
    #[inline(always)]
    pub fn clear(&mut self, [columns, rows]: [i32; 2]) {
        for (index, words) in self.0.iter_mut().enumerate() {
            let open = if index == 0 { 0 } else { (columns - ((index - 1) * BLOCK) as i32).max(0) };
            let word = u32::MAX.unbounded_shl(open as u32);
            for (lower, words) in words.iter_mut().enumerate() {
                for (line, place) in words.iter_mut().enumerate() {
                    *place = if ((2 * line + lower) as i32) < rows { word } else { u32::MAX };
                }
            }
        }
    }

    #[inline(always)]
    pub fn is_all(&self) -> bool {
        self.0.as_flattened().as_flattened().iter().fold(u32::MAX, |all, word| all & word) == u32::MAX
    }

    /// The pieces of a block that show. If it `hides`, its opaque pixels are hidden from now on.
    ///
    /// `column` counts from one block before the tile's left.
    #[inline(always)]
    pub fn visible<V: Lanes>(&mut self, column: usize, masks: Masks, hides: bool) -> Pieces {
        // The block straddles two words.
        let [left, right, ..] = &mut self.0[(column / BLOCK).min(TILE_WIDTH / BLOCK)..] else { return 0 };
        let (before, after) = (V::splat((column % BLOCK) as u32), V::splat((BLOCK - column % BLOCK) as u32));
        let mut visible = 0;
        for line in (0..LINES).step_by(V::ROWS * WIDTH) {
            let hidden = (load::<V>(&left[0], line) & load(&left[1], line)).shift_right(before)
                | (load::<V>(&right[0], line) & load(&right[1], line)).shift_left(after);
            let shown = load::<V>(masks.inked, line).without(hidden);
            visible |= shown.nonzero_halves() << (2 * line);
            if hides {
                for row in 0..2 {
                    let opaque = load::<V>(masks.opaque[row], line);
                    add(&mut left[row], line, opaque.shift_left(before));
                    add(&mut right[row], line, opaque.shift_right(after));
                }
            }
        }
        pieces::<V>(visible)
    }
}

#[inline(always)]
fn load<V: Lanes>(words: &[u32; LINES], line: usize) -> V {
    let rows = words[line..].as_chunks().0;
    V::load([&rows[0], &rows[V::ROWS - 1]])
}

#[inline(always)]
fn add<V: Lanes>(words: &mut [u32; LINES], line: usize, bits: V) {
    let sum = load::<V>(words, line) | bits;
    for row in 0..V::ROWS {
        words[line..].as_chunks_mut().0[row] = sum.row(row);
    }
}
