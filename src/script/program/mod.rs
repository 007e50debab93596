//! Register code for functions, `let` and comprehensions, where a game's heavy calculation is.
//!
//! A program is a list of instructions over a frame of registers. Names and numbers sit in registers of their own,
//! so naming one costs nothing, and a list is indexed where it lies. The bodies of small functions are copied into
//! their callers. Other calls take a frame on the heap, so recursion uses none of the machine's stack.
//!
//! Instructions know only the commonest case, such as adding two numbers with a finite sum. Each has a [`Site`]
//! beside it, which says how to do the same for any values, with the functions that the plain evaluator uses. So
//! there is one definition of what an operator means, and of how it fails.

mod blocks;
mod lower;
mod registers;

use std::sync::Arc;

use super::operators::{TOLERANCE, compare};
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
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Operands {
    pub to: Register,
    pub left: Register,
    pub right: Register,
}

/// Some of "less", "equal" and "greater", a bit each. So one instruction serves for all comparisons of numbers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Orders(u8);

impl Orders {
    /// Those for which a comparison comes out as `wanted`.
    fn where_is(comparison: Binary, wanted: bool) -> Self {
        let bit = |left: u8| u8::from(compare(comparison, left.into(), 1.0) == wanted) << left;
        Self(bit(0) | bit(1) | bit(2))
    }

    /// Whether two numbers stand in one of these orders.
    #[inline(always)]
    pub fn has(self, left: f64, right: f64) -> bool {
        let apart = left - right;
        self.0 >> (u8::from(apart >= -TOLERANCE) + u8::from(apart > TOLERANCE)) & 1 != 0
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Instruction {
    Add(Operands),
    Subtract(Operands),
    Multiply(Operands),
    Divide(Operands),
    Remainder(Operands),
    Compare(Orders, Operands),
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
    /// Jumps if the comparison of its site comes out as `is`. For numbers, `orders` says when that is.
    JumpIfOrder {
        left: Register,
        right: Register,
        orders: Orders,
        is: bool,
        target: Address,
    },
    /// Begins a list, to which `Push` adds until `EndList`.
    BeginList,
    /// Ends a round of a loop, so it also jumps.
    Push {
        from: Register,
        target: Address,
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
