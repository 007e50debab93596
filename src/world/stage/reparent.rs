//! Moves an actor to another parent, as `set(parent = …)` does.

use super::Stage;
use super::actors::{Actors, ROOT, Slot, flag};
use crate::script::{Failure, MOST_NESTING, Value};
use crate::world::budget::Budget;
use crate::world::who::Who;

impl Actors {
    /// Whether an actor is no declared child of its parent: it was spawned, or has been moved there.
    #[inline]
    pub fn is_added(&self, slot: Slot) -> bool {
        self.is(slot, flag::SPAWNED) || self.declared_parent.differs(slot)
    }
}

impl Stage {
    /// Moves an actor to the parent that a value means.
    pub fn set_parent(&mut self, budget: &mut Budget, slot: Slot, who: &Value) -> Result<(), Failure> {
        let who = Who::of(who)?;
        let named = if let Who::Named(name) = who { self.only(slot, name) } else { None };
        let parent = match named.filter(|&named| self.is_present(named)) {
            Some(parent) => Some(parent),
            None => self.find(budget, slot, who)?.or(named),
        };
        let help = "name an actor that is there, or write `stage` for the top of the tree";
        let parent = parent.ok_or_else(|| Failure::new("there is no such actor to be the parent", help))?;
        self.reparent(budget, slot, parent)
    }

    /// Makes an actor the last child of another. It stays where it is on the stage.
    pub fn reparent(&mut self, budget: &mut Budget, slot: Slot, parent: Slot) -> Result<(), Failure> {
        let old = self.actors.parent.get(slot);
        if self.is_within(parent, slot) {
            let message = format!("`{}` cannot be put inside itself", self.path(slot));
            return Err(Failure::new(message, "name a parent that is not the actor or one of its children"));
        }
        if old == parent {
            return Ok(());
        }
        let depth = |slot: Slot| self.actors.lineage(slot).count();
        let height = self.actors.subtree(slot).map(depth).max().unwrap_or(0) - depth(slot);
        if depth(parent) + height > MOST_NESTING {
            let message = format!("actors nest deeper than the limit of {MOST_NESTING}");
            return Err(Failure::new(message, "give the actor a parent further up"));
        }
        let place = self.world_position(slot);
        if !self.actors.is(slot, flag::SPAWNED) {
            let declared = self.actors.declared_parent.get(slot).unwrap_or(self.actors.id(old));
            self.actors.declared_parent.set(slot, Some(declared).filter(|&id| id != self.actors.id(parent)));
        }
        self.note_layout_change(old);
        if self.actors.declared_parent.differs(slot) {
            self.note_declared(slot);
        }
        self.note_layout_change(slot);
        self.actors.detach(slot);
        self.actors.attach(slot, parent);
        self.note_tree_change();
        self.note_layout_change(slot);
        if self.actors.is(slot, flag::ASLEEP) {
            self.actors.subtree(slot).collect::<Vec<Slot>>().into_iter().for_each(|inside| {
                self.actors.mark(inside, flag::ASLEEP, false);
            });
        }
        let position = if parent == ROOT { place } else { self.to_parent(slot, place) };
        if position.is_finite() {
            self.put_at(slot, position);
        }
        self.refresh(budget, slot);
        Ok(())
    }

    /// Lets the actors that have been moved be found by their names under an edited scene.
    pub fn find_moved_actors(&mut self) {
        for slot in 0..self.actors.declared_parent.written().len() as Slot {
            if self.actors.declared_parent.differs(slot) && self.actors.is(slot, flag::ALIVE) {
                self.note_declared(slot);
            }
        }
    }

    /// The parent under which an actor is declared, unless that is gone.
    pub fn declared_parent(&self, slot: Slot) -> Slot {
        let declared = self.actors.declared_parent.get(slot).and_then(|id| self.actors.find(id));
        declared.unwrap_or(self.actors.parent.get(slot))
    }
}
