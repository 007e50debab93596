//! What the player did during one tick.

mod caret;
mod edits;
mod freeze;
mod strokes;
mod typing;

use std::fmt;

use crate::math::Vec2;
use crate::script::Button;
pub use caret::Caret;
use edits::Edits;
#[cfg(feature = "desktop")]
pub use edits::Reach;
pub use edits::{Chord, Edit, is_typing_key};
pub use freeze::Freeze;
use strokes::{Stroke, Strokes};
pub use typing::{FocusedField, Typing};

/// What the player did during one tick. A game advances by these alone, so a list of them is a recording.
///
/// It keeps the order in which buttons went down and came up, and handlers run in that order.
///
/// The default holds nothing and points at the origin. Keep one value, and carry it from tick to tick:
///
/// ```
/// use paperstage::{Button, Input};
///
/// let space = Button::named("space").unwrap();
/// let mut input = Input::default();
/// input.press(space);
/// assert!(input.pressed(space));
/// input = input.next();
/// assert!(input.held(space) && !input.pressed(space));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Input {
    held: Buttons,
    pressed: Buttons,
    released: Buttons,
    mouse: Vec2,
    strokes: Strokes,
    edits: Edits,
    /// The stick, in hundredths.
    tilt: [i8; 2],
    /// Whether the player has put the window into full screen or out of it.
    fullscreen: Option<bool>,
}

impl Input {
    /// Whether the button is down at the end of the tick. A tap shorter than a tick is not.
    pub fn held(&self, button: Button) -> bool {
        self.held.has(button)
    }

    /// Whether the button went down during the tick, even if it came up again.
    pub fn pressed(&self, button: Button) -> bool {
        self.pressed.has(button)
    }

    /// Whether the button came up during the tick, even if it went down again.
    pub fn released(&self, button: Button) -> bool {
        self.released.has(button)
    }

    /// Where the mouse points, in stage pixels from the stage's top left, before any camera.
    pub fn mouse(&self) -> Vec2 {
        self.mouse
    }

    /// Puts a button down. One that is down already stays so, and is not pressed again.
    pub fn press(&mut self, button: Button) {
        if !self.held(button) {
            self.held.flip(button);
            self.pressed.add(button);
            self.strokes.push(button, true);
        }
    }

    /// Lets a button up, if it is down.
    pub fn release(&mut self, button: Button) {
        if self.held(button) {
            self.held.flip(button);
            self.released.add(button);
            self.strokes.push(button, false);
        }
    }

    /// Moves the mouse to a place such as [`Game::to_stage`](crate::Game::to_stage) gives. One that is not finite
    /// is ignored. A click that is over, with its button up again, stays where it was made.
    pub fn point_at(&mut self, place: Vec2) {
        if place.x.is_finite() && place.y.is_finite() && place != self.mouse {
            let pressed = self.pressed;
            self.strokes.leave(self.mouse, |button| button.is_on_mouse() && pressed.has(button));
            self.mouse = place;
        }
    }

    /// How far the first gamepad's left stick is pushed to the right and down. Its length is at most 1.
    pub fn stick(&self) -> Vec2 {
        Vec2::new(f64::from(self.tilt[0]) / 100.0, f64::from(self.tilt[1]) / 100.0)
    }

    /// Moves the [stick](Self::stick), in steps of a hundredth. Take its dead zone out first, and press `pad.left`
    /// and the others as well. A tilt that is not finite is ignored.
    pub fn tilt(&mut self, tilt: Vec2) {
        let length = tilt.length();
        if length.is_finite() {
            // Toward zero, so that it stays within the circle, but never past a step that was hit.
            let steps = |part: f64| (part / length.max(1.0) * 100.0 + 1e-6_f64.copysign(part)) as i8;
            self.tilt = [steps(tilt.x), steps(tilt.y)];
        }
    }

    pub(crate) fn fullscreen(&self) -> Option<bool> {
        self.fullscreen
    }

    pub(crate) fn set_fullscreen(&mut self, is_on: bool) {
        self.fullscreen = Some(is_on);
    }

    /// Types a text, as a keyboard, an input method or a paste does, and gives the part that must wait for the
    /// next tick.
    ///
    /// A tick takes 64 characters, and none after a press that may move the focus, such as Tab or a click. Control
    /// characters are left out. To edit the text, [press](Self::press) `backspace`, `left` and the like.
    ///
    /// ```
    /// let mut input = paperstage::Input::default();
    /// assert_eq!(input.type_text("令狐沖"), "");
    /// assert_eq!(input.type_text(&"a".repeat(63)), "aa");
    /// ```
    #[must_use = "what does not fit belongs to the next tick"]
    pub fn type_text<'a>(&mut self, text: &'a str) -> &'a str {
        for (at, character) in text.char_indices() {
            let Some(edit) = Edit::of_character(character) else { continue };
            if !self.takes_edits() {
                return &text[at..];
            }
            self.edit(edit);
        }
        ""
    }

    /// Whether an edit may be added. A field takes a tick's edits before the focus moves, so one that follows
    /// Tab or a click would go to the wrong field.
    pub(crate) fn takes_edits(&self) -> bool {
        let may_move_focus = |stroke: &Stroke| stroke.is_press && !is_typing_key(stroke.button);
        !self.edits.is_full() && !self.strokes().iter().any(may_move_focus)
    }

    pub(crate) fn edit(&mut self, edit: Edit) {
        self.edits.push(edit, self.strokes.list().len());
    }

    pub(crate) fn has_edits(&self) -> bool {
        !self.edits.is_empty()
    }

    /// The edits that came after just so many of [`Self::strokes`].
    pub(crate) fn edits_after_strokes(&self, strokes: usize) -> impl Iterator<Item = Edit> + '_ {
        self.edits.after_strokes(strokes)
    }

    /// The input of the following tick, if the player does nothing new.
    #[must_use]
    pub fn next(&self) -> Self {
        Self { held: self.held, mouse: self.mouse, tilt: self.tilt, ..Self::default() }
    }

    /// This input as a game receives it. A tap is down for the whole of its tick, and so comes up in the next.
    pub(crate) fn after(&self, last: &Self) -> Self {
        let mut heard = Self { strokes: self.strokes.without_strokes(), ..*self };
        for (word, released) in heard.released.0.iter_mut().enumerate() {
            *released |= last.pressed.0[word] & !last.held.0[word];
        }
        for tap in last.strokes().iter().filter(|stroke| stroke.is_press && !last.held(stroke.button)) {
            heard.strokes.add(Stroke::first(tap.button, false));
        }
        for &stroke in self.strokes().iter().filter(|stroke| stroke.is_press || !self.pressed(stroke.button))
        {
            heard.strokes.add(stroke);
        }
        heard
    }

    /// This input, as a game receives it, with some buttons kept from the game. Those that it had down in the
    /// `last` tick come up.
    pub(crate) fn without(&self, is_kept: impl Fn(Button) -> bool, last: &Self) -> Self {
        let mut rest = Self { strokes: self.strokes.without_strokes(), ..*self };
        for button in Button::all().filter(|&button| is_kept(button)) {
            rest.held.set(button, false);
            rest.pressed.set(button, false);
            rest.released.set(button, last.held(button) || last.pressed(button));
        }
        for &stroke in self.strokes().iter().filter(|stroke| !is_kept(stroke.button)) {
            rest.strokes.add(stroke);
        }
        rest
    }

    /// The presses and releases, in order. Those that are missing count as made together, after these.
    pub(crate) fn strokes(&self) -> &[Stroke] {
        self.strokes.list()
    }

    /// Where the mouse was at one of [`Self::strokes`].
    pub(crate) fn place_of(&self, stroke: Stroke) -> Vec2 {
        self.strokes.place_of(stroke).unwrap_or(self.mouse)
    }

    /// This input with the mouse elsewhere, as the handler of one stroke sees it.
    pub(crate) fn with_mouse(&self, mouse: Vec2) -> Self {
        Self { mouse, ..*self }
    }

    /// Whether one more change might lose its order or its place. A host then keeps it for the next tick.
    pub(crate) fn is_full(&self) -> bool {
        self.strokes.is_full()
    }

    /// Has all that has been done so far count as done at once.
    pub(crate) fn forget_order(&mut self) {
        self.strokes = Strokes::default();
        self.edits.forget_strokes();
    }
}

/// A set of buttons, one bit each.
#[derive(Clone, Copy, Default, PartialEq)]
struct Buttons([u64; Button::COUNT.div_ceil(64)]);

impl Buttons {
    fn has(&self, button: Button) -> bool {
        self.0[button.index() / 64] >> (button.index() % 64) & 1 == 1
    }

    fn add(&mut self, button: Button) {
        self.0[button.index() / 64] |= 1 << (button.index() % 64);
    }

    fn set(&mut self, button: Button, is_in: bool) {
        if self.has(button) != is_in {
            self.flip(button);
        }
    }

    fn flip(&mut self, button: Button) {
        self.0[button.index() / 64] ^= 1 << (button.index() % 64);
    }
}

impl fmt::Debug for Buttons {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_set().entries(Button::all().filter(|&button| self.has(button))).finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn state(input: &Input, button: Button) -> [bool; 3] {
        [input.pressed(button), input.held(button), input.released(button)]
    }

    #[test]
    fn a_tap_shorter_than_a_tick_is_pressed_and_released() {
        for button in Button::all() {
            let mut input = Input::default();
            input.press(button);
            input.release(button);
            assert_eq!(state(&input, button), [true, false, true]);
            assert_eq!(Button::all().filter(|&other| input.pressed(other)).count(), 1);
            assert_eq!(input.next(), Input::default());
        }
    }

    #[test]
    fn a_held_button_is_pressed_once() {
        let space = Button::named("space").unwrap();
        let mut input = Input::default();
        input.press(space);
        assert_eq!(state(&input, space), [true, true, false]);
        input = input.next();
        input.press(space);
        assert_eq!(state(&input, space), [false, true, false]);
        input.release(space);
        assert_eq!(state(&input, space), [false, false, true]);
    }
}
