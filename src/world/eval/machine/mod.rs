//! Runs a [`Program`]: the register code of a function, a `let` or a comprehension.
//!
//! The frames of all calls under way lie one after another in one list of registers. What a program asks of the
//! world goes to the plain evaluator, which may meet another block and start a second machine. Only that nests on
//! the real stack, and it has a much lower limit than recursion has.

mod numbers;

use super::Evaluator;
use super::scope::Scope;
use crate::script::operators::{members, unary};
use crate::script::program::{Instruction, Operation, Program, Register, Site};
use crate::script::{BlockExpr, Expr, Failure, MOST_LIST_ITEMS, Value};
use crate::syntax::grammar::Binary;
use crate::world::budget::FRACTIONS_PER_STEP;
use numbers::{arithmetic, comparison, number_in_list, put_number};

/// How deep calls of functions may nest, and how many registers they may hold together.
const MOST_CALLS: usize = 20_000;
const MOST_REGISTERS: usize = 2_000_000;
/// How many levels of expressions may lie between machines that run inside one another, each machine counting as
/// [`MACHINE_HEIGHT`] more. So many fit in a stack of 1 MiB in an unoptimised build.
const MOST_HEIGHT: usize = 280;
const MACHINE_HEIGHT: usize = 8;
/// A machine pays the budget whenever it has run so many instructions.
const WORK_PER_PAYMENT: usize = 4_096;

/// What the evaluator keeps for its machines.
#[derive(Default)]
pub struct Machines {
    /// Those that are not running, with their memory.
    idle: Vec<Machine>,
    /// The values of the bound names that the plain evaluator can see.
    pub(super) visible: Vec<Value>,
    height: usize,
}

/// Nothing in it outlasts an expression, so a copy of a world starts without.
impl Clone for Machines {
    fn clone(&self) -> Self {
        Self::default()
    }
}

#[derive(Default)]
struct Machine {
    registers: Vec<Value>,
    buffers: Buffers,
}

#[derive(Default)]
struct Buffers {
    /// The lists of the comprehensions under way, the innermost last.
    lists: Vec<Vec<Value>>,
    operands: Vec<Value>,
    /// The instructions that have not been paid for.
    work: usize,
}

/// A call under way.
#[derive(Clone, Copy)]
struct Frame<'a> {
    program: &'a Program,
    next: usize,
    /// Where its registers begin.
    base: usize,
}

/// Why the instructions of one frame have stopped.
enum Exit {
    Call { to: Register, function: usize },
    Return(Value),
}

impl Evaluator<'_> {
    /// `whole` is the expression that the block is.
    pub(super) fn block(
        &mut self,
        block: &BlockExpr,
        whole: &Expr,
        scope: &Scope<'_>,
    ) -> Result<Value, Failure> {
        let machines = &mut self.variables.machines;
        let (program, mut machine) = (block.program(whole), machines.idle.pop().unwrap_or_default());
        machine.registers.extend(machines.visible.iter().take(block.outer).cloned());
        machine.registers.extend_from_slice(&program.frame[machine.registers.len()..]);
        machine.buffers.work = program.frame.len() / 2;
        let began = self.sim.budget.begin_charge();
        let outcome = self.run(program, &mut machine, scope);
        self.sim.budget.charge(began, || block.written_at(whole));
        // A list that a register still held would have to be copied by the next `set`.
        machine.registers.clear();
        machine.buffers.lists.clear();
        self.variables.machines.idle.push(machine);
        outcome
    }

    fn run(&mut self, program: &Program, machine: &mut Machine, scope: &Scope<'_>) -> Result<Value, Failure> {
        let Machine { registers, buffers } = machine;
        let functions = program.link.as_ref().and_then(|link| link.functions());
        let mut frame = Frame { program, next: 0, base: 0 };
        // Each with the register that waits for the result.
        let mut callers: Vec<(Frame<'_>, Register)> = Vec::new();
        loop {
            let own = &mut registers[frame.base..];
            match self.run_frame(frame.program, &mut frame.next, own, buffers, scope)? {
                Exit::Return(value) => {
                    let Some((caller, to)) = callers.pop() else {
                        self.pay(&mut buffers.work)?;
                        return Ok(value);
                    };
                    registers.truncate(frame.base);
                    registers[caller.base + to as usize] = value;
                    frame = caller;
                }
                Exit::Call { to, function } => {
                    let (site, base) = (&frame.program.sites[frame.next - 1], registers.len());
                    if callers.len() >= MOST_CALLS || base > MOST_REGISTERS {
                        return Err(too_deep(callers.len()).at(site.span));
                    }
                    let callee = functions.as_ref().and_then(|functions| functions[function].program());
                    let callee = callee
                        .ok_or_else(|| Failure::new("this function is gone", "declare it with `fn`"))?;
                    for &argument in &site.operands {
                        let value = registers[frame.base + argument as usize].clone();
                        registers.push(value);
                    }
                    registers.extend_from_slice(&callee.frame[site.operands.len()..]);
                    buffers.work += callee.frame.len() / 2;
                    if buffers.work >= WORK_PER_PAYMENT {
                        self.pay(&mut buffers.work).map_err(|failure| failure.at(site.span))?;
                    }
                    callers.push((frame, to));
                    frame = Frame { program: callee, next: 0, base };
                }
            }
        }
    }

    fn pay(&mut self, work: &mut usize) -> Result<(), Failure> {
        self.sim.budget.spend(std::mem::take(work).div_ceil(FRACTIONS_PER_STEP))
    }

    /// Runs instructions from `resume` on, until one calls or returns.
    fn run_frame(
        &mut self,
        program: &Program,
        resume: &mut usize,
        registers: &mut [Value],
        buffers: &mut Buffers,
        scope: &Scope<'_>,
    ) -> Result<Exit, Failure> {
        let (code, mut next, mut work) = (&program.code[..], *resume, buffers.work);
        let exit = loop {
            let at = next;
            (next, work) = (next + 1, work + 1);
            let placed = |failure: Failure| failure.at(program.sites[at].span);
            // An instruction that has done its job goes on. One that gets here leaves that to its site.
            let to = match code[at] {
                Instruction::Add(it) if arithmetic(Binary::Add, it, registers) => continue,
                Instruction::Subtract(it) if arithmetic(Binary::Subtract, it, registers) => continue,
                Instruction::Multiply(it) if arithmetic(Binary::Multiply, it, registers) => continue,
                Instruction::Divide(it) if arithmetic(Binary::Divide, it, registers) => continue,
                Instruction::Remainder(it) if arithmetic(Binary::Remainder, it, registers) => continue,
                Instruction::Compare(operator, it) if comparison(operator, it, registers) => continue,
                Instruction::Index(it) if number_in_list(it, registers) => continue,
                Instruction::Fetch { to } if !matches!(registers[to as usize], Value::None) => continue,
                Instruction::Add(it)
                | Instruction::Subtract(it)
                | Instruction::Multiply(it)
                | Instruction::Divide(it)
                | Instruction::Remainder(it)
                | Instruction::Compare(_, it)
                | Instruction::Index(it) => it.to,
                Instruction::Compute { to } | Instruction::Fetch { to } => to,
                Instruction::Copy { to, from } => {
                    match registers[from as usize] {
                        Value::Number(number) => put_number(&mut registers[to as usize], number),
                        _ => registers[to as usize] = registers[from as usize].clone(),
                    }
                    continue;
                }
                Instruction::SetFlag { to, flag } => {
                    registers[to as usize] = Value::Flag(flag);
                    continue;
                }
                Instruction::Jump { target } => {
                    next = target as usize;
                    continue;
                }
                Instruction::JumpIf { test, is, target } => {
                    if registers[test as usize].is_true() == is {
                        next = target as usize;
                    }
                    continue;
                }
                Instruction::BeginList => {
                    buffers.lists.push(Vec::new());
                    continue;
                }
                Instruction::Push { from } => {
                    push(&mut buffers.lists, &registers[from as usize]).map_err(placed)?;
                    continue;
                }
                Instruction::EndList { to } => {
                    let items = buffers.lists.pop().unwrap_or_default();
                    registers[to as usize] = Value::list(items).map_err(placed)?;
                    continue;
                }
                Instruction::Next { to, list, count, target } => {
                    if work >= WORK_PER_PAYMENT {
                        self.pay(&mut std::mem::take(&mut work)).map_err(placed)?;
                    }
                    if !self.next_member(registers, to, list, count) {
                        next = target as usize;
                    }
                    continue;
                }
                Instruction::Call { to, function } => break Exit::Call { to, function: function as usize },
                Instruction::Return { from } => {
                    break Exit::Return(std::mem::take(&mut registers[from as usize]));
                }
            };
            let value = self.at_site(&program.sites[at], registers, &mut buffers.operands, scope);
            registers[to as usize] = value.map_err(placed)?;
        };
        (*resume, buffers.work) = (next, work);
        Ok(exit)
    }

    /// Says whether the list had another item.
    #[inline]
    fn next_member(&self, registers: &mut [Value], to: Register, list: Register, count: Register) -> bool {
        let done = registers[count as usize].as_number().unwrap_or_default();
        match registers[list as usize].items().get(done as u32 as usize) {
            Some(&Value::Number(number)) => put_number(&mut registers[to as usize], number),
            Some(item) => registers[to as usize] = self.unless_gone(item.clone()),
            None => return false,
        }
        put_number(&mut registers[count as usize], done + 1.0);
        true
    }

    /// Does what an instruction means, whatever its operands are.
    #[inline(never)]
    fn at_site(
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
            return super::operations::apply(self.sim, operation, values);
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

#[inline]
fn push(lists: &mut [Vec<Value>], item: &Value) -> Result<(), Failure> {
    match lists.last_mut() {
        Some(list) if list.len() < MOST_LIST_ITEMS => list.push(item.clone()),
        _ => return Err(Failure::long_list()),
    }
    Ok(())
}

#[cold]
fn too_deep(calls: usize) -> Failure {
    let message = match calls >= MOST_CALLS {
        true => "calls of functions nest deeper than the limit of 20,000",
        false => "calls of functions nest so deep that they pass the limit of 2,000,000 values under way",
    };
    Failure::new(message, "a function that calls itself needs a case that does not: `if(n <= 0, 0, …)`")
}
