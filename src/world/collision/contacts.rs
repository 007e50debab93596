//! Finds what the listening actors touch in this tick, and which of those contacts begin or end.

use super::Solid;
use super::figure::{Impact, Pair, SKIN};
use super::grid::{Allowance, Cover};
use super::group::{Group, Phase, Sought};
use super::piece::{Carrier, Piece};
use super::tiles::{Patch, Tile};
use crate::math::Vec2;
use crate::script::ActorId;
use crate::source::Name;
use crate::world::{Slot, World, flag};

/// That one actor touches another, as the first knows it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Contact {
    pub listener: ActorId,
    pub other: ActorId,
    /// Which of its tiles, if the other shows a map.
    pub tiles: Option<Patch>,
}

/// An actor that a solid has blocked in this tick, or that has bounced.
#[derive(Clone, Copy, Debug)]
pub struct Press {
    pub mover: Slot,
    pub other: Slot,
    pub tile: Option<Tile>,
    pub impact: Impact,
}

/// What one test has found.
#[derive(Clone, Copy, Debug)]
pub struct Touch {
    contact: Contact,
    /// Nothing for a body that only lies against a solid, which keeps a contact up but begins none.
    impact: Option<Impact>,
    /// Whether they touch at the end of the tick.
    lasts: bool,
}

/// A contact that begins or ends.
#[derive(Clone, Copy, Debug)]
pub struct Change {
    pub contact: Contact,
    /// Nothing for one that ends.
    pub impact: Option<Impact>,
    /// Whether it ends in the tick in which it begins.
    pub is_brief: bool,
}

impl World {
    /// Fills [`super::Physics::changes`], and brings the contacts up to date.
    pub(super) fn find_contacts(&mut self) {
        let (mut touches, ears) =
            (std::mem::take(&mut self.physics.touches), std::mem::take(&mut self.physics.ears));
        let mut allowance = Allowance::default();
        touches.clear();
        for ears in ears.chunk_by(|a, b| a.0 == b.0) {
            if ears.iter().any(|&(_, slot)| self.is_under_way(slot)) {
                self.with_group(ears[0].0, Phase::Hitting, |world, group| {
                    world.listen(ears, group, &mut allowance, &mut touches);
                    if world.has_tiles() {
                        world.listen_to_tiles(ears, &mut allowance, &mut touches);
                    }
                    world.report_crowd(allowance, ears[0].1);
                });
            }
        }
        self.physics.ears = ears;
        self.add_presses(&mut touches);
        // The slots nearly always settle the order, and are quicker to compare than whole contacts.
        let slots = |touch: &Touch| {
            u64::from(touch.contact.listener.slot) << 32 | u64::from(touch.contact.other.slot)
        };
        touches.sort_unstable_by(|a, b| slots(a).cmp(&slots(b)).then_with(|| a.contact.cmp(&b.contact)));
        self.compare_contacts(&touches);
        self.physics.touches = touches;
    }

    /// Tests some actors against the group that they all look for.
    fn listen(
        &self,
        ears: &[(Sought, Slot)],
        group: &Group,
        allowance: &mut Allowance,
        touches: &mut Vec<Touch>,
    ) {
        let sought = ears[0].0;
        let mut test = |own: &Piece, other: &Piece| {
            // An actor's own parts touch it all the time, so it has to ask for them by name.
            if own.slot != other.slot && !(sought == Sought::Anything && self.are_kin(own.slot, other.slot)) {
                touches.extend(self.touch(own, other, None, || self.may_block(own.slot, other.slot)));
            }
        };
        let pieces = &group.pieces;
        if ears.len() == group.members.len()
            && ears.iter().zip(&group.members).all(|(ear, &member)| ear.1 == member)
        {
            // They look for one another. Going by place, each finds the cells that the last left in the cache.
            for (cover, at) in group.grid.filed() {
                group.grid.search(cover, allowance, |other| {
                    if other != *at && self.is_under_way(pieces[*at as usize].slot) {
                        test(&pieces[*at as usize], &pieces[other as usize]);
                    }
                });
            }
            return;
        }
        let mut carrier = Carrier::STAGE;
        for &(_, slot) in ears.iter().filter(|ear| !pieces.is_empty() && self.is_under_way(ear.1)) {
            self.each_piece(slot, &mut carrier, |own| {
                group
                    .grid
                    .search(&Cover::of(&own.bounds()), allowance, |at| test(&own, &pieces[at as usize]));
            });
        }
    }

    #[inline]
    pub(super) fn touch(
        &self,
        own: &Piece,
        other: &Piece,
        tiles: Option<Patch>,
        blocks: impl Fn() -> bool,
    ) -> Option<Touch> {
        // Both sides of a contact must work out the very same time.
        let impact = match own.slot < other.slot {
            true => own.meets(other),
            false => other.meets(own).map(|impact| Impact { normal: Vec2::ZERO - impact.normal, ..impact }),
        };
        let is_end = own.until == 1.0 && other.until == 1.0;
        let width = if is_end { Pair(&own.figure, &other.figure).gap().width } else { f64::INFINITY };
        let lasts = width <= -SKIN || width <= 2.0 * SKIN && blocks();
        let contact =
            Contact { listener: self.actors.id(own.slot), other: self.actors.id(other.slot), tiles };
        (impact.is_some() || lasts).then_some(Touch { contact, impact, lasts })
    }

    pub(super) fn may_block(&self, one: Slot, other: Slot) -> bool {
        let (one, other) = (self.body(one), self.body(other));
        one.is_body && other.solid != Solid::No || other.is_body && one.solid != Solid::No
    }

    /// What was blocked or has bounced never overlaps, and is hit all the same.
    fn add_presses(&self, touches: &mut Vec<Touch>) {
        for &Press { mover, other, tile, impact } in &self.physics.presses {
            if let Some(tile) = tile {
                self.tile_contacts(mover, tile, |contact| {
                    touches.push(Touch { contact, impact: Some(impact), lasts: false })
                });
                continue;
            }
            let back = Impact { normal: Vec2::ZERO - impact.normal, ..impact };
            for (listener, other, impact) in [(mover, other, impact), (other, mover, back)] {
                if self.is_under_way(listener) && self.listens_for(listener, other) {
                    let contact = Contact {
                        listener: self.actors.id(listener),
                        other: self.actors.id(other),
                        tiles: None,
                    };
                    touches.push(Touch { contact, impact: Some(impact), lasts: false });
                }
            }
        }
    }

    /// Walks the sorted touches beside the sorted contacts of the last tick.
    fn compare_contacts(&mut self, touches: &[Touch]) {
        let before =
            std::mem::replace(&mut self.physics.contacts, std::mem::take(&mut self.physics.spare_contacts));
        self.physics.contacts.clear();
        let mut old = before.iter().copied().peekable();
        for same in touches.chunk_by(|a, b| a.contact == b.contact) {
            let (contact, lasts) = (same[0].contact, same.iter().any(|touch| touch.lasts));
            while let Some(lost) = old.next_if(|old| *old < contact) {
                self.lose_contact(lost);
            }
            let order = |impact: &Impact| (impact.time, impact.normal.y, impact.normal.x);
            let impacts = same.iter().filter_map(|touch| touch.impact);
            let first = impacts.reduce(|first, next| if order(&next) < order(&first) { next } else { first });
            match (old.next_if_eq(&contact), first) {
                (Some(_), _) if !lasts => self.lose_contact(contact),
                (None, None) => continue,
                (None, Some(impact)) if impact.time > 0.0 || !self.is_arriving(&contact) => {
                    self.physics.changes.push(Change { contact, impact: Some(impact), is_brief: !lasts });
                }
                _ => {}
            }
            if lasts {
                self.physics.contacts.push(contact);
            }
        }
        old.for_each(|lost| self.lose_contact(lost));
        self.physics.spare_contacts = before;
    }

    /// A contact was not found again. It waits for an actor that does not run, or that a reload may bring back.
    fn lose_contact(&mut self, contact: Contact) {
        let Contact { listener, other, .. } = contact;
        if self.actors.id(listener.slot) != listener || self.actors.id(other.slot) != other {
            return;
        }
        if self.is_under_way(listener.slot) && self.actors.is(other.slot, flag::ALIVE) {
            self.physics.changes.push(Change { contact, impact: None, is_brief: false });
        } else {
            self.physics.contacts.push(contact);
        }
    }

    fn is_arriving(&self, contact: &Contact) -> bool {
        let (arrivals, actors) = (&self.physics.arrivals, &self.actors);
        let mut both = actors.lineage(contact.listener.slot).chain(actors.lineage(contact.other.slot));
        !arrivals.is_empty() && both.any(|slot| arrivals.contains(&actors.id(slot)))
    }

    /// Whether an actor has a `hit` or `leave` that another fits.
    fn listens_for(&self, listener: Slot, other: Slot) -> bool {
        let fits = |tag: Option<Name>| {
            tag.map_or_else(|| !self.are_kin(listener, other), |tag| self.has_tag(other, tag))
        };
        self.tags_heard_by(listener).any(fits)
    }
}
