//! Writes down what outlives a scene.

use std::collections::{BTreeMap, HashSet};

use serde_json::Value as Json;

use super::Persistence;
use super::record::{Luggage, Party, Record, Spawned, Stage, Values, fingerprint};
use crate::math::Vec2;
use crate::scene::{DefId, Guest, Key, STAGE, Target};
use crate::script::{Access, EventKind, Holder, Value};
use crate::world::{NONE, ROOT, Slot, World, flag};

/// The keys that a record holds. The rest follow from these, or cannot change.
fn kept_keys() -> impl Iterator<Item = Key> {
    let is_kept = |key: &Key| {
        let declaration = key.declaration();
        declaration.access == Access::Free
            && declaration.holder != Holder::Stage
            && !matches!(key, Key::X | Key::Y | Key::Size | Key::Radius)
    };
    Key::ALL.iter().copied().filter(is_kept)
}

/// An actor that has only its definition's constants.
struct Declared {
    /// In the order of [`kept_keys`].
    keys: Vec<Option<Value>>,
    outfit: Vec<(String, Option<String>)>,
}

impl World {
    /// The globals and the travellers.
    pub fn pack(&mut self) -> Luggage {
        let vars =
            self.globals.iter().map(|global| (global.word.text.to_string(), self.to_json(&global.value)));
        let vars: Values = vars.collect();
        let travellers = self.party(Persistence::Game);
        let guests = if travellers.actors.is_empty() { Vec::new() } else { self.guests(&vars, &travellers) };
        Luggage { vars, guests, travellers }
    }

    /// The actors that stay, to be found as they are now.
    pub fn remains(&mut self) -> Party {
        self.party(Persistence::Scene)
    }

    /// The actors that last so long, in tree order.
    pub(super) fn lasting(&self, lasting: Persistence) -> Vec<Slot> {
        let (mut found, mut next) = (Vec::new(), Some(ROOT));
        // A prototype lends its `persistent` to heirs and copies, and does not travel itself.
        let is_pattern =
            |slot| !self.is_present(slot) && !self.actors.is(slot, flag::STARTED | flag::SPAWNED);
        while let Some(slot) = next {
            let own =
                self.own_persistence(slot).filter(|&own| own == Persistence::Scene || !is_pattern(slot));
            next = self.actors.after(slot, ROOT);
            if own == Some(Persistence::Game) {
                let subtree: Vec<Slot> = self.actors.subtree(slot).collect();
                next = subtree.last().and_then(|&last| self.actors.after(last, ROOT));
                found.extend(subtree.into_iter().filter(|_| lasting == Persistence::Game));
            } else if lasting == Persistence::Scene && self.persistence(slot) == Some(lasting) {
                found.push(slot);
            }
        }
        found
    }

    fn party(&mut self, lasting: Persistence) -> Party {
        let mut declared = BTreeMap::new();
        let mut actors = Vec::new();
        for slot in self.lasting(lasting) {
            let id = self.actors.definition.get(slot);
            let keys = declared.entry(id).or_insert_with(|| self.as_declared(id));
            actors.push(self.record(slot, keys, lasting));
        }
        self.reorder();
        // What a traveller has lost is forgotten when the traveller is.
        let paths: HashSet<&str> = actors.iter().map(|actor| actor.path.as_str()).collect();
        let is_missed = |path: &str| {
            lasting == Persistence::Scene
                || path.match_indices('.').any(|(end, _)| paths.contains(&path[..end]))
        };
        let gone = self.journey.gone.iter().filter(|(path, own)| *own == lasting && is_missed(path));
        let gone = gone.map(|(path, _)| path.to_string()).collect();
        Party { actors, gone }
    }

    fn as_declared(&mut self, id: DefId) -> Declared {
        let weight = self.weight;
        let sample = self.make(id, ROOT, NONE, NONE);
        let keys = kept_keys().map(|key| self.own_key(sample, key)).collect();
        let declared = Declared { keys, outfit: self.outfit(sample) };
        self.overflow.retain(|(slot, _)| *slot != sample);
        self.actors.detach(sample);
        self.release(sample);
        self.weight = weight;
        declared
    }

    /// A key's value, unless it has none of its own. `hitbox = none` is not the same as no `hitbox`.
    fn own_key(&self, slot: Slot, key: Key) -> Option<Value> {
        let size = self.actors.size.get(slot);
        match key {
            Key::Width if size.x < 0.0 => None,
            Key::Height if size.y < 0.0 => None,
            Key::Direction if self.actors.direction.get(slot) == Vec2::ZERO => None,
            Key::Animation if self.plays_by_itself(slot) => None,
            _ if !key.is_column() => self.shared_keys(slot).get(key).cloned(),
            _ => Some(self.key(slot, key)),
        }
    }

    fn record(&self, slot: Slot, declared: &Declared, lasting: Persistence) -> Record {
        let (actors, definition) = (&self.actors, self.definition(slot));
        let vars = definition.vars.iter().zip(actors.vars.at(slot));
        let handlers = self.scene.handlers_of(actors.definition.get(slot)).zip(actors.memory.at(slot));
        let holding =
            handlers.filter(|(handler, held)| handler.trigger.kind == EventKind::When && **held != 0.0);
        let worn = self.outfit(slot).into_iter().filter(|worn| !declared.outfit.contains(worn));
        Record {
            path: self.address(slot),
            copy: (!self.is_native(slot)).then(|| Spawned {
                of: self.names_of(actors.definition.get(slot)),
                parent: self.address(actors.parent.get(slot)),
                number: actors.copy.get(slot),
                index: actors.index.get(slot),
                gifts: actors.gifts.at(slot).iter().filter_map(|&gift| self.spelling(slot, gift)).collect(),
            }),
            stage: match (actors.is(slot, flag::STARTED), actors.script.get(slot), definition.script) {
                (false, ..) => Stage::Waiting,
                (true, NONE, Some(_)) => Stage::Finished,
                _ => Stage::Started,
            },
            keys: self.changed_keys(slot, &declared.keys, lasting),
            vars: vars.map(|(word, value)| (word.text.to_string(), self.to_json(value))).collect(),
            outfit: worn.map(|(name, item)| (name, item.into())).collect(),
            holding: holding.map(|(handler, _)| fingerprint(handler.id)).collect(),
            draws: actors.draws.get(slot) as u32,
            script: self.errand(slot, &self.scene).map(|errand| self.to_given(errand)),
            clip: self.playing(slot),
        }
    }

    /// The keys that play has changed, and those that were worked out once and might come out otherwise.
    fn changed_keys(&self, slot: Slot, declared: &[Option<Value>], lasting: Persistence) -> Values {
        let computed = self.definition(slot).computed.iter().map(|&id| self.scene.binding(id));
        let is_top = self.own_persistence(slot) == Some(Persistence::Game) && lasting == Persistence::Game;
        let changed = kept_keys().zip(declared).filter_map(|(key, declared)| {
            let binding = computed.clone().find(|binding| binding.target.overlaps(Target::Key(key)));
            let value = self.own_key(slot, key);
            let is_kept = match binding {
                _ if key == Key::Position && (is_top || !self.is_native(slot)) => true,
                // Giving the frame would start the clip anew, or stop a GIF.
                _ if key == Key::Frame
                    && self.clip(slot).is_some()
                    && self.actors.is(slot, flag::STARTED) =>
                {
                    false
                }
                Some(binding) => !binding.live || key == Key::Position,
                None => value != *declared,
            };
            is_kept.then(|| (key.name().to_owned(), self.to_json(&value.unwrap_or_default())))
        });
        changed.collect()
    }

    /// How an actor's key, var or slot is written in its section.
    fn spelling(&self, slot: Slot, target: Target) -> Option<String> {
        let (definition, worn) = (self.definition(slot), &self.look(slot).wardrobe.worn);
        Some(match target {
            Target::Key(key) => key.name().to_owned(),
            Target::Var(name) => format!("var.{}", definition.vars[definition.var(name)?].text),
            Target::Wear(name) => format!("wear.{}", worn.iter().find(|worn| worn.slot == name)?.text),
        })
    }

    fn names_of(&self, id: DefId) -> Vec<String> {
        self.scene.names_of(id).into_iter().map(String::from).collect()
    }

    /// The travellers' sections, and the prototypes that they wear, hold copies of, or have the names of.
    fn guests(&self, vars: &Values, travellers: &Party) -> Vec<Guest> {
        let scene = &self.scene;
        let mut wanted: BTreeMap<DefId, bool> = BTreeMap::new();
        let slots = self.lasting(Persistence::Game);
        let party: HashSet<Slot> = slots.iter().copied().collect();
        for &slot in &slots {
            let is_top = !party.contains(&self.actors.parent.get(slot));
            if is_top || !self.is_native(slot) {
                *wanted.entry(self.actors.definition.get(slot)).or_default() |= is_top;
            }
        }
        let mut texts = Vec::new();
        let held = travellers.actors.iter().flat_map(|actor| actor.vars.values());
        let worn = travellers.actors.iter().flat_map(|actor| actor.outfit.iter().map(|(_, item)| item));
        vars.values().chain(held).chain(worn).for_each(|json| collect_texts(json, &mut texts));
        let named = texts.iter().filter_map(|text| scene.resolve(STAGE, text));
        for id in named.filter(|&id| self.instance(id).is_some_and(|slot| !self.is_present(slot))) {
            wanted.entry(id).or_default();
        }
        let guest = |(id, travels): (DefId, bool)| Guest {
            path: self.names_of(id),
            home: scene.home_of(id).to_owned(),
            file: travels.then(|| self.declaring_file(id)),
        };
        wanted.into_iter().map(guest).collect()
    }

    /// The file with a definition's `persistent`.
    fn declaring_file(&self, id: DefId) -> String {
        let mut bindings = self.scene.definition(id).bindings().map(|binding| self.scene.binding(binding));
        let line = bindings.find(|binding| binding.target == Target::Key(Key::Persistent));
        line.map_or_else(String::new, |line| self.scene.sources.path(line.expr.span.file).to_string())
    }
}

fn collect_texts<'a>(json: &'a Json, texts: &mut Vec<&'a str>) {
    match json {
        Json::String(text) => texts.push(text),
        Json::Array(items) => items.iter().for_each(|item| collect_texts(item, texts)),
        Json::Object(fields) => fields.get("actor").into_iter().for_each(|path| collect_texts(path, texts)),
        _ => {}
    }
}
