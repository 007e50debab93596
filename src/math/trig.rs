//! Sine and cosine from additions and multiplications alone: no branches, so loops over them vectorise,
//! and no library code, so every machine agrees.

/// Adding this to a number below 2⁵¹ leaves it, rounded to a whole, in the low bits of the sum.
const ROUND: f64 = 1.5 * (1u64 << 52) as f64;

/// The sine and cosine of an angle in degrees. Multiples of 90° are exact.
#[inline(always)]
pub fn sin_cos(degrees: f64) -> (f64, f64) {
    let shifted = degrees * (1.0 / 90.0) + ROUND;
    let quadrant = shifted.to_bits();
    // The clamp only matters for angles too large to mean anything, and keeps their results in range.
    let x = (degrees - (shifted - ROUND) * 90.0).clamp(-46.0, 46.0) * (std::f64::consts::PI / 180.0);
    let z = x * x;
    // Taylor series; within 45° the first term left out is below 3e-14.
    let odd = 1.0 / 362_880.0 + z * (-1.0 / 39_916_800.0 + z * (1.0 / 6_227_020_800.0));
    let sin = x + x * z * (-1.0 / 6.0 + z * (1.0 / 120.0 + z * (-1.0 / 5040.0 + z * odd)));
    let even = -1.0 / 3_628_800.0 + z * (1.0 / 479_001_600.0 + z * (-1.0 / 87_178_291_200.0));
    let cos = 1.0 + z * (-0.5 + z * (1.0 / 24.0 + z * (-1.0 / 720.0 + z * (1.0 / 40_320.0 + z * even))));

    // Each quarter turn swaps the two and flips one sign. That is done on the bits, to spare a branch: `swap` is
    // zero in even quadrants, and bit 1 of the quadrant, moved up by 62, is the sign bit.
    let swap = (sin.to_bits() ^ cos.to_bits()) & (quadrant & 1).wrapping_neg();
    let sin = f64::from_bits(sin.to_bits() ^ swap ^ ((quadrant & 2) << 62));
    let cos = f64::from_bits(cos.to_bits() ^ swap ^ ((quadrant.wrapping_add(1) & 2) << 62));
    // Adding zero turns −0 into 0.
    (sin + 0.0, cos + 0.0)
}

/// The sines and the cosines of many angles, each exactly as [`sin_cos`] gives it.
pub fn sin_cos_all<const N: usize>(degrees: &[f64; N], results: &mut [[f64; N]; 2]) {
    #[inline(always)]
    fn each<const N: usize>(degrees: &[f64; N], [sines, cosines]: &mut [[f64; N]; 2]) {
        for ((&degrees, sin), cos) in degrees.iter().zip(sines).zip(cosines) {
            (*sin, *cos) = sin_cos(degrees);
        }
    }
    #[cfg(target_arch = "x86_64")]
    #[allow(unsafe_code, reason = "vector instructions")]
    if is_x86_feature_detected!("avx2") {
        #[target_feature(enable = "avx2")]
        fn wide<const N: usize>(degrees: &[f64; N], results: &mut [[f64; N]; 2]) {
            each(degrees, results);
        }
        // SAFETY: the processor has AVX2, as was just checked.
        return unsafe { wide(degrees, results) };
    }
    each(degrees, results);
}

/// The angle of the vector (`x`, `y`) in degrees, from −180 to 180.
pub fn atan2(y: f64, x: f64) -> f64 {
    libm::atan2(y + 0.0, x + 0.0).to_degrees()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn right_angles_are_exact() {
        for (degrees, expected) in [(0, (0, 1)), (90, (1, 0)), (180, (0, -1)), (-90, (-1, 0)), (3690, (1, 0))]
        {
            assert_eq!(sin_cos(f64::from(degrees)), (f64::from(expected.0), f64::from(expected.1)));
        }
    }

    #[test]
    fn agrees_with_libm() {
        for step in -20_000..20_000 {
            let degrees = f64::from(step) * 0.037;
            let (sin, cos) = sin_cos(degrees);
            assert!((sin - libm::sin(degrees.to_radians())).abs() < 1e-13, "sin {degrees}");
            assert!((cos - libm::cos(degrees.to_radians())).abs() < 1e-13, "cos {degrees}");
        }
    }

    #[test]
    fn many_at_once_equal_one_at_a_time() {
        let (mut random, mut results) = (crate::math::Random::new(1), [[0.0; 19]; 2]);
        for reach in [1e-9, 1.0, 400.0, 1e7, 1e17, 1e300].repeat(50) {
            let angles = [(); 19].map(|()| (random.fraction() - 0.5) * reach);
            sin_cos_all(&angles, &mut results);
            for (at, (sin, cos)) in angles.map(sin_cos).into_iter().enumerate() {
                assert_eq!([results[0][at], results[1][at]].map(f64::to_bits), [sin, cos].map(f64::to_bits));
            }
        }
    }

    #[test]
    fn huge_angles_stay_in_range() {
        for degrees in [1e17, -1e30, 1e300] {
            let (sin, cos) = sin_cos(degrees);
            assert!(sin.abs() <= 1.0 && cos.abs() <= 1.0);
        }
    }
}
