//! Hands out the registers of a program, and remembers what they hold so that nothing is worked out twice.
//!
//! Outside loops, results on the way share a few registers, which keeps a frame small and a call cheap. Inside a loop
//! each result has a register of its own, so it is still there when the same is asked again, as `y % height` is by
//! each neighbour of a cell.

use std::collections::BTreeMap;

use super::{Instruction, Register};
use crate::script::{Expr, Form, Value};
use crate::source::Name;

/// Only so many of the latest results are searched, so that a long program is not slow to make.
const SEARCHED: usize = 200;

/// What has one register however often a program names it.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Shared {
    Number(u64),
    Global(Name),
    Var(Name),
    Parameter(usize),
}

#[derive(Default)]
pub struct Registers {
    /// What each holds as a run begins.
    pub frame: Vec<Value>,
    shared: BTreeMap<Shared, Register>,
    /// Those for results on the way, outside loops. They are taken and given back like a stack.
    temporaries: Vec<Register>,
    pub taken: usize,
    /// How many loops lie round this point.
    pub loops: usize,
    /// Instructions that have run on every way to this point, each with the register of its result.
    known: Vec<(Instruction, Register)>,
}

fn add(frame: &mut Vec<Value>, value: Value) -> Register {
    frame.push(value);
    frame.len() as Register - 1
}

impl Registers {
    pub fn temporary(&mut self) -> Register {
        if self.loops > 0 {
            return add(&mut self.frame, Value::None);
        }
        if self.taken == self.temporaries.len() {
            self.temporaries.push(add(&mut self.frame, Value::None));
        }
        self.taken += 1;
        self.temporaries[self.taken - 1]
    }

    pub fn number(&mut self, number: f64) -> Register {
        self.share(Shared::Number(number.to_bits()), Value::Number(number))
    }

    /// The register for an expression that has one value throughout a run.
    pub fn steady(&mut self, expr: &Expr) -> Register {
        match expr.form {
            Form::Global(name) => self.share(Shared::Global(name), Value::None),
            Form::Var(name, None) => self.share(Shared::Var(name), Value::None),
            Form::Parameter(at) => self.share(Shared::Parameter(at), Value::None),
            _ => add(&mut self.frame, Value::None),
        }
    }

    fn share(&mut self, what: Shared, value: Value) -> Register {
        *self.shared.entry(what).or_insert_with(|| add(&mut self.frame, value))
    }

    /// Where the result of this instruction is, if it has certainly run.
    pub fn result_of(&self, instruction: Instruction) -> Option<Register> {
        let mut latest = self.known.iter().rev().take(SEARCHED);
        latest.find(|(earlier, _)| *earlier == instruction).map(|&(_, result)| result)
    }

    pub fn remember(&mut self, instruction: Instruction, result: Register) {
        self.known.push((instruction, result));
    }

    /// What to pass to [`Self::forget_since`] after code that may be jumped over.
    pub fn known(&self) -> usize {
        self.known.len()
    }

    pub fn forget_since(&mut self, known: usize) {
        self.known.truncate(known);
    }
}
