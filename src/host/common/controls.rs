//! Gathers what all the devices report into one `Input` for each tick.

use std::collections::VecDeque;

use super::wheel::Wheel;
use crate::math::Vec2;
use crate::script::Button;
use crate::world::{Edit, Input, is_typing_key};

/// Changes beyond this many are applied at once, so that a flood of them cannot make the controls lag.
const LONGEST_QUEUE: usize = 32;

/// Each notch of the wheel takes a tick. Those beyond this many are dropped, or a game would go on scrolling
/// long after a flick on a touchpad, and keep the keys behind them waiting.
const MOST_WAITING_NOTCHES: usize = 10;

/// The most characters of one paste or commit. More would keep the keys behind them waiting for seconds.
const LONGEST_TEXT: usize = 4096;

/// A physical control. Several may stand for one button, as the d-pad and the stick do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    Key(u8),
    Mouse,
    /// A control on the screen.
    #[cfg(not(feature = "desktop"))]
    Touch,
    Pad {
        device: usize,
        control: u32,
    },
}

#[derive(Clone, Copy, Debug)]
enum Change {
    Press(Button),
    Release(Button),
    Point(Vec2),
    Edit(Edit),
    /// The place of the mouse button that comes next, which later movement in the same tick leaves alone.
    Click(Button, Vec2),
}

/// What the player has done since the last tick.
#[derive(Debug, Default)]
pub struct Controls {
    down: Vec<(Source, Button)>,
    queue: VecDeque<Change>,
    last: Input,
    wheel: Wheel,
    stick: Vec2,
    /// Whether a field has the focus. The keys that type are then no buttons: they come as edits.
    pub is_in_field: bool,
}

impl Controls {
    /// Reports a control's state. Saying the same again, as key repeat does, changes nothing.
    pub fn set(&mut self, source: Source, button: Button, down: bool) {
        let types = self.is_in_field && down && matches!(source, Source::Key(_)) && is_typing_key(button);
        if self.holds(source, button) == down || types {
            return;
        }
        self.down.retain(|&held| held != (source, button));
        if self.down.iter().all(|&(_, other)| other != button) {
            self.queue.push_back(if down { Change::Press(button) } else { Change::Release(button) });
        }
        if down {
            self.down.push((source, button));
        }
    }

    pub fn holds(&self, source: Source, button: Button) -> bool {
        self.down.contains(&(source, button))
    }

    /// Lets go of controls whose release will never be reported: the window lost the focus, or a pad its plug.
    pub fn let_go(&mut self, lost: impl Fn(Source) -> bool) {
        while let Some(&(source, button)) = self.down.iter().find(|(source, _)| lost(*source)) {
            self.set(source, button, false);
        }
    }

    pub fn point_at(&mut self, place: Vec2) {
        if let Some(Change::Point(_)) = self.queue.back() {
            self.queue.pop_back();
        }
        self.queue.push_back(Change::Point(place));
    }

    /// Reports a character or an editing key, each time that it repeats.
    pub fn edit(&mut self, edit: Edit) {
        self.queue.push_back(Change::Edit(edit));
    }

    /// Reports a paste, or what an input method has composed. A field has one line, so lines are joined by spaces.
    pub fn type_text(&mut self, text: &str) {
        let start: String = text.chars().take(LONGEST_TEXT).collect();
        let line = start.trim_end_matches(['\r', '\n']).replace(['\n', '\t'], " ");
        self.queue.extend(line.chars().filter_map(Edit::of_character).map(Change::Edit));
    }

    /// Reports where the first gamepad's stick is.
    pub fn tilt(&mut self, stick: Vec2) {
        self.stick = stick;
    }

    /// Reports the state of a mouse button, and where the mouse was then.
    pub fn click(&mut self, button: Button, down: bool, place: Vec2) {
        if down && !self.holds(Source::Mouse, button) {
            self.queue.push_back(Change::Click(button, place));
        }
        self.set(Source::Mouse, button, down);
    }

    /// Reports a scroll upward, in notches of a mouse wheel. Fractions add up, and each whole notch is a click.
    pub fn scroll(&mut self, notches: f64, place: Vec2) {
        let [Some(up), Some(down)] = ["mouse.wheel_up", "mouse.wheel_down"].map(Button::named) else {
            return;
        };
        let whole = self.wheel.turn(notches);
        let button = if whole > 0 { up } else { down };
        let is_notch = |change: &&Change| matches!(change, Change::Press(other) if *other == button);
        let room = MOST_WAITING_NOTCHES.saturating_sub(self.queue.iter().filter(is_notch).count());
        for _ in 0..room.min(whole.unsigned_abs() as usize) {
            self.click(button, true, place);
            self.click(button, false, place);
        }
    }

    /// The input of the next tick. Conditions see one press of a button in a tick, so a second press or a click
    /// elsewhere waits for the tick after.
    pub fn take(&mut self) -> Input {
        let mut input = self.last.next();
        input.tilt(self.stick);
        let mut clicked = false;
        while let Some(&change) = self.queue.front() {
            let waits = match change {
                Change::Press(button) => input.pressed(button),
                Change::Release(_) => false,
                Change::Edit(_) if !input.takes_edits() => break,
                Change::Edit(_) => false,
                Change::Click(button, _) if input.pressed(button) => true,
                Change::Point(place) | Change::Click(_, place) => clicked && place != input.mouse(),
            };
            if input.is_full() || waits && self.queue.len() <= LONGEST_QUEUE {
                break;
            }
            match change {
                Change::Press(button) => input.press(button),
                Change::Release(button) => input.release(button),
                Change::Edit(edit) => input.edit(edit),
                Change::Point(place) | Change::Click(_, place) => input.point_at(place),
            }
            clicked |= matches!(change, Change::Click(..));
            self.queue.pop_front();
        }
        self.last = input;
        input
    }
}

/// The button of the key with this name, and the one that it shares with its twin across the keyboard.
pub fn key_buttons(name: &str) -> impl Iterator<Item = Button> + use<> {
    let own = Button::named(name);
    let shared = own.and_then(|own| match own.name() {
        "left_shift" | "right_shift" => Button::named("shift"),
        "left_ctrl" | "right_ctrl" => Button::named("ctrl"),
        _ => None,
    });
    own.into_iter().chain(shared)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn button(name: &str) -> Button {
        Button::named(name).unwrap()
    }

    #[test]
    fn each_of_several_taps_within_a_tick_gets_a_tick() {
        let (mut controls, space) = (Controls::default(), button("space"));
        for down in [true, false, true, true, false] {
            controls.set(Source::Key(1), space, down);
        }
        assert_eq!([(); 3].map(|()| controls.take().pressed(space)), [true, true, false]);
    }

    #[test]
    fn a_button_is_held_until_its_last_control_lets_go() {
        let (mut controls, shift) = (Controls::default(), button("shift"));
        controls.set(Source::Key(1), shift, true);
        controls.set(Source::Key(2), shift, true);
        controls.set(Source::Key(1), shift, false);
        let input = controls.take();
        assert!(input.held(shift) && !input.released(shift));
        controls.let_go(|source| matches!(source, Source::Key(_)));
        assert!(controls.take().released(shift));
    }

    #[test]
    fn small_scrolls_add_up_and_a_flood_of_them_is_cut_short() {
        for (count, notches, wanted) in [(7, -0.125, 0), (24, -0.125, 3), (5, -1.0, 5), (900, -0.5, 10)] {
            let mut controls = Controls::default();
            (0..count).for_each(|_| controls.scroll(notches, Vec2::ZERO));
            assert_eq!(
                (0..99).filter(|_| controls.take().pressed(button("mouse.wheel_down"))).count(),
                wanted
            );
        }
    }

    #[test]
    fn clicks_stay_where_they_were_made() {
        let (mut controls, left) = (Controls::default(), button("mouse.left"));
        for down in [true, false, true, false] {
            controls.click(left, down, Vec2::new(1.0, 2.0));
        }
        controls.point_at(Vec2::new(50.0, 60.0));
        for input in [controls.take(), controls.take()] {
            assert_eq!((input.pressed(left), input.mouse()), (true, Vec2::new(1.0, 2.0)));
        }
        assert_eq!(controls.take().mouse(), Vec2::new(50.0, 60.0));
    }
}
