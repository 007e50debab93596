//! The lines that have been said, for the player to read again.

use std::collections::VecDeque;
use std::sync::Arc;

use crate::world::translation::{Language, Phrase};

/// How many lines are kept.
const MOST_REMARKS: usize = 200;

#[derive(Clone, Debug)]
pub struct Remark {
    pub speaker: Option<Phrase>,
    pub words: Phrase,
    /// Whether it is a choice that the player took.
    pub is_answer: bool,
}

#[derive(Clone, Default)]
pub struct Backlog {
    /// The latest last. A snapshot shares them.
    remarks: Arc<VecDeque<Arc<Remark>>>,
    /// While it is open: how many of the latest remarks are scrolled out below.
    pub scrolled: Option<usize>,
}

impl Backlog {
    pub fn add(&mut self, remark: Remark) {
        let remarks = Arc::make_mut(&mut self.remarks);
        if remarks.len() == MOST_REMARKS {
            remarks.pop_front();
        }
        remarks.push_back(Arc::new(remark));
    }

    pub fn latest_first(&self) -> impl ExactSizeIterator<Item = &Remark> {
        self.remarks.iter().rev().map(|remark| &**remark)
    }

    pub fn refill(&mut self, language: Language<'_>) {
        for remark in Arc::make_mut(&mut self.remarks).iter_mut().map(Arc::make_mut) {
            remark
                .speaker
                .iter_mut()
                .chain([&mut remark.words])
                .for_each(|phrase| _ = phrase.refill(language));
        }
    }
}
