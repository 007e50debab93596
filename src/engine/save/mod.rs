//! The format of a save, and how one is brought into a game that has changed since.

mod fitting;
mod losses;
mod survey;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use losses::{LoadedSave, cannot_enter};
pub use survey::Survey;

use crate::diagnostic::{Problem, Severity};
use crate::source::Name;
use crate::world::{Carryover, Records};

/// The version that is written, and the newest that is read.
const VERSION: u64 = 1;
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
    Newer(u64),
}

impl Save {
    pub fn new(scene: &str, carryover: Carryover, visited: &Visited) -> Self {
        let scenes =
            visited.iter().map(|(path, records)| (path.to_string(), Records::clone(records))).collect();
        Self { version: VERSION, scene: scene.to_owned(), carryover, scenes, reported: BTreeSet::new() }
    }

    pub fn parse(bytes: &[u8]) -> Result<Self, Unusable> {
        /// All that every version has in common.
        #[derive(Deserialize)]
        struct Head {
            version: u64,
        }
        // Notepad may have had it open.
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        let damaged = |error: serde_json::Error| Unusable::Damaged(error.to_string());
        match serde_json::from_slice::<Head>(bytes).map_err(damaged)?.version {
            ..=VERSION => serde_json::from_slice(bytes).map_err(damaged),
            newer => Err(Unusable::Newer(newer)),
        }
    }

    /// Nothing if it is over the limit.
    pub fn to_bytes(&self) -> Option<Arc<[u8]>> {
        let text = serde_json::to_string(self).ok()? + "\n";
        (text.len() <= SAVE_LIMIT).then(|| text.into_bytes().into())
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
        if slot.is_empty() { "save.json".to_owned() } else { format!("save-{slot}.json") }
    }
}

impl Unusable {
    pub fn problem(&self, slot: &str) -> Problem {
        let (message, help) = match self {
            Self::Damaged(why) => {
                (format!("this save is damaged: {why}"), "it is kept; saving again sets it aside")
            }
            Self::Newer(version) => (
                format!(
                    "this save is of version {version}, from a newer Paperstage; this one reads up to {VERSION}"
                ),
                "update Paperstage to load it; it is kept, and saving again sets it aside",
            ),
        };
        Problem::in_file(Severity::Warning, &Save::file_name(slot), &message, help)
    }
}
