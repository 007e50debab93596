//! Vectors of pixels. The kernels are written once against [`Lanes`]; each instruction set implements it.
//!
//! A vector is one or two rows of eight lanes. Operations that take two rows use the first alone when the
//! vector holds only one.

#[cfg(not(all(target_arch = "wasm32", feature = "web")))]
mod portable;
#[cfg(all(target_arch = "wasm32", feature = "web"))]
mod wasm;
#[cfg(target_arch = "x86_64")]
mod x86;

use std::ops::{Add, BitAnd, BitOr, Div, Mul, Sub};

#[cfg(not(all(target_arch = "wasm32", feature = "web")))]
use portable::Portable;

/// The lanes in one row of a vector.
pub const WIDTH: usize = 8;

pub type Row = [u32; WIDTH];

/// A vector of 32-bit integers, bit masks or pixels. Sums wrap.
pub trait Lanes:
    Copy
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
{
    type Real: Reals<Self>;
    const ROWS: usize;

    /// Runs `work` as a function of its own, compiled for these lanes. It must be `#[inline(always)]`.
    fn out_of_line<T>(work: impl FnOnce() -> T) -> T;

    fn splat(value: u32) -> Self;
    /// One value for each row.
    fn by_row(values: [u32; 2]) -> Self;
    fn load(rows: [&Row; 2]) -> Self;
    fn row(self, index: usize) -> Row;
    /// Looks each lane up in a table that is not empty. A lane past its end gives any of its entries.
    fn gather(self, table: &[u32]) -> Self;
    /// Rearranges each row: a lane takes the one that the low three bits of `places` name.
    fn permute(self, places: Self) -> Self;

    /// Clears the bits that are set in `other`.
    fn without(self, other: Self) -> Self;
    /// Shifts left; by 32 or more gives 0.
    fn shift_left(self, bits: Self) -> Self;
    /// Shifts right; by 32 or more gives 0.
    fn shift_right(self, bits: Self) -> Self;
    /// All ones where this is the smaller, as signed numbers.
    fn less_than(self, other: Self) -> Self;
    /// The bits that are set anywhere in the first row.
    fn any(self) -> u32;
    /// Two bits for each lane: whether its low 16 bits are not all 0, and its high. The second row's follow the first's.
    fn nonzero_halves(self) -> u32;
    /// Gives each row the bits of both.
    fn merge_rows(self) -> Self;
    /// Reads the lanes as signed numbers.
    fn real(self) -> Self::Real;
    /// Reads the lanes as the bits of `f32`s.
    fn bits_as_real(self) -> Self::Real;

    /// As [`super::pixel::add`].
    fn add_channels(self, other: Self) -> Self;
    /// As [`super::pixel::times`].
    fn times(self, other: Self) -> Self;
    /// As [`super::pixel::scale`].
    fn scale(self, amount: Self) -> Self;
    /// Scales by how clear `front` is: the part of these pixels that shows through it.
    fn through(self, front: Self) -> Self;
    /// The pixels so many 256ths, fewer than 256, of the way to `other`.
    fn lerp(self, other: Self, steps: Self) -> Self;

    /// Asks for a value to be brought into the cache, without waiting for it.
    #[inline(always)]
    fn prefetch<T>(_place: &T) {}

    /// These pixels with `front` laid over them.
    #[inline(always)]
    fn under(self, front: Self) -> Self {
        front.add_channels(self.through(front))
    }

    /// The same values in every row.
    #[inline(always)]
    fn columns(row: &Row) -> Self {
        Self::load([row, row])
    }

    /// `first` in the first column, one more in the next, and so on.
    #[inline(always)]
    fn counting(first: i32) -> Self {
        Self::columns(&[0, 1, 2, 3, 4, 5, 6, 7]) + Self::splat(first as u32)
    }
}

/// A vector of `f32`s, none of them NaN. Each operation rounds as it does on a single one.
pub trait Reals<V>:
    Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Div<Output = Self>
{
    fn splat(value: f32) -> Self;
    fn min(self, other: Self) -> Self;
    fn max(self, other: Self) -> Self;
    fn abs(self) -> Self;
    fn sqrt(self) -> Self;
    /// All ones where this is the smaller.
    fn less_than(self, other: Self) -> V;
    /// Rounds toward zero. A lane beyond the range of `i32` gives any value.
    fn truncate(self) -> V;

    /// [`Self::truncate`] for lanes within ±2²², which some instruction sets do sooner.
    #[inline(always)]
    fn truncate_small(self) -> V {
        self.truncate()
    }

    #[inline(always)]
    fn clamp(self, least: f32, most: f32) -> Self {
        self.max(Self::splat(least)).min(Self::splat(most))
    }
}

/// Work that can be done with any lanes.
pub trait Kernel {
    /// It must be `#[inline(always)]`, to be compiled for the instruction set.
    fn run<V: Lanes>(self);
}

/// A set of vector instructions. All give the same pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Vectors {
    /// Plain arrays, which the compiler turns into NEON or SSE2 vectors. The web player has its own.
    Portable,
    /// The layout of AVX-512, on any machine.
    #[cfg(test)]
    PortableWide,
    Avx2,
    Avx512,
}

/// The widest that this machine has.
impl Default for Vectors {
    fn default() -> Self {
        [Self::Avx512, Self::Avx2].into_iter().find(|vectors| vectors.is_present()).unwrap_or(Self::Portable)
    }
}

impl Vectors {
    /// The set that has this name, if the machine has it.
    #[cfg(feature = "desktop")]
    pub fn named(name: &str) -> Option<Self> {
        [Self::Portable, Self::Avx2, Self::Avx512].into_iter().find(|it| it.name() == name && it.is_present())
    }

    #[cfg(feature = "desktop")]
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    pub fn is_present(self) -> bool {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx2 => x86::has_avx2(),
            #[cfg(target_arch = "x86_64")]
            Self::Avx512 => x86::has_avx512(),
            other => other != Self::Avx2 && other != Self::Avx512,
        }
    }

    /// Runs a kernel with these instructions or, if the machine lacks them, with portable ones.
    pub(super) fn run(self, kernel: impl Kernel) {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx2 if self.is_present() => x86::run_avx2(kernel),
            #[cfg(target_arch = "x86_64")]
            Self::Avx512 if self.is_present() => x86::run_avx512(kernel),
            #[cfg(test)]
            Self::PortableWide => kernel.run::<Portable<u32, 16>>(),
            #[cfg(all(target_arch = "wasm32", feature = "web"))]
            _ => wasm::run(kernel),
            #[cfg(not(all(target_arch = "wasm32", feature = "web")))]
            _ => kernel.run::<Portable<u32, 8>>(),
        }
    }
}
