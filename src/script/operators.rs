//! What the operators do to values.

use std::borrow::Cow;
use std::cmp::Ordering;

use super::choice::direction_named;
use super::markup::plain;
use super::{Failure, MOST_ITEMS, MOST_LIST_ITEMS, Record, Value};
use crate::math::Vec2;
use crate::syntax::grammar::{Binary, Unary};

/// Numbers this close are equal, so that `0.1 + 0.2 == 0.3` holds.
pub const TOLERANCE: f64 = 1e-9;

pub fn unary(operator: Unary, value: &Value) -> Result<Value, Failure> {
    match (operator, value) {
        (Unary::Not, _) => Ok(Value::Flag(!value.is_true())),
        (Unary::Negate, Value::Vector(vector)) => Ok(Value::Vector(Vec2::ZERO - *vector)),
        (Unary::Negate, Value::Flag(flag)) => Ok(Value::Number(0.0 - f64::from(u8::from(*flag)))),
        (Unary::Negate, _) => Ok(Value::Number(0.0 - value.number()?)),
    }
}

pub fn binary(operator: Binary, left: &Value, right: &Value) -> Result<Value, Failure> {
    let flag = match operator {
        Binary::And => left.is_true() && right.is_true(),
        Binary::Or => left.is_true() || right.is_true(),
        Binary::Equal => equal(left, right),
        Binary::NotEqual => !equal(left, right),
        Binary::Less => order(left, right)?.is_lt(),
        Binary::LessOrEqual => order(left, right)?.is_le(),
        Binary::Greater => order(left, right)?.is_gt(),
        Binary::GreaterOrEqual => order(left, right)?.is_ge(),
        Binary::In => contains(right, left)?,
        Binary::Range => return range(left.number()?, right.number()?),
        _ => return arithmetic(operator, left, right),
    };
    Ok(Value::Flag(flag))
}

/// Arithmetic on two numbers. The result counts only if it is finite.
#[inline(always)]
pub fn calculate(operator: Binary, a: f64, b: f64) -> f64 {
    match operator {
        Binary::Add => a + b,
        Binary::Subtract => a - b,
        Binary::Multiply => a * b + 0.0,
        Binary::Divide => a / b + 0.0,
        // The sign is the divisor's, so that `(i - 1) % n` wraps round.
        _ => a - b * floor(a / b),
    }
}

/// The same as `f64::floor`. The oldest x86-64 has no instruction for that, so there it would be a call.
#[inline(always)]
pub fn floor(number: f64) -> f64 {
    // A sum of this size has no room for a fraction, so adding it rounds to the nearest whole.
    const SHIFT: f64 = (3_u64 << 51) as f64;
    if !cfg!(target_arch = "x86_64") || number.abs() >= SHIFT / 4.0 {
        return number.floor();
    }
    let nearest = (number + SHIFT) - SHIFT;
    (nearest - if nearest > number { 1.0 } else { 0.0 }).copysign(number)
}

/// A comparison of two numbers.
#[inline(always)]
pub fn compare(operator: Binary, a: f64, b: f64) -> bool {
    let is_equal = (a - b).abs() <= TOLERANCE;
    match operator {
        Binary::Equal => is_equal,
        Binary::NotEqual => !is_equal,
        Binary::Less => a < b && !is_equal,
        Binary::LessOrEqual => a < b || is_equal,
        Binary::Greater => a > b && !is_equal,
        _ => a > b || is_equal,
    }
}

/// About how many items an operator goes through.
#[inline]
pub fn cost(operator: Binary, left: &Value, right: &Value) -> usize {
    use Value::{List, Number, Record, Text};
    let at_most = |count: f64| (count as usize).min(MOST_LIST_ITEMS);
    match (operator, left, right) {
        (Binary::Range, Number(first), Number(last)) => at_most((last - first).abs()),
        (_, Number(_), Number(_)) | (Binary::And | Binary::Or, ..) | (Binary::In, _, Record(_)) => 0,
        (Binary::Equal | Binary::NotEqual, ..) => 2 * left.weight().min(right.weight()),
        (Binary::In, _, List(list)) => right.weight().min(list.len().saturating_mul(left.weight())),
        (Binary::Add, List(list), _) => list.len() + as_items(right).len(),
        (Binary::Add | Binary::Subtract, Record(record), _) => {
            3 * (record.len() + length(right).unwrap_or(1))
        }
        (Binary::Multiply, List(list), Number(times)) | (Binary::Multiply, Number(times), List(list)) => {
            at_most(list.len() as f64 * times)
        }
        (Binary::Multiply, Text(text), Number(times)) | (Binary::Multiply, Number(times), Text(text)) => {
            at_most(text.len() as f64 * times / 32.0)
        }
        _ => left.weight() + right.weight(),
    }
}

fn arithmetic(operator: Binary, left: &Value, right: &Value) -> Result<Value, Failure> {
    use Binary::{Add, Divide, Multiply, Remainder, Subtract};
    use Value::{Flag, List, Number, Text, Vector};
    match (operator, left, right) {
        (Divide | Remainder, _, Number(by)) if *by == 0.0 => Err(Failure::new(
            "dividing by zero gives no finite number",
            "guard it: `if(n == 0, 0, total / n)`",
        )),
        (_, Number(a), Number(b)) => Value::finite(calculate(operator, *a, *b)),
        (_, Flag(flag), Number(_) | Flag(_)) | (Multiply, Flag(flag), Vector(_) | List(_) | Text(_)) => {
            arithmetic(operator, &Number(u8::from(*flag).into()), right)
        }
        (_, Number(_), Flag(flag))
        | (Multiply, Vector(_) | List(_) | Text(_), Flag(flag))
        | (Divide, Vector(_), Flag(flag)) => arithmetic(operator, left, &Number(u8::from(*flag).into())),
        (Multiply, whole @ (List(_) | Text(_)), Number(times))
        | (Multiply, Number(times), whole @ (List(_) | Text(_))) => repeated(whole, *times),
        (Add, Vector(a), Vector(b)) => Value::vector(*a + *b),
        (Subtract, Vector(a), Vector(b)) => Value::vector(*a - *b),
        (Multiply, Vector(a), Vector(b)) => Value::vector(a.times(*b)),
        (Multiply, Vector(a), Number(b)) | (Multiply, Number(b), Vector(a)) => Value::vector(*a * *b),
        (Divide, Vector(a), Number(b)) => Value::vector(*a / *b),
        (Add, List(list), _) => Value::list(list.iter().chain(as_items(right)).cloned().collect()),
        (Subtract, List(list), _) => without(list, as_items(right)),
        (Add, Value::Record(record), Value::Record(more)) => merged(record, more),
        (Subtract, Value::Record(record), _) => without_keys(record, as_items(right)),
        (Add, Text(_), _) | (Add, _, Text(_)) => Value::text(&format!("{left}{right}")),
        _ => {
            let message = format!("cannot calculate with {} and {}", left.describe(), right.describe());
            let help = match (left, right) {
                (Vector(_), _) | (_, Vector(_)) => {
                    "take a part of the vector: `.x`, `.y`, `.angle` or `.length`"
                }
                (Value::Actor(_), _) | (_, Value::Actor(_)) => {
                    "take a key or var of the actor, as in `hero.x`"
                }
                (Value::Record(_), _) | (_, Value::Record(_)) => {
                    "take a field of the record, as in `sword.price`; `+` joins two records"
                }
                _ => "`+ - * / %` work on numbers; `+` also joins texts and lists",
            };
            Err(Failure::new(message, help))
        }
    }
}

/// `[0] * 10`, `"-" * 10`
fn repeated(whole: &Value, times: f64) -> Result<Value, Failure> {
    let times = (times + TOLERANCE).floor() as usize;
    if let Value::Text(text) = whole {
        // No more is made than it takes to pass the limit.
        return Value::text(&text.repeat(times.min(MOST_ITEMS / text.len().max(1) + 1)));
    }
    let items = whole.items();
    match items.len().checked_mul(times).filter(|&length| length <= MOST_LIST_ITEMS) {
        Some(length) => Value::list(items.iter().cycle().take(length).cloned().collect()),
        None => Err(Failure::long_list()),
    }
}

/// What `+` adds to a list: the items of another, or else one value.
pub fn as_items(value: &Value) -> &[Value] {
    if let Value::List(list) = value { list } else { std::slice::from_ref(value) }
}

/// Takes each of `taken` from the list once.
fn without(list: &[Value], taken: &[Value]) -> Result<Value, Failure> {
    if list.len().saturating_mul(taken.len()) > MOST_LIST_ITEMS {
        return Err(Failure::new("these lists are over the limit for `-`", "take fewer items at a time"));
    }
    let mut items = list.to_vec();
    for item in taken {
        if let Some(at) = items.iter().position(|own| equal(own, item)) {
            items.remove(at);
        }
    }
    Value::list(items)
}

/// The fields of both records. Where both have a key, the second one's value wins.
fn merged(record: &Record, more: &Record) -> Result<Value, Failure> {
    let fields = more.iter().map(|(key, value)| (key.clone(), value.clone()));
    Value::record_from((**record.keys()).clone(), record.values().to_vec(), fields)
}

fn without_keys(record: &Record, keys: &[Value]) -> Result<Value, Failure> {
    let mut is_kept = vec![true; record.len()];
    for key in keys {
        if let Some(place) = record.keys().place(&key.key()?) {
            is_kept[place] = false;
        }
    }
    let kept = record.iter().zip(is_kept).filter(|(_, is_kept)| *is_kept);
    let fields = kept.map(|((key, value), _)| (key.clone(), value.clone()));
    Value::record_from(record.keys().emptied(), Vec::new(), fields)
}

/// Records are equal if they have the same fields, in whatever order.
pub fn equal(left: &Value, right: &Value) -> bool {
    let near = |a: f64, b: f64| (a - b).abs() <= TOLERANCE;
    let same = |a: Vec2, b: Vec2| near(a.x, b.x) && near(a.y, b.y);
    match (left, right) {
        (Value::Number(a), Value::Number(b)) => near(*a, *b),
        (Value::List(a), Value::List(b)) => {
            a.len() == b.len() && a.iter().zip(b.iter()).all(|(a, b)| equal(a, b))
        }
        (Value::Record(a), Value::Record(b)) => {
            a.len() == b.len() && a.iter().all(|(key, a)| b.get(key).is_some_and(|b| equal(a, b)))
        }
        (Value::Vector(vector), other) | (other, Value::Vector(vector)) => {
            let other = other.as_vector().or_else(|| direction_named(other.as_text()?));
            other.is_some_and(|other| same(*vector, other))
        }
        (Value::Text(a), Value::Text(b)) => a == b || plain(a) == plain(b),
        _ => left == right,
    }
}

fn order(left: &Value, right: &Value) -> Result<Ordering, Failure> {
    match (left, right) {
        (Value::Number(_), Value::Number(_)) if equal(left, right) => Ok(Ordering::Equal),
        (Value::Number(a), Value::Number(b)) => Ok(a.total_cmp(b)),
        (Value::Text(a), Value::Text(b)) => Ok(a.cmp(b)),
        _ => Err(Failure::new(
            format!("cannot compare {} with {}", left.describe(), right.describe()),
            "`<` and `>` compare two numbers or two texts",
        )),
    }
}

fn contains(whole: &Value, part: &Value) -> Result<bool, Failure> {
    match (whole, part) {
        (Value::List(list), _) => Ok(list.iter().any(|item| equal(item, part))),
        (Value::Vector(pair), _) => {
            Ok([pair.x, pair.y].iter().any(|&item| equal(&Value::Number(item), part)))
        }
        (Value::Record(record), _) => Ok(part.as_key().is_some_and(|key| record.get(&key).is_some())),
        (Value::Text(whole), Value::Text(part)) => Ok(plain(whole).contains(&*plain(part))),
        _ => Err(Failure::expected("a list after `in`", whole, "write `item in [a, b]`")),
    }
}

fn range(first: f64, last: f64) -> Result<Value, Failure> {
    let steps = (last - first).abs();
    if steps >= MOST_LIST_ITEMS as f64 {
        return Err(Failure::long_list());
    }
    let sign = if last < first { -1.0 } else { 1.0 };
    Value::list((0..=steps as u32).map(|step| Value::Number(first + sign * f64::from(step))).collect())
}

/// The place that an index names among `length` items. Negative ones count from the end.
pub fn position(index: &Value, length: usize) -> Result<usize, Failure> {
    let number = floor(index.number()? + TOLERANCE);
    let at = if number < 0.0 { number + length as f64 } else { number };
    if at < 0.0 || at >= length as f64 {
        let message = format!("there is no item {number} among {length}");
        return Err(Failure::new(message, "items count from 0; `list[i % len(list)]` wraps round"));
    }
    Ok(at as usize)
}

/// How many parts `[ ]` can reach in a value.
pub fn length(value: &Value) -> Result<usize, Failure> {
    match value {
        Value::List(list) => Ok(list.len()),
        Value::Record(record) => Ok(record.len()),
        Value::Vector(_) => Ok(2),
        Value::Text(text) => Ok(text.chars().count()),
        _ => Err(Failure::expected("a list or a text", value, "write a list as `[a, b]`")),
    }
}

/// What `for` goes through: a list's items, a record's keys, a text's characters or a vector's two numbers.
pub fn members(whole: &Value) -> Result<Cow<'_, [Value]>, Failure> {
    Ok(match whole {
        Value::List(list) => Cow::Borrowed(&list[..]),
        Value::Record(record) => record.keys().texts().iter().cloned().map(Value::Text).collect(),
        Value::Text(text) => text.chars().map(|letter| Value::Text(letter.to_string().into())).collect(),
        Value::Vector(vector) => vec![Value::Number(vector.x), Value::Number(vector.y)].into(),
        Value::Number(_) => {
            return Err(Failure::expected("a list", whole, "`range(n)` counts from 0 to n − 1"));
        }
        _ => return Err(Failure::expected("a list", whole, "write a list as `[a, b]`")),
    })
}

/// `whole[index]`.
pub fn item(whole: &Value, index: &Value) -> Result<Value, Failure> {
    if let Value::Record(record) = whole {
        let key = index.key()?;
        return record.get(&key).cloned().ok_or_else(|| record.missing(Some(&key)));
    }
    let at = position(index, length(whole)?)?;
    Ok(match whole {
        Value::Vector(vector) => Value::Number([vector.x, vector.y][at]),
        Value::Text(text) => Value::Text(text.chars().skip(at).take(1).collect::<String>().into()),
        _ => whole.items()[at].clone(),
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn floor_is_that_of_the_standard_library() {
        let powers = (-60..70).map(|power| libm::pow(2.0, power.into()));
        let near =
            powers.flat_map(|it| [it, it.next_up(), it.next_down(), it + 0.5, it * 1.5, it * 3.0 - 0.5]);
        for number in near.chain([0.0, f64::MAX, f64::INFINITY]).flat_map(|it| [it, -it]) {
            assert_eq!(super::floor(number).to_bits(), number.floor().to_bits(), "{number}");
        }
    }
}
