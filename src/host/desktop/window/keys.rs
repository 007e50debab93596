//! The keyboard: which keys are the author's tools, and the game's names for the rest.

use std::collections::VecDeque;

use minifb::Key;

use crate::host::common::{Controls, Source, key_buttons};
use crate::script::Button;
use crate::workbench::keys::{TOOL_KEYS, Tool};

/// The tool that a key stands for. `minifb` calls these keys as the tools do, but for Esc.
fn tool_of(key: Key) -> Option<Tool> {
    let name = if key == Key::Escape { "Esc".to_owned() } else { format!("{key:?}") };
    TOOL_KEYS.iter().find(|own| own.name == name).map(|own| own.tool)
}

#[derive(Default)]
pub struct Keyboard {
    down: Vec<Key>,
    tools: VecDeque<Tool>,
    focused: bool,
    /// Whether the tools are off, which leaves every key to the game.
    pub tools_are_off: bool,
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

    /// Reports a key's state. Saying the same again, as key repeat does, changes nothing.
    pub fn stroke(&mut self, key: Key, down: bool, controls: &mut Controls) {
        if self.down.contains(&key) == down {
            return;
        }
        self.down.retain(|&other| other != key);
        self.down.extend(down.then_some(key));
        // On Windows, `minifb` keeps Alt+F4 from reaching the system.
        let closes =
            down && key == Key::F4 && self.down.iter().any(|key| matches!(key, Key::LeftAlt | Key::RightAlt));
        match tool_of(key).filter(|_| !self.tools_are_off) {
            _ if closes => self.tools.push_back(Tool::Quit),
            Some(tool) => self.tools.extend(down.then_some(tool)),
            None => buttons(key).for_each(|button| controls.set(Source::Key(key as u8), button, down)),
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
