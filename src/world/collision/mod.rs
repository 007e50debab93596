//! Collisions: gravity, solids and bodies, bounces off actors, and the events `hit` and `leave`.
//!
//! Motions and velocities move actors first, through anything. Then bounces bend their ways, bodies are
//! moved again among the solids, and the ways that are left are tested against one another.

mod bodies;
mod contacts;
mod figure;
mod grid;
mod group;
mod hits;
mod matter;
mod maze;
mod piece;
mod probe;
mod rebound;
mod slide;
mod stopwatch;
#[cfg(test)]
mod tests;
mod tiles;

use std::collections::{BTreeMap, BTreeSet};

pub use super::Solid;
pub use matter::sideways;
pub use probe::Heading;

use super::column::Column;
use super::{ROOT, Slot, World, flag};
use crate::script::{ActorId, Failure};
use crate::source::Name;
use contacts::{Change, Contact, Press, Touch};
use grid::Allowance;
use group::{Group, Sought};

/// All that collisions keep. It stays empty in a scene that has none.
#[derive(Clone, Debug, Default)]
pub struct Physics {
    /// Sorted.
    contacts: Vec<Contact>,
    footings: Column<matter::Footing>,
    /// The tags that each actor's conditions have asked after.
    wishes: BTreeMap<ActorId, Vec<Option<Name>>>,
    /// The actors that have been put here, and have not run since.
    arrivals: BTreeSet<ActorId>,
    /// Whether any look has had `body = true`.
    pub(super) has_bodies: bool,
    /// Whether anything looks at the ways that actors go.
    is_used: bool,
    stopwatch: stopwatch::Stopwatch,

    /// The version of the tree that the next four lists are from.
    listed: Option<u64>,
    bodies: Vec<Slot>,
    /// Who looks for what, sorted by that and then in tree order.
    ears: Vec<(Sought, Slot)>,
    /// The actors with a tag in braces.
    fickle: Vec<ActorId>,
    /// Each actor's place in tree order.
    ranks: Column<u32>,
    /// A group is missing while it is lent.
    groups: BTreeMap<Sought, Option<Box<Group>>>,

    // What happens within a tick, and room that is kept so that a tick allocates nothing.
    bends: piece::Bends,
    presses: Vec<Press>,
    confined: Vec<Slot>,
    bounce_allowance: Allowance,
    maze: maze::Maze,
    obstacles: Vec<slide::Obstacle>,
    turns: Vec<(f64, usize)>,
    touches: Vec<Touch>,
    changes: Vec<Change>,
    unheard: Vec<Contact>,
    spare_contacts: Vec<Contact>,
}

impl World {
    /// What comes before velocities are applied.
    pub(super) fn begin_physics(&mut self) {
        self.physics.presses.clear();
        self.physics.maze.work = 0;
        self.physics.bounce_allowance = Allowance::default();
        self.list_participants();
        if !self.physics.fickle.is_empty() {
            self.work_out_tags();
            self.list_participants();
        }
        self.apply_gravity();
    }

    /// What comes after all movement: solids, contacts, and their handlers.
    pub(super) fn collide(&mut self) {
        self.block_bodies();
        self.confine_all();
        if !self.physics.ears.is_empty() || !self.physics.contacts.is_empty() {
            self.find_contacts();
        }
        let actors = &self.actors;
        self.physics
            .arrivals
            .retain(|&id| actors.find(id).is_some_and(|slot| !actors.is(slot, flag::RUNNING)));
        self.physics.bends.clear();
        self.deliver_changes();
    }

    /// Says that what an actor and its children touch where they stand is no `hit`, for either side.
    pub fn note_arrival(&mut self, slot: Slot) {
        self.physics.arrivals.insert(self.actors.id(slot));
    }

    /// Lists the bodies and the listeners again, if actors or their keys have changed.
    fn list_participants(&mut self) {
        if self.physics.listed.replace(self.tagged.version()) == self.physics.listed {
            return;
        }
        let (actors, physics) = (&self.actors, &mut self.physics);
        physics.wishes.retain(|&id, _| actors.id(id.slot) == id);
        let (mut bodies, mut ears) = (std::mem::take(&mut physics.bodies), std::mem::take(&mut physics.ears));
        bodies.clear();
        ears.clear();
        physics.fickle.clear();
        if physics.has_bodies {
            self.reorder();
            bodies.extend(self.order.iter().filter(|&&slot| self.body(slot).is_body));
        }
        if !self.physics.wishes.is_empty()
            || self.scene.handlers.iter().any(|handler| hits::is_contact(&handler.trigger))
        {
            self.list_ears(&mut ears);
        }
        self.physics.is_used |= !bodies.is_empty() || !ears.is_empty();
        (self.physics.bodies, self.physics.ears) = (bodies, ears);
    }

    fn list_ears(&mut self, ears: &mut Vec<(Sought, Slot)>) {
        self.reorder();
        for (rank, &slot) in (0..).zip(&self.order) {
            self.physics.ranks.set(slot, rank);
            ears.extend(
                self.tags_heard_by(slot).filter(|_| slot != ROOT).map(|tag| (Sought::from(tag), slot)),
            );
            let mut triggers =
                self.scene.handlers_of(self.actors.definition.get(slot)).map(|handler| &handler.trigger);
            if triggers.any(|trigger| hits::is_contact(trigger) && trigger.named_by.is_some()) {
                self.physics.fickle.push(self.actors.id(slot));
            }
        }
        ears.sort_unstable_by_key(|&(sought, slot)| (sought, self.physics.ranks.get(slot)));
        ears.dedup();
    }

    /// Whether an actor is `top` or a descendant of it.
    fn is_within(&self, slot: Slot, top: Slot) -> bool {
        self.actors.lineage(slot).any(|above| above == top)
    }

    fn are_kin(&self, one: Slot, other: Slot) -> bool {
        self.is_within(one, other) || self.is_within(other, one)
    }

    fn report_crowd(&mut self, allowance: Allowance, slot: Slot) {
        if allowance.is_exceeded {
            let failure = Failure::new(
                "actors touch one another past the limit of about 1,000,000 pairs in a tick, so some contacts are missed",
                "spread them out, or give `hit` a tag that fewer of them have",
            );
            self.report(failure.at(self.definition(slot).word.span));
        }
    }
}
