//! Counts the work of a Rhai call, in operations, so that one which runs away is stopped.

use ::rhai::{Array, Dynamic, Engine, ImmutableString};

use super::{Call, Outcome, lent};
use crate::script::rhai::{COPIED, MOST_RHAI_ITEMS};
use crate::script::{Failure, MOST_ITEMS, MOST_NESTING};
use crate::source::Name;

/// The most operations in one call.
const MOST_OPERATIONS: usize = crate::math::limit(16_000_000);
/// A call's first operations are steps of its script, so that a loop of short calls is stopped like any other.
const SHORT_CALL: usize = 1024;
/// How many of the further ones cost a step of what the whole tick shares.
const OPERATIONS_PER_STEP: usize = 4;
/// Operations are paid for so many at a time.
const BATCH: u64 = 16;
/// How many items are copied in the time of one operation.
const ITEMS_PER_OPERATION: usize = 16;
/// How many bytes of a text count as one item.
const BYTES_PER_ITEM: usize = 8;

pub fn register(engine: &mut Engine) {
    engine.on_progress(|done| {
        let is_spent = done % BATCH == 0 && lent(|call| call.spend(BATCH as usize)).is_err();
        is_spent.then_some(Dynamic::UNIT)
    });
    #[expect(deprecated, reason = "Rhai marks it so only to say that it may change")]
    engine.on_var(|name, _, context| match context.scope().get(name) {
        Some(value) if value.is_array() || value.is_map() || value.is_string() => {
            lent(|call| call.touch(name, value)).map(|()| None)
        }
        Some(_) => Ok(None),
        None => lent(|call| {
            let constant = call.rhai.constants.get(&Name::exact(name)).cloned();
            _ = call.spend(constant.as_ref().map_or(0, all_items) / ITEMS_PER_OPERATION);
            Ok(constant)
        }),
    });
    // Rhai's own `pad` makes any amount out of nothing in one operation.
    engine.register_fn("pad", pad_array).register_fn("pad", pad_text).register_fn(
        "pad",
        |text: &mut ImmutableString, length: i64, letter: char| {
            pad_text(text, length, letter.encode_utf8(&mut [0; 4]))
        },
    );
}

impl Call {
    pub(super) fn spend(&mut self, operations: usize) -> Result<(), Failure> {
        let before = self.operations;
        self.operations = before.saturating_add(operations);
        let budget = &mut self.lent.sim.budget;
        if self.operations <= SHORT_CALL {
            return budget.spend(operations);
        }
        if self.operations > MOST_OPERATIONS {
            return Err(Failure::new("it passed the limit of 16,000,000 operations in one call", ""));
        }
        budget.spend_shared(self.operations / OPERATIONS_PER_STEP - before / OPERATIONS_PER_STEP)
    }

    /// Pays for a use of a variable, which may copy it or one of its items.
    fn touch(&mut self, name: &str, value: &Dynamic) -> Result<(), Failure> {
        let (own, inner) = items(value, 0)?;
        if own + inner >= ITEMS_PER_OPERATION {
            let copied = own * self.rhai.uses.weight(name) / COPIED + inner;
            // An exhausted budget is for `on_progress` to report, which no `catch` can stop.
            _ = self.spend(copied / ITEMS_PER_OPERATION);
        }
        Ok(())
    }
}

/// Roughly how many items a value has with all those inside them, and how many one of its own items has. Only the
/// two ends are looked at: a value that is put inside itself over and over grows at one of those.
fn items(value: &Dynamic, depth: usize) -> Result<(usize, usize), Failure> {
    if depth > MOST_NESTING {
        return Err(too_deep());
    }
    let by_ends = |length: usize, first: Option<&Dynamic>, last: Option<&Dynamic>| {
        let mut inner = 0;
        for end in first.into_iter().chain(last.filter(|_| length > 1)) {
            inner = inner.max(items(end, depth + 1)?.0);
        }
        Ok((length.saturating_mul(1 + inner).min(MOST_RHAI_ITEMS), inner))
    };
    if let Ok(array) = value.as_array_ref() {
        by_ends(array.len(), array.first(), array.last())
    } else if let Ok(map) = value.as_map_ref() {
        by_ends(map.len(), map.values().next(), map.values().next_back())
    } else if depth == 0 {
        Ok((value.as_immutable_string_ref().map_or(0, |text| text.len() / BYTES_PER_ITEM), 0))
    } else {
        // A text inside an array is shared, not copied.
        Ok((0, 0))
    }
}

/// Exactly how many items are inside a value.
fn all_items(value: &Dynamic) -> usize {
    if let Ok(array) = value.as_array_ref() {
        array.iter().map(|item| 1 + all_items(item)).sum()
    } else if let Ok(map) = value.as_map_ref() {
        map.values().map(|item| 1 + all_items(item)).sum()
    } else {
        0
    }
}

pub fn too_deep() -> Failure {
    Failure::new(
        format!("arrays nest deeper than the limit of {MOST_NESTING}"),
        "`list.push(item)` adds to an array",
    )
}

fn pad_array(array: &mut Array, length: i64, item: Dynamic) -> Outcome<()> {
    let length = usize::try_from(length.max(0)).unwrap_or(usize::MAX).max(array.len());
    let made = (length - array.len()).saturating_mul(1 + all_items(&item));
    pay_for(made, MOST_RHAI_ITEMS, "Size of array")?;
    array.resize(length, item);
    Ok(())
}

fn pad_text(text: &mut ImmutableString, length: i64, padding: &str) -> Outcome<()> {
    let length = usize::try_from(length.max(0)).unwrap_or(usize::MAX);
    let missing = length.saturating_sub(text.chars().count());
    pay_for(missing, MOST_ITEMS, "Length of string")?;
    *text = text.chars().chain(padding.chars().cycle().take(missing)).collect();
    Ok(())
}

fn pay_for(made: usize, limit: usize, what: &str) -> Outcome<()> {
    if made > limit {
        return Err(::rhai::EvalAltResult::ErrorDataTooLarge(what.to_owned(), ::rhai::Position::NONE).into());
    }
    lent(|call| {
        _ = call.spend(made / ITEMS_PER_OPERATION);
        Ok(())
    })
}
