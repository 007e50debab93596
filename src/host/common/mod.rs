//! What the desktop and the web page do alike with input, sound, saves and packs. It calls no system.

mod controls;
mod gamepads;
mod identity;
mod levels;
mod page;
mod saves;
pub mod sound;
pub mod wheel;
mod wishes;

pub use controls::{Controls, Source, key_buttons};
pub use gamepads::{Gamepads, Report};
pub use identity::{Identity, PACKED_NAME_FILE};
pub use levels::Levels;
#[cfg(feature = "desktop")]
pub use levels::is_level_part;
#[cfg(feature = "desktop")]
pub use page::escaped;
pub use page::{LICENCES, LICENCES_FILE, page_files};
#[cfg(feature = "web")]
pub use saves::read_saves;
pub use saves::{SaveWriter, Store, gather_saves};
pub use wishes::{Fullscreen, WishReader, Wishes};

use crate::source::{Files, Found, Reader, TEXT_LIMIT, Unreadable};

/// What a web player and the command that writes its page must agree on. The last number counts the changes
/// to what the two say to each other.
pub const PLAYER_VERSION: &str = concat!(env!("CARGO_PKG_VERSION"), "+4");

/// The scene that a `.play` file names: from the game's root, else in `scenes`.
pub fn find_scene(files: &dyn Files, written: &str) -> Result<Found, Unreadable> {
    let mut reader = Reader::new(files);
    reader.find(written, "", TEXT_LIMIT).or_else(|why| {
        reader
            .find(written.trim_start_matches("../"), "scenes/", TEXT_LIMIT)
            .map_err(|other| if written.contains(['/', '\\']) { why } else { other })
    })
}
