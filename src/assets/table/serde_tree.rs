//! JSON and RON to a tree of values.
//!
//! Serde tells a visitor nothing of places, so a cursor follows the parser from token to token, as it does for a
//! scene in RON. JSON's tokens are among RON's, so one cursor serves both.

use std::fmt;
use std::ops::Range;

use serde::Deserialize;
use serde::de::{self, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};

use super::document::{NESTING_LIMIT, not_finite, too_deep};
use super::{CELL_LIMIT, Data, Field, Node, TableProblem};
use crate::source::composed;
use crate::syntax::{Ahead, Cursor};

struct Walk<'a> {
    text: &'a str,
    cursor: Cursor<'a>,
    depth: usize,
    /// How many values that are not lists or records have been read, and how many that are.
    cells: usize,
    brackets: usize,
    /// Why the walk was given up, if that was not the parser's doing.
    refusal: Option<TableProblem>,
}

pub(super) fn json(text: &str) -> Result<Node, TableProblem> {
    let (mut walk, mut parser) = (Walk::new(text), serde_json::Deserializer::from_str(text));
    let root = Value(&mut walk).deserialize(&mut parser).and_then(|root| parser.end().map(|()| root));
    root.map_err(|error| {
        let before: usize =
            text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
        let words = error.to_string();
        let what = words.split(" at line ").next().unwrap_or_default();
        walk.failure(before + error.column().saturating_sub(1), &format!("JSON: {what}"))
    })
}

pub(super) fn ron(text: &str) -> Result<Node, TableProblem> {
    // The parser wants a line end after a last comment.
    let text = format!("{text}\n");
    let (mut walk, options) = (Walk::new(&text), ron::Options::default().without_recursion_limit());
    let mut parser = ron::Deserializer::from_str_with_options(&text, &options)
        .map_err(|error| walk.failure(0, &format!("RON: {}", error.code)))?;
    let root = Value(&mut walk).deserialize(&mut parser).and_then(|root| parser.end().map(|()| root));
    root.map_err(|error| walk.failure(text.len() - parser.remainder().len(), &format!("RON: {error}")))
}

impl<'a> Walk<'a> {
    fn new(text: &'a str) -> Self {
        Self { text, cursor: Cursor::new(text), depth: 0, cells: 0, brackets: 0, refusal: None }
    }

    fn failure(&mut self, at: usize, what: &str) -> TableProblem {
        let at = self.text.floor_char_boundary(at).min(self.text.trim_end().len());
        let (before, rest) = (self.text[..at].trim_end(), &self.text[at..]);
        let help = if rest.trim().is_empty() {
            "the file ends too soon; if it is still being saved, wait"
        } else if rest.starts_with("//") || rest.starts_with("/*") {
            "JSON has no comments; TOML and RON do"
        } else if rest.starts_with('`') {
            "remove the code fence round the data"
        } else if before.ends_with(',') && rest.starts_with([']', '}']) {
            "remove the comma after the last item"
        } else {
            "look for a missing comma, bracket or straight quote"
        };
        let range = at..self.text.ceil_char_boundary(at + 1);
        self.refusal
            .take()
            .unwrap_or_else(|| TableProblem::at(range, format!("this is not valid {what}"), help))
    }

    fn refuse<E: de::Error>(&mut self, problem: TableProblem) -> E {
        self.refusal = Some(problem);
        E::custom("refused")
    }
}

/// Reads one value.
struct Value<'w, 'a>(&'w mut Walk<'a>);

impl<'de> DeserializeSeed<'de> for Value<'_, '_> {
    type Value = Node;

    fn deserialize<D: Deserializer<'de>>(self, parser: D) -> Result<Node, D::Error> {
        let walk = self.0;
        if walk.cells > CELL_LIMIT || walk.brackets > CELL_LIMIT {
            return Err(walk.refuse(TableProblem::too_many_cells()));
        }
        let range = match walk.cursor.ahead() {
            Ahead::String { end, .. } => walk.cursor.at..end,
            Ahead::Bare(range) => range,
            Ahead::Bracket { name, inside } => {
                let range = name.start..inside;
                if walk.depth >= NESTING_LIMIT {
                    return Err(walk.refuse(too_deep(range)));
                }
                (walk.cursor.at, walk.depth, walk.brackets) = (inside, walk.depth + 1, walk.brackets + 1);
                let data = parser.deserialize_any(Bracket(&mut *walk))?;
                walk.cursor.close();
                walk.depth -= 1;
                return Ok(Node { data, range });
            }
        };
        let data = parser.deserialize_any(Token(&walk.text[range.clone()]))?;
        (walk.cursor.at, walk.cells) = (range.end, walk.cells + 1);
        match data {
            Data::Number(number) if !number.is_finite() => Err(walk.refuse(not_finite(range))),
            data => Ok(Node { data, range }),
        }
    }
}

/// Reads the key of a field, with its place.
struct Key<'w, 'a>(&'w mut Walk<'a>);

impl<'de> DeserializeSeed<'de> for Key<'_, '_> {
    type Value = (String, Range<usize>);

    fn deserialize<D: Deserializer<'de>>(self, parser: D) -> Result<Self::Value, D::Error> {
        let walk = self.0;
        match walk.cursor.ahead() {
            Ahead::String { inside, end } => {
                let Data::Text(key) = parser.deserialize_any(Token(""))? else {
                    return Err(de::Error::custom("expected a key"));
                };
                walk.cursor.at = end;
                Ok((key.to_string(), inside))
            }
            Ahead::Bare(range) => {
                IgnoredAny::deserialize(parser)?;
                walk.cursor.at = range.end;
                Ok((walk.text[range.clone()].trim_start_matches("r#").to_owned(), range))
            }
            Ahead::Bracket { .. } => Err(de::Error::custom("expected a name, a number or a string as a key")),
        }
    }
}

/// Reads a string, a number or a word, which is written as this.
struct Token<'a>(&'a str);

impl Visitor<'_> for Token<'_> {
    type Value = Data;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a text, a number or a flag")
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Data, E> {
        Ok(Data::Flag(flag))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Data, E> {
        Ok(Data::Number(number as f64))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Data, E> {
        Ok(Data::Number(number as f64))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Data, E> {
        // RON takes `0.1` for the nearest number of 32 bits.
        Ok(Data::Number(self.0.replace('_', "").parse().unwrap_or(number)))
    }

    fn visit_str<E>(self, text: &str) -> Result<Data, E> {
        // A no-break space that was meant is written as an escape. One that stands in the file was pasted.
        let text = if self.0.contains('\u{a0}') { &text.replace('\u{a0}', " ") } else { text };
        Ok(Data::Text(composed(text).into()))
    }

    fn visit_none<E>(self) -> Result<Data, E> {
        Ok(Data::None)
    }

    /// RON gives this for any bare word, such as the `Weapon` of `kind: Weapon`.
    fn visit_unit<E>(self) -> Result<Data, E> {
        Ok(if matches!(self.0, "null" | "none") { Data::None } else { Data::Text(self.0.into()) })
    }
}

/// Reads what is in a pair of brackets.
struct Bracket<'w, 'a>(&'w mut Walk<'a>);

impl<'de> Visitor<'de> for Bracket<'_, '_> {
    type Value = Data;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a list or a record")
    }

    fn visit_unit<E>(self) -> Result<Data, E> {
        Ok(Data::Record(Vec::new()))
    }

    fn visit_some<D: Deserializer<'de>>(self, parser: D) -> Result<Data, D::Error> {
        Ok(Value(self.0).deserialize(parser)?.data)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Data, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = list.next_element_seed(Value(&mut *self.0))? {
            items.push(item);
        }
        Ok(Data::List(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Data, A::Error> {
        let mut fields = Vec::new();
        while let Some((key, key_range)) = map.next_key_seed(Key(&mut *self.0))? {
            fields.push(Field {
                key: key.into(),
                key_range,
                value: map.next_value_seed(Value(&mut *self.0))?,
            });
        }
        Ok(Data::Record(fields))
    }
}
