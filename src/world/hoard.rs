//! Bounds the memory in lists and texts, of which each of a million actors could hold its own.

mod footprint;

use std::collections::HashSet;
use std::sync::Arc;

use super::{ROOT, World};
use crate::script::{Failure, Value};

/// The most items in all lists together. A text counts by its bytes, as its layout is as large as a list.
const MOST_HELD: usize = crate::math::limit(4_000_000);

/// An estimate from above of what is held, which is counted properly whenever it passes the limit.
#[derive(Clone, Debug, Default)]
pub struct Hoard {
    at_most: usize,
    /// The tick in which a count has found too much.
    full_in: Option<u64>,
}

fn items(value: &Value) -> usize {
    match value {
        Value::Text(text) => text.len(),
        Value::List(_) => value.weight(),
        _ => 0,
    }
}

impl World {
    /// Fails if there is no room to keep this value.
    #[inline]
    pub(super) fn admit(&mut self, value: &Value) -> Result<(), Failure> {
        let items = items(value);
        self.hoard.at_most = self.hoard.at_most.saturating_add(items);
        if items > 0 && self.hoard.at_most > 2 * MOST_HELD { self.take_stock() } else { Ok(()) }
    }

    #[cold]
    fn take_stock(&mut self) -> Result<(), Failure> {
        if self.hoard.full_in != Some(self.tick) {
            let held = self.count_held();
            if held <= MOST_HELD {
                self.hoard.at_most = held;
                return Ok(());
            }
            self.hoard.full_in = Some(self.tick);
        }
        let message = "the game's lists and texts are over the limit of 4,000,000 items in all";
        Err(Failure::new(message, "let copies share one list under `[vars]` instead of each making its own"))
    }

    /// A list or text that several share counts once.
    fn count_held(&self) -> usize {
        let of_actors = self
            .actors
            .subtree(ROOT)
            .flat_map(|slot| self.actors.vars.at(slot).iter().chain(self.shared_keys(slot).values()));
        let of_scripts = self
            .scripts
            .locals
            .iter()
            .flat_map(|locals| &locals.parameters)
            .chain(self.scripts.kept.written());
        let mut seen = HashSet::new();
        let is_new = |value: &&Value| match value {
            Value::Text(text) => seen.insert(Arc::as_ptr(text).addr()),
            Value::List(list) => seen.insert(Arc::as_ptr(list).addr()),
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
