//! The parts of an expression that brackets and commas make: tuples, lists, calls and live values.

use std::ops::Range;

use super::{Parser, Tree, error};
use crate::diagnostic::Diagnostic;
use crate::syntax::grammar::tokens::{Kind, Token};
use crate::syntax::grammar::{Expr, ExprKind, NESTING_LIMIT, mistakes};

impl Parser<'_> {
    pub(super) fn bracketed(&mut self, opener: char) -> Tree {
        let start = self.token.range.start;
        match opener {
            '[' => self.list(start),
            '{' => {
                let inside = self.bracketed_tuple();
                self.node(start, ExprKind::Live(inside.expr.into()), inside.height)
            }
            _ => {
                let opener = self.open_bracket();
                if self.at_key() {
                    return self.record(start, opener.as_ref());
                }
                let mut inside = self.tuple(start, opener.as_ref());
                inside.expr.span = self.span_from(start);
                inside
            }
        }
    }

    /// `[a, b]`, or a comprehension.
    fn list(&mut self, start: usize) -> Tree {
        let opener = self.open_bracket();
        let (mut items, height) = self.items(opener.as_ref(), |parser| {
            let (Tree { expr, height }, has_for) = parser.item_or_comprehension();
            ((expr, has_for), height)
        });
        let span = self.span_from(start);
        if !items.iter().any(|(_, has_for)| *has_for) {
            return self.node(
                start,
                ExprKind::List(items.into_iter().map(|(expr, _)| expr).collect()),
                height,
            );
        }
        match items.pop() {
            Some((expr, _)) if items.is_empty() => Tree { expr: Expr { span, ..expr }, height },
            _ if items.iter().any(|(item, _)| matches!(item.kind, ExprKind::Error)) => error(span),
            _ => {
                let help = "give several values brackets of their own: `[(x, y) for x in xs for y in ys]`";
                self.report(Diagnostic::error(span, "a list with `for` has no commas").help(help));
                error(span)
            }
        }
    }

    /// Follows the name just passed.
    pub(super) fn name_or_call(&mut self, name: Range<usize>) -> Tree {
        let (start, name) = (name.start, self.word(name));
        if self.token.kind != Kind::Open('(') {
            return self.node(start, ExprKind::Name(name), 0);
        }
        let opener = self.open_bracket();
        self.join_file_name(&name);
        let (arguments, tallest) = self.items(opener.as_ref(), |parser| {
            let named = parser.token.kind == Kind::Name && parser.second() == Kind::Assign;
            let name = named.then(|| {
                let name = parser.advance().range;
                parser.advance();
                parser.word(name)
            });
            let (Tree { expr, height }, _) = parser.item_or_comprehension();
            ((name, expr), height)
        });
        self.node(start, ExprKind::Call(name, arguments), tallest)
    }

    pub(super) fn bracketed_tuple(&mut self) -> Tree {
        let start = self.token.range.start;
        let opener = self.open_bracket();
        self.tuple(start, opener.as_ref())
    }

    /// One value or, with commas, several, up to the bracket that closes `opener` or else to the end.
    pub(super) fn tuple(&mut self, start: usize, opener: Option<&Token>) -> Tree {
        if self.at_closer() {
            self.stumble(mistakes::no_value(self.snippet, &self.token));
        }
        let (mut items, height) = self.items(opener, Self::plain_item);
        if items.len() > 1 {
            return self.node(start, ExprKind::Tuple(items), height);
        }
        items.pop().map_or_else(|| error(self.span_from(start)), |expr| Tree { expr, height })
    }

    /// Passes an opening bracket, unless it is one too many.
    fn open_bracket(&mut self) -> Option<Token> {
        let opener = self.advance();
        let Kind::Open(sign) = opener.kind else { return None };
        if self.depth + self.open.len() >= NESTING_LIMIT {
            self.give_up(mistakes::too_deep(self.snippet.span_of(opener.range)));
            return None;
        }
        self.open.push(mistakes::closer(sign));
        Some(opener)
    }

    /// Whether the next token ends this list, or one that holds it.
    fn at_closer(&self) -> bool {
        match self.token.kind {
            Kind::Close(sign) => self.open.contains(&sign),
            _ => self.token.kind == Kind::End,
        }
    }

    /// Reads items with commas between them, and the closer of `opener`. Also gives the greatest height.
    pub(super) fn items<T>(
        &mut self,
        opener: Option<&Token>,
        item: impl Fn(&mut Self) -> (T, usize),
    ) -> (Vec<T>, usize) {
        let (mut items, mut tallest) = (Vec::new(), 0);
        while !self.at_closer() {
            let (value, height) = item(self);
            items.push(value);
            tallest = tallest.max(height);
            if self.token.kind == Kind::Comma {
                self.advance();
                self.quiet = false;
            }
        }
        if let Some(Token { kind: Kind::Open(sign), range }) = opener {
            if self.open.pop().is_some_and(|closer| self.token.kind == Kind::Close(closer)) {
                self.advance();
            } else {
                self.stumble(mistakes::unclosed(self.snippet.span_of(range.clone()), *sign));
            }
        }
        (items, tallest)
    }

    fn plain_item(&mut self) -> (Expr, usize) {
        let Tree { expr, height } = self.item();
        (expr, height)
    }

    /// An expression that must reach to a comma or a closer. If it does not, the rest is passed over.
    pub(super) fn item(&mut self) -> Tree {
        let start = self.token.range.start;
        let tree = self.expression(0);
        let tree = self.formatted(start, tree);
        self.end_item(start, tree)
    }

    pub(super) fn end_item(&mut self, start: usize, tree: Tree) -> Tree {
        if self.token.kind == Kind::Comma || self.at_closer() {
            return tree;
        }
        let mut diagnostic = mistakes::no_operator(self.snippet, self.since(start), &self.token);
        if let (Kind::Close(_), Some(closer)) = (&self.token.kind, self.open.last()) {
            diagnostic = diagnostic.help(format!("the bracket that is open here closes with `{closer}`"));
        }
        self.stumble(diagnostic);
        let mut inner = 0_usize;
        while self.token.kind != Kind::End
            && (inner > 0 || !(self.token.kind == Kind::Comma || self.at_closer()))
        {
            match self.advance().kind {
                Kind::Open(_) => inner += 1,
                Kind::Close(_) => inner = inner.saturating_sub(1),
                _ => {}
            }
        }
        error(self.span_from(start))
    }
}
