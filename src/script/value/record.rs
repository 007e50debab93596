//! Records: values by key, in the order in which the keys were added.

use std::borrow::Cow;
use std::sync::Arc;

use super::size::{Origin, Size};
use super::{Keys, Value};
use crate::diagnostic::did_you_mean;
use crate::script::Failure;
use crate::source::Name;

/// One value for each of its keys.
#[derive(Clone, Debug)]
pub struct Record {
    pub(super) keys: Arc<Keys>,
    pub(super) values: Vec<Value>,
    pub(super) size: Size,
}

impl PartialEq for Record {
    fn eq(&self, other: &Self) -> bool {
        (Arc::ptr_eq(&self.keys, &other.keys) || self.keys == other.keys) && self.values == other.values
    }
}

impl Record {
    pub fn keys(&self) -> &Arc<Keys> {
        &self.keys
    }

    pub fn values(&self) -> &[Value] {
        &self.values
    }

    pub fn len(&self) -> usize {
        self.values.len()
    }

    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&Arc<str>, &Value)> {
        self.keys.texts().iter().zip(&self.values)
    }

    /// `record[key]`
    pub fn get(&self, key: &str) -> Option<&Value> {
        self.keys.place(key).map(|place| &self.values[place])
    }

    /// `record.name`
    #[inline]
    pub fn field(&self, name: Name) -> Option<&Value> {
        self.keys.place_of_name(name).map(|place| &self.values[place])
    }

    /// The failure for a key that is not here. What follows a dot has no spelling while the game runs.
    #[cold]
    pub fn missing(&self, key: Option<&str>) -> Failure {
        /// A script may fail in every tick, so only so many keys are searched for a suggestion.
        const SEARCHED: usize = 1_000;
        const SHOWN: usize = 8;
        let keys = || self.keys.texts().iter().map(|key| &**key);
        let shown: Vec<String> = keys().take(SHOWN).map(|key| format!("`{key}`")).collect();
        let has = match self.len() {
            0 => "it is empty".to_owned(),
            1..=SHOWN => format!("it has {}", shown.join(", ")),
            _ => format!("it has {}, …", shown.join(", ")),
        };
        let help = key.and_then(|key| did_you_mean(key, keys().take(SEARCHED)));
        let help =
            help.unwrap_or_else(|| format!("{has}; `get(record, key, default)` allows for a missing one"));
        match key {
            Some(key) => Failure::new(format!("this record has no field `{key}`"), help),
            None => Failure::new("this record has no field of that name", help),
        }
    }
}

impl Value {
    /// A record within the limits. A key that comes twice keeps its first place and its last value.
    pub fn record(fields: impl IntoIterator<Item = (Arc<str>, Self)>) -> Result<Self, Failure> {
        Self::record_from(Keys::default(), Vec::new(), fields)
    }

    /// The record of some keys and their values, with further fields after those or in their stead.
    pub fn record_from(
        mut keys: Keys,
        mut values: Vec<Self>,
        fields: impl IntoIterator<Item = (Arc<str>, Self)>,
    ) -> Result<Self, Failure> {
        for (key, value) in fields {
            match keys.insert(key) {
                Ok(_) => values.push(value),
                Err(place) => values[place] = value,
            }
        }
        Self::record_with(Arc::new(keys), values)
    }

    /// A record that shares its keys with others. There must be one value for each key.
    pub fn record_with(keys: Arc<Keys>, values: Vec<Self>) -> Result<Self, Failure> {
        Self::record_of(Origin::Script, keys, values)
    }

    /// The same for a table or a row of one, which the limits on what scripts make do not count.
    pub fn table_record(keys: Arc<Keys>, values: Vec<Self>) -> Result<Self, Failure> {
        Self::record_of(Origin::Table, keys, values)
    }

    /// The same for a record in a save, which may once have been a table.
    pub fn saved_record(keys: Arc<Keys>, values: Vec<Self>) -> Result<Self, Failure> {
        Self::record_of(Origin::Save, keys, values)
    }

    fn record_of(origin: Origin, keys: Arc<Keys>, values: Vec<Self>) -> Result<Self, Failure> {
        assert_eq!(keys.texts().len(), values.len(), "a record has one value for each key");
        let size = Size::of(&values, origin)?;
        Ok(Self::Record(Arc::new(Record { keys, values, size })))
    }

    pub fn as_record(&self) -> Option<&Record> {
        if let Self::Record(record) = self { Some(record) } else { None }
    }

    /// The key that this value stands for in brackets: a text, or a plain value as it would be shown.
    pub fn as_key(&self) -> Option<Cow<'_, str>> {
        match self {
            Self::Text(text) => Some(Cow::Borrowed(text)),
            Self::Flag(_) | Self::Number(_) | Self::Color(_) | Self::Vector(_) => {
                Some(self.to_string().into())
            }
            Self::None | Self::List(_) | Self::Record(_) | Self::Actor(_) => None,
        }
    }

    /// The key, or a failure that says what this is instead.
    pub fn key(&self) -> Result<Cow<'_, str>, Failure> {
        let help = "a record's keys are texts, as in `bag[\"potion\"]`; for an actor, use its `name`";
        self.as_key().ok_or_else(|| Failure::expected("a text or a number as the key", self, help))
    }
}
