//! The spatial index: finds the actors near a place without looking at the rest.
//!
//! Each tag that is asked about often gets an [`Index`] of its present actors. The invariant is that an index agrees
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
mod queries;
mod tree;

use std::sync::Arc;

pub use index::Member;

use super::Stage;
use super::actors::{NONE, ROOT, Slot};
use super::lookup::SCANNED_PER_STEP;
use super::tags::Tagged;
use crate::script::{Failure, Solid};
use crate::source::{Name, NameMap};
use crate::world::budget::Budget;
use index::Index;

/// So few actors are searched one by one.
const FEW: usize = 8;
/// So many questions are answered by a plain search before an index is filled.
const PLAIN_QUESTIONS: usize = 6;
/// The most indexes at once. Each takes memory for every actor of the scene.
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
pub enum Members {
    /// In tree order, present or not.
    Listed(Tagged),
    /// In the index at this place.
    Indexed(usize),
}

/// The indexes of one stage.
#[derive(Clone, Debug, Default)]
pub(super) struct Space {
    entries: Vec<Entry>,
    /// The actors that have changed, in no order and perhaps more than once.
    journal: Vec<Slot>,
    /// Who is sought by something other than a tag, with the version of the stage that the list is from.
    untagged: [Option<(u64, Tagged)>; 2],
    /// How many present actors have each tag, as of `counted_at`.
    counts: NameMap<usize>,
    counted_at: (u64, u64),
    /// The tags whose present actors all have their start positions, as of `settled_at`.
    settled: NameMap<()>,
    settled_at: (u64, u64),
}

#[derive(Clone, Debug)]
struct Entry {
    sought: Sought,
    index: Index,
    /// How much of the journal the index has read. Nothing if it is out of date.
    read: Option<usize>,
    /// The questions since it was filled or went out of date.
    questions: usize,
    /// Whether it was asked often enough, the last time, to be filled again at the first question.
    has_paid: bool,
    last_tick: u64,
}

impl Entry {
    fn outdate(&mut self) {
        if self.read.take().is_some() {
            self.has_paid = self.questions > PLAIN_QUESTIONS;
        }
        self.questions = 0;
    }
}

impl Stage {
    /// Makes ready to search among some actors.
    #[inline]
    pub fn members(&mut self, budget: &mut Budget, sought: Sought) -> Result<Members, Failure> {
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

    #[inline]
    fn index(&self, at: usize) -> &Index {
        &self.space.as_ref().expect("`members` has made the index").entries[at].index
    }
}

impl Space {
    #[inline]
    fn members(
        &mut self,
        stage: &mut Stage,
        budget: &mut Budget,
        sought: Sought,
    ) -> Result<Members, Failure> {
        let known = self.entries.iter().position(|entry| entry.sought == sought);
        if let Some(at) = known {
            self.gather_changes(stage);
            let entry = &mut self.entries[at];
            if entry.read != Some(self.journal.len()) {
                catch_up(entry, &self.journal, stage);
            }
            (entry.questions, entry.last_tick) = (entry.questions + 1, stage.tick);
            if entry.read.is_some() {
                return Ok(Members::Indexed(at));
            }
        }
        self.members_afresh(stage, budget, sought, known)
    }

    /// For a question that finds no index up to date.
    #[inline(never)]
    fn members_afresh(
        &mut self,
        stage: &mut Stage,
        budget: &mut Budget,
        sought: Sought,
        known: Option<usize>,
    ) -> Result<Members, Failure> {
        let list = self.list(stage, budget, sought)?;
        let Some(at) = known else {
            if list.len() > FEW {
                self.add_entry(sought, stage.tick);
            }
            return Ok(Members::Listed(list));
        };
        let entry = &mut self.entries[at];
        if !entry.has_paid && entry.questions <= PLAIN_QUESTIONS {
            return Ok(Members::Listed(list));
        }
        entry.index.fill(stage, &list);
        (entry.read, entry.questions) = (Some(self.journal.len()), 1);
        Ok(Members::Indexed(at))
    }

    fn add_entry(&mut self, sought: Sought, tick: u64) {
        if self.entries.len() == MOST_INDEXES {
            self.entries.retain(|entry| entry.last_tick + 1 >= tick);
        }
        if self.entries.len() < MOST_INDEXES {
            let index = Index::default();
            self.entries.push(Entry {
                sought,
                index,
                read: None,
                questions: 1,
                has_paid: false,
                last_tick: tick,
            });
        }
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

    #[inline]
    fn gather_changes(&mut self, stage: &mut Stage) {
        let mut has_news = false;
        stage
            .actors
            .each_changes(|changes| has_news |= changes.slots().is_none_or(|slots| !slots.is_empty()));
        if has_news {
            self.add_to_journal(stage);
        }
    }

    /// Moves the columns' notes to the journal, with the descendants of each actor, since those move with it.
    fn add_to_journal(&mut self, stage: &mut Stage) {
        let room = 64 + stage.actors.len() / 2;
        if self.journal.len() > room {
            self.empty_journal(true);
        }
        let (from, journal, mut is_complete) = (self.journal.len(), &mut self.journal, true);
        stage.actors.each_changes(|changes| {
            match changes.slots() {
                Some(slots) => journal.extend(slots.iter().filter(|&&slot| slot != ROOT)),
                None => is_complete = false,
            }
            changes.restart(room);
        });
        for at in from..journal.len() {
            let slot = journal[at];
            if is_complete && stage.actors.first_child.get(slot) != NONE {
                journal.extend(stage.actors.subtree(slot).skip(1));
                is_complete = journal.len() <= 4 * room;
            }
        }
        if !is_complete {
            self.empty_journal(false);
        }
    }

    /// If nothing is missing from it, the indexes that have read it all are still good.
    fn empty_journal(&mut self, is_complete: bool) {
        for entry in &mut self.entries {
            if is_complete && entry.read == Some(self.journal.len()) {
                entry.read = Some(0);
            } else if !is_complete || entry.read.is_some() {
                entry.outdate();
            }
        }
        self.journal.clear();
    }
}

fn catch_up(entry: &mut Entry, journal: &[Slot], stage: &Stage) {
    let Some(read) = entry.read else { return };
    if journal.len() - read > 64 + 4 * entry.index.len() || entry.index.is_worn() {
        return entry.outdate();
    }
    for &slot in &journal[read..] {
        if stage.is_present(slot) && stage.is_sought(slot, entry.sought) {
            entry.index.put(stage, slot);
        } else {
            entry.index.remove(slot);
        }
    }
    entry.read = Some(journal.len());
}
