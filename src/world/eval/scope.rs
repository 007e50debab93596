//! What names mean at one point of a script: its actors, its locals and its event.

use std::cell::Cell;

use crate::math::{Random, Vec2};
use crate::script::ActorId;
use crate::world::stage::{NONE, Slot};

/// Identifies one node of a script that is under way. The runner gives these out.
pub type FrameId = u32;

/// What the names in an expression mean where it is evaluated.
#[derive(Clone, Copy, Debug)]
pub struct Scope<'a> {
    /// `self`: the actor whose script or key this is, or inside `each` the one whose turn it is.
    pub owner: Slot,
    /// The actor whose script or key this is, even inside `each`.
    pub caller: Slot,
    /// The actor that bare names belong to. It is the owner, except in the condition of `count`.
    pub me: Slot,
    /// The actor that steps act on. It is the owner, except inside `with`.
    pub subject: Slot,
    /// The innermost group of locals in the [`LocalStore`](super::LocalStore), if any.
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
            caller: slot,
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
}
