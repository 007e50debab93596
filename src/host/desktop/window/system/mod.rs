//! What `minifb` leaves out or gets wrong, asked of each system directly.

#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(target_os = "macos", path = "macos.rs")]
#[cfg_attr(windows, path = "windows.rs")]
#[cfg_attr(not(any(target_os = "linux", target_os = "macos", windows)), path = "other.rs")]
mod native;

use minifb::{MouseButton, ScaleMode, Window};
pub use native::System;

use crate::host::desktop::Failure;
use crate::math::Vec2;

/// The dots to an inch of an ordinary screen.
#[cfg(any(windows, target_os = "linux"))]
const ORDINARY_DPI: f64 = 96.0;

/// An event that `minifb` does not pass on.
#[cfg_attr(not(target_os = "linux"), expect(dead_code, reason = "only X11 tells any"))]
pub enum WindowEvent {
    /// Part of the picture was lost.
    Uncovered,
    /// A mouse button went down or up, at a place in the window.
    Click { name: &'static str, down: bool, place: Vec2 },
}

/// The defaults take `minifb` at its word. Sizes are in the units that the system measures windows in.
pub trait Desktop: Sized {
    /// How a frame is fitted to the window. It is drawn at the window's size, so as a rule it need not be.
    const FITTING: ScaleMode = ScaleMode::Center;

    fn new() -> Result<Self, Failure>;

    /// Opens a window in the given way, and starts to listen to it.
    fn open(&mut self, create: impl FnOnce() -> minifb::Result<Window>) -> minifb::Result<Window> {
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

    /// Whether [`Self::next_event`] has every click and every loss of the picture.
    fn reports_events(&self) -> bool {
        false
    }

    fn next_event(&mut self) -> Option<WindowEvent> {
        None
    }

    fn has_focus(&self, window: &mut Window) -> bool {
        window.is_active()
    }

    /// Whether Alt is down, where `minifb` has no code for it.
    fn unreported_alt(&self) -> Option<bool> {
        None
    }

    fn is_down(&self, window: &Window, button: MouseButton) -> bool {
        window.get_mouse_down(button)
    }

    /// Whether the wheel's numbers grow downward.
    fn wheel_is_reversed(&self) -> bool {
        false
    }
}
