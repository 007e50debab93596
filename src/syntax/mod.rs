//! Text to trees: the three file syntaxes become one document, and values parse as scripts and expressions.

mod builder;
mod document;
mod file;
pub mod grammar;
mod ini;
mod key;
mod literal;
mod play;
mod ron;
mod ron_cursor;
mod signs;
mod snippet;
#[cfg(test)]
mod tests;
mod time;
mod toml;

pub use document::{Entry, Item, Quoting, Table, Word, Written};
pub use file::{SCENE_EXTENSIONS, is_scene_file, parse_document, read_text, scene_files};
pub use play::{Cue, Cues, PLAY_VERSION, is_play_word, parse_play};
pub use snippet::Snippet;
pub use time::{Elapsed, Time};
