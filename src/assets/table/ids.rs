//! The column that has the ids of a table's rows, and ids that repeat.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use super::problem::{choose_from, short};
use super::{KeyColumn, TableProblem};
use crate::source::Name;

/// What two headings have in common if they mean the same column.
pub(super) fn heading_name(heading: &str) -> Name {
    Name::new(&heading.trim().replace(' ', "_"))
}

/// The place of the ids among the headings: `usual`, unless the author has said otherwise.
pub(super) fn key_column(
    key: &KeyColumn,
    headings: &[Arc<str>],
    usual: usize,
) -> Result<Option<usize>, TableProblem> {
    match key {
        KeyColumn::First => Ok(Some(usual)),
        KeyColumn::None => Ok(None),
        KeyColumn::Named(name) => {
            match headings.iter().position(|own| heading_name(own) == heading_name(name)) {
                Some(place) => Ok(Some(place)),
                None => Err(TableProblem::of_file(
                    format!("this table has no column `{}`", short(name)),
                    choose_from(name, headings.iter().map(|heading| &**heading)),
                )),
            }
        }
    }
}

/// The help for ids that are missing or repeated in the column at `key`.
pub(super) fn other_key_help(headings: &[Arc<str>], key: usize) -> String {
    let id = headings.iter().position(|heading| heading_name(heading) == Name::exact("id"));
    let other =
        if id.is_some_and(|id| id != key) { "`key=id` takes the ids from that column, and " } else { "" };
    format!(
        "give each row an id of its own; in `table(…)`, {other}`key=none` gives a list of rows with no ids"
    )
}

/// The ids so far, each with its row.
pub(super) struct Seen(HashMap<Arc<str>, usize>);

impl Seen {
    pub fn with_capacity(rows: usize) -> Self {
        Self(HashMap::with_capacity(rows))
    }

    /// Notes an id, and gives the row that had it first, if that is another.
    pub fn earlier(&mut self, id: &Arc<str>, row: usize) -> Option<usize> {
        match self.0.entry(id.clone()) {
            Entry::Occupied(first) => Some(*first.get()),
            Entry::Vacant(free) => {
                free.insert(row);
                None
            }
        }
    }
}
