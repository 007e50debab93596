//! Carries out `set`, to any depth: `set(party[0].gear.hand = "sword")`.
//!
//! The left side is first resolved to a [`Path`]: the var that holds the value, and the steps from there to the part.
//! No copy of the var's value is alive by the time it is changed, so a list that nobody shares is changed in place.

use smallvec::SmallVec;

use super::operations::ITEMS_PER_STEP;
use super::place::unsettable;
use super::scope::Scope;
use super::{Evaluator, Location};
use crate::scene::Target;
use crate::script::operators::{as_items, length, position};
use crate::script::{ActorId, Edit, Expr, Failure, Field, Form, Part, Value};
use crate::source::Span;
use crate::syntax::grammar::Binary;

/// What holds the value that a path starts from.
enum Root {
    Stored(Location),
    /// A parameter of the script, or a name that one of its steps has bound.
    Local(usize),
    /// Nothing does. It may still hold an actor, whose keys can be set: `all(enemy)[0].hp`.
    Computed(Value),
    /// A cell of a map, with what stood between the brackets.
    Cell(ActorId, Value),
}

struct Path {
    root: Root,
    parts: SmallVec<[Part; 4]>,
}

impl Path {
    fn of(root: Root) -> Self {
        Self { root, parts: SmallVec::new() }
    }
}

/// Whether `set(a = b + c)` has one var for `a` and `b`, so that a list there can grow in place.
fn is_same_var(place: &Expr, read: &Expr, scope: &Scope<'_>) -> bool {
    match (&place.form, &read.form) {
        (Form::Global(a), Form::Global(b)) => a == b,
        (Form::Parameter(a), Form::Parameter(b)) => a == b,
        (Form::Var(a, None), Form::Var(b, None)) => a == b && scope.subject == scope.me,
        _ => false,
    }
}

impl Evaluator<'_> {
    /// Makes the changes of one `set`, in order.
    pub fn set(&mut self, changes: &[(Expr, Expr)], scope: &Scope<'_>) -> Result<(), Failure> {
        for (place, value) in changes {
            self.assign(place, value, scope).map_err(|failure| failure.at(value.span))?;
        }
        Ok(())
    }

    fn assign(&mut self, place: &Expr, expr: &Expr, scope: &Scope<'_>) -> Result<(), Failure> {
        let (operator, given) = match &expr.form {
            Form::Update(operator, sides) => (Some(*operator), &sides[1]),
            Form::Binary(Binary::Add, sides) if is_same_var(place, &sides[0], scope) => {
                (Some(Binary::Add), &sides[1])
            }
            _ => (None, expr),
        };
        let mut value = self.eval(given, scope)?;
        let path = self.resolve(place, scope)?;
        if let Some(operator) = operator {
            let old = self.follow(&path, scope).map_err(|failure| failure.at(place.span))?;
            if operator == Binary::Add && matches!(old, Value::List(_)) {
                drop(old);
                self.sim.budget.spend(as_items(&value).len() / ITEMS_PER_STEP)?;
                self.check_memory_for(value.items_made())?;
                return self.edit(path, Edit::Append(as_items(&value)), place.span, expr.span, scope);
            }
            value = self.binary(operator, None, &old, &value)?;
        }
        if let (Root::Stored(location), true) = (&path.root, path.parts.is_empty()) {
            return self.store(*location, value, expr.span);
        }
        if let (Root::Cell(map, index), true) = (&path.root, path.parts.is_empty()) {
            return self.write_cell(*map, index, &value);
        }
        if let Some(Part::NewField(key)) = path.parts.last() {
            self.check_memory_for(1 + key.len() / 32)?;
        }
        self.check_memory(&value)?;
        self.edit(path, Edit::Replace(&value), place.span, expr.span, scope)
    }

    fn edit(
        &mut self,
        path: Path,
        edit: Edit<'_>,
        place: Span,
        span: Span,
        scope: &Scope<'_>,
    ) -> Result<(), Failure> {
        let copied = match path.root {
            Root::Computed(_) | Root::Cell(..) => return Err(unsettable().at(place)),
            Root::Local(at) => self.locals.parameter_mut(scope.locals, at).edit(&path.parts, edit)?,
            Root::Stored(Location { actor, target: Target::Var(name), .. }) => {
                self.var_mut(actor, name)?.edit(&path.parts, edit)?
            }
            // A key is not kept as a value, and has to be checked against its kind.
            Root::Stored(key) => {
                let mut whole = self.fetch(key)?;
                let copied = whole.edit(&path.parts, edit)?;
                self.store(key, whole, span)?;
                copied
            }
        };
        if copied > 0 {
            self.sim.budget.spend(copied / ITEMS_PER_STEP)?;
            self.check_memory_for(copied)?;
        }
        Ok(())
    }

    /// The value at the end of a path.
    fn follow(&mut self, path: &Path, scope: &Scope<'_>) -> Result<Value, Failure> {
        let mut value = match &path.root {
            Root::Stored(location) => self.fetch(*location)?,
            Root::Local(at) => self.locals.parameter(scope.locals, *at),
            Root::Computed(value) => value.clone(),
            Root::Cell(map, index) => self.read_cell(*map, index)?,
        };
        for part in &path.parts {
            value = match (part, &value) {
                (Part::NewField(key), Value::Record(record)) => return Err(record.missing(Some(key))),
                (Part::NewField(_), _) => return Err(unsettable()),
                (Part::At(at), _) => value.part(*at).ok_or_else(unsettable)?,
            };
        }
        Ok(self.unless_gone(value))
    }

    fn resolve(&mut self, place: &Expr, scope: &Scope<'_>) -> Result<Path, Failure> {
        let outcome = match &place.form {
            Form::Parameter(at) => Ok(Path::of(Root::Local(*at))),
            Form::Var(name, Some(otherwise))
                if self.var_holder(*name, true, scope.subject, scope).is_none() =>
            {
                self.resolve(otherwise, scope)
            }
            Form::Key(_) | Form::Worn(..) | Form::Global(_) | Form::Var(..) => {
                self.locate(place, scope).map(|location| Path::of(Root::Stored(location)))
            }
            Form::If(_)
                if let Some(own) =
                    place.outside_copies().filter(|_| self.sim.stage.item(scope.owner).is_none()) =>
            {
                self.resolve(own, scope)
            }
            Form::Field(whole, field) => self.resolve_field(whole, field, scope),
            Form::Index(parts) => self.resolve_item(&parts[0], &parts[1], scope),
            _ => self.eval(place, scope).map(|value| Path::of(Root::Computed(value))),
        };
        outcome.map_err(|failure| failure.at(place.span))
    }

    /// What stands before a dot or a bracket. Unlike a place, it may be an actor's child or its `parent`.
    fn resolve_whole(&mut self, whole: &Expr, scope: &Scope<'_>) -> Result<Path, Failure> {
        let path = self.resolve(whole, scope)?;
        let (Form::Field(_, field), Root::Stored(Location { actor: Some(id), .. }), []) =
            (&whole.form, &path.root, &path.parts[..])
        else {
            return Ok(path);
        };
        let stage = &self.sim.stage;
        let is_var = !field.key_first && stage.definition(id.slot).var(field.name).is_some();
        let is_child = !field.key_first && stage.child_named(id.slot, field.name).is_some();
        if is_var || !is_child && field.special.is_none() {
            return Ok(path);
        }
        self.member(id.slot, field, scope).map(|value| Path::of(Root::Computed(value)))
    }

    fn resolve_field(&mut self, whole: &Expr, field: &Field, scope: &Scope<'_>) -> Result<Path, Failure> {
        // Inside `with`, the subject's names are set but the owner's are read, and `target.hp` only reads `target`.
        if scope.subject != scope.me
            && let Ok(Value::Actor(id)) = self.eval(whole, scope)
        {
            return Ok(Path::of(Root::Stored(self.locate_member(id, field))));
        }
        let mut path = self.resolve_whole(whole, scope)?;
        let part = match (self.follow(&path, scope).map_err(|failure| failure.at(whole.span))?, field.axis())
        {
            (Value::Actor(id), _) => return Ok(Path::of(Root::Stored(self.locate_member(id, field)))),
            (Value::None, _) => return Err(Failure::absent()),
            (Value::Record(record), _) => match (record.keys().place_of_name(field.name), &field.spelling) {
                (Some(at), _) => Part::At(at),
                (None, Some(spelling)) => Part::NewField(spelling.clone()),
                (None, None) => return Err(record.missing(None)),
            },
            (_, Some(axis)) => Part::At(axis),
            // A list of pairs cannot be changed, but an actor in it can.
            (other, None) => return field.of(&other).map(|value| Path::of(Root::Computed(value))),
        };
        path.parts.push(part);
        Ok(path)
    }

    fn resolve_item(&mut self, whole: &Expr, index: &Expr, scope: &Scope<'_>) -> Result<Path, Failure> {
        let mut path = self.resolve_whole(whole, scope)?;
        let whole = self.follow(&path, scope).map_err(|failure| failure.at(whole.span))?;
        let index = self.eval(index, scope)?;
        path.parts.push(match &whole {
            Value::Actor(map) => return Ok(Path::of(Root::Cell(*map, index))),
            Value::Record(record) => {
                let key = index.key()?;
                record.keys().place(&key).map_or_else(|| Part::NewField(key.as_ref().into()), Part::At)
            }
            _ => Part::At(position(&index, length(&whole)?)?),
        });
        Ok(path)
    }
}
