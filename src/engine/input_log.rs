//! What the player did, tick by tick, kept as its changes.

use std::sync::Arc;

use smallvec::SmallVec;

use super::{Loader, Outbox, State};
use crate::math::Vec2;
use crate::script::Button;
use crate::world::{Edit, Input};

/// What takes a game from one moment to the next: a tick with this input, or a new start of the scene.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct TickInput {
    pub input: Input,
    pub restarts: bool,
}

/// One way in which a tick's input differs from doing nothing new.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum InputChange {
    Point(Vec2),
    Press(Button),
    Release(Button),
    Edit(Edit),
    Tilt(Vec2),
    Fullscreen(bool),
    /// The changes before it count as made at once, in no order.
    Together,
    Restart,
}

impl TickInput {
    /// The next tick's input, if the player does nothing new.
    #[must_use]
    pub fn next(&self) -> Self {
        Self { input: self.input.next(), restarts: false }
    }

    pub fn apply(&mut self, change: InputChange) {
        match change {
            InputChange::Point(place) => self.input.point_at(place),
            InputChange::Press(button) => self.input.press(button),
            InputChange::Release(button) => self.input.release(button),
            InputChange::Edit(edit) => self.input.edit(edit),
            InputChange::Tilt(tilt) => self.input.tilt(tilt),
            InputChange::Fullscreen(is_on) => self.input.set_fullscreen(is_on),
            InputChange::Together => self.input.forget_order(),
            InputChange::Restart => self.restarts = true,
        }
    }

    /// Whether a change fits in this tick. One that does not waits for the next, with all that follow it.
    pub fn has_room_for(&self, change: InputChange) -> bool {
        !self.input.is_full() && (self.input.takes_edits() || !matches!(change, InputChange::Edit(_)))
    }

    /// The changes that make this input out of the one that follows `last`, in their order.
    pub fn changes(&self, last: &Self) -> impl Iterator<Item = InputChange> + use<> {
        let (now, mut made) = (self.input, Changes { input: last.next(), list: SmallVec::new() });
        // Most ticks change nothing, and then no button need be looked at.
        if now != made.input.input {
            for (number, &stroke) in now.strokes().iter().enumerate() {
                now.edits_after_strokes(number).for_each(|edit| made.push(InputChange::Edit(edit)));
                made.point_at(now.place_of(stroke));
                let change = if stroke.is_press { InputChange::Press } else { InputChange::Release };
                made.push(change(stroke.button));
            }
            now.edits_after_strokes(now.strokes().len()).for_each(|edit| made.push(InputChange::Edit(edit)));
            made.point_at(now.mouse());
            if now.stick() != last.input.stick() {
                made.push(InputChange::Tilt(now.stick()));
            }
            if let Some(is_on) = now.fullscreen() {
                made.push(InputChange::Fullscreen(is_on));
            }
            let ordered = made.list.len();
            Button::all().for_each(|button| made.catch_up(button, &now));
            if now.strokes().is_empty() && made.list.len() > ordered {
                made.push(InputChange::Together);
            }
        }
        made.list.into_iter().chain(self.restarts.then_some(InputChange::Restart))
    }

    pub fn play(&self, state: &mut State, loader: &Loader, out: &mut Outbox) {
        if self.restarts { state.restart(loader, out) } else { state.tick(&self.input, loader, out) }
    }
}

/// Some changes, and the input that they make.
struct Changes {
    input: TickInput,
    list: SmallVec<[InputChange; 8]>,
}

impl Changes {
    fn push(&mut self, change: InputChange) {
        self.input.apply(change);
        self.list.push(change);
    }

    fn point_at(&mut self, place: Vec2) {
        if place != self.input.input.mouse() {
            self.push(InputChange::Point(place));
        }
    }

    /// Adds the presses and releases of a button that `goal` has without an order.
    ///
    /// They alternate. Within one tick a button may go there and back, as in a quick tap, and then perhaps change
    /// once more.
    fn catch_up(&mut self, button: Button, goal: &Input) {
        for _ in 0..3 {
            let now = &self.input.input;
            let lacks = |has: fn(&Input, Button) -> bool| has(goal, button) && !has(now, button);
            if now.held(button) == goal.held(button) && !lacks(Input::pressed) && !lacks(Input::released) {
                return;
            }
            let change = if now.held(button) { InputChange::Release } else { InputChange::Press };
            self.push(change(button));
        }
    }
}

/// The input of a game from its start. Clones share it until one is changed.
#[derive(Clone, Debug, Default)]
pub struct InputLog {
    /// Each with the moment that its tick follows, in order.
    changes: Arc<Vec<(u64, InputChange)>>,
    end: u64,
}

impl InputLog {
    /// The moment after its last tick.
    pub fn end(&self) -> u64 {
        self.end
    }

    /// Makes this the input that follows a moment, and drops all that came later.
    pub fn write(&mut self, moment: u64, input: &TickInput, last: &TickInput) {
        let kept = self.place(moment);
        if kept < self.changes.len() || *input != last.next() {
            let changes = Arc::make_mut(&mut self.changes);
            changes.truncate(kept);
            changes.extend(input.changes(last).map(|change| (moment, change)));
        }
        self.end = moment + 1;
    }

    /// The input that follows a moment, which `last` has led to. Past the end the player does nothing new.
    pub fn read(&self, moment: u64, last: &TickInput) -> TickInput {
        let mut input = last.next();
        self.changes[self.place(moment)..self.place(moment + 1)]
            .iter()
            .for_each(|&(_, change)| input.apply(change));
        input
    }

    /// The changes from a moment on.
    pub fn since(&self, moment: u64) -> &[(u64, InputChange)] {
        &self.changes[self.place(moment)..]
    }

    pub fn forget_before(&mut self, moment: u64) {
        self.changes = Arc::new(self.since(moment).to_vec());
    }

    pub fn bytes(&self) -> usize {
        self.changes.capacity() * size_of::<(u64, InputChange)>()
    }

    fn place(&self, moment: u64) -> usize {
        self.changes.partition_point(|&(at, _)| at < moment)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::Random;

    #[test]
    fn its_changes_make_the_same_input_again() {
        let buttons =
            ["a", "z", "space", "mouse.left", "mouse.right"].map(|name| Button::named(name).unwrap());
        let (mut random, mut last) = (Random::new(13), TickInput::default());
        let mut below = |end: usize| (random.fraction() * end as f64) as usize;
        for _ in 0..400 {
            let mut input = last.next();
            for _ in 0..[1, 3, 10, 400][below(4)] {
                if input.input.is_full() {
                    break;
                }
                input.apply(match below(8) {
                    0 => InputChange::Point(Vec2::new(below(1 << 30) as f64, 0.0)),
                    1 | 2 => InputChange::Press(buttons[below(5)]),
                    6 => {
                        InputChange::Tilt(Vec2::new(below(999) as f64 / 400.0 - 1.2, below(99) as f64 / 77.0))
                    }
                    7 => InputChange::Fullscreen(below(2) == 0),
                    5 => InputChange::Edit(Edit::Insert(['a', '沖'][below(2)])),
                    _ => InputChange::Release(buttons[below(5)]),
                });
            }
            if below(5) == 0 {
                input.apply(InputChange::Together);
            }
            let mut again = last.next();
            input.changes(&last).for_each(|change| again.apply(change));
            assert_eq!(again, input);
            last = input;
        }
    }
}
