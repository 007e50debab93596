//! Runs scripts: starts them, gives them their time, and stops those that fail.

mod again;
mod begin;
mod carry;
mod frames;
mod resume;

pub use again::Errand;
pub use carry::Underway;
pub use frames::{FrameId, Locals, Scripts};

use super::eval::Scope;
use super::events::Event;
use super::pool::Pool;
use super::{NONE, Slot, World, flag};
use crate::scene::{Handler, Scene};
use crate::script::{Code, Failure, Vocabulary};
use crate::source::Name;
use frames::State;

/// The most handlers that one actor has under way.
const MOST_RUNS: usize = 1000;

/// A handler that is under way.
#[derive(Clone, Copy, Debug)]
pub struct Run {
    pub handler: Name,
    pub frame: FrameId,
}

/// Works on one script of one actor.
struct Runner<'a> {
    world: &'a mut World,
    code: &'a Code,
    vocabulary: &'a Vocabulary,
    /// Whether this is the actor's `script`, which `run` ends.
    is_main: bool,
    /// Whether anything in it needs the runner in the next tick.
    polls: bool,
    /// The ticks that the latest step to end left over, which what `run` starts takes over.
    spare: f64,
}

/// How a node stands in its script.
#[derive(Clone, Copy)]
struct Place<'a> {
    scope: Scope<'a>,
    /// Whether an open step here goes on for ever.
    stretches: bool,
    /// Whether the runner must give steps here their time itself.
    is_driven: bool,
    depth: u16,
    calls: u16,
}

impl Place<'_> {
    fn root(slot: Slot, is_main: bool) -> Self {
        Self { scope: Scope::of(slot), stretches: is_main, is_driven: false, depth: 0, calls: 0 }
    }
}

/// Why a script ends before its end.
enum Stop {
    Failed(Failure),
    /// `run` has replaced it.
    Replaced,
}

impl From<Failure> for Stop {
    fn from(failure: Failure) -> Self {
        Self::Failed(failure)
    }
}

impl World {
    /// Advances the motions that touch only their own actor.
    pub(super) fn sweep_motions(&mut self) {
        self.each_pool(|pool, world| pool.sweep(world));
    }

    /// Lets steps such as `bounce` act on where the tick has left their actors.
    pub(super) fn settle_steps(&mut self) {
        self.each_pool(|pool, world| pool.settle(world));
    }

    fn each_pool(&mut self, action: impl Fn(&mut dyn Pool, &mut Self)) {
        for at in 0..self.scripts.pools.len() {
            if let Some(mut pool) = self.scripts.pools[at].take_if(|pool| !pool.is_empty()) {
                action(&mut *pool, self);
                self.scripts.pools[at] = Some(pool);
            }
        }
    }

    /// Gives a tick, in tree order, to every script that the sweep has not dealt with.
    pub(super) fn run_scripts(&mut self) {
        const DUE: u32 = flag::AWAKE | flag::RUNNING;
        // This test takes a small part of the time of a walk in tree order.
        if self.actors.flags.written().iter().fold(0, |any, flags| any | flags) & flag::AWAKE == 0 {
            return;
        }
        let scene = self.scene.clone();
        for at in 0..self.order.len() {
            let slot = self.order[at];
            if self.actors.flags.get(slot) & DUE != DUE {
                continue;
            }
            // A script that has just replaced another begins to move in the next tick.
            let is_replaced = self.actors.is(slot, flag::REPLACED);
            self.actors.mark(slot, flag::AWAKE, is_replaced);
            let script = self.actors.script.get(slot);
            if script != NONE && !is_replaced {
                self.actors.script.set(slot, NONE);
                self.perform_main(&scene, slot, |runner, place| runner.resume_root(script, place, 1.0));
            }
            self.resume_runs(&scene, slot);
        }
    }

    fn resume_runs(&mut self, scene: &Scene, slot: Slot) {
        if self.actors.runs.at(slot).is_empty() {
            return;
        }
        for at in 0..self.actors.runs.at(slot).len() {
            let frame = self.actors.runs.at(slot)[at].frame;
            self.budget.begin_run();
            let (frame, _) =
                self.perform(scene, slot, false, |runner, place| runner.resume_root(frame, place, 1.0));
            self.actors.runs.at_mut(slot)[at].frame = frame;
            self.hand_over(scene, NONE, 0.0);
        }
        self.actors.runs.at_mut(slot).retain(|run| run.frame != NONE);
    }

    /// Starts an actor's own script afresh, for zero time.
    pub(super) fn start_script(&mut self, slot: Slot) {
        self.scripts.close(self.actors.script.get(slot));
        self.actors.script.set(slot, NONE);
        if let Some(unit) = self.definition(slot).script {
            let scene = self.scene.clone();
            self.perform_main(&scene, slot, |runner, place| {
                runner.begin(scene.code.unit(unit).root(), place)
            });
        }
    }

    /// Starts a run of a handler: its commands happen now, and it begins to move in the next tick.
    pub(super) fn start_handler(&mut self, scene: &Scene, slot: Slot, handler: &Handler, event: &Event) {
        let root = scene.code.unit(handler.unit).root();
        if self.actors.runs.at(slot).len() >= MOST_RUNS {
            let message =
                format!("`{}` has reached the limit of {MOST_RUNS} handlers under way", self.path(slot));
            let help = "each event starts a run of its own; see that this one ends, or use `run(…)`";
            return self.report(Failure::new(message, help).at(scene.code.node(root).span));
        }
        self.budget.begin_run();
        let locals = self.scripts.new_locals(NONE, event.other, event.normal);
        let (frame, _) =
            self.perform(scene, slot, false, |runner, place| runner.begin_scope(root, root, locals, place));
        if frame != NONE {
            self.actors.runs.at_mut(slot).push(Run { handler: handler.id, frame });
        }
        self.hand_over(scene, NONE, 0.0);
    }

    fn perform_main(
        &mut self,
        scene: &Scene,
        slot: Slot,
        work: impl FnOnce(&mut Runner<'_>, &Place<'_>) -> Result<FrameId, Stop>,
    ) {
        self.budget.begin_run();
        let (frame, spare) = self.perform(scene, slot, true, work);
        self.actors.script.set(slot, frame);
        self.hand_over(scene, slot, spare);
    }

    /// Gives the script's root frame if it goes on, and the ticks that it had to spare if it was replaced.
    fn perform(
        &mut self,
        scene: &Scene,
        slot: Slot,
        is_main: bool,
        work: impl FnOnce(&mut Runner<'_>, &Place<'_>) -> Result<FrameId, Stop>,
    ) -> (FrameId, f64) {
        let mut runner = Runner {
            world: self,
            code: &scene.code,
            vocabulary: &scene.vocabulary,
            is_main,
            polls: false,
            spare: 0.0,
        };
        let outcome = work(&mut runner, &Place::root(slot, is_main));
        let Runner { polls, spare, .. } = runner;
        match outcome {
            Ok(frame) if polls => {
                self.actors.mark(slot, flag::AWAKE, true);
                (frame, 0.0)
            }
            Ok(frame) => (frame, 0.0),
            Err(Stop::Replaced) => (NONE, spare),
            Err(Stop::Failed(failure)) => {
                self.report(failure);
                (NONE, 0.0)
            }
        }
    }

    /// Starts the scripts that `run` has asked for. That of `own` takes over `spare` ticks.
    fn hand_over(&mut self, scene: &Scene, own: Slot, mut spare: f64) {
        while let Some(handover) = self.scripts.handovers.pop_front() {
            let (slot, node) = (handover.slot, handover.node);
            self.scripts.close(self.actors.script.get(slot));
            let ticks = if slot == own { spare } else { 0.0 };
            let (frame, left) = self.perform(scene, slot, true, |runner, place| {
                runner.spare = ticks;
                let frame = runner.begin_scope(node, node, handover.locals, place)?;
                if frame == NONE || ticks == 0.0 {
                    Ok(frame)
                } else {
                    runner.resume_root(frame, place, ticks)
                }
            });
            spare = if slot == own { left } else { spare };
            self.actors.script.set(slot, frame);
            self.actors.mark(slot, flag::REPLACED, true);
        }
    }

    /// Ends an actor's script and handlers.
    pub(super) fn stop_scripts(&mut self, slot: Slot) {
        self.scripts.close(self.actors.script.get(slot));
        self.actors.script.set(slot, NONE);
        for run in self.actors.runs.at(slot) {
            self.scripts.close(run.frame);
        }
        self.actors.runs.reset(slot);
    }

    /// Moves a script that is under way to another scene's code. Fails if any part of it has changed.
    pub(super) fn relink(&mut self, root: FrameId, find: &dyn Fn(u32) -> Option<u32>) -> bool {
        let mut frames = Vec::new();
        self.scripts.tree(root, &mut frames);
        frames.into_iter().all(|id| {
            let frame = self.scripts.frame(id);
            debug_assert!(!matches!(frame.state, State::Free));
            find(frame.node).map(|node| frame.node = node).is_some()
        })
    }
}
