//! The functions of expressions that ask the world, such as `count`, `distance` and `random`.

use super::Evaluator;
use super::scope::Scope;
use crate::math::Vec2;
use crate::scene::{Key, Target};
use crate::script::operators::members;
use crate::script::{ActorId, Button, Expr, Failure, Kind, Query, Value, spread};
use crate::source::Name;
use crate::world::physics::touching;
use crate::world::stage::{ROOT, Slot};
use crate::world::who::Who;

/// The distance to an actor that is not there.
const FAR: f64 = 1e9;

impl Evaluator<'_> {
    pub fn query(&mut self, query: Query, arguments: &[Expr], scope: &Scope<'_>) -> Result<Value, Failure> {
        match query {
            Query::Random => {
                let fraction = self.random_in(scope);
                self.with_values(arguments, scope, |_, ends| match ends {
                    [low, high] => Value::finite(low.number()? + (high.number()? - low.number()?) * fraction),
                    [high] => Value::finite(high.number()? * fraction),
                    _ => Ok(Value::Number(fraction)),
                })
            }
            Query::Pick => {
                let fraction = self.random_in(scope);
                let pick =
                    |choices: &[Value]| choices.get((choices.len() as f64 * fraction) as usize).cloned();
                if let [list] = arguments {
                    // One item is picked, so the rest of the list costs nothing.
                    return Ok(pick(spread(&[self.eval(list, scope)?])).unwrap_or_default());
                }
                self.with_values(arguments, scope, |_, values| Ok(pick(values).unwrap_or_default()))
            }
            Query::Shuffle => self.shuffle(&arguments[0], scope),
            Query::All => self.all(arguments, scope),
            Query::Distance | Query::Angle => {
                let who = Who::of(&self.eval(&arguments[0], scope)?)?;
                let (there, here) = (self.whereabouts(scope.me, who)?, self.settled_position(scope.me)?);
                Value::finite(match (query, there) {
                    (Query::Distance, _) => there.map_or(FAR, |there| (there - here).length()),
                    (_, Some(there)) => (self.sim.stage.to_parent(scope.me, there)
                        - self.sim.stage.actors.position.get(scope.me))
                    .angle(),
                    (_, None) => self.sim.stage.direction(scope.me).angle(),
                })
            }
            Query::Count => self.count(arguments, scope),
            Query::Nearest => {
                let tag = self.name_of(&arguments[0], scope)?;
                self.sim
                    .stage
                    .nearest(&mut self.sim.budget, scope.me, tag)
                    .map(|slot| self.sim.stage.actor_value(slot))
            }
            Query::At => self.at(arguments, scope),
            Query::Touching => {
                let tag = self.name_of(&arguments[0], scope)?;
                touching(&mut self.sim.stage, &self.sim.maps, &mut self.sim.budget, scope.me, tag)
            }
            Query::Sees => self.sees(&arguments[0], scope),
            Query::Ray => self.ray(arguments, scope),
            Query::Route => self.route(arguments, scope),
            Query::CellAt => self.cell_at(arguments, scope),
            Query::CellPosition => self.cell_position(arguments, scope),
            // The compiler has put the table in its place.
            Query::Table => Ok(Value::None),
            Query::Levels => self.eval(&arguments[0], scope),
            Query::Saved | Query::Peek => {
                let slot = arguments.first().map_or(Ok(Name::new("")), |slot| self.name_of(slot, scope))?;
                let saves = &self.sim.saves;
                Ok(if query == Query::Saved { Value::Flag(saves.has(slot)) } else { saves.peek(slot) })
            }
            Query::Buttons => {
                let action = self.name_of(&arguments[0], scope)?;
                let bound = self.sim.rebinding.buttons(action, &self.sim.stage.scene).cloned();
                let buttons = bound.unwrap_or_else(|| Vec::from_iter(Button::called(action)));
                Value::list(buttons.iter().map(|button| Value::Text(button.name().into())).collect())
            }
            Query::Phrase => self.phrase(arguments, scope),
            Query::Translate => self.eval(&arguments[0], scope).and_then(|value| self.translate(value)),
            Query::Held => {
                let action = self.name_of(&arguments[0], scope)?;
                Ok(Value::Flag(self.sim.hears(scope.owner) && self.sim.is_held(action)))
            }
        }
    }

    /// The next random number for an expression: from the scope's own stream if it has one, else the owner's.
    pub fn random_in(&mut self, scope: &Scope<'_>) -> f64 {
        let Some(rng) = scope.rng else { return self.sim.stage.random(scope.owner) };
        let mut stream = rng.get();
        let fraction = stream.fraction();
        rng.set(stream);
        fraction
    }

    /// The tag, action or message that an expression names. An actor stands for its name.
    pub(super) fn name_of(&mut self, expr: &Expr, scope: &Scope<'_>) -> Result<Name, Failure> {
        if let Some(Value::Text(text)) = expr.as_constant() {
            self.sim.budget.tally();
            return Ok(Name::new(text));
        }
        match self.eval(expr, scope)? {
            Value::Actor(id) => Ok(self.sim.stage.definition(id.slot).word.name),
            value => Ok(Name::new(Kind::Name.coerce(value)?.as_text().unwrap_or_default())),
        }
    }

    pub fn count(&mut self, arguments: &[Expr], scope: &Scope<'_>) -> Result<Value, Failure> {
        if let [tag] = arguments {
            let tag = self.name_of(tag, scope)?;
            return Ok(Value::Number(self.sim.stage.count_present(&mut self.sim.budget, tag)? as f64));
        }
        let mut count = 0_u32;
        self.members_where(arguments, scope, |_| count += 1)?;
        Ok(Value::Number(count.into()))
    }

    fn all(&mut self, arguments: &[Expr], scope: &Scope<'_>) -> Result<Value, Failure> {
        let mut actors = Vec::new();
        self.members_where(arguments, scope, |id| actors.push(Value::Actor(id)))?;
        self.sim.budget.spend(actors.len() / 4)?;
        Value::list(actors)
    }

    /// Every order is as likely as any other.
    fn shuffle(&mut self, list: &Expr, scope: &Scope<'_>) -> Result<Value, Failure> {
        let mut items = members(&self.eval(list, scope)?)?.into_owned();
        self.sim.budget.spend(items.len() / 2)?;
        for last in (1..items.len()).rev() {
            items.swap(last, ((last + 1) as f64 * self.random_in(scope)) as usize);
        }
        Value::list(items)
    }

    /// Where `who` is on the stage.
    pub fn whereabouts(&mut self, from: Slot, who: Who) -> Result<Option<Vec2>, Failure> {
        match who {
            Who::Point(point) => Ok(Some(point)),
            _ => match (self.sim.stage.find(&mut self.sim.budget, from, who)?, who) {
                (None, Who::Named(name)) if self.sim.stage.placed_as(name).is_none() => {
                    Ok(self.sim.maps.landmark(&self.sim.stage, name))
                }
                (found, _) => found.map(|slot| self.settled_position(slot)).transpose(),
            },
        }
    }

    /// An actor's place on the stage, once its `x` and `y` have their start values.
    pub(super) fn settled_position(&mut self, slot: Slot) -> Result<Vec2, Failure> {
        let mut next = slot;
        while next != ROOT && !self.variables.computing.is_empty() {
            self.compute_pending(next, Target::Key(Key::Position))?;
            next = self.sim.stage.actors.parent.get(next);
        }
        Ok(self.sim.stage.world_position(slot))
    }

    /// Goes through the present actors that have a tag and meet a condition, in which bare names are each one's own.
    fn members_where(
        &mut self,
        arguments: &[Expr],
        scope: &Scope<'_>,
        mut found: impl FnMut(ActorId),
    ) -> Result<(), Failure> {
        let tag = self.name_of(&arguments[0], scope)?;
        let slots = self.candidates(tag, arguments.get(1), scope)?;
        for &slot in slots.iter() {
            if !self.sim.stage.is_present(slot) {
                continue;
            }
            let id = self.sim.stage.actors.id(slot);
            if let Some(condition) = arguments.get(1) {
                self.sim.budget.spend(0)?;
                if !self.holds(condition, &Scope { me: slot, other: Some(id), ..*scope })? {
                    continue;
                }
            }
            found(id);
        }
        Ok(())
    }
}
