//! Carries a running game over to an edited scene: what the edit touched changes, and the rest goes on.
//!
//! The merge compares the old scene with the new one, never the scene with the live values. Actors are matched by
//! path, and each line by its fingerprint. A line whose fingerprint is the same leaves the live value alone, however
//! far play has taken it; a changed line is applied as if the actor had just been made. `scripts` has the rule
//! for the scripts that are under way.
//!
//! The order matters. Every actor first gets its new definition, then its vars are moved to their new places, and
//! only then is any expression evaluated, since an expression may read any actor. New actors are made after that,
//! and the steps that have changed begin last.
//!
//! An editor may save a file half written. So what a reload removes is set aside whole rather than freed, and comes
//! back as it was if the very next reload declares it again.

mod actor;
mod scripts;
mod tree;

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use crate::scene::{DefId, STAGE, Scene};
use crate::script::{ActorId, NodeId};
use crate::source::{Name, NameMap};
use crate::world::eval::Global;
use crate::world::placement::Placements;
use crate::world::runner::Runner;
use crate::world::stage::{ROOT, Slot};
use crate::world::triggers::Triggers;
use tree::{Family, set_aside};

/// What the last reload removed, kept in case the next brings it back.
#[derive(Clone, Default)]
pub struct Removed {
    /// The scene that they belong to.
    scene: Option<Arc<Scene>>,
    /// The top of each subtree, and its parent.
    actors: Vec<(Slot, ActorId)>,
    globals: Vec<Global>,
    /// Those whose cells or objects went. Unlike the others, they have the present scene's definitions.
    off_maps: Vec<(Slot, ActorId)>,
}

/// One reload, while it is applied.
struct Merge {
    new: Arc<Scene>,
    /// The first node of each of the new scene's units, by its fingerprint alone and by that with its place.
    units: NameMap<NodeId>,
    /// The actors that the last reload removed, by their parent, and the scene that they belong to.
    returning: HashMap<ActorId, Vec<Slot>>,
    removed_scene: Arc<Scene>,
    /// The actors that go on, each with the scene and definition that it had.
    kept: Vec<(Slot, Arc<Scene>, DefId)>,
    /// Those whose new children are made once all others have their new definitions.
    parents: Vec<Family>,
    removed: Vec<(Slot, ActorId)>,
}

impl Merge {
    fn new(new: Arc<Scene>, old: &Arc<Scene>, removed: &Removed) -> Self {
        let units = &new.code.units;
        let by_fingerprint = units.iter().map(|unit| (Name(unit.fingerprint), unit.nodes.start));
        let by_place = units.iter().map(|unit| (unit.place.child(Name(unit.fingerprint)), unit.nodes.start));
        let mut returning: HashMap<ActorId, Vec<Slot>> = HashMap::new();
        for &(slot, parent) in &removed.actors {
            returning.entry(parent).or_default().push(slot);
        }
        Self {
            units: by_fingerprint.chain(by_place).collect(),
            removed_scene: removed.scene.clone().unwrap_or_else(|| old.clone()),
            returning,
            new,
            kept: Vec::new(),
            parents: Vec::new(),
            removed: Vec::new(),
        }
    }

    /// Where a node of an old scene is in the new one, if its script has not changed.
    fn node(&self, old: &Scene, node: NodeId) -> Option<NodeId> {
        let unit = old.code.unit_of(node);
        let first = self
            .units
            .get(&unit.place.child(Name(unit.fingerprint)))
            .or_else(|| self.units.get(&Name(unit.fingerprint)))?;
        let is_as_long = self.new.code.unit_of(*first).nodes.len() == unit.nodes.len();
        is_as_long.then(|| first + (node - unit.nodes.start))
    }
}

/// Gives the world's parts an edited scene, and gives back the old one.
fn replace_scene(runner: &mut Runner<'_>, new: &Arc<Scene>) -> Arc<Scene> {
    let old = runner.sim.stage.replace_scene(new.clone());
    if new.rate != old.rate {
        runner.scripts.rescale(new.rate / old.rate);
    }
    runner.sim.effects.forget_reports();
    runner.sim.budget.begin_tick();
    old
}

impl Removed {
    /// Goes on under a new scene, and becomes what this reload removes. New actors have not started yet.
    pub fn merge(
        &mut self,
        runner: &mut Runner<'_>,
        triggers: &mut Triggers,
        placements: &mut Placements,
        new: Arc<Scene>,
    ) {
        let old = replace_scene(runner, &new);
        let earlier = std::mem::take(self);
        for &(slot, parent) in &earlier.off_maps {
            match runner.sim.stage.actors.find(parent) {
                Some(parent) => runner.sim.stage.actors.attach(slot, parent),
                None => runner.release(slot),
            }
        }

        let mut merge = Merge::new(new, &old, &earlier);
        merge.redefine(runner, ROOT, &old, STAGE);
        let not_returning: BTreeSet<Slot> = merge.returning.values().flatten().copied().collect();
        not_returning.into_iter().for_each(|slot| runner.release(slot));
        let globals =
            runner.variables.merge_globals(&runner.sim.stage, &old, &merge.removed_scene, earlier.globals);
        merge.merge_actors(runner, triggers);
        let scripts = merge.sort_scripts(runner);
        for family in &merge.parents {
            merge.complete_family(runner, family);
        }

        let stage = &mut runner.sim.stage;
        stage.forget_copy_numbers(&old);
        stage.find_moved_actors();
        stage.recount_weight();
        stage.note_tree_change();
        stage.refresh(&mut runner.sim.budget, ROOT);
        runner.evaluator().compute_globals();
        runner.spawner().start_lists(ROOT);
        runner.evaluator().compute_subtree(ROOT);
        scripts.iter().for_each(|changed| changed.carry_over(runner));

        let has_removed = !merge.removed.is_empty() || !globals.is_empty();
        *self =
            Self { scene: has_removed.then_some(old), actors: merge.removed, globals, off_maps: Vec::new() };
        self.merge_maps(runner, placements);
        runner.sim.resolve_all_keys();
        scripts.into_iter().for_each(|changed| changed.begin(runner));
    }

    /// Brings the maps' actors up to date, and sets aside those whose cells are gone.
    fn merge_maps(&mut self, runner: &mut Runner<'_>, placements: &mut Placements) {
        placements.set_may_return(!self.actors.is_empty());
        for slot in placements.place_again(runner) {
            let stage = &mut runner.sim.stage;
            self.off_maps.push((slot, stage.actors.id(stage.actors.parent.get(slot))));
            stage.actors.detach(slot);
            set_aside(stage, slot);
            stage.note_tree_change();
        }
        placements.set_may_return(!self.actors.is_empty() || !self.off_maps.is_empty());
    }
}
