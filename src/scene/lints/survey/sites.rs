//! Every whole expression of a scene, with the kind of value that is wanted where it stands.

use super::visits::MOST_SAMPLES;
use super::writes::{How, copied, places};
use super::{Actors, Scope, Steps, Visit};
use crate::scene::{Binding, Key, STAGE, Scene, Target};
use crate::script::{EventKind, Expr, Form, Kind, NodeId, Op, Trigger};

/// An expression as one actor works it out.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    pub expr: &'a Expr,
    pub kind: Kind,
    /// The key that gets the value.
    pub key: Option<Key>,
    /// The line, if it is the value of a key or var.
    pub line: Option<&'a Binding>,
    /// The step, if it is an argument of one.
    pub node: Option<NodeId>,
    pub scope: Scope,
    /// Whether it is certain to be worked out when the scene starts.
    pub is_sure: bool,
}

impl<'a> Site<'a> {
    fn of_line(line: &'a Binding, scope: Scope, is_sure: bool) -> Self {
        let key = line.target.key();
        let kind = key.map_or(Kind::Any, |key| key.declaration().kind);
        Self { expr: &line.expr, kind, key, line: Some(line), node: None, scope, is_sure }
    }

    fn of_trigger(trigger: &'a Trigger, scope: Scope) -> impl Iterator<Item = Self> {
        let kind = match trigger.kind {
            EventKind::Every => Kind::Time,
            EventKind::When => Kind::Condition,
            _ => Kind::Any,
        };
        let given = trigger.value.iter().map(move |expr| (expr, kind));
        let given = given.chain(trigger.named_by.iter().map(|expr| (expr, Kind::Any)));
        given.map(move |(expr, kind)| Self {
            expr,
            kind,
            key: None,
            line: None,
            node: None,
            scope,
            is_sure: false,
        })
    }
}

pub fn all<'a>(scene: &'a Scene, steps: Steps<'a>, actors: &Actors<'_>, visits: &[Visit]) -> Vec<Site<'a>> {
    let of_stage = Scope { owner: Some(STAGE), script: None };
    let globals = scene.globals.iter().map(|(_, line)| Site::of_line(scene.binding(*line), of_stage, true));
    let mut sites: Vec<Site<'a>> = globals.collect();

    let (mut line_samples, mut handler_samples) =
        (vec![0; scene.bindings.len()], vec![0; scene.handlers.len()]);
    let take_sample = |taken: &mut usize, most: usize| {
        *taken += 1;
        *taken <= most
    };
    for id in actors.all() {
        let (definition, scope) = (scene.definition(id), Scope { owner: Some(id), script: None });
        for line in definition.bindings().chain(definition.count) {
            // A constant is the same to every actor.
            let most = if scene.binding(line).expr.as_constant().is_some() { 1 } else { MOST_SAMPLES };
            if take_sample(&mut line_samples[line as usize], most) {
                sites.push(Site::of_line(scene.binding(line), scope, actors.role(id).starts));
            }
        }
        let lines = [(definition.list, definition.parent), (definition.bind, id)];
        for (line, owner) in lines.into_iter().filter_map(|(line, owner)| Some((line?, owner))) {
            if take_sample(&mut line_samples[line as usize], MOST_SAMPLES) {
                sites.push(Site::of_line(
                    scene.binding(line),
                    Scope { owner: Some(owner), script: None },
                    false,
                ));
            }
        }
        for &handler in &definition.handlers {
            if take_sample(&mut handler_samples[handler as usize], MOST_SAMPLES) {
                sites.extend(Site::of_trigger(&scene.handlers[handler as usize].trigger, scope));
            }
        }
    }
    for visit in visits {
        let (scope, is_sure) = (Scope::of(scene, visit), visit.context.is_sure);
        of_step(scene, steps, actors, visit, &mut |expr, kind, key| {
            sites.push(Site { expr, kind, key, line: None, node: Some(visit.node), scope, is_sure })
        });
    }
    sites
}

/// Gives each argument of a step, with its kind and the key that gets it.
fn of_step<'a>(
    scene: &'a Scene,
    steps: Steps<'a>,
    actors: &Actors<'_>,
    visit: &Visit,
    add: &mut dyn FnMut(&'a Expr, Kind, Option<Key>),
) {
    let wanted_by = |place: &Expr| {
        let places = places(scene, actors, place, &visit.context);
        let key = |&(_, target, how): &(_, Target, How)| target.key().filter(|_| how == How::Set);
        let first =
            places.first().and_then(key).filter(|first| places.iter().all(|it| key(it) == Some(*first)));
        match (&place.form, first) {
            (Form::Field(_, field), _) if field.spelling.is_some() => (Kind::Any, None),
            (_, Some(key)) => (key.declaration().kind, Some(key)),
            (Form::Field(_, field), _) if field.axis().is_some() => (Kind::Number, None),
            _ => (Kind::Any, None),
        }
    };
    let op = &scene.code.node(visit.node).op;
    match op {
        Op::Set(changes) => {
            for (place, value) in changes {
                let (kind, key) = wanted_by(place);
                add(value, kind, key);
            }
        }
        Op::Spawn(spawn) => {
            add(&spawn.prototype, Kind::Prototype, None);
            spawn.count.iter().for_each(|count| add(count, Kind::Count, None));
            spawn.parent.iter().for_each(|parent| add(parent, Kind::Who, None));
            let copy = copied(scene, spawn, &visit.context).map(|id| scene.definition(id));
            for given in &spawn.overrides {
                let key = given.key.filter(|_| copy.is_some_and(|copy| copy.var(given.name).is_none()));
                let key = key.map(Key::from);
                add(&given.value, key.map_or(Kind::Any, |key| key.declaration().kind), key);
            }
        }
        Op::Repeat(times, _) => add(times, Kind::Count, None),
        Op::Until(condition, _) | Op::If(condition, ..) | Op::While(condition, _) => {
            add(condition, Kind::Condition, None)
        }
        Op::Match(cases) => cases.tests.iter().for_each(|test| add(test, Kind::Any, None)),
        Op::Let(values) => values.iter().for_each(|(_, value)| add(value, Kind::Any, None)),
        Op::For(each) => add(&each.list, Kind::Any, None),
        Op::With(who, _) | Op::Each(who, _) => add(who, Kind::Who, None),
        Op::Call(_, arguments, _) => arguments.iter().flatten().for_each(|it| add(it, Kind::Any, None)),
        Op::Rhai(_, arguments) => arguments.iter().for_each(|it| add(it, Kind::Any, None)),
        _ => {}
    }
    let Some(call) = steps.call(op) else { return };
    for (parameter, argument) in call.declaration.parameters.iter().zip(call.arguments) {
        let Some(argument) = argument else { continue };
        match (parameter.kind, call.argument("key")) {
            (Kind::Place, _) => {}
            (Kind::Any, Some(place)) if call.name == "tween" => match wanted_by(place) {
                // A tween takes one number for both parts of any vector.
                (Kind::Vector | Kind::Anchor, key) => add(argument, Kind::Pair, key),
                (kind, key) => add(argument, kind, key),
            },
            _ if parameter.rest => add(argument, Kind::Any, None),
            (kind, _) => add(argument, kind, None),
        }
    }
}
