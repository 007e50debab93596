//! Windows. A hook sees each message on its way to `minifb`, and queues what that would lose.

use minifb::{MouseButton, MouseMode, Window};
use winsafe::{
    CallNextHookEx, GetAsyncKeyState, GetCurrentThreadId, GetKeyState, GetSystemMetrics, HHOOK, HWND, MSG,
    SetProcessDPIAware, co,
};

use super::{Desktop, ORDINARY_DPI, windows_messages};
use crate::host::desktop::window::events;
use crate::host::desktop::{Failure, system};
use crate::math::Vec2;

pub struct System {
    density: f64,
    screen: Option<Vec2>,
    hook: Option<HHOOK>,
}

impl Drop for System {
    fn drop(&mut self) {
        if let Some(hook) = &mut self.hook {
            let _ = hook.UnhookWindowsHookEx();
        }
    }
}

/// Called for each message that the window's thread looks at. One that is only peeked at will come again.
extern "system" fn overhear(code: i32, removal: usize, message: isize) -> isize {
    if code == 0 && removal as u32 & co::PM::REMOVE.raw() != 0 {
        #[expect(unsafe_code, reason = "reads a message of the system")]
        // SAFETY: With the code 0, the last argument of a `WH_GETMESSAGE` hook points at a `MSG` during the call.
        let message = unsafe { &*(message as *const MSG) };
        if let Some(event) =
            windows_messages::translate(message.message.raw(), message.wParam, message.lParam)
        {
            events::push(event);
        }
    }
    CallNextHookEx(code, removal, message)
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
        let hook =
            HHOOK::SetWindowsHookEx(co::WH::GETMESSAGE, overhear, None, Some(GetCurrentThreadId())).ok();
        Ok(Self { density: (f64::from(dpi) / ORDINARY_DPI).max(1.0), screen, hook })
    }

    fn density(&self) -> f64 {
        self.density
    }

    fn screen(&self) -> Option<Vec2> {
        self.screen
    }

    fn reports_clicks(&self) -> bool {
        self.hook.is_some()
    }

    fn reports_wheel(&self) -> bool {
        self.hook.is_some()
    }

    fn after_update(&mut self) {
        let are_down = [co::VK::LSHIFT, co::VK::RSHIFT].map(|key| GetKeyState(key).0);
        windows_messages::shift_releases(are_down).for_each(events::push);
    }

    /// `minifb` does not capture the mouse, so it misses a release outside the window. Any button will do
    /// here, since Windows names them by place even where they are swapped for the left hand.
    fn is_down(&self, window: &Window, button: MouseButton) -> Option<bool> {
        let is_inside = window.get_unscaled_mouse_pos(MouseMode::Discard).is_some();
        let any_is_down =
            || [co::VK::LBUTTON, co::VK::MBUTTON, co::VK::RBUTTON].into_iter().any(GetAsyncKeyState);
        Some(window.get_mouse_down(button) && (is_inside || any_is_down()))
    }
}
