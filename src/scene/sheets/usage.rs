//! What a scene's lines and scripts ask of costumes: the clips that they play and the things that they wear.

use std::sync::Arc;

use crate::diagnostic::Diagnostics;
use crate::scene::outline::{Group, Setting};
use crate::scene::{DefId, Key, Scene, Target};
use crate::script::{EventKind, Expr, Form, NodeId, Op, UnitId, Value};
use crate::source::{Name, NameMap, Span};
use crate::syntax::{Word, grammar};

/// Following more steps than this from one script is not worth the time.
const MOST_FOLLOWED: usize = 4096;

/// One thing that is asked for.
#[derive(Clone, Debug)]
pub enum Use {
    Clip(Word),
    /// A slot, if it is known, with what goes in it.
    Wear(Option<Word>, Item),
    /// `image` or `sheet` changes, and with it the clips that there are.
    Change,
}

#[derive(Clone, Debug)]
pub enum Item {
    Nothing,
    Known(Arc<str>, Span),
    Unknown,
}

fn word(expr: &Expr) -> Option<Word> {
    Some(Word::new(expr.as_constant()?.as_text()?, expr.span))
}

fn item(expr: &Expr) -> Item {
    match expr.as_constant() {
        Some(Value::None) => Item::Nothing,
        Some(Value::Text(text)) => Item::Known(text.clone(), expr.span),
        _ => Item::Unknown,
    }
}

/// The clips that an expression may give, as far as they are written out.
fn clips(expr: &Expr, uses: &mut Vec<Use>) {
    match &expr.form {
        Form::If(parts) => parts[1..].iter().for_each(|branch| clips(branch, uses)),
        Form::Constant(list @ Value::List(_)) => {
            uses.extend(
                list.items().iter().filter_map(Value::as_text).map(|it| Use::Clip(Word::new(it, expr.span))),
            );
        }
        _ => uses.extend(word(expr).map(Use::Clip)),
    }
}

fn of_key(key: Key, value: &Expr, is_fixed: bool, uses: &mut Vec<Use>) {
    match key {
        Key::Animation | Key::Gait => clips(value, uses),
        Key::Image | Key::Sheet if !is_fixed => uses.push(Use::Change),
        _ => {}
    }
}

/// What an actor's own lines ask for.
pub fn of_lines(scene: &Scene, id: DefId) -> Vec<Use> {
    let (mut uses, definition) = (Vec::new(), scene.definition(id));
    for binding in definition.bindings().map(|binding| scene.binding(binding)) {
        match binding.target {
            Target::Key(key) => of_key(key, &binding.expr, binding.expr.as_constant().is_some(), &mut uses),
            Target::Wear(name) => {
                let slot = definition.rig.iter().flat_map(|rig| &rig.slots).find(|slot| slot.name == name);
                // An empty slot in a section only keeps its place in the stack.
                let item = Some(item(&binding.expr)).filter(|item| !matches!(item, Item::Nothing));
                uses.extend(item.map(|item| Use::Wear(slot.cloned(), item)));
            }
            Target::Var(_) => {}
        }
    }
    uses
}

/// The slots that maps fill, each once.
pub fn of_maps(scene: &Scene) -> Vec<Use> {
    let mut seen = NameMap::default();
    let placements = scene.maps.iter().flat_map(|(_, level)| level.placements.iter());
    let slots =
        placements.flat_map(|placement| placement.overrides.iter()).filter_map(|given| given.slot.as_ref());
    let slots = slots.filter(|slot| seen.insert(slot.name, ()).is_none());
    slots.map(|slot| Use::Wear(Some(slot.clone()), Item::Unknown)).collect()
}

/// The clip in the head of a handler such as `on finish(slash)`.
pub fn of_handler(scene: &Scene, line: &Setting) -> Option<Use> {
    if line.group != Group::On {
        return None;
    }
    let call = grammar::parse_call(&line.key.snippet(&scene.sources), &mut Diagnostics::default())?;
    let (EventKind::Frame | EventKind::Finish, _) = scene.vocabulary.event(call.name.name)? else {
        return None;
    };
    let clip = &call.arguments.first().filter(|first| first.name.is_none())?.value;
    let clip = grammar::unquote(clip).unwrap_or_else(|| clip.clone());
    (!clip.text().contains(['{', '｛', '(', '（'])).then(|| Use::Clip(Word::new(clip.text(), clip.span())))
}

/// What one step asks for: of the actor that it acts on, and of others.
pub fn of_step(scene: &Scene, op: &Op) -> [Vec<Use>; 2] {
    let [mut own, mut others] = [Vec::new(), Vec::new()];
    match op {
        Op::Step(step, arguments) => {
            match (scene.vocabulary.steps[usize::from(*step)].names.first(), &arguments[..]) {
                ("play", [clip, _, _, then]) => {
                    clip.iter().chain(then).for_each(|clip| clips(clip, &mut own))
                }
                ("wear", [Some(slot), Some(worn)]) => own.push(Use::Wear(word(slot), item(worn))),
                _ => {}
            }
        }
        Op::Set(changes) => {
            for (place, value) in changes {
                match &place.form {
                    Form::Key(key) => of_key((*key).into(), value, false, &mut own),
                    Form::Field(_, field) => {
                        field.key.into_iter().for_each(|key| of_key(key.into(), value, false, &mut others))
                    }
                    Form::Worn(wearer, _, slot) => {
                        let uses = if wearer.is_some() { &mut others } else { &mut own };
                        uses.push(Use::Wear(Some(Word::new(slot, place.span)), item(value)));
                    }
                    _ => {}
                }
            }
        }
        Op::Spawn(spawn) => {
            let keys = spawn.overrides.iter().filter_map(|given| Some((given.key?, &given.value)));
            keys.for_each(|(key, value)| of_key(key.into(), value, false, &mut others));
            others.extend(spawn.overrides.iter().filter_map(|given| {
                Some(Use::Wear(Some(Word::new(given.slot.as_ref()?, given.value.span)), item(&given.value)))
            }));
        }
        _ => {}
    }
    [own, others]
}

/// What a script asks of its own actor, and inside `with` of the actors that it names.
pub fn of_script(scene: &Scene, unit: UnitId) -> Vec<(Option<Name>, Use)> {
    let (code, mut uses, mut seen) = (&scene.code, Vec::new(), NameMap::default());
    let mut pending: Vec<(NodeId, Option<Name>)> = vec![(code.unit(unit).root(), None)];
    while let Some((node, who)) = pending.pop().filter(|_| seen.len() < MOST_FOLLOWED) {
        if seen.insert(who.unwrap_or_default().child(Name(node.into())), ()).is_some() {
            continue;
        }
        let op = &code.node(node).op;
        let [own, _] = of_step(scene, op);
        uses.extend(own.into_iter().map(|used| (who, used)));
        // A subject that is worked out at run time gets a name that no actor has.
        let subject = op.subject().map(|subject| word(subject).map_or(Name(0), |it| it.name));
        let subject = subject.or(matches!(op, Op::Argument(it) if it.on_other_actor).then_some(Name(0)));
        pending.extend(op.children().map(|child| (child, subject.or(who))));
        if let Op::Call(script, ..) = *op {
            pending.push((code.unit(code.scripts[script].unit).root(), who));
        }
    }
    uses
}
