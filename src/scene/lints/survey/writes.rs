//! Everything that changes a key or var after its own line has given it a value.

use smallvec::{SmallVec, smallvec};

use super::actors::Candidates;
use super::{Actors, Context, Scope, StepCall, Steps, Visit};
use crate::scene::{DefId, Key, Scene, Target};
use crate::script::{Expr, Field, Form, Kind, Op, Spawn, Value};
use crate::source::Span;

/// Whose key or var is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Holder {
    Actor(DefId),
    Global,
    /// Any actor, or a global.
    Unknown,
}

/// What does the writing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum How {
    Set,
    Tween,
    /// A `set` or `tween` of one item of a vector or list.
    Part,
    /// A `set` of `.x` or `.y` of a var, which is a part of it unless the var holds an actor.
    PerhapsPart,
    /// A step that moves or turns the actor.
    Motion,
    /// Another step, such as `hide` or `play`.
    Step,
    /// An argument of `spawn`, or what a map gives to an actor.
    Copy,
}

/// One change of a key or var.
#[derive(Clone, Copy)]
pub struct Write<'a> {
    pub holder: Holder,
    pub target: Target,
    pub how: How,
    pub span: Span,
    pub value: Option<&'a Expr>,
    pub context: Context,
    /// Where the value is worked out.
    pub scope: Scope,
}

/// What the left side of a `set` may be.
pub type Places = SmallVec<[(Holder, Target, How); 2]>;

fn holder_of(id: Option<DefId>) -> Holder {
    id.map_or(Holder::Unknown, Holder::Actor)
}

pub fn all<'a>(scene: &'a Scene, steps: Steps<'a>, actors: &Actors<'_>, visits: &[Visit]) -> Vec<Write<'a>> {
    let mut writes = Vec::new();
    for visit in visits {
        let (node, context, scope) = (scene.code.node(visit.node), visit.context, Scope::of(scene, visit));
        let mut add = |places: Places, span: Span, value: Option<&'a Expr>| {
            let write = |(holder, target, how): (Holder, Target, How)| Write {
                holder,
                target,
                how,
                span,
                value,
                context,
                scope,
            };
            writes.extend(places.into_iter().map(write));
        };
        match (&node.op, steps.call(&node.op)) {
            (Op::Set(changes), _) => {
                for (place, value) in changes {
                    add(places(scene, actors, place, &context), place.span, Some(value));
                }
            }
            (Op::Spawn(spawn), _) => {
                let copy = copied(scene, spawn, &context);
                for given in &spawn.overrides {
                    let field = Field {
                        name: given.name,
                        key: given.key,
                        special: None,
                        key_first: false,
                        spelling: None,
                    };
                    let mut places = match given.slot {
                        Some(_) => smallvec![(holder_of(copy), Target::Wear(given.name), How::Copy)],
                        None => members(scene, copy, &field),
                    };
                    places.iter_mut().for_each(|place| place.2 = How::Copy);
                    add(places, given.value.span, Some(&given.value));
                }
            }
            (_, Some(call)) if call.name == "tween" => {
                let Some(place) = call.argument("key") else { continue };
                let mut places = places(scene, actors, place, &context);
                places.iter_mut().filter(|place| place.2 == How::Set).for_each(|place| place.2 = How::Tween);
                add(places, place.span, call.argument("to"));
            }
            (_, Some(call)) => {
                let Some((target, how)) = written_by(&call) else { continue };
                let subjects: Candidates = match call.argument("who").filter(|_| how == How::Step) {
                    Some(who) => actors.meant_by(who, &context),
                    None => smallvec![context.subject],
                };
                add(subjects.into_iter().map(|id| (holder_of(id), target, how)).collect(), node.span, None);
            }
            _ => {}
        }
    }
    for placement in scene.maps.iter().flat_map(|(_, level)| &level.placements) {
        writes.extend(placement.overrides.iter().map(|given| Write {
            holder: Holder::Actor(placement.prototype),
            target: given.target,
            how: How::Copy,
            span: given.value.span,
            value: Some(&given.value),
            context: Context::UNKNOWN,
            scope: Scope::default(),
        }));
    }
    writes
}

/// The section that a `spawn` copies.
pub fn copied(scene: &Scene, spawn: &Spawn, context: &Context) -> Option<DefId> {
    scene.resolve(context.owner?, spawn.prototype.as_constant()?.as_text()?)
}

/// The key or slot that a built-in step changes. A motion along one axis changes only `x` or `y`.
fn written_by(call: &StepCall<'_>) -> Option<(Target, How)> {
    let constant = |name: &str| call.argument(name).and_then(Expr::as_constant);
    let is_zero = |name: &str| constant(name) == Some(&Value::Number(0.0));
    let along = |x: bool, y: bool| match (x, y) {
        (true, false) => Key::X,
        (false, true) => Key::Y,
        _ => Key::Position,
    };
    let moved = match call.name {
        "right" | "left" => Key::X,
        "up" | "down" => Key::Y,
        "move" => along(!is_zero("dx"), !is_zero("dy")),
        "to" => along(call.argument("x").is_some(), call.argument("y").is_some()),
        "wave" => match constant("direction").and_then(Value::as_vector) {
            Some(side) => along(side.x.abs() > 1e-9, side.y.abs() > 1e-9),
            None => Key::Position,
        },
        "forward" | "path" | "circle" | "arc" | "chase" | "flee" | "wander" | "separate" | "control" => {
            Key::Position
        }
        "spin" | "turn" => Key::Rotation,
        "show" | "hide" => return Some((Target::Key(Key::Visible), How::Step)),
        "activate" | "deactivate" => return Some((Target::Key(Key::Active), How::Step)),
        "play" => return Some((Target::Key(Key::Animation), How::Step)),
        "wear" => {
            return Some((Target::Wear(crate::source::Name::new(constant("slot")?.as_text()?)), How::Step));
        }
        _ => return None,
    };
    Some((Target::Key(moved), How::Motion))
}

/// What a place may be. It follows `Evaluator::locate`.
pub fn places(scene: &Scene, actors: &Actors<'_>, place: &Expr, context: &Context) -> Places {
    let part_of = |whole: &Expr, how: How| -> Places {
        places(scene, actors, whole, context)
            .into_iter()
            .map(|(holder, target, _)| (holder, target, how))
            .collect()
    };
    match &place.form {
        Form::Key(key) => smallvec![(holder_of(context.subject), Target::Key((*key).into()), How::Set)],
        Form::Global(name) => smallvec![(Holder::Global, Target::Var(*name), How::Set)],
        Form::Var(name, otherwise) => {
            let has_it = |id: &DefId| scene.definition(*id).var(*name).is_some();
            let others =
                || otherwise.as_ref().map(|it| places(scene, actors, it, context)).unwrap_or_default();
            match (context.subject, context.owner) {
                (Some(id), _) if has_it(&id) => smallvec![(Holder::Actor(id), Target::Var(*name), How::Set)],
                (Some(_), Some(id)) if has_it(&id) => {
                    smallvec![(Holder::Actor(id), Target::Var(*name), How::Set)]
                }
                (Some(_), Some(_)) => others(),
                _ => {
                    let targets =
                        others().into_iter().map(|(_, target, _)| target).chain([Target::Var(*name)]);
                    targets.map(|target| (Holder::Unknown, target, How::Set)).collect()
                }
            }
        }
        Form::Worn(wearer, slot, _) => {
            let wearers =
                wearer.as_ref().map_or(smallvec![context.subject], |it| actors.meant_by(it, context));
            wearers.into_iter().map(|id| (holder_of(id), Target::Wear(*slot), How::Set)).collect()
        }
        Form::Index(parts) => part_of(&parts[0], How::Part),
        Form::Field(whole, field) => match field.axis() {
            Some(axis) if is_vector_key(whole) => {
                let mut places = part_of(whole, How::Part);
                for place in places.iter_mut().filter(|place| place.1 == Target::Key(Key::Position)) {
                    place.1 = Target::Key([Key::X, Key::Y][axis]);
                }
                places
            }
            axis => {
                let whom = actors.meant_by(whole, context);
                let mut places: Places = whom.iter().flat_map(|&id| members(scene, id, field)).collect();
                if axis.is_some() && whom.contains(&None) {
                    places.extend(part_of(whole, How::PerhapsPart));
                }
                places
            }
        },
        _ => Places::new(),
    }
}

fn is_vector_key(expr: &Expr) -> bool {
    let key = match &expr.form {
        Form::Key(key) => Some(*key),
        Form::Field(_, field) => field.key,
        _ => None,
    };
    key.is_some_and(|key| {
        matches!(Key::from(key).declaration().kind, Kind::Vector | Kind::Pair | Kind::Pull | Kind::Direction)
    })
}

/// The var of this name if the actor has one, else the key. Of an unknown actor it may be either.
pub fn members(scene: &Scene, id: Option<DefId>, field: &Field) -> Places {
    let (var, key) = (Target::Var(field.name), field.key.map(|key| Target::Key(key.into())));
    let targets = match (id, key) {
        (_, Some(key)) if field.key_first => [Some(key), None],
        (Some(id), Some(key)) if scene.definition(id).var(field.name).is_none() => [Some(key), None],
        (Some(_), _) => [Some(var), None],
        (None, _) => [Some(var), key],
    };
    targets.into_iter().flatten().map(|target| (holder_of(id), target, How::Set)).collect()
}
