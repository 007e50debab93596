//! What stands behind the exports: the player, or the playground.
//!
//! The two have the same exports and differ in their messages. Each `main` names only its own, so the linker leaves
//! the playground's editor and tools out of the player.

use std::time::Duration;

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::screen::Screen;
use crate::host::common::sound::Mixer;
use crate::source::ArchiveError;

/// A browser's frames come a little early or late, by up to this part of a tick.
pub const FRAME_SLACK: f64 = 0.25;

/// What a message comes to, or why it was refused.
pub type Answer = Result<Value, String>;

pub trait Program {
    /// Carries out a message, which may come with files.
    fn hear(&mut self, json: &[u8], attached: Vec<Vec<u8>>) -> Answer;

    /// Whether another game has begun since the last call. The sounds of the one before then end.
    fn take_has_begun(&mut self) -> bool;

    /// Runs the ticks that are due at the time of a frame.
    fn advance(&mut self, now: Duration);

    /// Runs one tick of a scripted game.
    fn tick(&mut self) {}

    /// Says whether the picture may have changed.
    fn draw(&mut self, scale: f64) -> bool;

    fn screen(&mut self) -> &mut Screen;

    /// A new mixer for the sounds of the game, if there is one.
    fn mixer(&self) -> Option<Mixer>;
}

pub fn parse<T: DeserializeOwned>(json: &[u8]) -> Result<T, String> {
    serde_json::from_slice(json).map_err(|error| error.to_string())
}

/// The file of a message that takes one.
pub fn only_file(mut attached: Vec<Vec<u8>>) -> Result<Vec<u8>, String> {
    attached.pop().ok_or_else(|| "the message needs a file".to_owned())
}

pub fn refusal(bad: ArchiveError) -> String {
    format!("{}\nhelp: {}", bad.message, bad.help)
}
