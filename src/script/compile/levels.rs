//! Compiles `levels(…)`, whose folder is listed as the scene loads.

use super::Compiler;
use crate::math::mix;
use crate::script::{Declaration, Expr, Form, Query, Value, markup};
use crate::syntax::Word;
use crate::syntax::grammar::{self, ExprKind};

impl Compiler<'_> {
    /// A query that holds its own answer. As a constant, it would be folded and linted by what the author's folder
    /// holds today, and `levels(extra)[0]` would refuse to load for a player who has added nothing.
    pub(super) fn levels(
        &mut self,
        callee: &Word,
        arguments: &[(Option<Word>, grammar::Expr)],
        declaration: &Declaration,
    ) -> Form {
        let given =
            self.matched_parsed(callee, arguments, declaration)[0].first().map(|&at| &arguments[at].1);
        let folder = match given.map(|given| self.folder_name(given)) {
            Some(None) => return Form::Invalid,
            folder => folder.flatten(),
        };
        let span = given.map_or(callee.span, |given| given.span);
        let levels = self.linker.levels(folder.as_deref(), span, self.problems);
        let names = levels.iter().map(|level| Value::Text(markup::plain(&level.name).into()));
        let list = match Value::table_list(names.collect()) {
            Ok(list) => list,
            Err(failure) => return self.report(failure.at(span).into_diagnostic()).form,
        };
        self.current.tables = mix(self.current.tables, list.fingerprint());
        self.code.listed_levels.extend(levels.into_iter().map(|level| level.path));
        Form::Query(Query::Levels, Box::new([Expr::constant(list, span)]))
    }

    /// Words with `/` between them, or a text in quotes. Nothing if it is neither.
    fn folder_name(&mut self, given: &grammar::Expr) -> Option<String> {
        let typed = self.sources.text(given.span);
        let is_var = matches!(&given.kind, ExprKind::Name(word) if self.is_variable(word.name));
        if !is_var && typed.chars().all(|sign| grammar::is_name_part(sign) || "/-".contains(sign)) {
            return Some(typed.to_owned());
        }
        match self.expression(given).form {
            Form::Constant(Value::Text(text)) if !is_var && !text.is_empty() => Some(text.to_string()),
            Form::Invalid => None,
            _ => {
                let help = "folders are listed before the game runs; write its name in quotes, as in \
                    `levels(\"extra\")`";
                self.error(given.span, "this folder's name must be written out", help);
                None
            }
        }
    }
}
