//! Applies to one actor what an edit has changed in its definition.

use std::collections::HashSet;

use super::Merge;
use crate::math::Vec2;
use crate::scene::{Binding, DefId, Definition, Key, Scene, Target};
use crate::script::Value;
use crate::world::runner::Runner;
use crate::world::stage::{Slot, Stage, flag};
use crate::world::triggers::Triggers;

impl Merge {
    /// Gives the actors that go on their new vars and keys.
    pub(super) fn merge_actors(&self, runner: &mut Runner<'_>, triggers: &mut Triggers) {
        // Every actor's vars must be where its definition says before any expression reads them.
        for (slot, old, was) in &self.kept {
            rearrange(&mut runner.sim.stage, triggers, *slot, old, *was);
        }
        for (slot, old, was) in &self.kept {
            merge_keys(runner, *slot, old, old.definition(*was));
        }
    }
}

/// Moves an actor's vars and what its handlers remember to their new places.
fn rearrange(stage: &mut Stage, triggers: &mut Triggers, slot: Slot, old: &Scene, was: DefId) {
    let (new, id) = (stage.scene.clone(), stage.actors.definition.get(slot));
    let (before, now) = (old.definition(was), new.definition(id));
    if !before.vars.iter().map(|var| var.name).eq(now.vars.iter().map(|var| var.name)) {
        let values = stage.actors.vars.at(slot);
        let moved =
            now.vars.iter().map(|var| before.var(var.name).map_or(Value::None, |at| values[at].clone()));
        *stage.actors.vars.at_mut(slot) = moved.collect();
    }
    let memory = triggers.memory_of(stage, slot).to_vec();
    triggers.carry_memory(stage, slot, &memory, old, was);
}

/// Constants are applied here. Changed expressions are left pending, to be worked out with those of
/// the new actors.
fn merge_keys(runner: &mut Runner<'_>, slot: Slot, old: &Scene, was: &Definition) {
    let new = runner.sim.stage.scene.clone();
    let now = new.definition(runner.sim.stage.actors.definition.get(slot));
    if was.rig.as_ref().map(|rig| rig.fingerprint) != now.rig.as_ref().map(|rig| rig.fingerprint) {
        runner.sim.change_look(slot, now.word.span, |look| look.wardrobe.fit(now.rig.clone()));
    }
    let summary = |binding: &Binding| (binding.target, binding.fingerprint, binding.live);
    let before = was.bindings().map(|id| summary(old.binding(id)));
    let after = now.bindings().map(|id| summary(new.binding(id)));
    if before.clone().eq(after.clone())
        && (was.is_round, &was.default_image) == (now.is_round, &now.default_image)
    {
        return;
    }
    let (before, after): (HashSet<_>, HashSet<_>) = (before.collect(), after.collect());
    let mut changed: Vec<Target> = before.symmetric_difference(&after).map(|&(target, ..)| target).collect();
    changed.sort_unstable();
    changed.extend((was.default_image != now.default_image).then_some(Target::Key(Key::Image)));
    // A spawned copy is active whatever its prototype is, and keeps what it was given.
    let actors = &mut runner.sim.stage.actors;
    changed.retain(|&target| !(actors.is(slot, flag::SPAWNED) && target == Target::Key(Key::Active)));
    changed.retain(|&target| !actors.overrides.at(slot).iter().any(|given| given.overlaps(target)));
    // A place in braces has moved on since it was first worked out, and the shift starts from where it is now.
    for live in was.bindings().map(|id| old.binding(id)).filter(|it| it.live && changed.contains(&it.target))
    {
        let (home, now) = (actors.home.get(slot), actors.position.get(slot));
        let along = |axis: Key, now: f64, home: f64| {
            if live.target.overlaps(Target::Key(axis)) { now } else { home }
        };
        actors.home.set(slot, Vec2::new(along(Key::X, now.x, home.x), along(Key::Y, now.y, home.y)));
    }
    for target in &changed {
        match *target {
            Target::Key(Key::Position) => {
                runner.sim.stage.move_home(slot, Key::Position, &Value::Vector(Default::default()))
            }
            Target::Key(axis @ (Key::X | Key::Y)) => {
                runner.sim.stage.move_home(slot, axis, &Value::Number(0.0))
            }
            Target::Key(key) => runner.sim.unset_key(slot, key),
            Target::Wear(name) => runner
                .sim
                .change_look(slot, now.word.span, |look| look.wardrobe.put(name, Default::default, None)),
            Target::Var(_) => {}
        }
    }
    if was.is_round != now.is_round
        || now.default_image.is_some() && changed.contains(&Target::Key(Key::Image))
    {
        runner.sim.change_shared_keys(slot, now.word.span, |keys| {
            keys.look.is_round = now.is_round;
            if let Some(default_image) = &now.default_image {
                keys.put(Key::Image, Some(Value::Text(default_image.clone())));
            }
        });
    }
    let is_changed = |binding: &Binding| changed.iter().any(|target| target.overlaps(binding.target));
    for binding in now.constants.iter().map(|&id| new.binding(id)).filter(|binding| is_changed(binding)) {
        runner.evaluator().compute_or_report(slot, binding);
    }
    for (at, binding) in now.computed.iter().map(|&id| new.binding(id)).enumerate() {
        if is_changed(binding) {
            runner.evaluator().make_pending(slot, at);
        }
    }
}
