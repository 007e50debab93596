//! Has Rhai write the game's values as the game does: `120` and not `120.0`.

use ::rhai::Engine;

use super::records::RhaiRecord;
use super::{Actor, lent};
use crate::math::{Color, Vec2};
use crate::script::Value;

/// Every way in which Rhai makes a text of a value. It uses `to_debug` for the items of arrays and maps.
const WRITERS: [&str; 4] = ["to_string", "to_debug", "print", "debug"];

pub fn register(engine: &mut Engine) {
    for name in WRITERS {
        engine
            .register_fn(name, |number: f64| Value::Number(number).to_string())
            .register_fn(name, |vector: Vec2| Value::Vector(vector).to_string())
            .register_fn(name, |color: Color| Value::Color(color).to_string())
            .register_fn(name, |record: RhaiRecord| {
                let record = Value::Record(record.0);
                lent(|call| call.spend(record.weight()).map(|()| record.to_string()))
            })
            .register_fn(name, |actor: Actor| {
                lent(|call| {
                    let stage = &call.lent.sim.stage;
                    Ok(stage.actors.find(actor.0).map_or(Value::None.to_string(), |slot| stage.path(slot)))
                })
            });
    }
}
