//! The kernels of lights and of recolouring, each for one strip. `reference.rs` has their rules.

use crate::render::lanes::{Lanes, Reals};
use crate::render::strip::{Blender, HEIGHT, Sink, Strip, heights};

/// Adds a light to the strip whose top left is at `[left, top]`.
#[inline(always)]
pub fn add_light<V: Lanes>(
    sink: Blender<'_, V>,
    [left, top]: [i32; 2],
    centre: [f32; 2],
    falloff: f32,
    color: u32,
) {
    let dx = V::counting(left).real() - V::Real::splat(centre[0]);
    let (across, top) = (dx * dx, V::Real::splat(top as f32));
    sink.take(
        #[inline(always)]
        |rows| {
            let dy = heights::<V>(rows, top) - V::Real::splat(centre[1]);
            let nearness =
                (V::Real::splat(1.0) - (across + dy * dy) * V::Real::splat(falloff)).max(V::Real::splat(0.0));
            let amount = nearness * nearness * V::Real::splat(255.0) + V::Real::splat(0.5);
            V::splat(color).scale(amount.truncate_small())
        },
    );
}

#[inline(always)]
pub fn multiply<V: Lanes>(strip: &mut Strip, light: &Strip) {
    for first in (0..HEIGHT).step_by(V::ROWS) {
        let rows = [first, first + V::ROWS - 1];
        strip.store(rows, strip.load::<V>(rows).times(light.load::<V>(rows)));
    }
}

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
