//! The shape of each form of expression, and what a `set` adds to the shape of its place.

use std::sync::Arc;

use super::{Holder, Inference, Lookup, Shape};
use crate::scene::GlobalKind;
use crate::script::{BlockExpr, BlockKind, Clause, DataFunction, Expr, Form, Query, Special};
use crate::source::{Name, Span};
use crate::syntax::grammar::Binary;

/// A key that is written out.
struct Key<'a> {
    text: Arc<str>,
    is_after_dot: bool,
    /// What it is a key of, and the two together.
    whole: &'a Expr,
    span: Span,
}

/// The key of `whole.name` or `whole["name"]`.
fn key_of(expr: &Expr) -> Option<Key<'_>> {
    let (text, is_after_dot, whole) = match &expr.form {
        Form::Field(whole, field) => (field.spelling.clone()?, true, &**whole),
        Form::Index(parts) => (constant_key(&parts[1])?, false, &parts[0]),
        _ => return None,
    };
    Some(Key { text, is_after_dot, whole, span: expr.span })
}

fn constant_key(expr: &Expr) -> Option<Arc<str>> {
    Some(expr.as_constant()?.as_key()?.into())
}

impl Inference<'_> {
    /// Also notes the lookups in it, and what it gives to functions.
    pub(super) fn shape_of(&mut self, expr: &Expr) -> Shape {
        match &expr.form {
            Form::Constant(value) => Shape::of(value),
            Form::Parameter(at) => self.local(*at).map_or(Shape::Unknown, |holder| self.held(holder)),
            Form::Local(at) => self.bound.get(*at).cloned().unwrap_or(Shape::Unknown),
            Form::Global(name) => self.held(Holder::Global(*name)),
            Form::Var(name, otherwise) => {
                // A var that hides a key or a built-in name is seldom meant to be that too.
                let global =
                    otherwise.as_deref().filter(|it| matches!(it.form, Form::Global(_) | Form::Actor(_)));
                let other = global.map(|global| self.shape_of(global)).unwrap_or_default();
                self.joiner.either(self.held(Holder::Var(*name)), &other)
            }
            Form::Actor(_)
            | Form::Special(Special::Own | Special::Parent | Special::Stage | Special::Caller) => {
                Shape::Actor
            }
            Form::Special(Special::Item) if self.items.is_empty() => self.held(Holder::AnyItem),
            Form::Special(Special::Item) => {
                let each: Vec<Shape> =
                    self.items.iter().map(|&giver| self.held(Holder::Item(giver))).collect();
                each.iter().fold(Shape::Plain, |so_far, item| self.joiner.either(so_far, item))
            }
            Form::Field(whole, field) => match self.shape_of(whole) {
                Shape::Actor => self.held.get(&Holder::Var(field.name)).cloned().unwrap_or(Shape::Unknown),
                whole => self.part_of(whole, expr),
            },
            Form::Index(parts) => {
                let whole = self.shape_of(&parts[0]);
                self.shape_of(&parts[1]);
                self.part_of(whole, expr)
            }
            Form::List(items) => Shape::list(self.any_of(items)),
            Form::Record(keys, values) => {
                let values: Vec<Shape> = values.iter().map(|value| self.shape_of(value)).collect();
                Shape::record(keys.texts().iter().cloned().zip(values), None)
            }
            Form::Binary(operator, parts) | Form::Update(operator, parts) => self.binary(*operator, parts),
            Form::If(parts) => {
                self.shape_of(&parts[0]);
                self.any_of(&parts[1..])
            }
            Form::Block(block) => self.block(block),
            Form::Data(function, arguments) => self.data(*function, arguments),
            Form::Query(query, arguments) => self.query(*query, arguments),
            form => {
                expr.parts().into_iter().for_each(|part| _ = self.shape_of(part));
                if matches!(form, Form::Text(_) | Form::Unary(..)) { Shape::Plain } else { Shape::Unknown }
            }
        }
    }

    fn local(&self, at: usize) -> Option<Holder> {
        self.locals.get(at).copied().flatten()
    }

    fn any_of(&mut self, exprs: &[Expr]) -> Shape {
        let mut joined = Shape::Plain;
        for expr in exprs {
            let shape = self.shape_of(expr);
            self.joiner.join(&mut joined, &shape);
        }
        joined
    }

    /// What a dot or brackets take from something of this shape.
    fn part_of(&mut self, whole: Shape, expr: &Expr) -> Shape {
        match (key_of(expr), &expr.form) {
            (Some(key), _) if whole.is_record() => self.look_up(whole, key).unwrap_or_default(),
            // It may be a list of pairs, or two numbers.
            (_, Form::Field(..)) if !matches!(whole, Shape::Plain) => Shape::Unknown,
            _ => self.joiner.member(&whole),
        }
    }

    fn look_up(&mut self, whole: Shape, key: Key<'_>) -> Option<Shape> {
        let found = whole.field(&key.text, key.is_after_dot);
        let start = self.scene.sources.text(key.span).rfind(&*key.text).map(|at| key.span.start + at as u32);
        let span =
            start.map_or(key.span, |start| Span { start, end: start + key.text.len() as u32, ..key.span });
        let lookup = Lookup {
            key: key.text,
            span,
            whole,
            whole_span: key.whole.span,
            found: found.clone(),
            is_written: false,
        };
        self.facts.lookups.push(lookup);
        found
    }

    fn binary(&mut self, operator: Binary, [left, right]: &[Expr; 2]) -> Shape {
        let (one, other) = (self.shape_of(left), self.shape_of(right));
        match operator {
            Binary::In => {
                self.facts.optional.extend(constant_key(left).map(|key| Name::new(&key)));
                Shape::Plain
            }
            Binary::Add if one.is_list() && !other.is_list() => self.joiner.either(one, &Shape::list(other)),
            // The sum has the fields of both, and is no longer a constant.
            Binary::Add if one.is_list() || one.is_record() => {
                let general = self.joiner.general(&one);
                self.joiner.either(general, &other)
            }
            Binary::Add | Binary::Subtract => self.joiner.general(&one),
            Binary::Multiply | Binary::And | Binary::Or => self.joiner.either(one, &other),
            _ => Shape::Plain,
        }
    }

    fn block(&mut self, block: &BlockExpr) -> Shape {
        let before = self.bound.len();
        self.bound.resize(block.outer.max(before), Shape::Unknown);
        let outer = self.bound.split_off(block.outer);
        let shape = match &block.kind {
            BlockKind::Let { values, result } => {
                for value in values {
                    let shape = self.shape_of(value);
                    self.bound.push(shape);
                }
                self.shape_of(result)
            }
            BlockKind::Comprehension { clauses, item } => {
                for clause in clauses {
                    let (Clause::For(expr) | Clause::If(expr)) = clause;
                    let shape = self.shape_of(expr);
                    if let Clause::For(_) = clause {
                        let member = self.joiner.looped(&shape);
                        self.bound.push(member);
                    }
                }
                Shape::list(self.shape_of(item))
            }
            BlockKind::Call { function, arguments } => {
                let scene = self.scene;
                for ((word, _), argument) in
                    scene.code.functions[function.at].parameters.iter().zip(arguments)
                {
                    let shape = argument.as_ref().map(|argument| self.shape_of(argument)).unwrap_or_default();
                    self.hold(Holder::Local(word.span), &shape);
                }
                self.held(Holder::Result(function.at))
            }
        };
        self.bound.truncate(block.outer);
        self.bound.extend(outer);
        self.bound.truncate(before);
        shape
    }

    /// Walks the body of each of the author's functions, with all that its calls have given it.
    pub(super) fn functions(&mut self) {
        let scene = self.scene;
        for (at, function) in scene.code.functions.iter().enumerate() {
            let Some(compiled) = function.compiled() else { continue };
            for ((word, _), default) in function.parameters.iter().zip(&compiled.defaults) {
                let shape = default.as_ref().map(|default| self.shape_of(default)).unwrap_or_default();
                self.hold(Holder::Local(word.span), &shape);
                self.bound.push(self.held(Holder::Local(word.span)));
            }
            let result = self.shape_of(&compiled.body);
            self.hold(Holder::Result(at), &result);
            self.bound.clear();
        }
    }

    fn data(&mut self, function: DataFunction, arguments: &[Expr]) -> Shape {
        let shapes: Vec<Shape> = arguments.iter().map(|argument| self.shape_of(argument)).collect();
        let Some(first) = shapes.first() else { return Shape::record([], None) };
        match function {
            DataFunction::Sort | DataFunction::Reverse | DataFunction::Slice => self.reordered(first),
            DataFunction::Values if first.is_list() => Shape::Unknown,
            DataFunction::Values => Shape::list(self.joiner.member(first)),
            DataFunction::Get => {
                let key = arguments.get(1).and_then(constant_key);
                self.facts.optional.extend(key.as_deref().map(Name::new));
                let found = match key {
                    _ if first.is_list() && !self.joiner.member(first).is_record() => Shape::Unknown,
                    Some(key) if first.is_record() => first.field(&key, false).unwrap_or_default(),
                    _ => self.joiner.member(first),
                };
                self.joiner.either(found, shapes.get(2).unwrap_or(&Shape::Plain))
            }
            DataFunction::Keys | DataFunction::Range | DataFunction::Split => Shape::list(Shape::Plain),
            DataFunction::Record | DataFunction::Sum => Shape::Unknown,
            _ => Shape::Plain,
        }
    }

    fn reordered(&mut self, list: &Shape) -> Shape {
        if matches!(list, Shape::Plain) { Shape::Plain } else { Shape::list(self.joiner.looped(list)) }
    }

    fn query(&mut self, query: Query, arguments: &[Expr]) -> Shape {
        // A condition about other actors names their own `item`.
        let own_items = matches!(query, Query::All | Query::Count).then(|| std::mem::take(&mut self.items));
        let given = self.any_of(arguments);
        self.items.extend(own_items.into_iter().flatten());
        match query {
            Query::Pick if arguments.len() == 1 && given.is_record() => Shape::Unknown,
            Query::Pick if arguments.len() == 1 => self.joiner.member(&given),
            Query::Pick => given,
            Query::Shuffle => self.reordered(&given),
            Query::All => Shape::list(Shape::Actor),
            Query::Nearest => Shape::Actor,
            Query::Random | Query::Count | Query::Distance | Query::Angle => Shape::Plain,
            Query::Peek => {
                let globals = self.scene.globals.iter().zip(&self.scene.global_kinds);
                let saved = globals.filter(|(_, kind)| **kind == GlobalKind::Var).map(|((word, _), _)| word);
                Shape::record(
                    saved.map(|word| (word.text.clone(), self.held(Holder::Global(word.name)))),
                    None,
                )
            }
            _ => Shape::Unknown,
        }
    }

    /// `set(place = value)`
    pub(super) fn assign(&mut self, place: &Expr, value: &Expr) {
        let shape = self.shape_of(value);
        // An update reads its place first, so it makes no field.
        let is_update = matches!(value.form, Form::Update(..));
        if !is_update {
            let before = self.facts.lookups.len();
            self.shape_of(place);
            let own = self.facts.lookups[before..]
                .last_mut()
                .filter(|last| key_of(place).is_some_and(|key| key.whole.span == last.whole_span));
            own.into_iter().for_each(|own| own.is_written = true);
        }
        self.write(place, shape, !is_update);
    }

    /// Adds a shape to that of a place. `may_make` says whether its last key is made if it is missing.
    fn write(&mut self, place: &Expr, shape: Shape, may_make: bool) {
        let whole = match &place.form {
            Form::Parameter(at) => {
                return self.local(*at).into_iter().for_each(|holder| self.hold(holder, &shape));
            }
            Form::Global(name) => return self.hold_changeable(Holder::Global(*name), &shape),
            Form::Var(name, otherwise) => {
                self.hold_changeable(Holder::Var(*name), &shape);
                return otherwise.iter().for_each(|other| self.write(other, shape.clone(), may_make));
            }
            Form::Field(whole, _) => &**whole,
            Form::Index(parts) => &parts[0],
            _ => {
                return place
                    .outside_copies()
                    .into_iter()
                    .for_each(|own| self.write(own, shape.clone(), may_make));
            }
        };
        // The place's lookups have been noted already.
        let noted = self.facts.lookups.len();
        let outer = self.shape_of(whole);
        self.facts.lookups.truncate(noted);
        let wider = match (key_of(place), &place.form) {
            (_, Form::Field(_, field)) if matches!(outer, Shape::Actor | Shape::Unknown) => {
                return self.hold_changeable(Holder::Var(field.name), &shape);
            }
            (Some(key), _)
                if outer.is_record() && !may_make && outer.field(&key.text, key.is_after_dot).is_none() =>
            {
                return;
            }
            (Some(key), _) if outer.is_record() => Shape::with_set_field(key.text, shape),
            _ if outer.is_record() => Shape::record([], Some(shape)),
            _ if outer.is_list() => Shape::list(shape),
            _ => return,
        };
        self.write(whole, wider, false);
    }
}
