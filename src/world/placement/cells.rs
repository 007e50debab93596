//! Makes the actors of the cells that scripts have changed.

use std::collections::{BTreeMap, BTreeSet};

use super::{Earlier, Placements};
use crate::script::ActorId;
use crate::world::runner::Runner;

impl Placements {
    pub fn place_replaced_cells(&mut self, runner: &mut Runner<'_>) {
        let replaced = runner.sim.maps.take_replaced_cells();
        if replaced.is_empty() {
            return;
        }
        let old: BTreeSet<_> =
            replaced.iter().flat_map(|it| it.old_keys.iter().map(|&key| (it.holder, key))).collect();
        // An actor that had left its cell lives on as one that was spawned.
        for made in self.made.extract_if(.., |made| old.contains(&(made.holder, made.key))) {
            if let Some(slot) =
                runner.sim.stage.actors.find(made.actor).filter(|&slot| !runner.sim.stage.is_off(slot))
            {
                runner.sim.stage.actors.placement.reset(slot);
            }
        }
        let mut cells = BTreeMap::<ActorId, BTreeSet<_>>::new();
        for it in replaced {
            cells.entry(it.holder).or_default().insert((it.layer, it.cell.row, it.cell));
        }
        let scene = runner.sim.stage.scene.clone();
        for (holder, cells) in cells {
            // A map that takes no part in the game yet makes all its actors when it does.
            let slot =
                runner.sim.stage.actors.find(holder).filter(|_| runner.sim.maps.holders().contains(&holder));
            let Some(level) =
                slot.and_then(|slot| scene.maps.of(runner.sim.stage.actors.definition.get(slot)))
            else {
                continue;
            };
            let known: BTreeSet<_> =
                self.made.iter().filter(|made| made.holder == holder).map(|made| made.key).collect();
            let each = cells
                .into_iter()
                .flat_map(|(layer, _, cell)| runner.sim.maps.placements_in(holder, level, layer, cell));
            let placements: Vec<_> = each.filter(|placement| !known.contains(&placement.key)).collect();
            self.make(runner, holder.slot, level, &placements, &mut Earlier::default());
        }
    }
}
