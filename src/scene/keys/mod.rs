//! The keys of actors and of the stage, and what can be asked about one. Each is a row of `table.rs`.

mod choices;
mod table;
#[cfg(test)]
mod tests;

pub use choices::{
    Flip, GradientStyle, Persistence, Shape, Sort, TrailStyle, TransitionStyle, Valign, WidgetKind,
};
pub use table::{KEYS, Key};

use super::outline::{Group, Setting};
use crate::script::{Choice, KeyDeclaration, KeyId, Value};
use crate::source::Name;

/// Where the world keeps a key's value, and which type reads it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeyGroup {
    /// In a column of `Actors`, because it differs between copies or changes from tick to tick. Copies share the
    /// keys of all the other groups until one differs.
    Column,
    /// What the actor shows, and how: `Look`.
    Look,
    /// The actor's text and its style, which matters only while there is a text: `TextSettings`.
    Text,
    /// How the actor collides and falls: `BodySettings`.
    Body,
    /// How the actor places its children and takes input: `InterfaceSettings`.
    Interface,
    /// What holds for the scene as a whole: `StageSettings`.
    Stage,
    /// What the actor is found by, and how long it lasts.
    Identity,
    /// Decides how the scene is put together when it is loaded.
    Loading,
}

/// Something that a key's row may say about it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Mark {
    /// It makes a look: it gives the actor something to show. An actor with a size and no such key gets the
    /// picture that is named after it, or a placeholder.
    Shows = 1,
    /// What it shows comes from a picture file, so there is nothing to show until that has been loaded.
    Picture = 2,
    /// The size of an actor that is given none depends on it, so it is worked out before that size is read.
    Sizes = 4,
    /// The view's fast path for crowds (`view/plain.rs`) gives the right pixels for every value of this key.
    /// Leaving the mark out is always safe: an actor that uses the key then takes the general path.
    Plain = 8,
}

// The fast path is refused by looking at an actor's shared keys, which cannot see a column.
const _: () = {
    let mut at = 0;
    while at < Key::ALL.len() {
        let key = Key::ALL[at];
        assert!(
            !key.is_column() || key.has(Mark::Plain),
            "make view/plain.rs draw or refuse this column, then mark its row `Plain`"
        );
        at += 1;
    }
};

impl Key {
    #[inline]
    pub const fn declaration(self) -> &'static KeyDeclaration {
        &KEYS[self as usize]
    }

    pub fn name(self) -> &'static str {
        self.declaration().names.first()
    }

    /// What a value of this key stands for. `T` must be the type whose words the key's row lists.
    pub fn decode<T: Choice>(self, value: &Value) -> Option<T> {
        debug_assert_eq!(self.declaration().kind.words(), T::WORDS, "`{}` has other choices", self.name());
        T::named(value.as_text()?)
    }

    /// Whether the two keys set any of the same numbers, as `size` and `width` do.
    #[inline]
    pub fn overlaps(self, other: Self) -> bool {
        let parts = |key: Self| match key {
            Self::X => 0b0001,
            Self::Y => 0b0010,
            Self::Position => 0b0011,
            Self::Width => 0b0100,
            Self::Height => 0b1000,
            Self::Size | Self::Radius => 0b1100,
            _ => 0,
        };
        self == other || parts(self) & parts(other) != 0
    }

    /// Whether the world keeps this key in a column, rather than among the keys that copies share.
    #[inline]
    pub const fn is_column(self) -> bool {
        matches!(self.group(), KeyGroup::Column)
    }

    /// Whether an actor that uses this key must be drawn by the view's general path.
    pub fn needs_general_path(self) -> bool {
        (self.group() == KeyGroup::Look || self.has(Mark::Shows)) && !self.has(Mark::Plain)
    }

    /// The row's default, where that is a whole number. Call it in a constant, so that any other default fails
    /// to compile. [`Scene::defaults`](super::Scene::defaults) has the defaults of every kind.
    pub const fn default_number(self) -> f64 {
        match u32::from_str_radix(self.declaration().default, 10) {
            Ok(number) => number as f64,
            Err(_) => panic!("this key's default is not a whole number"),
        }
    }
}

impl Setting {
    /// Whether this line gives that key, in any language.
    pub fn is(&self, key: Key) -> bool {
        self.group == Group::Key && self.id == Name::exact(key.name())
    }
}

impl From<KeyId> for Key {
    #[inline]
    fn from(id: KeyId) -> Self {
        Self::ALL[usize::from(id.0)]
    }
}
