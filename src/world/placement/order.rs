//! Puts the copies that a map has made in their place among their siblings.

use std::collections::{BTreeMap, BTreeSet};

use crate::script::ActorId;
use crate::world::stage::{NONE, ROOT, Slot, Stage, flag};

/// Puts copies where their prototype stands among its siblings, so that the order of the sections is the order
/// of drawing; but never behind the map.
pub(super) fn line_up(stage: &mut Stage, holder: Slot, copies: impl Iterator<Item = ActorId>) {
    let mut families = BTreeMap::<Slot, Vec<Slot>>::new();
    for slot in copies.filter_map(|id| stage.actors.find(id)) {
        families.entry(stage.actors.parent.get(slot)).or_default().push(slot);
    }
    for (parent, mut copies) in families {
        let actors = &mut stage.actors;
        let map = actors.lineage(holder).find(|&slot| slot != ROOT && actors.parent.get(slot) == parent);
        let is_map_spawned = map.is_some_and(|map| actors.is(map, flag::SPAWNED));
        let least = map.map_or(0, |slot| actors.definition.get(slot));
        let own: BTreeSet<Slot> = copies.iter().copied().collect();
        let others: Vec<Slot> = actors.children(parent).filter(|slot| !own.contains(slot)).collect();
        copies.sort_by_key(|&slot| actors.definition.get(slot));
        let mut copies = copies.into_iter().peekable();
        // Spawned ones come after every declared one, but for the copies of other maps.
        let last_declared = others.iter().rposition(|&slot| !actors.is(slot, flag::SPAWNED));
        actors.first_child.set(parent, NONE);
        for (at, other) in others.into_iter().enumerate() {
            let rank = if !actors.is(other, flag::SPAWNED) {
                actors.definition.get(other)
            } else if Some(other) == map || Some(at) < last_declared || is_map_spawned {
                0
            } else {
                NONE
            };
            while let Some(copy) = copies.next_if(|&copy| actors.definition.get(copy).max(least) < rank) {
                actors.attach(copy, parent);
            }
            actors.attach(other, parent);
        }
        copies.for_each(|copy| actors.attach(copy, parent));
    }
    stage.note_tree_change();
}
