//! macOS, which measures in points.

use std::hint::black_box;

use minifb::{MouseButton, ScaleMode, Window};
use objc2::MainThreadMarker;
use objc2::rc::{Retained, autoreleasepool};
use objc2_app_kit::{NSApplication, NSEvent, NSEventMask, NSEventType, NSScreen};
use objc2_foundation::NSString;

use super::Desktop;
use crate::host::common::wheel::PIXELS_PER_NOTCH;
use crate::host::desktop::Failure;
use crate::host::desktop::window::events::{self, WindowEvent};
use crate::math::Vec2;

/// Its bit among the mouse buttons that are down.
const MIDDLE_BUTTON: usize = 1 << 2;

pub struct System {
    application: Retained<NSApplication>,
    pixels_per_point: f64,
    screen: Option<Vec2>,
}

impl Desktop for System {
    /// `minifb` counts a frame's pixels as points.
    const FITTING: ScaleMode = ScaleMode::AspectRatioStretch;

    fn new() -> Result<Self, Failure> {
        let main = MainThreadMarker::new().ok_or_else(|| {
            Failure::new("macOS opens windows on the main thread only", "call `paperstage::main` from `main`")
        })?;
        let (application, screen) = (NSApplication::sharedApplication(main), NSScreen::mainScreen(main));
        let visible = screen.as_ref().map(|screen| screen.visibleFrame().size);
        Ok(Self {
            application,
            pixels_per_point: screen.map_or(1.0, |screen| screen.backingScaleFactor().max(1.0)),
            screen: visible.map(|visible| Vec2::new(visible.width, visible.height)),
        })
    }

    fn pixels_per_unit(&self) -> f64 {
        self.pixels_per_point
    }

    fn screen(&self) -> Option<Vec2> {
        self.screen
    }

    fn reports_clicks(&self) -> bool {
        true
    }

    /// `minifb` would deliver all the waiting events at once, and keep only the mouse's last state. Here they are
    /// delivered one by one, with a look after each. One that comes just after this is sampled as usual.
    fn before_update(&mut self, window: &Window) {
        // The value of `NSDefaultRunLoopMode`.
        let mode = NSString::from_str("kCFRunLoopDefaultMode");
        let application = &self.application;
        let next = || {
            application.nextEventMatchingMask_untilDate_inMode_dequeue(NSEventMask::Any, None, &mode, true)
        };
        autoreleasepool(|_| {
            while let Some(event) = next() {
                application.sendEvent(&event);
                queue_mouse(&event, window);
            }
        });
    }

    /// `minifb` has this the wrong way round, and never learns that the focus has gone.
    fn has_focus(&self, _window: &mut Window) -> bool {
        self.application.isActive()
    }

    /// `minifb` drops the middle button.
    fn is_down(&self, window: &Window, button: MouseButton) -> Option<bool> {
        Some(match button {
            MouseButton::Middle => {
                self.application.isActive() && NSEvent::pressedMouseButtons() & MIDDLE_BUTTON != 0
            }
            _ => window.get_mouse_down(button),
        })
    }
}

/// Queues what an event that has just been delivered did to the mouse.
fn queue_mouse(event: &NSEvent, window: &Window) {
    for button in [MouseButton::Left, MouseButton::Right] {
        // `minifb` writes the state through a pointer of its own, so the compiler must read it afresh.
        let down = black_box(window).get_mouse_down(button);
        events::push(WindowEvent::Click { button, down, place: None });
    }
    if event.r#type() == NSEventType::OtherMouseDown && event.buttonNumber() == 2 {
        events::push(WindowEvent::Click { button: MouseButton::Middle, down: true, place: None });
    }
    if event.r#type() == NSEventType::ScrollWheel && event.scrollingDeltaY() != 0.0 {
        // A wheel sends one event for each notch, with a distance that grows with its speed.
        let distance = event.scrollingDeltaY();
        let notches =
            if event.hasPreciseScrollingDeltas() { distance / PIXELS_PER_NOTCH } else { distance.signum() };
        events::push(WindowEvent::Scroll { notches, place: None });
    }
}
