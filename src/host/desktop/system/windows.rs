//! The console, timers and input methods of Windows.

use std::os::windows::io::AsRawHandle;

use winsafe::prelude::Handle;
use winsafe::{AttachConsole, HWND, PidParent, co};

// `winsafe` lacks these two. Each takes a plain number, and refuses one that it cannot use.
#[expect(unsafe_code, reason = "declares a function of the system")]
#[link(name = "winmm", kind = "raw-dylib")]
unsafe extern "system" {
    pub safe fn timeBeginPeriod(milliseconds: u32) -> u32;
}

#[expect(unsafe_code, reason = "declares a function of the system")]
#[link(name = "imm32", kind = "raw-dylib")]
unsafe extern "system" {
    safe fn ImmDisableIME(thread: u32) -> i32;
}

/// Keeps a Chinese or Japanese input method from taking the keys of the windows that this thread will open.
pub fn refuse_input_methods() {
    ImmDisableIME(0);
}

/// A packed game opens no console, but prints to the one that it was started from.
pub fn join_console() {
    // It is refused if there is none, or if the program has one already.
    let _ = AttachConsole(PidParent::Parent);
}

pub fn alert(text: &str) {
    if std::io::stderr().as_raw_handle().is_null() {
        let _ = HWND::NULL.MessageBox(text, "Paperstage", co::MB::ICONERROR);
    }
}
