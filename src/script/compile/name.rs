//! Works out what a bare name, or one after a dot, stands for.

use super::Compiler;
use crate::diagnostic::{Diagnostic, Severity, did_you_mean};
use crate::script::choice::{Choice, direction_named};
use crate::script::words::{NONE, choose};
use crate::script::{Expr, Field, Form, Meaning, SPECIALS, Special, Trigger, Value, color_named};
use crate::source::Name;
use crate::syntax::{Word, grammar};

impl Compiler<'_> {
    /// A parameter, a var, a global, an actor or a built-in, in that order.
    pub(super) fn name(&mut self, word: &Word) -> Expr {
        if let Some(bound) = self.bound_name(word) {
            return bound;
        }
        let span = word.span;
        if let Some(form) = self.script_local(word) {
            return Expr { form, span };
        }
        self.name_of_copy(word, |compiler| compiler.declared_name(word))
    }

    /// A var, a global, an actor or a built-in.
    fn declared_name(&mut self, word: &Word) -> Expr {
        let span = word.span;
        let shared = self.shared_name(word);
        if self.names.vars.has(word.name) {
            self.refer(span, Meaning::Var(word.name));
            if shared.is_none() && !self.current.on_other_actor {
                self.current.needs.push(word.clone());
            }
            return Expr {
                form: Form::Var(word.name, shared.map(|form| Box::new(Expr { form, span }))),
                span,
            };
        }
        match shared {
            Some(form) => Expr { form, span },
            None => self.unknown_name(word),
        }
    }

    /// What a name means to an actor that has no var of that name.
    fn shared_name(&mut self, word: &Word) -> Option<Form> {
        let name = word.name;
        let (form, meaning) = if self.names.globals.has(name) {
            (Form::Global(name), Meaning::Global(name))
        } else if self.names.actors.has(name) {
            (Form::Actor(name), Meaning::Actor(name))
        } else if let Some(special) =
            self.vocabulary.special(name).filter(|&it| it != Special::Item || self.names.has_lists)
        {
            (Form::Special(special), Meaning::Special(special))
        } else if let Some((key, _)) = self.vocabulary.key(name) {
            (Form::Key(key), Meaning::Key(key))
        } else if let Some(value) = constant_named(&word.text) {
            return Some(Form::Constant(value));
        } else {
            let (kind, event) = self.vocabulary.event(name)?;
            if event.parameters.iter().any(|parameter| parameter.required) {
                return None;
            }
            (
                Form::Event(Box::new(Trigger { kind: *kind, name: None, named_by: None, value: None })),
                Meaning::Event(name),
            )
        };
        self.refer(word.span, meaning);
        Some(form)
    }

    fn unknown_name(&mut self, word: &Word) -> Expr {
        let (names, text) = (self.names, &word.text);
        let known = (self.current.parameters.iter().map(|own| &*own.text))
            .chain(self.current.bound.iter().filter_map(|bound| bound.spelling()))
            .chain(names.vars.candidates(self.problems, Severity::Error))
            .chain(names.globals.candidates(self.problems, Severity::Error))
            .chain(names.actors.candidates(self.problems, Severity::Error))
            .chain(self.vocabulary.key_spellings())
            .chain(SPECIALS.iter().flat_map(|(_, names, _)| names.all()).map(|name| -> &str { name }))
            .chain(["true", "false", "none", "left", "right", "up", "down"]);
        let near = did_you_mean(text, known.take(if self.problems.is_full() { 0 } else { usize::MAX }));
        let whole = self
            .current
            .unquoted
            .filter(|whole| (whole.file, whole.start) == (word.span.file, word.span.start));
        let declare = format!("declare it with `var.{text} = 0` or under `[vars]`");
        let help = match (near, whole.map(|whole| self.sources.text(whole))) {
            _ if self.is_function(word.name) => {
                format!("`{text}` is a function: write `{text}(…)`")
            }
            _ if names.tags.has(word.name) => {
                format!("`{text}` is a tag: write `nearest({text})` for an actor that has it")
            }
            (Some(near), Some(whole)) => format!("{near} For a text, write \"{whole}\" in quotes"),
            (Some(near), None) => near,
            (None, Some(whole)) => format!("write \"{whole}\" in quotes for a text, or {declare}"),
            (None, None) => format!("{declare}, or write \"{text}\" in quotes for a text"),
        };
        self.error(word.span, format!("unknown name `{text}`"), help)
    }

    pub(super) fn is_function(&self, name: Name) -> bool {
        self.vocabulary.function(name).is_some() || self.names.functions.names.has(name)
    }

    /// `whole.word`
    pub(super) fn field(&mut self, whole: &grammar::Expr, word: &Word) -> Form {
        if let Some(worn) = self.worn(whole, word) {
            return worn;
        }
        let whole = self.expression(whole);
        if matches!(whole.form, Form::Special(Special::Talk)) {
            return self.field_of_talk(whole.span, word);
        }
        let (names, name) = (self.names, word.name);
        let key = self.vocabulary.key(name).map(|(key, _)| key);
        let special = self.vocabulary.special(name).filter(|special| {
            matches!(
                special,
                Special::Parent
                    | Special::Index
                    | Special::Item
                    | Special::Hovered
                    | Special::Focused
                    | Special::Dragged
                    | Special::WorldX
                    | Special::WorldY
                    | Special::OnFloor
                    | Special::OnWall
                    | Special::OnCeiling
                    | Special::OnLedge
                    | Special::Impact
                    | Special::Name
            )
        });
        let key_first =
            self.vocabulary.first_key(name).is_some() && matches!(whole.form, Form::Special(Special::Own));
        let spelling = self.may_be_record(&whole).then(|| word.text.clone());
        let is_member = match whole.form {
            Form::Actor(actor) => names.members.contains_key(&actor.child(name)),
            _ => names.vars.has(name) || names.actors.has(name),
        };
        match (key, special) {
            _ if is_member && !key_first => {
                self.refer(
                    word.span,
                    if names.vars.has(name) { Meaning::Var(name) } else { Meaning::Actor(name) },
                );
            }
            (Some(key), _) => self.refer(word.span, Meaning::Key(key)),
            (_, Some(special)) => self.refer(word.span, Meaning::Special(special)),
            _ if name == Name::exact("angle") || name == Name::exact("length") => {}
            _ if matches!(whole.form, Form::Invalid) || spelling.is_some() => {}
            _ => {
                let (owner, text) = (self.sources.text(whole.span), &word.text);
                let keys = self.vocabulary.key_spellings();
                let known = names
                    .vars
                    .candidates(self.problems, Severity::Error)
                    .chain(keys)
                    .filter(|known| Name::new(known) != name);
                let problem = Diagnostic::error(
                    word.span,
                    format!("`{owner}` has no key, var or child called `{text}`"),
                )
                .help(format!("declare it with `var.{text} = 0` in the actor's section"));
                return self.report(problem.suggest(text, known)).form;
            }
        }
        Form::Field(Box::new(whole), Field { name, key, special, key_first, spelling })
    }
}

fn constant_named(text: &str) -> Option<Value> {
    if let Some(flag) = bool::named(text) {
        return Some(Value::Flag(flag));
    }
    if choose(NONE, text).is_some() {
        return Some(Value::None);
    }
    if text.eq_ignore_ascii_case("pi") {
        return Some(Value::Number(std::f64::consts::PI));
    }
    direction_named(text).map(Value::Vector).or_else(|| color_named(text).map(Value::Color))
}
