//! Compiles events, as the heads of handlers and as conditions.

use super::{Compiler, Current};
use crate::diagnostic::Diagnostic;
use crate::script::{Declaration, EventKind, Expr, Form, Kind, Meaning, Trigger, Value, hints};
use crate::source::{Name, Span};
use crate::syntax::{Word, grammar};

impl Compiler<'_> {
    /// The event in `on hit(enemy)`, and the vars that it needs.
    pub fn trigger(&mut self, head: &Word) -> Option<(Trigger, Vec<Word>)> {
        self.current = Current::default();
        let call = grammar::parse_call(&head.snippet(self.sources), self.problems)?;
        let vocabulary = self.vocabulary;
        let Some((kind, declaration)) = vocabulary.event(call.name.name) else {
            let known = vocabulary.events.iter().flat_map(|(_, event)| event.names.all());
            let problem = Diagnostic::error(call.name.span, format!("unknown event `{}`", call.name.text));
            let problem = problem.help("`paperstage help events` lists them").suggest(&call.name.text, known);
            self.report(problem.hint_from(&call.name.text, hints::EVENTS));
            return None;
        };
        self.refer(call.name.span, Meaning::Event(call.name.name));
        let arguments = self.arguments(&call, declaration).into_iter().flatten().collect();
        Some((Self::assemble(*kind, declaration, arguments), std::mem::take(&mut self.current.needs)))
    }

    /// The event in `wait(until=press(ok))`.
    pub(super) fn event_condition(
        &mut self,
        word: &Word,
        arguments: &[(Option<Word>, grammar::Expr)],
        span: Span,
    ) -> Form {
        let Some((kind, declaration)) = self.vocabulary.event(word.name) else { return Form::Invalid };
        self.refer(word.span, Meaning::Event(word.name));
        let arguments = self.parsed_arguments(word, arguments, span, declaration);
        Form::Event(Box::new(Self::assemble(*kind, declaration, arguments)))
    }

    fn assemble(kind: EventKind, declaration: &Declaration, arguments: Vec<Expr>) -> Trigger {
        let mut trigger = Trigger { kind, name: None, named_by: None, value: None };
        for (parameter, argument) in declaration.parameters.iter().zip(arguments) {
            match (parameter.kind, &argument.form) {
                (Kind::Name | Kind::Tag | Kind::Action, Form::Constant(Value::Text(text))) => {
                    trigger.name = Some(Name::new(text))
                }
                (Kind::Name | Kind::Tag | Kind::Action, _) => trigger.named_by = Some(argument),
                _ => trigger.value = Some(argument),
            }
        }
        trigger
    }
}
