//! Spares the values in braces and the conditions of `when` from being worked out while their inputs stand still.
//!
//! A value is *settled* once it has been worked out with a note of all that it read, and nothing of that has changed
//! since. Working it out again would give the same result and change nothing, so it is skipped. For a key in braces
//! the key itself counts as read, since a `set` of it must be undone. A value that reads what no alarm covers, such
//! as `time`, `random` or `touching`, never settles. An actor whose values are all settled leaves the [`Agenda`],
//! and a tick does not visit it at all.
//!
//! Unsettling a value is always safe, for that is plain polling. So the book-keeping may be rough in that direction:
//! a change unsettles all of a [`Watcher`]'s values, and a watcher hears of what it has ceased to read one last time.
//!
//! Vars and globals are written only by the evaluator, which tells of each change at once. Columns ring their alarms,
//! and those are heard just before anything would be skipped. Either way a change reaches the later actors of a pass
//! in the same tick, as it does when all are polled.

mod agenda;
mod sources;
mod tracking;

use smallvec::SmallVec;

pub use sources::Source;

use crate::source::NameMap;
use crate::world::stage::{Column, Part, Slot, Stage};
use agenda::{Agenda, Standing};

/// One of a tick's two passes over the actors.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Pass {
    Handlers,
    Keys,
}

/// Whose values are settled and unsettled together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Watcher {
    Actor(Pass, Slot),
    /// A global in braces, by its place.
    Global(u32),
}

/// Which values are settled, and what would unsettle them.
#[derive(Clone, Default)]
pub struct Settled {
    /// For each [`Pass`].
    agendas: [Agenda; 2],
    globals: Column<Standing>,
    /// Who has read each source since it last changed, by [`Source::name`]. Most actors read only themselves, and
    /// that is kept in their [`Standing`] instead.
    readers: NameMap<SmallVec<[Watcher; 2]>>,
    /// For each actor, the [`Source::bit`] of each var that has been read since it last changed.
    watched_vars: Column<u64>,
    watched_globals: Column<bool>,
    /// [`Stage::tree_version`], as it was last seen.
    tree_version: u64,
    /// Whether a value is being worked out, and all that it has read so far is in `reads`.
    is_tracking: bool,
    reads: Vec<Source>,
}

impl Settled {
    #[inline]
    fn standing(&self, watcher: Watcher) -> &Standing {
        match watcher {
            Watcher::Actor(pass, slot) => self.agendas[pass as usize].standings.at(slot),
            Watcher::Global(place) => self.globals.at(place),
        }
    }

    #[inline]
    fn standing_mut(&mut self, watcher: Watcher) -> &mut Standing {
        match watcher {
            Watcher::Actor(pass, slot) => self.agendas[pass as usize].standings.at_mut(slot),
            Watcher::Global(place) => self.globals.at_mut(place),
        }
    }

    /// Whether the value at this place among a watcher's can be skipped.
    #[inline]
    pub fn has(&mut self, stage: &mut Stage, watcher: Watcher, at: usize) -> bool {
        if !self.standing(watcher).has(at) {
            return false;
        }
        self.hear_alarms(stage);
        self.standing(watcher).has(at)
    }

    /// Gives the places in [`Stage::watchers`] that are due as a pass begins. More may become so on the way.
    pub fn begin_pass(&mut self, stage: &mut Stage, pass: Pass) -> impl Iterator<Item = usize> + use<'_> {
        self.agendas[pass as usize].follow(stage);
        self.hear_alarms(stage);
        self.agendas[pass as usize].all_due()
    }

    /// The first place in [`Stage::watchers`], from this one on, that a pass must visit.
    #[inline]
    pub fn next_due(&mut self, stage: &mut Stage, pass: Pass, from: usize) -> Option<usize> {
        if self.agendas[pass as usize].is_due(from) {
            return Some(from);
        }
        self.hear_alarms(stage);
        self.agendas[pass as usize].next_due(from)
    }

    /// Takes an actor off the agenda if all of its `count` values are settled.
    #[inline]
    pub fn end_visit(&mut self, stage: &mut Stage, pass: Pass, slot: Slot, count: usize) {
        let watcher = Watcher::Actor(pass, slot);
        if self.standing(watcher).count() == count {
            self.subscribe(stage, watcher, Source::Part(slot, Part::Switches));
            self.agendas[pass as usize].excuse(slot);
        }
    }

    /// Has the next change of a source unsettle a watcher.
    fn subscribe(&mut self, stage: &mut Stage, watcher: Watcher, source: Source) {
        match source {
            Source::Part(slot, part) => stage.actors.alarms(part).set(slot),
            Source::Var(slot, _) => *self.watched_vars.at_mut(slot) |= source.bit(),
            Source::Global(place) => self.watched_globals.set(place, true),
            Source::Tree => {}
        }
        if matches!(watcher, Watcher::Actor(_, slot) if source.actor() == Some(slot)) {
            self.standing_mut(watcher).own_reads |= source.bit();
            return;
        }
        let readers = self.readers.entry(source.name()).or_default();
        // One that is often unsettled by something else comes again each time.
        if readers.len() == readers.capacity() {
            readers.sort_unstable();
            readers.dedup();
            readers.reserve(readers.len());
        }
        readers.push(watcher);
    }

    /// Whether anybody waits for a change of this var or global.
    #[inline]
    pub(super) fn is_watched(&self, source: Source) -> bool {
        match source {
            Source::Var(slot, _) => self.watched_vars.get(slot) & source.bit() != 0,
            Source::Global(place) => self.watched_globals.get(place),
            Source::Part(..) | Source::Tree => true,
        }
    }

    /// Unsettles all who have read a source.
    #[inline]
    pub(super) fn note_change(&mut self, source: Source) {
        if self.is_watched(source) {
            self.tell_readers(source);
        }
    }

    #[inline(never)]
    fn tell_readers(&mut self, source: Source) {
        match source {
            Source::Var(slot, _) => *self.watched_vars.at_mut(slot) &= !source.bit(),
            Source::Global(place) => self.watched_globals.set(place, false),
            Source::Part(..) | Source::Tree => {}
        }
        if let Some(slot) = source.actor() {
            for own in [Pass::Handlers, Pass::Keys].map(|pass| Watcher::Actor(pass, slot)) {
                if self.standing(own).own_reads & source.bit() != 0 {
                    self.unsettle(own);
                }
            }
        }
        for reader in self.readers.remove(&source.name()).unwrap_or_default() {
            self.unsettle(reader);
        }
    }

    fn unsettle(&mut self, watcher: Watcher) {
        self.standing_mut(watcher).unsettle();
        if let Watcher::Actor(pass, slot) = watcher {
            self.agendas[pass as usize].recall(slot);
        }
    }

    #[inline(never)]
    fn hear_alarms(&mut self, stage: &mut Stage) {
        stage.actors.take_rung(|slot, part| self.tell_readers(Source::Part(slot, part)));
        if std::mem::replace(&mut self.tree_version, stage.tree_version()) != self.tree_version {
            self.tell_readers(Source::Tree);
        }
    }
}
