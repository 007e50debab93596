//! Gives time to the frames of a script, and passes what one step leaves over to the next.

use super::frames::State;
use super::interpreter::{Interpreter, Place, Stop};
use crate::script::{NodeId, Op};
use crate::world::eval::{Evaluator, FrameId, Occasion, Scope};
use crate::world::stage::NONE;

/// The ticks left over by a frame that has ended; nothing while it goes on.
pub type Outcome = Result<Option<f64>, Stop>;

impl Interpreter<'_> {
    /// Gives the frame back if it goes on, else [`NONE`].
    pub(super) fn resume_root(
        &mut self,
        frame: FrameId,
        place: &Place<'_>,
        ticks: f64,
    ) -> Result<FrameId, Stop> {
        let began = self.sim.budget.begin_charge();
        let node = if began.is_some() { self.scripts.frame(frame).node } else { NONE };
        let outcome = self.resume(frame, place, ticks);
        self.sim.budget.charge(began, || self.code.node(node).span);
        Ok(if outcome?.is_some() { NONE } else { frame })
    }

    /// Lets `ticks` pass. A frame that ends or fails is closed.
    pub(super) fn resume(&mut self, id: FrameId, place: &Place<'_>, ticks: f64) -> Outcome {
        let frame = *self.scripts.frame(id);
        let outcome = match frame.state {
            State::Step { .. } | State::Rhai { .. } if self.scripts.is_catching_up => {
                self.polls = true;
                Ok(None)
            }
            State::Step { step, entry, is_driven, .. } => {
                self.polls |= is_driven;
                let mut evaluator =
                    Evaluator { sim: self.sim, variables: self.variables, locals: &mut self.scripts.locals };
                let pool = self.scripts.pools[usize::from(step)].as_mut();
                pool.map_or(Ok(None), |pool| pool.resume(entry, &mut evaluator, ticks)).map_err(Stop::Failed)
            }
            State::Series { .. } | State::Until { .. } | State::For { .. } | State::Each(_) => {
                match self.resume_series(id, place, ticks) {
                    Err(Stop::Break) if self.code.node(frame.node).op.is_loop() => {
                        Ok(Some(self.left_of(ticks)))
                    }
                    outcome => outcome,
                }
            }
            State::Rhai { .. } => self.resume_rhai(id, place),
            State::Group => self.resume_group(id, place, ticks),
            State::With(subject) if self.sim.stage.actors.find(subject).is_none() => Ok(Some(ticks)),
            State::With(_) | State::Block(_) => self.resume_child(id, place, ticks),
            State::Root(_) => self.resume_call(id, place, ticks),
            State::Call { body, .. } => {
                let began = self.sim.budget.begin_charge();
                let outcome = self.resume_call(id, place, ticks);
                self.sim.budget.charge(began, || self.code.node(body).span);
                outcome
            }
            State::Waiting => self.resume_waiting(id, place, ticks),
            State::Free | State::Over => Ok(Some(ticks)),
        };
        if !matches!(outcome, Ok(None)) {
            self.scripts.close(id);
        }
        outcome.map_err(|stop| self.located(stop, frame.node))
    }

    /// What is left of the ticks that a frame was given, when a `Stop` has come out of it.
    pub(super) fn left_of(&self, ticks: f64) -> f64 {
        self.spare.min(ticks)
    }

    /// The place of what runs inside a node that is in this state, and is not a group.
    #[inline]
    pub(super) fn inside<'p>(&self, node: NodeId, state: State, place: &Place<'p>) -> Place<'p> {
        let scope = place.scope;
        let in_loop = |scope| Place { scope, stretches: false, ..place.deeper() };
        match state {
            State::Root(locals) => {
                let Occasion { index, other, normal } = self.scripts.locals.occasion(locals);
                Place { scope: Scope { locals, index, other, normal, ..scope }, ..place.deeper() }
            }
            State::Call { locals, .. } => place.in_call(locals),
            State::Block(locals) => place.with_locals(locals),
            State::Waiting => *place,
            State::With(subject) => {
                Place { scope: Scope { subject: subject.slot, ..scope }, is_driven: true, ..place.deeper() }
            }
            State::Each(member) => {
                let (owner, me, subject) = (member.slot, member.slot, member.slot);
                Place { is_driven: true, ..in_loop(Scope { owner, me, subject, index: NONE, ..scope }) }
            }
            State::For { locals, .. } => in_loop(Scope { locals, ..scope }),
            State::Series { next, count } => match self.code.node(node).op {
                Op::Sequence(_) => Place { stretches: place.stretches && next == count, ..place.deeper() },
                Op::Repeat(..) => in_loop(Scope { index: next - 1, ..scope }),
                _ => in_loop(scope),
            },
            _ => in_loop(scope),
        }
    }

    #[inline]
    pub(super) fn inside_frame<'p>(&self, id: FrameId, place: &Place<'p>) -> Place<'p> {
        let frame = &self.scripts.frames[id as usize];
        self.inside(frame.node, frame.state, place)
    }

    pub(super) fn resume_child(&mut self, id: FrameId, place: &Place<'_>, ticks: f64) -> Outcome {
        let child = std::mem::replace(&mut self.scripts.frame(id).child, NONE);
        if child == NONE {
            return Ok(Some(ticks));
        }
        let outcome = self.resume(child, &self.inside_frame(id, place), ticks)?;
        if outcome.is_none() {
            self.scripts.frame(id).child = child;
        }
        Ok(outcome)
    }

    /// Begins a node that has waited for its actor to run. From then on the frame only holds that of the node.
    fn resume_waiting(&mut self, id: FrameId, place: &Place<'_>, ticks: f64) -> Outcome {
        if self.scripts.frame(id).child == NONE {
            let node = self.scripts.frame(id).node;
            let outcome = self.begin(node, place);
            if let Err(Stop::Break | Stop::Return | Stop::MoveOn(_)) = outcome {
                self.spare = ticks;
            }
            let child = outcome?;
            self.scripts.frame(id).child = child;
            if child != NONE && ticks == 0.0 {
                return Ok(None);
            }
        }
        self.resume_child(id, place, ticks)
    }
}
