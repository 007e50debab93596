//! The keyboard: which keys are the window's or the author's tools, which type, and the game's names for the rest.

use std::collections::VecDeque;

use minifb::Key;

use super::typing::{Characters, Modifiers, Typed, typed_key};
use crate::host::common::{Controls, Source, Wishes, key_buttons};
use crate::script::Button;
use crate::workbench::keys::{TOOL_KEYS, Tool};
use crate::world::Edit;

/// The tool that a key stands for. `minifb` calls these keys as the tools do, but for Esc.
fn tool_of(key: Key) -> Option<Tool> {
    let name = if key == Key::Escape { "Esc".to_owned() } else { format!("{key:?}") };
    TOOL_KEYS.iter().find(|own| own.name == name).map(|own| own.tool)
}

/// What a key or a character asks for, beside the buttons that it presses.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Request {
    Type(Typed),
    SwitchFullscreen,
}

#[derive(Default)]
pub struct Keyboard {
    down: Vec<Key>,
    tools: VecDeque<Tool>,
    focused: bool,
    /// Whether the tools are off, which leaves every key to the game.
    pub tools_are_off: bool,
    pub wishes: Wishes,
    /// Whether the next key to go down is one that the input method has taken.
    pub skips_next_press: bool,
    characters: Characters,
}

impl Keyboard {
    pub fn note_focus(&mut self, focused: bool, controls: &mut Controls) {
        if std::mem::replace(&mut self.focused, focused) && !focused {
            self.let_go(controls);
        }
    }

    /// A key that comes up in another window would otherwise stay down for ever.
    pub fn let_go(&mut self, controls: &mut Controls) {
        self.down.clear();
        controls.let_go(|source| matches!(source, Source::Key(_)));
    }

    pub fn take_tool(&mut self) -> Option<Tool> {
        self.tools.pop_front()
    }

    pub fn holds(&self, tool: Tool) -> bool {
        self.down.iter().any(|&key| tool_of(key) == Some(tool))
    }

    /// Reports a key's state. Saying the same again, as key repeat does, presses no button again.
    pub fn stroke(&mut self, key: Key, down: bool, controls: &mut Controls) -> Option<Request> {
        if !down {
            self.down.retain(|&other| other != key);
            buttons(key).for_each(|button| controls.set(Source::Key(key as u8), button, false));
            return None;
        }
        if std::mem::take(&mut self.skips_next_press) {
            return None;
        }
        self.press(key, self.modifiers(), controls)
    }

    /// Reports a key that has gone down, or is repeating, with these modifiers.
    pub fn press(&mut self, key: Key, modifiers: Modifiers, controls: &mut Controls) -> Option<Request> {
        let typed = buttons(key).next().filter(|_| self.wishes.field.is_some());
        let typed = typed.and_then(|button| typed_key(button, modifiers)).map(Request::Type);
        if self.down.contains(&key) {
            return typed;
        }
        self.down.push(key);
        let has_alt = modifiers.alt || modifiers.right_alt;
        let is_the_games = self.tools_are_off || key == Key::Escape && self.wishes.takes_escape;
        match (key, tool_of(key).filter(|_| !is_the_games)) {
            // On Windows, `minifb` keeps Alt+F4 from reaching the system.
            (Key::F4, _) if has_alt => self.tools.push_back(Tool::Quit),
            (Key::F11, _) if !self.wishes.takes_f11 => return Some(Request::SwitchFullscreen),
            (Key::Enter | Key::NumPadEnter, _) if has_alt && !self.wishes.takes_alt_enter => {
                return Some(Request::SwitchFullscreen);
            }
            (_, Some(tool)) => self.tools.push_back(tool),
            (_, None) => buttons(key).for_each(|button| controls.set(Source::Key(key as u8), button, true)),
        }
        typed
    }

    /// Reports a typed character, or half of one.
    pub fn character(&mut self, code: u32) -> Option<Request> {
        let typed = self.characters.add(code, self.modifiers())?;
        let is_text = matches!(typed, Typed::Edit(Edit::Insert(_)));
        (self.wishes.field.is_some() || self.wishes.hears_typing && is_text).then_some(Request::Type(typed))
    }

    fn modifiers(&self) -> Modifiers {
        let is_down = |key| self.down.contains(&key);
        Modifiers {
            shift: is_down(Key::LeftShift) || is_down(Key::RightShift),
            ctrl: is_down(Key::LeftCtrl) || is_down(Key::RightCtrl),
            alt: is_down(Key::LeftAlt),
            right_alt: is_down(Key::RightAlt),
            command: cfg!(target_os = "macos") && (is_down(Key::LeftSuper) || is_down(Key::RightSuper)),
        }
    }
}

fn buttons(key: Key) -> impl Iterator<Item = Button> {
    let spelling = format!("{key:?}");
    key_buttons(match key {
        Key::LeftAlt | Key::RightAlt => "alt",
        Key::NumPadEnter => "enter",
        Key::NumPadAsterisk => "numpad_times",
        Key::NumPadSlash => "numpad_divide",
        Key::NumPadDot => "numpad_period",
        // The other keys are called as in `minifb`, apart from case and underscores.
        _ => spelling.trim_start_matches("Key"),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_have_the_names_that_games_use() {
        for (key, names) in [
            (Key::Key7, "7"),
            (Key::K, "k"),
            (Key::F12, "f12"),
            (Key::Left, "left"),
            (Key::PageDown, "page_down"),
            (Key::Equal, "equals"),
            (Key::NumPad3, "numpad3"),
            (Key::NumPadMinus, "numpad_minus"),
            (Key::NumPadEnter, "enter"),
            (Key::RightShift, "right_shift shift"),
            (Key::Unknown, ""),
        ] {
            assert_eq!(buttons(key).map(Button::name).collect::<Vec<_>>().join(" "), names);
        }
    }

    #[test]
    fn a_tool_works_once_however_long_its_key_repeats() {
        let (mut keyboard, mut controls) = (Keyboard::default(), Controls::default());
        for down in [true, true, true, false] {
            keyboard.stroke(Key::F5, down, &mut controls);
        }
        assert_eq!([keyboard.take_tool(), keyboard.take_tool()], [Some(Tool::Restart), None]);
        assert_eq!(controls.take(), crate::world::Input::default());
    }

    #[test]
    fn alt_and_f4_end_even_a_game_without_tools() {
        for (alt, wanted) in [(true, Some(Tool::Quit)), (false, None)] {
            let mut keyboard = Keyboard { tools_are_off: true, ..Keyboard::default() };
            keyboard.stroke(Key::LeftAlt, alt, &mut Controls::default());
            keyboard.stroke(Key::F4, true, &mut Controls::default());
            assert_eq!(keyboard.take_tool(), wanted);
        }
    }

    #[test]
    fn keys_come_up_when_the_focus_goes() {
        let (mut keyboard, mut controls) = (Keyboard::default(), Controls::default());
        keyboard.stroke(Key::W, true, &mut controls);
        let held = [true, true, false].map(|focused| {
            keyboard.note_focus(focused, &mut controls);
            controls.take().held(Button::named("w").unwrap())
        });
        assert_eq!(held, [true, true, false]);
    }
}
