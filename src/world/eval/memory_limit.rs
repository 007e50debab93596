//! Bounds the memory in lists and texts, of which each of a million actors could hold its own.
//!
//! Counting what is held means walking every actor, so each stored value only adds to an estimate that never goes
//! down. Once that reaches twice the limit the real count is taken and replaces it. The walks thus cost no more
//! than the stores that led to them.

use std::collections::HashSet;
use std::sync::Arc;

use super::locals::LocalStore;
use super::{Evaluator, Variables};
use crate::script::{Failure, Value};
use crate::world::stage::{ROOT, Stage};

/// The most items in all lists together. A text counts by its bytes, as its layout is as large as a list.
const MOST_HELD: usize = crate::math::limit(4_000_000);

/// An estimate from above of what is held, which is counted properly whenever it passes the limit.
#[derive(Clone, Debug, Default)]
pub struct MemoryLimit {
    at_most: usize,
    /// The tick in which a count has found too much.
    full_in: Option<u64>,
}

fn items(value: &Value) -> usize {
    match value {
        Value::Text(text) => text.len(),
        Value::List(_) | Value::Record(_) => value.items_made(),
        _ => 0,
    }
}

impl Evaluator<'_> {
    /// Fails if keeping this value would pass the limit.
    #[inline]
    pub fn check_memory(&mut self, value: &Value) -> Result<(), Failure> {
        self.check_memory_for(items(value))
    }

    /// The same for so many more items.
    #[inline]
    pub(super) fn check_memory_for(&mut self, items: usize) -> Result<(), Failure> {
        self.variables.memory_limit.at_most = self.variables.memory_limit.at_most.saturating_add(items);
        if items > 0 && self.variables.memory_limit.at_most > 2 * MOST_HELD {
            self.recount_held()
        } else {
            Ok(())
        }
    }

    #[cold]
    fn recount_held(&mut self) -> Result<(), Failure> {
        if self.variables.memory_limit.full_in != Some(self.sim.stage.tick) {
            let held = self.variables.count_held(&self.sim.stage, self.locals);
            if held <= MOST_HELD {
                self.variables.memory_limit.at_most = held;
                return Ok(());
            }
            self.variables.memory_limit.full_in = Some(self.sim.stage.tick);
        }
        let message = "the game's lists and texts are over the limit of 4,000,000 items in all";
        Err(Failure::new(message, "let copies share one list under `[vars]` instead of each making its own"))
    }
}

impl Variables {
    /// A list or text that several share counts once.
    pub fn count_held(&self, stage: &Stage, locals: &LocalStore) -> usize {
        let of_actors = stage
            .actors
            .subtree(ROOT)
            .flat_map(|slot| stage.actors.vars.at(slot).iter().chain(stage.shared_keys(slot).values()));
        let of_scripts = locals.values();
        let mut seen = HashSet::new();
        let is_new = |value: &&Value| match value {
            Value::Text(text) => seen.insert(Arc::as_ptr(text).addr()),
            Value::List(list) => seen.insert(Arc::as_ptr(list).addr()),
            Value::Record(record) => seen.insert(Arc::as_ptr(record).addr()),
            _ => false,
        };
        self.globals
            .iter()
            .map(|global| &global.value)
            .chain(of_actors)
            .chain(of_scripts)
            .filter(is_new)
            .map(items)
            .sum()
    }
}
