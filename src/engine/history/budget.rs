//! Keeps a history within its memory: when snapshots are taken, and which go first.
//!
//! Snapshots are thinned out with their distance from the present moment, so that scrubbing nearby stays quick
//! while the far past is only slower to reach. The input and the edits cannot be thinned, since every later state
//! depends on them. When they take too much, the oldest past is forgotten, and a snapshot becomes the new start.

use std::sync::Arc;

use super::{Assets, History, Snapshot};
use crate::engine::State;
use crate::scene::Scene;
use crate::source::FileId;

/// The bytes of one history. A replay builds a second beside it, and the two stay well under 256 MiB.
pub const HISTORY_BUDGET: usize = 112 << 20;

/// The fewest ticks between two snapshots.
const INTERVAL: u64 = 30;
/// A large state is copied less often: on average, no more than this for each tick.
const BYTES_PER_TICK: usize = 64 << 10;
/// More snapshots than this make no scrubbing quicker.
const MOST_SNAPSHOTS: usize = 400;
/// How many times more a snapshot is worth if it follows a scene change.
const SCENE_CHANGE_WORTH: f64 = 1000.0;

impl History {
    /// An estimate from above of the memory that it holds.
    pub fn bytes(&self) -> usize {
        let of_snapshots = self.snapshots.iter().map(|snapshot| &snapshot.state.world.scene);
        let scenes = of_snapshots.chain(self.edits.iter().filter_map(|edit| edit.loaded.scene.as_ref()));
        self.input_log.bytes()
            + self.snapshots.iter().map(|snapshot| snapshot.bytes).sum::<usize>()
            + scene_bytes(scenes)
            + self.present.bytes_beside(self.kept_assets().chain(self.snapshots.iter().map(|it| &it.assets)))
    }

    /// The assets that no thinning of snapshots would free: those of the earliest moment, then of each edit.
    fn kept_assets(&self) -> impl Iterator<Item = &Assets> {
        let first = self.first.as_ref().map(|(_, assets)| assets);
        let earliest = first.or(self.snapshots.first().map(|snapshot| &snapshot.assets));
        earliest.into_iter().chain(self.edits.iter().map(|edit| &edit.assets))
    }

    /// Takes a snapshot of the present moment, if one is due.
    pub(super) fn snapshot_if_due(&mut self, state: &State, is_scene_change: bool) {
        if self.budget == 0 || self.now.at < self.snapshot_due && !is_scene_change {
            return;
        }
        let before = self.snapshots[..self.snapshot_index()].last();
        let (since, bytes) = before.map_or((0, 0), |snapshot| (snapshot.moment.at, snapshot.bytes));
        self.snapshot_due = since + interval(bytes);
        if is_scene_change || self.now.at >= self.snapshot_due {
            self.take_snapshot(state, is_scene_change);
        }
    }

    pub(super) fn take_snapshot(&mut self, state: &State, is_scene_change: bool) {
        let saves: usize = state.saves.values().map(|save| save.len()).sum();
        let (bytes, snapshot_index) = (state.world.footprint() + saves, self.snapshot_index());
        self.snapshot_due = self.now.at + interval(bytes);
        let assets = self.present.of_world(&state.world);
        // After a rewind, today's assets would count as old ones, and could push the past out of the budget.
        if !self.is_in_past() {
            self.present = assets.clone();
        }
        let has_one =
            self.snapshots[..snapshot_index].last().is_some_and(|snapshot| snapshot.moment.at == self.now.at);
        // The earliest moment cannot do without one, and nor can a history that must forget.
        let is_needed =
            self.first.is_none() && self.now.at == self.earliest || self.moment_to_forget_until().is_some();
        if !has_one && (bytes <= self.budget / 3 || is_needed) {
            let state = Arc::new(state.clone());
            self.snapshots
                .insert(snapshot_index, Snapshot { moment: self.now, state, bytes, assets, is_scene_change });
        }
        while let Some(moment) = self.moment_to_forget_until()
            && self.forget_until(moment.min(self.now.at))
        {}
        while (self.snapshots.len() > MOST_SNAPSHOTS || self.bytes() > self.budget)
            && let Some(spare) = self.least_useful_snapshot()
        {
            self.snapshots.remove(spare);
        }
    }

    /// Where a snapshot of the present moment belongs.
    fn snapshot_index(&self) -> usize {
        self.snapshots.partition_point(|snapshot| snapshot.moment.at <= self.now.at)
    }

    /// The snapshot whose loss leaves the smallest gap for its distance from the present moment.
    fn least_useful_snapshot(&self) -> Option<usize> {
        let at = |index: usize| self.snapshots.get(index).map(|snapshot| snapshot.moment.at);
        let loss = |&index: &usize| {
            let Snapshot { moment, is_scene_change, .. } = self.snapshots[index];
            let before = index.checked_sub(1).and_then(at).unwrap_or(0);
            let gap = at(index + 1).unwrap_or(self.input_log.end()) - before;
            let worth = if is_scene_change { SCENE_CHANGE_WORTH } else { 1.0 };
            worth * gap as f64 / (moment.at.abs_diff(self.now.at) + INTERVAL) as f64
        };
        (usize::from(self.first.is_none())..self.snapshots.len()).min_by(|a, b| loss(a).total_cmp(&loss(b)))
    }

    /// The moment up to which the past must be forgotten, if the input or the edits take too much.
    fn moment_to_forget_until(&self) -> Option<u64> {
        if self.input_log.bytes() > self.budget / 4 {
            let changes = self.input_log.since(0);
            return changes.get(changes.len() * 2 / 3).map(|&(moment, _)| moment);
        }
        let scenes = self.edits.iter().filter_map(|edit| edit.loaded.scene.as_ref());
        if scene_bytes(scenes) + self.present.bytes_beside(self.kept_assets()) <= self.budget / 2 {
            return None;
        }
        let scene_change =
            self.snapshots.iter().find(|it| it.is_scene_change && it.moment.at > self.earliest);
        let changes =
            self.edits.first().map(|edit| edit.at).into_iter().chain(scene_change.map(|it| it.moment.at));
        Some(changes.min().unwrap_or(self.now.at))
    }

    /// Makes the first snapshot at or after a moment the earliest, and says whether that has freed anything.
    fn forget_until(&mut self, moment: u64) -> bool {
        let first = self.snapshots.partition_point(|snapshot| snapshot.moment.at < moment);
        let Some(earliest) = self.snapshots.get(first).map(|snapshot| snapshot.moment.at) else {
            return false;
        };
        let before = (self.edits.len(), self.input_log.bytes(), self.earliest);
        (self.first, self.earliest) = (None, earliest);
        self.snapshots.drain(..first);
        self.edits.retain(|edit| edit.at > earliest);
        if self.input_log.bytes() > self.budget / 4 {
            self.input_log.forget_before(earliest);
            self.is_whole = false;
        }
        before != (self.edits.len(), self.input_log.bytes(), self.earliest)
    }
}

fn interval(bytes: usize) -> u64 {
    INTERVAL.max((bytes / BYTES_PER_TICK) as u64)
}

/// The memory in scenes, each counted once, but for their assets.
fn scene_bytes<'a>(scenes: impl Iterator<Item = &'a Arc<Scene>>) -> usize {
    let mut scenes: Vec<&Arc<Scene>> = scenes.collect();
    scenes.sort_by_key(|scene| Arc::as_ptr(scene));
    scenes.dedup_by_key(|scene| Arc::as_ptr(scene));
    let bytes = |scene: &&Arc<Scene>| {
        let text: usize =
            (0..).map_while(|file| scene.sources.try_get(FileId(file))).map(|file| file.text.len()).sum();
        (16 << 10)
            + 3 * text
            + 400 * scene.definitions.len()
            + 128 * scene.bindings.len()
            + 256 * scene.code.nodes.len()
    };
    scenes.iter().map(bytes).sum()
}
