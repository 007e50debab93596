//! Evaluates expressions.

use super::Evaluator;
use super::scope::Scope;
use super::settled::Source;
use crate::scene::Target;
use crate::script::operators::unary;
use crate::script::program::Operation;
use crate::script::{Expr, Failure, Field, Form, Kind, MOST_ITEMS, Special, Value};
use crate::source::Name;
use crate::syntax::grammar::Binary;
use crate::world::stage::{NONE, ROOT, Slot, flag};

impl Evaluator<'_> {
    /// An expression as a number of this kind.
    pub fn number(&mut self, expr: &Expr, kind: Kind, scope: &Scope<'_>) -> Result<f64, Failure> {
        kind.coerce(self.eval(expr, scope)?)
            .and_then(|value| value.number())
            .map_err(|failure| failure.at(expr.span))
    }

    pub fn eval(&mut self, expr: &Expr, scope: &Scope<'_>) -> Result<Value, Failure> {
        match self.evaluate(expr, scope) {
            Ok(Value::Actor(id)) if self.sim.stage.actors.find(id).is_none() => Ok(Value::None),
            Ok(value) => Ok(value),
            Err(failure) => Err(failure.at(expr.span)),
        }
    }

    /// Whether a condition holds. One that asks after an actor which is gone does not.
    pub fn holds(&mut self, condition: &Expr, scope: &Scope<'_>) -> Result<bool, Failure> {
        match self.eval(condition, scope) {
            Err(failure) if failure.is_absent() => Ok(false),
            outcome => Ok(outcome?.is_true()),
        }
    }

    fn evaluate(&mut self, expr: &Expr, scope: &Scope<'_>) -> Result<Value, Failure> {
        self.sim.budget.tally();
        match &expr.form {
            Form::Constant(value) => Ok(value.clone()),
            Form::Invalid => Ok(Value::None),
            Form::Parameter(at) => Ok(self.locals.parameter(scope.locals, *at)),
            Form::Local(slot) => Ok(self.variables.machines.visible.get(*slot).cloned().unwrap_or_default()),
            Form::Var(name, otherwise) => {
                match (self.var_holder(*name, otherwise.is_some(), scope.me, scope), otherwise) {
                    (Some(slot), _) => self.read(slot, Target::Var(*name)),
                    (None, Some(otherwise)) => self.evaluate(otherwise, scope),
                    (None, None) => Err(self.sim.stage.no_such_member(scope.me)),
                }
            }
            Form::Global(name) => self.global(*name),
            Form::Actor(name) => {
                self.variables.settled.note_read(Source::Tree);
                Ok(self.sim.stage.actor_value(self.sim.stage.named(scope.me, *name)))
            }
            Form::Key(key) => self.read(scope.me, Target::Key((*key).into())),
            Form::Special(special) => self.special(*special, scope.me, scope),
            Form::Field(whole, field) => {
                let whole = self.eval(whole, scope)?;
                self.field_of(&whole, field, scope)
            }
            Form::Worn(wearer, name, _) => {
                let wearer = self.wearer(wearer.as_deref(), scope.me, scope)?;
                self.read(wearer, Target::Wear(*name))
            }
            Form::Index(parts) => {
                let (whole, index) = (self.eval(&parts[0], scope)?, self.eval(&parts[1], scope)?);
                self.item_of(&whole, &index)
            }
            Form::Tuple(parts) => self.combine(&Operation::Tuple, parts, scope),
            Form::List(parts) => self.combine(&Operation::List, parts, scope),
            Form::Record(keys, parts) => self.combine(&Operation::Record(keys.clone()), parts, scope),
            Form::Data(function, parts) => self.combine(&Operation::Data(*function), parts, scope),
            Form::Block(block) => self.block(block, expr, scope),
            Form::Text(parts) => self.with_text(parts, scope, |_, text| Value::text(text)),
            Form::Unary(operator, operand) => unary(*operator, &self.eval(operand, scope)?),
            Form::Binary(operator, parts) | Form::Update(operator, parts) => {
                self.operate(*operator, parts, scope)
            }
            Form::If(parts) => {
                let branch = if self.eval(&parts[0], scope)?.is_true() { 1 } else { 2 };
                self.eval(&parts[branch], scope)
            }
            Form::Pure(function, parts) => self.with_values(parts, scope, |_, values| function(values)),
            Form::Query(query, arguments) => {
                self.variables.settled.lose_track();
                self.query(*query, arguments, scope)
            }
            Form::Event(trigger) => {
                self.variables.settled.lose_track();
                self.has_happened(trigger, scope).map(Value::Flag)
            }
        }
    }

    fn operate(&mut self, operator: Binary, parts: &[Expr; 2], scope: &Scope<'_>) -> Result<Value, Failure> {
        let left = self.eval(&parts[0], scope)?;
        if matches!(operator, Binary::And | Binary::Or) && left.is_true() == (operator == Binary::Or) {
            return Ok(Value::Flag(left.is_true()));
        }
        let right = self.eval(&parts[1], scope)?;
        self.binary(operator, Some(parts), &left, &right)
    }

    /// Evaluates several expressions without allocating.
    pub(super) fn with_values<T>(
        &mut self,
        parts: &[Expr],
        scope: &Scope<'_>,
        then: impl FnOnce(&Self, &[Value]) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let base = self.variables.stack.len();
        let mut push_all = || {
            for part in parts {
                let value = self.eval(part, scope)?;
                self.sim.budget.spend(value.weight() / 4)?;
                self.variables.stack.push(value);
            }
            Ok(())
        };
        let outcome = push_all().and_then(|()| then(self, &self.variables.stack[base..]));
        self.variables.stack.truncate(base);
        outcome
    }

    /// Writes several expressions out one after another, without allocating.
    pub(super) fn with_text<T>(
        &mut self,
        parts: &[Expr],
        scope: &Scope<'_>,
        then: impl FnOnce(&Self, &str) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let mut text = std::mem::take(&mut self.variables.scratch);
        text.clear();
        let outcome = self.with_values(parts, scope, |evaluator, values| {
            for value in values {
                if text.len() <= MOST_ITEMS {
                    evaluator.sim.stage.write_value(value, &mut text);
                }
            }
            then(evaluator, &text)
        });
        self.variables.scratch = text;
        outcome
    }

    /// Whose var a bare name is: that of `first`, else the owner's, else (if it can mean nothing else) the subject's.
    pub(super) fn var_holder(
        &self,
        name: Name,
        has_other_meaning: bool,
        first: Slot,
        scope: &Scope<'_>,
    ) -> Option<Slot> {
        let has = |&slot: &Slot| self.sim.stage.definition(slot).var(name).is_some();
        [first, scope.owner]
            .into_iter()
            .find(has)
            .or_else(|| Some(scope.subject).filter(|slot| !has_other_meaning && has(slot)))
    }

    /// The value of a key or var, which is worked out first if it is still waiting for that.
    pub fn read(&mut self, slot: Slot, target: Target) -> Result<Value, Failure> {
        if self.variables.settled.is_tracking() {
            self.variables.settled.note_target(&self.sim.stage, slot, target);
        }
        if self.sim.stage.actors.pending.get(slot) != 0 || !self.variables.computing.is_empty() {
            self.compute_early(slot, target)?;
        }
        if self.sim.stage.actors.is(slot, flag::ASLEEP) {
            self.update_sleeper(slot);
        }
        match target {
            Target::Key(key) => Ok(self.sim.key(slot, key)),
            Target::Wear(name) => Ok(self.sim.stage.worn(slot, name)),
            Target::Var(name) => match self.sim.stage.definition(slot).var(name) {
                Some(place) => Ok(self.sim.stage.actors.vars.at(slot)[place].clone()),
                None => Err(self.sim.stage.no_such_member(slot)),
            },
        }
    }

    /// `actor.name`: its var, its child, or a built-in.
    pub fn member(&mut self, slot: Slot, field: &Field, scope: &Scope<'_>) -> Result<Value, Failure> {
        if !field.key_first {
            if self.sim.stage.definition(slot).var(field.name).is_some() {
                return self.read(slot, Target::Var(field.name));
            }
            if let Some(child) = self.sim.stage.child_named(slot, field.name) {
                return Ok(self.sim.stage.actor_value(child));
            }
        }
        match (field.special, field.key) {
            (Some(special), _) => self.special(special, slot, &Scope { index: NONE, ..*scope }),
            (None, Some(key)) => self.read(slot, Target::Key(key.into())),
            (None, None) => Err(self.sim.stage.no_such_member(slot)),
        }
    }

    pub fn special(&mut self, special: Special, slot: Slot, scope: &Scope<'_>) -> Result<Value, Failure> {
        if self.variables.settled.is_tracking() {
            self.variables.settled.note_special(&self.sim.stage, special, slot, scope);
        }
        let actors = &self.sim.stage.actors;
        Ok(match special {
            Special::Own => self.sim.stage.actor_value(Some(scope.owner)),
            Special::Caller => self.sim.stage.actor_value(Some(scope.caller)),
            Special::Parent => self.sim.stage.actor_value((slot != ROOT).then(|| actors.parent.get(slot))),
            Special::Stage => self.sim.stage.actor_value(Some(ROOT)),
            Special::Other => scope.other.map_or(Value::None, Value::Actor),
            Special::Impact => Value::Number(self.sim.physics.impact(&self.sim.stage, slot)),
            Special::Normal => Value::Vector(scope.normal),
            Special::Index => {
                let mut indices = std::iter::once(scope.index)
                    .chain(actors.lineage(slot).map(|slot| actors.index.get(slot)));
                Value::Number(f64::from(indices.find(|&index| index != NONE).unwrap_or(0)))
            }
            Special::Item
            | Special::IsInCopy
            | Special::Hovered
            | Special::Focused
            | Special::Dragged
            | Special::Typed => self.interface_name(special, slot, scope)?,
            Special::Time => Value::Number(self.sim.stage.time()),
            Special::Mouse => {
                Value::Vector(self.sim.camera.mouse_for(&self.sim.stage, &self.sim.input, slot))
            }
            Special::WorldX => Value::finite(self.settled_position(slot)?.x)?,
            Special::WorldY => Value::finite(self.settled_position(slot)?.y)?,
            Special::OnFloor => Value::Flag(self.sim.physics.footing(&self.sim.stage, slot).on_floor),
            Special::OnWall => Value::Number(self.sim.physics.footing(&self.sim.stage, slot).wall.into()),
            Special::OnCeiling => Value::Flag(self.sim.physics.footing(&self.sim.stage, slot).on_ceiling),
            Special::OnLedge => Value::Flag(self.sim.physics.is_on_ledge(&self.sim.stage, slot)),
            Special::Stick => {
                Value::Vector(if self.sim.hears(slot) { self.sim.stick() } else { Default::default() })
            }
            Special::Talk => self.sim.talk.record(self.sim.key(slot, crate::scene::Key::Markup).is_true())?,
            Special::Talking => Value::Flag(self.sim.talk.is_under_way()),
            Special::Name => Value::Text(self.sim.stage.definition(slot).word.text.clone()),
        })
    }
}
