//! Events: raised during a tick, delivered to handlers at its end, and seen by conditions in the next.
//!
//! Two kinds of reader look at delivered events, at different points of a tick: conditions in scripts, such as
//! `until(message(go))`, and the conditions of `when` handlers. Each has its own mark in the list, and an event is
//! dropped once both have passed it. So each reader gets exactly one chance to see each event.

mod index;

use super::budget::Budget;
use super::stage::{Slot, Stage};
use crate::math::Vec2;
use crate::script::{ActorId, EventKind, Failure};
use crate::source::Name;
use index::Index;

/// The most messages in one tick.
const MOST_MESSAGES: usize = crate::math::limit(1_000_000);

/// Something that has happened.
#[derive(Clone, Copy, Debug)]
pub struct Event {
    pub kind: EventKind,
    /// Whom it has happened to; none for everyone.
    pub actor: Option<ActorId>,
    /// The message's name.
    pub name: Name,
    pub other: Option<ActorId>,
    pub normal: Vec2,
}

impl Event {
    pub fn to(actor: ActorId, kind: EventKind) -> Self {
        Self { kind, actor: Some(actor), name: Name::default(), other: None, normal: Vec2::ZERO }
    }

    /// Whether it fits the name in a trigger of its kind.
    pub fn fits(&self, name: Option<Name>) -> bool {
        name.is_none_or(|name| name == self.name)
    }
}

/// The events of this tick and the last.
#[derive(Clone, Debug, Default)]
pub struct Events {
    raised: Vec<Event>,
    /// What has been delivered and not yet seen by both the scripts and `when`, each with its moment.
    delivered: Vec<(Event, u64)>,
    /// How many of the first of those the scripts have had the chance to see, and how many `when` has.
    seen: usize,
    polled: usize,
    index: Index,
    /// Whether the condition at hand is that of a `when` handler.
    is_polling: bool,
    /// Counts ticks and deliveries, to tell what came after a step began.
    moment: u64,
    /// The moment at which this tick's input came.
    input_moment: u64,
}

impl Events {
    pub fn now(&self) -> u64 {
        self.moment
    }

    pub fn begin_tick(&mut self) {
        self.moment += 1;
        self.input_moment = self.moment;
    }

    /// Whether this tick's input came after a moment.
    pub fn is_input_after(&self, moment: u64) -> bool {
        self.input_moment > moment
    }

    /// Says whether the conditions that follow are those of `when` handlers.
    pub fn set_polling(&mut self, is_polling: bool) {
        self.is_polling = is_polling;
    }

    /// How many events wait to be delivered.
    pub fn waiting(&self) -> usize {
        self.raised.len()
    }

    /// Gives the waiting event at this place, and lets conditions see it.
    pub fn deliver(&mut self, at: usize) -> Event {
        let event = self.raised[at];
        self.note(event);
        event
    }

    /// Drops the first `count` waiting events, which have been delivered.
    pub fn end_delivery(&mut self, count: usize) {
        self.raised.drain(..count);
    }

    /// Notes that every script has had the chance to see what has been delivered.
    pub fn end_scripts(&mut self) {
        self.index.clear();
        self.delivered.drain(..self.polled);
        (self.seen, self.polled) = (self.delivered.len(), 0);
    }

    /// The same for every `when` handler.
    pub fn end_poll(&mut self) {
        self.index.clear();
        self.delivered.drain(..self.seen);
        (self.seen, self.polled) = (0, self.delivered.len());
    }

    /// Whether such an event has happened to an actor after a moment, and is new to the condition at hand.
    pub fn is_news(&mut self, kind: EventKind, actor: ActorId, name: Option<Name>, since: u64) -> bool {
        /// So few are quicker to go through than to index.
        const FEW: usize = 16;
        let news = &self.delivered[if self.is_polling { self.polled } else { self.seen }..];
        if news.len() <= FEW {
            return news.iter().any(|(event, moment)| {
                *moment > since
                    && event.kind == kind
                    && event.actor.is_none_or(|own| own == actor)
                    && event.fits(name)
            });
        }
        self.index.extend(&self.delivered);
        self.index.latest(kind, actor, name).is_some_and(|moment| moment > since && moment >= news[0].1)
    }

    /// Whether one more event stays within the limit on a tick's.
    pub fn is_below_limit(&self) -> bool {
        self.raised.len() + self.delivered.len() - self.seen < MOST_MESSAGES
    }

    /// Lets conditions see an event.
    pub fn note(&mut self, event: Event) {
        self.moment += 1;
        self.delivered.push((event, self.moment));
    }

    pub fn are_waiting(&self) -> bool {
        !self.raised.is_empty()
    }

    /// Has an event delivered in this tick.
    pub fn raise(&mut self, event: Event) {
        self.raised.push(event);
    }

    /// Sends a message to one actor or to all.
    pub fn send(
        &mut self,
        stage: &mut Stage,
        budget: &mut Budget,
        from: Slot,
        name: Name,
        to: Option<ActorId>,
    ) -> Result<(), Failure> {
        budget.check_round()?;
        budget.spend_on_message(if to.is_none() { stage.listener_count(name) } else { 1 })?;
        if !self.is_below_limit() {
            budget.note_refused_message();
            return Err(Failure::new(
                "this passes the limit of 1,000,000 messages in a tick",
                "look for handlers that answer one another",
            ));
        }
        let sender = stage.actors.id(from);
        self.raise(Event { actor: to, name, other: Some(sender), ..Event::to(sender, EventKind::Message) });
        Ok(())
    }
}
