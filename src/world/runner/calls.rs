//! Calls of named scripts and of scripts that were given as arguments, and the roots of handlers and of `run`.
//!
//! A call in last place works out its arguments, and then leaves as [`Stop::MoveOn`]. That closes what is left of its
//! own script on the way out, and the call round that begins the new script in the old one's place. So scripts that
//! end by calling one another run for ever in the same few frames.

use super::frames::State;
use super::interpreter::{Callee, Interpreter, Place, Stop};
use super::resume::Outcome;
use crate::script::{Code, Expr, Failure, NamedScript, NodeId, Op};
use crate::world::eval::{FrameId, Local, Scope};
use crate::world::stage::NONE;

/// The steps of what is called.
pub(super) fn steps_of(code: &Code, body: NodeId) -> NodeId {
    if let Op::Argument(argument) = code.node(body).op { argument.body } else { body }
}

impl Interpreter<'_> {
    pub(super) fn begin_call(&mut self, id: NodeId, place: &Place<'_>) -> Result<FrameId, Stop> {
        let Some(callee) = self.callee(id, &place.scope)? else { return Ok(NONE) };
        if self.code.node(id).is_last_call {
            return Err(Stop::MoveOn(callee));
        }
        self.call(id, callee, 0, place)
    }

    /// What a call or a parameter calls, with a new group for its locals.
    pub(super) fn callee(&mut self, id: NodeId, scope: &Scope<'_>) -> Result<Option<Callee>, Failure> {
        let (code, store) = (self.code, &mut self.scripts.locals);
        // Each group has a frame, but for those that only scripts given as arguments still use.
        if store.groups_in_use() > 2 * Code::MOST_UNDER_WAY {
            return Err(Failure::too_many_steps());
        }
        match &code.node(id).op {
            Op::Call(script, values, scripts) => {
                let script = &code.scripts[*script];
                let locals = store.open(NONE, 0, script.parameters.len());
                self.give_scripts(script, scripts, locals, scope);
                self.give_values(script, values, locals, scope)
                    .inspect_err(|_| self.scripts.locals.close(locals))?;
                Ok(Some(Callee { body: code.unit(script.unit).root(), locals, via: id }))
            }
            Op::Perform(at) => {
                let Local::Script(script) = *store.local(scope.locals, *at) else { return Ok(None) };
                let locals = store.open(script.locals, store.count_seen(script.locals), 0);
                Ok(Some(Callee { body: script.node, locals, via: id }))
            }
            _ => Ok(None),
        }
    }

    /// Gives the parameters that are scripts their arguments, or else their defaults.
    pub(super) fn give_scripts(
        &mut self,
        script: &NamedScript,
        given: &[NodeId],
        locals: u32,
        scope: &Scope<'_>,
    ) {
        let (code, store) = (self.code, &mut self.scripts.locals);
        let defaults = script.default_scripts.iter().map(|node| (node, NONE));
        for (&node, seen) in given.iter().map(|node| (node, scope.locals)).chain(defaults) {
            let Op::Argument(argument) = code.node(node).op else { continue };
            if matches!(store.local(locals, argument.parameter), Local::Unset) {
                let local = match code.node(argument.body).op {
                    // One that is only handed on stays itself, however often that happens.
                    Op::Perform(at) => store.share(seen, at),
                    _ => store.capture(node, seen, argument.names_scripts),
                };
                store.put(locals, argument.parameter, local);
            }
        }
    }

    /// Gives the parameters that are still unset their arguments, or else their defaults.
    pub(super) fn give_values(
        &mut self,
        script: &NamedScript,
        given: &[Option<Expr>],
        locals: u32,
        scope: &Scope<'_>,
    ) -> Result<(), Failure> {
        for (at, (_, default)) in script.parameters.iter().enumerate() {
            let value = match (given.get(at).and_then(Option::as_ref), default) {
                _ if !matches!(self.scripts.locals.local(locals, at), Local::Unset) => continue,
                (Some(argument), _) => self.value_to_hold(argument, scope)?,
                (None, Some(default)) => self.value_to_hold(default, &Scope { locals, ..*scope })?,
                (None, None) => continue,
            };
            self.scripts.locals.put(locals, at, Local::Value(value));
        }
        Ok(())
    }

    /// Begins a script for the node `id`, and then each that takes its place at once.
    fn call(
        &mut self,
        id: NodeId,
        mut callee: Callee,
        mut moves: u8,
        place: &Place<'_>,
    ) -> Result<FrameId, Stop> {
        loop {
            let Callee { body, locals, via } = callee;
            let via = if moves == 0 { NONE } else { via };
            let outcome = self.begin_script(steps_of(self.code, body), &place.in_call(locals));
            if let Ok(child) = outcome
                && child != NONE
            {
                return Ok(self.scripts.open_round(id, State::Call { locals, body, via, moves }, child));
            }
            self.scripts.locals.close(locals);
            match outcome {
                Err(Stop::MoveOn(next)) => (callee, moves) = (next, moves.saturating_add(1)),
                Err(Stop::Return) => return Ok(NONE),
                over => return over,
            }
        }
    }

    /// Begins a node whose work is counted apart from that of the script round it.
    #[inline]
    pub(super) fn begin_script(&mut self, id: NodeId, place: &Place<'_>) -> Result<FrameId, Stop> {
        let began = self.sim.budget.begin_charge();
        let outcome = self.begin(id, place);
        self.sim.budget.charge(began, || self.code.node(id).span);
        outcome
    }

    /// Begins a handler or what `run` started, which owns these locals.
    pub(super) fn begin_root(
        &mut self,
        node: NodeId,
        locals: u32,
        place: &Place<'_>,
    ) -> Result<FrameId, Stop> {
        let inside = self.inside(node, State::Root(locals), place);
        let outcome = match self.begin_script(node, &inside) {
            // Rhai runs a named script itself, with no call round it.
            Err(Stop::MoveOn(callee)) => self.call(node, callee, 1, &inside),
            outcome => outcome,
        };
        match outcome {
            Ok(child) if child != NONE => Ok(self.scripts.open_round(node, State::Root(locals), child)),
            over => {
                self.scripts.locals.close(locals);
                over
            }
        }
    }

    /// Gives time to a call or a root.
    pub(super) fn resume_call(&mut self, id: FrameId, place: &Place<'_>, mut ticks: f64) -> Outcome {
        loop {
            let callee = match self.resume_child(id, place, ticks) {
                Err(Stop::MoveOn(callee)) => callee,
                Err(Stop::Return) => return Ok(Some(self.left_of(ticks))),
                outcome => return outcome,
            };
            ticks = self.left_of(ticks);
            if !self.move_on(id, callee, place)? {
                return Ok(Some(ticks));
            }
            if ticks == 0.0 {
                return Ok(None);
            }
        }
    }

    /// Begins a script in the place of the one that a frame had. Tells whether it goes on.
    fn move_on(&mut self, id: FrameId, callee: Callee, place: &Place<'_>) -> Result<bool, Stop> {
        let frame = *self.scripts.frame(id);
        let State::Call { moves, .. } = frame.state else {
            let child = self.call(frame.node, callee, 1, &self.inside_frame(id, place))?;
            self.scripts.frame(id).child = child;
            return Ok(child != NONE);
        };
        let new = self.call(frame.node, callee, moves.saturating_add(1), place)?;
        if new == NONE {
            return Ok(false);
        }
        // The parent knows this frame, so the two change their contents and the new one is closed with the old locals.
        let begun = *self.scripts.frame(new);
        (self.scripts.frame(id).state, self.scripts.frame(id).child) = (begun.state, begun.child);
        (self.scripts.frame(new).state, self.scripts.frame(new).child) = (frame.state, NONE);
        self.scripts.close(new);
        Ok(true)
    }
}
