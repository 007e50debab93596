//! Rigid bodies and their joints, simulated by Rapier.
//!
//! The actors are the truth, and Rapier's world is a mirror of those that matter to it: the rigid bodies, and the
//! solids, ordinary bodies and tiles that they can meet. Each tick brings the mirror up to date, steps it, and writes
//! the rigid bodies' places and speeds back. What was written is remembered, so a difference in the next tick is
//! something that a script or a reload has done. An actor that nobody has touched is left alone, and so can sleep.
//!
//! The mirror is part of the world and is cloned with it, contacts and all, since those decide how a pile settles.
//! Everything is visited in tree order or by id, and Rapier is built to give the same numbers on every machine.

mod contacts;
mod joints;
mod members;
mod shapes;
mod solver;
mod tiles;

use super::Physics;
use super::contacts::Blocked;
use crate::math::Vec2;
use crate::scene::Key;
use crate::script::Value;
use crate::world::budget::Budget;
use crate::world::effects::Effects;
use crate::world::maps::Maps;
use crate::world::stage::{Slot, Stage};
use joints::Joints;
use members::Members;
use solver::Solver;
use tiles::Tiles;

/// An estimate from above of what Rapier keeps for a collider, with its body and its contacts.
const BYTES_PER_COLLIDER: usize = 3000;

/// The mirror. A scene has none until it has a rigid body.
#[derive(Clone, Default)]
pub struct RigidWorld {
    solver: Solver,
    members: Members,
    joints: Joints,
    tiles: Tiles,
}

impl std::fmt::Debug for RigidWorld {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("RigidWorld").finish_non_exhaustive()
    }
}

impl Physics {
    /// Moves the rigid bodies through this tick. Ordinary bodies are blocked afterwards, so to them a rigid one is
    /// a solid that has moved.
    pub fn move_rigid_bodies(
        &mut self,
        stage: &mut Stage,
        maps: &Maps,
        budget: &mut Budget,
        effects: &mut Effects,
    ) {
        if !self.rigid_bodies.iter().any(|&slot| stage.is_present(slot)) {
            self.rigid = None;
            return;
        }
        let mut world = self.rigid.take().unwrap_or_default();
        let RigidWorld { solver, members, joints, tiles } = &mut *world;
        solver.configure(stage);
        joints.find_ends(stage, budget, &self.rigid_bodies);
        members.update(solver, stage, joints.other_ends(), effects);
        joints.update(solver, stage, members);
        tiles.update(solver, stage, maps, members);
        solver.step();
        members.write_back(solver, stage);
        self.note_rigid_contacts(&world, stage);
        self.rigid = Some(world);
    }

    /// Lets each ordinary body that a rigid one has blocked lean on it, as if the two had collided and stuck.
    pub(super) fn lean_on_rigid_bodies(&mut self, stage: &mut Stage) {
        let Some(world) = &mut self.rigid else { return };
        for &Blocked { mover, other, tile, impact, .. } in &self.blocked {
            if tile.is_some() || stage.body(mover).is_rigid || !stage.body(other).is_rigid {
                continue;
            }
            let closing = (stage.stage_velocity(other) - self.arrivals.get(mover)).dot(impact.normal);
            if closing > 0.0 {
                let (centre, area) = (stage.bounds(mover).centre(), stage.bounds(other));
                let at = Vec2::new(
                    centre.x.max(area.min.x).min(area.max.x),
                    centre.y.max(area.min.y).min(area.max.y),
                );
                let impulse = impact.normal * -(closing * joint_mass(stage, mover, other));
                world.members.push(&mut world.solver, stage, other, impulse, at);
            }
        }
    }

    /// Notes how hard a contact that begins was for its listener: the speed at which the two met, times their mass.
    pub fn note_impact(&mut self, stage: &Stage, listener: Slot, other: Slot, normal: Vec2) {
        let velocity = |slot: Slot| {
            if stage.is_body(slot) { self.arrivals.get(slot) } else { stage.motion(slot) * stage.scene.rate }
        };
        let speed = (velocity(listener) - velocity(other)).dot(normal).abs();
        let strength = speed * joint_mass(stage, listener, other);
        self.impacts
            .set(listener, (stage.actors.id(listener), if strength.is_finite() { strength } else { 0.0 }));
    }

    /// The strength of an actor's latest `hit`.
    pub fn impact(&self, stage: &Stage, slot: Slot) -> f64 {
        let (owner, strength) = self.impacts.get(slot);
        if owner == stage.actors.id(slot) { strength } else { 0.0 }
    }

    /// An estimate from above of the memory that rigid bodies take, in bytes.
    pub fn rigid_footprint(&self) -> usize {
        self.rigid.as_ref().map_or(0, |world| world.solver.colliders.len() * BYTES_PER_COLLIDER)
    }
}

/// An actor's `mass`, within what the solver can work with.
pub fn mass(stage: &Stage, slot: Slot) -> f64 {
    number(stage, slot, Key::Mass).clamp(1e-3, 1e6)
}

/// The mass that two actors bring to a collision. What is no body does not give way, and so counts as endless.
fn joint_mass(stage: &Stage, one: Slot, other: Slot) -> f64 {
    match (stage.is_body(one), stage.is_body(other)) {
        (true, true) => 1.0 / (1.0 / mass(stage, one) + 1.0 / mass(stage, other)),
        (false, true) => mass(stage, other),
        (_, false) => mass(stage, one),
    }
}

fn number(stage: &Stage, slot: Slot, key: Key) -> f64 {
    let value = stage.shared_keys(slot).get(key).unwrap_or(&stage.scene.defaults[key as usize]);
    Value::as_number(value).unwrap_or(0.0)
}
