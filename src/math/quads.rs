//! The two sums that every search of a grid makes, on four numbers at once.
//!
//! The compiler turns the plain forms into four times as many instructions, some of them branches. So x86-64 has
//! forms of its own, which give the same results.

#[cfg(not(target_arch = "x86_64"))]
pub use plain::{lines, touching};
#[cfg(target_arch = "x86_64")]
pub use sse::{lines, touching};

/// From pixels to columns and rows. Each field has its `x` and `y` twice, so that two corners are done at once.
#[derive(Clone, Copy, Debug, Default)]
pub struct Axes {
    pub origin: [f32; 4],
    /// Lines to a pixel.
    pub scale: [f32; 4],
    /// The line of the origin.
    pub offset: [f32; 4],
    pub last: [f32; 4],
}

#[cfg(any(test, not(target_arch = "x86_64")))]
mod plain {
    use super::Axes;

    /// The columns and rows of two places, or the nearest that there are. A greater place never has a lesser line.
    #[inline(always)]
    pub fn lines(axes: &Axes, places: [f32; 4]) -> [u32; 4] {
        std::array::from_fn(|lane| {
            let line = (places[lane] - axes.origin[lane]) * axes.scale[lane] + axes.offset[lane];
            (line as u32).min(axes.last[lane] as u32)
        })
    }

    /// A bit for each of four boxes that touches an area. The sides of both go left, top, right, bottom.
    #[inline(always)]
    pub fn touching(sides: &[[f32; 4]; 4], area: [f32; 4]) -> u32 {
        (0..4).fold(0, |bits, lane| {
            let [left, top, right, bottom] = sides.map(|side| side[lane]);
            bits | u32::from((left <= area[2]) & (area[0] <= right) & (top <= area[3]) & (area[1] <= bottom))
                << lane
        })
    }
}

#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
mod sse {
    use std::arch::x86_64::*;

    use bytemuck::cast;

    use super::Axes;

    #[inline(always)]
    pub fn lines(axes: &Axes, places: [f32; 4]) -> [u32; 4] {
        // SAFETY: these need only SSE2, which every x86-64 processor has.
        unsafe {
            let scaled = _mm_mul_ps(_mm_sub_ps(cast(places), cast(axes.origin)), cast(axes.scale));
            let line = _mm_max_ps(_mm_add_ps(scaled, cast(axes.offset)), _mm_setzero_ps());
            cast(_mm_cvttps_epi32(_mm_min_ps(line, cast(axes.last))))
        }
    }

    #[inline(always)]
    pub fn touching(sides: &[[f32; 4]; 4], area: [f32; 4]) -> u32 {
        let [left, top, right, bottom]: [__m128; 4] = cast(*sides);
        // SAFETY: as above.
        unsafe {
            let meet = |low, high, from: f32, to: f32| {
                _mm_and_ps(_mm_cmple_ps(low, _mm_set1_ps(to)), _mm_cmple_ps(_mm_set1_ps(from), high))
            };
            let across = meet(left, right, area[0], area[2]);
            _mm_movemask_ps(_mm_and_ps(across, meet(top, bottom, area[1], area[3]))) as u32
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::Random;

    #[test]
    fn the_kernels_equal_their_plain_forms() {
        const NUMBERS: [f32; 8] = [f32::NEG_INFINITY, -77.7, 0.0, 0.0, 1.0, 30.5, 1e15, f32::NAN];
        let mut random = Random::new(1);
        let mut four = || [(); 4].map(|()| NUMBERS[(random.fraction() * 8.0) as usize]);
        let axes = Axes { origin: [1.0; 4], scale: [0.3; 4], offset: [5.0; 4], last: [9.0, 40.0, 1.0, 4e6] };
        for _ in 0..2000 {
            let (sides, places) = ([(); 4].map(|()| four()), four());
            assert_eq!(touching(&sides, places), plain::touching(&sides, places));
            assert_eq!(lines(&axes, places), plain::lines(&axes, places));
        }
    }
}
