//! Some actors, filed by place: in a grid for what is within an area, and in a tree for a nearest that is far away.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use smallvec::SmallVec;

use super::grid::Grid;
use super::member::{Filed, Spot};
use super::tree::Tree;
use crate::math::{Rect, Vec2};
use crate::scene::DefId;
use crate::world::region::Cover;
use crate::world::stage::{Column, NONE, ROOT, Slot, Stage};

/// Filling an index costs as much as passing over each actor as a stray so many times.
const FILLING_COST: usize = 48;
/// How far the grid is searched for the nearest actor, in spacings, at the first try and at the second.
const NEAR: [f64; 2] = [0.95, 3.0];
/// More than so many round one place are a heap, in which other ways find the first or the nearest sooner.
const MOST_NEAR: usize = 64;

/// The present actors that one kind of question is about. Each has a number, which the grid and the tree share.
#[derive(Clone, Debug)]
pub struct Index<T> {
    /// By number. One that is not in the grid is [`Filed::NOBODY`].
    members: Vec<T>,
    /// By slot. A slot keeps its number when its actor leaves.
    numbers: Column<u32>,
    /// The slots that have numbers.
    numbered: Vec<Slot>,
    /// The version of the stage that it was filled from. While that lasts, the numbers are in tree order.
    version: u64,
    /// Those that cannot be filed, and so are offered to every search.
    unfiled: BTreeSet<Slot>,
    /// The sections that they are made from, and perhaps a few more.
    definitions: SmallVec<[DefId; 4]>,
    /// How many strays its questions have passed over.
    wasted: usize,
    grid: Grid,
    tree: Tree,
}

impl<T> Default for Index<T> {
    fn default() -> Self {
        let (members, numbered, unfiled, definitions, grid, tree) = Default::default();
        let numbers = Column::new(NONE);
        Self { members, numbers, numbered, version: 0, unfiled, definitions, wasted: 0, grid, tree }
    }
}

#[inline(always)]
fn note_definition(known: &mut SmallVec<[DefId; 4]>, definition: DefId) {
    // Repeats are allowed, so that thousands of sections do not each search the list.
    if known.last() != Some(&definition) && !known.iter().rev().take(8).any(|&known| known == definition) {
        known.push(definition);
    }
}

impl<T: Filed> Index<T> {
    pub fn len(&self) -> usize {
        self.members.len()
    }

    /// Notes a question, and says whether filling it again would have cost less than the strays have.
    #[inline]
    pub fn is_worn(&mut self) -> bool {
        self.wasted += self.grid.strays();
        self.wasted > FILLING_COST * self.len()
    }

    pub fn definitions(&self) -> &[DefId] {
        &self.definitions
    }

    /// Whether an actor is sure to be one of those that it was filled with.
    #[inline]
    pub fn knows(&self, stage: &Stage, slot: Slot) -> bool {
        self.version == stage.version && self.numbers.get(slot) != NONE
    }

    /// Files the present ones among these actors, which are in tree order, and forgets all others.
    pub fn fill(&mut self, stage: &Stage, slots: &[Slot]) {
        if self.numbered != slots {
            self.numbered.drain(..).for_each(|slot| self.numbers.reset(slot));
            self.numbered.extend_from_slice(slots);
            (0..).zip(slots).for_each(|(number, &slot)| self.numbers.set(slot, number));
        }
        (self.version, self.wasted) = (stage.version, 0);
        self.unfiled.clear();
        self.tree.forget();
        self.definitions.clear();
        self.members.resize(slots.len(), T::NOBODY);
        let mut last_definition = None;
        self.grid.fill(slots.iter().zip(&mut self.members).map(|(&slot, member)| {
            if !stage.is_present(slot) {
                *member = T::NOBODY;
                return None;
            }
            let definition = stage.actors.definition.get(slot);
            if last_definition.replace(definition) != Some(definition) {
                note_definition(&mut self.definitions, definition);
            }
            *member = T::of(stage, slot);
            let cover = member.cover(stage);
            if cover.is_none() {
                *member = T::NOBODY;
                self.unfiled.insert(slot);
            }
            cover
        }));
    }

    /// Files an actor where it is now.
    #[inline]
    pub fn put(&mut self, stage: &Stage, slot: Slot) {
        note_definition(&mut self.definitions, stage.actors.definition.get(slot));
        let member = T::of(stage, slot);
        let Some(cover) = member.cover(stage) else {
            self.remove(slot);
            self.unfiled.insert(slot);
            return;
        };
        if !self.unfiled.is_empty() {
            self.unfiled.remove(&slot);
        }
        if self.numbers.get(slot) == NONE {
            self.numbers.set(slot, self.members.len() as u32);
            self.numbered.push(slot);
            self.members.push(member);
        }
        let number = self.numbers.get(slot);
        self.members[number as usize] = member;
        self.grid.put(number, cover);
        if self.tree.is_built() {
            self.tree.put(number, stage.world_position(slot));
        }
    }

    #[inline]
    pub fn remove(&mut self, slot: Slot) {
        if !self.unfiled.is_empty() {
            self.unfiled.remove(&slot);
        }
        let number = self.numbers.get(slot);
        if number != NONE {
            self.members[number as usize] = T::NOBODY;
            self.grid.remove(number);
            self.tree.remove(number);
        }
    }

    /// Visits each that may touch an area, in no order. Gives how much work that was.
    #[inline(always)]
    pub fn search(&self, stage: &Stage, area: &Rect, mut visit: impl FnMut(&T) -> ControlFlow<()>) -> usize {
        if !self.unfiled.is_empty() && self.unfiled.iter().any(|&slot| visit(&T::of(stage, slot)).is_break())
        {
            return self.unfiled.len();
        }
        self.unfiled.len() + self.grid.search(Cover::of(area), |number| visit(&self.members[number as usize]))
    }

    /// The first in tree order of those that may touch an area, other than `except`, with the work of finding it.
    /// Nothing if the numbers do not tell that order, or if they stand in a heap.
    #[inline(always)]
    pub fn first_near(&self, stage: &Stage, area: &Rect, except: Slot) -> Option<(Option<&T>, usize)> {
        if self.version != stage.version || !self.unfiled.is_empty() {
            return None;
        }
        let (except, mut first, mut found) = (self.numbers.get(except), NONE, 0);
        let work = self.grid.search(Cover::of(area), |number| {
            (first, found) = (first.min(if number == except { NONE } else { number }), found + 1);
            if found > MOST_NEAR { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        (found <= MOST_NEAR).then(|| (self.members.get(first as usize), work))
    }
}

impl Index<Spot> {
    /// Offers each that may be the nearest to a point, some perhaps twice. `offer` gives back the square of the least
    /// distance so far. Gives how much work that was.
    #[inline]
    pub fn search_nearest(
        &mut self,
        stage: &Stage,
        point: Vec2,
        mut offer: impl FnMut(&Spot) -> f64,
    ) -> usize {
        let (mut least, mut work) = (f64::INFINITY, self.unfiled.len());
        if !self.unfiled.is_empty() {
            self.unfiled.iter().for_each(|&slot| least = offer(&Spot::of(stage, slot)));
        }
        for reach in NEAR.map(|spacings| spacings * self.grid.spacing()) {
            let mut offered = 0;
            work += self.grid.search(Cover::of(&Rect { min: point, max: point }.grown(reach)), |number| {
                (least, offered) = (offer(&self.members[number as usize]), offered + 1);
                if offered > MOST_NEAR { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            });
            if offered > MOST_NEAR {
                break;
            }
            if least < reach * reach {
                return work;
            }
        }
        work + self.search_tree(point, &mut offer)
    }

    #[inline(never)]
    fn search_tree(&mut self, point: Vec2, offer: &mut impl FnMut(&Spot) -> f64) -> usize {
        let members = &self.members;
        let filed = || (0..).zip(members).filter(|(_, spot)| spot.slot != ROOT);
        if self.tree.is_worth_building(members.len()) {
            self.tree.build(members.len(), filed().map(|(number, spot)| (spot.position, number)));
        }
        let work = if self.tree.is_built() {
            self.tree.search(point, |number| offer(&members[number as usize]))
        } else {
            filed().for_each(|(_, spot)| _ = offer(spot));
            members.len()
        };
        self.tree.note_work(work);
        work
    }
}
