//! What the keys and characters of each system mean to a field: text, editing keys, and the clipboard's shortcuts.

use crate::script::Button;
use crate::world::{Chord, Edit};

const IS_MAC: bool = cfg!(target_os = "macos");

/// The modifier keys that are down.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Modifiers {
    pub shift: bool,
    pub ctrl: bool,
    /// The left Alt. On many layouts the right one is AltGr, which types characters.
    pub alt: bool,
    pub right_alt: bool,
    /// The Command key of a Mac.
    pub command: bool,
}

/// What the player means by a key or a character.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Typed {
    Edit(Edit),
    Copy,
    Cut,
    Paste,
}

/// The meaning of a key that has gone down or is repeating. Shortcuts with letters go by the layout, so those come
/// as characters instead.
pub fn typed_key(key: Button, modifiers: Modifiers) -> Option<Typed> {
    let Modifiers { shift, ctrl, alt, right_alt, command } = modifiers;
    let key = match key.name() {
        "a" => return None,
        "insert" if shift => return Some(Typed::Paste),
        "insert" if ctrl => return Some(Typed::Copy),
        "left" if command => Button::named("home")?,
        "right" if command => Button::named("end")?,
        _ => key,
    };
    let by_word = if IS_MAC { alt || right_alt } else { ctrl };
    Chord { key, shift, ctrl: by_word }.edit().map(Typed::Edit)
}

/// Makes characters of the codes that a system sends. Windows and macOS send UTF-16, so a character past U+FFFF,
/// as some names have, comes in two halves.
#[derive(Default)]
pub struct Characters {
    first_half: Option<u16>,
}

impl Characters {
    pub fn add(&mut self, code: u32, modifiers: Modifiers) -> Option<Typed> {
        let character = match (self.first_half.take(), code) {
            (_, 0xd800..=0xdbff) => {
                self.first_half = Some(code as u16);
                return None;
            }
            (first, 0xdc00..=0xdfff) => char::decode_utf16([first?, code as u16]).next()?.ok()?,
            _ => char::from_u32(code)?,
        };
        typed_character(character, modifiers)
    }
}

/// Windows and X11 turn Ctrl with a letter into a control character. Wayland and macOS send the letter.
fn typed_character(character: char, modifiers: Modifiers) -> Option<Typed> {
    // Windows gives AltGr as Ctrl with Alt.
    let is_shortcut = modifiers.command || modifiers.ctrl && !modifiers.alt && !modifiers.right_alt;
    match (character.to_ascii_lowercase(), is_shortcut) {
        ('\u{1}', _) | ('a', true) => Some(Typed::Edit(Edit::SelectAll)),
        ('\u{3}', _) | ('c', true) => Some(Typed::Copy),
        ('\u{18}', _) | ('x', true) => Some(Typed::Cut),
        ('\u{16}', _) | ('v', true) => Some(Typed::Paste),
        (_, true) => None,
        // What a Mac sends for its arrows and function keys.
        ('\u{f700}'..='\u{f8fe}', _) if IS_MAC => None,
        _ if modifiers.alt && !modifiers.ctrl && !IS_MAC => None,
        _ => Edit::of_character(character).map(Typed::Edit),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn typed(codes: &[u32], modifiers: Modifiers) -> Vec<Typed> {
        let mut characters = Characters::default();
        codes.iter().filter_map(|&code| characters.add(code, modifiers)).collect()
    }

    fn insert(character: char) -> Typed {
        Typed::Edit(Edit::Insert(character))
    }

    #[test]
    fn two_halves_make_one_character_and_a_lone_half_makes_none() {
        let codes = [0xd842, 0xdfb7, 0xdfb7, 0xd842, 0x6c96, 0xdfb7, 0x20bb7, 0x8, 0xd];
        assert_eq!(typed(&codes, Modifiers::default()), ['𠮷', '沖', '𠮷'].map(insert));
    }

    #[test]
    fn a_shortcut_types_nothing_but_alt_gr_does() {
        let ctrl = Modifiers { ctrl: true, ..Modifiers::default() };
        assert_eq!(typed(&[0x16, 'V'.into(), 's'.into(), 0x13], ctrl), [Typed::Paste; 2]);
        assert_eq!(
            typed(&['ć'.into(), 'c'.into()], Modifiers { right_alt: true, ..ctrl }),
            ['ć', 'c'].map(insert)
        );
    }
}
