//! The maps of a running scene: who shows them, where they lie, and what their objects are called.

mod furnish;
mod gifts;
mod tiles;

use std::collections::BTreeMap;

pub use tiles::TileBox;

use super::{Slot, World, flag};
use crate::math::{Affine, Rect, Vec2};
use crate::scene::Level;
use crate::script::ActorId;
use crate::source::{Name, NameMap};

/// What a world keeps about its maps.
#[derive(Clone, Default)]
pub struct Maps {
    /// The actors whose maps have made their copies.
    holders: Vec<ActorId>,
    made: Vec<furnish::Made>,
    /// The actors that go by a name which a map gave them.
    named: NameMap<ActorId>,
    /// How many maps in a chain have each been placed by the one before.
    depth: usize,
    /// How many ticks each holder has spent not running.
    rests: BTreeMap<ActorId, u64>,
}

impl World {
    /// The map that an actor shows.
    #[inline]
    pub fn level(&self, slot: Slot) -> Option<&Level> {
        self.scene.maps.of(self.actors.definition.get(slot))
    }

    /// The maps that take part in the game.
    pub fn levels(&self) -> impl Iterator<Item = (Slot, &Level)> {
        let holders = self.maps.holders.iter().filter_map(|&id| self.actors.find(id));
        holders.filter(|&slot| !self.is_off(slot)).filter_map(|slot| Some((slot, self.level(slot)?)))
    }

    /// The seconds that a map's animated tiles have played for. They stand still while it is paused.
    pub fn map_time(&self, slot: Slot) -> f64 {
        let rest = self.maps.rests.get(&self.actors.id(slot)).copied().unwrap_or(0);
        self.tick.saturating_sub(rest) as f64 / self.scene.rate
    }

    /// Counts this tick for the maps that do not run.
    pub(super) fn rest_maps(&mut self) {
        let is_resting =
            |id: &&ActorId| self.actors.find(**id).is_some() && !self.actors.is(id.slot, flag::RUNNING);
        for &id in self.maps.holders.iter().filter(is_resting) {
            *self.maps.rests.entry(id).or_default() += u64::from(self.tick > 0);
        }
    }

    /// From a map's pixels to its actor's coordinates.
    pub fn map_origin(&self, slot: Slot, level: &Level) -> Affine {
        let bounds = level.map.bounds;
        Affine::translation(-bounds.min - bounds.size().times(self.look(slot).anchor))
    }

    /// The box round all the maps on the stage.
    pub fn maps_bounds(&self) -> Option<Rect> {
        let scrolling = self.levels().filter(|&(slot, _)| self.plane_holder(slot).is_none());
        let each = scrolling.map(|(slot, level)| {
            (self.transform(slot) * self.map_origin(slot, level)).bounds(level.map.bounds)
        });
        each.reduce(|all, bounds| all.union(&bounds))
    }

    /// Where on the stage a map's object of this name was put, whether or not it became an actor.
    pub fn landmark(&self, name: Name) -> Option<Vec2> {
        self.levels().find_map(|(slot, level)| {
            let (_, point) = level.landmarks.iter().find(|(own, _)| *own == name)?;
            Some((self.transform(slot) * self.map_origin(slot, level)).point(*point))
        })
    }

    /// The actor that a map made and that this name means: a named object, or its only copy of a prototype.
    #[inline]
    pub(super) fn placed_as(&self, name: Name) -> Option<ActorId> {
        if self.maps.named.is_empty() { None } else { self.maps.named.get(&name).copied() }
    }
}
