//! Gravity, solids and bodies, bounces off actors, and the contacts behind `hit` and `leave`.
//!
//! Collisions are swept: they test the whole way that an actor has gone in a tick, not only where it ends, so
//! nothing fast passes through anything thin. Motions and velocities move actors first, through anything, and add
//! up each actor's `moved`. Its way is then a straight [`Leg`](leg::Leg) that ends where it stands. A bounce
//! splits that into several legs. Each body is taken back to the start of its way and slid along it again among
//! the solids. Last, the ways that are left are tested against one another, which gives each contact its time
//! within the tick.
//!
//! The invariant is that at the end of each of these phases an actor's position less its motion is where its last
//! leg would have begun. So whatever moves an actor here mends its `moved` too, and a jump such as `set(x = …)`
//! clears it. Contacts are kept sorted and reported by time and then by tree order, so the result never depends on
//! slots or on the order of a search.
//!
//! Physics runs no script. It lists the contacts that have begun or ended, and the runner starts their handlers.

mod bodies;
mod contacts;
mod gravity;
mod grid;
mod group;
mod leg;
mod listeners;
mod pathfinder;
mod rebound;
mod rigid;
mod route;
mod sight;
mod slide;
mod slopes;
#[cfg(test)]
mod tests;
mod tiles;
mod touching;

use std::collections::{BTreeMap, BTreeSet};

pub use contacts::{Change, Contact};
pub use gravity::sideways;
pub use listeners::{contact_fits, is_contact};
pub use rigid::mass;
pub use route::{Heading, route};
pub use sight::{Line, Struck};
pub use touching::touching;

use crate::math::Vec2;
use crate::script::{ActorId, Failure};
use crate::source::Name;
use crate::world::camera::Camera;
use crate::world::effects::Effects;
use crate::world::maps::Maps;
use crate::world::stage::{Column, ROOT, Slot, Sought, Stage, TagIndex, flag};
use contacts::{Blocked, Touch};
use gravity::Footing;
use grid::Allowance;
use group::Group;
use leg::Bends;
use pathfinder::Pathfinder;
use rigid::RigidWorld;
use slide::Obstacle;

/// All that collisions keep. It stays empty in a scene that has none.
#[derive(Clone, Debug, Default)]
pub struct Physics {
    /// Sorted.
    contacts: Vec<Contact>,
    footings: Column<Footing>,
    /// The tags in each actor's `hit` and `leave` conditions, which are known only once those have run.
    condition_tags: BTreeMap<ActorId, Vec<Option<Name>>>,
    /// The actors that have been put here, and have not run since.
    just_placed: BTreeSet<ActorId>,
    rigid: Option<Box<RigidWorld>>,
    /// The strength of each actor's latest `hit`, and whose it is.
    impacts: Column<(ActorId, f64)>,

    /// Whether anything looks at the ways that actors go.
    is_used: bool,

    /// The version of the tree that the next five lists are from.
    listed: Option<u64>,
    /// Those that are not rigid.
    bodies: Vec<Slot>,
    rigid_bodies: Vec<Slot>,
    /// Who looks for what, sorted by that and then in tree order.
    listeners: Vec<(Sought, Slot)>,
    /// The actors with a handler whose tag is computed, as in `on hit({prey})`.
    with_computed_tags: Vec<ActorId>,
    /// Each actor's place in tree order.
    ranks: Column<u32>,
    /// Where groups find their members. The stage's own index cannot be filled while the stage is being read.
    tagged: Option<TagIndex>,
    /// A group is missing while it is lent.
    groups: BTreeMap<Sought, Option<Box<Group>>>,

    // What happens within a tick, and buffers that are kept so that a tick allocates nothing.
    bends: Bends,
    /// Each body's velocity on the stage before anything stopped it.
    arrivals: Column<Vec2>,
    blocked: Vec<Blocked>,
    confined: Vec<Slot>,
    bounce_allowance: Allowance,
    pathfinder: Pathfinder,
    obstacles: Vec<Obstacle>,
    turns: Vec<(f64, usize)>,
    touches: Vec<Touch>,
    changes: Vec<Change>,
    cancelled: Vec<Contact>,
    spare_contacts: Vec<Contact>,
}

impl Physics {
    /// Forgets the last tick's bounces and searches, and finds the bodies and the listeners.
    pub fn begin_tick(&mut self, stage: &mut Stage) {
        self.blocked.clear();
        self.pathfinder.work = 0;
        self.bounce_allowance = Allowance::default();
        self.list_participants(stage);
    }

    /// What comes after all movement: stops bodies at solids, and finds the contacts that begin or end.
    pub fn collide(&mut self, stage: &mut Stage, maps: &Maps, camera: &Camera, effects: &mut Effects) {
        if self.rigid.is_some() || !self.listeners.is_empty() {
            for &slot in &self.bodies {
                self.arrivals.set(slot, stage.motion(slot) * stage.scene.rate);
            }
        }
        self.block_bodies(stage, maps, effects);
        self.lean_on_rigid_bodies(stage);
        self.confine_all(stage, camera);
        if !self.listeners.is_empty() || !self.contacts.is_empty() {
            self.find_contacts(stage, maps, effects);
        }
        let actors = &stage.actors;
        self.just_placed.retain(|&id| actors.find(id).is_some_and(|slot| !actors.is(slot, flag::RUNNING)));
        self.bends.clear();
    }

    /// Says that what an actor and its children touch where they stand is no `hit`, for either side.
    pub fn note_placed(&mut self, stage: &Stage, slot: Slot) {
        self.just_placed.insert(stage.actors.id(slot));
    }

    fn list_listeners(&mut self, stage: &mut Stage, listeners: &mut Vec<(Sought, Slot)>) {
        stage.reorder();
        for (rank, &slot) in (0..).zip(stage.order()) {
            self.ranks.set(slot, rank);
            listeners.extend(
                self.tags_heard_by(stage, slot).filter(|_| slot != ROOT).map(|tag| (Sought::from(tag), slot)),
            );
            let mut triggers =
                stage.scene.handlers_of(stage.actors.definition.get(slot)).map(|handler| &handler.trigger);
            if triggers.any(|trigger| is_contact(trigger) && trigger.named_by.is_some()) {
                self.with_computed_tags.push(stage.actors.id(slot));
            }
        }
        listeners.sort_unstable_by_key(|&(sought, slot)| (sought, self.ranks.get(slot)));
        listeners.dedup();
    }

    /// Lists the bodies and the listeners again, if actors or their keys have changed.
    pub fn list_participants(&mut self, stage: &mut Stage) {
        if self.listed == Some(stage.version()) {
            return;
        }
        self.listed = Some(stage.version());
        self.condition_tags.retain(|&id, _| stage.actors.id(id.slot) == id);
        let mut listeners = std::mem::take(&mut self.listeners);
        self.bodies.clear();
        self.rigid_bodies.clear();
        listeners.clear();
        self.with_computed_tags.clear();
        if stage.may_have_bodies() {
            stage.reorder();
            for &slot in stage.order().iter().filter(|&&slot| stage.is_body(slot)) {
                if stage.body(slot).is_rigid { self.rigid_bodies.push(slot) } else { self.bodies.push(slot) }
            }
        }
        if !self.condition_tags.is_empty()
            || stage.scene.handlers.iter().any(|handler| is_contact(&handler.trigger))
        {
            self.list_listeners(stage, &mut listeners);
        }
        self.is_used |= !self.bodies.is_empty() || !listeners.is_empty();
        self.listeners = listeners;
    }
}

fn report_crowd(stage: &Stage, effects: &mut Effects, allowance: Allowance, slot: Slot) {
    if allowance.is_exceeded {
        let failure = Failure::new(
            "actors touch one another past the limit of about 1,000,000 pairs in a tick, so some contacts are missed",
            "spread them out, or give `hit` a tag that fewer of them have",
        );
        effects.report(failure.at(stage.definition(slot).word.span));
    }
}
