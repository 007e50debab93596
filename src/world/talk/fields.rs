//! What scripts and the state line read of a talk.

use std::sync::Arc;

use super::{Prompt, Talk};
use crate::script::talk::TALK_FIELDS;
use crate::script::{Failure, Value, markup};
use crate::world::translation::Phrase;

/// The `"talk"` of a state line. While a talk's steps run, it has no text.
#[derive(Default, serde::Serialize)]
pub struct TalkState {
    speaker: Option<String>,
    text: String,
    choices: Vec<String>,
}

impl Talk {
    /// The record `talk`. An actor that shows markup gets the tags as well as the words.
    pub fn record(&self, with_markup: bool) -> Result<Value, Failure> {
        let text = |phrase: &Phrase| match with_markup {
            true => Value::Text(markup::activate(&phrase.text).into()),
            false => Value::Text(markup::strip(&phrase.text).into()),
        };
        let nothing = Prompt { reveal: 1.0, ..Prompt::default() };
        let shown = self.shown().unwrap_or(&nothing);
        let values = [
            text(shown.speaker.as_ref().unwrap_or(&nothing.words)),
            text(&shown.words),
            Value::Text(shown.mood.clone().unwrap_or_default()),
            Value::list(shown.offers.iter().map(|offer| text(&offer.words)).collect())?,
            Value::Number(shown.selected as f64),
            Value::Number(shown.reveal),
            self.answer.map_or(Value::None, |answer| Value::Number(answer as f64)),
        ];
        Value::record(TALK_FIELDS.iter().map(|(names, _)| Arc::from(names.first())).zip(values))
    }

    pub fn state(&self) -> Option<TalkState> {
        let words = |phrase: &Phrase| markup::strip(&phrase.text);
        let of_prompt = |shown: &Prompt| TalkState {
            speaker: shown.speaker.as_ref().map(words),
            text: words(&shown.words),
            choices: shown.offers.iter().map(|offer| words(&offer.words)).collect(),
        };
        self.is_under_way().then(|| self.shown().map(of_prompt).unwrap_or_default())
    }
}
