//! Starts the scripts of the actors that have just come into the game.

use super::Runner;
use crate::scene::steps_at_first;
use crate::script::{ActorId, Code, Failure};
use crate::world::stage::{Slot, flag};

/// From so many copies of one section on, their steps are counted before any is begun.
const CROWD: usize = 1000;

impl Runner<'_> {
    pub fn start_scripts_of(&mut self, newborn: &[ActorId]) {
        let mut rest = newborn;
        while let Some(first) = rest.first() {
            let section = |id: &ActorId| self.sim.stage.actors.definition.get(id.slot);
            let (copies, after) =
                rest.split_at(rest.iter().take_while(|id| section(id) == section(first)).count());
            rest = after;
            if copies.len() >= CROWD
                && let Err(failure) = self.check_crowd(copies)
            {
                self.sim.effects.report(failure);
                continue;
            }
            for id in copies {
                if self.needs_its_script(id.slot) {
                    self.start_script(id.slot);
                }
            }
        }
    }

    /// `run` may have given it a script already, in a `start` handler or while it was inactive.
    fn needs_its_script(&self, slot: Slot) -> bool {
        !self.sim.stage.actors.is(slot, flag::DOOMED | flag::REPLACED) && !self.scripts.has_script(slot)
    }

    /// Fails if these copies alone would pass the limit on steps under way. To find that out by beginning millions of
    /// steps would take seconds.
    fn check_crowd(&self, copies: &[ActorId]) -> Result<(), Failure> {
        let (stage, code) = (&self.sim.stage, &self.sim.stage.scene.code);
        let Some(unit) = stage.definition(copies[0].slot).script else { return Ok(()) };
        let starting = copies.iter().filter(|id| self.needs_its_script(id.slot)).count();
        if starting as f64 * steps_at_first(code, unit) > Code::MOST_UNDER_WAY as f64 {
            return Err(Failure::too_many_steps().at(code.node(code.unit(unit).root()).span));
        }
        Ok(())
    }
}
