//! Who listens for `hit` and `leave`, and the order in which contacts are reported.

use super::Physics;
use super::contacts::{Change, Contact};
use crate::script::{ActorId, EventKind, Trigger};
use crate::source::Name;
use crate::world::stage::{Slot, Sought, Stage};

/// The most tags that one actor's conditions listen for. Tags made up at run time must not pile up.
const MOST_CONDITION_TAGS: usize = 64;

pub fn is_contact(trigger: &Trigger) -> bool {
    matches!(trigger.kind, EventKind::Hit | EventKind::Leave)
}

impl Physics {
    /// The tags that an actor's handlers and conditions listen for; none stands for anything.
    pub(super) fn tags_heard_by(&self, stage: &Stage, slot: Slot) -> impl Iterator<Item = Option<Name>> {
        let triggers =
            stage.scene.handlers_of(stage.actors.definition.get(slot)).map(|handler| &handler.trigger);
        let named = triggers.filter(|trigger| is_contact(trigger) && trigger.named_by.is_none());
        named.map(|trigger| trigger.name).chain(self.condition_tags_of(stage, slot))
    }

    /// The tags that an actor's conditions and computed tags have asked for.
    pub fn condition_tags_of(&self, stage: &Stage, slot: Slot) -> impl Iterator<Item = Option<Name>> {
        self.condition_tags.get(&stage.actors.id(slot)).into_iter().flatten().copied()
    }

    /// Has an actor listen for a tag from now on, as a condition or a tag in braces needs.
    pub fn listen_for(&mut self, stage: &Stage, slot: Slot, tag: Option<Name>) {
        let condition_tags = self.condition_tags.entry(stage.actors.id(slot)).or_default();
        if !condition_tags.contains(&tag) {
            if condition_tags.len() == MOST_CONDITION_TAGS {
                condition_tags.remove(0);
            }
            condition_tags.push(tag);
            self.listed = None;
        }
    }

    /// Ends the contacts with actors that are about to be removed, while `other` can still be read.
    pub fn leave_doomed(&mut self, stage: &Stage) {
        let is_there = |id: ActorId| stage.actors.find(id).is_some();
        self.contacts.retain(|&contact| {
            let ends = !stage.is_present(contact.other.slot)
                && stage.is_under_way(contact.listener.slot)
                && is_there(contact.listener)
                && is_there(contact.other);
            if ends {
                self.changes.push(Change { contact, impact: None, is_brief: false });
            }
            !ends
        });
    }

    /// The actors with a handler whose tag is computed. Each tick the runner works those tags out, passes them to
    /// [`Self::listen_for`], and calls [`Self::list_participants`].
    pub fn computed_tag_listeners(&self) -> &[ActorId] {
        &self.with_computed_tags
    }

    /// Takes the contacts that have begun, earliest first, and then those that have ended. The two sides of a
    /// contact are neighbours. [`Self::recycle_changes`] follows.
    pub fn take_changes(&mut self) -> Vec<Change> {
        let mut changes = std::mem::take(&mut self.changes);
        changes.sort_unstable_by_key(|change| {
            let (own, other) =
                (self.ranks.get(change.contact.listener.slot), self.ranks.get(change.contact.other.slot));
            // Times are not negative, so their bits sort as they do.
            let time = change.impact.map_or(u64::MAX, |impact| (impact.time + 0.0).to_bits());
            (time, own.min(other), own.max(other), own, change.contact.tiles)
        });
        changes
    }

    /// Takes the list back for its memory, so that a tick allocates nothing.
    pub fn recycle_changes(&mut self, mut changes: Vec<Change>) {
        changes.clear();
        self.changes = changes;
    }

    /// Notes that a contact which has begun is not reported. It may then begin again in a later tick.
    pub fn cancel_contact(&mut self, contact: Contact) {
        self.cancelled.push(contact);
    }

    /// Forgets the contacts that [`Self::cancel_contact`] was given.
    pub fn drop_cancelled(&mut self) {
        if self.cancelled.is_empty() {
            return;
        }
        self.cancelled.sort_unstable();
        self.contacts.retain(|contact| self.cancelled.binary_search(contact).is_err());
        self.cancelled.clear();
    }
}

/// Whether the other side of a contact is what a `hit` or `leave` with this tag asks for.
pub fn contact_fits(stage: &Stage, contact: &Contact, tag: Option<Name>) -> bool {
    match (contact.tiles, tag) {
        (Some(tiles), _) => tiles.sought == Sought::from(tag),
        (None, Some(tag)) => stage.has_tag(contact.other.slot, tag),
        (None, None) => !stage.are_related(contact.listener.slot, contact.other.slot),
    }
}
