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

/// One way in which a beat differs from doing nothing new.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum InputChange {
    Point(Vec2),
    Press(Button),
    Release(Button),
    Restart,
}

impl TickInput {
    /// The following beat, if the player does nothing new.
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

    /// The changes that make this beat out of the one that follows `last`.
    pub fn changes(&self, last: &Self) -> impl Iterator<Item = InputChange> + use<> {
        let (now, last) = (self.input, last.input);
        let buttons = Button::all().take(if now == last.next() { 0 } else { usize::MAX });
        let strokes = buttons.flat_map(move |button| {
            let was_held = last.held(button);
            let both_ways = now.pressed(button) && (was_held || now.released(button));
            let count = usize::from(both_ways) * 2 + usize::from(was_held != now.held(button));
            let is_press = move |stroke: usize| stroke.is_multiple_of(2) != was_held;
            (0..count).map(move |stroke| {
                if is_press(stroke) { InputChange::Press(button) } else { InputChange::Release(button) }
            })
        });
        let point = (now.mouse() != last.mouse()).then_some(InputChange::Point(now.mouse()));
        point.into_iter().chain(strokes).chain(self.restarts.then_some(InputChange::Restart))
    }

    pub fn play(&self, state: &mut State, loader: &Loader, out: &mut Outbox) {
        if self.restarts { state.restart(loader, out) } else { state.tick(&self.input, loader, out) }
    }
}

/// The beats of a game from its start. Clones share them until one is changed.
#[derive(Clone, Debug, Default)]
pub struct InputLog {
    /// Each with the moment that its beat follows, in order.
    changes: Arc<Vec<(u64, InputChange)>>,
    end: u64,
}

impl InputLog {
    /// The moment after its last beat.
    pub fn end(&self) -> u64 {
        self.end
    }

    /// Makes this the beat that follows a moment, and the last.
    pub fn write(&mut self, moment: u64, beat: &TickInput, last: &TickInput) {
        let kept = self.place(moment);
        if kept < self.changes.len() || *beat != last.next() {
            let changes = Arc::make_mut(&mut self.changes);
            changes.truncate(kept);
            changes.extend(beat.changes(last).map(|change| (moment, change)));
        }
        self.end = moment + 1;
    }

    /// The beat that follows a moment, which `last` has led to. Past the end the player does nothing new.
    pub fn read(&self, moment: u64, last: &TickInput) -> TickInput {
        let mut beat = last.next();
        self.changes[self.place(moment)..self.place(moment + 1)]
            .iter()
            .for_each(|&(_, change)| beat.apply(change));
        beat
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
