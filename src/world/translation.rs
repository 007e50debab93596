//! Looks texts up in the stage's `language`, and remembers what those on show were made of.
//!
//! A value is a plain text, with no trace of where it came from. Yet `set(text = Found {n} coins)` must follow a
//! later change of language, with `n` as it was. So the evaluator notes each [`Phrase`] that it has just filled, and
//! whoever then puts that text on show picks the phrase up again by its text, and keeps it.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use crate::scene::{Key, Part, Strings};
use crate::script::{Value, markup};
use crate::source::Name;
use crate::world::stage::{ROOT, Slot, Stage};

/// How many phrases wait to be picked up. One step's arguments need no more.
const MOST_RECENT: usize = 256;

/// A text with what it was made of.
#[derive(Clone, Debug, Default)]
pub struct Phrase {
    /// As it shows now.
    pub text: Arc<str>,
    /// What its translations are found by, if it can have any.
    source: Option<Arc<str>>,
    /// The words as written and the values of its braces in turn, words first. Nothing if it has no braces.
    parts: Vec<Phrase>,
    /// The words as written, if it has no braces.
    written: Arc<str>,
}

/// The column of `strings` that is in use, if any.
#[derive(Clone, Copy, Default)]
pub struct Language<'a>(Option<(&'a Strings, usize)>);

impl<'a> Language<'a> {
    pub fn of(stage: &'a Stage) -> Self {
        let column = |strings: &'a Strings| Some((strings, strings.column(language_of(stage)?)?));
        Self(stage.scene.strings.as_deref().and_then(column))
    }

    pub fn translation(self, source: &str) -> Option<&'a [Part]> {
        self.0.and_then(|(strings, column)| strings.translation(source, column))
    }
}

/// The stage's `language`.
pub fn language_of(stage: &Stage) -> Option<&str> {
    stage.shared_keys(ROOT).get(Key::Language)?.as_text()
}

impl Phrase {
    /// A text that is the same in every language.
    pub fn plain(text: Arc<str>) -> Self {
        Self { text: text.clone(), source: None, parts: Vec::new(), written: text }
    }

    pub fn of_words(source: Arc<str>, written: Arc<str>, language: Language<'_>) -> Self {
        Self { source: Some(source), ..Self::plain(written) }.filled(language)
    }

    pub fn of_parts(source: Option<Arc<str>>, parts: Vec<Self>, language: Language<'_>) -> Self {
        Self { source, parts, ..Self::default() }.filled(language)
    }

    fn filled(mut self, language: Language<'_>) -> Self {
        self.text = self.text_in(language);
        self
    }

    /// Makes the text again. Says whether it has changed.
    pub fn refill(&mut self, language: Language<'_>) -> bool {
        let text = self.text_in(language);
        std::mem::replace(&mut self.text, text) != self.text
    }

    /// Equal in every language.
    pub fn identity(&self) -> Name {
        Name::exact(self.source.as_ref().unwrap_or(&self.text))
    }

    /// The text as it is written, if it can be looked up again by that alone.
    pub fn written_words(&self) -> Option<&Arc<str>> {
        (self.source.is_some() && self.parts.is_empty()).then_some(&self.written)
    }

    /// The text in the source's language.
    pub fn as_written(&self) -> Arc<str> {
        self.text_in(Language::default())
    }

    fn text_in(&self, language: Language<'_>) -> Arc<str> {
        let translation = self.source.as_ref().and_then(|source| language.translation(source));
        if translation.is_none() && self.parts.is_empty() {
            return self.written.clone();
        }
        let mut text = String::new();
        let add = |text: &mut String, part: &Self| match part.source {
            // What braces put in is never markup, in any language.
            Some(_) => text.push_str(&markup::quote(&part.text_in(language))),
            None => text.push_str(&part.text_in(language)),
        };
        match translation {
            Some(translation) => {
                for part in translation {
                    match part {
                        Part::Words(words) => text.push_str(words),
                        Part::Brace(n) => {
                            self.parts.get(2 * n + 1).into_iter().for_each(|it| add(&mut text, it))
                        }
                    }
                    if text.len() > crate::script::MOST_ITEMS {
                        break;
                    }
                }
            }
            None => self.parts.iter().for_each(|part| add(&mut text, part)),
        }
        text.into()
    }
}

/// The phrases of one world. It stays empty in a scene with no `strings`.
#[derive(Clone, Default)]
pub struct Translation {
    /// Those filled in this tick, the latest last.
    recent: VecDeque<Phrase>,
    /// Those that keys were given. One counts only while its key still has that text.
    on_show: BTreeMap<(Slot, Key), Phrase>,
    /// The `language` that they were filled in.
    language: Option<Value>,
}

impl Translation {
    pub fn begin_tick(&mut self) {
        self.recent.clear();
    }

    pub fn note(&mut self, phrase: Phrase) {
        if self.recent.len() == MOST_RECENT {
            self.recent.pop_front();
        }
        self.recent.push_back(phrase);
    }

    /// It goes by the very text that the phrase gave, and not by an equal one such as a name that the player typed.
    fn find(&self, text: &Arc<str>) -> Option<&Phrase> {
        self.recent.iter().rev().find(|phrase| Arc::ptr_eq(&phrase.text, text))
    }

    /// The phrase that has just given this text, or else the text as it is.
    pub fn phrase_of(&self, text: &Arc<str>) -> Phrase {
        self.find(text).cloned().unwrap_or_else(|| Phrase::plain(text.clone()))
    }

    /// Takes note that a key is given this value.
    pub fn show(&mut self, slot: Slot, key: Key, value: &Value) {
        match value {
            Value::Text(text) if let Some(phrase) = self.find(text) => {
                self.on_show.insert((slot, key), phrase.clone());
            }
            _ => _ = self.on_show.remove(&(slot, key)),
        }
    }

    /// What a key's text was made of.
    pub fn shown_by(&self, stage: &Stage, slot: Slot, key: Key) -> Option<&Phrase> {
        let phrase = self.on_show.get(&(slot, key))?;
        (stage.shared_keys(slot).get(key)?.as_text()? == &*phrase.text).then_some(phrase)
    }

    /// Whether the language differs from the last time that this was asked.
    pub fn has_new_language(&mut self, stage: &Stage) -> bool {
        let language = stage.shared_keys(ROOT).get(Key::Language);
        let is_new = language != self.language.as_ref();
        if is_new {
            self.language = language.cloned();
        }
        is_new
    }

    /// Fills the phrases on show again, and gives the keys whose texts have changed.
    pub fn refill(&mut self, stage: &Stage) -> Vec<(Slot, Key, Phrase)> {
        let (language, mut changed) = (Language::of(stage), Vec::new());
        self.on_show.retain(|&(slot, key), phrase| {
            let shown = stage.shared_keys(slot).get(key).and_then(Value::as_text);
            let is_shown = shown == Some(&*phrase.text);
            if is_shown && phrase.refill(language) {
                changed.push((slot, key, phrase.clone()));
            }
            is_shown
        });
        changed
    }
}
