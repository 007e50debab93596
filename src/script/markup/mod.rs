//! Markup: the tags of a text, and how a value's brackets are kept from being read as tags.
//!
//! What braces put into a text is never markup, unless it went through `markup(text)`. Yet a text is a plain string
//! that vars, parameters, `+` and saves pass on knowing nothing of this. So a bracket itself carries its history, by
//! having three forms:
//!
//! | Form | Comes from | Is a tag |
//! |---|---|---|
//! | Ordinary | A file, a table or the keyboard | Where it is written in the `text` itself |
//! | Quoted | Braces, of an ordinary one | Never |
//! | Live | `markup(text)`, of an ordinary one | Always |
//!
//! The last two are Unicode noncharacters, which are set aside for a program's own use. Each is one character, so
//! lengths and indexes do not change. Whatever shows a text to a person first calls [`plain`] or [`strip`].

mod mistakes;
mod tags;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::cell::Cell;

pub use mistakes::{known_text, mistakes, place_of};
pub use tags::{Mistake, Tag, Token, UNKNOWN_PART, tokens};

use super::{Expr, Failure, Form, Pure, Value};

const ORDINARY: [char; 2] = ['[', ']'];
const QUOTED: [char; 2] = ['\u{FDD0}', '\u{FDD1}'];
const LIVE: [char; 2] = ['\u{FDD2}', '\u{FDD3}'];

/// What braces do to the one value in them.
pub static QUOTE: Pure = |values| quote_value(&values[0]);
/// The function `markup(text)`.
pub static ACTIVATE: Pure = |values| match &values[0] {
    Value::Text(text) => Value::text(&activate(text)),
    other => Ok(other.clone()),
};

fn replace(text: &str, from: [char; 2], to: [char; 2]) -> Cow<'_, str> {
    if !text.contains(from) {
        return Cow::Borrowed(text);
    }
    let swap = |letter| from.iter().position(|&bracket| bracket == letter).map_or(letter, |at| to[at]);
    Cow::Owned(text.chars().map(swap).collect())
}

/// The text with its ordinary brackets made into ones that are never tags.
pub fn quote(text: &str) -> Cow<'_, str> {
    replace(text, ORDINARY, QUOTED)
}

/// The text with its ordinary brackets made into ones that are tags even inside braces.
pub fn activate(text: &str) -> Cow<'_, str> {
    replace(text, ORDINARY, LIVE)
}

/// The text with all its brackets made ordinary. Its tags stay in it.
pub fn plain(text: &str) -> Cow<'_, str> {
    // The first byte of each special bracket, which is quick to search for.
    if !text.as_bytes().contains(&0xEF) {
        return Cow::Borrowed(text);
    }
    match replace(text, QUOTED, ORDINARY) {
        Cow::Borrowed(text) => replace(text, LIVE, ORDINARY),
        Cow::Owned(text) => Cow::Owned(replace(&text, LIVE, ORDINARY).into_owned()),
    }
}

/// The words that a player reads in a text with markup: no tags, images or ruby.
pub fn strip(text: &str) -> String {
    let mut words = String::new();
    for (range, token) in tokens(text) {
        match token {
            Token::Words(part) => words.push_str(&plain(part)),
            Token::Mistake(_) => words.push_str(&plain(&text[range])),
            Token::Open(_) | Token::Close | Token::Image(_) | Token::NeverClosed => {}
        }
    }
    words
}

/// Whether a value is a text that went through `markup(text)`.
pub fn has_live(value: &Value) -> bool {
    value.as_text().is_some_and(|text| text.contains(LIVE))
}

/// Whether a function is [`QUOTE`] or [`ACTIVATE`], which take any value.
pub fn changes_brackets(function: Pure) -> bool {
    std::ptr::fn_addr_eq(function, QUOTE) || std::ptr::fn_addr_eq(function, ACTIVATE)
}

/// What is in the braces, if this part of a text quotes it.
pub fn quoted_part(part: &Expr) -> Option<&Expr> {
    match &part.form {
        Form::Pure(function, parts) if std::ptr::fn_addr_eq(*function, QUOTE) => parts.first(),
        _ => None,
    }
}

fn quote_value(value: &Value) -> Result<Value, Failure> {
    match value {
        Value::Text(text) => match quote(text) {
            Cow::Borrowed(_) => Ok(value.clone()),
            Cow::Owned(quoted) => Value::text(&quoted),
        },
        Value::None | Value::Flag(_) | Value::Number(_) | Value::Actor(_) => Ok(value.clone()),
        _ => {
            let (mut written, has_actors) = (String::new(), Cell::new(false));
            value.write(&mut written, &|_, _| has_actors.set(true));
            // Only the world knows what actors are called, so a list of them is left for it to write.
            match (has_actors.get(), value) {
                (false, _) => Value::text(&quote(&written)),
                (true, Value::List(items)) => {
                    Value::list(items.iter().map(quote_value).collect::<Result<_, _>>()?)
                }
                (true, _) => Ok(value.clone()),
            }
        }
    }
}
