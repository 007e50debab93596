//! Linux, under X11 or Wayland. `minifb` names keys by the layout there, so they are heard directly, by place.

mod input_method;
mod key_codes;
mod wayland;
mod wayland_typing;
mod x11;
mod x11_fullscreen;
mod x11_keys;

use minifb::{MouseButton, Window};
use raw_window_handle::{HasWindowHandle, RawWindowHandle};

use super::{Desktop, ORDINARY_DPI, TextInput};
use crate::host::desktop::Failure;
use crate::host::desktop::system::{Stream, silently};
use crate::math::Vec2;
use wayland::Wayland;
use x11::X11;

#[derive(Default)]
pub struct System {
    x11: Option<X11>,
    /// The X11 window that is listened to.
    window: Option<u32>,
    wayland: Option<Wayland>,
}

impl Desktop for System {
    fn new() -> Result<Self, Failure> {
        // `minifb` tries Wayland wherever it is offered.
        let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
        let has_wayland = is_set("WAYLAND_DISPLAY") || is_set("WAYLAND_SOCKET");
        Ok(Self { x11: if has_wayland { None } else { X11::connect() }, ..Self::default() })
    }

    fn open(&mut self, create: impl FnOnce() -> minifb::Result<Box<Window>>) -> minifb::Result<Box<Window>> {
        // Of a compositor that draws no title bars, `minifb` complains among our results.
        let mut window = silently(Stream::Out, create)?;
        self.wayland = Wayland::join(&mut window);
        if let Ok(RawWindowHandle::Xlib(handle)) = window.window_handle().map(|handle| handle.as_raw()) {
            self.x11 = self.x11.take().or_else(X11::connect);
            let is_heard = |&id: &u32| self.x11.as_ref().is_some_and(|x11| x11.listen(id).is_ok());
            self.window = Some(handle.window as u32).filter(is_heard);
        }
        Ok(window)
    }

    /// Under Wayland the compositor scales the window.
    fn density(&self) -> f64 {
        let dpi = self.x11.as_ref().and_then(|x11| x11.dpi);
        dpi.map_or(1.0, |dpi| (dpi / ORDINARY_DPI).clamp(1.0, 8.0))
    }

    fn screen(&self) -> Option<Vec2> {
        self.x11.as_ref().map(|x11| x11.screen)
    }

    fn resize(&self, size: (usize, usize)) -> bool {
        let (Some(x11), Some(window)) = (&self.x11, self.window) else { return false };
        x11.resize(window, size)
    }

    /// Under Wayland it would take the window's toplevel, which `minifb` keeps to itself.
    fn set_fullscreen(&mut self, is_on: bool) {
        if let (Some(x11), Some(window)) = (&self.x11, self.window) {
            x11.set_fullscreen(window, is_on);
        }
    }

    fn want_text(&mut self, wanted: TextInput) {
        if let (Some(x11), Some(window)) = (self.x11.as_mut().filter(|x11| x11.knows_places), self.window) {
            x11.keys.want(wanted, window);
        }
        if let Some(wayland) = &mut self.wayland {
            wayland.typing.wanted = wanted;
        }
    }

    /// Wayland has no positions. `minifb` would pin the window's geometry instead, and the compositor would end
    /// the game for breaking the protocol when the window is next maximised.
    fn can_place_windows(&self) -> bool {
        self.x11.is_some()
    }

    fn reports_keys(&self) -> bool {
        let knows_places = self.x11.as_ref().is_some_and(|x11| x11.knows_places);
        self.wayland.is_some() || (self.window.is_some() && knows_places)
    }

    fn reports_clicks(&self) -> bool {
        self.wayland.is_some() || self.window.is_some()
    }

    fn reports_uncovering(&self) -> bool {
        self.window.is_some()
    }

    fn after_update(&mut self) {
        if let Some(x11) = &mut self.x11 {
            x11.queue_events();
        }
        if let Some(wayland) = &mut self.wayland {
            wayland.queue_events();
        }
    }

    fn is_down(&self, window: &Window, button: MouseButton) -> Option<bool> {
        (!self.reports_clicks()).then(|| window.get_mouse_down(button))
    }

    fn reports_wheel(&self) -> bool {
        self.reports_clicks()
    }
}
