//! Compiles what writes keys and vars: `set`, the arguments of `spawn`, and places.

use super::Compiler;
use super::parameters::is_plain;
use crate::diagnostic::{Diagnostic, Severity};
use crate::script::{
    Access, Choice, Declaration, Expr, Form, KeyId, Kind, Meaning, Op, Override, Spawn, words,
};
use crate::source::{Name, narrow};
use crate::syntax::grammar::{Argument, Binary, Call, is_name_part};
use crate::syntax::{Snippet, Word};

impl Compiler<'_> {
    /// A key or var, or a part of one.
    pub(super) fn place(&mut self, text: &Snippet) -> Expr {
        let place = self.place_to_set(text);
        if let Form::Parameter(_) = place.form {
            let help = "`set` can change it; to change a value bit by bit, keep it in a var";
            return self.error(place.span, format!("`{}` is not a key or var", text.text()), help);
        }
        place
    }

    /// The same, or a local of the script.
    fn place_to_set(&mut self, text: &Snippet) -> Expr {
        let mut place = self.expression_text(text, Kind::Any);
        if let Some(own) = place.outside_copies() {
            place = own.clone();
        }
        if let Some(parent) = self.parent_place(&place) {
            return parent;
        }
        // An actor cannot be set, so its name leaves the key of that name within reach.
        if let Form::Actor(name) = place.form
            && let Some((key, _)) = self.vocabulary.key(name)
        {
            place.form = Form::Key(key);
        }
        self.refuse_constant(&place);
        let is_place = match &place.form {
            Form::Field(_, field) => {
                field.key.is_some() || field.spelling.is_some() || self.names.vars.has(field.name)
            }
            form => matches!(
                form,
                Form::Var(..)
                    | Form::Global(_)
                    | Form::Parameter(_)
                    | Form::Key(_)
                    | Form::Index(_)
                    | Form::Worn(..)
                    | Form::Invalid
            ),
        };
        if !is_place {
            let help = format!("only keys and vars can change; declare one with `var.{} = 0`", text.text());
            return self.error(place.span, format!("`{}` cannot be set", text.text()), help);
        }
        if let Some(key) = self.key_of(&place).filter(|_| !may_be_field(&place)) {
            self.check_access(key, &Word::new(text.text(), text.span()));
        }
        place
    }

    fn check_access(&mut self, key: KeyId, word: &Word) {
        let key = &self.vocabulary.keys[usize::from(key.0)];
        if key.access == Access::Fixed {
            let help = if key.kind == Kind::Script {
                "`run(…)` replaces an actor's script"
            } else {
                "give it its value in the file"
            };
            self.error(word.span, format!("`{}` cannot change while the game runs", word.text), help);
        }
    }

    /// The key that a place certainly is.
    fn key_of(&self, place: &Expr) -> Option<KeyId> {
        match &place.form {
            Form::Key(key) => Some(*key),
            Form::Field(_, field) if field.key_first || !self.names.vars.has(field.name) => field.key,
            _ => None,
        }
    }

    pub(super) fn kind_of(&self, place: &Expr) -> Kind {
        match &place.form {
            Form::Worn(..) => Kind::Item,
            _ if self.key_of(place).is_some_and(|key| self.is_parent_key(key)) => Kind::Who,
            // It may be `velocity.y` as well as `hero.y`.
            Form::Field(_, field) if field.axis().is_some() => Kind::Number,
            _ => self.key_of(place).map_or(Kind::Any, |key| self.vocabulary.keys[usize::from(key.0)].kind),
        }
    }

    pub(super) fn set(&mut self, call: &Call) -> Op {
        if call.arguments.is_empty() {
            self.error(call.span, "`set` needs something to set", "write it like `set(hp = hp - 1)`");
        }
        let mut changes = Vec::new();
        for Argument { name, value } in &call.arguments {
            let Some(name) = name else {
                let help =
                    "write it like `set(hp = hp - 1)`; a vector needs brackets: `set(velocity = (0, 100))`";
                self.error(value.span(), "expected `name = value`", help);
                continue;
            };
            let (name, operator) = without_operator(name);
            let place = self.place_to_set(&without_var(&name));
            let value = match operator {
                Some(operator) => self.update(&place, operator, value),
                None => self.value(value, self.kind_to_set(&place, value)),
            };
            changes.push((place, value));
        }
        Op::Set(changes.into())
    }

    /// The value in `set(place += amount)`.
    fn update(&mut self, place: &Expr, operator: Binary, amount: &Snippet) -> Expr {
        let amount = match self.kind_to_set(place, amount) {
            // `tags += frozen`
            Kind::Names => self.value(amount, Kind::Names),
            kind if kind.is_number() && matches!(operator, Binary::Add | Binary::Subtract) => {
                self.expression_text(amount, kind)
            }
            _ => self.value(amount, Kind::Any),
        };
        Expr { span: amount.span, form: Form::Update(operator, Box::new([place.clone(), amount])) }
    }

    /// How to read what is given to a place. `row.text` may be a record's field as well as an actor's key. Its value
    /// is then an expression, unless it begins with a bare word that only the key could make sense of.
    fn kind_to_set(&self, place: &Expr, value: &Snippet) -> Kind {
        let first = value.text().split(|sign| !is_name_part(sign)).next().unwrap_or_default();
        let name = Name::new(first);
        let is_value = self.is_variable(name)
            || self.vocabulary.special(name).is_some()
            || self.is_member_of_actor(value.text())
            || bool::named(first).is_some()
            || words::choose(words::NONE, first).is_some();
        let is_bare_word = is_plain(value.text()) && !is_value;
        if may_be_field(place) && !is_bare_word { Kind::Any } else { self.kind_of(place) }
    }

    /// `hero.name`, but not `hero.png`.
    fn is_member_of_actor(&self, text: &str) -> bool {
        let Some((actor, member)) = text.split_once('.') else { return false };
        let member = Name::new(member);
        self.names.actors.has(Name::new(actor))
            && (self.names.vars.has(member)
                || self.vocabulary.key(member).is_some()
                || self.vocabulary.special(member).is_some())
    }

    pub(super) fn spawn(&mut self, call: &Call, declaration: &Declaration) -> Op {
        let is_own = |argument: &&Argument| {
            let name = argument.name.as_ref().map(|name| Name::new(name.text()));
            name.is_none_or(|name| declaration.parameters.iter().any(|parameter| parameter.names.has(name)))
        };
        let own = Call { arguments: call.arguments.iter().filter(is_own).cloned().collect(), ..call.clone() };
        let Ok([Some(prototype), count, parent]) =
            <[Option<Expr>; 3]>::try_from(self.arguments(&own, declaration))
        else {
            return Op::Nothing;
        };
        let path = prototype.as_constant().and_then(|path| path.as_text());
        let actor = path.and_then(|path| path.rsplit('.').next()).map(Name::new);
        let overrides = call.arguments.iter().filter(|argument| !is_own(argument));
        let overrides = overrides
            .filter_map(|argument| self.spawn_override(argument.name.as_ref()?, &argument.value, actor))
            .collect();
        Op::Spawn(Box::new(Spawn { prototype, count, parent, overrides }))
    }

    fn spawn_override(&mut self, name: &Snippet, value: &Snippet, actor: Option<Name>) -> Option<Override> {
        if without_operator(name).1.is_some() {
            let help = "write the whole value, as in `x = x + 10`";
            self.error(name.span(), "only `set` takes a sign before its `=`", help);
            return None;
        }
        if let Some(slot) = Self::slot_in(name.text()) {
            let value = self.value(value, Kind::Item);
            return Some(Override { name: Name::new(slot), key: None, slot: Some(slot.into()), value });
        }
        let name = without_var(name);
        let word = Word::new(name.text(), name.span());
        let is_var = self.names.vars.has(word.name)
            && actor.is_none_or(|actor| self.names.members.contains_key(&actor.child(word.name)));
        let key = self.vocabulary.key(word.name);
        let kind = match key {
            _ if is_var => {
                self.refer(word.span, Meaning::Var(word.name));
                Kind::Any
            }
            Some((key, declaration)) => {
                self.refer(word.span, Meaning::Key(key));
                self.check_access(key, &word);
                declaration.kind
            }
            None => {
                let keys = self.vocabulary.key_spellings();
                let known = self
                    .names
                    .vars
                    .candidates(self.problems, Severity::Error)
                    .chain(keys)
                    .filter(|known| Name::new(known) != word.name);
                let problem = Diagnostic::error(
                    word.span,
                    format!("the copy has no key or var called `{}`", word.text),
                )
                .help(format!("declare it with `var.{} = 0` in the prototype's section", word.text));
                self.report(problem.suggest(&word.text, known));
                return None;
            }
        };
        Some(Override {
            name: word.name,
            key: key.map(|(key, _)| key),
            slot: None,
            value: self.value(value, kind),
        })
    }
}

fn may_be_field(place: &Expr) -> bool {
    matches!(&place.form, Form::Field(_, field) if field.spelling.is_some())
}

/// Splits the name in `hp += 1`, which is `hp +`.
fn without_operator(name: &Snippet) -> (Snippet, Option<Binary>) {
    let Some((at, last)) = name.text().char_indices().next_back() else { return (name.clone(), None) };
    let operator = match narrow(last) {
        '+' => Binary::Add,
        '-' | '–' => Binary::Subtract,
        '*' | '×' => Binary::Multiply,
        '/' | '÷' => Binary::Divide,
        '%' => Binary::Remainder,
        _ => return (name.clone(), None),
    };
    (name.slice(0..at).trimmed(), Some(operator))
}

fn without_var(name: &Snippet) -> Snippet {
    let length = name.text().len();
    name.slice(length - words::without_var(name.text()).0.len()..length)
}
