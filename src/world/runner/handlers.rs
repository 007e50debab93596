//! Starts the handlers that an event is for, and gives time to those under way.

use super::Runner;
use super::frames::Run;
use crate::scene::{Handler, Scene};
use crate::script::{ActorId, EventKind, Failure};
use crate::world::eval::{Occasion, Scope};
use crate::world::events::Event;
use crate::world::stage::{NONE, Slot, flag};

/// The most handlers that one actor has under way.
const MOST_RUNS: usize = 1000;

impl Runner<'_> {
    /// Delivers an event to its actor, or to everyone in tree order.
    pub fn dispatch(&mut self, event: &Event) {
        if event.kind == EventKind::Message && self.sim.budget.is_flooded() {
            return;
        }
        if let Some(id) = event.actor {
            return self.deliver_if_running(id, event);
        }
        let mut listeners = std::mem::take(&mut self.scripts.listeners);
        self.sim.stage.find_listeners(event.name, &mut listeners);
        for &(_, id) in &listeners {
            self.deliver_if_running(id, event);
        }
        listeners.clear();
        self.scripts.listeners = listeners;
    }

    /// Delivers `destroy` to each actor of a subtree that has started and has not had it.
    pub fn deliver_destroy(&mut self, top: Slot) {
        let mut next = Some(top);
        while let Some(slot) = next {
            if self.sim.stage.actors.is(slot, flag::STARTED) {
                self.sim.stage.actors.mark(slot, flag::STARTED, false);
                self.deliver(slot, &Event::to(self.sim.stage.actors.id(slot), EventKind::Destroy));
            }
            next = self.sim.stage.actors.after(slot, top);
        }
    }

    fn deliver_if_running(&mut self, id: ActorId, event: &Event) {
        let actors = &self.sim.stage.actors;
        if let Some(slot) = actors.find(id)
            && actors.is(slot, flag::RUNNING)
        {
            self.deliver(slot, event);
        }
    }

    /// Starts each of an actor's handlers that an event is for.
    pub fn deliver(&mut self, slot: Slot, event: &Event) {
        let definition = self.sim.stage.actors.definition.get(slot);
        if !self.sim.stage.scene.handlers_of(definition).any(|handler| handler.trigger.kind == event.kind) {
            return;
        }
        let scene = self.sim.stage.scene.clone();
        for handler in scene.handlers_of(definition).filter(|handler| handler.trigger.kind == event.kind) {
            self.sim.budget.begin_run();
            match self.evaluator().trigger_name(&handler.trigger, &Scope::of(slot)) {
                Ok(name) if event.fits(name) => self.start_handler(&scene, slot, handler, event),
                Ok(_) => {}
                Err(failure) => self.sim.effects.report(failure),
            }
        }
    }

    pub(super) fn resume_runs(&mut self, scene: &Scene, slot: Slot, ticks: f64) {
        if self.scripts.runs.at(slot).is_empty() {
            return;
        }
        for at in 0..self.scripts.runs.at(slot).len() {
            let frame = self.scripts.runs.at(slot)[at].frame;
            self.sim.budget.begin_run();
            let (frame, _) = self.perform(scene, slot, false, |interpreter, place| {
                interpreter.resume_root(frame, place, ticks)
            });
            self.scripts.runs.at_mut(slot)[at].frame = frame;
            self.hand_over(scene, NONE, 0.0);
        }
        self.scripts.runs.at_mut(slot).retain(|run| run.frame != NONE);
    }

    /// Starts a run of a handler: its commands happen now, and it begins to move in the next tick.
    pub fn start_handler(&mut self, scene: &Scene, slot: Slot, handler: &Handler, event: &Event) {
        let root = scene.code.unit(handler.unit).root();
        if self.scripts.runs.at(slot).len() >= MOST_RUNS {
            let message = format!(
                "`{}` has reached the limit of {MOST_RUNS} handlers under way",
                self.sim.stage.path(slot)
            );
            let help = "each event starts a run of its own; see that this one ends, or use `run(…)`";
            return self.sim.effects.report(Failure::new(message, help).at(scene.code.node(root).span));
        }
        self.sim.budget.begin_run();
        let locals = self.scripts.locals.open(NONE, 0, 0);
        self.scripts
            .locals
            .set_occasion(locals, Occasion { index: NONE, other: event.other, normal: event.normal });
        let (frame, _) = self
            .perform(scene, slot, false, |interpreter, place| interpreter.begin_root(root, locals, place));
        if frame != NONE {
            self.scripts.runs.at_mut(slot).push(Run { handler: handler.id, frame });
        }
        self.hand_over(scene, NONE, 0.0);
    }
}
