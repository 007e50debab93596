//! The steps that are under way, in one dense pool for each kind of step.
//!
//! A motion that touches only its own actor is advanced by a sweep over its pool, and the runner hears of
//! it again only when it ends. Any other step is driven by the runner, in tree order.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Routine;
use super::context::{Context, Start};
use crate::math::{Vec2, sin_cos_all};
use crate::script::{Failure, Length};
use crate::world::eval::{Evaluator, FrameId, LocalStore, Variables};
use crate::world::simulation::Simulation;
use crate::world::stage::{SLACK, Slot, flag};

/// How many entries of a step that goes round have their sines and cosines worked out together.
const BATCH: usize = 32;

/// The registered steps, in the order of the vocabulary's. Flow steps have nothing here.
#[derive(Clone, Default)]
pub struct Steps(Vec<Option<Box<dyn Pool>>>);

impl Steps {
    /// An empty pool for each step.
    pub fn pools(&self) -> Vec<Option<Box<dyn Pool>>> {
        self.0.clone()
    }

    pub fn add<S: Routine>(&mut self, id: u16, step: S) {
        self.0.resize_with(usize::from(id), || None);
        self.0.push(Some(Box::new(PoolOf {
            step: Arc::new(step),
            entries: Vec::new(),
            failures: BTreeMap::new(),
        })));
    }
}

/// Where a step has been put.
pub struct Placing {
    pub frame: FrameId,
    pub length: Length,
    /// Whether an open step goes on for ever here.
    pub stretches: bool,
    pub is_driven: bool,
}

/// A pool, whatever its step.
pub trait Pool: Send + Sync {
    /// Starts the step. Gives its entry unless it is over at once.
    fn start(&mut self, start: &mut Start<'_>, placing: &Placing) -> Result<Option<u32>, Failure>;
    /// Lets `ticks` pass for an entry, unless the sweep has. Gives the ticks left over if it has ended.
    fn resume(
        &mut self,
        entry: u32,
        evaluator: &mut Evaluator<'_>,
        ticks: f64,
    ) -> Result<Option<f64>, Failure>;
    /// Gives the frame whose entry has taken this one's place, if any.
    fn remove(&mut self, entry: u32) -> Option<FrameId>;
    /// Gives a tick to the motions that touch only their own actor. The evaluator comes in pieces so that the
    /// compiler knows that nothing else in the loop writes to the simulation.
    fn sweep(&mut self, sim: &mut Simulation, variables: &mut Variables, locals: &mut LocalStore);
    /// Lets steps such as `bounce` act on where the tick has left their actors.
    fn settle(&mut self, sim: &mut Simulation, variables: &mut Variables, locals: &mut LocalStore);
    /// Keeps the entries' times in seconds when the tick's length changes.
    fn rescale(&mut self, factor: f64);
    /// Gives the entries the slots that their actors have in another world.
    fn reassign(&mut self, slot: &dyn Fn(Slot) -> Slot);
    fn is_empty(&self) -> bool;
    fn shrink_to_fit(&mut self);
    fn duplicate(&self) -> Box<dyn Pool>;
}

impl Clone for Box<dyn Pool> {
    fn clone(&self) -> Self {
        self.duplicate()
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Status {
    /// It began in this tick, so the runner gives it what is left of that.
    Fresh,
    Swept,
    Driven,
    /// The sweep has ended it; `length` holds the ticks left over.
    Ended,
    /// The sweep has put its failure in the pool's list.
    Failed,
}

#[derive(Clone, Copy)]
struct Entry<T> {
    state: T,
    /// In ticks, as `length` is.
    elapsed: f64,
    length: f64,
    slot: Slot,
    frame: FrameId,
    status: Status,
}

impl<T> Entry<T> {
    /// What `elapsed` is after so many more ticks.
    #[inline(always)]
    fn later(&self, ticks: f64) -> f64 {
        let later = self.elapsed + ticks;
        if later - self.length > -SLACK { self.length } else { later }
    }
}

struct PoolOf<S: Routine> {
    step: Arc<S>,
    entries: Vec<Entry<S::State>>,
    /// Why entries have failed in the sweep, until the runner asks.
    failures: BTreeMap<FrameId, Failure>,
}

/// Gives the ticks left over if the step has ended. `tick` is one in seconds. `unit` is that of the step's
/// coming angle, if it is known already.
#[inline(always)]
fn advance<S: Routine>(
    step: &S,
    entry: &mut Entry<S::State>,
    evaluator: &mut Evaluator<'_>,
    ticks: f64,
    tick: f64,
    unit: Option<Vec2>,
) -> Result<Option<f64>, Failure> {
    let before = entry.elapsed;
    let spare = before + ticks - entry.length;
    entry.elapsed = entry.later(ticks);
    let mut context = Context::new(evaluator, entry.slot, entry.frame);
    (context.time, context.delta) = (entry.elapsed * tick, (entry.elapsed - before) * tick);
    let progress = if S::GOES_ROUND {
        let unit = unit.unwrap_or_else(|| Vec2::from_angle(step.angle(&entry.state, context.time)));
        step.advance_to(&mut entry.state, unit)
    } else {
        step.advance(&mut entry.state, &mut context)?
    };
    if progress.displacement != Vec2::ZERO {
        evaluator.sim.stage.displace(entry.slot, progress.displacement)?;
    }
    let spare = match progress.left {
        Some(seconds) => spare.max(0.0) + (seconds / tick).max(0.0),
        None if spare > -SLACK => spare,
        None => return Ok(None),
    };
    Ok(Some(if spare < SLACK { 0.0 } else { spare.min(ticks) }))
}

/// Gives an entry its tick, and wakes its script if it ends.
#[inline(always)]
fn sweep<S: Routine>(
    step: &S,
    entry: &mut Entry<S::State>,
    evaluator: &mut Evaluator<'_>,
    failures: &mut BTreeMap<FrameId, Failure>,
    tick: f64,
    unit: Option<Vec2>,
) {
    if !matches!(entry.status, Status::Fresh | Status::Swept)
        || !evaluator.sim.stage.actors.is(entry.slot, flag::RUNNING)
    {
        return;
    }
    entry.status = Status::Swept;
    match advance(step, entry, evaluator, 1.0, tick, unit) {
        Ok(None) => return,
        Ok(Some(spare)) => (entry.status, entry.length) = (Status::Ended, spare),
        Err(failure) => {
            entry.status = Status::Failed;
            failures.insert(entry.frame, failure);
        }
    }
    evaluator.sim.stage.actors.mark(entry.slot, flag::AWAKE, true);
}

/// This loop only reads, so what is the same for every actor is worked out once, outside it.
#[inline(never)]
fn next_unsettled<'a, S: Routine>(
    step: &S,
    entries: &mut std::slice::IterMut<'a, Entry<S::State>>,
    sim: &Simulation,
) -> Option<&'a mut Entry<S::State>> {
    let is_due = |entry: &Entry<S::State>| {
        sim.stage.actors.is(entry.slot, flag::RUNNING) && !step.is_settled(&entry.state, sim, entry.slot)
    };
    let skipped = entries.as_slice().iter().position(is_due)?;
    entries.nth(skipped)
}

impl<S: Routine> Pool for PoolOf<S> {
    fn start(&mut self, start: &mut Start<'_>, placing: &Placing) -> Result<Option<u32>, Failure> {
        let state = self.step.start(start)?;
        let seconds = match (placing.length, start.given("for")) {
            (Length::Instant, _) => return Ok(None),
            (_, Some(seconds)) => seconds,
            (Length::Open, None) if !placing.stretches => start.length.unwrap_or(1.0),
            (Length::Bounded, None) => start.length.unwrap_or(f64::INFINITY),
            _ => f64::INFINITY,
        };
        if seconds.is_nan() || seconds < 0.0 {
            return Err(Failure::not_finite());
        }
        let (slot, rate) = (start.slot, start.sim.stage.scene.rate);
        let status = if placing.is_driven { Status::Driven } else { Status::Fresh };
        let mut entry =
            Entry { state, elapsed: 0.0, length: seconds * rate, slot, frame: placing.frame, status };
        if advance(&*self.step, &mut entry, &mut start.evaluator(), 0.0, 1.0 / rate, None)?.is_some() {
            return Ok(None);
        }
        self.entries.push(entry);
        Ok(Some(self.entries.len() as u32 - 1))
    }

    fn resume(
        &mut self,
        entry: u32,
        evaluator: &mut Evaluator<'_>,
        ticks: f64,
    ) -> Result<Option<f64>, Failure> {
        let entry = &mut self.entries[entry as usize];
        match entry.status {
            Status::Fresh | Status::Driven => {
                advance(&*self.step, entry, evaluator, ticks, 1.0 / evaluator.sim.stage.scene.rate, None)
            }
            Status::Swept => Ok(None),
            Status::Ended => Ok(Some(entry.length)),
            Status::Failed => Err(self.failures.remove(&entry.frame).unwrap_or_else(Failure::not_finite)),
        }
    }

    fn remove(&mut self, entry: u32) -> Option<FrameId> {
        let removed = self.entries.swap_remove(entry as usize);
        self.failures.remove(&removed.frame);
        self.entries.get(entry as usize).map(|moved| moved.frame)
    }

    fn sweep(&mut self, sim: &mut Simulation, variables: &mut Variables, locals: &mut LocalStore) {
        let (evaluator, failures) = (&mut Evaluator { sim, variables, locals }, &mut self.failures);
        let (step, tick) = (&*self.step, 1.0 / evaluator.sim.stage.scene.rate);
        if !S::GOES_ROUND {
            return self
                .entries
                .iter_mut()
                .for_each(|entry| sweep(step, entry, evaluator, failures, tick, None));
        }
        let (mut angles, mut results) = ([0.0; BATCH], [[0.0; BATCH]; 2]);
        for batch in self.entries.chunks_mut(BATCH) {
            for (angle, entry) in angles.iter_mut().zip(&*batch) {
                *angle = step.angle(&entry.state, entry.later(1.0) * tick);
            }
            sin_cos_all(&angles, &mut results);
            for ((entry, &sin), &cos) in batch.iter_mut().zip(&results[0]).zip(&results[1]) {
                sweep(step, entry, evaluator, failures, tick, Some(Vec2::new(cos, sin)));
            }
        }
    }

    fn settle(&mut self, sim: &mut Simulation, variables: &mut Variables, locals: &mut LocalStore) {
        if !S::SETTLES {
            return;
        }
        let evaluator = &mut Evaluator { sim, variables, locals };
        let tick = 1.0 / evaluator.sim.stage.scene.rate;
        let mut entries = self.entries.iter_mut();
        while let Some(entry) = next_unsettled(&*self.step, &mut entries, evaluator.sim) {
            let mut context = Context::new(evaluator, entry.slot, entry.frame);
            (context.time, context.delta) = (entry.elapsed * tick, tick);
            self.step.settle(&mut entry.state, &mut context);
        }
    }

    fn rescale(&mut self, factor: f64) {
        for entry in self.entries.iter_mut().filter(|entry| entry.status != Status::Ended) {
            (entry.elapsed, entry.length) = (entry.elapsed * factor, entry.length * factor);
        }
    }

    fn reassign(&mut self, slot: &dyn Fn(Slot) -> Slot) {
        self.entries.iter_mut().for_each(|entry| entry.slot = slot(entry.slot));
    }

    fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    fn shrink_to_fit(&mut self) {
        self.entries.shrink_to_fit();
    }

    fn duplicate(&self) -> Box<dyn Pool> {
        Box::new(Self {
            step: self.step.clone(),
            entries: self.entries.clone(),
            failures: self.failures.clone(),
        })
    }
}
