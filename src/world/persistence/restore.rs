//! Begins a world with what earlier ones have left. Whatever no longer fits the scene is noted as unrestored.

use std::collections::BTreeSet;

use super::address::{actors_lasting, address, lifetime, place_named};
use super::lists::{self, ListRecord};
use super::record::{Lifecycle, Record, Spawned, Unrestored, Values, assigned_from, fingerprint, value_of};
use super::{PersistentState, SceneEntry};
use crate::math::Vec2;
use crate::scene::{GlobalKind, Key, Persistence, Target};
use crate::script::{Access, Holder, Value};
use crate::source::{Name, NameMap, Span};
use crate::syntax::Word;
use crate::world::animation::Playing;
use crate::world::eval::Variables;
use crate::world::plane::Plane;
use crate::world::runner::{AssignedScript, Runner};
use crate::world::simulation::Simulation;
use crate::world::stage::{NONE, ROOT, Slot, Stage, flag};
use crate::world::triggers::Triggers;

/// The part of a restore that waits until all keys have their values.
#[derive(Default)]
pub struct PendingRestore {
    /// The travellers that a map has a place for.
    spots: Vec<(Slot, Vec2)>,
    /// The actors whose keys and vars were restored, and the overrides that each is left with.
    restored: Vec<(Slot, Vec<Target>)>,
    /// The actors whose scripts begin again.
    resuming: Vec<(Slot, Option<AssignedScript>)>,
    clips: Vec<(Slot, Playing)>,
    /// The actors that are as an earlier world has left them, and not new.
    known: BTreeSet<Slot>,
}

impl PendingRestore {
    /// Notes what a map or `spawn` has given an actor, before its record is applied over that.
    fn note_overrides(&mut self, stage: &Stage, slot: Slot, record: &Record) {
        let mut overrides = stage.actors.overrides.at(slot).clone();
        if overrides.contains(&Target::Key(Key::Position)) {
            self.spots.push((slot, stage.actors.position.get(slot)));
        }
        if let Some(copy) = &record.copy {
            overrides.extend(copy.overrides.iter().filter_map(|spelling| target_of(stage, spelling)));
        }
        overrides.sort_unstable();
        overrides.dedup();
        self.restored.push((slot, overrides));
    }
}

/// Actors by their paths.
#[derive(Default)]
struct Directory<'r> {
    slots: NameMap<Slot>,
    /// The lists that are yet to be made again, by the paths of their parents.
    lists: NameMap<Vec<&'r ListRecord>>,
}

impl Directory<'_> {
    fn get(&self, path: &str) -> Option<Slot> {
        self.slots.get(&Name::new(path)).copied()
    }

    /// Adds a subtree, and makes the copies that its lists had.
    fn add(&mut self, runner: &mut Runner<'_>, top: Slot) {
        let stage = &runner.sim.stage;
        let path_of = |slot: Slot| (Name::new(&address(stage, slot)), slot);
        let added: Vec<(Name, Slot)> = stage.actors.subtree(top).map(path_of).collect();
        self.slots.extend(added.iter().copied());
        for (path, parent) in added {
            for list in self.lists.remove(&path).unwrap_or_default() {
                for copy in lists::make_again(runner, parent, list, &|path| self.get(path)) {
                    self.add(runner, copy);
                }
            }
        }
    }
}

impl PersistentState {
    /// Comes when all actors are there, and before their keys are worked out.
    pub fn restore(
        &mut self,
        runner: &mut Runner<'_>,
        triggers: &mut Triggers,
        entry: &SceneEntry,
    ) -> PendingRestore {
        let may_name_actors =
            entry.carryover.vars.values().any(|value| value.is_object() || value.is_array());
        if entry.carryover.travellers.is_empty() && entry.lasting_actors.is_empty() && !may_name_actors {
            return PendingRestore::default();
        }
        let mut directory = Directory::default();
        let all_records =
            [(&*entry.lasting_actors, Persistence::Scene), (&entry.carryover.travellers, Persistence::Game)];
        for list in all_records.iter().flat_map(|(records, _)| &records.lists) {
            directory.lists.entry(Name::new(&list.parent)).or_default().push(list);
        }
        directory.add(runner, ROOT);
        let records = all_records.iter().flat_map(|(records, _)| &records.actors);
        let mut found = find_or_make(runner, records, &mut directory, &mut self.unrestored);
        for (records, lasting) in all_records {
            records.gone.iter().for_each(|path| self.remove_again(runner, path, lasting, &mut directory));
        }
        found.retain(|&(slot, _)| runner.sim.stage.actors.is(slot, flag::ALIVE));
        let vars = &entry.carryover.vars;
        self.unrestored.extend(restore_globals(&runner.sim.stage, runner.variables, vars, &directory));
        let mut pending = PendingRestore::default();
        for &(slot, record) in &found {
            restore_parent(runner.sim, slot, record, &directory);
            pending.note_overrides(&runner.sim.stage, slot, record);
            restore_values(runner, slot, record, &directory, &mut self.unrestored);
            restore_outfit(runner.sim, slot, record, &mut self.unrestored);
            restore_progress(&mut runner.sim.stage, triggers, slot, record);
            pending.clips.extend(record.clip.clone().map(|clip| (slot, clip)));
            pending.known.insert(slot);
        }
        let carried = entry.traveller_scripts.as_ref().map(|scripts| {
            scripts.resume(&mut runner.sim.stage, runner.scripts, triggers, &|path| directory.get(path))
        });
        for (slot, record) in found {
            let assigned = record
                .script
                .as_ref()
                .and_then(|given| assigned_from(&runner.sim.stage, given, &|path| directory.get(path)));
            match carried.as_ref().and_then(|carried| carried.get(&slot)) {
                Some(true) => {}
                Some(false) if record.stage == Lifecycle::Waiting => {}
                // A traveller whose script cannot go on takes up the one that this scene gives it, if there is one.
                Some(false) => {
                    let has_own = runner.sim.stage.definition(slot).script.is_some();
                    pending.resuming.push((slot, if has_own { None } else { assigned }));
                }
                None if record.stage == Lifecycle::Started || assigned.is_some() => {
                    let line =
                        assigned.as_ref().and_then(|given| given.node_in(&runner.sim.stage.scene.code));
                    if record.script.is_some() && line.is_none() {
                        self.unrestored.push(record.unrestored(Some("script")));
                    }
                    pending.resuming.push((slot, assigned))
                }
                None => {}
            }
        }
        pending
    }

    /// Takes away an actor that was destroyed on an earlier visit, with no `destroy` event.
    fn remove_again(
        &mut self,
        runner: &mut Runner<'_>,
        path: &str,
        lasting: Persistence,
        directory: &mut Directory<'_>,
    ) {
        let slot = directory.get(path).filter(|&slot| slot != ROOT);

        let Some(top) = slot.filter(|&slot| runner.sim.stage.actors.is(slot, flag::ALIVE)) else {
            // A later edit may bring the actor back, and it must then still be gone.
            if lasting == Persistence::Scene {
                self.gone.push((path.into(), lasting));
            }
            return;
        };
        self.gone.push((path.into(), lasting));
        runner.sim.stage.note_lost(top);
        for slot in runner.sim.stage.actors.subtree(top) {
            directory.slots.remove(&Name::new(&address(&runner.sim.stage, slot)));
            runner.variables.forget_pending(slot);
        }
        runner.sim.stage.remove_from_tree(top);
        runner.release(top);
    }
}

/// The actor for each record that still has one. Spawned copies are made again.
fn find_or_make<'r>(
    runner: &mut Runner<'_>,
    records: impl Iterator<Item = &'r Record>,
    directory: &mut Directory<'_>,
    unrestored: &mut Vec<Unrestored>,
) -> Vec<(Slot, &'r Record)> {
    let mut found = Vec::new();
    for record in records {
        if let Some(slot) = directory.get(&record.path).filter(|&slot| slot != ROOT) {
            found.push((slot, record));
        } else if let Some(copy) = &record.copy
            && let Some(slot) = make_again(runner, copy, directory)
        {
            directory.add(runner, slot);
            directory.slots.insert(Name::new(&record.path), slot);
            found.push((slot, record));
        } else {
            unrestored.push(record.unrestored(None));
        }
    }
    found
}

/// Gives back those that hold no value which can be read.
fn restore_globals(
    stage: &Stage,
    variables: &mut Variables,
    vars: &Values,
    directory: &Directory<'_>,
) -> Vec<Unrestored> {
    let mut unrestored = Vec::new();
    for (name, json) in vars {
        match value_of(stage, json, &|path| directory.get(path)) {
            Some(value) => variables.restore_global(
                &stage.scene,
                Word::new(name, Span::default()),
                GlobalKind::Var,
                value,
            ),
            None => unrestored.push(Unrestored { actor: String::new(), member: Some(name.clone()) }),
        }
    }
    unrestored
}

fn target_of(stage: &Stage, spelling: &str) -> Option<Target> {
    Some(match spelling.split_once('.') {
        Some(("var", name)) => Target::Var(Name::new(name)),
        Some(("wear", name)) => Target::Wear(Name::new(name)),
        _ => Target::Key(stage.scene.vocabulary.key(Name::new(spelling))?.0.into()),
    })
}

/// Spawns a copy under its old number. It goes on the stage if its parent is not here.
fn make_again(runner: &mut Runner<'_>, copy: &Spawned, directory: &Directory<'_>) -> Option<Slot> {
    let path = copy.of.iter().fold(Name::default(), |path, name| path.child(Name::new(name)));
    let definition = *runner.sim.stage.scene.by_path.get(&path).filter(|_| !copy.of.is_empty())?;
    let parent = directory.get(&copy.parent).unwrap_or(ROOT);
    runner.sim.stage.check_actor_limits(parent, 1).ok()?;
    let slot = runner.spawner().make_copy(definition, parent, Some(copy.index));
    runner.sim.stage.actors.copy.set(slot, copy.number.min(NONE - 2));
    runner.sim.stage.note_declared(slot);
    runner.spawner().populate(slot);
    Some(slot)
}

/// Moves an actor to the parent that it was given, if that is here. Its `x` and `y` stay as they are.
fn restore_parent(sim: &mut Simulation, slot: Slot, record: &Record, directory: &Directory<'_>) {
    if let Some(parent) = record.parent.as_ref().and_then(|path| directory.get(path)) {
        let position = sim.stage.actors.position.get(slot);
        // An edit may have put that parent inside the actor, which then stays where it is declared.
        _ = sim.stage.reparent(&mut sim.budget, slot, parent);
        sim.stage.actors.position.set(slot, position);
    }
}

/// Each value counts as an override for now, so that the declared one does not replace it.
fn restore_values(
    runner: &mut Runner<'_>,
    slot: Slot,
    record: &Record,
    directory: &Directory<'_>,
    unrestored: &mut Vec<Unrestored>,
) {
    let scene = runner.sim.stage.scene.clone();
    let key = |name: &str| {
        let (key, declaration) = scene.vocabulary.key(Name::new(name))?;
        (declaration.access == Access::Free && declaration.holder != Holder::Stage).then(|| key.into())
    };
    let keys = record.keys.iter().map(|(name, json)| (name, key(name).map(Target::Key), json));
    let vars = record.vars.iter().map(|(name, json)| (name, Some(Target::Var(Name::new(name))), json));
    for (name, target, json) in keys.chain(vars) {
        let Some(target) = target else {
            unrestored.push(record.unrestored(Some(name)));
            continue;
        };
        let span = runner.sim.stage.definition(slot).word.span;
        let is_given = match (target, value_of(&runner.sim.stage, json, &|path| directory.get(path))) {
            (_, None) => false,
            (Target::Key(key), Some(Value::None)) => {
                if key.is_column() || runner.evaluator().write(slot, target, Value::None, span).is_err() {
                    runner.sim.unset_key(slot, key);
                }
                true
            }
            (Target::Key(Key::Text | Key::Placeholder), Some(value)) => {
                runner.sim.budget.begin_run();
                let mut evaluator = runner.evaluator();
                evaluator.translate(value).and_then(|text| evaluator.write(slot, target, text, span)).is_ok()
            }
            (_, Some(value)) => runner.evaluator().write(slot, target, value, span).is_ok(),
        };
        if is_given {
            runner.sim.stage.actors.overrides.at_mut(slot).push(target);
        } else {
            unrestored.push(record.unrestored(Some(name)));
        }
    }
}

fn restore_outfit(sim: &mut Simulation, slot: Slot, record: &Record, unrestored: &mut Vec<Unrestored>) {
    for (text, item) in &record.outfit {
        let (name, span) = (Name::new(text), sim.stage.definition(slot).word.span);
        let item = item.as_str().map_or(Value::None, |item| Value::Text(item.into()));
        sim.budget.begin_run();
        if sim.wear(slot, name, text, &item, span).is_ok() {
            sim.stage.actors.overrides.at_mut(slot).push(Target::Wear(name));
        } else {
            unrestored.push(record.unrestored(Some(&format!("wear.{text}"))));
        }
    }
}

fn restore_progress(stage: &mut Stage, triggers: &mut Triggers, slot: Slot, record: &Record) {
    stage.actors.mark(slot, flag::STARTED, record.stage != Lifecycle::Waiting);
    stage.actors.draws.set(slot, record.draws.into());
    if !record.holding.is_empty() {
        triggers.set_holding(stage, slot, |id| record.holding.contains(&fingerprint(id)));
    }
}

/// Puts the travellers in their place, and lets restored actors take up their scripts.
pub fn finish_restore(runner: &mut Runner<'_>, entry: &SceneEntry, pending: PendingRestore) {
    for (slot, overrides) in pending.restored {
        *runner.sim.stage.actors.overrides.at_mut(slot) = overrides;
    }
    let entrance = entry.at.as_ref().and_then(|at| place_named(runner.sim, at));
    for (slot, clip) in &pending.clips {
        runner.sim.animation.play_on(&mut runner.sim.stage, *slot, clip);
    }
    // One that this scene declares, and that has not come from another, is put at the entrance all the same.
    let has_any = entrance.is_some() || !pending.known.is_empty();
    let travellers = if has_any { actors_lasting(&runner.sim.stage, Persistence::Game) } else { Vec::new() };
    for slot in travellers.into_iter().filter(|slot| entrance.is_some() || pending.known.contains(slot)) {
        let is_carried =
            lifetime(&runner.sim.stage, runner.sim.stage.actors.parent.get(slot)) == Some(Persistence::Game);
        runner.sim.physics.note_placed(&runner.sim.stage, slot);
        if is_carried || runner.sim.stage.look(slot).plane == Some(Plane::Fixed) {
            continue;
        }
        let spot = || pending.spots.iter().find(|(own, _)| *own == slot).map(|&(_, spot)| spot);
        let place = entrance.map(|entrance| runner.sim.stage.to_parent(slot, entrance)).or_else(spot);
        if let Some(place) = place.filter(|place| place.is_finite() && !entry.is_load) {
            runner.sim.stage.actors.position.set(slot, place);
        }
    }
    if has_any {
        runner.sim.stage.reorder();
    }
    pending.resuming.into_iter().for_each(|(slot, assigned)| runner.begin_again(slot, assigned));
}

/// Gives the globals their values before any actor is made, since a `count` may need them. Those that hold
/// actors are given again by [`PersistentState::restore`].
pub fn restore_plain_globals(stage: &Stage, variables: &mut Variables, entry: &SceneEntry) {
    restore_globals(stage, variables, &entry.carryover.vars, &Directory::default());
}
