//! Stops bodies at solids, and lets them ride those that move.

use super::contacts::Blocked;
use super::gravity::{Footing, LEVEL, UP, sideways};
use super::grid::Allowance;
use super::group::{Group, Phase};
use super::leg::{Leg, ParentCache};
use super::slide::{Obstacle, Slide};
use super::tiles::{Tile, each_tile};
use super::{Physics, report_crowd};
use crate::math::{Rect, Vec2};
use crate::scene::Blocking;
use crate::script::Solid;
use crate::world::camera::Camera;
use crate::world::effects::Effects;
use crate::world::maps::Maps;
use crate::world::region::Cover;
use crate::world::stage::{Slot, Sought, Stage};

/// How often a body is slid again among more solids, after one has pushed it beyond those that were gathered.
const MOST_ATTEMPTS: usize = 3;

impl Physics {
    /// Takes each body back to where the tick found it, and moves it again among the solids.
    pub(super) fn block_bodies(&mut self, stage: &mut Stage, maps: &Maps, effects: &mut Effects) {
        if self.bodies.is_empty() {
            return;
        }
        let mut solids = self.take_group(stage, Sought::Solids, Phase::Blocking);
        let mut allowance = Allowance::default();
        self.block_solid_bodies(stage, maps, &mut solids, &mut allowance);
        for at in 0..self.bodies.len() {
            let slot = self.bodies[at];
            if stage.body(slot).solid == Solid::No {
                self.block_body(stage, maps, slot, &solids, &mut allowance);
            }
        }
        report_crowd(stage, effects, allowance, self.bodies[0]);
        self.return_group(Sought::Solids, solids);
    }

    /// Bodies that are solids go first, from the bottom of a stack up. Each stands still until its turn.
    fn block_solid_bodies(
        &mut self,
        stage: &mut Stage,
        maps: &Maps,
        solids: &mut Group,
        allowance: &mut Allowance,
    ) {
        let mut turns = std::mem::take(&mut self.turns);
        turns.clear();
        let mut last = None;
        for (at, leg) in solids.legs.iter_mut().enumerate() {
            if leg.until == 1.0 && stage.body(leg.slot).slides() && stage.is_under_way(leg.slot) {
                let Some(way) = self.straight_way(stage, leg.slot) else { continue };
                let start = way.centre_at(0.0);
                let collider = leg.collider.at(start + (leg.collider.centre - way.collider.centre));
                *leg = Leg::new(leg.slot, collider, Vec2::ZERO);
                // The parts of a polygon follow one another, and have one turn.
                if last.replace(leg.slot) != Some(leg.slot) {
                    turns.push((stage.up(leg.slot).map_or(0.0, |up| up.dot(start)), at));
                }
            }
        }
        turns.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        for &(_, at) in &turns {
            let slot = solids.legs[at].slot;
            self.block_body(stage, maps, slot, solids, allowance);
            let Some(whole) = self.leg(stage, slot, &mut ParentCache::STAGE.clone()) else { continue };
            let mut legs = solids.legs[at..].iter_mut().take_while(|leg| leg.slot == slot);
            stage.each_part(slot, &whole.collider, |collider| {
                if let Some(leg) = legs.next() {
                    *leg = Leg { collider, ..whole };
                }
            });
        }
        self.turns = turns;
    }

    /// From where the tick found an actor to where it is, whatever bounces lie between.
    fn straight_way(&self, stage: &Stage, slot: Slot) -> Option<Leg> {
        let (mut way, mut parent_cache) = (None::<Leg>, ParentCache::STAGE);
        self.each_leg(stage, slot, &mut parent_cache, |leg| {
            way =
                Some(way.map_or(leg, |way| {
                    Leg::new(slot, way.collider, way.collider.centre - leg.centre_at(0.0))
                }));
        });
        way
    }

    fn block_body(
        &mut self,
        stage: &mut Stage,
        maps: &Maps,
        slot: Slot,
        solids: &Group,
        allowance: &mut Allowance,
    ) {
        if !stage.is_under_way(slot) {
            return;
        }
        let (before, up) = (self.footing(stage, slot), stage.up(slot));
        self.set_footing(stage, slot, Footing::default());
        let Some(way) = self.straight_way(stage, slot) else { return };
        let carried = stage.motion(stage.actors.parent.get(slot));
        let ground =
            before.ground.and_then(|id| stage.actors.find(id)).filter(|&ground| stage.is_present(ground));
        let ride = ground.map_or(Vec2::ZERO, |ground| stage.motion(ground) - carried);
        let (start, motion) = (way.collider.at(way.centre_at(0.0)), way.motion + ride);
        let mut obstacles = std::mem::take(&mut self.obstacles);
        let mut area = start.bounds().grown(Slide::margin(&start, motion, before.on_slope));
        // A solid may push it beyond those that were looked at. Then it goes again, among more.
        for attempt in 1..=MOST_ATTEMPTS {
            gather_obstacles(stage, maps, slot, &area, solids, allowance, &mut obstacles);
            if stage.polygon(slot).is_some() {
                pair_with_parts(stage, &way, allowance, &mut obstacles);
            }
            let mut slide = Slide::new(&obstacles, start, up);
            // One that is not jumping keeps its feet on the ground.
            let walks = up.filter(|&up| before.on_floor && way.motion.dot(up) <= 0.0);
            slide.walks_on_polygons = walks.is_some() && obstacles.iter().any(Obstacle::is_polygon);
            slide.come_free();
            let freed = slide.collider.centre;
            slide.go(motion);
            if let Some(up) = walks {
                slide.keep_to_ground(up, 1.05 * way.motion.dot(sideways(up)).abs(), before.on_slope);
            }
            let reached = slide.collider.bounds().union(&start.at(freed).bounds());
            if attempt == MOST_ATTEMPTS || area.union(&reached) == area {
                slide.lean();
                if !slide.blocks.is_empty() || ride != Vec2::ZERO {
                    self.conclude_slide(stage, &way, &slide, slide.collider.centre - freed - carried);
                }
                break;
            }
            area = area.union(&reached.grown(Slide::margin(&start, motion, before.on_slope)));
        }
        self.obstacles = obstacles;
    }

    /// Puts a body where its slide has ended. `moved` is its own part of the way there.
    fn conclude_slide(&mut self, stage: &mut Stage, way: &Leg, slide: &Slide<'_>, moved: Vec2) {
        let slot = way.slot;
        stage.jump(slot, slide.collider.centre - way.collider.centre);
        stage.actors.position.set(slot, stage.actors.position.get(slot).snapped());
        stage.actors.moved.set(slot, stage.in_parent(slot, moved));
        self.bends.forget(slot);
        let (mut footing, mut velocity) = (Footing::default(), stage.stage_velocity(slot));
        for &(at, impact) in &slide.blocks {
            let (normal, solid) = (impact.normal, &slide.obstacles[at]);
            let floor = slide.up.filter(|&up| normal.dot(up) >= LEVEL);
            let against = floor.unwrap_or(normal);
            velocity -= against * velocity.dot(against).min(0.0);
            footing.meet(normal, slide.up.unwrap_or(UP));
            if floor.is_some() && footing.ground.is_none() {
                footing.ground = Some(stage.actors.id(solid.leg.slot));
            }
            self.blocked.push(Blocked {
                mover: slot,
                other: solid.leg.slot,
                tile: solid.tile,
                impact,
                lasts: false,
            });
        }
        if footing.on_floor {
            footing.ledges = slide.ledges(slide.up.unwrap_or(UP), footing.on_slope);
        }
        stage.set_stage_velocity(slot, velocity);
        self.set_footing(stage, slot, footing);
    }

    /// Holds back the actors that must stay on the stage.
    pub(super) fn confine_all(&mut self, stage: &mut Stage, camera: &Camera) {
        while let Some(slot) = self.confined.pop() {
            let (bounds, arena) = (stage.bounds(slot), camera.arena(stage, slot));
            let (low, high) = (arena.min - bounds.min, arena.max - bounds.max);
            let back = Vec2::new(high.x.min(0.0).max(low.x), high.y.min(0.0).max(low.y));
            let is_body = stage.body(slot).is_body;
            let mut footing = if is_body { self.footing(stage, slot) } else { Footing::default() };
            for normal in [Vec2::new(back.x, 0.0), Vec2::new(0.0, back.y)].into_iter().filter_map(Vec2::unit)
            {
                let velocity = stage.stage_velocity(slot);
                stage.set_stage_velocity(slot, velocity - normal * velocity.dot(normal).min(0.0));
                let undone = back.dot(normal).min(-stage.motion(slot).dot(normal)).max(0.0);
                stage
                    .actors
                    .moved
                    .set(slot, stage.actors.moved.get(slot) + stage.in_parent(slot, normal * undone));
                footing.meet(normal, stage.up(slot).unwrap_or(UP));
            }
            stage.jump(slot, back);
            if is_body {
                self.set_footing(stage, slot, footing);
            }
        }
    }

    /// Keeps an actor on the stage in this tick.
    pub fn confine(&mut self, slot: Slot) {
        self.confined.push(slot);
    }
}

/// Lists each solid once for each part of a body that is a polygon.
fn pair_with_parts(stage: &Stage, way: &Leg, allowance: &mut Allowance, obstacles: &mut Vec<Obstacle>) {
    let solids = obstacles.len();
    stage.each_part(way.slot, &way.collider, |part| {
        if allowance.allows(32 * solids) {
            let part = Some(part.at(part.centre - way.collider.centre));
            obstacles.extend_from_within(..solids);
            obstacles.iter_mut().rev().take(solids).for_each(|solid| solid.part = part);
        }
    });
    obstacles.drain(..solids);
}

/// The solids in an area, but for the body's own parts.
pub(super) fn gather_obstacles(
    stage: &Stage,
    maps: &Maps,
    body: Slot,
    area: &Rect,
    solids: &Group,
    allowance: &mut Allowance,
    obstacles: &mut Vec<Obstacle>,
) {
    obstacles.clear();
    solids.grid.search(&Cover::of(area), allowance, |at| {
        let leg = solids.legs[at as usize];
        if leg.until == 1.0 && !stage.is_within(leg.slot, body) {
            let is_one_way = stage.body(leg.slot).solid == Solid::Top;
            obstacles.push(Obstacle { leg: Leg { from: 0.0, ..leg }, is_one_way, tile: None, part: None });
        }
    });
    each_tile(stage, maps, area, Sought::Solids, allowance, |tile, leg| {
        obstacles.push(Obstacle {
            leg,
            is_one_way: tile.blocking == Blocking::Top,
            tile: Some(Tile::of(tile)),
            part: None,
        });
    });
}
