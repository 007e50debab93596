//! What is expected at a place in a file, judging only by the text before it.

use std::ops::Range;

use super::calls::Call;
use super::reading::Reading;
use super::scan::{self, Home, Item, Role, Syntax, closer, is_letter, trim, word_at};
use crate::scene::outline::{Group, Reserved};
use crate::script::{FileKind, Kind};
use crate::source::{Name, narrow};

/// More brackets than this are not followed; the checker refuses them anyway.
const DEEPEST: usize = 256;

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
}

struct Frame<'a> {
    call: Option<Call<'a>>,
    expected: Expected,
    start: usize,
    quote: Option<char>,
}

impl<'a> Reading<'a> {
    /// The item that is being typed at a place, and the context there.
    pub fn at(self, at: usize) -> Option<(Item, Context<'a>)> {
        let item = scan::last(self.path, &self.text[..at])?;
        let context = self.within(&item, at);
        Some((item, context))
    }

    /// The context at a place in an item.
    pub fn within(self, item: &Item, at: usize) -> Context<'a> {
        let (home, key) = (item.home(self.path), item.key().range.start.min(at));
        match (&item.role, home) {
            (Role::Value(value), _) if value.start <= at => {
                let string = self.open_string(value.start..at);
                let context = self.walk(self.of_value(item), string.unwrap_or(value.start)..at);
                Context { in_string: string.is_some(), ..context }
            }
            (_, Home::Actor(_, Group::On)) => self.walk(Expected::Event, key..at),
            (Role::Header, _) => self.walk(Expected::Section, key..key),
            _ => self.walk(Expected::Key, key..key),
        }
    }

    fn of_value(self, item: &Item) -> Expected {
        let key = item.key().name;
        let declared = || self.vocabulary.key(key).map(|(_, key)| Expected::Value(key.kind));
        match item.home(self.path) {
            Home::Top if Reserved::at_top(key) == Some(Reserved::Include) => Expected::Include,
            Home::Top => Expected::Nothing,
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

    /// Where the inside starts of the TOML or RON string that is open at the end of this part of a value.
    fn open_string(self, value: Range<usize>) -> Option<usize> {
        let (mut open, mut at) = (None::<(&str, usize)>, value.start);
        while at < value.end && Syntax::of(self.path) != Syntax::Ini {
            let rest = &self.text[at..value.end];
            let quote = ["\"\"\"", "'''", "\"", "'"].into_iter().find(|quote| rest.starts_with(quote));
            let length = match (open, quote) {
                (None, Some(quote)) => {
                    let is_raw = self.text[..at].ends_with("r#");
                    open = Some((if is_raw { "\"#" } else { quote }, at + quote.len()));
                    quote.len()
                }
                (Some((close, _)), _) if rest.starts_with(close) => open.take().map_or(1, |_| close.len()),
                (Some(("\"" | "\"\"\"", _)), _) if rest.starts_with('\\') => 2,
                _ => 1,
            };
            at = self.text.ceil_char_boundary(at + length);
        }
        open.map(|(_, start)| start)
    }

    /// Follows the brackets, commas and quotes of a value.
    fn walk(self, expected: Expected, range: Range<usize>) -> Context<'a> {
        let mut frames = vec![Frame { call: None, expected, start: range.start, quote: None }];
        let mut previous = ' ';
        for (at, sign) in self.text[range.clone()].char_indices() {
            self.pass(&mut frames, range.start + at, previous, sign);
            previous = narrow(sign);
        }
        let last = frames.len() - 1;
        let Frame { expected, start, quote, call } = &frames[last];
        let is_plain =
            quote.is_none() || matches!(expected, Expected::Include | Expected::Value(Kind::File(_)));
        let start = trim(self.text, *start..range.end).start;
        let is_unnamed =
            call.as_ref().and_then(|call| call.arguments.last()).is_some_and(|(name, _)| name.is_none());
        Context {
            expected: if is_plain { *expected } else { Expected::Value(Kind::Text) },
            may_name: is_unnamed && self.text[start..range.end].chars().all(is_letter),
            start,
            in_string: false,
            calls: frames.into_iter().filter_map(|frame| frame.call).collect(),
        }
    }

    fn pass(self, frames: &mut Vec<Frame<'a>>, at: usize, previous: char, sign: char) {
        let (depth, after) = (frames.len(), at + sign.len_utf8());
        let frame = &mut frames[depth - 1];
        let is_text = frame.quote.is_some() || depth == 1 && frame.expected == Expected::Value(Kind::Text);
        let inner = |expected, call| Frame { call, expected, start: after, quote: None };
        match narrow(sign) {
            '{' if depth < DEEPEST => frames.push(inner(Expected::Value(Kind::Any), None)),
            sign if frame.quote == Some(sign) => frame.quote = None,
            _ if is_text => {}
            '(' | '[' if depth < DEEPEST => {
                let word = word_at(&self.text[..at], self.text[..at].trim_end_matches(' ').len(), is_letter);
                let callee =
                    self.callee(Name::new(&self.text[word]), frame.expected).filter(|_| narrow(sign) == '(');
                let call = callee.map(|callee| Call { callee, arguments: vec![(None, after..after)] });
                let plain = match frame.expected {
                    Expected::Value(Kind::Script) if !is_letter(previous) => frame.expected,
                    Expected::Value(Kind::Names) | Expected::Include | Expected::Button => frame.expected,
                    _ => Expected::Value(Kind::Any),
                };
                frames.push(inner(call.as_ref().map_or(plain, |call| self.of_argument(call)), call));
            }
            ')' | ']' | '}' if depth > 1 => _ = frames.pop(),
            ',' => self.next_argument(frame, at, after, false),
            '=' if !"=<>!".contains(previous) && !self.text[after..].starts_with(['=', '＝']) => {
                self.next_argument(frame, at, after, true);
            }
            _ => frame.quote = closer(previous, sign),
        }
    }

    /// Passes a comma, or the `=` after an argument's name.
    fn next_argument(self, frame: &mut Frame<'a>, at: usize, after: usize, was_name: bool) {
        let typed = trim(self.text, std::mem::replace(&mut frame.start, after)..at);
        let Some(call) = frame.call.as_mut().filter(|call| call.arguments.len() < DEEPEST) else { return };
        let last = call.arguments.len() - 1;
        if was_name {
            call.arguments[last] = (Some(typed), after..after);
        } else {
            call.arguments[last].1 = typed;
            call.arguments.push((None, after..after));
        }
        frame.expected = self.of_argument(call);
    }
}
