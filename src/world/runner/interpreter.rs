//! The state of the work on one script, which `begin` and `resume` share.

use super::frames::Scripts;
use crate::script::{Code, Failure, Vocabulary};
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
    pub fn root(slot: Slot, is_main: bool) -> Self {
        Self { scope: Scope::of(slot), stretches: is_main, is_driven: false, depth: 0, calls: 0 }
    }
}

/// Why a script ends before its end.
pub enum Stop {
    Failed(Failure),
    /// `run` has replaced it.
    Replaced,
}

impl From<Failure> for Stop {
    fn from(failure: Failure) -> Self {
        Self::Failed(failure)
    }
}
