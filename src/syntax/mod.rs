//! Text to trees: the three file syntaxes become one document, and values parse as scripts and expressions.
//!
//! No parser here stops at a mistake if it can help it, because an author should see every error of a save at
//! once. INI goes on with the next line, TOML with the next key, and RON keeps all that it had read. So a
//! document always comes back, and may be trusted to be whole only if no error was reported. Editors read a
//! file's [`Statement`]s instead, which the same parsers give and which keep the broken lines too.

mod builder;
mod document;
mod file;
pub mod grammar;
mod ini;
mod key;
mod literal;
mod play;
mod play_text;
mod ron;
mod signs;
mod silence;
mod snippet;
mod statement;
pub mod talk;
#[cfg(test)]
mod tests;
mod time;
mod toml;

pub use document::{Entry, Item, Quoting, Table, Word, Written};
pub use file::{
    SCENE_EXTENSIONS, Syntax, in_scripts, is_scene_file, parse_document, parse_statements, read_text,
    scene_files,
};
#[cfg(feature = "desktop")]
pub use play::PLAY_VERSION;
pub use play::{Cue, Cues, is_play_word, parse_play};
pub use ron::{Ahead, Cursor};
pub use signs::trim;
pub use silence::drop_silenced;
pub use snippet::Snippet;
pub use statement::{Fragment, Role, Segment, Statement};
pub use time::{Elapsed, Time};
