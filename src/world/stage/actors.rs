//! The arena of actors: their fields in dense arrays, and the links of the tree.

use std::sync::Arc;

use super::alarms::{Alarms, Watched};
use super::column::Column;
use super::tracked::{Changes, Tracked};
use crate::math::{Color, Vec2};
use crate::scene::{DefId, Key};
use crate::script::{ActorId, Value};
use crate::source::Name;
use crate::world::shared_keys::SharedKeys;

/// A place in the arena. An [`ActorId`] is a slot with a generation.
pub type Slot = u32;

/// The stage's slot.
pub const ROOT: Slot = 0;
/// No slot, frame or number.
pub const NONE: u32 = u32::MAX;
/// A width or height that was not given.
pub const UNSET: f64 = -1.0;

/// The yes-or-no facts about an actor.
pub mod flag {
    /// The slot holds an actor that is in the tree.
    pub const ALIVE: u32 = 1;
    /// Its own `active` is false.
    pub const INACTIVE: u32 = 1 << 1;
    pub const HIDDEN: u32 = 1 << 2;
    /// Its own `paused` is true.
    pub const PAUSED: u32 = 1 << 3;
    pub const FLIP_X: u32 = 1 << 4;
    pub const FLIP_Y: u32 = 1 << 5;
    /// It and all its ancestors are active, and none is about to be removed.
    pub const PRESENT: u32 = 1 << 6;
    /// It is present, and neither it nor an ancestor is paused.
    pub const RUNNING: u32 = 1 << 7;
    /// Its `start` has come.
    pub const STARTED: u32 = 1 << 8;
    /// Its scripts need the runner in the next tick.
    pub const AWAKE: u32 = 1 << 9;
    /// Its script was replaced in this tick, and has had its time.
    pub const REPLACED: u32 = 1 << 10;
    /// It is removed at the end of this tick.
    pub const DOOMED: u32 = 1 << 11;
    pub const SPAWNED: u32 = 1 << 12;
    /// Its direction was settled in this tick, so it does not follow the movement.
    pub const STEERED: u32 = 1 << 13;
    /// [`RUNNING`] is not as it was when this tick began.
    pub const SWITCHED: u32 = 1 << 14;
    /// It has interface keys.
    pub const INTERFACE: u32 = 1 << 15;
    /// It is out of view in a long list, so a tick does not visit it.
    pub const ASLEEP: u32 = 1 << 16;
    /// It is asleep, and its keys in braces have been evaluated in this tick for something that read them.
    pub const CAUGHT_UP: u32 = 1 << 17;
    /// A flash covers it.
    pub const FLASHING: u32 = 1 << 23;
    /// A bounce has turned it away from something on that side, since motions last had their turn.
    pub const MET_LEFT: u32 = 1 << 24;
    pub const MET_RIGHT: u32 = 1 << 25;
    pub const MET_ABOVE: u32 = 1 << 26;
    pub const MET_BELOW: u32 = 1 << 27;
    pub const MET: u32 = MET_LEFT | MET_RIGHT | MET_ABOVE | MET_BELOW;
    /// It has an `attach`.
    pub const ATTACHED: u32 = 1 << 30;
    /// It was given a `frame`, so a GIF does not play by itself.
    pub const POSED: u32 = 1 << 31;
}

/// Declares the arena with one column for each `name: type = default`. Those that decide where an actor is and
/// what it is hit by come first, and are [`Tracked`]. Those and the [`Watched`] ones have alarms.
macro_rules! arena {
    (
        tracked { $($(#[$tracked_doc:meta])* $tracked:ident: $tracked_type:ty = $tracked_default:expr,)* }
        watched { $($(#[$watched_doc:meta])* $watched:ident: $watched_type:ty = $watched_default:expr,)* }
        $($(#[$doc:meta])* $name:ident: $type:ty = $default:expr,)*
    ) => {
        /// All actors. Slots that are free or not yet used hold the defaults.
        #[derive(Clone, Debug)]
        pub struct Actors {
            generation: Vec<u32>,
            free: Vec<Slot>,
            /// The generation that a new slot starts with.
            pub first_generation: u32,
            $($(#[$tracked_doc])* pub $tracked: Tracked<$tracked_type>,)*
            /// The alarms of [`Part::Switches`](super::Part::Switches).
            pub(super) switches: Alarms,
            $($(#[$watched_doc])* pub $watched: Watched<$watched_type>,)*
            $($(#[$doc])* pub $name: Column<$type>,)*
        }

        impl Actors {
            pub fn new() -> Self {
                Self {
                    generation: Vec::new(),
                    free: Vec::new(),
                    first_generation: 0,
                    $($tracked: Tracked::new($tracked_default),)*
                    switches: Alarms::default(),
                    $($watched: Watched::new($watched_default),)*
                    $($name: Column::new($default),)*
                }
            }

            /// Visits the list of changes of each tracked column.
            #[inline(always)]
            pub(super) fn each_changes(&mut self, mut visit: impl FnMut(&mut Changes)) {
                $(visit(self.$tracked.changes());)*
            }

            #[inline(always)]
            pub(super) fn has_changes(&self) -> bool {
                $(self.$tracked.has_changes())|*
            }

            /// Frees a slot that is out of the tree. Ids of its actor are dead from now on.
            pub fn release(&mut self, slot: Slot) {
                $(self.$tracked.reset(slot);)*
                self.switches.ring(slot);
                $(self.$watched.reset(slot);)*
                $(self.$name.reset(slot);)*
                self.generation[slot as usize] = self.generation[slot as usize].wrapping_add(1);
                self.free.push(slot);
            }

            pub fn shrink_to_fit(&mut self) {
                self.generation.shrink_to_fit();
                $(self.$tracked.shrink_to_fit();)*
                $(self.$watched.shrink_to_fit();)*
                $(self.$name.shrink_to_fit();)*
            }
        }
    };
}

arena! {
    tracked {
        position: Vec2 = Vec2::ZERO,
        rotation: f64 = const { Key::Rotation.default_number() },
        scale: Vec2 = Vec2::ONE * const { Key::Scale.default_number() },
        size: Vec2 = Vec2::new(UNSET, UNSET),
        /// The size that a layout has given it, which wins over any other.
        fitted: Vec2 = Vec2::new(UNSET, UNSET),
        /// How far it has scrolled its children.
        scrolled: Vec2 = Vec2::ZERO,
        /// The clip, facing and frame that it shows.
        pose: crate::scene::Pose = crate::scene::Pose::STILL,
        /// The keys that have no column. Only a free slot has none.
        shared_keys: Option<Arc<SharedKeys>> = None,
    }
    watched {
        /// What `index` means to it, unless that is left to an ancestor.
        index: u32 = NONE,
        /// For a copy that `for` has made, what `item` means to it.
        item: Option<Value> = None,
        velocity: Vec2 = Vec2::ZERO,
        angular_velocity: f64 = 0.0,
        speed: f64 = const { Key::Speed.default_number() },
        color: Option<Color> = None,
        tint: Color = Color::WHITE,
        opacity: f64 = const { Key::Opacity.default_number() },
        depth: f64 = const { Key::Depth.default_number() },
        animation_speed: f64 = const { Key::AnimationSpeed.default_number() },
    }

    flags: u32 = 0,
    definition: DefId = 0,
    parent: Slot = ROOT,
    first_child: Slot = NONE,
    next: Slot = NONE,
    /// The sibling before it; for the first, the last.
    previous: Slot = NONE,
    /// Rises from each sibling to the next.
    rank: u32 = 0,
    /// The `n` in `name#n`.
    copy: u32 = NONE,

    /// The position that the file gives it.
    home: Vec2 = Vec2::ZERO,
    /// How far it has moved in this tick, jumps aside.
    moved: Vec2 = Vec2::ZERO,
    /// Of any length; zero while its rotation stands in for it.
    direction: Vec2 = Vec2::ZERO,

    /// Its `frame` as it was given, for a clip or a sheet that comes later.
    first_frame: u32 = 0,

    /// In the order of its definition's.
    vars: Vec<Value> = Vec::new(),

    /// How many random numbers it has drawn.
    draws: u64 = 0,
    /// A bit for each of its definition's computed keys that still waits for its first value.
    pending: u64 = 0,
    /// The keys and vars that `spawn` or a map gave it, which a reload leaves alone.
    overrides: Vec<crate::scene::Target> = Vec::new(),
    /// Its declared children that were destroyed, which a reload does not bring back.
    lost: Vec<Name> = Vec::new(),
    /// For a copy that a map has made, the key of its cell or object.
    placement: Name = Name(0),
    /// The width at which its parent's layout wraps its text.
    wrap: f64 = UNSET,
    /// The lists that its children follow.
    lists: Vec<super::FollowedList> = Vec::new(),
    /// For a declared actor that has been moved to another parent, the one that it had.
    declared_parent: Option<ActorId> = None,
    /// For an actor from a layer of a map, where the camera must be for its parallax not to shift it.
    parallax_origin: Option<Vec2> = None,
}

impl Actors {
    /// A slot with every field at its default.
    pub fn take(&mut self) -> Slot {
        self.free.pop().unwrap_or_else(|| {
            self.generation.push(self.first_generation);
            self.generation.len() as Slot - 1
        })
    }

    /// How many slots there are, in use or not.
    pub fn slots(&self) -> Slot {
        self.generation.len() as Slot
    }

    /// How many slots are in use.
    pub fn len(&self) -> usize {
        self.generation.len() - self.free.len()
    }

    #[inline]
    pub fn id(&self, slot: Slot) -> ActorId {
        ActorId { slot, generation: self.generation[slot as usize] }
    }

    /// The slot of an actor that is still there.
    #[inline]
    pub fn find(&self, id: ActorId) -> Option<Slot> {
        (self.generation.get(id.slot as usize) == Some(&id.generation) && self.is(id.slot, flag::ALIVE))
            .then_some(id.slot)
    }

    /// Whether the actor has any of these flags.
    #[inline(always)]
    pub fn is(&self, slot: Slot, flags: u32) -> bool {
        self.flags.get(slot) & flags != 0
    }

    #[inline(always)]
    pub fn mark(&mut self, slot: Slot, flags: u32, on: bool) {
        if flags & (flag::FLIP_X | flag::FLIP_Y | flag::ATTACHED) != 0 {
            self.scale.changes().note(slot);
        }
        const SWITCHES: u32 = flag::HIDDEN | flag::INACTIVE | flag::PAUSED | flag::FLIP_X | flag::FLIP_Y;
        let own = self.flags.at_mut(slot);
        if flags & SWITCHES & if on { !*own } else { *own } != 0 {
            self.switches.ring(slot);
        }
        *own = if on { *own | flags } else { *own & !flags };
    }

    #[inline]
    pub fn children(&self, parent: Slot) -> impl Iterator<Item = Slot> + Clone {
        let some = |slot: Slot| (slot != NONE).then_some(slot);
        std::iter::successors(some(self.first_child.get(parent)), move |&slot| some(self.next.get(slot)))
    }

    /// The actor, its parent, and so on up to the stage.
    #[inline]
    pub fn lineage(&self, slot: Slot) -> impl Iterator<Item = Slot> {
        std::iter::successors(Some(slot), |&slot| (slot != ROOT).then(|| self.parent.get(slot)))
    }

    /// The actor that follows `slot` in tree order, within the subtree of `top`.
    #[inline]
    pub fn after(&self, slot: Slot, top: Slot) -> Option<Slot> {
        let child = self.first_child.get(slot);
        if child != NONE {
            return Some(child);
        }
        self.lineage(slot)
            .take_while(|&slot| slot != top)
            .map(|slot| self.next.get(slot))
            .find(|&next| next != NONE)
    }

    /// The actor and its descendants, in tree order.
    pub fn subtree(&self, top: Slot) -> impl Iterator<Item = Slot> {
        std::iter::successors(Some(top), move |&slot| self.after(slot, top))
    }

    /// Makes an actor the last child of another.
    pub fn attach(&mut self, slot: Slot, parent: Slot) {
        self.parent.set(slot, parent);
        self.next.set(slot, NONE);
        match self.first_child.get(parent) {
            NONE => {
                self.first_child.set(parent, slot);
                self.previous.set(slot, slot);
                self.rank.set(slot, 0);
            }
            first => {
                let last = self.previous.get(first);
                self.next.set(last, slot);
                self.previous.set(slot, last);
                self.previous.set(first, slot);
                match self.rank.get(last).checked_add(1) {
                    Some(rank) => self.rank.set(slot, rank),
                    None => self.rank_again(parent),
                }
            }
        }
    }

    #[cold]
    fn rank_again(&mut self, parent: Slot) {
        let children: Vec<Slot> = self.children(parent).collect();
        (0..).zip(children).for_each(|(rank, child)| self.rank.set(child, rank));
    }

    /// Which of two actors comes first in tree order.
    #[inline]
    pub fn tree_order(&self, one: Slot, other: Slot) -> std::cmp::Ordering {
        if self.parent.get(one) == self.parent.get(other) && one != ROOT && other != ROOT {
            return self.rank.get(one).cmp(&self.rank.get(other));
        }
        let ranks = |slot: Slot| -> smallvec::SmallVec<[u32; 8]> {
            self.lineage(slot).map(|slot| self.rank.get(slot)).collect()
        };
        ranks(one).iter().rev().cmp(ranks(other).iter().rev())
    }

    /// Whether an actor comes before another in tree order.
    pub fn precedes(&self, one: Slot, other: Slot) -> bool {
        self.tree_order(one, other).is_lt()
    }

    /// Takes an actor from among its parent's children.
    pub fn detach(&mut self, slot: Slot) {
        let (parent, previous, next) = (self.parent.get(slot), self.previous.get(slot), self.next.get(slot));
        let first = self.first_child.get(parent);
        if first == slot {
            self.first_child.set(parent, next)
        } else {
            self.next.set(previous, next)
        }
        self.previous.set(if next == NONE { first } else { next }, previous);
    }
}
