//! Finds what the listening actors touch in this tick, and which of those contacts begin or end.

use super::grid::Allowance;
use super::group::{Group, Phase};
use super::leg::{Leg, ParentCache};
use super::tiles::{Patch, Tile};
use super::{Physics, report_crowd};
use crate::math::Vec2;
use crate::script::{ActorId, Solid};
use crate::source::Name;
use crate::world::effects::Effects;
use crate::world::maps::Maps;
use crate::world::region::{Cover, Impact, Pair, SKIN};
use crate::world::stage::{Slot, Sought, Stage, flag};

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
pub struct Blocked {
    pub mover: Slot,
    pub other: Slot,
    pub tile: Option<Tile>,
    pub impact: Impact,
    /// Whether the two are known to touch still, as rigid bodies that may trade a little overlap for a gap are.
    pub lasts: bool,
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

impl Change {
    /// Whether two changes are the two sides of one.
    pub fn is_same_pair(&self, other: &Self) -> bool {
        let pair = |change: &Self| {
            let Contact { listener, other, tiles } = change.contact;
            (listener.min(other), listener.max(other), tiles.map(|tiles| tiles.id), change.impact.is_some())
        };
        pair(self) == pair(other)
    }
}

impl Physics {
    /// Fills `changes`, and brings the contacts up to date.
    pub(super) fn find_contacts(&mut self, stage: &Stage, maps: &Maps, effects: &mut Effects) {
        let (mut touches, listeners) =
            (std::mem::take(&mut self.touches), std::mem::take(&mut self.listeners));
        let mut allowance = Allowance::default();
        touches.clear();
        for listeners in listeners.chunk_by(|a, b| a.0 == b.0) {
            if listeners.iter().any(|&(_, slot)| stage.is_under_way(slot)) {
                let (sought, first) = listeners[0];
                let group = self.take_group(stage, sought, Phase::Hitting);
                self.test_group(stage, listeners, &group, &mut allowance, &mut touches);
                if maps.has_tiles() {
                    self.listen_to_tiles(stage, maps, listeners, &mut allowance, &mut touches);
                }
                report_crowd(stage, effects, allowance, first);
                self.return_group(sought, group);
            }
        }
        self.listeners = listeners;
        self.add_blocked(stage, maps, &mut touches);
        // The slots nearly always settle the order, and are quicker to compare than whole contacts.
        let slots = |touch: &Touch| {
            u64::from(touch.contact.listener.slot) << 32 | u64::from(touch.contact.other.slot)
        };
        touches.sort_unstable_by(|a, b| slots(a).cmp(&slots(b)).then_with(|| a.contact.cmp(&b.contact)));
        self.compare_contacts(stage, &touches);
        self.touches = touches;
    }

    /// Tests some actors against the group that they all look for.
    fn test_group(
        &self,
        stage: &Stage,
        listeners: &[(Sought, Slot)],
        group: &Group,
        allowance: &mut Allowance,
        touches: &mut Vec<Touch>,
    ) {
        let sought = listeners[0].0;
        let mut test = |own: &Leg, other: &Leg| {
            // An actor's own parts touch it all the time, so it has to ask for them by name.
            if own.slot != other.slot
                && !(sought == Sought::Anything && stage.are_related(own.slot, other.slot))
            {
                touches.extend(test_pair(stage, own, other, None, || may_block(stage, own.slot, other.slot)));
            }
        };
        let legs = &group.legs;
        if listeners.len() == group.members.len()
            && listeners.iter().zip(&group.members).all(|(listener, &member)| listener.1 == member)
        {
            // They look for one another. Going by place, each finds the cells that the last left in the cache.
            for (cover, at) in group.grid.filed() {
                group.grid.search(cover, allowance, |other| {
                    if other != *at && stage.is_under_way(legs[*at as usize].slot) {
                        test(&legs[*at as usize], &legs[other as usize]);
                    }
                });
            }
            return;
        }
        let mut parent_cache = ParentCache::STAGE;
        for &(_, slot) in
            listeners.iter().filter(|listener| !legs.is_empty() && stage.is_under_way(listener.1))
        {
            self.each_part_leg(stage, slot, &mut parent_cache, |own| {
                group.grid.search(&Cover::of(&own.bounds()), allowance, |at| test(&own, &legs[at as usize]));
            });
        }
    }

    /// What was blocked or has bounced never overlaps, and is hit all the same.
    fn add_blocked(&self, stage: &Stage, maps: &Maps, touches: &mut Vec<Touch>) {
        for &Blocked { mover, other, tile, impact, lasts } in &self.blocked {
            if let Some(tile) = tile {
                self.tile_contacts(stage, maps, mover, tile, |contact| {
                    touches.push(Touch { contact, impact: Some(impact), lasts })
                });
                continue;
            }
            let back = Impact { normal: Vec2::ZERO - impact.normal, ..impact };
            for (listener, other, impact) in [(mover, other, impact), (other, mover, back)] {
                if stage.is_under_way(listener) && self.listens_for(stage, listener, other) {
                    let contact = Contact {
                        listener: stage.actors.id(listener),
                        other: stage.actors.id(other),
                        tiles: None,
                    };
                    touches.push(Touch { contact, impact: Some(impact), lasts });
                }
            }
        }
    }

    /// Walks the sorted touches beside the sorted contacts of the last tick.
    fn compare_contacts(&mut self, stage: &Stage, touches: &[Touch]) {
        let before = std::mem::replace(&mut self.contacts, std::mem::take(&mut self.spare_contacts));
        self.contacts.clear();
        let mut old = before.iter().copied().peekable();
        for same in touches.chunk_by(|a, b| a.contact == b.contact) {
            let (contact, lasts) = (same[0].contact, same.iter().any(|touch| touch.lasts));
            while let Some(lost) = old.next_if(|old| *old < contact) {
                self.lose_contact(stage, lost);
            }
            let order = |impact: &Impact| (impact.time, impact.normal.y, impact.normal.x);
            let impacts = same.iter().filter_map(|touch| touch.impact);
            let first = impacts.reduce(|first, next| if order(&next) < order(&first) { next } else { first });
            match (old.next_if_eq(&contact), first) {
                (Some(_), _) if !lasts => self.lose_contact(stage, contact),
                (None, None) => continue,
                (None, Some(impact)) if impact.time > 0.0 || !self.is_just_placed(stage, &contact) => {
                    self.changes.push(Change { contact, impact: Some(impact), is_brief: !lasts });
                }
                _ => {}
            }
            if lasts {
                self.contacts.push(contact);
            }
        }
        old.for_each(|lost| self.lose_contact(stage, lost));
        self.spare_contacts = before;
    }

    /// A contact was not found again. It waits for an actor that does not run, or that a reload may bring back.
    fn lose_contact(&mut self, stage: &Stage, contact: Contact) {
        let Contact { listener, other, .. } = contact;
        if stage.actors.id(listener.slot) != listener || stage.actors.id(other.slot) != other {
            return;
        }
        if stage.is_under_way(listener.slot) && stage.actors.is(other.slot, flag::ALIVE) {
            self.changes.push(Change { contact, impact: None, is_brief: false });
        } else {
            self.contacts.push(contact);
        }
    }

    fn is_just_placed(&self, stage: &Stage, contact: &Contact) -> bool {
        let (just_placed, actors) = (&self.just_placed, &stage.actors);
        let mut both = actors.lineage(contact.listener.slot).chain(actors.lineage(contact.other.slot));
        !just_placed.is_empty() && both.any(|slot| just_placed.contains(&actors.id(slot)))
    }

    /// Whether an actor has a `hit` or `leave` that another fits.
    fn listens_for(&self, stage: &Stage, listener: Slot, other: Slot) -> bool {
        let fits = |tag: Option<Name>| {
            tag.map_or_else(|| !stage.are_related(listener, other), |tag| stage.has_tag(other, tag))
        };
        self.tags_heard_by(stage, listener).any(fits)
    }
}

#[inline]
pub(super) fn test_pair(
    stage: &Stage,
    own: &Leg,
    other: &Leg,
    tiles: Option<Patch>,
    blocks: impl Fn() -> bool,
) -> Option<Touch> {
    // Both sides of a contact must work out the very same time.
    let impact = match own.slot < other.slot {
        true => own.meets(other),
        false => other.meets(own).map(|impact| Impact { normal: Vec2::ZERO - impact.normal, ..impact }),
    };
    let is_end = own.until == 1.0 && other.until == 1.0;
    let width = if is_end { Pair(&own.collider, &other.collider).gap().width } else { f64::INFINITY };
    let lasts = width <= -SKIN || width <= 2.0 * SKIN && blocks();
    let contact = Contact { listener: stage.actors.id(own.slot), other: stage.actors.id(other.slot), tiles };
    (impact.is_some() || lasts).then_some(Touch { contact, impact, lasts })
}

pub(super) fn may_block(stage: &Stage, one: Slot, other: Slot) -> bool {
    let (one, other) = (stage.body(one), stage.body(other));
    one.is_body && other.solid != Solid::No || other.is_body && one.solid != Solid::No
}
