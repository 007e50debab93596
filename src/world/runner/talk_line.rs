//! Runs the steps of a talk's lines, whose frames belong to the talk and not to an actor.
//!
//! They are all driven, so that they go on while their actor is paused.

use super::Runner;
use super::interpreter::{Interpreter, Place, Stop};
use crate::script::talk::MOST_TALK_LOCALS;
use crate::script::{Failure, NodeId, Value};
use crate::world::eval::{FrameId, Scope};
use crate::world::stage::{NONE, Slot};

/// A time too short to move anything, in which a script can find that a step of its has ended.
pub const AN_INSTANT: f64 = f64::MIN_POSITIVE;

/// What a line's steps have come to.
pub enum LineOutcome {
    GoesOn(FrameId),
    Ended,
    /// `return` has ended the talk.
    Returned,
    Failed(Failure),
}

impl Runner<'_> {
    /// Locals for a talk, until [`Scripts::close_talk_locals`](super::Scripts::close_talk_locals).
    pub fn open_talk_locals(&mut self, values: Vec<Value>) -> u32 {
        let locals = self.scripts.locals.open(NONE, 0, MOST_TALK_LOCALS);
        self.set_talk_values(locals, 0, values);
        locals
    }

    /// The first so many of a talk's locals.
    pub fn talk_values(&self, locals: u32, count: usize) -> Vec<Value> {
        (0..count).map(|at| self.scripts.locals.parameter(locals, at)).collect()
    }

    pub fn set_talk_values(&mut self, locals: u32, first: usize, values: Vec<Value>) {
        for (at, value) in (first..).zip(values) {
            *self.scripts.locals.parameter_mut(locals, at) = value;
        }
    }

    pub fn begin_line(&mut self, node: NodeId, scope: Scope<'static>) -> LineOutcome {
        self.work_on_line(scope, |interpreter, place| interpreter.begin(node, place))
    }

    pub fn resume_line(&mut self, frame: FrameId, scope: Scope<'static>, ticks: f64) -> LineOutcome {
        self.work_on_line(scope, |interpreter, place| interpreter.resume_root(frame, place, ticks))
    }

    fn work_on_line(
        &mut self,
        scope: Scope<'static>,
        work: impl FnOnce(&mut Interpreter<'_>, &Place<'_>) -> Result<FrameId, Stop>,
    ) -> LineOutcome {
        let (scene, mut outcome) = (self.sim.stage.scene.clone(), LineOutcome::Ended);
        self.perform(&scene, scope.owner, false, |interpreter, place| {
            outcome = match work(interpreter, &Place { scope, is_driven: true, ..*place }) {
                Ok(NONE) => LineOutcome::Ended,
                Ok(frame) => LineOutcome::GoesOn(frame),
                Err(Stop::Failed(failure)) => LineOutcome::Failed(failure),
                Err(_) => LineOutcome::Returned,
            };
            Ok(NONE)
        });
        outcome
    }

    /// Starts the scripts that a line's `run` has asked for. They are no part of the talk.
    pub fn hand_over_from_line(&mut self) {
        self.hand_over(&self.sim.stage.scene.clone(), NONE, 0.0);
    }

    /// Lets the script or handler that holds a frame go on now, even if its actor is paused or inactive.
    pub fn wake(&mut self, slot: Slot, frame: FrameId) {
        let scene = self.sim.stage.scene.clone();
        let holds = |root: FrameId| {
            let mut frames = Vec::new();
            self.scripts.tree(root, &mut frames);
            frames.contains(&frame)
        };
        let script = self.scripts.main.get(slot);
        if holds(script) {
            self.scripts.main.set(slot, NONE);
            self.perform_main(&scene, slot, |interpreter, place| {
                interpreter.resume_root(script, place, AN_INSTANT)
            });
        } else if let Some(at) = self.scripts.runs.at(slot).iter().position(|run| holds(run.frame)) {
            let root = self.scripts.runs.at(slot)[at].frame;
            self.sim.budget.begin_run();
            let (root, _) = self.perform(&scene, slot, false, |interpreter, place| {
                interpreter.resume_root(root, place, AN_INSTANT)
            });
            let runs = self.scripts.runs.at_mut(slot);
            runs[at].frame = root;
            runs.retain(|run| run.frame != NONE);
            self.hand_over(&scene, NONE, 0.0);
        }
    }
}

impl super::Scripts {
    pub fn close_talk_locals(&mut self, locals: u32) {
        self.locals.close(locals);
    }

    pub fn close_line(&mut self, frame: FrameId) {
        self.close(frame);
    }

    /// Moves a line's frames to an edited scene's code. If that fails, the caller must close them.
    pub fn relink_line(&mut self, frame: FrameId, find: &dyn Fn(NodeId) -> Option<NodeId>) -> bool {
        !self.holds_scripts(frame) && self.relink(frame, find)
    }
}
