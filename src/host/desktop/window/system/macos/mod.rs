//! macOS, which measures in points.

mod input_method;

use std::hint::black_box;

use minifb::{MouseButton, ScaleMode, Window};
use objc2::MainThreadMarker;
use objc2::rc::{Retained, autoreleasepool};
use objc2_app_kit::{
    NSApplication, NSEvent, NSEventMask, NSEventType, NSScreen, NSView, NSWindowCollectionBehavior,
    NSWindowStyleMask,
};
use objc2_foundation::NSString;
use raw_window_handle::{HasWindowHandle, RawWindowHandle};

use super::{Desktop, TextInput};
use crate::host::common::wheel::PIXELS_PER_NOTCH;
use crate::host::desktop::Failure;
use crate::host::desktop::window::events::{self, WindowEvent};
use crate::math::Vec2;
use input_method::InputMethod;

/// Its bit among the mouse buttons that are down.
const MIDDLE_BUTTON: usize = 1 << 2;

pub struct System {
    application: Retained<NSApplication>,
    pixels_per_point: f64,
    screen: Option<Vec2>,
    main: MainThreadMarker,
    /// The view of `minifb`, which fills the window.
    view: Option<Retained<NSView>>,
    input_method: Option<InputMethod>,
    /// What the window was at the last look.
    is_fullscreen: bool,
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
            main,
            view: None,
            input_method: None,
            is_fullscreen: false,
        })
    }

    fn open(&mut self, create: impl FnOnce() -> minifb::Result<Box<Window>>) -> minifb::Result<Box<Window>> {
        let window = create()?;
        (self.view, self.input_method) = (view_of(&window), None);
        if let Some(own) = self.view.as_ref().and_then(|view| view.window()) {
            own.setCollectionBehavior(NSWindowCollectionBehavior::FullScreenPrimary);
        }
        Ok(window)
    }

    fn set_fullscreen(&mut self, is_on: bool) {
        let Some(window) = self.view.as_ref().and_then(|view| view.window()) else { return };
        if window.styleMask().contains(NSWindowStyleMask::FullScreen) != is_on {
            window.toggleFullScreen(None);
        }
    }

    fn want_text(&mut self, wanted: TextInput) {
        let TextInput::Field { caret } = wanted else {
            self.input_method = None;
            return;
        };
        if self.input_method.is_none() {
            self.input_method = self.view.clone().and_then(|view| InputMethod::new(view, self.main));
        }
        if let Some(method) = &self.input_method {
            method.place(caret);
        }
    }

    /// The window's green button switches full screen too.
    fn after_update(&mut self) {
        let Some(window) = self.view.as_ref().and_then(|view| view.window()) else { return };
        let is_on = window.styleMask().contains(NSWindowStyleMask::FullScreen);
        if std::mem::replace(&mut self.is_fullscreen, is_on) != is_on {
            events::push(WindowEvent::Fullscreen(is_on));
        }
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
                if !self.input_method.as_ref().is_some_and(|method| method.pass_by(&event)) {
                    application.sendEvent(&event);
                }
                self.input_method.iter().for_each(InputMethod::queue_text);
                queue_mouse(&event, window);
            }
            // A click on a candidate is no event of ours.
            self.input_method.iter().for_each(InputMethod::queue_text);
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

fn view_of(window: &Window) -> Option<Retained<NSView>> {
    let RawWindowHandle::AppKit(handle) = window.window_handle().ok()?.as_raw() else { return None };
    #[expect(unsafe_code, reason = "shares the view of `minifb`")]
    // SAFETY: The handle is that of an `NSView`, which the open window keeps alive while it is retained here.
    unsafe {
        Retained::retain(handle.ns_view.as_ptr().cast::<NSView>())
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
