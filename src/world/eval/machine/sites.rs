//! Does what an instruction means for any values, with the functions that the plain evaluator uses.

use crate::script::operators::{members, unary};
use crate::script::program::{Operation, Site};
use crate::script::{Failure, Value};
use crate::world::eval::operations::apply;
use crate::world::eval::{Evaluator, Scope};

/// How many levels of expressions may lie between machines that run inside one another, each machine counting as
/// [`MACHINE_HEIGHT`] more. So many fit in a stack of 1 MiB in an unoptimised build.
const MOST_HEIGHT: usize = 280;
const MACHINE_HEIGHT: usize = 8;

impl Evaluator<'_> {
    #[inline(never)]
    pub(super) fn at_site(
        &mut self,
        site: &Site,
        registers: &[Value],
        buffer: &mut Vec<Value>,
        scope: &Scope<'_>,
    ) -> Result<Value, Failure> {
        let operand = |at: usize| &registers[site.operands[at] as usize];
        let value = match &site.operation {
            Operation::Constant(value) => value.clone(),
            Operation::Unary(operator) => unary(*operator, operand(0))?,
            Operation::Binary(operator, sides) => {
                self.binary(*operator, sides.as_deref(), operand(0), operand(1))?
            }
            Operation::Index => self.item_of(operand(0), operand(1))?,
            Operation::Field(field) => self.field_of(operand(0), field, scope)?,
            Operation::Members if matches!(operand(0), Value::List(_)) => operand(0).clone(),
            Operation::Members => {
                let members = members(operand(0))?.into_owned();
                self.sim.budget.spend(members.len() / 4)?;
                Value::table_list(members)?
            }
            operation @ (Operation::Pure(_) | Operation::Data(_)) if site.operands.len() == 1 => {
                apply(self.sim, operation, std::slice::from_ref(operand(0)))?
            }
            operation => {
                buffer.extend(site.operands.iter().map(|&register| registers[register as usize].clone()));
                let outcome = self.with_operands(operation, buffer, scope);
                buffer.clear();
                outcome?
            }
        };
        Ok(self.unless_gone(value))
    }

    fn with_operands(
        &mut self,
        operation: &Operation,
        values: &mut Vec<Value>,
        scope: &Scope<'_>,
    ) -> Result<Value, Failure> {
        let Operation::Evaluate { expr, height } = operation else {
            return apply(self.sim, operation, values);
        };
        if self.variables.machines.height + height > MOST_HEIGHT {
            return Err(Failure::new(
                "functions call one another from inside built-in ones, such as `pick` or `count`, past the nesting limit",
                "call the function first and name its result: `let(n = deeper(x), pick(n, 0))`",
            ));
        }
        std::mem::swap(&mut self.variables.machines.visible, values);
        self.variables.machines.height += height + MACHINE_HEIGHT;
        let outcome = self.eval(expr, scope);
        self.variables.machines.height -= height + MACHINE_HEIGHT;
        std::mem::swap(&mut self.variables.machines.visible, values);
        outcome
    }
}
