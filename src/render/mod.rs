//! Draw list to pixels. Knows nothing of actors.
//!
//! Callers fill a [`DrawList`] with sprites, shapes, clips and layers, and a [`Renderer`] draws it. The rule for
//! each pixel is in `reference.rs`; everything else is a faster way to the same pixels.

mod bins;
mod effects;
mod flatten;
mod frame;
mod gradient;
mod item;
mod lanes;
mod lighting;
mod list;
mod offscreen;
mod paint;
mod pixel;
#[cfg(test)]
mod reference;
mod renderer;
mod shaders;
mod strip;
#[cfg(test)]
mod tests;
mod tile;
mod workers;

pub use effects::{Effects, Glow, Outline, Shadow};
pub use flatten::{StackedSprite, flatten};
pub use frame::{Frame, straight};
pub use gradient::{Fill, Gradient, MOST_COLORS};
#[cfg(feature = "desktop")]
pub use lanes::Vectors;
pub use list::{
    DrawList, Light, ListPosition, PreparedSprite, is_below_half_size, sides_of_ellipse, whole_pixel,
};
pub use paint::{Blend, Filter, Layer, Paint, Recolor};
pub use renderer::Renderer;
pub use workers::{Alone, Workers};

#[cfg(test)]
mod map_tests;
