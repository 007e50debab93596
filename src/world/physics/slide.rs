//! One body's way among the solids near it. This is geometry alone: it changes no actor.

use smallvec::SmallVec;

use super::collider::{Collider, Impact, Pair, SKIN};
use super::gravity::{LEVEL, UP, sideways};
use super::leg::Leg;
use super::tiles::Tile;
use crate::math::{Rect, Vec2};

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
}

impl Slide<'_> {
    /// Pushes it out of the solids that it starts in. The deepest goes first, so that the seams of a floor
    /// do not push it sideways.
    pub fn come_free(&mut self) {
        for _ in 0..MOST_TURNS {
            let gaps = self.obstacles.iter().enumerate().filter(|(_, solid)| !solid.is_one_way).map(
                |(at, solid)| {
                    let apart = self.collider.centre - solid.leg.centre_at(0.0);
                    (at, Pair(&self.collider, &solid.leg.collider).gap_at(apart))
                },
            );
            let deepest = gaps.min_by(|a, b| a.1.width.total_cmp(&b.1.width));
            let Some((at, gap)) = deepest.filter(|(_, gap)| gap.width < -2.0 * SKIN) else { return };
            self.collider.centre -= gap.normal * gap.width;
            self.blocks.push((at, Impact { time: 0.0, normal: gap.normal }));
        }
    }

    /// Goes by `motion`, and on along whatever it meets.
    pub fn go(&mut self, mut motion: Vec2) {
        let (mut time, mut wall) = (0.0, None::<Vec2>);
        for _ in 0..MOST_TURNS {
            let Some((at, impact)) = self.first_block(time, motion) else {
                self.collider.centre += motion * (1.0 - time);
                return;
            };
            self.collider.centre += motion * (impact.time - time);
            time = impact.time;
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
        let end = self.collider.at(self.collider.centre + motion * (1.0 - from));
        let own = Leg { from, ..Leg::new(0, end, motion) };
        let blocks = self.obstacles.iter().enumerate().filter_map(|(at, solid)| {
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
        let apart = self.collider.centre - solid.leg.centre_at(time);
        !solid.is_one_way
            || normal.dot(UP) >= LEVEL
                && Pair(&self.collider, &solid.leg.collider).gap_at(apart).width > -2.0 * SKIN
    }

    /// Keeps its feet on a slope that falls away by at most `depth`.
    pub fn follow_slope(&mut self, up: Vec2, depth: f64, was_on_slope: bool) {
        let drops = self.obstacles.iter().enumerate().filter_map(|(at, solid)| {
            let apart = self.collider.centre - solid.leg.collider.centre;
            let impact = Pair(&self.collider, &solid.leg.collider).sweep(apart, up * -depth)?;
            self.is_held_by(solid, 1.0, impact.normal).then_some((at, impact))
        });
        let Some((at, impact)) = drops.min_by(|a, b| a.1.time.total_cmp(&b.1.time)) else { return };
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
            let pair = Pair(&self.collider, &solid.leg.collider);
            if own == 0
                || pair.gap().width.abs() > 2.0 * SKIN
                || self.blocks[..own].iter().any(|block| block.0 == at)
            {
                continue;
            }
            let apart = self.collider.centre - solid.leg.collider.centre;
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
