//! Windows.

use minifb::{MouseButton, MouseMode, Window};
use winsafe::{GetAsyncKeyState, GetSystemMetrics, HWND, SetProcessDPIAware, co};

use super::{Desktop, ORDINARY_DPI};
use crate::host::desktop::{Failure, system};
use crate::math::Vec2;

pub struct System {
    density: f64,
    screen: Option<Vec2>,
}

impl Desktop for System {
    fn new() -> Result<Self, Failure> {
        system::refuse_input_methods();
        // Windows stretches and blurs the window of a program that has not asked for real pixels. A refusal
        // leaves the density at 1, which is then right.
        let _ = SetProcessDPIAware();
        let dpi =
            HWND::GetDesktopWindow().GetDC().map_or(0, |screen| screen.GetDeviceCaps(co::GDC::LOGPIXELSX));
        let [width, height] =
            [co::SM::CXSCREEN, co::SM::CYSCREEN].map(|side| f64::from(GetSystemMetrics(side)));
        let screen = (width > 0.0 && height > 0.0).then_some(Vec2::new(width, height));
        Ok(Self { density: (f64::from(dpi) / ORDINARY_DPI).max(1.0), screen })
    }

    fn density(&self) -> f64 {
        self.density
    }

    fn screen(&self) -> Option<Vec2> {
        self.screen
    }

    fn unreported_alt(&self) -> Option<bool> {
        Some(GetAsyncKeyState(co::VK::MENU))
    }

    /// `minifb` does not capture the mouse, so it misses a release outside the window. Any button will do
    /// here, since Windows names them by place even where they are swapped for the left hand.
    fn is_down(&self, window: &Window, button: MouseButton) -> bool {
        window.get_mouse_down(button)
            && (window.get_unscaled_mouse_pos(MouseMode::Discard).is_some()
                || [co::VK::LBUTTON, co::VK::MBUTTON, co::VK::RBUTTON].into_iter().any(GetAsyncKeyState))
    }
}
