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
        Op::Match(cases) if !cases.tests.iter().any(|test| test.any(&is_unsteady)) => {
            let chosen = cases.tests.iter().position(|test| world.holds_for(slot, test).unwrap_or(true));
            let branch = cases.branches.get(chosen.unwrap_or(cases.tests.len()));
            branch.is_none_or(|&branch| would_do_nothing(world, scene, slot, branch))
        }
        Op::Block(block) => would_do_nothing(world, scene, slot, block.body),
        Op::Let(_) => true,
        Op::Sequence(members) | Op::Together(members) => {
            for &member in members {
                if would_return(world, scene, slot, member) {
                    return true;
                }
                if !would_do_nothing(world, scene, slot, member) {
                    return false;
                }
            }
            true
        }
        _ => false,
    }
}

/// Whether a step is a guard such as `if(not visible, return)` that holds now.
fn would_return(world: &mut World, scene: &Scene, slot: Slot, node: NodeId) -> bool {
    let Op::If(condition, then, _) = &scene.code.node(node).op else { return false };
    matches!(scene.code.node(*then).op, Op::Return)
        && !condition.any(&is_unsteady)
        && world.holds_for(slot, condition).unwrap_or(false)
}

/// Whether a part of an expression reads more than vars and keys. Such a one may draw a random number, or flicker as
/// `on_floor` does, so its condition is not evaluated.
fn is_unsteady(part: &Expr) -> bool {
    let names_an_actor = |special| matches!(special, Special::Own | Special::Parent | Special::Stage);
    match &part.form {
        Form::Special(special) => !names_an_actor(*special),
        Form::Field(_, field) => field.special.is_some_and(|special| !names_an_actor(special)),
        Form::Query(query, _) => !matches!(query, Query::Saved | Query::Peek),
        Form::Parameter(_) | Form::Event(_) => true,
        _ => false,
    }
}
