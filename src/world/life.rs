//! Starts, pauses and removes actors, and keeps the list of those that there are.

use super::events::Event;
use super::{NONE, ROOT, Slot, World, flag};
use crate::script::EventKind;
use crate::source::Name;

impl World {
    /// Passes `active` and `paused` down from an actor, and lines up those that now run for the first time.
    pub(super) fn refresh(&mut self, top: Slot) {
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
            let switched = if (own ^ inherited) & flag::RUNNING != 0 { flag::SWITCHED } else { 0 };
            actors.flags.set(slot, (own & !BOTH | inherited) ^ switched);
            if inherited & !own & flag::RUNNING != 0 && own & flag::STARTED == 0 {
                self.newborn.push(actors.id(slot));
            }
            next = actors.after(slot, top);
            self.budget.tally();
        }
    }

    /// Runs `start` and the script, for zero time, of the actors that have not run before.
    pub(super) fn start_newborn(&mut self) {
        let mut due = std::mem::take(&mut self.newborn);
        due.retain(|&id| {
            let is_due = self.actors.find(id).is_some()
                && self.actors.flags.get(id.slot) & (flag::RUNNING | flag::STARTED) == flag::RUNNING;
            if is_due {
                self.actors.mark(id.slot, flag::STARTED, true);
            }
            is_due
        });
        for id in &due {
            self.furnish_if_due(id.slot);
        }
        for id in &due {
            self.deliver(id.slot, &Event::to(*id, EventKind::Start));
        }
        for id in &due {
            // `run` may have given it a script already, in a `start` handler or while it was inactive.
            if !self.actors.is(id.slot, flag::DOOMED | flag::REPLACED)
                && self.actors.script.get(id.slot) == NONE
            {
                self.start_script(id.slot);
            }
        }
        due.clear();
        due.append(&mut self.newborn);
        self.newborn = due;
    }

    /// Has an actor and its descendants removed at the end of the tick. The stage stays.
    pub fn destroy(&mut self, slot: Slot) {
        if slot != ROOT && !self.actors.is(slot, flag::DOOMED) {
            self.actors.mark(slot, flag::DOOMED, true);
            self.refresh(slot);
            self.doomed.push(self.actors.id(slot));
        }
    }

    /// Runs the `destroy` handlers of the actors doomed so far, and removes them.
    pub(super) fn remove_doomed(&mut self) {
        let count = self.doomed.len();
        if count > 0 {
            self.leave_doomed();
        }
        for at in 0..count {
            let Some(top) = self.actors.find(self.doomed[at]) else { continue };
            let mut next = Some(top);
            while let Some(slot) = next {
                if self.actors.is(slot, flag::STARTED) {
                    self.actors.mark(slot, flag::STARTED, false);
                    self.deliver(slot, &Event::to(self.actors.id(slot), EventKind::Destroy));
                }
                next = self.actors.after(slot, top);
            }
        }
        // Those who hear an actor's last message may still ask after it, as `other`.
        if count > 0 && self.events.are_waiting() {
            self.start_newborn();
            self.deliver_events();
        }
        for at in 0..count {
            let Some(top) = self.actors.find(self.doomed[at]) else { continue };
            if !self.actors.is(top, flag::SPAWNED) {
                let (parent, mark) = (
                    self.actors.parent.get(top),
                    lost_mark(self.definition(top).word.name, self.actors.index.get(top)),
                );
                self.actors.lost.at_mut(parent).push(mark);
            }
            self.note_gone(top);
            self.weight -= self.actors.subtree(top).map(|slot| self.definition(slot).weight()).sum::<usize>();
            self.actors.detach(top);
            self.release(top);
        }
        self.doomed.drain(..count);
    }

    /// Frees a subtree that is out of the tree.
    pub(super) fn release(&mut self, slot: Slot) {
        let mut child = self.actors.first_child.get(slot);
        while child != NONE {
            let next = self.actors.next.get(child);
            self.release(child);
            child = next;
        }
        self.stop_scripts(slot);
        self.actors.release(slot);
        self.note_tree_change();
    }

    pub(super) fn note_tree_change(&mut self) {
        self.is_reordered = false;
        self.tagged.invalidate();
    }

    /// Lists the actors in tree order again, if any have come or gone.
    pub(super) fn reorder(&mut self) {
        if std::mem::replace(&mut self.is_reordered, true) {
            return;
        }
        self.order.clear();
        self.order.extend(self.actors.subtree(ROOT));
        let (scene, actors) = (&self.scene, &self.actors);
        let watches = |slot: &&Slot| {
            let definition = scene.definition(actors.definition.get(**slot));
            definition.is_live || !definition.handlers.is_empty()
        };
        self.watchers.clear();
        self.watchers.extend(self.order.iter().filter(watches));
        let listens = |slot: &&Slot| {
            scene
                .handlers_of(actors.definition.get(**slot))
                .any(|handler| handler.trigger.kind == EventKind::Message)
        };
        self.listeners = self.watchers.iter().filter(listens).count();
    }
}

/// How a parent remembers a declared child that was destroyed.
pub(super) fn lost_mark(name: Name, index: u32) -> Name {
    name.child(Name(u64::from(index)))
}
