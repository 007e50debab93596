//! Writes down what outlives a scene.

use std::collections::{BTreeMap, HashSet};

use serde_json::Value as Json;

use super::PersistentState;
use super::address::{actors_lasting, address, comes_with_scene, own_lifetime};
use super::record::{
    Carryover, Lifecycle, Record, Records, Spawned, Values, assigned_record, fingerprint, to_json,
};
use crate::math::Vec2;
use crate::scene::{DefId, GlobalKind, Key, Persistence, STAGE, Target, TravellerSection};
use crate::script::{Access, Holder, Value};
use crate::world::runner::{Runner, Scripts};
use crate::world::simulation::Simulation;
use crate::world::stage::{NONE, ROOT, Slot, Stage, flag};
use crate::world::triggers::Triggers;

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

impl PersistentState {
    /// The globals and the travellers.
    pub fn carryover(&self, runner: &mut Runner<'_>, triggers: &Triggers) -> Carryover {
        let vars = runner
            .variables
            .globals()
            .iter()
            .filter(|global| global.kind == GlobalKind::Var)
            .map(|global| (global.word.text.to_string(), to_json(&runner.sim.stage, &global.value)));
        let vars: Values = vars.collect();
        let travellers = self.record_all(runner, triggers, Persistence::Game);
        let guests = if travellers.actors.is_empty() {
            Vec::new()
        } else {
            guest_sections(&runner.sim.stage, &vars, &travellers)
        };
        Carryover { vars, guests, travellers, talk: super::talk::TalkRecord::capture(runner) }
    }

    /// The actors that stay, to be found as they are now.
    pub fn lasting_actors(&self, runner: &mut Runner<'_>, triggers: &Triggers) -> Records {
        self.record_all(runner, triggers, Persistence::Scene)
    }

    fn record_all(&self, runner: &mut Runner<'_>, triggers: &Triggers, lasting: Persistence) -> Records {
        let mut declared = BTreeMap::new();
        let mut actors = Vec::new();
        for slot in actors_lasting(&runner.sim.stage, lasting) {
            let id = runner.sim.stage.actors.definition.get(slot);
            let keys = declared.entry(id).or_insert_with(|| as_declared(runner, id));
            actors.push(record_of(runner.sim, runner.scripts, triggers, slot, keys, lasting));
        }
        runner.sim.stage.reorder();
        // What a traveller has lost is forgotten when the traveller is.
        let paths: HashSet<&str> = actors.iter().map(|actor| actor.path.as_str()).collect();
        let is_missed = |path: &str| {
            lasting == Persistence::Scene
                || path.match_indices('.').any(|(end, _)| paths.contains(&path[..end]))
        };
        let gone = self.gone.iter().filter(|(path, own)| *own == lasting && is_missed(path));
        let gone = gone.map(|(path, _)| path.to_string()).collect();
        Records { actors, gone, lists: super::lists::lasting_lists(&runner.sim.stage, lasting) }
    }
}

/// Makes an actor of a definition for a moment, to see what its keys are before any play.
fn as_declared(runner: &mut Runner<'_>, id: DefId) -> Declared {
    let sample = runner.spawner().make(id, ROOT, NONE, NONE);
    let keys = kept_keys().map(|key| own_key(runner.sim, sample, key)).collect();
    let declared = Declared { keys, outfit: runner.sim.stage.outfit(sample) };
    runner.variables.forget_pending(sample);
    runner.sim.stage.remove_from_tree(sample);
    runner.release(sample);

    declared
}

/// A key's value, unless it has none of its own. `hitbox = none` is not the same as no `hitbox`.
fn own_key(sim: &Simulation, slot: Slot, key: Key) -> Option<Value> {
    let stage = &sim.stage;
    let size = stage.actors.size.get(slot);
    match key {
        Key::Width if size.x < 0.0 => None,
        Key::Height if size.y < 0.0 => None,
        // These would be read as a layout has stretched them.
        Key::Width => Some(Value::Number(size.x)),
        Key::Height => Some(Value::Number(size.y)),
        Key::Direction if stage.actors.direction.get(slot) == Vec2::ZERO => None,
        Key::Animation if sim.animation.plays_by_itself(slot) => None,
        _ if !key.is_column() => stage.shared_keys(slot).get(key).cloned(),
        _ => Some(sim.key(slot, key)),
    }
}

fn record_of(
    sim: &Simulation,
    scripts: &Scripts,
    triggers: &Triggers,
    slot: Slot,
    declared: &Declared,
    lasting: Persistence,
) -> Record {
    let stage = &sim.stage;
    let (actors, definition) = (&stage.actors, stage.definition(slot));
    let vars = definition.vars.iter().zip(actors.vars.at(slot));

    let worn = stage.outfit(slot).into_iter().filter(|worn| !declared.outfit.contains(worn));
    Record {
        path: address(stage, slot),
        copy: (!comes_with_scene(stage, slot)).then(|| Spawned {
            of: names_of(stage, actors.definition.get(slot)),
            parent: address(stage, actors.parent.get(slot)),
            number: actors.copy.get(slot),
            index: actors.index.get(slot),
            overrides: actors
                .overrides
                .at(slot)
                .iter()
                .filter_map(|&given| spelling(stage, slot, given))
                .collect(),
        }),
        parent: actors.declared_parent.differs(slot).then(|| address(stage, actors.parent.get(slot))),
        stage: match (actors.is(slot, flag::STARTED), scripts.has_script(slot), definition.script) {
            (false, ..) => Lifecycle::Waiting,
            (true, false, Some(_)) => Lifecycle::Finished,
            _ => Lifecycle::Started,
        },
        keys: changed_keys(sim, slot, &declared.keys, lasting),
        vars: vars.map(|(word, value)| (word.text.to_string(), to_json(stage, value))).collect(),
        outfit: worn.map(|(name, item)| (name, item.into())).collect(),
        holding: triggers.holding(stage, slot).into_iter().map(fingerprint).collect(),
        draws: actors.draws.get(slot) as u32,
        script: scripts.assigned(slot, &stage.scene).map(|assigned| assigned_record(stage, assigned)),
        cells: sim.maps.cells_record(actors.id(slot)),
        clip: sim.animation.playing(stage, slot),
    }
}

/// The keys that play has changed, and those that were worked out once and might come out otherwise.
fn changed_keys(sim: &Simulation, slot: Slot, declared: &[Option<Value>], lasting: Persistence) -> Values {
    let stage = &sim.stage;
    let computed = stage.definition(slot).computed.iter().map(|&id| stage.scene.binding(id));
    let is_top = own_lifetime(stage, slot) == Some(Persistence::Game) && lasting == Persistence::Game;
    let changed = kept_keys().zip(declared).filter_map(|(key, declared)| {
        let binding = computed.clone().find(|binding| binding.target.overlaps(Target::Key(key)));
        // A text is saved as it is written, since the language may be another when it is loaded.
        let phrase = sim.translation.shown_by(stage, slot, key).and_then(|phrase| phrase.written_words());
        let value = phrase.map(|words| Value::Text(words.clone())).or_else(|| own_key(sim, slot, key));
        let is_kept = match binding {
            Some(binding)
                if phrase.is_some() && binding.expr.untranslated().as_constant() == value.as_ref() =>
            {
                false
            }
            _ if key == Key::Position && (is_top || !comes_with_scene(stage, slot)) => true,
            // Giving the frame would start the clip anew, or stop a GIF.
            _ if key == Key::Frame && stage.clip(slot).is_some() && stage.actors.is(slot, flag::STARTED) => {
                false
            }
            Some(binding) => !binding.live || key == Key::Position,
            None => value != *declared,
        };
        is_kept.then(|| (key.name().to_owned(), to_json(stage, &value.unwrap_or_default())))
    });
    changed.collect()
}

/// How an actor's key, var or slot is written in its section.
fn spelling(stage: &Stage, slot: Slot, target: Target) -> Option<String> {
    let (definition, worn) = (stage.definition(slot), &stage.look(slot).wardrobe.worn);
    Some(match target {
        Target::Key(key) => key.name().to_owned(),
        Target::Var(name) => format!("var.{}", definition.vars[definition.var(name)?].text),
        Target::Wear(name) => format!("wear.{}", worn.iter().find(|worn| worn.slot == name)?.text),
    })
}

fn names_of(stage: &Stage, id: DefId) -> Vec<String> {
    stage.scene.names_of(id).into_iter().map(String::from).collect()
}

/// The travellers' sections, and the prototypes that they wear, hold copies of, or have the names of.
fn guest_sections(stage: &Stage, vars: &Values, travellers: &Records) -> Vec<TravellerSection> {
    let scene = &stage.scene;
    let mut wanted: BTreeMap<DefId, bool> = BTreeMap::new();
    let slots = actors_lasting(stage, Persistence::Game);
    let travelling: HashSet<Slot> = slots.iter().copied().collect();
    for &slot in &slots {
        let is_top = !travelling.contains(&stage.actors.parent.get(slot));
        if is_top || !comes_with_scene(stage, slot) {
            *wanted.entry(stage.actors.definition.get(slot)).or_default() |= is_top;
        }
    }
    let mut texts = Vec::new();
    let held = travellers.actors.iter().flat_map(|actor| actor.vars.values());
    let worn = travellers.actors.iter().flat_map(|actor| actor.outfit.iter().map(|(_, item)| item));
    vars.values().chain(held).chain(worn).for_each(|json| collect_texts(json, &mut texts));
    let named = texts.iter().filter_map(|text| scene.resolve(STAGE, text));
    for id in named.filter(|&id| stage.instance(id).is_some_and(|slot| !stage.is_present(slot))) {
        wanted.entry(id).or_default();
    }
    let guest = |(id, travels): (DefId, bool)| TravellerSection {
        path: names_of(stage, id),
        home: scene.home_of(id).to_owned(),
        file: travels.then(|| declaring_file(stage, id)),
    };
    wanted.into_iter().map(guest).collect()
}

/// The file with a definition's `persistent`.
fn declaring_file(stage: &Stage, id: DefId) -> String {
    let mut bindings = stage.scene.definition(id).bindings().map(|binding| stage.scene.binding(binding));
    let line = bindings.find(|binding| binding.target == Target::Key(Key::Persistent));
    line.map_or_else(String::new, |line| stage.scene.sources.path(line.expr.span.file).to_string())
}

fn collect_texts<'a>(json: &'a Json, texts: &mut Vec<&'a str>) {
    match json {
        Json::String(text) => texts.push(text),
        Json::Array(items) => items.iter().for_each(|item| collect_texts(item, texts)),
        Json::Object(fields) => {
            fields.get("actor").into_iter().for_each(|path| collect_texts(path, texts));
            // A bag may hold its things as keys or as values.
            let record = fields.get("record").or(fields.get("row")).and_then(Json::as_object);
            for (key, value) in record.into_iter().flatten() {
                texts.push(key);
                collect_texts(value, texts);
            }
        }
        _ => {}
    }
}
