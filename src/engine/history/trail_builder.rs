//! Plays a copy of the seconds round the present moment, to find the paths that actors take.

use std::sync::Arc;

use super::History;
use crate::engine::{Loaded, Loader, Outbox, Reload, State, Trails};

/// Trails in the making.
pub struct TrailBuilder {
    history: History,
    state: State,
    moments: std::ops::RangeInclusive<u64>,
    /// A save to apply as the paths begin, in place of the edits that were really made from then on.
    supposed: Option<Arc<Loaded>>,
    trails: Trails,
    has_begun: bool,
}

impl TrailBuilder {
    /// With `supposing`, the paths are those that the newest save would have given, had it come before them.
    pub fn new(history: &History, state: &State, trails: Trails, supposing: bool) -> Self {
        let moments = Trails::moments(history.now(), state.world.scene.rate);
        let moments = *moments.start().max(history.span().start())..=*moments.end();
        let newest = history.edits.last().filter(|edit| supposing && edit.mode == Reload::Keep);
        let supposed = newest.map(|edit| edit.loaded.clone());
        Self { history: history.clone(), state: state.clone(), moments, supposed, trails, has_begun: false }
    }

    /// Does a tick's work, and says whether the trails are complete.
    pub fn advance(&mut self, loader: &Loader) -> bool {
        let (history, state, start) = (&mut self.history, &mut self.state, *self.moments.start());
        if self.has_begun || !history.jump_toward(start, state, loader) && history.now() < start {
            history.step(state, loader, &mut Outbox::default());
        }
        if history.now() < start {
            return false;
        }
        self.has_begun = true;
        let is_for_here = |loaded: &mut Arc<Loaded>| {
            loaded.scene.as_ref().is_some_and(|scene| scene.path == state.world.scene.path)
        };
        if let Some(loaded) = self.supposed.take_if(is_for_here) {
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
