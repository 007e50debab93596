//! A game's past: its input, its edits, and snapshots from which any moment is played again.
//!
//! The simulation is deterministic, so the past need not be stored: the first load, the input of every tick and
//! the edits that were applied decide every state. A *moment* is the number of ticks (and restarts) since the game
//! began. Snapshots only save time. To reach a moment, the nearest one before it is cloned and played forward, so
//! any of them may be dropped to stay within the memory budget.
//!
//! The invariant is that every snapshot equals what playing the log and the edits from the start would give. So
//! whatever changes the past drops the snapshots that follow it. There are two ways to do that. Playing a tick
//! at a past moment ([`History::play`]) also drops the input that had followed, as typing does after an undo.
//! Editing a file there ([`History::edit`]) keeps that input, so that the author can scrub forward and see what
//! the same jump does under the new gravity. [`History::replay_under`] does likewise for the whole game.
//!
//! Nothing here waits or runs for long: a caller asks for one tick's work at a time, and so can stop or draw in
//! between.

mod assets;
mod budget;
#[cfg(test)]
mod tests;
mod trail_builder;

use std::sync::Arc;

use super::input_log::InputLog;
use super::{Game, InputChange, Loaded, Loader, Outbox, Outset, Reload, State, TickInput};
use assets::Assets;
pub use budget::HISTORY_BUDGET;
pub use trail_builder::TrailBuilder;

/// A point in a history, and the input that has led to it.
#[derive(Clone, Copy, Debug, Default)]
struct Moment {
    at: u64,
    last: TickInput,
}

/// The state at a moment, after that moment's edits.
#[derive(Clone)]
struct Snapshot {
    moment: Moment,
    state: Arc<State>,
    bytes: usize,
    assets: Assets,
    /// Whether the game has just changed scene. Playing across that again reads files that may have changed.
    is_scene_change: bool,
}

/// A save that was applied to the running game.
#[derive(Clone)]
struct Edit {
    at: u64,
    loaded: Arc<Loaded>,
    mode: Reload,
    assets: Assets,
}

/// All that has happened in a game, and the moment of it that the game is at.
#[derive(Clone)]
pub struct History {
    /// The load that the game began with. Once the oldest past is forgotten, the first snapshot takes its place.
    first: Option<(Arc<Loaded>, Assets)>,
    first_path: Arc<str>,
    /// The assets that the game holds anyway, and which therefore do not count against the budget.
    present: Assets,
    outset: Outset,
    input_log: InputLog,
    edits: Vec<Edit>,
    snapshots: Vec<Snapshot>,
    now: Moment,
    /// The oldest moment that is not forgotten.
    earliest: u64,
    /// Whether the input log still starts at moment 0.
    is_whole: bool,
    /// The moment from which a snapshot is worth taking again.
    snapshot_due: u64,
    /// In bytes. With none, only the present is kept.
    budget: usize,
}

impl History {
    /// For a game that has just started from this load.
    pub fn new(first: &Loaded, outset: Outset, budget: usize) -> Self {
        let (input_log, edits, snapshots, now) = Default::default();
        let present = Assets::default().of_load(first);
        Self {
            first: (budget > 0).then(|| (Arc::new(first.clone()), present.clone())),
            first_path: first.scene.as_ref().map(|scene| scene.path.clone()).unwrap_or_default(),
            present,
            outset,
            input_log,
            edits,
            snapshots,
            now,
            earliest: 0,
            is_whole: budget > 0,
            snapshot_due: 0,
            budget,
        }
    }

    pub fn now(&self) -> u64 {
        self.now.at
    }

    /// The moments that can be reached.
    pub fn span(&self) -> std::ops::RangeInclusive<u64> {
        if self.budget == 0 { self.now.at..=self.now.at } else { self.earliest..=self.input_log.end() }
    }

    pub fn is_in_past(&self) -> bool {
        self.now.at < self.input_log.end()
    }

    /// The input that has led to the present moment.
    pub fn last(&self) -> &TickInput {
        &self.now.last
    }

    /// What the player did from a moment on, each with its moment.
    pub fn changes_since(&self, moment: u64) -> &[(u64, InputChange)] {
        self.input_log.since(moment)
    }

    /// The moments at which saves were applied.
    pub fn edits(&self) -> impl Iterator<Item = u64> {
        self.edits.iter().map(|edit| edit.at)
    }

    /// The scene that the game began with.
    pub fn first_path(&self) -> &str {
        &self.first_path
    }

    /// Plays a tick. If that is in the past, it starts a new history: what had followed is gone.
    pub fn play(&mut self, input: &TickInput, game: &mut Game) {
        let scene = Arc::as_ptr(&game.state().world.scene);
        self.write(input);
        game.play(input);
        self.snapshot_if_due(game.state(), scene != Arc::as_ptr(&game.state().world.scene));
    }

    /// Applies a save at this moment, unless it has errors. The input that had followed stays, and now meets
    /// the new files. A restart takes a moment of its own, so that a replay restarts there too.
    pub fn edit(&mut self, loaded: &Loaded, mode: Reload, game: &mut Game) {
        if !loaded.is_ok() {
            return;
        }
        if mode == Reload::Restart {
            self.write(&TickInput { restarts: true, ..self.now.last.next() });
            let (state, loader) = game.parts();
            state.restart(loader, &mut Outbox::default());
        }
        game.apply(loaded, mode);
        if self.budget > 0 {
            self.forget_future();
            self.snapshots.retain(|snapshot| snapshot.moment.at < self.now.at);
            let assets = self.present.of_load(loaded);
            self.present = assets.clone();
            self.edits.push(Edit { at: self.now.at, loaded: Arc::new(loaded.clone()), mode, assets });
            self.take_snapshot(game.state(), false);
        }
    }

    /// Does a tick's work toward a moment, and says whether `state` is now at it. Notices go to `out`.
    pub fn approach(&mut self, goal: u64, state: &mut State, loader: &Loader, out: &mut Outbox) -> bool {
        let goal = goal.clamp(*self.span().start(), *self.span().end());
        if !self.jump_toward(goal, state, loader) && self.now.at < goal {
            let scene = Arc::as_ptr(&state.world.scene);
            self.step(state, loader, out);
            self.snapshot_if_due(state, scene != Arc::as_ptr(&state.world.scene));
        }
        self.now.at == goal
    }

    /// The same input with no edits, from the start of a new load of the first scene. Nothing if that has
    /// errors, or if the oldest input has been forgotten.
    pub fn replay_under(&self, first: &Loaded, loader: &Loader, out: &mut Outbox) -> Option<(Self, State)> {
        if !self.is_whole {
            return None;
        }
        let state = State::start(first, self.outset.clone(), loader, out)?;
        Some((
            Self { input_log: self.input_log.clone(), ..Self::new(first, self.outset.clone(), self.budget) },
            state,
        ))
    }

    fn write(&mut self, input: &TickInput) {
        if self.budget > 0 {
            self.forget_future();
            self.input_log.write(self.now.at, input, &self.now.last);
        }
        self.now = Moment { at: self.now.at + 1, last: *input };
    }

    fn forget_future(&mut self) {
        while self.snapshots.pop_if(|snapshot| snapshot.moment.at > self.now.at).is_some() {}
        while self.edits.pop_if(|edit| edit.at > self.now.at).is_some() {}
    }

    /// Goes to the last snapshot at or before a moment, or to the start, unless it is quicker to play on.
    /// Says whether it has jumped.
    fn jump_toward(&mut self, goal: u64, state: &mut State, loader: &Loader) -> bool {
        let nearest =
            self.snapshots[..self.snapshots.partition_point(|snapshot| snapshot.moment.at <= goal)].last();
        if (nearest.map_or(0, |snapshot| snapshot.moment.at)..=goal).contains(&self.now.at) {
            return false;
        }
        if let Some(snapshot) = nearest {
            (self.now, *state) = (snapshot.moment, State::clone(&snapshot.state));
        } else if let Some((first, _)) = &self.first
            && let Some(start) = State::start(first, self.outset.clone(), loader, &mut Outbox::default())
        {
            (self.now, *state) = (Moment::default(), start);
            self.apply_edits(state, loader);
        }
        self.snapshot_due = 0;
        true
    }

    /// Plays the next tick of the input log, and the edits that followed it.
    fn step(&mut self, state: &mut State, loader: &Loader, out: &mut Outbox) {
        let input = self.input_log.read(self.now.at, &self.now.last);
        input.play(state, loader, out);
        self.now = Moment { at: self.now.at + 1, last: input };
        self.apply_edits(state, loader);
    }

    fn apply_edits(&self, state: &mut State, loader: &Loader) {
        let from = self.edits.partition_point(|edit| edit.at < self.now.at);
        for edit in self.edits[from..].iter().take_while(|edit| edit.at == self.now.at) {
            state.apply(&edit.loaded, edit.mode, loader, &mut Outbox::default());
        }
    }
}
