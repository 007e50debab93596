//! Bounces an actor off those with a tag.

use smallvec::SmallVec;

use super::contacts::Blocked;
use super::group::{Group, Phase};
use super::leg::{Leg, ParentCache};
use super::tiles::{Tile, each_tile};
use super::{Physics, report_crowd};
use crate::math::Vec2;
use crate::source::Name;
use crate::world::effects::Effects;
use crate::world::maps::Maps;
use crate::world::region::{Collider, Cover, Impact};
use crate::world::stage::{Slot, Sought, Stage};

/// How often one actor bounces off one tag in a tick.
const MOST_BOUNCES: usize = 8;

/// Mirrors what points into a surface.
fn mirrored(vector: Vec2, normal: Vec2) -> Vec2 {
    vector - normal * (2.0 * vector.dot(normal).min(0.0))
}

impl Physics {
    /// Mirrors an actor's position, velocity and direction at each actor with this tag that it has run into.
    pub fn bounce_off(
        &mut self,
        stage: &mut Stage,
        maps: &Maps,
        effects: &mut Effects,
        slot: Slot,
        tag: Name,
    ) {
        self.is_used = true;
        let group = self.take_group(stage, Sought::Tag(tag), Phase::Bouncing);
        for _ in 0..MOST_BOUNCES {
            let Some(own) = self.leg(stage, slot, &mut ParentCache::STAGE.clone()) else { break };
            let Some((other, tile, impact)) = self.first_in_the_way(stage, maps, effects, own, tag, &group)
            else {
                break;
            };
            self.rebound(stage, &own, other.motion, impact);
            self.blocked.push(Blocked { mover: slot, other: other.slot, tile, impact, lasts: false });
        }
        self.return_group(Sought::Tag(tag), group);
    }

    fn first_in_the_way(
        &mut self,
        stage: &Stage,
        maps: &Maps,
        effects: &mut Effects,
        mut own: Leg,
        tag: Name,
        group: &Group,
    ) -> Option<(Leg, Option<Tile>, Impact)> {
        let mut parts = SmallVec::<[Collider; 1]>::new();
        stage.each_part(own.slot, &own.collider, |part| parts.push(part));
        // A body that stands does not bounce off its floor.
        if let Some(up) = stage.up(own.slot).filter(|_| self.footing(stage, own.slot).on_floor) {
            let sunk = up * own.motion.dot(up).min(0.0);
            (own.collider.centre, own.motion) = (own.collider.centre - sunk, own.motion - sunk);
            parts.iter_mut().for_each(|part| part.centre -= sunk);
        }
        let (mut first, mut allowance) = (None::<(Leg, Option<Tile>, Impact)>, self.bounce_allowance);
        let mut consider = |other: &Leg, tile: Option<Tile>| {
            let impacts = parts.iter().filter_map(|&collider| Leg { collider, ..own }.meets(other));
            let earliest = impacts.min_by(|a, b| a.time.total_cmp(&b.time));
            let Some(impact) = earliest.filter(|_| !stage.is_within(other.slot, own.slot)) else {
                return;
            };
            let closes = (other.motion - own.motion).dot(impact.normal) > 1e-9;
            if closes && first.is_none_or(|(.., first)| impact.time < first.time) {
                first = Some((*other, tile, impact));
            }
        };
        group
            .grid
            .search(&Cover::of(&own.bounds()), &mut allowance, |at| consider(&group.legs[at as usize], None));
        each_tile(stage, maps, &own.bounds(), Sought::Tag(tag), &mut allowance, |tile, leg| {
            consider(&leg, Some(Tile::of(tile)))
        });
        self.bounce_allowance = allowance;
        report_crowd(stage, effects, allowance, own.slot);
        first
    }

    /// `surface` is the motion of what it has met.
    fn rebound(&mut self, stage: &mut Stage, own: &Leg, surface: Vec2, Impact { time, normal }: Impact) {
        let (slot, mut motion) = (own.slot, mirrored(own.motion, normal));
        // What catches up with it pushes it along.
        motion += normal * (surface - motion).dot(normal).max(0.0);
        let (change, shift) = (motion - own.motion, (motion - own.motion) * (1.0 - time));
        self.bend(stage, slot, time);
        stage.jump(slot, shift);
        stage.actors.moved.set(slot, stage.actors.moved.get(slot) + stage.in_parent(slot, change));
        stage.set_stage_velocity(slot, mirrored(stage.stage_velocity(slot), normal));
        let heading = stage.parent_transform(slot).vector(stage.direction(slot));
        stage.steer(slot, stage.in_parent(slot, mirrored(heading, normal)));
        stage.note_rebound(slot, normal);
        stage.pay_for_lift(slot, shift);
    }
}
