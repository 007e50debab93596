//! Starts the `hit` and `leave` handlers for the contacts that physics has found.

use super::Runner;
use crate::math::Vec2;
use crate::script::EventKind;
use crate::source::Name;
use crate::world::eval::Scope;
use crate::world::events::Event;
use crate::world::physics::{Change, Contact, contact_fits, is_contact};

impl Runner<'_> {
    /// Works out the tags in braces, as in `on hit({prey})`.
    pub fn work_out_tags(&mut self) {
        let scene = self.sim.stage.scene.clone();
        for at in 0..self.sim.physics.computed_tag_listeners().len() {
            let Some(slot) = self.sim.stage.actors.find(self.sim.physics.computed_tag_listeners()[at]) else {
                continue;
            };
            for handler in scene.handlers_of(self.sim.stage.actors.definition.get(slot)) {
                if is_contact(&handler.trigger)
                    && handler.trigger.named_by.is_some()
                    && self.sim.stage.is_under_way(slot)
                {
                    self.sim.budget.begin_run();
                    match self.evaluator().trigger_name(&handler.trigger, &Scope::of(slot)) {
                        Ok(tag) => self.sim.physics.listen_for(&self.sim.stage, slot, tag),
                        Err(failure) => self.sim.effects.report(failure),
                    }
                }
            }
        }
    }

    /// Tells of the contacts that have begun, earliest first, and then of those that have ended.
    pub fn deliver_changes(&mut self) {
        let mut changes = self.sim.physics.take_changes();
        for sides in changes.chunk_by_mut(Change::is_same_pair).filter(|sides| sides[0].impact.is_some()) {
            self.deliver_hit(sides);
        }
        self.sim.physics.drop_cancelled();
        for change in changes.iter().filter(|change| change.impact.is_none() || change.is_brief) {
            if self.sim.stage.is_under_way(change.contact.listener.slot) {
                self.tell(&change.contact, EventKind::Leave, Vec2::ZERO);
            }
        }
        self.sim.physics.recycle_changes(changes);
    }

    /// Both sides hear of a contact, whatever the first does about it. But an actor that an earlier
    /// contact has taken out of the game makes no further ones.
    fn deliver_hit(&mut self, sides: &mut [Change]) {
        let Contact { listener, other, .. } = sides[0].contact;
        let happens = self.sim.stage.is_present(listener.slot) && self.sim.stage.is_present(other.slot);
        for side in sides {
            match side.impact.filter(|_| happens) {
                Some(impact) => {
                    let Contact { listener, other, .. } = side.contact;
                    self.sim.physics.note_impact(&self.sim.stage, listener.slot, other.slot, impact.normal);
                    self.tell(&side.contact, EventKind::Hit, impact.normal);
                }
                None => {
                    side.is_brief = false;
                    self.sim.physics.cancel_contact(side.contact);
                }
            }
        }
    }

    fn tell(&mut self, contact: &Contact, kind: EventKind, normal: Vec2) {
        let (slot, scene) = (contact.listener.slot, self.sim.stage.scene.clone());
        let event = Event {
            other: contact.tiles.is_none().then_some(contact.other),
            normal: normal + Vec2::ZERO,
            ..Event::to(contact.listener, kind)
        };
        // A condition is looked at in the next tick, when `other` may be gone, so its tag is matched now.
        let (stage, physics) = (&self.sim.stage, &self.sim.physics);
        let heard: smallvec::SmallVec<[Option<Name>; 4]> =
            physics.condition_tags_of(stage, slot).filter(|&tag| contact_fits(stage, contact, tag)).collect();
        for tag in heard {
            self.sim.events.note(Event { name: tag.unwrap_or_default(), ..event });
        }
        let handlers = scene.handlers_of(self.sim.stage.actors.definition.get(slot));
        for handler in handlers.filter(|handler| handler.trigger.kind == kind) {
            self.sim.budget.begin_run();
            match self.evaluator().trigger_name(&handler.trigger, &Scope::of(slot)) {
                Ok(tag) if contact_fits(&self.sim.stage, contact, tag) => {
                    self.start_handler(&scene, slot, handler, &event)
                }
                Ok(_) => {}
                Err(failure) => self.sim.effects.report(failure),
            }
        }
    }
}
