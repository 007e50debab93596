//! What the functions on records do. They read a list of pairs too, as a tile or an object map of Rhai's is.

use std::sync::Arc;

use crate::script::operators::{item, length, members, position};
use crate::script::{Failure, Value};
use crate::source::Name;

/// The fields of a list of `[text, value]` pairs; nothing for any other value.
fn pairs(value: &Value) -> Option<Vec<(&Arc<str>, &Value)>> {
    let Value::List(list) = value else { return None };
    let each = list.iter().map(|pair| match pair.items() {
        [Value::Text(key), value] => Some((key, value)),
        _ => None,
    });
    each.collect()
}

fn no_record(value: &Value) -> Failure {
    Failure::expected("a record", value, "write one like `(name = \"Sword\", atk = 5)`")
}

pub fn from_pairs(list: &Value) -> Result<Value, Failure> {
    if let Value::Record(_) = list {
        return Ok(list.clone());
    }
    let field = |pair: &Value| match (pair, members(pair).as_deref()) {
        (Value::List(_) | Value::Vector(_), Ok([key, value])) => Ok((Arc::from(key.key()?), value.clone())),
        _ => Err(Failure::expected("a key and its value", pair, "write `record([[id, 0] for id in ids])`")),
    };
    Value::record(members(list)?.iter().map(field).collect::<Result<Vec<_>, _>>()?)
}

pub fn keys(whole: &Value) -> Result<Value, Failure> {
    if let Value::Record(_) = whole {
        return Value::list(members(whole)?.into_owned());
    }
    let pairs = pairs(whole).ok_or_else(|| no_record(whole))?;
    Value::list(pairs.into_iter().map(|(key, _)| Value::Text(key.clone())).collect())
}

pub fn values(whole: &Value) -> Result<Value, Failure> {
    if let Value::Record(record) = whole {
        return Value::list(record.values().to_vec());
    }
    let pairs = pairs(whole).ok_or_else(|| no_record(whole))?;
    Value::list(pairs.into_iter().map(|(_, value)| value.clone()).collect())
}

pub fn get(whole: &Value, key: &Value, default: Option<&Value>) -> Result<Value, Failure> {
    let found = match (whole, key) {
        // So `get(peek(slot), "gold", 0)` needs no test for the save.
        (Value::None, _) | (_, Value::None) => None,
        (Value::Record(record), _) => record.get(&key.key()?).cloned(),
        (Value::List(_) | Value::Vector(_) | Value::Text(_), Value::Number(_)) => {
            if position(key, length(whole)?).is_ok() { Some(item(whole, key)?) } else { None }
        }
        _ => {
            let (pairs, key) = (pairs(whole).ok_or_else(|| no_record(whole))?, key.key()?);
            let exact = pairs.iter().find(|(own, _)| ***own == *key);
            let found = exact.or_else(|| pairs.iter().find(|(own, _)| Name::new(own) == Name::new(&key)));
            found.map(|&(_, value)| value.clone())
        }
    };
    Ok(found.or_else(|| default.cloned()).unwrap_or_default())
}
