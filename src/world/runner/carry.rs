//! Carries running scripts from one world to another, so that a traveller goes on in mid-step.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::frames::State;
use super::{FrameId, Run, Scripts};
use crate::scene::{DefId, Scene};
use crate::script::{ActorId, NodeId, Value};
use crate::world::{ROOT, Slot, World, flag};

/// The most ids of travellers that are remembered from worlds before the last.
const MOST_RENAMED: usize = 4096;

/// The scripts of some actors, out of their world.
#[derive(Clone)]
pub struct Underway {
    scene: Arc<Scene>,
    scripts: Scripts,
    actors: Vec<Lifted>,
    next_generation: u32,
}

#[derive(Clone)]
struct Lifted {
    path: String,
    id: ActorId,
    definition: DefId,
    script: FrameId,
    runs: Vec<Run>,
    memory: Vec<f64>,
}

impl Underway {
    /// Steps may remember actors of the old world. With this generation, no new one is mistaken for those.
    pub fn next_generation(&self) -> u32 {
        self.next_generation
    }

    /// Where a node is in another scene, if that has the same script.
    fn node_in(&self, scene: &Scene, node: NodeId) -> Option<NodeId> {
        let unit = self.scene.code.unit_of(node);
        let equals = scene.code.units.iter().filter(|other| other.print == unit.print);
        Some(equals.min_by_key(|other| other.place != unit.place)?.nodes.start + (node - unit.nodes.start))
    }
}

impl World {
    /// The actor behind an id that a step holds, which may have begun in an earlier world.
    #[inline]
    pub(in crate::world) fn remembered(&self, id: ActorId) -> Option<Slot> {
        self.actors.find(id).or_else(|| self.actors.find(*self.scripts.renamed.get(&id)?))
    }

    pub(in crate::world) fn lift_scripts(&self, slots: &[Slot]) -> Underway {
        let (actors, mut scripts) = (&self.actors, self.scripts.clone());
        let lifted: std::collections::HashSet<Slot> = slots.iter().copied().collect();
        for slot in (ROOT..actors.slots()).filter(|slot| !lifted.contains(slot)) {
            scripts.close(actors.script.get(slot));
            actors.runs.at(slot).iter().for_each(|run| scripts.close(run.frame));
        }
        scripts.shrink_to_fit();
        let lift = |&slot: &Slot| Lifted {
            path: self.address(slot),
            id: actors.id(slot),
            definition: actors.definition.get(slot),
            script: actors.script.get(slot),
            runs: actors.runs.at(slot).clone(),
            memory: actors.memory.at(slot).clone(),
        };
        let newest = (ROOT..actors.slots()).map(|slot| actors.id(slot).generation).max().unwrap_or(0);
        let next_generation = newest.wrapping_add(1);
        Underway {
            scene: self.scene.clone(),
            scripts,
            actors: slots.iter().map(lift).collect(),
            next_generation,
        }
    }

    /// Gives lifted scripts to the actors of the same paths, in a world where nothing has run yet.
    /// Tells for each of them whether its own script goes on; one that differs here cannot.
    pub(in crate::world) fn set_down_scripts(
        &mut self,
        underway: &Underway,
        find: &dyn Fn(&str) -> Option<Slot>,
    ) -> BTreeMap<Slot, bool> {
        self.scripts = underway.scripts.clone();
        let arrived = |lifted: &Lifted| Some((lifted.id, self.actors.id(find(&lifted.path)?)));
        let ids: BTreeMap<ActorId, ActorId> = underway.actors.iter().filter_map(arrived).collect();
        let mut goes_on = BTreeMap::new();
        for lifted in &underway.actors {
            match ids.get(&lifted.id) {
                Some(id) => _ = goes_on.insert(id.slot, self.set_down(id.slot, lifted, underway, &ids)),
                None => {
                    self.scripts.close(lifted.script);
                    lifted.runs.iter().for_each(|run| self.scripts.close(run.frame));
                }
            }
        }
        let slots: BTreeMap<Slot, Slot> = ids.iter().map(|(old, new)| (old.slot, new.slot)).collect();
        for pool in self.scripts.pools.iter_mut().flatten() {
            pool.reassign(&|slot| slots.get(&slot).copied().unwrap_or(ROOT));
            pool.rescale(self.scene.rate / underway.scene.rate);
        }
        let earlier = std::mem::replace(&mut self.scripts.renamed, ids.clone());
        let earlier = earlier.into_iter().filter_map(|(first, last)| Some((first, *ids.get(&last)?)));
        self.scripts.renamed.extend(earlier.take(MOST_RENAMED));
        let renew = |id: &mut ActorId| *id = ids.get(id).copied().unwrap_or(*id);
        for locals in &mut self.scripts.locals {
            locals.other.iter_mut().for_each(renew);
            for parameter in &mut locals.parameters {
                if let Value::Actor(id) = parameter {
                    renew(id);
                }
            }
        }
        goes_on
    }

    fn set_down(
        &mut self,
        slot: Slot,
        lifted: &Lifted,
        underway: &Underway,
        ids: &BTreeMap<ActorId, ActorId>,
    ) -> bool {
        let (old, new, id) = (&underway.scene, self.scene.clone(), self.actors.definition.get(slot));
        for run in &lifted.runs {
            let is_handled = new.handlers_of(id).any(|handler| handler.id == run.handler);
            match is_handled && self.adopt(run.frame, underway, ids) {
                true => self.actors.runs.at_mut(slot).push(*run),
                false => self.scripts.close(run.frame),
            }
        }
        self.carry_memory(slot, &lifted.memory, old, lifted.definition);
        let goes_on = old.script_print(lifted.definition) == new.script_print(id)
            && self.adopt(lifted.script, underway, ids);
        match goes_on {
            true => self.actors.script.set(slot, lifted.script),
            false => self.scripts.close(lifted.script),
        }
        self.actors.mark(slot, flag::AWAKE, true);
        goes_on
    }

    /// Makes a script's frames this world's. Fails if it has changed, or is moving someone who stayed behind.
    fn adopt(&mut self, root: FrameId, underway: &Underway, ids: &BTreeMap<ActorId, ActorId>) -> bool {
        let (scene, mut frames) = (self.scene.clone(), Vec::new());
        self.scripts.tree(root, &mut frames);
        let fits = frames.into_iter().all(|frame| match &mut self.scripts.frame(frame).state {
            State::With(id) => ids.get(id).map(|new| *id = *new).is_some(),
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
        fits && self.relink(root, &|node| underway.node_in(&scene, node))
    }
}
