//! Reads the bare words that are taken as they stand: keywords, colours, names, tags and file names.

use super::Compiler;
use crate::diagnostic::{Diagnostic, Severity};
use crate::script::words::{NONE, choose, is_word};
use crate::script::{
    Button, Effect, Expr, Form, Kind, Meaning, Value, color_named, color_names, menu_action,
};
use crate::source::{Name, Span, fold, narrow};
use crate::syntax::{Snippet, Word, grammar};

pub fn has_any(text: &str, signs: &[char]) -> bool {
    text.chars().any(|character| signs.contains(&narrow(character)))
}

/// The inside of `[a, b]`, if that is the whole text.
fn bracketed(text: &Snippet) -> Option<Snippet> {
    let rest = text.text().strip_prefix(|sign| narrow(sign) == '[')?;
    let inside =
        rest.strip_suffix(|sign| narrow(sign) == ']').filter(|inside| !has_any(inside, &['[', ']']))?;
    let start = text.text().len() - rest.len();
    Some(text.slice(start..start + inside.len()))
}

/// The items of `a, b` or `[a, b]`.
pub fn list_items(text: &Snippet) -> Vec<Snippet> {
    grammar::split_list(bracketed(text).as_ref().unwrap_or(text))
}

impl Compiler<'_> {
    /// A word that only this kind knows, such as `top-left` or `red`.
    pub(super) fn keyword(&mut self, text: &Snippet, kind: Kind) -> Option<Expr> {
        let (typed, span) = (text.text(), text.span());
        if let Kind::Effect(effect) = kind {
            let is_flag = effect == Effect::Blur || choose(Kind::Flag.words(), typed).is_some();
            return self.keyword(text, if is_flag { Kind::Flag } else { Kind::Color });
        }
        if kind.words().is_empty() && !kind.takes_colors() {
            return None;
        }
        let is_known = choose(kind.words(), typed).is_some();
        let is_choice = matches!(kind, Kind::Choice(_));
        if self.is_variable(Name::new(typed)) && !(is_known && is_choice) {
            return None;
        }
        if kind.takes_colors() {
            return self.color(typed, span);
        }
        let is_wordy = typed.split('-').all(is_word) && (is_choice || kind == Kind::Anchor);
        (is_known || is_wordy).then(|| Expr::constant(Value::Text(typed.into()), span))
    }

    fn color(&mut self, typed: &str, span: Span) -> Option<Expr> {
        if let Some(color) = color_named(typed) {
            return Some(Expr::constant(Value::Color(color), span));
        }
        let name = Name::new(typed);
        let is_known = self.vocabulary.key(name).is_some() || choose(NONE, typed).is_some();
        let help = if color_named(&format!("#{typed}")).is_some() && typed.len() >= 6 {
            format!("did you mean `#{typed}`?")
        } else if typed.split(' ').all(is_word) && !is_known && !typed.contains(" or ") {
            "write a CSS colour, such as `skyblue`, `#ff8800` or `rgb(255, 136, 0)`".to_owned()
        } else {
            return None;
        };
        let problem = Diagnostic::error(span, format!("unknown colour `{typed}`")).help(help);
        Some(self.report(problem.suggest(typed, color_names())))
    }

    /// A bare word that is a parameter of the named script. No author means that one literally.
    pub(super) fn parameter(&mut self, text: &Snippet) -> Option<Expr> {
        let word = Word::new(text.text(), text.span());
        let is_parameter = self.current.parameters.iter().any(|own| own.name == word.name);
        (is_parameter || self.is_bound(word.name)).then(|| self.name(&word))
    }

    /// A text with no quotes round it, with a warning if it looks like an expression. As a key's value, a
    /// var's name is as likely to be its label.
    pub(super) fn bare_text(&mut self, text: &Snippet, is_argument: bool) -> Expr {
        let (typed, signs) = (text.text(), fold(text.text()).replace(' ', "").replace(['“', '”'], "\""));
        let help = if signs.starts_with('"') && signs.contains("\"+")
            || signs.ends_with('"') && signs.contains("+\"")
        {
            "put values in braces, as in `Score {score}`".to_owned()
        } else if is_argument && self.is_variable(Name::new(typed)) {
            format!("write `{{{typed}}}` for the var's value, or \"{typed}\" in quotes for the word")
        } else {
            return self.template(text, true);
        };
        self.problems
            .push(Diagnostic::warning(text.span(), "this text is shown just as it is written").help(help));
        self.template(text, true)
    }

    /// A name or file name: literal, but for braces.
    pub(super) fn literal(&mut self, text: &Snippet, kind: Kind) -> Expr {
        if let Some(parameter) = self.parameter(text) {
            return parameter;
        }
        if choose(NONE, text.text()).is_some() {
            return Expr::constant(Value::None, text.span());
        }
        let call = fold(text.text());
        let is_call = call.split_once('(').is_some_and(|(name, _)| self.is_function(Name::new(name.trim())));
        if is_call && call.ends_with(')') {
            return self.expression_text(text, Kind::Any);
        }
        let text = grammar::unquote(text).unwrap_or_else(|| text.clone());
        let expr = self.template(&text, false);
        match expr.as_constant().and_then(Value::as_text) {
            Some(typed) => self.check_name(&Word::new(typed, expr.span), kind).unwrap_or(expr),
            None => expr,
        }
    }

    /// Gives a stand-in if the name is not one of its kind.
    fn check_name(&mut self, word: &Word, kind: Kind) -> Option<Expr> {
        let names = self.names;
        let unknown = |what: &str, help: &str| {
            Diagnostic::error(word.span, format!("{what} `{}`", word.text)).help(help)
        };
        let problem = match kind {
            Kind::Tag | Kind::Who | Kind::Prototype if names.actors.has(word.name) => {
                self.refer(word.span, Meaning::Actor(word.name));
                return None;
            }
            Kind::Tag | Kind::Who if names.tags.has(word.name) => {
                self.refer(word.span, Meaning::Tag(word.name));
                return None;
            }
            Kind::Prototype if word.text.split('.').all(|part| names.actors.has(Name::new(part))) => {
                return None;
            }
            Kind::Action if names.actions.has(word.name) => {
                self.refer(word.span, Meaning::Action(word.name));
                return None;
            }
            Kind::Action if let Some(english) = menu_action(word.name) => {
                self.refer(word.span, Meaning::Action(Name::exact(english)));
                return Some(Expr::constant(Value::Text(english.into()), word.span));
            }
            Kind::Action if let Some(button) = Button::named(&word.text) => {
                button.clash(word.span).into_iter().for_each(|problem| self.problems.push(problem));
                return Some(Expr::constant(Value::Text(button.name().into()), word.span));
            }
            Kind::Tag | Kind::Prototype | Kind::Action if self.is_variable(word.name) => unknown(
                "a bare word is taken literally here, and nothing is called",
                &format!("write `{{{}}}` for the var's value", word.text),
            ),
            Kind::Tag => {
                // A fragment that many levels include may name a tag that only some of them have.
                let problem = Diagnostic::warning(word.span, format!("no actor has the tag `{}`", word.text))
                    .help("an actor's name, its prototypes and its `tags` are its tags");
                let problem = Diagnostic { missing_tag: Some(word.name), ..problem };
                self.problems.push(
                    problem.suggest(
                        &word.text,
                        names
                            .tags
                            .candidates(self.problems, Severity::Warning)
                            .chain(names.actors.candidates(self.problems, Severity::Warning)),
                    ),
                );
                return None;
            }
            Kind::Prototype => unknown(
                "unknown actor",
                "declare it in a section, with `active = false` if only its copies should run",
            )
            .suggest(&word.text, names.actors.candidates(self.problems, Severity::Error)),
            Kind::Action => {
                unknown("unknown action or key", "bind it under `[input]`, as in `fire = space, pad.a`")
                    .suggest(
                        &word.text,
                        names.actions.candidates(self.problems, Severity::Error).chain(Button::names()),
                    )
            }
            _ => return None,
        };
        Some(self.report(problem))
    }

    pub(super) fn name_list(&mut self, text: &Snippet) -> Expr {
        if bracketed(text).is_some() && !text.text().contains(" for ") {
            // Here a var stands for its value, as it does in any other list.
            let each = |item: &Snippet| {
                let is_name = is_word(item.text()) && !self.is_variable(Name::new(item.text()));
                self.value(item, if is_name { Kind::Name } else { Kind::Any })
            };
            let items = list_items(text).iter().map(each).collect();
            return self.folded(Form::List(items), text.span());
        }
        let is_sum = has_any(text.text(), &['+', '[', '(']) || text.text().contains(" - ");
        if is_sum || text.text().starts_with('{') && grammar::split_list(text).len() == 1 {
            return self.expression_text(text, Kind::Any);
        }
        let names = grammar::split_list(text).iter().map(|name| self.value(name, Kind::Name)).collect();
        self.folded(Form::List(names), text.span())
    }

    /// An actor's name or a tag stays a text, so that it can mean the nearest or all of several.
    pub(super) fn who(&mut self, text: &Snippet) -> Expr {
        if let Some(items) = bracketed(text).map(|inside| grammar::split_list(&inside))
            && items.iter().any(|item| self.names_actors(item))
        {
            let items = items.iter().map(|item| self.who(item)).collect();
            return self.folded(Form::List(items), text.span());
        }
        if !self.names_actors(text) {
            return self.expression_text(text, Kind::Any);
        }
        let word = Word::new(text.text(), text.span());
        self.check_name(&word, Kind::Who);
        Expr::constant(Value::Text(word.text), word.span)
    }

    /// Whether a text is just an actor's name or a tag.
    pub(super) fn names_actors(&self, text: &Snippet) -> bool {
        let name = Name::new(text.text());
        (self.names.actors.has(name) || self.names.tags.has(name))
            && !self.is_variable(name)
            && !self.is_caller(name)
    }
}
