//! What an editor asks about a game's files: completion, hover, references, rename, where a value comes
//! from, and the edit that a drag stands for.
//! Places are byte ranges in decoded text; protocols and disks are the caller's concern.
//!
//! Nothing here parses. What a name means comes from the checker's `Analysis`, and the shape of a file, broken
//! or not, from `syntax`: its statements, and each value's tree of brackets.

mod bare_names;
mod buffers;
mod calls;
mod colors;
mod complete;
mod contents;
mod context;
mod cursor;
mod data;
mod detect;
mod drag;
mod explain;
mod file_view;
mod findings;
mod home;
mod hover;
mod inspect;
mod locals;
mod project;
mod refresh;
mod rename;
mod scene_index;
mod signature;
mod symbols;
mod talk;
#[cfg(test)]
mod tests;
mod words;

pub use colors::{presentations, swatches};
pub use complete::{Completion, complete};
pub use contents::{Heading, contents};
pub use drag::{drag, turn};
pub use explain::explain;
pub use findings::Finding;
pub use hover::hover;
pub use inspect::{Row, inspect};
pub use project::{Place, Project};
pub use rename::{renamable, rename};
pub use signature::signature;
pub use symbols::{definitions, references};

/// What a word stands for, for the icon beside it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Category {
    Section,
    Actor,
    Key,
    Event,
    Step,
    Parameter,
    Var,
    Word,
    Color,
    File,
}
