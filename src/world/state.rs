//! A world's state as one line of JSON.

use serde::ser::{Serialize, SerializeMap, SerializeSeq, Serializer};

use super::World;
use super::stage::{Slot, flag};
use crate::script::{Value, markup};

#[derive(serde::Serialize)]
struct State<'a> {
    tick: u64,
    time: f64,
    scene: &'a str,
    vars: Vars<'a>,
    actors: Vec<Actor<'a>>,
    talk: Option<super::talk::TalkState>,
}

#[derive(serde::Serialize)]
struct Actor<'a> {
    path: String,
    x: f64,
    y: f64,
    world_x: f64,
    world_y: f64,
    rotation: f64,
    active: bool,
    visible: bool,
    animation: Option<&'a str>,
    frame: u32,
    vars: Vars<'a>,
    paused: bool,
    width: f64,
    height: f64,
    opacity: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<std::borrow::Cow<'a, str>>,
    #[serde(skip_serializing_if = "Wear::is_empty")]
    wear: Wear<'a>,
}

struct Vars<'a>(&'a World, Vec<(&'a str, &'a Value)>);

struct Wear<'a>(&'a [crate::scene::sheets::Worn]);

struct Json<'a>(&'a World, &'a Value);

impl World {
    /// The state, with the actors in tree order.
    pub fn state_json(&self) -> String {
        let mut sleepers = self.order().iter().filter(|&&slot| self.actors.is(slot, flag::ASLEEP)).peekable();
        if !self.uses_interface() || sleepers.peek().is_none() {
            return self.json();
        }
        // The keys in braces of rows that sleep are evaluated in a copy, so that looking changes nothing.
        let mut copy = self.clone();
        for &slot in sleepers {
            copy.sim.budget.begin_tick();
            copy.runner().evaluator().update_live_of(&self.scene, slot, |_| true);
        }
        copy.lay_out();
        copy.json()
    }

    fn json(&self) -> String {
        let state = State {
            tick: self.persistence.game_ticks(&self.sim.stage),
            time: self.persistence.game_time(&self.sim.stage),
            scene: &self.scene.path,
            vars: Vars(
                self,
                self.variables
                    .globals()
                    .iter()
                    .filter(|global| global.kind != crate::scene::GlobalKind::Const)
                    .map(|global| (&*global.word.text, &global.value))
                    .collect(),
            ),
            actors: self.order()[1..].iter().map(|&slot| self.actor_state(slot)).collect(),
            talk: self.sim.talk.state(),
        };
        serde_json::to_string(&state).unwrap_or_default()
    }

    fn actor_state(&self, slot: Slot) -> Actor<'_> {
        let actors = &self.actors;
        let (position, world, size) = (actors.position.get(slot), self.world_position(slot), self.size(slot));
        let vars = self.definition(slot).vars.iter().map(|word| &*word.text).zip(actors.vars.at(slot));
        // Adding zero turns −0 into 0.
        Actor {
            path: self.path(slot),
            x: position.x + 0.0,
            y: position.y + 0.0,
            world_x: world.x + 0.0,
            world_y: world.y + 0.0,
            rotation: actors.rotation.get(slot) + 0.0,
            active: !actors.is(slot, flag::INACTIVE),
            visible: !actors.is(slot, flag::HIDDEN),
            animation: self.clip(slot).map(|clip| &*clip.text),
            frame: actors.pose.get(slot).frame,
            wear: Wear(&self.look(slot).wardrobe.worn),
            vars: Vars(self, vars.collect()),
            paused: actors.is(slot, flag::PAUSED),
            width: size.x + 0.0,
            height: size.y + 0.0,
            opacity: actors.opacity.get(slot),
            text: self
                .shared_keys(slot)
                .get(crate::scene::Key::Text)
                .and_then(Value::as_text)
                .map(markup::plain),
        }
    }
}

impl Wear<'_> {
    fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl Serialize for Wear<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_map(self.0.iter().map(|worn| (&*worn.text, worn.item.as_deref())))
    }
}

impl Serialize for Vars<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let mut map = out.serialize_map(Some(self.1.len()))?;
        self.1.iter().try_for_each(|(name, value)| map.serialize_entry(name, &Json(self.0, value)))?;
        map.end()
    }
}

impl Serialize for Json<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let Self(world, value) = *self;
        match value {
            Value::None => out.serialize_none(),
            Value::Flag(flag) => out.serialize_bool(*flag),
            Value::Number(number) if number.fract() == 0.0 && number.abs() < 1e15 => {
                out.serialize_i64(*number as i64)
            }
            Value::Number(number) => out.serialize_f64(*number),
            Value::Text(text) => out.serialize_str(&markup::plain(text)),
            Value::Color(color) => out.collect_str(color),
            Value::Vector(vector) => [vector.x, vector.y]
                .map(Value::Number)
                .each_ref()
                .map(|part| Json(world, part))
                .serialize(out),
            Value::List(list) => {
                let mut items = out.serialize_seq(Some(list.len()))?;
                list.iter().try_for_each(|item| items.serialize_element(&Json(world, item)))?;
                items.end()
            }
            Value::Record(record) => {
                out.collect_map(record.iter().map(|(key, value)| (&**key, Json(world, value))))
            }
            Value::Actor(id) => world.actors.find(*id).map(|slot| world.path(slot)).serialize(out),
        }
    }
}
