//! Some actors, filed by place: in a grid for what is within an area, and in a tree for what is nearest.

use std::ops::ControlFlow;

use smallvec::SmallVec;

use super::grid::Grid;
use super::tree::Tree;
use crate::math::{Rect, Vec2};
use crate::scene::{DefId, Shape};
use crate::world::region::{Collider, Cover};
use crate::world::stage::{Column, NONE, ROOT, Slot, Stage, flag};

/// An actor, and where it is on the stage.
#[derive(Clone, Copy, Debug)]
pub struct Member {
    pub slot: Slot,
    pub position: Vec2,
    /// Its [`Stage::collider`].
    pub collider: Option<Collider>,
    /// Whether that is only the box round its parts.
    pub is_polygon: bool,
}

impl Member {
    #[inline]
    pub fn of(stage: &Stage, slot: Slot) -> Self {
        let (position, collider) = (stage.world_position(slot), stage.collider(slot));
        Self { slot, position, collider, is_polygon: stage.polygon(slot).is_some() }
    }

    /// Holds its position and every point that it covers. Nothing if it cannot be filed.
    #[inline]
    fn cover(&self, stage: &Stage) -> Option<Cover> {
        let (slot, spot) = (self.slot, Rect::new(self.position, Vec2::ZERO));
        let is_plain = stage.actors.parent.get(slot) == ROOT && stage.look(slot).plane.is_none();
        if !is_plain && moves_unnoted(stage, slot) {
            return None;
        }
        let bounds = match self.collider {
            _ if stage.look(slot).shape == Some(Shape::Line) => {
                stage.transform(slot).bounds(stage.line_region(slot).rect).union(&stage.bounds(slot))
            }
            Some(collider) => collider.bounds(),
            None => stage.bounds(slot),
        };
        (bounds.size() + self.position).is_finite().then(|| Cover::of(&bounds.union(&spot)))
    }
}

/// Whether an actor's place may change with no write to a tracked column. On another plane, `at` finds it by where
/// the camera is. A `point` of a parent with no sheet goes by that parent's `direction`.
fn moves_unnoted(stage: &Stage, slot: Slot) -> bool {
    stage.actors.lineage(slot).any(|slot| {
        let is_attached = stage.actors.is(slot, flag::ATTACHED);
        stage.look(slot).plane.is_some()
            || is_attached && stage.costume(stage.actors.parent.get(slot)).is_none()
    })
}

/// The present actors that one kind of question is about. Each has a number, which the grid and the tree share.
#[derive(Clone, Debug)]
pub struct Index {
    /// By number. One that has left has the slot `NONE`.
    members: Vec<Member>,
    /// By slot.
    numbers: Column<u32>,
    /// How many there were when it was filled.
    filled_with: usize,
    /// The numbers of those that are not filed, and so are offered to every search.
    unfiled: Vec<u32>,
    /// The sections that they are made from, and perhaps a few more.
    definitions: SmallVec<[DefId; 4]>,
    grid: Grid,
    tree: Tree,
}

impl Default for Index {
    fn default() -> Self {
        let (members, unfiled, definitions, grid, tree) = Default::default();
        Self { members, numbers: Column::new(NONE), filled_with: 0, unfiled, definitions, grid, tree }
    }
}

impl Index {
    pub fn len(&self) -> usize {
        self.members.len()
    }

    /// Whether so many have come since it was filled that its grid is too small.
    pub fn is_worn(&self) -> bool {
        self.members.len() > 2 * self.filled_with + 32
    }

    pub fn definitions(&self) -> &[DefId] {
        &self.definitions
    }

    /// Files the present ones among these actors, and forgets all others.
    pub fn fill(&mut self, stage: &Stage, slots: &[Slot]) {
        self.members.drain(..).for_each(|member| self.numbers.reset(member.slot));
        self.unfiled.clear();
        self.definitions.clear();
        self.tree.forget();
        // A few of them are enough to tell how closely they stand.
        let sample = slots.iter().step_by(slots.len() / 32 + 1).filter(|&&slot| stage.is_present(slot));
        let spots = sample.map(|&slot| Rect::new(stage.world_position(slot), Vec2::ZERO));
        self.grid.clear(slots.len(), spots.reduce(|all, spot| all.union(&spot)).unwrap_or_default());
        for &slot in slots.iter().filter(|&&slot| stage.is_present(slot)) {
            let member = Member::of(stage, slot);
            self.add(stage, member, member.cover(stage));
        }
        self.filled_with = slots.len();
    }

    #[inline]
    fn add(&mut self, stage: &Stage, member: Member, cover: Option<Cover>) {
        let (number, definition) = (self.members.len() as u32, stage.actors.definition.get(member.slot));
        self.members.push(member);
        self.numbers.set(member.slot, number);
        self.grid.add(cover);
        if cover.is_none() {
            self.unfiled.push(number);
        }
        self.note_definition(definition);
    }

    #[inline]
    fn note_definition(&mut self, definition: DefId) {
        // Repeats are allowed, so that thousands of sections do not each search the list.
        if !self.definitions.iter().rev().take(8).any(|&known| known == definition) {
            self.definitions.push(definition);
        }
    }

    /// Files an actor where it is now.
    pub fn put(&mut self, stage: &Stage, slot: Slot) {
        let (member, number) = (Member::of(stage, slot), self.numbers.get(slot));
        let cover = member.cover(stage);
        if number == NONE || cover.is_some() != self.grid.has(number) {
            self.remove(slot);
            return self.add(stage, member, cover);
        }
        self.members[number as usize] = member;
        self.note_definition(stage.actors.definition.get(slot));
        if let Some(cover) = cover {
            self.grid.shift(number, cover);
            self.tree.shift(number, Some(member.position));
        }
    }

    #[inline]
    pub fn remove(&mut self, slot: Slot) {
        let number = self.numbers.get(slot);
        if number == NONE {
            return;
        }
        self.numbers.reset(slot);
        self.members[number as usize].slot = NONE;
        self.grid.remove(number);
        self.tree.shift(number, None);
    }

    fn unfiled_slots(&self) -> impl Iterator<Item = Slot> {
        self.unfiled.iter().map(|&number| self.members[number as usize].slot).filter(|&slot| slot != NONE)
    }

    /// Visits each that may touch an area or stand in it, in no order. Gives how many it has looked at.
    #[inline]
    pub fn search(
        &self,
        stage: &Stage,
        area: &Rect,
        mut visit: impl FnMut(&Member) -> ControlFlow<()>,
    ) -> usize {
        for slot in self.unfiled_slots() {
            if visit(&Member::of(stage, slot)).is_break() {
                return self.unfiled.len();
            }
        }
        self.unfiled.len()
            + self.grid.search(&Cover::of(area), |number| visit(&self.members[number as usize]))
    }

    /// Offers the position of each that may be the nearest to a point. `offer` gives back the square of the least
    /// distance so far. Gives how many it has looked at.
    pub fn search_nearest(
        &mut self,
        stage: &Stage,
        point: Vec2,
        mut offer: impl FnMut(Slot, Vec2) -> f64,
    ) -> usize {
        let (members, grid) = (&self.members, &self.grid);
        let filed = |from: usize| (from..members.len()).filter(move |&number| grid.has(number as u32));
        if self.tree.is_worth_building(members.len()) {
            self.tree.build(members.len(), filed(0).map(|number| (members[number].position, number as u32)));
        }
        let mut work =
            self.tree.search(point, |number, position| offer(members[number as usize].slot, position));
        for number in filed(self.tree.numbers()) {
            offer(members[number].slot, members[number].position);
        }
        work += members.len() - self.tree.numbers();
        self.tree.note_work(work);
        for slot in self.unfiled_slots() {
            offer(slot, stage.world_position(slot));
        }
        work + self.unfiled.len()
    }
}
