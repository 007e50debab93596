//! Finds the items that touch each tile.
//!
//! Every row of tiles and every column of tiles has one bit for each item, and a tile's items are those set
//! in both. So the memory does not depend on how large the items are, or where.
//!
//! Setting an item's bit in every row that it spans would cost more for a large item than for a small one. So
//! it is flipped only where the item starts and where it stops, for 64 items at a time, and a running exclusive
//! or along the rows and columns gives the bits in between.

use super::item::{Bounds, Placement};
use super::strip::HEIGHT;
use super::tile::TILE_WIDTH;

const WORD_BITS: usize = u64::BITS as usize;

/// So many indices are written whether they exist or not, since a branch on that would often be mispredicted.
const AHEAD: usize = 4;

#[derive(Default)]
pub struct Bins {
    /// The bits of each row of tiles, then of each column.
    words: Vec<u64>,
    words_per_line: usize,
    first_column: usize,
    /// For one word of items, those that start or stop at each row and column.
    changes: Vec<u64>,
}

impl Bins {
    /// Sorts placements into the tiles of an area that holds them all.
    #[inline(always)]
    pub fn sort(&mut self, placements: &[Placement], area: Bounds) {
        let [width, height] = area.size();
        self.words_per_line = placements.len().div_ceil(WORD_BITS);
        self.first_column = height.div_ceil(HEIGHT) + 1;
        let lines = self.first_column + width.div_ceil(TILE_WIDTH) + 1;
        self.changes.resize(lines, 0);
        // Writing them all at once takes them back from the workers' caches sooner than one by one.
        self.words.clear();
        self.words.resize(lines * self.words_per_line, 0);
        for (word, placements) in placements.chunks(WORD_BITS).enumerate() {
            let (rows, columns) = self.changes.split_at_mut(self.first_column);
            for (bit, placement) in placements.iter().enumerate() {
                rows[usize::from(placement.bounds.top - area.top) / HEIGHT] ^= 1 << bit;
                rows[usize::from(placement.bounds.bottom - area.top).div_ceil(HEIGHT)] ^= 1 << bit;
                columns[usize::from(placement.bounds.left - area.left) / TILE_WIDTH] ^= 1 << bit;
                columns[usize::from(placement.bounds.right - area.left).div_ceil(TILE_WIDTH)] ^= 1 << bit;
            }
            let mut present = 0;
            for (line, change) in self.changes.iter_mut().enumerate() {
                present ^= std::mem::take(change);
                self.words[line * self.words_per_line + word] = present;
            }
        }
    }

    /// The indices of a tile's placements, from back to front. They are written into `scratch`.
    #[inline(always)]
    pub fn placements<'a>(&self, row: usize, column: usize, scratch: &'a mut Vec<u32>) -> &'a [u32] {
        let line = |line: usize| &self.words[line * self.words_per_line..][..self.words_per_line];
        let blocks = line(row).chunks(WORD_BITS).zip(line(self.first_column + column).chunks(WORD_BITS));
        let mut count = 0;
        for (block, (rows, columns)) in blocks.enumerate() {
            // In a long list most words have nothing in this tile, and vectors find those that have.
            let mut occupied = 0;
            for (at, (row, column)) in rows.iter().zip(columns).enumerate() {
                occupied |= u64::from(row & column != 0) << at;
            }
            let most = count + occupied.count_ones() as usize * WORD_BITS + AHEAD;
            if scratch.len() < most {
                scratch.resize(2 * most, 0);
            }
            while occupied != 0 {
                let at = occupied.trailing_zeros() as usize;
                count += write_indices(
                    rows[at] & columns[at],
                    (block * WORD_BITS + at) * WORD_BITS,
                    &mut scratch[count..],
                );
                occupied &= occupied - 1;
            }
        }
        &scratch[..count]
    }
}

/// Writes the numbers of some bits, counted from `first`, and says how many they are.
#[inline(always)]
fn write_indices(mut bits: u64, first: usize, scratch: &mut [u32]) -> usize {
    let count = bits.count_ones() as usize;
    for numbers in scratch[..count.next_multiple_of(AHEAD)].as_chunks_mut::<AHEAD>().0 {
        for number in numbers {
            *number = first as u32 + bits.trailing_zeros();
            bits &= bits.wrapping_sub(1);
        }
    }
    count
}
