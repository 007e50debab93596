//! The keyboard: which keys are the author's tools, and the game's names for the rest.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

use minifb::{InputCallback, Key};

use crate::host::common::{Controls, Source, key_buttons};
use crate::script::Button;
use crate::workbench::keys::{TOOL_KEYS, Tool};

/// The tool that a key stands for. `minifb` calls these keys as the tools do, but for Esc.
fn tool_of(key: Key) -> Option<Tool> {
    let name = if key == Key::Escape { "Esc".to_owned() } else { format!("{key:?}") };
    TOOL_KEYS.iter().find(|own| own.name == name).map(|own| own.tool)
}

/// Every key event in order, so that no tap is too short.
#[derive(Clone, Default)]
struct Strokes(Rc<RefCell<VecDeque<(Key, bool)>>>);

impl InputCallback for Strokes {
    fn add_char(&mut self, _letter: u32) {}

    fn set_key_state(&mut self, key: Key, down: bool) {
        self.0.borrow_mut().push_back((key, down));
    }
}

#[derive(Default)]
pub struct Keyboard {
    strokes: Strokes,
    down: Vec<Key>,
    tools: VecDeque<Tool>,
    focused: bool,
    /// Whether the tools are off, which leaves every key to the game.
    pub tools_are_off: bool,
}

impl Keyboard {
    pub fn listener(&self) -> Box<dyn InputCallback> {
        Box::new(self.strokes.clone())
    }

    /// Passes on the events since the last call, and the state of Alt where that has none.
    pub fn gather(&mut self, focused: bool, alt: Option<bool>, controls: &mut Controls) {
        if let Some(down) = alt {
            self.stroke(Key::LeftAlt, down && focused, controls);
        }
        let strokes = self.strokes.clone();
        for (key, down) in strokes.0.borrow_mut().drain(..) {
            self.stroke(key, down, controls);
        }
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

    fn stroke(&mut self, key: Key, down: bool, controls: &mut Controls) {
        if self.down.contains(&key) == down {
            return;
        }
        self.down.retain(|&other| other != key);
        self.down.extend(down.then_some(key));
        // On Windows, `minifb` keeps Alt+F4 from reaching the system.
        let closes = down && key == Key::F4 && self.down.contains(&Key::LeftAlt);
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
            keyboard.listener().set_key_state(Key::F5, down);
        }
        keyboard.gather(true, None, &mut controls);
        assert_eq!([keyboard.take_tool(), keyboard.take_tool()], [Some(Tool::Restart), None]);
        assert_eq!(controls.take(), crate::world::Input::default());
    }

    #[test]
    fn alt_and_f4_end_even_a_game_without_tools() {
        for (alt, wanted) in [(true, Some(Tool::Quit)), (false, None)] {
            let mut keyboard = Keyboard { tools_are_off: true, ..Keyboard::default() };
            keyboard.listener().set_key_state(Key::F4, true);
            keyboard.gather(true, Some(alt), &mut Controls::default());
            assert_eq!(keyboard.take_tool(), wanted);
        }
    }

    #[test]
    fn keys_come_up_when_the_focus_goes() {
        let (mut keyboard, mut controls) = (Keyboard::default(), Controls::default());
        keyboard.listener().set_key_state(Key::W, true);
        let held = [true, true, false].map(|focused| {
            keyboard.gather(focused, None, &mut controls);
            controls.take().held(Button::named("w").unwrap())
        });
        assert_eq!(held, [true, true, false]);
    }
}
