//! Turns X11's keys into text, through an input method such as IBus or Fcitx.
//!
//! The input method that `minifb` opens is always on and cannot be placed, and a commit of over 31 bytes makes
//! `minifb` panic. So it is kept from the system's (see `tidy_environment`), and this is another, on an Xlib
//! connection of its own. That connection listens to no window: it is handed each key that our main connection
//! hears, and only while text is wanted, so the input method can take no key at any other time. What it has no use
//! for, it sends back, perhaps much later, among the text that it commits.

#![expect(unsafe_code, reason = "calls Xlib, the one library that speaks to every input method")]

use std::cell::Cell;
use std::ffi::{CStr, CString, c_char, c_int, c_long, c_ulong, c_void};
use std::ptr::{from_ref, null, null_mut};
use std::rc::Rc;

use x11_dl::xlib::{self, Display, XEvent, XIC, XIM, XKeyEvent, Xlib};
use x11rb::protocol::xproto::KeyPressEvent;

use crate::math::Vec2;

/// What ends the names and values that a call of Xlib takes any number of.
const END: *const c_void = null();

/// A key that has gone down and come back from the input method, or text that it has committed.
pub struct Stroke {
    /// X11's code for the key, or 0 for a commit.
    pub code: u8,
    /// X11's bits for the modifiers.
    pub state: u32,
    pub text: String,
}

/// The pointers are never null. `method` and `context` are valid until Xlib sets `is_gone`, and `display` always.
pub struct InputMethod {
    xlib: Box<Xlib>,
    display: *mut Display,
    method: XIM,
    context: XIC,
    /// Set from a callback when the input method's program ends.
    is_gone: Rc<Cell<bool>>,
    has_focus: bool,
    spot: Option<Vec2>,
}

impl InputMethod {
    /// Opens the one that `modifiers` names, as `XMODIFIERS` does. If that is not running, Xlib's own serves,
    /// which knows the layout, dead keys and the compose key.
    pub fn open(window: u32, modifiers: &str) -> Option<Self> {
        let xlib = Box::new(Xlib::open().ok()?);
        // SAFETY: Both take plain values. Without a handler, a message to an input method that has just ended
        // would end the game.
        let display = unsafe {
            (xlib.XSetErrorHandler)(Some(ignore_error));
            (xlib.XOpenDisplay)(null())
        };
        if display.is_null() {
            return None;
        }
        let connect = |modifiers| connect(&xlib, display, window, modifiers);
        let Some((method, context)) =
            in_utf8_locale(&xlib, || connect(modifiers).or_else(|| connect("@im=none")))
        else {
            // SAFETY: It is open, and nothing that was made on it is left.
            unsafe { (xlib.XCloseDisplay)(display) };
            return None;
        };
        let is_gone = Rc::new(Cell::new(false));
        let callback =
            xlib::XIMCallback { client_data: Rc::as_ptr(&is_gone) as *mut c_char, callback: Some(note_end) };
        // SAFETY: Xlib copies the callback, and the flag outlives the method.
        unsafe { (xlib.XSetIMValues)(method, xlib::XNDestroyCallback_0.as_ptr(), from_ref(&callback), END) };
        Some(Self { xlib, display, method, context, is_gone, has_focus: false, spot: None })
    }

    pub fn is_gone(&self) -> bool {
        self.is_gone.get()
    }

    /// An input method shows itself only while it has the focus.
    pub fn set_focus(&mut self, has_focus: bool) {
        if std::mem::replace(&mut self.has_focus, has_focus) != has_focus && !self.is_gone() {
            let change = if has_focus { self.xlib.XSetICFocus } else { self.xlib.XUnsetICFocus };
            // SAFETY: The context is valid.
            unsafe { change(self.context) };
        }
    }

    /// Drops whatever is half composed, and the focus.
    pub fn stop(&mut self) {
        if self.has_focus && !self.is_gone() {
            // SAFETY: The context is valid. The text that it gives is ours to free, and may be null.
            unsafe { (self.xlib.XFree)((self.xlib.Xutf8ResetIC)(self.context).cast()) };
        }
        self.set_focus(false);
    }

    /// Puts the candidates under a place in the window.
    pub fn place(&mut self, spot: Vec2) {
        if self.spot.replace(spot) == Some(spot) || self.is_gone() {
            return;
        }
        let point = xlib::XPoint { x: spot.x as i16, y: spot.y as i16 };
        // SAFETY: The context is valid, and the point outlives the list that refers to it.
        unsafe {
            let list =
                (self.xlib.XVaCreateNestedList)(0, xlib::XNSpotLocation_0.as_ptr(), from_ref(&point), END);
            (self.xlib.XSetICValues)(self.context, xlib::XNPreeditAttributes_0.as_ptr(), list, END);
            (self.xlib.XFree)(list);
        }
    }

    /// Offers it a key that has gone down or come up.
    pub fn offer(&mut self, key: &KeyPressEvent, down: bool, strokes: &mut Vec<Stroke>) {
        // Xlib takes the key after a commit for its own, so those must be through first.
        self.receive(strokes);
        self.set_focus(true);
        let event = XKeyEvent {
            type_: if down { xlib::KeyPress } else { xlib::KeyRelease },
            serial: key.sequence.into(),
            send_event: xlib::False,
            display: self.display,
            window: key.event.into(),
            root: key.root.into(),
            subwindow: 0,
            time: key.time.into(),
            x: key.event_x.into(),
            y: key.event_y.into(),
            x_root: key.root_x.into(),
            y_root: key.root_y.into(),
            state: u16::from(key.state).into(),
            keycode: key.detail.into(),
            same_screen: xlib::True,
        };
        strokes.extend(self.filter(XEvent::from(event)));
        self.receive(strokes);
    }

    /// Takes what the input method has sent.
    pub fn receive(&mut self, strokes: &mut Vec<Stroke>) {
        let mut event = XEvent { pad: [0; 24] };
        // SAFETY: The display is open, and an event is read only when one is waiting.
        while unsafe {
            (self.xlib.XPending)(self.display) > 0 && (self.xlib.XNextEvent)(self.display, &mut event) == 0
        } {
            strokes.extend(self.filter(event));
        }
    }

    /// Lets Xlib see an event, and gives the key press in it, if it is one that Xlib leaves to us.
    fn filter(&mut self, mut event: XEvent) -> Option<Stroke> {
        // SAFETY: The event is whole, and of an open display.
        let is_taken = unsafe { (self.xlib.XFilterEvent)(&mut event, 0) } != 0;
        if is_taken || event.get_type() != xlib::KeyPress {
            return None;
        }
        let mut key = XKeyEvent::from(event);
        let text = if self.is_gone() { String::new() } else { self.text_of(&mut key) };
        Some(Stroke { code: key.keycode as u8, state: key.state, text })
    }

    fn text_of(&self, key: &mut XKeyEvent) -> String {
        let mut bytes = vec![0_u8; 64];
        loop {
            let (mut symbol, mut status, room) = (0, 0, bytes.len() as c_int);
            // SAFETY: The context is valid, and Xlib writes no more than `room` bytes.
            let length = unsafe {
                (self.xlib.Xutf8LookupString)(
                    self.context,
                    key,
                    bytes.as_mut_ptr().cast(),
                    room,
                    &mut symbol,
                    &mut status,
                )
            };
            // If they do not fit, it keeps them and tells how many they are.
            bytes.resize(length.max(0) as usize, 0);
            if status != xlib::XBufferOverflow || length <= room {
                return String::from_utf8_lossy(&bytes).into_owned();
            }
        }
    }
}

impl Drop for InputMethod {
    fn drop(&mut self) {
        // SAFETY: Each is freed once, before what it was made from. Xlib has freed those of a method that is gone.
        unsafe {
            if !self.is_gone() {
                (self.xlib.XDestroyIC)(self.context);
                (self.xlib.XCloseIM)(self.method);
            }
            (self.xlib.XCloseDisplay)(self.display);
        }
    }
}

/// Opens a method, and a context in which it draws what is being composed itself.
fn connect(xlib: &Xlib, display: *mut Display, window: u32, modifiers: &str) -> Option<(XIM, XIC)> {
    let (modifiers, window) = (CString::new(modifiers).ok()?, c_ulong::from(window));
    let style = c_long::from(xlib::XIMPreeditNothing | xlib::XIMStatusNothing);
    // SAFETY: The display is open, each name ends in a NUL, and each value has the type that its name asks for.
    unsafe {
        (xlib.XSetLocaleModifiers)(modifiers.as_ptr());
        let method = (xlib.XOpenIM)(display, null_mut(), null_mut(), null_mut());
        if method.is_null() {
            return None;
        }
        let [style_name, client, focus] =
            [xlib::XNInputStyle_0, xlib::XNClientWindow_0, xlib::XNFocusWindow_0].map(<[u8]>::as_ptr);
        let context = (xlib.XCreateIC)(method, style_name, style, client, window, focus, window, END);
        if context.is_null() {
            (xlib.XCloseIM)(method);
            return None;
        }
        Some((method, context))
    }
}

/// A method keeps the locale that it was opened in, and a Rust program's is `C`, which has no Chinese. So the
/// user's own is borrowed for the moment if it is in UTF-8, or else `C.UTF-8`.
fn in_utf8_locale<T>(xlib: &Xlib, work: impl FnOnce() -> T) -> T {
    let set = |locale: Option<&CStr>| {
        // SAFETY: The name that comes back is copied before the next call. No other thread of ours uses the locale.
        unsafe {
            let name = libc::setlocale(libc::LC_CTYPE, locale.map_or(null(), CStr::as_ptr));
            (!name.is_null() && (xlib.XSupportsLocale)() != 0).then(|| CStr::from_ptr(name).to_owned())
        }
    };
    let is_utf8 = |name: CString| name.to_string_lossy().to_lowercase().replace('-', "").contains("utf8");
    let before = set(None);
    if !set(Some(c"")).is_some_and(is_utf8) && set(Some(c"C.UTF-8")).is_none() {
        set(before.as_deref());
    }
    let result = work();
    set(before.as_deref());
    result
}

extern "C" fn ignore_error(_: *mut Display, _: *mut xlib::XErrorEvent) -> c_int {
    0
}

unsafe extern "C" fn note_end(_: XIM, is_gone: xlib::XPointer, _: xlib::XPointer) {
    // SAFETY: This is the flag that `open` gave with the callback.
    unsafe { &*is_gone.cast::<Cell<bool>>() }.set(true);
}
