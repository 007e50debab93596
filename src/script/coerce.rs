//! Puts a value into the one form that its kind has, or says why it will not do.

use super::choice::{Anchor, BodyKind, Choice, Solid, direction_named};
use super::hints::{SHAPES, hint_for};
use super::words::{Spellings, choose, color_named};
use super::{Failure, Kind, Value};
use crate::diagnostic::did_you_mean;
use crate::math::Vec2;

impl Kind {
    /// The value in this kind's one form, or why it will not do.
    #[inline]
    pub fn coerce(self, value: Value) -> Result<Value, Failure> {
        match (self, &value) {
            (Self::Any | Self::Loose | Self::Place | Self::Script, _)
            | (Self::Number | Self::Distance | Self::Angle | Self::Speed | Self::Spin, Value::Number(_))
            | (Self::Color, Value::Color(_))
            | (Self::Vector | Self::Pair | Self::Anchor, Value::Vector(_)) => Ok(value),
            _ => self.convert(&value).ok_or_else(|| self.mismatch(&value)),
        }
    }

    fn convert(self, value: &Value) -> Option<Value> {
        Some(match (self, value) {
            (Self::Size | Self::Time, Value::Number(0.0..)) => value.clone(),
            (Self::Count, Value::Number(number @ 0.0..)) => Value::Number((number + 1e-9).floor()),
            (Self::Solid, Value::Text(word)) if Solid::named(word)? == Solid::Top => {
                Value::Text(Solid::Top.word().into())
            }
            (Self::Body, Value::Text(word)) if BodyKind::named(word)? == BodyKind::Rigid => {
                Value::Text(BodyKind::Rigid.word().into())
            }
            (Self::Solid | Self::Body, _) => Self::Flag.convert(value)?,
            (Self::Joint, _) if super::Joint::are_all(value) => value.clone(),
            (Self::Pull, Value::Number(down)) => Value::Vector(Vec2::new(0.0, *down)),
            (Self::Pull, _) => Value::Vector(value.as_vector()?),
            (Self::Action, Value::None) => Value::None,
            (Self::Flag, Value::Text(word)) => Value::Flag(bool::named(word)?),
            (Self::Flag | Self::Condition, _) => Value::Flag(value.is_true()),
            (Self::Color, Value::Text(text)) => Value::Color(color_named(text)?),
            (Self::Pair, Value::Number(both)) => Value::Vector(Vec2::new(*both, *both)),
            (Self::Direction, Value::Number(degrees)) => Value::Vector(Vec2::from_angle(*degrees)),
            (Self::Direction, Value::Text(text)) => Value::Vector(direction_named(text)?),
            (Self::Direction, _) => Value::Vector(value.as_vector()?.unit().unwrap_or(Vec2::ZERO)),
            (Self::Anchor, Value::Text(word)) => Value::Vector(Anchor::named(word)?.0),
            (Self::Vector | Self::Pair | Self::Anchor, _) => Value::Vector(value.as_vector()?),
            (Self::Layout, _) => super::Arrangement::coerce(value)?,
            (Self::List | Self::Options, Value::None | Value::List(_) | Value::Record(_))
            | (Self::List, Value::Text(_)) => value.clone(),
            (Self::List | Self::Options, Value::Vector(both)) => {
                Value::list(vec![Value::Number(both.x), Value::Number(both.y)]).ok()?
            }
            (Self::Points, _) => points(value)?,
            (Self::Frame, Value::None | Value::Number(_) | Value::Text(_))
            | (Self::Item, Value::None | Value::Text(_) | Value::Actor(_)) => value.clone(),
            (Self::Swaps, _) => swaps(value)?,
            (Self::Sides, _) => sides(value)?,
            (Self::Area, _) => area(value)?,
            (
                Self::Outline | Self::Light | Self::Hitbox | Self::File(_) | Self::Who | Self::Name,
                Value::None,
            ) => Value::None,
            (Self::Light, _) => light(value)?,
            (Self::Gradient, _) => gradient(value)?,
            (Self::Outline, _) => outline(value)?,
            (Self::Effect(effect), _) => effect.coerce(value)?,
            (Self::Hitbox, _) => hitbox(value)?,
            (
                Self::Text
                | Self::Name
                | Self::File(_)
                | Self::Who
                | Self::Tag
                | Self::Prototype
                | Self::Action,
                Value::Text(_),
            )
            | (Self::Who | Self::Prototype, Value::Actor(_))
            | (Self::Who, Value::List(_) | Value::Vector(_)) => value.clone(),
            (Self::Text, _) | (Self::Name | Self::Action, Value::Number(_)) => {
                Value::text(&value.to_string()).ok()?
            }
            (Self::Names, _) if *value == Value::None || value.items() == [Value::None] => {
                Value::list(Vec::new()).ok()?
            }
            (Self::Names, Value::Text(_)) => Value::list(vec![value.clone()]).ok()?,
            (Self::Names, Value::List(list)) if list.iter().all(|item| item.as_text().is_some()) => {
                value.clone()
            }
            (Self::Choice(words), Value::None) => {
                Value::Text(Spellings(words[choose(words, "none")?]).first().into())
            }
            (Self::Choice(words), _) => match Spellings(words[choose(words, value.as_text()?)?]).first() {
                english if value.as_text() == Some(english) => value.clone(),
                english => Value::Text(english.into()),
            },
            _ => return None,
        })
    }

    #[cold]
    fn mismatch(self, value: &Value) -> Failure {
        let (what, example) = self.describe();
        let words = self.words().iter().map(|word| Spellings(word));
        let help = match value {
            Value::Text(typed)
                if words.clone().any(|word| word.is("polygon"))
                    && let Some(help) = hint_for(SHAPES, typed) =>
            {
                Some(help.to_owned())
            }
            Value::Text(typed) => did_you_mean(typed, words.clone().flat_map(Spellings::all)),
            Value::Actor(_) | Value::Vector(_) if self.is_number() => {
                Some("take one number of it, as in `to(hero.x, hero.y)`".to_owned())
            }
            Value::List(_) if self == Self::Color => Some("write it like `rgb(255, 136, 0)`".to_owned()),
            _ => None,
        };
        let english: Vec<String> = words.map(|word| format!("`{}`", word.first())).collect();
        let what = if let Self::Choice(_) = self { &format!("one of {}", english.join(", ")) } else { what };
        Failure::expected(what, value, &help.unwrap_or_else(|| format!("write it like `{example}`")))
    }
}

fn pair(x: &Value, y: &Value) -> Option<Vec2> {
    Some(Vec2::new(x.as_number()?, y.as_number()?))
}

fn points(value: &Value) -> Option<Value> {
    match value {
        Value::List(list) if list.iter().all(|item| matches!(item, Value::Vector(_))) => Some(value.clone()),
        Value::List(list) if value.as_vector().is_none() => {
            Value::list(list.iter().map(|item| item.as_vector().map(Value::Vector)).collect::<Option<_>>()?)
                .ok()
        }
        _ => Value::list(vec![Value::Vector(value.as_vector()?)]).ok(),
    }
}

fn area(value: &Value) -> Option<Value> {
    let (corner, size) = match (value.items(), value.as_vector()) {
        _ if *value == Value::None => return Some(Value::None),
        (_, Some(size)) => (Vec2::ZERO, size),
        ([corner, size], _) => (corner.as_vector()?, size.as_vector()?),
        ([x, y, width, height], _) => (pair(x, y)?, pair(width, height)?),
        _ => return None,
    };
    let is_real = size.x > 0.0 && size.y > 0.0 && (corner + size).is_finite();
    Value::list(vec![Value::Vector(corner), Value::Vector(size)]).ok().filter(|_| is_real)
}

fn swaps(value: &Value) -> Option<Value> {
    let each = value.items().iter().flat_map(|item| match item {
        Value::List(pair) => &pair[..],
        color => std::slice::from_ref(color),
    });
    let colors: Vec<Value> =
        each.map(|color| Kind::Color.coerce(color.clone()).ok()).collect::<Option<_>>()?;
    match value {
        Value::None => Some(Value::None),
        Value::List(_) if colors.len().is_multiple_of(2) => Value::list(colors).ok(),
        _ => None,
    }
}

fn sides(value: &Value) -> Option<Value> {
    let sides = match (value, value.items(), value.as_vector()) {
        (Value::None, ..) => return Some(Value::None),
        (Value::Number(all), ..) => [Vec2::ONE * *all; 2],
        (.., Some(both)) => [both; 2],
        (_, [near, far], _) => [near.as_vector()?, far.as_vector()?],
        (_, [left, top, right, bottom], _) => [pair(left, top)?, pair(right, bottom)?],
        _ => return None,
    };
    let is_real = sides.iter().all(|side| side.x.min(side.y) >= 0.0) && (sides[0] + sides[1]).is_finite();
    Value::list(sides.map(Value::Vector).into()).ok().filter(|_| is_real)
}

fn outline(value: &Value) -> Option<Value> {
    let (color, width) = match value.items() {
        [Value::Number(width), color] | [color, Value::Number(width)] => (color, width.max(0.0)),
        _ => (value, 2.0),
    };
    Value::list(vec![Kind::Color.coerce(color.clone()).ok()?, Value::Number(width)]).ok()
}

fn light(value: &Value) -> Option<Value> {
    match value.items() {
        [Value::Number(radius), color] | [color, Value::Number(radius)] if *radius >= 0.0 => {
            Value::list(vec![Value::Number(*radius), Kind::Color.coerce(color.clone()).ok()?]).ok()
        }
        _ => value.as_number().filter(|radius| *radius >= 0.0).map(Value::Number),
    }
}

fn gradient(value: &Value) -> Option<Value> {
    let colors = match value {
        Value::None => return Some(Value::None),
        Value::List(_) => value.items(),
        color => std::slice::from_ref(color),
    };
    if !(1..=crate::render::MOST_COLORS).contains(&colors.len()) {
        return None;
    }
    Value::list(colors.iter().map(|color| Kind::Color.coerce(color.clone()).ok()).collect::<Option<_>>()?)
        .ok()
}

fn hitbox(value: &Value) -> Option<Value> {
    if value.as_text() == Some("shape") {
        return Some(value.clone());
    }
    if let [word, corners] = value.items()
        && word.as_text() == Some("polygon")
    {
        let is_in_range = |corners: &Value| (3..=crate::math::MOST_CORNERS).contains(&corners.items().len());
        return Value::list(vec![word.clone(), points(corners).filter(is_in_range)?]).ok();
    }
    let [shape @ Value::Text(_), size, at] = value.items() else { return None };
    let size =
        Kind::Pair.coerce(size.clone()).ok()?.as_vector().filter(|size| size.x >= 0.0 && size.y >= 0.0)?;
    Value::list(vec![shape.clone(), Value::Vector(size), Value::Vector(at.as_vector()?)]).ok()
}
