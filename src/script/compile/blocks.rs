//! Compiles what binds names inside an expression: `let`, comprehensions, and the `item` of `sort`.

use std::sync::Arc;

use super::Compiler;
use crate::script::words::is_word;
use crate::script::{
    BlockExpr, BlockKind, Clause, DataFunction, Declaration, Expr, Form, Meaning, Spellings,
};
use crate::source::{Name, Span};
use crate::syntax::Word;
use crate::syntax::grammar;

/// What `sort` calls each member of its list.
pub const ITEM: Spellings = Spellings("item 項目 项目");

/// The most names that are bound at one place.
const MOST_BOUND: usize = 256;

/// What a slot is called.
pub enum Bound {
    Named(Word),
    Item,
    /// The compiler's own.
    Nameless,
}

impl Bound {
    fn is(&self, name: Name) -> bool {
        match self {
            Self::Named(word) => word.name == name,
            Self::Item => ITEM.has(name),
            Self::Nameless => false,
        }
    }

    pub fn spelling(&self) -> Option<&str> {
        match self {
            Self::Named(word) => Some(&word.text),
            Self::Item => Some(ITEM.first()),
            Self::Nameless => None,
        }
    }
}

/// The arguments of a call in an expression.
pub type Arguments = [(Option<Word>, grammar::Expr)];

impl Compiler<'_> {
    pub(super) fn is_bound(&self, name: Name) -> bool {
        self.current.bound.iter().any(|bound| bound.is(name))
    }

    /// A name that an enclosing expression or function has bound. The innermost wins.
    pub(super) fn bound_name(&mut self, word: &Word) -> Option<Expr> {
        let slot = self.current.bound.iter().rposition(|bound| bound.is(word.name))?;
        if let Bound::Named(declared) = &self.current.bound[slot] {
            self.refer(word.span, Meaning::Parameter(declared.span));
        }
        Some(Expr { form: Form::Local(slot), span: word.span })
    }

    /// Gives a name the next slot.
    pub(super) fn bind(&mut self, word: &Word) {
        if self.current.bound.len() == MOST_BOUND {
            let message = format!("this is over the limit of {MOST_BOUND} names in one expression");
            self.error(word.span, message, "move a part of it into a function");
        } else if !is_word(&word.text) {
            self.error(
                word.span,
                format!("`{}` is not a plain name", word.text),
                "use letters, digits and `_`",
            );
        }
        self.refer(word.span, Meaning::Parameter(word.span));
        self.current.bound.push(Bound::Named(word.clone()));
    }

    /// Ends a block, and with it the names from slot `outer` on.
    pub(super) fn block(&mut self, kind: BlockKind, outer: usize) -> Form {
        self.current.bound.truncate(outer);
        Form::Block(Arc::new(BlockExpr::new(kind, outer)))
    }

    /// `let(a = 1, b = a + 1, a * b)`
    pub(super) fn let_expression(&mut self, arguments: &Arguments, span: Span) -> Form {
        const FORM: &str = "write it like `let(a = 1, b = a + 1, a * b)`";
        let Some(((None, result), named)) = arguments.split_last() else {
            return self.error(span, "in an expression, `let` ends with the value that it gives", FORM).form;
        };
        if let Some((_, unnamed)) = named.iter().find(|(name, _)| name.is_none()) {
            return self.error(unnamed.span, "expected `name = value`", FORM).form;
        }
        let (outer, mut values) = (self.current.bound.len(), Vec::new());
        for (name, value) in named.iter().take(MOST_BOUND + 1) {
            values.push(self.expression(value));
            name.iter().for_each(|name| self.bind(name));
        }
        let result = self.expression(result);
        self.block(BlockKind::Let { values: values.into(), result }, outer)
    }

    /// `[item for x in list if condition]`
    pub(super) fn comprehension(&mut self, item: &grammar::Expr, parsed: &[grammar::Clause]) -> Form {
        let (outer, mut clauses) = (self.current.bound.len(), Vec::new());
        for clause in parsed {
            match clause {
                grammar::Clause::For(name, source) => {
                    clauses.push(Clause::For(self.expression(source)));
                    self.bind(name);
                }
                grammar::Clause::If(condition) => clauses.push(Clause::If(self.condition(condition))),
            }
        }
        let item = self.expression(item);
        self.block(BlockKind::Comprehension { clauses: clauses.into(), item }, outer)
    }

    /// `sort(list, by)` becomes `let(all = list, sort(all, [by for item in all]))`.
    pub(super) fn sort(
        &mut self,
        callee: &Word,
        arguments: &Arguments,
        span: Span,
        declaration: &Declaration,
    ) -> Form {
        let matched = self.matched_parsed(callee, arguments, declaration);
        let Some(&list) = matched[0].first() else { return Form::Invalid };
        let list = self.expression(&arguments[list].1);
        let Some(&by) = matched[1].first() else { return Form::Data(DataFunction::Sort, Box::new([list])) };

        let outer = self.current.bound.len();
        let all = Expr { form: Form::Local(outer), span: list.span };
        self.current.bound.extend([Bound::Nameless, Bound::Item]);
        let item = self.expression(&arguments[by].1);
        if !matches!(item.form, Form::Invalid) && !reads_slot(&item, outer + 1) {
            let problem = crate::diagnostic::Diagnostic::warning(item.span, "this does not depend on `item`");
            let is_random = item.any(&|part| matches!(part.form, Form::Query(..)));
            if !is_random {
                self.problems.push(
                    problem.help(
                        "write it like `sort(rows, item.price)`, or `-item.price` for the greatest first",
                    ),
                );
            }
        }
        let keys = BlockKind::Comprehension { clauses: Box::new([Clause::For(all.clone())]), item };
        let keys = Expr { form: self.block(keys, outer + 1), span };
        let result = Expr { form: Form::Data(DataFunction::Sort, Box::new([all, keys])), span };
        self.block(BlockKind::Let { values: Box::new([list]), result }, outer)
    }
}

fn reads_slot(expr: &Expr, slot: usize) -> bool {
    matches!(expr.form, Form::Local(own) if own == slot)
        || expr.parts().into_iter().any(|part| reads_slot(part, slot))
}
