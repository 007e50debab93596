//! Plays a copy of the seconds round the present moment, to find the paths that actors take.

use std::sync::Arc;

use super::History;
use crate::engine::{Loaded, Loader, Outbox, Reload, State, Trails};

/// Trails that are being worked out, on a copy of the history and the state, so the game is not disturbed.
pub struct TrailBuilder {
    history: History,
    state: State,
    moments: std::ops::RangeInclusive<u64>,
    /// A save to apply as the paths begin, in place of the edits that were really made from then on.
    previewed: Option<Arc<Loaded>>,
    trails: Trails,
    has_begun: bool,
}

impl TrailBuilder {
    /// With `previews_edit`, the paths are those that the newest save would have given, had it come before them.
    pub fn new(history: &History, state: &State, trails: Trails, previews_edit: bool) -> Self {
        let moments = Trails::moments(history.now(), state.world.scene.rate);
        let moments = *moments.start().max(history.span().start())..=*moments.end();
        let newest = history.edits.last().filter(|edit| previews_edit && edit.mode == Reload::Keep);
        let previewed = newest.map(|edit| edit.loaded.clone());
        Self { history: history.clone(), state: state.clone(), moments, previewed, trails, has_begun: false }
    }

    /// Does a tick's work, and says whether the trails are complete.
    pub fn advance(&mut self, loader: &Loader) -> bool {
        let (history, state, start) = (&mut self.history, &mut self.state, *self.moments.start());
        let has_jumped = !self.has_begun && history.jump_toward(start, state, loader);
        if self.has_begun || (!has_jumped && history.now() < start) {
            history.step(state, loader, &mut Outbox::default());
        }
        if history.now() < start {
            return false;
        }
        self.has_begun = true;
        let is_for_here = |loaded: &mut Arc<Loaded>| {
            loaded.scene.as_ref().is_some_and(|scene| scene.path == state.world.scene.path)
        };
        if let Some(loaded) = self.previewed.take_if(is_for_here) {
            history.edits.clear();
            state.apply(&loaded, Reload::Keep, loader, &mut Outbox::default());
        }
        self.trails.observe(&state.world, history.now());
        history.now() >= *self.moments.end()
    }

    pub fn into_trails(self) -> Trails {
        self.trails
    }
}
