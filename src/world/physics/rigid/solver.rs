//! Rapier's own state, its settings, and the way between its numbers and ours.

use rapier2d::prelude::*;

use super::contacts::Sides;
use crate::math::Vec2;
use crate::world::stage::Stage;

/// Rapier's tolerances are made for things of about a metre.
const PIXELS_PER_METRE: f32 = 32.0;
/// Contacts are springs, of so many hertz. At Rapier's own 30, the top of a stack of ten sinks by 3 pixels. A spring
/// must be slower than the ticks to stay steady, so a low `rate` has softer ones.
const STIFFNESS: (f64, f64) = (30.0, 45.0);
/// In pixels a second.
pub const TOP_SPEED: f64 = 64_000.0;

/// The sets that Rapier steps.
#[derive(Clone, Default)]
pub struct Solver {
    pub bodies: RigidBodySet,
    pub colliders: ColliderSet,
    pub joints: ImpulseJointSet,
    pub narrow_phase: NarrowPhase,
    gravity: Vector,
    parameters: IntegrationParameters,
    islands: IslandManager,
    broad_phase: BroadPhaseBvh,
    multibody_joints: MultibodyJointSet,
    soft_bodies: SoftBodySet,
    sweeps: CCDSolver,
    buffers: Buffers,
}

/// The pipeline keeps only memory from one step to the next, so a copy starts with a new one.
#[derive(Default)]
struct Buffers(PhysicsPipeline);

impl Clone for Buffers {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Solver {
    pub fn configure(&mut self, stage: &Stage) {
        self.parameters.dt = (1.0 / stage.scene.rate) as f32;
        self.parameters.contact_softness.natural_frequency =
            (0.75 * stage.scene.rate).clamp(STIFFNESS.0, STIFFNESS.1) as f32;
        self.parameters.length_unit = PIXELS_PER_METRE;
        self.parameters.normalized_max_linear_velocity = TOP_SPEED as f32 / PIXELS_PER_METRE;
        let gravity = vector(stage.stage_settings().gravity);
        if gravity != self.gravity {
            self.gravity = gravity;
            self.bodies.iter_mut().for_each(|(_, body)| body.wake_up(true));
        }
    }

    pub fn step(&mut self) {
        self.buffers.0.step(
            self.gravity,
            &self.parameters,
            &mut self.islands,
            &mut self.broad_phase,
            &mut self.narrow_phase,
            &mut self.bodies,
            &mut self.colliders,
            &mut self.joints,
            &mut self.multibody_joints,
            &mut self.soft_bodies,
            &mut self.sweeps,
            &Sides,
            &(),
        );
    }

    /// Its collider and its joints go with it.
    pub fn remove_body(&mut self, body: RigidBodyHandle) {
        let Self { bodies, islands, colliders, joints, multibody_joints, soft_bodies, .. } = self;
        bodies.remove(body, islands, colliders, joints, multibody_joints, soft_bodies, true);
    }

    pub fn remove_collider(&mut self, collider: ColliderHandle) {
        self.colliders.remove(collider, &mut self.islands, &mut self.bodies, &mut self.soft_bodies, true);
    }
}

/// Any of our numbers as one whose square Rapier can still hold.
pub fn real(number: f64) -> f32 {
    number.clamp(-1e9, 1e9) as f32
}

pub fn vector(ours: Vec2) -> Vector {
    Vector::new(real(ours.x), real(ours.y))
}

pub fn vec2(theirs: Vector) -> Vec2 {
    Vec2::new(theirs.x.into(), theirs.y.into())
}

/// The sine and cosine are the engine's own, which are the same everywhere.
pub fn pose(position: Vec2, degrees: f64) -> Pose {
    let turn = vector(Vec2::from_angle(degrees));
    Pose::from_parts(vector(position), Rotation::from_cos_sin_unchecked(turn.x, turn.y))
}
