//! Bounces an actor off those with a tag.

use super::contacts::Press;
use super::figure::Impact;
use super::grid::Cover;
use super::group::{Group, Phase, Sought};
use super::piece::{Carrier, Piece};
use super::tiles::Tile;
use crate::math::Vec2;
use crate::source::Name;
use crate::world::{Slot, World, flag};

/// How often one actor bounces off one tag in a tick.
const MOST_BOUNCES: usize = 8;

/// Mirrors what points into a surface.
fn mirrored(vector: Vec2, normal: Vec2) -> Vec2 {
    vector - normal * (2.0 * vector.dot(normal).min(0.0))
}

impl World {
    /// Mirrors an actor's position, velocity and direction at each actor with this tag that it has run into.
    pub fn bounce_off(&mut self, slot: Slot, tag: Name) {
        self.physics.is_used = true;
        self.with_group(Sought::Tag(tag), Phase::Bouncing, |world, group| {
            for _ in 0..MOST_BOUNCES {
                let Some(own) = world.piece(slot, &mut Carrier::STAGE.clone()) else { return };
                let Some((other, tile, impact)) = world.first_in_the_way(own, tag, group) else { return };
                world.rebound(&own, other.motion, impact);
                world.physics.presses.push(Press { mover: slot, other: other.slot, tile, impact });
            }
        });
    }

    fn first_in_the_way(
        &mut self,
        mut own: Piece,
        tag: Name,
        group: &Group,
    ) -> Option<(Piece, Option<Tile>, Impact)> {
        // A body that stands does not bounce off its floor.
        if let Some(up) = self.up(own.slot).filter(|_| self.footing(own.slot).on_floor) {
            let sunk = up * own.motion.dot(up).min(0.0);
            (own.figure.centre, own.motion) = (own.figure.centre - sunk, own.motion - sunk);
        }
        let (mut first, mut allowance) =
            (None::<(Piece, Option<Tile>, Impact)>, self.physics.bounce_allowance);
        let mut consider = |other: &Piece, tile: Option<Tile>| {
            let Some(impact) = own.meets(other).filter(|_| !self.is_within(other.slot, own.slot)) else {
                return;
            };
            let closes = (other.motion - own.motion).dot(impact.normal) > 1e-9;
            if closes && first.is_none_or(|(.., first)| impact.time < first.time) {
                first = Some((*other, tile, impact));
            }
        };
        group.grid.search(&Cover::of(&own.bounds()), &mut allowance, |at| {
            consider(&group.pieces[at as usize], None)
        });
        self.each_tile(&own.bounds(), Sought::Tag(tag), &mut allowance, |tile, piece| {
            consider(&piece, Some(Tile::of(tile)))
        });
        self.physics.bounce_allowance = allowance;
        self.report_crowd(allowance, own.slot);
        first
    }

    /// `surface` is the motion of what it has met.
    fn rebound(&mut self, own: &Piece, surface: Vec2, Impact { time, normal }: Impact) {
        let (slot, mut motion) = (own.slot, mirrored(own.motion, normal));
        // What catches up with it pushes it along.
        motion += normal * (surface - motion).dot(normal).max(0.0);
        let (change, shift) = (motion - own.motion, (motion - own.motion) * (1.0 - time));
        self.bend(slot, time);
        self.jump(slot, shift);
        self.actors.moved.set(slot, self.actors.moved.get(slot) + self.in_parent(slot, change));
        self.set_stage_velocity(slot, mirrored(self.stage_velocity(slot), normal));
        let heading = self.parent_transform(slot).vector(self.direction(slot));
        self.steer(slot, self.in_parent(slot, mirrored(heading, normal)));
        self.note_rebound(slot, normal);
        self.pay_for_lift(slot, shift);
    }

    /// Lets an actor's motions know that it has bounced off a surface which faces this way on the stage.
    pub fn note_rebound(&mut self, slot: Slot, normal: Vec2) {
        let Vec2 { x, y } = self.in_parent(slot, normal).unit().unwrap_or_default();
        let sides = [(flag::MET_LEFT, x), (flag::MET_RIGHT, -x), (flag::MET_ABOVE, y), (flag::MET_BELOW, -y)];
        for (side, _) in sides.into_iter().filter(|&(_, away)| away > 1e-6) {
            self.actors.mark(slot, side, true);
        }
    }

    pub(in crate::world) fn forget_rebounds(&mut self) {
        self.actors.flags.written_mut().iter_mut().for_each(|flags| *flags &= !flag::MET);
    }

    /// Takes from a body the speed that a bounce's shift is worth, or it would rise higher each time.
    pub fn pay_for_lift(&mut self, slot: Slot, shift: Vec2) {
        let Some(up) = self.up(slot) else { return };
        let velocity = self.stage_velocity(slot);
        let rise = velocity.dot(up);
        let left = (rise * rise + 2.0 * self.gravity(slot).dot(shift)).max(0.0).sqrt();
        self.set_stage_velocity(slot, velocity + up * (left.copysign(rise) - rise));
    }
}
