//! Compiles comparisons, where a word is read as it would be after `=`: `animation == walk`, `flip == x`.

use super::Compiler;
use crate::script::words::choose;
use crate::script::{Expr, Form, Kind, color_named};
use crate::source::Name;
use crate::syntax::Snippet;
use crate::syntax::grammar::{self, Binary, ExprKind};

impl Compiler<'_> {
    /// The two sides of `==`, `!=` or `in`.
    pub(super) fn compared(
        &mut self,
        operator: Binary,
        left: &grammar::Expr,
        right: &grammar::Expr,
    ) -> [Expr; 2] {
        if operator != Binary::In && self.is_wordy(right) && !self.is_wordy(left) {
            let right = self.expression(right);
            return [self.beside(&right, left), right];
        }
        let left = self.expression(left);
        let right = match (operator, &right.kind) {
            (Binary::In, ExprKind::List(items)) => {
                let items = items.iter().map(|item| self.beside(&left, item)).collect();
                self.folded(Form::List(items), right.span)
            }
            (Binary::In, _) => self.expression(right),
            _ => self.beside(&left, right),
        };
        [left, right]
    }

    /// Whether an expression ends in a slot, or in a key whose values are words.
    fn is_wordy(&self, parsed: &grammar::Expr) -> bool {
        let word = match &parsed.kind {
            ExprKind::Field(whole, _) if self.is_wear(whole) => return true,
            ExprKind::Name(word) | ExprKind::Field(_, word) => word,
            _ => return false,
        };
        self.vocabulary.key(word.name).is_some_and(|(_, key)| {
            matches!(key.kind, Kind::Name | Kind::File(_) | Kind::Choice(_) | Kind::Direction)
        })
    }

    /// What is compared with `known`, which is compiled already.
    pub(super) fn beside(&mut self, known: &Expr, parsed: &grammar::Expr) -> Expr {
        let kind = self.kind_of(known);
        if !self.is_literal(parsed, kind) {
            return self.expression(parsed);
        }
        let (span, text) = (parsed.span, self.sources.text(parsed.span));
        self.value(&Snippet::rebuilt(span.file, text, vec![(0, span.start)]), kind)
    }

    fn is_literal(&self, parsed: &grammar::Expr, kind: Kind) -> bool {
        let is_free = |name: Name| {
            !self.is_variable(name)
                && self.vocabulary.first_key(name).is_none()
                && self.vocabulary.first_special(name).is_none()
        };
        match (&parsed.kind, kind) {
            (ExprKind::Name(word), _) if self.is_variable(word.name) => false,
            (ExprKind::Name(word), Kind::Name | Kind::Item | Kind::File(_)) => is_free(word.name),
            (ExprKind::Name(word), Kind::Color) => color_named(&word.text).is_some(),
            (ExprKind::Name(word), Kind::Choice(words)) => {
                choose(words, &word.text).is_some() || is_free(word.name)
            }
            (ExprKind::Name(word), Kind::Direction) => choose(kind.words(), &word.text).is_some(),
            // `hat.png`
            (ExprKind::Field(whole, ending), Kind::Item | Kind::File(_)) => {
                matches!(whole.kind, ExprKind::Name(_)) && !self.is_wear(whole) && is_free(ending.name)
            }
            _ => false,
        }
    }
}
