//! What the player did, tick by tick, kept as its changes.

use std::sync::Arc;

use super::{Loader, Outbox, State};
use crate::math::Vec2;
use crate::script::Button;
use crate::world::Input;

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
            InputChange::Restart => self.restarts = true,
        }
    }

    /// The changes that make this input out of the one that follows `last`.
    pub fn changes(&self, last: &Self) -> impl Iterator<Item = InputChange> + use<> {
        let (now, last) = (self.input, last.input);
        // Most ticks change nothing, and then no button need be looked at.
        let buttons = (now != last.next()).then(Button::all).into_iter().flatten();
        let strokes = buttons.flat_map(move |button| strokes(button, &last, &now));
        let point = (now.mouse() != last.mouse()).then_some(InputChange::Point(now.mouse()));
        point.into_iter().chain(strokes).chain(self.restarts.then_some(InputChange::Restart))
    }

    pub fn play(&self, state: &mut State, loader: &Loader, out: &mut Outbox) {
        if self.restarts { state.restart(loader, out) } else { state.tick(&self.input, loader, out) }
    }
}

/// The fewest presses and releases of a button that lead from one tick's input to the next one's.
///
/// They alternate, starting from how the button was left. Within one tick it may go there and back, as in a quick
/// tap, and then perhaps change once more.
fn strokes(button: Button, last: &Input, now: &Input) -> impl Iterator<Item = InputChange> + use<> {
    let was_held = last.held(button);
    let (press, release) = (InputChange::Press(button), InputChange::Release(button));
    let (there, back) = if was_held { (release, press) } else { (press, release) };
    let mut count = 0;
    if now.pressed(button) && (was_held || now.released(button)) {
        count += 2;
    }
    if was_held != now.held(button) {
        count += 1;
    }
    [there, back, there].into_iter().take(count)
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
