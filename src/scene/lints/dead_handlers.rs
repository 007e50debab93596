//! Handlers whose event can never come.

use super::idle_keys::{may_have_picture, may_show};
use super::survey::{Holder, How, Survey, Write, at_fault_for_all};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::scene::outline::Group;
use crate::scene::{DefId, Key, STAGE, Target};
use crate::script::{EventKind, Expr, Form, Trigger, Value};
use crate::source::{Name, NameMap, Span};
use crate::syntax::grammar::Unary;

pub fn check(survey: &Survey<'_>, problems: &mut Diagnostics) {
    let handlers = || survey.actors.all().flat_map(|id| handlers_of(survey, id).map(move |it| (id, it)));
    let uses =
        || handlers().map(|(id, (trigger, span))| (span, why_deaf(survey, id, trigger).map(|it| (id, it))));
    for (span, (id, (why, help))) in at_fault_for_all(uses) {
        let message = format!("this never happens to `{}`: {why}", survey.title(id));
        problems.push(Diagnostic::warning(span, message).help(help));
    }
    check_messages(survey, handlers().map(|(_, handler)| handler), problems);
    check_waking(survey, problems);
}

/// An actor's triggers, each with the place of its event.
fn handlers_of<'a>(survey: &Survey<'a>, id: DefId) -> impl Iterator<Item = (&'a Trigger, Span)> + use<'a> {
    let (scene, outline) = (survey.scene, survey.outline);
    let lines = outline.nodes[id as usize].settings.iter().map(move |&line| &outline.settings[line as usize]);
    // Without errors, each such line has become one handler, in the same order.
    let heads = lines.filter(|line| line.group == Group::On).map(|line| line.key.span);
    let handlers = scene.definition(id).handlers.iter();
    handlers.map(move |&handler| &scene.handlers[handler as usize].trigger).zip(heads)
}

fn why_deaf(survey: &Survey<'_>, id: DefId, trigger: &Trigger) -> Option<(&'static str, &'static str)> {
    let has_hitbox = |id: DefId| match survey.scene.constant(id, Target::Key(Key::Hitbox)) {
        Some(Value::None) => survey.may_change(id, Key::Hitbox),
        _ => may_show(survey, id) || survey.may_have(id, Key::Hitbox),
    };
    // Tiles and travellers have tags too, and scripts may give any.
    let is_tag_untouchable = |tag: Name| {
        survey.actors.with_tag(tag).iter().all(|id| id.is_some_and(|id| !has_hitbox(id)))
            && survey.scene.maps.is_empty()
            && !survey.may_change_anywhere(Target::Key(Key::Tags))
            && survey.is_whole_game()
    };
    Some(match trigger.kind {
        EventKind::Hit | EventKind::Leave | EventKind::Offscreen if id == STAGE => {
            ("it is no actor that moves or touches", "move the handler under an actor's section")
        }
        EventKind::Click | EventKind::Hit | EventKind::Leave if id != STAGE && !has_hitbox(id) => (
            "it has no hitbox, and those of its children do not count",
            "give it `hitbox = box(40, 40)`, or move the handler to a child; `[stage]` hears every click",
        ),
        EventKind::Hit | EventKind::Leave if trigger.name.is_some_and(is_tag_untouchable) => (
            "no actor with that tag has a hitbox",
            "give that actor `hitbox = box(40, 40)`, or give its children the tag",
        ),
        EventKind::Frame | EventKind::Finish if !may_have_picture(survey, id) => (
            "it has no clips to play",
            "this event is about clips; what should follow a step goes after it in the script",
        ),
        _ => return super::interface::why_deaf(survey, id, trigger),
    })
}

/// A message that nothing sends.
fn check_messages<'a>(
    survey: &Survey<'a>,
    handlers: impl Iterator<Item = (&'a Trigger, Span)>,
    problems: &mut Diagnostics,
) {
    let messages = survey.steps.all().filter(|(call, _)| call.name == "send");
    let messages: Option<Vec<(&str, Span)>> = messages
        .map(|(call, _)| {
            call.argument("message").and_then(|it| Some((it.as_constant()?.as_text()?, it.span)))
        })
        .collect();
    // A message whose name is worked out may be any.
    let Some(messages) = messages else { return };
    let sent: NameMap<()> = messages.iter().map(|(text, _)| (Name::new(text), ())).collect();
    let triggers = survey.scene.handlers.iter().map(|handler| &handler.trigger);
    let heard: NameMap<()> =
        triggers.filter(|it| it.kind == EventKind::Message).filter_map(|it| Some((it.name?, ()))).collect();
    let unheard: Vec<(&str, Span)> =
        messages.into_iter().filter(|(text, _)| !heard.contains_key(&Name::new(text))).collect();
    let is_var =
        |text: &str| survey.names.vars.has(Name::new(text)) || survey.names.globals.has(Name::new(text));
    let var = unheard.iter().find(|(text, _)| is_var(text));
    for (trigger, span) in handlers.filter(|(trigger, _)| trigger.kind == EventKind::Message) {
        if trigger.name.is_none_or(|name| sent.contains_key(&name))
            || survey.foreign.may_use(Name::exact("send"))
        {
            continue;
        }
        let inside = survey.text(span).split(['(', ')', '（', '）']).nth(1).unwrap_or_default().trim();
        let near = survey.misspelling(inside, unheard.iter().map(|(text, _)| *text));
        let help = match (near, var) {
            (Some(near), _) => format!("did you mean `{near}`?"),
            // A traveller may bring the sender.
            _ if !survey.is_whole_game() => continue,
            (_, Some((var, _))) => {
                format!("`send({var})` sends that very word; `send({{{var}}})` sends the var's value")
            }
            _ => format!("write `send({inside})` where it should happen"),
        };
        problems.push(Diagnostic::warning(span, format!("nothing sends the message `{inside}`")).help(help));
    }
}

/// An actor that is paused or inactive hears nothing, so it cannot wake itself or a group that it is in.
fn check_waking(survey: &Survey<'_>, problems: &mut Diagnostics) {
    let scene = survey.scene;
    let is_inside = |write: &Write<'_>, id: DefId| {
        write.context.owner.is_some_and(|owner| (id..scene.definition(id).end).contains(&owner))
    };
    let writes = || {
        let writes = survey.writes.iter().filter(|write| write.how != How::Copy);
        writes.filter_map(|write| {
            Some((write, write.target.key().filter(|key| matches!(key, Key::Paused | Key::Active))?))
        })
    };
    let from_outside: std::collections::HashSet<(Holder, Key)> = writes()
        .filter(|(write, _)| !matches!(write.holder, Holder::Actor(id) if is_inside(write, id)))
        .map(|(write, key)| (write.holder, key))
        .collect();
    // A talk goes on while its actor is paused, and so does the script that waits for it.
    let has_talks = !scene.code.talks.all().is_empty()
        || survey.steps.all().any(|(call, _)| call.name == "say" || call.name == "ask");
    for (write, key) in writes().filter(|(_, key)| !has_talks || *key != Key::Paused) {
        let Holder::Actor(id) = write.holder else { continue };
        let wakes = match write.value {
            Some(Expr { form: Form::Constant(value), .. }) => value.is_true() == (key == Key::Active),
            Some(value) => matches!(value.form, Form::Unary(Unary::Not, _)) && key == Key::Paused,
            None => scene
                .vocabulary
                .step(Name::new(crate::script::callee_of(survey.text(write.span))))
                .is_some_and(|(_, step)| step.names.is("activate")),
        };
        // Copies of one section can wake one another.
        let is_single = scene.definition(id).count.or(scene.definition(id).list).is_none()
            && !survey.actors.role(id).is_copied;
        let has_waker =
            [write.holder, Holder::Unknown].iter().any(|&holder| from_outside.contains(&(holder, key)));
        if wakes && id != STAGE && is_single && !has_waker && !survey.foreign.may_use_key(key) {
            let state = if key == Key::Paused { "paused" } else { "inactive" };
            let (name, title) = (&scene.definition(id).word.text, survey.title(id));
            let message = format!("once `{title}` is {state}, nothing in it runs, so this cannot wake it");
            let wake = if key == Key::Paused {
                format!("set({name}.paused = not {name}.paused)")
            } else {
                format!("activate({name})")
            };
            problems.push(
                Diagnostic::warning(write.span, message).help(format!("let `[stage]` do it, with `{wake}`")),
            );
        }
    }
}
