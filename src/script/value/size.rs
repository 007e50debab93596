//! How large a list or record is, kept beside it so that no limit needs a walk through its items.
//!
//! Lists share their items, so `[list, list]` doubles in a single step, and a few such steps would make a value
//! that takes years to print. Each list and record therefore knows its whole size, with shared parts counted as often
//! as they appear. What a table holds is counted apart from what scripts make: it is loaded once and shared by all
//! who name it, so it may be much larger.

use std::sync::Arc;

use super::Value;
use crate::script::Failure;

/// The most items in a list or record that a script makes, those inside it included. A table, or a row of one, is
/// one item.
pub const MOST_LIST_ITEMS: usize = 1_000_000;
/// How deep actors, brackets, lists and script calls may nest.
pub const MOST_NESTING: usize = 64;
/// The most items in any value, with those of the tables inside it.
const MOST_WEIGHT: usize = 20_000_000;

/// Where the items of a list or record come from, which decides its limit.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Origin {
    Script,
    Table,
    /// A save. Whatever is too large for a script to have made is taken for a table.
    Save,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Size {
    /// All the items inside.
    pub weight: usize,
    /// Those of them that scripts have made. It is 0 for a table.
    pub made: usize,
    /// Never less than the true depth. Replacing an item does not lower it, as that would take a walk.
    pub depth: usize,
}

impl Size {
    /// The size of a list or record of these items, if that is within the limits.
    pub fn of(items: &[Value], origin: Origin) -> Result<Self, Failure> {
        let mut size = Self::sum(items);
        if origin == Origin::Table || (origin == Origin::Save && size.made > MOST_LIST_ITEMS) {
            size.made = 0;
        }
        if size.depth > MOST_NESTING && size.weight <= MOST_WEIGHT {
            size.depth = true_depth(items);
        }
        size.check()?;
        Ok(size)
    }

    pub fn sum(items: &[Value]) -> Self {
        let mut size = Self { weight: 0, made: 0, depth: 1 };
        items.iter().for_each(|item| size.add(item.size_as_item()));
        size
    }

    #[inline]
    pub fn add(&mut self, item: Self) {
        self.weight = self.weight.saturating_add(item.weight);
        self.made = self.made.saturating_add(item.made);
        self.depth = self.depth.max(item.depth + 1);
    }

    #[inline]
    pub fn remove(&mut self, item: Self) {
        self.weight = self.weight.saturating_sub(item.weight);
        self.made = self.made.saturating_sub(item.made);
    }

    /// A part of a table that a script changes is the script's own from then on.
    #[inline]
    pub fn adopt(&mut self, items: &[Value]) {
        if self.made == 0 {
            *self = Self::sum(items);
        }
    }

    pub fn check(self) -> Result<(), Failure> {
        if self.made > MOST_LIST_ITEMS {
            return Err(Failure::long_list());
        }
        if self.weight > MOST_WEIGHT {
            let message = "this value is over the limit of 20,000,000 items, with the tables inside it";
            return Err(Failure::new(message, "keep the ids of rows instead of many copies of a table"));
        }
        if self.depth > MOST_NESTING {
            let message = format!("lists nest deeper than the limit of {MOST_NESTING}");
            return Err(Failure::new(message, "write `list + item` to add to a list"));
        }
        Ok(())
    }
}

/// The depth of a list or record of these items.
pub(super) fn true_depth(items: &[Value]) -> usize {
    let depth_of = |item: &Value| match item {
        Value::List(list) => true_depth(list),
        Value::Record(record) => true_depth(record.values()),
        _ => 0,
    };
    1 + items.iter().map(depth_of).max().unwrap_or(0)
}

impl Value {
    /// What this value adds to a list or record that holds it.
    #[inline]
    pub(super) fn size_as_item(&self) -> Size {
        let at_least_one = |size: Size| Size { weight: size.weight.max(1), made: size.made.max(1), ..size };
        match self {
            Self::List(list) => at_least_one(list.size),
            Self::Record(record) => at_least_one(record.size),
            Self::Text(text) => Size { weight: 1 + text.len() / 32, made: 1 + text.len() / 32, depth: 0 },
            _ => Size { weight: 1, made: 1, depth: 0 },
        }
    }

    /// Whether two values are equal at a glance. Lists and records are only if they are the very same.
    pub fn is_identical(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::List(own), Self::List(other)) => Arc::ptr_eq(own, other),
            (Self::Record(own), Self::Record(other)) => Arc::ptr_eq(own, other),
            _ => self == other,
        }
    }

    /// Roughly how much work it is to compare this value, or to write it out.
    #[inline]
    pub fn weight(&self) -> usize {
        self.size_as_item().weight
    }

    /// Roughly how much memory scripts have taken for this value, in items. A table takes none of theirs.
    #[inline]
    pub fn items_made(&self) -> usize {
        self.size_as_item().made
    }
}
