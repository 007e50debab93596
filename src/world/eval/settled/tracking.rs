//! Notes what a value reads while it is worked out, and settles it on that.

use super::agenda::MOST_VALUES;
use super::sources::{part_written, parts_read};
use super::{Settled, Source, Watcher};
use crate::scene::Target;
use crate::script::{Failure, Special, Value};
use crate::world::eval::{Evaluator, Scope};
use crate::world::stage::{NONE, Part, Slot, Stage, flag};

/// A value that reads more sources than this is polled.
const MOST_READS: usize = 64;

impl Settled {
    #[inline]
    pub(in crate::world::eval) fn is_tracking(&self) -> bool {
        self.is_tracking
    }

    /// The value has read something whose changes cannot be heard.
    #[inline]
    pub(in crate::world::eval) fn lose_track(&mut self) {
        self.is_tracking = false;
    }

    pub(in crate::world::eval) fn note_read(&mut self, source: Source) {
        if self.is_tracking && !self.reads.contains(&source) {
            self.reads.push(source);
            self.is_tracking = self.reads.len() <= MOST_READS;
        }
    }

    /// The same for a var or a global, which may hold an actor that will go or be moved.
    pub(in crate::world::eval) fn note_value(&mut self, source: Source, value: &Value) {
        self.note_read(source);
        if matches!(value, Value::Actor(_) | Value::List(_) | Value::Record(_)) {
            self.note_read(Source::Tree);
        }
    }

    #[inline(never)]
    pub(in crate::world::eval) fn note_target(&mut self, stage: &Stage, slot: Slot, target: Target) {
        // To read one of these is to have its keys worked out.
        if stage.actors.pending.get(slot) != 0 || stage.actors.is(slot, flag::ASLEEP) {
            return self.lose_track();
        }
        match target {
            Target::Var(name) => {
                if let Some(place) = stage.definition(slot).var(name) {
                    self.note_value(Source::var(slot, place), &stage.actors.vars.at(slot)[place]);
                }
            }
            Target::Wear(_) => self.note_read(Source::Part(slot, Part::SharedKeys)),
            Target::Key(key) => {
                let Some(parts) = parts_read(key) else { return self.lose_track() };
                parts.iter().for_each(|&part| self.note_read(Source::Part(slot, part)));
                if let Some(value) = stage.shared_keys(slot).get(key).filter(|_| !key.is_column()) {
                    self.note_value(Source::Part(slot, Part::SharedKeys), value);
                }
            }
        }
    }

    #[inline(never)]
    pub(in crate::world::eval) fn note_special(
        &mut self,
        stage: &Stage,
        special: Special,
        slot: Slot,
        scope: &Scope<'_>,
    ) {
        let actors = &stage.actors;
        match special {
            Special::Name => {}
            Special::Own | Special::Caller | Special::Parent | Special::Stage => self.note_read(Source::Tree),
            Special::Index if actors.index.get(slot) != NONE => {
                self.note_read(Source::Part(slot, Part::Index))
            }
            // These are looked for up the tree.
            Special::Index | Special::Item | Special::IsInCopy => {
                let part = if special == Special::Index { Part::Index } else { Part::Item };
                self.note_read(Source::Tree);
                for above in actors.lineage(slot).chain(actors.lineage(scope.owner)) {
                    self.note_read(Source::Part(above, part));
                }
            }
            _ => self.lose_track(),
        }
    }

    /// Where a key or var in braces is kept, if it can settle.
    fn output(stage: &Stage, slot: Slot, target: Target) -> Option<Source> {
        match target {
            Target::Key(key) => Some(Source::Part(slot, part_written(stage, slot, key)?)),
            Target::Var(name) => Some(Source::var(slot, stage.definition(slot).var(name)?)),
            Target::Wear(_) => None,
        }
    }

    /// Begins to note what is read, if that is worth a try.
    #[inline]
    fn begin_tracking(&mut self, stage: &mut Stage, watcher: Watcher, at: usize) {
        let (Watcher::Actor(_, number) | Watcher::Global(number)) = watcher;
        self.is_tracking = at < MOST_VALUES && self.standing_mut(watcher).may_try(stage.tick, number);
        if self.is_tracking {
            // What has changed before is no news to this value.
            self.hear_alarms(stage);
            self.reads.clear();
        }
    }

    /// Settles a value, if all that it has read is known.
    #[inline]
    fn end_tracking<T>(
        &mut self,
        stage: &mut Stage,
        watcher: Watcher,
        at: usize,
        outcome: &Result<T, Failure>,
    ) {
        let is_known = std::mem::take(&mut self.is_tracking);
        if is_known && outcome.as_ref().err().is_none_or(Failure::is_absent) {
            self.settle(stage, watcher, at);
        }
    }

    #[inline(never)]
    fn settle(&mut self, stage: &mut Stage, watcher: Watcher, at: usize) {
        // This alarm also rings when the slot is freed, so the next actor there does not inherit anything.
        if let Watcher::Actor(_, slot) = watcher {
            self.subscribe(stage, watcher, Source::Part(slot, Part::Switches));
        }
        for read in 0..self.reads.len() {
            self.subscribe(stage, watcher, self.reads[read]);
        }
        self.standing_mut(watcher).settle(at);
    }
}

impl Evaluator<'_> {
    /// Works out the value at this place among a watcher's, and settles it if it can.
    #[inline]
    pub fn track<T>(
        &mut self,
        watcher: Watcher,
        at: usize,
        work_out: impl FnOnce(&mut Self) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        self.variables.settled.begin_tracking(&mut self.sim.stage, watcher, at);
        let outcome = work_out(self);
        self.variables.settled.end_tracking(&mut self.sim.stage, watcher, at, &outcome);
        outcome
    }

    /// Follows the write of a value in braces that has just been tracked. It stays settled only until something else
    /// writes there.
    #[inline]
    pub(in crate::world::eval) fn track_write(
        &mut self,
        watcher: Watcher,
        at: usize,
        target: Target,
        has_failed: bool,
    ) {
        let (settled, stage) = (&mut self.variables.settled, &mut self.sim.stage);
        if !settled.standing(watcher).has(at) {
            return;
        }
        let output = match watcher {
            Watcher::Actor(_, slot) => Settled::output(stage, slot, target),
            Watcher::Global(place) => Some(Source::Global(place)),
        };
        match output.filter(|_| !has_failed) {
            Some(output) => settled.subscribe(stage, watcher, output),
            None => settled.standing_mut(watcher).forget(at),
        }
    }
}
