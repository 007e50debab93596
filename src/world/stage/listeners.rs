//! Who has a handler for each message, so that a message to everyone costs only as much as it has listeners.
//!
//! The lists are made again only when they must be. An actor that goes stays listed, and is passed over when its id
//! is no longer found. One that comes outdates only the messages that it listens for, so a handler may spawn a copy
//! for each of thousands of messages without the tree being walked each time.

use super::Stage;
use super::actors::{ROOT, Slot};
use crate::scene::{DefId, Scene};
use crate::script::{ActorId, EventKind};
use crate::source::{Name, NameMap};

/// The name under which the handlers are listed whose message is in braces, and so might be any.
const COMPUTED: Name = Name(0);

#[derive(Clone, Debug, Default)]
pub struct Listeners {
    by_message: NameMap<List>,
    /// Whether the lists are for this scene and this order of the tree.
    is_listed: bool,
}

#[derive(Clone, Debug, Default)]
struct List {
    /// In tree order, each with its place in that order.
    actors: Vec<(u32, ActorId)>,
    /// How many have come since they were listed.
    newcomers: usize,
    /// How many have gone since then.
    leavers: usize,
}

impl Listeners {
    pub fn forget(&mut self) {
        self.is_listed = false;
    }

    fn of(&self, message: Name) -> impl Iterator<Item = &List> {
        [message, COMPUTED].into_iter().filter_map(|name| self.by_message.get(&name))
    }
}

impl Stage {
    /// Notes that an actor has come, or is about to go.
    pub(super) fn count_listener(&mut self, slot: Slot, has_come: bool) {
        if !self.listeners.is_listed {
            return;
        }
        for message in messages(&self.scene, self.actors.definition.get(slot)) {
            let list = self.listeners.by_message.entry(message).or_default();
            if has_come {
                list.newcomers += 1;
            } else {
                list.leavers += 1;
            }
        }
    }

    /// About how many actors a message to everyone would reach.
    pub fn listener_count(&mut self, message: Name) -> usize {
        if !self.listeners.is_listed {
            self.list_listeners();
        }
        let count = |list: &List| (list.actors.len() + list.newcomers).saturating_sub(list.leavers);
        self.listeners.of(message).map(count).sum()
    }

    /// Fills `found` with the actors that may have a handler for a message, in tree order. Some may be gone.
    pub fn find_listeners(&mut self, message: Name, found: &mut Vec<(u32, ActorId)>) {
        let is_outdated = |list: &List| list.newcomers > 0 || list.leavers > list.actors.len() / 2;
        if !self.listeners.is_listed || self.listeners.of(message).any(is_outdated) {
            self.list_listeners();
        }
        found.clear();
        found.extend(self.listeners.of(message).flat_map(|list| &list.actors));
        found.sort_unstable();
        found.dedup();
    }

    fn list_listeners(&mut self) {
        let lists = &mut self.listeners.by_message;
        for list in lists.values_mut() {
            list.actors.clear();
            (list.newcomers, list.leavers) = (0, 0);
        }
        for (rank, slot) in (0..).zip(self.actors.subtree(ROOT)) {
            for message in messages(&self.scene, self.actors.definition.get(slot)) {
                lists.entry(message).or_default().actors.push((rank, self.actors.id(slot)));
            }
        }
        self.listeners.is_listed = true;
    }
}

/// The messages that a section has handlers for.
fn messages(scene: &Scene, definition: DefId) -> impl Iterator<Item = Name> {
    let triggers = scene.handlers_of(definition).map(|handler| &handler.trigger);
    triggers
        .filter(|trigger| trigger.kind == EventKind::Message)
        .map(|trigger| trigger.name.filter(|_| trigger.named_by.is_none()).unwrap_or(COMPUTED))
}
