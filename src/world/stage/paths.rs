//! Actors' paths, and the random streams that follow from them.

use std::fmt::Write;

use super::Stage;
use super::actors::{NONE, ROOT, Slot};
use crate::math::{Random, mix};
use crate::script::{ActorId, Failure, Value};
use crate::source::Name;

impl Stage {
    /// Appends a path such as `ship#2.gun`.
    fn write_path(&self, slot: Slot, out: &mut String) {
        if slot == ROOT {
            return out.push_str("stage");
        }
        let parent = self.actors.parent.get(slot);
        if parent != ROOT {
            self.write_path(parent, out);
            out.push('.');
        }
        out.push_str(&self.definition(slot).word.text);
        if self.actors.copy.get(slot) != NONE {
            _ = write!(out, "#{}", self.actors.copy.get(slot));
        }
    }

    pub fn path(&self, slot: Slot) -> String {
        let mut path = String::new();
        self.write_path(slot, &mut path);
        path
    }

    /// Appends a value as a player would read it.
    pub fn write_value(&self, value: &Value, out: &mut String) {
        let actor = |id: ActorId, out: &mut String| match self.actors.find(id) {
            Some(slot) => self.write_path(slot, out),
            None => out.push_str("none"),
        };
        value.write(out, &actor);
    }

    /// A hash of an actor's path.
    pub fn identity(&self, slot: Slot) -> u64 {
        let part = |slot: Slot| mix(self.definition(slot).word.name.0, u64::from(self.actors.copy.get(slot)));
        self.actors.lineage(slot).filter(|&slot| slot != ROOT).map(part).fold(0, mix)
    }

    /// The stream from which an actor's key or var takes its start value. Each has its own, so that
    /// adding one does not reshuffle the others.
    pub fn key_stream(&self, slot: Slot, name: Name) -> Random {
        Random::new(mix(mix(self.seed, self.identity(slot)), name.0))
    }

    /// The next number of an actor's own stream, from 0 up to 1.
    pub fn random(&mut self, slot: Slot) -> f64 {
        let draws = self.actors.draws.at_mut(slot);
        *draws += 1;
        let draw = Name(*draws);
        self.key_stream(slot, draw).fraction()
    }

    pub fn actor_value(&self, slot: Option<Slot>) -> Value {
        slot.map_or(Value::None, |slot| Value::Actor(self.actors.id(slot)))
    }

    #[cold]
    pub fn no_such_member(&self, slot: Slot) -> Failure {
        let message = format!("`{}` has no such var", self.path(slot));
        Failure::new(
            message,
            format!("declare it with `var.NAME = 0` under `[{}]`", self.definition(slot).word.text),
        )
    }
}
