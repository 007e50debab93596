//! Lanes as plain arrays, in loops simple enough for the compiler to vectorise on any processor.

use std::ops::{Add, BitAnd, BitOr, Div, Mul, Sub};

use bytemuck::{cast_slice, cast_slice_mut};

use super::{Lanes, Reals, Row, WIDTH};

/// Blue and red, each with a byte to spare above it.
const PAIR: u32 = 0x00ff_00ff;
const HALVES: u32 = 0x0080_0080;

#[derive(Clone, Copy)]
pub struct Portable<T, const N: usize>([T; N]);

#[inline(always)]
fn each<T: Copy + Default, const N: usize>(lane: impl Fn(usize) -> T) -> Portable<T, N> {
    let (mut lanes, mut index) = ([T::default(); N], 0);
    while index < N {
        lanes[index] = lane(index);
        index += 1;
    }
    Portable(lanes)
}

macro_rules! operators {
    ($lane:ty: $($name:ident $method:ident $operation:path),*) => {$(
        impl<const N: usize> $name for Portable<$lane, N> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                each(|i| $operation(self.0[i], other.0[i]))
            }
        }
    )*};
}

operators!(u32: Add add u32::wrapping_add, Sub sub u32::wrapping_sub, Mul mul u32::wrapping_mul);
operators!(u32: BitAnd bitand u32::bitand, BitOr bitor u32::bitor);
operators!(f32: Add add f32::add, Sub sub f32::sub, Mul mul f32::mul, Div div f32::div);

impl<const N: usize> Portable<u32, N> {
    /// Multiplies blue and red by the halves of `low`, and green and alpha by those of `high`.
    #[inline(always)]
    fn multiplied(mut self, low: Self, high: Self) -> Self {
        // This is `pixel::product`, arranged to stay within 16 bits.
        let product =
            |channel: u16, amount: u16| (channel * amount + ((channel * (amount / 2)) >> 7) + 128) >> 8;
        let (low, high): (&[u16], &[u16]) = (cast_slice(&low.0), cast_slice(&high.0));
        let (halves, mut index): (&mut [u16], _) = (cast_slice_mut(&mut self.0), 0);
        while index < 2 * N {
            halves[index] =
                product(halves[index] & 255, low[index]) | product(halves[index] >> 8, high[index]) << 8;
            index += 1;
        }
        self
    }
}

impl<const N: usize> Lanes for Portable<u32, N> {
    type Real = Portable<f32, N>;
    const ROWS: usize = N / WIDTH;

    #[inline(never)]
    fn apart<T>(work: impl FnOnce() -> T) -> T {
        work()
    }

    #[inline(always)]
    fn splat(value: u32) -> Self {
        Self([value; N])
    }

    #[inline(always)]
    fn by_row(values: [u32; 2]) -> Self {
        each(|i| values[i / WIDTH])
    }

    #[inline(always)]
    fn load(rows: [&Row; 2]) -> Self {
        each(|i| rows[i / WIDTH][i % WIDTH])
    }

    #[inline(always)]
    fn row(self, index: usize) -> Row {
        self.0.as_chunks().0[index]
    }

    #[inline(always)]
    fn gather(self, table: &[u32]) -> Self {
        each(|i| table[(self.0[i] as usize).min(table.len() - 1)])
    }

    #[inline(always)]
    fn pick(self, places: Self) -> Self {
        each(|i| self.0[i / WIDTH * WIDTH + places.0[i] as usize % WIDTH])
    }

    #[inline(always)]
    fn without(self, other: Self) -> Self {
        each(|i| self.0[i] & !other.0[i])
    }

    #[inline(always)]
    fn up(self, bits: Self) -> Self {
        each(|i| self.0[i].unbounded_shl(bits.0[i]))
    }

    #[inline(always)]
    fn down(self, bits: Self) -> Self {
        each(|i| self.0[i].unbounded_shr(bits.0[i]))
    }

    #[inline(always)]
    fn below(self, other: Self) -> Self {
        each(|i| u32::from((self.0[i] as i32) < other.0[i] as i32).wrapping_neg())
    }

    #[inline(always)]
    fn any(self) -> u32 {
        self.row(0).into_iter().fold(0, u32::bitor)
    }

    #[inline(always)]
    fn merge_rows(self) -> Self {
        each(|i| self.0[i] | self.0[(i + WIDTH) % N])
    }

    #[inline(always)]
    fn real(self) -> Self::Real {
        each(|i| self.0[i] as i32 as f32)
    }

    #[inline(always)]
    fn bits_as_real(self) -> Self::Real {
        each(|i| f32::from_bits(self.0[i]))
    }

    #[inline(always)]
    fn add_channels(mut self, other: Self) -> Self {
        let (own, other): (&mut [u8], &[u8]) = (cast_slice_mut(&mut self.0), cast_slice(&other.0));
        let mut index = 0;
        while index < 4 * N {
            own[index] = own[index].saturating_add(other[index]);
            index += 1;
        }
        self
    }

    #[inline(always)]
    fn times(self, other: Self) -> Self {
        self.multiplied(each(|i| other.0[i] & PAIR), each(|i| other.0[i] >> 8 & PAIR))
    }

    #[inline(always)]
    fn scale(self, amount: Self) -> Self {
        let amounts = each(|i| (amount.0[i] & 255) * 0x0001_0001);
        self.multiplied(amounts, amounts)
    }

    #[inline(always)]
    fn through(self, front: Self) -> Self {
        self.scale(each(|i| !front.0[i] >> 24))
    }

    #[inline(always)]
    fn lerp(self, other: Self, steps: Self) -> Self {
        let pair = |from: u32, to: u32, steps: u32| {
            ((from & PAIR) * (256 - steps) + (to & PAIR) * steps + HALVES) & !PAIR
        };
        each(|i| {
            pair(self.0[i], other.0[i], steps.0[i]) >> 8 | pair(self.0[i] >> 8, other.0[i] >> 8, steps.0[i])
        })
    }
}

impl<const N: usize> Reals<Portable<u32, N>> for Portable<f32, N> {
    #[inline(always)]
    fn splat(value: f32) -> Self {
        Self([value; N])
    }

    #[inline(always)]
    fn min(self, other: Self) -> Self {
        each(|i| if self.0[i] < other.0[i] { self.0[i] } else { other.0[i] })
    }

    #[inline(always)]
    fn max(self, other: Self) -> Self {
        each(|i| if self.0[i] > other.0[i] { self.0[i] } else { other.0[i] })
    }

    #[inline(always)]
    fn abs(self) -> Self {
        each(|i| self.0[i].abs())
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        each(|i| self.0[i].sqrt())
    }

    #[inline(always)]
    fn below(self, other: Self) -> Portable<u32, N> {
        each(|i| u32::from(self.0[i] < other.0[i]).wrapping_neg())
    }

    #[inline(always)]
    fn whole(self) -> Portable<u32, N> {
        each(|i| self.0[i] as i32 as u32)
    }
}
