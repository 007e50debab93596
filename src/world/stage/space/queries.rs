//! The questions that the spatial index answers.

use std::ops::ControlFlow;

use smallvec::SmallVec;

use super::member::Filed;
use super::{Indexed, Member, Members, Sought, Spot};
use crate::math::Rect;
use crate::script::Failure;
use crate::source::Name;
use crate::world::budget::Budget;
use crate::world::stage::{SCANNED_PER_STEP, Slot, Stage};

impl Stage {
    /// Visits each present member whose hitbox may touch an area, or whose position may be in it, in no order, and perhaps others. Gives the
    /// steps that this has cost.
    #[inline]
    pub fn each_near<T: Indexed>(
        &self,
        members: &Members<T>,
        area: &Rect,
        mut visit: impl FnMut(&T) -> ControlFlow<()>,
    ) -> usize {
        match members {
            Members::Indexed(at, _) => self.index(*at).search(self, area, visit) / SCANNED_PER_STEP,
            Members::Listed(slots) => {
                let mut present = slots.iter().filter(|&&slot| self.is_present(slot));
                let _ = present.try_for_each(|&slot| visit(&T::of(self, slot)));
                // The list was paid for when it was fetched.
                0
            }
        }
    }

    /// The present members that pass a test, in tree order. Only one that [`Self::each_near`] is sure to visit may
    /// pass, or one on another plane.
    #[inline]
    pub fn find_all_near<T: Indexed>(
        &self,
        budget: &mut Budget,
        members: &Members<T>,
        area: &Rect,
        passes: impl Fn(Slot) -> bool,
    ) -> Result<SmallVec<[Slot; 16]>, Failure> {
        if let Members::Listed(slots) = members {
            return Ok(slots.iter().copied().filter(|&slot| self.is_present(slot) && passes(slot)).collect());
        }
        let mut found = SmallVec::<[Slot; 16]>::new();
        let cost = self.each_near(members, area, |member| {
            if passes(member.slot()) {
                found.push(member.slot());
            }
            ControlFlow::Continue(())
        });
        budget.spend(cost)?;
        found.sort_unstable_by(|&a, &b| self.actors.tree_order(a, b));
        Ok(found)
    }

    /// Of the other present ones with a tag that pass a test, the first in tree order. Only one that touches the area
    /// may pass.
    #[inline(always)]
    pub fn find_first_near(
        &mut self,
        budget: &mut Budget,
        (from, tag): (Slot, Name),
        area: &Rect,
        passes: impl Fn(&Self, &Member) -> bool,
    ) -> Result<Option<Slot>, Failure> {
        let members = self.members(budget, Sought::Tag(tag))?;
        // The first that may touch nearly always does, and then no other needs its exact test.
        if let Members::Indexed(at, _) = members
            && let Some((first, work)) = self.index::<Member>(at).first_near(self, area, from)
            && first.is_none_or(|first| passes(self, first))
        {
            budget.spend(work / SCANNED_PER_STEP)?;
            return Ok(first.map(|first| first.slot));
        }
        self.test_all_near(budget, (members, tag), area, &|stage, member| {
            member.slot != from && passes(stage, member)
        })
    }

    #[inline(never)]
    fn test_all_near(
        &mut self,
        budget: &mut Budget,
        (members, tag): (Members, Name),
        area: &Rect,
        passes: &impl Fn(&Self, &Member) -> bool,
    ) -> Result<Option<Slot>, Failure> {
        let slots = match members {
            Members::Listed(slots) => slots,
            Members::Indexed(at, _) => {
                // In a heap of actors, going through them all in order finds one sooner than sorting the heap out.
                let (index, mut first, mut found) = (self.index::<Member>(at), None::<Slot>, 0);
                let is_heap = |found: usize| found > 16 && found * found > index.len();
                let work = index.search(self, area, |member| {
                    if passes(self, member) {
                        found += 1;
                        if first.is_none_or(|first| self.actors.tree_order(member.slot, first).is_lt()) {
                            first = Some(member.slot);
                        }
                    }
                    if is_heap(found) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
                });
                let is_settled = !is_heap(found);
                budget.spend(work / SCANNED_PER_STEP)?;
                if is_settled {
                    return Ok(first);
                }
                self.tagged(budget, tag)?
            }
        };
        Ok(slots.iter().copied().find(|&slot| self.is_present(slot) && passes(self, &Member::of(self, slot))))
    }

    /// The nearest other present actor with a tag. Of several, the first in tree order.
    pub fn nearest(&mut self, budget: &mut Budget, from: Slot, tag: Name) -> Result<Option<Slot>, Failure> {
        let (here, members) = (self.world_position(from), self.spots(budget, Sought::Tag(tag))?);
        let mut space = self.space.take().unwrap_or_default();
        let (mut best, stage) = (None::<(f64, Slot)>, &*self);
        let mut offer = |&Spot { slot, position }: &Spot| {
            let squared = (position - here).dot(position - here);
            let beats = |(least, other): (f64, Slot)| {
                squared.total_cmp(&least).then_with(|| stage.actors.tree_order(slot, other)).is_lt()
            };
            if slot != from && best.is_none_or(beats) {
                best = Some((squared, slot));
            }
            best.map_or(f64::INFINITY, |(least, _)| least)
        };
        let mut work = 0;
        match members {
            Members::Indexed(at, _) => work = space.positions[at].index.search_nearest(stage, here, offer),
            Members::Listed(slots) => {
                for &slot in slots.iter().filter(|&&slot| stage.is_present(slot)) {
                    offer(&Spot::of(stage, slot));
                }
            }
        }
        self.space = Some(space);
        budget.spend(work / SCANNED_PER_STEP)?;
        Ok(best.map(|(_, slot)| slot))
    }

    /// Whether any member may have a var of this name.
    pub fn may_have_var(&self, members: &Members<Spot>, name: Name) -> bool {
        match members {
            Members::Indexed(at, _) => self
                .index::<Spot>(*at)
                .definitions()
                .iter()
                .any(|&id| self.scene.definition(id).var(name).is_some()),
            Members::Listed(slots) => slots.iter().any(|&slot| self.definition(slot).var(name).is_some()),
        }
    }
}
