//! Makes a value from the values of its parts, and pays for it. The plain evaluator and the machine share this.

use super::Evaluator;
use super::scope::Scope;
use crate::script::operators::{binary, cost, item};
use crate::script::program::Operation;
use crate::script::{Expr, Failure, Field, MOST_ITEMS, Value};
use crate::syntax::grammar::Binary;
use crate::world::simulation::Simulation;

/// How many items a function goes through for the price of a step.
pub(super) const ITEMS_PER_STEP: usize = 4;

/// An operation on any number of values.
pub(super) fn apply(sim: &mut Simulation, operation: &Operation, values: &[Value]) -> Result<Value, Failure> {
    let items = match operation {
        Operation::Data(function) => function.cost(values),
        Operation::Pure(_) | Operation::Text => values.iter().map(|value| value.weight() - 1).sum(),
        _ => 0,
    };
    sim.budget.spend(items / ITEMS_PER_STEP)?;
    match operation {
        Operation::Tuple => Value::tuple(values),
        Operation::Record(keys) => Value::record_with(keys.clone(), values.to_vec()),
        Operation::Pure(function) => function(values),
        Operation::Data(function) => {
            function.call(values, &|id, out| sim.stage.write_value(&Value::Actor(id), out))
        }
        Operation::Text => {
            let mut text = String::new();
            for value in values {
                if text.len() <= MOST_ITEMS {
                    sim.stage.write_value(value, &mut text);
                }
            }
            Value::text(&text)
        }
        _ => Value::list(values.to_vec()),
    }
}

impl Evaluator<'_> {
    /// Evaluates the parts and applies an operation to them, without allocating for their values.
    pub(super) fn combine(
        &mut self,
        operation: &Operation,
        parts: &[Expr],
        scope: &Scope<'_>,
    ) -> Result<Value, Failure> {
        let base = self.variables.stack.len();
        let mut push_all = || {
            for part in parts {
                let value = self.eval(part, scope)?;
                self.variables.stack.push(value);
            }
            Ok(())
        };
        let outcome = push_all().and_then(|()| apply(self.sim, operation, &self.variables.stack[base..]));
        self.variables.stack.truncate(base);
        outcome
    }

    /// `sides` is how a comparison was written.
    pub(super) fn binary(
        &mut self,
        operator: Binary,
        sides: Option<&[Expr; 2]>,
        left: &Value,
        right: &Value,
    ) -> Result<Value, Failure> {
        self.sim.budget.spend(cost(operator, left, right) / 3)?;
        if matches!(left, Value::Text(_) | Value::Actor(_))
            && sides.is_some_and(|sides| self.share_a_name(operator, sides, [left, right]))
        {
            return Ok(Value::Flag(operator != Binary::NotEqual));
        }
        binary(operator, left, right)
    }

    /// `whole[index]`
    pub(super) fn item_of(&mut self, whole: &Value, index: &Value) -> Result<Value, Failure> {
        match whole {
            Value::Actor(map) => {
                self.variables.settled.lose_track();
                return self.read_cell(*map, index);
            }
            Value::Text(_) => self.sim.budget.spend(whole.weight() / ITEMS_PER_STEP)?,
            _ => {}
        }
        item(whole, index)
    }

    /// `whole.field`
    pub(super) fn field_of(
        &mut self,
        whole: &Value,
        field: &Field,
        scope: &Scope<'_>,
    ) -> Result<Value, Failure> {
        match whole {
            Value::Actor(id) => self.member(id.slot, field, scope),
            _ => field.of(whole),
        }
    }

    /// An actor that is gone is `none`.
    #[inline]
    pub(super) fn unless_gone(&self, value: Value) -> Value {
        match value {
            Value::Actor(id) if self.sim.stage.actors.find(id).is_none() => Value::None,
            _ => value,
        }
    }
}
