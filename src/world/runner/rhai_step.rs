//! Rhai functions as steps: called once, or once a tick for as long as they ask.

use super::frames::State;
use super::interpreter::{Interpreter, Place, Stop};
use crate::script::{Expr, NodeId, Op, Value};
use crate::world::eval::{Evaluator, FrameId, Scope};
use crate::world::stage::NONE;

impl Interpreter<'_> {
    pub(super) fn begin_rhai(
        &mut self,
        id: NodeId,
        arguments: &[Expr],
        place: &Place<'_>,
    ) -> Result<FrameId, Stop> {
        let values = arguments.iter().map(|argument| self.evaluator().eval(argument, &place.scope));
        let values = values.collect::<Result<Vec<Value>, _>>()?;
        if !self.call_rhai(id, &values, 0, place)? {
            return Ok(NONE);
        }
        let values = Value::list(values)?;
        self.evaluator().check_memory(&values)?;
        let frame = self.scripts.open(id, State::Rhai { last: self.sim.stage.tick as u32, ticks: 0 });
        self.scripts.locals.keep(frame, values);
        self.polls = true;
        Ok(frame)
    }

    /// The function has the whole of its last tick, so it leaves no time over.
    pub(super) fn resume_rhai(&mut self, id: FrameId, place: &Place<'_>) -> Result<Option<f64>, Stop> {
        let (frame, now) = (*self.scripts.frame(id), self.sim.stage.tick as u32);
        self.polls = true;
        let State::Rhai { last, ticks } = frame.state else { return Ok(Some(0.0)) };
        if last == now {
            return Ok(None);
        }
        let (values, ticks) = (self.scripts.locals.kept(id).clone(), ticks.saturating_add(1));
        self.scripts.frame(id).state = State::Rhai { last: now, ticks };
        Ok((!self.call_rhai(frame.node, values.items(), ticks, place)?).then_some(0.0))
    }

    /// Whether it wants to be called again.
    fn call_rhai(
        &mut self,
        id: NodeId,
        values: &[Value],
        ticks: u32,
        place: &Place<'_>,
    ) -> Result<bool, Stop> {
        let node = self.code.node(id);
        let Op::Rhai(function, _) = node.op else { return Ok(false) };
        let elapsed = f64::from(ticks) / self.sim.stage.scene.rate;
        let evaluator =
            Evaluator { sim: self.sim, variables: self.variables, locals: &mut self.scripts.locals };
        let asked =
            self.scripts.rhai.call(evaluator, function, values, &place.scope, (node.span, elapsed))?;
        let mut outcome = Ok(asked.again);
        for (subject, script) in asked.runs {
            outcome = self.run(script, &Scope { subject, locals: NONE, ..place.scope }).and(outcome);
        }
        outcome
    }
}
