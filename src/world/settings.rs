//! Gives keys, vars and globals the values of their expressions: once at first, in whatever order they
//! depend on one another, and every tick if they are live.

use std::cell::Cell;

use super::eval::Scope;
use super::{ROOT, Slot, World};
use crate::scene::{Binding, Key, Mark, Target};
use crate::script::{Failure, Form, MOST_NESTING, Value};
use crate::source::Name;

/// What stands for the holder of a global in [`World::computing`].
const GLOBAL: Slot = super::NONE;
/// How many computed keys and vars have a bit of their own. The last bit stands for all the rest.
const MARKED: usize = 63;

impl World {
    /// Works out all of an actor's computed keys and vars that are still pending.
    pub(super) fn compute_all(&mut self, slot: Slot) {
        let scene = self.scene.clone();
        for (at, &binding) in scene.definition(self.actors.definition.get(slot)).computed.iter().enumerate() {
            if self.take_pending(slot, at) {
                self.budget.begin_run();
                self.compute_or_report(slot, scene.binding(binding));
            }
        }
        self.actors.pending.reset(slot);
    }

    pub(super) fn compute_or_report(&mut self, slot: Slot, binding: &Binding) {
        // A prototype's keys may well make no sense until it is spawned.
        if let Err(failure) = self.compute(slot, binding)
            && self.is_present(slot)
            && !(binding.live && failure.is_absent())
        {
            self.report(failure);
        }
    }

    fn take_pending(&mut self, slot: Slot, at: usize) -> bool {
        let pending = self.actors.pending.get(slot);
        if at >= MARKED {
            return self.overflow.remove(&(slot, at));
        }
        self.actors.pending.set(slot, pending & !(1 << at));
        pending & (1 << at) != 0
    }

    /// Has the computed key or var at this place in the definition worked out by [`Self::compute_all`].
    pub(super) fn make_pending(&mut self, slot: Slot, at: usize) {
        *self.actors.pending.at_mut(slot) |= 1 << at.min(MARKED);
        if at >= MARKED {
            self.overflow.insert((slot, at));
        }
    }

    /// Works out a key or var that something else needs before its turn has come.
    pub(super) fn compute_early(&mut self, slot: Slot, target: Target) -> Result<(), Failure> {
        self.check_cycle(slot, target)?;
        self.compute_pending(slot, target)
    }

    pub(super) fn compute_pending(&mut self, slot: Slot, target: Target) -> Result<(), Failure> {
        if self.actors.pending.get(slot) == 0 {
            return Ok(());
        }
        let scene = self.scene.clone();
        // A size that is not given follows from the look.
        let is_size = target.overlaps(Target::Key(Key::Size));
        for (at, &binding) in scene.definition(self.actors.definition.get(slot)).computed.iter().enumerate() {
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
        let Some((innermost, outer)) = self.computing.split_last() else { return Ok(()) };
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
    pub(super) fn start_value(&mut self, holder: Slot, binding: &Binding) -> Result<Value, Failure> {
        if self.computing.len() >= MOST_NESTING {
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
        let dice = Cell::new(self.key_stream(slot, stream));
        self.computing.push((holder, binding.target));
        let value = self.eval(&binding.expr, &Scope { dice: Some(&dice), ..Scope::of(slot) });
        self.computing.pop();
        value
    }

    fn compute(&mut self, slot: Slot, binding: &Binding) -> Result<(), Failure> {
        let value = self.start_value(slot, binding)?;
        self.declare(slot, binding, value)
    }

    /// Gives an actor the value that its file declares, unless `spawn` gave it another.
    pub(super) fn declare(&mut self, slot: Slot, binding: &Binding, value: Value) -> Result<(), Failure> {
        let span = binding.expr.span;
        if let Target::Key(key) = binding.target
            && key.overlaps(Key::Position)
        {
            let value = key.declaration().kind.coerce(value).map_err(|failure| failure.at(span))?;
            self.move_home(slot, key, &value);
            return Ok(());
        }
        if self.actors.gifts.at(slot).iter().any(|gift| gift.overlaps(binding.target)) {
            return Ok(());
        }
        self.write(slot, binding.target, value, span).map_err(|failure| failure.at(span))
    }

    /// Changes an actor's declared place, and shifts the actor by the difference.
    pub(super) fn move_home(&mut self, slot: Slot, key: Key, value: &Value) {
        let (old, mut position) = (self.actors.home.get(slot), self.actors.position.get(slot));
        let mut home = value.as_vector().unwrap_or(old);
        match (key, value.as_number()) {
            (Key::X, Some(x)) => home.x = x,
            (Key::Y, Some(y)) => home.y = y,
            _ => {}
        }
        let follows =
            |axis: Key| !self.actors.gifts.at(slot).iter().any(|gift| gift.overlaps(Target::Key(axis)));
        if follows(Key::X) && home.x != old.x {
            position.x = home.x + (position.x - old.x);
        }
        if follows(Key::Y) && home.y != old.y {
            position.y = home.y + (position.y - old.y);
        }
        self.actors.home.set(slot, home);
        if position.is_finite() {
            self.actors.position.set(slot, position);
        }
    }

    /// The value of a global, which is worked out first if it is still waiting for that.
    pub fn global(&mut self, name: Name) -> Result<Value, Failure> {
        let place = self.global_place(name)?;
        if !self.computing.is_empty() {
            self.check_cycle(GLOBAL, Target::Var(name))?;
        }
        if std::mem::take(&mut self.globals[place].is_pending) {
            let scene = self.scene.clone();
            self.globals[place].value = self.start_value(GLOBAL, scene.binding(scene.globals[place].1))?;
        }
        Ok(self.globals[place].value.clone())
    }

    pub(super) fn compute_globals(&mut self) {
        for place in 0..self.globals.len() {
            self.budget.begin_run();
            if let Err(failure) = self.global(self.globals[place].word.name) {
                self.report(failure);
            }
        }
    }

    /// Evaluates everything in braces again. Of an inactive actor, only `active` itself is live.
    pub(super) fn update_live(&mut self) {
        let scene = self.scene.clone();
        for (word, binding) in scene.globals.iter().filter(|(_, binding)| scene.binding(*binding).live) {
            self.budget.begin_run();
            let outcome = self
                .eval(&scene.binding(*binding).expr, &Scope::of(ROOT))
                .and_then(|value| self.set_global(word.name, value));
            self.report_unless_absent(outcome);
        }
        for at in 0..self.watchers.len() {
            let slot = self.watchers[at];
            let definition = scene.definition(self.actors.definition.get(slot));
            for binding in
                definition.computed.iter().map(|&id| scene.binding(id)).filter(|binding| binding.live)
            {
                if self.is_present(slot) || binding.target == Target::Key(Key::Active) {
                    self.budget.begin_run();
                    let outcome = self.update(slot, binding).map_err(|failure| failure.at(binding.expr.span));
                    self.report_unless_absent(outcome);
                }
            }
        }
    }

    fn update(&mut self, slot: Slot, binding: &Binding) -> Result<(), Failure> {
        let scope = Scope::of(slot);
        let value = match (&binding.expr.form, binding.target) {
            // A text that has not changed is not made again.
            (Form::Text(parts), Target::Key(key)) => {
                self.with_text(parts, &scope, |world, text| match world.shared_keys(slot).get(key) {
                    Some(same) if same.as_text() == Some(text) => Ok(same.clone()),
                    _ => Value::text(text),
                })?
            }
            _ => self.eval(&binding.expr, &scope)?,
        };
        self.write(slot, binding.target, value, binding.expr.span)
    }

    fn report_unless_absent(&mut self, outcome: Result<(), Failure>) {
        if let Some(failure) = outcome.err().filter(|failure| !failure.is_absent()) {
            self.report(failure);
        }
    }
}
