//! Events: raised during a tick, delivered to handlers at its end, and seen by conditions in the next.

use super::eval::Scope;
use super::{Slot, World, flag};
use crate::math::Vec2;
use crate::script::{ActorId, EventKind, Failure, Trigger};
use crate::source::Name;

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
    fn fits(&self, name: Option<Name>) -> bool {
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
    /// Whether the condition at hand is that of a `when` handler.
    pub is_polling: bool,
    /// Counts ticks and deliveries, to tell what came after a step began.
    moment: u64,
    /// The moment at which this tick's input came.
    pub input_moment: u64,
}

impl Events {
    pub fn now(&self) -> u64 {
        self.moment
    }

    pub fn begin_tick(&mut self) {
        self.moment += 1;
        self.input_moment = self.moment;
    }

    /// Notes that every script has had the chance to see what has been delivered.
    pub fn forget(&mut self) {
        self.delivered.drain(..self.polled);
        (self.seen, self.polled) = (self.delivered.len(), 0);
    }

    /// The same for every `when` handler.
    pub fn end_poll(&mut self) {
        self.delivered.drain(..self.seen);
        (self.seen, self.polled) = (0, self.delivered.len());
    }

    /// What is new to the condition at hand.
    fn news(&self) -> &[(Event, u64)] {
        &self.delivered[if self.is_polling { self.polled } else { self.seen }..]
    }

    /// Whether one more event stays within the limit on a tick's.
    pub fn has_room(&self) -> bool {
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
}

impl World {
    /// Has an event delivered in this tick.
    pub fn raise(&mut self, event: Event) {
        self.events.raised.push(event);
    }

    /// Sends a message to one actor or to all.
    pub fn send(&mut self, from: Slot, name: Name, to: Option<ActorId>) -> Result<(), Failure> {
        self.budget.check_round()?;
        self.budget.spend_shared(if to.is_none() { self.watchers.len() / 16 + self.listeners } else { 1 })?;
        if !self.events.has_room() {
            return Err(Failure::new(
                "this passes the limit of 1,000,000 messages in a tick",
                "look for handlers that answer one another",
            ));
        }
        let sender = self.actors.id(from);
        self.raise(Event { actor: to, name, other: Some(sender), ..Event::to(sender, EventKind::Message) });
        Ok(())
    }

    /// Delivers the events raised so far. Those that their handlers raise wait for the next call.
    pub(super) fn deliver_events(&mut self) {
        let count = self.events.raised.len();
        for at in 0..count {
            // A copy that was spawned before an event starts before it too.
            if !self.newborn.is_empty() {
                self.start_newborn();
            }
            let event = self.events.raised[at];
            self.events.note(event);
            if let Some(id) = event.actor {
                self.deliver_if_running(id, &event);
                continue;
            }
            self.reorder();
            for watcher in 0..self.watchers.len() {
                self.deliver_if_running(self.actors.id(self.watchers[watcher]), &event);
            }
        }
        self.events.raised.drain(..count);
    }

    fn deliver_if_running(&mut self, id: ActorId, event: &Event) {
        if let Some(slot) = self.actors.find(id).filter(|&slot| self.actors.is(slot, flag::RUNNING)) {
            self.deliver(slot, event);
        }
    }

    /// Starts each of an actor's handlers that an event is for.
    pub(super) fn deliver(&mut self, slot: Slot, event: &Event) {
        let definition = self.actors.definition.get(slot);
        if !self.scene.handlers_of(definition).any(|handler| handler.trigger.kind == event.kind) {
            return;
        }
        let scene = self.scene.clone();
        for handler in scene.handlers_of(definition).filter(|handler| handler.trigger.kind == event.kind) {
            self.budget.begin_run();
            match self.trigger_name(&handler.trigger, &Scope::of(slot)) {
                Ok(name) if event.fits(name) => self.start_handler(&scene, slot, handler, event),
                Ok(_) => {}
                Err(failure) => self.report(failure),
            }
        }
    }

    pub(super) fn trigger_name(
        &mut self,
        trigger: &Trigger,
        scope: &Scope<'_>,
    ) -> Result<Option<Name>, Failure> {
        let name =
            trigger.named_by.as_ref().map_or(Ok(trigger.name), |expr| self.name_of(expr, scope).map(Some))?;
        let (EventKind::Frame, Some(frame)) = (trigger.kind, &trigger.value) else { return Ok(name) };
        let frame = self.number(frame, crate::script::Kind::Count, scope)?;
        Ok(Some(super::animation::frame_event(name.unwrap_or_default(), frame as u32)))
    }

    /// Whether such an event has been delivered to `scope.me` since `scope.since`.
    pub(super) fn was_delivered(&mut self, trigger: &Trigger, scope: &Scope<'_>) -> Result<bool, Failure> {
        let (name, me) = (self.trigger_name(trigger, scope)?, self.actors.id(scope.me));
        self.budget.spend(self.events.news().len() / 64)?;
        let mut recent = self.events.news().iter().rev().take_while(|(_, moment)| *moment > scope.since);
        Ok(recent.any(|(event, _)| {
            event.kind == trigger.kind && event.actor.is_none_or(|actor| actor == me) && event.fits(name)
        }))
    }
}
