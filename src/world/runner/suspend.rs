//! Carries running scripts from one world to another, so that a traveller goes on in mid-step.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use super::frames::{Run, Scripts, State};
use crate::scene::{DefId, Scene};
use crate::script::ActorId;
use crate::world::eval::FrameId;
use crate::world::stage::{Column, NONE, ROOT, Slot, Stage, flag};

/// The most ids of travellers that are remembered from worlds before the last.
const MOST_RENAMED: usize = 4096;

/// The scripts of some actors, out of their world.
#[derive(Clone)]
pub struct SuspendedScripts {
    scene: Arc<Scene>,
    scripts: Scripts,
    actors: Vec<SuspendedActor>,
    /// The ids that these actors had in still earlier worlds.
    former_ids: BTreeMap<ActorId, ActorId>,
    next_generation: u32,
}

#[derive(Clone)]
struct SuspendedActor {
    path: String,
    id: ActorId,
    definition: DefId,
    script: FrameId,
    runs: Vec<Run>,
}

impl SuspendedScripts {
    /// Steps may remember actors of the old world. With this generation, no new one is mistaken for those.
    pub fn next_generation(&self) -> u32 {
        self.next_generation
    }

    /// The scene that they come from.
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// Each actor's path, and its definition in [`Self::scene`].
    pub fn actors(&self) -> impl Iterator<Item = (&str, DefId)> {
        self.actors.iter().map(|actor| (&*actor.path, actor.definition))
    }
}

impl Scripts {
    /// Copies the scripts of some actors, each given with its path, out of this world.
    pub fn suspend(&self, stage: &Stage, travellers: Vec<(Slot, String)>) -> SuspendedScripts {
        let (actors, mut scripts) = (&stage.actors, self.clone());
        let travelling: HashSet<Slot> = travellers.iter().map(|&(slot, _)| slot).collect();
        for slot in (ROOT..actors.slots()).filter(|slot| !travelling.contains(slot)) {
            scripts.close(self.main.get(slot));
            self.runs.at(slot).iter().for_each(|run| scripts.close(run.frame));
        }
        // Slots mean nothing in the next world, so each traveller holds its own root frames.
        (scripts.main, scripts.runs) = (Column::new(NONE), Column::default());
        scripts.shrink_to_fit();
        let suspend = |(slot, path)| SuspendedActor {
            path,
            id: actors.id(slot),
            definition: actors.definition.get(slot),
            script: self.main.get(slot),
            runs: self.runs.at(slot).clone(),
        };
        let newest = (ROOT..actors.slots()).map(|slot| actors.id(slot).generation).max().unwrap_or(0);
        SuspendedScripts {
            scene: stage.scene.clone(),
            scripts,
            actors: travellers.into_iter().map(suspend).collect(),
            former_ids: stage.former_ids().clone(),
            next_generation: newest.wrapping_add(1),
        }
    }

    /// Gives suspended scripts to the actors of the same paths, in a world where nothing has run yet.
    /// Tells for each of them whether its own script goes on; one that differs here cannot.
    pub fn resume_suspended(
        &mut self,
        stage: &mut Stage,
        suspended: &SuspendedScripts,
        find: &dyn Fn(&str) -> Option<Slot>,
    ) -> BTreeMap<Slot, bool> {
        *self = suspended.scripts.clone();
        let new_id = |actor: &SuspendedActor| Some((actor.id, stage.actors.id(find(&actor.path)?)));
        let ids: BTreeMap<ActorId, ActorId> = suspended.actors.iter().filter_map(new_id).collect();
        let mut goes_on = BTreeMap::new();
        for actor in &suspended.actors {
            match ids.get(&actor.id) {
                Some(id) => {
                    _ = goes_on.insert(id.slot, self.resume_actor(stage, id.slot, actor, suspended, &ids))
                }
                None => {
                    self.close(actor.script);
                    actor.runs.iter().for_each(|run| self.close(run.frame));
                }
            }
        }
        self.locals.relink_scripts(&|node| suspended.scene.code.node_in(&stage.scene.code, node));
        for member in self.turns.values_mut().flatten() {
            *member = ids.get(member).copied().unwrap_or(*member);
        }
        let slots: BTreeMap<Slot, Slot> = ids.iter().map(|(old, new)| (old.slot, new.slot)).collect();
        for pool in self.pools.iter_mut().flatten() {
            pool.reassign(&|slot| slots.get(&slot).copied().unwrap_or(ROOT));
            pool.rescale(stage.scene.rate / suspended.scene.rate);
        }
        let earlier = suspended.former_ids.iter().filter_map(|(first, last)| Some((*first, *ids.get(last)?)));
        let mut former_ids = ids.clone();
        former_ids.extend(earlier.take(MOST_RENAMED));
        stage.set_former_ids(former_ids);
        self.locals.rename_actors(&ids);
        goes_on
    }

    fn resume_actor(
        &mut self,
        stage: &mut Stage,
        slot: Slot,
        actor: &SuspendedActor,
        suspended: &SuspendedScripts,
        ids: &BTreeMap<ActorId, ActorId>,
    ) -> bool {
        let (old, new, id) = (&suspended.scene, stage.scene.clone(), stage.actors.definition.get(slot));
        for run in &actor.runs {
            let is_handled = new.handlers_of(id).any(|handler| handler.id == run.handler);
            match is_handled && self.adopt(stage, run.frame, suspended, ids) {
                true => self.runs.at_mut(slot).push(*run),
                false => self.close(run.frame),
            }
        }

        let goes_on = old.script_fingerprint(actor.definition) == new.script_fingerprint(id)
            && self.adopt(stage, actor.script, suspended, ids);
        match goes_on {
            true => self.main.set(slot, actor.script),
            false => self.close(actor.script),
        }
        stage.actors.mark(slot, flag::AWAKE, true);
        goes_on
    }

    /// Makes a script's frames this world's. Fails if it has changed, or is moving someone who stayed behind.
    pub(super) fn adopt(
        &mut self,
        stage: &Stage,
        root: FrameId,
        suspended: &SuspendedScripts,
        ids: &BTreeMap<ActorId, ActorId>,
    ) -> bool {
        let (scene, mut frames) = (stage.scene.clone(), Vec::new());
        self.tree(root, &mut frames);
        let fits = frames.into_iter().all(|frame| match &mut self.frame(frame).state {
            State::With(id) | State::Each(id) => {
                let Some(new) = ids.get(id) else { return false };
                *id = *new;
                true
            }
            State::Until { since } => {
                *since = 0;
                true
            }
            State::Rhai { last, .. } => {
                *last = 0;
                true
            }
            _ => true,
        });
        fits && self.relink(root, &|node| suspended.scene.code.node_in(&scene.code, node))
    }
}
