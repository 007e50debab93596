//! The maps of a running scene: which actors show one, where each lies, and which tiles are where.
//!
//! A map's tiles are never actors. They stay in the scene, shared, with what scripts have changed lying over them.
//! They are asked about by area, so a level costs the same in a tick whatever its size.
//! An actor that shows a map is its *holder*, and the map takes
//! part in the game from when its holder is added here. The actors that a map places are `placement`'s job.

mod actors;
mod cells;
mod edits;
mod record;
mod tiles;

use std::collections::BTreeMap;

pub use cells::Spot;
pub use record::CellsRecord;
pub use tiles::{TileBox, tile_has_tag};

use crate::math::{Rect, Vec2};
use crate::scene::Level;
use crate::script::ActorId;
use crate::source::Name;
use crate::world::stage::{Slot, Stage, flag};

/// What a world keeps about its maps.
#[derive(Clone, Default)]
pub struct Maps {
    /// The actors whose maps have made their copies.
    holders: Vec<ActorId>,

    /// How many ticks each holder has spent not running.
    paused_ticks: BTreeMap<ActorId, u64>,

    /// What scripts have changed, for each actor whose map has been.
    changes: BTreeMap<ActorId, cells::Changes>,
    /// The changed cells whose actors are still to be made.
    replaced: Vec<actors::Replaced>,
    solids_version: u64,
}

impl Maps {
    /// The maps that take part in the game.
    pub fn levels<'a>(&self, stage: &'a Stage) -> impl Iterator<Item = (Slot, &'a Level)> {
        let holders = self.holders.iter().filter_map(|&id| stage.actors.find(id));
        holders.filter(|&slot| !stage.is_off(slot)).filter_map(|slot| Some((slot, stage.level(slot)?)))
    }

    /// The seconds that a map's animated tiles have played for. They stand still while it is paused.
    pub fn map_time(&self, stage: &Stage, slot: Slot) -> f64 {
        let rest = self.paused_ticks.get(&stage.actors.id(slot)).copied().unwrap_or(0);
        stage.tick.saturating_sub(rest) as f64 / stage.scene.rate
    }

    /// Counts this tick for the maps that do not run.
    pub fn count_paused_tick(&mut self, stage: &Stage) {
        let is_resting =
            |id: &&ActorId| stage.actors.find(**id).is_some() && !stage.actors.is(id.slot, flag::RUNNING);
        for &id in self.holders.iter().filter(is_resting) {
            *self.paused_ticks.entry(id).or_default() += u64::from(stage.tick > 0);
        }
    }

    /// The box round all the maps on the stage.
    pub fn maps_bounds(&self, stage: &Stage) -> Option<Rect> {
        let scrolling = self.levels(stage).filter(|&(slot, _)| stage.plane_holder(slot).is_none());
        let each = scrolling.map(|(slot, level)| {
            (stage.transform(slot) * stage.map_origin(slot, level)).bounds(level.map.bounds)
        });
        each.reduce(|all, bounds| all.union(&bounds))
    }

    /// Where on the stage a map's object of this name was put, whether or not it became an actor.
    pub fn landmark(&self, stage: &Stage, name: Name) -> Option<Vec2> {
        self.levels(stage).find_map(|(slot, level)| {
            let (_, point) = level.landmarks.iter().find(|(own, _)| *own == name)?;
            Some((stage.transform(slot) * stage.map_origin(slot, level)).point(*point))
        })
    }

    pub fn holders(&self) -> &[ActorId] {
        &self.holders
    }

    /// Lets an actor's map take part in the game.
    pub fn add_holder(&mut self, holder: ActorId) {
        self.holders.push(holder);
    }

    /// Takes all holders, so that a reload can add them again.
    pub fn take_holders(&mut self) -> Vec<ActorId> {
        std::mem::take(&mut self.holders)
    }

    /// Forgets the holders that are gone, and says whether there were any.
    pub fn forget_gone_holders(&mut self, stage: &Stage) -> bool {
        let is_there = |holder: &ActorId| stage.actors.find(*holder).is_some();
        if self.holders.iter().all(is_there) {
            return false;
        }
        self.holders.retain(is_there);
        self.changes.retain(|holder, _| is_there(holder));
        self.paused_ticks.retain(|holder, _| is_there(holder));
        true
    }
}
