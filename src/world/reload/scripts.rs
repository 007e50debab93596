//! What an edit does to an actor's script and to its handlers that are under way.
//!
//! Nearly all are unchanged, and their frames move to the new code by an offset. A changed one goes on from the step
//! that it had reached. Two kinds begin again instead: one that had finished, and one that moves its actor along a
//! path, since the rest of a new path from the middle of an old one would leave the actor where no fresh load has it.

use std::rc::Rc;
use std::sync::Arc;

use super::Merge;
use crate::scene::{DefId, Scene};
use crate::script::{ActorId, NodeId};
use crate::source::Name;
use crate::world::persistence::is_from_other_scene;
use crate::world::runner::{AssignedScript, Runner, ScriptEdit};
use crate::world::stage::{Slot, flag};

/// What is still to do for the scripts of one actor.
pub struct ChangedScripts {
    actor: ActorId,
    edit: Rc<ScriptEdit>,
    /// Its definition in the old scene.
    was: DefId,
    main: Main,
    has_changed_handlers: bool,
}

/// What becomes of an actor's script.
enum Main {
    Unchanged,
    /// From its old node to its new one.
    GoesOn([NodeId; 2]),
    /// It is the actor's own, unless `run` had given it another.
    BeginsAgain {
        assigned: Option<AssignedScript>,
        goes_home: bool,
    },
}

fn root_of_script(scene: &Scene, id: DefId) -> Option<NodeId> {
    scene.definition(id).script.map(|unit| scene.code.unit(unit).root())
}

fn handler_unit(scene: &Scene, id: DefId, handler: Name) -> Option<&crate::script::Unit> {
    scene.handlers_of(id).find(|own| own.id == handler).map(|own| scene.code.unit(own.unit))
}

impl Merge {
    /// Moves the scripts that are unchanged to the new code, and tells what to do with the rest.
    pub(super) fn sort_scripts(&self, runner: &mut Runner<'_>) -> Vec<ChangedScripts> {
        // The actors come from at most two scenes: the last, and the one from which some have been set aside.
        let mut edits: Vec<Rc<ScriptEdit>> = Vec::new();
        let mut changed = Vec::new();
        for &(slot, ref old, was) in &self.kept {
            let (id, find) = (runner.sim.stage.actors.definition.get(slot), |node| self.node(old, node));
            let is_unchanged = |handler: Name| {
                let fingerprint = |scene, id| handler_unit(scene, id, handler).map(|unit| unit.fingerprint);
                fingerprint(old, was) == fingerprint(&self.new, id)
            };
            let has_changed_handlers = !runner.scripts.relink_handlers(slot, &is_unchanged, &find);
            let is_same = old.script_fingerprint(was) == self.new.script_fingerprint(id);
            let is_relinked = is_same && runner.scripts.relink_script(slot, &find);
            if is_relinked && !has_changed_handlers {
                continue;
            }
            let at = edits.iter().position(|edit| Arc::ptr_eq(&edit.old, old)).unwrap_or_else(|| {
                edits.push(Rc::new(ScriptEdit::new(old.clone(), self.new.clone())));
                edits.len() - 1
            });
            let edit = edits[at].clone();
            let main = if is_relinked { Main::Unchanged } else { changed_script(runner, &edit, slot, was) };
            if let Main::BeginsAgain { .. } = main {
                runner.scripts.stop_script(slot);
            }
            changed.push(ChangedScripts {
                actor: runner.sim.stage.actors.id(slot),
                edit,
                was,
                main,
                has_changed_handlers,
            });
        }
        changed
    }
}

fn changed_script(runner: &Runner<'_>, edit: &ScriptEdit, slot: Slot, was: DefId) -> Main {
    let own = [
        root_of_script(&edit.old, was),
        root_of_script(&edit.new, runner.sim.stage.actors.definition.get(slot)),
    ];
    let own_again = |goes_home| Main::BeginsAgain { assigned: None, goes_home };
    if edit.changes_motion(own) {
        return own_again(true);
    }
    let Some(given) = runner.scripts.assigned_node(slot, &edit.old) else {
        return match own {
            [Some(old), Some(new)] if runner.scripts.has_script(slot) => Main::GoesOn([old, new]),
            _ if edit.changes_steps(own) => own_again(false),
            _ => Main::Unchanged,
        };
    };
    // The actor's own script had finished, unless what runs is written inside it.
    let is_inside_own = own[0] == Some(edit.old.code.unit_of(given).root());
    match edit.assigned_again(given) {
        _ if !is_inside_own && own[1].is_some() && edit.changes_text(own) => own_again(false),
        new if edit.changes_motion([Some(given), new]) => {
            let assigned = runner.scripts.assigned(slot, &edit.old).zip(new);
            Main::BeginsAgain {
                assigned: assigned.map(|(it, new)| it.moved_to(&edit.new.code, new)),
                goes_home: true,
            }
        }
        Some(new) => Main::GoesOn([given, new]),
        None => own_again(false),
    }
}

impl ChangedScripts {
    /// Gives the scripts that go on their new frames. This works out expressions, but runs no step.
    pub(super) fn carry_over(&self, runner: &mut Runner<'_>) {
        let Some(slot) = runner.sim.stage.actors.find(self.actor) else { return };
        let (edit, id) = (&*self.edit, runner.sim.stage.actors.definition.get(slot));
        if let Main::GoesOn(roots) = self.main {
            runner.continue_script(edit, slot, roots);
        }
        if self.has_changed_handlers {
            runner.continue_handlers(edit, slot, &|handler| {
                Some([
                    handler_unit(&edit.old, self.was, handler)?.root(),
                    handler_unit(&edit.new, id, handler)?.root(),
                ])
            });
        }
    }

    /// Begins the steps and the scripts that have changed. A spawned copy, and a traveller that has no place in this
    /// scene, always stay where they stand.
    pub(super) fn begin(self, runner: &mut Runner<'_>) {
        let stage = &mut runner.sim.stage;
        let Some(slot) = stage.actors.find(self.actor).filter(|&slot| stage.actors.is(slot, flag::ALIVE))
        else {
            return;
        };
        if let Main::BeginsAgain { assigned, goes_home } = self.main {
            if goes_home && !stage.actors.is(slot, flag::SPAWNED) && !is_from_other_scene(stage, slot) {
                stage.actors.position.set(slot, stage.actors.home.get(slot));
            }
            if stage.actors.is(slot, flag::STARTED) || assigned.is_some() {
                runner.begin_again(slot, assigned);
            }
        }
        runner.catch_up(slot);
    }
}
