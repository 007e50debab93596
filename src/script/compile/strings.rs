//! Keeps the TOML and RON strings that are texts from turning into expressions as the language grows.
//!
//! A string that is given to a var is an expression if it compiles as one, and otherwise a text. So every new form
//! would change some game's text, such as `"range(3)"`, into a value. Outside braces, such a string therefore knows
//! only the forms of release 0.1.

use super::Compiler;
use crate::diagnostic::Diagnostic;
use crate::script::{Declaration, Expr, Value};
use crate::source::Span;
use crate::syntax::Snippet;
use crate::syntax::grammar::Binary;

const FIRST_FUNCTIONS: &str = "if touching random pick sin cos min max abs sign floor ceil round sqrt pow clamp len \
    polar rgb hsl distance angle count nearest at saved held";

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
        if self.current.is_plain_string && !FIRST_FUNCTIONS.split(' ').any(|name| function.names.is(name)) {
            self.refuse_in_plain_string(span);
        }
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
