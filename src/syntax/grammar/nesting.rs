//! The brackets, arguments and quoted texts of a value, as a tree that any text has, however broken.
//!
//! The grammar reads a value in two stages. First it finds where each bracket, argument and quoted text ends.
//! Only then, once a parameter has said what kind it wants, does it read an argument as a script, an
//! expression or a file name. This tree is the first stage alone, carried all the way down, so it needs no
//! declarations and reports nothing. It is cut by the very functions that the parsers call, so the two cannot
//! disagree on a value that loads. Where a value does not load, nothing is dropped: a bracket that is never
//! closed runs to the end of what holds it, and an empty argument keeps its place. That is the state in which
//! an editor finds the call that is being typed.
//!
//! All ranges are in the text that was parsed. Siblings are in order and do not overlap.

use std::ops::Range;

use super::NESTING_LIMIT;
use super::arguments::{Ending, next_part};
use super::signs::{Quotes, Signs, UnclosedQuote, is_name_part, sign_at, trim};
use super::text::literal_at;
use super::tokens::{Kind, Tokens};
use crate::source::narrow;

/// A part of a value that holds other parts.
#[derive(Clone, Debug)]
pub enum Nested {
    Bracket(Bracket),
    Text(Template),
}

/// A pair of brackets, or one that is never closed.
#[derive(Clone, Debug)]
pub struct Bracket {
    /// In its ASCII form.
    pub opener: char,
    /// The name before it as a script reads it, hyphens and dots included. It is empty if there is none.
    pub step_name: Range<usize>,
    /// The name before it as an expression reads it: `max` in `a-max(…)`.
    pub function_name: Range<usize>,
    pub inside: Range<usize>,
    /// At least one.
    pub parts: Vec<Part>,
}

/// What stands between two commas, with the spaces round it.
#[derive(Clone, Debug)]
pub struct Part {
    pub range: Range<usize>,
    /// The `=` that would make it a named argument.
    pub equals: Option<Range<usize>>,
    pub nested: Vec<Nested>,
}

/// Literal text, with the `{expressions}` in it.
#[derive(Clone, Debug)]
pub struct Template {
    /// Without any quotes.
    pub inside: Range<usize>,
    pub braces: Vec<Bracket>,
}

impl Nested {
    pub fn inside(&self) -> &Range<usize> {
        match self {
            Self::Bracket(bracket) => &bracket.inside,
            Self::Text(template) => &template.inside,
        }
    }
}

impl Part {
    /// The name before its `=`, without spaces.
    pub fn name(&self, text: &str) -> Option<Range<usize>> {
        self.equals.as_ref().map(|equals| trim(text, self.range.start..equals.start))
    }

    /// What follows its `=`, or else all of it, without spaces.
    pub fn value(&self, text: &str) -> Range<usize> {
        let start = self.equals.as_ref().map_or(self.range.start, |equals| equals.end);
        trim(text, start..self.range.end)
    }
}

/// The parts of a script, an expression or a list of names. There is at least one.
pub fn nest_code(text: &str, quotes: UnclosedQuote) -> Vec<Part> {
    Parser { text, quotes, depth: 0 }.parts(&mut Signs::with(text, quotes), 0, 0).0
}

/// The braces of a text that has no quotes round it.
pub fn nest_text(text: &str, quotes: UnclosedQuote) -> Template {
    Parser { text, quotes, depth: 0 }.template(0)
}

#[derive(Clone, Copy)]
struct Parser<'a> {
    /// The value from its start to the end of the part that is being read.
    text: &'a str,
    quotes: UnclosedQuote,
    /// How many brackets stand round that part.
    depth: usize,
}

impl Parser<'_> {
    fn up_to(self, end: usize) -> Self {
        Self { text: &self.text[..end], ..self }
    }

    /// The parts from `start` on whose commas stand at `level`, and the offset after their closing bracket.
    fn parts(self, signs: &mut Signs, mut start: usize, level: usize) -> (Vec<Part>, usize) {
        let mut parts = Vec::new();
        loop {
            let part = next_part(self.text, signs, start, level, self.depth);
            let inner = Self { depth: self.depth + level, ..self.up_to(part.range.end) };
            parts.push(Part { nested: inner.nested(start), range: part.range, equals: part.equals });
            match part.ending {
                Ending::Comma(comma) => start = comma.end,
                Ending::Closer(closer) => return (parts, closer.end),
                Ending::TooDeep(_) | Ending::EndOfText => return (parts, self.text.len()),
            }
        }
    }

    /// The outermost brackets and quoted texts from `start` on.
    fn nested(self, start: usize) -> Vec<Nested> {
        let (mut quotes, mut signs) = (Quotes::new(self.quotes), Signs::with(self.text, self.quotes));
        let (mut nested, mut at) = (Vec::new(), start);
        while let Some((sign, next)) = sign_at(self.text, at) {
            if let Some((inside, end)) = quotes.read(self.text, at) {
                nested.push(Nested::Text(self.up_to(inside.end).template(inside.start)));
                at = end;
            } else if matches!(sign, '(' | '[' | '{') {
                let Some((bracket, end)) = self.bracket(signs.resume(at)) else { break };
                nested.push(Nested::Bracket(bracket));
                at = end;
            } else {
                at = next;
            }
        }
        nested
    }

    fn template(self, start: usize) -> Template {
        let mut signs = Signs::with(self.text, self.quotes);
        let (mut braces, mut at) = (Vec::new(), start);
        while at < self.text.len() {
            if let Some((_, length)) = literal_at(&self.text[at..], true) {
                at += length;
                continue;
            }
            let Some((brace, end)) = self.bracket(signs.resume(at)) else { break };
            braces.push(brace);
            at = end;
        }
        Template { inside: start..self.text.len(), braces }
    }

    /// The bracket at which `signs` stands, and the offset after it; none if it is one too deep.
    fn bracket(self, signs: &mut Signs) -> Option<(Bracket, usize)> {
        if self.depth >= NESTING_LIMIT {
            return None;
        }
        let opener = signs.next()?;
        let (parts, end) = self.parts(signs, opener.end, 1);
        let step_name = step_name_before(self.text, opener.start);
        let function_name = last_name(self.text, step_name.clone());
        let inside = opener.end..parts.last()?.range.end;
        Some((Bracket { opener: opener.sign, step_name, function_name, inside, parts }, end))
    }
}

fn step_name_before(text: &str, bracket: usize) -> Range<usize> {
    let is_joint = |sign| matches!(narrow(sign), '-' | '.');
    let before = text[..bracket].trim_end_matches(super::signs::is_space);
    let start = before.trim_end_matches(|sign| is_name_part(sign) || is_joint(sign)).len();
    before.len() - before[start..].trim_start_matches(is_joint).len()..before.len()
}

/// The last token of a range if that is a name, and else nothing at its end.
fn last_name(text: &str, range: Range<usize>) -> Range<usize> {
    let last = names(&text[range.clone()]).last().filter(|name| name.end == range.len());
    last.map_or(range.end..range.end, |name| range.start + name.start..range.end)
}

/// The tokens of a text that an expression would take for names.
pub fn names(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut tokens = Tokens::new(text);
    let all = std::iter::from_fn(move || Some(tokens.take()).filter(|token| token.kind != Kind::End));
    all.filter(|token| token.kind == Kind::Name).map(|token| token.range)
}
