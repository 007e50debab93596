//! Works out a `let`, a comprehension or a call of a function while a scene loads, if that is quick.
//!
//! Knowing such a value lets it stand where a fixed one must, and lets a reload see that `speed = pace("rat")` has
//! changed with a table's cell. Nothing depends on success: what is too long, fails or asks the world is left to the
//! running game.

use std::cell::Cell;

use super::{BlockKind, Clause, DataFunction, Expr, Form, Value, operators};
use crate::source::Name;
use crate::syntax::grammar::Binary;

/// How many parts and items one expression may go through, and how deep.
const MOST_WORK: usize = 20_000;
const MOST_DEPTH: usize = 100;

struct Folder<'a> {
    global: &'a dyn Fn(Name) -> Option<Value>,
    work_left: Cell<usize>,
}

/// The value of a block that stands inside no other.
pub fn block(expr: &Expr, global: &dyn Fn(Name) -> Option<Value>) -> Option<Value> {
    Folder { global, work_left: Cell::new(MOST_WORK) }.value(expr, &[], 0)
}

impl Folder<'_> {
    fn spend(&self, work: usize) -> Option<()> {
        self.work_left.set(self.work_left.get().checked_sub(work)?);
        Some(())
    }

    /// `names` holds the value of each bound slot.
    fn value(&self, expr: &Expr, names: &[Value], depth: usize) -> Option<Value> {
        self.spend(1).filter(|()| depth < MOST_DEPTH)?;
        let inner = |part: &Expr| self.value(part, names, depth + 1);
        match &expr.form {
            Form::Local(slot) => names.get(*slot).cloned(),
            Form::Block(block) => self.block(&block.kind, names, depth + 1),
            Form::Binary(operator @ (Binary::And | Binary::Or), sides) => {
                let left = inner(&sides[0])?.is_true();
                let is_settled = left == (*operator == Binary::Or);
                Some(Value::Flag(if is_settled { left } else { inner(&sides[1])?.is_true() }))
            }
            // These only look something up, however large it is.
            Form::Constant(_)
            | Form::Global(_)
            | Form::Var(..)
            | Form::If(_)
            | Form::Index(_)
            | Form::Field(..)
            | Form::Data(DataFunction::Length, _) => expr.fold_with(&inner, self.global)?.ok(),
            _ => {
                let looks_up =
                    matches!(expr.form, Form::Data(DataFunction::Get, _) | Form::Binary(Binary::In, _));
                let paid_for = |part: &Expr| {
                    let value = inner(part)?;
                    self.spend(if looks_up && value.as_record().is_some() { 0 } else { value.weight() })?;
                    Some(value)
                };
                let value = expr.fold_with(&paid_for, self.global)?.ok()?;
                self.spend(value.items_made())?;
                Some(value)
            }
        }
    }

    fn block(&self, kind: &BlockKind, names: &[Value], depth: usize) -> Option<Value> {
        let mut own = names.to_vec();
        match kind {
            BlockKind::Let { values, result } => {
                for value in values {
                    own.push(self.value(value, &own, depth)?);
                }
                self.value(result, &own, depth)
            }
            BlockKind::Comprehension { clauses, item } => {
                let mut items = Vec::new();
                self.clauses(clauses, item, &mut own, &mut items, depth)?;
                Value::list(items).ok()
            }
            BlockKind::Call { function, arguments } => {
                let functions = function.functions()?;
                let function = functions[function.at].compiled()?;
                own.clear();
                for (argument, default) in arguments.iter().zip(&function.defaults) {
                    own.push(match argument {
                        Some(argument) => self.value(argument, names, depth)?,
                        None => self.value(default.as_ref()?, &own, depth)?,
                    });
                }
                self.value(&function.body, &own, depth)
            }
        }
    }

    fn clauses(
        &self,
        clauses: &[Clause],
        item: &Expr,
        names: &mut Vec<Value>,
        items: &mut Vec<Value>,
        depth: usize,
    ) -> Option<()> {
        match clauses.split_first() {
            None => items.push(self.value(item, names, depth)?),
            Some((Clause::If(condition), rest)) => {
                if self.value(condition, names, depth)?.is_true() {
                    self.clauses(rest, item, names, items, depth + 1)?;
                }
            }
            Some((Clause::For(source), rest)) => {
                let source = self.value(source, names, depth)?;
                self.spend(operators::length(&source).ok()?)?;
                for member in operators::members(&source).ok()?.iter() {
                    names.push(member.clone());
                    self.clauses(rest, item, names, items, depth + 1)?;
                    names.pop();
                }
            }
        }
        Some(())
    }
}
