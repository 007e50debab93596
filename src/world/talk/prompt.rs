//! One line, or one set of choices, as it waits for the player.

use std::sync::Arc;

use unicode_width::UnicodeWidthStr;

use super::{Caller, Portrait, Ticket};
use crate::script::{ActorId, markup};
use crate::source::Name;
use crate::world::translation::{Language, Phrase};

/// How fast a line appears. A Chinese character is two columns wide.
const COLUMNS_A_SECOND: f64 = 60.0;

#[derive(Clone, Debug, Default)]
pub struct Prompt {
    pub ticket: Ticket,
    /// The actor whose script or talk it is.
    pub owner: ActorId,
    /// None for the line of a talk, whose run waits for it.
    pub caller: Option<Caller>,
    pub speaker: Option<Phrase>,
    pub mood: Option<Arc<str>>,
    pub portrait: Option<Portrait>,
    pub words: Phrase,
    /// What it is remembered by once it has been read.
    pub read_as: Name,
    /// Whether the words are those of the line before, kept on show above the choices.
    pub is_repeated: bool,
    pub offers: Vec<Offer>,
    pub selected: usize,
    /// How much of the words has appeared, from 0 to 1.
    pub reveal: f64,
    /// The seconds that it has been on show for.
    pub age: f64,
}

/// A choice that is on show.
#[derive(Clone, Debug)]
pub struct Offer {
    pub words: Phrase,
    /// Its place among the choices as they are written, hidden ones included.
    pub number: usize,
    pub once: Option<u64>,
}

impl Prompt {
    /// Whether it has choices and no words above them.
    pub fn is_bare_question(&self) -> bool {
        !self.offers.is_empty() && self.words.text.is_empty()
    }

    /// Keeps a line on show above this one's choices.
    pub fn repeat(&mut self, line: &Self) {
        (self.speaker, self.mood, self.words) = (line.speaker.clone(), line.mood.clone(), line.words.clone());
        (self.portrait, self.is_repeated, self.reveal) = (line.portrait, true, 1.0);
    }

    pub fn let_pass(&mut self, seconds: f64) {
        self.age += seconds;
        if self.reveal < 1.0 {
            let columns = markup::strip(&self.words.text).width().max(1);
            self.reveal = (self.reveal + seconds * COLUMNS_A_SECOND / columns as f64).min(1.0);
        }
    }

    pub fn refill(&mut self, language: Language<'_>) {
        let offers = self.offers.iter_mut().map(|offer| &mut offer.words);
        for phrase in self.speaker.iter_mut().chain([&mut self.words]).chain(offers) {
            phrase.refill(language);
        }
    }
}
