//! Keeps track of which actors there are, which of them run, and which are due to start or to be removed.

use super::Stage;
use super::actors::{ROOT, Slot, flag};
use crate::scene::{DefId, MOST_ACTORS, MOST_VALUES, STAGE, too_many_actors};
use crate::script::{ActorId, Failure, MOST_NESTING};
use crate::source::Name;
use crate::world::budget::Budget;

impl Stage {
    /// Passes `active` and `paused` down from an actor, and lines up those that now run for the first time.
    pub fn refresh(&mut self, budget: &mut Budget, top: Slot) {
        const BOTH: u32 = flag::PRESENT | flag::RUNNING;
        let mut next = Some(top);
        while let Some(slot) = next {
            let actors = &mut self.actors;
            let own = actors.flags.get(slot);
            let mut inherited =
                if slot == ROOT { BOTH } else { actors.flags.get(actors.parent.get(slot)) & BOTH };
            if own & (flag::INACTIVE | flag::DOOMED) != 0 {
                inherited = 0;
            } else if own & flag::PAUSED != 0 {
                inherited &= flag::PRESENT;
            }
            let (was_running, is_running) = (own & flag::RUNNING != 0, inherited & flag::RUNNING != 0);
            let mut flags = own & !BOTH | inherited;
            if was_running != is_running {
                // A second switch in one tick undoes the first.
                flags ^= flag::SWITCHED;
                actors.switches.ring(slot);
            }
            if (own ^ flags) & flag::PRESENT != 0 {
                actors.position.changes().note(slot);
                self.presence_changes += 1;
            }
            actors.flags.set(slot, flags);
            if is_running && !was_running && own & flag::STARTED == 0 {
                self.newborn.push(actors.id(slot));
            }
            next = actors.after(slot, top);
            budget.tally();
        }
    }

    /// Has an actor and its descendants removed at the end of the tick. The stage stays.
    pub fn destroy(&mut self, budget: &mut Budget, slot: Slot) {
        if slot != ROOT && !self.actors.is(slot, flag::DOOMED) {
            self.actors.mark(slot, flag::DOOMED, true);
            self.refresh(budget, slot);
            self.doomed.push(self.actors.id(slot));
        }
    }

    /// Notes that the tree has changed in any way.
    pub fn note_tree_change(&mut self) {
        self.listeners.forget();
        self.actors.position.changes().note_all();
        self.note_count_change();
    }

    /// Notes that an actor has come or gone, and the others have kept their order.
    fn note_count_change(&mut self) {
        self.is_reordered = false;
        self.version += 1;
    }

    /// Frees the slot of an actor that is out of the tree.
    pub fn release(&mut self, slot: Slot) {
        while let Some((&child, _)) = self.declared_in_copies.range((slot, 0)..=(slot, DefId::MAX)).next() {
            self.declared_in_copies.remove(&child);
        }
        self.actors.release(slot);
        self.note_count_change();
    }

    /// Lists the actors in tree order again, if any have come or gone.
    pub fn reorder(&mut self) {
        if self.is_reordered {
            return;
        }
        self.is_reordered = true;
        self.order.clear();
        self.order.extend(self.actors.subtree(ROOT));
        let (scene, actors) = (&self.scene, &self.actors);
        let watches = |slot: &&Slot| {
            scene.definition(actors.definition.get(**slot)).is_watched() && !actors.is(**slot, flag::ASLEEP)
        };
        self.watchers_version += 1;
        self.watchers.clear();
        self.watchers.extend(self.order.iter().filter(watches));
        if self.uses_interface() {
            self.list_interface_actors();
        }
    }

    /// Whether an actor takes part in the game: it is active, and not about to be removed.
    #[inline]
    pub fn is_present(&self, slot: Slot) -> bool {
        self.actors.is(slot, flag::PRESENT)
    }

    /// Fails if so many more children of `parent` would pass a limit.
    pub fn check_actor_limits(&self, parent: Slot, more: usize) -> Result<(), Failure> {
        let actors = (self.actors.len() - 1).saturating_add(more);
        if actors > MOST_ACTORS || self.weight > MOST_VALUES {
            return Err(too_many_actors(actors));
        }
        if self.actors.lineage(parent).count() > MOST_NESTING {
            let message = format!("actors nest deeper than the limit of {MOST_NESTING}");
            return Err(Failure::new(message, "give the copy a `parent` further up"));
        }
        Ok(())
    }

    /// Whether an actor runs and has had its `start`.
    #[inline]
    pub fn is_under_way(&self, slot: Slot) -> bool {
        const BOTH: u32 = flag::RUNNING | flag::STARTED;
        self.actors.flags.get(slot) & BOTH == BOTH
    }

    /// Whether an actor is `top` or a descendant of it.
    pub fn is_within(&self, slot: Slot, top: Slot) -> bool {
        self.actors.lineage(slot).any(|above| above == top)
    }

    /// Whether one of two actors is an ancestor of the other.
    pub fn are_related(&self, one: Slot, other: Slot) -> bool {
        self.is_within(one, other) || self.is_within(other, one)
    }

    /// The stage and all actors in tree order, as of the last [`Self::reorder`].
    #[inline]
    pub fn order(&self) -> &[Slot] {
        &self.order
    }

    /// Those of [`Self::order`] that have handlers, live keys or lists to follow, and are awake.
    #[inline]
    pub fn watchers(&self) -> &[Slot] {
        &self.watchers
    }

    /// A number that changes whenever [`Self::watchers`] may have.
    pub fn watchers_version(&self) -> u64 {
        self.watchers_version
    }

    /// A number that changes whenever a name or an id may have come to mean another actor, or one that sleeps.
    #[inline]
    pub fn tree_version(&self) -> u64 {
        // A name from a map gives way to an active actor of that name.
        let switches = if self.map_names.is_empty() { 0 } else { self.presence_changes };
        self.version + self.watchers_version + switches
    }

    /// A number that changes whenever actors come or go, or change their tags, `solid` or `body`.
    pub fn version(&self) -> u64 {
        self.version
    }

    /// Notes that an actor's `tags`, `solid` or `body` has changed.
    pub fn note_tag_change(&mut self) {
        self.actors.position.changes().note_all();
        self.version += 1;
    }

    /// The sum of the weights of all actors' definitions.
    pub fn weight(&self) -> usize {
        self.weight
    }

    pub fn recount_weight(&mut self) {
        self.weight = self.subtree_weight(ROOT);
    }

    fn subtree_weight(&self, top: Slot) -> usize {
        self.actors.subtree(top).map(|slot| self.definition(slot).weight()).sum()
    }

    /// Puts a new actor in the tree, with no vars or keys yet. `copy` is its `#n`.
    pub fn add_actor(&mut self, id: DefId, parent: Slot, copy: u32, index: u32) -> Slot {
        let slot = self.actors.take();
        if id != STAGE {
            self.actors.attach(slot, parent);
        }
        self.actors.flags.set(slot, flag::ALIVE);
        self.actors.definition.set(slot, id);
        self.actors.copy.set(slot, copy);
        self.actors.index.set(slot, index);
        slot
    }

    /// Counts an actor from [`Self::add_actor`] once it has its keys.
    pub fn count_actor(&mut self, slot: Slot) {
        self.weight += self.definition(slot).weight();
        self.count_listener(slot, true);
        if self.uses_interface() {
            self.actors.mark(slot, flag::INTERFACE, self.shared_keys(slot).interface().is_some());
            self.note_layout_change(slot);
        }
        self.note_count_change();
    }

    /// Takes a subtree out of the tree. Its slots are still in use.
    pub fn remove_from_tree(&mut self, top: Slot) {
        self.weight -= self.subtree_weight(top);
        let mut next = Some(top);
        while let Some(slot) = next {
            self.count_listener(slot, false);
            next = self.actors.after(slot, top);
        }
        self.note_layout_change(self.actors.parent.get(top));
        self.actors.detach(top);
    }

    /// Has a declared actor's parent remember that it was destroyed, so that a reload does not bring it back.
    pub fn note_lost(&mut self, slot: Slot) {
        let mark = lost_mark(self.definition(slot).word.name, self.actors.index.get(slot));
        let parent = self.declared_parent(slot);
        self.actors.lost.at_mut(parent).push(mark);
    }

    pub fn has_newborn(&self) -> bool {
        !self.newborn.is_empty()
    }

    /// Takes the actors whose `start` is due, and marks them as started. [`Self::recycle_newborn`] follows.
    pub fn take_newborn(&mut self) -> Vec<ActorId> {
        let mut due = std::mem::take(&mut self.newborn);
        due.retain(|&id| {
            let is_due = self.actors.find(id).is_some()
                && self.actors.flags.get(id.slot) & (flag::RUNNING | flag::STARTED) == flag::RUNNING;
            if is_due {
                self.actors.mark(id.slot, flag::STARTED, true);
            }
            is_due
        });
        due
    }

    /// Takes the list back for its memory, so that a tick allocates nothing.
    pub fn recycle_newborn(&mut self, mut list: Vec<ActorId>) {
        list.clear();
        list.append(&mut self.newborn);
        self.newborn = list;
    }

    /// The actors to remove at the end of the tick, in the order in which they were destroyed.
    pub fn doomed(&self) -> &[ActorId] {
        &self.doomed
    }

    /// Forgets the first `count` of [`Self::doomed`], which have been removed.
    pub fn forget_doomed(&mut self, count: usize) {
        self.doomed.drain(..count);
    }
}

/// How a parent remembers a declared child that was destroyed.
pub fn lost_mark(name: Name, index: u32) -> Name {
    name.child(Name(u64::from(index)))
}
