//! The format of a save, and how one is brought into a game that has changed since.

mod fitting;
pub mod kept_file;
mod losses;
mod survey;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub use kept_file::KEPT_SLOT;
pub use losses::{LoadedSave, cannot_enter};
pub use survey::Survey;

use crate::diagnostic::{Problem, Severity};
use crate::script::Value;
use crate::source::Name;
use crate::world::{Carryover, Records, record_of_vars};

/// The version that is written, and the newest that is read. Version 2 has added records, and fields that may be left
/// out, so a save of version 1 is read as one of those. A var in it that is now a constant or kept is passed over.
const VERSION: u64 = 2;
/// The most bytes in a save.
pub const SAVE_LIMIT: usize = 16 << 20;
/// The most slots of one game.
pub const MOST_SLOTS: usize = 32;

/// What follows a save's name in that of a kept copy. No slot that a game chooses has a `~`.
const KEPT: &str = "~kept-";

/// The lasting actors of the scenes that have been visited, by each scene's path.
pub type Visited = BTreeMap<Arc<str>, Arc<Records>>;

/// All that a save holds.
#[derive(Serialize, Deserialize)]
pub struct Save {
    version: u64,
    pub scene: String,
    #[serde(flatten)]
    pub carryover: Carryover,
    scenes: BTreeMap<String, Records>,
    /// What it still carries though the game has no use for it. That has been said, and is not said on every run.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub reported: BTreeSet<String>,
}

/// Why some bytes cannot be loaded.
#[derive(Debug)]
pub enum Unusable {
    Damaged(String),
    Newer { version: u64, newest_known: u64 },
}

impl Save {
    pub fn new(scene: &str, carryover: Carryover, visited: &Visited) -> Self {
        let scenes =
            visited.iter().map(|(path, records)| (path.to_string(), Records::clone(records))).collect();
        Self { version: VERSION, scene: scene.to_owned(), carryover, scenes, reported: BTreeSet::new() }
    }

    pub fn parse(bytes: &[u8]) -> Result<Self, Unusable> {
        parse_up_to(VERSION, bytes)
    }

    /// Whether these bytes can be read as what the slot holds: a save, or the kept file.
    pub fn check(slot: &str, bytes: &[u8]) -> Result<(), Unusable> {
        if slot == KEPT_SLOT { kept_file::parse(bytes).map(drop) } else { Self::parse(bytes).map(drop) }
    }

    /// What `peek` gives for a save.
    pub(super) fn vars_in(bytes: &[u8]) -> Value {
        Self::parse(bytes).map_or(Value::None, |save| record_of_vars(&save.carryover.vars))
    }

    /// Nothing if it is over the limit.
    pub fn to_bytes(&self) -> Option<Arc<[u8]>> {
        storable(serde_json::to_string(self).ok()?)
    }

    pub fn take_visited(&mut self) -> Visited {
        std::mem::take(&mut self.scenes)
            .into_iter()
            .map(|(path, records)| (path.into(), records.into()))
            .collect()
    }

    /// The slot for a copy of a save that must outlive the next `save`. It is named for its bytes, so whoever
    /// stores saves by slot never writes one copy over a different one.
    pub fn kept_slot(slot: &str, bytes: &[u8]) -> Arc<str> {
        format!("{slot}{KEPT}{:016x}", Name::exact(&String::from_utf8_lossy(bytes)).0).into()
    }

    /// The slot that a [kept copy](Self::kept_slot) is of. Nothing for an ordinary slot.
    pub fn original_slot(slot: &str) -> Option<&str> {
        slot.split_once(KEPT).map(|(original, _)| original)
    }

    /// The name of a slot's file.
    pub fn file_name(slot: &str) -> String {
        match slot {
            "" => "save.json".to_owned(),
            KEPT_SLOT => "kept.json".to_owned(),
            _ => format!("save-{slot}.json"),
        }
    }
}

/// The bytes of some JSON, unless they are over the limit or nest too deeply to be read again.
fn storable(json: String) -> Option<Arc<[u8]>> {
    // Each record is two levels, so only many of those can pass the reader's 128.
    let may_be_deep = json.matches("{\"r").nth(24).is_some();
    let is_readable = || !may_be_deep || serde_json::from_str::<serde_json::Value>(&json).is_ok();
    (json.len() < SAVE_LIMIT && is_readable()).then(|| (json + "\n").into_bytes().into())
}

/// Reads JSON whose `version` is no higher than this one.
fn parse_up_to<T: DeserializeOwned>(newest_known: u64, bytes: &[u8]) -> Result<T, Unusable> {
    /// All that every version has in common.
    #[derive(Deserialize)]
    struct Head {
        version: u64,
    }
    // Notepad may have had it open.
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let damaged = |error: serde_json::Error| Unusable::Damaged(error.to_string());
    match serde_json::from_slice::<Head>(bytes).map_err(damaged)?.version {
        version if version > newest_known => Err(Unusable::Newer { version, newest_known }),
        _ => serde_json::from_slice(bytes).map_err(damaged),
    }
}

impl Unusable {
    pub fn problem(&self, slot: &str) -> Problem {
        let what = if slot == KEPT_SLOT { "this file of kept values" } else { "this save" };
        let (message, help) = match self {
            Self::Damaged(why) => {
                (format!("{what} is damaged: {why}"), "it is kept; saving again sets it aside")
            }
            Self::Newer { version, newest_known } => (
                format!(
                    "{what} is of version {version}, from a newer Paperstage; this one reads up to {newest_known}"
                ),
                "update Paperstage to load it; it is kept, and saving again sets it aside",
            ),
        };
        Problem::in_file(Severity::Warning, &Save::file_name(slot), &message, help)
    }
}
