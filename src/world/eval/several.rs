//! A list where one actor is wanted. It means its nearest member, as a tag does.

use super::Evaluator;
use crate::script::{Failure, Value};
use crate::world::stage::Slot;
use crate::world::who::{Who, is_list_of_several};

impl Evaluator<'_> {
    /// The one whom a value means to `from`. In a list, `from` itself and those who are gone or inactive do not count.
    pub fn one_of_several(&mut self, from: Slot, who: &Value) -> Result<Who, Failure> {
        if !is_list_of_several(who) {
            return Who::of(who);
        }
        self.sim.budget.spend(who.items().len() / 4)?;
        let here = self.sim.stage.world_position(from);
        let (mut nearest, mut least) = (Who::Nobody, f64::INFINITY);
        for item in who.items() {
            let member = Who::of(item)?;
            let actor = self.sim.stage.find(&mut self.sim.budget, from, member)?;
            if actor.is_some_and(|slot| slot == from || !self.sim.stage.is_present(slot)) {
                continue;
            }
            let Some(apart) = self.whereabouts(from, member)?.map(|there| there - here) else { continue };
            if apart.dot(apart) < least {
                (nearest, least) = (member, apart.dot(apart));
            }
        }
        Ok(nearest)
    }
}
