//! The values of shared keys as they were given, and a reader that falls back on the key table's defaults.

use crate::math::{Color, Vec2};
use crate::scene::Key;
use crate::script::{Choice, Value};
use crate::source::Name;

/// The keys that were given a value. There are few, so a list is searched faster than a map.
#[derive(Clone, Default)]
pub struct KeyValues(Vec<(Key, Value)>);

impl KeyValues {
    pub fn get(&self, key: Key) -> Option<&Value> {
        self.0.iter().find(|(own, _)| *own == key).map(|(_, value)| value)
    }

    pub fn put(&mut self, key: Key, value: Option<Value>) {
        self.0.retain(|(own, _)| *own != key);
        self.0.extend(value.map(|value| (key, value)));
    }

    pub fn iter(&self) -> impl Iterator<Item = &(Key, Value)> {
        self.0.iter()
    }
}

/// Reads keys as Rust values. Each was made to fit its key's kind before it was stored, so a reader that returns
/// no `Option` can fail only for a row that has no default, or a kind other than the reader's.
#[derive(Clone, Copy)]
pub struct Keys<'a> {
    pub given: &'a KeyValues,
    /// By key.
    pub defaults: &'a [Value],
}

impl<'a> Keys<'a> {
    /// What was given, or else the default.
    pub fn value(self, key: Key) -> &'a Value {
        self.given.get(key).unwrap_or(&self.defaults[key as usize])
    }

    /// The keys that were given something other than `none` or their row's default.
    pub fn in_use(self) -> impl Iterator<Item = Key> {
        let is_default = move |key: Key, value: &Value| {
            !key.declaration().default.is_empty() && *value == self.defaults[key as usize]
        };
        let used =
            self.given.iter().filter(move |(key, value)| *value != Value::None && !is_default(*key, value));
        used.map(|(key, _)| *key)
    }

    fn read<T>(self, key: Key, decode: impl Fn(&Value) -> Option<T>) -> T {
        let default =
            || decode(&self.defaults[key as usize]).expect("the key's row has a default of this type");
        self.given.get(key).and_then(&decode).unwrap_or_else(default)
    }

    pub fn number(self, key: Key) -> f64 {
        self.read(key, Value::as_number)
    }

    pub fn vector(self, key: Key) -> Vec2 {
        self.read(key, Value::as_vector)
    }

    pub fn color(self, key: Key) -> Color {
        self.read(key, Value::as_color)
    }

    pub fn choice<T: Choice>(self, key: Key) -> T {
        self.read(key, |value| key.decode(value))
    }

    /// For a key whose default depends on something else.
    pub fn given_choice<T: Choice>(self, key: Key) -> Option<T> {
        key.decode(self.given.get(key)?)
    }

    pub fn flag(self, key: Key) -> bool {
        self.value(key).is_true()
    }

    pub fn name(self, key: Key) -> Option<Name> {
        self.value(key).as_text().map(Name::new)
    }

    pub fn list(self, key: Key) -> &'a [Value] {
        self.given.get(key).map_or(&[], Value::items)
    }

    pub fn names(self, key: Key) -> impl Iterator<Item = Name> {
        self.list(key).iter().filter_map(Value::as_text).map(Name::new)
    }
}
