//! Runs Rhai functions.
//!
//! The closures that Rhai calls must be `'static`, so they can borrow nothing. For the length of a call the
//! simulation and the variables are therefore moved to a thread-local where those closures reach them, and an empty
//! stand-in takes their place. Nothing else runs meanwhile, and they are always moved back, even after an error.

mod call;
mod library;
mod long_lists;
mod pair_functions;
mod pairs;
mod printing;
mod records;
mod values;
mod work;

use std::cell::RefCell;
use std::sync::Arc;

use ::rhai::{CallFnOptions, Dynamic, EvalAltResult};

use crate::scene::Scene;
use crate::script::{ActorId, Failure, NodeId, Rhai, RhaiFunction, Value, rhai};
use crate::source::{Sources, Span};
use crate::world::eval::{Evaluator, LocalStore, Scope, Variables};
use crate::world::simulation::Simulation;
use crate::world::spawn::Spawner;
use crate::world::stage::Slot;
pub use library::function_names;
use pairs::Layouts;
use values::to_rhai;

thread_local! {
    static CALL: RefCell<Option<Call>> = const { RefCell::new(None) };
}

/// What a call can reach: an [`Evaluator`] that owns its parts.
struct Lent {
    sim: Simulation,
    variables: Variables,
    locals: LocalStore,
}

impl Lent {
    fn empty(scene: &Arc<Scene>) -> Self {
        Self {
            sim: Simulation::new(scene.clone(), 0),
            variables: Variables::new(scene),
            locals: LocalStore::default(),
        }
    }

    fn swap(&mut self, evaluator: &mut Evaluator<'_>) {
        std::mem::swap(&mut self.sim, evaluator.sim);
        std::mem::swap(&mut self.variables, evaluator.variables);
        std::mem::swap(&mut self.locals, evaluator.locals);
    }
}

/// Calls Rhai functions. It keeps the empty stand-in from one call to the next.
#[derive(Default)]
pub struct RhaiCaller(Option<Box<Lent>>);

impl Clone for RhaiCaller {
    fn clone(&self) -> Self {
        Self(None)
    }
}

/// One call of a function from a script.
struct Call {
    lent: Box<Lent>,
    rhai: Arc<Rhai>,
    scope: Scope<'static>,
    /// The step in the script.
    span: Span,
    /// Seconds since the step began.
    elapsed: f64,
    /// The work that it has done.
    operations: usize,
    asked: Asked,
    layouts: Layouts,
    /// Why the world has last refused something.
    failure: Option<Failure>,
}

impl Call {
    fn evaluator(&mut self) -> Evaluator<'_> {
        let Lent { sim, variables, locals } = &mut *self.lent;
        Evaluator { sim, variables, locals }
    }

    fn spawner(&mut self) -> Spawner<'_> {
        Spawner::new(self.evaluator())
    }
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

impl RhaiCaller {
    /// Calls a function with the step's actor as `this`.
    pub fn call(
        &mut self,
        mut evaluator: Evaluator<'_>,
        function: usize,
        arguments: &[Value],
        scope: &Scope<'_>,
        (span, elapsed): (Span, f64),
    ) -> Result<Asked, Failure> {
        /// What making the call costs, in steps.
        const COST: usize = 16;
        let Some(rhai) = evaluator.sim.stage.scene.code.rhai.clone() else { return Ok(Asked::default()) };
        evaluator.sim.budget.spend(COST + arguments.iter().map(values::converted).sum::<usize>())?;
        let function = &rhai.functions[function];
        let mut this = Dynamic::from(Actor(evaluator.sim.stage.actors.id(scope.subject)));
        let mut layouts = Layouts::default();
        let arguments = arguments.iter().map(|value| to_rhai(value, &evaluator.sim.stage, &mut layouts));
        let arguments: Vec<Dynamic> = arguments.collect::<Result<_, _>>()?;
        let Scope { locals, index, other, normal, .. } = *scope;
        let scope = Scope { locals, index, other, normal, ..Scope::of(scope.subject) };

        let scene = &evaluator.sim.stage.scene;
        let spare = self.0.take().filter(|spare| Arc::ptr_eq(&spare.sim.stage.scene, scene));
        let mut lent = spare.unwrap_or_else(|| Box::new(Lent::empty(scene)));
        lent.swap(&mut evaluator);
        CALL.set(Some(Call {
            lent,
            rhai: rhai.clone(),
            scope,
            span,
            elapsed,
            operations: 0,
            asked: Asked::default(),
            layouts,
            failure: None,
        }));
        let options = CallFnOptions::new().eval_ast(false).bind_this_ptr(&mut this);
        let name = if &*function.word.text == "spawn" { rhai::SPAWN } else { &function.word.text };
        let outcome: Outcome<Dynamic> = library::engine(rhai.uses.has_power).call_fn_with_options(
            options,
            &mut ::rhai::Scope::new(),
            &rhai.ast,
            name,
            arguments,
        );
        let Call { mut lent, asked, failure, .. } = CALL.take().expect("only this function ends a call");
        lent.swap(&mut evaluator);
        self.0 = Some(lent);

        outcome
            .map(|_| asked)
            .map_err(|error| explain(*error, failure, &rhai, function, &evaluator.sim.stage.scene.sources))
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
            let help = "look for a loop with no end, or one that passes a long array to a function, which copies it \
                (`cells.name(…)` does not); `again()` goes on in the next tick";
            return Failure::new(message, help).at(span);
        }
        EvalAltResult::ErrorVariableNotFound(..) => {
            "the game's keys, vars and actors are reached through `this`, as in `this.x`"
        }
        EvalAltResult::ErrorUnboundThis(_) => {
            "call this function as `this.name(…)`, or begin it with `let actor = me();`"
        }
        EvalAltResult::ErrorMismatchDataType(wanted, ..) if wanted == "string" => {
            "a list of `[name, value]` pairs is an object map here: `list.pairs()` gives an array"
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
