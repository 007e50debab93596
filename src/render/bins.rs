//! Finds the items that touch each tile.
//!
//! Every row of tiles and every column of tiles has one bit for each item, and a tile's items are those set
//! in both. So the memory does not depend on how large the items are, or where.

use super::DrawList;
use super::strip::HEIGHT;
use super::tile::TILE_WIDTH;

const GROUP: usize = u64::BITS as usize;

/// So many indices are written whether they exist or not, since a branch on that would often be mispredicted.
const AHEAD: usize = 4;

#[derive(Default)]
pub struct Bins {
    /// The bits of each row of tiles, then of each column.
    words: Vec<u64>,
    groups: usize,
    first_column: usize,
    /// For one group of items, those that start or stop at each row and column.
    changes: Vec<u64>,
}

impl Bins {
    pub fn sort(&mut self, list: &DrawList) {
        self.groups = list.places.len().div_ceil(GROUP);
        self.first_column = (list.height() as usize).div_ceil(HEIGHT) + 1;
        let lines = self.first_column + (list.width() as usize).div_ceil(TILE_WIDTH) + 1;
        self.changes.resize(lines, 0);
        // Writing them all at once takes them back from the workers' caches sooner than one by one.
        self.words.clear();
        self.words.resize(lines * self.groups, 0);
        for (group, places) in list.places.chunks(GROUP).enumerate() {
            let (rows, columns) = self.changes.split_at_mut(self.first_column);
            for (bit, place) in places.iter().enumerate() {
                rows[usize::from(place.bounds.top) / HEIGHT] ^= 1 << bit;
                rows[usize::from(place.bounds.bottom).div_ceil(HEIGHT)] ^= 1 << bit;
                columns[usize::from(place.bounds.left) / TILE_WIDTH] ^= 1 << bit;
                columns[usize::from(place.bounds.right).div_ceil(TILE_WIDTH)] ^= 1 << bit;
            }
            let mut present = 0;
            for (line, change) in self.changes.iter_mut().enumerate() {
                present ^= std::mem::take(change);
                self.words[line * self.groups + group] = present;
            }
        }
    }

    /// The indices of a tile's places, from back to front. `room` is scratch space.
    #[inline(always)]
    pub fn places<'a>(&self, row: usize, column: usize, room: &'a mut Vec<u32>) -> &'a [u32] {
        let line = |line: usize| &self.words[line * self.groups..][..self.groups];
        let blocks = line(row).chunks(GROUP).zip(line(self.first_column + column).chunks(GROUP));
        let mut count = 0;
        for (block, (rows, columns)) in blocks.enumerate() {
            // In a long list most groups have nothing in this tile, and vectors find those that have.
            let mut groups = 0;
            for (at, (row, column)) in rows.iter().zip(columns).enumerate() {
                groups |= u64::from(row & column != 0) << at;
            }
            let most = count + groups.count_ones() as usize * GROUP + AHEAD;
            if room.len() < most {
                room.resize(2 * most, 0);
            }
            while groups != 0 {
                let at = groups.trailing_zeros() as usize;
                count += list(rows[at] & columns[at], (block * GROUP + at) * GROUP, &mut room[count..]);
                groups &= groups - 1;
            }
        }
        &room[..count]
    }
}

/// Writes the numbers of some bits, counted from `first`, and says how many they are.
#[inline(always)]
fn list(mut bits: u64, first: usize, room: &mut [u32]) -> usize {
    let count = bits.count_ones() as usize;
    for numbers in room[..count.next_multiple_of(AHEAD)].as_chunks_mut::<AHEAD>().0 {
        for number in numbers {
            *number = first as u32 + bits.trailing_zeros();
            bits &= bits.wrapping_sub(1);
        }
    }
    count
}
