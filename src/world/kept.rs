//! What a game keeps for its player outside any save: the vars of `[vars.kept]`, options, and the like.
//!
//! It is plain JSON in named sections, one for each part of the engine that keeps something. It is part of the world,
//! so it rewinds and replays, and each world hands it to the next. The engine writes it out when it has changed. It
//! comes from a file that anyone may have edited, so whoever reads a value ignores one that does not fit.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::Value as Json;

/// The values of one section, by their keys.
pub type KeptSection = BTreeMap<String, Json>;

/// The kept values. A clone shares them until one is changed.
#[derive(Clone, Debug, Default)]
pub struct Kept {
    sections: Arc<BTreeMap<String, Arc<KeptSection>>>,
}

impl Kept {
    pub fn new(sections: BTreeMap<String, KeptSection>) -> Self {
        let shared = sections.into_iter().map(|(name, section)| (name, Arc::new(section)));
        Self { sections: Arc::new(shared.collect()) }
    }

    pub fn get(&self, section: &str, key: &str) -> Option<&Json> {
        self.sections.get(section)?.get(key)
    }

    pub fn set(&mut self, section: &str, key: &str, value: Json) {
        if self.get(section, key) != Some(&value) {
            self.section_mut(section).insert(key.to_owned(), value);
        }
    }

    pub fn remove(&mut self, section: &str, key: &str) {
        if self.get(section, key).is_some() {
            self.section_mut(section).remove(key);
        }
    }

    /// The values of one section, in the order of their keys.
    pub fn section(&self, section: &str) -> impl Iterator<Item = (&String, &Json)> + use<'_> {
        self.sections.get(section).into_iter().flat_map(|section| section.iter())
    }

    pub fn sections(&self) -> impl Iterator<Item = (&String, &KeptSection)> {
        self.sections.iter().map(|(name, section)| (name, &**section))
    }

    fn section_mut(&mut self, section: &str) -> &mut KeptSection {
        Arc::make_mut(Arc::make_mut(&mut self.sections).entry(section.to_owned()).or_default())
    }
}

impl PartialEq for Kept {
    /// It costs nothing while neither has changed.
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.sections, &other.sections) || self.sections == other.sections
    }
}
