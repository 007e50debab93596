//! Names that belong to another actor than they seem to: inside `with`, on the stage, and `other` with nobody there.

use std::collections::BTreeSet;

use super::survey::{Holder, How, Survey, Visit, at_fault_for_all};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::scene::{DefId, Key, STAGE, Target};
use crate::script::{self, EventKind, Expr, Form, NodeId, Op, Query, Special, Value};
use crate::source::{Name, NameMap};

pub fn check(survey: &Survey<'_>, problems: &mut Diagnostics) {
    let mut holders = NameMap::<usize>::default();
    if survey.visits.iter().any(|visit| visit.context.with.is_some()) {
        for var in survey.actors.all().flat_map(|id| &survey.scene.definition(id).vars) {
            *holders.entry(var.name).or_default() += 1;
        }
    }
    for visit in &survey.visits {
        if let Some(with) = visit.context.with {
            check_with(survey, visit, with, &holders, problems);
        }
    }
    check_each(survey, problems);
    check_holders(survey, problems);
    check_other(survey, problems);
}

/// The first bare name in an expression that `is_it` accepts.
fn bare_name<'e>(expr: &'e Expr, is_it: &dyn Fn(&Expr) -> bool) -> Option<&'e Expr> {
    match expr.form {
        Form::Var(..) | Form::Key(_) => is_it(expr).then_some(expr),
        // In the condition of `count`, bare names are those of the actors that are counted.
        Form::Query(Query::Count | Query::All, _) => None,
        // `+=` reads the very place that it writes.
        Form::Update(_, ref sides) => bare_name(&sides[1], is_it),
        _ => expr.parts().into_iter().find_map(|part| bare_name(part, is_it)),
    }
}

/// `with(enemy, set(hp = hp - 1))` writes the enemy's `hp`, but reads that of the actor whose script it is.
fn check_with(
    survey: &Survey<'_>,
    visit: &Visit,
    with: NodeId,
    holders: &NameMap<usize>,
    problems: &mut Diagnostics,
) {
    let (scene, context) = (survey.scene, &visit.context);
    let (Some(owner), Op::With(who, _)) = (context.owner, &scene.code.node(with).op) else { return };
    let owner_has = |name: Name| scene.definition(owner).var(name).is_some();
    let subject_has = |name: Name| match context.subject {
        Some(id) => scene.definition(id).var(name).is_some(),
        None => holders.get(&name).is_some_and(|&count| count > usize::from(owner_has(name))),
    };
    let both_have = |part: &Expr| match &part.form {
        Form::Var(name, otherwise) => subject_has(*name) && (owner_has(*name) || otherwise.is_some()),
        _ => false,
    };
    let in_change = |place: &Expr, value: &'_ Expr| {
        let is_same = |part: &Expr| match (&part.form, &place.form) {
            (Form::Key(read), Form::Key(written)) => read == written,
            (Form::Var(read, _), Form::Var(written, _)) => read == written && both_have(part),
            _ => false,
        };
        // `set(color = color)` can only be meant to hand the value over.
        bare_name(value, &is_same).filter(|read| read.span != value.span).map(|read| read.span)
    };
    let op = &scene.code.node(visit.node).op;
    let read = match (op, survey.steps.call(op)) {
        (Op::Set(changes), _) => changes.iter().find_map(|(place, value)| in_change(whole_of(place), value)),
        (Op::If(condition, ..) | Op::Until(condition, _) | Op::While(condition, _), _) => {
            let is_vars =
                |part: &Expr| matches!(part.form, Form::Var(name, _) if owner_has(name)) && both_have(part);
            bare_name(condition, &is_vars).map(|read| read.span)
        }
        (_, Some(call)) if call.name == "tween" => call
            .argument("key")
            .zip(call.argument("to"))
            .and_then(|(place, to)| in_change(whole_of(place), to)),
        _ => None,
    };
    let Some(span) = read else { return };
    let (name, whom) = (survey.text(span), survey.text(who.span));
    let is_one = match who.as_constant().and_then(Value::as_text) {
        Some(tag) => context.subject.is_some_and(|id| {
            let (section, is_only) =
                (scene.definition(id), survey.actors.with_tag(Name::new(tag)).len() == 1);
            is_only
                && section.word.name == Name::new(tag)
                && section.count.is_none()
                && !survey.actors.role(id).is_copied
        }),
        None => matches!(who.form, Form::Special(_) | Form::Field(..) | Form::Query(Query::Nearest, _)),
    };
    let theirs = if is_one {
        format!("write `{whom}.{name}` for that one's")
    } else {
        format!(
            "to let each use its own, write `each({whom}, …)`; or `send(change, to={whom})`, with a handler for it"
        )
    };
    let is_global = survey.names.globals.has(Name::new(name)) && !owner_has(Name::new(name));
    let (source, help) = if is_global {
        ("the global".to_owned(), theirs)
    } else {
        (
            format!("that of `{}`", survey.title(owner)),
            format!("{theirs}; `self.{name}` says that this one's is meant"),
        )
    };
    let message = format!("inside `with`, this `{name}` is still {source}, not that of `{whom}`");
    problems.push(Diagnostic::warning(span, message).help(help));
}

/// `each(enemy, set(hp -= power))`, where `power` is a var of the caller and of no enemy.
fn check_each(survey: &Survey<'_>, problems: &mut Diagnostics) {
    let scene = survey.scene;
    let in_each = |visit: &&Visit| visit.context.each.is_some() && visit.context.with.is_none();
    let nodes: BTreeSet<NodeId> = survey.visits.iter().filter(in_each).map(|visit| visit.node).collect();
    if nodes.is_empty() {
        return;
    }
    // Of a line that several actors run, `None` among them, one that has the var is enough.
    let mut uses = Vec::new();
    let mut note = |expr: &Expr, owner: Option<DefId>| {
        let is_var = |part: &Expr| matches!(part.form, Form::Var(_, None));
        let is_missing = |part: &Expr| match (&part.form, owner) {
            (Form::Var(name, None), Some(id)) => scene.definition(id).var(*name).is_none(),
            _ => false,
        };
        let missing = bare_name(expr, &is_missing).map(|name| name.span);
        uses.extend(bare_name(expr, &is_var).map(|_| (expr.span, missing.zip(owner))));
    };
    for site in survey.sites.iter().filter(|site| site.node.is_some_and(|node| nodes.contains(&node))) {
        note(site.expr, site.scope.owner);
    }
    for visit in survey.visits.iter().filter(|visit| nodes.contains(&visit.node)) {
        if let Op::Set(changes) = &scene.code.node(visit.node).op {
            changes.iter().for_each(|(place, _)| note(place, visit.context.subject));
        }
    }
    for (span, member) in at_fault_for_all(|| uses.iter().copied()).into_values() {
        let (name, member) = (survey.text(span), survey.title(member));
        let message = format!("inside `each`, this `{name}` is that of `{member}`, which has no such var");
        let help = format!("write `caller.{name}` for that of the actor whose script it is");
        problems.push(Diagnostic::warning(span, message).help(help));
    }
}

/// `velocity` for `velocity.y`.
fn whole_of(place: &Expr) -> &Expr {
    match &place.form {
        Form::Field(whole, field) if field.axis().is_some() && matches!(whole.form, Form::Key(_)) => whole,
        Form::Index(parts) => &parts[0],
        _ => place,
    }
}

/// `set(background = red)` in an actor's script, and `set(paused = true)` in the stage's.
fn check_holders(survey: &Survey<'_>, problems: &mut Diagnostics) {
    for write in survey.writes.iter().filter(|write| matches!(write.how, How::Set | How::Tween | How::Part)) {
        let (Holder::Actor(id), Target::Key(key)) = (write.holder, write.target) else { continue };
        let name = key.name();
        let (message, help) = match key {
            // These reach the stage from any actor.
            Key::Camera | Key::CameraPosition | Key::CameraZoom | Key::CameraBounds => continue,
            _ if id != STAGE && key.declaration().holder == script::Holder::Stage => (
                format!("`{name}` is a key of the stage, so setting it on an actor does nothing"),
                format!("write `stage.{name}`"),
            ),
            Key::Paused | Key::Active if id == STAGE => (
                format!("the stage always runs, so setting its `{name}` does nothing"),
                format!("put the actors in a group, such as `[world.hero]`, and set `world.{name}`"),
            ),
            Key::Color | Key::Text | Key::Image if id == STAGE => (
                format!("the stage has no `{name}` to show"),
                format!("name an actor, as in `label.{name}`; the stage has a `background` and a `title`"),
            ),
            _ => continue,
        };
        problems.push(Diagnostic::warning(write.span, message).help(help));
    }
}

/// `other` and `normal` in a script that no contact or message has started.
fn check_other(survey: &Survey<'_>, problems: &mut Diagnostics) {
    let scene = survey.scene;
    let has_other = |kind: EventKind| {
        matches!(kind, EventKind::Hit | EventKind::Leave | EventKind::Message | EventKind::Drop)
    };
    let mut is_lonely = vec![false; scene.code.units.len()];
    for handler in scene.handlers.iter().filter(|handler| !has_other(handler.trigger.kind)) {
        is_lonely[handler.unit as usize] = true;
    }
    scene.definitions.iter().filter_map(|it| it.script).for_each(|unit| is_lonely[unit as usize] = true);
    for site in &survey.sites {
        let unit = site.node.map(|node| scene.code.unit_id_of(node) as usize);
        if unit.is_some_and(|unit| !is_lonely[unit]) {
            continue;
        }
        site.expr.for_each(&mut |part| {
            // What a name means to actors without a var of that name is no use of it.
            if let Form::Special(Special::Other | Special::Normal) = part.form
                && let word = survey.text(part.span)
                && !survey.names.vars.has(Name::new(word))
            {
                let message = format!(
                    "`{word}` has no value here: only `on hit`, `on leave`, `on drop` and `on message` give one"
                );
                let help = "name the actor, or find it with `touching(tag)` or `nearest(tag)`";
                problems.push(Diagnostic::warning(part.span, message).help(help));
            }
        });
    }
}
