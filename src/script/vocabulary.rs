//! Every built-in word, found by any of its spellings.

use super::{
    Declaration, EventKind, FOR, Function, KeyDeclaration, KeyId, Length, SPECIALS, Special, Spellings,
};
use super::{event, flow, function};
use crate::source::{Name, NameMap};

/// An index into [`Vocabulary::steps`].
pub type StepId = u16;

/// The keys, steps, events and functions that scenes are checked against.
#[derive(Clone, Debug)]
pub struct Vocabulary {
    pub keys: &'static [KeyDeclaration],
    pub steps: Vec<Declaration>,
    pub events: Vec<(EventKind, Declaration)>,
    pub functions: Vec<(Function, Declaration)>,
    key_index: NameMap<usize>,
    step_index: NameMap<usize>,
    event_index: NameMap<usize>,
    function_index: NameMap<usize>,
    special_index: NameMap<usize>,
}

fn index(names: impl Iterator<Item = Spellings>) -> NameMap<usize> {
    names.enumerate().flat_map(|(at, names)| names.all().map(move |name| (Name::new(name), at))).collect()
}

impl Vocabulary {
    /// These keys, and no steps but the runner's own.
    pub fn new(keys: &'static [KeyDeclaration]) -> Self {
        let (steps, events, functions) = (
            flow::declarations(),
            event::declarations(),
            [function::declarations(), super::data::declarations(), super::space_functions::declarations()]
                .concat(),
        );
        Self {
            key_index: index(keys.iter().map(|key| key.names)),
            step_index: index(steps.iter().map(|step| step.names)),
            event_index: index(events.iter().map(|(_, event)| event.names)),
            function_index: index(functions.iter().map(|(_, function)| function.names)),
            special_index: index(SPECIALS.iter().map(|(_, names, _)| *names)),
            keys,
            steps,
            events,
            functions,
        }
    }

    /// Adds a step. It takes its names from any earlier one that has them.
    pub fn add_step(&mut self, mut step: Declaration) -> StepId {
        if matches!(step.length, Length::Open | Length::Endless) && step.position("for").is_none() {
            step = step.with(FOR);
        }
        let at = self.steps.len();
        self.step_index.extend(step.names.all().map(|name| (Name::new(name), at)));
        self.steps.push(step);
        at as StepId
    }

    pub fn key(&self, name: Name) -> Option<(KeyId, &'static KeyDeclaration)> {
        self.key_index.get(&name).map(|&at| (KeyId(at as u8), &self.keys[at]))
    }

    /// Ticks a second where the stage does not say, from the row of `rate`.
    pub fn default_rate(&self) -> f64 {
        let default = self.key(Name::exact("rate")).and_then(|(_, rate)| rate.default.parse().ok());
        default.expect("the key table gives `rate` a number as its default")
    }

    /// Every spelling of every key, to choose a suggestion from.
    pub fn key_spellings<'a>(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.keys.iter().flat_map(|key| key.names.all()).map(|name| -> &str { name })
    }

    pub fn step(&self, name: Name) -> Option<(StepId, &Declaration)> {
        self.step_index.get(&name).map(|&at| (at as StepId, &self.steps[at]))
    }

    pub fn event(&self, name: Name) -> Option<&(EventKind, Declaration)> {
        self.event_index.get(&name).map(|&at| &self.events[at])
    }

    pub fn function(&self, name: Name) -> Option<&(Function, Declaration)> {
        self.function_index.get(&name).map(|&at| &self.functions[at])
    }

    pub fn special(&self, name: Name) -> Option<Special> {
        self.special_index.get(&name).map(|&at| SPECIALS[at].0)
    }

    /// Whether a word is built in, which is a sign that its file was decoded rightly.
    pub fn knows(&self, word: &str) -> bool {
        let name = Name::new(word);
        [&self.key_index, &self.step_index, &self.event_index, &self.function_index]
            .iter()
            .any(|index| index.contains_key(&name))
            || super::color_named(word).is_some()
    }
}
