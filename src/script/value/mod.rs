//! The values that expressions give and vars hold.

mod edit;
mod keys;
mod record;
mod size;

use std::fmt::Write;
use std::sync::Arc;

pub use edit::{Edit, Part};
pub use keys::Keys;
pub use record::Record;
pub use size::{MOST_LIST_ITEMS, MOST_NESTING};

use super::Failure;
use crate::math::{Color, Vec2, mix};
use crate::source::Name;
use size::{Origin, Size};

/// The most bytes in a text.
pub const MOST_ITEMS: usize = 100_000;

/// An actor in a world. It names no other actor once this one is gone.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ActorId {
    pub slot: u32,
    pub generation: u32,
}

/// A value. Its numbers are always finite.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Value {
    #[default]
    None,
    Flag(bool),
    Number(f64),
    Text(Arc<str>),
    Color(Color),
    Vector(Vec2),
    List(Arc<List>),
    Actor(ActorId),
    Record(Arc<Record>),
}

/// The items of a list, which knows its whole size so that lists of lists cannot grow without bound.
#[derive(Clone, Debug)]
pub struct List {
    items: Vec<Value>,
    size: Size,
}

impl PartialEq for List {
    fn eq(&self, other: &Self) -> bool {
        self.items == other.items
    }
}

impl std::ops::Deref for List {
    type Target = [Value];
    fn deref(&self) -> &[Value] {
        &self.items
    }
}

impl Value {
    /// A number, which must be finite.
    #[inline]
    pub fn finite(number: f64) -> Result<Self, Failure> {
        if number.is_finite() { Ok(Self::Number(number)) } else { Err(Failure::not_finite()) }
    }

    /// A vector, which must be finite.
    #[inline]
    pub fn vector(vector: Vec2) -> Result<Self, Failure> {
        if vector.is_finite() { Ok(Self::Vector(vector)) } else { Err(Failure::not_finite()) }
    }

    /// A text within the limit.
    pub fn text(text: &str) -> Result<Self, Failure> {
        if text.len() > MOST_ITEMS {
            let message = format!("this text is over the limit of {MOST_ITEMS} bytes");
            return Err(Failure::new(message, "look for a loop that keeps adding to it"));
        }
        Ok(Self::Text(text.into()))
    }

    /// A list within the limits.
    pub fn list(items: Vec<Self>) -> Result<Self, Failure> {
        Self::list_of(Origin::Script, items)
    }

    /// A table or a part of one, which the limits on what scripts make do not count.
    pub fn table_list(items: Vec<Self>) -> Result<Self, Failure> {
        Self::list_of(Origin::Table, items)
    }

    /// A list in a save, which may once have been a table.
    pub fn saved_list(items: Vec<Self>) -> Result<Self, Failure> {
        Self::list_of(Origin::Save, items)
    }

    fn list_of(origin: Origin, items: Vec<Self>) -> Result<Self, Failure> {
        let size = Size::of(&items, origin)?;
        Ok(Self::List(Arc::new(List { items, size })))
    }

    /// What `(a, b)` gives: a vector of two numbers, else a list.
    pub fn tuple(items: &[Self]) -> Result<Self, Failure> {
        match *items {
            [Self::Number(x), Self::Number(y)] => Ok(Self::Vector(Vec2::new(x, y))),
            _ => Self::list(items.to_vec()),
        }
    }

    /// A list of pairs of a name and its value, as tiles and Rhai's object maps are, which a dot reaches as it does an actor's vars.
    pub fn pairs(fields: impl Iterator<Item = (Arc<str>, Self)>) -> Result<Self, Failure> {
        let pairs = fields.map(|(name, value)| Self::list(vec![Self::Text(name), value]));
        Self::list(pairs.collect::<Result<_, _>>()?)
    }

    /// Nothing unless this is a list of [pairs](Self::pairs); `none` if it has no such name.
    pub fn field(&self, name: Name) -> Option<Self> {
        let mut found = None;
        for pair in self.items() {
            let [Self::Text(own), value] = pair.items() else { return None };
            found = found.or((Name::new(own) == name).then_some(value));
        }
        (!self.items().is_empty()).then(|| found.cloned().unwrap_or_default())
    }

    /// Whether it counts as true: everything but `false`, `none`, 0, and an empty text, list or record.
    #[inline]
    pub fn is_true(&self) -> bool {
        match self {
            Self::None => false,
            Self::Flag(flag) => *flag,
            Self::Number(number) => *number != 0.0,
            Self::Text(text) => !text.is_empty(),
            Self::List(list) => !list.is_empty(),
            Self::Record(record) => !record.is_empty(),
            Self::Color(_) | Self::Vector(_) | Self::Actor(_) => true,
        }
    }

    #[inline]
    pub fn as_number(&self) -> Option<f64> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }

    /// What it counts as in arithmetic, where a flag is 0 or 1.
    #[inline]
    pub fn as_quantity(&self) -> Option<f64> {
        if let Self::Flag(flag) = self { Some(f64::from(u8::from(*flag))) } else { self.as_number() }
    }

    /// A list of two numbers serves as a vector, as TOML has no other way to write one.
    pub fn as_vector(&self) -> Option<Vec2> {
        match self {
            Self::Vector(vector) => Some(*vector),
            Self::List(list) if list.len() == 2 => {
                Some(Vec2::new(list[0].as_number()?, list[1].as_number()?))
            }
            _ => None,
        }
    }

    pub fn as_color(&self) -> Option<Color> {
        if let Self::Color(color) = self { Some(*color) } else { None }
    }

    pub fn as_text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// The items of a list; nothing for any other value.
    #[inline]
    pub fn items(&self) -> &[Self] {
        if let Self::List(list) = self { list } else { &[] }
    }

    /// The number, or a failure that says what this is instead.
    #[inline]
    pub fn number(&self) -> Result<f64, Failure> {
        self.as_number().ok_or_else(|| Failure::expected("a number", self, "write a number, such as `10`"))
    }

    /// A fingerprint that is equal for equal values.
    pub fn fingerprint(&self) -> u64 {
        match self {
            Self::None => 0,
            Self::Flag(flag) => mix(1, u64::from(*flag)),
            Self::Number(number) => mix(2, number.to_bits()),
            Self::Text(text) => Name::exact(text).0,
            Self::Color(color) => mix(3, u64::from(u32::from_le_bytes([color.r, color.g, color.b, color.a]))),
            Self::Vector(vector) => mix(vector.x.to_bits(), vector.y.to_bits()),
            Self::List(list) => list.iter().fold(4, |sum, item| mix(sum, item.fingerprint())),
            Self::Record(record) => record
                .iter()
                .fold(5, |sum, (key, value)| mix(mix(sum, Name::exact(key).0), value.fingerprint())),
            Self::Actor(id) => mix(u64::from(id.slot), u64::from(id.generation)),
        }
    }

    /// What kind of value this is, for a message.
    pub fn describe(&self) -> String {
        match self {
            Self::None => "`none`".to_owned(),
            Self::Flag(flag) => format!("`{flag}`"),
            Self::Number(_) => format!("the number {self}"),
            Self::Text(text) => format!("the text \"{}\"", text.chars().take(40).collect::<String>()),
            Self::Color(color) => format!("the colour {color}"),
            Self::Vector(_) => format!("the vector {self}"),
            Self::List(list) => format!("a list of {}", list.len()),
            Self::Record(_) => "a record".to_owned(),
            Self::Actor(_) => "an actor".to_owned(),
        }
    }

    /// Appends the value as a player would read it. Only a world knows what an actor is called.
    pub fn write(&self, out: &mut String, actor: &dyn Fn(ActorId, &mut String)) {
        match self {
            Self::None => out.push_str("none"),
            Self::Flag(flag) => _ = write!(out, "{flag}"),
            Self::Number(number) => write_number(*number, out),
            Self::Text(text) => out.push_str(text),
            Self::Color(color) => _ = write!(out, "{color}"),
            Self::Vector(vector) => {
                write_all(&[Self::Number(vector.x), Self::Number(vector.y)], "()", out, actor)
            }
            Self::List(list) => write_all(list, "[]", out, actor),
            Self::Record(record) => write_record(record, out, actor),
            Self::Actor(id) => actor(*id, out),
        }
    }
}

fn write_all(items: &[Value], brackets: &str, out: &mut String, actor: &dyn Fn(ActorId, &mut String)) {
    out.push_str(&brackets[..1]);
    for (at, item) in items.iter().enumerate() {
        out.push_str(if at > 0 { ", " } else { "" });
        item.write(out, actor);
    }
    out.push_str(&brackets[1..]);
}

fn write_record(record: &Record, out: &mut String, actor: &dyn Fn(ActorId, &mut String)) {
    out.push_str(if record.is_empty() { "record(" } else { "(" });
    for (at, (key, value)) in record.iter().enumerate() {
        _ = write!(out, "{}{key} = ", if at > 0 { ", " } else { "" });
        value.write(out, actor);
    }
    out.push(')');
}

/// Six decimals at most, so that 0.1 + 0.2 reads 0.3.
fn write_number(number: f64, out: &mut String) {
    // Most numbers are whole, and those are many times quicker to write.
    if f64::from(number as i32) == number {
        _ = write!(out, "{}", number as i32);
        return;
    }
    let number = if number.abs() < 5e-7 { 0.0 } else { number };
    _ = write!(out, "{number:.6}");
    let zeros = out.trim_end_matches('0');
    out.truncate(zeros.strip_suffix('.').unwrap_or(zeros).len());
}

impl std::fmt::Display for Value {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut text = String::new();
        self.write(&mut text, &|_, out| out.push_str("actor"));
        out.write_str(&text)
    }
}
