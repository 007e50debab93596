//! The parts of an expression that make data: records, comprehensions and formatted numbers.
//!
//! `for` and `if` are no reserved words. They count only right after a whole value, where no name could stand.

use std::ops::Range;

use super::{Parser, Tree, error};
use crate::diagnostic::Diagnostic;
use crate::source::{Name, narrow};
use crate::syntax::Word;
use crate::syntax::grammar::tokens::{Kind, Token, Tokens, keyword};
use crate::syntax::grammar::{Binary, Clause, ExprKind, Format};

const FOR: &[&str] = &["for", "遍歷", "遍历", "對每個", "对每个", "對於", "对于"];
const IN: &[&str] = &["在", "於", "于"];
const IF: &[&str] = &["if", "如果"];

/// No format is longer than so many bytes.
const LONGEST_FORMAT: usize = 32;

fn is_one_of(word: &str, spellings: &[&str]) -> bool {
    spellings.iter().any(|&spelling| Name::exact(spelling) == Name::new(word))
}

/// Whether a word is a Chinese `in`, which stands between the name and the list of a loop.
pub fn is_chinese_in(word: &str) -> bool {
    is_one_of(word, IN)
}

/// The names after each `for` that stands outside brackets in a part of a text, which may be half typed.
pub fn comprehension_names(text: &str, part: Range<usize>) -> Vec<Range<usize>> {
    let mut tokens = Tokens::new(&text[..part.end]);
    tokens.at = part.start;
    let (mut names, mut depth, mut follows_for) = (Vec::new(), 0_usize, false);
    loop {
        let Token { kind, range } = tokens.take();
        match kind {
            Kind::End => return names,
            Kind::Open(_) => depth += 1,
            Kind::Close(_) => depth = depth.saturating_sub(1),
            Kind::Name if follows_for => names.push(range.clone()),
            _ => {}
        }
        follows_for = depth == 0 && kind == Kind::Name && is_one_of(&text[range], FOR);
    }
}

impl Parser<'_> {
    fn typed(&self) -> &str {
        &self.snippet.text()[self.token.range.clone()]
    }

    fn at_word(&self, spellings: &[&str]) -> bool {
        self.token.kind == Kind::Name && is_one_of(self.typed(), spellings)
    }

    /// Whether a record's `key =` comes next.
    pub(super) fn at_key(&self) -> bool {
        let is_key = match self.token.kind {
            Kind::Name | Kind::Text(_) | Kind::Number { .. } => true,
            _ => keyword(self.typed()).is_some(),
        };
        is_key && self.second() == Kind::Assign
    }

    /// Passes `key =`, if that comes next.
    pub(super) fn key(&mut self) -> Option<Word> {
        if !self.at_key() {
            return None;
        }
        let Token { kind, range } = self.advance();
        self.advance();
        Some(self.word(if let Kind::Text(inside) = kind { inside } else { range }))
    }

    /// The fields after `opener`, the first of which has a key.
    pub(super) fn record(&mut self, start: usize, opener: Option<&Token>) -> Tree {
        let (fields, tallest) = self.items(opener, |parser| {
            let key = parser.key();
            if key.is_none() {
                let span = parser.snippet.span_of(parser.token.range.clone());
                let help = "write it like `(name = \"Sword\", atk = 5)`; a list in a field needs `[ ]`";
                parser.stumble(Diagnostic::error(span, "this field of the record has no name").help(help));
            }
            let Tree { expr, height } = parser.item();
            (key.map(|key| (key, expr)), height)
        });
        self.node(start, ExprKind::Record(fields.into_iter().flatten().collect()), tallest)
    }

    /// An item that may go on with `for`. Also tells whether it did.
    pub(super) fn item_or_comprehension(&mut self) -> (Tree, bool) {
        let start = self.token.range.start;
        let item = self.expression(0);
        let has_for = self.at_word(FOR);
        let tree = if has_for { self.comprehension(start, item) } else { item };
        (self.end_item(start, tree), has_for)
    }

    fn comprehension(&mut self, start: usize, item: Tree) -> Tree {
        let (mut clauses, mut tallest) = (Vec::new(), item.height);
        while self.at_word(FOR) || self.at_word(IF) {
            let is_loop = self.at_word(FOR);
            self.advance();
            let name = if is_loop { self.loop_name() } else { None };
            if is_loop && name.is_none() {
                let span = self.snippet.span_of(self.token.range.clone());
                let help = "write it like `[x * 2 for x in list]`";
                self.stumble(Diagnostic::error(span, "`for` needs one name, then `in`").help(help));
                return error(self.span_from(start));
            }
            let Tree { expr, height } = self.expression(0);
            tallest = tallest.max(height);
            clauses.push(match name {
                Some(name) => Clause::For(name, expr),
                None => Clause::If(expr),
            });
        }
        let below = tallest + clauses.len();
        self.node(start, ExprKind::Comprehension(item.expr.into(), clauses), below)
    }

    /// Passes `x in`.
    fn loop_name(&mut self) -> Option<Word> {
        if self.token.kind != Kind::Name {
            return None;
        }
        let name = self.advance().range;
        if self.token.kind != Kind::Operator(Binary::In) && !self.at_word(IN) {
            return None;
        }
        self.advance();
        Some(self.word(name))
    }

    /// A value in braces, with the format that follows its colon if it has one.
    pub(super) fn formatted(&mut self, start: usize, value: Tree) -> Tree {
        // The braces of a text are not part of the snippet, but they count toward its depth.
        let is_in_braces = self.open.last().map_or(self.depth > 0, |&closer| closer == '}');
        if !is_in_braces || !self.typed().chars().map(narrow).eq([':']) {
            return value;
        }
        let (text, from) = (self.snippet.text(), self.token.range.end);
        let rest = &text[from..text.ceil_char_boundary((from + LONGEST_FORMAT).min(text.len()))];
        let typed = rest.split(|sign| narrow(sign) == '}').next().unwrap_or_default();
        let Some(format) = Format::parse(typed) else {
            let span = self.snippet.span_of(self.token.range.start..from + typed.len());
            let help = "`{time:.1}` shows one decimal, `{score:05}` five digits and `{gold:,}` the thousands; the limits are 15 decimals and a width of 64";
            self.stumble(Diagnostic::error(span, "this is not a format for a number").help(help));
            return value;
        };
        self.tokens.at = from + typed.len();
        self.token.range.end = self.tokens.at;
        self.advance();
        self.node(start, ExprKind::Formatted(value.expr.into(), format), value.height)
    }
}
