//! Works out the keys, vars and globals in braces, in every tick in which they are not [settled](super::settled).

use super::settled::{Pass, Watcher};
use super::{Evaluator, Scope};
use crate::scene::{Binding, Key, Scene, Target};
use crate::script::{Failure, Form, Value};
use crate::world::stage::{ROOT, Slot};

impl Evaluator<'_> {
    /// Brings everything in braces up to date: the globals, and then the actors in tree order. `follow_lists` is
    /// called for each actor that has lists, after its own keys, which they may read, and before those of their
    /// copies. So no copy is evaluated with an item that its list has lost.
    pub fn update_live(&mut self, follow_lists: impl Fn(Evaluator<'_>, Slot)) {
        let scene = self.sim.stage.scene.clone();
        self.update_live_globals(&scene);
        _ = self.variables.settled.begin_pass(&mut self.sim.stage, Pass::Keys);
        let mut from = 0;
        while let Some(place) = self.variables.settled.next_due(&mut self.sim.stage, Pass::Keys, from) {
            let slot = self.sim.stage.watchers()[place];
            let count = self.visit(&scene, slot);
            if scene.definition(self.sim.stage.actors.definition.get(slot)).lists.is_empty() {
                self.variables.settled.end_visit(&mut self.sim.stage, Pass::Keys, slot, count);
            } else {
                follow_lists(
                    Evaluator { sim: self.sim, variables: self.variables, locals: self.locals },
                    slot,
                );
            }
            from = place + 1;
        }
        self.sim.budget.begin_run();
    }

    fn update_live_globals(&mut self, scene: &Scene) {
        for (place, (word, binding)) in (0..).zip(&scene.globals) {
            let (binding, watcher) = (scene.binding(*binding), Watcher::Global(place));
            if binding.live && !self.variables.settled.has(&mut self.sim.stage, watcher, 0) {
                self.run_live(binding, |evaluator| {
                    let value = evaluator.track(watcher, 0, |it| it.eval(&binding.expr, &Scope::of(ROOT)))?;
                    let outcome = evaluator.set_global(word.name, value);
                    evaluator.track_write(watcher, 0, binding.target, outcome.is_err());
                    outcome
                });
            }
        }
    }

    /// Works out those of an actor's keys and vars in braces that are not settled. Says how many it has in all.
    #[inline]
    fn visit(&mut self, scene: &Scene, slot: Slot) -> usize {
        let (watcher, mut count) = (Watcher::Actor(Pass::Keys, slot), 0);
        for (at, binding) in self.live_bindings(scene, slot).enumerate() {
            count += 1;
            if self.is_live(slot, binding) && !self.variables.settled.has(&mut self.sim.stage, watcher, at) {
                self.run_live(binding, |evaluator| {
                    let value = evaluator.track(watcher, at, |it| it.live_value(slot, binding))?;
                    let outcome = evaluator.write(slot, binding.target, value, binding.expr.span);
                    evaluator.track_write(watcher, at, binding.target, outcome.is_err());
                    outcome
                });
            }
        }
        count
    }

    /// Evaluates those of one actor's keys and vars in braces that pass a test, out of turn.
    pub fn update_live_of(&mut self, scene: &Scene, slot: Slot, is_wanted: impl Fn(&Binding) -> bool) {
        for binding in self.live_bindings(scene, slot) {
            if self.is_live(slot, binding) && is_wanted(binding) {
                self.run_live(binding, |evaluator| {
                    let value = evaluator.live_value(slot, binding)?;
                    evaluator.write(slot, binding.target, value, binding.expr.span)
                });
            }
        }
    }

    #[inline]
    fn live_bindings<'s>(&self, scene: &'s Scene, slot: Slot) -> impl Iterator<Item = &'s Binding> + use<'s> {
        let definition = scene.definition(self.sim.stage.actors.definition.get(slot));
        definition.computed.iter().map(|&id| scene.binding(id)).filter(|binding| binding.live)
    }

    /// Of an inactive actor, only `active` itself is live.
    #[inline]
    fn is_live(&self, slot: Slot, binding: &Binding) -> bool {
        self.sim.stage.is_present(slot) || binding.target == Target::Key(Key::Active)
    }

    /// Does the work for one binding as a run of its own. One that asks after an actor which is gone just waits.
    #[inline]
    fn run_live(&mut self, binding: &Binding, work: impl FnOnce(&mut Self) -> Result<(), Failure>) {
        self.sim.budget.begin_run();
        let began = self.sim.budget.begin_charge();
        if let Err(failure) = work(self)
            && !failure.is_absent()
        {
            self.sim.effects.report(failure.at(binding.expr.span));
        }
        self.sim.budget.charge(began, || binding.expr.span);
    }

    #[inline]
    fn live_value(&mut self, slot: Slot, binding: &Binding) -> Result<Value, Failure> {
        let scope = Scope::of(slot);
        match (&binding.expr.form, binding.target) {
            // A text that has not changed is not made again.
            (Form::Text(parts), Target::Key(key)) => self.with_text(parts, &scope, |evaluator, text| {
                match evaluator.sim.stage.shared_keys(slot).get(key) {
                    Some(same) if same.as_text() == Some(text) => Ok(same.clone()),
                    _ => Value::text(text),
                }
            }),
            _ => self.eval(&binding.expr, &scope),
        }
    }
}
