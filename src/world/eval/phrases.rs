//! Evaluates the texts that are looked up in the stage's `strings`, and the lines that are said.

use std::sync::Arc;

use super::Evaluator;
use super::scope::Scope;
use crate::script::phrase::source_of;
use crate::script::{Expr, Failure, Form, Value, markup};
use crate::source::Name;
use crate::world::stage::Slot;
use crate::world::talk::{Portrait, Prompt};
use crate::world::translation::{Language, Phrase};

impl Evaluator<'_> {
    /// A value as a player reads it, with what it was made of.
    pub fn phrase_of(&self, value: &Value) -> Phrase {
        if let Value::Text(text) = value {
            return self.sim.translation.phrase_of(text);
        }
        let mut text = String::new();
        self.sim.stage.write_value(value, &mut text);
        Phrase::plain(text.into())
    }

    /// A line to say, as the actor at `from` means its names. `none` is no speaker, no mood or no words.
    pub fn prompt(&self, from: Slot, words: &Value, speaker: &Value, mood: &Value) -> Prompt {
        let stage = &self.sim.stage;
        let given = |value: &Value| {
            Some(self.phrase_of(value)).filter(|it| *value != Value::None && !it.text.is_empty())
        };
        let (name, actor) = match speaker {
            Value::Actor(id) => {
                let name = stage.definition(id.slot).word.text.clone();
                (Some(Phrase::of_words(name.clone(), name, Language::of(stage))), Some(id.slot))
            }
            _ => {
                let name = given(speaker);
                let written = name.as_ref().map(|name| Name::new(&markup::strip(&name.as_written())));
                (name, written.and_then(|name| stage.named(from, name)))
            }
        };
        let (words, mood) = (given(words).unwrap_or_default(), given(mood).map(|mood| mood.text));
        let said_by = name.as_ref().map_or(Name::default(), Phrase::identity);
        Prompt {
            portrait: Portrait::find(stage, from, actor, mood.as_deref()),
            read_as: said_by.child(words.identity()),
            speaker: name,
            mood,
            words,
            ..Prompt::default()
        }
    }

    /// See `script/compile/phrase.rs` for the two parts.
    pub(super) fn phrase(&mut self, parts: &[Expr], scope: &Scope<'_>) -> Result<Value, Failure> {
        let source = match parts[0].as_constant() {
            Some(Value::Text(source)) => Some(source.clone()),
            _ => None,
        };
        let phrase = match (&parts[1].form, source) {
            (Form::Text(parts), source) => {
                let mut phrases = Vec::with_capacity(parts.len());
                for part in parts {
                    let value = self.eval(part, scope)?;
                    self.sim.budget.spend(value.weight() / 4)?;
                    phrases.push(self.phrase_of(&value));
                }
                Phrase::of_parts(source, phrases, Language::of(&self.sim.stage))
            }
            (Form::Constant(Value::Text(written)), Some(source)) => {
                Phrase::of_words(source, written.clone(), Language::of(&self.sim.stage))
            }
            _ => return self.eval(&parts[1], scope),
        };
        self.noted(phrase)
    }

    /// `translate(value)`. A list has each of its texts looked up, and any other value stays as it is.
    pub fn translate(&mut self, value: Value) -> Result<Value, Failure> {
        match &value {
            _ if self.sim.stage.scene.strings.is_none() => Ok(value),
            Value::Text(text) => {
                let source: Arc<str> = source_of(&markup::plain(text), false).into();
                self.noted(Phrase::of_words(source, text.clone(), Language::of(&self.sim.stage)))
            }
            Value::List(items) => {
                self.sim.budget.spend(items.len())?;
                Value::list(items.iter().map(|item| self.translate(item.clone())).collect::<Result<_, _>>()?)
            }
            _ => Ok(value),
        }
    }

    fn noted(&mut self, phrase: Phrase) -> Result<Value, Failure> {
        if phrase.text.len() > crate::script::MOST_ITEMS {
            return Value::text(&phrase.text);
        }
        let text = phrase.text.clone();
        self.sim.translation.note(phrase);
        Ok(Value::Text(text))
    }
}
