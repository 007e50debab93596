//! macOS, which measures in points.

use minifb::{MouseButton, ScaleMode, Window};
use objc2::MainThreadMarker;
use objc2::rc::Retained;
use objc2_app_kit::{NSApplication, NSEvent, NSScreen};

use super::Desktop;
use crate::host::desktop::Failure;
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

    /// `minifb` has this the wrong way round, and never learns that the focus has gone.
    fn has_focus(&self, _window: &mut Window) -> bool {
        self.application.isActive()
    }

    /// `minifb` drops the middle button.
    fn is_down(&self, window: &Window, button: MouseButton) -> bool {
        match button {
            MouseButton::Middle => {
                self.application.isActive() && NSEvent::pressedMouseButtons() & MIDDLE_BUTTON != 0
            }
            _ => window.get_mouse_down(button),
        }
    }
}
