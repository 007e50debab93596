//! Makes a world, and actors from their definitions.

use std::sync::Arc;

use super::{Actors, Global, Input, NONE, ROOT, SharedKeys, Slot, Steps, World, flag};
use crate::scene::{DefId, Key, MOST_ACTORS, MOST_VALUES, STAGE, Scene, Target, too_many_actors};
use crate::script::{Failure, Kind, MOST_NESTING, Value};

impl World {
    /// A scene with no stage yet.
    pub(super) fn empty(scene: Arc<Scene>, steps: &Steps, seed: u64) -> Self {
        let global = |(word, _): &(crate::syntax::Word, _)| Global {
            word: word.clone(),
            value: Value::None,
            is_pending: true,
        };
        Self {
            library: scene.library.clone(),
            seed,
            tick: 0,
            input: Input::default(),
            actors: Actors::new(),
            globals: scene.globals.iter().map(global).collect(),
            effects: Vec::new(),
            journey: Default::default(),
            time_shift: 0.0,
            global_places: scene
                .globals
                .iter()
                .enumerate()
                .map(|(place, (word, _))| (word.name, place))
                .collect(),
            order: Vec::new(),
            watchers: Vec::new(),
            listeners: 0,
            is_reordered: false,
            declared: vec![None; scene.definitions.len()],
            looks: vec![None; scene.definitions.len()],
            serials: Default::default(),
            tagged: Default::default(),
            weight: 0,
            newborn: Vec::new(),
            doomed: Vec::new(),
            scripts: super::runner::Scripts::new(steps),
            events: Default::default(),
            physics: Default::default(),
            animation: Default::default(),
            budget: Default::default(),
            hoard: Default::default(),
            limbo: Default::default(),
            maps: Default::default(),
            stand_in: Default::default(),
            camera: Default::default(),
            computing: Vec::new(),
            overflow: Default::default(),
            reported: Vec::new(),
            stack: Vec::new(),
            scratch: String::new(),
            polled: Vec::new(),
            scene,
        }
    }

    /// Makes the stage and its actors, which have no computed values yet and have not run.
    pub(super) fn set_stage(&mut self) {
        let stage = self.make(STAGE, ROOT, NONE, NONE);
        self.populate(stage);
    }

    /// Brings a scene to tick 0: every `start` and every script runs for zero time.
    pub(super) fn begin(&mut self, arrival: &super::Arrival) {
        self.furnish_maps(ROOT);
        let settling = self.restore(arrival);
        self.refresh(ROOT);
        self.compute_globals();
        self.compute_subtree(ROOT);
        self.complete_arrival(arrival, settling);
        self.aim_camera();
        self.conclude_tick();
        self.newborn.shrink_to_fit();
        self.order.shrink_to_fit();
        self.actors.pending = Default::default();
        self.actors.shrink_to_fit();
        self.scripts.shrink_to_fit();
    }

    /// One actor with its constant keys and no children. `copy` is its `#n`.
    pub(super) fn make(&mut self, id: DefId, parent: Slot, copy: u32, index: u32) -> Slot {
        let scene = self.scene.clone();
        let definition = scene.definition(id);
        let slot = self.actors.take();
        if id != STAGE {
            self.actors.attach(slot, parent);
        }
        self.actors.flags.set(slot, flag::ALIVE);
        self.actors.definition.set(slot, id);
        self.actors.copy.set(slot, copy);
        self.actors.index.set(slot, index);
        *self.actors.shared_keys.at_mut(slot) = Some(self.declared_keys(id));
        self.look_changed(slot);
        if !definition.vars.is_empty() {
            self.actors.vars.at_mut(slot).resize(definition.vars.len(), Value::None);
        }
        for binding in definition.constants.iter().map(|&binding| scene.binding(binding)) {
            match (binding.target, binding.expr.as_constant()) {
                (Target::Key(key), _) if !key.is_column() => {}
                (Target::Wear(_), _) => {}
                // A constant has been checked, so it cannot fail.
                (_, value) => _ = self.declare(slot, binding, value.cloned().unwrap_or_default()),
            }
        }
        (0..definition.computed.len()).for_each(|at| self.make_pending(slot, at));
        self.weight += definition.weight();
        self.note_tree_change();
        slot
    }

    /// The shared keys that a definition's actors start with.
    pub(super) fn declared_keys(&mut self, id: DefId) -> Arc<SharedKeys> {
        let scene = self.scene.clone();
        let definition = scene.definition(id);
        if let Some(keys) = &self.looks[definition.twin as usize] {
            return keys.clone();
        }
        let mut keys = if id == STAGE { SharedKeys::for_stage() } else { SharedKeys::default() };
        keys.look.is_round = definition.is_round;
        keys.look.wardrobe.fit(definition.rig.clone());
        keys.put(Key::Image, definition.portrait.clone().map(Value::Text));
        for binding in definition.constants.iter().map(|&binding| scene.binding(binding)) {
            if let Target::Key(key) = binding.target
                && !key.is_column()
            {
                keys.put(key, binding.expr.as_constant().cloned());
            } else if let (Target::Wear(name), Some(Value::Text(item))) =
                (binding.target, binding.expr.as_constant())
            {
                keys.look.wardrobe.put(name, Arc::default, Some(item.clone()));
            }
        }
        self.resolve_keys(&mut keys, None, definition.word.span);
        self.looks[definition.twin as usize].insert(Arc::new(keys)).clone()
    }

    /// Makes the children that an actor's definition declares, and theirs.
    pub(super) fn populate(&mut self, parent: Slot) {
        let scene = self.scene.clone();
        for id in scene.children(self.actors.definition.get(parent)) {
            let count = self.count_of(id, parent);
            for index in 0..count.unwrap_or(1) {
                if self.make_declared(id, parent, count.map(|_| index)).is_none() {
                    return;
                }
            }
        }
    }

    /// One declared actor with its descendants, if the limits leave room.
    pub(super) fn make_declared(&mut self, id: DefId, parent: Slot, index: Option<u32>) -> Option<Slot> {
        if let Err(failure) = self.check_room(parent, 1) {
            self.report(failure.at(self.scene.definition(id).word.span));
            return None;
        }
        let slot = self.make(id, parent, index.unwrap_or(NONE), index.unwrap_or(NONE));
        self.note_declared(slot);
        self.populate(slot);
        Some(slot)
    }

    pub(super) fn note_declared(&mut self, slot: Slot) {
        let copy = self.actors.copy.get(slot);
        if copy != NONE {
            let serial = self.serials.entry(self.definition(slot).path).or_default();
            *serial = (copy + 1).max(*serial);
        } else if self.actors.lineage(slot).all(|slot| self.actors.copy.get(slot) == NONE) {
            self.declared[self.actors.definition.get(slot) as usize] = Some(self.actors.id(slot));
        }
    }

    /// Fails if so many more children of `parent` would pass a limit.
    pub(super) fn check_room(&self, parent: Slot, more: usize) -> Result<(), Failure> {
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

    /// The fewest actors that so many copies come to, so that too many are refused before any is made.
    pub(super) fn least_of(&self, id: DefId, copies: usize) -> usize {
        if copies > 1 { copies.saturating_mul(self.scene.least_actors(id)) } else { copies }
    }

    /// A definition's `count`, worked out by the parent, if it has one.
    pub(super) fn count_of(&mut self, id: DefId, parent: Slot) -> Option<u32> {
        let scene = self.scene.clone();
        let binding = scene.binding(scene.definition(id).count?);
        let count = self.start_value(parent, binding).and_then(|count| Kind::Count.coerce(count)?.number());
        let checked = count.and_then(|count| {
            let actors = self.least_of(id, count as usize);
            if actors > MOST_ACTORS { Err(too_many_actors(actors)) } else { Ok(count as u32) }
        });
        Some(checked.unwrap_or_else(|failure| {
            self.report(failure.at(binding.expr.span));
            0
        }))
    }

    pub(super) fn compute_subtree(&mut self, top: Slot) {
        let mut next = Some(top);
        while let Some(slot) = next {
            if self.actors.pending.get(slot) != 0 {
                self.compute_all(slot);
            }
            next = self.actors.after(slot, top);
        }
    }
}
