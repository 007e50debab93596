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

/// Defines operations on lanes, which are inlined into the kernels except in a debug build for x86-64.
///
/// Each operation is a loop, and inlining thousands of them is slow to compile. That build uses these lanes
/// only in tests and on processors without AVX2, so it is not worth the wait.
macro_rules! operations {
    ($($operation:item)*) => {$(
        #[cfg_attr(all(debug_assertions, target_arch = "x86_64"), inline(never))]
        #[cfg_attr(not(all(debug_assertions, target_arch = "x86_64")), inline(always))]
        $operation
    )*};
}

macro_rules! operators {
    ($lane:ty: $($name:ident $method:ident $operation:path),*) => {$(
        impl<const N: usize> $name for Portable<$lane, N> {
            type Output = Self;
            operations! {
                fn $method(self, other: Self) -> Self {
                    each(|i| $operation(self.0[i], other.0[i]))
                }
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
    fn out_of_line<T>(work: impl FnOnce() -> T) -> T {
        work()
    }

    operations! {
        fn splat(value: u32) -> Self {
            Self([value; N])
        }

        fn by_row(values: [u32; 2]) -> Self {
            each(|i| values[i / WIDTH])
        }

        fn load(rows: [&Row; 2]) -> Self {
            each(|i| rows[i / WIDTH][i % WIDTH])
        }

        fn row(self, index: usize) -> Row {
            self.0.as_chunks().0[index]
        }

        fn gather(self, table: &[u32]) -> Self {
            each(|i| table[(self.0[i] as usize).min(table.len() - 1)])
        }

        fn permute(self, places: Self) -> Self {
            each(|i| self.0[i / WIDTH * WIDTH + places.0[i] as usize % WIDTH])
        }

        fn without(self, other: Self) -> Self {
            each(|i| self.0[i] & !other.0[i])
        }

        fn shift_left(self, bits: Self) -> Self {
            each(|i| self.0[i].unbounded_shl(bits.0[i]))
        }

        fn shift_right(self, bits: Self) -> Self {
            each(|i| self.0[i].unbounded_shr(bits.0[i]))
        }

        fn less_than(self, other: Self) -> Self {
            each(|i| u32::from((self.0[i] as i32) < other.0[i] as i32).wrapping_neg())
        }

        fn any(self) -> u32 {
            self.row(0).into_iter().fold(0, u32::bitor)
        }

        fn nonzero_halves(self) -> u32 {
            let halves = |lane: u32| u32::from(lane & 0xffff != 0) | u32::from(lane >> 16 != 0) << 1;
            self.0.into_iter().rfold(0, |bits, lane| bits << 2 | halves(lane))
        }

        fn merge_rows(self) -> Self {
            each(|i| self.0[i] | self.0[(i + WIDTH) % N])
        }

        fn real(self) -> Self::Real {
            each(|i| self.0[i] as i32 as f32)
        }

        fn bits_as_real(self) -> Self::Real {
            each(|i| f32::from_bits(self.0[i]))
        }

        fn add_channels(mut self, other: Self) -> Self {
            let (own, other): (&mut [u8], &[u8]) = (cast_slice_mut(&mut self.0), cast_slice(&other.0));
            let mut index = 0;
            while index < 4 * N {
                own[index] = own[index].saturating_add(other[index]);
                index += 1;
            }
            self
        }

        fn times(self, other: Self) -> Self {
            self.multiplied(each(|i| other.0[i] & PAIR), each(|i| other.0[i] >> 8 & PAIR))
        }

        fn scale(self, amount: Self) -> Self {
            let amounts = each(|i| (amount.0[i] & 255) * 0x0001_0001);
            self.multiplied(amounts, amounts)
        }

        fn through(self, front: Self) -> Self {
            self.scale(each(|i| !front.0[i] >> 24))
        }

        fn lerp(self, other: Self, steps: Self) -> Self {
            let pair = |from: u32, to: u32, steps: u32| {
                ((from & PAIR) * (256 - steps) + (to & PAIR) * steps + HALVES) & !PAIR
            };
            each(|i| {
                let (from, to, steps) = (self.0[i], other.0[i], steps.0[i]);
                pair(from, to, steps) >> 8 | pair(from >> 8, to >> 8, steps)
            })
        }
    }
}

impl<const N: usize> Reals<Portable<u32, N>> for Portable<f32, N> {
    operations! {
        fn splat(value: f32) -> Self {
            Self([value; N])
        }

        fn min(self, other: Self) -> Self {
            each(|i| if self.0[i] < other.0[i] { self.0[i] } else { other.0[i] })
        }

        fn max(self, other: Self) -> Self {
            each(|i| if self.0[i] > other.0[i] { self.0[i] } else { other.0[i] })
        }

        fn abs(self) -> Self {
            each(|i| self.0[i].abs())
        }

        fn sqrt(self) -> Self {
            each(|i| self.0[i].sqrt())
        }

        fn less_than(self, other: Self) -> Portable<u32, N> {
            each(|i| u32::from(self.0[i] < other.0[i]).wrapping_neg())
        }

        fn truncate(self) -> Portable<u32, N> {
            each(|i| self.0[i] as i32 as u32)
        }
    }
}
