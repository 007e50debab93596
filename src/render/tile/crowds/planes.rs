//! An opaque tile with each channel in a plane of its own.
//!
//! Blending packed pixels spends most of its instructions on spreading each pixel's alpha over its channels. In planes
//! the alphas lie as the channels do, so they are prepared once for all three, and an opaque tile needs no fourth.
//!
//! A *line* is two rows of pixels: a `u16` for each column, with the upper row in its low byte. A *block* is 32
//! columns of a sprite. It is blended where it falls, aligned or not, so no vector is partly empty. A *piece* is
//! as much of a block's line as one vector holds: all of it, or a half.

use bytemuck::{cast, cast_slice_mut};

use super::super::{STRIPS, TILE_WIDTH};
use crate::render::lanes::{Lanes, Row, WIDTH};
use crate::render::strip::{HEIGHT, Strip};

/// The columns in a block.
pub const BLOCK: usize = 32;
/// The columns of a line that fill one [`Row`].
pub const HALF: usize = BLOCK / 2;
/// The lines in a tile.
pub const LINES: usize = HEIGHT / 2;

/// Each plane of a line has a margin before it. It takes what sticks out of that plane and of the one before.
const STRIDE: usize = BLOCK + TILE_WIDTH;

/// A set of a block's pieces within a tile: two bits for each line, of which a whole piece uses the first.
pub type Pieces = u32;

/// The left half of every line.
pub const LEFT_HALVES: u32 = 0x5555_5555;

/// The pieces that hold some halves of lines.
#[inline(always)]
pub fn pieces<V: Lanes>(halves: u32) -> Pieces {
    if V::ROWS == 2 { (halves | halves >> 1) & LEFT_HALVES } else { halves }
}

/// Where each piece of a block starts in the planes. Looking it up takes fewer instructions than working it out.
static PIECE_STARTS: [u16; 2 * LINES] = {
    let (mut starts, mut piece) = ([0; 2 * LINES], 0);
    while piece < 2 * LINES {
        starts[piece] = (piece / 2 * 3 * STRIDE + piece % 2 * HALF) as u16;
        piece += 1;
    }
    starts
};

/// One line of a block, piece by piece: blue, green, red, and how clear it is.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub struct BlockLine([Row; 8]);

impl BlockLine {
    /// `piece` is the number of columns in one.
    pub fn new(upper: &[u32; BLOCK], lower: &[u32; BLOCK], piece: usize) -> Self {
        const ALPHA: u32 = 0xff00_0000;
        let mut line = Self::default();
        let columns: &mut [u16] = cast_slice_mut(&mut line.0);
        for (index, plane) in columns.chunks_exact_mut(piece).enumerate() {
            let (channel, x) = (index % 4, index / 4 * piece);
            for (column, (upper, lower)) in plane.iter_mut().zip(upper[x..].iter().zip(&lower[x..])) {
                *column = pair(upper ^ ALPHA, lower ^ ALPHA, channel);
            }
        }
        line
    }
}

/// One channel of two pixels.
#[inline(always)]
fn pair(upper: u32, lower: u32, channel: usize) -> u16 {
    (upper >> (8 * channel) & 255 | (lower >> (8 * channel) & 255) << 8) as u16
}

/// Blue, green and red of the first line, then of the second, and so on.
#[repr(align(64))]
pub struct Planes([u16; LINES * 3 * STRIDE + BLOCK]);

impl Default for Planes {
    fn default() -> Self {
        Self([0; _])
    }
}

impl Planes {
    #[inline(always)]
    fn start(line: usize, channel: usize) -> usize {
        (3 * line + channel) * STRIDE + BLOCK
    }

    #[inline(always)]
    pub fn fill(&mut self, color: u32) {
        for line in 0..LINES {
            for channel in 0..3 {
                self.0[Self::start(line, channel)..][..TILE_WIDTH].fill(pair(color, color, channel));
            }
        }
    }

    /// Takes over the pixels of some strips.
    #[inline(always)]
    pub fn read(&mut self, strips: &[Strip; STRIPS]) {
        for line in 0..LINES {
            let mut rows = [[[0; WIDTH]; STRIPS]; 2];
            for (index, strip) in strips.iter().enumerate() {
                (rows[0][index], rows[1][index]) = (strip.0[2 * line], strip.0[2 * line + 1]);
            }
            let (upper, lower) = (rows[0].as_flattened(), rows[1].as_flattened());
            let planes = &mut self.0[Self::start(line, 0)..][..2 * STRIDE + TILE_WIDTH];
            for x in 0..TILE_WIDTH {
                for channel in 0..3 {
                    planes[channel * STRIDE + x] = pair(upper[x], lower[x], channel);
                }
            }
        }
    }

    /// Gives the pixels back to the strips.
    #[inline(always)]
    pub fn write(&self, strips: &mut [Strip; STRIPS]) {
        for line in 0..LINES {
            let mut rows = [[[0; WIDTH]; STRIPS]; 2];
            let [upper, lower] = &mut rows;
            self.pack(line, upper.as_flattened_mut(), lower.as_flattened_mut());
            for (index, strip) in strips.iter_mut().enumerate() {
                (strip.0[2 * line], strip.0[2 * line + 1]) = (upper[index], lower[index]);
            }
        }
    }

    /// Writes a line as two rows of pixels.
    #[inline(always)]
    pub fn pack(&self, line: usize, upper: &mut [u32], lower: &mut [u32]) {
        const EVEN_BYTES: u32 = 0x00ff_00ff;
        let planes = &self.0[Self::start(line, 0)..][..2 * STRIDE + TILE_WIDTH];
        let (upper, lower) = (&mut upper[..TILE_WIDTH], &mut lower[..TILE_WIDTH]);
        for x in 0..TILE_WIDTH {
            let blue_red = u32::from(planes[x]) | u32::from(planes[2 * STRIDE + x]) << 16;
            let green_alpha = u32::from(planes[STRIDE + x]) | 0xffff_0000;
            // The lower row's blue and red change places with the upper row's green and alpha.
            let difference = (blue_red >> 8 ^ green_alpha) & EVEN_BYTES;
            (upper[x], lower[x]) = (blue_red ^ difference << 8, green_alpha ^ difference);
        }
    }

    /// Blends some pieces of a block. `column` counts from one block before the tile's left.
    ///
    /// `paint` may change a piece's channels and its clearness on the way.
    #[inline(always)]
    pub fn blend<V: Lanes>(
        &mut self,
        column: usize,
        block: &[BlockLine; LINES],
        mut pieces: Pieces,
        paint: impl Fn([V; 4]) -> [V; 4],
    ) {
        let planes = &mut self.0[column.min(STRIDE)..][..LINES * 3 * STRIDE + BLOCK - STRIDE];
        while pieces != 0 {
            let piece = pieces.trailing_zeros() as usize;
            pieces &= pieces - 1;
            let start = usize::from(PIECE_STARTS[piece]);
            let planes = &mut planes[start..start + 2 * STRIDE + V::ROWS * HALF];
            let rows = &block[piece / 2].0[if V::ROWS == 2 { 0 } else { piece % 2 * 4 }..];
            let front = paint([front(rows, 0), front(rows, 1), front(rows, 2), front(rows, 3)]);
            let backs: [V; 3] = [back(planes, 0), back(planes, 1), back(planes, 2)];
            for channel in 0..3 {
                let blended = backs[channel].times(front[3]).add_channels(front[channel]);
                for row in 0..V::ROWS {
                    let columns: [u16; HALF] = cast(blended.row(row));
                    planes[channel * STRIDE + row * HALF..][..HALF].copy_from_slice(&columns);
                }
            }
        }
    }
}

#[inline(always)]
fn front<V: Lanes>(piece: &[Row], channel: usize) -> V {
    V::load([&piece[channel * V::ROWS], &piece[(channel + 1) * V::ROWS - 1]])
}

#[inline(always)]
fn back<V: Lanes>(planes: &[u16], channel: usize) -> V {
    let rows = planes[channel * STRIDE..][..V::ROWS * HALF].as_chunks::<HALF>().0;
    V::load([&cast(rows[0]), &cast(rows[V::ROWS - 1])])
}
