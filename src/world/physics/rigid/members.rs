//! The actors that have a body in Rapier's world, and keeping the two alike.

use std::collections::BTreeMap;

use rapier2d::prelude::*;

use super::number;
use super::shapes::Recipe;
use super::solver::{Solver, TOP_SPEED, pose, real, vec2, vector};
use crate::math::{Affine, Vec2};
use crate::scene::Key;
use crate::script::{ActorId, Failure, Solid};
use crate::world::effects::Effects;
use crate::world::stage::{ROOT, Slot, Stage};

/// The most rigid bodies in a scene.
const MOST_BODIES: usize = crate::math::limit(20_000);
/// The most whose middles lie within the size of one of them. Each pair of those is a contact.
const MOST_HEAPED: usize = 200;
/// Beyond this Rapier's numbers cannot tell pixels apart, so a body that falls so far stays there.
const FURTHEST: f64 = 1e7;
/// A solid that is put further away than this has jumped, and does not sweep aside what lies between.
const LONGEST_NUDGE: f64 = 32.0;
/// Rounding moves a place by less, in pixels or degrees.
const SAME: f64 = 1e-6;
/// Without it a ball would roll for ever.
const ROLLING_RESISTANCE: f64 = 0.1;

#[derive(Clone, Default)]
pub struct Members {
    all: BTreeMap<ActorId, Member>,
    /// The version of the tree that `listed` is from.
    version: Option<u64>,
    /// The rigid bodies, solids and ordinary bodies, in tree order.
    listed: Vec<Slot>,
    /// Counts the updates, to tell which members the latest has not met.
    round: u64,
}

#[derive(Clone)]
struct Member {
    body: RigidBodyHandle,
    collider: Option<ColliderHandle>,
    recipe: Option<Recipe>,
    /// Whether Rapier moves it, and not the game.
    is_free: bool,
    round: u64,
    /// The actor as the last tick has left it, on the stage.
    place: Place,
    velocity: Vec2,
    spin: f64,
    /// Its velocity as this tick's step began.
    arrival: Vec2,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Place {
    pub position: Vec2,
    pub degrees: f64,
}

impl Place {
    /// Where an actor is on the stage, and what is left of its transform without that.
    pub fn of(stage: &Stage, slot: Slot) -> (Self, Affine) {
        let whole = stage.transform(slot);
        let (turn, sign) = parents_turn(stage, slot);
        let degrees = turn + sign * stage.actors.rotation.get(slot);
        let rest = Affine::new(Vec2::ZERO, -degrees, Vec2::ONE) * whole;
        // Rounded, so that turning alone never looks like a change of shape.
        let round = |axis: Vec2| Vec2::new((axis.x * 4096.0).round(), (axis.y * 4096.0).round()) / 4096.0;
        let stretch = Affine { x_axis: round(rest.x_axis), y_axis: round(rest.y_axis), origin: Vec2::ZERO };
        (Self { position: whole.origin, degrees }, stretch)
    }

    fn is_at(self, other: Self) -> bool {
        let apart = self.position - other.position;
        apart.x.abs().max(apart.y.abs()).max((self.degrees - other.degrees).abs()) <= SAME
    }

    fn pose(self) -> Pose {
        pose(self.position, self.degrees)
    }
}

/// How far an actor's parents turn it, and −1 if they mirror it.
fn parents_turn(stage: &Stage, slot: Slot) -> (f64, f64) {
    if stage.actors.parent.get(slot) == ROOT {
        return (0.0, 1.0);
    }
    let outer = stage.parent_transform(slot);
    (outer.x_axis.angle(), if outer.determinant() < 0.0 { -1.0 } else { 1.0 })
}

impl Members {
    /// `ends` are the actors that joints lead to, which need a body even if nothing can touch them.
    pub fn update(
        &mut self,
        solver: &mut Solver,
        stage: &Stage,
        ends: impl Iterator<Item = ActorId>,
        effects: &mut Effects,
    ) {
        if self.version != Some(stage.version()) {
            self.version = Some(stage.version());
            self.list(stage, effects);
        }
        self.round += 1;
        let listed = std::mem::take(&mut self.listed);
        for &slot in listed.iter().filter(|&&slot| stage.is_present(slot)) {
            self.mirror(solver, stage, slot, true);
        }
        self.listed = listed;
        for slot in ends.filter_map(|id| stage.actors.find(id)).filter(|&slot| stage.is_present(slot)) {
            if self.all.get(&stage.actors.id(slot)).is_none_or(|member| member.round != self.round) {
                self.mirror(solver, stage, slot, false);
            }
        }
        self.all.retain(|_, member| {
            if member.round != self.round {
                solver.remove_body(member.body);
            }
            member.round == self.round
        });
    }

    /// Leaves out the rigid bodies that pass a limit.
    fn list(&mut self, stage: &Stage, effects: &mut Effects) {
        let (mut count, mut heaps) = (0, BTreeMap::<(i64, i64), usize>::new());
        let mut refusal = None;
        self.listed.clear();
        for slot in stage.actors.subtree(ROOT).filter(|&slot| slot != ROOT) {
            let body = stage.body(slot);
            if body.is_rigid && stage.is_present(slot) {
                let area = stage.bounds(slot);
                let square = area.centre() / area.size().x.max(area.size().y).max(1.0);
                let heap = heaps.entry((square.x.floor() as i64, square.y.floor() as i64)).or_default();
                (count, *heap) = (count + 1, *heap + 1);
                let is_new = !self.all.contains_key(&stage.actors.id(slot));
                if is_new && (count > MOST_BODIES || *heap > MOST_HEAPED) {
                    refusal.get_or_insert((slot, count > MOST_BODIES));
                    continue;
                }
            }
            if body.is_body || body.solid != Solid::No {
                self.listed.push(slot);
            }
        }
        if let Some((slot, is_by_count)) = refusal {
            let (limit, help) = if is_by_count {
                ("20,000 in a scene", "`on offscreen = destroy` removes those that have fallen away")
            } else {
                ("200 in one place", "give each a `position` of its own")
            };
            let message = format!("rigid bodies pass the limit of {limit}, so some of them meet nothing");
            effects.report(Failure::new(message, help).at(stage.definition(slot).word.span));
        }
    }

    fn mirror(&mut self, solver: &mut Solver, stage: &Stage, slot: Slot, collides: bool) {
        let ((end, stretch), settings) = (Place::of(stage, slot), stage.body(slot));
        if !(end.position + stretch.x_axis + stretch.y_axis).is_finite() {
            return;
        }
        let start = Place { position: end.position - stage.motion(slot), ..end };
        let is_near = start.position.x.abs().max(start.position.y.abs()) < FURTHEST;
        let is_free = settings.is_rigid && collides && is_near && stage.is_under_way(slot);
        let member =
            self.all.entry(stage.actors.id(slot)).or_insert_with(|| Member::new(solver, start, is_free));
        member.round = self.round;
        member.set_recipe(solver, Recipe::of(stage, slot, stretch).filter(|_| collides && is_near), slot);
        if member.is_free != is_free {
            let kind = if is_free { RigidBodyType::Dynamic } else { RigidBodyType::Fixed };
            solver.bodies[member.body].set_body_type(kind, true);
            (member.is_free, member.velocity, member.spin) = (is_free, Vec2::ZERO, 0.0);
        }
        if is_free {
            member.follow_script(solver, stage, slot, start);
        } else if settings.is_body {
            // It has not been blocked yet, so where it is now may be inside anything.
            member.put_at(solver, start);
        } else {
            member.glide(solver, start, end);
        }
    }

    /// Gives the rigid bodies the places and speeds that the step has left them with.
    pub fn write_back(&mut self, solver: &Solver, stage: &mut Stage) {
        // In tree order, since a child's place is worked out from its parent's.
        for &slot in &self.listed {
            let Some(member) = self.all.get_mut(&stage.actors.id(slot)).filter(|member| member.is_free)
            else {
                continue;
            };
            let (body, old) = (&solver.bodies[member.body], member.place);
            let is_still = body.is_sleeping() && member.velocity == Vec2::ZERO && member.spin == 0.0;
            if is_still && stage.actors.parent.get(slot) == ROOT && stage.motion(slot) == Vec2::ZERO {
                continue;
            }
            let facing = Vec2::new(body.rotation().cos().into(), body.rotation().sin().into());
            // The nearest angle that faces that way, so that a wheel counts its turns.
            let degrees = facing.angle() + 360.0 * ((old.degrees - facing.angle()) / 360.0).round();
            let (position, (turn, sign)) = (vec2(body.translation()), parents_turn(stage, slot));
            let local = stage.to_parent(slot, position);
            if !local.is_finite() || !degrees.is_finite() {
                continue;
            }
            let carried = stage.motion(stage.actors.parent.get(slot));
            stage.actors.position.set(slot, local);
            stage.actors.rotation.set(slot, sign * (degrees - turn) + 0.0);
            stage.actors.moved.set(slot, stage.in_parent(slot, position - old.position - carried));
            member.place = Place { position, degrees };
            member.write_speeds(solver, stage, slot);
        }
    }

    /// An impulse at a point of the stage.
    pub fn push(&mut self, solver: &mut Solver, stage: &mut Stage, slot: Slot, impulse: Vec2, at: Vec2) {
        if let Some(member) = self.all.get_mut(&stage.actors.id(slot)).filter(|member| member.is_free) {
            solver.bodies[member.body].apply_impulse_at_point(vector(impulse), vector(at), true);
            member.write_speeds(solver, stage, slot);
        }
    }

    pub fn body(&self, id: ActorId) -> Option<RigidBodyHandle> {
        self.all.get(&id).map(|member| member.body)
    }

    /// Each body that Rapier moves: its actor, its collider, and its velocity as this tick's step began.
    pub fn free(&self) -> impl Iterator<Item = (Slot, Option<ColliderHandle>, Vec2)> {
        let free = self.all.iter().filter(|(_, member)| member.is_free);
        free.map(|(id, member)| (id.slot, member.collider, member.arrival))
    }
}

impl Member {
    fn new(solver: &mut Solver, place: Place, is_free: bool) -> Self {
        let builder = if is_free { RigidBodyBuilder::dynamic() } else { RigidBodyBuilder::fixed() };
        // With no hitbox it would have no mass, and would not fall.
        let body = solver.bodies.insert(builder.pose(place.pose()).additional_mass(1.0));
        let still = Vec2::ZERO;
        Self {
            body,
            collider: None,
            recipe: None,
            is_free,
            round: 0,
            place,
            velocity: still,
            spin: 0.0,
            arrival: still,
        }
    }

    fn set_recipe(&mut self, solver: &mut Solver, recipe: Option<Recipe>, slot: Slot) {
        if recipe == self.recipe {
            return;
        }
        if let Some(old) = self.collider.take() {
            solver.remove_collider(old);
        }
        let collider = recipe.as_ref().and_then(|recipe| recipe.collider(slot));
        solver.bodies[self.body].set_additional_mass(if collider.is_some() { 0.0 } else { 1.0 }, true);
        self.collider =
            collider.map(|it| solver.colliders.insert_with_parent(it, self.body, &mut solver.bodies));
        self.recipe = recipe;
    }

    fn put_at(&mut self, solver: &mut Solver, place: Place) {
        if !self.place.is_at(place) {
            solver.bodies[self.body].set_position(place.pose(), true);
            self.place = place;
        }
    }

    /// A solid that moves carries and shoves what it touches. One that never does is cheaper, and stops fast bodies.
    fn glide(&mut self, solver: &mut Solver, start: Place, end: Place) {
        if (start.position - self.place.position).length() > LONGEST_NUDGE {
            self.put_at(solver, start);
        }
        if !self.place.is_at(end) {
            let body = &mut solver.bodies[self.body];
            body.set_body_type(RigidBodyType::KinematicPositionBased, true);
            body.set_next_kinematic_position(end.pose());
            self.place = end;
        }
    }

    /// Takes over what scripts and reloads have done to a rigid body since the last step.
    fn follow_script(&mut self, solver: &mut Solver, stage: &Stage, slot: Slot, start: Place) {
        self.put_at(solver, start);
        let (rate, mut velocity) = (stage.scene.rate, stage.stage_velocity(slot));
        // A motion, such as `right` or `control`, brings it up to that speed in that direction.
        let driven = stage.parent_transform(slot).vector(stage.actors.moved.get(slot)) * rate - velocity;
        if let Some(way) = driven.unit().filter(|_| driven.length() > 1e-3) {
            velocity += way * (driven.length() - velocity.dot(way)).max(0.0);
        }
        let (speed, spin) = (velocity.length(), stage.actors.angular_velocity.get(slot));
        if speed > TOP_SPEED {
            velocity = velocity.unit().unwrap_or_default() * TOP_SPEED;
        }
        self.arrival = velocity;

        let old = &solver.bodies[self.body];
        let (fall, damping) = (real(stage.body(slot).gravity_scale), real(number(stage, slot, Key::Damping)));
        let turning = damping + ROLLING_RESISTANCE as f32;
        // Rapier sweeps every fast body against what never moves, and against the rest if asked.
        let is_fast = self.recipe.as_ref().is_some_and(|recipe| speed / rate > recipe.inner_reach());
        let is_pushed = (velocity - self.velocity).length() > SAME || spin != self.spin;
        let is_changed =
            (old.gravity_scale(), old.angular_damping(), old.is_ccd_enabled()) != (fall, turning, is_fast);
        if !is_pushed && !is_changed {
            return;
        }
        let body = &mut solver.bodies[self.body];
        body.set_gravity_scale(fall, true);
        body.set_linear_damping(damping);
        body.set_angular_damping(turning);
        body.enable_ccd(is_fast);
        if is_pushed {
            body.set_linvel(vector(velocity), true);
            body.set_angvel(real(spin.to_radians() * parents_turn(stage, slot).1), true);
            (self.velocity, self.spin) = (velocity, spin);
        }
    }

    fn write_speeds(&mut self, solver: &Solver, stage: &mut Stage, slot: Slot) {
        let body = &solver.bodies[self.body];
        let spin = f64::from(body.angvel()).to_degrees() * parents_turn(stage, slot).1 + 0.0;
        if spin.is_finite() {
            (self.velocity, self.spin) = (vec2(body.linvel()), spin);
            stage.set_stage_velocity(slot, self.velocity);
            stage.actors.angular_velocity.set(slot, spin);
        }
    }
}
