//! What a changed cell means for the actors that the legend makes of it.
//!
//! Those of the old tile are destroyed at once if they still stand in the cell. Those of the new one are made by
//! `placement` at the end of the tick, from the list that is kept here.

use std::borrow::Cow;

use super::Maps;
use crate::assets::Cell;
use crate::math::Rect;
use crate::scene::{Level, Placement};
use crate::script::{ActorId, Failure};
use crate::source::Name;
use crate::world::budget::Budget;
use crate::world::stage::{NONE, Slot, Sought, Stage};

/// A changed cell whose old or new tile makes actors.
#[derive(Clone, Debug)]
pub struct Replaced {
    pub holder: ActorId,
    pub layer: usize,
    pub cell: Cell,
    /// The keys of the actors that the cell no longer stands for.
    pub old_keys: Vec<Name>,
}

impl Maps {
    pub fn has_replaced_cells(&self) -> bool {
        !self.replaced.is_empty()
    }

    pub fn take_replaced_cells(&mut self) -> Vec<Replaced> {
        std::mem::take(&mut self.replaced)
    }

    /// The actors that a changed cell places now.
    pub fn placements_in(&self, holder: ActorId, level: &Level, layer: usize, cell: Cell) -> Vec<Placement> {
        let edit = self.edits(holder, layer).and_then(|edits| edits.get(cell));
        let placed = edit.and_then(|edit| {
            Some(level.placements_in(layer, cell, level.palette.tile(edit.tile)?, Some(edit.round)))
        });
        placed.unwrap_or_default()
    }

    /// All the actors that a map places, with its cells as they are now.
    pub fn placements<'a>(&self, holder: ActorId, level: &'a Level) -> Cow<'a, [Placement]> {
        let Some(changes) = self.changes.get(&holder).filter(|_| level.palette.makes_any_actors()) else {
            return Cow::Borrowed(&level.placements);
        };
        // One that is placed just once, as a hero is, outlives its cell if it had left that.
        let stays = |placement: &&Placement| match placement.cell {
            Some((layer, cell))
                if self.edits(holder, layer).is_some_and(|edits| edits.get(cell).is_some()) =>
            {
                !placement.names.is_empty() && !changes.removed.contains(&placement.key)
            }
            _ => true,
        };
        let mut all: Vec<Placement> = level.placements.iter().filter(stays).cloned().collect();
        for (layer, edits) in changes.layers.iter().enumerate().take(level.layers.len()) {
            all.extend(
                edits.all().into_iter().flat_map(|(cell, _)| self.placements_in(holder, level, layer, cell)),
            );
        }
        Cow::Owned(all)
    }

    /// `old` is what the cell has placed so far.
    pub(super) fn replace_actors(
        &mut self,
        stage: &mut Stage,
        budget: &mut Budget,
        (holder, level): (ActorId, &Level),
        (layer, cell): (usize, Cell),
        old: &[Placement],
    ) -> Result<(), Failure> {
        let rect = level.map.grid.rect(cell);
        let to_stage = stage.transform(holder.slot) * stage.map_origin(holder.slot, level);
        let area = to_stage.bounds(Rect::new(rect.min + level.map.layers[layer].offset, rect.size()));
        let mut old_keys = Vec::new();
        for placement in old {
            let name = stage.scene.definition(placement.prototype).word.name;
            let is_made_here = |stage: &Stage, slot: Slot| match stage.actors.copy.get(slot) {
                NONE => {
                    level.palette.is_single(placement.key)
                        && stage.placed_as(name) == Some(stage.actors.id(slot))
                }
                _ => stage.actors.placement.get(slot) == placement.key,
            };
            let members = stage.members(budget, Sought::Tag(name))?;
            let stands_here =
                |slot: Slot| is_made_here(stage, slot) && area.contains(stage.bounds(slot).centre());
            let found = stage.find_all_near(budget, &members, &area, stands_here)?;
            let single = stage.placed_as(name).and_then(|id| stage.actors.find(id));
            if single.is_some_and(|slot| is_made_here(stage, slot) && !found.contains(&slot)) {
                continue;
            }
            if let Some(changes) =
                self.changes.get_mut(&holder).filter(|_| level.palette.is_single(placement.key))
            {
                changes.removed.push(placement.key);
            }
            old_keys.push(placement.key);
            found.into_iter().for_each(|slot| stage.destroy(budget, slot));
        }
        self.replaced.push(Replaced { holder, layer, cell, old_keys });
        Ok(())
    }
}
