//! Tests of the renderer as a whole.

mod crowds;
mod effects;
mod gradients;
mod groups;
mod lights;
mod looks;
mod mipmaps;
mod paths;
