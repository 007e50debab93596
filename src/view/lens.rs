//! From the planes of the stage to the pixels of a frame.

use super::graph_paper;
use super::snapping::Snapping;
use crate::math::{Affine, Rect, Vec2};
use crate::render::whole_pixel;
use crate::world::{Plane, World};

/// The part of the stage's plane that a frame shows: the stage, and a margin round a sketch.
pub fn shown(world: &World) -> Rect {
    let margin = if world.scene.is_sketch { Vec2::ONE * graph_paper::MARGIN } else { Vec2::ZERO };
    Rect::new(-margin, world.stage_size() + margin * 2.0)
}

/// From a plane of the stage, or without one from the level's, to the pixels of a frame drawn at `scale`.
/// Its inverse leads from a pixel back to the stage.
pub fn lens(world: &World, plane: Option<Plane>, scale: f64) -> Affine {
    Lenses::new(world, scale, &Snapping::new(world, scale)).of(world, plane)
}

/// What the lenses of all the planes share in one frame.
#[derive(Clone, Copy)]
pub struct Lenses {
    scale: f64,
    rounding: Option<Vec2>,
    /// That of the effects being drawn.
    shift: Vec2,
    /// The frame, in its own pixels.
    pub frame: Rect,
}

impl Lenses {
    pub(super) fn new(world: &World, scale: f64, snapping: &Snapping) -> Self {
        let size = shown(world).size() * scale;
        let frame = Rect::new(Vec2::ZERO, Vec2::new(size.x.round().max(1.0), size.y.round().max(1.0)));
        Self { scale, rounding: snapping.camera_rounding, shift: Vec2::ZERO, frame }
    }

    /// These lenses, with all that they show moved by some pixels of the frame.
    pub(super) fn shifted(self, shift: Vec2) -> Self {
        let frame = Rect { min: self.frame.min + shift, max: self.frame.max + shift };
        Self { shift: self.shift + shift, frame, ..self }
    }

    pub fn of(&self, world: &World, plane: Option<Plane>) -> Affine {
        // An actor from a layer of a map scrolls exactly as the tiles of such a layer do.
        if let Some(Plane::Parallax { pace, origin: Some(origin) }) = plane {
            let level = self.of(world, None);
            return with_parallax(level, (self.frame.centre() - level.point(origin)).times(Vec2::ONE - pace));
        }
        Affine::translation(self.shift - shown(world).min * self.scale)
            * world.lens(plane, self.scale, self.rounding)
    }
}

/// Moves a layer of a map by the whole pixels nearest to `shift`. In a frame of an odd size, a shift is often
/// halfway between two. It must then always go the same way, whatever its rounding error, or the layer would shiver.
pub fn with_parallax(transform: Affine, shift: Vec2) -> Affine {
    Affine { origin: transform.origin - whole_pixel(-shift), ..transform }
}
