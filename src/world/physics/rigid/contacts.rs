//! Which of Rapier's contacts count, and what they mean for `hit` and `on_floor`.

use rapier2d::prelude::*;

use super::super::Physics;
use super::super::contacts::Blocked;
use super::super::gravity::{Footing, UP};
use super::RigidWorld;
use super::solver::vec2;
use crate::math::Vec2;
use crate::world::region::Impact;
use crate::world::stage::{Slot, Stage};

/// Two things that are nearer touch, in pixels. What rests in a pile trembles by less.
const TOUCHING: f32 = 0.1;
/// The way that each side of a box faces, in the order of [`Marks::closed`].
pub const FACES: [Vec2; 4] =
    [Vec2::new(-1.0, 0.0), Vec2::new(1.0, 0.0), Vec2::new(0.0, -1.0), Vec2::new(0.0, 1.0)];
/// How far from straight up a one-way platform still holds, in radians.
const ONE_WAY_ANGLE: f32 = 0.8;

/// What a collider carries with it through Rapier.
#[derive(Clone, Copy)]
pub struct Marks {
    /// Its actor, or the one that shows its map.
    pub slot: Slot,
    /// A bit for each side of a tile that lies against another. Nothing can touch such a side, and a box that slides
    /// along the floor would otherwise catch on it.
    pub closed: u8,
    pub is_one_way: bool,
}

impl Marks {
    pub fn of(slot: Slot) -> Self {
        Self { slot, closed: 0, is_one_way: false }
    }

    pub fn one_way(slot: Slot) -> Self {
        Self { is_one_way: true, ..Self::of(slot) }
    }

    pub fn pack(self) -> u128 {
        u128::from(self.slot) | u128::from(self.closed) << 32 | u128::from(self.is_one_way) << 40
    }

    fn on(collider: &Collider) -> Self {
        let bits = collider.user_data;
        Self { slot: bits as Slot, closed: (bits >> 32) as u8, is_one_way: bits >> 40 != 0 }
    }

    pub fn hooks(self) -> ActiveHooks {
        let filters = if self.is_one_way { ActiveHooks::FILTER_CONTACT_PAIRS } else { ActiveHooks::empty() };
        if self.closed != 0 || self.is_one_way {
            filters | ActiveHooks::MODIFY_SOLVER_CONTACTS
        } else {
            filters
        }
    }
}

/// Drops the contacts with closed sides of tiles, and with one-way platforms from anywhere but above.
pub struct Sides;

impl PhysicsHooks for Sides {
    /// What rises fast passes a one-way platform, which the sweep for fast bodies would not let it.
    fn filter_contact_pair(&self, pair: &PairFilterContext<'_>) -> Option<SolverFlags> {
        let is_rising_into = |body: Option<RigidBodyHandle>, platform: ColliderHandle| {
            let platform = &pair.colliders[platform];
            body.map(|body| &pair.bodies[body]).is_some_and(|body| {
                Marks::on(platform).is_one_way
                    && body.is_dynamic()
                    && body.linvel().y < 0.0
                    && body.center_of_mass().y > platform.translation().y
            })
        };
        let passes = is_rising_into(pair.rigid_body1, pair.collider2)
            || is_rising_into(pair.rigid_body2, pair.collider1);
        (!passes).then_some(SolverFlags::COMPUTE_RIGID_IMPULSES)
    }

    fn modify_solver_contacts(&self, pair: &mut ContactModificationContext<'_>) {
        let (first, second) = (&pair.colliders[pair.collider1], &pair.colliders[pair.collider2]);
        // The normal leads out of the first collider.
        for (marks, sign) in [(Marks::on(first), 1.0), (Marks::on(second), -1.0)] {
            if marks.is_one_way {
                let up = first.rotation().inverse_transform_vector(Vector::new(0.0, -sign as f32));
                pair.update_as_oneway_platform(up, ONE_WAY_ANGLE);
            } else if let Some(contact) = pair.rigid_mut() {
                let outward = vec2(*contact.normal) * sign;
                if (0..4).any(|side| marks.closed >> side & 1 == 1 && outward.dot(FACES[side]) > 0.02) {
                    contact.solver_contacts.clear();
                }
            }
        }
    }
}

impl Physics {
    /// Gives each rigid body its footing, and lists what it touches for `hit`.
    pub(super) fn note_rigid_contacts(&mut self, world: &RigidWorld, stage: &Stage) {
        for (slot, _, arrival) in world.members.free() {
            self.arrivals.set(slot, arrival);
            self.set_footing(stage, slot, Footing::default());
        }
        for pair in world.solver.narrow_phase.contact_pairs() {
            let Some(normal) = touching_normal(pair) else { continue };
            let colliders = &world.solver.colliders;
            let (Some(first), Some(second)) = (colliders.get(pair.collider1), colliders.get(pair.collider2))
            else {
                continue;
            };
            let (first, second) = (Marks::on(first).slot, Marks::on(second).slot);
            let sides = [(first, second, pair.collider2, -normal), (second, first, pair.collider1, normal)];
            let mut is_listed = self.listeners.is_empty();
            for (mover, other, others_collider, normal) in sides {
                if !stage.body(mover).is_rigid || !stage.is_under_way(mover) {
                    continue;
                }
                let mut footing = self.footing(stage, mover);
                footing.meet(normal, stage.up(mover).unwrap_or(UP));
                self.set_footing(stage, mover, footing);
                // One entry serves both sides.
                if !std::mem::replace(&mut is_listed, true) {
                    let (tile, impact) = (world.tiles.tile_of(others_collider), Impact { time: 1.0, normal });
                    self.blocked.push(Blocked { mover, other, tile, impact, lasts: true });
                }
            }
        }
    }
}

/// From the first collider to the second, if the two touch or have just pushed each other away.
fn touching_normal(pair: &ContactPair) -> Option<Vec2> {
    let touches = |manifold: &&ContactManifold| {
        !manifold.data.solver_contacts.is_empty()
            && manifold.points.iter().any(|point| point.dist < TOUCHING || point.data.impulse > 0.0)
    };
    pair.manifolds().iter().find(touches).map(|manifold| vec2(manifold.data.normal))
}
