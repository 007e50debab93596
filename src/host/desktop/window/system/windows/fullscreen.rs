//! Full screen on Windows, which is a window with no frame that covers its monitor.

use windows_sys::Win32::Foundation::{HWND, RECT};
use windows_sys::Win32::Graphics::Gdi::{
    GetMonitorInfoW, MONITOR_DEFAULTTONEAREST, MONITORINFO, MonitorFromWindow,
};
use windows_sys::Win32::UI::WindowsAndMessaging::{
    GWL_STYLE, GetWindowLongW, GetWindowPlacement, HWND_TOP, SWP_FRAMECHANGED, SWP_NOMOVE, SWP_NOOWNERZORDER,
    SWP_NOSIZE, SetWindowLongW, SetWindowPlacement, SetWindowPos, WINDOWPLACEMENT, WS_OVERLAPPEDWINDOW,
};

/// Windows draws a changed frame only when it is told so.
const NEW_FRAME: u32 = SWP_FRAMECHANGED | SWP_NOOWNERZORDER;

/// A window's frame and place before it went into full screen.
pub struct Windowed {
    style: i32,
    placement: WINDOWPLACEMENT,
}

/// Nothing if the system will not say where the window or its monitor is.
pub fn enter(window: HWND) -> Option<Windowed> {
    let mut placement = WINDOWPLACEMENT { length: size_of::<WINDOWPLACEMENT>() as u32, ..Default::default() };
    let mut monitor = MONITORINFO { cbSize: size_of::<MONITORINFO>() as u32, ..Default::default() };
    // SAFETY: The system checks a window's handle, and both structures state their sizes.
    unsafe {
        if GetWindowPlacement(window, &mut placement) == 0
            || GetMonitorInfoW(MonitorFromWindow(window, MONITOR_DEFAULTTONEAREST), &mut monitor) == 0
        {
            return None;
        }
        let (style, RECT { left, top, right, bottom }) =
            (GetWindowLongW(window, GWL_STYLE), monitor.rcMonitor);
        SetWindowLongW(window, GWL_STYLE, style & !(WS_OVERLAPPEDWINDOW as i32));
        SetWindowPos(window, HWND_TOP, left, top, right - left, bottom - top, NEW_FRAME);
        Some(Windowed { style, placement })
    }
}

impl Windowed {
    pub fn restore(&self, window: HWND) {
        // SAFETY: The system checks a window's handle, and the placement is its own.
        unsafe {
            SetWindowLongW(window, GWL_STYLE, self.style);
            SetWindowPlacement(window, &self.placement);
            SetWindowPos(window, HWND_TOP, 0, 0, 0, 0, NEW_FRAME | SWP_NOMOVE | SWP_NOSIZE);
        }
    }
}
