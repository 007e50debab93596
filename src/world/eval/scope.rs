//! What names mean at one point of a script: its actors, its parameters and its event.

use std::cell::Cell;
use std::collections::BTreeMap;

use crate::math::{Random, Vec2};
use crate::script::{ActorId, Value};
use crate::world::stage::{Column, NONE, Slot};

/// Identifies one node of a script that is under way. The runner gives these out.
pub type FrameId = u32;

/// What the names in an expression mean where it is evaluated.
#[derive(Clone, Copy, Debug)]
pub struct Scope<'a> {
    /// The actor whose script or key this is: `self`.
    pub owner: Slot,
    /// The actor that bare names belong to. It is the owner, except in the condition of `count`.
    pub me: Slot,
    /// The actor that steps act on. It is the owner, except inside `with`.
    pub subject: Slot,
    /// The [`Locals`] with the parameters, if any.
    pub locals: u32,
    /// The round of the innermost `repeat`, if any.
    pub index: u32,
    pub other: Option<ActorId>,
    pub normal: Vec2,
    /// Events count as conditions only if they came after this moment.
    pub since: u64,
    /// Where a start value draws its random numbers, instead of from the owner's stream.
    pub rng: Option<&'a Cell<Random>>,
}

impl Scope<'_> {
    pub fn of(slot: Slot) -> Self {
        let (owner, me, subject) = (slot, slot, slot);
        Self {
            owner,
            me,
            subject,
            locals: NONE,
            index: NONE,
            other: None,
            normal: Vec2::ZERO,
            since: 0,
            rng: None,
        }
    }

    /// This scope inside a frame that holds these locals.
    pub fn within(&self, id: u32, locals: &Locals) -> Self {
        Self { locals: id, index: locals.index, other: locals.other, normal: locals.normal, ..*self }
    }
}

/// The parameters and the event that steps inside a frame can name.
#[derive(Clone, Debug, Default)]
pub struct Locals {
    pub parameters: Vec<Value>,
    pub index: u32,
    pub other: Option<ActorId>,
    pub normal: Vec2,
}

/// The values that running scripts hold. The runner owns it, and lends it to the evaluator and to steps.
#[derive(Clone, Default)]
pub struct LocalStore {
    all: Vec<Locals>,
    free: Vec<u32>,
    /// What steps hold beside their state, by frame.
    kept: Column<Value>,
}

impl LocalStore {
    /// New locals with no parameters. They reuse the memory of closed ones.
    pub fn open(&mut self, index: u32, other: Option<ActorId>, normal: Vec2) -> u32 {
        let id = self.free.pop().unwrap_or_else(|| {
            self.all.push(Locals::default());
            self.all.len() as u32 - 1
        });
        let locals = self.get_mut(id);
        (locals.index, locals.other, locals.normal) = (index, other, normal);
        id
    }

    pub fn close(&mut self, id: u32) {
        self.get_mut(id).parameters.clear();
        self.free.push(id);
    }

    pub fn get(&self, id: u32) -> &Locals {
        &self.all[id as usize]
    }

    pub fn get_mut(&mut self, id: u32) -> &mut Locals {
        &mut self.all[id as usize]
    }

    /// How many there are, open or closed.
    pub fn capacity(&self) -> usize {
        self.all.len()
    }

    /// None for `NONE`, which is the id outside any named script or handler.
    pub fn parameters(&self, id: u32) -> &[Value] {
        self.all.get(id as usize).map_or(&[], |locals| &locals.parameters)
    }

    pub fn parameter(&self, id: u32, at: usize) -> Value {
        self.parameter_ref(id, at).clone()
    }

    #[inline]
    pub fn parameter_ref(&self, id: u32, at: usize) -> &Value {
        self.parameters(id).get(at).unwrap_or(&Value::None)
    }

    /// The compiler sees to it that a script names only the locals that it has.
    #[inline]
    pub fn parameter_mut(&mut self, id: u32, at: usize) -> &mut Value {
        &mut self.get_mut(id).parameters[at]
    }

    /// Holds a value for a frame until [`Self::drop_kept`].
    pub fn keep(&mut self, frame: FrameId, value: Value) {
        *self.kept.at_mut(frame) = value;
    }

    pub fn kept(&self, frame: FrameId) -> &Value {
        self.kept.at(frame)
    }

    #[inline]
    pub fn drop_kept(&mut self, frame: FrameId) {
        self.kept.reset(frame);
    }

    /// Every parameter and every kept value.
    pub fn values(&self) -> impl Iterator<Item = &Value> {
        self.all.iter().flat_map(|locals| &locals.parameters).chain(self.kept.written())
    }

    /// Gives the actors in parameters and events the ids that they have in another world.
    pub fn rename_actors(&mut self, ids: &BTreeMap<ActorId, ActorId>) {
        let rename = |id: &mut ActorId| *id = ids.get(id).copied().unwrap_or(*id);
        for locals in &mut self.all {
            locals.other.iter_mut().for_each(rename);
            for parameter in &mut locals.parameters {
                if let Value::Actor(id) = parameter {
                    rename(id);
                }
            }
        }
    }
}
