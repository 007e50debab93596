//! Vectors, transforms, colours, easing and random numbers that come out the same on every machine.

mod affine;
mod color;
mod ease;
mod polygon;
pub mod quads;
mod random;
mod rect;
mod trig;
mod vec2;

pub use affine::Affine;
pub use color::Color;
pub use ease::Ease;
pub use polygon::{MITRE_LIMIT, MOST_CORNERS, Polygon, Triangle, left_of, triangle_bounds, triangle_covers};
pub use random::{Random, mix};
pub use rect::Rect;
pub use trig::{atan2, sin_cos, sin_cos_all};
pub use vec2::Vec2;

/// Rounds a distance to a grid of 2⁻³² px.
///
/// Sums and differences of such numbers are exact, so a hundred small moves add up to exactly the
/// distance that the author wrote.
#[inline(always)]
pub fn snap(distance: f64) -> f64 {
    const SHIFT: f64 = 1.5 * (1u64 << 20) as f64;
    (distance + SHIFT) - SHIFT
}

/// A limit on work or memory. A fuzzer gets a hundredth of it, so that it reaches the limit in a moment.
pub const fn limit(most: usize) -> usize {
    if cfg!(fuzzing) { most / 100 } else { most }
}
