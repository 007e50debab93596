//! Reads and writes the places that `set` and `tween` name.

use super::scope::Scope;
use super::settled::{Settled, Source};
use super::{Evaluator, Variables};
use crate::math::Vec2;
use crate::scene::Target;
use crate::script::operators::{item, length, position};
use crate::script::{ActorId, Edit, Expr, Failure, Field, Form, Part, Value};
use crate::source::{Name, Span};
use crate::world::stage::{ROOT, Slot, Stage};

/// A key, var or global, or one part of it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Location {
    /// None for a global.
    pub actor: Option<ActorId>,
    pub target: Target,
    /// An index into its vector, list or record.
    pub part: Option<usize>,
}

impl Evaluator<'_> {
    /// The location that an expression names. Bare names are the subject's.
    pub fn locate(&mut self, place: &Expr, scope: &Scope<'_>) -> Result<Location, Failure> {
        let of = |evaluator: &Self, slot: Slot, target: Target| {
            Ok(Location { actor: Some(evaluator.sim.stage.actors.id(slot)), target, part: None })
        };
        let outcome = match &place.form {
            Form::Key(key) => of(self, scope.subject, Target::Key((*key).into())),
            Form::Worn(wearer, name, text) => {
                let wearer = self.wearer(wearer.as_deref(), scope.subject, scope)?;
                self.sim.make_slot(wearer, *name, text);
                of(self, wearer, Target::Wear(*name))
            }
            Form::Global(name) => Ok(Location { actor: None, target: Target::Var(*name), part: None }),
            Form::Var(name, otherwise) => {
                match (self.var_holder(*name, true, scope.subject, scope), otherwise) {
                    (Some(slot), _) => of(self, slot, Target::Var(*name)),
                    (None, Some(otherwise)) => self.locate(otherwise, scope),
                    (None, None) => Err(self.sim.stage.no_such_member(scope.subject)),
                }
            }
            Form::Field(whole, field) => match (self.eval(whole, scope)?, field.axis()) {
                (Value::Actor(id), _) => Ok(self.locate_member(id, field)),
                (Value::Record(record), _) => match record.keys().place_of_name(field.name) {
                    Some(at) => self.locate_part(whole, at, scope),
                    None => Err(record.missing(field.spelling.as_deref())),
                },
                (Value::None, _) => Err(Failure::absent()),
                (_, Some(axis)) => self.locate_part(whole, axis, scope),
                (_, None) => Err(unsettable()),
            },
            Form::Index(parts) => {
                let (whole, index) = (self.eval(&parts[0], scope)?, self.eval(&parts[1], scope)?);
                let at = match whole.as_record() {
                    Some(record) => {
                        let key = index.key()?;
                        record.keys().place(&key).ok_or_else(|| record.missing(Some(&key)))?
                    }
                    None => position(&index, length(&whole)?)?,
                };
                self.locate_part(&parts[0], at, scope)
            }
            _ => Err(unsettable()),
        };
        outcome.map_err(|failure| failure.at(place.span))
    }

    /// `actor.field`: its var, or else its key.
    pub(super) fn locate_member(&self, actor: ActorId, field: &Field) -> Location {
        let has_var = || self.sim.stage.definition(actor.slot).var(field.name).is_some();
        let target = match field.key {
            Some(key) if field.key_first || !has_var() => Target::Key(key.into()),
            _ => Target::Var(field.name),
        };
        Location { actor: Some(actor), target, part: None }
    }

    fn locate_part(&mut self, whole: &Expr, part: usize, scope: &Scope<'_>) -> Result<Location, Failure> {
        match self.locate(whole, scope)? {
            whole @ Location { part: None, .. } => Ok(Location { part: Some(part), ..whole }),
            _ => Err(unsettable()),
        }
    }

    pub fn fetch(&mut self, location: Location) -> Result<Value, Failure> {
        let whole = match (location.actor, location.target) {
            (None, Target::Var(name)) => self.global(name)?,
            (actor, target) => self.read(self.holder(actor)?, target)?,
        };
        match location.part {
            Some(part) if whole.as_record().is_some() => whole.part(part).ok_or_else(unsettable),
            Some(part) => item(&widened(whole), &Value::Number(part as f64)),
            None => Ok(whole),
        }
    }

    /// `span` is where the value is written.
    pub fn store(&mut self, location: Location, mut value: Value, span: Span) -> Result<(), Failure> {
        if let Some(part) = location.part {
            let mut whole = self.fetch(Location { part: None, ..location })?;
            let copied = whole.edit(&[Part::At(part)], Edit::Replace(&value))?;
            self.sim.budget.spend(copied / 4)?;
            value = whole;
        }
        if let Target::Key(key) = location.target {
            self.sim.keep_option(key, &value);
        }
        match (location.actor, location.target) {
            (None, Target::Var(name)) => self.set_global(name, value),
            (actor, target) => self.write(self.holder(actor)?, target, value, span),
        }
    }

    fn holder(&self, actor: Option<ActorId>) -> Result<Slot, Failure> {
        actor.map_or(Some(ROOT), |id| self.sim.stage.remembered(id)).ok_or_else(Failure::absent)
    }

    /// Where a var is kept, or a global if there is no actor. It must have been read first, so that it has its value.
    pub(super) fn var_mut(&mut self, actor: Option<ActorId>, name: Name) -> Result<&mut Value, Failure> {
        if actor.is_none() {
            let place = self.variables.place_to_change(name)?;
            self.variables.settled.note_change(Source::Global(place as u32));
            return Ok(&mut self.variables.globals[place].value);
        }
        let slot = self.holder(actor)?;
        let stage = &mut self.sim.stage;
        let place = stage.definition(slot).var(name).ok_or_else(|| stage.no_such_member(slot))?;
        self.variables.settled.note_change(Source::var(slot, place));
        Ok(&mut stage.actors.vars.at_mut(slot)[place])
    }

    pub(super) fn set_global(&mut self, name: Name, value: Value) -> Result<(), Failure> {
        let place = self.variables.place_to_change(name)?;
        self.check_memory(&value)?;
        let Variables { settled, globals, .. } = self.variables;
        replace(settled, Source::Global(place as u32), &mut globals[place].value, value);
        Ok(())
    }

    /// Gives a key or var a value. `span` is where the value is written, for a file that it names.
    pub fn write(&mut self, slot: Slot, target: Target, value: Value, span: Span) -> Result<(), Failure> {
        self.check_memory(&value)?;
        match target {
            Target::Key(key) => self.sim.set_key(slot, key, key.declaration().kind.coerce(value)?, span),
            Target::Wear(name) => self.sim.wear(slot, name, "", &value, span)?,
            Target::Var(name) => {
                let stage = &mut self.sim.stage;
                let place = stage.definition(slot).var(name).ok_or_else(|| stage.no_such_member(slot))?;
                let var = &mut stage.actors.vars.at_mut(slot)[place];
                replace(&mut self.variables.settled, Source::var(slot, place), var, value);
            }
        }
        Ok(())
    }

    /// The actor in `hero.wear.hat`; `own` in `wear.hat`.
    pub(super) fn wearer(
        &mut self,
        wearer: Option<&Expr>,
        own: Slot,
        scope: &Scope<'_>,
    ) -> Result<Slot, Failure> {
        match wearer.map(|wearer| self.eval(wearer, scope)).transpose()? {
            None => Ok(own),
            Some(Value::Actor(id)) => Ok(id.slot),
            Some(Value::None) => Err(Failure::absent()),
            Some(other) => {
                Err(Failure::expected("an actor before `.wear`", &other, "write it like `hero.wear.hat`"))
            }
        }
    }
}

impl Variables {
    /// What a bare name means to an actor: its var, else a global, else its key.
    pub fn location_named(&self, stage: &Stage, slot: Slot, name: &str) -> Option<Location> {
        let (name, own) = (Name::new(name), Some(stage.actors.id(slot)));
        let (actor, target) = if stage.definition(slot).var(name).is_some() {
            (own, Target::Var(name))
        } else if self.global_places.contains_key(&name) {
            (None, Target::Var(name))
        } else {
            (own, Target::Key(stage.scene.vocabulary.key(name)?.0.into()))
        };
        Some(Location { actor, target, part: None })
    }
}

/// Gives a var or a global a value, and tells those who have read it if that is another.
#[inline]
fn replace(settled: &mut Settled, source: Source, own: &mut Value, value: Value) {
    if settled.is_watched(source) && !own.is_identical(&value) {
        settled.note_change(source);
    }
    *own = value;
}

/// A `scale` that is the same both ways reads as one number, but still has two parts.
fn widened(value: Value) -> Value {
    value.as_number().map_or(value, |both| Value::Vector(Vec2::new(both, both)))
}

pub(super) fn unsettable() -> Failure {
    Failure::new(
        "this cannot be set",
        "`set` changes a key or var, or any part of a list or record in one; `tween` goes one part deep, as in `velocity.y`",
    )
}
