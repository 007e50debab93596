//! Compiled expressions.

use std::collections::BTreeSet;
use std::sync::Arc;

use smallvec::{SmallVec, smallvec};

use super::operators::{binary, item, unary};
use super::{
    BlockExpr, BlockKind, DataFunction, Failure, FunctionLink, KeyId, Keys, Pure, Query, Special, Trigger,
    Value,
};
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
    /// A name that an enclosing [`BlockExpr`] or function has bound, by its slot.
    Local(usize),
    /// A var that some actors have, and what the name means for the others.
    Var(Name, Option<Box<Expr>>),
    Global(Name),
    Actor(Name),
    Key(KeyId),
    Special(Special),
    Field(Box<Expr>, Field),
    /// What this actor, or another, wears in a slot; with the slot's spelling.
    Worn(Option<Box<Expr>>, Name, Arc<str>),
    Index(Box<[Expr; 2]>),
    Tuple(Box<[Expr]>),
    List(Box<[Expr]>),
    Record(Arc<Keys>, Box<[Expr]>),
    /// The values written out one after another.
    Text(Box<[Expr]>),
    Unary(Unary, Box<Expr>),
    Binary(Binary, Box<[Expr; 2]>),
    /// The value in `set(place += amount)`, with the place and the amount.
    Update(Binary, Box<[Expr; 2]>),
    If(Box<[Expr; 3]>),
    Block(Arc<BlockExpr>),
    Data(DataFunction, Box<[Expr]>),
    Pure(Pure, Box<[Expr]>),
    /// Arguments that were not given are left off the end.
    Query(Query, Box<[Expr]>),
    /// Whether an event has just happened.
    Event(Box<Trigger>),
}

/// What follows a dot, and what it means if the actor has no var or child of that name.
#[derive(Clone, Debug)]
pub struct Field {
    pub name: Name,
    pub key: Option<KeyId>,
    pub special: Option<Special>,
    /// Whether the key wins over a var or a child, as after `self`.
    pub key_first: bool,
    /// The name as it was typed, if what stands before the dot may be a record.
    pub spelling: Option<Arc<str>>,
}

impl Field {
    /// Which number of a vector this names.
    pub fn axis(&self) -> Option<usize> {
        [Name::exact("x"), Name::exact("y")].iter().position(|&axis| axis == self.name)
    }

    /// This part of a value that is not an actor.
    pub fn of(&self, value: &Value) -> Result<Value, Failure> {
        if let Value::Record(record) = value {
            return record.field(self.name).cloned().ok_or_else(|| record.missing(self.spelling.as_deref()));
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
                    "an actor or a record before the dot",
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
            | Form::Local(_)
            | Form::Global(_)
            | Form::Actor(_)
            | Form::Key(_)
            | Form::Special(_) => SmallVec::new(),
            Form::Var(_, part) | Form::Worn(part, ..) => part.as_deref().into_iter().collect(),
            Form::Field(part, _) | Form::Unary(_, part) => smallvec![&**part],
            Form::Index(parts) | Form::Binary(_, parts) | Form::Update(_, parts) => parts.iter().collect(),
            Form::Block(block) => block.parts(),
            Form::If(parts) => parts.iter().collect(),
            Form::Tuple(parts)
            | Form::List(parts)
            | Form::Text(parts)
            | Form::Record(_, parts)
            | Form::Data(_, parts)
            | Form::Pure(_, parts)
            | Form::Query(_, parts) => parts.iter().collect(),
            Form::Event(trigger) => trigger.named_by.iter().chain(&trigger.value).collect(),
        }
    }

    /// Visits this expression, then all that is inside it, and then the bodies of the functions that it reaches.
    pub fn for_each(&self, visit: &mut dyn FnMut(&Self)) {
        self.search(&mut |part| {
            visit(part);
            false
        });
    }

    /// Whether any expression that [`Self::for_each`] visits passes a test.
    pub fn any(&self, test: &dyn Fn(&Self) -> bool) -> bool {
        self.search(&mut |part| test(part))
    }

    fn search(&self, test: &mut dyn FnMut(&Self) -> bool) -> bool {
        let (mut calls, mut seen) = (Vec::new(), BTreeSet::new());
        if self.search_within(test, &mut calls) {
            return true;
        }
        while let Some(call) = calls.pop() {
            let Some(functions) = call.functions().filter(|_| seen.insert(call.at)) else { continue };
            let Some(function) = functions[call.at].compiled() else { continue };
            let mut exprs = function.defaults.iter().flatten().chain([&function.body]);
            if exprs.any(|expr| expr.search_within(test, &mut calls)) {
                return true;
            }
        }
        false
    }

    fn search_within(&self, test: &mut dyn FnMut(&Self) -> bool, calls: &mut Vec<FunctionLink>) -> bool {
        if let Form::Block(block) = &self.form
            && let BlockKind::Call { function, .. } = &block.kind
        {
            calls.push(function.clone());
        }
        test(self) || self.parts().into_iter().any(|part| part.search_within(test, calls))
    }

    /// Whether it asks the world nothing, and so has one value for good.
    pub fn is_fixed(&self) -> bool {
        let is_plain = |form: &Form| {
            matches!(form, Form::Constant(_) | Form::Local(_) | Form::Block(_) | Form::If(_))
                || matches!(form, Form::Tuple(_) | Form::List(_) | Form::Record(..) | Form::Text(_))
                || matches!(form, Form::Field(..) | Form::Index(_) | Form::Unary(..) | Form::Binary(..))
                || matches!(form, Form::Pure(..) | Form::Data(..))
        };
        !self.any(&|part| !is_plain(&part.form))
    }

    /// The value, if it can be worked out with no world but the globals that `global` knows.
    pub fn fold(&self, global: &dyn Fn(Name) -> Option<Value>) -> Option<Result<Value, Failure>> {
        if let Form::Block(_) = self.form {
            return super::fold::block(self, global).map(Ok);
        }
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
            Form::Record(keys, parts) => Value::record_with(keys.clone(), all(parts)?),
            Form::Data(function, parts) => function.call(&all(parts)?, &|_, _| {}),
            _ => return None,
        })
    }
}
