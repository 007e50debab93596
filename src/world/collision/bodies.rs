//! Stops bodies at solids, and lets them ride those that move.

use super::Solid;
use super::contacts::Press;
use super::grid::{Allowance, Cover};
use super::group::{Group, Phase, Sought};
use super::matter::{Footing, LEVEL, UP, sideways};
use super::piece::{Carrier, Piece};
use super::slide::{Obstacle, Slide};
use super::tiles::Tile;
use crate::math::{Rect, Vec2};
use crate::scene::Blocking;
use crate::world::{Slot, World};

impl World {
    /// Takes each body back to where the tick found it, and moves it again among the solids.
    pub(super) fn block_bodies(&mut self) {
        if self.physics.bodies.is_empty() {
            return;
        }
        self.with_group(Sought::Solids, Phase::Blocking, |world, solids| {
            let mut allowance = Allowance::default();
            world.block_solid_bodies(solids, &mut allowance);
            for at in 0..world.physics.bodies.len() {
                let slot = world.physics.bodies[at];
                if world.body(slot).solid == Solid::No {
                    world.block_body(slot, solids, &mut allowance);
                }
            }
            world.report_crowd(allowance, world.physics.bodies[0]);
        });
    }

    /// Bodies that are solids go first, from the bottom of a stack up. Each stands still until its turn.
    fn block_solid_bodies(&mut self, solids: &mut Group, allowance: &mut Allowance) {
        let mut turns = std::mem::take(&mut self.physics.turns);
        turns.clear();
        for (at, piece) in solids.pieces.iter_mut().enumerate() {
            if piece.until == 1.0 && self.body(piece.slot).is_body && self.is_under_way(piece.slot) {
                let start =
                    self.straight_way(piece.slot).map_or(piece.figure.centre, |way| way.centre_at(0.0));
                *piece = Piece::new(piece.slot, piece.figure.at(start), Vec2::ZERO);
                turns.push((self.up(piece.slot).map_or(0.0, |up| up.dot(start)), at));
            }
        }
        turns.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        for &(_, at) in &turns {
            let slot = solids.pieces[at].slot;
            self.block_body(slot, solids, allowance);
            solids.pieces[at] = self.piece(slot, &mut Carrier::STAGE.clone()).unwrap_or(solids.pieces[at]);
        }
        self.physics.turns = turns;
    }

    /// From where the tick found an actor to where it is, whatever bounces lie between.
    fn straight_way(&self, slot: Slot) -> Option<Piece> {
        let (mut way, mut carrier) = (None::<Piece>, Carrier::STAGE);
        self.each_piece(slot, &mut carrier, |leg| {
            way = Some(
                way.map_or(leg, |way| Piece::new(slot, way.figure, way.figure.centre - leg.centre_at(0.0))),
            );
        });
        way
    }

    fn block_body(&mut self, slot: Slot, solids: &Group, allowance: &mut Allowance) {
        if !self.is_under_way(slot) {
            return;
        }
        let (before, up) = (self.footing(slot), self.up(slot));
        self.set_footing(slot, Footing::default());
        let Some(way) = self.straight_way(slot) else { return };
        let carried = self.motion(self.actors.parent.get(slot));
        let ground =
            before.ground.and_then(|id| self.actors.find(id)).filter(|&ground| self.is_present(ground));
        let ride = ground.map_or(Vec2::ZERO, |ground| self.motion(ground) - carried);
        let (start, motion) = (way.figure.at(way.centre_at(0.0)), way.motion + ride);
        let mut obstacles = std::mem::take(&mut self.physics.obstacles);
        let mut area = start.bounds().grown(Slide::margin(&start, motion, before.on_slope));
        // A solid may push it beyond those that were looked at. Then it goes again, among more.
        for is_last in [false, false, true] {
            self.gather_obstacles(slot, &area, solids, allowance, &mut obstacles);
            let mut slide = Slide { obstacles: &obstacles, figure: start, up, blocks: Default::default() };
            slide.come_free();
            let freed = slide.figure.centre;
            slide.go(motion);
            if let Some(up) =
                up.filter(|&up| before.on_floor && slide.blocks.is_empty() && way.motion.dot(up) <= 0.0)
            {
                slide.follow_slope(up, 1.05 * way.motion.dot(sideways(up)).abs(), before.on_slope);
            }
            let reached = slide.figure.bounds().union(&start.at(freed).bounds());
            if is_last || area.union(&reached) == area {
                slide.lean();
                if !slide.blocks.is_empty() || ride != Vec2::ZERO {
                    self.conclude_slide(&way, &slide, slide.figure.centre - freed - carried);
                }
                break;
            }
            area = area.union(&reached.grown(Slide::margin(&start, motion, before.on_slope)));
        }
        self.physics.obstacles = obstacles;
    }

    /// The solids in an area, but for the body's own parts.
    pub(super) fn gather_obstacles(
        &self,
        body: Slot,
        area: &Rect,
        solids: &Group,
        allowance: &mut Allowance,
        obstacles: &mut Vec<Obstacle>,
    ) {
        obstacles.clear();
        solids.grid.search(&Cover::of(area), allowance, |at| {
            let piece = solids.pieces[at as usize];
            if piece.until == 1.0 && !self.is_within(piece.slot, body) {
                let is_one_way = self.body(piece.slot).solid == Solid::Top;
                obstacles.push(Obstacle { piece: Piece { from: 0.0, ..piece }, is_one_way, tile: None });
            }
        });
        self.each_tile(area, Sought::Solids, allowance, |tile, piece| {
            obstacles.push(Obstacle {
                piece,
                is_one_way: tile.blocking == Blocking::Top,
                tile: Some(Tile::of(tile)),
            });
        });
    }

    /// Puts a body where its slide has ended. `moved` is its own part of the way there.
    fn conclude_slide(&mut self, way: &Piece, slide: &Slide<'_>, moved: Vec2) {
        let slot = way.slot;
        self.jump(slot, slide.figure.centre - way.figure.centre);
        self.actors.position.set(slot, self.actors.position.get(slot).snapped());
        self.actors.moved.set(slot, self.in_parent(slot, moved));
        self.physics.bends.forget(slot);
        let (mut footing, mut velocity) = (Footing::default(), self.stage_velocity(slot));
        for &(at, impact) in &slide.blocks {
            let (normal, solid) = (impact.normal, &slide.obstacles[at]);
            let floor = slide.up.filter(|&up| normal.dot(up) >= LEVEL);
            let against = floor.unwrap_or(normal);
            velocity -= against * velocity.dot(against).min(0.0);
            footing.meet(normal, slide.up.unwrap_or(UP));
            if floor.is_some() && footing.ground.is_none() {
                footing.ground = Some(self.actors.id(solid.piece.slot));
            }
            self.physics.presses.push(Press {
                mover: slot,
                other: solid.piece.slot,
                tile: solid.tile,
                impact,
            });
        }
        if footing.on_floor {
            footing.ledges = slide.ledges(slide.up.unwrap_or(UP), footing.on_slope);
        }
        self.set_stage_velocity(slot, velocity);
        self.set_footing(slot, footing);
    }

    /// Holds back the actors that must stay on the stage.
    pub(super) fn confine_all(&mut self) {
        while let Some(slot) = self.physics.confined.pop() {
            let (bounds, arena) = (self.bounds(slot), self.arena(slot));
            let (low, high) = (arena.min - bounds.min, arena.max - bounds.max);
            let back = Vec2::new(high.x.min(0.0).max(low.x), high.y.min(0.0).max(low.y));
            let is_body = self.body(slot).is_body;
            let mut footing = if is_body { self.footing(slot) } else { Footing::default() };
            for normal in [Vec2::new(back.x, 0.0), Vec2::new(0.0, back.y)].into_iter().filter_map(Vec2::unit)
            {
                let velocity = self.stage_velocity(slot);
                self.set_stage_velocity(slot, velocity - normal * velocity.dot(normal).min(0.0));
                let undone = back.dot(normal).min(-self.motion(slot).dot(normal)).max(0.0);
                self.actors
                    .moved
                    .set(slot, self.actors.moved.get(slot) + self.in_parent(slot, normal * undone));
                footing.meet(normal, self.up(slot).unwrap_or(UP));
            }
            self.jump(slot, back);
            if is_body {
                self.set_footing(slot, footing);
            }
        }
    }

    /// Keeps an actor on the stage in this tick.
    pub fn confine(&mut self, slot: Slot) {
        self.physics.confined.push(slot);
    }
}
