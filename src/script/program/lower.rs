//! Turns an expression into a [`Program`].

use super::registers::Registers;
use super::{Address, Instruction, Operands, Operation, Orders, Program, Register, Site};
use crate::script::{Expr, Form, Value};
use crate::source::Span;
use crate::syntax::grammar::{Binary, Unary};

impl Program {
    /// The program of an expression that stands inside so many bound names.
    pub fn of(expr: &Expr, outer: usize) -> Self {
        let mut lowering = Lowering { names: (0..outer as Register).collect(), ..Lowering::default() };
        lowering.registers.frame.resize(outer, Value::None);
        lowering.give(expr);
        Self { frame: lowering.registers.frame, ..lowering.program }
    }
}

#[derive(Default)]
pub(super) struct Lowering {
    pub program: Program,
    pub registers: Registers,
    /// The register of each slot that is bound at this point.
    pub names: Vec<Register>,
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

/// The operation that makes an expression from the values of its parts, if it asks the world for nothing more.
fn operation_of(expr: &Expr) -> Option<Operation> {
    Some(match &expr.form {
        Form::Binary(operator @ (Binary::Equal | Binary::NotEqual | Binary::In), sides) => {
            Operation::Binary(*operator, Some(sides.clone()))
        }
        Form::Binary(Binary::And | Binary::Or, _) => return None,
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
        _ => return None,
    })
}

fn is_comparison(operator: Binary) -> bool {
    use Binary::{Equal, Greater, GreaterOrEqual, Less, LessOrEqual, NotEqual};
    matches!(operator, Equal | NotEqual | Less | LessOrEqual | Greater | GreaterOrEqual)
}

impl Lowering {
    pub fn emit(&mut self, instruction: Instruction, span: Span) -> Address {
        self.emit_with(instruction, Operation::Nothing, Vec::new(), span)
    }

    pub fn emit_with(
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
    pub fn aim(&mut self, jumps: &[Address], address: Address) {
        for &jump in jumps {
            if let Instruction::Jump { target }
            | Instruction::JumpIf { target, .. }
            | Instruction::JumpIfOrder { target, .. }
            | Instruction::Next { target, .. } = &mut self.program.code[jump as usize]
            {
                *target = address;
            }
        }
    }

    /// Makes these jumps lead to the next instruction.
    pub fn land(&mut self, jumps: &[Address]) {
        self.aim(jumps, self.program.code.len() as Address);
    }

    /// Lowers code that may be jumped over.
    fn perhaps<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        let known = self.registers.known();
        let outcome = lower(self);
        self.registers.forget_since(known);
        outcome
    }

    /// Ends the program with the value of an expression.
    fn give(&mut self, expr: &Expr) {
        let taken = self.registers.taken;
        if let Form::If(parts) = &expr.form {
            let to_else = self.branch(&parts[0], false);
            self.perhaps(|lowering| lowering.give(&parts[1]));
            self.land(&to_else);
            self.give(&parts[2]);
        } else {
            let from = self.operand(expr);
            self.emit(Instruction::Return { from }, expr.span);
        }
        self.registers.taken = taken;
    }

    /// A register that holds the value of an expression. If it is a temporary one, it stays taken.
    pub fn operand(&mut self, expr: &Expr) -> Register {
        match &expr.form {
            Form::Local(slot) => self.names[*slot],
            Form::Constant(Value::Number(number)) => self.registers.number(*number),
            _ if is_steady(expr) => self.fetch(expr),
            _ => match (self.registers.loops > 0).then(|| operation_of(expr)).flatten() {
                Some(operation) => self.once(expr, operation),
                None => {
                    let to = self.registers.temporary();
                    self.put(expr, to);
                    to
                }
            },
        }
    }

    fn fetch(&mut self, expr: &Expr) -> Register {
        let to = self.registers.steady(expr);
        let fetch = Instruction::Fetch { to };
        if self.registers.result_of(fetch).is_none() {
            self.emit_with(fetch, evaluated(expr), Vec::new(), expr.span);
            self.registers.remember(fetch, to);
        }
        to
    }

    /// Inside a loop: carries out an operation, unless the same has been done to the same registers.
    fn once(&mut self, expr: &Expr, operation: Operation) -> Register {
        let operands = self.operands(expr);
        let pattern = instruction_for(&operation, 0, &operands);
        if let Some(result) = self.registers.result_of(pattern) {
            return result;
        }
        let to = self.registers.temporary();
        // The others do not say all that they do. How a comparison is written matters for names.
        if !matches!(pattern, Instruction::Compute { .. } | Instruction::Compare(..)) {
            self.registers.remember(pattern, to);
        }
        self.emit_with(instruction_for(&operation, to, &operands), operation, operands, expr.span);
        to
    }

    fn operands(&mut self, expr: &Expr) -> Vec<Register> {
        expr.parts().into_iter().map(|part| self.operand(part)).collect()
    }

    /// Puts the value of an expression into a register that it does not read.
    pub fn put(&mut self, expr: &Expr, to: Register) {
        let (taken, span) = (self.registers.taken, expr.span);
        match &expr.form {
            Form::Block(block) => self.block(block, to, span),
            Form::If(parts) => {
                let to_else = self.branch(&parts[0], false);
                self.perhaps(|lowering| lowering.put(&parts[1], to));
                let to_end = self.emit(Instruction::Jump { target: 0 }, span);
                self.land(&to_else);
                self.perhaps(|lowering| lowering.put(&parts[2], to));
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
        self.registers.taken = taken;
    }

    /// Works out all the parts of an expression, and then the whole from those.
    fn operation(&mut self, expr: &Expr, to: Register) {
        let Some(operation) = operation_of(expr) else {
            let visible = if reads_bound_name(expr) { self.names.clone() } else { Vec::new() };
            self.emit_with(Instruction::Compute { to }, evaluated(expr), visible, expr.span);
            return;
        };
        let operands = self.operands(expr);
        self.emit_with(instruction_for(&operation, to, &operands), operation, operands, expr.span);
    }

    /// Gives the jumps that are taken if a condition is as `wanted`. Otherwise the code runs on.
    pub fn branch(&mut self, condition: &Expr, wanted: bool) -> Vec<Address> {
        match &condition.form {
            Form::Unary(Unary::Not, inner) => self.branch(inner, !wanted),
            Form::Binary(operator @ (Binary::And | Binary::Or), sides) => {
                // The left side settles an `or` by being true, and an `and` by being false.
                let settling = *operator == Binary::Or;
                let settled = self.branch(&sides[0], settling);
                let mut jumps = self.perhaps(|lowering| lowering.branch(&sides[1], wanted));
                if settling == wanted {
                    jumps.extend(settled);
                } else {
                    self.land(&settled);
                }
                jumps
            }
            _ => {
                let taken = self.registers.taken;
                let jump = self.jump_if(condition, wanted);
                self.registers.taken = taken;
                vec![jump]
            }
        }
    }

    fn jump_if(&mut self, condition: &Expr, is: bool) -> Address {
        if let Form::Binary(operator, _) = condition.form
            && is_comparison(operator)
            && let Some(operation) = operation_of(condition)
        {
            let (operands, orders) = (self.operands(condition), Orders::where_is(operator, is));
            let jump =
                Instruction::JumpIfOrder { left: operands[0], right: operands[1], orders, is, target: 0 };
            return self.emit_with(jump, operation, operands, condition.span);
        }
        let test = self.operand(condition);
        self.emit(Instruction::JumpIf { test, is, target: 0 }, condition.span)
    }
}

fn instruction_for(operation: &Operation, to: Register, operands: &[Register]) -> Instruction {
    let &[left, right] = operands else { return Instruction::Compute { to } };
    let operands = Operands { to, left, right };
    match *operation {
        Operation::Binary(Binary::Add, _) => Instruction::Add(operands),
        Operation::Binary(Binary::Subtract, _) => Instruction::Subtract(operands),
        Operation::Binary(Binary::Multiply, _) => Instruction::Multiply(operands),
        Operation::Binary(Binary::Divide, _) => Instruction::Divide(operands),
        Operation::Binary(Binary::Remainder, _) => Instruction::Remainder(operands),
        Operation::Binary(operator, _) if is_comparison(operator) => {
            Instruction::Compare(Orders::where_is(operator, true), operands)
        }
        Operation::Index => Instruction::Index(operands),
        _ => Instruction::Compute { to },
    }
}
