//! How long each actor lasts, and the path by which a record finds it again.

use crate::math::Vec2;
use crate::scene::Persistence;
use crate::source::Name;
use crate::world::simulation::Simulation;
use crate::world::stage::{NONE, ROOT, Slot, Stage, flag};

/// The actors that last so long, in tree order.
pub(super) fn actors_lasting(stage: &Stage, lasting: Persistence) -> Vec<Slot> {
    let (mut found, mut next) = (Vec::new(), Some(ROOT));
    // A prototype lends its `persistent` to heirs and copies, and does not travel itself.
    let is_pattern = |slot| !stage.is_present(slot) && !stage.actors.is(slot, flag::STARTED | flag::SPAWNED);
    while let Some(slot) = next {
        let own = own_lifetime(stage, slot).filter(|&own| own == Persistence::Scene || !is_pattern(slot));
        next = stage.actors.after(slot, ROOT);
        if own == Some(Persistence::Game) {
            let subtree: Vec<Slot> = stage.actors.subtree(slot).collect();
            next = subtree.last().and_then(|&last| stage.actors.after(last, ROOT));
            found.extend(subtree.into_iter().filter(|_| lasting == Persistence::Game));
        } else if lasting == Persistence::Scene && lifetime(stage, slot) == Some(lasting) {
            found.push(slot);
        }
    }
    found
}

/// How long an actor lasts: by its own `persistent`, or by that of the nearest above it which has one.
pub(super) fn lifetime(stage: &Stage, slot: Slot) -> Option<Persistence> {
    stage.actors.lineage(slot).find_map(|slot| own_lifetime(stage, slot))
}

/// Whether an actor is a traveller that only another scene declares.
pub fn is_from_other_scene(stage: &Stage, slot: Slot) -> bool {
    own_lifetime(stage, slot) == Some(Persistence::Game)
        && stage.scene.home_of(stage.actors.definition.get(slot)) != &*stage.scene.path
}

pub(super) fn own_lifetime(stage: &Stage, slot: Slot) -> Option<Persistence> {
    stage.shared_keys(slot).persistence()
}

/// Whether loading the scene would make this actor again.
pub(super) fn comes_with_scene(stage: &Stage, slot: Slot) -> bool {
    !stage.actors.is(slot, flag::SPAWNED) || placement_key(stage, slot).is_some()
}

/// The cell or object of a map that an actor stands for. A traveller belongs to no map.
fn placement_key(stage: &Stage, slot: Slot) -> Option<Name> {
    let key = stage.actors.placement.get(slot);
    (key != Name::default() && lifetime(stage, slot) != Some(Persistence::Game)).then_some(key)
}

/// An actor's path, but with a map's copies named for their places, as an edit may change their numbers.
/// An actor that has been moved has the path of its declaration.
pub(super) fn address(stage: &Stage, slot: Slot) -> String {
    if stage
        .actors
        .lineage(slot)
        .all(|slot| placement_key(stage, slot).is_none() && !stage.actors.declared_parent.differs(slot))
    {
        return stage.path(slot);
    }
    let (parent, name) = (stage.declared_parent(slot), &stage.definition(slot).word.text);
    let above = if parent == ROOT { String::new() } else { address(stage, parent) + "." };
    match (placement_key(stage, slot), stage.actors.copy.get(slot)) {
        (Some(key), _) => format!("{above}{name}@{:016x}", key.0),
        (None, NONE) => format!("{above}{name}"),
        (None, copy) => format!("{above}{name}#{copy}"),
    }
}

/// The point of the stage that `at` means: an actor by its name, path or tag, or `(x, y)`.
pub fn place_named(sim: &Simulation, at: &str) -> Option<Vec2> {
    let stage = &sim.stage;
    let plain = crate::source::fold(at);
    let number = |text: &str| text.trim_matches(['(', ')', ' ']).parse::<f64>().ok();
    if let Some(point) = plain.split_once(',').and_then(|(x, y)| Some(Vec2::new(number(x)?, number(y)?))) {
        return Some(point);
    }
    let (name, all) = (Name::new(at), || stage.actors.subtree(ROOT).skip(1));
    let named = stage.scene.resolve(crate::scene::STAGE, at).and_then(|id| stage.instance(id));
    let tagged = || all().find(|&slot| stage.has_tag(slot, name) && stage.is_present(slot));
    let by_path = || all().find(|&slot| Name::new(&stage.path(slot)) == name);
    let placed = stage.placed_as(name).and_then(|id| stage.actors.find(id));
    let slot = placed.or(named.filter(|&slot| stage.is_present(slot))).or_else(tagged);
    let place = |slot: Slot| match lifetime(stage, slot) {
        // A traveller's name means the place that this scene declares for it.
        Some(Persistence::Game) => stage.parent_transform(slot).point(stage.actors.home.get(slot)),
        _ => stage.world_position(slot),
    };
    slot.map(place).or_else(|| sim.maps.landmark(stage, name)).or_else(|| named.or_else(by_path).map(place))
}
