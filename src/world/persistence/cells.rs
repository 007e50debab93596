//! Gives lasting maps the cells that scripts had changed.

use super::SceneEntry;
use super::address::address;
use super::record::Unrestored;
use crate::world::simulation::Simulation;
use crate::world::stage::{ROOT, Slot};

/// It comes before the maps make their actors, and again once the maps that were spawned are back. Gives the maps
/// that no longer have a place for all their cells.
pub fn restore_cells(sim: &mut Simulation, entry: &SceneEntry) -> Vec<Unrestored> {
    let Simulation { stage, maps, .. } = sim;
    let records = entry.lasting_actors.actors().iter().chain(entry.carryover.travellers.actors());
    let mut unrestored = Vec::new();
    for (record, cells) in records.filter_map(|record| Some((record, record.cells.as_ref()?))) {
        let is_it = |&slot: &Slot| stage.level(slot).is_some() && address(stage, slot) == record.path;
        if let Some(slot) = stage.actors.subtree(ROOT).find(is_it)
            && let Some(level) = stage.level(slot)
            && !maps.restore_cells(stage.actors.id(slot), level, cells)
        {
            unrestored.push(record.unrestored(Some("map")));
        }
    }
    unrestored
}
