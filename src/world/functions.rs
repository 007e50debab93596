//! The functions of expressions that ask the world, such as `count`, `distance` and `random`.

use super::eval::Scope;
use super::query::SCANNED_PER_STEP;
use super::{ROOT, Slot, Who, World};
use crate::math::Vec2;
use crate::script::{Expr, Failure, Kind, Query, Value, spread};
use crate::source::Name;

/// The distance to an actor that is not there.
const FAR: f64 = 1e9;

impl World {
    pub(super) fn query(
        &mut self,
        query: Query,
        arguments: &[Expr],
        scope: &Scope<'_>,
    ) -> Result<Value, Failure> {
        match query {
            Query::Random => {
                let fraction = self.draw(scope);
                self.with_values(arguments, scope, |_, ends| match ends {
                    [low, high] => Value::finite(low.number()? + (high.number()? - low.number()?) * fraction),
                    [high] => Value::finite(high.number()? * fraction),
                    _ => Ok(Value::Number(fraction)),
                })
            }
            Query::Pick => {
                let fraction = self.draw(scope);
                let pick =
                    |choices: &[Value]| choices.get((choices.len() as f64 * fraction) as usize).cloned();
                self.with_values(arguments, scope, |_, values| Ok(pick(spread(values)).unwrap_or_default()))
            }
            Query::Distance | Query::Angle => {
                let who = Who::of(&self.eval(&arguments[0], scope)?)?;
                let (there, here) = (self.whereabouts(scope.me, who)?, self.settled_position(scope.me)?);
                Value::finite(match (query, there) {
                    (Query::Distance, _) => there.map_or(FAR, |there| (there - here).length()),
                    (_, Some(there)) => {
                        (self.to_parent(scope.me, there) - self.actors.position.get(scope.me)).angle()
                    }
                    (_, None) => self.direction(scope.me).angle(),
                })
            }
            Query::Count => self.count(arguments, scope),
            Query::Nearest => {
                let tag = self.name_of(&arguments[0], scope)?;
                self.nearest(scope.me, tag).map(|slot| self.actor_value(slot))
            }
            Query::At => self.at(arguments, scope),
            Query::Touching => {
                let tag = self.name_of(&arguments[0], scope)?;
                self.touching(scope.me, tag)
            }
            Query::Saved => {
                let slot = arguments.first().map_or(Ok(Name::new("")), |slot| self.name_of(slot, scope))?;
                Ok(Value::Flag(self.journey.saved.contains(&slot)))
            }
            Query::Held => {
                let action = self.name_of(&arguments[0], scope)?;
                Ok(Value::Flag(self.is_held(action)))
            }
        }
    }

    pub(super) fn draw(&mut self, scope: &Scope<'_>) -> f64 {
        let Some(dice) = scope.dice else { return self.random(scope.owner) };
        let mut stream = dice.get();
        let fraction = stream.fraction();
        dice.set(stream);
        fraction
    }

    /// The tag, action or message that an expression names. An actor stands for its name.
    pub(super) fn name_of(&mut self, expr: &Expr, scope: &Scope<'_>) -> Result<Name, Failure> {
        match self.eval(expr, scope)? {
            Value::Actor(id) => Ok(self.definition(id.slot).word.name),
            value => Ok(Name::new(Kind::Name.coerce(value)?.as_text().unwrap_or_default())),
        }
    }

    fn count(&mut self, arguments: &[Expr], scope: &Scope<'_>) -> Result<Value, Failure> {
        let tag = self.name_of(&arguments[0], scope)?;
        self.with_tagged(tag, |world, slots| {
            let mut count = 0.0;
            for &slot in slots {
                let counts = match arguments.get(1) {
                    _ if !world.is_present(slot) => false,
                    Some(condition) => {
                        world.budget.spend(0)?;
                        world.holds(
                            condition,
                            &Scope { me: slot, other: Some(world.actors.id(slot)), ..*scope },
                        )?
                    }
                    None => true,
                };
                count += f64::from(u8::from(counts));
            }
            Ok(Value::Number(count))
        })
    }

    /// The point is in the coordinates of the asker's own `x` and `y`. The last in tree order wins.
    fn at(&mut self, arguments: &[Expr], scope: &Scope<'_>) -> Result<Value, Failure> {
        let point = self
            .with_values(&arguments[..2], scope, |_, xy| Ok(Vec2::new(xy[0].number()?, xy[1].number()?)))?;
        let point = self.parent_transform(scope.me).point(point);
        let is_there = |world: &Self, slot: Slot| {
            slot != scope.me && slot != ROOT && world.is_present(slot) && world.covers(slot, point)
        };
        let find = |world: &Self, slots: &[Slot]| {
            world.actor_value(slots.iter().copied().rev().find(|&slot| is_there(world, slot)))
        };
        let tag = arguments.get(2).map(|tag| self.name_of(tag, scope)).transpose()?;
        let actor = match tag {
            Some(tag) => self.with_tagged(tag, |world, slots| Ok(find(world, slots))),
            None => {
                self.budget.spend(self.actors.len() / SCANNED_PER_STEP).map(|()| match self.is_reordered {
                    true => find(self, &self.order),
                    false => self
                        .actor_value(self.actors.subtree(ROOT).filter(|&slot| is_there(self, slot)).last()),
                })
            }
        }?;
        Ok(if actor == Value::None { self.tile_at(point, tag) } else { actor })
    }
}
