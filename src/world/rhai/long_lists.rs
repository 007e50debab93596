//! Lets `this.cells[i]` read or write one item of a long list, at a cost that does not grow with the list.
//!
//! Rhai works through such a chain link by link, so `this.cells` alone would make an array of the whole list, and a
//! change would make a list of it again. Where the syntax tree shows that an index comes next, the link is a
//! [`LongList`] instead, which only remembers the way to the item. No script ever holds one.

use std::sync::Arc;

use ::rhai::{Dynamic, Engine};

use super::pairs::as_pair;
use super::{Actor, Call, lent};
use crate::script::operators::item;
use crate::script::{Expr, Failure, Form, Value};

/// A list with fewer values in it is made an array as it is anywhere else.
const LONG: usize = 64;

/// A list in an actor's var or a global, or in a list there.
#[derive(Clone)]
pub struct LongList {
    actor: Actor,
    name: Arc<str>,
    /// The indices that lead from the var to this list.
    path: Vec<i64>,
    /// How many indices follow in the script, the next one included.
    indices_left: usize,
}

pub fn register(engine: &mut Engine) {
    let set =
        |list: &mut LongList, index: i64, value: Dynamic| lent(|call| call.set_item(list, index, &value));
    engine
        .register_type_with_name::<LongList>("array")
        .register_indexer_get(|list: &mut LongList, index: i64| lent(|call| call.item(list, index)))
        .register_indexer_set(set)
        .register_indexer_get(|list: &mut LongList, index: f64| lent(|call| call.item(list, whole(index)?)))
        .register_indexer_set(|list: &mut LongList, index: f64, value: Dynamic| {
            lent(|call| call.set_item(list, whole(index)?, &value))
        });
}

fn whole(index: f64) -> Result<i64, Failure> {
    if index.fract() != 0.0 {
        return Err(Failure::new("an index must be a whole number", "`n.to_int()` makes one"));
    }
    Ok(index as i64)
}

/// A list of pairs is an object map in Rhai, and is indexed by name.
fn is_long(value: &Value) -> bool {
    value.weight() >= LONG && value.items().first().is_some_and(|first| as_pair(first).is_none())
}

impl Call {
    /// What `actor.name` is in Rhai, if so many indices follow it.
    pub(super) fn member(&mut self, actor: Actor, name: &str, indices: usize) -> Result<Dynamic, Failure> {
        let value = self.get(actor, name)?;
        if indices > 0 && is_long(&value) {
            return Ok(Dynamic::from(LongList {
                actor,
                name: name.into(),
                path: Vec::new(),
                indices_left: indices,
            }));
        }
        self.for_rhai(&value)
    }

    fn item(&mut self, list: &LongList, index: i64) -> Result<Dynamic, Failure> {
        let value = self.value_at(list, index)?;
        if list.indices_left > 1 && is_long(&value) {
            let path = list.path.iter().copied().chain([index]).collect();
            return Ok(Dynamic::from(LongList { path, indices_left: list.indices_left - 1, ..list.clone() }));
        }
        self.for_rhai(&value)
    }

    fn value_at(&mut self, list: &LongList, index: i64) -> Result<Value, Failure> {
        let mut value = self.get(list.actor, &list.name)?;
        for &index in list.path.iter().chain([&index]) {
            value = item(&value, &Value::Number(index as f64))?;
        }
        Ok(value)
    }

    fn set_item(&mut self, list: &LongList, index: i64, value: &Dynamic) -> Result<(), Failure> {
        // Rhai writes back every link of a chain, also when a method has only read it.
        if value.is::<LongList>() {
            return Ok(());
        }
        let value = self.for_game(value)?;
        if self.value_at(list, index)? == value {
            return Ok(());
        }
        let (slot, span) = (self.slot(list.actor)?, self.span);
        let mut place = Expr { form: self.meaning(slot, &list.name)?, span };
        for &index in list.path.iter().chain([&index]) {
            let index = Expr::constant(Value::Number(index as f64), span);
            place = Expr { form: Form::Index(Box::new([place, index])), span };
        }
        let scope = self.scope_of(slot);
        self.evaluator().set(&[(place, Expr::constant(value, span))], &scope)
    }
}
