//! Gives keys, vars and globals the values of their expressions at first, in whatever order they depend on one
//! another.

use std::cell::Cell;

use super::Evaluator;
use super::scope::Scope;
use super::settled::Source;
use crate::scene::{Binding, Key, Mark, Target};
use crate::script::{Failure, MOST_NESTING, Value};
use crate::source::Name;
use crate::world::stage::{NONE, ROOT, Slot};

/// What stands for the holder of a global in `Variables::computing`.
const GLOBAL: Slot = NONE;
/// How many computed keys and vars have a bit of their own. The last bit stands for all the rest.
const MARKED: usize = 63;

impl Evaluator<'_> {
    /// Works out all of an actor's computed keys and vars that are still pending.
    fn compute_all(&mut self, slot: Slot) {
        let scene = self.sim.stage.scene.clone();
        for (at, &binding) in
            scene.definition(self.sim.stage.actors.definition.get(slot)).computed.iter().enumerate()
        {
            if self.take_pending(slot, at) {
                self.sim.budget.begin_run();
                self.compute_or_report(slot, scene.binding(binding));
            }
        }
        self.sim.stage.actors.pending.reset(slot);
    }

    pub fn compute_or_report(&mut self, slot: Slot, binding: &Binding) {
        // A prototype's keys may well make no sense until it is spawned.
        if let Err(failure) = self.compute(slot, binding)
            && self.sim.stage.is_present(slot)
            && !(binding.live && failure.is_absent())
        {
            self.sim.effects.report(failure);
        }
    }

    fn take_pending(&mut self, slot: Slot, at: usize) -> bool {
        let pending = self.sim.stage.actors.pending.get(slot);
        if at >= MARKED {
            return self.variables.overflow.remove(&(slot, at));
        }
        self.sim.stage.actors.pending.set(slot, pending & !(1 << at));
        pending & (1 << at) != 0
    }

    /// Has the computed key or var at this place in the definition worked out by [`Self::compute_all`].
    pub fn make_pending(&mut self, slot: Slot, at: usize) {
        *self.sim.stage.actors.pending.at_mut(slot) |= 1 << at.min(MARKED);
        if at >= MARKED {
            self.variables.overflow.insert((slot, at));
        }
    }

    /// Works out a key or var that something else needs before its turn has come.
    pub(super) fn compute_early(&mut self, slot: Slot, target: Target) -> Result<(), Failure> {
        self.check_cycle(slot, target)?;
        self.compute_pending(slot, target)
    }

    pub fn compute_pending(&mut self, slot: Slot, target: Target) -> Result<(), Failure> {
        if self.sim.stage.actors.pending.get(slot) == 0 {
            return Ok(());
        }
        let scene = self.sim.stage.scene.clone();
        // A size that is not given follows from the look.
        let is_size = target.overlaps(Target::Key(Key::Size));
        for (at, &binding) in
            scene.definition(self.sim.stage.actors.definition.get(slot)).computed.iter().enumerate()
        {
            let binding = scene.binding(binding);
            let affects_size = matches!(binding.target, Target::Key(key) if key.has(Mark::Sizes));
            if (binding.target.overlaps(target) || (is_size && affects_size)) && self.take_pending(slot, at) {
                self.compute(slot, binding)?;
            }
        }
        Ok(())
    }

    /// A key may use its own default, as in `speed = speed * 2`, but not go round by way of others.
    fn check_cycle(&self, slot: Slot, target: Target) -> Result<(), Failure> {
        let Some((innermost, outer)) = self.variables.computing.split_last() else { return Ok(()) };
        if outer.contains(&(slot, target)) || *innermost == (slot, target) && matches!(target, Target::Var(_))
        {
            return Err(Failure::new(
                "this value depends on itself",
                "give one of the keys or vars in the cycle a plain value",
            ));
        }
        Ok(())
    }

    /// The start value of a binding.
    pub fn start_value(&mut self, holder: Slot, binding: &Binding) -> Result<Value, Failure> {
        if self.variables.computing.len() >= MOST_NESTING {
            let message = format!("values wait for one another deeper than the limit of {MOST_NESTING}");
            return Err(Failure::new(message, "declare an actor before those that use its keys")
                .at(binding.expr.span));
        }
        let slot = if holder == GLOBAL { ROOT } else { holder };
        let stream = match binding.target {
            Target::Key(key) => Name::exact(key.name()),
            Target::Var(name) => name.child(Name(u64::from(holder == GLOBAL))),
            Target::Wear(name) => name.child(Name::exact("wear")),
        };
        let rng = Cell::new(self.sim.stage.key_stream(slot, stream));
        self.variables.computing.push((holder, binding.target));
        let value = self.eval(&binding.expr, &Scope { rng: Some(&rng), ..Scope::of(slot) });
        self.variables.computing.pop();
        value
    }

    fn compute(&mut self, slot: Slot, binding: &Binding) -> Result<(), Failure> {
        let value = self.start_value(slot, binding)?;
        self.declare(slot, binding, value)
    }

    /// Gives an actor the value that its file declares, unless `spawn` gave it another.
    pub fn declare(&mut self, slot: Slot, binding: &Binding, value: Value) -> Result<(), Failure> {
        let span = binding.expr.span;
        if let Target::Key(key) = binding.target
            && key.overlaps(Key::Position)
        {
            let value = key.declaration().kind.coerce(value).map_err(|failure| failure.at(span))?;
            self.sim.stage.move_home(slot, key, &value);
            return Ok(());
        }
        if self.sim.stage.actors.overrides.at(slot).iter().any(|given| given.overlaps(binding.target)) {
            return Ok(());
        }
        self.write(slot, binding.target, value, span).map_err(|failure| failure.at(span))
    }

    /// The value of a global, which is worked out first if it is still waiting for that.
    pub(super) fn global(&mut self, name: Name) -> Result<Value, Failure> {
        let place = self.variables.global_place(name)?;
        if !self.variables.computing.is_empty() {
            self.check_cycle(GLOBAL, Target::Var(name))?;
        }
        if std::mem::take(&mut self.variables.globals[place].is_pending) {
            let scene = self.sim.stage.scene.clone();
            self.variables.globals[place].value =
                self.start_value(GLOBAL, scene.binding(scene.globals[place].1))?;
        }
        let value = &self.variables.globals[place].value;
        if self.variables.settled.is_tracking() {
            self.variables.settled.note_value(Source::Global(place as u32), value);
        }
        Ok(value.clone())
    }

    pub fn compute_globals(&mut self) {
        for place in 0..self.variables.globals.len() {
            self.sim.budget.begin_run();
            if let Err(failure) = self.global(self.variables.globals[place].word.name) {
                self.sim.effects.report(failure);
            }
        }
    }

    pub fn compute_subtree(&mut self, top: Slot) {
        let mut next = Some(top);
        while let Some(slot) = next {
            if self.sim.stage.actors.pending.get(slot) != 0 {
                self.compute_all(slot);
            }
            next = self.sim.stage.actors.after(slot, top);
        }
    }
}
