//! Lowers `let`, comprehensions and calls.

use super::lower::Lowering;
use super::{Address, Instruction, Operation, Register};
use crate::script::{BlockExpr, BlockKind, Clause, Expr, FunctionLink, OwnFunction};
use crate::source::Span;

/// A function is copied into its caller if it has at most so many parts,
const SMALL_SIZE: usize = 100;
/// calls at most so many others, all of them small too,
const SMALL_CALLS: usize = 8;
/// and those calls go at most so deep. That rules out recursion.
const SMALL_DEPTH: usize = 3;
/// A program that has so many instructions takes in no more functions.
const LONG_PROGRAM: usize = 2_000;

fn is_small(functions: &[OwnFunction], at: usize, depth: usize) -> bool {
    functions[at].compiled().is_some_and(|function| {
        function.size <= SMALL_SIZE
            && function.calls.len() <= SMALL_CALLS
            && function.calls.iter().all(|&(callee, _)| depth > 0 && is_small(functions, callee, depth - 1))
    })
}

impl Lowering {
    pub(super) fn block(&mut self, block: &BlockExpr, to: Register, span: Span) {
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
        // A loop may have no round, so what is worked out inside it is not known after it.
        let known = self.registers.known();
        for clause in clauses {
            match clause {
                Clause::For(source) => {
                    let (whole, zero) = (self.operand(source), self.registers.number(0.0));
                    let [list, count, to] = [(); 3].map(|()| self.registers.temporary());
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
                    self.registers.loops += 1;
                }
                Clause::If(condition) => {
                    let skips = self.branch(condition, false);
                    self.aim(&skips, loops[loops.len() - 1]);
                }
            }
        }
        let from = self.operand(item);
        self.emit(Instruction::Push { from, target: loops[loops.len() - 1] }, span);
        self.registers.loops -= loops.len();
        self.registers.forget_since(known);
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
                (None, None) => self.registers.temporary(),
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
