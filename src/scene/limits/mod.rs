//! The limits on a scene's size, worked out without expanding it.

mod parts;
mod steps;

pub use parts::first_too_many;
pub use steps::steps_at_first;

use super::sections::fold;
use super::{Key, STAGE, Scene, Target};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::script::{Failure, Kind, Value};
use crate::source::NameMap;

/// The most actors beside the stage.
pub const MOST_ACTORS: usize = crate::math::limit(1_000_000);
/// The most vars, computed keys and handlers among all actors.
pub const MOST_VALUES: usize = crate::math::limit(10_000_000);
/// The most of those for one actor, which finds a var by going through them.
const MOST_PER_ACTOR: usize = 2000;
/// The longest side of the stage, in pixels.
pub const MOST_STAGE_SIDE: f64 = 8192.0;

/// The failure for passing [`MOST_ACTORS`] or, if there are no more than that, [`MOST_VALUES`].
pub fn too_many_actors(actors: usize) -> Failure {
    let message = match actors > MOST_ACTORS {
        true => "this makes more than the limit of 1,000,000 actors",
        false => "these actors would hold more than the limit of 10,000,000 vars, expressions and handlers",
    };
    Failure::new(
        message,
        "counts multiply down the tree; make fewer, and `destroy` spawned ones that are done",
    )
}

/// `known` has the globals whose start values are constant. Gives whether the scene is small enough to check further.
pub fn check(scene: &Scene, known: &NameMap<Value>, problems: &mut Diagnostics) -> bool {
    check_stage(scene, known, problems);
    if let Some(definition) = scene.definitions.iter().find(|definition| definition.weight() > MOST_PER_ACTOR)
    {
        let message = "this actor is over the limit of 2,000 vars, expressions and handlers";
        problems.push(Diagnostic::error(definition.word.span, message).help("keep many values in a list"));
        return false;
    }
    // How many actors each definition gives. Floats cannot overflow here in a way that matters.
    let mut copies = vec![1.0_f64; scene.definitions.len()];
    let (mut actors, mut values) = (0.0, 0.0);
    for (id, definition) in scene.definitions.iter().enumerate().skip(1) {
        let count = definition.count.map(|count| &scene.binding(count).expr);
        let own = count
            .and_then(|count| fold(count, known)?.ok()?.as_number())
            .map_or(1.0, |count| count.floor().max(0.0));
        copies[id] = own * copies[definition.parent as usize];
        actors += copies[id];
        values += copies[id] * definition.weight() as f64;
        if actors > MOST_ACTORS as f64 || values > MOST_VALUES as f64 {
            let span = count.map_or(definition.word.span, |count| count.span);
            problems.push(too_many_actors(actors as usize).at(span).into_diagnostic());
            return false;
        }
    }
    if let Err(failure) = steps::check(scene, &copies) {
        problems.push(failure.into_diagnostic());
    }
    true
}

fn check_stage(scene: &Scene, known: &NameMap<Value>, problems: &mut Diagnostics) {
    let bindings = scene.definition(STAGE).bindings().map(|id| scene.binding(id));
    for binding in bindings.filter(|binding| binding.target.overlaps(Target::Key(Key::Size))) {
        let size =
            fold(&binding.expr, known).and_then(|size| Kind::Pair.coerce(size.ok()?).ok()?.as_vector());
        if size.is_some_and(|size| size.x.min(size.y) < 1.0 || size.x.max(size.y) > MOST_STAGE_SIDE) {
            let message = "the stage's sides must be from 1 up to the limit of 8,192 pixels";
            problems.push(
                Diagnostic::error(binding.expr.span, message)
                    .help("a level may be larger than the stage, which is what the window shows"),
            );
        }
    }
}
