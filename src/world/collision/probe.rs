//! What scripts ask about the space round an actor: what it touches, and the way round solids.

use super::figure::{Pair, SKIN};
use super::grid::Allowance;
use super::group::{Phase, Sought};
use super::maze::{Maze, rounded};
use super::piece::Carrier;
use crate::math::{Rect, Vec2};
use crate::scene::Blocking;
use crate::script::{Failure, Value};
use crate::source::Name;
use crate::world::{Slot, World};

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

impl World {
    /// What `touching(tag)` gives.
    pub(in crate::world) fn touching(&mut self, slot: Slot, tag: Name) -> Result<Value, Failure> {
        let mut carrier = Carrier::STAGE;
        let Some(own) = self.piece(slot, &mut carrier).map(|piece| piece.figure) else {
            return Ok(Value::None);
        };
        let touches =
            |other, blocks: bool| Pair(&own, &other).gap().width <= if blocks { 2.0 * SKIN } else { -SKIN };
        let actor = self.with_tagged(tag, |world, slots| {
            let mut others = slots.iter().copied().filter(|&other| other != slot && world.is_present(other));
            Ok(others.find(|&other| {
                world
                    .piece(other, &mut carrier)
                    .is_some_and(|piece| touches(piece.figure, world.may_block(slot, other)))
            }))
        })?;
        let (mut on_tile, mut allowance) = (false, Allowance::default());
        self.each_tile(&own.bounds(), Sought::Tag(tag), &mut allowance, |tile, piece| {
            on_tile |= touches(piece.figure, tile.blocking != Blocking::None && self.body(slot).is_body);
        });
        self.budget.spend(allowance.spent / 64)?;
        Ok(if actor.is_none() && on_tile { Value::Flag(true) } else { self.actor_value(actor) })
    }

    pub fn is_body(&self, slot: Slot) -> bool {
        self.body(slot).is_body
    }

    /// The way for an actor to a point of the stage, round all solids but bodies and `prey`. Nothing if there
    /// has been enough searching in this tick.
    pub fn find_way(&mut self, slot: Slot, goal: Vec2, prey: Option<Slot>) -> Option<Heading> {
        if self.physics.maze.work > MOST_WORK {
            return None;
        }
        let (mut maze, position) = (std::mem::take(&mut self.physics.maze), self.world_position(slot));
        let (from, goal, mut heading) = (rounded(position), rounded(goal), Heading::Straight);
        let ends = Rect::new(from, Vec2::ZERO).union(&Rect::new(goal, Vec2::ZERO));
        self.gather_walls(slot, prey, &ends, &mut maze);
        if ends.size().dot(ends.size()).is_finite() && !maze.is_clear(from, goal) {
            for window in MARGINS.map(|margin| ends.grown(margin)) {
                self.gather_walls(slot, prey, &window, &mut maze);
                let Some(route) = maze.route(&window, from, goal) else { break };
                heading = Heading::Via(route.next);
                if route.arrives {
                    break;
                }
            }
        }
        self.physics.maze = maze;
        Some(heading)
    }

    /// The boxes that an actor's position cannot enter without its hitbox entering a solid.
    fn gather_walls(&mut self, slot: Slot, prey: Option<Slot>, window: &Rect, maze: &mut Maze) {
        let (bounds, position) = (
            self.bounds(slot).grown(if self.hitbox(slot).is_some() { 0.0 } else { 0.5 }),
            self.world_position(slot),
        );
        let (before, after) = (position - bounds.min, bounds.max - position);
        let area = Rect { min: window.min - before, max: window.max + after };
        let (mut obstacles, mut allowance) =
            (std::mem::take(&mut self.physics.obstacles), Allowance::default());
        self.with_group(Sought::Solids, Phase::Steering, |world, solids| {
            world.gather_obstacles(slot, &area, solids, &mut allowance, &mut obstacles);
        });
        obstacles.retain(|solid| {
            !solid.is_one_way && Some(solid.piece.slot) != prey && !self.is_body(solid.piece.slot)
        });
        let walls = obstacles.iter().map(|solid| solid.piece.figure.bounds());
        maze.walls.clear();
        maze.walls.extend(
            walls.map(|wall| Rect { min: rounded(wall.min - after), max: rounded(wall.max + before) }),
        );
        maze.work += allowance.spent / 64;
        self.physics.obstacles = obstacles;
    }
}
