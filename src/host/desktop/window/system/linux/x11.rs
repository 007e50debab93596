//! X11, through a connection of our own beside that of `minifb`.

use minifb::MouseButton;
use x11rb::connection::Connection;
use x11rb::errors::ReplyOrIdError;
use x11rb::protocol::Event;
use x11rb::protocol::xkb::{BoolCtrl, ConnectionExt as _, ID, NameDetail, PerClientFlag};
use x11rb::protocol::xproto::{
    AtomEnum, ButtonPressEvent, ChangeWindowAttributesAux, ConfigureWindowAux, ConnectionExt as _,
    CreateWindowAux, EventMask, WindowClass,
};
use x11rb::rust_connection::RustConnection;

use super::x11_fullscreen::WindowState;
use super::x11_keys::{CODE_OFFSET, X11Keys};
use crate::host::desktop::window::events::{self, WindowEvent};
use crate::math::Vec2;

/// The code of the up arrow, which is one of the keys that older numberings have elsewhere.
const UP_ARROW: u8 = 103 + CODE_OFFSET;

pub struct X11 {
    connection: RustConnection,
    root: u32,
    state: WindowState,
    pub keys: X11Keys,
    pub screen: Vec2,
    /// The dots to an inch that the desktop's settings ask for.
    pub dpi: Option<f64>,
    /// Whether the server's key codes tell places. If not, the keys are left to `minifb`.
    pub knows_places: bool,
}

impl X11 {
    pub fn connect() -> Option<Self> {
        let (connection, number) = x11rb::connect(None).ok()?;
        let screen = connection.setup().roots.get(number)?;
        Some(Self {
            root: screen.root,
            state: WindowState::new(&connection).ok()?,
            keys: X11Keys::default(),
            screen: Vec2::new(screen.width_in_pixels.into(), screen.height_in_pixels.into()),
            dpi: dpi(&connection, screen.root),
            knows_places: set_up_keyboard(&connection).unwrap_or(false),
            connection,
        })
    }

    /// Any number of clients may hear a window's keys, but only one its clicks, and `minifb` drops those that
    /// begin and end between two updates. So an invisible child covers the window and takes them.
    pub fn listen(&self, window: u32) -> Result<(), ReplyOrIdError> {
        const SIDE: u16 = 16_384;
        let connection = &self.connection;
        let cover = connection.generate_id()?;
        let clicks = CreateWindowAux::new().event_mask(EventMask::BUTTON_PRESS | EventMask::BUTTON_RELEASE);
        connection.create_window(
            0,
            cover,
            window,
            0,
            0,
            SIDE,
            SIDE,
            0,
            WindowClass::INPUT_ONLY,
            0,
            &clicks,
        )?;
        connection.map_window(cover)?.check()?;
        let mut wanted = EventMask::EXPOSURE | EventMask::PROPERTY_CHANGE;
        if self.knows_places {
            wanted |= EventMask::KEY_PRESS | EventMask::KEY_RELEASE | EventMask::FOCUS_CHANGE;
        }
        let wanted = ChangeWindowAttributesAux::new().event_mask(wanted);
        Ok(connection.change_window_attributes(window, &wanted)?.check()?)
    }

    pub fn queue_events(&mut self) {
        while let Ok(Some(event)) = self.connection.poll_for_event() {
            match event {
                Event::KeyPress(event) => self.keys.hear(&event, true),
                Event::KeyRelease(event) => self.keys.hear(&event, false),
                Event::FocusIn(_) => self.keys.note_focus(true),
                Event::FocusOut(_) => self.keys.note_focus(false),
                Event::ButtonPress(event) => button(&event, true).into_iter().for_each(events::push),
                Event::ButtonRelease(event) => button(&event, false).into_iter().for_each(events::push),
                Event::Expose(_) => events::push(WindowEvent::Uncovered),
                Event::PropertyNotify(event) => {
                    let change = self.state.changed(&self.connection, &event);
                    change.map(WindowEvent::Fullscreen).into_iter().for_each(events::push);
                }
                _ => {}
            }
        }
        self.keys.receive();
    }

    pub fn set_fullscreen(&self, window: u32, is_on: bool) {
        self.state.ask(&self.connection, self.root, window, is_on);
    }

    pub fn resize(&self, window: u32, (width, height): (usize, usize)) -> bool {
        let size = ConfigureWindowAux::new().width(width as u32).height(height as u32);
        self.connection.configure_window(window, &size).is_ok() && self.connection.flush().is_ok()
    }
}

fn dpi(connection: &RustConnection, root: u32) -> Option<f64> {
    let asked =
        connection.get_property(false, root, AtomEnum::RESOURCE_MANAGER, AtomEnum::STRING, 0, 1 << 16);
    let settings = asked.ok()?.reply().ok()?.value;
    let dpi = String::from_utf8_lossy(&settings)
        .lines()
        .find_map(|line| line.strip_prefix("Xft.dpi:")?.trim().parse().ok());
    dpi.filter(|dpi: &f64| dpi.is_finite())
}

/// Asks that a held key repeat without coming up in between, and tells whether the server does so and numbers its
/// keys as the kernel does. Some servers for remote displays do not.
fn set_up_keyboard(connection: &RustConnection) -> Option<bool> {
    let keyboard = u16::from(ID::USE_CORE_KBD);
    let (repeat, none) = (PerClientFlag::DETECTABLE_AUTO_REPEAT, BoolCtrl::default());
    connection.xkb_use_extension(1, 0).ok()?.reply().ok()?;
    let flags =
        connection.xkb_per_client_flags(keyboard, repeat, repeat, none, none, none).ok()?.reply().ok()?;
    let names = connection.xkb_get_names(keyboard, NameDetail::KEY_NAMES).ok()?.reply().ok()?;
    let up = usize::from(UP_ARROW.checked_sub(names.first_key)?);
    Some(flags.value.contains(repeat) && names.value_list.key_names?.get(up)?.name == *b"UP\0\0")
}

/// The wheel is two buttons. The server itself gathers a touchpad's scrolling into presses of them.
fn button(event: &ButtonPressEvent, down: bool) -> Option<WindowEvent> {
    let place = Some(Vec2::new(event.event_x.into(), event.event_y.into()));
    Some(match event.detail {
        1 => WindowEvent::Click { button: MouseButton::Left, down, place },
        2 => WindowEvent::Click { button: MouseButton::Middle, down, place },
        3 => WindowEvent::Click { button: MouseButton::Right, down, place },
        4 if down => WindowEvent::Scroll { notches: 1.0, place },
        5 if down => WindowEvent::Scroll { notches: -1.0, place },
        _ => return None,
    })
}
