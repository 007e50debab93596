//! Writes what a player does as the lines of a `.play` file.

use std::fmt::Write;

use super::{BUTTON_MARKS, button_for};
use crate::engine::{InputChange, TickInput};
use crate::scene::Scene;
use crate::script::Button;
use crate::source::Span;
use crate::syntax::{PLAY_VERSION, Word};
use crate::world::Edit;

/// The text of a recording, in pieces.
pub struct Recorder;

impl Recorder {
    pub fn header(scene: &str, seed: u64) -> String {
        // Quotes keep ` # ` from starting a comment, and a quote of the name's own from being dropped.
        let is_plain = scene.chars().all(|sign| sign.is_alphanumeric() || "/._- ".contains(sign));
        let (open, close) = match scene {
            _ if is_plain => ("", ""),
            _ if scene.contains('"') => ("「", "」"),
            _ => ("\"", "\""),
        };
        format!("version {PLAY_VERSION}\nscene {open}{scene}{close}\nseed {seed}\n")
    }

    /// Adds the lines for the input that follows `last` at this moment, in this scene.
    pub fn tick(text: &mut String, moment: u64, input: &TickInput, last: &TickInput, scene: &Scene) {
        let mark = |button: Button| {
            let is_clear = button_for(&Word::new(button.name(), Span::default()), scene) == Some(button);
            if is_clear { "" } else { BUTTON_MARKS[0] }
        };
        let mut changes = input.changes(last).peekable();
        while let Some(change) = changes.next() {
            let _ = match change {
                InputChange::Edit(Edit::Insert(first)) => {
                    let mut typed = String::from(first);
                    while let Some(&InputChange::Edit(Edit::Insert(next))) = changes.peek() {
                        typed.push(next);
                        changes.next();
                    }
                    // Rust's escapes are among those that a `type` line reads.
                    writeln!(text, "{moment}t type {typed:?}")
                }
                InputChange::Edit(edit) => {
                    edit.chord().map_or(Ok(()), |chord| writeln!(text, "{moment}t edit {chord}"))
                }
                InputChange::Point(place) => writeln!(text, "{moment}t mouse {}, {}", place.x, place.y),
                InputChange::Press(button) => {
                    writeln!(text, "{moment}t press {}{}", mark(button), button.name())
                }
                InputChange::Release(button) => {
                    writeln!(text, "{moment}t release {}{}", mark(button), button.name())
                }
                InputChange::Tilt(tilt) => writeln!(text, "{moment}t stick {}, {}", tilt.x, tilt.y),
                InputChange::Fullscreen(is_on) => writeln!(text, "{moment}t fullscreen {is_on}"),
                InputChange::Together => writeln!(text, "{moment}t together"),
                InputChange::Restart => writeln!(text, "{moment}t restart"),
            };
        }
    }

    pub fn end(moment: u64) -> String {
        format!("{moment}t end\n")
    }
}
