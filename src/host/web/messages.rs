//! What the page and the player say to each other, as JSON. `page/core.js` has the same types.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// What the page tells the player.
#[derive(Deserialize)]
#[serde(tag = "is", rename_all = "snake_case")]
pub enum FromPage {
    /// Takes the attached zip as the game.
    Open,
    /// Begins the game for a player. `place` names the saves of a game with no title.
    Play {
        seed: u32,
        place: String,
    },
    /// Begins it as `paperstage trace` does, with no sound or saves, and perhaps a `.play` file of the pack.
    Rehearse {
        input: Option<String>,
    },
    /// Lays the attached zip over the game, in place of any of that name.
    AddLevels {
        name: String,
    },
    /// Asks for the name under which the game's own things are stored. It need not have begun.
    Name {
        place: String,
    },
    /// Plays the `.play` file of a rehearsal to its end.
    Test,
    State,
    /// Asks how the scene would use each of its touch controls now.
    Uses,
    /// Asks for the game's saves by slot, and for what their keys in `localStorage` begin with.
    Saves,
    /// Stores these saves, by slot, unless one of them cannot be loaded. The answer says whether it did.
    Import {
        saves: BTreeMap<String, String>,
    },
    /// The page was hidden, and the time that has passed is not owed.
    Wake,
    /// Nothing can be heard yet, and the effects so far are not to be heard late.
    Muted,
    /// The browser has put the page into full screen or out of it.
    Fullscreen {
        on: bool,
    },
    #[serde(untagged)]
    Device(Action),
}

/// What the player did.
#[derive(Deserialize)]
#[serde(tag = "is", rename_all = "snake_case")]
pub enum Action {
    /// By its `KeyboardEvent.code`.
    Key {
        code: String,
        down: bool,
    },
    /// The place is in fractions of the canvas, and `buttons` is as in a `PointerEvent`.
    Pointer {
        x: f64,
        y: f64,
        buttons: u8,
    },
    /// A whole notch of a wheel, or some pixels on a touchpad. Down is positive.
    Wheel {
        notches: f64,
        pixels: f64,
    },
    /// What was typed, composed or pasted.
    Text {
        text: String,
    },
    /// An editing key, such as `shift+left`.
    Edit {
        chord: String,
    },
    /// A control on the screen, by the name of its button.
    Touch {
        button: String,
        down: bool,
    },
    /// A gamepad, in the standard layout.
    Pad {
        index: usize,
        buttons: Vec<f32>,
        axes: Vec<f32>,
    },
    Unplugged {
        index: usize,
    },
    /// The page lost the focus, and will not hear of keys that come up.
    Blur,
}

/// What the player tells the page.
#[derive(Serialize)]
#[serde(tag = "is", rename_all = "snake_case")]
pub enum ToPage<'a> {
    /// The game cannot be played.
    Refused {
        text: &'a str,
    },
    /// The next thing that the page sees is a trap.
    Panicked {
        text: &'a str,
    },
    Log {
        text: &'a str,
    },
    /// `file` is the one that it is about.
    Warning {
        text: &'a str,
        file: &'a str,
    },
    Error {
        text: &'a str,
        file: &'a str,
    },
    /// In stage pixels.
    View {
        width: f64,
        height: f64,
        title: Option<&'a str>,
        /// Whether it is to be enlarged only by whole numbers.
        is_integer: bool,
    },
    Controls {
        controls: Vec<Control<'a>>,
    },
    /// What the game wants of the keyboard from now on.
    Keyboard {
        field: Option<Field<'a>>,
        hears_typing: bool,
        takes_escape: bool,
        takes_f11: bool,
        takes_alt_enter: bool,
    },
    /// The game has asked for full screen, or for an end to it.
    Fullscreen {
        on: bool,
    },
    /// The game has ended itself.
    Quit,
    /// A file, whose bytes lie at this place in the module's memory until the page returns.
    File {
        path: &'a str,
        start: usize,
        length: usize,
    },
    /// What the page's last message comes to.
    Answer {
        value: serde_json::Value,
    },
    /// The page answers these four with an `Ok` or an `Err`. A key is one of `localStorage`.
    Keys,
    Read {
        key: &'a str,
    },
    Remove {
        key: &'a str,
    },
    Write {
        key: &'a str,
        text: &'a str,
    },
}

/// The field that has the focus. Its caret is measured in fractions of the canvas.
#[derive(Serialize)]
pub struct Field<'a> {
    pub x: f64,
    pub y: f64,
    pub height: f64,
    pub selection: &'a str,
}

/// A control for the screen of a phone.
#[derive(Serialize)]
pub struct Control<'a> {
    pub label: &'a str,
    pub button: &'a str,
    /// A direction, `main` or `menu`.
    pub place: &'a str,
}
