//! Draw list to pixels. Knows nothing of actors.

mod bins;
mod flatten;
mod frame;
mod item;
mod lanes;
mod list;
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

pub use flatten::{Layer, flatten};
pub use frame::{Frame, straight};

pub use list::{DrawList, Stamp};
pub use paint::{Blend, Filter, Paint};
pub use renderer::Renderer;
pub use workers::{Alone, Workers};

#[cfg(test)]
mod map_tests;
