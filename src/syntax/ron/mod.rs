//! RON files, read by the `ron` crate up to their first mistake.
//!
//! Serde tells a visitor nothing of places, so a cursor follows the parser from token to token. What has been
//! read goes into the document at once, and so outlives an error.

mod cursor;
mod statements;

use std::fmt;
use std::ops::Range;

use serde::Deserialize;
use serde::de::{self, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};

use super::builder::{Builder, NESTING_LIMIT, TableId};
use super::key::{self, Path, Position};
use super::{Written, literal};
use crate::source::Name;
pub use cursor::{Ahead, Cursor};
pub(super) use statements::record;

struct Walk<'a, 'b> {
    builder: &'b mut Builder<'a>,
    cursor: Cursor<'b>,
    depth: usize,
    too_deep: bool,
}

/// Where the next value goes.
enum Target<'t> {
    Root,
    Key(TableId, Path),
    List(&'t mut Vec<Written>),
    /// Under a key that was reported.
    Nowhere,
}

/// Reads one value.
struct Value<'w, 'a, 'b>(&'w mut Walk<'a, 'b>, Target<'w>);

/// Reads one key of a table, if there is a table.
struct Key<'w, 'a, 'b>(&'w mut Walk<'a, 'b>, Option<TableId>);

pub(super) fn parse(builder: &mut Builder) {
    // The parser wants a line end after a last comment.
    let text = literal::with_line_feeds(builder.text) + "\n";
    let mut walk = Walk { builder, cursor: Cursor::new(&text), depth: 0, too_deep: false };
    if walk.cursor.is_at_end() {
        return;
    }
    let options = ron::Options::default().without_recursion_limit();
    let (error, at) = match ron::Deserializer::from_str_with_options(&text, &options) {
        Ok(mut parser) => {
            match Value(&mut walk, Target::Root).deserialize(&mut parser).and_then(|()| parser.end()) {
                Ok(()) => return,
                Err(error) => (error, text.len() - parser.remainder().len()),
            }
        }
        Err(error) => (error.code, 0),
    };
    if !walk.too_deep {
        walk.report(&error, at);
    }
}

impl Walk<'_, '_> {
    fn report(&mut self, error: &ron::Error, at: usize) {
        let text: &str = self.builder.text;
        let at = match error {
            ron::Error::ExpectedStringEnd => self.cursor.at,
            _ => at,
        };
        let at = text.floor_char_boundary(at).min(text.trim_end().len());
        let rest = &text[at..];
        let hint = match error {
            ron::Error::ExpectedStringEnd => "add the `\"` that ends it",
            ron::Error::InvalidEscape(_) => "write `/` in a path, or `\\\\` for a backslash",
            _ if rest.trim().is_empty() => "a bracket above is never closed",
            _ if rest.starts_with('=') => "RON has `:` between a key and its value",
            _ if rest.starts_with('#') => "in RON a colour needs quotes, and a comment starts with `//`",
            ron::Error::TrailingCharacters => {
                "the whole scene stands in one pair of brackets: `(hero: (x: 1))`"
            }
            _ => "write `key: value` with commas between; scripts, expressions and units need quotes",
        };
        let mut message = error.to_string();
        if let Some(first) = message.get_mut(..1) {
            first.make_ascii_lowercase();
        }
        let help = literal::foreign_sign_hint(rest).unwrap_or_else(|| hint.to_owned());
        self.builder.error(at..text.ceil_char_boundary(at + 1), message, help);
    }

    fn put(&mut self, target: Target, value: Written) {
        match target {
            Target::Root => {
                let start = value.span().start as usize;
                let help = "the whole scene stands in one pair of brackets: `(hero: (x: 1))`";
                self.builder.error(
                    start..self.builder.text.ceil_char_boundary(start + 1),
                    "expected a struct or a map",
                    help,
                );
            }
            Target::Key(table, mut path) => {
                if let (Some(key), Some(table)) = (path.pop(), self.builder.descend(table, path)) {
                    self.builder.set(table, key, value);
                }
            }
            Target::List(items) => items.push(value),
            Target::Nowhere => {}
        }
    }

    fn open(&mut self, target: Target) -> Option<TableId> {
        match target {
            Target::Root => Some(TableId::ROOT),
            Target::Key(table, mut path) => {
                let key = path.pop()?;
                let parent = self.builder.descend(table, path)?;
                self.builder.open(parent, key)
            }
            Target::List(_) => {
                let help = "give each actor a name, as in `enemy1: (x: 1)`; put a script in quotes";
                self.builder.error(
                    self.cursor.at - 1..self.cursor.at,
                    "a list cannot hold structs or maps",
                    help,
                );
                None
            }
            Target::Nowhere => None,
        }
    }
}

impl<'de> DeserializeSeed<'de> for Value<'_, '_, '_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, parser: D) -> Result<(), D::Error> {
        let Self(walk, target) = self;
        match walk.cursor.ahead() {
            Ahead::String { inside, end } => {
                let text = parser.deserialize_any(Text)?;
                walk.put(target, literal::string(walk.builder, &text, inside));
                walk.cursor.at = end;
            }
            Ahead::Bare(range) => {
                IgnoredAny::deserialize(parser)?;
                walk.cursor.at = range.end;
                walk.put(target, literal::bare(walk.builder, range));
            }
            Ahead::Bracket { name, inside } => {
                // The root, the deepest actor's groups and a list in them come on top of the actors.
                if walk.depth > NESTING_LIMIT + 5 {
                    walk.too_deep = true;
                    walk.builder.too_deep(walk.builder.span(name.start..inside));
                    return Err(de::Error::custom("too deep"));
                }
                walk.cursor.at = inside;
                walk.depth += 1;
                parser.deserialize_any(Bracket { walk, target, name })?;
                walk.depth -= 1;
            }
        }
        Ok(())
    }
}

/// Reads what is in a pair of brackets, which may have a name before it.
struct Bracket<'w, 't, 'a, 'b> {
    walk: &'w mut Walk<'a, 'b>,
    target: Target<'t>,
    name: Range<usize>,
}

impl<'de> Visitor<'de> for Bracket<'_, '_, '_, '_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a struct, a map or a list")
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        self.walk.open(self.target);
        self.walk.cursor.close();
        Ok(())
    }

    fn visit_some<D: Deserializer<'de>>(self, parser: D) -> Result<(), D::Error> {
        Value(self.walk, self.target).deserialize(parser)?;
        self.walk.cursor.close();
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        let Self { walk, target, name } = self;
        let is_round = walk.builder.text[..walk.cursor.at].ends_with('(');
        let mut items = Vec::new();
        while list.next_element_seed(Value(walk, Target::List(&mut items)))?.is_some() {}
        let range = name.start..walk.cursor.close();
        if is_call(&walk.builder.text[name]) {
            walk.put(target, literal::bare(walk.builder, range));
        } else if is_round && items.is_empty() && !matches!(target, Target::List(_)) {
            walk.open(target);
        } else {
            walk.put(target, Written::List(items, walk.builder.span(range)));
        }
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        let table = self.walk.open(self.target);
        while let Some(path) = map.next_key_seed(Key(self.walk, table))? {
            let target = table.zip(path).map_or(Target::Nowhere, |(table, path)| Target::Key(table, path));
            map.next_value_seed(Value(self.walk, target))?;
        }
        self.walk.cursor.close();
        Ok(())
    }
}

impl<'de> DeserializeSeed<'de> for Key<'_, '_, '_> {
    type Value = Option<Path>;

    fn deserialize<D: Deserializer<'de>>(self, parser: D) -> Result<Option<Path>, D::Error> {
        let Self(walk, table) = self;
        let text: &str = walk.builder.text;
        let (decoded, range) = match walk.cursor.ahead() {
            Ahead::String { inside, end } => {
                let decoded = parser.deserialize_any(Text)?;
                walk.cursor.at = end;
                (decoded, inside)
            }
            Ahead::Bare(range) => {
                IgnoredAny::deserialize(parser)?;
                walk.cursor.at = range.end;
                let name = text[range.clone()].trim_start_matches("r#");
                (name.to_owned(), range.end - name.len()..range.end)
            }
            Ahead::Bracket { .. } => return Err(de::Error::custom("expected a name or a string as a key")),
        };
        let Some(table) = table else { return Ok(None) };
        let table = walk.builder.name(table);
        Ok(key_path(walk.builder, table, &decoded, range))
    }
}

/// The names in a key of the table so called. RON has no dotted keys of its own, so `"var.hp"` stands for one.
fn key_path(builder: &mut Builder, table: Option<Name>, decoded: &str, range: Range<usize>) -> Option<Path> {
    if decoded.contains('.') && builder.text[range.clone()] == *decoded && !key::is_legend(table) {
        return key::split(builder, range, Position::Key);
    }
    Some(key::foreign(builder, table, decoded, range))
}

/// Whether the name before a bracket makes a script of it, as in `circle(25)`. As in Rust, a name with a capital
/// is a type's, and says nothing.
fn is_call(name: &str) -> bool {
    name.starts_with(|first: char| !first.is_uppercase())
}

/// Reads a string or a single character.
struct Text;

impl Visitor<'_> for Text {
    type Value = String;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a string")
    }

    fn visit_str<E>(self, text: &str) -> Result<String, E> {
        Ok(text.to_owned())
    }
}
