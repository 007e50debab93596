//! Puts actors where their cells and their pins say.
//!
//! A position is shared with motions and `set`, so layout does not own it. It remembers the place that it last gave,
//! takes whatever has been added since as the actor's own offset, and keeps that offset when the place changes. That is
//! why a row can slide in and still follow its list.

use super::Layouts;
use crate::math::{Affine, Vec2};
use crate::scene::{Key, Target};
use crate::world::stage::{Slot, Stage};

/// Where an actor was last put.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Place {
    parent: Slot,
    position: Vec2,
    /// Its declared place at that time. An edit of that shifts the actor, and is no offset of its own.
    home: Vec2,
}

impl Place {
    /// How far an actor has moved from here by itself, unless it has another parent now.
    fn offset(&self, stage: &Stage, slot: Slot) -> Option<Vec2> {
        let actors = &stage.actors;
        let moved = actors.position.get(slot) - self.position - (actors.home.get(slot) - self.home);
        (actors.parent.get(slot) == self.parent).then_some(moved)
    }
}

/// Sets an actor's position, but for an `x` or `y` that is in braces.
fn move_to(stage: &mut Stage, slot: Slot, mut position: Vec2) {
    let is_live = |axis: Key| {
        let mut computed = stage.definition(slot).computed.iter().map(|&id| stage.scene.binding(id));
        computed.any(|binding| binding.live && binding.target.overlaps(Target::Key(axis)))
    };
    if is_live(Key::X) {
        position.x = stage.actors.position.get(slot).x;
    }
    if is_live(Key::Y) {
        position.y = stage.actors.position.get(slot).y;
    }
    if position.is_finite() {
        stage.put_at(slot, position);
    }
}

impl Layouts {
    /// Moves an actor to a position that has been found for it, with its own offset.
    pub(super) fn put(&mut self, stage: &mut Stage, slot: Slot, position: Vec2) {
        let place =
            Place { parent: stage.actors.parent.get(slot), position, home: stage.actors.home.get(slot) };
        let old = self.node(stage, slot).place.replace(place);
        if old != Some(place) {
            let offset = old.and_then(|old| old.offset(stage, slot)).unwrap_or_default();
            move_to(stage, slot, position + offset);
        }
    }

    /// Lets an actor that has lost its cell or its pin go back to its declared place.
    pub(super) fn release(&mut self, stage: &mut Stage, slot: Slot) {
        if let Some(offset) = self.node(stage, slot).place.take().and_then(|old| old.offset(stage, slot)) {
            move_to(stage, slot, stage.actors.home.get(slot) + offset);
        }
    }

    /// Puts the same place of each pinned actor's box and of the screen together, and adds its declared `x` and `y`.
    pub(super) fn place_pins(&mut self, stage: &mut Stage) {
        for at in 0..stage.interface_actors().len() {
            let slot = stage.interface_actors()[at];
            let Some(pin) = stage.layout_settings(slot).pin else { continue };
            // A rotation is left out, or an actor that spins would wobble.
            let filled = Affine::scaling(stage.actors.scale.get(slot)).bounds(stage.extent(slot));
            let on_screen = stage.to_parent(slot, stage.stage_size().times(pin));
            let position = on_screen - filled.min - filled.size().times(pin) + stage.actors.home.get(slot);
            self.put(stage, slot, position);
        }
    }
}
