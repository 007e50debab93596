//! The tree that both of Tiled's syntaxes parse into. It has the shape and the keys of the JSON one.

use super::{json, problem, xml};
use crate::assets::AssetError;
use crate::assets::decode::decode;
use crate::math::{Color, Vec2};

/// No number in a map is larger, so sums and products of them stay finite.
const NUMBER_LIMIT: f64 = 1e9;

pub const SAVE_AGAIN: &str = "open the file in Tiled and save it again";

#[derive(Clone, Debug)]
pub enum Value {
    Null,
    Bool(bool),
    Number(f64),
    Text(Box<str>),
    List(Box<[Value]>),
    Node(Box<Node>),
}

/// An element, or a JSON object. XML has only text, so each getter takes text too.
#[derive(Clone, Debug, Default)]
pub struct Node {
    pub line: u32,
    pub fields: Vec<(Box<str>, Value)>,
}

impl Value {
    pub fn number(&self) -> Option<f64> {
        match self {
            Self::Number(number) => Some(*number),
            Self::Text(text) => text.trim().parse().ok().filter(|number: &f64| number.is_finite()),
            _ => None,
        }
    }

    pub fn flag(&self) -> Option<bool> {
        match self {
            Self::Bool(flag) => Some(*flag),
            Self::Text(text) if text.eq_ignore_ascii_case("true") => Some(true),
            Self::Text(text) if text.eq_ignore_ascii_case("false") => Some(false),
            other => other.number().map(|number| number != 0.0),
        }
    }

    pub fn node(&self) -> Option<&Node> {
        if let Self::Node(node) = self { Some(node) } else { None }
    }
}

impl Node {
    /// Parses a file. Its first character tells the syntax, whatever its name says.
    pub fn parse(bytes: &[u8]) -> Result<Self, AssetError> {
        Self::of_text(&decode(bytes)?)
    }

    pub fn of_text(text: &str) -> Result<Self, AssetError> {
        match text.trim_start().chars().next() {
            Some('<') => xml::parse(text),
            Some('{') => json::parse(text),
            None => Err(problem(0, "the file is empty", SAVE_AGAIN)),
            Some(_) => {
                let help =
                    "save it from Tiled as XML or JSON; the name of a grid of characters ends in `.map`";
                Err(problem(1, "this is not one of Tiled's files", help))
            }
        }
    }

    pub fn get(&self, key: &str) -> Option<&Value> {
        self.fields.iter().find(|(name, _)| **name == *key).map(|(_, value)| value)
    }

    pub fn text(&self, key: &str) -> &str {
        if let Some(Value::Text(text)) = self.get(key) { text } else { "" }
    }

    /// Tiled has called it `type` in some versions and `class` in others.
    pub fn class(&self) -> &str {
        if self.text("class").is_empty() { self.text("type") } else { self.text("class") }
    }

    pub fn flag(&self, key: &str, default: bool) -> bool {
        self.get(key).and_then(Value::flag).unwrap_or(default)
    }

    pub fn node(&self, key: &str) -> Option<&Self> {
        self.get(key)?.node()
    }

    pub fn nodes(&self, key: &str) -> impl Iterator<Item = &Self> + use<'_> {
        let list = if let Some(Value::List(list)) = self.get(key) { &list[..] } else { &[] };
        list.iter().filter_map(Value::node)
    }

    pub fn number(&self, key: &str, default: f64) -> Result<f64, AssetError> {
        let Some(value) = self.get(key) else { return Ok(default) };
        let number = value.number().filter(|number| number.abs() <= NUMBER_LIMIT);
        number.ok_or_else(|| self.wrong(format!("`{key}` must be a number of at most nine digits")))
    }

    pub fn vector(&self, x: &str, y: &str, default: f64) -> Result<Vec2, AssetError> {
        Ok(Vec2::new(self.number(x, default)?, self.number(y, default)?))
    }

    pub fn count(&self, key: &str, default: u32) -> Result<u32, AssetError> {
        let Some(value) = self.get(key) else { return Ok(default) };
        let count = value.number().and_then(whole);
        count.ok_or_else(|| self.wrong(format!("`{key}` must be a whole number, 0 or more")))
    }

    pub fn color(&self, key: &str) -> Result<Option<Color>, AssetError> {
        match self.text(key) {
            "" => Ok(None),
            text => color(text).map(Some).ok_or_else(|| self.wrong(format!("`{key}` is not a colour"))),
        }
    }

    pub fn wrong(&self, message: impl Into<String>) -> AssetError {
        problem(self.line, message, SAVE_AGAIN)
    }
}

pub fn whole(number: f64) -> Option<u32> {
    (f64::from(number as u32) == number).then_some(number as u32)
}

/// Reads `#rrggbb` or `#aarrggbb`: unlike CSS, Tiled puts the alpha first.
pub fn color(text: &str) -> Option<Color> {
    let digits = text.trim().trim_start_matches('#');
    let [a, r, g, b] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
    match digits.len() {
        6 => Some(Color::rgba(r, g, b, 255)),
        8 => Some(Color::rgba(r, g, b, a)),
        _ => None,
    }
}
