//! `sees`, `ray` and `route`.

use super::Evaluator;
use super::scope::Scope;
use crate::math::Vec2;
use crate::script::{Expr, Failure, Value};
use crate::world::physics::{Line, Struck, route};
use crate::world::stage::{ROOT, Slot};
use crate::world::who::Who;

/// A point of the stage, and the actor that it is the place of.
type End = (Vec2, Option<Slot>);

impl Evaluator<'_> {
    pub(super) fn sees(&mut self, who: &Expr, scope: &Scope<'_>) -> Result<Value, Failure> {
        let who = Who::of(&self.eval(who, scope)?)?;
        let Some((to, target)) = self.place_of(who, scope.me)? else { return Ok(Value::Flag(false)) };
        let line =
            Line { from: self.settled_position(scope.me)?, to, ignored: [self.figure(scope.me), target] };
        let sim = &mut *self.sim;
        line.is_clear(&mut sim.stage, &sim.maps, &mut sim.budget).map(Value::Flag)
    }

    pub(super) fn ray(&mut self, arguments: &[Expr], scope: &Scope<'_>) -> Result<Value, Failure> {
        let (Some((from, source)), Some((to, _))) =
            (self.end(&arguments[0], scope)?, self.end(&arguments[1], scope)?)
        else {
            return Ok(Value::None);
        };
        let tag = arguments.get(2).map(|tag| self.name_of(tag, scope)).transpose()?;
        // A ray from another actor may well be aimed at the one that asks.
        let line = Line { from, to, ignored: [self.figure(source.unwrap_or(scope.me)), None] };
        let sim = &mut *self.sim;
        let Some(Struck { actor, position, normal }) =
            line.first_struck(&mut sim.stage, &sim.maps, &mut sim.budget, tag)?
        else {
            return Ok(Value::None);
        };
        let fields = [
            ("actor", sim.stage.actor_value(actor)),
            ("position", Value::vector(position)?),
            ("normal", Value::vector(normal)?),
        ];
        Value::record(fields.into_iter().map(|(name, value)| (name.into(), value)))
    }

    pub(super) fn route(&mut self, arguments: &[Expr], scope: &Scope<'_>) -> Result<Value, Failure> {
        let (Some((from, walker)), Some(goal)) =
            (self.end(&arguments[0], scope)?, self.end(&arguments[1], scope)?)
        else {
            return Value::list(Vec::new());
        };
        let is_own_place = from == self.settled_position(scope.me)?;
        let walker = walker.or(is_own_place.then_some(scope.me)).and_then(|slot| self.figure(slot));
        let sim = &mut *self.sim;
        let places = route(&mut sim.stage, &sim.maps, &mut sim.budget, (from, walker), goal)?;
        Value::list(places.into_iter().map(Value::vector).collect::<Result<_, _>>()?)
    }

    /// Where an argument says a line begins or ends. The asker's own name means itself.
    pub(super) fn end(&mut self, expr: &Expr, scope: &Scope<'_>) -> Result<Option<End>, Failure> {
        match Who::of(&self.eval(expr, scope)?)? {
            Who::Named(name) if self.sim.stage.named(scope.me, name) == Some(scope.me) => {
                Ok(Some((self.settled_position(scope.me)?, Some(scope.me))))
            }
            who => self.place_of(who, scope.me),
        }
    }

    fn place_of(&mut self, who: Who, asker: Slot) -> Result<Option<End>, Failure> {
        match self.sim.stage.find(&mut self.sim.budget, asker, who)? {
            Some(slot) => Ok(Some((self.settled_position(slot)?, Some(slot).filter(|&slot| slot != ROOT)))),
            None => Ok(self.whereabouts(asker, who)?.map(|point| (point, None))),
        }
    }

    /// An actor whose own parts are not in its way. The stage and a plain group may hold the walls themselves.
    fn figure(&self, slot: Slot) -> Option<Slot> {
        (slot != ROOT && self.sim.stage.hitbox(slot).is_some()).then_some(slot)
    }
}
