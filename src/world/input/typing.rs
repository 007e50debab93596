//! Who takes the player's typing, and what it comes to in this tick.
//!
//! A field and the host meet here. The field says that it has the focus, and the host then turns the input method on
//! and sends text. The keys that type are kept from the game here and not only in the host, so that a `.play` file
//! or a program that presses them gets what a player would.

use std::sync::Arc;

use super::Input;
use super::edits::{Chord, Edit, is_typing_key};
use crate::math::Rect;
use crate::script::Button;

/// What a host needs to know of the field that has the focus.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FocusedField {
    /// In stage pixels, after the camera. The input method puts its candidates beside it.
    pub caret: Rect,
    /// What Ctrl+C copies.
    pub selection: Arc<str>,
}

/// The typing of one world.
#[derive(Clone, Default)]
pub struct Typing {
    /// As the last tick left it.
    pub field: Option<FocusedField>,
    /// Whether the scene listens to what is typed even where no field has the focus.
    pub is_heard: bool,
    edits: Vec<Edit>,
}

impl Typing {
    /// This tick's edits, in order.
    pub fn edits(&self) -> &[Edit] {
        &self.edits
    }

    /// The characters typed in this tick.
    pub fn text(&self) -> String {
        let character = |edit: &Edit| match edit {
            Edit::Insert(character) => Some(*character),
            _ => None,
        };
        self.edits.iter().filter_map(character).collect()
    }

    /// Takes the typing out of a tick's input, and gives the input as the game receives it. `last` is what the
    /// game received in the tick before.
    pub fn begin_tick(&mut self, input: &Input, last: &Input) -> Input {
        self.edits.clear();
        if self.field.is_some() || input.has_edits() {
            self.list_edits(input);
        }
        let heard = input.after(last);
        if self.field.is_some() { heard.without(is_typing_key, last) } else { heard }
    }

    /// Merges the input's own edits with those of the editing keys that it presses as buttons.
    fn list_edits(&mut self, input: &Input) {
        let is_down = |name| Button::named(name).is_some_and(|key| input.held(key) || input.pressed(key));
        let edit_of = |key| Chord { key, shift: is_down("shift"), ctrl: is_down("ctrl") }.edit();
        let strokes = input.strokes();
        for (number, stroke) in strokes.iter().enumerate() {
            self.edits.extend(input.edits_after_strokes(number));
            if stroke.is_press {
                self.edits.extend(edit_of(stroke.button));
            }
        }
        self.edits.extend(input.edits_after_strokes(strokes.len()));
        if strokes.is_empty() {
            // Presses that were made `together` have no strokes.
            self.edits.extend(Button::all().filter(|&key| input.pressed(key)).filter_map(edit_of));
        }
    }
}
