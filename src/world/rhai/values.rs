//! The game's values as Rhai's, and back.

use ::rhai::Dynamic;

use super::pairs::{Held, Layouts, as_pair};
use super::records::RhaiRecord;
use super::work::too_deep;
use super::{Actor, Call};
use crate::math::{Color, Vec2};
use crate::script::{Failure, MOST_NESTING, Value};
use crate::world::stage::Stage;

impl Call {
    pub(super) fn for_rhai(&mut self, value: &Value) -> Result<Dynamic, Failure> {
        self.lent.sim.budget.spend(converted(value) / 4)?;
        to_rhai(value, &self.lent.sim.stage, &mut self.layouts)
    }

    pub(super) fn for_game(&self, value: &Dynamic) -> Result<Value, Failure> {
        nested(value, &self.layouts, 0)
    }
}

/// A list of pairs becomes an object map, and an actor that is gone `()`.
pub fn to_rhai(value: &Value, stage: &Stage, layouts: &mut Layouts) -> Result<Dynamic, Failure> {
    Ok(match value {
        Value::None => Dynamic::UNIT,
        Value::Flag(flag) => (*flag).into(),
        Value::Number(number) => (*number).into(),
        Value::Text(text) => Dynamic::from(::rhai::ImmutableString::from(&**text)),
        Value::Color(color) => Dynamic::from(*color),
        Value::Vector(vector) => Dynamic::from(*vector),
        Value::List(list) if !list.is_empty() && list.iter().all(|item| as_pair(item).is_some()) => {
            layouts.map_of(list, |layouts, value| to_rhai(value, stage, layouts))?
        }
        Value::List(list) => Dynamic::from_array(
            list.iter().map(|item| to_rhai(item, stage, layouts)).collect::<Result<_, _>>()?,
        ),
        Value::Record(record) => Dynamic::from(RhaiRecord(record.clone())),
        Value::Actor(id) => stage.actors.find(*id).map_or(Dynamic::UNIT, |_| Dynamic::from(Actor(*id))),
    })
}

fn nested(value: &Dynamic, layouts: &Layouts, depth: usize) -> Result<Value, Failure> {
    if depth > MOST_NESTING {
        return Err(too_deep());
    }
    if let Ok(number) = value.as_float().or_else(|_| value.as_int().map(|whole| whole as f64)) {
        Value::finite(number)
    } else if let Ok(flag) = value.as_bool() {
        Ok(Value::Flag(flag))
    } else if value.is_unit() {
        Ok(Value::None)
    } else if value.is_string() || value.is_char() {
        Value::text(&value.to_string())
    } else if let Ok(items) = value.as_array_ref() {
        Value::list(items.iter().map(|item| nested(item, layouts, depth + 1)).collect::<Result<_, _>>()?)
    } else if let Ok(map) = value.as_map_ref() {
        let fields = layouts.pairs_of(value, &map).into_iter().map(|(name, held)| match held {
            Held::InMap(value) => Ok((name.into(), nested(value, layouts, depth + 1)?)),
            Held::Repeat(value) => Ok((name.into(), value.clone())),
        });
        Value::pairs(fields.collect::<Result<Vec<_>, Failure>>()?.into_iter())
    } else if let Some(record) = value.read_lock::<RhaiRecord>() {
        Ok(Value::Record(record.0.clone()))
    } else if let Some(vector) = value.read_lock::<Vec2>() {
        Value::vector(*vector)
    } else if let Some(color) = value.read_lock::<Color>() {
        Ok(Value::Color(*color))
    } else if let Some(actor) = value.read_lock::<Actor>() {
        Ok(Value::Actor(actor.0))
    } else {
        let help = "the game holds numbers, texts, flags, arrays, maps, records, vectors, colours and actors";
        Err(Failure::new("the game cannot hold a value of this type", help))
    }
}

/// How many values [`to_rhai`] makes of one. A record is shared, whatever is in it.
pub fn converted(value: &Value) -> usize {
    match value {
        Value::Record(_) => 1,
        Value::List(items) => items.iter().map(converted).sum::<usize>().max(1),
        _ => value.weight(),
    }
}
