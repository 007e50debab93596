//! The first thing on a line, for `sees` and `ray`.
//!
//! A line between the middles of two cells often runs exactly along a seam or through a corner. It must not slip
//! between two tiles there, and it must not be stopped by a floor that it only skims. So two lines are followed, a
//! hair to the left and a hair to the right, and the line is stopped only where the second of them is.

use std::ops::ControlFlow;

use super::grid::Allowance;
use super::tiles::each_tile;
use crate::math::{Rect, Vec2};
use crate::scene::{Blocking, TileInfo};
use crate::script::{Failure, Solid};
use crate::source::Name;
use crate::world::budget::Budget;
use crate::world::maps::Maps;
use crate::world::plane::Plane;
use crate::world::region::{Collider, Crossing};
use crate::world::stage::{Member, Members, Slot, Sought, Stage};

/// How far to each side the two lines run.
const HAIR: f64 = 1e-6;
/// An end of the line that is no deeper in something is on its edge.
const EDGE: f64 = 1e-4;
/// The line is searched in stretches of this length, nearest first, so that a slanted one is no great box.
const STRETCH: f64 = 48.0;
/// A very long line has longer stretches instead of more.
const MOST_STRETCHES: f64 = 256.0;

/// A line on the stage, and the actors that it passes through with their descendants.
pub struct Line {
    pub from: Vec2,
    pub to: Vec2,
    pub ignored: [Option<Slot>; 2],
}

/// Where a line has run into something.
#[derive(Clone, Copy, Debug)]
pub struct Struck {
    /// Nothing for a tile.
    pub actor: Option<Slot>,
    pub position: Vec2,
    pub normal: Vec2,
}

/// What stops a line.
#[derive(Clone, Copy, PartialEq)]
enum Stopper {
    /// What is solid from all sides, and does not cover the far end.
    Wall,
    Sought(Sought),
}

/// A line on its way.
struct Cast<'a> {
    stage: &'a Stage,
    line: &'a Line,
    stopper: Stopper,
    along: Vec2,
    length: f64,
    /// From the line to each of the two beside it.
    shifts: [Vec2; 2],
    /// What each has met first so far.
    first: [Option<(Crossing, Option<Slot>)>; 2],
}

impl Line {
    /// Whether no solid lies between its ends.
    pub fn is_clear(&self, stage: &mut Stage, maps: &Maps, budget: &mut Budget) -> Result<bool, Failure> {
        Ok(self.cast(stage, maps, budget, Stopper::Wall)?.is_none())
    }

    /// The first actor or tile with a tag that it enters; with no tag, the first actor or solid tile.
    pub fn first_struck(
        &self,
        stage: &mut Stage,
        maps: &Maps,
        budget: &mut Budget,
        tag: Option<Name>,
    ) -> Result<Option<Struck>, Failure> {
        let sought = if tag.is_some_and(TileInfo::is_solid_tag) { Sought::Solids } else { Sought::from(tag) };
        self.cast(stage, maps, budget, Stopper::Sought(sought))
    }

    fn cast(
        &self,
        stage: &mut Stage,
        maps: &Maps,
        budget: &mut Budget,
        stopper: Stopper,
    ) -> Result<Option<Struck>, Failure> {
        let Some(along) = (self.to - self.from).unit() else { return Ok(None) };
        let sought = if let Stopper::Sought(sought) = stopper { sought } else { Sought::Solids };
        let (members, stage) = (stage.members(budget, sought)?, &*stage);
        let (length, shift) = ((self.to - self.from).length(), Vec2::new(along.y, -along.x) * HAIR);
        let mut cast =
            Cast { stage, line: self, stopper, along, length, shifts: [shift, -shift], first: [None; 2] };
        let (stretch, mut gone) = (STRETCH.max(length / MOST_STRETCHES), 0.0);
        while gone < length && cast.last().is_none_or(|(_, crossing, _)| crossing.enters >= gone) {
            let ends =
                [gone, length.min(gone + stretch)].map(|at| Rect::new(self.from + along * at, Vec2::ZERO));
            let (area, mut allowance) = (ends[0].union(&ends[1]).grown(2.0 * EDGE), Allowance::default());
            // A plain list gives everyone, whatever the area.
            if gone == 0.0 || matches!(members, Members::Indexed(..)) {
                budget.spend(stage.each_near(&members, &area, |member| {
                    cast.meet_actor(member);
                    ControlFlow::Continue(())
                }))?;
            }
            each_tile(stage, maps, &area, sought, &mut allowance, |tile, leg| {
                if stopper != Stopper::Wall || tile.blocking == Blocking::All {
                    cast.meet(&leg.collider, None);
                }
            });
            budget.spend(1 + allowance.spent / 64)?;
            gone += stretch;
        }
        Ok(cast.last().map(|(shift, Crossing { enters, normal, .. }, actor)| {
            // The line itself meets that side a hair sooner or later.
            let correction = (shift.dot(normal) / along.dot(normal)).clamp(-EDGE, EDGE);
            let distance = if correction.is_nan() { enters } else { enters + correction };
            Struck { actor, position: (self.from + along * distance.clamp(0.0, length)).snapped(), normal }
        }))
    }
}

impl Cast<'_> {
    /// What the second of the two lines to be stopped has met, with that line's shift.
    fn last(&self) -> Option<(Vec2, Crossing, Option<Slot>)> {
        let (left, right) = (self.first[0]?, self.first[1]?);
        let (side, (crossing, actor)) = if right.0.enters > left.0.enters { (1, right) } else { (0, left) };
        Some((self.shifts[side], crossing, actor))
    }

    fn meet_actor(&mut self, member: &Member) {
        let (stage, slot) = (self.stage, member.slot);
        let Some(whole) = member.collider else { return };
        let is_wall = self.stopper == Stopper::Wall;
        let is_on_screen =
            || stage.plane_holder(slot).and_then(|it| stage.own_plane(it)) == Some(Plane::Fixed);
        // Of a polygon, it is not enough to pass over the one triangle that holds an end.
        let holds_an_end = || {
            stage.covers(slot, self.line.from - self.along * EDGE) && stage.covers(slot, self.line.from)
                || is_wall
                    && stage.covers(slot, self.line.to + self.along * EDGE)
                    && stage.covers(slot, self.line.to)
        };
        if is_wall && stage.body(slot).solid != Solid::Yes
            || self.line.ignored.iter().flatten().any(|&top| stage.is_within(slot, top))
            || self.stopper == Stopper::Sought(Sought::Anything) && is_on_screen()
            || member.is_polygon && holds_an_end()
        {
            return;
        }
        stage.each_part(slot, &whole, |part| self.meet(&part, Some(slot)));
    }

    fn meet(&mut self, collider: &Collider, actor: Option<Slot>) {
        for (first, shift) in self.first.iter_mut().zip(self.shifts) {
            let Some(crossing) = collider.crossing(self.line.from + shift, self.along) else { continue };
            let is_reached = match self.stopper {
                Stopper::Wall => {
                    crossing.enters < self.length - EDGE && crossing.leaves <= self.length + EDGE
                }
                Stopper::Sought(_) => crossing.enters <= self.length + EDGE,
            };
            let is_earlier = |(known, other): (Crossing, Option<Slot>)| match (actor, other) {
                _ if crossing.enters != known.enters => crossing.enters < known.enters,
                (Some(own), Some(other)) => self.stage.actors.tree_order(own, other).is_lt(),
                (own, other) => own.is_some() && other.is_none(),
            };
            if is_reached
                && crossing.enters >= -EDGE
                && crossing.leaves > EDGE
                && first.is_none_or(is_earlier)
            {
                *first = Some((crossing, actor));
            }
        }
    }
}
