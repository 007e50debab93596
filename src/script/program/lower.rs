//! Turns an expression into a [`Program`].

use std::collections::BTreeMap;

use super::{Address, Instruction, Operands, Operation, Program, Register, Site};
use crate::script::{BlockExpr, BlockKind, Clause, Expr, Form, FunctionLink, OwnFunction, Value};
use crate::source::{Name, Span};
use crate::syntax::grammar::{Binary, Unary};

/// A function is copied into its caller if it has at most so many parts,
const SMALL_SIZE: usize = 100;
/// calls at most so many others, all of them small too,
const SMALL_CALLS: usize = 8;
/// and those calls go at most so deep. That rules out recursion.
const SMALL_DEPTH: usize = 3;
/// A program that has so many instructions takes in no more functions.
const LONG_PROGRAM: usize = 2_000;

impl Program {
    /// The program of an expression that stands inside so many bound names.
    pub fn of(expr: &Expr, outer: usize) -> Self {
        let mut lowering = Lowering { names: (0..outer as Register).collect(), ..Lowering::default() };
        lowering.program.frame.resize(outer, Value::None);
        let from = lowering.operand(expr);
        lowering.emit(Instruction::Return { from }, expr.span);
        lowering.program
    }
}

#[derive(Default)]
struct Lowering {
    program: Program,
    /// The register of each slot that is bound at this point.
    names: Vec<Register>,
    numbers: BTreeMap<u64, Register>,
    globals: BTreeMap<Name, Register>,
    /// The registers for results on the way. They are taken and given back like a stack.
    temporaries: Vec<Register>,
    taken: usize,
}

fn is_small(functions: &[OwnFunction], at: usize, depth: usize) -> bool {
    functions[at].compiled().is_some_and(|function| {
        function.size <= SMALL_SIZE
            && function.calls.len() <= SMALL_CALLS
            && function.calls.iter().all(|&(callee, _)| depth > 0 && is_small(functions, callee, depth - 1))
    })
}

/// Whether an expression has one value throughout a run, and names nothing that is bound.
fn is_steady(expr: &Expr) -> bool {
    match &expr.form {
        Form::Var(_, Some(otherwise)) => is_steady(otherwise),
        Form::Constant(_) | Form::Global(_) | Form::Var(..) | Form::Parameter(_) => true,
        Form::Key(_) | Form::Actor(_) | Form::Special(_) => true,
        _ => false,
    }
}

fn height(expr: &Expr) -> usize {
    1 + expr.parts().into_iter().map(height).max().unwrap_or(0)
}

fn reads_bound_name(expr: &Expr) -> bool {
    matches!(expr.form, Form::Local(_)) || expr.parts().into_iter().any(reads_bound_name)
}

fn evaluated(expr: &Expr) -> Operation {
    match &expr.form {
        Form::Constant(value) => Operation::Constant(value.clone()),
        _ => Operation::Evaluate { expr: expr.clone(), height: height(expr) },
    }
}

fn new_register(frame: &mut Vec<Value>, value: Value) -> Register {
    frame.push(value);
    frame.len() as Register - 1
}

impl Lowering {
    fn temporary(&mut self) -> Register {
        if self.taken == self.temporaries.len() {
            self.temporaries.push(new_register(&mut self.program.frame, Value::None));
        }
        self.taken += 1;
        self.temporaries[self.taken - 1]
    }

    fn number(&mut self, number: f64) -> Register {
        let frame = &mut self.program.frame;
        *self.numbers.entry(number.to_bits()).or_insert_with(|| new_register(frame, Value::Number(number)))
    }

    fn emit(&mut self, instruction: Instruction, span: Span) -> Address {
        self.emit_with(instruction, Operation::Nothing, Vec::new(), span)
    }

    fn emit_with(
        &mut self,
        instruction: Instruction,
        operation: Operation,
        operands: Vec<Register>,
        span: Span,
    ) -> Address {
        self.program.code.push(instruction);
        self.program.sites.push(Site { operation, operands: operands.into(), span });
        self.program.code.len() as Address - 1
    }

    /// Makes these jumps lead to an address.
    fn aim(&mut self, jumps: &[Address], address: Address) {
        for &jump in jumps {
            if let Instruction::Jump { target }
            | Instruction::JumpIf { target, .. }
            | Instruction::Next { target, .. } = &mut self.program.code[jump as usize]
            {
                *target = address;
            }
        }
    }

    /// Makes these jumps lead to the next instruction.
    fn land(&mut self, jumps: &[Address]) {
        self.aim(jumps, self.program.code.len() as Address);
    }

    /// A register that holds the value of an expression. If it is a temporary one, it stays taken.
    fn operand(&mut self, expr: &Expr) -> Register {
        let frame = &mut self.program.frame;
        let to = match &expr.form {
            Form::Local(slot) => return self.names[*slot],
            Form::Constant(Value::Number(number)) => return self.number(*number),
            Form::Global(name) => {
                *self.globals.entry(*name).or_insert_with(|| new_register(frame, Value::None))
            }
            _ if is_steady(expr) => new_register(frame, Value::None),
            _ => {
                let to = self.temporary();
                self.put(expr, to);
                return to;
            }
        };
        self.emit_with(Instruction::Fetch { to }, evaluated(expr), Vec::new(), expr.span);
        to
    }

    /// Puts the value of an expression into a register that it does not read.
    fn put(&mut self, expr: &Expr, to: Register) {
        let (taken, span) = (self.taken, expr.span);
        match &expr.form {
            Form::Block(block) => self.block(block, to, span),
            Form::If(parts) => {
                let to_else = self.branch(&parts[0], false);
                self.put(&parts[1], to);
                let to_end = self.emit(Instruction::Jump { target: 0 }, span);
                self.land(&to_else);
                self.put(&parts[2], to);
                self.land(&[to_end]);
            }
            Form::Binary(Binary::And | Binary::Or, _) => {
                self.emit(Instruction::SetFlag { to, flag: false }, span);
                let to_end = self.branch(expr, false);
                self.emit(Instruction::SetFlag { to, flag: true }, span);
                self.land(&to_end);
            }
            form if matches!(form, Form::Local(_)) || is_steady(expr) => {
                let from = self.operand(expr);
                self.emit(Instruction::Copy { to, from }, span);
            }
            _ => self.operation(expr, to),
        }
        self.taken = taken;
    }

    /// Works out all the parts of an expression, and then the whole from those.
    fn operation(&mut self, expr: &Expr, to: Register) {
        let operation = match &expr.form {
            Form::Binary(operator @ (Binary::Equal | Binary::NotEqual | Binary::In), sides) => {
                Operation::Binary(*operator, Some(sides.clone()))
            }
            Form::Binary(operator, _) => Operation::Binary(*operator, None),
            Form::Unary(operator, _) => Operation::Unary(*operator),
            Form::Index(_) => Operation::Index,
            Form::Field(_, field) => Operation::Field(field.clone()),
            Form::Tuple(_) => Operation::Tuple,
            Form::List(_) => Operation::List,
            Form::Record(keys, _) => Operation::Record(keys.clone()),
            Form::Text(_) => Operation::Text,
            Form::Pure(function, _) => Operation::Pure(*function),
            Form::Data(function, _) => Operation::Data(*function),
            _ => {
                let visible = if reads_bound_name(expr) { self.names.clone() } else { Vec::new() };
                self.emit_with(Instruction::Compute { to }, evaluated(expr), visible, expr.span);
                return;
            }
        };
        let mut operands = Vec::new();
        for part in expr.parts() {
            operands.push(self.operand(part));
        }
        let instruction = match operands[..] {
            [left, right] => instruction_for(&operation, Operands { to, left, right }),
            _ => Instruction::Compute { to },
        };
        self.emit_with(instruction, operation, operands, expr.span);
    }

    /// Gives the jumps that are taken if a condition is as `wanted`. Otherwise the code runs on.
    fn branch(&mut self, condition: &Expr, wanted: bool) -> Vec<Address> {
        match &condition.form {
            Form::Unary(Unary::Not, inner) => self.branch(inner, !wanted),
            Form::Binary(operator @ (Binary::And | Binary::Or), sides) => {
                // The left side settles an `or` by being true, and an `and` by being false.
                let settling = *operator == Binary::Or;
                let settled = self.branch(&sides[0], settling);
                let mut jumps = self.branch(&sides[1], wanted);
                if settling == wanted {
                    jumps.extend(settled);
                } else {
                    self.land(&settled);
                }
                jumps
            }
            _ => {
                let taken = self.taken;
                let test = self.operand(condition);
                self.taken = taken;
                vec![self.emit(Instruction::JumpIf { test, is: wanted, target: 0 }, condition.span)]
            }
        }
    }

    fn block(&mut self, block: &BlockExpr, to: Register, span: Span) {
        let outer = self.names.len();
        match &block.kind {
            BlockKind::Let { values, result } => {
                for value in values {
                    let register = self.operand(value);
                    self.names.push(register);
                }
                self.put(result, to);
            }
            BlockKind::Comprehension { clauses, item } => self.comprehension(clauses, item, to, span),
            BlockKind::Call { function, arguments } => self.call(function, arguments, to, span),
        }
        self.names.truncate(outer);
    }

    fn comprehension(&mut self, clauses: &[Clause], item: &Expr, to: Register, span: Span) {
        self.emit(Instruction::BeginList, span);
        // The `Next` of each loop, the innermost last. The first clause is always a loop.
        let mut loops: Vec<Address> = Vec::new();
        for clause in clauses {
            match clause {
                Clause::For(source) => {
                    let (whole, zero) = (self.operand(source), self.number(0.0));
                    let (list, count, to) = (self.temporary(), self.temporary(), self.temporary());
                    self.emit_with(
                        Instruction::Compute { to: list },
                        Operation::Members,
                        vec![whole],
                        source.span,
                    );
                    self.emit(Instruction::Copy { to: count, from: zero }, span);
                    let target = loops.last().copied().unwrap_or(0);
                    loops.push(self.emit(Instruction::Next { to, list, count, target }, span));
                    self.names.push(to);
                }
                Clause::If(condition) => {
                    let skips = self.branch(condition, false);
                    self.aim(&skips, loops[loops.len() - 1]);
                }
            }
        }
        let from = self.operand(item);
        self.emit(Instruction::Push { from }, span);
        self.emit(Instruction::Jump { target: loops[loops.len() - 1] }, span);
        self.land(&loops[..1]);
        self.emit(Instruction::EndList { to }, span);
    }

    fn call(&mut self, link: &FunctionLink, arguments: &[Option<Expr>], to: Register, span: Span) {
        let functions = link.functions().unwrap_or_default();
        let function = functions.get(link.at).and_then(OwnFunction::compiled);
        let mut parameters = Vec::new();
        for (at, argument) in arguments.iter().enumerate() {
            let default = function.and_then(|function| function.defaults[at].as_ref());
            let register = match (argument, default) {
                (Some(argument), _) => self.operand(argument),
                (None, Some(default)) => self.inside(&parameters, |lowering| lowering.operand(default)),
                (None, None) => self.temporary(),
            };
            parameters.push(register);
        }
        match function {
            Some(function)
                if self.program.code.len() < LONG_PROGRAM && is_small(&functions, link.at, SMALL_DEPTH) =>
            {
                self.inside(&parameters, |lowering| lowering.put(&function.body, to));
            }
            _ => {
                self.program.link = Some(link.clone());
                self.emit_with(
                    Instruction::Call { to, function: link.at as u32 },
                    Operation::Nothing,
                    parameters,
                    span,
                );
            }
        }
    }

    /// Lowers a part of a function, which sees its parameters and none of its caller's names.
    fn inside<T>(&mut self, parameters: &[Register], lower: impl FnOnce(&mut Self) -> T) -> T {
        let callers = std::mem::replace(&mut self.names, parameters.to_vec());
        let outcome = lower(self);
        self.names = callers;
        outcome
    }
}

fn instruction_for(operation: &Operation, operands: Operands) -> Instruction {
    match operation {
        Operation::Binary(Binary::Add, _) => Instruction::Add(operands),
        Operation::Binary(Binary::Subtract, _) => Instruction::Subtract(operands),
        Operation::Binary(Binary::Multiply, _) => Instruction::Multiply(operands),
        Operation::Binary(Binary::Divide, _) => Instruction::Divide(operands),
        Operation::Binary(Binary::Remainder, _) => Instruction::Remainder(operands),
        Operation::Binary(Binary::In | Binary::Range, _) => Instruction::Compute { to: operands.to },
        Operation::Binary(comparison, _) => Instruction::Compare(*comparison, operands),
        Operation::Index => Instruction::Index(operands),
        _ => Instruction::Compute { to: operands.to },
    }
}
