//! Where X11's keys go: straight to the game, or first through the input method while a field has the focus.

use minifb::Key;
use x11rb::protocol::xproto::{KeyButMask, KeyPressEvent};

use super::input_method::{InputMethod, Stroke};
use super::key_codes::key_at;
use crate::host::desktop::system::input_method_name;
use crate::host::desktop::window::events::{self, WindowEvent};
use crate::host::desktop::window::system::TextInput;
use crate::host::desktop::window::typing::Modifiers;
use crate::math::Vec2;

/// X11's code for a key is the kernel's plus this.
pub const CODE_OFFSET: u8 = 8;

#[derive(Default)]
pub struct X11Keys {
    wanted: TextInput,
    /// The system's input method, for fields, and Xlib's own, which only knows the layout. Each is opened when it is
    /// first wanted and then stays, since it remembers whether the player has switched it to Chinese.
    for_fields: Option<InputMethod>,
    for_plain_text: Option<InputMethod>,
    /// The codes of the keys that are down.
    down: Vec<u8>,
    is_in_background: bool,
}

impl X11Keys {
    pub fn want(&mut self, wanted: TextInput, window: u32) {
        let has_changed = std::mem::replace(&mut self.wanted, wanted) != wanted;
        let has_ended = self.for_fields.take_if(|method| method.is_gone()).is_some();
        if !has_changed && !has_ended {
            return;
        }
        match wanted {
            TextInput::Field { caret } => {
                self.for_fields =
                    self.for_fields.take().or_else(|| InputMethod::open(window, input_method_name()));
                if let Some(method) = &mut self.for_fields {
                    method.set_focus(!self.is_in_background);
                    method.place(Vec2::new(caret.min.x, caret.max.y));
                }
                return;
            }
            TextInput::Plain => {
                self.for_plain_text =
                    self.for_plain_text.take().or_else(|| InputMethod::open(window, "@im=none"));
            }
            TextInput::Off => {}
        }
        self.for_fields.iter_mut().for_each(InputMethod::stop);
    }

    pub fn note_focus(&mut self, has_focus: bool) {
        self.is_in_background = !has_focus;
        if let (TextInput::Field { .. }, Some(method)) = (self.wanted, &mut self.for_fields) {
            method.set_focus(has_focus);
        }
        if !has_focus {
            self.down.clear();
            events::push(WindowEvent::FocusLost);
        }
    }

    /// Queues what a key comes to. A release always goes straight on, since an input method may keep the release
    /// of a key whose press it gave back.
    pub fn hear(&mut self, event: &KeyPressEvent, down: bool) {
        self.down.retain(|&code| code != event.detail);
        self.down.extend(down.then_some(event.detail));
        let mut strokes = Vec::new();
        let queue_key =
            || key_of(event.detail).into_iter().for_each(|key| events::push(WindowEvent::Key { key, down }));
        match (self.wanted, &mut self.for_fields, &mut self.for_plain_text) {
            (TextInput::Field { .. }, Some(method), _) => {
                method.offer(event, down, &mut strokes);
                strokes.iter().for_each(|stroke| self.queue_stroke(stroke));
                if !down {
                    queue_key();
                }
            }
            (TextInput::Plain, _, Some(method)) => {
                method.offer(event, down, &mut strokes);
                strokes.iter().for_each(queue_text);
                queue_key();
            }
            _ => queue_key(),
        }
    }

    /// Queues what the input method has sent since the last key.
    pub fn receive(&mut self) {
        let mut strokes = Vec::new();
        self.for_fields.iter_mut().for_each(|method| method.receive(&mut strokes));
        strokes.iter().for_each(|stroke| self.queue_stroke(stroke));
    }

    fn queue_stroke(&self, stroke: &Stroke) {
        let key = key_of(stroke.code);
        if let Some(key) = key {
            let has = |mask: KeyButMask| stroke.state & u32::from(u16::from(mask)) != 0;
            let (shift, ctrl, alt) =
                (has(KeyButMask::SHIFT), has(KeyButMask::CONTROL), has(KeyButMask::MOD1));
            let modifiers = Modifiers { shift, ctrl, alt, ..Modifiers::default() };
            events::push(WindowEvent::ReturnedKey { key, modifiers });
        }
        queue_text(stroke);
        // Its release may have overtaken it.
        if let Some(key) = key.filter(|_| !self.down.contains(&stroke.code)) {
            events::push(WindowEvent::Key { key, down: false });
        }
    }
}

fn queue_text(stroke: &Stroke) {
    stroke.text.chars().for_each(|character| events::push(WindowEvent::Character(character.into())));
}

fn key_of(code: u8) -> Option<Key> {
    key_at(code.checked_sub(CODE_OFFSET)?.into())
}
