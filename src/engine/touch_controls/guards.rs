//! Tells whether a handler would do anything if its event came now.

use crate::scene::Scene;
use crate::script::{Expr, Form, NodeId, Op, Query, Special};
use crate::world::{Slot, World};

/// Whether all of a script is behind an `if` that is closed now, as in `on press(quit) = if(visible, save)`.
pub fn would_do_nothing(world: &mut World, scene: &Scene, slot: Slot, node: NodeId) -> bool {
    match &scene.code.node(node).op {
        Op::If(condition, then, otherwise) if is_steady(condition) => {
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

/// Whether an expression reads only vars and keys. Evaluating such a one draws no random number, and it does not
/// flicker as `on_floor` does.
fn is_steady(expr: &Expr) -> bool {
    let names_an_actor = |special| matches!(special, Special::Own | Special::Parent | Special::Stage);
    let is_itself = match &expr.form {
        Form::Special(special) => names_an_actor(*special),
        Form::Field(_, field) => field.special.is_none_or(names_an_actor),
        Form::Query(query, _) => *query == Query::Saved,
        Form::Parameter(_) | Form::Event(_) => false,
        _ => true,
    };
    is_itself && parts(expr).into_iter().all(is_steady)
}

/// The expressions directly inside one, but for the arguments of an event.
pub fn parts(expr: &Expr) -> Vec<&Expr> {
    match &expr.form {
        Form::Var(_, inner) | Form::Worn(inner, ..) => Vec::from_iter(inner.as_deref()),
        Form::Field(inner, _) | Form::Unary(_, inner) => vec![inner],
        Form::Index(pair) | Form::Binary(_, pair) => pair.iter().collect(),
        Form::If(three) => three.iter().collect(),
        Form::Tuple(all) | Form::List(all) | Form::Text(all) | Form::Pure(_, all) | Form::Query(_, all) => {
            all.iter().collect()
        }
        Form::Constant(_)
        | Form::Invalid
        | Form::Parameter(_)
        | Form::Global(_)
        | Form::Actor(_)
        | Form::Key(_)
        | Form::Special(_)
        | Form::Event(_) => Vec::new(),
    }
}
