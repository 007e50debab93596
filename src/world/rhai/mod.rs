//! Runs Rhai functions.
//!
//! What Rhai calls can borrow nothing, so for the length of a call the world is moved to where they reach it.

mod call;
mod library;
mod values;

use std::cell::RefCell;
use std::sync::Arc;

use ::rhai::{CallFnOptions, Dynamic, EvalAltResult};

use super::eval::Scope;
use super::{Slot, Steps, World};
use crate::script::{ActorId, Failure, NodeId, Rhai, RhaiFunction, Value, rhai};
use crate::source::{Sources, Span};

thread_local! {
    static CALL: RefCell<Option<Call>> = const { RefCell::new(None) };
}

/// An empty world that stands in while the real one is lent.
#[derive(Default)]
pub struct StandIn(Option<Box<World>>);

impl Clone for StandIn {
    fn clone(&self) -> Self {
        Self(None)
    }
}

/// One call of a function from a script.
struct Call {
    world: Box<World>,
    rhai: Arc<Rhai>,
    scope: Scope<'static>,
    /// The step in the script.
    span: Span,
    /// Seconds since the step began.
    elapsed: f64,
    asked: Asked,
    /// Why the world has last refused something.
    failure: Option<Failure>,
}

/// What a function has asked of the runner.
#[derive(Default)]
pub struct Asked {
    /// To be called in the next tick too.
    pub again: bool,
    /// To give actors new scripts.
    pub runs: Vec<(Slot, NodeId)>,
}

/// An actor as Rhai holds it.
#[derive(Clone, Copy, PartialEq)]
struct Actor(ActorId);

type Outcome<T> = Result<T, Box<EvalAltResult>>;

/// Does something to the world that is lent.
fn lent<T>(act: impl FnOnce(&mut Call) -> Result<T, Failure>) -> Outcome<T> {
    CALL.with_borrow_mut(|call| {
        let call = call.as_mut().ok_or("no game is running")?;
        act(call).map_err(|failure| call.failure.insert(failure).to_string().into())
    })
}

impl World {
    /// Calls a function with the step's actor as `this`.
    pub(super) fn call_rhai(
        &mut self,
        function: usize,
        arguments: &[Value],
        scope: &Scope<'_>,
        (span, elapsed): (Span, f64),
    ) -> Result<Asked, Failure> {
        /// What making the call costs, in steps.
        const COST: usize = 16;
        let Some(rhai) = self.scene.code.rhai.clone() else { return Ok(Asked::default()) };
        self.budget.spend(COST + arguments.iter().map(Value::weight).sum::<usize>())?;
        let function = &rhai.functions[function];
        let mut this = Dynamic::from(Actor(self.actors.id(scope.subject)));
        let arguments: Vec<Dynamic> = arguments.iter().map(|value| values::to_rhai(value, self)).collect();
        let Scope { locals, index, other, normal, .. } = *scope;
        let scope = Scope { locals, index, other, normal, ..Scope::of(scope.subject) };

        let spare = self.stand_in.0.take().filter(|spare| Arc::ptr_eq(&spare.scene, &self.scene));
        let mut world =
            spare.unwrap_or_else(|| Box::new(Self::empty(self.scene.clone(), &Steps::default(), 0)));
        std::mem::swap(self, &mut world);
        CALL.set(Some(Call {
            world,
            rhai: rhai.clone(),
            scope,
            span,
            elapsed,
            asked: Asked::default(),
            failure: None,
        }));
        let options = CallFnOptions::new().eval_ast(false).bind_this_ptr(&mut this);
        let name = if &*function.word.text == "spawn" { rhai::SPAWN } else { &function.word.text };
        let outcome: Outcome<Dynamic> = library::engine().call_fn_with_options(
            options,
            &mut ::rhai::Scope::new(),
            &rhai.ast,
            name,
            arguments,
        );
        let Call { mut world, asked, failure, .. } = CALL.take().expect("only this function ends a call");
        std::mem::swap(self, &mut world);
        self.stand_in.0 = Some(world);

        outcome.map(|_| asked).map_err(|error| explain(*error, failure, &rhai, function, &self.scene.sources))
    }
}

/// An error at its place in the innermost function that has one.
fn explain<'a>(
    mut error: EvalAltResult,
    refusal: Option<Failure>,
    rhai: &'a Rhai,
    mut function: &'a RhaiFunction,
    sources: &Sources,
) -> Failure {
    let mut span = function.word.span;
    loop {
        if !error.position().is_none() {
            span = rhai::span_at(function.word.span.file, error.position(), sources);
        }
        let EvalAltResult::ErrorInFunctionCall(name, _, inner, _) = error else { break };
        function = rhai.functions.iter().find(|own| *own.word.text == name).unwrap_or(function);
        error = *inner;
    }
    let help = match &error {
        EvalAltResult::ErrorTerminated(..) => {
            let message = format!(
                "`{}` was stopped: {}",
                function.word.text,
                refusal.map(|why| why.to_string()).unwrap_or_default()
            );
            return Failure::new(message, "look for a loop with no end; `again()` goes on in the next tick")
                .at(span);
        }
        EvalAltResult::ErrorVariableNotFound(..) => {
            "the game's keys, vars and actors are reached through `this`, as in `this.x`"
        }
        EvalAltResult::ErrorUnboundThis(_) => {
            "call this function as `this.name(…)`, or begin it with `let actor = me();`"
        }
        EvalAltResult::ErrorMismatchDataType(..) => {
            "the game's numbers are floats: `n.to_int()` makes one an index"
        }
        EvalAltResult::ErrorFunctionNotFound(..) => {
            "check its spelling, and the number and types of its arguments"
        }
        _ => "the step has stopped here; the rest of the game goes on",
    };
    let message = rhai::message_of(error);
    refusal.filter(|why| why.to_string() == message).unwrap_or_else(|| Failure::new(message, help)).at(span)
}
