//! The input method on macOS.
//!
//! `minifb`'s window takes no part in text input. So while a field has the focus, a text view of the system's stands
//! at the caret and is given the keys that type. It is in sight only while it holds something half composed.
//! Whatever is complete is taken out of it at once, so it is otherwise always empty.

use objc2::rc::Retained;
use objc2::{MainThreadMarker, MainThreadOnly};
use objc2_app_kit::{
    NSEvent, NSEventModifierFlags, NSEventType, NSResponder, NSTextInputClient, NSTextView, NSView, NSWindow,
};
use objc2_foundation::{NSPoint, NSRect, NSSize, NSString};

use crate::host::desktop::window::events::{self, WindowEvent};
use crate::math::Rect;

/// In points: room for a phrase in the system's own font.
const SIZE: NSSize = NSSize { width: 200.0, height: 18.0 };

/// The input method is on for as long as this lives.
pub struct InputMethod {
    window: Retained<NSWindow>,
    parent: Retained<NSView>,
    view: Retained<NSTextView>,
}

impl InputMethod {
    pub fn new(parent: Retained<NSView>, main: MainThreadMarker) -> Option<Self> {
        let window = parent.window()?;
        let view = NSTextView::initWithFrame(NSTextView::alloc(main), NSRect::new(NSPoint::ZERO, SIZE));
        // No curled quotes, and no corrected spelling.
        view.setEnabledTextCheckingTypes(0);
        view.setAlphaValue(0.0);
        parent.addSubview(&view);
        let responder: &NSResponder = &view;
        window.makeFirstResponder(Some(responder));
        Some(Self { window, parent, view })
    }

    /// The caret is measured from the top of the window, and a view from its bottom.
    pub fn place(&self, caret: Rect) {
        let corner = NSPoint::new(caret.min.x, self.parent.bounds().size.height - caret.max.y);
        self.view.setFrame(NSRect::new(corner, SIZE));
    }

    /// Gives a key that does not type to `minifb`, past the text view, and says whether the event was such a key.
    pub fn pass_by(&self, event: &NSEvent) -> bool {
        if event.r#type() != NSEventType::KeyDown || self.view.hasMarkedText() {
            return false;
        }
        let is_shortcut = event.modifierFlags().contains(NSEventModifierFlags::Command);
        // The arrows and function keys come as private characters.
        let types =
            |character: char| !character.is_control() && !matches!(character, '\u{f700}'..='\u{f8fe}');
        let characters = event.characters().map(|text| text.to_string()).unwrap_or_default();
        let passes = is_shortcut || !characters.chars().all(types);
        if passes {
            self.window.keyDown(event);
        }
        passes
    }

    /// Queues the text that is complete.
    pub fn queue_text(&self) {
        let is_composing = self.view.hasMarkedText();
        self.view.setAlphaValue(if is_composing { 1.0 } else { 0.0 });
        let text = self.view.string().to_string();
        if !is_composing && !text.is_empty() {
            text.chars().for_each(|character| events::push(WindowEvent::Character(character.into())));
            self.view.setString(&NSString::from_str(""));
        }
    }
}

impl Drop for InputMethod {
    fn drop(&mut self) {
        self.window.makeFirstResponder(None);
        self.view.removeFromSuperview();
    }
}
