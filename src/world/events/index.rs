//! When each event was last delivered, so that many conditions need not each go through many events.

use super::Event;
use crate::math::mix;
use crate::script::{ActorId, EventKind};
use crate::source::{Name, NameMap};

/// An index of the start of a list of events, which grows at its end.
#[derive(Clone, Debug, Default)]
pub struct Index {
    moments: NameMap<u64>,
    /// How many events of the list it has.
    indexed: usize,
}

/// No actor stands for everyone, and no name for any.
fn key(kind: EventKind, actor: Option<ActorId>, name: Option<Name>) -> Name {
    let actor = actor.map_or(0, |id| mix(u64::from(id.slot) + 1, u64::from(id.generation)));
    Name(mix(mix(kind as u64, actor), name.map_or(0, |name| mix(1, name.0))))
}

impl Index {
    pub fn clear(&mut self) {
        self.moments.clear();
        self.indexed = 0;
    }

    /// Takes in the events that have been added to the list since the last call.
    pub fn extend(&mut self, events: &[(Event, u64)]) {
        for (event, moment) in &events[self.indexed..] {
            self.moments.insert(key(event.kind, event.actor, Some(event.name)), *moment);
            self.moments.insert(key(event.kind, event.actor, None), *moment);
        }
        self.indexed = events.len();
    }

    /// The moment of the last such event that has happened to an actor, or to everyone.
    pub fn latest(&self, kind: EventKind, actor: ActorId, name: Option<Name>) -> Option<u64> {
        [Some(actor), None]
            .into_iter()
            .filter_map(|actor| self.moments.get(&key(kind, actor, name)))
            .max()
            .copied()
    }
}
