//! Reads a value in the way that its kind calls for: as an expression, a word, a file name or a text.

use super::parameters::is_plain;
use super::thousands::misread_thousands;
use super::{Compiler, ReadAsText};
use crate::diagnostic::Severity;
use crate::script::words::is_word;
use crate::script::{Expr, FileKind, Form, Kind, Meaning, Reference, Value};
use crate::source::Name;
use crate::syntax::grammar::{self, Piece};
use crate::syntax::{Quoting, Snippet, Written};

impl Compiler<'_> {
    /// A whole value of a file, in any syntax.
    pub(super) fn written(&mut self, written: &Written, kind: Kind) -> Expr {
        let expr = match (written, kind) {
            (Written::Text(text, Quoting::Quoted), Kind::Any | Kind::Text | Kind::Frame) => {
                self.template(text, true)
            }
            (Written::Text(text, Quoting::String), Kind::Text) => self.template(text, false),
            (Written::Text(text, Quoting::Bare), Kind::Text) => self.bare_text(text, false),
            (Written::Text(text, Quoting::String), Kind::Any) => self.string(text),
            (Written::Text(text, Quoting::Quoted), _) if kind.is_number() => self.loose(text, true),
            (Written::Text(text, Quoting::Bare), Kind::Any | Kind::Vector | Kind::Pair | Kind::Pull)
                if let Some(problem) = misread_thousands(text, kind) =>
            {
                if problem.severity == Severity::Error {
                    return self.report(problem);
                }
                self.problems.push(problem);
                return self.value(text, kind);
            }
            (Written::Text(text, _), _) => return self.value(text, kind),
            (Written::List(items, span), Kind::Text) => {
                let newline = Expr::constant(Value::Text("\n".into()), *span);
                let lines = items
                    .iter()
                    .flat_map(|line| [newline.clone(), self.written(line, kind)])
                    .skip(1)
                    .collect();
                let joined = self.folded(Form::Text(lines), *span);
                self.joined_phrases(joined)
            }
            (Written::List(items, span), Kind::File(FileKind::Font)) => {
                let comma = Expr::constant(Value::Text(", ".into()), *span);
                let files = items.iter().flat_map(|file| [comma.clone(), self.written(file, Kind::Text)]);
                let list = Form::Text(files.skip(1).collect());
                self.folded(list, *span)
            }
            (Written::List(items, span), _) => {
                let inner = if kind == Kind::Names { Kind::Name } else { Kind::Any };
                let is_numeric = matches!(
                    kind,
                    Kind::Vector | Kind::Pair | Kind::Pull | Kind::Anchor | Kind::Direction | Kind::Points
                );
                let items = items.iter().map(|item| match item {
                    Written::Text(text, _) if is_numeric => self.value(text, inner),
                    Written::List(..) if is_numeric => self.written(item, Kind::Vector),
                    _ => self.written(item, inner),
                });
                let items = items.collect();
                let is_tuple = self.sources.text(*span).starts_with('(');
                self.folded(if is_tuple { Form::Tuple(items) } else { Form::List(items) }, *span)
            }
        };
        self.checked(expr, kind)
    }

    /// A TOML or RON string given to a var: text, unless it plainly is an expression.
    fn string(&mut self, text: &Snippet) -> Expr {
        let name = Name::new(text.text());
        let is_var =
            self.names.globals.has(name) || self.names.vars.has(name) || name == Name::exact("index");
        // A date or a telephone number is no subtraction.
        let is_code = text.text().chars().all(|sign| sign.is_ascii_digit() || sign == '-');
        let is_text = is_word(text.text()) && !is_var || is_code || text.text().trim().parse::<f64>().is_ok();
        if is_text {
            return self.template(text, false);
        }
        self.string_or_expression(text)
    }

    /// An argument, or an unquoted value of a file.
    pub(super) fn value(&mut self, text: &Snippet, kind: Kind) -> Expr {
        let text = &text.trimmed();
        self.note_parameter_use(text, kind);
        self.current.unquoted = (kind == Kind::Any && is_plain(text.text())).then(|| text.span());
        let expr = match kind {
            Kind::Text => self.for_kind(kind, |compiler| compiler.text_argument(text)),
            _ if text.text().is_empty() => {
                let (what, example) = kind.describe();
                self.error(text.span(), format!("expected {what} here"), format!("write it like `{example}`"))
            }
            Kind::Loose => self.loose(text, true),
            Kind::Frame => self.frame(text),
            Kind::File(FileKind::Image) | Kind::Item => {
                self.series(text).unwrap_or_else(|| self.literal(text, kind))
            }
            Kind::Name | Kind::File(_) | Kind::Tag | Kind::Prototype | Kind::Action => {
                self.literal(text, kind)
            }
            Kind::Names => self.name_list(text),
            Kind::Who => self.who(text),
            Kind::Place => self.place(text),
            Kind::Layout => self.layout(text),
            Kind::Options => self.options(text),
            Kind::Hitbox => self.hitbox(text),
            Kind::Joint => self.joints(text),
            _ => self.keyword(text, kind).unwrap_or_else(|| self.expression_text(text, kind)),
        };
        self.checked(expr, kind)
    }

    /// Puts a constant into its kind's form now, so that a wrong one is found before the game runs.
    pub(super) fn checked(&mut self, expr: Expr, kind: Kind) -> Expr {
        let Form::Constant(value) = expr.form else { return expr };
        match (kind.coerce(value), kind) {
            (Ok(Value::Text(written)), Kind::File(file)) => {
                let linked = self.linker.link(file, &written, expr.span, self.problems);
                self.refer(expr.span, Meaning::File(linked.clone()));
                Expr::constant(Value::Text(linked), expr.span)
            }
            (Ok(value), Kind::Item) => self.item(Expr::constant(value, expr.span)),
            (Ok(value), _) => Expr::constant(value, expr.span),
            (Err(failure), _) => self.report(failure.at(expr.span).into_diagnostic()),
        }
    }

    /// Whether a word is a parameter, var or global, which win over any built-in word.
    pub(super) fn is_variable(&self, name: Name) -> bool {
        self.names.vars.has(name)
            || self.names.globals.has(name)
            || self.is_item(name)
            || self.is_bound(name)
            || self.current.parameters.iter().any(|word| word.name == name)
    }

    /// A text with `{expressions}` in it. One pair of braces alone gives its value as it is.
    pub(super) fn template(&mut self, text: &Snippet, escapes: bool) -> Expr {
        let pieces = grammar::parse_text(text, escapes, self.problems);
        let compiled = match pieces.as_slice() {
            [Piece::Expr(only)] => {
                let value = self.in_braces(only);
                self.whole_text(value)
            }
            _ => self.pieces(&pieces, text.span()),
        };
        if self.is_shown() { self.phrase(text, escapes, compiled) } else { compiled }
    }

    pub(super) fn loose(&mut self, text: &Snippet, escapes: bool) -> Expr {
        let earlier = std::mem::take(self.problems);
        let (references, needs) = (self.references.len(), self.current.needs.len());
        let expr = self.expression_text(text, Kind::Any);
        let found = std::mem::replace(self.problems, earlier);
        if let Some(error) = found.iter().find(|problem| problem.severity == Severity::Error) {
            // Nobody means `log(price(1, 2))` as a text, if there is such a function.
            let is_call = |it: &Reference| matches!(it.meaning, Meaning::OwnFunction(_));
            if escapes && self.references[references..].iter().any(is_call) {
                found.iter().for_each(|problem| self.problems.push(problem.clone()));
                return Expr { form: Form::Invalid, span: text.span() };
            }
            // Only a string of TOML or RON has had its escapes resolved already.
            self.read_as_text.push(ReadAsText {
                text: text.clone(),
                error: error.clone(),
                is_argument: escapes,
            });
        }
        if found.has_errors() || self.leans_on_later_name(text, references) {
            self.references.truncate(references);
            self.current.needs.truncate(needs);
            return self.template(&grammar::unquote(text).unwrap_or_else(|| text.clone()), escapes);
        }
        expr
    }
}
