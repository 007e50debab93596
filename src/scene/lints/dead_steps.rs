//! Steps that never get their turn, and loops that never let time pass.

use super::survey::{Survey, Visit, at_fault_for_all};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::script::{EventKind, Expr, Form, Length, NodeId, Op, Query, Special};
use crate::source::Span;

/// A message and its help.
type Fault = (&'static str, &'static str);

pub fn check(survey: &Survey<'_>, problems: &mut Diagnostics) {
    let scene = survey.scene;
    // A named script may be cut short for one caller, and run to its end for another.
    let uses = || survey.visits.iter().flat_map(|visit| cut_short(survey, visit));
    let mut faults: Vec<(Span, Fault)> = at_fault_for_all(uses).into_iter().collect();

    for handler in &scene.handlers {
        let root = scene.code.unit(handler.unit).root();
        match handler.trigger.kind {
            EventKind::Destroy => faults.extend(first_timed(survey, root).map(|span| (span, ON_DESTROY))),
            EventKind::Every | EventKind::Hold if scene.code.node(root).length == Length::Endless => {
                faults.push((scene.code.node(root).span, ONLY_ONCE));
            }
            _ => {}
        }
    }
    for node in &scene.code.nodes {
        let stalls = match &node.op {
            Op::Forever(body) => only_commands(survey, *body) || only_tests(survey, *body),
            Op::While(condition, body) if condition.as_constant().is_some_and(|value| value.is_true()) => {
                only_commands(survey, *body) || only_tests(survey, *body)
            }
            Op::Until(condition, Some(body)) | Op::While(condition, body) => {
                condition.any(&needs_time) && (only_commands(survey, *body) || only_tests(survey, *body))
            }
            _ => false,
        };
        faults.extend(stalls.then_some((node.span, NO_TIME)));
    }
    for (span, (message, help)) in faults {
        problems.push(Diagnostic::warning(span, message).help(help));
    }
}

const AFTER_RUN: Fault = (
    "this is never reached: `run` has replaced the script",
    "to come back afterwards, write the steps or the script's name without `run`",
);
const AFTER_EXIT: Fault = (
    "this is never reached: the step before it always leaves",
    "leave only at times, as in `if(hp <= 0, return)`, or move this step before it",
);
const AFTER_DESTROY: Fault = (
    "this has no time to run: the actor is destroyed at the end of the tick",
    "write `hide` there, and put `destroy` last",
);
const ON_DESTROY: Fault = (
    "this has no time to run: the actor is gone after the commands of `on destroy`",
    "do it before `destroy`, or `spawn` an actor that does it",
);
const ONLY_ONCE: Fault = (
    "this never ends, so its handler starts only once",
    "give the endless step a `for=`; `for=1t` lets it last as long as a key is held",
);
const NO_TIME: Fault =
    ("this loop can go round without any time passing, and then fails", "add `wait(1t)` as its last step");

/// The members of a sequence that come after a `run` or `destroy`, each with whether that cuts it off.
fn cut_short(survey: &Survey<'_>, visit: &Visit) -> Vec<(Span, Option<Fault>)> {
    let (code, context) = (&survey.scene.code, &visit.context);
    let Op::Sequence(members) = &code.node(visit.node).op else { return Vec::new() };
    let is_own = context.owner.is_some() && context.with.is_none();
    for (at, &member) in members.iter().enumerate() {
        let (op, mut rest) = (&code.node(member).op, members[at + 1..].iter().map(|&it| code.node(it)));
        if let Op::Break | Op::Return = op {
            return rest.take(1).map(|next| (next.span, Some(AFTER_EXIT))).collect();
        }
        if let Op::Run(_) = op {
            let fault = (is_own && context.is_main).then_some(AFTER_RUN);
            return rest.take(1).map(|next| (next.span, fault)).collect();
        }
        let is_self = |who: &Expr| matches!(who.form, Form::Special(Special::Own));
        if survey
            .steps
            .call(op)
            .is_some_and(|call| call.name == "destroy" && call.argument("who").is_none_or(is_self))
        {
            let timed = rest.find(|node| node.length != Length::Instant);
            return timed.into_iter().map(|node| (node.span, is_own.then_some(AFTER_DESTROY))).collect();
        }
    }
    Vec::new()
}

/// The first step that takes time, unless it is Rhai's, which does its first call at once.
fn first_timed(survey: &Survey<'_>, id: NodeId) -> Option<Span> {
    let node = survey.scene.code.node(id);
    match node.op {
        _ if node.length == Length::Instant => None,
        Op::Step(..) | Op::Call(..) | Op::Until(_, None) => Some(node.span),
        _ => node.op.children().find_map(|child| first_timed(survey, child)),
    }
}

/// Whether a condition waits for something that cannot change within a tick.
fn needs_time(part: &Expr) -> bool {
    matches!(part.form, Form::Event(_) | Form::Query(Query::Held, _) | Form::Special(Special::Time))
}

/// Whether a script takes no time, and has nothing in it that could end the loop round it.
fn only_commands(survey: &Survey<'_>, id: NodeId) -> bool {
    let node = survey.scene.code.node(id);
    node.length == Length::Instant
        && !matches!(
            node.op,
            Op::Run(_) | Op::Rhai(..) | Op::Call(..) | Op::Until(..) | Op::Break | Op::Return
        )
        && node.op.children().all(|child| only_commands(survey, child))
}

/// Whether a script is only tests that do nothing when they fail, so that nothing changes for its next round.
fn only_tests(survey: &Survey<'_>, id: NodeId) -> bool {
    let is_random = |part: &Expr| matches!(part.form, Form::Query(Query::Random | Query::Pick, _));
    match &survey.scene.code.node(id).op {
        Op::Match(cases) => {
            cases.branches.len() == cases.tests.len() && !cases.tests.iter().any(|it| it.any(&is_random))
        }
        Op::If(condition, _, otherwise) => {
            condition.as_constant().is_none()
                && !condition.any(&is_random)
                && otherwise.is_none_or(|otherwise| only_tests(survey, otherwise))
        }
        Op::Sequence(members) | Op::Together(members) => {
            members.iter().all(|&member| only_tests(survey, member))
        }
        _ => false,
    }
}
