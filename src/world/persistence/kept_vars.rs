//! Ties the globals of `[vars.kept]` to what is [kept](crate::world::kept::Kept) for the player.
//!
//! Scripts change a kept var as they do any global. Between two ticks, each one that differs from what it was when last
//! looked at is written among the kept values. One that still has its declared value is left out, so that a new default
//! reaches the players who never chose.

use super::record::{to_json, value_of};
use crate::scene::GlobalKind;

use crate::source::{Name, Span};
use crate::syntax::Word;
use crate::world::eval::Variables;
use crate::world::simulation::Simulation;

const SECTION: &str = "vars";

/// Gives the kept vars the values that they had. Actors do not outlast their scene, and are `none`.
pub fn restore_kept_vars(sim: &Simulation, variables: &mut Variables) {
    for (name, json) in sim.kept.section(SECTION) {
        if let Some(value) = value_of(&sim.stage, json, &|_| None) {
            variables.restore_global(
                &sim.stage.scene,
                Word::new(name, Span::default()),
                GlobalKind::Kept,
                value,
            );
        }
    }
}

/// Writes the kept vars that have changed among the kept values.
pub fn keep_changed_vars(sim: &mut Simulation, variables: &mut Variables) {
    let scene = &sim.stage.scene;
    for (place, global) in variables.globals_mut().iter_mut().enumerate() {
        if global.kind != GlobalKind::Kept
            || global.last_kept.as_ref().is_some_and(|last| last.is_identical(&global.value))
        {
            continue;
        }
        let declared =
            scene.globals.get(place).and_then(|(_, binding)| scene.binding(*binding).expr.as_constant());
        let is_new = global.last_kept.replace(global.value.clone()).is_none();
        // The name may have been stored in other letter case.
        let stored =
            sim.kept.section(SECTION).map(|(name, _)| name).find(|name| Name::new(name) == global.word.name);
        let name = stored.cloned().unwrap_or_else(|| global.word.text.to_string());
        if is_new && declared.is_some_and(|declared| declared.is_identical(&global.value)) {
            // An edit may have given it a new declared value.
            sim.kept.remove(SECTION, &name);
        } else {
            sim.kept.set(SECTION, &name, to_json(&sim.stage, &global.value));
        }
    }
}
