//! The actors that something looks for, filed by place. No other actor is looked at.

use super::Physics;
use super::grid::Grid;
use super::leg::{Leg, ParentCache};
use crate::script::Solid;
use crate::world::region::Cover;
use crate::world::stage::{ROOT, Slot, Sought, Stage, TagIndex, flag};

/// Some actors, and where they have been in this tick.
#[derive(Clone, Debug, Default)]
pub struct Group {
    /// In tree order, present or not.
    pub members: Vec<Slot>,
    /// The version of the tree that `members` is from.
    listed: Option<u64>,
    /// The tick and phase that `legs` is from.
    placed: Option<(u64, Phase)>,
    pub legs: Vec<Leg>,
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

impl Physics {
    /// Takes a group out, brought up to date, so that the caller can move actors while it searches the group.
    /// [`Self::return_group`] follows.
    pub(super) fn take_group(&mut self, stage: &Stage, sought: Sought, phase: Phase) -> Box<Group> {
        let mut group = self.groups.get_mut(&sought).and_then(Option::take).unwrap_or_default();
        if group.placed != Some((stage.tick, phase)) {
            group.placed = Some((stage.tick, phase));
            list_members(stage, &mut self.tagged, sought, &mut group);
            self.place_members(stage, phase, &mut group);
        }
        group
    }

    pub(super) fn return_group(&mut self, sought: Sought, group: Box<Group>) {
        /// Tags made up at run time must not pile up.
        const MOST_GROUPS: usize = 256;
        if self.groups.len() >= MOST_GROUPS && !self.groups.contains_key(&sought) {
            self.groups.pop_last();
        }
        self.groups.insert(sought, Some(group));
    }

    /// The grid is filled again only if something has moved.
    fn place_members(&self, stage: &Stage, phase: Phase, group: &mut Group) {
        let Group { members, legs, covers, grid, .. } = group;
        let (mut parent_cache, mut is_same) = (ParentCache::STAGE, true);
        legs.clear();
        for &slot in members.iter() {
            // One that is about to start may yet be put elsewhere by its `start`.
            let is_unborn = stage.actors.flags.get(slot) & (flag::RUNNING | flag::STARTED) == flag::RUNNING;
            if !stage.is_present(slot) || is_unborn && phase == Phase::Hitting {
                continue;
            }
            self.each_part_leg(stage, slot, &mut parent_cache, |leg| {
                let mut bounds = leg.bounds();
                if phase == Phase::Blocking && stage.body(slot).slides() {
                    bounds = bounds.grown(LEEWAY);
                }
                let cover = Cover::of(&bounds);
                match covers.get_mut(legs.len()) {
                    Some(old) => is_same &= std::mem::replace(old, cover) == cover,
                    None => {
                        covers.push(cover);
                        is_same = false;
                    }
                }
                legs.push(leg);
            });
        }
        if !is_same || covers.len() != legs.len() {
            covers.truncate(legs.len());
            grid.fill(covers);
        }
    }
}

fn list_members(stage: &Stage, tagged: &mut Option<TagIndex>, sought: Sought, group: &mut Group) {
    if group.listed == Some(stage.version()) {
        return;
    }
    group.listed = Some(stage.version());
    group.members.clear();
    let all = stage.actors.subtree(ROOT);
    match sought {
        Sought::Anything => group.members.extend(all.filter(|&slot| slot != ROOT)),
        Sought::Solids => group.members.extend(all.filter(|&slot| stage.body(slot).solid != Solid::No)),
        Sought::Tag(tag) => group.members.extend_from_slice(&tagged.get_or_insert_default().find(stage, tag)),
    }
}
