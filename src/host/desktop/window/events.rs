//! What happens to the window, in the order in which it happens.
//!
//! `minifb` tells of keys through a callback, and of the mouse only as a state, which loses short clicks and the
//! order of clicks among keys. So each system's own events are listened to as well, and all go into one queue. The
//! queue belongs to the window's thread, because a hook on Windows is a plain function that can reach nothing else.

use std::cell::RefCell;
use std::collections::VecDeque;

use minifb::{InputCallback, Key, MouseButton};

#[cfg(target_os = "linux")]
use super::typing::Modifiers;
use crate::math::Vec2;

/// Places are in the window. An event that has none happened where the mouse is now.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum WindowEvent {
    /// A key is down or up. It may have been so already.
    Key { key: Key, down: bool },
    /// A key has gone down, and the input method has given it back. The modifiers may have come up since.
    #[cfg(target_os = "linux")]
    ReturnedKey { key: Key, modifiers: Modifiers },
    /// A key is about to be reported as down, and this says whether the input method has taken it.
    #[cfg(any(windows, test))]
    ComingKey { is_composing: bool },
    /// A typed character, or half of one in UTF-16.
    Character(u32),
    /// The system has put the window into full screen or out of it.
    #[cfg(any(target_os = "linux", target_os = "macos"))]
    Fullscreen(bool),
    /// A mouse button is down or up. It may have been so already.
    Click { button: MouseButton, down: bool, place: Option<Vec2> },
    /// The wheel turned up by this many notches. A touchpad gives fractions.
    Scroll { notches: f64, place: Option<Vec2> },
    #[cfg(target_os = "linux")]
    FocusLost,
    /// Part of the picture was lost.
    #[cfg(target_os = "linux")]
    Uncovered,
}

pub const MOUSE_BUTTONS: [MouseButton; 3] = [MouseButton::Left, MouseButton::Middle, MouseButton::Right];

thread_local! {
    static QUEUE: RefCell<VecDeque<WindowEvent>> = const { RefCell::new(VecDeque::new()) };
}

pub fn push(event: WindowEvent) {
    QUEUE.with_borrow_mut(|queue| queue.push_back(event));
}

pub fn pop() -> Option<WindowEvent> {
    QUEUE.with_borrow_mut(VecDeque::pop_front)
}

/// Queues the keys and characters that `minifb` reports.
pub struct KeyListener;

impl InputCallback for KeyListener {
    fn add_char(&mut self, code: u32) {
        push(WindowEvent::Character(code));
    }

    fn set_key_state(&mut self, key: Key, down: bool) {
        push(WindowEvent::Key { key, down });
    }
}
