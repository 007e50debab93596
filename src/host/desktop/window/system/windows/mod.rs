//! Windows. A hook sees each message on its way to `minifb`, and queues what that would lose.

#![expect(unsafe_code, reason = "calls the system")]

mod fullscreen;
mod input_method;

use std::ptr::null_mut;

use minifb::{MouseButton, MouseMode, Window};
use windows_sys::Win32::Foundation::HWND;
use windows_sys::Win32::Graphics::Gdi::{GetDC, GetDeviceCaps, LOGPIXELSX, ReleaseDC};
use windows_sys::Win32::System::Threading::GetCurrentThreadId;
use windows_sys::Win32::UI::Input::KeyboardAndMouse::{
    GetAsyncKeyState, GetKeyState, VK_LBUTTON, VK_LSHIFT, VK_MBUTTON, VK_RBUTTON, VK_RSHIFT,
};
use windows_sys::Win32::UI::WindowsAndMessaging::{
    CallNextHookEx, GetSystemMetrics, HHOOK, MSG, PM_REMOVE, SM_CXSCREEN, SM_CYSCREEN, SetProcessDPIAware,
    SetWindowsHookExW, UnhookWindowsHookEx, WH_GETMESSAGE,
};

use super::{Desktop, ORDINARY_DPI, TextInput, windows_messages};
use crate::host::desktop::Failure;
use crate::host::desktop::window::events;
use crate::math::Vec2;
use fullscreen::Windowed;

pub struct System {
    density: f64,
    screen: Option<Vec2>,
    /// Null if the system refused it.
    hook: HHOOK,
    /// Null until a window is open.
    window: HWND,
    text_input: TextInput,
    /// How the window was, while it is in full screen.
    windowed: Option<Windowed>,
}

impl Drop for System {
    fn drop(&mut self) {
        // SAFETY: The hook is ours or null, which is refused.
        unsafe { UnhookWindowsHookEx(self.hook) };
    }
}

/// Called for each message that the window's thread looks at. One that is only peeked at will come again.
extern "system" fn overhear(code: i32, removal: usize, message: isize) -> isize {
    if code == 0 && removal as u32 & PM_REMOVE != 0 {
        // SAFETY: With the code 0, the last argument of a `WH_GETMESSAGE` hook points at a `MSG` during the call.
        let message = unsafe { &*(message as *const MSG) };
        let heads_up = windows_messages::coming_key(message.message, message.wParam);
        let event = windows_messages::translate(message.message, message.wParam, message.lParam);
        heads_up.into_iter().chain(event).for_each(events::push);
    }
    // SAFETY: It passes on what the system gave. The first argument is ignored.
    unsafe { CallNextHookEx(null_mut(), code, removal, message) }
}

impl Desktop for System {
    fn new() -> Result<Self, Failure> {
        // SAFETY: These take plain values, and the screen's context is given back. Windows stretches and blurs the
        // window of a program that has not asked for real pixels. A refusal leaves the density at 1, which is then
        // right.
        let (dpi, [width, height], hook) = unsafe {
            SetProcessDPIAware();
            let screen = GetDC(null_mut());
            let dpi = GetDeviceCaps(screen, LOGPIXELSX as i32);
            ReleaseDC(null_mut(), screen);
            let size = [SM_CXSCREEN, SM_CYSCREEN].map(|side| f64::from(GetSystemMetrics(side)));
            (dpi, size, SetWindowsHookExW(WH_GETMESSAGE, Some(overhear), null_mut(), GetCurrentThreadId()))
        };
        Ok(Self {
            density: (f64::from(dpi) / ORDINARY_DPI).max(1.0),
            screen: (width > 0.0 && height > 0.0).then_some(Vec2::new(width, height)),
            hook,
            window: null_mut(),
            text_input: TextInput::Off,
            windowed: None,
        })
    }

    fn open(&mut self, create: impl FnOnce() -> minifb::Result<Box<Window>>) -> minifb::Result<Box<Window>> {
        let window = create()?;
        (self.window, self.text_input, self.windowed) = (window.get_window_handle(), TextInput::Off, None);
        input_method::turn_off(self.window);
        Ok(window)
    }

    fn density(&self) -> f64 {
        self.density
    }

    fn screen(&self) -> Option<Vec2> {
        self.screen
    }

    fn set_fullscreen(&mut self, is_on: bool) {
        match self.windowed.take() {
            Some(windowed) if !is_on => windowed.restore(self.window),
            None if is_on => self.windowed = fullscreen::enter(self.window),
            unchanged => self.windowed = unchanged,
        }
    }

    fn want_text(&mut self, wanted: TextInput) {
        let before = std::mem::replace(&mut self.text_input, wanted);
        match (before, wanted) {
            _ if before == wanted => {}
            (TextInput::Field { .. }, TextInput::Field { caret }) => input_method::place(self.window, caret),
            (_, TextInput::Field { caret }) => {
                input_method::turn_on(self.window);
                input_method::place(self.window, caret);
            }
            _ => input_method::turn_off(self.window),
        }
    }

    fn reports_clicks(&self) -> bool {
        !self.hook.is_null()
    }

    fn reports_wheel(&self) -> bool {
        !self.hook.is_null()
    }

    fn after_update(&mut self) {
        // SAFETY: It takes a plain number.
        let are_down = [VK_LSHIFT, VK_RSHIFT].map(|key| unsafe { GetKeyState(key.into()) } < 0);
        windows_messages::shift_releases(are_down).for_each(events::push);
    }

    /// `minifb` does not capture the mouse, so it misses a release outside the window. Any button will do
    /// here, since Windows names them by place even where they are swapped for the left hand.
    fn is_down(&self, window: &Window, button: MouseButton) -> Option<bool> {
        let is_inside = window.get_unscaled_mouse_pos(MouseMode::Discard).is_some();
        // SAFETY: It takes a plain number.
        let is_down = |key: u16| unsafe { GetAsyncKeyState(key.into()) } < 0;
        let any_is_down = || [VK_LBUTTON, VK_MBUTTON, VK_RBUTTON].into_iter().any(is_down);
        Some(window.get_mouse_down(button) && (is_inside || any_is_down()))
    }
}
