//! Compiles `match`. Each case becomes a comparison, so it means just what `==` does, and the same lints see it.

use super::Compiler;
use crate::diagnostic::Diagnostic;
use crate::math::mix;
use crate::script::words::choose;
use crate::script::{Expr, Form, Kind, Match, NodeId, Op, Value};
use crate::source::{Name, NameMap, Span};
use crate::syntax::grammar::{self, Argument, Binary, Call, ExprKind};
use crate::syntax::{Snippet, Word};

const ELSE: &[&str] = &["else 否則 否则"];
const FORM: &str = "write it like `match(n, 1 = show, 2 = (hide, wait(1)), else = destroy)`";

impl Compiler<'_> {
    pub(super) fn match_step(&mut self, call: &Call) -> NodeId {
        let [head @ Argument { name: None, .. }, cases @ ..] = &call.arguments[..] else {
            self.error(call.span, format!("`{}` begins with the value to compare", call.name.text), FORM);
            return self.push(Op::Nothing, call.span);
        };
        if cases.is_empty() {
            self.error(call.name.span, format!("`{}` needs its `cases`", call.name.text), FORM);
        }
        let value = self.value(&head.value, Kind::Any);
        if is_a_name(&value) {
            let node = self.cases(&value, cases, call.span);
            return self.note_tokens(node, call, [head]);
        }
        // Anything else is worked out once, and kept under a name that no author can write.
        self.in_block(call.span, |compiler| {
            let (span, fingerprint) = (value.span, grammar::fingerprint(&head.value));
            let references = compiler.references.len();
            let at = compiler.declare_let(Word::new("(match)", span), fingerprint);
            compiler.references.truncate(references);
            let kept = compiler.push(Op::Let([(at, value)].into()), call.span);
            compiler.code.nodes[kept as usize].fingerprint = fingerprint;
            let cases = compiler.cases(&Expr { form: Form::Parameter(at), span }, cases, call.span);
            compiler.note_tokens(cases, call, [head]);
            compiler.push(Op::Sequence([kept, cases].into()), call.span)
        })
    }

    fn cases(&mut self, value: &Expr, cases: &[Argument], span: Span) -> NodeId {
        let (mut tests, mut branches, mut otherwise) = (Vec::new(), Vec::new(), None);
        let mut constants = NameMap::<Span>::default();
        for Argument { name, value: steps, .. } in cases {
            let Some(name) = name else {
                let help = "put brackets round several steps: `match(n, 1 = (a, b), else = c)`";
                self.error(steps.span(), "expected `value = steps`", help);
                continue;
            };
            if choose(ELSE, name.text()).is_some() {
                if otherwise.replace(self.script_text(steps)).is_some() {
                    self.error(name.span(), format!("`{}` is given twice", name.text()), "remove one");
                }
                continue;
            }
            let case = self.case(value, name);
            let constant = case.as_constant().map(|constant| Name(constant.fingerprint()));
            if let Some(earlier) = constant.and_then(|constant| constants.insert(constant, case.span)) {
                let problem =
                    Diagnostic::warning(case.span, "this case is never reached: an earlier one is equal");
                self.problems
                    .push(problem.help("join their steps in brackets").also(earlier, "the earlier one"));
            }
            let span = case.span;
            tests.push(self.folded(Form::Binary(Binary::Equal, Box::new([value.clone(), case])), span));
            branches.push(self.script_text(steps));
        }
        branches.extend(otherwise);
        let node = self.push(Op::Match(Box::new(Match { tests, branches })), span);
        let values = cases.iter().filter_map(|case| case.name.as_ref());
        self.code.nodes[node as usize].fingerprint =
            values.fold(0, |sum, it| mix(sum, grammar::fingerprint(it)));
        node
    }

    /// What stands before the `=` of a case.
    fn case(&mut self, value: &Expr, text: &Snippet) -> Expr {
        let parsed = grammar::parse_expr(text, self.problems);
        self.current.unquoted = Some(text.span());
        let case = self.beside(value, &parsed);
        let is_flag = matches!(value.as_constant(), Some(Value::Flag(_)));
        let help = match &parsed.kind {
            ExprKind::Binary(Binary::Range, ..) => "a case is one value, and no number equals a range",
            ExprKind::Binary(Binary::Or, ..) if !is_flag => "a case is one value, and `or` gives a flag",
            _ => return case,
        };
        let instead = format!("write `match(true, {} in [a, b] = …)`", self.sources.text(value.span));
        self.problems.push(Diagnostic::warning(text.span(), help).help(instead));
        case
    }
}

/// Whether a value is only read, so that each case can read it again.
fn is_a_name(value: &Expr) -> bool {
    let is_bare = |value: &Expr| {
        matches!(
            value.form,
            Form::Constant(_)
                | Form::Invalid
                | Form::Parameter(_)
                | Form::Var(..)
                | Form::Global(_)
                | Form::Actor(_)
                | Form::Key(_)
                | Form::Special(_)
        )
    };
    match &value.form {
        Form::Field(whole, _) => is_bare(whole),
        Form::Worn(wearer, ..) => wearer.as_deref().is_none_or(is_bare),
        _ => is_bare(value),
    }
}
