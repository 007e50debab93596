//! Makes actors from their definitions, with the children that those declare.

use super::Spawner;
use crate::scene::{DefId, MOST_ACTORS, STAGE, Target, too_many_actors};
use crate::script::{Kind, Value};
use crate::world::stage::{NONE, ROOT, Slot};

impl Spawner<'_> {
    /// Makes the stage and its actors, which have no computed values yet and have not run.
    pub fn set_stage(&mut self) {
        let stage = self.make(STAGE, ROOT, NONE, NONE);
        self.populate(stage);
    }

    /// One actor with its constant keys and no children. `copy` is its `#n`.
    pub fn make(&mut self, id: DefId, parent: Slot, copy: u32, index: u32) -> Slot {
        let scene = self.sim.stage.scene.clone();
        let definition = scene.definition(id);
        let slot = self.sim.stage.add_actor(id, parent, copy, index);
        let keys = self.sim.stage.declared_keys(&mut self.sim.effects, id);
        *self.sim.stage.actors.shared_keys.at_mut(slot) = Some(keys);
        self.sim.animation.look_changed(&mut self.sim.stage, slot);
        if !definition.vars.is_empty() {
            self.sim.stage.actors.vars.at_mut(slot).resize(definition.vars.len(), Value::None);
        }
        for binding in definition.constants.iter().map(|&binding| scene.binding(binding)) {
            match (binding.target, binding.expr.as_constant()) {
                (Target::Key(key), _) if !key.is_column() => {}
                (Target::Wear(_), _) => {}
                // A constant has been checked, so it cannot fail.
                (_, value) => _ = self.evaluator().declare(slot, binding, value.cloned().unwrap_or_default()),
            }
        }
        (0..definition.computed.len()).for_each(|at| self.evaluator().make_pending(slot, at));
        self.sim.stage.count_actor(slot);
        slot
    }

    /// Makes the children that an actor's definition declares, and theirs.
    pub fn populate(&mut self, parent: Slot) {
        let scene = self.sim.stage.scene.clone();
        for id in scene.children(self.sim.stage.actors.definition.get(parent)) {
            // A list may name any actor, so its copies wait for `start_lists`.
            if scene.definition(id).list.is_some() {
                continue;
            }
            let count = self.count_of(id, parent);
            for index in 0..count.unwrap_or(1) {
                if self.make_declared(id, parent, count.map(|_| index)).is_none() {
                    return;
                }
            }
        }
    }

    /// One declared actor with its descendants, if the limits allow.
    pub fn make_declared(&mut self, id: DefId, parent: Slot, index: Option<u32>) -> Option<Slot> {
        if let Err(failure) = self.sim.stage.check_actor_limits(parent, 1) {
            self.sim.effects.report(failure.at(self.sim.stage.scene.definition(id).word.span));
            return None;
        }
        let slot = self.make(id, parent, index.unwrap_or(NONE), index.unwrap_or(NONE));
        self.sim.stage.note_declared(slot);
        self.populate(slot);
        Some(slot)
    }

    /// The fewest actors that so many copies come to, so that too many are refused before any is made.
    pub(super) fn least_of(&self, id: DefId, copies: usize) -> usize {
        if copies > 1 { copies.saturating_mul(self.sim.stage.scene.least_actors(id)) } else { copies }
    }

    /// A definition's `count`, worked out by the parent, if it has one.
    pub fn count_of(&mut self, id: DefId, parent: Slot) -> Option<u32> {
        let scene = self.sim.stage.scene.clone();
        let binding = scene.binding(scene.definition(id).count?);
        let count = self
            .evaluator()
            .start_value(parent, binding)
            .and_then(|count| Kind::Count.coerce(count)?.number());
        let checked = count.and_then(|count| {
            let actors = self.least_of(id, count as usize);
            if actors > MOST_ACTORS { Err(too_many_actors(actors)) } else { Ok(count as u32) }
        });
        Some(checked.unwrap_or_else(|failure| {
            self.sim.effects.report(failure.at(binding.expr.span));
            0
        }))
    }
}
