//! Compiles `table(…)`, which is read as the scene loads, and refuses to change a constant.

use std::sync::Arc;

use super::Compiler;
use crate::assets::{DecimalSign, KeyColumn, TableOptions};
use crate::diagnostic::Diagnostic;
use crate::math::mix;
use crate::script::words::{NONE, choose};
use crate::script::{Declaration, Expr, Form, Meaning, Value};
use crate::syntax::Word;
use crate::syntax::grammar::{self, ExprKind};

impl Compiler<'_> {
    /// The table as a constant.
    pub(super) fn table(
        &mut self,
        callee: &Word,
        arguments: &[(Option<Word>, grammar::Expr)],
        declaration: &Declaration,
    ) -> Form {
        let matched = self.matched_parsed(callee, arguments, declaration);
        let given = |parameter: usize| matched[parameter].first().map(|&at| &arguments[at].1);
        let Some(file) = given(0) else { return Form::Invalid };
        let (Some(written), Some(options)) =
            (self.written_out(file), self.table_options(given(1), given(2), given(3)))
        else {
            return Form::Invalid;
        };
        let table = self.linker.table(&written, &options, file.span, self.problems);
        self.refer(file.span, Meaning::File(written));
        let Some((value, fingerprint)) = table else { return Form::Invalid };
        self.current.tables = mix(self.current.tables, fingerprint);
        Form::Constant(value)
    }

    /// Nothing if one of them has an error.
    fn table_options(
        &mut self,
        key: Option<&grammar::Expr>,
        sheet: Option<&grammar::Expr>,
        decimal: Option<&grammar::Expr>,
    ) -> Option<TableOptions> {
        let mut options = TableOptions::default();
        if let Some(key) = key {
            let is_none = matches!(&key.kind, ExprKind::Name(word) if choose(NONE, &word.text).is_some());
            options.key = if is_none { KeyColumn::None } else { KeyColumn::Named(self.written_out(key)?) };
        }
        if let Some(sheet) = sheet {
            options.sheet = Some(self.written_out(sheet)?);
        }
        if let Some(decimal) = decimal {
            let word = self.written_out(decimal)?;
            options.decimal = Some(if choose(&["point . 點 点"], &word).is_some() {
                DecimalSign::Point
            } else if choose(&["comma , 逗號 逗号"], &word).is_some() {
                DecimalSign::Comma
            } else {
                self.error(decimal.span, format!("`{word}` is no decimal sign"), "write `point` or `comma`");
                return None;
            });
        }
        Some(options)
    }

    /// A bare word as it is, or a text that is known before the game runs.
    fn written_out(&mut self, parsed: &grammar::Expr) -> Option<Arc<str>> {
        if let ExprKind::Name(word) = &parsed.kind {
            return Some(word.text.clone());
        }
        match self.expression(parsed).form {
            Form::Constant(value @ (Value::Text(_) | Value::Number(_))) => Some(value.to_string().into()),
            Form::Invalid => None,
            _ => {
                let help = "tables are read before the game runs; to choose among some, put them in a record";
                self.error(parsed.span, "this name must be written out", help);
                None
            }
        }
    }

    /// Reports a place that is a constant, or a part of one.
    pub(super) fn refuse_constant(&mut self, place: &Expr) {
        let mut whole = place;
        // A constant that holds an actor does not make the actor's keys and vars constant.
        let mut may_be_actors = false;
        loop {
            whole = match &whole.form {
                Form::Field(inner, field) => {
                    may_be_actors |= field.key.is_some() || self.names.vars.has(field.name);
                    inner
                }
                Form::Index(parts) => &parts[0],
                _ => break,
            };
        }
        let Form::Global(name) = whole.form else { return };
        let Some(declared) = self.names.constants.position(name).map(|at| &self.names.constants.words()[at])
        else {
            return;
        };
        if may_be_actors && !self.plain_constants.contains_key(&name) {
            return;
        }
        let help = format!(
            "declare `{}` under `[vars]` to change it, or change a copy of it in a var",
            declared.text
        );
        let problem =
            Diagnostic::error(place.span, format!("`{}` is a constant, so it cannot be set", declared.text));
        self.problems.push(problem.help(help).also(declared.span, "it is declared here"));
    }
}
