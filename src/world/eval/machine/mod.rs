//! Runs a [`Program`]: the register code of a function, a `let` or a comprehension.
//!
//! The frames of all calls under way lie one after another in one list of registers. A frame stays there when
//! its call returns, so the next call of the same function finds its numbers and vars in place and needs only its
//! arguments.
//!
//! What a program asks of the world goes to the plain evaluator, which may meet another block and start a second
//! machine. Only that nests on the real stack, and it has a much lower limit than recursion has.

mod numbers;
mod sites;

use smallvec::{SmallVec, smallvec};

use super::Evaluator;
use super::scope::Scope;
use crate::script::program::{Instruction, Program, Register};
use crate::script::{BlockExpr, Expr, Failure, MOST_LIST_ITEMS, OwnFunction, Value};
use crate::syntax::grammar::Binary;
use crate::world::budget::FRACTIONS_PER_STEP;
use numbers::{arithmetic, comparison, copy, item_of_list, put_number, two_numbers};

/// How deep calls of functions may nest, and how many registers they may hold together.
const MOST_CALLS: usize = 20_000;
const MOST_REGISTERS: usize = 2_000_000;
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

/// A call that is under way, or the last that was at its depth.
#[derive(Clone, Copy)]
struct Frame<'a> {
    function: u32,
    program: &'a Program,
    /// Where its registers begin.
    base: usize,
    /// While it calls another: where it goes on, and the register that waits for the result.
    next: usize,
    waiting: Register,
}

/// Why the instructions of one frame have stopped.
enum Exit {
    Call { to: Register, function: u32 },
    Return { from: Register },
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
        let first = Frame { function: u32::MAX, program, base: 0, next: 0, waiting: 0 };
        let mut frames: SmallVec<[Frame<'_>; 8]> = smallvec![first];
        let (mut depth, mut program, mut base, mut next) = (0, program, 0, 0);
        loop {
            match self.run_frame(program, &mut next, &mut registers[base..], buffers, scope)? {
                Exit::Return { from } if depth == 0 => {
                    self.pay(&mut buffers.work)?;
                    return Ok(std::mem::take(&mut registers[from as usize]));
                }
                Exit::Return { from } => {
                    depth -= 1;
                    let caller = &frames[depth];
                    copy(registers, caller.base + caller.waiting as usize, base + from as usize);
                    (program, base, next) = (caller.program, caller.base, caller.next);
                }
                Exit::Call { to, function } => {
                    let (site, top) = (&program.sites[next - 1], base + program.frame.len());
                    let caller = &mut frames[depth];
                    (caller.next, caller.waiting) = (next, to);
                    depth += 1;
                    program = match frames.get(depth) {
                        Some(last) if last.function == function => last.program,
                        _ => {
                            let callee = callee(functions.as_deref(), function, depth, top);
                            let program = callee.map_err(|failure| failure.at(site.span))?;
                            frames.truncate(depth);
                            frames.push(Frame { function, program, base: top, ..first });
                            registers.truncate(top);
                            registers.extend_from_slice(&program.frame);
                            program
                        }
                    };
                    for (at, &argument) in site.operands.iter().enumerate() {
                        copy(registers, top + at, base + argument as usize);
                    }
                    buffers.work += program.frame.len() / 2;
                    if buffers.work >= WORK_PER_PAYMENT {
                        self.pay(&mut buffers.work).map_err(|failure| failure.at(site.span))?;
                    }
                    (base, next) = (top, 0);
                }
            }
        }
    }

    fn pay(&mut self, work: &mut usize) -> Result<(), Failure> {
        self.sim.budget.spend(std::mem::take(work).div_ceil(FRACTIONS_PER_STEP))
    }

    /// Runs instructions from `resume` on, until one calls or returns.
    #[inline(always)]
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
                Instruction::Compare(orders, it) if comparison(orders, it, registers) => continue,
                Instruction::Index(it) if item_of_list(it, registers) => continue,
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
                    copy(registers, to as usize, from as usize);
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
                Instruction::JumpIfOrder { left, right, orders, is, target } => {
                    let jumps = match two_numbers(registers, left, right) {
                        Some((left, right)) => orders.has(left, right),
                        None => {
                            let value =
                                self.at_site(&program.sites[at], registers, &mut buffers.operands, scope);
                            value.map_err(placed)?.is_true() == is
                        }
                    };
                    if jumps {
                        next = target as usize;
                    }
                    continue;
                }
                Instruction::BeginList => {
                    buffers.lists.push(Vec::new());
                    continue;
                }
                Instruction::Push { from, target } => {
                    push(&mut buffers.lists, &registers[from as usize]).map_err(placed)?;
                    next = target as usize;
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
                Instruction::Call { to, function } => break Exit::Call { to, function },
                Instruction::Return { from } => break Exit::Return { from },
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
        match registers[list as usize].items().get(done as i32 as usize) {
            Some(&Value::Number(number)) => put_number(&mut registers[to as usize], number),
            Some(item) => registers[to as usize] = self.unless_gone(item.clone()),
            None => return false,
        }
        put_number(&mut registers[count as usize], done + 1.0);
        true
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

/// The program for a call at this depth, whose registers would begin at `base`.
fn callee(
    functions: Option<&Vec<OwnFunction>>,
    function: u32,
    depth: usize,
    base: usize,
) -> Result<&Program, Failure> {
    if depth > MOST_CALLS || base > MOST_REGISTERS {
        let message = match depth > MOST_CALLS {
            true => "calls of functions nest deeper than the limit of 20,000",
            false => "calls of functions nest so deep that they pass the limit of 2,000,000 values under way",
        };
        let help = "a function that calls itself needs a case that does not: `if(n <= 0, 0, …)`";
        return Err(Failure::new(message, help));
    }
    let program = functions.and_then(|functions| functions[function as usize].program());
    program.ok_or_else(|| Failure::new("this function is gone", "declare it with `fn`"))
}
