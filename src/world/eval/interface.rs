//! What expressions know of interfaces and lists: their built-in names, what a list reads, and rows that sleep.

use super::{Evaluator, Scope};
use crate::script::{Expr, Failure, Form, Special, Value};
use crate::world::stage::{Slot, flag};

/// Whether a part of an expression is an actor by its very form.
fn names_an_actor(part: &Expr) -> bool {
    matches!(part.form, Form::Actor(_) | Form::Special(Special::Own | Special::Parent | Special::Stage))
}

impl Evaluator<'_> {
    /// The value of `item`, `hovered`, `focused`, `dragged` or `typed` to an actor.
    pub(super) fn interface_name(
        &self,
        special: Special,
        slot: Slot,
        scope: &Scope<'_>,
    ) -> Result<Value, Failure> {
        let (sim, stage) = (&*self.sim, &self.sim.stage);
        let item =
            || stage.item(slot).or_else(|| stage.item(scope.owner)).or_else(|| stage.item(scope.caller));
        Ok(match special {
            Special::IsInCopy => Value::Flag(item().is_some()),
            Special::Hovered => sim.hovered_for(slot),
            Special::Focused => sim.interface.focused_for(stage, slot),
            Special::Dragged => sim.interface.dragged_for(stage, slot),
            Special::Typed => Value::text(&sim.typed_for(slot))?,
            _ => item().cloned().unwrap_or_default(),
        })
    }

    /// The vars and keys that an expression reads, as they are now to an actor; nothing if it may depend on more.
    /// While they stay identical so does its value, which spares a list such as `keys(items)` being made every tick.
    pub fn inputs_of(&mut self, expr: &Expr, slot: Slot) -> Option<Vec<Value>> {
        let (mut inputs, mut is_known) = (Vec::new(), true);
        // An actor is an input only by the member that follows it, which is visited just before.
        let mut explained: *const Expr = std::ptr::null();
        expr.for_each(&mut |part| {
            let is_input = match &part.form {
                Form::Field(whole, _) if names_an_actor(whole) => {
                    explained = &raw const **whole;
                    true
                }
                _ if std::ptr::eq(part, explained) => false,
                Form::Global(_) | Form::Var(..) | Form::Key(_) | Form::Special(_) => true,
                Form::Actor(_) | Form::Query(..) | Form::Event(_) | Form::Worn(..) => {
                    is_known = false;
                    false
                }
                _ => false,
            };
            if is_input && is_known {
                match self.eval(part, &Scope::of(slot)) {
                    Ok(value) => inputs.push(value),
                    Err(_) => is_known = false,
                }
            }
        });
        is_known.then_some(inputs)
    }

    /// Evaluates the keys in braces of an actor that sleeps, once in a tick. What those read of other sleepers is taken
    /// as it is, so that a row which reads the one before it does not wake a whole list.
    #[cold]
    pub fn update_sleeper(&mut self, slot: Slot) {
        let actors = &mut self.sim.stage.actors;
        if actors.flags.get(slot) & (flag::ASLEEP | flag::CAUGHT_UP) != flag::ASLEEP
            || self.variables.is_catching_up
        {
            return;
        }
        actors.mark(slot, flag::CAUGHT_UP, true);
        let (scene, spent) = (self.sim.stage.scene.clone(), self.sim.budget.suspend_run());
        self.variables.is_catching_up = true;
        self.update_live_of(&scene, slot, |_| true);
        self.variables.is_catching_up = false;
        self.sim.budget.resume_run(spent);
    }
}
