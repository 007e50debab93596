//! The way round solids, for `chase` and `route`.

use std::ops::ControlFlow;

use super::Physics;
use super::bodies::gather_obstacles;
use super::grid::Allowance;
use super::group::Phase;
use super::pathfinder::{Pathfinder, rounded};
use super::tiles::each_tile;
use crate::math::{Rect, Vec2};
use crate::scene::Blocking;
use crate::script::{Failure, Solid};
use crate::world::budget::Budget;
use crate::world::maps::Maps;
use crate::world::stage::{Slot, Sought, Stage};

/// How far a search looks beyond the box round its two ends: first near, and further while it finds no way.
const MARGINS: [f64; 3] = [128.0, 512.0, 4096.0];
/// After so much searching in a tick, the rest of the chasers wait for the next.
const MOST_WORK: usize = 50_000;

/// Where to head for on the way to a goal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Heading {
    Straight,
    Via(Vec2),
}

/// How far a walker reaches from its position: left and up, and right and down.
#[derive(Clone, Copy)]
struct Girth {
    before: Vec2,
    after: Vec2,
}

impl Girth {
    /// One with no hitbox is a pixel wide, so that it does not pass between two tiles.
    fn of(stage: &Stage, walker: Option<Slot>) -> Self {
        let Some(slot) = walker.filter(|&slot| stage.hitbox(slot).is_some()) else {
            return Self { before: Vec2::ONE * 0.5, after: Vec2::ONE * 0.5 };
        };
        let (bounds, position) = (stage.bounds(slot), stage.world_position(slot));
        Self { before: position - bounds.min, after: bounds.max - position }
    }

    /// What it covers while its position stays in a window.
    fn area(self, window: &Rect) -> Rect {
        Rect { min: window.min - self.before, max: window.max + self.after }
    }

    /// The box that its position cannot enter without its hitbox entering a solid.
    fn wall(self, solid: Rect) -> Rect {
        Rect { min: rounded(solid.min - self.after), max: rounded(solid.max + self.before) }
    }
}

fn box_round(from: Vec2, to: Vec2) -> Rect {
    Rect::new(from, Vec2::ZERO).union(&Rect::new(to, Vec2::ZERO))
}

impl Physics {
    /// The way for an actor to a point of the stage, round all solids but bodies and `target`. Nothing if there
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
        let ends = box_round(from, goal);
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

    /// All the chasers of a tick find the solid actors where they were when the first of them looked.
    fn gather_walls(
        &mut self,
        stage: &Stage,
        maps: &Maps,
        slot: Slot,
        target: Option<Slot>,
        window: &Rect,
        pathfinder: &mut Pathfinder,
    ) {
        let girth = Girth::of(stage, Some(slot));
        let (mut obstacles, mut allowance) = (std::mem::take(&mut self.obstacles), Allowance::default());
        let solids = self.take_group(stage, Sought::Solids, Phase::Steering);
        gather_obstacles(stage, maps, slot, &girth.area(window), &solids, &mut allowance, &mut obstacles);
        self.return_group(Sought::Solids, solids);
        obstacles.retain(|solid| {
            !solid.is_one_way && Some(solid.leg.slot) != target && !stage.is_body(solid.leg.slot)
        });
        pathfinder.walls.clear();
        pathfinder.walls.extend(obstacles.iter().map(|solid| girth.wall(solid.leg.collider.bounds())));
        pathfinder.work += allowance.spent / 64;
        self.obstacles = obstacles;
    }
}

/// The places to go to in turn, on the shortest way between two points that is wide enough for `walker`. The last
/// is `to`, or as near to it as the walker fits, and there are none if there is no way. Bodies, one-way solids and `target` are not in the way.
pub fn route(
    stage: &mut Stage,
    maps: &Maps,
    budget: &mut Budget,
    (from, walker): (Vec2, Option<Slot>),
    (to, target): (Vec2, Option<Slot>),
) -> Result<Vec<Vec2>, Failure> {
    let (solids, stage) = (stage.members(budget, Sought::Solids)?, &*stage);
    let (girth, mut pathfinder) = (Girth::of(stage, walker), Pathfinder::default());
    let (start, goal) = (rounded(from), rounded(to));
    let is_wall = |slot: Slot| {
        let is_own = walker.is_some_and(|walker| stage.is_within(slot, walker));
        stage.body(slot).solid == Solid::Yes && !stage.is_body(slot) && Some(slot) != target && !is_own
    };
    for margin in std::iter::once(0.0).chain(MARGINS) {
        let window = box_round(start, goal).grown(margin);
        let (area, walls, mut allowance) = (girth.area(&window), &mut pathfinder.walls, Allowance::default());
        walls.clear();
        let cost = stage.each_near(&solids, &area, |solid| {
            if let Some(whole) = solid.collider.filter(|_| is_wall(solid.slot)) {
                stage.each_part(solid.slot, &whole, |part| {
                    walls.extend(Some(part.bounds()).filter(|it| it.touches(&area)).map(|it| girth.wall(it)));
                });
            }
            ControlFlow::Continue(())
        });
        each_tile(stage, maps, &area, Sought::Solids, &mut allowance, |tile, leg| {
            if tile.blocking == Blocking::All {
                walls.push(girth.wall(leg.collider.bounds()));
            }
        });
        // The order in which they were found must not choose between two ways of one length.
        let sides = |wall: &Rect| [wall.min.x, wall.min.y, wall.max.x, wall.max.y].map(f64::to_bits);
        walls.sort_unstable_by_key(sides);
        budget.spend(cost + walls.len() / 4)?;
        let is_too_wide = allowance.is_exceeded || !window.size().dot(window.size()).is_finite();
        let corners = match margin {
            _ if is_too_wide => None,
            0.0 if pathfinder.is_clear(start, goal) => return Ok(vec![to]),
            0.0 => continue,
            _ => pathfinder.corners(&window, start, goal),
        };
        budget.spend(std::mem::take(&mut pathfinder.work) / 4)?;
        match corners {
            Some(corners) if corners.is_empty() => {}
            Some(corners) => {
                return Ok(corners.into_iter().map(|it| if it == goal { to } else { it }).collect());
            }
            None if margin > MARGINS[0] => break,
            None => {
                let message =
                    "the solids between these two places are past the limit of about 200 by 200 tiles";
                return Err(Failure::new(message, "ask for the route to a nearer place on the way"));
            }
        }
    }
    Ok(Vec::new())
}
