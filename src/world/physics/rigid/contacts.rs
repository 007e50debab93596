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
/// A body that slides along a row of tiles is no further from it, in pixels.
const LEVEL: f32 = 0.5;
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
        if self.closed != 0 || self.is_one_way {
            ActiveHooks::FILTER_CONTACT_PAIRS | ActiveHooks::MODIFY_SOLVER_CONTACTS
        } else {
            ActiveHooks::empty()
        }
    }
}

/// Drops the contacts with closed sides of tiles, and with one-way platforms from anywhere but above.
pub struct Sides;

impl PhysicsHooks for Sides {
    /// Rapier's sweep for fast bodies asks only this, so here too they must not catch on such sides.
    fn filter_contact_pair(&self, pair: &PairFilterContext<'_>) -> Option<SolverFlags> {
        let (first, second) = (&pair.colliders[pair.collider1], &pair.colliders[pair.collider2]);
        let passes = passes(first, second, pair.bodies) || passes(second, first, pair.bodies);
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

/// Whether a mover is rising into a one-way platform, or is level with a tile and beyond one of its closed sides.
fn passes(mover: &Collider, solid: &Collider, bodies: &RigidBodySet) -> bool {
    let marks = Marks::on(solid);
    if marks.is_one_way {
        let is_rising =
            |body: &RigidBody| body.linvel().y < 0.0 && body.center_of_mass().y > solid.translation().y;
        return mover.parent().is_some_and(|body| is_rising(&bodies[body]));
    }
    if marks.closed == 0 {
        return false;
    }
    let (own, tile) = (mover.compute_aabb(), solid.compute_aabb());
    let gaps = [
        tile.mins.x - own.maxs.x,
        own.mins.x - tile.maxs.x,
        tile.mins.y - own.maxs.y,
        own.mins.y - tile.maxs.y,
    ];
    let is_level =
        |side: usize| if side < 2 { gaps[2].max(gaps[3]) < LEVEL } else { gaps[0].max(gaps[1]) < LEVEL };
    (0..4).any(|side| marks.closed >> side & 1 == 1 && gaps[side] > 0.0 && is_level(side))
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
