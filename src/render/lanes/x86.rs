//! Lanes for AVX2, one row a vector, and for AVX-512, two.
//!
//! The two types are private and reach a kernel only through `run_avx2` and `run_avx512`, which check the
//! processor first. So wherever one of their methods runs, its instructions exist.

#![allow(unsafe_code, reason = "vector instructions")]

use std::arch::x86_64::*;
use std::mem::transmute;
use std::ops::{Add, BitAnd, BitOr, Div, Mul, Sub};

use super::{Kernel, Lanes, Reals, Row};

pub fn has_avx2() -> bool {
    is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("bmi2")
        && is_x86_feature_detected!("lzcnt")
        && is_x86_feature_detected!("popcnt")
}

pub fn has_avx512() -> bool {
    // These imply FMA and F16C to the compiler, as they do on every processor that has them.
    has_avx2() && is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("avx512bw")
}

pub fn run_avx2(kernel: impl Kernel) {
    assert!(has_avx2());
    Avx2::out_of_line(
        #[inline(always)]
        || kernel.run::<Avx2>(),
    );
}

pub fn run_avx512(kernel: impl Kernel) {
    assert!(has_avx512());
    Avx512::out_of_line(
        #[inline(always)]
        || kernel.run::<Avx512>(),
    );
}

#[derive(Clone, Copy)]
struct Avx2(__m256i);
#[derive(Clone, Copy)]
struct Avx2Reals(__m256);
#[derive(Clone, Copy)]
struct Avx512(__m512i);
#[derive(Clone, Copy)]
struct Avx512Reals(__m512);

/// Defines methods whose bodies are instructions that work on registers alone.
macro_rules! instructions {
    ($(fn $name:ident($($parameters:tt)*) -> $result:ty $body:block)*) => {$(
        #[inline(always)]
        fn $name($($parameters)*) -> $result {
            // SAFETY: the instructions exist, as the module's comment explains, and touch no memory.
            // Vectors and arrays of integers allow every bit pattern, so either may become the other.
            unsafe { $body }
        }
    )*};
}

macro_rules! operators {
    ($lanes:ty: $($name:ident $method:ident $instruction:ident),*) => {$(
        impl $name for $lanes {
            type Output = Self;
            instructions! { fn $method(self, other: Self) -> Self { Self($instruction(self.0, other.0)) } }
        }
    )*};
}

operators!(Avx2: Add add _mm256_add_epi32, Sub sub _mm256_sub_epi32, Mul mul _mm256_mullo_epi32);
operators!(Avx2: BitAnd bitand _mm256_and_si256, BitOr bitor _mm256_or_si256);
operators!(Avx2Reals: Add add _mm256_add_ps, Sub sub _mm256_sub_ps, Mul mul _mm256_mul_ps, Div div _mm256_div_ps);
operators!(Avx512: Add add _mm512_add_epi32, Sub sub _mm512_sub_epi32, Mul mul _mm512_mullo_epi32);
operators!(Avx512: BitAnd bitand _mm512_and_si512, BitOr bitor _mm512_or_si512);
operators!(Avx512Reals: Add add _mm512_add_ps, Sub sub _mm512_sub_ps, Mul mul _mm512_mul_ps, Div div _mm512_div_ps);

/// Channels spread over the 16-bit halves of the lanes, where their products fit.
trait Halves: Lanes {
    fn high_bytes(self) -> Self;
    /// Moves halves that hold one byte each up by a byte.
    fn to_high_bytes(self) -> Self;
    fn product(self, other: Self) -> Self;
    fn halved(self) -> Self;
    /// Multiplies by fractions of fifteen bits, and rounds.
    fn weighted(self, fractions: Self) -> Self;
    /// Rearranges the bytes of every four lanes; a place of 128 gives 0.
    fn shuffle(self, places: Self) -> Self;
    /// Of every sixteen bytes, the first eight and the last eight as halves, with those of `high` above them.
    fn unpacked(self, high: Self) -> [Self; 2];
    /// Undoes that, for halves that hold one byte each.
    fn packed(self, last: Self) -> Self;

    #[inline(always)]
    fn low_bytes(self) -> Self {
        self & Self::splat(0x00ff_00ff)
    }

    /// Rearranges each lane: a byte takes the one that its byte of `places` names.
    #[inline(always)]
    fn bytes(self, places: u32) -> Self {
        const LANE: u32 = 0x0404_0404;
        let starts = Self::columns(&[0, LANE, 2 * LANE, 3 * LANE, 0, LANE, 2 * LANE, 3 * LANE]);
        self.shuffle(starts + Self::splat(places))
    }

    /// Two bytes of each lane as the fractions of [`crate::render::pixel::product`]. A byte twice is 257 times it.
    #[inline(always)]
    fn fractions(self, low: u32, high: u32) -> Self {
        self.bytes(low * 0x0101 + high * 0x0101_0000).halved()
    }

    /// Multiplies blue and red by the fractions in `low`, and green and alpha by those in `high`.
    #[inline(always)]
    fn multiplied(self, low: Self, high: Self) -> Self {
        self.low_bytes().weighted(low) | self.high_bytes().weighted(high).to_high_bytes()
    }
}

/// The methods of [`Lanes`] that follow from [`Halves`], and the entry to code compiled for `$features`.
macro_rules! shared {
    ($features:literal) => {
        #[inline(always)]
        fn out_of_line<T>(work: impl FnOnce() -> T) -> T {
            #[inline(never)]
            #[target_feature(enable = $features)]
            fn enabled<T>(work: impl FnOnce() -> T) -> T {
                work()
            }
            // SAFETY: the processor has these features, as the module's comment explains.
            unsafe { enabled(work) }
        }

        #[inline(always)]
        fn prefetch<T>(place: &T) {
            // SAFETY: every x86-64 processor has this instruction, and it changes nothing but the cache.
            unsafe { _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(place).cast()) }
        }

        #[inline(always)]
        fn times(self, other: Self) -> Self {
            let ([first, last], amounts) = (self.unpacked(Self::splat(0)), other.unpacked(other));
            first.weighted(amounts[0].halved()).packed(last.weighted(amounts[1].halved()))
        }

        #[inline(always)]
        fn scale(self, amount: Self) -> Self {
            self.multiplied(amount.fractions(0, 0), amount.fractions(0, 0))
        }

        #[inline(always)]
        fn through(self, front: Self) -> Self {
            let clearness = Self::splat(u32::MAX).without(front).fractions(3, 3);
            self.multiplied(clearness, clearness)
        }

        #[inline(always)]
        fn lerp(self, other: Self, steps: Self) -> Self {
            let (steps, half) = (steps.bytes(0x8000_8000), Self::splat(0x0080_0080));
            let rest = Self::splat(0x0100_0100) - steps;
            let low = self.low_bytes().product(rest) + other.low_bytes().product(steps) + half;
            let high = self.high_bytes().product(rest) + other.high_bytes().product(steps) + half;
            low.high_bytes() | high & Self::splat(0xff00_ff00)
        }
    };
}

/// The largest index that a gather may read. The instruction takes signed numbers.
#[inline(always)]
fn last_index(table: &[u32]) -> u32 {
    assert!(!table.is_empty());
    (table.len() - 1).min(i32::MAX as usize) as u32
}

impl Halves for Avx2 {
    instructions! {
        fn high_bytes(self) -> Self { Self(_mm256_srli_epi16::<8>(self.0)) }
        fn to_high_bytes(self) -> Self { Self(_mm256_bslli_epi128::<1>(self.0)) }
        fn product(self, other: Self) -> Self { Self(_mm256_mullo_epi16(self.0, other.0)) }
        fn halved(self) -> Self { Self(_mm256_srli_epi16::<1>(self.0)) }
        fn weighted(self, fractions: Self) -> Self { Self(_mm256_mulhrs_epi16(self.0, fractions.0)) }
        fn shuffle(self, places: Self) -> Self { Self(_mm256_shuffle_epi8(self.0, places.0)) }
        fn packed(self, last: Self) -> Self { Self(_mm256_packus_epi16(self.0, last.0)) }
        fn unpacked(self, high: Self) -> [Self; 2] {
            [Self(_mm256_unpacklo_epi8(self.0, high.0)), Self(_mm256_unpackhi_epi8(self.0, high.0))]
        }
    }
}

impl Lanes for Avx2 {
    type Real = Avx2Reals;
    const ROWS: usize = 1;

    shared!("avx2,bmi1,bmi2,lzcnt,popcnt");

    instructions! {
        fn splat(value: u32) -> Self { Self(_mm256_set1_epi32(value as i32)) }
        fn by_row(values: [u32; 2]) -> Self { Self(_mm256_set1_epi32(values[0] as i32)) }
        fn load(rows: [&Row; 2]) -> Self { Self(transmute::<Row, __m256i>(*rows[0])) }
        fn row(self, _: usize) -> Row { transmute::<__m256i, Row>(self.0) }
        fn permute(self, places: Self) -> Self { Self(_mm256_permutevar8x32_epi32(self.0, places.0)) }
        fn without(self, other: Self) -> Self { Self(_mm256_andnot_si256(other.0, self.0)) }
        fn shift_left(self, bits: Self) -> Self { Self(_mm256_sllv_epi32(self.0, bits.0)) }
        fn shift_right(self, bits: Self) -> Self { Self(_mm256_srlv_epi32(self.0, bits.0)) }
        fn less_than(self, other: Self) -> Self { Self(_mm256_cmpgt_epi32(other.0, self.0)) }
        fn real(self) -> Avx2Reals { Avx2Reals(_mm256_cvtepi32_ps(self.0)) }
        fn bits_as_real(self) -> Avx2Reals { Avx2Reals(_mm256_castsi256_ps(self.0)) }
        fn add_channels(self, other: Self) -> Self { Self(_mm256_adds_epu8(self.0, other.0)) }
        fn nonzero_halves(self) -> u32 {
            let zero = _mm256_cmpeq_epi16(self.0, _mm256_setzero_si256());
            let bytes = _mm_packs_epi16(_mm256_castsi256_si128(zero), _mm256_extracti128_si256::<1>(zero));
            _mm_movemask_epi8(bytes) as u32 ^ 0xffff
        }
        fn any(self) -> u32 {
            let four = _mm_or_si128(_mm256_castsi256_si128(self.0), _mm256_extracti128_si256::<1>(self.0));
            let two = _mm_cvtsi128_si64(_mm_or_si128(four, _mm_unpackhi_epi64(four, four)));
            (two | two >> 32) as u32
        }
    }

    #[inline(always)]
    fn merge_rows(self) -> Self {
        self
    }

    #[inline(always)]
    fn gather(self, table: &[u32]) -> Self {
        let last = Self::splat(last_index(table));
        // SAFETY: every index is limited to the table's last.
        Self(unsafe { _mm256_i32gather_epi32::<4>(table.as_ptr().cast(), _mm256_min_epu32(self.0, last.0)) })
    }
}

impl Reals<Avx2> for Avx2Reals {
    instructions! {
        fn splat(value: f32) -> Self { Self(_mm256_set1_ps(value)) }
        fn min(self, other: Self) -> Self { Self(_mm256_min_ps(self.0, other.0)) }
        fn max(self, other: Self) -> Self { Self(_mm256_max_ps(self.0, other.0)) }
        fn abs(self) -> Self { Self(_mm256_andnot_ps(_mm256_set1_ps(-0.0), self.0)) }
        fn sqrt(self) -> Self { Self(_mm256_sqrt_ps(self.0)) }
        fn truncate(self) -> Avx2 { Avx2(_mm256_cvttps_epi32(self.0)) }
        fn less_than(self, other: Self) -> Avx2 {
            Avx2(_mm256_castps_si256(_mm256_cmp_ps::<_CMP_LT_OQ>(self.0, other.0)))
        }
    }
}

impl Avx512 {
    instructions! {
        fn of(first: Avx2, second: Avx2) -> Self {
            Self(_mm512_inserti64x4::<1>(_mm512_castsi256_si512(first.0), second.0))
        }
        fn ones(mask: __mmask16) -> Self { Self(_mm512_maskz_set1_epi32(mask, -1)) }
    }
}

impl Halves for Avx512 {
    instructions! {
        fn high_bytes(self) -> Self { Self(_mm512_srli_epi16::<8>(self.0)) }
        fn to_high_bytes(self) -> Self { Self(_mm512_bslli_epi128::<1>(self.0)) }
        fn product(self, other: Self) -> Self { Self(_mm512_mullo_epi16(self.0, other.0)) }
        fn halved(self) -> Self { Self(_mm512_srli_epi16::<1>(self.0)) }
        fn weighted(self, fractions: Self) -> Self { Self(_mm512_mulhrs_epi16(self.0, fractions.0)) }
        fn shuffle(self, places: Self) -> Self { Self(_mm512_shuffle_epi8(self.0, places.0)) }
        fn packed(self, last: Self) -> Self { Self(_mm512_packus_epi16(self.0, last.0)) }
        fn unpacked(self, high: Self) -> [Self; 2] {
            [Self(_mm512_unpacklo_epi8(self.0, high.0)), Self(_mm512_unpackhi_epi8(self.0, high.0))]
        }
    }
}

impl Lanes for Avx512 {
    type Real = Avx512Reals;
    const ROWS: usize = 2;

    shared!("avx2,bmi1,bmi2,lzcnt,popcnt,avx512f,avx512bw");

    instructions! {
        fn splat(value: u32) -> Self { Self(_mm512_set1_epi32(value as i32)) }
        fn row(self, index: usize) -> Row { transmute::<__m512i, [Row; 2]>(self.0)[index] }
        fn without(self, other: Self) -> Self { Self(_mm512_andnot_si512(other.0, self.0)) }
        fn shift_left(self, bits: Self) -> Self { Self(_mm512_sllv_epi32(self.0, bits.0)) }
        fn shift_right(self, bits: Self) -> Self { Self(_mm512_srlv_epi32(self.0, bits.0)) }
        fn less_than(self, other: Self) -> Self { Self::ones(_mm512_cmplt_epi32_mask(self.0, other.0)) }
        fn any(self) -> u32 { Avx2(_mm512_castsi512_si256(self.0)).any() }
        fn nonzero_halves(self) -> u32 { _mm512_test_epi16_mask(self.0, self.0) }
        fn merge_rows(self) -> Self { self | Self(_mm512_shuffle_i64x2::<0b01_00_11_10>(self.0, self.0)) }
        fn real(self) -> Avx512Reals { Avx512Reals(_mm512_cvtepi32_ps(self.0)) }
        fn bits_as_real(self) -> Avx512Reals { Avx512Reals(_mm512_castsi512_ps(self.0)) }
        fn add_channels(self, other: Self) -> Self { Self(_mm512_adds_epu8(self.0, other.0)) }
        fn permute(self, places: Self) -> Self {
            Self(_mm512_permutexvar_epi32((places & Self::splat(7) | Self::by_row([0, 8])).0, self.0))
        }
    }

    #[inline(always)]
    fn by_row(values: [u32; 2]) -> Self {
        Self::of(Avx2::splat(values[0]), Avx2::splat(values[1]))
    }

    #[inline(always)]
    fn load(rows: [&Row; 2]) -> Self {
        Self::of(Avx2::columns(rows[0]), Avx2::columns(rows[1]))
    }

    #[inline(always)]
    fn gather(self, table: &[u32]) -> Self {
        let last = Self::splat(last_index(table));
        // SAFETY: every index is limited to the table's last.
        Self(unsafe { _mm512_i32gather_epi32::<4>(_mm512_min_epu32(self.0, last.0), table.as_ptr().cast()) })
    }
}

impl Reals<Avx512> for Avx512Reals {
    instructions! {
        fn splat(value: f32) -> Self { Self(_mm512_set1_ps(value)) }
        fn min(self, other: Self) -> Self { Self(_mm512_min_ps(self.0, other.0)) }
        fn max(self, other: Self) -> Self { Self(_mm512_max_ps(self.0, other.0)) }
        fn abs(self) -> Self { Self(_mm512_abs_ps(self.0)) }
        fn sqrt(self) -> Self { Self(_mm512_sqrt_ps(self.0)) }
        fn truncate(self) -> Avx512 { Avx512(_mm512_cvttps_epi32(self.0)) }
        fn less_than(self, other: Self) -> Avx512 { Avx512::ones(_mm512_cmp_ps_mask::<_CMP_LT_OQ>(self.0, other.0)) }
    }
}
