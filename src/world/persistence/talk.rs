//! Writes down the talks under way, for a save or the next scene, and takes them up again.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::address::{address, lifetime};
use super::record::{Unrestored, fingerprint, to_json, value_of};
use crate::scene::Persistence;
use crate::script::Value;
use crate::source::{Name, NameMap};
use crate::world::runner::Runner;
use crate::world::stage::{ROOT, Slot};
use crate::world::talk::{Caller, Entrance, Talk, TalkRun, Ticket, Waiting};
use crate::world::talk_player::LinePlace;

/// All that outlives a scene of its talks.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct TalkRecord {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    runs: Vec<RunRecord>,
    /// The `(once)` choices that have been taken.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    taken: Vec<String>,
    /// What goes to the next scene, but not into a save.
    #[serde(skip)]
    live: Option<Box<Talk>>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
struct RunRecord {
    #[serde(flatten)]
    place: LinePlace,
    began_as: String,
    /// The place among the runs of the one whose `>` line has begun this one.
    parent: Option<usize>,
    actor: String,
    other: Json,
    /// The values of its parameters and `let`s, by the fingerprints of their names.
    values: Vec<(String, Json)>,
    /// Its ticket and the steps that wait for it, if it goes on in the next scene.
    #[serde(skip)]
    travels: Option<(Ticket, Vec<Caller>)>,
}

impl std::fmt::Debug for TalkRecord {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{} talks", self.runs.len())
    }
}

fn name_from(spelled: &str) -> Name {
    Name(u64::from_str_radix(spelled, 16).unwrap_or_default())
}

impl super::PersistentState {
    pub fn restore_talk(&mut self, runner: &mut Runner<'_>, entry: &super::SceneEntry) {
        entry.carryover.talk.restore(runner, &mut self.unrestored);
    }
}

impl TalkRecord {
    pub fn is_empty(&self) -> bool {
        self.runs.is_empty() && self.taken.is_empty()
    }

    pub(super) fn capture(runner: &Runner<'_>) -> Self {
        let mut records = Vec::new();
        for run in &runner.sim.talk.runs {
            let stage = &runner.sim.stage;
            let Some(talk) = stage.scene.code.talks.named(run.entrance.talk) else { continue };
            let slot = stage.actors.find(run.actor).unwrap_or(ROOT);
            let parent = run.parent.and_then(|parent| runner.sim.talk.run_place(parent));
            let goes_along =
                |parent: usize| records.get(parent).is_some_and(|it: &RunRecord| it.travels.is_some());
            let travels =
                run.is_leaving || parent.map_or(lifetime(stage, slot) == Some(Persistence::Game), goes_along);
            let count = talk.lines[run.line].locals.len();
            let values =
                run.locals.map_or_else(|| run.entrance.values.clone(), |it| runner.talk_values(it, count));
            let names = talk.lines[run.line].locals.iter().map(|&name| fingerprint(name));
            records.push(RunRecord {
                place: LinePlace::of(&stage.scene, talk, run.line),
                began_as: fingerprint(run.began_as),
                parent,
                actor: if slot == ROOT { String::new() } else { address(stage, slot) },
                other: to_json(stage, &run.entrance.other.map_or(Value::None, Value::Actor)),
                values: names.zip(values.iter().map(|value| to_json(stage, value))).collect(),
                travels: travels.then(|| (run.ticket, run.callers.clone())),
            });
        }
        let talk = &runner.sim.talk;
        let taken = talk.taken.iter().map(|&once| fingerprint(Name(once))).collect();
        Self { runs: records, taken, live: Some(Box::new(talk.for_next_scene())) }
    }

    /// Comes when the actors are there, and before any script has run. A save's talks all go on; in a scene change,
    /// only those that asked for it or whose actor travels.
    fn restore(&self, runner: &mut Runner<'_>, unrestored: &mut Vec<Unrestored>) {
        let (stage, talk) = (&runner.sim.stage, &mut runner.sim.talk);
        *talk = self.live.as_deref().cloned().unwrap_or_default();
        talk.taken = Arc::new(self.taken.iter().map(|once| name_from(once).0).collect());
        for caller in talk.prompts.iter_mut().filter_map(|prompt| prompt.caller.as_mut()) {
            caller.owner = stage.former_ids().get(&caller.owner).copied().unwrap_or(caller.owner);
        }
        if self.runs.is_empty() {
            return;
        }
        let paths = stage.actors.subtree(ROOT).skip(1).map(|slot| (Name::new(&address(stage, slot)), slot));
        let directory: NameMap<Slot> = paths.collect();
        let find = |path: &str| directory.get(&Name::new(path)).copied();
        let mut tickets: Vec<Option<Ticket>> = Vec::new();
        for record in self.runs.iter().take(Talk::MOST_WAITING) {
            let parent = record.parent.and_then(|parent| tickets.get(parent).copied().flatten());
            tickets.push(None);
            if self.live.is_some() && record.travels.is_none() {
                continue;
            }
            let Some((found, line)) = record.place.find(&stage.scene) else {
                unrestored.push(Unrestored { actor: format!("== {}", record.place.talk), member: None });
                let talk = stage.scene.code.talks.named(Name::new(&record.place.talk));
                talk.and_then(|talk| talk.failure()).into_iter().for_each(|it| runner.sim.effects.report(it));
                continue;
            };
            let value = |json: &Json| value_of(stage, json, &find).unwrap_or_default();
            let saved = |name: &Name| record.values.iter().rfind(|(own, _)| name_from(own) == *name);
            let values = found.lines[line]
                .locals
                .iter()
                .map(|name| saved(name).map_or(Value::None, |it| value(&it.1)));
            let other = if let Value::Actor(id) = value(&record.other) { Some(id) } else { None };
            let entrance = Entrance { talk: found.word.name, values: values.collect(), other };
            let (ticket, mut callers) =
                record.travels.clone().unwrap_or_else(|| (talk.new_ticket(), Vec::new()));
            callers.retain(|caller| caller.within.is_none());
            callers
                .iter_mut()
                .for_each(|it| it.owner = stage.former_ids().get(&it.owner).copied().unwrap_or(it.owner));
            if let Some(place) = parent.and_then(|parent| talk.run_place(parent)) {
                talk.runs[place].waiting = Waiting::InnerTalks;
            }
            let run = TalkRun::new(ticket, stage.actors.id(find(&record.actor).unwrap_or(ROOT)), entrance);
            let began_as = name_from(&record.began_as);
            talk.runs.push(TalkRun { parent, callers, began_as, line, is_detached: true, ..run });
            tickets.pop();
            tickets.push(Some(ticket));
        }
    }
}
