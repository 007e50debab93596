//! The pixels of one offscreen.

use crate::render::frame::CACHE_LINE;
use crate::render::lanes::{Lanes, Row, WIDTH};
use crate::render::list::BLOCK;
use crate::render::strip::window;

/// Rows of pixels. Both sides are padded to whole blocks, and the padding holds anything.
#[derive(Default)]
pub struct Picture {
    pub width: usize,
    pub height: usize,
    /// The rows begin at `start`, on a cache line. There is room for a vector before them and after them.
    words: Vec<u32>,
    start: usize,
}

impl Picture {
    /// How many words a picture of this size takes.
    pub fn words_for([width, height]: [usize; 2]) -> usize {
        width.next_multiple_of(BLOCK) * height.next_multiple_of(BLOCK) + 2 * WIDTH + CACHE_LINE / 4
    }

    /// How many words it has, which may be more than it uses.
    pub fn words(&self) -> usize {
        self.words.len()
    }

    /// Gives it a size, with any pixels. It keeps its memory if that is enough.
    pub fn resize(&mut self, size: [usize; 2]) {
        [self.width, self.height] = size;
        if self.words.len() < Self::words_for(size) {
            self.words = vec![0; Self::words_for(size)];
            self.start = WIDTH + self.words[WIDTH..].as_ptr().addr().wrapping_neg() % CACHE_LINE / 4;
        }
    }

    /// The distance from one row to the next.
    #[inline(always)]
    pub fn stride(&self) -> usize {
        self.width.next_multiple_of(BLOCK)
    }

    /// All the rows, with the padding.
    pub fn rows_mut(&mut self) -> &mut [u32] {
        let length = self.stride() * self.height.next_multiple_of(BLOCK);
        &mut self.words[self.start..][..length]
    }

    /// One row, with its padding.
    #[inline(always)]
    pub fn row(&self, y: usize) -> &[u32] {
        &self.words[self.start + y * self.stride()..][..self.stride()]
    }

    /// Eight pixels of a row, at least one of which lies in the picture. The others are anything.
    #[inline(always)]
    pub fn eight(&self, x: i32, y: i32) -> &Row {
        window(&self.words, (self.start + y as usize * self.stride()).wrapping_add_signed(x as isize))
    }
}

/// Replaces each pixel with what `mix` makes of it and of the one in `others`. Both are whole blocks long.
#[inline(always)]
pub fn mix_into<V: Lanes>(pixels: &mut [u32], others: &[u32], mix: impl Fn(V, V) -> V) {
    let vectors = pixels.as_chunks_mut::<WIDTH>().0.chunks_exact_mut(V::ROWS);
    for (own, other) in vectors.zip(others.as_chunks::<WIDTH>().0.chunks_exact(V::ROWS)) {
        let last = V::ROWS - 1;
        let mixed = mix(V::load([&own[0], &own[last]]), V::load([&other[0], &other[last]]));
        own[0] = mixed.row(0);
        own[last] = mixed.row(last);
    }
}
