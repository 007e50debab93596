//! Changes that are undone because the key or var is in braces, and keys that lack the braces which they need.

use super::survey::{Holder, How, Survey};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::scene::{Binding, DefId, Key, STAGE, Target};
use crate::script::{Expr, Form, Query, Special, Value};
use crate::source::{Name, Span};

pub fn check(survey: &Survey<'_>, problems: &mut Diagnostics) {
    let scene = survey.scene;
    if scene.bindings.iter().any(|line| line.live) {
        let live = LiveLines::new(survey);
        check_writes(survey, &live, problems);
        for id in survey.actors.all().filter(|&id| scene.definition(id).is_live) {
            check_physics(survey, &live, id, problems);
        }
    }
    check_missing_braces(survey, problems);
}

/// The lines in braces that overwrite their key or var at the end of every tick.
struct LiveLines<'a> {
    survey: &'a Survey<'a>,
    /// For each binding: whether it is live and takes no notice of the value that it replaces. One such as
    /// `x = {clamp(x, 0, 100)}` builds on that value, so a change of `x` is kept.
    overwrites: Vec<bool>,
}

impl<'a> LiveLines<'a> {
    fn new(survey: &'a Survey<'a>) -> Self {
        let mut overwrites = vec![false; survey.scene.bindings.len()];
        let mut is_known = overwrites.clone();
        let scene = survey.scene;
        let globals = scene.globals.iter().map(|(_, line)| (STAGE, *line));
        let own =
            survey.actors.all().flat_map(|id| scene.definition(id).computed.iter().map(move |&it| (id, it)));
        for (id, at) in globals.chain(own) {
            let line = scene.binding(at);
            if line.live && !std::mem::replace(&mut is_known[at as usize], true) {
                let actor = scene.definition(id).word.name;
                overwrites[at as usize] = !line.expr.any(&|part| reads(part, actor, line.target));
            }
        }
        Self { survey, overwrites }
    }

    /// The line that undoes all of a change to this target.
    fn undoing(&self, holder: Holder, target: Target) -> Option<&'a Binding> {
        let scene = self.survey.scene;
        let overwrites = |at: &u32| self.overwrites[*at as usize];
        match (holder, target) {
            (Holder::Actor(_), Target::Key(Key::Position)) => {
                self.undoing(holder, Target::Key(Key::Y))?;
                self.undoing(holder, Target::Key(Key::X))
            }
            (Holder::Actor(_), Target::Key(Key::Size | Key::Radius)) => {
                self.undoing(holder, Target::Key(Key::Height))?;
                self.undoing(holder, Target::Key(Key::Width))
            }
            (Holder::Actor(id), _) => {
                let lines = scene.definition(id).computed.iter().copied().filter(overwrites);
                lines.map(|at| scene.binding(at)).find(|line| line.target.overlaps(target))
            }
            (Holder::Global, Target::Var(name)) => {
                let (_, line) = scene.globals.get(self.survey.names.globals.position(name)?)?;
                overwrites(line).then(|| scene.binding(*line))
            }
            _ => None,
        }
    }
}

/// Whether a part of an actor's line may read the target of that line, or something that follows from it.
fn reads(part: &Expr, actor: Name, target: Target) -> bool {
    let is_key = |key: Key| {
        // `turn` steers as well as rotates.
        target.overlaps(Target::Key(key)) || (target, key) == (Target::Key(Key::Rotation), Key::Direction)
    };
    match &part.form {
        Form::Var(name, _) | Form::Global(name) => target == Target::Var(*name),
        Form::Worn(_, slot, _) => target == Target::Wear(*slot),
        Form::Key(key) => is_key((*key).into()),
        Form::Special(Special::WorldX | Special::WorldY) => is_key(Key::Position),
        Form::Field(whole, field) => {
            let is_own = match whole.form {
                Form::Actor(name) => name == actor,
                Form::Special(special) => {
                    special == Special::Own || special == Special::Stage && actor == Name::exact("stage")
                }
                _ => false,
            };
            is_own && (target == Target::Var(field.name) || field.key.is_some_and(|key| is_key(key.into())))
        }
        _ => false,
    }
}

fn undone(span: Span, what: &str, line: &Binding, help: &str) -> Diagnostic {
    let owner = line.target.key().map_or("the value".to_owned(), |key| format!("`{}`", key.name()));
    let message = format!("{what} is undone in the same tick, because {owner} is in braces");
    Diagnostic::warning(span, message)
        .help(help)
        .also(line.expr.span, "this is worked out again in every tick")
}

const MOVE_A_CHILD: &str =
    "keep the braces on a parent, and let its child move; or remove them to give only the start";

fn check_writes(survey: &Survey<'_>, live: &LiveLines<'_>, problems: &mut Diagnostics) {
    for write in survey.writes.iter().filter(|write| write.how != How::PerhapsPart) {
        let Some(line) = live.undoing(write.holder, write.target) else { continue };
        problems.push(match write.how {
            How::Motion => undone(write.span, "this motion", line, MOVE_A_CHILD),
            _ => {
                let help = "change a var that the braces read instead; or remove them to give only the start";
                undone(write.span, "this change", line, help)
            }
        });
    }
    // These steps change a key only now and then, so they are not among the writes.
    for (call, span, context) in survey.visits.iter().filter_map(|visit| {
        let node = survey.scene.code.node(visit.node);
        Some((survey.steps.call(&node.op)?, node.span, visit.context))
    }) {
        let Some(holder) = context.subject.map(Holder::Actor) else { continue };
        let target = match call.name {
            "aim" if call.argument("rotate").and_then(Expr::as_constant) == Some(&Value::Flag(false)) => {
                Key::Direction
            }
            "confine" | "wrap" => Key::Position,
            "bounce" => Key::Velocity,
            _ => continue,
        };
        if let Some(line) = live.undoing(holder, Target::Key(target)) {
            let help =
                "put the rule in the braces, as in `x = {clamp(mouse.x, 0, stage.width)}`, or remove them";
            problems.push(undone(span, "this step", line, help));
        }
    }
}

/// `velocity` and gravity move an actor without any step.
fn check_physics(survey: &Survey<'_>, live: &LiveLines<'_>, id: DefId, problems: &mut Diagnostics) {
    let scene = survey.scene;
    let undoing = |key: Key| live.undoing(Holder::Actor(id), Target::Key(key));
    if let Some(velocity) = scene.line(id, Key::Velocity)
        && let Some(Value::Vector(speed)) = velocity.expr.as_constant()
    {
        let axes = [(Key::X, speed.x), (Key::Y, speed.y)].into_iter().filter(|(_, speed)| *speed != 0.0);
        if let Some(line) = axes.filter_map(|(axis, _)| undoing(axis)).next() {
            problems.push(undone(velocity.expr.span, "this motion", line, MOVE_A_CHILD));
        }
    }
    let gravity = scene.constant(STAGE, Target::Key(Key::Gravity)).and_then(Value::as_vector);
    if let Some(body) = scene.line(id, Key::Body)
        && body.expr.as_constant() == Some(&Value::Flag(true))
        && gravity.is_some_and(|gravity| gravity.y != 0.0)
        && !survey.may_have(id, Key::GravityScale)
        && let Some(line) = undoing(Key::Y).or(undoing(Key::Velocity))
    {
        let help =
            "leave the fall to gravity, as in `velocity = {(50, velocity.y)}`, or write `gravity_scale = 0`";
        problems.push(undone(body.expr.span, "this body's fall", line, help));
    }
}

/// `x = mouse.x` is worked out once, before anybody has touched the mouse.
fn check_missing_braces(survey: &Survey<'_>, problems: &mut Diagnostics) {
    let is_input = |part: &Expr| {
        matches!(part.form, Form::Special(Special::Mouse | Special::Time) | Form::Query(Query::Held, _))
    };
    for site in survey.sites.iter().filter(|site| site.is_sure) {
        if let (Some(key), Some(line)) = (site.key, site.line)
            && !line.live
            && !matches!(key, Key::Count | Key::Bind)
            && site.expr.any(&is_input)
            && !survey.foreign.may_use(Name::exact("spawn"))
        {
            let text = survey.text(site.expr.span);
            let inside = if matches!(site.expr.form, Form::Tuple(_)) && !text.starts_with('(') {
                format!("({text})")
            } else {
                text.to_owned()
            };
            let message = format!("`{}` is worked out only once, when the scene starts", key.name());
            problems.push(
                Diagnostic::warning(site.expr.span, message)
                    .help(format!("write `{{{inside}}}` to keep it up to date")),
            );
        }
    }
}
