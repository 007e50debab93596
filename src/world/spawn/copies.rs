//! Makes copies of actors while the game runs.

use super::Spawner;
use crate::scene::{DefId, Key, STAGE, Target};
use crate::script::{Expr, Failure, Kind, Spawn, Value};
use crate::world::eval::Scope;
use crate::world::stage::{ROOT, Slot, flag};
use crate::world::who::Who;

/// What making one actor costs, in steps. It is paid in fractions of a step so that a burst may be as large as a scene.
const COST_IN_FRACTIONS: usize = 4;

impl Spawner<'_> {
    /// Carries out a `spawn` step. The copies are there at once, and start at the end of the tick.
    /// Gives the last.
    pub fn spawn(&mut self, spawn: &Spawn, scope: &Scope<'_>) -> Result<Option<Slot>, Failure> {
        self.sim.budget.check_round()?;
        let definition = self.prototype(&spawn.prototype, scope)?;
        let count = spawn
            .count
            .as_ref()
            .map(|count| self.evaluator().number(count, Kind::Count, scope))
            .transpose()?;
        let parent = match &spawn.parent {
            Some(parent) => self.given_parent(parent, scope)?,
            None => self.sim.stage.sibling_parent(definition, scope.subject),
        };
        self.sim
            .stage
            .check_actor_limits(parent, self.least_of(definition, count.map_or(1, |count| count as usize)))?;
        let mut last = None;
        for burst in 0..count.map_or(1, |count| count as u32) {
            let index = count.map(|_| burst);
            let base = self.variables.stack().len();
            let outcome = self.spawn_one(
                spawn,
                definition,
                parent,
                index,
                &Scope { index: index.unwrap_or(scope.index), ..*scope },
            );
            self.variables.stack().truncate(base);
            last = Some(outcome?);
        }
        Ok(last)
    }

    fn spawn_one(
        &mut self,
        spawn: &Spawn,
        definition: DefId,
        parent: Slot,
        index: Option<u32>,
        scope: &Scope<'_>,
    ) -> Result<Slot, Failure> {
        self.sim.stage.check_actor_limits(parent, 1)?;
        self.sim.budget.check_chained_actors()?;
        let (base, before) = (self.variables.stack().len(), self.sim.stage.actors.len());
        for given in &spawn.overrides {
            let value = self.evaluator().eval(&given.value, scope)?;
            self.variables.stack().push(value);
        }
        let slot = self.make_copy(definition, parent, index);
        let mut outcome = Ok(());
        for (at, given) in spawn.overrides.iter().enumerate() {
            let target = match given.key {
                _ if let Some(text) = &given.slot => {
                    self.sim.make_slot(slot, given.name, text);
                    Target::Wear(given.name)
                }
                Some(key) if self.sim.stage.definition(slot).var(given.name).is_none() => {
                    Target::Key(key.into())
                }
                _ => Target::Var(given.name),
            };
            let (value, span) = (std::mem::take(&mut self.variables.stack()[base + at]), given.value.span);
            outcome = outcome.and_then(|()| {
                self.evaluator().write(slot, target, value, span).map_err(|failure| failure.at(span))
            });
            self.sim.stage.actors.overrides.at_mut(slot).push(target);
        }
        // The stage stands nowhere, so what it spawns starts at the prototype's own place.
        let stands = spawn.parent.is_none() && scope.subject != ROOT;
        self.complete_copy(slot, stands.then(|| self.sim.stage.world_position(scope.subject)));
        self.sim.budget.note_spawned(self.sim.stage.actors.len() - before);
        (0..COST_IN_FRACTIONS * (self.sim.stage.actors.len() - before)).for_each(|_| self.sim.budget.tally());
        outcome.and_then(|()| self.sim.budget.spend(0)).map(|()| slot)
    }

    /// An active copy with the next `#n`. [`Self::complete_copy`] must follow, after any overrides.
    pub fn make_copy(&mut self, definition: DefId, parent: Slot, index: Option<u32>) -> Slot {
        let copy = self.sim.stage.take_copy_number(definition);
        let slot = self.make(definition, parent, copy, index.unwrap_or(copy));
        self.sim.stage.actors.mark(slot, flag::SPAWNED, true);
        self.sim.stage.actors.mark(slot, flag::INACTIVE, false);
        slot
    }

    /// Gives a copy its children and computed keys, and puts it at a point of the stage but for a given `x` or `y`.
    fn complete_copy(&mut self, slot: Slot, at: Option<crate::math::Vec2>) {
        self.populate(slot);
        self.sim.stage.refresh(&mut self.sim.budget, slot);
        if let Some(at) = at {
            // Its declared place comes first, so that working it out later does not shift it.
            _ = self.evaluator().compute_pending(slot, Target::Key(Key::Position));
            let is_given = |axis: Key| {
                self.sim.stage.actors.overrides.at(slot).iter().any(|given| given.overlaps(Target::Key(axis)))
            };
            let (given, mut at) =
                (self.sim.stage.actors.position.get(slot), self.sim.stage.to_parent(slot, at));
            if is_given(Key::X) {
                at.x = given.x;
            }
            if is_given(Key::Y) {
                at.y = given.y;
            }
            self.sim.stage.actors.position.set(slot, if at.is_finite() { at } else { given });
        }
        let spent = self.sim.budget.suspend_run();
        self.start_lists(slot);
        self.evaluator().compute_subtree(slot);
        self.sim.budget.resume_run(spent);
    }

    fn prototype(&mut self, expr: &Expr, scope: &Scope<'_>) -> Result<DefId, Failure> {
        let value = self.evaluator().eval(expr, scope)?;
        let found = match &value {
            Value::Actor(id) => Some(self.sim.stage.actors.definition.get(id.slot)),
            Value::Text(path) => {
                self.sim.stage.scene.resolve(self.sim.stage.actors.definition.get(scope.owner), path)
            }
            _ => None,
        };
        let help = "name a section of this scene, such as `bullet` or `ship.bullet`";
        found
            .filter(|&found| found != STAGE)
            .ok_or_else(|| Failure::expected("an actor to copy", &value, help).at(expr.span))
    }

    fn given_parent(&mut self, expr: &Expr, scope: &Scope<'_>) -> Result<Slot, Failure> {
        let who = self.evaluator().eval(expr, scope)?;
        let who =
            self.evaluator().one_of_several(scope.owner, &who).map_err(|failure| failure.at(expr.span))?;
        let named = if let Who::Named(name) = who {
            self.sim.stage.only(scope.owner, name).filter(|&slot| self.sim.stage.is_present(slot))
        } else {
            None
        };
        named
            .or(self.sim.stage.find(&mut self.sim.budget, scope.owner, who)?)
            .ok_or_else(|| Failure::absent().at(expr.span))
    }
}
