//! Starts new actors, delivers events and removes destroyed actors, until those cause no more of one another.
//!
//! None of the three happens at the moment that a script asks for it. They wait for this point, where no script is
//! being interpreted, so a script never finds its own actor gone or a handler running in the middle of it.

use super::World;
use super::events::Event;
use super::runner::Runner;
use super::stage::flag;
use crate::script::EventKind;

impl World {
    pub(super) fn run_pending(&mut self) {
        self.sim.budget.reset_rounds();
        while self.has_pending() && self.sim.budget.begin_round() {
            self.placements.place_replaced_cells(&mut Runner::new(
                &mut self.sim,
                &mut self.variables,
                &mut self.scripts,
            ));
            self.start_newborn();
            self.deliver_events();
            self.remove_doomed();
        }
        self.sim.budget.reset_rounds();
        self.sim.stage.reorder();
    }

    pub(super) fn has_pending(&self) -> bool {
        self.sim.events.are_waiting()
            || self.has_newborn()
            || !self.doomed().is_empty()
            || self.sim.maps.has_replaced_cells()
    }

    /// Runs `start` and the script, for zero time, of the actors that have not run before.
    fn start_newborn(&mut self) {
        let runner = &mut Runner::new(&mut self.sim, &mut self.variables, &mut self.scripts);
        let due = runner.sim.stage.take_newborn();
        for id in &due {
            self.placements.place_if_due(runner, id.slot);
        }
        for id in &due {
            runner.deliver(id.slot, &Event::to(*id, EventKind::Start));
        }
        runner.start_scripts_of(&due);
        runner.sim.stage.recycle_newborn(due);
    }

    /// Delivers the events raised so far. Those that their handlers raise wait for the next call.
    fn deliver_events(&mut self) {
        let count = self.sim.events.waiting();
        for at in 0..count {
            // A copy that was spawned before an event starts before it too.
            if self.has_newborn() {
                self.start_newborn();
            }
            let event = self.sim.events.deliver(at);
            self.runner().dispatch(&event);
        }
        self.sim.events.end_delivery(count);
    }

    /// Runs the `leave` and `destroy` handlers for the actors doomed so far, and removes them.
    fn remove_doomed(&mut self) {
        let count = self.doomed().len();
        if count == 0 {
            return;
        }
        self.sim.physics.leave_doomed(&self.sim.stage);
        self.runner().deliver_changes();
        for at in 0..count {
            if let Some(top) = self.actors.find(self.doomed()[at]) {
                self.runner().deliver_destroy(top);
            }
        }
        // Those who hear an actor's last message may still ask after it, as `other`.
        if self.sim.events.are_waiting() {
            self.start_newborn();
            self.deliver_events();
        }
        for at in 0..count {
            let Some(top) = self.actors.find(self.doomed()[at]) else { continue };
            let stage = &mut self.sim.stage;
            // What `for` has made is remembered by its list.
            if !stage.is_listed(top) {
                if !stage.actors.is(top, flag::SPAWNED) {
                    stage.note_lost(top);
                }
                self.persistence.note_gone(stage, top);
            }
            stage.remove_from_tree(top);
            self.runner().release(top);
        }
        self.sim.stage.forget_doomed(count);
    }
}
