//! Compiles `hinge(…)`, `spring(…)` and `rope(…)`, the values of `joint`.

use super::Compiler;
use crate::script::{Choice, Expr, Form, JointKind, Kind, Value};
use crate::source::fold;
use crate::syntax::Snippet;
use crate::syntax::grammar;

impl Compiler<'_> {
    /// One joint, or several with commas between.
    pub(super) fn joints(&mut self, text: &Snippet) -> Expr {
        let kind_of = |text: &Snippet| JointKind::named(fold(text.text()).split_once('(')?.0);
        let parts = super::literal::list_items(text);
        if !parts.iter().all(|part| kind_of(&part.trimmed()).is_some()) {
            return self.expression_text(text, Kind::Any);
        }
        let parts = parts.iter().map(Snippet::trimmed);
        let joints = parts.filter_map(|part| Some(self.joint(kind_of(&part)?, &part))).collect();
        self.folded(Form::List(joints), text.span())
    }

    fn joint(&mut self, kind: JointKind, text: &Snippet) -> Expr {
        let span = text.span();
        let Some(call) = grammar::parse_call(text, self.problems) else {
            return Expr { form: Form::Invalid, span };
        };
        let arguments = self.arguments(&call, &kind.declaration());
        let arguments = arguments.into_iter().map(|given| given.unwrap_or(Expr::constant(Value::None, span)));
        let word = Expr::constant(Value::Text(kind.word().into()), span);
        self.folded(Form::List(std::iter::once(word).chain(arguments).collect()), span)
    }
}
