//! What the functions on texts do.

use std::borrow::Cow;

use super::ActorWriter;
use crate::script::operators::members;
use crate::script::{Failure, MOST_ITEMS, Value};
use crate::source::narrow;

/// A text, or a number as it would be shown: a column of a table may hold either.
pub fn text_of(value: &Value) -> Result<Cow<'_, str>, Failure> {
    match value {
        Value::Text(text) => Ok(Cow::Borrowed(text)),
        Value::Number(_) => Ok(Cow::Owned(value.to_string())),
        _ => Err(Failure::expected("a text", value, "`\"{value}\"` makes a text of any value")),
    }
}

pub fn join(list: &Value, separator: Option<&Value>, actor: ActorWriter<'_>) -> Result<Value, Failure> {
    let separator = separator.map(text_of).transpose()?.unwrap_or_default();
    let mut text = String::new();
    for (at, item) in members(list)?.iter().enumerate() {
        if text.len() > MOST_ITEMS {
            break;
        }
        text.push_str(if at > 0 { &separator } else { "" });
        item.write(&mut text, actor);
    }
    Value::text(&text)
}

/// An empty text has no parts, so that `split` undoes the `join` of an empty list.
pub fn split(text: &Value, separator: Option<&Value>) -> Result<Value, Failure> {
    let (text, separator) = (text_of(text)?, separator.map(text_of).transpose()?);
    let part = |part: &str| Value::Text(part.into());
    Value::list(match separator.as_deref() {
        _ if text.is_empty() => Vec::new(),
        None => text.split_whitespace().map(part).collect(),
        Some("") => text.split_inclusive(|_: char| true).map(part).collect(),
        Some(separator) => text.split(separator).map(part).collect(),
    })
}

pub fn starts_with(text: &Value, start: &Value) -> Result<Value, Failure> {
    Ok(Value::Flag(text_of(text)?.starts_with(&*text_of(start)?)))
}

/// Full-width digits count, since that is what an input method types.
pub fn number(value: &Value) -> Result<Value, Failure> {
    let number = match value {
        Value::Text(text) => {
            let plain: String =
                text.chars().map(|sign| if sign == '。' { '.' } else { narrow(sign) }).collect();
            plain.trim().parse::<f64>().ok().filter(|number| number.is_finite())
        }
        Value::None | Value::Number(_) | Value::Flag(_) => value.as_quantity(),
        _ => return Err(Failure::expected("a text", value, "write it like `number(\"12\")`")),
    };
    Ok(number.map_or(Value::None, |number| Value::Number(number + 0.0)))
}
