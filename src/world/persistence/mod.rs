//! What outlives a scene, and how a world begins with it.
//!
//! Three things do: the globals; the *travellers*, actors with `persistent = game`, which go along in a scene change;
//! and the actors with `persistent = scene`, which are found as they were left when their scene is entered again.
//! All three are written down as records of how each actor differs from its declaration, named as the author names
//! them. A scene change and a save use the same records, so a save is a scene change that has been put on disk.
//!
//! A record holds no slot, id or index into a scene. That is why it can be applied to a scene that has been edited
//! since: what still fits is restored, and the rest is listed as [`Unrestored`].

mod address;
mod capture;
mod cells;
mod entry;
mod kept_vars;
mod lists;
mod record;
mod restore;
mod talk;

use std::sync::Arc;

pub use address::{is_from_other_scene, place_named};
pub use cells::restore_cells;
pub use entry::{SceneEntry, TravellerScripts};
pub use kept_vars::{keep_changed_vars, restore_kept_vars};
pub use record::{Carryover, Records, Unrestored, record_of_vars};
pub use restore::{finish_restore, restore_plain_globals};

use crate::scene::Persistence;
use crate::world::stage::{Slot, Stage};
use address::{address, comes_with_scene, lifetime, own_lifetime};

/// What a world keeps about the game that it is one scene of.
#[derive(Clone, Default)]
pub struct PersistentState {
    /// The ticks and the seconds that the game has spent outside this world's own ticks.
    before: (u64, f64),

    /// The paths of destroyed actors that would come back with the scene, and how long each stays away.
    gone: Vec<(Arc<str>, Persistence)>,

    /// What did not fit when this world was entered.
    pub(super) unrestored: Vec<Unrestored>,
}

impl PersistentState {
    pub fn new(entry: &SceneEntry) -> Self {
        Self { before: entry.before, ..Self::default() }
    }

    /// Ticks since the game began, through every scene change.
    pub fn game_ticks(&self, stage: &Stage) -> u64 {
        self.before.0 + stage.tick
    }

    /// The same in seconds. Scenes may differ in rate, so it does not follow from the ticks.
    pub fn game_time(&self, stage: &Stage) -> f64 {
        match self.before {
            // One division rounds once, so whole seconds stay whole.
            (ticks, seconds) if seconds == ticks as f64 / stage.scene.rate => {
                self.game_ticks(stage) as f64 / stage.scene.rate + stage.time_offset()
            }
            (_, seconds) => seconds + stage.time(),
        }
    }

    /// Counts a tick in which nothing happens.
    pub fn stand_still(&mut self, stage: &Stage) {
        let ((ticks, seconds), rate) = (self.before, stage.scene.rate);
        let is_even = seconds == ticks as f64 / rate;
        self.before = (ticks + 1, if is_even { (ticks + 1) as f64 / rate } else { seconds + 1.0 / rate });
    }

    /// Remembers the lasting actors in a subtree that is about to be removed.
    pub fn note_gone(&mut self, stage: &mut Stage, top: Slot) {
        if !comes_with_scene(stage, top) {
            return;
        }
        let mut gone = std::mem::take(&mut self.gone);
        match lifetime(stage, stage.actors.parent.get(top)) {
            Some(lasting) => gone.push((address(stage, top).into(), lasting)),
            None => {
                let stays = |&slot: &Slot| own_lifetime(stage, slot) == Some(Persistence::Scene);
                let lost =
                    stage.actors.subtree(top).filter(stays).filter(|&slot| comes_with_scene(stage, slot));
                gone.extend(lost.map(|slot| (address(stage, slot).into(), Persistence::Scene)));
            }
        }
        self.gone = gone;
    }
}
