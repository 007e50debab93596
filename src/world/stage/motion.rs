//! Moves and turns actors. Every motion adds to an actor's `moved`, from which collisions know its way.

use super::Stage;
use super::actors::{ROOT, Slot, flag};
use crate::math::Vec2;
use crate::scene::{Key, Target};
use crate::script::{Failure, Value};
use crate::world::effects::Effects;

impl Stage {
    /// Moves each actor by its velocity, and lets its direction follow all that has moved it.
    pub fn apply_velocities(&mut self, effects: &mut Effects) {
        let tick = 1.0 / self.scene.rate;
        for slot in self.move_by_velocities(tick) {
            self.actors.velocity.reset(slot);
            effects.report(Failure::not_finite().at(self.definition(slot).word.span));
        }
        for slot in 0..self.actors.angular_velocity.written().len() as u32 {
            let rotation = self.actors.rotation.get(slot) + self.actors.angular_velocity.get(slot) * tick;
            let turns = self.actors.angular_velocity.differs(slot) && self.is_under_way(slot);
            if turns && !self.body(slot).is_rigid && rotation.is_finite() {
                self.actors.rotation.set(slot, rotation);
            }
        }
        let actors = &mut self.actors;
        // `direction` must be as long as `moved` before the two are walked together.
        if let Some(last) = actors.moved.written().len().checked_sub(1) {
            actors.direction.at_mut(last as u32);
        }
        let movers = actors.moved.written().iter().zip(actors.flags.written());
        for (direction, (&moved, &flags)) in actors.direction.written_mut().iter_mut().zip(movers) {
            // There is no branch here, so that the loop is vectorised.
            let follows = (moved.x != 0.0) | (moved.y != 0.0) && flags & flag::STEERED == 0;
            *direction = if follows { moved } else { *direction };
        }
    }

    /// Does [`Self::displace`] for all at once. Gives those that it would have taken beyond all numbers.
    fn move_by_velocities(&mut self, seconds: f64) -> Vec<Slot> {
        const UNDER_WAY: u32 = flag::RUNNING | flag::STARTED;
        let (actors, mut failed) = (&mut self.actors, Vec::new());
        let velocities = actors.velocity.written();
        let Some(last) = velocities.iter().rposition(|&velocity| velocity != Vec2::ZERO) else {
            return failed;
        };
        actors.moved.at_mut(last as Slot);
        let movers = actors.moved.written_mut().iter_mut().zip(velocities.iter().zip(actors.flags.written()));
        for (slot, (moved, (&velocity, &flags))) in (0..).zip(movers) {
            if velocity == Vec2::ZERO || flags & UNDER_WAY != UNDER_WAY {
                continue;
            }
            let (position, by) = (actors.position.at_mut(slot), velocity * seconds);
            if (*position + by).is_finite() {
                (*position, *moved) = (*position + by, *moved + by);
            } else {
                failed.push(slot);
            }
        }
        failed
    }

    /// Moves an actor as a motion does, in its parent's coordinates.
    #[inline(always)]
    pub fn displace(&mut self, slot: Slot, by: Vec2) -> Result<(), Failure> {
        let position = self.actors.position.at_mut(slot);
        let next = *position + by;
        if !next.is_finite() {
            return Err(Failure::not_finite());
        }
        *position = next;
        *self.actors.moved.at_mut(slot) += by;
        Ok(())
    }

    /// The unit vector in which an actor heads.
    pub fn direction(&self, slot: Slot) -> Vec2 {
        self.actors
            .direction
            .get(slot)
            .unit()
            .unwrap_or_else(|| Vec2::from_angle(self.actors.rotation.get(slot)))
    }

    /// Points an actor somewhere, whatever way it moves in this tick.
    #[inline]
    pub fn steer(&mut self, slot: Slot, direction: Vec2) {
        self.actors.direction.set(slot, direction);
        self.actors.mark(slot, flag::STEERED, true);
    }

    /// Changes an actor's declared place, and shifts the actor by the difference.
    pub fn move_home(&mut self, slot: Slot, key: Key, value: &Value) {
        let (old, mut position) = (self.actors.home.get(slot), self.actors.position.get(slot));
        let mut home = value.as_vector().unwrap_or(old);
        match (key, value.as_number()) {
            (Key::X, Some(x)) => home.x = x,
            (Key::Y, Some(y)) => home.y = y,
            _ => {}
        }
        let follows =
            |axis: Key| !self.actors.overrides.at(slot).iter().any(|given| given.overlaps(Target::Key(axis)));
        if follows(Key::X) && home.x != old.x {
            position.x = home.x + (position.x - old.x);
        }
        if follows(Key::Y) && home.y != old.y {
            position.y = home.y + (position.y - old.y);
        }
        self.actors.home.set(slot, home);
        if position.is_finite() {
            self.actors.position.set(slot, position);
        }
    }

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

    /// How far an actor has gone on the stage in this tick, with its parents.
    pub fn motion(&self, slot: Slot) -> Vec2 {
        let moving = self
            .actors
            .lineage(slot)
            .filter(|&slot| slot != ROOT && self.actors.moved.get(slot) != Vec2::ZERO);
        moving.fold(Vec2::ZERO, |sum, slot| {
            sum + self.parent_transform(slot).vector(self.actors.moved.get(slot))
        })
    }

    /// A displacement on the stage, in the coordinates of an actor's `x` and `y`.
    #[inline]
    pub fn in_parent(&self, slot: Slot, vector: Vec2) -> Vec2 {
        match self.actors.parent.get(slot) {
            ROOT => vector,
            _ if self.plain_origin(slot).is_some() => vector,
            _ => self.parent_transform(slot).inverse().map_or(Vec2::ZERO, |back| back.vector(vector)),
        }
    }

    /// Shifts an actor by a displacement on the stage, touching nothing on the way.
    pub fn jump(&mut self, slot: Slot, by: Vec2) {
        let position = self.actors.position.get(slot) + self.in_parent(slot, by);
        if position.is_finite() {
            self.actors.position.set(slot, position);
        }
    }

    /// Sets an actor's `x` and `y`. What it has moved along a changed axis leads here no longer.
    pub fn put_at(&mut self, slot: Slot, position: Vec2) {
        let (old, moved) = (self.actors.position.get(slot), self.actors.moved.get(slot));
        let kept = |same: bool, moved: f64| if same { moved } else { 0.0 };
        self.actors
            .moved
            .set(slot, Vec2::new(kept(old.x == position.x, moved.x), kept(old.y == position.y, moved.y)));
        self.actors.position.set(slot, position);
    }

    /// Lets an actor's motions know that it has bounced off a surface which faces this way on the stage.
    pub fn note_rebound(&mut self, slot: Slot, normal: Vec2) {
        let Vec2 { x, y } = self.in_parent(slot, normal).unit().unwrap_or_default();
        let sides = [(flag::MET_LEFT, x), (flag::MET_RIGHT, -x), (flag::MET_ABOVE, y), (flag::MET_BELOW, -y)];
        for (side, _) in sides.into_iter().filter(|&(_, away)| away > 1e-6) {
            self.actors.mark(slot, side, true);
        }
    }

    pub fn forget_rebounds(&mut self) {
        self.actors.flags.written_mut().iter_mut().for_each(|flags| *flags &= !flag::MET);
    }

    /// Takes from a body the speed that a bounce's shift is worth, or it would rise higher each time.
    pub fn pay_for_lift(&mut self, slot: Slot, shift: Vec2) {
        let Some(up) = self.up(slot) else { return };
        let velocity = self.stage_velocity(slot);
        let rise = velocity.dot(up);
        let left = (rise * rise + 2.0 * self.gravity(slot).dot(shift)).max(0.0).sqrt();
        self.set_stage_velocity(slot, velocity + up * (left.copysign(rise) - rise));
    }
}
