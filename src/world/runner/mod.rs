//! Runs scripts: starts them, gives them their time, and stops those that fail.
//!
//! A running script is a small tree of frames, one for each node that is under way: a sequence points to its current
//! member, a group to all of its own, and each leaf to an entry in a step's pool. *Beginning* a node takes no time:
//! commands happen at once, and whatever lasts gets a frame. *Resuming* a frame lets some ticks pass. One that ends
//! gives back the ticks that it did not use, and its parent hands those to the next step. So no time is lost between
//! steps, and a script takes the same time at any tick rate.
//!
//! A sequence, a block or a call gets its frame only once something inside it lasts, so steps that take no time need
//! none. `break`, `return` and a call in last place travel outward as a `Stop` until the node that they are for takes
//! them, with the ticks to spare in `Interpreter::spare`.
//!
//! Most scripts are not visited in most ticks. A sweep over each pool advances the motions that touch only their own
//! actor, and marks the actor `AWAKE` when one ends. The runner visits only awake actors, in tree order, and keeps
//! one awake while its script has a condition to test or a step whose order matters.
//!
//! Two invariants keep this safe. A frame that ends or fails is closed by the call that finds out, with all inside
//! it, so a failure leaves nothing behind. And no script is closed while it is being interpreted: `run` only queues a
//! handover, which is carried out after the interpreter has returned, and `destroy` waits for the end of the tick.

#[cfg(any(test, feature = "web"))]
mod ahead;
mod begin;
mod calls;
mod contacts;
mod edit;
mod frames;
mod groups;
mod handlers;
mod interpreter;
mod loops;
mod newborn;
mod restart;
mod resume;
mod rhai_step;
mod suspend;
mod talk_line;

#[cfg(any(test, feature = "web"))]
pub use ahead::Ahead;
pub use edit::ScriptEdit;
pub use frames::Scripts;
pub use restart::{AssignedScript, Locals};
pub use suspend::SuspendedScripts;
pub use talk_line::{AN_INSTANT, LineOutcome};

use crate::scene::Scene;
use crate::world::eval::{Evaluator, FrameId, LocalStore, Variables};
use crate::world::simulation::Simulation;
use crate::world::spawn::Spawner;
use crate::world::stage::{NONE, Slot, flag};
use crate::world::step::Pool;
use interpreter::{Interpreter, Place, Stop};

/// What running scripts borrows. The parts above the runner take one to reach all that is below it.
pub struct Runner<'a> {
    pub sim: &'a mut Simulation,
    pub variables: &'a mut Variables,
    pub scripts: &'a mut Scripts,
}

impl<'a> Runner<'a> {
    pub fn new(sim: &'a mut Simulation, variables: &'a mut Variables, scripts: &'a mut Scripts) -> Self {
        Self { sim, variables, scripts }
    }

    #[inline]
    pub fn evaluator(&mut self) -> Evaluator<'_> {
        self.scripts.evaluator(self.sim, self.variables)
    }

    pub fn spawner(&mut self) -> Spawner<'_> {
        Spawner::new(self.evaluator())
    }

    /// Frees a subtree that is out of the tree, and ends its scripts and handlers.
    pub fn release(&mut self, slot: Slot) {
        let mut child = self.sim.stage.actors.first_child.get(slot);
        while child != NONE {
            let next = self.sim.stage.actors.next.get(child);
            self.release(child);
            child = next;
        }
        self.scripts.stop_script(slot);
        for at in 0..self.scripts.runs.at(slot).len() {
            self.scripts.close(self.scripts.runs.at(slot)[at].frame);
        }
        self.scripts.runs.reset(slot);
        self.sim.free_slot(slot);
    }

    /// Advances the motions that touch only their own actor.
    pub fn sweep_motions(&mut self) {
        self.each_pool(|pool, sim, variables, locals| pool.sweep(sim, variables, locals));
    }

    /// Lets steps such as `bounce` act on where the tick has left their actors.
    pub fn settle_steps(&mut self) {
        self.each_pool(|pool, sim, variables, locals| pool.settle(sim, variables, locals));
    }

    fn each_pool(
        &mut self,
        action: impl Fn(&mut dyn Pool, &mut Simulation, &mut Variables, &mut LocalStore),
    ) {
        for pool in self.scripts.pools.iter_mut().flatten().filter(|pool| !pool.is_empty()) {
            action(&mut **pool, self.sim, self.variables, &mut self.scripts.locals);
        }
    }

    /// Gives a tick, in tree order, to every script that the sweep has not dealt with.
    pub fn run_scripts(&mut self) {
        const DUE: u32 = flag::AWAKE | flag::RUNNING;
        // In most ticks nobody is awake, and this test is much quicker than a walk in tree order.
        let all_flags = self.sim.stage.actors.flags.written().iter().fold(0, |any, flags| any | flags);
        if all_flags & flag::AWAKE == 0 {
            return;
        }
        let scene = self.sim.stage.scene.clone();
        for at in 0..self.sim.stage.order().len() {
            let slot = self.sim.stage.order()[at];
            if self.sim.stage.actors.flags.get(slot) & DUE != DUE {
                continue;
            }
            // A script that has just replaced another begins to move in the next tick.
            let is_replaced = self.sim.stage.actors.is(slot, flag::REPLACED);
            self.sim.stage.actors.mark(slot, flag::AWAKE, is_replaced);
            let script = self.scripts.main.get(slot);
            if script != NONE && !is_replaced {
                self.scripts.main.set(slot, NONE);
                self.perform_main(&scene, slot, |interpreter, place| {
                    interpreter.resume_root(script, place, 1.0)
                });
            }
            self.resume_runs(&scene, slot, 1.0);
        }
    }

    /// Starts an actor's own script afresh, for zero time.
    pub fn start_script(&mut self, slot: Slot) {
        self.scripts.stop_script(slot);
        if let Some(unit) = self.sim.stage.definition(slot).script {
            let scene = self.sim.stage.scene.clone();
            self.perform_main(&scene, slot, |interpreter, place| {
                interpreter.begin_script(scene.code.unit(unit).root(), place)
            });
        }
    }

    fn perform_main(
        &mut self,
        scene: &Scene,
        slot: Slot,
        work: impl FnOnce(&mut Interpreter<'_>, &Place<'_>) -> Result<FrameId, Stop>,
    ) {
        self.sim.budget.begin_run();
        let (frame, spare) = self.perform(scene, slot, true, work);
        self.scripts.main.set(slot, frame);
        self.hand_over(scene, slot, spare);
    }

    /// Gives the script's root frame if it goes on, and the ticks that it had to spare if it was replaced.
    fn perform(
        &mut self,
        scene: &Scene,
        slot: Slot,
        is_main: bool,
        work: impl FnOnce(&mut Interpreter<'_>, &Place<'_>) -> Result<FrameId, Stop>,
    ) -> (FrameId, f64) {
        let mut interpreter = Interpreter {
            sim: self.sim,
            variables: self.variables,
            scripts: self.scripts,
            code: &scene.code,
            vocabulary: &scene.vocabulary,
            is_main,
            polls: false,
            spare: 0.0,
        };
        let outcome = work(&mut interpreter, &Place::root(slot, is_main));
        let Interpreter { polls, spare, .. } = interpreter;
        match outcome {
            Ok(frame) if polls => {
                self.sim.stage.actors.mark(slot, flag::AWAKE, true);
                (frame, 0.0)
            }
            Ok(frame) => (frame, 0.0),
            Err(Stop::Replaced) => (NONE, spare),
            Err(Stop::Return | Stop::Break) => (NONE, 0.0),
            Err(Stop::MoveOn(callee)) => {
                self.scripts.locals.close(callee.locals);
                (NONE, 0.0)
            }
            Err(Stop::Failed(failure)) => {
                self.sim.effects.report(failure);
                (NONE, 0.0)
            }
        }
    }

    /// Starts the scripts that `run` has asked for. That of `own` takes over `spare` ticks.
    fn hand_over(&mut self, scene: &Scene, own: Slot, mut spare: f64) {
        while let Some(handover) = self.scripts.handovers.pop_front() {
            let (slot, node) = (handover.slot, handover.node);
            self.scripts.close(self.scripts.main.get(slot));
            let ticks = if slot == own { spare } else { 0.0 };
            let (frame, left) = self.perform(scene, slot, true, |interpreter, place| {
                interpreter.spare = ticks;
                let frame = interpreter.begin_root(node, handover.locals, place)?;
                if frame == NONE || ticks == 0.0 {
                    Ok(frame)
                } else {
                    interpreter.resume_root(frame, place, ticks)
                }
            });
            if slot == own {
                spare = left;
            }
            self.scripts.main.set(slot, frame);
            self.sim.stage.actors.mark(slot, flag::REPLACED, true);
        }
    }
}
