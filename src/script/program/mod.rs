//! Register code for functions, `let` and comprehensions, where a game's heavy calculation is.
//!
//! A program is a list of instructions over a frame of registers. Names and numbers sit in registers of their own,
//! so naming one costs nothing, and a list is indexed where it lies. The bodies of small functions are copied into
//! their callers. Other calls take a frame on the heap, so recursion uses none of the machine's stack.
//!
//! Instructions know only the commonest case, such as adding two numbers with a finite sum. Each has a [`Site`]
//! beside it, which says how to do the same for any values, with the functions that the plain evaluator uses. So
//! there is one definition of what an operator means, and of how it fails.

mod lower;

use std::sync::Arc;

use super::{DataFunction, Expr, Field, FunctionLink, Keys, Pure, Value};
use crate::source::Span;
use crate::syntax::grammar::{Binary, Unary};

/// A place in a frame.
pub type Register = u32;
/// A place in [`Program::code`].
pub type Address = u32;

#[derive(Debug, Default)]
pub struct Program {
    pub code: Vec<Instruction>,
    /// One for each instruction.
    pub sites: Vec<Site>,
    /// The registers as a run begins. The first are for the names that are bound outside, or the parameters.
    pub frame: Vec<Value>,
    /// Any one of the functions that it calls without having copied it.
    pub link: Option<FunctionLink>,
}

/// The registers of an operator.
#[derive(Clone, Copy, Debug)]
pub struct Operands {
    pub to: Register,
    pub left: Register,
    pub right: Register,
}

#[derive(Clone, Copy, Debug)]
pub enum Instruction {
    Add(Operands),
    Subtract(Operands),
    Multiply(Operands),
    Divide(Operands),
    Remainder(Operands),
    Compare(Binary, Operands),
    Index(Operands),
    Copy {
        to: Register,
        from: Register,
    },
    SetFlag {
        to: Register,
        flag: bool,
    },
    /// Does what its site says.
    Compute {
        to: Register,
    },
    /// The same, unless the register has its value already. Nothing changes while an expression is worked out, so a
    /// var is looked up once however often a loop reads it.
    Fetch {
        to: Register,
    },
    Jump {
        target: Address,
    },
    JumpIf {
        test: Register,
        is: bool,
        target: Address,
    },
    /// Begins a list, to which `Push` adds until `EndList`.
    BeginList,
    Push {
        from: Register,
    },
    EndList {
        to: Register,
    },
    /// Takes the item of `list` that `count` has reached, or jumps if there is none.
    Next {
        to: Register,
        list: Register,
        count: Register,
        target: Address,
    },
    /// The operands of its site are the arguments.
    Call {
        to: Register,
        function: u32,
    },
    Return {
        from: Register,
    },
}

/// What an instruction does in general, and where it was written.
#[derive(Debug)]
pub struct Site {
    pub operation: Operation,
    pub operands: Box<[Register]>,
    pub span: Span,
}

#[derive(Debug)]
pub enum Operation {
    /// The instruction says it all.
    Nothing,
    Constant(Value),
    Unary(Unary),
    /// A comparison keeps its two sides, which say whether they are names.
    Binary(Binary, Option<Box<[Expr; 2]>>),
    Index,
    Field(Field),
    Tuple,
    List,
    Record(Arc<Keys>),
    Text,
    Pure(Pure),
    Data(DataFunction),
    /// Makes a list of what `for` goes through.
    Members,
    /// Hands an expression that asks the world to the plain evaluator. The operands are the names that it can see.
    Evaluate {
        expr: Expr,
        height: usize,
    },
}
