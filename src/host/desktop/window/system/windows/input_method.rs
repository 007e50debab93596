//! The input method on Windows. It draws what is being composed itself, and its text comes as ordinary characters.
//!
//! A window with no input context has no input method, so that is how it is turned off.

use std::ptr::null_mut;

use windows_sys::Win32::Foundation::{HWND, POINT, RECT};
use windows_sys::Win32::UI::Input::Ime::{
    CANDIDATEFORM, CFS_EXCLUDE, CFS_POINT, COMPOSITIONFORM, CPS_CANCEL, IACE_DEFAULT, ImmAssociateContextEx,
    ImmGetContext, ImmNotifyIME, ImmReleaseContext, ImmSetCandidateWindow, ImmSetCompositionWindow,
    NI_COMPOSITIONSTR,
};

use crate::math::Rect;

pub fn turn_on(window: HWND) {
    // SAFETY: The system checks a window's handle.
    unsafe { ImmAssociateContextEx(window, null_mut(), IACE_DEFAULT) };
}

/// What is half composed is dropped.
pub fn turn_off(window: HWND) {
    // SAFETY: The system checks a window's handle, and the context is used only until it is given back.
    unsafe {
        let context = ImmGetContext(window);
        if !context.is_null() {
            ImmNotifyIME(context, NI_COMPOSITIONSTR, CPS_CANCEL, 0);
            ImmReleaseContext(window, context);
        }
        ImmAssociateContextEx(window, null_mut(), 0);
    }
}

/// Puts the composition at the caret, and the candidates where they do not cover it.
pub fn place(window: HWND, caret: Rect) {
    let (left, top) = (caret.min.x as i32, caret.min.y as i32);
    let area = RECT { left, top, right: left + 1, bottom: caret.max.y as i32 };
    let place = POINT { x: left, y: top };
    let composition = COMPOSITIONFORM { dwStyle: CFS_POINT, ptCurrentPos: place, rcArea: area };
    let candidates = CANDIDATEFORM { dwIndex: 0, dwStyle: CFS_EXCLUDE, ptCurrentPos: place, rcArea: area };
    // SAFETY: The system checks a window's handle, and the context is used only until it is given back.
    unsafe {
        let context = ImmGetContext(window);
        if !context.is_null() {
            ImmSetCompositionWindow(context, &composition);
            ImmSetCandidateWindow(context, &candidates);
            ImmReleaseContext(window, context);
        }
    }
}
