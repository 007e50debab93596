//! The format of the file that holds what is kept outside saves. It is stored as a save is, in a slot of its own.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Deserialize;

use super::{Unusable, parse_up_to, storable};
use crate::world::{Kept, KeptSection};

/// The version that is written, and the newest that is read.
const VERSION: u64 = 1;

/// The slot of the kept file. No slot that a game chooses has a `~`.
pub const KEPT_SLOT: &str = "~kept";

#[derive(Deserialize)]
struct File {
    #[serde(rename = "version")]
    _version: u64,
    #[serde(flatten)]
    sections: BTreeMap<String, KeptSection>,
}

pub fn parse(bytes: &[u8]) -> Result<Kept, Unusable> {
    parse_up_to(VERSION, bytes).map(|file: File| Kept::new(file.sections))
}

/// Nothing if it is over the limit.
pub fn to_bytes(kept: &Kept) -> Option<Arc<[u8]>> {
    let mut text = format!("{{\"version\":{VERSION}");
    for (name, section) in kept.sections().filter(|(_, section)| !section.is_empty()) {
        text += &format!(",{}:{}", serde_json::to_string(name).ok()?, serde_json::to_string(section).ok()?);
    }
    storable(text + "}")
}
