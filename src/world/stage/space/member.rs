//! What an index keeps of an actor: its hitbox, or only its position.

use crate::math::{Rect, Vec2};
use crate::scene::Shape;
use crate::world::region::{Collider, Cover};
use crate::world::stage::{ROOT, Slot, Stage, flag};

/// An actor, and what it is hit by.
#[derive(Clone, Copy, Debug)]
pub struct Member {
    pub slot: Slot,
    /// Its [`Stage::collider`].
    pub collider: Option<Collider>,
    /// Whether that is only the box round its parts.
    pub is_polygon: bool,
}

/// An actor, and where it is on the stage.
#[derive(Clone, Copy, Debug)]
pub struct Spot {
    pub slot: Slot,
    pub position: Vec2,
}

/// What can be filed by place.
pub trait Filed: Copy {
    /// What stands for an actor that is not filed.
    const NOBODY: Self;

    fn of(stage: &Stage, slot: Slot) -> Self;

    fn slot(&self) -> Slot;

    /// The box that it is filed by. Nothing if it cannot be filed.
    fn cover(&self, stage: &Stage) -> Option<Cover>;
}

impl Filed for Member {
    const NOBODY: Self = Self { slot: ROOT, collider: None, is_polygon: false };

    #[inline(always)]
    fn of(stage: &Stage, slot: Slot) -> Self {
        Self { slot, collider: stage.collider(slot), is_polygon: stage.is_polygon(slot) }
    }

    #[inline(always)]
    fn slot(&self) -> Slot {
        self.slot
    }

    /// On another plane, `at` finds an actor by where the camera is, which no tracked column tells.
    #[inline(always)]
    fn cover(&self, stage: &Stage) -> Option<Cover> {
        let (slot, look) = (self.slot, stage.look(self.slot));
        let is_plain = stage.actors.parent.get(slot) == ROOT && look.plane.is_none();
        if !is_plain && (stage.plane_holder(slot).is_some() || moves_unnoted(stage, slot)) {
            return None;
        }
        match self.collider {
            Some(collider) if look.shape != Some(Shape::Line) => Some(Cover::of(&collider.bounds())),
            _ => rare_cover(stage, slot),
        }
    }
}

/// For a line, which is pointed at across its thickness, and for an actor that has no collider.
#[inline(never)]
fn rare_cover(stage: &Stage, slot: Slot) -> Option<Cover> {
    let mut bounds = stage.bounds(slot);
    if stage.look(slot).shape == Some(Shape::Line) {
        bounds = bounds.union(&stage.transform(slot).bounds(stage.line_region(slot).rect));
    }
    bounds.size().is_finite().then(|| Cover::of(&bounds))
}

impl Filed for Spot {
    const NOBODY: Self = Self { slot: ROOT, position: Vec2::ZERO };

    #[inline(always)]
    fn of(stage: &Stage, slot: Slot) -> Self {
        Self { slot, position: stage.world_position(slot) }
    }

    #[inline(always)]
    fn slot(&self) -> Slot {
        self.slot
    }

    #[inline(always)]
    fn cover(&self, stage: &Stage) -> Option<Cover> {
        let can_be_filed = self.position.is_finite() && !moves_unnoted(stage, self.slot);
        can_be_filed.then(|| Cover::of(&Rect { min: self.position, max: self.position }))
    }
}

/// Whether an actor's place may change with no write to a tracked column. A `point` of a parent with no sheet goes by
/// that parent's `direction`.
#[inline(always)]
fn moves_unnoted(stage: &Stage, mut slot: Slot) -> bool {
    while slot != ROOT {
        let parent = stage.actors.parent.get(slot);
        if stage.actors.is(slot, flag::ATTACHED) && stage.costume(parent).is_none() {
            return true;
        }
        slot = parent;
    }
    false
}
