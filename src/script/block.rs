//! The expressions that give names to values: `let`, comprehensions, and calls of the author's functions.
//!
//! Such a name is resolved at load to a [`Form::Local`](super::Form::Local), whose slot is the number of names that
//! were bound outside it. A function's body starts afresh, with its parameters in the first slots.

use std::sync::OnceLock;

use smallvec::SmallVec;

use super::{Expr, FunctionLink, Program};
use crate::source::Span;

/// An expression with names of its own. It runs as a [`Program`], which is made when it is first needed.
#[derive(Debug)]
pub struct BlockExpr {
    pub kind: BlockKind,
    /// How many names are bound outside it.
    pub outer: usize,
    program: OnceLock<Program>,
}

#[derive(Debug)]
pub enum BlockKind {
    /// Each of the values takes the next slot, for the later ones and the result.
    Let {
        values: Box<[Expr]>,
        result: Expr,
    },
    Comprehension {
        clauses: Box<[Clause]>,
        item: Expr,
    },
    /// An argument for each parameter, but for those that keep their default.
    Call {
        function: FunctionLink,
        arguments: Box<[Option<Expr>]>,
    },
}

/// A `for` or an `if` of a comprehension.
#[derive(Debug)]
pub enum Clause {
    /// Each member of this takes the next slot in turn.
    For(Expr),
    If(Expr),
}

impl BlockExpr {
    pub fn new(kind: BlockKind, outer: usize) -> Self {
        Self { kind, outer, program: OnceLock::new() }
    }

    /// `whole` is the expression that this block is.
    pub fn program(&self, whole: &Expr) -> &Program {
        self.program.get_or_init(|| Program::of(whole, self.outer))
    }

    /// Where its work is written. For a call, that is the function.
    pub fn written_at(&self, whole: &Expr) -> Span {
        let BlockKind::Call { function, .. } = &self.kind else { return whole.span };
        function.functions().map_or(whole.span, |all| all[function.at].word.span)
    }

    /// The expressions directly inside it. The last part of a `let` is its result.
    pub fn parts(&self) -> SmallVec<[&Expr; 4]> {
        match &self.kind {
            BlockKind::Let { values, result } => values.iter().chain([result]).collect(),
            BlockKind::Comprehension { clauses, item } => {
                clauses.iter().map(|(Clause::For(expr) | Clause::If(expr))| expr).chain([item]).collect()
            }
            BlockKind::Call { arguments, .. } => arguments.iter().flatten().collect(),
        }
    }
}
