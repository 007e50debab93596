//! Wayland's keys and mouse.
//!
//! A compositor tells a window's input only to the connection that made the window. So we join the connection of
//! `minifb` as a guest, and ask for a keyboard and a pointer of our own, which are sent the same events as its are.
//! `minifb` reads the socket in each update, and our events then wait in our own queue.

use std::time::Duration;

use minifb::{MouseButton, Window};
use raw_window_handle::{HasDisplayHandle, RawDisplayHandle};
use wayland_client::backend::Backend;
use wayland_client::globals::{GlobalListContents, registry_queue_init};
use wayland_client::protocol::wl_keyboard::{self, KeyState, WlKeyboard};
use wayland_client::protocol::wl_pointer::{self, Axis, AxisSource, ButtonState, WlPointer};
use wayland_client::protocol::wl_registry::{self, WlRegistry};
use wayland_client::protocol::wl_seat::WlSeat;
use wayland_client::{Connection, Dispatch, EventQueue, QueueHandle, WEnum, delegate_noop};

use super::key_codes::key_at;
use super::wayland_typing::{Repeat, WaylandTyping};
use crate::host::common::wheel::PIXELS_PER_NOTCH;
use crate::host::desktop::window::events::{self, MOUSE_BUTTONS, WindowEvent};
use crate::host::desktop::window::system::TextInput;
use crate::math::Vec2;

/// The kernel's codes for the mouse's buttons.
const BUTTONS: [(u32, MouseButton); 3] =
    [(0x110, MouseButton::Left), (0x111, MouseButton::Right), (0x112, MouseButton::Middle)];

pub struct Wayland {
    queue: EventQueue<Listener>,
    listener: Listener,
    pub typing: WaylandTyping,
}

impl Wayland {
    /// The result must be dropped before the window, which closes the connection.
    pub fn join(window: &mut Window) -> Option<Self> {
        let RawDisplayHandle::Wayland(handle) = window.display_handle().ok()?.as_raw() else { return None };
        #[expect(unsafe_code, reason = "shares the connection of `minifb`")]
        // SAFETY: The display lives as long as the window. `System::open` replaces its `Wayland` while the
        // earlier window is still open, and our `Window` drops its `System` first.
        let backend = unsafe { Backend::from_foreign_display(handle.display.as_ptr().cast()) };
        let (globals, mut queue) =
            registry_queue_init::<Listener>(&Connection::from_backend(backend)).ok()?;
        // This version is the first to count a wheel's notches, and `minifb` needs it too.
        let seat: WlSeat = globals.bind(&queue.handle(), 5..=5, ()).ok()?;
        seat.get_keyboard(&queue.handle(), ());
        seat.get_pointer(&queue.handle(), ());
        let mut listener = Listener::default();
        queue.roundtrip(&mut listener).ok()?;
        Some(Self { queue, listener, typing: WaylandTyping::listen(window) })
    }

    pub fn queue_events(&mut self) {
        self.listener.is_in_field = matches!(self.typing.wanted, TextInput::Field { .. });
        // `minifb` sees a broken connection too, and closes the window.
        _ = self.queue.dispatch_pending(&mut self.listener);
        self.typing.queue_events(self.listener.repeat.filter(|_| self.listener.last_key.is_some()));
    }
}

#[derive(Default)]
struct Listener {
    place: Option<Vec2>,
    scroll: Scroll,
    /// While a field has the focus, the keys are left to [`WaylandTyping`], but for the release of one that was
    /// queued from here. Otherwise the release of Ctrl could overtake the letter that was typed with it.
    is_in_field: bool,
    /// The codes of the keys that have been queued as down from here.
    queued: Vec<u32>,
    /// The key that was pressed last, while it is down.
    last_key: Option<u32>,
    repeat: Option<Repeat>,
}

/// One movement of a wheel or of fingers, which the compositor describes in several events. Down is positive.
#[derive(Default)]
struct Scroll {
    pixels: f64,
    /// For a wheel, which may be 0 while a smooth one is between two notches.
    notches: Option<i32>,
}

impl Listener {
    fn hear_pointer(&mut self, event: wl_pointer::Event) {
        use wl_pointer::Event;
        const VERTICAL: WEnum<Axis> = WEnum::Value(Axis::VerticalScroll);
        let place = self.place;
        match event {
            Event::Enter { surface_x, surface_y, .. } | Event::Motion { surface_x, surface_y, .. } => {
                self.place = Some(Vec2::new(surface_x, surface_y));
            }
            // No release will follow. The compositor has taken the pointer, perhaps to move the window.
            Event::Leave { .. } => {
                for button in MOUSE_BUTTONS {
                    events::push(WindowEvent::Click { button, down: false, place });
                }
            }
            Event::Button { button: code, state, .. } => {
                if let Some(&(_, button)) = BUTTONS.iter().find(|(known, _)| *known == code) {
                    let down = state == WEnum::Value(ButtonState::Pressed);
                    events::push(WindowEvent::Click { button, down, place });
                }
            }
            Event::AxisSource { axis_source: WEnum::Value(AxisSource::Wheel) } => {
                self.scroll.notches.get_or_insert(0);
            }
            Event::AxisDiscrete { axis, discrete } if axis == VERTICAL => {
                self.scroll.notches = Some(discrete)
            }
            Event::Axis { axis, value, .. } if axis == VERTICAL => self.scroll.pixels += value,
            Event::Frame => {
                let scroll = std::mem::take(&mut self.scroll);
                let down = scroll.notches.map_or(scroll.pixels / PIXELS_PER_NOTCH, f64::from);
                if down != 0.0 {
                    events::push(WindowEvent::Scroll { notches: -down, place });
                }
            }
            _ => {}
        }
    }
}

impl Dispatch<WlPointer, ()> for Listener {
    fn event(
        listener: &mut Self,
        _: &WlPointer,
        event: wl_pointer::Event,
        _: &(),
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
        listener.hear_pointer(event);
    }
}

impl Dispatch<WlKeyboard, ()> for Listener {
    fn event(
        listener: &mut Self,
        _: &WlKeyboard,
        event: wl_keyboard::Event,
        _: &(),
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
        match event {
            wl_keyboard::Event::Key { key: code, state, .. } => {
                let down = state == WEnum::Value(KeyState::Pressed);
                listener.last_key =
                    if down { Some(code) } else { listener.last_key.filter(|&last| last != code) };
                let was_queued = listener.queued.contains(&code);
                listener.queued.retain(|&other| other != code);
                listener.queued.extend((down && !listener.is_in_field).then_some(code));
                if let Some(key) = key_at(code).filter(|_| !listener.is_in_field || was_queued && !down) {
                    events::push(WindowEvent::Key { key, down });
                }
            }
            wl_keyboard::Event::RepeatInfo { rate, delay } => {
                listener.repeat = (rate > 0).then(|| Repeat {
                    delay: Duration::from_millis(delay.unsigned_abs().into()),
                    interval: Duration::from_secs(1) / rate.unsigned_abs(),
                });
            }
            wl_keyboard::Event::Leave { .. } => {
                listener.last_key = None;
                events::push(WindowEvent::FocusLost);
            }
            _ => {}
        }
    }
}

impl Dispatch<WlRegistry, GlobalListContents> for Listener {
    fn event(
        _: &mut Self,
        _: &WlRegistry,
        _: wl_registry::Event,
        _: &GlobalListContents,
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
    }
}

delegate_noop!(Listener: ignore WlSeat);

#[cfg(test)]
mod tests {
    use wl_pointer::Event;

    use super::*;

    fn notches(source: AxisSource, pixels: f64, discrete: Option<i32>) -> Option<f64> {
        let (mut listener, axis) = (Listener::default(), WEnum::Value(Axis::VerticalScroll));
        listener.hear_pointer(Event::AxisSource { axis_source: WEnum::Value(source) });
        if let Some(discrete) = discrete {
            listener.hear_pointer(Event::AxisDiscrete { axis, discrete });
        }
        listener.hear_pointer(Event::Axis { time: 0, axis, value: pixels });
        listener.hear_pointer(Event::Frame);
        events::pop().map(|event| match event {
            WindowEvent::Scroll { notches, .. } => notches,
            other => panic!("{other:?}"),
        })
    }

    #[test]
    fn a_wheel_counts_by_its_notches_and_fingers_by_their_distance() {
        assert_eq!(notches(AxisSource::Wheel, 15.0, Some(1)), Some(-1.0));
        assert_eq!(notches(AxisSource::Wheel, 1.875, None), None);
        assert_eq!(notches(AxisSource::Finger, -10.0, None), Some(0.25));
    }
}
