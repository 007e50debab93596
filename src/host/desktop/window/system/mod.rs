//! What `minifb` leaves out or gets wrong, asked of each system directly.

#[cfg_attr(target_os = "linux", path = "linux/mod.rs")]
#[cfg_attr(target_os = "macos", path = "macos/mod.rs")]
#[cfg_attr(windows, path = "windows/mod.rs")]
#[cfg_attr(not(any(target_os = "linux", target_os = "macos", windows)), path = "other.rs")]
mod native;
#[cfg(any(windows, test))]
mod windows_messages;

use minifb::{MouseButton, ScaleMode, Window};
pub use native::System;

use crate::host::desktop::Failure;
use crate::math::{Rect, Vec2};

/// The dots to an inch of an ordinary screen.
#[cfg(any(windows, target_os = "linux"))]
const ORDINARY_DPI: f64 = 96.0;

/// What a game wants of the keyboard, beside its keys.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum TextInput {
    #[default]
    Off,
    /// The characters of the layout, with no input method.
    Plain,
    /// Those of the input method too. The caret is in the window's units.
    Field { caret: Rect },
}

/// The defaults take `minifb` at its word. Sizes are in the units that the system measures windows in.
pub trait Desktop: Sized {
    /// How a frame is fitted to the window. It is drawn at the window's size, so as a rule it need not be.
    const FITTING: ScaleMode = ScaleMode::Center;

    fn new() -> Result<Self, Failure>;

    /// Opens a window in the given way, and starts to listen to it.
    fn open(&mut self, create: impl FnOnce() -> minifb::Result<Box<Window>>) -> minifb::Result<Box<Window>> {
        create()
    }

    /// The units for each pixel of an ordinary screen.
    fn density(&self) -> f64 {
        1.0
    }

    fn pixels_per_unit(&self) -> f64 {
        1.0
    }

    fn screen(&self) -> Option<Vec2> {
        None
    }

    /// Asks for a new size, and says whether it could.
    fn resize(&self, _size: (usize, usize)) -> bool {
        false
    }

    /// Asks for full screen, or for an end to it.
    fn set_fullscreen(&mut self, _is_on: bool) {}

    /// Says, in every frame, what is wanted now.
    fn want_text(&mut self, _wanted: TextInput) {}

    /// Whether a window can be put where another was.
    fn can_place_windows(&self) -> bool {
        true
    }

    /// Whether it queues the keys and characters, so that those of `minifb` are not wanted.
    fn reports_keys(&self) -> bool {
        false
    }

    /// Whether it queues clicks, however short.
    fn reports_clicks(&self) -> bool {
        false
    }

    /// Whether it queues every scroll, so that those of `minifb` are not wanted.
    fn reports_wheel(&self) -> bool {
        false
    }

    /// Whether it queues every loss of the picture.
    fn reports_uncovering(&self) -> bool {
        false
    }

    /// Queues the events that `minifb` is about to take.
    fn before_update(&mut self, _window: &Window) {}

    /// Queues the events that have come beside those of `minifb`.
    fn after_update(&mut self) {}

    fn has_focus(&self, window: &mut Window) -> bool {
        window.is_active()
    }

    /// Whether a mouse button is down now; `None` if the queued events say all.
    fn is_down(&self, window: &Window, button: MouseButton) -> Option<bool> {
        Some(window.get_mouse_down(button))
    }
}
