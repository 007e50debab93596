//! Applies to one actor what an edit has changed in its definition.

use super::Merge;
use crate::math::Vec2;
use crate::scene::{Binding, DefId, Definition, Key, Scene, Target};
use crate::script::Value;
use crate::world::runner::Errand;
use crate::world::{NONE, Slot, World, flag};

impl World {
    /// Gives the actors whose scripts must start again, each with what `run` had given it if that is what changed.
    pub(super) fn merge_actors(&mut self, merge: &Merge) -> Vec<(Slot, Option<Errand>)> {
        // Every actor's vars must be where its definition says before any expression reads them.
        for (slot, old, was) in &merge.kept {
            self.rearrange(*slot, old, *was);
        }
        let mut restarts = Vec::new();
        for (slot, old, was) in &merge.kept {
            self.merge_keys(*slot, old, old.definition(*was));
            self.merge_runs(merge, *slot, old, old.definition(*was));
            let script = self.actors.script.get(*slot);
            let is_same = old.script_print(*was) == merge.new.script_print(self.actors.definition.get(*slot));
            let errand = self.errand(*slot, old).filter(|_| is_same);
            if !(is_same && self.relink(script, &|node| merge.node(old, node))) {
                self.scripts.close(script);
                self.actors.script.set(*slot, NONE);
                restarts.push((*slot, errand));
            }
        }
        restarts
    }

    /// Moves an actor's vars and what its handlers remember to their new places.
    fn rearrange(&mut self, slot: Slot, old: &Scene, was: DefId) {
        let (new, id) = (self.scene.clone(), self.actors.definition.get(slot));
        let (before, now) = (old.definition(was), new.definition(id));
        if !before.vars.iter().map(|var| var.name).eq(now.vars.iter().map(|var| var.name)) {
            let values = self.actors.vars.at(slot);
            let moved =
                now.vars.iter().map(|var| before.var(var.name).map_or(Value::None, |at| values[at].clone()));
            *self.actors.vars.at_mut(slot) = moved.collect();
        }
        self.carry_memory(slot, &self.actors.memory.at(slot).clone(), old, was);
    }

    /// Constants are applied here. Changed expressions are left pending, to be worked out with those of
    /// the new actors.
    fn merge_keys(&mut self, slot: Slot, old: &Scene, was: &Definition) {
        let new = self.scene.clone();
        let now = new.definition(self.actors.definition.get(slot));
        if was.rig.as_ref().map(|rig| rig.print) != now.rig.as_ref().map(|rig| rig.print) {
            self.change_look(slot, now.word.span, |look| look.wardrobe.fit(now.rig.clone()));
        }
        let summary = |binding: &Binding| (binding.target, binding.print, binding.live);
        let before = was.bindings().map(|id| summary(old.binding(id)));
        let after = now.bindings().map(|id| summary(new.binding(id)));
        if before.clone().eq(after.clone()) && (was.is_round, &was.portrait) == (now.is_round, &now.portrait)
        {
            return;
        }
        let (before, after): (std::collections::HashSet<_>, std::collections::HashSet<_>) =
            (before.collect(), after.collect());
        let mut changed: Vec<Target> =
            before.symmetric_difference(&after).map(|&(target, ..)| target).collect();
        changed.sort_unstable();
        changed.extend((was.portrait != now.portrait).then_some(Target::Key(Key::Image)));
        // A spawned copy is active whatever its prototype is, and keeps what it was given.
        changed
            .retain(|&target| !(self.actors.is(slot, flag::SPAWNED) && target == Target::Key(Key::Active)));
        changed.retain(|&target| !self.actors.gifts.at(slot).iter().any(|gift| gift.overlaps(target)));
        // A place in braces has moved on since it was first worked out, and the shift starts from where it is now.
        for live in
            was.bindings().map(|id| old.binding(id)).filter(|it| it.live && changed.contains(&it.target))
        {
            let (home, now) = (self.actors.home.get(slot), self.actors.position.get(slot));
            let along = |axis: Key, now: f64, home: f64| {
                if live.target.overlaps(Target::Key(axis)) { now } else { home }
            };
            self.actors.home.set(slot, Vec2::new(along(Key::X, now.x, home.x), along(Key::Y, now.y, home.y)));
        }
        for target in &changed {
            match *target {
                Target::Key(Key::Position) => {
                    self.move_home(slot, Key::Position, &Value::Vector(Default::default()))
                }
                Target::Key(axis @ (Key::X | Key::Y)) => self.move_home(slot, axis, &Value::Number(0.0)),
                Target::Key(key) => self.unset_key(slot, key),
                Target::Wear(name) => self
                    .change_look(slot, now.word.span, |look| look.wardrobe.put(name, Default::default, None)),
                Target::Var(_) => {}
            }
        }
        if was.is_round != now.is_round
            || now.portrait.is_some() && changed.contains(&Target::Key(Key::Image))
        {
            self.change_shared_keys(slot, now.word.span, |keys| {
                keys.look.is_round = now.is_round;
                if let Some(portrait) = &now.portrait {
                    keys.put(Key::Image, Some(Value::Text(portrait.clone())));
                }
            });
        }
        let is_changed = |binding: &Binding| changed.iter().any(|target| target.overlaps(binding.target));
        for binding in now.constants.iter().map(|&id| new.binding(id)).filter(|binding| is_changed(binding)) {
            self.compute_or_report(slot, binding);
        }
        for (at, binding) in now.computed.iter().map(|&id| new.binding(id)).enumerate() {
            if is_changed(binding) {
                self.make_pending(slot, at);
            }
        }
    }

    /// Lets the handlers under way go on, but for those that have changed.
    fn merge_runs(&mut self, merge: &Merge, slot: Slot, old: &Scene, was: &Definition) {
        let find = |node| merge.node(old, node);
        if !self.actors.runs.at(slot).is_empty() {
            let mut runs = std::mem::take(self.actors.runs.at_mut(slot));
            runs.retain(|run| {
                let print = |scene: &Scene, definition: &Definition| {
                    let mut handlers = definition.handlers.iter().map(|&at| &scene.handlers[at as usize]);
                    handlers
                        .find(|handler| handler.id == run.handler)
                        .map(|handler| scene.code.unit(handler.unit).print)
                };
                let is_handled = print(old, was) == print(&merge.new, self.definition(slot));
                let goes_on = is_handled && self.relink(run.frame, &find);
                self.scripts.close(if goes_on { NONE } else { run.frame });
                goes_on
            });
            *self.actors.runs.at_mut(slot) = runs;
        }
    }

    /// Starts a changed script again: from the declared place or, for a spawned copy or a traveller that
    /// has no place in this scene, where it stands.
    pub(super) fn restart(&mut self, slot: Slot, errand: Option<Errand>) {
        if !self.actors.is(slot, flag::SPAWNED) && !self.is_abroad(slot) {
            self.actors.position.set(slot, self.actors.home.get(slot));
        }
        if self.actors.is(slot, flag::STARTED) || errand.is_some() {
            self.begin_again(slot, errand);
        }
    }
}
