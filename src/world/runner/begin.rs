//! Begins the nodes of a script. No time passes here: commands happen, and the rest gets a frame.

use super::frames::{Handover, State};
use super::interpreter::{Interpreter, Place, Stop};
use crate::script::{
    Block, Code, Expr, Failure, Kind, Length, MOST_NESTING, Match, NodeId, Op, StepId, Value,
};
use crate::world::eval::{Evaluator, FrameId, Local, Location, Occasion, Scope};
use crate::world::stage::NONE;
use crate::world::step::{Context, Placing, Start};

/// How deep frames may nest in all, which bounds the runner's own stack.
const MOST_DEPTH: u16 = 400;

impl Interpreter<'_> {
    /// Gives the node's frame, or [`NONE`] if it is over already. A failure leaves no frame behind.
    pub(super) fn begin(&mut self, id: NodeId, place: &Place<'_>) -> Result<FrameId, Stop> {
        self.begin_op(id, place).map_err(|stop| self.located(stop, id))
    }

    pub(super) fn located(&self, stop: Stop, node: NodeId) -> Stop {
        match stop {
            Stop::Failed(failure) => Stop::Failed(failure.at(self.code.node(node).span)),
            other => other,
        }
    }

    fn begin_op(&mut self, id: NodeId, place: &Place<'_>) -> Result<FrameId, Stop> {
        self.check_limits(place)?;
        let (code, scope) = (self.code, &place.scope);
        match &code.node(id).op {
            Op::Nothing | Op::Argument(_) => Ok(NONE),
            Op::Step(step, arguments) => Ok(self.begin_step(id, *step, arguments, place)?),
            Op::Call(..) | Op::Perform(_) => self.begin_call(id, place),
            Op::Rhai(_, arguments) => self.begin_rhai(id, arguments, place),
            Op::Sequence(members) => self.begin_sequence(id, members, place),
            Op::Together(members) => self.begin_group(id, members, place),
            Op::With(who, body) => self.begin_with(id, who, *body, place),
            Op::If(condition, then, otherwise) => {
                let branch = if self.evaluator().holds(condition, scope)? { Some(*then) } else { *otherwise };
                branch.map_or(Ok(NONE), |branch| self.begin(branch, &place.deeper()))
            }
            Op::Match(cases) => {
                let branch = self.choose_case(cases, scope)?;
                branch.map_or(Ok(NONE), |branch| self.begin(branch, &place.deeper()))
            }
            Op::OneOf(choices) => {
                let choice = choices[(self.evaluator().random_in(scope) * choices.len() as f64) as usize];
                self.begin(choice, &place.deeper())
            }
            Op::Block(block) => self.begin_block(id, block, place),
            Op::Let(values) => {
                Ok(values.iter().try_for_each(|(at, value)| self.bind(*at, value, scope)).map(|()| NONE)?)
            }
            Op::Set(changes) => Ok(self.evaluator().set(changes, scope).map(|()| NONE)?),
            Op::Spawn(spawn) => Ok(self.spawner().spawn(spawn, scope).map(|_| NONE)?),
            Op::Run(body) => self.run(*body, scope),
            Op::Repeat(..) | Op::Forever(_) | Op::Until(..) | Op::While(..) | Op::For(_) | Op::Each(..) => {
                let frame = self.open_loop(id, scope)?;
                self.resume_root(frame, place, 0.0)
            }
            Op::Break => Err(Stop::Break),
            Op::Return => Err(Stop::Return),
        }
    }

    fn begin_sequence(&mut self, id: NodeId, members: &[NodeId], place: &Place<'_>) -> Result<FrameId, Stop> {
        let (mut inside, count) = (place.deeper(), members.len() as u32);
        for (next, &member) in (1..).zip(members) {
            inside.stretches = place.stretches && next == count;
            let child = self.begin(member, &inside)?;
            if child != NONE {
                return Ok(self.scripts.open_round(id, State::Series { next, count }, child));
            }
        }
        Ok(NONE)
    }

    fn begin_block(&mut self, id: NodeId, block: &Block, place: &Place<'_>) -> Result<FrameId, Stop> {
        let locals = self.scripts.locals.open(place.scope.locals, block.first, block.names.len());
        match self.begin(block.body, &place.with_locals(locals)) {
            Ok(child) if child != NONE => Ok(self.scripts.open_round(id, State::Block(locals), child)),
            over => {
                self.scripts.locals.close(locals);
                over
            }
        }
    }

    /// Gives one name of a `let` its value.
    pub(super) fn bind(&mut self, at: usize, expr: &Expr, scope: &Scope<'_>) -> Result<(), Failure> {
        let value = self.value_to_hold(expr, scope)?;
        self.scripts.locals.put(scope.locals, at, Local::Value(value));
        Ok(())
    }

    #[inline]
    pub(super) fn value_to_hold(&mut self, expr: &Expr, scope: &Scope<'_>) -> Result<Value, Failure> {
        let value = self.evaluator().eval(expr, scope)?;
        self.evaluator().check_memory(&value)?;
        Ok(value)
    }

    fn choose_case(&mut self, cases: &Match, scope: &Scope<'_>) -> Result<Option<NodeId>, Failure> {
        for (test, &branch) in cases.tests.iter().zip(&cases.branches) {
            if self.evaluator().holds(test, scope)? {
                return Ok(Some(branch));
            }
        }
        Ok(cases.branches.get(cases.tests.len()).copied())
    }

    #[inline]
    fn check_limits(&mut self, place: &Place<'_>) -> Result<(), Failure> {
        if place.depth > MOST_DEPTH || usize::from(place.calls) > MOST_NESTING {
            let message = match place.depth > MOST_DEPTH {
                true => format!(
                    "script calls and the steps round them nest deeper than the limit of {MOST_DEPTH}"
                ),
                false => format!("script calls nest deeper than the limit of {MOST_NESTING}"),
            };
            return Err(Failure::new(
                message,
                "a call in last place does not nest; or keep what is left to do in a list, and loop with `while`",
            ));
        }
        if self.scripts.len() > Code::MOST_UNDER_WAY {
            self.sim.budget.note_too_many_steps();
            return Err(Failure::too_many_steps());
        }
        self.sim.budget.spend(1)
    }

    pub(super) fn run(&mut self, body: NodeId, scope: &Scope<'_>) -> Result<FrameId, Stop> {
        let locals = self.scripts.locals.copy(scope.locals);
        let occasion = Occasion { index: scope.index, other: scope.other, normal: scope.normal };
        self.scripts.locals.set_occasion(locals, occasion);
        self.scripts.handovers.push_back(Handover { slot: scope.subject, node: body, locals });
        if self.is_main && scope.subject == scope.caller { Err(Stop::Replaced) } else { Ok(NONE) }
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
        let stretches = place.stretches && node.length == Length::Open;
        self.scripts.frame(frame).state = State::Step { step, entry, is_driven, stretches };
        self.polls |= is_driven;
        Ok(frame)
    }
}
