//! What scripts ask about the space round an actor: what it touches, and the way round solids.

use super::Physics;
use super::bodies::gather_obstacles;
use super::collider::{Pair, SKIN};
use super::contacts::may_block;
use super::grid::Allowance;
use super::group::{Phase, Sought};
use super::leg::ParentCache;
use super::pathfinder::{Pathfinder, rounded};
use super::tiles::each_tile;
use crate::math::{Rect, Vec2};
use crate::scene::Blocking;
use crate::script::{Failure, Value};
use crate::source::Name;
use crate::world::budget::Budget;
use crate::world::maps::Maps;
use crate::world::stage::{Slot, Stage};

/// How far a search looks beyond the box round its two ends: first near, and further while it finds no way.
const MARGINS: [f64; 3] = [128.0, 512.0, 4096.0];
/// After so much searching in a tick, the rest wait for the next.
const MOST_WORK: usize = 50_000;

/// Where to head for on the way to a goal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Heading {
    Straight,
    Via(Vec2),
}

impl Physics {
    /// What `touching(tag)` gives.
    pub fn touching(
        &self,
        stage: &mut Stage,
        maps: &Maps,
        budget: &mut Budget,
        slot: Slot,
        tag: Name,
    ) -> Result<Value, Failure> {
        let mut parent_cache = ParentCache::STAGE;
        let Some(own) = self.leg(stage, slot, &mut parent_cache).map(|leg| leg.collider) else {
            return Ok(Value::None);
        };
        let touches =
            |other, blocks: bool| Pair(&own, &other).gap().width <= if blocks { 2.0 * SKIN } else { -SKIN };
        let actor = stage.with_tagged(budget, tag, |stage, slots| {
            let mut others = slots.iter().copied().filter(|&other| other != slot && stage.is_present(other));
            others.find(|&other| {
                self.leg(stage, other, &mut parent_cache)
                    .is_some_and(|leg| touches(leg.collider, may_block(stage, slot, other)))
            })
        })?;
        let (mut on_tile, mut allowance) = (false, Allowance::default());
        each_tile(stage, maps, &own.bounds(), Sought::Tag(tag), &mut allowance, |tile, leg| {
            on_tile |= touches(leg.collider, tile.blocking != Blocking::None && stage.body(slot).is_body);
        });
        budget.spend(allowance.spent / 64)?;
        Ok(if actor.is_none() && on_tile { Value::Flag(true) } else { stage.actor_value(actor) })
    }

    /// The way for an actor to a point of the stage, round all solids but bodies and `prey`. Nothing if there
    /// has been enough searching in this tick.
    pub fn find_way(
        &mut self,
        stage: &Stage,
        maps: &Maps,
        slot: Slot,
        goal: Vec2,
        target: Option<Slot>,
    ) -> Option<Heading> {
        if self.pathfinder.work > MOST_WORK {
            return None;
        }
        let (mut pathfinder, position) = (std::mem::take(&mut self.pathfinder), stage.world_position(slot));
        let (from, goal, mut heading) = (rounded(position), rounded(goal), Heading::Straight);
        let ends = Rect::new(from, Vec2::ZERO).union(&Rect::new(goal, Vec2::ZERO));
        self.gather_walls(stage, maps, slot, target, &ends, &mut pathfinder);
        if ends.size().dot(ends.size()).is_finite() && !pathfinder.is_clear(from, goal) {
            for window in MARGINS.map(|margin| ends.grown(margin)) {
                self.gather_walls(stage, maps, slot, target, &window, &mut pathfinder);
                let Some(route) = pathfinder.route(&window, from, goal) else { break };
                heading = Heading::Via(route.next);
                if route.arrives {
                    break;
                }
            }
        }
        self.pathfinder = pathfinder;
        Some(heading)
    }

    /// The boxes that an actor's position cannot enter without its hitbox entering a solid.
    fn gather_walls(
        &mut self,
        stage: &Stage,
        maps: &Maps,
        slot: Slot,
        target: Option<Slot>,
        window: &Rect,
        pathfinder: &mut Pathfinder,
    ) {
        let (bounds, position) = (
            stage.bounds(slot).grown(if stage.hitbox(slot).is_some() { 0.0 } else { 0.5 }),
            stage.world_position(slot),
        );
        let (before, after) = (position - bounds.min, bounds.max - position);
        let area = Rect { min: window.min - before, max: window.max + after };
        let (mut obstacles, mut allowance) = (std::mem::take(&mut self.obstacles), Allowance::default());
        let solids = self.take_group(stage, Sought::Solids, Phase::Steering);
        gather_obstacles(stage, maps, slot, &area, &solids, &mut allowance, &mut obstacles);
        self.return_group(Sought::Solids, solids);
        obstacles.retain(|solid| {
            !solid.is_one_way && Some(solid.leg.slot) != target && !stage.is_body(solid.leg.slot)
        });
        let walls = obstacles.iter().map(|solid| solid.leg.collider.bounds());
        pathfinder.walls.clear();
        pathfinder.walls.extend(
            walls.map(|wall| Rect { min: rounded(wall.min - after), max: rounded(wall.max + before) }),
        );
        pathfinder.work += allowance.spent / 64;
        self.obstacles = obstacles;
    }
}
