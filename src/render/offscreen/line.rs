//! Blurs sixteen columns of pixels side by side, and turns them into rows.
//!
//! A running sum goes along a line one step at a time, so it is the lines that must share a vector. These are plain
//! loops over arrays, which the compiler vectorises for the instruction set of their caller.

use bytemuck::{cast, cast_ref};

use crate::render::effects::BoxBlur;
use crate::render::list::BLOCK;

const CHANNELS: usize = 4 * BLOCK;

/// One pixel from each of the columns, with 16 bits for each channel: the even bytes, and then the odd ones.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Step([u16; CHANNELS]);

impl Step {
    pub const CLEAR: Self = Self([0; CHANNELS]);

    #[inline(always)]
    pub fn new(pixels: &[u32; BLOCK]) -> Self {
        let (pairs, mut step): (&[u16; CHANNELS / 2], _) = (cast_ref(pixels), Self::CLEAR);
        let mut at = 0;
        while at < CHANNELS / 2 {
            (step.0[at], step.0[at + CHANNELS / 2]) = (pairs[at] & 255, pairs[at] >> 8);
            at += 1;
        }
        step
    }

    #[inline(always)]
    fn pixels(&self) -> [u32; BLOCK] {
        let (mut pairs, mut at) = ([0; CHANNELS / 2], 0);
        while at < CHANNELS / 2 {
            pairs[at] = self.0[at] | self.0[at + CHANNELS / 2] << 8;
            at += 1;
        }
        cast(pairs)
    }
}

/// Blurs a line that has [`BoxBlur::reach`] more steps at each end. The result is at its start.
#[inline(always)]
pub fn blur(line: &mut [Step], blur: BoxBlur) {
    let span = 2 * blur.inner + 2;
    let [half, reciprocal] = blur.half_and_reciprocal();
    for repeat in 1..=BoxBlur::REPEATS {
        // That of the box without its ends.
        let mut sum = Step::CLEAR;
        for step in &line[1..span] {
            for (sum, channel) in sum.0.iter_mut().zip(&step.0) {
                *sum += channel;
            }
        }
        // Each mean is written over the first step of its box, which no later box holds.
        for at in 0..line.len() - repeat * span {
            let (mut first, second, last) = (line[at], line[at + 1], line[at + span]);
            let mut lane = 0;
            while lane < CHANNELS {
                let total =
                    sum.0[lane] * blur.inner_weight + (first.0[lane] + last.0[lane]) * blur.end_weight;
                first.0[lane] = (((total + half) as u32 * reciprocal as u32) >> 16) as u16;
                sum.0[lane] = sum.0[lane] + last.0[lane] - second.0[lane];
                lane += 1;
            }
            line[at] = first;
        }
    }
}

/// Writes each column of a line as one of sixteen rows. The line is at least as long as they are.
#[inline(always)]
pub fn write_as_rows(line: &[Step], rows: &mut [u32]) {
    let blocks = rows.len() / (BLOCK * BLOCK);
    let rows = rows.as_chunks_mut::<BLOCK>().0;
    for (block, steps) in line.as_chunks::<BLOCK>().0[..blocks].iter().enumerate() {
        let mut square = [[0; BLOCK]; BLOCK];
        for (pixels, step) in square.iter_mut().zip(steps) {
            *pixels = step.pixels();
        }
        for (y, pixels) in transposed(square).iter().enumerate() {
            rows[y * blocks + block] = *pixels;
        }
    }
}

/// Four perfect shuffles of the rows are a transposition, and each is a few vector instructions for a row.
#[inline(always)]
fn transposed(mut square: [[u32; BLOCK]; BLOCK]) -> [[u32; BLOCK]; BLOCK] {
    const HALF: usize = BLOCK * BLOCK / 2;
    for _ in 0..BLOCK.ilog2() {
        let [upper, lower]: [[u32; HALF]; 2] = cast(square);
        let (pairs, mut at): (&mut [[u32; 2]; HALF], _) = (bytemuck::cast_mut(&mut square), 0);
        while at < HALF {
            pairs[at] = [upper[at], lower[at]];
            at += 1;
        }
    }
    square
}
