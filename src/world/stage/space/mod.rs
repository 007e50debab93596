//! The spatial index: finds the actors near a place without looking at the rest.
//!
//! Each tag that is asked about often gets an [`Index`] of its present actors: of their hitboxes for a question such as
//! `touching`, and of their positions alone, which is cheaper, for one such as `nearest`.
//!
//! The invariant is that an index agrees
//! with the stage at the moment of a question, even if actors have moved, come or gone since the last question of the
//! same tick. The columns that place an actor note their writes, those notes are gathered in one journal, and an
//! index reads on from where it had got to. So a move costs one entry, and only in the indexes that are asked. When
//! much has changed, reading the journal would cost more than filing everyone again, and the index is filled afresh.
//!
//! An index only says who may be near. The caller makes the exact test and settles ties by tree order, so an answer
//! never depends on whether an index gave it. Filling one costs a few plain searches, and so the first few questions
//! are answered by those: a lone hero who asks about a moving swarm never pays for an index.

mod grid;
mod index;
mod journal;
mod level;
mod member;
mod packed;
mod queries;
mod tree;

use std::marker::PhantomData;
use std::sync::Arc;

pub use member::{Member, Spot};

use super::Stage;
use super::actors::{ROOT, Slot};
use super::lookup::SCANNED_PER_STEP;
use super::tags::Tagged;
use crate::script::{Failure, Solid};
use crate::source::{Name, NameMap};
use crate::world::budget::Budget;
use index::Index;
use journal::{Entry, Journal};
use member::Filed;

/// So few actors are searched one by one.
const FEW: usize = 8;
/// The most indexes of one kind. Each takes memory for every actor of the scene.
const MOST_INDEXES: usize = 64;

/// Which actors are looked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sought {
    Anything,
    Solids,
    Tag(Name),
}

impl From<Option<Name>> for Sought {
    fn from(tag: Option<Name>) -> Self {
        tag.map_or(Self::Anything, Self::Tag)
    }
}

/// Where the actors that are sought can be found, until the stage next changes.
pub enum Members<T = Member> {
    /// In tree order, present or not.
    Listed(Tagged),
    /// In the index at this place.
    Indexed(usize, PhantomData<T>),
}

/// The indexes of one stage.
#[derive(Clone, Debug, Default)]
pub struct Space {
    hitboxes: Vec<Entry<Member>>,
    positions: Vec<Entry<Spot>>,
    journal: Journal,
    /// Who is sought by something other than a tag, with the version of the stage that the list is from.
    untagged: [Option<(u64, Tagged)>; 2],
    /// How many present actors have each tag, as of `counted_at`.
    counts: NameMap<usize>,
    counted_at: (u64, u64),
    /// The tags whose present actors all have their start positions, as of `settled_at`.
    settled: NameMap<()>,
    settled_at: (u64, u64),
}

/// What a [`Space`] has indexes of.
pub trait Indexed: Filed {
    fn entries(space: &Space) -> &[Entry<Self>];
    fn entries_mut(space: &mut Space) -> (&mut Vec<Entry<Self>>, &Journal);
}

impl Indexed for Member {
    #[inline(always)]
    fn entries(space: &Space) -> &[Entry<Self>] {
        &space.hitboxes
    }

    #[inline(always)]
    fn entries_mut(space: &mut Space) -> (&mut Vec<Entry<Self>>, &Journal) {
        (&mut space.hitboxes, &space.journal)
    }
}

impl Indexed for Spot {
    #[inline(always)]
    fn entries(space: &Space) -> &[Entry<Self>] {
        &space.positions
    }

    #[inline(always)]
    fn entries_mut(space: &mut Space) -> (&mut Vec<Entry<Self>>, &Journal) {
        (&mut space.positions, &space.journal)
    }
}

impl Stage {
    /// Makes ready to search among the hitboxes of some actors.
    #[inline]
    pub fn members(&mut self, budget: &mut Budget, sought: Sought) -> Result<Members, Failure> {
        self.make_ready(budget, sought)
    }

    /// Makes ready to search among the positions of some actors.
    #[inline]
    pub fn spots(&mut self, budget: &mut Budget, sought: Sought) -> Result<Members<Spot>, Failure> {
        self.make_ready(budget, sought)
    }

    /// Most questions of a crowd find that nothing has changed since the last.
    #[inline(always)]
    fn make_ready<T: Indexed>(&mut self, budget: &mut Budget, sought: Sought) -> Result<Members<T>, Failure> {
        if let Some(space) = &mut self.space
            && !self.actors.has_changes()
            && let (entries, journal) = T::entries_mut(space)
            && let Some(at) = entries.iter().position(|entry| entry.sought == sought)
            && entries[at].answers_as_it_is(journal, self.tick)
        {
            return Ok(Members::Indexed(at, PhantomData));
        }
        self.bring_up_to_date(budget, sought)
    }

    #[inline(never)]
    fn bring_up_to_date<T: Indexed>(
        &mut self,
        budget: &mut Budget,
        sought: Sought,
    ) -> Result<Members<T>, Failure> {
        let mut space = self.space.take().unwrap_or_default();
        let members = space.members(self, budget, sought);
        self.space = Some(space);
        members
    }

    /// How many present actors have a tag.
    pub fn count_present(&mut self, budget: &mut Budget, tag: Name) -> Result<usize, Failure> {
        let now = (self.version, self.presence_changes);
        let space = self.space.get_or_insert_default();
        // Tags made up at run time must not pile up.
        if std::mem::replace(&mut space.counted_at, now) != now || space.counts.len() > 1024 {
            space.counts.clear();
        }
        if let Some(&count) = space.counts.get(&tag) {
            return Ok(count);
        }
        let count = self.tagged(budget, tag)?.iter().filter(|&&slot| self.is_present(slot)).count();
        self.space.get_or_insert_default().counts.insert(tag, count);
        Ok(count)
    }

    /// Whether all the present actors with a tag are known to have their start positions.
    pub fn is_settled(&self, tag: Name) -> bool {
        let now = (self.version, self.presence_changes);
        self.space.as_ref().is_some_and(|space| space.settled_at == now && space.settled.contains_key(&tag))
    }

    pub fn note_settled(&mut self, tag: Name) {
        let (now, space) = ((self.version, self.presence_changes), self.space.get_or_insert_default());
        if std::mem::replace(&mut space.settled_at, now) != now {
            space.settled.clear();
        }
        space.settled.insert(tag, ());
    }

    fn is_sought(&self, slot: Slot, sought: Sought) -> bool {
        match sought {
            Sought::Anything => slot != ROOT,
            Sought::Solids => slot != ROOT && self.body(slot).solid != Solid::No,
            Sought::Tag(tag) => self.has_tag(slot, tag),
        }
    }

    #[inline(always)]
    fn index<T: Indexed>(&self, at: usize) -> &Index<T> {
        &T::entries(self.space.as_ref().expect("`members` has made the index"))[at].index
    }
}

impl Space {
    #[inline]
    fn members<T: Indexed>(
        &mut self,
        stage: &mut Stage,
        budget: &mut Budget,
        sought: Sought,
    ) -> Result<Members<T>, Failure> {
        let Some(at) = T::entries(self).iter().position(|entry| entry.sought == sought) else {
            let list = self.list(stage, budget, sought)?;
            if list.len() > FEW {
                add_entry(T::entries_mut(self).0, sought, stage.tick);
            }
            return Ok(Members::Listed(list));
        };
        if stage.actors.has_changes() {
            self.gather_changes(stage);
        }
        let (entries, journal) = T::entries_mut(self);
        if !entries[at].catch_up(journal, stage) {
            let list = self.list(stage, budget, sought)?;
            let (entries, journal) = T::entries_mut(self);
            if !entries[at].fill_if_it_pays(journal, stage, &list) {
                return Ok(Members::Listed(list));
            }
        }
        Ok(Members::Indexed(at, PhantomData))
    }

    #[inline]
    fn gather_changes(&mut self, stage: &mut Stage) {
        if self.journal.is_long(stage) {
            self.empty_journal(true);
        }
        if !self.journal.gather(stage) {
            self.empty_journal(false);
        }
    }

    /// If nothing is missing from it, the indexes that have read it all are still good.
    #[cold]
    fn empty_journal(&mut self, is_complete: bool) {
        self.hitboxes.iter_mut().for_each(|entry| entry.forget(&self.journal, is_complete));
        self.positions.iter_mut().for_each(|entry| entry.forget(&self.journal, is_complete));
        self.journal.clear();
    }

    fn list(&mut self, stage: &mut Stage, budget: &mut Budget, sought: Sought) -> Result<Tagged, Failure> {
        let kept = match sought {
            Sought::Tag(tag) => return stage.tagged(budget, tag),
            Sought::Anything => &mut self.untagged[0],
            Sought::Solids => &mut self.untagged[1],
        };
        let (version, list) = kept.get_or_insert_with(|| (u64::MAX, Tagged::default()));
        let mut looked_at = list.len();
        if std::mem::replace(version, stage.version) != stage.version {
            let slots = Arc::make_mut(list);
            slots.clear();
            slots.extend(stage.actors.subtree(ROOT).filter(|&slot| stage.is_sought(slot, sought)));
            looked_at = stage.actors.len();
        }
        budget.spend(looked_at / SCANNED_PER_STEP)?;
        Ok(list.clone())
    }
}

fn add_entry<T: Filed>(entries: &mut Vec<Entry<T>>, sought: Sought, tick: u64) {
    if entries.len() == MOST_INDEXES {
        entries.retain(|entry| entry.last_tick + 1 >= tick);
    }
    if entries.len() < MOST_INDEXES {
        entries.push(Entry::new(sought, tick));
    }
}
