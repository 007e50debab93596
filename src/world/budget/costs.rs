//! Adds up the work that the budget counts by the script that does it, while somebody asks. Nothing in the game
//! depends on it.

use std::collections::BTreeMap;

use super::{Budget, FRACTIONS_PER_STEP};
use crate::source::Span;

/// The work of each script, loop, function and value in braces, without that of the others inside it.
#[derive(Debug, Default)]
pub struct Costs {
    /// In fractions of a step, as is `total`.
    by_place: BTreeMap<Span, usize>,
    total: usize,
}

impl Costs {
    /// Each place, with its steps.
    pub fn steps(&self) -> impl Iterator<Item = (Span, f64)> {
        self.by_place.iter().map(|(&span, &work)| (span, work as f64 / FRACTIONS_PER_STEP as f64))
    }
}

/// The costs, while they are being counted.
#[derive(Debug, Default)]
pub(super) struct Counter(Option<Box<Costs>>);

/// A snapshot of a world does not go on counting.
impl Clone for Counter {
    fn clone(&self) -> Self {
        Self(None)
    }
}

/// How things stood when a piece of work began.
#[derive(Clone, Copy)]
pub struct Began {
    work: usize,
    total: usize,
}

impl Budget {
    /// Begins to count costs, or stops. Gives those that have been counted so far.
    pub fn count_costs(&mut self, is_on: bool) -> Option<Costs> {
        std::mem::replace(&mut self.counter.0, is_on.then(Box::default)).map(|costs| *costs)
    }

    fn work(&self) -> usize {
        self.run.saturating_add(self.shared).saturating_mul(FRACTIONS_PER_STEP).saturating_add(self.fractions)
    }

    /// What to pass to [`Self::charge`], within the same run. Nothing unless costs are being counted.
    #[inline]
    pub fn begin_charge(&self) -> Option<Began> {
        self.counter.0.as_ref().map(|costs| Began { work: self.work(), total: costs.total })
    }

    /// Puts down to a place the work since `began` that no other has been charged with.
    #[inline]
    pub fn charge(&mut self, began: Option<Began>, place: impl FnOnce() -> Span) {
        if let Some(began) = began {
            self.add_cost(began, place());
        }
    }

    #[cold]
    fn add_cost(&mut self, began: Began, place: Span) {
        let all = self.work().saturating_sub(began.work);
        let Some(costs) = &mut self.counter.0 else { return };
        let own = all.saturating_sub(costs.total.saturating_sub(began.total));
        costs.total = costs.total.saturating_add(own);
        let sum = costs.by_place.entry(place).or_default();
        *sum = sum.saturating_add(own);
    }
}
