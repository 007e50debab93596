//! The kernels of recolouring and of masks, for one strip. `reference/effects.rs` and `reference.rs` have their rules.

use crate::render::lanes::{Lanes, Reals};
use crate::render::strip::{HEIGHT, Strip};

#[inline(always)]
pub fn recolor<V: Lanes>(strip: &mut Strip, overlay: u32, saturation: f32) {
    let (byte, alpha_bits) = (V::splat(255), V::splat(0xff00_0000));
    for first in (0..HEIGHT).step_by(V::ROWS) {
        let rows = [first, first + V::ROWS - 1];
        let pixels = strip.load::<V>(rows);
        let (red, green) = (pixels.shift_right(V::splat(16)) & byte, pixels.shift_right(V::splat(8)) & byte);
        let (blue, alpha) = (pixels & byte, pixels.shift_right(V::splat(24)));
        let sum = red * V::splat(77) + green * V::splat(150) + blue * V::splat(29);
        let grey = sum.shift_right(V::splat(8)).real();
        let saturated = saturate(red, grey, alpha, saturation).shift_left(V::splat(16))
            | saturate(green, grey, alpha, saturation).shift_left(V::splat(8))
            | saturate(blue, grey, alpha, saturation);
        let covered = saturated.scale(V::splat(!overlay >> 24)).add_channels(V::splat(overlay).scale(alpha));
        strip.store(rows, covered.without(alpha_bits) | (pixels & alpha_bits));
    }
}

#[inline(always)]
fn saturate<V: Lanes>(level: V, grey: V::Real, alpha: V, saturation: f32) -> V {
    let level = grey + (level.real() - grey) * V::Real::splat(saturation);
    (level.max(V::Real::splat(0.0)).min(alpha.real()) + V::Real::splat(0.5)).truncate_small()
}

/// Keeps as much of each pixel as the mask is opaque.
#[inline(always)]
pub fn mask<V: Lanes>(strip: &mut Strip, mask: &Strip) {
    for first in (0..HEIGHT).step_by(V::ROWS) {
        let rows = [first, first + V::ROWS - 1];
        strip.store(rows, strip.load::<V>(rows).scale(mask.load::<V>(rows).shift_right(V::splat(24))));
    }
}
