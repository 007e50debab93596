//! What a player types in one tick: characters, and what the editing keys ask for.
//!
//! An input must stay `Copy`, so this is an array of a fixed size. Whoever fills it keeps what does not fit for the
//! next tick.

use std::fmt;
use std::sync::LazyLock;

use crate::script::Button;

const MOST_EDITS: usize = 64;

/// One thing that typing does to a line of text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edit {
    /// Takes the place of the selection, if there is one.
    Insert(char),
    /// Removes the selection or, if there is none, the text between the caret and this place.
    Erase(Reach),
    Move(Reach),
    /// Moves the caret, and leaves the selection's other end where it is.
    Select(Reach),
    SelectAll,
}

/// A place in a line, as seen from the caret.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    Left,
    Right,
    WordLeft,
    WordRight,
    Start,
    End,
}

/// A key, with the modifiers that are down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Chord {
    pub key: Button,
    pub shift: bool,
    pub ctrl: bool,
}

impl Edit {
    /// Nothing for a character that no keyboard means as text: a control code, a mark of failed decoding, or one of
    /// the noncharacters, which markup keeps for its own use.
    pub fn of_character(character: char) -> Option<Self> {
        let is_noncharacter =
            matches!(character, '\u{fdd0}'..='\u{fdef}') || u32::from(character) & 0xfffe == 0xfffe;
        let is_unfit = character.is_control() || matches!(character, '\u{2028}' | '\u{2029}' | '\u{fffd}');
        (!is_unfit && !is_noncharacter).then_some(Self::Insert(character))
    }

    /// The keys that ask for it. A character has none.
    #[cfg(feature = "desktop")]
    pub fn chord(self) -> Option<Chord> {
        let modifiers = [(false, false), (true, false), (false, true), (true, true)];
        let chords = |(shift, ctrl)| Button::all().map(move |key| Chord { key, shift, ctrl });
        modifiers.into_iter().flat_map(chords).find(|chord| chord.edit() == Some(self))
    }
}

impl Chord {
    /// Reads the likes of `backspace` and `ctrl+shift+left`.
    pub fn named(text: &str) -> Option<Self> {
        let mut names = text.split(['+', '＋']).map(|name| Button::named(name.trim()));
        let mut chord = Self { key: names.next_back()??, shift: false, ctrl: false };
        for modifier in names {
            match modifier?.name() {
                "shift" => chord.shift = true,
                "ctrl" => chord.ctrl = true,
                _ => return None,
            }
        }
        Some(chord)
    }

    /// What it does to a line of text, if it is an editing key.
    pub fn edit(self) -> Option<Edit> {
        let (left, right) =
            if self.ctrl { (Reach::WordLeft, Reach::WordRight) } else { (Reach::Left, Reach::Right) };
        let go = if self.shift { Edit::Select } else { Edit::Move };
        Some(match self.key.name() {
            "backspace" => Edit::Erase(left),
            "delete" => Edit::Erase(right),
            "left" => go(left),
            "right" => go(right),
            "home" => go(Reach::Start),
            "end" => go(Reach::End),
            "a" if self.ctrl => Edit::SelectAll,
            _ => return None,
        })
    }
}

impl fmt::Display for Chord {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (ctrl, shift) = (if self.ctrl { "ctrl+" } else { "" }, if self.shift { "shift+" } else { "" });
        write!(out, "{ctrl}{shift}{}", self.key.name())
    }
}

/// Whether a field that has the focus keeps this key from the game. It leaves those that move the focus or end
/// the typing, and the function keys.
pub fn is_typing_key(button: Button) -> bool {
    const LEFT_TO_THE_GAME: [&str; 7] = ["enter", "escape", "tab", "up", "down", "page_up", "page_down"];
    static BY_BUTTON: LazyLock<Vec<bool>> = LazyLock::new(|| {
        let is_function_key = |name: &str| name.strip_prefix('f').is_some_and(|rest| !rest.is_empty());
        let is_on_keyboard = |name: &str| !name.contains('.');
        let types =
            |name| is_on_keyboard(name) && !is_function_key(name) && !LEFT_TO_THE_GAME.contains(&name);
        Button::all().map(|button| types(button.name())).collect()
    });
    BY_BUTTON[button.index()]
}

/// The edits of one tick. The unused ends of the arrays hold their defaults, so equal lists compare as equal.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Edits {
    edits: [Edit; MOST_EDITS],
    /// For each edit, how many presses and releases came before it.
    strokes_before: [u8; MOST_EDITS],
    count: usize,
}

impl Default for Edits {
    fn default() -> Self {
        Self { edits: [Edit::SelectAll; MOST_EDITS], strokes_before: [0; MOST_EDITS], count: 0 }
    }
}

impl Edits {
    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    pub fn is_full(&self) -> bool {
        self.count == MOST_EDITS
    }

    pub fn push(&mut self, edit: Edit, strokes_before: usize) {
        if !self.is_full() {
            self.edits[self.count] = edit;
            self.strokes_before[self.count] = strokes_before as u8;
            self.count += 1;
        }
    }

    /// Those that came after just so many strokes.
    pub fn after_strokes(&self, strokes: usize) -> impl Iterator<Item = Edit> + '_ {
        let is_there = move |&at: &usize| usize::from(self.strokes_before[at]) == strokes;
        (0..self.count).filter(is_there).map(|at| self.edits[at])
    }

    /// Has them all count as made before the strokes.
    pub fn forget_strokes(&mut self) {
        self.strokes_before = [0; MOST_EDITS];
    }
}

impl fmt::Debug for Edits {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_list().entries(&self.edits[..self.count]).finish()
    }
}
