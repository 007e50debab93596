//! Lanes for WebAssembly: one row is two vectors of 128 bits.
//!
//! A browser without these instructions refuses the whole module, so there is nothing to detect.

use std::arch::wasm32::*;
use std::ops::{Add, BitAnd, BitOr, Div, Mul, Sub};

use bytemuck::cast;

use super::{Kernel, Lanes, Reals, Row};

pub fn run(kernel: impl Kernel) {
    Words::out_of_line(
        #[inline(always)]
        || kernel.run::<Words>(),
    );
}

#[derive(Clone, Copy)]
struct Words([v128; 2]);
#[derive(Clone, Copy)]
struct Floats([v128; 2]);

/// Both halves of a row, each worked out from those halves of the rows named.
macro_rules! halves {
    ($($half:ident = $row:expr),+ => $body:expr) => {
        [{ $(let $half = $row.0[0];)+ $body }, { $(let $half = $row.0[1];)+ $body }]
    };
}

/// Defines methods that are always inlined, and so compiled with the instructions of their caller.
macro_rules! inlined {
    ($($method:item)*) => { $(#[inline(always)] $method)* };
}

macro_rules! operators {
    ($lanes:ty: $($name:ident $method:ident $instruction:ident),*) => {$(
        impl $name for $lanes {
            type Output = Self;
            inlined! { fn $method(self, other: Self) -> Self { Self(halves!(a = self, b = other => $instruction(a, b))) } }
        }
    )*};
}

operators!(Words: Add add i32x4_add, Sub sub i32x4_sub, Mul mul i32x4_mul, BitAnd bitand v128_and, BitOr bitor v128_or);
operators!(Floats: Add add f32x4_add, Sub sub f32x4_sub, Mul mul f32x4_mul, Div div f32x4_div);

/// Fills the two 16-bit halves of each lane with two of its bytes, each twice: 257 times its value.
macro_rules! doubled {
    ($lanes:expr, $low:literal, $high:literal) => {
        i8x16_shuffle::<
            $low,
            $low,
            $high,
            $high,
            { $low + 4 },
            { $low + 4 },
            { $high + 4 },
            { $high + 4 },
            { $low + 8 },
            { $low + 8 },
            { $high + 8 },
            { $high + 8 },
            { $low + 12 },
            { $low + 12 },
            { $high + 12 },
            { $high + 12 },
        >($lanes, $lanes)
    };
}

#[inline(always)]
fn low_bytes(lanes: v128) -> v128 {
    v128_and(lanes, u16x8_splat(255))
}

/// Multiplies blue and red by the [`doubled`] bytes in `low`, and green and alpha by those in `high`.
#[inline(always)]
fn multiplied(pixels: v128, low: v128, high: v128) -> v128 {
    let low = i16x8_q15mulr_sat(low_bytes(pixels), u16x8_shr(low, 1));
    let high = i16x8_q15mulr_sat(u16x8_shr(pixels, 8), u16x8_shr(high, 1));
    v128_or(low, u16x8_shl(high, 8))
}

#[inline(always)]
fn between(from: v128, to: v128, steps: v128) -> v128 {
    let steps = low_bytes(doubled!(steps, 0, 0));
    let (rest, half) = (u16x8_sub(u16x8_splat(256), steps), u16x8_splat(128));
    let low = u16x8_add(u16x8_mul(low_bytes(from), rest), u16x8_mul(low_bytes(to), steps));
    let high = u16x8_add(u16x8_mul(u16x8_shr(from, 8), rest), u16x8_mul(u16x8_shr(to, 8), steps));
    v128_or(u16x8_shr(u16x8_add(low, half), 8), v128_and(u16x8_add(high, half), u16x8_splat(0xff00)))
}

/// Two to the power of each lane, or 0 from 32 on. Each byte looks up its own share.
#[inline(always)]
fn powers(bits: v128) -> v128 {
    let bits = u32x4_min(bits, u32x4_splat(32));
    let places = u8x16_sub(doubled!(bits, 0, 0), u32x4_splat(0x1810_0800));
    u8x16_swizzle(u64x2(0x8040_2010_0804_0201, 0), places)
}

impl Words {
    /// The value of all lanes, if they have the same. An instruction shifts all its lanes equally.
    #[inline(always)]
    fn uniform(self) -> Option<u32> {
        let first = u32x4_extract_lane::<0>(self.0[0]);
        let [low, high] = halves!(a = self => v128_xor(a, u32x4_splat(first)));
        (!v128_any_true(v128_or(low, high))).then_some(first)
    }
}

impl Lanes for Words {
    type Real = Floats;
    const ROWS: usize = 1;

    #[inline(always)]
    fn out_of_line<T>(work: impl FnOnce() -> T) -> T {
        #[inline(never)]
        #[target_feature(enable = "simd128")]
        fn enabled<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        enabled(work)
    }

    inlined! {
        fn splat(value: u32) -> Self { Self([u32x4_splat(value); 2]) }
        fn by_row(values: [u32; 2]) -> Self { Self::splat(values[0]) }
        fn load(rows: [&Row; 2]) -> Self { Self(cast(*rows[0])) }
        fn row(self, _: usize) -> Row { cast(self.0) }
        fn without(self, other: Self) -> Self { Self(halves!(a = self, b = other => v128_andnot(a, b))) }
        fn less_than(self, other: Self) -> Self { Self(halves!(a = self, b = other => i32x4_lt(a, b))) }
        fn merge_rows(self) -> Self { self }
        fn real(self) -> Floats { Floats(halves!(a = self => f32x4_convert_i32x4(a))) }
        fn bits_as_real(self) -> Floats { Floats(self.0) }
        fn add_channels(self, other: Self) -> Self { Self(halves!(a = self, b = other => u8x16_add_sat(a, b))) }
    }

    #[inline(always)]
    #[allow(unsafe_code, reason = "indexing would check each lane again")]
    fn gather(self, table: &[u32]) -> Self {
        assert!(!table.is_empty());
        let last = u32x4_splat(table.len() as u32 - 1);
        Self(halves!(places = self => {
            let [a, b, c, d]: [u32; 4] = cast(u32x4_min(places, last));
            // SAFETY: every index is limited to the table's last.
            let entry = |at: u32| unsafe { *table.get_unchecked(at as usize) };
            u32x4(entry(a), entry(b), entry(c), entry(d))
        }))
    }

    #[inline(always)]
    fn permute(self, places: Self) -> Self {
        let bytes = (places & Self::splat(7)) * Self::splat(0x0404_0404) + Self::splat(0x0302_0100);
        // A place outside its half gives 0.
        Self(halves!(at = bytes => {
            v128_or(u8x16_swizzle(self.0[0], at), u8x16_swizzle(self.0[1], u8x16_sub(at, u8x16_splat(16))))
        }))
    }

    #[inline(always)]
    fn shift_left(self, bits: Self) -> Self {
        match bits.uniform() {
            Some(bits @ ..32) => Self(halves!(a = self => u32x4_shl(a, bits))),
            _ => self * Self(halves!(a = bits => powers(a))),
        }
    }

    #[inline(always)]
    fn shift_right(self, bits: Self) -> Self {
        if let Some(bits @ ..32) = bits.uniform() {
            return Self(halves!(a = self => u32x4_shr(a, bits)));
        }
        let (lanes, bits) = (self.row(0), bits.row(0));
        Self::columns(&std::array::from_fn(|at| lanes[at].unbounded_shr(bits[at])))
    }

    #[inline(always)]
    fn any(self) -> u32 {
        let four = v128_or(self.0[0], self.0[1]);
        let two = u64x2_extract_lane::<0>(four) | u64x2_extract_lane::<1>(four);
        (two | two >> 32) as u32
    }

    #[inline(always)]
    fn nonzero_halves(self) -> u32 {
        let [low, high] = halves!(a = self => u16x8_bitmask(u16x8_ne(a, u16x8_splat(0))));
        u32::from(low) | u32::from(high) << 8
    }

    #[inline(always)]
    fn times(self, other: Self) -> Self {
        Self(halves!(a = self, b = other => multiplied(a, doubled!(b, 0, 2), doubled!(b, 1, 3))))
    }

    #[inline(always)]
    fn scale(self, amount: Self) -> Self {
        Self(halves!(a = self, b = amount => multiplied(a, doubled!(b, 0, 0), doubled!(b, 0, 0))))
    }

    #[inline(always)]
    fn through(self, front: Self) -> Self {
        Self(halves!(a = self, b = front => {
            let clearness = v128_not(doubled!(b, 3, 3));
            multiplied(a, clearness, clearness)
        }))
    }

    #[inline(always)]
    fn lerp(self, other: Self, steps: Self) -> Self {
        Self(halves!(a = self, b = other, steps = steps => between(a, b, steps)))
    }
}

impl Reals<Words> for Floats {
    inlined! {
        fn splat(value: f32) -> Self { Self([f32x4_splat(value); 2]) }
        fn min(self, other: Self) -> Self { Self(halves!(a = self, b = other => f32x4_pmin(b, a))) }
        fn max(self, other: Self) -> Self { Self(halves!(a = self, b = other => f32x4_pmax(b, a))) }
        fn abs(self) -> Self { Self(halves!(a = self => f32x4_abs(a))) }
        fn sqrt(self) -> Self { Self(halves!(a = self => f32x4_sqrt(a))) }
        fn less_than(self, other: Self) -> Words { Words(halves!(a = self, b = other => f32x4_lt(a, b))) }
        fn truncate(self) -> Words { Words(halves!(a = self => i32x4_trunc_sat_f32x4(a))) }
    }

    /// From zero up, floats are in the order of their bits, and comparing those is one instruction everywhere.
    #[inline(always)]
    fn clamp(self, least: f32, most: f32) -> Self {
        if least.is_sign_negative() {
            return self.max(Self::splat(least)).min(Self::splat(most));
        }
        Self(halves!(a = self => i32x4_min(i32x4_max(a, f32x4_splat(least)), f32x4_splat(most))))
    }

    #[inline(always)]
    fn truncate_small(self) -> Words {
        // Adding this leaves a whole number in the low bits of the sum.
        let lift = f32x4_splat(1.5 * (1 << 23) as f32);
        Words(halves!(a = self => i32x4_sub(f32x4_add(f32x4_trunc(a), lift), lift)))
    }
}
