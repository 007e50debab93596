//! Linux. X11 is asked through a connection of our own beside that of `minifb`. Under Wayland there is
//! none, and the compositor scales the window.

use minifb::Window;
use raw_window_handle::{HasWindowHandle, RawWindowHandle};
use x11rb::connection::Connection;
use x11rb::errors::ReplyOrIdError;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{
    AtomEnum, ButtonPressEvent, ChangeWindowAttributesAux, ConfigureWindowAux, ConnectionExt,
    CreateWindowAux, EventMask, WindowClass,
};
use x11rb::rust_connection::RustConnection;

use super::{Desktop, ORDINARY_DPI, WindowEvent};
use crate::host::desktop::Failure;
use crate::host::desktop::system::{Stream, silently};
use crate::math::Vec2;

/// X11's mouse buttons, from 1.
const BUTTONS: [&str; 5] =
    ["mouse.left", "mouse.middle", "mouse.right", "mouse.wheel_up", "mouse.wheel_down"];

pub struct System {
    connection: Option<RustConnection>,
    density: f64,
    screen: Option<Vec2>,
    /// The X11 window that is listened to.
    window: Option<u32>,
    is_wayland: bool,
}

impl System {
    fn connect(&mut self) {
        if self.connection.is_none()
            && let Ok((connection, number)) = x11rb::connect(None)
            && let Some(screen) = connection.setup().roots.get(number)
        {
            self.screen = Some(Vec2::new(screen.width_in_pixels.into(), screen.height_in_pixels.into()));
            self.density =
                dpi(&connection, screen.root).map_or(1.0, |dpi| (dpi / ORDINARY_DPI).clamp(1.0, 8.0));
            self.connection = Some(connection);
        }
    }
}

impl Desktop for System {
    fn new() -> Result<Self, Failure> {
        let mut system =
            Self { connection: None, density: 1.0, screen: None, window: None, is_wayland: false };
        // `minifb` tries Wayland wherever it is offered.
        let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
        if !is_set("WAYLAND_DISPLAY") && !is_set("WAYLAND_SOCKET") {
            system.connect();
        }
        Ok(system)
    }

    fn open(&mut self, create: impl FnOnce() -> minifb::Result<Window>) -> minifb::Result<Window> {
        // Of a compositor that draws no title bars, `minifb` complains among our results.
        let window = silently(Stream::Out, create)?;
        match window.window_handle().map(|handle| handle.as_raw()) {
            Ok(RawWindowHandle::Xlib(handle)) => {
                self.connect();
                let is_heard = |&id: &u32| self.connection.as_ref().is_some_and(|to| listen(to, id).is_ok());
                self.window = Some(handle.window as u32).filter(is_heard);
            }
            _ => self.is_wayland = true,
        }
        Ok(window)
    }

    fn density(&self) -> f64 {
        self.density
    }

    fn screen(&self) -> Option<Vec2> {
        self.screen
    }

    fn wheel_is_reversed(&self) -> bool {
        self.is_wayland
    }

    fn reports_events(&self) -> bool {
        self.window.is_some()
    }

    fn next_event(&mut self) -> Option<WindowEvent> {
        let connection = self.connection.as_ref()?;
        std::iter::from_fn(|| connection.poll_for_event().ok()?).find_map(|event| match event {
            Event::Expose(_) => Some(WindowEvent::Uncovered),
            Event::ButtonPress(event) => click(&event, true),
            Event::ButtonRelease(event) => click(&event, false),
            _ => None,
        })
    }

    fn resize(&self, (width, height): (usize, usize)) -> bool {
        let (Some(connection), Some(window)) = (&self.connection, self.window) else { return false };
        let size = ConfigureWindowAux::new().width(width as u32).height(height as u32);
        connection.configure_window(window, &size).is_ok() && connection.flush().is_ok()
    }
}

/// The density that the desktop's settings ask for.
fn dpi(connection: &RustConnection, root: u32) -> Option<f64> {
    let asked =
        connection.get_property(false, root, AtomEnum::RESOURCE_MANAGER, AtomEnum::STRING, 0, 1 << 16);
    let settings = asked.ok()?.reply().ok()?.value;
    let dpi = String::from_utf8_lossy(&settings)
        .lines()
        .find_map(|line| line.strip_prefix("Xft.dpi:")?.trim().parse().ok());
    dpi.filter(|dpi: &f64| dpi.is_finite())
}

/// Only one client may hear a window's clicks, and `minifb` drops those that begin and end between two
/// updates. So an invisible child covers the window and takes them.
fn listen(connection: &RustConnection, window: u32) -> Result<(), ReplyOrIdError> {
    const SIDE: u16 = 16_384;
    let exposure = ChangeWindowAttributesAux::new().event_mask(EventMask::EXPOSURE);
    connection.change_window_attributes(window, &exposure)?.check()?;
    let cover = connection.generate_id()?;
    let clicks = CreateWindowAux::new().event_mask(EventMask::BUTTON_PRESS | EventMask::BUTTON_RELEASE);
    connection.create_window(0, cover, window, 0, 0, SIDE, SIDE, 0, WindowClass::INPUT_ONLY, 0, &clicks)?;
    Ok(connection.map_window(cover)?.check()?)
}

fn click(event: &ButtonPressEvent, down: bool) -> Option<WindowEvent> {
    let name = BUTTONS.get(usize::from(event.detail).checked_sub(1)?)?;
    Some(WindowEvent::Click { name, down, place: Vec2::new(event.event_x.into(), event.event_y.into()) })
}
