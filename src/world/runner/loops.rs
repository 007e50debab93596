//! Sequences and loops: one thing after another, until the time is used up.

use super::frames::State;
use super::interpreter::{Interpreter, Place, Stop};
use super::resume::Outcome;
use crate::math::Vec2;
use crate::script::{DataFunction, Expr, Failure, Form, Kind, NodeId, Op, Value, operators, range_length};
use crate::syntax::grammar::Binary;
use crate::world::eval::{FrameId, Local, Scope};
use crate::world::stage::{NONE, flag};

/// What a sequence or loop does next.
enum Next {
    Node(NodeId),
    End,
    /// It is `wait(until=…)`, which has no steps.
    Wait,
}

/// The item for one round of a `for`. `items` is a list, or for a range a vector of its first number and its count,
/// which is negative if it counts down.
#[inline]
pub(super) fn item_of_round(items: &Value, round: u32) -> Option<Value> {
    match *items {
        Value::Vector(Vec2 { x: first, y: count }) => {
            (f64::from(round) < count.abs()).then(|| Value::Number(first + f64::from(round).copysign(count)))
        }
        _ => items.items().get(round as usize).cloned(),
    }
}

impl Interpreter<'_> {
    /// The frame of a loop, before its first round.
    pub(super) fn open_loop(&mut self, id: NodeId, scope: &Scope<'_>) -> Result<FrameId, Failure> {
        let code = self.code;
        let state = match &code.node(id).op {
            Op::Repeat(times, _) => {
                State::Series { next: 0, count: self.evaluator().number(times, Kind::Count, scope)? as u32 }
            }
            Op::Until(..) => State::Until { since: self.sim.events.now() },
            Op::For(each) => {
                let items = self.items(&each.list, scope)?;
                let locals = self.scripts.locals.open(scope.locals, each.local, 1);
                let frame = self.scripts.open(id, State::For { locals, next: 0 });
                self.scripts.locals.keep(frame, items);
                return Ok(frame);
            }
            Op::Each(who, _) => {
                let mut members = self.subjects(who, scope)?;
                members.reverse();
                let frame = self.scripts.open(id, State::Each(self.sim.stage.actors.id(scope.owner)));
                self.scripts.turns.insert(frame, members);
                return Ok(frame);
            }
            _ => State::Series { next: 0, count: NONE },
        };
        Ok(self.scripts.open(id, state))
    }

    /// What a `for` goes through, in the form that [`item_of_round`] reads. A range is counted, and never made.
    pub(super) fn items(&mut self, list: &Expr, scope: &Scope<'_>) -> Result<Value, Failure> {
        if let Form::Binary(Binary::Range, ends) = &list.form {
            let first = self.evaluator().number(&ends[0], Kind::Number, scope)?;
            let last = self.evaluator().number(&ends[1], Kind::Number, scope)?;
            let count = (last - first).abs().floor().min(f64::from(u32::MAX - 1)) + 1.0;
            return Ok(Value::Vector(Vec2::new(first, if last < first { -count } else { count })));
        }
        if let Form::Data(DataFunction::Range, ends) = &list.form
            && let [starts @ .., end] = &ends[..]
            && starts.len() <= 1
        {
            let first =
                starts.first().map_or(Ok(Value::Number(0.0)), |it| self.evaluator().eval(it, scope))?;
            let ends = [first, self.evaluator().eval(end, scope)?];
            let count = range_length(&ends).map_err(|failure| failure.at(list.span))?;
            return Ok(Value::Vector(Vec2::new(ends[0].number()?, count as f64)));
        }
        let items = match self.evaluator().eval(list, scope)? {
            items @ Value::List(_) => items,
            other => {
                let members = operators::members(&other).map_err(|failure| failure.at(list.span))?;
                self.sim.budget.spend(members.len() / 4)?;
                Value::list(members.into_owned())?
            }
        };
        if list.as_constant().is_none() {
            self.evaluator().check_memory(&items)?;
        }
        Ok(items)
    }

    pub(super) fn resume_series(&mut self, id: FrameId, place: &Place<'_>, mut ticks: f64) -> Outcome {
        // Motions have had this tick already, so a condition that ends them leaves no time over.
        if self.is_met(id, place)? {
            return Ok(Some(0.0));
        }
        self.drop_turn_of_the_gone(id, ticks);
        let mut is_first = self.scripts.frame(id).child == NONE;
        loop {
            if self.scripts.frame(id).child != NONE {
                let has_nothing_to_give = ticks == 0.0 && !self.scripts.is_catching_up;
                let left = if has_nothing_to_give { None } else { self.resume_child(id, place, ticks)? };
                let Some(left) = left else { return Ok(None) };
                (ticks, self.spare) = (left, left);
            }
            // Before the first step, the condition has just been tested above.
            if !is_first && self.is_met(id, place)? {
                return Ok(Some(ticks));
            }
            is_first = false;
            let next = match self.next_node(id, &place.scope)? {
                Next::Node(next) => next,
                Next::End => return Ok(Some(ticks)),
                Next::Wait => return Ok(None),
            };
            let child = self.begin(next, &self.inside_frame(id, place))?;
            self.scripts.frame(id).child = child;
        }
    }

    /// Whether this is an `until` whose condition holds.
    #[inline]
    fn is_met(&mut self, id: FrameId, place: &Place<'_>) -> Result<bool, Stop> {
        let frame = &self.scripts.frames[id as usize];
        let State::Until { since } = frame.state else { return Ok(false) };
        let Op::Until(condition, _) = &self.code.node(frame.node).op else { return Ok(false) };
        self.polls = true;
        Ok(self.evaluator().holds(condition, &Scope { since, ..place.scope })?)
    }

    /// In `each`, ends the steps of an actor that has gone in the middle of them.
    fn drop_turn_of_the_gone(&mut self, id: FrameId, ticks: f64) {
        let frame = *self.scripts.frame(id);
        if let State::Each(member) = frame.state
            && frame.child != NONE
            && self.sim.stage.actors.find(member).is_none()
        {
            self.scripts.close(frame.child);
            self.scripts.frame(id).child = NONE;
            self.spare = ticks;
        }
    }

    #[inline]
    fn next_node(&mut self, id: FrameId, scope: &Scope<'_>) -> Result<Next, Failure> {
        let code = self.code;
        let frame = self.scripts.frame(id);
        Ok(match (&code.node(frame.node).op, &mut frame.state) {
            (Op::Sequence(_) | Op::Repeat(..), State::Series { next, count }) if *next >= *count => Next::End,
            (Op::Sequence(members), State::Series { next, .. }) => {
                *next += 1;
                Next::Node(members[*next as usize - 1])
            }
            (Op::Repeat(_, body), State::Series { next, .. }) => {
                *next += 1;
                Next::Node(*body)
            }
            (Op::For(each), State::For { locals, next }) => {
                let (locals, round) = (*locals, *next);
                *next = round.saturating_add(1);
                let Some(item) = item_of_round(self.scripts.locals.kept(id), round) else {
                    return Ok(Next::End);
                };
                self.scripts.locals.put(locals, each.local, Local::Value(item));
                self.sim.budget.allow_long_run();
                Next::Node(each.body)
            }
            (Op::While(condition, body), _) => {
                self.sim.budget.allow_long_run();
                if self.evaluator().holds(condition, scope)? { Next::Node(*body) } else { Next::End }
            }
            (Op::Each(_, body), _) => {
                self.sim.budget.allow_long_run();
                if self.take_turn(id) { Next::Node(*body) } else { Next::End }
            }
            (Op::Forever(body) | Op::Until(_, Some(body)), _) => Next::Node(*body),
            _ => Next::Wait,
        })
    }

    /// Gives an `each` its next actor, if any. Those that have been destroyed since it began have no turn.
    fn take_turn(&mut self, id: FrameId) -> bool {
        let actors = &self.sim.stage.actors;
        while let Some(member) = self.scripts.turns.get_mut(&id).and_then(|members| members.pop()) {
            let is_there = |slot| {
                actors.is(slot, flag::PRESENT) || actors.lineage(slot).all(|it| !actors.is(it, flag::DOOMED))
            };
            if actors.find(member).is_some_and(is_there) {
                self.scripts.frame(id).state = State::Each(member);
                return true;
            }
        }
        false
    }
}
