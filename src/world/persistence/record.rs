//! The state of actors as plain data, which serves scene changes, scenes that were left, and saves.
//!
//! It names everything as the author does, so it can be applied to a scene that has been edited since.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json, json};

use super::address::address;
use crate::math::Vec2;
use crate::scene::TravellerSection;
use crate::script::{Keys, Value, color_named};
use crate::source::Name;
use crate::world::animation::Playing;
use crate::world::runner::{AssignedScript, Locals};
use crate::world::stage::{NONE, Slot, Stage};

/// Values by the names of their vars or keys.
pub type Values = Map<String, Json>;

/// What goes along to the next scene.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Carryover {
    pub vars: Values,
    /// Where the travellers, and what they carry, are declared.
    pub guests: Vec<TravellerSection>,
    pub travellers: Records,
    #[serde(default, skip_serializing_if = "super::talk::TalkRecord::is_empty")]
    pub talk: super::talk::TalkRecord,
}

/// Some actors with their descendants.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Records {
    /// Each comes after its parent.
    pub(super) actors: Vec<Record>,
    /// The paths of those that were destroyed.
    pub(super) gone: Vec<String>,
    /// The lists of `for` that any of them belong to.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) lists: Vec<super::lists::ListRecord>,
}

/// How one actor differs from its declaration.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Record {
    pub path: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub copy: Option<Spawned>,
    /// For a declared actor that `set(parent = …)` has moved, the path of that parent. Its own path is as declared.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub parent: Option<String>,
    #[serde(default)]
    pub stage: Lifecycle,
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
    pub script: Option<AssignedRecord>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub clip: Option<Playing>,
    /// What scripts have changed in its map.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cells: Option<crate::world::maps::CellsRecord>,
}

/// An [`AssignedScript`]: the script that `run` has given an actor, and what the names in it stand for.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct AssignedRecord {
    line: String,
    run: Option<u32>,
    parameters: Vec<Json>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    scripts: Vec<(usize, AssignedRecord)>,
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
    #[serde(rename = "gifts", default, skip_serializing_if = "Vec::is_empty")]
    pub overrides: Vec<String>,
}

/// How far an actor has got.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Lifecycle {
    /// Its `start` has not come.
    #[default]
    Waiting,
    Started,
    /// Its script has ended.
    Finished,
}

/// Something in a record that a scene has no place for.
#[derive(Clone, Debug)]
pub struct Unrestored {
    /// The actor's path, which is empty for a global.
    pub actor: String,
    /// Its var, key, `wear.SLOT` or `script`. With none, the whole actor is missing.
    pub member: Option<String>,
}

impl Record {
    pub(super) fn unrestored(&self, member: Option<&str>) -> Unrestored {
        Unrestored { actor: self.path.clone(), member: member.map(str::to_owned) }
    }
}

impl Records {
    pub fn actors(&self) -> &[Record] {
        &self.actors
    }

    pub fn gone(&self) -> &[String] {
        &self.gone
    }

    pub fn is_empty(&self) -> bool {
        self.actors.is_empty() && self.gone.is_empty() && self.lists.is_empty()
    }
}

pub(super) fn assigned_record(
    stage: &Stage,
    AssignedScript { line, run, locals }: AssignedScript,
) -> AssignedRecord {
    AssignedRecord {
        line: fingerprint(line),
        run,
        parameters: locals.parameters.iter().map(|value| to_json(stage, value)).collect(),
        scripts: locals
            .scripts
            .into_iter()
            .map(|(at, script)| (at, assigned_record(stage, script)))
            .collect(),
        index: Some(locals.index).filter(|&index| index != NONE),
        other: to_json(stage, &locals.other.map_or(Value::None, Value::Actor)),
        normal: [locals.normal.x, locals.normal.y],
    }
}

pub(super) fn assigned_from(
    stage: &Stage,
    given: &AssignedRecord,
    find: &dyn Fn(&str) -> Option<Slot>,
) -> Option<AssignedScript> {
    let scripts = given.scripts.iter().map(|(at, script)| Some((*at, assigned_from(stage, script, find)?)));
    let locals = Locals {
        parameters: given.parameters.iter().map(|json| value_of(stage, json, find)).collect::<Option<_>>()?,
        scripts: scripts.collect::<Option<_>>()?,
        index: given.index.unwrap_or(NONE),
        other: if let Value::Actor(id) = value_of(stage, &given.other, find)? { Some(id) } else { None },
        normal: Vec2::new(given.normal[0], given.normal[1]),
    };
    Some(AssignedScript { line: Name(u64::from_str_radix(&given.line, 16).ok()?), run: given.run, locals })
}

pub(super) fn to_json(stage: &Stage, value: &Value) -> Json {
    match value {
        Value::None => Json::Null,
        Value::Flag(flag) => json!(flag),
        Value::Number(number) => json!(number),
        Value::Text(text) => json!(**text),
        Value::Color(color) => json!({ "color": color.to_string() }),
        Value::Vector(vector) => json!({ "vector": [vector.x, vector.y] }),
        Value::List(list) => list.iter().map(|item| to_json(stage, item)).collect(),
        Value::Record(record) => {
            let fields = record.iter().map(|(key, value)| (key.to_string(), to_json(stage, value)));
            let kind = if record.keys().ignores_case() { "row" } else { "record" };
            json!({ kind: Json::Object(fields.collect()) })
        }
        Value::Actor(id) => {
            stage.actors.find(*id).map_or(Json::Null, |slot| json!({ "actor": address(stage, slot) }))
        }
    }
}

/// Nothing for what no value is written as. An actor that `find` does not know is `none`.
pub(super) fn value_of(stage: &Stage, json: &Json, find: &dyn Fn(&str) -> Option<Slot>) -> Option<Value> {
    read_value(json, &|path| stage.actor_value(find(path)))
}

/// A save's vars as `peek` gives them. Its actors are not this world's, and so are their paths.
pub fn record_of_vars(vars: &Values) -> Value {
    let (mut keys, mut values) = (Keys::headings(), Vec::new());
    for (name, json) in vars {
        if keys.insert(name.as_str().into()).is_ok() {
            values.push(read_value(json, &|path| Value::Text(path.into())).unwrap_or_default());
        }
    }
    Value::saved_record(keys.into(), values).unwrap_or_default()
}

fn read_value(json: &Json, actor: &dyn Fn(&str) -> Value) -> Option<Value> {
    match json {
        Json::Null => Some(Value::None),
        Json::Bool(flag) => Some(Value::Flag(*flag)),
        Json::Number(number) => Value::finite(number.as_f64()?).ok(),
        Json::String(text) => Value::text(text).ok(),
        Json::Array(items) => {
            Value::saved_list(items.iter().map(|item| read_value(item, actor)).collect::<Option<_>>()?).ok()
        }
        Json::Object(fields) => match fields.iter().next().map(|(kind, inner)| (kind.as_str(), inner))? {
            ("color", text) => color_named(text.as_str()?).map(Value::Color),
            ("vector", parts) => Value::vector(Vec2::new(parts[0].as_f64()?, parts[1].as_f64()?)).ok(),
            (kind @ ("record" | "row"), Json::Object(fields)) => {
                let mut keys = if kind == "row" { Keys::headings() } else { Keys::default() };
                fields.keys().try_for_each(|key| keys.insert(key.as_str().into()).map(drop)).ok()?;
                let values = fields.values().map(|value| read_value(value, actor));
                Value::saved_record(keys.into(), values.collect::<Option<_>>()?).ok()
            }
            ("actor", path) => Some(actor(path.as_str()?)),
            _ => None,
        },
    }
}
