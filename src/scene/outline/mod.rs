//! The shape of a scene: which actors exist and which lines set their keys, after includes, `parent` and
//! `from`. No value is interpreted here.

mod draft;
mod expand;
mod files;
mod inherit;
mod lines;
mod nest;
mod reserved;
mod sections;
mod target;
#[cfg(test)]
mod tests;
mod tree;
mod typos;

use crate::diagnostic::Diagnostics;
use crate::source::{Name, Reader, Sources};

#[cfg(feature = "desktop")]
pub use files::direct_includes;
pub use reserved::{RESERVED, Reserved};
pub use tree::{GlobalKind, Group, Node, NodeId, Outline, Setting};

/// How deep actors, includes and the folders of `scripts/` may nest.
const NESTING_LIMIT: usize = 64;

/// The most actors beside the stage.
pub const ACTOR_LIMIT: usize = crate::math::limit(1_000_000);

/// The most settings of all actors together, with each inherited or overridden one counted for each heir.
const SETTING_LIMIT: usize = crate::math::limit(20_000_000);

/// What the outline needs to know of the keys, steps and events that are declared elsewhere.
pub struct Words<'a> {
    /// Whether a word is a key, step or event. It tells one encoding from another.
    pub knows: &'a dyn Fn(&str) -> bool,
    /// The canonical name for any spelling of a key; an unknown one as it is.
    pub key: &'a dyn Fn(Name) -> Name,
    /// The same for events.
    pub event: &'a dyn Fn(Name) -> Name,
}

/// Reads a scene, its includes and the game's `scripts/`. Whatever is wrong with them, the outline has a stage.
pub fn build(
    scene_path: &str,
    reader: &mut Reader,
    sources: &mut Sources,
    words: &Words,
    problems: &mut Diagnostics,
) -> Outline {
    let mut draft = draft::Draft::new(words, problems);
    files::load(&mut draft, scene_path, reader, sources);
    draft.drop_overridden_reserved();
    let parents_first = draft.nest();
    let within_limits = draft.inherit(&parents_first);
    if within_limits {
        draft.check_names(&parents_first);
    }
    let within_limits = within_limits && draft.measure();
    draft.expand(within_limits)
}
