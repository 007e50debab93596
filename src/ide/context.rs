//! What is expected at a place in a file.
//!
//! A statement's key says what kind its value is. From there the value's tree is followed down to the place,
//! and each call on the way says what kind its argument is, as it does for the compiler. Only what stands before
//! the place counts, so the answer is the same whether or not the rest has been typed.

use std::ops::Range;

use super::calls::Call;
use super::cursor;
use super::file_view::{FileView, touches};
use super::home::Home;
use super::locals::names_bound_by;
use super::words::is_letter;
use crate::scene::outline::{Group, Reserved};
use crate::script::{FileKind, Flow, Kind, after_fn};
use crate::source::Name;
use crate::syntax::grammar::comprehension_names;
use crate::syntax::grammar::nesting::{Bracket, Nested, Part, Template};
use crate::syntax::{Fragment, Quoting, Role, Statement, trim};

/// So many of the arguments before a place are listed. No call has as many parameters.
const MOST_ARGUMENTS: usize = 256;

/// What may be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Expected {
    Section,
    Key,
    Event,
    Include,
    Button,
    Value(Kind),
    Nothing,
}

pub struct Context<'a> {
    pub expected: Expected,
    /// Outermost first.
    pub calls: Vec<Call<'a>>,
    /// Where the innermost argument, or else the value, starts.
    pub start: usize,
    /// Whether an argument of the innermost call starts there, and has no name yet.
    pub may_name: bool,
    /// Whether the place is inside a string of TOML or RON.
    pub in_string: bool,
    /// The names of the `let`s and `for`s that can be seen there.
    pub locals: Vec<Range<usize>>,
}

impl Context<'_> {
    fn new(expected: Expected, start: usize) -> Self {
        Self { expected, calls: Vec::new(), start, may_name: false, in_string: false, locals: Vec::new() }
    }
}

impl Expected {
    /// What the items take of a bracket that stands here and is no call.
    fn of_items(self) -> Self {
        match self {
            Self::Value(Kind::Script | Kind::Names) | Self::Include | Self::Button => self,
            _ => Self::Value(Kind::Any),
        }
    }
}

impl<'a> FileView<'a> {
    /// The statement that is being typed at a place, and the context there.
    pub fn context_while_typing(self, at: usize) -> Option<(Statement, Context<'a>)> {
        let statement = cursor::statement_at(self.path, self.text, at)?;
        let context = self.context_in(&statement, at);
        Some((statement, context))
    }

    /// The context at a place in a statement.
    pub fn context_in(self, statement: &Statement, at: usize) -> Context<'a> {
        let key = statement.key().range.start.min(at);
        match (&statement.role, Home::of_key(self.path, statement)) {
            (Role::Value(value), _) if value.start <= at => statement
                .fragment_at(at)
                .and_then(|fragment| self.context_in_fragment(fragment, self.of_value(statement), at))
                .unwrap_or(Context::new(Expected::Nothing, at)),
            (_, Home::Actor(_, Group::On)) => self
                .context_in_fragment(&statement.head, Expected::Event, at)
                .unwrap_or(Context::new(Expected::Event, key)),
            (Role::Header, _) => Context::new(Expected::Section, key),
            _ => Context::new(Expected::Key, key),
        }
    }

    fn of_value(self, statement: &Statement) -> Expected {
        let key = statement.key().name;
        let declared = || self.vocabulary.key(key).map(|(_, key)| Expected::Value(key.kind));
        match Home::of_key(self.path, statement) {
            Home::Top if Reserved::at_top(key) == Some(Reserved::Include) => Expected::Include,
            Home::Top => Expected::Nothing,
            Home::Reserved(Reserved::Scripts)
                if after_fn(&self.text[statement.key().range.clone()]).is_some() =>
            {
                Expected::Value(Kind::Any)
            }
            Home::Reserved(Reserved::Scripts) | Home::Actor(_, Group::On) => Expected::Value(Kind::Script),
            Home::Reserved(Reserved::Input) => Expected::Button,
            Home::Actor(_, Group::Key) => declared().unwrap_or(Expected::Nothing),
            Home::Actor(_, Group::Wear) => Expected::Value(Kind::Item),
            Home::Reserved(Reserved::Sheet) if Reserved::in_actor(key) == Some(Reserved::From) => {
                Expected::Value(Kind::File(FileKind::Sheet))
            }
            Home::Actor(_, Group::Legend) => Expected::Value(Kind::Prototype),
            Home::Reserved(_) | Home::Actor(..) => Expected::Value(Kind::Any),
        }
    }

    /// There is none in a comment between the lines of a value.
    fn context_in_fragment(self, fragment: &Fragment, expected: Expected, at: usize) -> Option<Context<'a>> {
        let expected = fragment.talk_part.map_or(expected, super::talk::expected_in);
        let mut context = Context::new(expected, fragment.range().start);
        context.in_string = fragment.quoting == Quoting::String;
        if fragment.in_list && !context.in_string {
            context.expected = expected.of_items();
        }
        let is_text = match context.expected {
            Expected::Value(Kind::Text) => true,
            Expected::Value(Kind::Any | Kind::Frame) => fragment.quoting == Quoting::Quoted,
            _ => false,
        };
        let mut descent = Descent { view: self, fragment, at: fragment.snippet.offset_of(at)?, context };
        if is_text {
            descent.enter_text(fragment.as_text());
        } else {
            descent.enter_parts(fragment.as_code(), None);
        }
        Some(descent.context)
    }
}

/// The way down a value's tree to a place. Each step updates the context.
struct Descent<'a, 'f> {
    view: FileView<'a>,
    fragment: &'f Fragment,
    /// The place, in the fragment's text.
    at: usize,
    context: Context<'a>,
}

impl<'a, 'f> Descent<'a, 'f> {
    fn text(&self) -> &'f str {
        self.fragment.snippet.text()
    }

    /// The one of these siblings that holds the place.
    fn holder<'n, T>(&self, siblings: &'n [T], range: impl Fn(&T) -> &Range<usize>) -> Option<&'n T> {
        let next = siblings.partition_point(|sibling| range(sibling).end < self.at);
        siblings.get(next).filter(|sibling| touches(range(sibling), self.at))
    }

    fn enter_text(&mut self, template: &Template) {
        self.context.may_name = false;
        if let Some(brace) = self.holder(&template.braces, |brace| &brace.inside) {
            self.enter_bracket(brace);
        } else if !matches!(self.context.expected, Expected::Include | Expected::Value(Kind::File(_))) {
            self.context.expected = Expected::Value(Kind::Text);
        }
    }

    fn enter_bracket(&mut self, bracket: &Bracket) {
        let outside = self.context.expected;
        let is_script = outside == Expected::Value(Kind::Script);
        let name = if is_script { &bracket.step_name } else { &bracket.function_name };
        let callee = self.view.callee(Name::new(&self.text()[name.clone()]), outside);
        let call =
            callee.filter(|_| bracket.opener == '(').map(|callee| Call { callee, arguments: Vec::new() });
        let is_unknown_step = is_script && !name.is_empty();
        self.context.expected = if bracket.opener == '{' || is_unknown_step {
            Expected::Value(Kind::Any)
        } else {
            outside.of_items()
        };
        self.enter_parts(&bracket.parts, call);
    }

    /// Enters the part that holds the place. The parts are the arguments of `call`, if there is one.
    fn enter_parts(&mut self, parts: &[Part], call: Option<Call<'a>>) {
        let (text, fragment) = (self.text(), self.fragment);
        let earlier = &parts[..parts.partition_point(|part| part.range.end < self.at)];
        let Some(part) = parts.get(earlier.len()) else { return };
        let equals = part.equals.as_ref().filter(|equals| equals.end <= self.at);
        let typed = trim(text, equals.map_or(part.range.start, |equals| equals.end)..self.at).start;
        self.context.start = fragment.in_file(typed..typed).start;
        self.context.may_name =
            call.is_some() && equals.is_none() && text[typed..self.at].chars().all(is_letter);
        let is_let = call.as_ref().is_some_and(|call| call.is_function("let"));
        let flow = if is_let { Some(Flow::Let) } else { call.as_ref().and_then(Call::flow) };
        let mut bound = names_bound_by(self.view, text, earlier, flow);
        bound.extend(
            comprehension_names(text, part.range.clone()).into_iter().filter(|name| name.end < self.at),
        );
        self.context.locals.extend(bound.into_iter().map(|name| fragment.in_file(name)));
        if let Some(mut call) = call {
            let name = |part: &Part| part.name(text).map(|name| fragment.in_file(name));
            for part in earlier.iter().take(MOST_ARGUMENTS) {
                call.arguments.push((name(part), fragment.in_file(part.value(text))));
            }
            call.arguments.push((equals.and_then(|_| name(part)), self.context.start..self.context.start));
            self.context.expected = self.view.of_argument(&call);
            self.context.calls.push(call);
        }
        match self.holder(&part.nested, Nested::inside) {
            Some(Nested::Bracket(bracket)) => self.enter_bracket(bracket),
            Some(Nested::Text(template)) => self.enter_text(template),
            None => {}
        }
    }
}
