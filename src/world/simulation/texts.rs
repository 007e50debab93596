//! Keeps the texts on show in the stage's language.

use super::Simulation;
use crate::script::Value;
use crate::source::Span;
use crate::world::translation::Language;

impl Simulation {
    /// Says whether the language has changed since the last call.
    pub fn follow_language(&mut self) -> bool {
        let is_new = self.translation.has_new_language(&self.stage);
        if is_new {
            self.refill_texts();
            // The labels of a choice are looked up as its keys are decoded.
            if self.stage.uses_interface() && self.stage.scene.strings.is_some() {
                self.resolve_all_keys();
            }
        }
        is_new && self.stage.scene.strings.is_some()
    }

    /// Looks up again every text that is on show and has no braces to keep it up to date.
    pub fn refill_texts(&mut self) {
        for (slot, key, phrase) in self.translation.refill(&self.stage) {
            let text = Value::Text(phrase.text.clone());
            self.translation.note(phrase);
            self.set_key(slot, key, text, Span::default());
        }
        self.talk.refill(Language::of(&self.stage));
    }
}
