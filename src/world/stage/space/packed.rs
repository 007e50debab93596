//! Numbered boxes side by side in memory, which are tested eight at a time.
//!
//! Whether one box touches another is as hard to predict as a coin, and a processor that guesses wrong loses more
//! time than eight tests take. So a test gives a bit and makes no branch, and only the bits that are set are visited.

use std::ops::{ControlFlow, Range};

use crate::math::quads::touching;
use crate::world::region::Cover;
use crate::world::stage::NONE;

/// A box that touches nothing.
pub const BLANK: Cover =
    Cover { left: f32::INFINITY, top: f32::INFINITY, right: f32::NEG_INFINITY, bottom: f32::NEG_INFINITY };

const BITS_BELOW: [u32; 9] = [0, 1, 3, 7, 15, 31, 63, 127, 255];

/// Four boxes: their lefts, tops, rights and bottoms. It is one line of the cache.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
struct Block([[f32; 4]; 4]);

impl Block {
    const BLANK: Self = Self([[BLANK.left; 4], [BLANK.top; 4], [BLANK.right; 4], [BLANK.bottom; 4]]);
}

/// A list of boxes, each with a number.
#[derive(Clone, Debug, Default)]
pub struct Packed {
    /// There are two more than the boxes fill, so that a test may begin at any place, and at the end.
    blocks: Vec<Block>,
    numbers: Vec<u32>,
}

impl Packed {
    #[inline]
    pub fn len(&self) -> usize {
        self.numbers.len()
    }

    /// Gives it so many places, each of which must then be [`Self::put`] or keeps what it had.
    pub fn resize(&mut self, count: usize) {
        self.numbers.resize(count, NONE);
        self.blocks.resize(count / 4 + 2, Block::BLANK);
    }

    #[inline(always)]
    pub fn put(&mut self, place: usize, number: u32, cover: Cover) {
        self.numbers[place] = number;
        self.set(place, cover);
    }

    #[inline(always)]
    pub fn set(&mut self, place: usize, cover: Cover) {
        let ([left, top, right, bottom], lane) = (&mut self.blocks[place / 4].0, place % 4);
        (left[lane], top[lane], right[lane], bottom[lane]) =
            (cover.left, cover.top, cover.right, cover.bottom);
    }

    /// Tests the two blocks from the one that holds the start of a stretch, and gives a bit for each box in them that
    /// is in the stretch and touches an area.
    #[inline(always)]
    fn test(&self, places: &Range<usize>, area: &Cover) -> u32 {
        let (first, blocks) = (places.start / 4 * 4, &self.blocks[places.start / 4..][..2]);
        let inside = BITS_BELOW[(places.end - first).min(8)] ^ BITS_BELOW[places.start % 4];
        let area = [area.left, area.top, area.right, area.bottom];
        (touching(&blocks[0].0, area) | touching(&blocks[1].0, area) << 4) & inside
    }

    /// Gives the number of each box in two stretches that touches an area. Counts in `work` the tests and the boxes
    /// that it gives. Even an empty stretch gets a test, which is quicker than finding out that it is empty.
    #[inline(always)]
    pub fn search(
        &self,
        [mut one, mut other]: [Range<usize>; 2],
        area: &Cover,
        work: &mut usize,
        found: &mut impl FnMut(u32) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        loop {
            let mut bits = self.test(&one, area) | self.test(&other, area) << 8;
            let firsts = [one.start / 4 * 4, other.start / 4 * 4];
            *work += 2;
            while bits != 0 {
                let bit = bits.trailing_zeros() as usize;
                bits &= bits - 1;
                *work += 1;
                found(self.numbers[firsts[bit / 8 % 2] + bit % 8])?;
            }
            (one.start, other.start) = ((firsts[0] + 8).min(one.end), (firsts[1] + 8).min(other.end));
            if one.is_empty() & other.is_empty() {
                return ControlFlow::Continue(());
            }
        }
    }
}
