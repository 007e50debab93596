//! Hit-stop: the ticks in which a world stands still, and what the player does meanwhile.
//!
//! The input of those ticks is added up into one, which the first tick after them receives. So a press is neither
//! lost nor heard by a world that cannot answer it.

use super::Input;
use crate::script::Button;

/// A world's `freeze`, if it has one.
#[derive(Clone, Debug, Default)]
pub struct Freeze {
    ticks_left: u64,
    waiting: Option<Box<Input>>,
}

impl Freeze {
    /// Stands still for the next so many ticks, unless for longer already.
    pub fn begin(&mut self, ticks: u64) {
        self.ticks_left = self.ticks_left.max(ticks);
    }

    /// The input for this tick, with all that has waited; nothing if the world stands still in it.
    #[inline]
    pub fn admit(&mut self, input: &Input) -> Option<Input> {
        let all = self.waiting.take().map_or(*input, |earlier| earlier.followed_by(input));
        if self.ticks_left == 0 {
            return Some(all);
        }
        self.ticks_left -= 1;
        self.waiting = Some(Box::new(all));
        None
    }
}

impl Input {
    /// Two ticks' input as one.
    fn followed_by(mut self, later: &Self) -> Self {
        for (at, &stroke) in later.strokes().iter().enumerate() {
            later.edits_after_strokes(at).for_each(|edit| self.edit(edit));
            self.point_at(later.place_of(stroke));
            if stroke.is_press { self.press(stroke.button) } else { self.release(stroke.button) }
        }
        later.edits_after_strokes(later.strokes().len()).for_each(|edit| self.edit(edit));
        self.point_at(later.mouse);
        // Those that came in no order.
        for button in Button::all() {
            self.pressed.set(button, self.pressed(button) || later.pressed(button));
            self.released.set(button, self.released(button) || later.released(button));
        }
        Self { held: later.held, tilt: later.tilt, fullscreen: later.fullscreen.or(self.fullscreen), ..self }
    }
}
