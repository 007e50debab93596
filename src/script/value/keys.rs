//! The keys of a record, in order. The rows of a table share one list of them.

use std::sync::Arc;

use crate::source::{Name, NameMap};

/// Up to so many keys are searched one by one, which is faster than hashing.
const FEW: usize = 8;

/// Different texts, each with its place.
///
/// A dot finds a key by its [`Name`], whatever its letter case. Brackets find exactly the text that they are given,
/// so `"a"` and `"A"` can both be keys, except among [headings](Self::headings).
#[derive(Clone, Debug, Default)]
pub struct Keys {
    texts: Vec<Arc<str>>,
    names: Vec<Name>,
    /// The first key of each name. It is empty while there are few keys.
    by_name: NameMap<u32>,
    /// The later keys of a name, by their exact spelling.
    by_spelling: NameMap<u32>,
    ignores_case: bool,
}

impl PartialEq for Keys {
    fn eq(&self, other: &Self) -> bool {
        self.texts == other.texts
    }
}

impl Keys {
    /// No keys yet, for the headings of a table: letter case makes no difference to them, and a space is `_`.
    pub fn headings() -> Self {
        Self { ignores_case: true, ..Self::default() }
    }

    /// No keys, and the same rule about letter case.
    pub fn emptied(&self) -> Self {
        Self { ignores_case: self.ignores_case, ..Self::default() }
    }

    pub fn ignores_case(&self) -> bool {
        self.ignores_case
    }

    pub fn texts(&self) -> &[Arc<str>] {
        &self.texts
    }

    /// Adds a key and gives its place. If it is there already, that place is the error.
    pub fn insert(&mut self, text: Arc<str>) -> Result<usize, usize> {
        let name = self.name_of(&text);
        if let Some(place) = self.find(&text, name) {
            return Err(place);
        }
        let place = self.texts.len();
        self.texts.push(text);
        self.names.push(name);
        if place == FEW {
            (0..=FEW).for_each(|place| self.index(place));
        } else if place > FEW {
            self.index(place);
        }
        Ok(place)
    }

    fn name_of(&self, text: &str) -> Name {
        if self.ignores_case && text.contains(' ') {
            Name::new(&text.replace(' ', "_"))
        } else {
            Name::new(text)
        }
    }

    fn index(&mut self, place: usize) {
        if *self.by_name.entry(self.names[place]).or_insert(place as u32) != place as u32 {
            self.by_spelling.insert(Name::exact(&self.texts[place]), place as u32);
        }
    }

    /// The place of the key in `record[text]`.
    pub fn place(&self, text: &str) -> Option<usize> {
        if self.texts.len() <= FEW && !self.ignores_case {
            return self.texts.iter().position(|own| **own == *text);
        }
        self.find(text, self.name_of(text))
    }

    fn find(&self, text: &str, name: Name) -> Option<usize> {
        let first = self.place_of_name(name)?;
        if self.ignores_case || *self.texts[first] == *text {
            Some(first)
        } else if self.texts.len() <= FEW {
            self.texts.iter().position(|own| **own == *text)
        } else {
            self.by_spelling.get(&Name::exact(text)).map(|&place| place as usize)
        }
    }

    /// The place of the key in `record.name`.
    #[inline]
    pub fn place_of_name(&self, name: Name) -> Option<usize> {
        if self.names.len() <= FEW {
            self.names.iter().position(|&own| own == name)
        } else {
            self.by_name.get(&name).map(|&place| place as usize)
        }
    }
}
