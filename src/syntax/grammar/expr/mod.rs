//! Parses expressions, by the binding power of their operators.

mod brackets;
mod data;
mod file_name;

pub use file_name::TABLE_FUNCTION;

pub use data::{comprehension_names, is_chinese_in};

use super::mistakes::{self, excerpt};
use super::text::parse_nested_text;
use super::tokens::{Kind, Token, Tokens, keyword};
use super::{Binary, CHAIN_LIMIT, Expr, ExprKind, NESTING_LIMIT, Unary};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::source::Span;
use crate::syntax::{Snippet, Word};

/// Parses an expression; commas outside brackets make it a tuple. What is reported becomes [`ExprKind::Error`].
pub fn parse_expr(snippet: &Snippet, problems: &mut Diagnostics) -> Expr {
    parse_nested(snippet, 0, problems).expr
}

/// An expression, and how many levels stand below its top.
pub struct Tree {
    pub expr: Expr,
    pub height: usize,
}

/// Parses an expression that stands inside `depth` brackets.
pub(super) fn parse_nested(snippet: &Snippet, depth: usize, problems: &mut Diagnostics) -> Tree {
    let mut tokens = Tokens::new(snippet.text());
    let token = tokens.take();
    let mut parser = Parser {
        snippet,
        tokens,
        token,
        passed: 0,
        depth,
        open: Vec::new(),
        quiet: false,
        given_up: false,
        problems,
    };
    if depth > NESTING_LIMIT {
        parser.give_up(mistakes::too_deep(snippet.span()));
    }
    let tree = parser.tuple(parser.token.range.start, None);
    if parser.given_up { error(snippet.span()) } else { tree }
}

const NOT: u8 = 3;
const COMPARISON: u8 = 4;

fn power(operator: Binary) -> u8 {
    match operator {
        Binary::Or => 1,
        Binary::And => 2,
        Binary::Range => 5,
        Binary::Add | Binary::Subtract => 6,
        Binary::Multiply | Binary::Divide | Binary::Remainder => 7,
        _ => COMPARISON,
    }
}

fn error(span: Span) -> Tree {
    Tree { expr: Expr { kind: ExprKind::Error, span }, height: 0 }
}

struct Parser<'a> {
    snippet: &'a Snippet,
    tokens: Tokens<'a>,
    token: Token,
    /// The end of the last token that was passed.
    passed: usize,
    /// How many brackets stand round the snippet.
    depth: usize,
    /// The closers that the brackets open within it wait for.
    open: Vec<char>,
    /// Whether the parser has lost its way since the last comma, so that more errors would be echoes.
    quiet: bool,
    given_up: bool,
    problems: &'a mut Diagnostics,
}

impl Parser<'_> {
    fn advance(&mut self) -> Token {
        self.passed = self.token.range.end;
        std::mem::replace(&mut self.token, self.tokens.take())
    }

    /// The text from `start` to the end of the last token passed.
    fn since(&self, start: usize) -> &str {
        &self.snippet.text()[start..self.passed.max(start)]
    }

    fn span_from(&self, start: usize) -> Span {
        self.snippet.span_of(start..self.passed.max(start))
    }

    fn word(&self, range: std::ops::Range<usize>) -> Word {
        Word::new(&self.snippet.text()[range.clone()], self.snippet.span_of(range))
    }

    fn report(&mut self, diagnostic: Diagnostic) {
        if self.problems.is_full() {
            self.give_up(diagnostic);
        } else if !self.quiet && !self.given_up {
            self.problems.push(diagnostic);
        }
    }

    /// Reports a mistake after which the rest, up to the next comma, cannot be trusted.
    fn stumble(&mut self, diagnostic: Diagnostic) {
        self.report(diagnostic);
        self.quiet = true;
    }

    fn give_up(&mut self, diagnostic: Diagnostic) {
        if !std::mem::replace(&mut self.given_up, true) {
            self.problems.push(diagnostic);
        }
        self.tokens.at = self.snippet.text().len();
        self.advance();
    }

    /// The tree from `start` to here, whose tallest part has this height.
    fn node(&mut self, start: usize, kind: ExprKind, below: usize) -> Tree {
        let span = self.span_from(start);
        if below >= CHAIN_LIMIT {
            self.give_up(mistakes::too_long(span));
            return error(span);
        }
        Tree { expr: Expr { kind, span }, height: below + 1 }
    }

    /// An expression of operators that bind tighter than `floor`.
    fn expression(&mut self, floor: u8) -> Tree {
        let start = self.token.range.start;
        let mut left = self.prefixed();
        let mut compared = None;
        while let Some(operator) = self.operator().filter(|&operator| power(operator) > floor) {
            let sign = self.advance();
            let negated = sign.kind == Kind::Not;
            if negated {
                self.advance();
            }
            let right_start = self.token.range.start;
            let right = self.expression(power(operator));
            let below = left.height.max(right.height);
            left = self.node(start, ExprKind::Binary(operator, left.expr.into(), right.expr.into()), below);
            if negated {
                left = self.node(start, ExprKind::Unary(Unary::Not, left.expr.into()), left.height);
            }
            if power(operator) == COMPARISON {
                self.check_comparison(start, &sign, compared.replace(right_start));
            } else {
                compared = None;
            }
        }
        left
    }

    /// The operator that the next token stands for, after a value.
    fn operator(&self) -> Option<Binary> {
        match self.token.kind {
            Kind::Operator(operator) => Some(operator),
            Kind::Assign => Some(Binary::Equal),
            Kind::Not => (self.second() == Kind::Operator(Binary::In)).then_some(Binary::In),
            _ => None,
        }
    }

    /// The token after the next, if it is a short one. Long ones are too costly to read twice.
    fn second(&self) -> Kind {
        let rest = self.snippet.text()[self.token.range.end..].trim_start();
        let reach = rest.char_indices().nth(4).map_or(rest, |(at, _)| &rest[..at]);
        Tokens::new(reach).take().kind
    }

    /// Checks the comparison just read. `middle` is where the right side of one before it started.
    fn check_comparison(&mut self, start: usize, sign: &Token, middle: Option<usize>) {
        let (text, span) = (self.snippet.text(), self.snippet.span_of(sign.range.clone()));
        if sign.kind == Kind::Assign {
            let (left, right) =
                (excerpt(text[start..sign.range.start].trim()), excerpt(self.since(sign.range.end).trim()));
            let help = format!("to compare, write `{left} == {right}`");
            self.report(Diagnostic::error(span, "a single `=` does not compare").help(help));
        } else if let Some(middle) = middle {
            let (first, second) =
                (excerpt(text[start..sign.range.start].trim()), excerpt(self.since(middle)));
            let help = format!("write `{first} and {second}`");
            self.stumble(Diagnostic::error(span, "comparisons cannot be chained").help(help));
        }
    }

    /// A value with any signs and `not`s before it. They are gathered in a loop, as there may be millions.
    fn prefixed(&mut self) -> Tree {
        let mut prefixes = Vec::new();
        loop {
            let start = self.token.range.start;
            match self.token.kind {
                Kind::Not => prefixes.push((start, Unary::Not)),
                Kind::Operator(Binary::Subtract) => prefixes.push((start, Unary::Negate)),
                Kind::Operator(Binary::Add) => {}
                _ => break,
            }
            self.advance();
            if prefixes.len() > CHAIN_LIMIT {
                self.give_up(mistakes::too_long(self.span_from(prefixes[0].0)));
            }
        }
        let mut tree = match prefixes.last() {
            Some((_, Unary::Not)) => self.negated(),
            _ => self.postfixed(),
        };
        for (start, operator) in prefixes.into_iter().rev() {
            tree = self.node(start, ExprKind::Unary(operator, tree.expr.into()), tree.height);
        }
        tree
    }

    /// What a `not` applies to. It counts as a bracket, because `not a == not b == …` nests without any.
    fn negated(&mut self) -> Tree {
        self.depth += 1;
        if self.depth + self.open.len() > NESTING_LIMIT {
            self.give_up(mistakes::too_deep(self.snippet.span_of(self.token.range.clone())));
        }
        let tree = self.expression(NOT);
        self.depth -= 1;
        tree
    }

    fn postfixed(&mut self) -> Tree {
        let start = self.token.range.start;
        let mut tree = self.value();
        loop {
            tree = match self.token.kind {
                Kind::Dot => match self.field() {
                    Some(field) => self.node(start, ExprKind::Field(tree.expr.into(), field), tree.height),
                    None => error(self.span_from(start)),
                },
                Kind::Open('[') => {
                    let index = self.bracketed_tuple();
                    let below = tree.height.max(index.height);
                    self.node(start, ExprKind::Index(tree.expr.into(), index.expr.into()), below)
                }
                _ => return tree,
            };
        }
    }

    /// The name after a dot. Quotes let it hold any sign.
    fn field(&mut self) -> Option<Word> {
        let dot = self.advance();
        let range = self.token.range.clone();
        let range = match &self.token.kind {
            Kind::Text(inside) => inside.clone(),
            Kind::Name => range,
            _ if keyword(&self.snippet.text()[range.clone()]).is_some() => range,
            _ => {
                let missing =
                    Diagnostic::error(self.snippet.span_of(dot.range), "a name is missing after `.`");
                self.stumble(missing.help("a dot reaches into an actor or a vector, as in `hero.x`"));
                return None;
            }
        };
        self.advance();
        Some(self.word(range))
    }

    fn value(&mut self) -> Tree {
        let Token { kind, range } = self.token.clone();
        let (kind, below) = match kind {
            Kind::Number { value, unit, per } => (ExprKind::Number { value, unit, per }, 0),
            Kind::Color(color) => (ExprKind::Color(color), 0),
            Kind::Text(inside) => {
                let depth = self.depth + self.open.len();
                let (pieces, tallest) =
                    parse_nested_text(&self.snippet.slice(inside), true, depth, self.problems);
                (ExprKind::Text(pieces), tallest)
            }
            Kind::Name => {
                self.advance();
                return self.name_or_call(range);
            }
            Kind::Open(opener) => return self.bracketed(opener),
            _ => return self.missing_value(),
        };
        self.advance();
        self.node(range.start, kind, below)
    }

    fn missing_value(&mut self) -> Tree {
        let diagnostic = mistakes::no_value(self.snippet, &self.token);
        let span = diagnostic.span;
        match self.token.kind {
            Kind::Bad(flaw) if flaw.is_whole_value() => self.report(diagnostic),
            _ => self.stumble(diagnostic),
        }
        if matches!(self.token.kind, Kind::Bad(_)) {
            self.advance();
        }
        error(span)
    }
}
