//! Compiled expressions.

use smallvec::{SmallVec, smallvec};

use super::operators::{binary, item, unary};
use super::{Failure, KeyId, Pure, Query, Special, Trigger, Value};
use crate::source::{Name, Span};
use crate::syntax::grammar::{Binary, Unary};

/// An expression whose names have been checked. It holds no index into a scene, so it outlives a reload.
#[derive(Clone, Debug)]
pub struct Expr {
    pub form: Form,
    pub span: Span,
}

/// The forms of compiled expression.
#[derive(Clone, Debug)]
pub enum Form {
    Constant(Value),
    /// What stands in for an expression with an error.
    Invalid,
    /// A parameter of the named script that this is in.
    Parameter(usize),
    /// A var that some actors have, and what the name means for the others.
    Var(Name, Option<Box<Expr>>),
    Global(Name),
    Actor(Name),
    Key(KeyId),
    Special(Special),
    Field(Box<Expr>, Field),
    /// What this actor, or another, wears in a slot; with the slot's spelling.
    Worn(Option<Box<Expr>>, Name, std::sync::Arc<str>),
    Index(Box<[Expr; 2]>),
    Tuple(Box<[Expr]>),
    List(Box<[Expr]>),
    /// The values written out one after another.
    Text(Box<[Expr]>),
    Unary(Unary, Box<Expr>),
    Binary(Binary, Box<[Expr; 2]>),
    If(Box<[Expr; 3]>),
    Pure(Pure, Box<[Expr]>),
    /// Arguments that were not given are left off the end.
    Query(Query, Box<[Expr]>),
    /// Whether an event has just happened.
    Event(Box<Trigger>),
}

/// What follows a dot, and what it means if the actor has no var or child of that name.
#[derive(Clone, Copy, Debug)]
pub struct Field {
    pub name: Name,
    pub key: Option<KeyId>,
    pub special: Option<Special>,
    /// Whether the key wins over a var or a child, as after `self`.
    pub key_first: bool,
}

impl Field {
    /// Which number of a vector this names.
    pub fn axis(&self) -> Option<usize> {
        [Name::exact("x"), Name::exact("y")].iter().position(|&axis| axis == self.name)
    }

    /// This part of a value that is not an actor.
    pub fn of(&self, value: &Value) -> Result<Value, Failure> {
        if let Value::Record(record) = value {
            return record.field(self.name).cloned().ok_or_else(|| record.missing(None));
        }
        // A `scale` that is the same both ways reads as one number.
        let vector =
            value.as_vector().or_else(|| value.as_number().map(|both| crate::math::Vec2::new(both, both)));
        match (vector, self.axis()) {
            (Some(vector), Some(axis)) => Ok(Value::Number([vector.x, vector.y][axis])),
            (Some(vector), None) if self.name == Name::exact("angle") => Ok(Value::Number(vector.angle())),
            (Some(vector), None) if self.name == Name::exact("length") => Value::finite(vector.length()),
            _ => value.field(self.name).ok_or_else(|| match value {
                Value::None => Failure::absent(),
                _ => Failure::expected(
                    "an actor before the dot",
                    value,
                    "a vector has `.x`, `.y`, `.angle` and `.length`",
                ),
            }),
        }
    }
}

impl Expr {
    pub fn constant(value: Value, span: Span) -> Self {
        Self { form: Form::Constant(value), span }
    }

    pub fn as_constant(&self) -> Option<&Value> {
        if let Form::Constant(value) = &self.form { Some(value) } else { None }
    }

    /// The expressions directly inside this one. That of a var is what its name means to actors without it.
    pub fn parts(&self) -> SmallVec<[&Self; 4]> {
        match &self.form {
            Form::Constant(_)
            | Form::Invalid
            | Form::Parameter(_)
            | Form::Global(_)
            | Form::Actor(_)
            | Form::Key(_)
            | Form::Special(_) => SmallVec::new(),
            Form::Var(_, part) | Form::Worn(part, ..) => part.as_deref().into_iter().collect(),
            Form::Field(part, _) | Form::Unary(_, part) => smallvec![&**part],
            Form::Index(parts) | Form::Binary(_, parts) => parts.iter().collect(),
            Form::If(parts) => parts.iter().collect(),
            Form::Tuple(parts)
            | Form::List(parts)
            | Form::Text(parts)
            | Form::Pure(_, parts)
            | Form::Query(_, parts) => parts.iter().collect(),
            Form::Event(trigger) => trigger.named_by.iter().chain(&trigger.value).collect(),
        }
    }

    /// Visits this expression, and then all that is inside it.
    pub fn for_each(&self, visit: &mut dyn FnMut(&Self)) {
        visit(self);
        self.parts().into_iter().for_each(|part| part.for_each(visit));
    }

    /// Whether this expression, or any inside it, passes a test.
    pub fn any(&self, test: &dyn Fn(&Self) -> bool) -> bool {
        test(self) || self.parts().into_iter().any(|part| part.any(test))
    }

    /// The value, if it can be worked out with no world but the globals that `global` knows.
    pub fn fold(&self, global: &dyn Fn(Name) -> Option<Value>) -> Option<Result<Value, Failure>> {
        self.fold_with(&|inner| inner.fold(global)?.ok(), global)
    }

    /// Like [`Self::fold`], with the values of its direct parts coming from `part`.
    pub(super) fn fold_with(
        &self,
        part: &dyn Fn(&Self) -> Option<Value>,
        global: &dyn Fn(Name) -> Option<Value>,
    ) -> Option<Result<Value, Failure>> {
        let all = |parts: &[Self]| parts.iter().map(part).collect::<Option<Vec<Value>>>();
        Some(match &self.form {
            Form::Constant(value) => Ok(value.clone()),
            Form::Global(name) => Ok(global(*name)?),
            Form::Var(_, Some(otherwise)) => Ok(part(otherwise)?),
            Form::Field(whole, field) => field.of(&part(whole)?),
            Form::Index(parts) => item(&part(&parts[0])?, &part(&parts[1])?),
            Form::Tuple(parts) => Value::tuple(&all(parts)?),
            Form::List(parts) => Value::list(all(parts)?),
            Form::Text(parts) => Value::text(&all(parts)?.iter().map(Value::to_string).collect::<String>()),
            Form::Unary(operator, operand) => unary(*operator, &part(operand)?),
            Form::Binary(operator, parts) => binary(*operator, &part(&parts[0])?, &part(&parts[1])?),
            Form::If(parts) => Ok(part(&parts[if part(&parts[0])?.is_true() { 1 } else { 2 }])?),
            Form::Pure(function, parts) => function(&all(parts)?),
            _ => return None,
        })
    }
}
