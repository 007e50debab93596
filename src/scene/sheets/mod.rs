//! Sprite sheets, and the costumes that are cut by them: what an actor's picture is made of in each pose.

mod art;
mod checks;
mod clips;
mod costume;
mod declared;
mod files;
mod fitting;
mod imported;
mod linking;
mod parts;
mod points;
mod sheet;
mod standalone;
mod usage;

use crate::script::{EventKind, Meaning, Reference, Vocabulary};

pub use art::{Art, Pick};
pub use checks::check;
pub use costume::{Costume, Pose, Wardrobe, Worn};
pub use declared::declare;
pub use linking::{Series, Shelf};
pub use points::{Rig, Rigs};
#[cfg(feature = "desktop")]
pub use sheet::Grid;
pub use sheet::{Cell, Clip, End, Facing, Layout, Run, Sheet};
#[cfg(feature = "desktop")]
pub use standalone::guess_frame;
pub use {clips::declaration as frames_declaration, declared::KEYS as SHEET_KEYS};

/// Whether any of these names is an event of clips. If none is, a world need not raise them.
pub fn are_heard(references: &[Reference], vocabulary: &Vocabulary) -> bool {
    references.iter().any(|reference| match reference.meaning {
        Meaning::Event(name) => {
            matches!(vocabulary.event(name), Some((EventKind::Frame | EventKind::Finish, _)))
        }
        _ => false,
    })
}
