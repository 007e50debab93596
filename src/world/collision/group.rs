//! The actors that something looks for, filed by place. No other actor is looked at.

use super::Solid;
use super::grid::{Cover, Grid};
use super::piece::{Carrier, Piece};
use crate::source::Name;
use crate::world::{ROOT, Slot, World, flag};

/// Which actors are looked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sought {
    Anything,
    Solids,
    Tag(Name),
}

impl From<Option<Name>> for Sought {
    fn from(tag: Option<Name>) -> Self {
        tag.map_or(Self::Anything, Self::Tag)
    }
}

/// Some actors, and where they have been in this tick.
#[derive(Clone, Debug, Default)]
pub struct Group {
    /// In tree order, present or not.
    pub members: Vec<Slot>,
    /// The version of the tree that `members` is from.
    listed: Option<u64>,
    /// The tick and phase that `pieces` is from.
    placed: Option<(u64, Phase)>,
    pub pieces: Vec<Piece>,
    covers: Vec<Cover>,
    pub grid: Grid,
}

/// A part of the tick. All who ask during one find the actors where they were when the first asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Steering,
    Bouncing,
    Blocking,
    Hitting,
}

/// How far a solid that is a body may be pushed or carried in a tick and still be found.
const LEEWAY: f64 = 16.0;

impl World {
    /// Lends a group that is up to date.
    pub(super) fn with_group<T>(
        &mut self,
        sought: Sought,
        phase: Phase,
        then: impl FnOnce(&mut Self, &mut Group) -> T,
    ) -> T {
        /// Tags made up at run time must not pile up.
        const MOST_GROUPS: usize = 256;
        let mut group = self.physics.groups.get_mut(&sought).and_then(Option::take).unwrap_or_default();
        if group.placed != Some((self.tick, phase)) {
            group.placed = Some((self.tick, phase));
            self.list_members(sought, &mut group);
            self.place_members(phase, &mut group);
        }
        let outcome = then(self, &mut group);
        if self.physics.groups.len() >= MOST_GROUPS && !self.physics.groups.contains_key(&sought) {
            self.physics.groups.pop_last();
        }
        self.physics.groups.insert(sought, Some(group));
        outcome
    }

    fn list_members(&self, sought: Sought, group: &mut Group) {
        if group.listed.replace(self.tagged.version()) == group.listed {
            return;
        }
        let belongs = |&slot: &Slot| match sought {
            Sought::Anything => slot != ROOT,
            Sought::Solids => self.body(slot).solid != Solid::No,
            Sought::Tag(tag) => self.has_tag(slot, tag),
        };
        group.members.clear();
        group.members.extend(self.actors.subtree(ROOT).filter(belongs));
    }

    /// The grid is filled again only if something has moved.
    fn place_members(&self, phase: Phase, group: &mut Group) {
        let Group { members, pieces, covers, grid, .. } = group;
        let (mut carrier, mut is_same) = (Carrier::STAGE, true);
        pieces.clear();
        for &slot in members.iter() {
            // One that is about to start may yet be put elsewhere by its `start`.
            let is_unborn = self.actors.flags.get(slot) & (flag::RUNNING | flag::STARTED) == flag::RUNNING;
            if !self.is_present(slot) || is_unborn && phase == Phase::Hitting {
                continue;
            }
            self.each_piece(slot, &mut carrier, |piece| {
                let mut bounds = piece.bounds();
                if phase == Phase::Blocking && self.body(slot).is_body {
                    bounds = bounds.grown(LEEWAY);
                }
                let cover = Cover::of(&bounds);
                match covers.get_mut(pieces.len()) {
                    Some(old) => is_same &= std::mem::replace(old, cover) == cover,
                    None => {
                        covers.push(cover);
                        is_same = false;
                    }
                }
                pieces.push(piece);
            });
        }
        if !is_same || covers.len() != pieces.len() {
            covers.truncate(pieces.len());
            grid.fill(covers);
        }
    }
}
