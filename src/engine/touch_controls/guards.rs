//! Tells whether a handler would do anything if its event came now.

use crate::scene::Scene;
use crate::script::{Expr, Form, NodeId, Op, Query, Special};
use crate::world::{Slot, World};

/// Whether all of a script is behind an `if` that is closed now, as in `on press(quit) = if(visible, save)`.
pub fn would_do_nothing(world: &mut World, scene: &Scene, slot: Slot, node: NodeId) -> bool {
    match &scene.code.node(node).op {
        Op::If(condition, then, otherwise) if !condition.any(&is_unsteady) => {
            let Ok(holds) = world.holds_for(slot, condition) else { return false };
            let branch = if holds { Some(*then) } else { *otherwise };
            branch.is_none_or(|branch| would_do_nothing(world, scene, slot, branch))
        }
        Op::Sequence(members) | Op::Together(members) => {
            members.iter().all(|&member| would_do_nothing(world, scene, slot, member))
        }
        _ => false,
    }
}

/// Whether a part of an expression reads more than vars and keys. Such a one may draw a random number, or flicker as
/// `on_floor` does, so its condition is not evaluated.
fn is_unsteady(part: &Expr) -> bool {
    let names_an_actor = |special| matches!(special, Special::Own | Special::Parent | Special::Stage);
    match &part.form {
        Form::Special(special) => !names_an_actor(*special),
        Form::Field(_, field) => field.special.is_some_and(|special| !names_an_actor(special)),
        Form::Query(query, _) => *query != Query::Saved,
        Form::Parameter(_) | Form::Event(_) => true,
        _ => false,
    }
}
