//! Tiled's JSON to a tree that is small enough for millions of cells and knows its lines.

use std::cell::Cell;
use std::{fmt, io};

use serde::de::{DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

use super::node::{Node, SAVE_AGAIN, Value};
use super::problem;
use crate::assets::AssetError;

pub fn parse(text: &str) -> Result<Node, AssetError> {
    let line = Cell::new(1);
    let mut parser = serde_json::Deserializer::from_reader(Counting { rest: text.as_bytes(), line: &line });
    match Tree(&line).deserialize(&mut parser).and_then(|value| parser.end().map(|()| value)) {
        Ok(Value::Node(node)) => Ok(*node),
        Ok(_) => Ok(Node::default()),
        Err(error) => {
            Err(problem(error.line() as u32, format!("this is not valid JSON: {error}"), SAVE_AGAIN))
        }
    }
}

/// Counts the lines that the parser has taken, which it does not tell.
struct Counting<'a> {
    rest: &'a [u8],
    line: &'a Cell<u32>,
}

impl io::Read for Counting<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let (Some((&byte, rest)), Some(slot)) = (self.rest.split_first(), buffer.first_mut()) else {
            return Ok(0);
        };
        (*slot, self.rest) = (byte, rest);
        self.line.set(self.line.get() + u32::from(byte == b'\n'));
        Ok(1)
    }
}

#[derive(Clone, Copy)]
struct Tree<'a>(&'a Cell<u32>);

impl<'de> DeserializeSeed<'de> for Tree<'_> {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, parser: D) -> Result<Value, D::Error> {
        parser.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Tree<'_> {
    type Value = Value;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("a value")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Value, E> {
        Ok(Value::Bool(flag))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Value, E> {
        Ok(Value::Number(number as f64))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Value, E> {
        Ok(Value::Number(number as f64))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Value, E> {
        Ok(Value::Number(number))
    }

    fn visit_str<E>(self, text: &str) -> Result<Value, E> {
        Ok(Value::Text(text.into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Value, A::Error> {
        let mut list = Vec::new();
        while let Some(item) = items.next_element_seed(self)? {
            list.push(item);
        }
        Ok(Value::List(list.into()))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Value, A::Error> {
        let mut node = Node { line: self.0.get(), fields: Vec::new() };
        while let Some(key) = entries.next_key()? {
            node.fields.push((key, entries.next_value_seed(self)?));
        }
        Ok(Value::Node(Box::new(node)))
    }
}
