//! The state of the work on one script, which `begin` and `resume` share.

use super::frames::Scripts;
use crate::script::{Code, Failure, NodeId, Vocabulary};
use crate::world::eval::{Evaluator, Scope, Variables};
use crate::world::simulation::Simulation;
use crate::world::spawn::Spawner;
use crate::world::stage::Slot;

/// Works on one script of one actor.
pub struct Interpreter<'a> {
    pub sim: &'a mut Simulation,
    pub variables: &'a mut Variables,
    pub scripts: &'a mut Scripts,
    pub code: &'a Code,
    pub vocabulary: &'a Vocabulary,
    /// Whether this is the actor's `script`, which `run` ends.
    pub is_main: bool,
    /// Whether anything in it needs the runner in the next tick.
    pub polls: bool,
    /// The ticks that the latest step to end left over, which what `run` starts takes over.
    pub spare: f64,
}

impl Interpreter<'_> {
    #[inline]
    pub fn evaluator(&mut self) -> Evaluator<'_> {
        self.scripts.evaluator(self.sim, self.variables)
    }

    pub fn spawner(&mut self) -> Spawner<'_> {
        Spawner::new(self.evaluator())
    }
}

/// What a node inherits from those round it.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    pub scope: Scope<'a>,
    /// Whether an open step here goes on for ever.
    pub stretches: bool,
    /// Whether the runner must give steps here their time itself.
    pub is_driven: bool,
    pub depth: u16,
    pub calls: u16,
}

impl Place<'_> {
    #[inline]
    pub fn deeper(&self) -> Self {
        Self { depth: self.depth + 1, ..*self }
    }

    #[inline]
    pub fn with_locals(&self, locals: u32) -> Self {
        Self { scope: Scope { locals, ..self.scope }, ..*self }
    }

    /// Inside a call. One that is all of an actor's script does not count toward the limit.
    #[inline]
    pub fn in_call(&self, locals: u32) -> Self {
        Self { calls: self.calls + u16::from(self.depth > 0), ..self.deeper().with_locals(locals) }
    }

    pub fn root(slot: Slot, is_main: bool) -> Self {
        Self { scope: Scope::of(slot), stretches: is_main, is_driven: false, depth: 0, calls: 0 }
    }
}

/// Why steps end before their end. Each frame that this passes on its way out is closed.
pub enum Stop {
    Failed(Failure),
    /// `run` has replaced it.
    Replaced,
    /// `break`, on its way out to its loop.
    Break,
    /// `return`, on its way out to its named script or the root.
    Return,
    /// A call in last place, on its way out to the call whose place it takes.
    MoveOn(Callee),
}

/// A script that is about to be called, with its arguments.
#[derive(Clone, Copy)]
pub struct Callee {
    /// The root of the named script, or the `Op::Argument`.
    pub body: NodeId,
    pub locals: u32,
    /// The node that calls it.
    pub via: NodeId,
}

impl From<Failure> for Stop {
    fn from(failure: Failure) -> Self {
        Self::Failed(failure)
    }
}
