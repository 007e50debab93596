//! The scene's live actors: their fields, their tree, where they are, and how they are found.
//!
//! This is what every other part borrows. [`Actors`] holds the keys that any part may read and write, such as
//! positions. The stage adds what follows from the tree: the order of the actors, the lists by tag, the next `#n`
//! of each copy. Those are private, and whatever changes the tree calls [`Stage::note_tree_change`], so that they
//! are made again when next needed and a scene whose tree stands still pays nothing for them.

mod actors;
mod alarms;
mod column;
mod draw_order;
mod finishes;
mod geometry;
mod hitboxes;
mod interface;
mod keys;
mod listeners;
mod lists;
mod lookup;
mod motion;
mod names;
mod paths;
mod points;
mod recent_names;
mod reparent;
mod space;
mod tags;
mod tracked;
mod tree;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use actors::{Actors, NONE, ROOT, Slot, UNSET, flag};
pub use alarms::Part;
pub use column::Column;
pub use lists::{FollowedList, NOBODY};
pub use lookup::{SCANNED_PER_STEP, Subjects};
pub use points::nearest_facing;
pub use space::{Member, Members, Sought, Spot};
pub use tags::{TagIndex, Tagged};
pub use tree::lost_mark;

use crate::math::{Color, Vec2};
use crate::scene::{Clip, Costume, DefId, Definition, Level, Library, Scene};
use crate::script::ActorId;
use crate::source::NameMap;
use crate::world::shared_keys::{BodySettings, Look, SharedKeys, StageSettings};
use listeners::Listeners;

/// Lengths in ticks that differ by less than this are equal, so that rounding never adds a tick.
pub const SLACK: f64 = 1e-7;

/// A scene with its actors, at one tick.
#[derive(Clone)]
pub struct Stage {
    pub scene: Arc<Scene>,
    /// The scene's assets, and those that scripts have asked for since.
    pub library: Arc<Library>,
    pub seed: u64,
    /// Ticks since the scene began.
    pub tick: u64,
    pub actors: Actors,

    /// Seconds that keep [`Self::time`] from jumping when a reload changes the rate.
    time_shift: f64,
    /// The shared keys that the actors of each definition start with.
    declared_keys: Vec<Option<Arc<SharedKeys>>>,
    /// Whether any actor has had `body = true`.
    has_had_bodies: bool,
    has_had_trails: bool,

    /// The stage and all actors in tree order, as of the last [`Self::reorder`].
    order: Vec<Slot>,
    /// Those of `order` that have handlers or live keys.
    watchers: Vec<Slot>,
    /// Changes whenever those may have.
    watchers_version: u64,
    listeners: Listeners,
    interface: interface::InterfaceIndex,
    is_reordered: bool,
    /// The sum of [`Definition::weight`] over all actors.
    weight: usize,
    /// Actors whose `start` is due.
    newborn: Vec<ActorId>,
    /// Actors to remove at the end of the tick.
    doomed: Vec<ActorId>,

    /// The actor of each definition that has just one.
    declared: Vec<Option<ActorId>>,
    /// The declared children inside copies, by parent and definition, where there are too many to go through.
    declared_in_copies: BTreeMap<(Slot, DefId), ActorId>,
    recent_names: recent_names::RecentNames,
    /// The next `#n` for each definition's path.
    serials: NameMap<u32>,
    /// Changes whenever actors come or go, or change their tags, `solid` or `body`.
    version: u64,
    /// How often an actor has become present, or ceased to be.
    presence_changes: u64,
    /// Missing until it is needed, and while it is being filled.
    tagged: Option<TagIndex>,
    /// The actors by place. It is missing until it is needed, and while it is being brought up to date.
    space: Option<Box<space::Space>>,
    /// The names of the sections that others are made from, once they have been needed.
    patterns: Option<Arc<NameMap<()>>>,
    /// The actors that go by a name which a map gave them.
    map_names: NameMap<ActorId>,
    /// For each id that a traveller had in an earlier world, the one that it has now.
    former_ids: BTreeMap<ActorId, ActorId>,
}

impl Stage {
    /// A scene with no actors yet, not even the stage's own.
    pub fn new(scene: Arc<Scene>, seed: u64) -> Self {
        Self {
            library: scene.library.clone(),
            seed,
            tick: 0,
            actors: Actors::new(),
            time_shift: 0.0,
            declared_keys: vec![None; scene.definitions.len()],
            has_had_bodies: false,
            has_had_trails: false,
            order: Vec::new(),
            watchers: Vec::new(),
            watchers_version: 0,
            listeners: Listeners::default(),
            interface: Default::default(),
            is_reordered: false,
            weight: 0,
            newborn: Vec::new(),
            doomed: Vec::new(),
            declared: vec![None; scene.definitions.len()],
            declared_in_copies: BTreeMap::new(),
            recent_names: Default::default(),
            serials: NameMap::default(),
            version: 0,
            presence_changes: 0,
            tagged: None,
            space: None,
            patterns: None,
            map_names: NameMap::default(),
            former_ids: BTreeMap::new(),
            scene,
        }
    }

    #[inline]
    pub fn definition(&self, slot: Slot) -> &Definition {
        self.scene.definition(self.actors.definition.get(slot))
    }

    #[inline]
    pub fn shared_keys(&self, slot: Slot) -> &SharedKeys {
        self.actors.shared_keys.at(slot).as_deref().expect("every actor is given its keys when it is made")
    }

    #[inline]
    pub fn look(&self, slot: Slot) -> &Look {
        &self.shared_keys(slot).look
    }

    #[inline]
    pub fn body(&self, slot: Slot) -> &BodySettings {
        &self.shared_keys(slot).body
    }

    #[inline]
    pub fn stage_settings(&self) -> &StageSettings {
        self.shared_keys(ROOT).stage().expect("the stage is made with `SharedKeys::for_stage`")
    }

    /// Seconds since the scene began.
    pub fn time(&self) -> f64 {
        self.tick as f64 / self.scene.rate + self.time_shift
    }

    /// How many actors there are beside the stage, inactive ones included.
    pub fn actor_count(&self) -> usize {
        self.order.len() - 1
    }

    /// An actor's `color`, or one that shows on the stage.
    #[inline]
    pub fn color(&self, slot: Slot) -> Color {
        let ink = if self.scene.is_sketch { Color::rgba(40, 52, 72, 255) } else { Color::WHITE };
        self.actors.color.get(slot).unwrap_or(ink)
    }

    /// The map that an actor shows.
    #[inline]
    pub fn level(&self, slot: Slot) -> Option<&Level> {
        self.scene.maps.of(self.actors.definition.get(slot))
    }

    #[inline]
    pub fn costume(&self, slot: Slot) -> Option<&Costume> {
        self.look(slot).costume.as_deref()
    }

    /// The clip that an actor shows.
    pub fn clip(&self, slot: Slot) -> Option<&Clip> {
        self.costume(slot)?.clip(self.actors.pose.get(slot))
    }

    /// Counts a tick, and clears what the actors noted about the last.
    pub fn begin_tick(&mut self) {
        self.tick += 1;
        self.actors.moved.written_mut().fill(Vec2::ZERO);
        for flags in self.actors.flags.written_mut() {
            *flags &= !(flag::STEERED | flag::REPLACED | flag::SWITCHED | flag::CAUGHT_UP);
        }
    }

    /// Takes an edited scene, and gives the old one. The caller must give each actor its new definition.
    pub fn replace_scene(&mut self, new: Arc<Scene>) -> Arc<Scene> {
        if new.rate != self.scene.rate {
            self.time_shift += self.tick as f64 / self.scene.rate - self.tick as f64 / new.rate;
        }
        self.library = new.library.clone();
        self.declared_keys = vec![None; new.definitions.len()];
        self.declared = vec![None; new.definitions.len()];
        self.declared_in_copies.clear();
        self.recent_names = Default::default();
        self.patterns = None;
        self.listeners.forget();
        std::mem::replace(&mut self.scene, new)
    }

    /// What [`Self::time`] adds to the ticks divided by the rate.
    pub fn time_offset(&self) -> f64 {
        self.time_shift
    }

    /// Frees the memory that only beginning a scene needs.
    pub fn shrink_to_fit(&mut self) {
        self.newborn.shrink_to_fit();
        self.order.shrink_to_fit();
        self.actors.pending = Default::default();
        self.actors.shrink_to_fit();
    }
}
