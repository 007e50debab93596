//! Gravity, and what a body knows of its footing.

use super::Physics;
use crate::math::Vec2;
use crate::script::ActorId;
use crate::world::stage::{Slot, Stage, flag};

/// Up, where no gravity says otherwise.
pub const UP: Vec2 = Vec2::new(0.0, -1.0);
/// A surface is a floor if its normal points up at least so much: a slope of a little over 45°.
pub const LEVEL: f64 = 0.7;

/// What has held an actor back in the last tick that it ran.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Footing {
    /// Whose it is, since a slot outlives its actor.
    owner: ActorId,
    pub on_floor: bool,
    pub on_ceiling: bool,
    /// −1 for a wall on its left, 1 for one on its right.
    pub wall: i8,
    /// Whether the floor ends beneath its left side, and beneath its right.
    pub ledges: [bool; 2],
    pub on_slope: bool,
    /// The solid that it rides.
    pub ground: Option<ActorId>,
}

impl Footing {
    /// Notes a surface that has blocked the actor.
    pub fn meet(&mut self, normal: Vec2, up: Vec2) {
        match normal.dot(up) {
            level @ LEVEL.. => (self.on_floor, self.on_slope) = (true, level < 1.0 - 1e-9),
            level if level <= -LEVEL => self.on_ceiling = true,
            _ => self.wall = if normal.dot(sideways(up)) < 0.0 { 1 } else { -1 },
        }
    }
}

/// The way along a level floor: right, or down where gravity pulls to a side.
pub fn sideways(up: Vec2) -> Vec2 {
    let along = Vec2::new(-up.y, up.x);
    if along.x + along.y < 0.0 { -along } else { along }
}

impl Physics {
    pub fn footing(&self, stage: &Stage, slot: Slot) -> Footing {
        let footing = self.footings.get(slot);
        if footing.owner == stage.actors.id(slot) { footing } else { Footing::default() }
    }

    /// Each body that stands on a solid, and that solid.
    pub fn riders(&self, stage: &Stage) -> impl Iterator<Item = (Slot, Slot)> {
        self.bodies.iter().filter_map(move |&slot| {
            let footing = self.footings.get(slot);
            Some((stage.actors.find(footing.owner)?, stage.actors.find(footing.ground?)?))
        })
    }

    pub(super) fn set_footing(&mut self, stage: &Stage, slot: Slot, footing: Footing) {
        self.footings.set(slot, Footing { owner: stage.actors.id(slot), ..footing });
    }

    /// Whether the floor ends just ahead of an actor that stands on it.
    pub fn is_on_ledge(&self, stage: &Stage, slot: Slot) -> bool {
        let heading = stage.parent_transform(slot).vector(stage.direction(slot));
        self.footing(stage, slot).ledges
            [usize::from(heading.dot(sideways(stage.up(slot).unwrap_or(UP))) > 0.0)]
    }

    /// Lets the bodies gather speed, before velocities are applied.
    pub fn apply_gravity(&self, stage: &mut Stage) {
        let tick = 1.0 / stage.scene.rate;
        for at in 0..self.bodies.len() {
            let slot = self.bodies[at];
            let Some(up) = stage.up(slot).filter(|_| stage.is_under_way(slot)) else { continue };
            let gain = stage.in_parent(slot, stage.gravity(slot)) * tick;
            let velocity = stage.actors.velocity.get(slot) + gain;
            // It has the new speed only at the end of the tick. Allowing for that makes a jump the same at any `rate`.
            if !velocity.is_finite() || stage.displace(slot, gain * (-0.5 * tick)).is_err() {
                continue;
            }
            stage.actors.velocity.set(slot, velocity);
            if !stage.actors.is(slot, flag::STEERED) {
                face_along_floor(stage, slot, sideways(up), stage.actors.moved.get(slot) + velocity * tick);
            }
        }
    }
}

/// Falling and jumping do not turn an actor.
fn face_along_floor(stage: &mut Stage, slot: Slot, along: Vec2, moved: Vec2) {
    let walked = stage.parent_transform(slot).vector(moved).dot(along);
    let direction = match walked.abs() > 1e-9 {
        true => stage.in_parent(slot, along * walked),
        false => stage.actors.direction.get(slot),
    };
    stage.steer(slot, direction);
}
