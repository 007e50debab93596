//! Evaluates expressions, and gives keys, vars and globals their values.
//!
//! Reading and computing call one another: a start value such as `x = hero.x + 10` may name a key whose own
//! expression has not been evaluated yet, so that one is computed on the spot. [`Variables`] keeps the chain of
//! values being computed, which is how a cycle is found, and sections may come in any order. Nothing here runs a
//! step or makes an actor, so the tree stands still while an expression is evaluated.

mod assign;
mod bindings;
mod cells;
mod conditions;
mod expressions;
mod functions;
mod globals;
mod interface;
mod live;
mod locals;
mod machine;
mod memory_limit;
mod names;
mod nearby;
mod operations;
mod phrases;
mod place;
mod scope;
mod settled;
mod several;
mod sight;

use std::collections::BTreeSet;

pub use globals::Global;

pub use locals::{Local, LocalStore, Occasion};
pub use place::Location;
pub use scope::{FrameId, Scope};
pub use settled::{Pass, Watcher};

use crate::scene::{Scene, Target};
use crate::script::Value;
use crate::source::NameMap;
use crate::world::simulation::Simulation;
use crate::world::stage::Slot;
use globals::places_of;
use memory_limit::MemoryLimit;

/// The globals, and the evaluator's own working state.
#[derive(Clone)]
pub struct Variables {
    globals: Vec<Global>,
    global_places: NameMap<usize>,
    pub settled: settled::Settled,
    /// The keys and vars being worked out, innermost last.
    computing: Vec<(Slot, Target)>,
    /// The pending keys and vars that have no bit in the actors' `pending` column.
    overflow: BTreeSet<(Slot, usize)>,
    /// Whether the keys of an actor that sleeps are being evaluated for something that reads them.
    is_catching_up: bool,
    memory_limit: MemoryLimit,
    /// Buffers for arguments and for texts, kept so that a tick allocates nothing.
    stack: Vec<Value>,
    scratch: String,
    machines: machine::Machines,
}

impl Variables {
    /// A scene's globals, which all wait for their start values.
    pub fn new(scene: &Scene) -> Self {
        let globals: Vec<Global> = scene
            .globals
            .iter()
            .zip(&scene.global_kinds)
            .map(|((word, _), &kind)| Global::pending(word.clone(), kind))
            .collect();
        Self {
            global_places: places_of(&globals),
            globals,
            settled: Default::default(),
            computing: Vec::new(),
            overflow: BTreeSet::new(),
            is_catching_up: false,
            memory_limit: MemoryLimit::default(),
            stack: Vec::new(),
            scratch: String::new(),
            machines: Default::default(),
        }
    }

    /// Forgets the pending keys and vars of an actor that is removed before they were worked out.
    pub fn forget_pending(&mut self, slot: Slot) {
        self.overflow.retain(|(own, _)| *own != slot);
    }

    /// Scratch space for values. Whoever pushes onto it truncates it to its old length afterwards.
    pub fn stack(&mut self) -> &mut Vec<Value> {
        &mut self.stack
    }
}

/// What evaluating an expression borrows.
pub struct Evaluator<'a> {
    pub sim: &'a mut Simulation,
    pub variables: &'a mut Variables,
    pub locals: &'a mut LocalStore,
}
