//! Steps that run at the same time: the members of a `+` group, and those of `with`.

use super::frames::State;
use super::interpreter::{Interpreter, Place, Stop};
use super::resume::Outcome;
use crate::script::{Expr, Failure, Length, NodeId, Op};
use crate::world::eval::{FrameId, Local, Scope};
use crate::world::stage::{NONE, Subjects};

impl Interpreter<'_> {
    pub(super) fn begin_group(
        &mut self,
        id: NodeId,
        members: &[NodeId],
        place: &Place<'_>,
    ) -> Result<FrameId, Stop> {
        let has_leader = self.has_leader(members, &place.scope);
        self.begin_members(id, members.len(), |interpreter, at| {
            let follows = has_leader && interpreter.may_follow(members[at], &place.scope);
            Ok((interpreter.begin(members[at], &interpreter.member(id, follows, place))?, follows))
        })
    }

    /// Whether a group has a member that ends by itself.
    pub(super) fn has_leader(&self, members: &[NodeId], scope: &Scope<'_>) -> bool {
        members.iter().any(|&member| self.length_of(member, scope) >= Length::OpenEnded)
    }

    pub(super) fn may_follow(&self, member: NodeId, scope: &Scope<'_>) -> bool {
        matches!(self.length_of(member, scope), Length::Open | Length::Endless)
    }

    /// A parameter that stands as a step lasts as long as the script that was given for it.
    #[inline]
    fn length_of(&self, id: NodeId, scope: &Scope<'_>) -> Length {
        let node = self.code.node(id);
        if let Op::Perform(at) = node.op
            && let Local::Script(script) = self.scripts.locals.local(scope.locals, at)
        {
            return self.code.node(script.node).length;
        }
        node.length
    }

    /// The actors that the `who` of `with` or `each` means.
    pub(super) fn subjects(&mut self, who: &Expr, scope: &Scope<'_>) -> Result<Subjects, Failure> {
        self.evaluator()
            .eval(who, scope)
            .and_then(|who| self.sim.stage.subjects(&mut self.sim.budget, scope.owner, &who))
            .map_err(|failure| failure.at(who.span))
    }

    pub(super) fn begin_with(
        &mut self,
        id: NodeId,
        who: &Expr,
        body: NodeId,
        place: &Place<'_>,
    ) -> Result<FrameId, Stop> {
        let subjects = self.subjects(who, &place.scope)?;
        self.begin_members(id, subjects.len(), |interpreter, at| {
            let state = State::With(subjects[at]);
            let inside = interpreter.inside(id, state, &interpreter.member(id, false, place));
            let child = interpreter.begin(body, &inside)?;
            Ok((if child == NONE { NONE } else { interpreter.scripts.open_round(id, state, child) }, false))
        })
    }

    /// Begins each of `count` members in order. `each` gives its frame and whether it only follows.
    fn begin_members(
        &mut self,
        id: NodeId,
        count: usize,
        mut each: impl FnMut(&mut Self, usize) -> Result<(FrameId, bool), Stop>,
    ) -> Result<FrameId, Stop> {
        // A group that fails gives its frames back. Each of a crowd would fill them again, only to fail as well.
        if count > 1 && self.sim.budget.had_too_many_steps() {
            return Err(Failure::too_many_steps().into());
        }
        let group = self.scripts.open(id, State::Group);
        let (mut last, mut goes_on) = (NONE, false);
        for at in 0..count {
            let (member, follows) = each(self, at).inspect_err(|_| self.scripts.close(group))?;
            if member == NONE {
                continue;
            }
            let scripts = &mut self.scripts;
            scripts.frame(member).follows = follows;
            if last == NONE {
                scripts.frame(group).child = member
            } else {
                scripts.frame(last).next = member
            }
            last = member;
            goes_on |= !follows;
        }
        if !goes_on {
            self.scripts.close(group);
        }
        Ok(if goes_on { group } else { NONE })
    }

    /// The place of a member of a group.
    pub(super) fn member<'p>(&self, group: NodeId, follows: bool, place: &Place<'p>) -> Place<'p> {
        let node = self.code.node(group);
        let passes_end = node.length != Length::Bounded && !matches!(node.op, Op::With(..));
        Place {
            stretches: follows || place.stretches && passes_end,
            is_driven: place.is_driven || follows,
            depth: place.depth + 1,
            ..*place
        }
    }

    /// The leaders go first; the followers get as much time as those have used.
    pub(super) fn resume_group(&mut self, id: FrameId, place: &Place<'_>, ticks: f64) -> Outcome {
        let left = self.members(id, false, place, ticks)?;
        let used = ticks - left.unwrap_or(0.0);
        if used > 0.0 || self.scripts.is_catching_up && left.is_none() {
            self.members(id, true, place, used)?;
        }
        Ok(left)
    }

    /// Resumes a group's followers or its leaders. Gives the least time left over if all have ended.
    fn members(&mut self, id: FrameId, follows: bool, place: &Place<'_>, ticks: f64) -> Outcome {
        let inner = self.member(self.scripts.frames[id as usize].node, follows, place);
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
