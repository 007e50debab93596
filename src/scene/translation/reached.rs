//! Finds the texts that may reach `translate(…)`, such as the cells of a table's column.
//!
//! The search goes backward from each call. `translate(items[id].name)` wants the field `name` of any value of
//! `items`; so on the way down it gathers such *selections*, and applies them to the constants that it comes to.
//! A name leads on to all that is ever given to it.

use std::collections::HashSet;
use std::sync::Arc;

use super::flow::{Flow, Role};
use crate::scene::Scene;
use crate::script::phrase::{Readable, has_words, source_of};
use crate::script::{BlockKind, DataFunction, Expr, Form, Query, Value, markup};
use crate::source::{Name, Span};
use crate::syntax::grammar::Binary;

/// How many selections are followed. A var that is given its own field would gather them for ever.
const MOST_SELECTIONS: usize = 6;
/// The most ways that are tried in one scene.
const MOST_TRIES: usize = 1_000_000;

/// A way from a list or a record to what is in it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Selection {
    Field(Name),
    AnyValue,
    /// What a loop gets: the items of a list, or the keys of a record.
    AnyMember,
}

/// The selections that are yet to be made, the first last.
type Path = Vec<Selection>;

struct Search<'a> {
    scene: &'a Scene,
    flow: &'a Flow<'a>,
    pending: Vec<(&'a Expr, Path)>,
    /// The call at hand.
    span: Span,
    listed: HashSet<Arc<str>>,
    found: Vec<Readable>,
}

pub fn reaching_translate(scene: &Scene) -> Vec<Readable> {
    let flow = Flow::of(scene);
    let (pending, listed, found) = Default::default();
    let (mut search, mut tried) =
        (Search { scene, flow: &flow, pending, span: Span::default(), listed, found }, HashSet::new());
    for &argument in &flow.translated {
        (search.span, search.pending) = (argument.span, vec![(argument, Path::new())]);
        while let Some((expr, path)) = search.pending.pop().filter(|_| tried.len() < MOST_TRIES) {
            if path.len() <= MOST_SELECTIONS && tried.insert((std::ptr::from_ref(expr), path.clone())) {
                search.follow(expr, &path);
            }
        }
    }
    search.found
}

fn with(path: &[Selection], first: Selection) -> Path {
    [path, &[first]].concat()
}

/// What is wanted of each item, if a list is wanted like this. A whole list has each of its texts looked up.
fn of_items(path: &[Selection]) -> Option<&[Selection]> {
    match path.split_last() {
        Some((Selection::Field(_), _)) => None,
        Some((_, rest)) => Some(rest),
        None => Some(path),
    }
}

fn by_index(index: &Expr) -> Selection {
    index
        .as_constant()
        .and_then(Value::as_text)
        .map_or(Selection::AnyValue, |key| Selection::Field(Name::new(key)))
}

impl<'a> Search<'a> {
    fn want(&mut self, expr: &'a Expr, path: &[Selection]) {
        self.pending.push((expr, path.to_vec()));
    }

    fn follow(&mut self, expr: &'a Expr, path: &[Selection]) {
        self.follow_name(expr, path);
        match &expr.form {
            Form::Constant(value) => self.select(value, path),
            Form::Var(_, Some(otherwise)) => self.want(otherwise, path),
            Form::Field(whole, field) => self.want(whole, &with(path, Selection::Field(field.name))),
            Form::Index(parts) => self.want(&parts[0], &with(path, by_index(&parts[1]))),
            Form::If(parts) => parts[1..].iter().for_each(|branch| self.want(branch, path)),
            Form::List(items) | Form::Tuple(items) => of_items(path)
                .into_iter()
                .for_each(|rest| items.iter().for_each(|item| self.want(item, rest))),
            Form::Record(keys, values) => {
                for (key, value) in keys.texts().iter().zip(values) {
                    match path.split_last() {
                        Some((Selection::AnyMember, rest)) => self.select(&Value::Text(key.clone()), rest),
                        Some((Selection::Field(name), _)) if *name != Name::new(key) => {}
                        first => self.want(value, first.map_or(path, |(_, rest)| rest)),
                    }
                }
            }
            // Texts that are joined are no longer those that were written.
            Form::Binary(Binary::Add, parts) | Form::Update(Binary::Add, parts) if !path.is_empty() => {
                parts.iter().for_each(|part| self.want(part, path));
                of_items(path).into_iter().for_each(|rest| self.want(&parts[1], rest));
            }
            Form::Binary(Binary::Subtract, parts) => self.want(&parts[0], path),
            Form::Data(function, arguments) if !arguments.is_empty() => {
                self.follow_data(*function, arguments, path)
            }
            Form::Query(Query::Pick, values) => values.iter().for_each(|it| {
                [path, &with(path, Selection::AnyValue)].into_iter().for_each(|path| self.want(it, path))
            }),
            Form::Query(Query::Shuffle, list) => list.iter().for_each(|list| self.want(list, path)),
            Form::Block(block) => match &block.kind {
                BlockKind::Let { result, .. } => self.want(result, path),
                BlockKind::Comprehension { item, .. } => {
                    of_items(path).into_iter().for_each(|rest| self.want(item, rest))
                }
                BlockKind::Call { function, .. } => self.scene.code.functions[function.at]
                    .body()
                    .into_iter()
                    .for_each(|body| self.want(body, path)),
            },
            _ => markup::quoted_part(expr).into_iter().for_each(|inner| self.want(inner, path)),
        }
    }

    fn follow_name(&mut self, name: &'a Expr, path: &[Selection]) {
        let flow = self.flow;
        let given = flow.meant.get(&std::ptr::from_ref(name)).and_then(|holder| flow.into.get(holder));
        for &(expr, role) in given.into_iter().flatten() {
            match (role, path.split_last()) {
                (Role::Value, _) => self.want(expr, path),
                (Role::Members, _) => self.want(expr, &with(path, Selection::AnyMember)),
                (Role::Key, Some((Selection::AnyMember, rest))) => self.want(expr, rest),
                (Role::Element, Some((_, rest))) => self.want(expr, rest),
                (Role::Key | Role::Element, _) => {}
            }
        }
    }

    fn follow_data(&mut self, function: DataFunction, arguments: &'a [Expr], path: &[Selection]) {
        let first = &arguments[0];
        match (function, of_items(path)) {
            (DataFunction::Keys, Some(rest)) => self.want(first, &with(rest, Selection::AnyMember)),
            (DataFunction::Values, Some(rest)) => self.want(first, &with(rest, Selection::AnyValue)),
            (DataFunction::Sort | DataFunction::Reverse | DataFunction::Slice, Some(rest)) => {
                self.want(first, &with(rest, Selection::AnyMember))
            }
            (DataFunction::Get, _) => {
                self.want(first, &with(path, arguments.get(1).map_or(Selection::AnyValue, by_index)));
                arguments.get(2).into_iter().for_each(|default| self.want(default, path));
            }
            _ => {}
        }
    }

    fn select(&mut self, value: &Value, path: &[Selection]) {
        match (value, path.split_last()) {
            (Value::Text(text), None) => {
                let source: Arc<str> = source_of(&markup::plain(text), false).into();
                if has_words(&source) && self.listed.insert(source.clone()) {
                    self.found.push(Readable { source, span: self.span });
                }
            }
            (Value::List(items), _) => of_items(path)
                .into_iter()
                .for_each(|rest| items.iter().for_each(|item| self.select(item, rest))),
            (Value::Record(record), Some((Selection::Field(name), rest))) => {
                record.field(*name).into_iter().for_each(|field| self.select(field, rest))
            }
            (Value::Record(record), Some((Selection::AnyMember, rest))) => {
                record.keys().texts().iter().for_each(|key| self.select(&Value::Text(key.clone()), rest))
            }
            (Value::Record(record), first) => record
                .values()
                .iter()
                .for_each(|inner| self.select(inner, first.map_or(path, |(_, rest)| rest))),
            _ => {}
        }
    }
}
