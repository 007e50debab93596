//! What an editor asks about a game's files: completion, hover, references, rename, where a value comes
//! from, and the edit that a drag stands for.
//! Places are byte ranges in decoded text; protocols and disks are the caller's concern.

mod buffers;
mod calls;
mod colors;
mod complete;
mod contents;
mod context;
mod drag;
mod explain;
mod hover;
mod inspect;
mod labels;
mod project;
mod reading;
mod recognise;
mod rename;
mod scan;
mod signature;
mod study;
mod symbols;
#[cfg(test)]
mod tests;

pub use colors::{presentations, swatches};
pub use complete::{Completion, complete};
pub use contents::{Heading, contents};
pub use drag::drag;
pub use explain::explain;
pub use hover::hover;
pub use inspect::{Row, inspect};
pub use project::{Finding, Place, Project};
pub use rename::{renamable, rename};
pub use signature::signature;
pub use symbols::{definitions, references};

/// What sort of thing a word is, for the icon beside it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sort {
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
