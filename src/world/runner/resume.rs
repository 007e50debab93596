//! Gives time to the frames of a script, and passes what one step leaves over to the next.

use super::frames::State;
use super::interpreter::{Interpreter, Place, Stop};
use crate::script::{Length, NodeId, Op};
use crate::world::eval::{Evaluator, FrameId, Scope};
use crate::world::stage::NONE;

/// The ticks left over by a frame that has ended; nothing while it goes on.
type Outcome = Result<Option<f64>, Stop>;

impl Interpreter<'_> {
    /// Gives the frame back if it goes on, else [`NONE`].
    pub(super) fn resume_root(
        &mut self,
        frame: FrameId,
        place: &Place<'_>,
        ticks: f64,
    ) -> Result<FrameId, Stop> {
        Ok(if self.resume(frame, place, ticks)?.is_some() { NONE } else { frame })
    }

    /// Lets `ticks` pass. A frame that ends or fails is closed.
    pub(super) fn resume(&mut self, id: FrameId, place: &Place<'_>, ticks: f64) -> Outcome {
        let frame = *self.scripts.frame(id);
        let outcome = match frame.state {
            State::Step { step, entry, is_driven } => {
                self.polls |= is_driven;
                let mut evaluator =
                    Evaluator { sim: self.sim, variables: self.variables, locals: &mut self.scripts.locals };
                let pool = self.scripts.pools[usize::from(step)].as_mut();
                pool.map_or(Ok(None), |pool| pool.resume(entry, &mut evaluator, ticks)).map_err(Stop::Failed)
            }
            State::Series { .. } | State::Until { .. } => self.series(id, place, ticks),
            State::Rhai { .. } => self.resume_rhai(id, place),
            State::Group => self.group(id, place, ticks),
            State::With(subject) if self.sim.stage.actors.find(subject).is_none() => Ok(Some(ticks)),
            State::Scope(_) if frame.child == NONE => self.begin_late(id, place, ticks),
            State::With(_) | State::Scope(_) => self.resume_child(id, place, ticks),
            State::Free => Ok(Some(ticks)),
        };
        if !matches!(outcome, Ok(None)) {
            self.scripts.close(id);
        }
        outcome.map_err(|stop| self.located(stop, frame.node))
    }

    /// The place of what runs inside a frame that is not a group.
    pub(super) fn inside<'p>(&self, id: FrameId, place: &Place<'p>) -> Place<'p> {
        let frame = &self.scripts.frames[id as usize];
        let (scope, op) = (place.scope, &self.code.node(frame.node).op);
        let place = Place { depth: place.depth + 1, ..*place };
        match (frame.state, op) {
            (State::Scope(locals), _) => {
                // The root of a handler or of what `run` started is no call, whatever its node is.
                let calls = place.calls + u16::from(place.depth > 1);
                Place { scope: scope.within(locals, self.scripts.locals.get(locals)), calls, ..place }
            }
            (State::With(subject), _) => {
                Place { scope: Scope { subject: subject.slot, ..scope }, is_driven: true, ..place }
            }
            (State::Series { next, count }, Op::Sequence(_)) => {
                Place { stretches: place.stretches && next == count, ..place }
            }
            (State::Series { next, .. }, Op::Repeat(..)) => {
                Place { scope: Scope { index: next - 1, ..scope }, stretches: false, ..place }
            }
            _ => Place { stretches: false, ..place },
        }
    }

    /// The place of a member of a group.
    pub(super) fn member<'p>(&self, group: FrameId, follows: bool, place: &Place<'p>) -> Place<'p> {
        let node = self.code.node(self.scripts.frames[group as usize].node);
        let passes_end = node.length != Length::Bounded && !matches!(node.op, Op::With(..));
        Place {
            stretches: follows || place.stretches && passes_end,
            is_driven: place.is_driven || follows,
            depth: place.depth + 1,
            ..*place
        }
    }

    fn resume_child(&mut self, id: FrameId, place: &Place<'_>, ticks: f64) -> Outcome {
        let child = std::mem::replace(&mut self.scripts.frame(id).child, NONE);
        let outcome = self.resume(child, &self.inside(id, place), ticks)?;
        if outcome.is_none() {
            self.scripts.frame(id).child = child;
        }
        Ok(outcome)
    }

    /// Begins a script that has waited for its actor to run.
    fn begin_late(&mut self, id: FrameId, place: &Place<'_>, ticks: f64) -> Outcome {
        let node = self.scripts.frame(id).node;
        let child = self.begin(node, &self.inside(id, place))?;
        self.scripts.frame(id).child = child;
        if child == NONE { Ok(Some(ticks)) } else { self.resume_child(id, place, ticks) }
    }

    /// A sequence or a loop: one thing after another, until the time is used up.
    fn series(&mut self, id: FrameId, place: &Place<'_>, mut ticks: f64) -> Outcome {
        // Motions have had this tick already, so a condition that ends them leaves no time over.
        if self.is_met(id, place)? {
            return Ok(Some(0.0));
        }
        let mut is_first = self.scripts.frame(id).child == NONE;
        loop {
            if self.scripts.frame(id).child != NONE {
                let left = if ticks == 0.0 { None } else { self.resume_child(id, place, ticks)? };
                let Some(left) = left else { return Ok(None) };
                (ticks, self.spare) = (left, left);
            }
            // Before the first step, the condition has just been tested above.
            if !is_first && self.is_met(id, place)? {
                return Ok(Some(ticks));
            }
            is_first = false;
            let next = match self.next_node(id) {
                Next::Node(next) => next,
                Next::End => return Ok(Some(ticks)),
                Next::Wait => return Ok(None),
            };
            let child = self.begin(next, &self.inside(id, place))?;
            self.scripts.frame(id).child = child;
        }
    }

    /// Whether this is an `until` whose condition holds.
    fn is_met(&mut self, id: FrameId, place: &Place<'_>) -> Result<bool, Stop> {
        let frame = *self.scripts.frame(id);
        let (State::Until { since }, Op::Until(condition, _)) = (frame.state, &self.code.node(frame.node).op)
        else {
            return Ok(false);
        };
        self.polls = true;
        Ok(self.evaluator().holds(condition, &Scope { since, ..place.scope })?)
    }

    fn next_node(&mut self, id: FrameId) -> Next {
        let frame = self.scripts.frame(id);
        let op = &self.code.node(frame.node).op;
        let mut round = 0;
        if let State::Series { next, count } = &mut frame.state
            && !matches!(op, Op::Forever(_))
        {
            if next == count {
                return Next::End;
            }
            round = *next;
            *next += 1;
        }
        match op {
            Op::Sequence(members) => Next::Node(members[round as usize]),
            Op::Repeat(_, body) | Op::Forever(body) | Op::Until(_, Some(body)) => Next::Node(*body),
            _ => Next::Wait,
        }
    }

    /// The leaders go first; the followers get as much time as those have used.
    fn group(&mut self, id: FrameId, place: &Place<'_>, ticks: f64) -> Outcome {
        let left = self.members(id, false, place, ticks)?;
        let used = ticks - left.unwrap_or(0.0);
        if used > 0.0 {
            self.members(id, true, place, used)?;
        }
        Ok(left)
    }

    /// Resumes a group's followers or its leaders. Gives the least time left over if all have ended.
    fn members(&mut self, id: FrameId, follows: bool, place: &Place<'_>, ticks: f64) -> Outcome {
        let inner = self.member(id, follows, place);
        let (mut previous, mut member, mut least) = (NONE, self.scripts.frame(id).child, Some(ticks));
        while member != NONE {
            let frame = *self.scripts.frame(member);
            let outcome =
                if frame.follows == follows { self.resume(member, &inner, ticks) } else { Ok(None) };
            if matches!(outcome, Ok(None)) {
                previous = member;
            } else if previous == NONE {
                self.scripts.frame(id).child = frame.next;
            } else {
                self.scripts.frame(previous).next = frame.next;
            }
            if frame.follows == follows {
                least = outcome?.zip(least).map(|(left, least)| left.min(least));
            }
            member = frame.next;
        }
        Ok(least)
    }
}

/// What a sequence or loop does next.
enum Next {
    Node(NodeId),
    End,
    /// It is `wait(until=…)`, which has no steps.
    Wait,
}
