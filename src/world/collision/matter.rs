//! Gravity, and what a body knows of its footing.

use crate::math::Vec2;
use crate::script::ActorId;
use crate::world::{Slot, World, flag};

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

impl World {
    /// How an actor gathers speed on the stage, in pixels a second each second.
    #[inline]
    pub fn gravity(&self, slot: Slot) -> Vec2 {
        let own = self.body(slot);
        let gravity = self.stage_settings().gravity * own.gravity_scale;
        if own.is_body && gravity.is_finite() { gravity } else { Vec2::ZERO }
    }

    /// The way against an actor's gravity, if it feels any.
    pub fn up(&self, slot: Slot) -> Option<Vec2> {
        (-self.gravity(slot)).unit()
    }

    pub fn footing(&self, slot: Slot) -> Footing {
        let footing = self.physics.footings.get(slot);
        if footing.owner == self.actors.id(slot) { footing } else { Footing::default() }
    }

    pub(super) fn set_footing(&mut self, slot: Slot, footing: Footing) {
        self.physics.footings.set(slot, Footing { owner: self.actors.id(slot), ..footing });
    }

    /// Whether the floor ends just ahead of an actor that stands on it.
    pub fn is_on_ledge(&self, slot: Slot) -> bool {
        let heading = self.parent_transform(slot).vector(self.direction(slot));
        self.footing(slot).ledges[usize::from(heading.dot(sideways(self.up(slot).unwrap_or(UP))) > 0.0)]
    }

    /// An actor's velocity in the stage's coordinates.
    pub fn stage_velocity(&self, slot: Slot) -> Vec2 {
        self.parent_transform(slot).vector(self.actors.velocity.get(slot))
    }

    pub fn set_stage_velocity(&mut self, slot: Slot, velocity: Vec2) {
        let velocity = self.in_parent(slot, velocity) + Vec2::ZERO;
        if velocity.is_finite() {
            self.actors.velocity.set(slot, velocity);
        }
    }

    /// Lets the bodies gather speed, before velocities are applied.
    pub(super) fn apply_gravity(&mut self) {
        let tick = 1.0 / self.scene.rate;
        for at in 0..self.physics.bodies.len() {
            let slot = self.physics.bodies[at];
            let Some(up) = self.up(slot).filter(|_| self.is_under_way(slot)) else { continue };
            let gain = self.in_parent(slot, self.gravity(slot)) * tick;
            let velocity = self.actors.velocity.get(slot) + gain;
            // It has the new speed only at the end of the tick. Allowing for that makes a jump the same at any `rate`.
            if !velocity.is_finite() || self.displace(slot, gain * (-0.5 * tick)).is_err() {
                continue;
            }
            self.actors.velocity.set(slot, velocity);
            if !self.actors.is(slot, flag::STEERED) {
                self.face_along_floor(slot, sideways(up), self.actors.moved.get(slot) + velocity * tick);
            }
        }
    }

    /// Falling and jumping do not turn an actor.
    fn face_along_floor(&mut self, slot: Slot, along: Vec2, moved: Vec2) {
        let walked = self.parent_transform(slot).vector(moved).dot(along);
        let direction = match walked.abs() > 1e-9 {
            true => self.in_parent(slot, along * walked),
            false => self.actors.direction.get(slot),
        };
        self.steer(slot, direction);
    }

    #[inline]
    pub(super) fn is_under_way(&self, slot: Slot) -> bool {
        const BOTH: u32 = flag::RUNNING | flag::STARTED;
        self.actors.flags.get(slot) & BOTH == BOTH
    }
}
