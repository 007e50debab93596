//! `at`, and the actors that `count` and `all` need look at.
//!
//! A condition such as `distance(self) < 50` can hold only near one point. Where the point and the distance are the
//! same for every actor that is tested, the spatial index gives those near it, and the condition is then tested on
//! them just as it would have been on all.

use super::Evaluator;
use super::scope::Scope;
use crate::math::{Rect, Vec2};
use crate::scene::{Key, Target};
use crate::script::{Expr, Failure, Form, Query, Special, Value};
use crate::source::Name;
use crate::syntax::grammar::Binary;
use crate::world::stage::{Members, Slot, Sought, Spot, Tagged};
use crate::world::who::Who;

/// A greater distance may be meant to take in the billion that stands for nobody.
const FURTHEST: f64 = 1e8;

/// The `who` and the limit of a `distance(who) < limit` that must hold for a condition to.
fn distance_limit(condition: &Expr) -> Option<(&Expr, &Expr)> {
    let Form::Binary(operator, sides) = &condition.form else { return None };
    let [left, right] = &**sides;
    match (operator, &left.form, &right.form) {
        (Binary::Less | Binary::LessOrEqual, Form::Query(Query::Distance, who), _) => {
            Some((who.first()?, right))
        }
        (Binary::Greater | Binary::GreaterOrEqual, _, Form::Query(Query::Distance, who)) => {
            Some((who.first()?, left))
        }
        (Binary::And, ..) => {
            distance_limit(left).or_else(|| distance_limit(right).filter(|_| only_reads(left)))
        }
        _ => None,
    }
}

/// Whether it can be left out unnoticed, which a `random` cannot.
fn only_reads(expr: &Expr) -> bool {
    let is_harmless = match expr.form {
        Form::Query(query, _) => {
            matches!(query, Query::Distance | Query::Angle | Query::Touching | Query::Sees)
        }
        Form::Constant(_)
        | Form::Local(_)
        | Form::Parameter(_)
        | Form::Var(..)
        | Form::Global(_)
        | Form::Actor(_) => true,
        Form::Key(_)
        | Form::Special(_)
        | Form::Field(..)
        | Form::Unary(..)
        | Form::Binary(..)
        | Form::Pure(..) => true,
        _ => false,
    };
    is_harmless && expr.parts().into_iter().all(only_reads)
}

impl Evaluator<'_> {
    /// The point is in the coordinates of the asker's own `x` and `y`. Of the actors there, the one that is drawn
    /// in front wins. One that is `fixed` or has a `parallax` is looked for where the screen shows that point.
    pub fn at(&mut self, arguments: &[Expr], scope: &Scope<'_>) -> Result<Value, Failure> {
        let point = self
            .with_values(&arguments[..2], scope, |_, xy| Ok(Vec2::new(xy[0].number()?, xy[1].number()?)))?;
        let point = self.sim.stage.parent_transform(scope.me).point(point);
        let tag = arguments.get(2).map(|tag| self.name_of(tag, scope)).transpose()?;
        let sim = &mut *self.sim;
        let members = sim.stage.members(&mut sim.budget, Sought::from(tag))?;
        let (stage, camera) = (&sim.stage, &sim.camera);
        let own_plane = camera.plane(stage, scope.me);
        let point_for = |slot: Slot| match camera.plane(stage, slot) {
            plane if plane.is_none() || plane == own_plane => point,
            plane => {
                let (from, to) = (camera.screen_of(stage, own_plane), camera.screen_of(stage, plane));
                to.min + (point - from.min) * (to.size().x / from.size().x)
            }
        };
        let is_there = |slot: Slot| slot != scope.me && stage.covers(slot, point_for(slot));
        let found =
            stage.find_all_near(&mut sim.budget, &members, &Rect::new(point, Vec2::ZERO), is_there)?;
        let in_front =
            |earlier: Slot, later: Slot| if stage.is_behind(later, earlier) { earlier } else { later };
        Ok(match found.into_iter().reduce(in_front) {
            Some(slot) => stage.actor_value(Some(slot)),
            None => sim.maps.tile_at(stage, point, tag),
        })
    }

    /// Some of the actors with a tag, in tree order, among which are all that are present and meet a condition.
    pub fn candidates(
        &mut self,
        tag: Name,
        condition: Option<&Expr>,
        scope: &Scope<'_>,
    ) -> Result<Tagged, Failure> {
        if let Some((who, limit)) = condition.and_then(distance_limit)
            && self.settle_all(tag)?
        {
            let members = self.sim.stage.spots(&mut self.sim.budget, Sought::Tag(tag))?;
            if let Some((centre, radius)) = self.circle(who, limit, &members, scope) {
                let sim = &mut *self.sim;
                // A start value that was worked out on the way may have moved someone.
                let members = sim.stage.spots(&mut sim.budget, Sought::Tag(tag))?;
                let (stage, area) = (&sim.stage, Rect::new(centre, Vec2::ZERO).grown(radius));
                let is_near = |slot: Slot| (stage.world_position(slot) - centre).length() <= radius;
                return Ok(Tagged::new(
                    stage.find_all_near(&mut sim.budget, &members, &area, is_near)?.into_vec(),
                ));
            }
        }
        self.sim.stage.tagged(&mut self.sim.budget, tag)
    }

    /// While start values are worked out, asking for an actor's distance is what gives it its place. So all with the
    /// tag are given theirs first. Says whether they have them, which they cannot while one of those is the question.
    fn settle_all(&mut self, tag: Name) -> Result<bool, Failure> {
        let computing = &self.variables.computing;
        if computing.iter().any(|(_, target)| target.overlaps(Target::Key(Key::Position))) {
            return Ok(false);
        }
        if computing.is_empty() || self.sim.stage.is_settled(tag) {
            return Ok(true);
        }
        for &slot in self.sim.stage.tagged(&mut self.sim.budget, tag)?.iter() {
            if self.sim.stage.is_present(slot) {
                self.settled_position(slot)?;
            }
        }
        self.sim.stage.note_settled(tag);
        Ok(true)
    }

    /// The centre and radius that `distance(who) < limit` stands for, if those are the same for every member.
    fn circle(
        &mut self,
        who: &Expr,
        limit: &Expr,
        members: &Members<Spot>,
        scope: &Scope<'_>,
    ) -> Option<(Vec2, f64)> {
        if !self.is_same_for_all(who, members, scope) || !self.is_same_for_all(limit, members, scope) {
            return None;
        }
        let scope = Scope { me: scope.owner, ..*scope };
        let radius = self.eval(limit, &scope).ok()?.as_number().filter(|&radius| radius < FURTHEST)?;
        let centre = match Who::of(&self.eval(who, &scope).ok()?).ok()? {
            Who::Point(point) => point,
            Who::Actor(id) => self.settled_position(self.sim.stage.actors.find(id)?).ok()?,
            Who::Named(name) => {
                let slot = self.only_one_called(name)?;
                self.settled_position(slot).ok()?
            }
            Who::Nobody => return None,
        };
        // Numbers that are nearly equal compare as equal.
        centre.is_finite().then_some((centre, radius.max(0.0) * (1.0 + 1e-6) + 1e-6))
    }

    fn is_same_for_all(&mut self, expr: &Expr, members: &Members<Spot>, scope: &Scope<'_>) -> bool {
        match &expr.form {
            Form::Constant(_) | Form::Local(_) | Form::Parameter(_) | Form::Global(_) => true,
            Form::Special(special) => matches!(special, Special::Own | Special::Stage | Special::Time),
            Form::Actor(name) => self.only_one_called(*name).is_some(),
            Form::Var(name, _) if self.sim.stage.may_have_var(members, *name) => false,
            Form::Var(name, otherwise) => {
                self.sim.stage.definition(scope.owner).var(*name).is_some()
                    || otherwise
                        .as_ref()
                        .is_some_and(|otherwise| self.is_same_for_all(otherwise, members, scope))
            }
            Form::Field(..) | Form::Unary(..) | Form::Binary(..) | Form::Tuple(_) | Form::Pure(..) => {
                expr.parts().into_iter().all(|part| self.is_same_for_all(part, members, scope))
            }
            _ => false,
        }
    }

    /// The actor that a name means to everyone, since no other has it.
    fn only_one_called(&mut self, name: Name) -> Option<Slot> {
        let &[slot] = self.sim.stage.tagged(&mut self.sim.budget, name).ok()?.as_slice() else { return None };
        self.sim.stage.is_present(slot).then_some(slot)
    }
}
