//! Alarms that ring when a part of an actor changes, so that what reads it need not look in every tick.
//!
//! An alarm is set for one slot of one column, and rings once. The columns ring their own, so no writer has anything
//! to remember, and a column that nobody watches pays one comparison for a write.

use std::ops::Deref;

use super::actors::{Actors, Slot};
use super::column::Column;

/// The alarms of one column.
#[derive(Clone, Debug, Default)]
pub struct Alarms {
    is_set: Vec<bool>,
    rung: Vec<Slot>,
}

impl Alarms {
    pub fn set(&mut self, slot: Slot) {
        if self.is_set.len() <= slot as usize {
            self.is_set.resize(slot as usize + 1, false);
        }
        self.is_set[slot as usize] = true;
    }

    #[inline(always)]
    pub fn is_set(&self, slot: Slot) -> bool {
        self.is_set.get(slot as usize) == Some(&true)
    }

    /// Rings a slot's alarm, if it is set.
    #[inline(always)]
    pub fn ring(&mut self, slot: Slot) {
        if self.is_set(slot) {
            self.note(slot);
        }
    }

    #[cold]
    fn note(&mut self, slot: Slot) {
        self.is_set[slot as usize] = false;
        self.rung.push(slot);
    }

    /// Takes one of those that have rung.
    #[inline]
    pub fn take_rung(&mut self) -> Option<Slot> {
        self.rung.pop()
    }
}

/// A [`Column`] with [`Alarms`].
#[derive(Clone, Debug)]
pub struct Watched<T> {
    column: Column<T>,
    alarms: Alarms,
}

impl<T> Deref for Watched<T> {
    type Target = Column<T>;

    #[inline(always)]
    fn deref(&self) -> &Column<T> {
        &self.column
    }
}

impl<T: Clone> Watched<T> {
    pub fn new(default: T) -> Self {
        Self { column: Column::new(default), alarms: Alarms::default() }
    }

    #[inline(always)]
    pub(super) fn alarms(&mut self) -> &mut Alarms {
        &mut self.alarms
    }

    #[inline(always)]
    pub fn at_mut(&mut self, slot: Slot) -> &mut T {
        self.alarms.ring(slot);
        self.column.at_mut(slot)
    }

    #[inline]
    pub fn reset(&mut self, slot: Slot) {
        self.alarms.ring(slot);
        self.column.reset(slot);
    }

    pub fn shrink_to_fit(&mut self) {
        self.column.shrink_to_fit();
    }
}

impl<T: Copy + PartialEq> Watched<T> {
    /// The value that is there already rings nothing.
    #[inline(always)]
    pub fn set(&mut self, slot: Slot, value: T) {
        if self.alarms.is_set(slot) && self.column.get(slot) != value {
            self.alarms.note(slot);
        }
        self.column.set(slot, value);
    }
}

/// Declares [`Part`], with the column of each.
macro_rules! parts {
    ($($part:ident: $column:ident,)*) => {
        /// A part of an actor that has an alarm.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Part {
            /// `visible`, `active`, `paused` and `flip`; whether it runs; and what its handlers remember.
            Switches,
            $($part,)*
        }

        impl Actors {
            #[inline]
            pub fn alarms(&mut self, part: Part) -> &mut Alarms {
                match part {
                    Part::Switches => &mut self.switches,
                    $(Part::$part => self.$column.alarms(),)*
                }
            }

            /// Takes all the alarms that have rung.
            #[inline]
            pub fn take_rung(&mut self, mut heard: impl FnMut(Slot, Part)) {
                while let Some(slot) = self.switches.take_rung() {
                    heard(slot, Part::Switches);
                }
                $(while let Some(slot) = self.$column.alarms().take_rung() {
                    heard(slot, Part::$part);
                })*
            }
        }
    };
}

parts! {
    Position: position,
    Rotation: rotation,
    Scale: scale,
    Size: size,
    Fitted: fitted,
    Scrolled: scrolled,
    Pose: pose,
    SharedKeys: shared_keys,
    Index: index,
    Item: item,
    Velocity: velocity,
    AngularVelocity: angular_velocity,
    Speed: speed,
    Color: color,
    Tint: tint,
    Opacity: opacity,
    Depth: depth,
    AnimationSpeed: animation_speed,
}
