//! The state of actors as plain data, which serves travel, scenes that were left, and saves.
//!
//! It names everything as the author does, so it can be applied to a scene that has been edited since.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json, json};

use crate::math::Vec2;
use crate::scene::Guest;
use crate::script::{Value, color_named};
use crate::source::Name;
use crate::world::animation::Playing;
use crate::world::runner::{Errand, Locals};
use crate::world::{NONE, Slot, World};

/// Values by the names of their vars or keys.
pub type Values = Map<String, Json>;

/// What goes along to the next scene.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Luggage {
    pub vars: Values,
    /// Where the travellers, and what they carry, are declared.
    pub guests: Vec<Guest>,
    pub travellers: Party,
}

/// Some actors with their descendants.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Party {
    /// Each comes after its parent.
    pub(super) actors: Vec<Record>,
    /// The paths of those that were destroyed.
    pub(super) gone: Vec<String>,
}

/// How one actor differs from its declaration.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Record {
    pub path: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub copy: Option<Spawned>,
    #[serde(default)]
    pub stage: Stage,
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub keys: Values,
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub vars: Values,
    /// The slots whose items have changed, from the back to the front.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub outfit: Vec<(String, Json)>,
    /// The fingerprints of its `when` handlers whose conditions hold, which must not fire again.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub holding: Vec<String>,
    /// How many random numbers it has drawn.
    #[serde(default)]
    pub draws: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub script: Option<Given>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub clip: Option<Playing>,
}

/// An [`Errand`]: the script that `run` has given an actor, and what the names in it stand for.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Given {
    line: String,
    run: Option<u32>,
    parameters: Vec<Json>,
    index: Option<u32>,
    other: Json,
    normal: [f64; 2],
}

/// How a save writes a name whose spelling is not known.
pub fn fingerprint(name: Name) -> String {
    format!("{:016x}", name.0)
}

/// How to make a spawned actor again.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Spawned {
    /// The names of its prototype, from the top of the tree.
    pub of: Vec<String>,
    /// The path of its parent.
    pub parent: String,
    pub number: u32,
    pub index: u32,
    /// What `spawn` gave it, which edits to the prototype leave alone: `speed`, `var.hp`, `wear.hat`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub gifts: Vec<String>,
}

/// How far an actor has got.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Stage {
    /// Its `start` has not come.
    #[default]
    Waiting,
    Started,
    /// Its script has ended.
    Finished,
}

impl Party {
    pub fn is_empty(&self) -> bool {
        self.actors.is_empty() && self.gone.is_empty()
    }
}

impl World {
    pub(super) fn to_given(&self, Errand { line, run, locals }: Errand) -> Given {
        Given {
            line: fingerprint(line),
            run,
            parameters: locals.parameters.iter().map(|value| self.to_json(value)).collect(),
            index: Some(locals.index).filter(|&index| index != NONE),
            other: self.to_json(&locals.other.map_or(Value::None, Value::Actor)),
            normal: [locals.normal.x, locals.normal.y],
        }
    }

    pub(super) fn errand_of(&self, given: &Given, find: &dyn Fn(&str) -> Option<Slot>) -> Option<Errand> {
        let locals = Locals {
            parameters: given
                .parameters
                .iter()
                .map(|json| self.value_of(json, find))
                .collect::<Option<_>>()?,
            index: given.index.unwrap_or(NONE),
            other: if let Value::Actor(id) = self.value_of(&given.other, find)? { Some(id) } else { None },
            normal: Vec2::new(given.normal[0], given.normal[1]),
        };
        Some(Errand { line: Name(u64::from_str_radix(&given.line, 16).ok()?), run: given.run, locals })
    }

    pub(super) fn to_json(&self, value: &Value) -> Json {
        match value {
            Value::None => Json::Null,
            Value::Flag(flag) => json!(flag),
            Value::Number(number) => json!(number),
            Value::Text(text) => json!(**text),
            Value::Color(color) => json!({ "color": color.to_string() }),
            Value::Vector(vector) => json!({ "vector": [vector.x, vector.y] }),
            Value::List(list) => list.iter().map(|item| self.to_json(item)).collect(),
            Value::Actor(id) => {
                self.actors.find(*id).map_or(Json::Null, |slot| json!({ "actor": self.address(slot) }))
            }
        }
    }

    /// Nothing for what no value is written as. An actor that `find` does not know is `none`.
    pub(super) fn value_of(&self, json: &Json, find: &dyn Fn(&str) -> Option<Slot>) -> Option<Value> {
        match json {
            Json::Null => Some(Value::None),
            Json::Bool(flag) => Some(Value::Flag(*flag)),
            Json::Number(number) => Value::finite(number.as_f64()?).ok(),
            Json::String(text) => Value::text(text).ok(),
            Json::Array(items) => {
                Value::list(items.iter().map(|item| self.value_of(item, find)).collect::<Option<_>>()?).ok()
            }
            Json::Object(fields) => match fields.iter().next().map(|(kind, inner)| (kind.as_str(), inner))? {
                ("color", text) => color_named(text.as_str()?).map(Value::Color),
                ("vector", parts) => Value::vector(Vec2::new(parts[0].as_f64()?, parts[1].as_f64()?)).ok(),
                ("actor", path) => Some(self.actor_value(find(path.as_str()?))),
                _ => None,
            },
        }
    }
}
