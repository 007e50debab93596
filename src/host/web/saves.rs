//! Stores a game's saves, and hands them to the page and back for a player who exports and imports them.

use std::collections::BTreeMap;
use std::io;

use serde_json::{Value, json};

use super::storage::Storage;
use crate::diagnostic::{Problem, Severity};
use crate::engine::{KEPT_SLOT, MOST_SLOTS, Save};
use crate::host::common::{Store, read_saves};
use crate::source::fold;

/// What there is to say about how storing or erasing a slot has gone.
pub fn problem(slot: &str, outcome: io::Result<Option<Problem>>) -> Option<Problem> {
    outcome.unwrap_or_else(|error| {
        let name = Save::file_name(Save::original_slot(slot).unwrap_or(slot));
        let message = format!("cannot write the save: {error}");
        Some(Problem::in_file(Severity::Error, &name, &message, "it lasts only until the page is closed"))
    })
}

/// The text of each slot, and the prefix of the game's keys, by which the page finds the saves that were set aside.
pub fn export(storage: &Storage) -> Value {
    let mut saves = read_saves(storage);
    // One damaged slot would make an import refuse them all.
    saves.retain(|slot, bytes| Save::check(slot, bytes).is_ok());
    let texts: BTreeMap<_, _> =
        saves.iter().map(|(slot, bytes)| (&**slot, String::from_utf8_lossy(bytes))).collect();
    json!({ "prefix": storage.prefix(), "saves": texts })
}

/// Stores all of these saves, or none if one of them is no save. The page keeps a copy of each that they replace.
pub fn import(storage: &Storage, saves: &BTreeMap<String, String>) -> bool {
    let are_saves = (1..=MOST_SLOTS + usize::from(saves.contains_key(KEPT_SLOT))).contains(&saves.len())
        && saves.iter().all(|(slot, text)| Save::check(slot, text.as_bytes()).is_ok());
    are_saves
        && saves
            .iter()
            .all(|(slot, text)| storage.write(&Save::file_name(&fold(slot)), text.as_bytes()).is_ok())
}
