//! Which actors have changed, and how far each index has followed that.

use super::Sought;
use super::index::Index;
use super::member::Filed;
use crate::world::stage::{NONE, ROOT, Slot, Stage};

/// So many questions are answered by a plain search before an index is filled.
const PLAIN_QUESTIONS: usize = 6;

/// The actors that have changed, in no order and perhaps more than once.
#[derive(Clone, Debug, Default)]
pub struct Journal(Vec<Slot>);

/// How many changes are worth listing.
#[inline]
fn room(stage: &Stage) -> usize {
    64 + stage.actors.len() / 2
}

impl Journal {
    #[inline]
    pub fn is_long(&self, stage: &Stage) -> bool {
        self.0.len() > room(stage)
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// Takes over the columns' notes, with the descendants of each actor, since those move with it. Says whether those
    /// are all that have changed.
    #[inline]
    pub fn gather(&mut self, stage: &mut Stage) -> bool {
        let (room, from, journal, mut is_complete) = (room(stage), self.0.len(), &mut self.0, true);
        stage.actors.each_changes(|changes| {
            if changes.is_empty() {
                return;
            }
            is_complete &= changes.slots().is_some();
            for &slot in changes.slots().unwrap_or_default() {
                // Several motions of one actor come one after another.
                if slot != ROOT && (journal.len() == from || journal.last() != Some(&slot)) {
                    journal.push(slot);
                }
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
        is_complete
    }
}

/// An index, and whether it is up to date.
#[derive(Clone, Debug)]
pub struct Entry<T> {
    pub sought: Sought,
    pub index: Index<T>,
    /// How much of the journal the index has read. Nothing if it is out of date.
    read: Option<usize>,
    /// The questions since it was filled or went out of date.
    questions: usize,
    /// Whether it was asked often enough, the last time, to be filled again at the first question.
    has_paid: bool,
    pub last_tick: u64,
}

impl<T: Filed> Entry<T> {
    pub fn new(sought: Sought, tick: u64) -> Self {
        Self { sought, index: Index::default(), read: None, questions: 1, has_paid: false, last_tick: tick }
    }

    /// Says whether the index can answer with no change, and if so counts the question.
    #[inline(always)]
    pub fn answers_as_it_is(&mut self, journal: &Journal, tick: u64) -> bool {
        let answers = self.read == Some(journal.0.len()) && !self.index.is_worn();
        if answers {
            (self.questions, self.last_tick) = (self.questions + 1, tick);
        }
        answers
    }

    /// Counts a question, and reads the rest of the journal unless filling the index would cost less. Says whether
    /// the index is up to date.
    #[inline]
    pub fn catch_up(&mut self, journal: &Journal, stage: &Stage) -> bool {
        if let Some(read) = self.read {
            let news = &journal.0[read..];
            if news.len() > 64 + 4 * self.index.len() || self.index.is_worn() {
                self.outdate();
            } else {
                news.iter().for_each(|&slot| self.follow(stage, slot));
                self.read = Some(journal.0.len());
            }
        }
        (self.questions, self.last_tick) = (self.questions + 1, stage.tick);
        self.read.is_some()
    }

    #[inline]
    fn follow(&mut self, stage: &Stage, slot: Slot) {
        if stage.is_present(slot) && (self.index.knows(stage, slot) || stage.is_sought(slot, self.sought)) {
            self.index.put(stage, slot);
        } else {
            self.index.remove(slot);
        }
    }

    /// Fills the index with these actors, if it is asked often enough. Says whether it has.
    pub fn fill_if_it_pays(&mut self, journal: &Journal, stage: &Stage, slots: &[Slot]) -> bool {
        let pays = self.has_paid || self.questions > PLAIN_QUESTIONS;
        if pays {
            self.index.fill(stage, slots);
            (self.read, self.questions) = (Some(journal.0.len()), 1);
        }
        pays
    }

    /// Makes ready for the journal to be emptied.
    pub fn forget(&mut self, journal: &Journal, is_complete: bool) {
        if is_complete && self.read == Some(journal.0.len()) {
            self.read = Some(0);
        } else if !is_complete || self.read.is_some() {
            self.outdate();
        }
    }

    fn outdate(&mut self) {
        if self.read.take().is_some() {
            self.has_paid = self.questions > PLAIN_QUESTIONS;
        }
        self.questions = 0;
    }
}
