//! Keeps the TOML and RON strings that are texts from turning into expressions as the language grows.
//!
//! A string that is given to a var is an expression if it compiles as one, and otherwise a text. So every new form
//! would change some game's text, such as `"range(3)"`, into a value. Outside braces, such a string therefore knows
//! only the forms of release 0.1.

use super::Compiler;
use crate::diagnostic::Diagnostic;
use crate::script::{Declaration, Expr, Meaning, Special, Value, Vocabulary};
use crate::source::{Name, Span};
use crate::syntax::Snippet;
use crate::syntax::grammar::Binary;

const NEEDS_BRACES: &str = "in a string, this needs braces";

impl Compiler<'_> {
    /// A string that may be either. One that only lacks braces stays a text, with a warning.
    pub(super) fn string_or_expression(&mut self, text: &Snippet) -> Expr {
        let earlier = self.read_as_text.len();
        self.current.is_plain_string = !self.strings_take_new_forms;
        let expr = self.loose(text, false);
        self.current.is_plain_string = false;
        if self.read_as_text.get(earlier).is_some_and(|own| own.error.message == NEEDS_BRACES) {
            self.read_as_text.remove(earlier);
            let typed = text.text();
            let help =
                format!("write `\"{{{typed}}}\"` for its value. If the text is meant, write `'\"{typed}\"'`");
            let message = format!("{NEEDS_BRACES}, so `{typed}` is taken as plain text");
            self.problems.push(Diagnostic::warning(text.span(), message).help(help));
        }
        expr
    }

    /// Makes the string at hand a text, if it is outside braces.
    pub(super) fn refuse_in_plain_string(&mut self, span: Span) {
        if self.current.is_plain_string {
            self.error(span, NEEDS_BRACES, "write the expression as `\"{…}\"`");
        }
    }

    pub(super) fn check_function_in_string(&mut self, function: &Declaration, span: Span) {
        if self.current.is_plain_string && !Vocabulary::is_first_function(function) {
            self.refuse_in_plain_string(span);
        }
    }

    /// Whether what may be a text or an expression has compiled only thanks to a later built-in name, and so is a
    /// text. That goes for all of a string, and for a word on its own in the `log` of a scene that the first release
    /// could have played. The references from `first` on are its.
    pub(super) fn leans_on_later_name(&self, text: &Snippet, first: usize) -> bool {
        let is_in_string = self.current.is_plain_string && !text.text().contains(['{', '｛']);
        self.references[first..].iter().any(|reference| {
            let is_built_in = match reference.meaning {
                // Each of these has a meaning only inside a later form.
                Meaning::Special(Special::Item) => false,
                Meaning::Special(Special::Caller) => !self.current.around.is_in_each,
                Meaning::Key(_) | Meaning::Special(_) | Meaning::Event(_) => true,
                _ => false,
            };
            is_built_in
                && (is_in_string || reference.span == text.span() && !self.names.has_later_words)
                && self.vocabulary.is_later_value(Name::new(self.sources.text(reference.span)))
        })
    }

    /// `"[0] * 3"` and `"true + 1"` could not be worked out.
    pub(super) fn check_operator_in_string(&mut self, operator: Binary, sides: &[Expr; 2], span: Span) {
        let [Some(left), Some(right)] = sides.each_ref().map(Expr::as_constant) else { return };
        let has_flag = [left, right].iter().any(|side| matches!(side, Value::Flag(_)));
        let has_items = [left, right].iter().any(|side| matches!(side, Value::List(_) | Value::Text(_)));
        let is_new = match operator {
            Binary::Multiply => has_flag || has_items,
            Binary::Add | Binary::Subtract | Binary::Divide | Binary::Remainder => has_flag && !has_items,
            _ => false,
        };
        if is_new {
            self.refuse_in_plain_string(span);
        }
    }

    /// Compiles what stands in braces.
    pub(super) fn in_braces(&mut self, parsed: &crate::syntax::grammar::Expr) -> Expr {
        self.current.live = true;
        let is_plain_string = std::mem::take(&mut self.current.is_plain_string);
        let expr = self.expression(parsed);
        self.current.is_plain_string = is_plain_string;
        expr
    }
}
