//! A column that can list the slots which have been written to.
//!
//! The spatial index must hear of every change to where an actor is, whoever makes it. So the columns that decide
//! that note their own writes, and no writer has anything to remember. The list is kept only after the index has
//! asked for it, and only up to a length past which the index would sooner start afresh.

use std::ops::Deref;

use super::alarms::{Alarms, Watched};
use super::column::Column;

/// A [`Column`] whose writes are noted.
#[derive(Clone, Debug)]
pub struct Tracked<T> {
    column: Watched<T>,
    changes: Changes,
}

/// The slots of one column that have been written to since [`Self::restart`].
#[derive(Clone, Debug)]
pub struct Changes {
    slots: Vec<u32>,
    /// How many more may be listed. At 0 the list is no longer complete.
    room: usize,
    /// What `room` was before the first. It is never 0.
    room_at_start: usize,
}

impl Default for Changes {
    fn default() -> Self {
        Self { slots: Vec::new(), room: 0, room_at_start: 1 }
    }
}

impl Changes {
    #[inline(always)]
    pub fn note(&mut self, slot: u32) {
        if self.room > 0 {
            self.room -= 1;
            self.slots.push(slot);
        }
    }

    /// Says that anything may have changed.
    pub fn note_all(&mut self) {
        self.room = 0;
    }

    /// Whether nothing is known to have changed, and nothing may have.
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.room == self.room_at_start
    }

    /// Nothing if some are missing.
    #[inline]
    pub fn slots(&self) -> Option<&[u32]> {
        (self.room > 0).then_some(&self.slots)
    }

    /// Begins a new list of at most so many.
    #[inline]
    pub fn restart(&mut self, room: usize) {
        self.slots.clear();
        (self.room, self.room_at_start) = (room, room);
    }
}

impl<T> Deref for Tracked<T> {
    type Target = Column<T>;

    #[inline(always)]
    fn deref(&self) -> &Column<T> {
        &self.column
    }
}

impl<T: Clone> Tracked<T> {
    pub fn new(default: T) -> Self {
        Self { column: Watched::new(default), changes: Changes::default() }
    }

    #[inline(always)]
    pub(super) fn alarms(&mut self) -> &mut Alarms {
        self.column.alarms()
    }

    #[inline(always)]
    pub fn changes(&mut self) -> &mut Changes {
        &mut self.changes
    }

    #[inline(always)]
    pub fn has_changes(&self) -> bool {
        !self.changes.is_empty()
    }

    #[inline(always)]
    pub fn at_mut(&mut self, slot: u32) -> &mut T {
        self.changes.note(slot);
        self.column.at_mut(slot)
    }

    #[inline]
    pub fn reset(&mut self, slot: u32) {
        self.changes.note(slot);
        self.column.reset(slot);
    }

    pub fn shrink_to_fit(&mut self) {
        self.column.shrink_to_fit();
    }
}

impl<T: Copy + PartialEq> Tracked<T> {
    #[inline(always)]
    pub fn set(&mut self, slot: u32, value: T) {
        self.changes.note(slot);
        self.column.set(slot, value);
    }
}
