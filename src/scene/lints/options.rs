//! Steps that mistake what is the player's to choose.

use super::survey::{StepCall, Survey};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::scene::Key;
use crate::script::Form;
use crate::source::Name;

pub fn check(survey: &Survey<'_>, problems: &mut Diagnostics) {
    for (call, _) in survey.steps.all() {
        let problem = match call.name {
            "rebind" | "reset_buttons" => key_for_action(survey, &call),
            "tween" => faded_level(&call),
            _ => None,
        };
        problem.into_iter().for_each(|problem| problems.push(problem));
    }
}

fn key_for_action(survey: &Survey<'_>, call: &StepCall<'_>) -> Option<Diagnostic> {
    let argument = call.argument("action")?;
    let name = argument.as_constant()?.as_text()?;
    (!survey.scene.actions.contains_key(&Name::new(name))).then(|| {
        Diagnostic::error(
            argument.span,
            format!("`{name}` is a button, and only an action can be given another"),
        )
        .help(format!("declare an action under `[input]`, as in `jump = {name}`, and name that"))
    })
}

fn faded_level(call: &StepCall<'_>) -> Option<Diagnostic> {
    let place = call.argument("key")?;
    let key = match &place.form {
        Form::Key(key) => *key,
        Form::Field(_, field) => field.key?,
        _ => return None,
    };
    (Key::from(key) == Key::MusicLevel).then(|| {
        Diagnostic::warning(place.span, "this changes the player's own setting, and that is kept for good")
            .help("to fade the music, tween `music_volume`")
    })
}
