//! What the functions on lists do.

use std::cmp::Ordering;
use std::ops::Range;

use crate::script::operators::{TOLERANCE, binary, equal, length, members};
use crate::script::{Failure, MOST_LIST_ITEMS, Value};
use crate::syntax::grammar::Binary;

/// The first number of a `range`, the one before which it stops, and the step.
fn range_ends(values: &[Value]) -> Result<[f64; 3], Failure> {
    let step = values.get(2).map_or(Ok(1.0), Value::number)?;
    if step == 0.0 {
        return Err(Failure::new("the step of a range cannot be 0", "write it like `range(0, 100, 10)`"));
    }
    match values.get(1) {
        Some(end) => Ok([values[0].number()?, end.number()?, step]),
        None => Ok([0.0, values[0].number()?, step]),
    }
}

pub fn range_length(values: &[Value]) -> Result<usize, Failure> {
    let [first, end, step] = range_ends(values)?;
    let length = ((end - first) / step - TOLERANCE).ceil().max(0.0);
    if length > MOST_LIST_ITEMS as f64 { Err(Failure::long_list()) } else { Ok(length as usize) }
}

pub fn range(values: &[Value]) -> Result<Value, Failure> {
    let [first, _, step] = range_ends(values)?;
    Value::list((0..range_length(values)?).map(|at| Value::Number(first + at as f64 * step)).collect())
}

pub fn sum(list: &Value) -> Result<Value, Failure> {
    let items = members(list)?;
    let mut total = match items.first() {
        Some(Value::Vector(_)) => Value::Vector(crate::math::Vec2::ZERO),
        _ => Value::Number(0.0),
    };
    for item in items.iter() {
        if !matches!(item, Value::Number(_) | Value::Flag(_) | Value::Vector(_)) {
            let help = "pick the numbers out first, as in `sum([row.price for row in rows if row.price])`";
            return Err(Failure::expected("a number to add up", item, help));
        }
        total = binary(Binary::Add, &total, item)?;
    }
    Ok(total)
}

/// Sorts a list by its items, or by as many `keys`.
pub fn sort(list: &Value, keys: Option<&Value>) -> Result<Value, Failure> {
    let items = members(list)?;
    let keys = keys.map_or(&*items, Value::items);
    check_comparable(keys)?;
    let mut places: Vec<usize> = (0..items.len()).collect();
    places.sort_by(|&a, &b| order(&keys[a], &keys[b]));
    Value::list(places.into_iter().map(|at| items[at].clone()).collect())
}

/// The kinds of value that can be sorted among themselves. Inside lists they may be mixed, and come in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Class {
    Number,
    Text,
    List,
    Unordered,
    /// An empty cell comes last.
    Missing,
}

fn class(value: &Value) -> Class {
    match value {
        Value::Number(_) | Value::Flag(_) => Class::Number,
        Value::Text(_) => Class::Text,
        Value::List(_) | Value::Vector(_) => Class::List,
        Value::Color(_) | Value::Actor(_) | Value::Record(_) => Class::Unordered,
        Value::None => Class::Missing,
    }
}

fn check_comparable(keys: &[Value]) -> Result<(), Failure> {
    let mut given = keys.iter().filter(|key| class(key) != Class::Missing);
    let Some(first) = given.next() else { return Ok(()) };
    if class(first) == Class::Unordered {
        let help = "say what to sort by, as in `sort(rows, item.price)`";
        return Err(Failure::expected("a number or a text to sort by", first, help));
    }
    match given.find(|key| class(key) != class(first)) {
        Some(other) => Err(Failure::new(
            format!("cannot compare {} with {}", first.describe(), other.describe()),
            "sort by numbers alone or by texts alone; `number(text)` reads a number",
        )),
        None => Ok(()),
    }
}

/// A total order, which sorting needs. So unlike `<` it has no tolerance.
fn order(a: &Value, b: &Value) -> Ordering {
    if let (Some(a), Some(b)) = (a.as_quantity(), b.as_quantity()) {
        return (a + 0.0).total_cmp(&(b + 0.0));
    }
    match (a, b) {
        (Value::Text(a), Value::Text(b)) => a.cmp(b),
        (Value::List(_) | Value::Vector(_), Value::List(_) | Value::Vector(_)) => {
            let (a, b) = (members(a).unwrap_or_default(), members(b).unwrap_or_default());
            let first_difference = a.iter().zip(b.iter()).map(|(a, b)| order(a, b)).find(|it| it.is_ne());
            first_difference.unwrap_or(a.len().cmp(&b.len()))
        }
        _ => class(a).cmp(&class(b)),
    }
}

pub fn reverse(list: &Value) -> Result<Value, Failure> {
    match list {
        Value::Text(text) => Value::text(&text.chars().rev().collect::<String>()),
        _ => Value::list(members(list)?.iter().rev().cloned().collect()),
    }
}

pub fn index_of(whole: &Value, wanted: &Value) -> Result<Value, Failure> {
    let place = match (whole, wanted) {
        (Value::Text(whole), Value::Text(wanted)) => {
            whole.find(&**wanted).map(|at| whole[..at].chars().count())
        }
        _ => members(whole)?.iter().position(|item| equal(item, wanted)),
    };
    Ok(place.map_or(Value::None, |at| Value::Number(at as f64)))
}

/// The places from `first` to `last` that exist among `length` items. Negative ends count from the end.
pub fn span(first: &Value, last: &Value, length: usize) -> Result<Range<usize>, Failure> {
    let place = |end: &Value| {
        let number = (end.number()? + TOLERANCE).floor();
        Ok::<f64, Failure>(if number < 0.0 { number + length as f64 } else { number })
    };
    let start = place(first)?.clamp(0.0, length as f64);
    let end = (place(last)? + 1.0).clamp(start, length as f64);
    Ok(start as usize..end as usize)
}

pub fn slice(whole: &Value, first: &Value, last: &Value, may_count_back: bool) -> Result<Value, Failure> {
    let is_before_start = !may_count_back && last.number()? < 0.0;
    let span = if is_before_start { 0..0 } else { span(first, last, length(whole)?)? };
    match whole {
        Value::Text(text) => Value::text(&text.chars().skip(span.start).take(span.len()).collect::<String>()),
        Value::Record(_) => {
            Err(Failure::expected("a list or a text", whole, "take `keys(…)` or `values(…)`"))
        }
        _ => Value::list(members(whole)?[span].to_vec()),
    }
}
