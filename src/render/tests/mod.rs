//! Tests of the renderer as a whole.

mod groups;
mod looks;
mod mipmaps;
mod paths;
