//! The game's values as Rhai's, and back.

use ::rhai::Dynamic;

use super::pairs::{Held, Layouts, as_pair};
use super::{Actor, Call};
use crate::math::{Color, Vec2};
use crate::script::{Failure, MOST_NESTING, Value};
use crate::world::stage::Stage;

impl Call {
    pub(super) fn for_rhai(&mut self, value: &Value) -> Result<Dynamic, Failure> {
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
        Value::Record(record) => {
            let fields =
                record.iter().map(|(key, value)| Ok(((&**key).into(), to_rhai(value, stage, layouts)?)));
            Dynamic::from_map(fields.collect::<Result<_, Failure>>()?)
        }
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
    } else if let Some(vector) = value.read_lock::<Vec2>() {
        Value::vector(*vector)
    } else if let Some(color) = value.read_lock::<Color>() {
        Ok(Value::Color(*color))
    } else if let Some(actor) = value.read_lock::<Actor>() {
        Ok(Value::Actor(actor.0))
    } else {
        let help = "the game holds numbers, texts, flags, arrays, maps, vectors, colours and actors";
        Err(Failure::new("the game cannot hold a value of this type", help))
    }
}

/// What touching a variable costs, in steps: one operation may go through all of a long array or text.
pub fn cost(value: &Dynamic, depth: usize) -> Result<usize, Failure> {
    const ITEMS_PER_STEP: usize = 128;
    if depth > MOST_NESTING {
        return Err(too_deep());
    }
    // A value that is put inside itself over and over grows at one of its ends.
    let ends = |length: usize, first: Option<&Dynamic>, last: Option<&Dynamic>| {
        let inner = first.into_iter().chain(last.filter(|_| length > 1)).map(|end| cost(end, depth + 1));
        Ok(length / ITEMS_PER_STEP + usize::from(depth > 1) + inner.sum::<Result<usize, Failure>>()?)
    };
    if let Ok(items) = value.as_array_ref() {
        ends(items.len(), items.first(), items.last())
    } else if let Ok(map) = value.as_map_ref() {
        ends(map.len(), map.values().next(), map.values().next_back())
    } else {
        Ok(value.as_immutable_string_ref().map_or(0, |text| text.len() / ITEMS_PER_STEP / 4))
    }
}

fn too_deep() -> Failure {
    Failure::new(
        format!("arrays nest deeper than the limit of {MOST_NESTING}"),
        "`list.push(item)` adds to an array",
    )
}
