//! One tick, phase by phase.

use super::budget::MOST_ROUNDS;
use super::{Input, World, flag};
use crate::math::Vec2;

impl World {
    /// Lets one tick pass with this input.
    pub fn step(&mut self, input: &Input) {
        self.begin_tick(input);
        self.sweep_motions();
        self.run_scripts();
        self.events.forget();
        self.timed(Self::begin_physics);
        self.apply_velocities();
        self.forget_rebounds();
        self.settle_steps();
        self.timed(Self::collide);
        self.poll_triggers();
        self.conclude_tick();
    }

    fn begin_tick(&mut self, input: &Input) {
        self.tick += 1;
        self.input = input.after(&self.input);
        self.budget.begin_tick();
        self.events.begin_tick();
        self.actors.moved.written_mut().fill(Vec2::ZERO);
        self.actors
            .flags
            .written_mut()
            .iter_mut()
            .for_each(|flags| *flags &= !(flag::STEERED | flag::REPLACED | flag::SWITCHED));
    }

    /// Moves each actor by its velocity, and lets its direction follow all that has moved it.
    fn apply_velocities(&mut self) {
        let tick = 1.0 / self.scene.rate;
        for slot in 0..self.actors.velocity.written().len() as u32 {
            let velocity = self.actors.velocity.get(slot);
            if velocity != Vec2::ZERO
                && self.actors.is(slot, flag::RUNNING)
                && self.actors.is(slot, flag::STARTED)
                && let Err(failure) = self.displace(slot, velocity * tick)
            {
                self.actors.velocity.reset(slot);
                self.report(failure.at(self.definition(slot).word.span));
            }
        }
        let actors = &mut self.actors;
        if let Some(last) = actors.moved.written().len().checked_sub(1) {
            actors.direction.at_mut(last as u32);
        }
        let movers = actors.moved.written().iter().zip(actors.flags.written());
        for (direction, (&moved, &flags)) in actors.direction.written_mut().iter_mut().zip(movers) {
            let follows = (moved.x != 0.0) | (moved.y != 0.0) && flags & flag::STEERED == 0;
            *direction = if follows { moved } else { *direction };
        }
    }

    /// Events, spawns and removals, until they cause no more; then the live keys.
    pub(super) fn conclude_tick(&mut self) {
        self.work_off();
        if self.tick == 0 {
            self.poll_triggers();
            self.work_off();
        }
        self.face_directions();
        self.animate();
        self.work_off();
        self.update_live();
        self.work_off();
        self.face_directions();
        self.aim_camera();
    }

    pub(super) fn work_off(&mut self) {
        self.budget.round = 0;
        // Past the limit nothing more is spawned or sent; a longer chain of removals goes on in the next tick.
        while (self.events.are_waiting() || !self.newborn.is_empty() || !self.doomed.is_empty())
            && self.budget.round <= 2 * MOST_ROUNDS
        {
            self.budget.round += 1;
            self.start_newborn();
            self.deliver_events();
            self.remove_doomed();
        }
        self.budget.round = 0;
        self.reorder();
    }
}
