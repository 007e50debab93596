//! Typing under Wayland, where a program itself must look up characters and repeat keys.
//!
//! `minifb` has the layout, so the characters are taken from it. So are the key presses while a field has the focus,
//! since only its own are in order with its characters.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::{Duration, Instant};

use minifb::{InputCallback, Key, Window};

use crate::host::desktop::window::events::{self, WindowEvent};
use crate::host::desktop::window::system::TextInput;

/// How a held key repeats, by the compositor's settings.
#[derive(Clone, Copy)]
pub struct Repeat {
    pub delay: Duration,
    pub interval: Duration,
}

#[derive(Default)]
pub struct WaylandTyping {
    pub wanted: TextInput,
    heard: Heard,
    /// The events of the last press, and when they are next due.
    repeated: Option<(Vec<WindowEvent>, Instant)>,
}

/// What `minifb` has reported since the last look.
#[derive(Clone, Default)]
struct Heard(Rc<RefCell<Vec<WindowEvent>>>);

impl InputCallback for Heard {
    fn add_char(&mut self, code: u32) {
        self.0.borrow_mut().push(WindowEvent::Character(code));
    }

    fn set_key_state(&mut self, key: Key, down: bool) {
        self.0.borrow_mut().push(WindowEvent::Key { key, down });
    }
}

impl WaylandTyping {
    pub fn listen(window: &mut Window) -> Self {
        let typing = Self::default();
        window.set_input_callback(Box::new(typing.heard.clone()));
        typing
    }

    /// Queues what has been typed. `repeat` is given while the key that was pressed last is still down.
    pub fn queue_events(&mut self, repeat: Option<Repeat>) {
        let mut heard = self.heard.0.take();
        match self.wanted {
            TextInput::Off => heard.clear(),
            TextInput::Plain => heard.retain(|event| matches!(event, WindowEvent::Character(_))),
            TextInput::Field { .. } => {}
        }
        heard.iter().copied().for_each(events::push);
        let Some(repeat) = repeat.filter(|_| self.wanted != TextInput::Off) else {
            self.repeated = None;
            return;
        };
        heard.retain(|event| !matches!(event, WindowEvent::Key { down: false, .. }));
        let now = Instant::now();
        match (&heard[..], &mut self.repeated) {
            // A key's character comes before the key.
            ([.., character @ WindowEvent::Character(_), key @ WindowEvent::Key { .. }], _) => {
                self.repeated = Some((vec![*character, *key], now + repeat.delay));
            }
            ([.., last], _) => self.repeated = Some((vec![*last], now + repeat.delay)),
            ([], Some((press, due))) if *due <= now => {
                press.iter().copied().for_each(events::push);
                *due = (*due + repeat.interval).max(now);
            }
            ([], _) => {}
        }
    }
}
