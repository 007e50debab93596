//! Makes actors: those that a scene declares, and the copies that `spawn`, `for` and maps ask for.
//!
//! An actor is made in two stages. It first gets its constant keys and its place in the tree; its computed keys are
//! only marked as pending. Once all its relatives are there too those are evaluated, so they may name one another.
//! Making an actor runs no script: its `start` comes at the end of the tick.

mod copies;
mod declared;
mod lists;

use crate::world::eval::{Evaluator, LocalStore, Variables};
use crate::world::simulation::Simulation;

/// What making actors borrows.
pub struct Spawner<'a> {
    sim: &'a mut Simulation,
    variables: &'a mut Variables,
    locals: &'a mut LocalStore,
}

impl<'a> Spawner<'a> {
    pub fn new(Evaluator { sim, variables, locals }: Evaluator<'a>) -> Self {
        Self { sim, variables, locals }
    }

    fn evaluator(&mut self) -> Evaluator<'_> {
        Evaluator { sim: self.sim, variables: self.variables, locals: self.locals }
    }
}
