//! Full screen under X11, which is a state that the window manager gives a window and notes on it.

use x11rb::connection::Connection;
use x11rb::errors::ReplyError;
use x11rb::protocol::xproto::{
    AtomEnum, ClientMessageEvent, ConnectionExt as _, EventMask, PropertyNotifyEvent,
};
use x11rb::rust_connection::RustConnection;

pub struct WindowState {
    /// The property that lists a window's states, and the one state among them.
    states: u32,
    fullscreen: u32,
    /// What the window manager last said.
    is_on: bool,
}

impl WindowState {
    pub fn new(connection: &RustConnection) -> Result<Self, ReplyError> {
        let states = connection.intern_atom(false, b"_NET_WM_STATE")?;
        let fullscreen = connection.intern_atom(false, b"_NET_WM_STATE_FULLSCREEN")?;
        Ok(Self { states: states.reply()?.atom, fullscreen: fullscreen.reply()?.atom, is_on: false })
    }

    /// With no window manager, nothing comes of it.
    pub fn ask(&self, connection: &RustConnection, root: u32, window: u32, is_on: bool) {
        const FROM_AN_APPLICATION: u32 = 1;
        let request = [u32::from(is_on), self.fullscreen, 0, FROM_AN_APPLICATION, 0];
        let message = ClientMessageEvent::new(32, window, self.states, request);
        let to_the_manager = EventMask::SUBSTRUCTURE_REDIRECT | EventMask::SUBSTRUCTURE_NOTIFY;
        // `minifb` sees a broken connection too, and closes the window.
        _ = connection.send_event(false, root, to_the_manager, message);
        _ = connection.flush();
    }

    /// Whether the window is now in full screen, if a changed property means that this has changed.
    pub fn changed(&mut self, connection: &RustConnection, event: &PropertyNotifyEvent) -> Option<bool> {
        if event.atom != self.states {
            return None;
        }
        let asked = connection.get_property(false, event.window, self.states, AtomEnum::ATOM, 0, 64);
        let states = asked.ok()?.reply().ok()?;
        let is_on = states.value32()?.any(|state| state == self.fullscreen);
        (std::mem::replace(&mut self.is_on, is_on) != is_on).then_some(is_on)
    }
}
