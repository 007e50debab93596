//! Keeps the copies of a section with `for` in step with its list.
//!
//! When the list changes, each new item is matched with an old one, and takes over its copy with all its state. Equal
//! items match first. Then records do that have the same identity, so that a hero who has lost a hit point is still
//! that hero. Items left without a copy get a new one, and copies left without an item are destroyed.

use std::collections::VecDeque;

use super::Spawner;
use crate::scene::{Binding, DefId, too_many_actors};
use crate::script::operators::members;
use crate::script::{ActorId, Failure, Value};
use crate::source::{Name, NameMap};

use crate::world::stage::{NOBODY, Slot};

/// The fields by which a record is known, in the order in which they count. Without any, its first field does.
const IDENTITY_FIELDS: [&str; 6] = ["id", "編號", "编号", "name", "名稱", "名称"];

impl Spawner<'_> {
    /// Makes the copies for the lists in a subtree that have not been evaluated yet.
    pub fn start_lists(&mut self, top: Slot) {
        let mut next = Some(top).filter(|_| self.sim.stage.scene.interface.has_lists);
        while let Some(slot) = next {
            self.follow(slot, false);
            next = self.sim.stage.actors.after(slot, top);
        }
    }

    /// Brings the copies among an actor's children up to date.
    pub fn follow_lists(&mut self, parent: Slot) {
        if self.sim.stage.is_present(parent) {
            self.follow(parent, true);
        }
    }

    fn follow(&mut self, parent: Slot, follows_changes: bool) {
        if self.sim.stage.definition(parent).lists.is_empty() {
            return;
        }
        let scene = self.sim.stage.scene.clone();
        for &id in &scene.definition(self.sim.stage.actors.definition.get(parent)).lists {
            let Some(binding) = scene.definition(id).list.map(|list| scene.binding(list)) else { continue };
            if self.sim.stage.followed_list(parent, id).is_evaluated && !(follows_changes && binding.live) {
                continue;
            }
            let spent = self.sim.budget.suspend_run();
            self.sim.budget.begin_run();
            // A prototype's list may well make no sense until it is spawned.
            if let Err(failure) = self.follow_list(parent, id, binding)
                && self.sim.stage.is_present(parent)
                && !failure.is_absent()
            {
                self.sim.effects.report(failure.at(binding.expr.span));
            }
            self.sim.budget.resume_run(spent);
        }
    }

    fn follow_list(&mut self, parent: Slot, id: DefId, binding: &Binding) -> Result<(), Failure> {
        let inputs = self.evaluator().inputs_of(&binding.expr, parent);
        let state = self.sim.stage.followed_list(parent, id);
        if let (true, Some(old), Some(new)) = (state.is_evaluated, &state.inputs, &inputs)
            && old.len() == new.len()
            && old.iter().zip(new).all(|(old, new)| old.is_identical(new))
        {
            return Ok(());
        }
        let list = self.evaluator().start_value(parent, binding)?;
        let items = if list == Value::None { Default::default() } else { members(&list)? };
        let entries = &self.sim.stage.followed_list(parent, id).entries;
        let is_same = entries.len() == items.len()
            && entries.iter().zip(items.iter()).all(|((old, _), new)| is_equal(old, new));
        if !is_same {
            self.replace_items(parent, id, &items)?;
        }
        // An actor's keys may change while the value that names it stays the same.
        let inputs = inputs.filter(|inputs| !inputs.iter().any(holds_actor));
        let state = self.sim.stage.followed_list(parent, id);
        (state.is_evaluated, state.inputs) = (true, inputs);
        Ok(())
    }

    fn replace_items(&mut self, parent: Slot, id: DefId, items: &[Value]) -> Result<(), Failure> {
        let (copies, dropped) = match_items(&self.sim.stage.followed_list(parent, id).entries, items);
        let missing = copies.iter().filter(|copy| copy.is_none()).count();
        self.sim
            .stage
            .check_actor_limits(parent, self.least_of(id, missing.saturating_sub(dropped.len())))?;
        let mut has_moved = missing > 0 || !dropped.is_empty();
        for slot in
            dropped.into_iter().filter_map(|copy| self.sim.stage.actors.find(copy)).collect::<Vec<_>>()
        {
            self.sim.stage.destroy(&mut self.sim.budget, slot);
        }
        let (mut entries, mut made) = (Vec::with_capacity(items.len()), Vec::new());
        for ((index, item), copy) in (0..).zip(items).zip(copies) {
            let copy = match copy {
                Some(copy) => copy,
                None => {
                    let Some(slot) = self.make_listed(id, parent, index, item.clone()) else {
                        let failure = too_many_actors(self.sim.stage.actors.len());
                        self.sim.effects.report(failure.at(self.sim.stage.scene.definition(id).word.span));
                        entries.push((item.clone(), NOBODY));
                        continue;
                    };
                    made.push(slot);
                    self.sim.stage.actors.id(slot)
                }
            };
            let actors = &mut self.sim.stage.actors;
            if let Some(slot) = actors.find(copy) {
                has_moved |= actors.index.get(slot) != index;
                actors.copy.set(slot, index);
                actors.index.set(slot, index);
                *actors.item.at_mut(slot) = Some(item.clone());
            }
            entries.push((item.clone(), copy));
        }
        self.sim.stage.followed_list(parent, id).entries = entries;
        if has_moved {
            self.sim.stage.order_copies(parent, id);
        }
        for &slot in &made {
            self.sim.stage.refresh(&mut self.sim.budget, slot);
        }
        for slot in made {
            self.start_lists(slot);
            self.evaluator().compute_subtree(slot);
        }
        Ok(())
    }

    /// The copy for one item, with its descendants, if the limits allow. It has no computed values yet.
    pub fn make_listed(&mut self, id: DefId, parent: Slot, index: u32, item: Value) -> Option<Slot> {
        self.sim.stage.check_actor_limits(parent, 1).ok()?;
        let slot = self.make(id, parent, index, index);
        // A `count` among its children may ask for the item.
        *self.sim.stage.actors.item.at_mut(slot) = Some(item);
        self.sim.stage.note_declared(slot);
        self.populate(slot);
        Some(slot)
    }
}

fn is_equal(one: &Value, other: &Value) -> bool {
    one.is_identical(other) || one == other
}

fn holds_actor(value: &Value) -> bool {
    match value {
        Value::Actor(_) => true,
        Value::Record(record) => record.values().iter().any(holds_actor),
        other => other.items().iter().any(holds_actor),
    }
}

/// What tells a record from the others of its list, though its other fields change.
fn identity(item: &Value) -> Option<&Value> {
    let record = item.as_record()?;
    IDENTITY_FIELDS.iter().find_map(|field| record.field(Name::exact(field))).or(record.values().first())
}

fn itself(item: &Value) -> Option<&Value> {
    Some(item)
}

/// For each new item the copy that it takes over, if any; and the copies that are left.
fn match_items(old: &[(Value, ActorId)], new: &[Value]) -> (Vec<Option<ActorId>>, Vec<ActorId>) {
    let mut copies: Vec<Option<ActorId>> = vec![None; new.len()];
    let mut is_taken = vec![false; old.len()];
    // Most changes leave the start as it is, and that needs no hashing.
    for (at, _) in old.iter().zip(new).enumerate().take_while(|(_, ((old, _), new))| is_equal(old, new)) {
        (copies[at], is_taken[at]) = (Some(old[at].1), true);
    }
    for mark_of in [itself, identity] {
        let mut waiting: NameMap<VecDeque<usize>> = NameMap::default();
        for at in (0..old.len()).filter(|&at| !is_taken[at]) {
            if let Some(mark) = mark_of(&old[at].0) {
                waiting.entry(Name(mark.fingerprint())).or_default().push_back(at);
            }
        }
        for (item, copy) in new.iter().zip(&mut copies).filter(|(_, copy)| copy.is_none()) {
            let Some(mark) = mark_of(item) else { continue };
            let Some(candidates) = waiting.get_mut(&Name(mark.fingerprint())) else { continue };
            let is_match = |at: &mut usize| mark_of(&old[*at].0).is_some_and(|old| is_equal(old, mark));
            if let Some(at) = candidates.pop_front_if(is_match) {
                (*copy, is_taken[at]) = (Some(old[at].1), true);
            }
        }
    }
    let dropped = old.iter().zip(is_taken).filter(|(_, is_taken)| !is_taken).map(|((_, copy), _)| *copy);
    (copies, dropped.collect())
}
