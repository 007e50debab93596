//! Compiles the steps `say`, `ask` and `talk`, and what follows `talk.` in an expression.

use super::Compiler;
use crate::diagnostic::{Diagnostic, Severity};
use crate::script::talk::TALK_FIELDS;
use crate::script::{
    Declaration, Expr, Field, Form, Kind, Length, Meaning, NodeId, Op, Special, StepId, Value,
};
use crate::source::{Name, Span};
use crate::syntax::grammar::{Binary, Call};
use crate::syntax::{Snippet, Word};

/// The most choices of one `ask`.
const MOST_CHOICES: usize = 64;

/// `talk.NAME`, by the English name.
fn talk_field(name: &str, span: Span) -> Form {
    let field = Field {
        name: Name::exact(name),
        key: None,
        special: None,
        key_first: false,
        spelling: Some(name.into()),
    };
    Form::Field(Box::new(Expr { form: Form::Special(Special::Talk), span }), field)
}

impl Compiler<'_> {
    /// The engine's own step of this name, even if a program has added another.
    pub(super) fn built_in(&self, name: &str) -> StepId {
        self.vocabulary.steps.iter().position(|step| step.names.is(name)).unwrap_or_default() as StepId
    }

    /// Nothing unless this is one of the three steps.
    pub(super) fn talk_step(
        &mut self,
        call: &Call,
        step: StepId,
        declaration: &Declaration,
    ) -> Option<NodeId> {
        let name = declaration.names.first();
        if !matches!(name, "say" | "ask" | "talk") || self.built_in(name) != step {
            return None;
        }
        Some(match name {
            "ask" => self.ask(call, step),
            "say" => {
                let arguments = self.say_arguments(call, declaration);
                self.lasting(step, arguments, call.span)
            }
            _ => {
                let arguments = self.arguments(call, declaration);
                arguments[0].iter().for_each(|name| self.check_talk_name(name));
                self.lasting(step, arguments, call.span)
            }
        })
    }

    fn lasting(&mut self, step: StepId, arguments: Vec<Option<Expr>>, span: Span) -> NodeId {
        let node = self.push(Op::Step(step, arguments.into()), span);
        self.code.nodes[node as usize].length = Length::Bounded;
        node
    }

    /// Whether words without quotes or braces begin as `item.name`, `lines[2]` or `translate(name)` does.
    fn looks_worked_out(&self, typed: &str) -> bool {
        let Some(end) = typed.find(['.', '[', '(']).filter(|_| !typed.contains(['{', '｛'])) else {
            return false;
        };
        let name = Name::new(&typed[..end]);
        match typed[end..].split_at(1) {
            _ if typed[..end].contains(char::is_whitespace) => false,
            ("(", _) => self.vocabulary.function(name).is_some(),
            (_, rest) => {
                (self.is_variable(name) || self.names.actors.has(name))
                    && rest.starts_with(char::is_alphanumeric)
            }
        }
    }

    fn spoken(&mut self, words: &Snippet) -> Expr {
        let typed = words.text().trim();
        if self.looks_worked_out(typed) {
            let help = format!("write `{{{typed}}}` for its value, or put it in quotes for the words");
            self.problems.push(
                Diagnostic::warning(words.span(), "this text is shown just as it is written").help(help),
            );
        }
        self.shown(|compiler| compiler.value(words, Kind::Text))
    }

    fn say_arguments(&mut self, call: &Call, declaration: &Declaration) -> Vec<Option<Expr>> {
        let matched = self.matched_call(call, declaration);
        let given = |parameter: usize| matched[parameter].first().map(|&at| &call.arguments[at].value);
        let words = given(0).map(|words| self.spoken(words));
        let who = given(1).map(|who| {
            let name = Name::new(who.text());
            if matches!(self.vocabulary.special(name), Some(Special::Own | Special::Other | Special::Parent))
            {
                return self.value(who, Kind::Any);
            }
            if self.names.actors.has(name) {
                self.refer(who.span(), Meaning::Actor(name));
            }
            self.spoken(who)
        });
        vec![words, who, given(2).map(|mood| self.value(mood, Kind::Name))]
    }

    fn check_talk_name(&mut self, name: &Expr) {
        let Some(text) = name.as_constant().and_then(Value::as_text) else { return };
        match self.names.scripts.position(Name::new(text)) {
            Some(script) => {
                self.refer(name.span, Meaning::Script(Name::new(text)));
                self.current.reaches.push((script, self.current.on_other_actor));
            }
            None => {
                let help = match self.is_variable(Name::new(text)) {
                    true => format!("write `{{{text}}}` for the var's value"),
                    false => format!("begin it with `== {text}`, in a `.talk` file in `scripts/`"),
                };
                let problem =
                    Diagnostic::error(name.span, format!("there is no talk called `{text}`")).help(help);
                self.report(
                    problem.suggest(text, self.names.scripts.candidates(self.problems, Severity::Error)),
                );
            }
        }
    }

    /// `ask("Ready?", "Yes" = a, "No" = b)` is the step that waits, and then `if(talk.answer == 0, a, if(…))`.
    /// Where no choice has steps, every text is a choice.
    fn ask(&mut self, call: &Call, step: StepId) -> NodeId {
        let has_steps = call.arguments.iter().any(|argument| argument.name.is_some());
        let (question, choices) = match call.arguments.split_first() {
            Some((first, rest)) if has_steps && first.name.is_none() => {
                (Some(self.spoken(&first.value)), rest)
            }
            _ => (None, &call.arguments[..]),
        };
        if choices.is_empty() {
            self.error(
                call.span,
                "`ask` needs its choices",
                "write it like `ask(\"Yes\" = hide, \"No\" = wait(1s))`",
            );
        } else if let Some(extra) = choices.get(MOST_CHOICES) {
            let message = format!("this is over the limit of {MOST_CHOICES} choices");
            self.error(extra.value.span(), message, "write them in a `.talk` file, which has no such limit");
        }
        let choices = &choices[..choices.len().min(MOST_CHOICES)];
        let words =
            choices.iter().map(|choice| self.spoken(choice.name.as_ref().unwrap_or(&choice.value))).collect();
        let words = self.folded(Form::List(words), call.span);
        let asked = self.lasting(step, vec![question, Some(words)], call.span);

        let mut scripts = Vec::new();
        for (at, choice) in choices.iter().enumerate().filter(|(_, choice)| choice.name.is_some()) {
            scripts.push((at, self.script_text(&choice.value), choice.value.span()));
        }
        let mut taken = None;
        for (at, script, span) in scripts.into_iter().rev() {
            let sides = [talk_field("answer", span), Form::Constant(Value::Number(at as f64))];
            let form = Form::Binary(Binary::Equal, Box::new(sides.map(|form| Expr { form, span })));
            taken = Some(self.push(Op::If(Expr { form, span }, script, taken), span));
        }
        match taken {
            Some(taken) => self.push(Op::Sequence([asked, taken].into()), call.span),
            None => asked,
        }
    }

    /// `talk.word`, in any of its spellings.
    pub(super) fn field_of_talk(&mut self, whole: Span, word: &Word) -> Form {
        let spellings = TALK_FIELDS.iter().map(|(names, _)| *names);
        if let Some(names) = spellings.clone().find(|names| names.has(word.name)) {
            return talk_field(names.first(), whole);
        }
        let known: Vec<&str> = spellings.clone().map(|names| names.first()).collect();
        let problem = Diagnostic::error(word.span, format!("`talk` has no `{}`", word.text))
            .help(format!("it has `{}`", known.join("`, `")));
        self.report(problem.suggest(&word.text, spellings.flat_map(|names| names.all()))).form
    }
}
