//! Gives an actor that a map has made its place, and the values of its object or its line of the legend.

use std::cell::Cell;

use super::Made;
use crate::math::{Affine, Vec2};
use crate::scene::{Key, Level, MapOverride, Placement, Target};
use crate::source::Name;
use crate::world::eval::Scope;
use crate::world::runner::Runner;
use crate::world::stage::{Slot, Stage, flag};

/// Gives an actor those of the map's values that it does not have yet, and says where the map puts it.
pub(super) fn apply_placement(
    runner: &mut Runner<'_>,
    holder: Slot,
    level: &Level,
    placement: &Placement,
    slot: Slot,
    before: Option<&Made>,
) -> Vec2 {
    let old = before.map_or(&[][..], |before| &before.overrides);
    let is_among = |list: &[MapOverride], given: &MapOverride| {
        list.iter().any(|other| (other.target, other.fingerprint) == (given.target, given.fingerprint))
    };
    for given in old.iter().filter(|given| !is_among(&placement.overrides, given)) {
        remove_override(runner, slot, given.target);
    }
    let (offsets, overrides): (Vec<_>, Vec<_>) =
        placement.overrides.iter().partition(|given| given.target.overlaps(Target::Key(Key::Position)));
    for given in overrides.into_iter().filter(|given| !is_among(old, given)) {
        apply_override(runner, slot, given);
    }
    let live = runner.sim.stage.actors.position.get(slot);
    let mut at = position_on_map(runner, holder, level, placement, slot);
    runner.sim.stage.actors.position.set(slot, at);
    // `lift(y = y + 8)` starts from the cell.
    offsets.into_iter().for_each(|given| apply_override(runner, slot, given));
    at = runner.sim.stage.actors.position.get(slot);
    let position = before.map_or(at, |before| live + (at - before.at));
    runner.sim.stage.actors.position.set(slot, if position.is_finite() { position } else { live });
    if placement.is_original {
        runner.sim.stage.actors.home.set(slot, at);
    }
    let stage = &mut runner.sim.stage;
    let on_stage = |origin| (stage.transform(holder) * stage.map_origin(holder, level)).point(origin);
    let parallax_origin = placement.parallax_origin.map(on_stage);
    stage.actors.parallax_origin.set(slot, parallax_origin);
    note_override(stage, slot, Target::Key(Key::Position));
    at
}

fn apply_override(runner: &mut Runner<'_>, slot: Slot, given: &MapOverride) {
    let name = match given.target {
        Target::Key(key) => Name::exact(key.name()),
        Target::Var(name) | Target::Wear(name) => name,
    };
    if let Some(worn) = &given.slot {
        runner.sim.make_slot(slot, worn.name, &worn.text);
    }
    let (rng, span) = (Cell::new(runner.sim.stage.key_stream(slot, name.child(name))), given.value.span);
    let outcome = runner
        .evaluator()
        .eval(&given.value, &Scope { rng: Some(&rng), ..Scope::of(slot) })
        .and_then(|value| runner.evaluator().write(slot, given.target, value, span));
    match outcome {
        Ok(()) => note_override(&mut runner.sim.stage, slot, given.target),
        Err(failure) => runner.sim.effects.report(failure.at(span)),
    }
}

fn note_override(stage: &mut Stage, slot: Slot, target: Target) {
    let overrides = stage.actors.overrides.at_mut(slot);
    if !overrides.contains(&target) {
        overrides.reserve_exact(1);
        overrides.push(target);
    }
}

/// Lets a key or var be what the prototype says again.
pub(super) fn remove_override(runner: &mut Runner<'_>, slot: Slot, target: Target) {
    if target.overlaps(Target::Key(Key::Position)) {
        return;
    }
    runner.sim.stage.actors.overrides.at_mut(slot).retain(|given| *given != target);
    match target {
        Target::Key(key) => runner.sim.unset_key(slot, key),
        // The var may have gone with the property.
        Target::Var(_) | Target::Wear(_) => {
            _ = runner.evaluator().write(slot, target, Default::default(), Default::default())
        }
    }
    let scene = runner.sim.stage.scene.clone();
    for binding in
        scene.definition(runner.sim.stage.actors.definition.get(slot)).bindings().map(|id| scene.binding(id))
    {
        if binding.target.overlaps(target) {
            runner.evaluator().compute_or_report(slot, binding);
        }
    }
}

/// The `x` and `y` that put an actor on its cell or object, with the map at its declared place.
fn position_on_map(
    runner: &mut Runner<'_>,
    holder: Slot,
    level: &Level,
    placement: &Placement,
    slot: Slot,
) -> Vec2 {
    let (stage, actors) = (&runner.sim.stage, &runner.sim.stage.actors);
    let origin = if actors.is(holder, flag::SPAWNED) { &*actors.position } else { &actors.home };
    let to_holder = stage.map_origin(holder, level);
    let to_parent = Affine { origin: origin.get(holder), ..stage.local_transform(holder) } * to_holder;
    let parent = actors.parent.get(slot);
    let mut point = if parent == holder {
        to_holder.point(placement.centre)
    } else if parent == actors.parent.get(holder) {
        to_parent.point(placement.centre)
    } else {
        stage.to_parent(slot, stage.parent_transform(holder).point(to_parent.point(placement.centre)))
    };
    if placement.fills_box && !runner.sim.stage.look(slot).is_centred() {
        _ = runner.evaluator().compute_pending(slot, Target::Key(Key::Size));
        point -= runner.sim.stage.local_transform(slot).vector(runner.sim.stage.extent(slot).centre());
    }
    if point.is_finite() { point } else { Vec2::ZERO }
}
