//! The rule of gradients.

use super::lerp;
use crate::render::gradient::{MOST_COLORS, PackedGradient};

/// A gradient's colour at a place in its own coordinates.
pub fn color(gradient: &PackedGradient, u: f32, v: f32) -> u32 {
    let along = if gradient.is_radial { (u * u + v * v).sqrt() } else { u };
    let steps = (along.clamp(0.0, 1.0) * gradient.steps + 0.5) as u32;
    let before = steps as usize / 256;
    lerp(gradient.colors[before], gradient.colors[(before + 1) % MOST_COLORS], steps % 256)
}
