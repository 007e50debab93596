//! Makes the actors that maps place, and brings them up to date when a map is edited.
//!
//! Each cell or object has a key that does not depend on the rest of its map. What was made for each key is kept,
//! even after that actor is destroyed. A reload goes through the map again and matches by key: a known key keeps its
//! actor and applies only what has changed, a new one makes an actor, and one that is missing withdraws its actor.
//! So editing a level neither revives a collected coin nor puts an enemy back at its start.

mod cells;
mod order;
mod overrides;

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::math::Vec2;
use crate::scene::{DefId, Key, Level, MapOverride, Placement, Target};
use crate::script::{ActorId, Failure, MOST_NESTING};
use crate::source::{Name, NameMap};
use crate::world::runner::Runner;
use crate::world::stage::{NONE, ROOT, Slot, Stage};
use order::line_up;
use overrides::{apply_placement, remove_override};

/// What the maps have made.
#[derive(Clone, Default)]
pub struct Placements {
    made: Vec<Made>,
    /// How many maps in a chain have each been placed by the one before.
    depth: usize,
    /// Whether the next reload may bring back actors that are gone now, and with them their maps.
    may_return: bool,
}

/// An actor that a map has made. It stays listed when the actor is destroyed, so that it is not made again.
#[derive(Clone)]
struct Made {
    holder: ActorId,
    key: Name,
    actor: ActorId,
    /// Where the map put it, in the coordinates of its `x` and `y`.
    at: Vec2,
    overrides: Arc<[MapOverride]>,
    /// Whether the last reload took it off the map.
    is_withdrawn: bool,
}

/// What a map made before a reload, by its holder's slot and its key.
type Earlier = NameMap<Made>;

fn earlier_key(holder: ActorId, key: Name) -> Name {
    key.child(Name(u64::from(holder.slot) << 32 | u64::from(holder.generation)))
}

impl Placements {
    /// Says whether the next reload may bring back removed actors. While it may, their maps are not forgotten.
    pub fn set_may_return(&mut self, may_return: bool) {
        self.may_return = may_return;
    }

    /// Has every active map that has not done so make its actors.
    pub fn place_all(&mut self, runner: &mut Runner<'_>, top: Slot) {
        maps_under(&runner.sim.stage, top).into_iter().for_each(|slot| self.place_if_due(runner, slot));
    }

    /// A map that is spawned or activated makes its actors then.
    #[inline]
    pub fn place_if_due(&mut self, runner: &mut Runner<'_>, slot: Slot) {
        let (stage, maps) = (&runner.sim.stage, &mut runner.sim.maps);
        if stage.level(slot).is_none()
            || stage.is_off(slot)
            || maps.holders().contains(&stage.actors.id(slot))
        {
            return;
        }
        if !self.may_return && maps.forget_gone_holders(stage) {
            self.made.retain(|made| stage.actors.find(made.holder).is_some());
        }
        self.place(runner, slot, &mut Earlier::default());
    }

    /// Makes the actors of one map, or brings those in `earlier` up to date.
    #[cold]
    fn place(&mut self, runner: &mut Runner<'_>, holder: Slot, earlier: &mut Earlier) {
        /// Every question about tiles goes through them all.
        const MOST_HOLDERS: usize = 1024;
        let (scene, id) = (runner.sim.stage.scene.clone(), runner.sim.stage.actors.id(holder));
        let Some(level) = scene.maps.of(runner.sim.stage.actors.definition.get(holder)) else { return };
        if self.depth >= MOST_NESTING || runner.sim.maps.holders().len() >= MOST_HOLDERS {
            let message = format!(
                "this passes the limit of {MOST_HOLDERS} maps at once, or of {MOST_NESTING} inside one another"
            );
            let failure = Failure::new(message, "look for maps that place one another");
            return runner.sim.effects.report(failure.at(level.span));
        }
        runner.sim.maps.add_holder(id);
        let placements = runner.sim.maps.placements(id, level);
        self.make(runner, holder, level, &placements, earlier);
    }

    /// Makes some of the actors of a map, or brings those in `earlier` up to date.
    fn make(
        &mut self,
        runner: &mut Runner<'_>,
        holder: Slot,
        level: &Level,
        placements: &[Placement],
        earlier: &mut Earlier,
    ) {
        let (scene, id) = (runner.sim.stage.scene.clone(), runner.sim.stage.actors.id(holder));
        let spent = runner.sim.budget.suspend_run();
        runner.sim.budget.begin_run();
        for key in [Key::Position, Key::Scale, Key::Rotation, Key::Flip, Key::Anchor] {
            if let Err(failure) = runner.evaluator().compute_pending(holder, Target::Key(key)) {
                runner.sim.effects.report(failure);
            }
        }
        // All are there before any is given its values, which may name the others.
        let matched = match_actors(runner, holder, level, placements, earlier);
        for (placement, slot, before) in &matched {
            let Some(slot) = runner.sim.stage.actors.find(*slot) else {
                self.made.extend(before.clone());
                continue;
            };
            runner.sim.budget.begin_run();
            let at = apply_placement(runner, holder, level, placement, slot, before.as_ref());
            let (key, actor, overrides) =
                (placement.key, runner.sim.stage.actors.id(slot), placement.overrides.clone());
            self.made.push(Made { holder: id, key, actor, at, overrides, is_withdrawn: false });
        }
        self.depth += 1;
        for (placement, actor, _) in
            matched.iter().filter(|(placement, _, before)| before.is_none() && !placement.is_original)
        {
            // While a scene begins, all actors start together, in tree order.
            if runner.sim.stage.is_present(ROOT) {
                runner.sim.stage.refresh(&mut runner.sim.budget, actor.slot);
                runner.evaluator().compute_subtree(actor.slot);
            }
            let inner = placement.prototype..scene.definition(placement.prototype).end;
            if scene.maps.iter().any(|(other, _)| inner.contains(&other)) {
                self.place_all(runner, actor.slot);
            }
        }
        self.depth -= 1;
        runner.sim.budget.resume_run(spent);
        line_up(
            &mut runner.sim.stage,
            holder,
            matched.iter().filter(|(placement, ..)| !placement.is_original).map(|(_, actor, _)| *actor),
        );
    }

    /// After a reload: new cells and objects make their actors, and changed ones change them. Gives the actors
    /// whose cells are gone for the first time, which the next reload may bring back.
    pub fn place_again(&mut self, runner: &mut Runner<'_>) -> Vec<Slot> {
        runner.sim.maps.follow_edit(&runner.sim.stage);
        let made = std::mem::take(&mut self.made);
        let order: Vec<Name> = made.iter().map(|made| earlier_key(made.holder, made.key)).collect();
        let mut earlier: Earlier = order.iter().copied().zip(made).collect();
        runner.sim.stage.clear_map_names();
        for holder in runner.sim.maps.take_holders() {
            if let Some(slot) =
                runner.sim.stage.actors.find(holder).filter(|_| !runner.sim.maps.holders().contains(&holder))
            {
                self.place(runner, slot, &mut earlier);
            }
        }
        // A map that the last reload removed may be back.
        for slot in maps_under(&runner.sim.stage, ROOT) {
            if runner.sim.stage.is_present(slot)
                && !runner.sim.maps.holders().contains(&runner.sim.stage.actors.id(slot))
            {
                self.place(runner, slot, &mut earlier);
            }
        }
        let mut withdrawn = Vec::new();
        for made in order.iter().filter_map(|key| earlier.remove(key)) {
            match runner.sim.stage.actors.find(made.actor) {
                Some(slot) if runner.sim.stage.actors.copy.get(slot) == NONE => {
                    if !self.made.iter().any(|other| other.actor == made.actor) {
                        made.overrides.iter().for_each(|given| remove_override(runner, slot, given.target));
                        runner.sim.stage.actors.overrides.at_mut(slot).clear();
                    }
                    continue;
                }
                Some(slot) if made.is_withdrawn => {
                    runner.sim.stage.actors.detach(slot);
                    runner.release(slot);
                }
                Some(slot) => withdrawn.push(slot),
                None => {}
            }
            if !made.is_withdrawn {
                self.made.push(Made { is_withdrawn: true, ..made });
            }
        }
        withdrawn
    }
}

fn maps_under(stage: &Stage, top: Slot) -> Vec<Slot> {
    if stage.scene.maps.is_empty() {
        return Vec::new();
    }
    stage.actors.subtree(top).filter(|&slot| stage.level(slot).is_some()).collect()
}

/// The actor for each placement, with what was known of it before a reload.
fn match_actors<'l>(
    runner: &mut Runner<'_>,
    holder: Slot,
    level: &Level,
    placements: &'l [Placement],
    earlier: &mut Earlier,
) -> Vec<(&'l Placement, ActorId, Option<Made>)> {
    let (id, mut matched) = (runner.sim.stage.actors.id(holder), Vec::with_capacity(placements.len()));
    let mut parents = BTreeMap::<DefId, Slot>::new();
    for placement in placements {
        let original = runner.sim.stage.instance(placement.prototype).filter(|_| placement.is_original);
        let key = earlier_key(id, placement.key);
        // An edit may have turned the one that went there itself into a prototype, or the other way round.
        let actors = &runner.sim.stage.actors;
        let is_copy = |made: &Made| actors.find(made.actor).map(|slot| actors.copy.get(slot) != NONE);
        let fits = earlier.get(&key).is_some_and(|made| is_copy(made) != Some(placement.is_original));
        let before = if fits { earlier.remove(&key) } else { None };
        let actor = match (&before, original) {
            (Some(before), _) => before.actor,
            (None, Some(original)) => runner.sim.stage.actors.id(original),
            (None, None) if placement.is_original => continue,
            (None, None) => {
                let prototype = placement.prototype;
                let parent = *parents
                    .entry(prototype)
                    .or_insert_with(|| runner.sim.stage.sibling_parent(prototype, holder));
                if let Err(failure) = runner.sim.stage.check_actor_limits(parent, 1) {
                    runner.sim.effects.report(failure.at(level.span));
                    break;
                }
                let slot = runner.spawner().make_copy(prototype, parent, None);
                runner.sim.stage.actors.placement.set(slot, placement.key);
                runner.spawner().populate(slot);
                runner.sim.stage.actors.id(slot)
            }
        };
        for &name in &placement.names {
            runner.sim.stage.add_map_name(name, actor);
        }
        matched.push((placement, actor, before));
    }
    matched
}
