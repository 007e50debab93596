//! The kernel of recolouring, for one strip. `reference.rs` has its rule.

use crate::render::lanes::Lanes;
use crate::render::strip::{HEIGHT, Strip};

#[inline(always)]
pub fn recolor<V: Lanes>(strip: &mut Strip, overlay: u32, saturation: u32) {
    let (byte, alpha_bits) = (V::splat(255), V::splat(0xff00_0000));
    for first in (0..HEIGHT).step_by(V::ROWS) {
        let rows = [first, first + V::ROWS - 1];
        let pixels = strip.load::<V>(rows);
        let (red, green) = (pixels.shift_right(V::splat(16)) & byte, pixels.shift_right(V::splat(8)) & byte);
        let sum = red * V::splat(77) + green * V::splat(150) + (pixels & byte) * V::splat(29);
        let grey = sum.shift_right(V::splat(8)) * V::splat(0x01_0101);
        let faded = pixels.scale(V::splat(saturation)).add_channels(grey.scale(V::splat(255 - saturation)));
        let cover = V::splat(overlay).scale(pixels.shift_right(V::splat(24)));
        let covered = faded.scale(V::splat(!overlay >> 24)).add_channels(cover);
        strip.store(rows, covered.without(alpha_bits) | (pixels & alpha_bits));
    }
}
