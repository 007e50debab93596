//! The way that a hitbox has gone in this tick.

use super::Physics;
use crate::math::{Affine, Rect, Vec2};
use crate::world::region::{Collider, Impact, Pair};

use crate::world::stage::{Column, NONE, ROOT, Slot, Stage, flag};

/// A hitbox on one straight leg of its way. Times are parts of the tick.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Leg {
    /// Where it is at the end of the tick, or would be if the leg lasted.
    pub collider: Collider,
    /// How far it would go in a whole tick.
    pub motion: Vec2,
    pub from: f64,
    pub until: f64,
    pub slot: Slot,
}

impl Leg {
    pub fn new(slot: Slot, collider: Collider, motion: Vec2) -> Self {
        Self { collider, motion, from: 0.0, until: 1.0, slot }
    }

    #[inline]
    pub fn centre_at(&self, time: f64) -> Vec2 {
        self.collider.centre - self.motion * (1.0 - time)
    }

    /// The upright box round all that it passes over.
    #[inline]
    pub fn bounds(&self) -> Rect {
        let (start, end, half) =
            (self.centre_at(self.from), self.centre_at(self.until), self.collider.half());
        let (low, high) =
            (|a: f64, b: f64| if a < b { a } else { b }, |a: f64, b: f64| if a < b { b } else { a });
        Rect {
            min: Vec2::new(low(start.x, end.x), low(start.y, end.y)) - half,
            max: Vec2::new(high(start.x, end.x), high(start.y, end.y)) + half,
        }
    }

    /// When in the tick it first runs into another.
    #[inline]
    pub fn meets(&self, other: &Self) -> Option<Impact> {
        let from = self.from.max(other.from);
        let length = self.until.min(other.until) - from;
        if length < 0.0 {
            return None;
        }
        let (apart, motion) = (self.centre_at(from) - other.centre_at(from), self.motion - other.motion);
        let impact = Pair(&self.collider, &other.collider).sweep(apart, motion * length)?;
        Some(Impact { time: from + impact.time * length, ..impact })
    }
}

/// A leg that has ended in a bounce.
#[derive(Clone, Copy, Debug)]
struct Bend {
    slot: Slot,
    /// The actor's place on the stage and its motion, as they were before the bounce.
    position: Vec2,
    motion: Vec2,
    time: f64,
    earlier: u32,
}

/// The bounces of this tick.
#[derive(Clone, Debug)]
pub struct Bends {
    all: Vec<Bend>,
    latest: Column<u32>,
}

impl Default for Bends {
    fn default() -> Self {
        Self { all: Vec::new(), latest: Column::new(NONE) }
    }
}

impl Bends {
    pub fn clear(&mut self) {
        self.all.drain(..).for_each(|bend| self.latest.reset(bend.slot));
    }

    /// Makes an actor's way straight again.
    pub fn forget(&mut self, slot: Slot) {
        self.latest.reset(slot);
    }

    /// Latest first.
    #[inline]
    fn of(&self, slot: Slot) -> impl Iterator<Item = &Bend> {
        std::iter::successors(self.all.get(self.latest.get(slot) as usize), |bend| {
            self.all.get(bend.earlier as usize)
        })
    }
}

/// A parent's transform and motion on the stage, worked out once for a run of its children.
#[derive(Clone, Copy)]
pub struct ParentCache {
    slot: Slot,
    transform: Affine,
    motion: Vec2,
}

impl ParentCache {
    pub const STAGE: Self = Self { slot: ROOT, transform: Affine::IDENTITY, motion: Vec2::ZERO };
}

impl Physics {
    /// The last leg of an actor's way, if it has a hitbox.
    #[inline]
    pub(super) fn leg(&self, stage: &Stage, slot: Slot, parent_cache: &mut ParentCache) -> Option<Leg> {
        let (region, parent) = (stage.hitbox(slot)?, stage.actors.parent.get(slot));
        let mut motion = stage.actors.moved.get(slot);
        if parent != ROOT {
            if parent_cache.slot != parent {
                *parent_cache = ParentCache {
                    slot: parent,
                    transform: stage.transform(parent),
                    motion: stage.motion(parent),
                };
            }
            motion = parent_cache.transform.vector(motion) + parent_cache.motion;
        }
        let collider = match stage.plain_position(slot) {
            Some(position) if stage.is_only_moved(slot) => Collider::unturned(&region, position)?,
            _ if parent == ROOT => Collider::new(&region, &stage.local_transform(slot))?,
            _ => Collider::new(&region, &(parent_cache.transform * stage.local_transform(slot)))?,
        };
        // One that has just been spawned has come from nowhere.
        let has_come = stage.actors.is(slot, flag::STARTED) && motion.dot(motion).is_finite();
        let leg = Leg::new(slot, collider, if has_come { motion } else { Vec2::ZERO });
        Some(Leg { from: self.bends.of(slot).next().map_or(0.0, |bend| bend.time), ..leg })
    }

    /// Gives each leg of an actor's way, the last first.
    #[inline]
    pub(super) fn each_leg(
        &self,
        stage: &Stage,
        slot: Slot,
        parent_cache: &mut ParentCache,
        mut each: impl FnMut(Leg),
    ) {
        let Some(last) = self.leg(stage, slot, parent_cache) else { return };
        each(last);
        let bends = &self.bends;
        for bend in bends.of(slot) {
            let collider =
                last.collider.at(last.collider.centre + (bend.position - stage.world_position(slot)));
            let from = bends.all.get(bend.earlier as usize).map_or(0.0, |earlier| earlier.time);
            each(Leg { collider, motion: bend.motion, from, until: bend.time, slot });
        }
    }

    /// The same for each convex part of its hitbox.
    #[inline]
    pub(super) fn each_part_leg(
        &self,
        stage: &Stage,
        slot: Slot,
        parent_cache: &mut ParentCache,
        mut each: impl FnMut(Leg),
    ) {
        if !stage.is_polygon(slot) {
            return self.each_leg(stage, slot, parent_cache, each);
        }
        let mut end = None;
        self.each_leg(stage, slot, parent_cache, |leg| {
            let shift = leg.collider.centre - *end.get_or_insert(leg.collider.centre);
            stage.each_part(slot, &leg.collider, |part| {
                each(Leg { collider: part.at(part.centre + shift), ..leg })
            });
        });
    }

    /// Notes that an actor's way turns at this time of the tick. Its position and `moved` change after this.
    pub fn bend(&mut self, stage: &Stage, slot: Slot, time: f64) {
        if !self.is_used {
            return;
        }
        let (position, motion) = (stage.world_position(slot), stage.motion(slot));
        let bends = &mut self.bends;
        let time = time.max(bends.of(slot).next().map_or(0.0, |bend| bend.time));
        let earlier = std::mem::replace(bends.latest.at_mut(slot), bends.all.len() as u32);
        bends.all.push(Bend { slot, position, motion, time, earlier });
    }
}
