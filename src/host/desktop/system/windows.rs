//! The console, timers and message boxes of Windows.

#![expect(unsafe_code, reason = "calls the system")]

use std::os::windows::io::AsRawHandle;
use std::ptr::null_mut;

use windows_sys::Win32::Media::timeBeginPeriod;
use windows_sys::Win32::System::Console::{ATTACH_PARENT_PROCESS, AttachConsole};
use windows_sys::Win32::UI::WindowsAndMessaging::{MB_ICONERROR, MessageBoxW};

pub fn sharpen_timers() {
    // SAFETY: It takes a plain number of milliseconds, and refuses one that it cannot use.
    unsafe { timeBeginPeriod(1) };
}

/// A packed game opens no console, but prints to the one that it was started from.
pub fn join_console() {
    // SAFETY: It takes a plain number. It is refused if there is no such console, or if the program has one already.
    unsafe { AttachConsole(ATTACH_PARENT_PROCESS) };
}

pub fn alert(text: &str) {
    if std::io::stderr().as_raw_handle().is_null() {
        let [text, title] = [text, "Paperstage"].map(|text| Vec::from_iter(text.encode_utf16().chain([0])));
        // SAFETY: Both texts end in a NUL, and outlive the call.
        unsafe { MessageBoxW(null_mut(), text.as_ptr(), title.as_ptr(), MB_ICONERROR) };
    }
}
