//! Begins the nodes of a script. No time passes here: commands happen, and the rest gets a frame.

use super::frames::{Handover, State};
use super::interpreter::{Interpreter, Place, Stop};
use crate::script::{Code, Expr, Failure, Kind, Length, MOST_NESTING, NodeId, Op, StepId, Value};
use crate::world::eval::{Evaluator, FrameId, Location, Scope};
use crate::world::stage::NONE;
use crate::world::step::{Context, Placing, Start};

/// How deep frames may nest in all, which bounds the runner's own stack.
const MOST_DEPTH: u16 = 256;

impl Interpreter<'_> {
    /// Gives the node's frame, or [`NONE`] if it is over already. A failure leaves no frame behind.
    pub(super) fn begin(&mut self, id: NodeId, place: &Place<'_>) -> Result<FrameId, Stop> {
        self.begin_op(id, place).map_err(|stop| self.located(stop, id))
    }

    pub(super) fn located(&self, stop: Stop, node: NodeId) -> Stop {
        match stop {
            Stop::Failed(failure) => Stop::Failed(failure.at(self.code.node(node).span)),
            replaced => replaced,
        }
    }

    fn begin_op(&mut self, id: NodeId, place: &Place<'_>) -> Result<FrameId, Stop> {
        self.check_limits(place)?;
        let (code, scope) = (self.code, &place.scope);
        let state = match &code.node(id).op {
            Op::Nothing => return Ok(NONE),
            Op::Step(step, arguments) => return Ok(self.begin_step(id, *step, arguments, place)?),
            Op::Call(script, arguments) => return self.begin_call(id, *script, arguments, place),
            Op::Rhai(_, arguments) => return self.begin_rhai(id, arguments, place),
            Op::Together(members) => return self.begin_group(id, members, place),
            Op::With(who, body) => return self.begin_with(id, who, *body, place),
            Op::If(condition, then, otherwise) => {
                let branch = if self.evaluator().holds(condition, scope)? { Some(*then) } else { *otherwise };
                return branch.map_or(Ok(NONE), |branch| {
                    self.begin(branch, &Place { depth: place.depth + 1, ..*place })
                });
            }
            Op::OneOf(choices) => {
                let choice = choices[(self.evaluator().random_in(scope) * choices.len() as f64) as usize];
                return self.begin(choice, &Place { depth: place.depth + 1, ..*place });
            }
            Op::Set(changes) => return Ok(self.set(changes, scope).map(|()| NONE)?),
            Op::Spawn(spawn) => return Ok(self.spawner().spawn(spawn, scope).map(|_| NONE)?),
            Op::Run(body) => return self.run(*body, scope),
            Op::Sequence(members) => State::Series { next: 0, count: members.len() as u32 },
            Op::Repeat(times, _) => {
                State::Series { next: 0, count: self.evaluator().number(times, Kind::Count, scope)? as u32 }
            }
            Op::Forever(_) => State::Series { next: 0, count: NONE },
            Op::Until(..) => State::Until { since: self.sim.events.now() },
        };
        let frame = self.scripts.open(id, state);
        Ok(if self.resume(frame, place, 0.0)?.is_some() { NONE } else { frame })
    }

    #[inline]
    fn check_limits(&mut self, place: &Place<'_>) -> Result<(), Failure> {
        if place.depth > MOST_DEPTH || usize::from(place.calls) > MOST_NESTING {
            let message = format!("script calls nest deeper than the limit of {MOST_NESTING}");
            return Err(Failure::new(
                message,
                "loop with `forever(…)`, or go on to the next script with `run(…)`",
            ));
        }
        if self.scripts.len() > Code::MOST_UNDER_WAY {
            self.sim.budget.note_too_many_steps();
            return Err(Failure::too_many_steps());
        }
        self.sim.budget.spend(1)
    }

    fn set(&mut self, changes: &[(Expr, Expr)], scope: &Scope<'_>) -> Result<(), Failure> {
        for (place, expr) in changes {
            let (value, location) =
                (self.evaluator().eval(expr, scope)?, self.evaluator().locate(place, scope)?);
            self.evaluator().store(location, value, expr.span).map_err(|failure| failure.at(expr.span))?;
        }
        Ok(())
    }

    pub(super) fn run(&mut self, body: NodeId, scope: &Scope<'_>) -> Result<FrameId, Stop> {
        let scripts = &mut self.scripts;
        let locals = scripts.locals.open(scope.index, scope.other, scope.normal);
        for at in 0..scripts.locals.parameters(scope.locals).len() {
            let value = scripts.locals.parameter(scope.locals, at);
            scripts.locals.get_mut(locals).parameters.push(value);
        }
        scripts.handovers.push_back(Handover { slot: scope.subject, node: body, locals });
        if self.is_main && scope.subject == scope.owner { Err(Stop::Replaced) } else { Ok(NONE) }
    }

    fn begin_step(
        &mut self,
        id: NodeId,
        step: StepId,
        arguments: &[Option<Expr>],
        place: &Place<'_>,
    ) -> Result<FrameId, Failure> {
        let declaration = &self.vocabulary.steps[usize::from(step)];
        let scope = &place.scope;
        let mut values = smallvec::SmallVec::<[Value; 8]>::new();
        let mut location: Option<Location> = None;
        for (parameter, argument) in declaration.parameters.iter().zip(arguments) {
            values.push(match (argument, parameter.kind) {
                (None, _) => Value::None,
                (Some(expr), Kind::Place) => {
                    location = Some(self.evaluator().locate(expr, scope)?);
                    Value::None
                }
                (Some(expr), kind) => match (expr.as_constant(), self.evaluator().eval(expr, scope)?) {
                    (None, value) if !parameter.rest => {
                        kind.coerce(value).map_err(|failure| failure.at(expr.span))?
                    }
                    (_, value) => value,
                },
            });
        }
        values.iter().try_for_each(|value| self.evaluator().check_memory(value))?;
        let node = self.code.node(id);
        let is_driven = place.is_driven || declaration.ordered;
        let frame = self.scripts.open(id, State::Group);
        let placing = Placing { frame, length: node.length, stretches: place.stretches, is_driven };
        self.sim.animation.begin_step(self.spare);
        let mut evaluator =
            Evaluator { sim: self.sim, variables: self.variables, locals: &mut self.scripts.locals };
        let context = Context::new(&mut evaluator, scope.subject, frame);
        let mut start = Start {
            context,
            declaration,
            arguments: &values,
            written: arguments,
            location,
            owner: scope.owner,
            span: node.span,
            length: None,
        };
        let pool = self.scripts.pools[usize::from(step)].as_mut();
        let outcome = pool.map_or(Ok(None), |pool| pool.start(&mut start, &placing));
        self.sim.animation.end_step();
        let Ok(Some(entry)) = outcome else {
            self.scripts.close(frame);
            return outcome.map(|_| NONE);
        };
        self.scripts.frame(frame).state = State::Step { step, entry, is_driven };
        self.polls |= is_driven;
        Ok(frame)
    }

    fn begin_call(
        &mut self,
        id: NodeId,
        script: usize,
        arguments: &[Option<Expr>],
        place: &Place<'_>,
    ) -> Result<FrameId, Stop> {
        let (script, scope) = (&self.code.scripts[script], &place.scope);
        let locals = self.scripts.locals.open(scope.index, scope.other, scope.normal);
        for (argument, (_, default)) in arguments.iter().zip(&script.parameters) {
            let value = match (argument, default) {
                (Some(argument), _) => self.evaluator().eval(argument, scope),
                (None, Some(default)) => self.evaluator().eval(default, &Scope { locals, ..*scope }),
                (None, None) => Ok(Value::None),
            };
            let value = value.and_then(|value| self.evaluator().check_memory(&value).map(|()| value));
            let value = value.inspect_err(|_| self.scripts.locals.close(locals))?;
            self.scripts.locals.get_mut(locals).parameters.push(value);
        }
        self.begin_scope(id, self.code.unit(script.unit).root(), locals, place)
    }

    /// Begins `body` inside a frame that owns these locals.
    pub(super) fn begin_scope(
        &mut self,
        id: NodeId,
        body: NodeId,
        locals: u32,
        place: &Place<'_>,
    ) -> Result<FrameId, Stop> {
        let frame = self.scripts.open(id, State::Scope(locals));
        let child = self.begin(body, &self.inside(frame, place));
        self.adopt(frame, child)
    }

    /// Keeps a frame if something is under way inside it.
    fn adopt(&mut self, frame: FrameId, child: Result<FrameId, Stop>) -> Result<FrameId, Stop> {
        match child {
            Ok(child) if child != NONE => {
                self.scripts.frame(frame).child = child;
                Ok(frame)
            }
            over => {
                self.scripts.close(frame);
                over
            }
        }
    }

    fn begin_group(&mut self, id: NodeId, members: &[NodeId], place: &Place<'_>) -> Result<FrameId, Stop> {
        let has_leader = self.code.node(id).length >= Length::OpenEnded;
        self.begin_members(id, members.len(), |interpreter, frame, at| {
            let follows = has_leader
                && matches!(interpreter.code.node(members[at]).length, Length::Open | Length::Endless);
            Ok((interpreter.begin(members[at], &interpreter.member(frame, follows, place))?, follows))
        })
    }

    fn begin_with(
        &mut self,
        id: NodeId,
        who: &Expr,
        body: NodeId,
        place: &Place<'_>,
    ) -> Result<FrameId, Stop> {
        let subjects = self
            .evaluator()
            .eval(who, &place.scope)
            .and_then(|who| self.sim.stage.subjects(&mut self.sim.budget, place.scope.owner, &who))
            .map_err(|failure| failure.at(who.span))?;
        self.begin_members(id, subjects.len(), |interpreter, group, at| {
            let frame = interpreter.scripts.open(id, State::With(subjects[at]));
            let child =
                interpreter.begin(body, &interpreter.inside(frame, &interpreter.member(group, false, place)));
            Ok((interpreter.adopt(frame, child)?, false))
        })
    }

    /// Begins each of `count` members in order. `each` gives its frame and whether it only follows.
    fn begin_members(
        &mut self,
        id: NodeId,
        count: usize,
        mut each: impl FnMut(&mut Self, FrameId, usize) -> Result<(FrameId, bool), Stop>,
    ) -> Result<FrameId, Stop> {
        // A group that fails gives its frames back. Each of a crowd would fill them again, only to fail as well.
        if count > 1 && self.sim.budget.had_too_many_steps() {
            return Err(Failure::too_many_steps().into());
        }
        let group = self.scripts.open(id, State::Group);
        let (mut last, mut goes_on) = (NONE, false);
        for at in 0..count {
            let (member, follows) = each(self, group, at).inspect_err(|_| self.scripts.close(group))?;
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
}
