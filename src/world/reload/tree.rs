//! Matches the live actors with the sections of an edited scene, and makes or drops the rest.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::Merge;
use crate::scene::{DefId, Scene};
use crate::source::Name;
use crate::world::runner::Runner;
use crate::world::stage::{Actors, NONE, Slot, Stage, flag, lost_mark};

/// An actor whose children are to be put in the new scene's order.
pub struct Family {
    parent: Slot,
    /// The definitions of its children that are new or have another `count`, in order.
    due: Vec<DefId>,
}

impl Merge {
    /// Gives an actor its new definition, and its children theirs; those that have none are set aside.
    pub(super) fn redefine(&mut self, runner: &mut Runner<'_>, slot: Slot, old: &Arc<Scene>, id: DefId) {
        let actors = &mut runner.sim.stage.actors;
        let was = actors.definition.get(slot);
        self.kept.push((slot, old.clone(), was));
        actors.definition.set(slot, id);
        actors.mark(slot, flag::ALIVE, true);
        let is_leaf = actors.first_child.get(slot) == NONE && self.new.definition(id).end == id + 1;
        if !is_leaf || !self.returning.is_empty() {
            self.redefine_children(runner, slot, old, was);
        }
        runner.sim.stage.outdate_lists(slot);
    }

    fn redefine_children(&mut self, runner: &mut Runner<'_>, slot: Slot, old: &Arc<Scene>, was: DefId) {
        let actors = &mut runner.sim.stage.actors;
        let (new, id) = (self.new.clone(), actors.definition.get(slot));
        let removed_scene = self.removed_scene.clone();
        let mut children: Vec<(Slot, bool)> = actors.children(slot).map(|child| (child, false)).collect();
        let returning = self.returning.remove(&actors.id(slot)).unwrap_or_default();
        children.extend(returning.iter().map(|&child| (child, true)));
        actors.first_child.set(slot, NONE);

        let count = |scene: &Scene, id: DefId| {
            scene.definition(id).count.map(|count| scene.binding(count).fingerprint)
        };
        let is_same = |child: DefId| {
            let before = old.child(was, new.definition(child).word.name);
            before.is_some_and(|before| {
                count(old, before) == count(&new, child) && old.definition(before).list.is_none()
            })
        };
        let is_due = |&child: &DefId| new.definition(child).list.is_none() && !is_same(child);
        let due = new.children(id).filter(is_due).collect();
        for (child, is_returning) in children {
            let scene = if is_returning { &removed_scene } else { old };
            let before = scene.definition(runner.sim.stage.actors.definition.get(child));
            let now = match runner.sim.stage.actors.is_added(child) {
                true => new.by_path.get(&before.path).copied(),
                false => new.child(id, before.word.name).filter(|&now| {
                    let now = new.definition(now);
                    (now.count.is_some(), now.list.is_some())
                        == (before.count.is_some(), before.list.is_some())
                }),
            };
            match now {
                Some(now) => {
                    runner.sim.stage.actors.attach(child, slot);
                    self.redefine(runner, child, scene, now);
                }
                // What has been set aside once is not kept again.
                None if !runner.sim.stage.actors.is(child, flag::ALIVE) => runner.release(child),
                None => {
                    set_aside(&mut runner.sim.stage, child);
                    self.removed.push((child, runner.sim.stage.actors.id(slot)));
                }
            }
        }
        if new.definition(id).end > id + 1 {
            self.parents.push(Family { parent: slot, due });
        }
    }

    /// Makes an actor's missing children, drops copies beyond a new `count`, and puts the declared ones
    /// in the file's order, before the spawned ones.
    pub(super) fn complete_family(&self, runner: &mut Runner<'_>, family: &Family) {
        if runner.sim.stage.actors.is(family.parent, flag::ALIVE) {
            let counts = self.make_missing_children(runner, family);
            order_children(runner, family.parent, &counts);
        }
    }

    /// Gives the new `count` of each child's definition whose `count` has changed.
    fn make_missing_children(&self, runner: &mut Runner<'_>, family: &Family) -> HashMap<DefId, u32> {
        let (actors, parent) = (&runner.sim.stage.actors, family.parent);
        if family.due.is_empty() {
            return HashMap::new();
        }
        let is_due = |child: &Slot| family.due.binary_search(&actors.definition.get(*child)).is_ok();
        let declared = actors.children(parent).filter(is_due).filter(|&child| !actors.is_added(child));
        let present: HashSet<(DefId, u32)> = declared.map(|child| declared_place(actors, child)).collect();
        let lost: HashSet<Name> = actors.lost.at(parent).iter().copied().collect();
        let numbered = |child: Slot| (actors.definition.get(child), actors.copy.get(child));
        let mut taken: HashSet<(DefId, u32)> = actors.children(parent).filter(is_due).map(numbered).collect();
        let mut counts = HashMap::new();
        for &id in &family.due {
            let (count, name) = (runner.spawner().count_of(id, parent), self.new.definition(id).word.name);
            counts.extend(count.map(|count| (id, count)));
            for index in (0..count.unwrap_or(1)).map(|index| count.map(|_| index)) {
                let number = index.unwrap_or(NONE);
                if present.contains(&(id, number)) || lost.contains(&lost_mark(name, number)) {
                    continue;
                }
                let Some(slot) = runner.spawner().make_declared(id, parent, index) else { break };
                if taken.contains(&(id, number)) {
                    taken.insert((id, runner.sim.stage.renumber(slot)));
                }
            }
        }
        counts
    }
}

/// Where a declared actor stands among its siblings: by its section, and then by its `index`.
fn declared_place(actors: &Actors, slot: Slot) -> (DefId, u32) {
    (actors.definition.get(slot), actors.index.get(slot))
}

/// Puts the declared children first, in the file's order, and drops those beyond their new `count`.
fn order_children(runner: &mut Runner<'_>, parent: Slot, counts: &HashMap<DefId, u32>) {
    let actors = &mut runner.sim.stage.actors;
    let mut children: Vec<Slot> = actors.children(parent).collect();
    children.sort_by_key(
        |&child| {
            if actors.is_added(child) { (NONE, NONE) } else { declared_place(actors, child) }
        },
    );
    actors.first_child.set(parent, NONE);
    for child in children {
        let stage = &mut runner.sim.stage;
        let (id, index) = declared_place(&stage.actors, child);
        if stage.actors.is_added(child) {
            stage.actors.attach(child, parent);
        } else if counts.get(&id).is_some_and(|&count| index >= count) {
            runner.release(child);
        } else {
            stage.actors.attach(child, parent);
            stage.note_declared(child);
        }
    }
}

/// Stops a subtree that is out of the tree from running or being found, and leaves the rest of its state as it is.
pub(super) fn set_aside(stage: &mut Stage, top: Slot) {
    for slot in stage.actors.subtree(top).collect::<Vec<Slot>>() {
        stage.actors.mark(slot, flag::ALIVE | flag::PRESENT | flag::RUNNING, false);
    }
}
