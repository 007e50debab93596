//! Carries a running game over to an edited scene: what the edit touched changes, and the rest goes on.

mod actor;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::life::lost_mark;
use super::{Global, NONE, ROOT, Slot, World, flag};
use crate::scene::{DefId, STAGE, Scene};
use crate::script::{ActorId, NodeId, Value};
use crate::source::{Name, NameMap};

/// What the last reload removed. If the next brings it back, the save between was only half written.
#[derive(Clone, Default)]
pub struct Limbo {
    /// The scene that they belong to.
    scene: Option<Arc<Scene>>,
    /// The top of each subtree, and its parent.
    actors: Vec<(Slot, ActorId)>,
    globals: Vec<Global>,
    /// Those whose cells or objects went. Unlike the others, they have the present scene's definitions.
    off_maps: Vec<(Slot, ActorId)>,
}

impl Limbo {
    pub fn is_empty(&self) -> bool {
        self.actors.is_empty() && self.off_maps.is_empty()
    }
}

/// One reload, while it is applied.
struct Merge {
    new: Arc<Scene>,
    /// The first node of each of the new scene's units, by its print alone and by that with its place.
    units: NameMap<NodeId>,
    /// The actors in limbo, by their parent.
    returning: HashMap<ActorId, Vec<Slot>>,
    limbo_scene: Arc<Scene>,
    /// The actors that go on, each with the scene and definition that it had.
    kept: Vec<(Slot, Arc<Scene>, DefId)>,
    /// Those whose new children are made once all others have their new definitions.
    parents: Vec<Family>,
    removed: Vec<(Slot, ActorId)>,
}

/// An actor whose children are to be put in the new scene's order.
struct Family {
    parent: Slot,
    /// The definitions of its children whose `count` is as it was.
    same_counts: HashSet<DefId>,
}

impl Merge {
    /// Where a node of an old scene is in the new one, if its script has not changed.
    fn node(&self, old: &Scene, node: NodeId) -> Option<NodeId> {
        let unit = old.code.unit_of(node);
        let first = self
            .units
            .get(&unit.place.child(Name(unit.print)))
            .or_else(|| self.units.get(&Name(unit.print)))?;
        Some(first + (node - unit.nodes.start))
    }
}

impl World {
    /// Goes on under a new scene.
    pub fn merge(&mut self, new: Arc<Scene>) {
        let old = std::mem::replace(&mut self.scene, new.clone());
        let limbo = std::mem::take(&mut self.limbo);
        for &(slot, parent) in &limbo.off_maps {
            match self.actors.find(parent) {
                Some(parent) => self.actors.attach(slot, parent),
                None => self.release(slot),
            }
        }
        let mut merge = self.prepare_merge(&old, &limbo);
        self.redefine(&mut merge, ROOT, &old, STAGE);
        for slot in merge.returning.values().flatten().copied().collect::<std::collections::BTreeSet<Slot>>()
        {
            self.release(slot);
        }
        let globals = self.merge_globals(&old, &merge.limbo_scene, limbo.globals);
        let restarts = self.merge_actors(&merge);
        for family in std::mem::take(&mut merge.parents) {
            self.complete_family(&mut merge, &family);
        }
        self.serials.retain(|path, _| new.by_path.contains_key(path) || old.by_path.contains_key(path));
        let has_removed = !merge.removed.is_empty() || !globals.is_empty();
        self.limbo =
            Limbo { scene: has_removed.then_some(old), actors: merge.removed, globals, off_maps: Vec::new() };
        self.weight = self.actors.subtree(ROOT).map(|slot| self.definition(slot).weight()).sum();
        self.note_tree_change();
        self.refresh(ROOT);
        self.compute_globals();
        self.compute_subtree(ROOT);
        for slot in self.refurnish() {
            self.limbo.off_maps.push((slot, self.actors.id(self.actors.parent.get(slot))));
            self.actors.detach(slot);
            self.banish(slot);
            self.note_tree_change();
        }
        self.resolve_all_keys();
        for (slot, errand) in restarts {
            if self.actors.is(slot, flag::ALIVE) {
                self.restart(slot, errand);
            }
        }
        self.work_off();
        self.update_live();
        self.work_off();
        self.face_directions();
        self.aim_camera();
    }

    fn prepare_merge(&mut self, old: &Arc<Scene>, limbo: &Limbo) -> Merge {
        let new = self.scene.clone();
        if new.rate != old.rate {
            self.time_shift += self.tick as f64 / old.rate - self.tick as f64 / new.rate;
            self.scripts.pools.iter_mut().flatten().for_each(|pool| pool.rescale(new.rate / old.rate));
        }
        self.library = new.library.clone();
        self.looks = vec![None; new.definitions.len()];
        self.declared = vec![None; new.definitions.len()];
        self.reported.clear();
        self.tagged.forget_scene();
        self.budget.begin_tick();
        let by_print = new.code.units.iter().map(|unit| (Name(unit.print), unit.nodes.start));
        let by_place =
            new.code.units.iter().map(|unit| (unit.place.child(Name(unit.print)), unit.nodes.start));
        let mut returning: HashMap<ActorId, Vec<Slot>> = HashMap::new();
        limbo.actors.iter().for_each(|&(slot, parent)| returning.entry(parent).or_default().push(slot));
        Merge {
            units: by_print.chain(by_place).collect(),
            limbo_scene: limbo.scene.clone().unwrap_or_else(|| old.clone()),
            returning,
            new,
            kept: Vec::new(),
            parents: Vec::new(),
            removed: Vec::new(),
        }
    }

    /// Gives an actor its new definition, and its children theirs; those that have none go to limbo.
    fn redefine(&mut self, merge: &mut Merge, slot: Slot, old: &Arc<Scene>, id: DefId) {
        let (new, was) = (merge.new.clone(), self.actors.definition.get(slot));
        merge.kept.push((slot, old.clone(), was));
        self.actors.definition.set(slot, id);
        self.actors.mark(slot, flag::ALIVE, true);
        let limbo_scene = merge.limbo_scene.clone();
        let mut children: Vec<(Slot, bool)> =
            self.actors.children(slot).map(|child| (child, false)).collect();
        let returning = merge.returning.remove(&self.actors.id(slot)).unwrap_or_default();
        children.extend(returning.iter().map(|&child| (child, true)));
        self.actors.first_child.set(slot, NONE);

        let count =
            |scene: &Scene, id: DefId| scene.definition(id).count.map(|count| scene.binding(count).print);
        let is_same = |&child: &DefId| {
            let before = old.child(was, new.definition(child).word.name);
            before.is_some_and(|before| count(old, before) == count(&new, child))
        };
        let same_counts: HashSet<DefId> = new.children(id).filter(is_same).collect();
        for (child, is_returning) in children {
            let scene = if is_returning { &limbo_scene } else { old };
            let before = scene.definition(self.actors.definition.get(child));
            let now = match self.actors.is(child, flag::SPAWNED) {
                true => new.by_path.get(&before.path).copied(),
                false => new
                    .child(id, before.word.name)
                    .filter(|&now| new.definition(now).count.is_some() == before.count.is_some()),
            };
            match now {
                Some(now) => {
                    self.actors.attach(child, slot);
                    self.redefine(merge, child, scene, now);
                }
                // What has been in limbo once is not kept again.
                None if !self.actors.is(child, flag::ALIVE) => self.release(child),
                None => {
                    self.banish(child);
                    merge.removed.push((child, self.actors.id(slot)));
                }
            }
        }
        if new.definition(id).end > id + 1 {
            merge.parents.push(Family { parent: slot, same_counts });
        }
    }

    /// Stills a subtree that is out of the tree, and leaves the rest of its state as it is.
    fn banish(&mut self, top: Slot) {
        for slot in self.actors.subtree(top).collect::<Vec<Slot>>() {
            self.actors.mark(slot, flag::ALIVE | flag::PRESENT | flag::RUNNING, false);
        }
    }

    /// Makes an actor's missing children, drops copies beyond a new `count`, and puts the declared ones
    /// in the file's order, before the spawned ones.
    fn complete_family(&mut self, merge: &mut Merge, family: &Family) {
        let (new, parent) = (merge.new.clone(), family.parent);
        if !self.actors.is(parent, flag::ALIVE) {
            return;
        }
        let (spawned, declared): (Vec<Slot>, Vec<Slot>) =
            self.actors.children(parent).partition(|&child| self.actors.is(child, flag::SPAWNED));
        let place =
            |world: &Self, child: Slot| (world.actors.definition.get(child), world.actors.index.get(child));
        let present: HashSet<(DefId, u32)> = declared.iter().map(|&child| place(self, child)).collect();
        let lost: HashSet<Name> = self.actors.lost.at(parent).iter().copied().collect();
        let numbered = |&child: &Slot| (self.actors.definition.get(child), self.actors.copy.get(child));
        let mut taken: HashSet<(DefId, u32)> = spawned.iter().chain(&declared).map(numbered).collect();
        let mut counts = HashMap::new();
        for id in
            new.children(self.actors.definition.get(parent)).filter(|id| !family.same_counts.contains(id))
        {
            let (count, definition) = (self.count_of(id, parent), new.definition(id));
            counts.extend(count.map(|count| (id, count)));
            for index in (0..count.unwrap_or(1)).map(|index| count.map(|_| index)) {
                let number = index.unwrap_or(NONE);
                if present.contains(&(id, number)) || lost.contains(&lost_mark(definition.word.name, number))
                {
                    continue;
                }
                let Some(slot) = self.make_declared(id, parent, index) else { break };
                if taken.contains(&(id, number)) {
                    let free = self.serials[&definition.path];
                    self.actors.copy.set(slot, free);
                    self.note_declared(slot);
                    taken.insert((id, free));
                }
            }
        }
        let mut children: Vec<Slot> = self.actors.children(parent).collect();
        children.sort_by_key(|&child| {
            if self.actors.is(child, flag::SPAWNED) { (NONE, NONE) } else { place(self, child) }
        });
        self.actors.first_child.set(parent, NONE);
        for child in children {
            let ((id, index), is_spawned) = (place(self, child), self.actors.is(child, flag::SPAWNED));
            if !is_spawned && counts.get(&id).is_some_and(|&count| index >= count) {
                self.release(child);
                continue;
            }
            self.actors.attach(child, parent);
            if !is_spawned {
                self.note_declared(child);
            }
        }
    }

    /// Gives back the globals that the new scene has dropped.
    fn merge_globals(&mut self, old: &Scene, limbo_scene: &Scene, limbo: Vec<Global>) -> Vec<Global> {
        let new = self.scene.clone();
        let prints = |scene: &Scene| {
            scene.globals.iter().map(|(word, binding)| (word.name, scene.binding(*binding).print)).collect()
        };
        let (old_prints, limbo_prints): (NameMap<u64>, NameMap<u64>) = (prints(old), prints(limbo_scene));
        let before = std::mem::take(&mut self.globals);
        let returning =
            limbo.iter().map(|global| (global.word.name, (global, limbo_prints.get(&global.word.name))));
        let known: NameMap<_> = returning
            .chain(
                before.iter().map(|global| (global.word.name, (global, old_prints.get(&global.word.name)))),
            )
            .collect();
        for (word, binding) in &new.globals {
            // One that came from another scene has no start value to compare with, and keeps what it holds.
            let same = known
                .get(&word.name)
                .filter(|(_, print)| print.is_none_or(|&print| print == new.binding(*binding).print));
            let value = same.map_or(Value::None, |(global, _)| global.value.clone());
            self.globals.push(Global { word: word.clone(), value, is_pending: same.is_none() });
        }
        let declared: NameMap<()> = new.globals.iter().map(|(word, _)| (word.name, ())).collect();
        let others = before.iter().filter(|global| !declared.contains_key(&global.word.name)).cloned();
        let (dropped, foreign): (Vec<Global>, Vec<Global>) =
            others.partition(|global| old_prints.contains_key(&global.word.name));
        self.globals.extend(foreign);
        self.global_places =
            self.globals.iter().enumerate().map(|(place, global)| (global.word.name, place)).collect();
        dropped
    }
}
