//! One body's way among the solids near it. This is geometry alone: it changes no actor.

use smallvec::SmallVec;

use super::gravity::{LEVEL, UP, sideways};
use super::leg::Leg;
use super::tiles::Tile;
use crate::math::{Rect, Vec2};
use crate::world::region::{Collider, Gap, Impact, Pair, SKIN};

/// How many surfaces may turn a body in one tick, and how many solids may push it out.
const MOST_TURNS: usize = 8;
/// How far the floor must drop to make a ledge.
const LEDGE_DEPTH: f64 = 4.0;

/// A solid near a body.
#[derive(Clone, Copy, Debug)]
pub struct Obstacle {
    pub leg: Leg,
    pub is_one_way: bool,
    /// Which tile of its actor's map it is, if it is one.
    pub tile: Option<Tile>,
    /// If the body is a polygon, the part of it that this stands against, placed from the body's centre.
    pub part: Option<Collider>,
}

impl Obstacle {
    pub fn is_polygon(&self) -> bool {
        self.leg.collider.is_triangle() || self.part.is_some()
    }
}

/// A solid that has blocked the body, by its place among the obstacles.
pub type Block = (usize, Impact);

/// A body on its way through a tick.
pub struct Slide<'a> {
    pub obstacles: &'a [Obstacle],
    /// Where it has come to.
    pub collider: Collider,
    /// Against gravity, if it feels any.
    pub up: Option<Vec2>,
    pub blocks: SmallVec<[Block; 8]>,
    /// Whether it walks on the ground among polygons, whose joints need the care that `slopes` takes.
    pub walks_on_polygons: bool,
}

impl<'a> Slide<'a> {
    pub fn new(obstacles: &'a [Obstacle], collider: Collider, up: Option<Vec2>) -> Self {
        Self { obstacles, collider, up, blocks: SmallVec::new(), walks_on_polygons: false }
    }

    /// The part of it that a solid stands against, where it has come to.
    #[inline]
    pub fn part(&self, solid: &Obstacle) -> Collider {
        solid.part.map_or(self.collider, |part| part.at(self.collider.centre + part.centre))
    }

    /// How it would stand to a solid at a time of the tick, if it were shifted.
    #[inline]
    pub fn gap_to(&self, solid: &Obstacle, time: f64, shift: Vec2) -> Gap {
        let own = self.part(solid);
        Pair(&own, &solid.leg.collider).gap_at(own.centre - solid.leg.centre_at(time) + shift)
    }

    /// Pushes it out of the solids that it starts in. The deepest goes first, so that the seams of a floor
    /// do not push it sideways.
    pub fn come_free(&mut self) {
        for _ in 0..MOST_TURNS {
            let gaps = self.obstacles.iter().enumerate().filter(|(_, solid)| !solid.is_one_way);
            let gaps = gaps.map(|(at, solid)| (at, self.gap_to(solid, 0.0, Vec2::ZERO)));
            let deepest = gaps.min_by(|a, b| a.1.width.total_cmp(&b.1.width));
            let Some((at, gap)) = deepest.filter(|(_, gap)| gap.width < -2.0 * SKIN) else { return };
            if self.obstacles[at].is_polygon() {
                return self.leave_polygons();
            }
            self.collider.centre -= gap.normal * gap.width;
            self.blocks.push((at, Impact { time: 0.0, normal: gap.normal }));
        }
    }

    /// Goes by `motion`, and on along whatever it meets.
    pub fn go(&mut self, mut motion: Vec2) {
        let (mut time, mut wall) = (0.0, None::<Vec2>);
        for _ in 0..MOST_TURNS {
            let Some((at, mut impact)) = self.first_block(time, motion) else {
                self.collider.centre += motion * (1.0 - time);
                return;
            };
            self.collider.centre += motion * (impact.time - time);
            time = impact.time;
            if self.walks_on_polygons {
                impact.normal = self.cross_joint(&self.obstacles[at], impact, motion);
            }
            self.blocks.push((at, impact));
            let (normal, surface) = (impact.normal, self.obstacles[at].leg.motion);
            let closing = (surface - motion).dot(normal);
            motion += match self.up {
                // A floor holds it straight up, so that it does not slip down a slope.
                Some(up) if normal.dot(up) >= LEVEL => up * (closing / normal.dot(up)),
                _ => normal * closing,
            };
            // In a corner, the way along one side leads into the other.
            if surface == Vec2::ZERO
                && wall.replace(normal).is_some_and(|wall| motion.dot(wall) < -SKIN && wall.dot(normal) < 0.0)
            {
                motion = Vec2::ZERO;
            }
        }
    }

    fn first_block(&self, from: f64, motion: Vec2) -> Option<Block> {
        let blocks = self.obstacles.iter().enumerate().filter_map(|(at, solid)| {
            let part = self.part(solid);
            let own = Leg { from, ..Leg::new(0, part.at(part.centre + motion * (1.0 - from)), motion) };
            let impact = own.meets(&solid.leg)?;
            let closes = (solid.leg.motion - motion).dot(impact.normal) > 1e-9;
            (closes && self.is_held_by(solid, from, impact.normal)).then_some((at, impact))
        });
        // At a seam, the floor comes before the side of the next tile.
        let level = |impact: &Impact| -impact.normal.dot(self.up.unwrap_or(UP));
        blocks.min_by(|a, b| a.1.time.total_cmp(&b.1.time).then(level(&a.1).total_cmp(&level(&b.1))))
    }

    /// A one-way solid holds only what is wholly above it.
    fn is_held_by(&self, solid: &Obstacle, time: f64, normal: Vec2) -> bool {
        if !solid.is_one_way {
            return true;
        }
        // The triangles of one polygon let it through together.
        let is_same = |other: &&Obstacle| {
            other.is_polygon()
                && other.leg.slot == solid.leg.slot
                && other.tile.map(Tile::id) == solid.tile.map(Tile::id)
        };
        let is_clear = |solid: &Obstacle| self.gap_to(solid, time, Vec2::ZERO).width > -2.0 * SKIN;
        normal.dot(UP) >= LEVEL
            && is_clear(solid)
            && (!solid.is_polygon() || self.obstacles.iter().filter(is_same).all(is_clear))
    }

    /// Keeps its feet on a slope that falls away by at most `depth`.
    pub fn follow_slope(&mut self, up: Vec2, depth: f64, was_on_slope: bool) {
        let drops = self.obstacles.iter().enumerate().filter_map(|(at, solid)| {
            let own = self.part(solid);
            let impact =
                Pair(&own, &solid.leg.collider).sweep(own.centre - solid.leg.collider.centre, up * -depth)?;
            self.is_held_by(solid, 1.0, impact.normal).then_some((at, impact))
        });
        // Where a floor ends at a wall's top, rounding must not put the wall first.
        let order = |impact: &Impact| {
            impact.time + if self.walks_on_polygons && impact.normal.dot(up) < LEVEL { 1e-6 } else { 0.0 }
        };
        let Some((at, impact)) = drops.min_by(|a, b| order(&a.1).total_cmp(&order(&b.1))) else { return };
        let level = impact.normal.dot(up);
        if level >= LEVEL && (was_on_slope || level < 1.0 - 1e-9) {
            self.collider.centre -= up * (depth * impact.time);
            self.blocks.push((at, Impact { time: 1.0, ..impact }));
        }
    }

    /// Adds the solids that lie flush with one that has blocked it, as the second tile under its feet does.
    pub fn lean(&mut self) {
        let own = self.blocks.len();
        for (at, solid) in self.obstacles.iter().enumerate() {
            let part = self.part(solid);
            let pair = Pair(&part, &solid.leg.collider);
            if own == 0
                || pair.gap().width.abs() > 2.0 * SKIN
                || self.blocks[..own].iter().any(|block| block.0 == at)
            {
                continue;
            }
            let apart = part.centre - solid.leg.collider.centre;
            let leans = |&(_, impact): &Block| {
                let pressed = pair.gap_at(apart - impact.normal * (10.0 * SKIN));
                pressed.width < -5.0 * SKIN && self.is_held_by(solid, 1.0, impact.normal)
            };
            let block = self.blocks[..own].iter().copied().find(leans);
            self.blocks.extend(block.map(|(_, impact)| (at, impact)));
        }
    }

    /// Whether there is no floor beneath its left side, and beneath its right.
    pub fn ledges(&self, up: Vec2, on_slope: bool) -> [bool; 2] {
        let along = sideways(up);
        let (side, feet) = (self.collider.reach(along), self.collider.reach(up));
        let depth = LEDGE_DEPTH + if on_slope { 2.0 * side } else { 0.0 };
        [-side, side].map(|side| {
            let toe = Collider::upright(Rect::around(
                self.collider.centre + along * side - up * feet,
                Vec2::ONE * 0.01,
            ));
            let is_under = |solid: &Obstacle| {
                Pair(&toe, &solid.leg.collider)
                    .sweep(toe.centre - solid.leg.collider.centre, up * -depth)
                    .is_some()
            };
            !self.obstacles.iter().any(is_under)
        })
    }

    /// How far round a body's way the solids must be known.
    pub fn margin(collider: &Collider, motion: Vec2, on_slope: bool) -> f64 {
        let half = collider.half();
        LEDGE_DEPTH + motion.length() + if on_slope { 2.0 * half.x.max(half.y) } else { 0.0 }
    }
}
