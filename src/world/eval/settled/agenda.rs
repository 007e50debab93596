//! The actors that a pass must visit, in tree order, and how far each has settled.

use crate::world::stage::{Column, Slot, Stage};

/// So many of one watcher's values can settle. Any further ones are polled.
pub const MOST_VALUES: usize = u32::BITS as usize;
/// About so many ticks pass between the tries of a watcher that keeps being unsettled.
const PAUSE: u32 = 16;

/// How far one watcher has settled.
#[derive(Clone, Copy, Default)]
pub struct Standing {
    /// A bit for each value that is settled.
    settled: u32,
    /// The bits of the sources in its own actor that it has read.
    pub own_reads: u64,
    /// The last tick in which it tried to settle.
    tried_in: u32,
    /// The tick by which its tries are paid for, at one for each [`PAUSE`].
    paid_by: u32,
    /// Whether it is off the agenda.
    is_excused: bool,
}

impl Standing {
    #[inline]
    pub fn has(&self, at: usize) -> bool {
        at < MOST_VALUES && self.settled & (1 << at) != 0
    }

    #[inline]
    pub fn count(&self) -> usize {
        if self.settled == 0 { 0 } else { self.settled.count_ones() as usize }
    }

    pub fn settle(&mut self, at: usize) {
        self.settled |= 1 << at;
    }

    pub fn forget(&mut self, at: usize) {
        self.settled &= !(1 << at);
    }

    pub fn unsettle(&mut self) {
        (self.settled, self.own_reads, self.is_excused) = (0, 0, false);
    }

    /// Whether to note what a value reads in this tick. That costs more than plain polling, and is wasted on what
    /// changes all the time. So one that has been quiet may try twice in a row, and after that only now and then.
    /// `stagger` keeps a crowd from all trying in the same tick.
    #[inline]
    pub fn may_try(&mut self, tick: u64, stagger: u32) -> bool {
        let (now, pause) = (tick as u32, PAUSE + stagger % PAUSE);
        if self.tried_in != now && self.paid_by <= now.saturating_add(pause) {
            (self.tried_in, self.paid_by) = (now, self.paid_by.max(now).saturating_add(pause));
        }
        self.tried_in == now
    }
}

/// Who is due in one pass.
#[derive(Clone, Default)]
pub struct Agenda {
    /// By slot.
    pub standings: Column<Standing>,
    /// A bit for each place in [`Stage::watchers`], so that those who are due are found in order, 64 at a glance.
    due: Vec<u64>,
    /// By slot, one more than its place there. For an actor that is not there it is 0, or out of date, which at
    /// worst has another visited for nothing.
    places: Column<u32>,
    /// How many watchers there are.
    count: usize,
    /// [`Stage::watchers_version`], as it was last seen.
    version: u64,
}

impl Agenda {
    /// Follows a change in the list of watchers.
    pub fn follow(&mut self, stage: &Stage) {
        if std::mem::replace(&mut self.version, stage.watchers_version()) == self.version {
            return;
        }
        self.count = stage.watchers().len();
        self.due.clear();
        self.due.resize(self.count.div_ceil(64), 0);
        for (place, &slot) in stage.watchers().iter().enumerate() {
            self.places.set(slot, place as u32 + 1);
            self.due[place / 64] |= u64::from(!self.standings.at(slot).is_excused) << (place % 64);
        }
    }

    #[inline]
    pub fn is_due(&self, place: usize) -> bool {
        self.due.get(place / 64).is_some_and(|bits| bits >> (place % 64) & 1 != 0)
    }

    pub fn next_due(&self, from: usize) -> Option<usize> {
        let rest = self.due.get(from / 64)? >> (from % 64);
        if rest != 0 {
            return Some(from + rest.trailing_zeros() as usize);
        }
        let next = from / 64 + 1;
        let word = next + self.due[next..].iter().position(|&bits| bits != 0)?;
        Some(word * 64 + self.due[word].trailing_zeros() as usize)
    }

    pub fn all_due(&self) -> impl Iterator<Item = usize> {
        let mut from = 0;
        std::iter::from_fn(move || self.next_due(from).inspect(|place| from = place + 1))
    }

    fn place_of(&self, slot: Slot) -> Option<usize> {
        (self.places.get(slot) as usize).checked_sub(1).filter(|&place| place < self.count)
    }

    /// Takes off the agenda an actor that is being visited.
    pub fn excuse(&mut self, slot: Slot) {
        self.standings.at_mut(slot).is_excused = true;
        if let Some(place) = self.place_of(slot) {
            self.due[place / 64] &= !(1 << (place % 64));
        }
    }

    /// Puts an actor back on it.
    pub fn recall(&mut self, slot: Slot) {
        if let Some(place) = self.place_of(slot) {
            self.due[place / 64] |= 1 << (place % 64);
        }
    }
}
