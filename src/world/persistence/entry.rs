//! What a world is given as it begins.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::address::{actors_lasting, address};
use super::record::{Carryover, Records};
use crate::scene::Persistence;
use crate::world::runner::{Scripts, SuspendedScripts};
use crate::world::stage::{Slot, Stage};
use crate::world::triggers::{Memory, Triggers};

/// All that a scene is entered with.
#[derive(Clone, Default)]
pub struct SceneEntry {
    pub carryover: Carryover,
    /// The travellers' running scripts, which a save does not hold.
    pub traveller_scripts: Option<TravellerScripts>,
    /// The scene's own lasting actors, as they were left.
    pub lasting_actors: Arc<Records>,
    /// Where the travellers are put.
    pub at: Option<Arc<str>>,
    /// Whether it comes from a save, and so puts everyone back just where they were.
    pub is_load: bool,
    /// The game's ticks and seconds so far.
    pub before: (u64, f64),
}

impl SceneEntry {
    /// The generation for the first actors of the new world. No id from an earlier world has it.
    pub fn first_generation(&self) -> u32 {
        self.traveller_scripts.as_ref().map_or(0, |travellers| travellers.scripts.next_generation())
    }
}

/// What the travellers were in the middle of.
#[derive(Clone)]
pub struct TravellerScripts {
    scripts: SuspendedScripts,
    /// What each one's handlers remember, in the order of [`SuspendedScripts::actors`].
    memory: Vec<Vec<Memory>>,
}

impl TravellerScripts {
    /// Nothing if there are no travellers.
    pub fn suspend(stage: &Stage, scripts: &Scripts, triggers: &Triggers) -> Option<Self> {
        let travellers = actors_lasting(stage, Persistence::Game);
        if travellers.is_empty() {
            return None;
        }
        let memory = travellers.iter().map(|&slot| triggers.memory_of(stage, slot).to_vec()).collect();
        let paths = travellers.iter().map(|&slot| (slot, address(stage, slot))).collect();
        Some(Self { scripts: scripts.suspend(stage, paths), memory })
    }

    /// Lets them go on in a new world, where `find` gives the actor at a path. Tells for each traveller whether
    /// its own script goes on.
    pub(super) fn resume(
        &self,
        stage: &mut Stage,
        scripts: &mut Scripts,
        triggers: &mut Triggers,
        find: &dyn Fn(&str) -> Option<Slot>,
    ) -> BTreeMap<Slot, bool> {
        for ((path, was), memory) in self.scripts.actors().zip(&self.memory) {
            if let Some(slot) = find(path) {
                triggers.carry_memory(stage, slot, memory, self.scripts.scene(), was);
            }
        }
        scripts.resume_suspended(stage, &self.scripts, find)
    }
}
