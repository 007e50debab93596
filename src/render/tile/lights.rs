//! The kernels of lighting. `reference/lights.rs` has their rules.

use std::mem::swap;

use super::{Backdrops, Tile, strip_left, strips};
use crate::render::item::Bounds;
use crate::render::lanes::{Lanes, Reals};
use crate::render::lighting::Lighting;
use crate::render::pixel::WHITE;
use crate::render::strip::{Blender, HEIGHT, Sink, Strip, columns, heights, rows};
use crate::render::{Blend, DrawList};

impl Tile {
    #[inline(always)]
    pub(super) fn light<V: Lanes>(
        &mut self,
        _list: &DrawList,
        lighting: Lighting,
        bounds: Bounds,
        [left, top]: [i32; 2],
        backdrops: &mut Backdrops,
    ) {
        let touched = strips(bounds, left);
        match lighting {
            Lighting::Begin { ambient } => {
                swap(&mut self.strips, backdrops.push());
                for strip in &mut self.strips[touched] {
                    strip.0.fill(V::splat(ambient).row(0));
                }
            }
            Lighting::End => {
                let light = backdrops.pop();
                swap(&mut self.strips, light);
                for index in touched {
                    multiply::<V>(&mut self.strips[index], &light[index]);
                }
            }
            Lighting::Light { centre, falloff, color } => {
                for index in touched {
                    let (strip, x) = (&mut self.strips[index], strip_left(left, index));
                    let (rows, columns) = (rows(bounds, top), columns::<V>(bounds, x));
                    let sink = Blender { strip, rows, columns, tint: WHITE, blend: Blend::Add };
                    add_light::<V>(sink, [x, top], centre, falloff, color);
                }
            }
        }
    }
}

/// Adds a light to the strip whose top left is at `[left, top]`.
#[inline(always)]
fn add_light<V: Lanes>(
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
fn multiply<V: Lanes>(strip: &mut Strip, light: &Strip) {
    for first in (0..HEIGHT).step_by(V::ROWS) {
        let rows = [first, first + V::ROWS - 1];
        strip.store(rows, strip.load::<V>(rows).times(light.load::<V>(rows)));
    }
}
