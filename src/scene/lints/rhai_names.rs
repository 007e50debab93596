//! Names in Rhai functions that nothing declares. Rhai itself finds them only when it gets to their line.

use std::collections::BTreeSet;

use super::survey::Survey;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::scene::Catalog;
use crate::script::rhai::{SPAWN, span_at};
use crate::script::{Op, Rhai, RhaiFunction};
use crate::source::Name;

pub fn check(survey: &Survey<'_>, catalog: &Catalog, problems: &mut Diagnostics) {
    let Some(rhai) = survey.scene.code.rhai.as_deref() else { return };
    let mut functions: BTreeSet<&str> = (catalog.rhai_functions)().iter().map(String::as_str).collect();
    functions.extend(rhai.functions.iter().map(|function| &*function.word.text));
    functions.insert(SPAWN);
    for function in &rhai.functions {
        check_calls(survey, function, &functions, problems);
        check_variables(survey, rhai, function, problems);
    }
    // Every scene knows every function, so only those that this one runs must make sense of its names.
    let runs = survey.visits.iter().filter(|visit| visit.context.owner.is_some());
    let steps: BTreeSet<usize> = runs
        .filter_map(|visit| match survey.scene.code.nodes[visit.node as usize].op {
            Op::Rhai(function, _) => Some(function),
            _ => None,
        })
        .collect();
    for function in steps {
        check_members(survey, &rhai.functions[function], problems);
    }
}

fn check_calls(
    survey: &Survey<'_>,
    function: &RhaiFunction,
    known: &BTreeSet<&str>,
    problems: &mut Diagnostics,
) {
    for (name, position) in function.names.calls.iter().filter(|(name, _)| !known.contains(&**name)) {
        let span = span_at(function.word.span.file, *position, &survey.scene.sources);
        let help = match survey.misspelling(name, known.iter().copied()) {
            Some(near) => format!("did you mean `{near}`?"),
            None if survey.scene.vocabulary.step(Name::new(name)).is_some() => {
                "that is a step, which Rhai cannot call: `send` a message, and let its handler do the step"
                    .into()
            }
            None => format!("write it as `fn {name}(…) {{ … }}` in a `.rhai` file"),
        };
        problems.push(Diagnostic::warning(span, format!("no Rhai function is called `{name}`")).help(help));
    }
}

fn check_variables(survey: &Survey<'_>, rhai: &Rhai, function: &RhaiFunction, problems: &mut Diagnostics) {
    for (name, position) in &function.names.free_variables {
        // A function's name alone is a pointer to it.
        if rhai.constants.contains_key(&Name::exact(name)) || rhai.has_function(name) {
            continue;
        }
        let span = span_at(function.word.span.file, *position, &survey.scene.sources);
        let words = survey.text(function.body).split(|sign: char| !sign.is_alphanumeric() && sign != '_');
        let help = if is_game_name(survey, name) {
            format!("the game's names are reached through `this`: write `this.{name}`")
        } else if let Some(near) = survey.misspelling(name, words.filter(|word| word != &&**name)) {
            format!("did you mean `{near}`?")
        } else {
            format!("declare it first, with `let {name} = …;`")
        };
        let message = format!("`{}` has no variable called `{name}`", function.word.text);
        problems.push(Diagnostic::warning(span, message).help(help));
    }
}

fn check_members(survey: &Survey<'_>, function: &RhaiFunction, problems: &mut Diagnostics) {
    let (names, vocabulary) = (survey.names, &survey.scene.vocabulary);
    for (name, position) in function.names.members.iter().filter(|(name, _)| !is_game_name(survey, name)) {
        let known = names.vars.spellings().chain(names.globals.spellings()).chain(vocabulary.key_spellings());
        let near = survey.misspelling(name, known.chain(names.actors.spellings()));
        // Another scene may declare a global of that name, and bring it along.
        if near.is_none() && !survey.is_whole_game() {
            continue;
        }
        let span = span_at(function.word.span.file, *position, &survey.scene.sources);
        let help = match near {
            Some(near) => format!("did you mean `{near}`?"),
            None => format!("declare it with `var.{name} = 0` on the actor, or under `[vars]`"),
        };
        let message = format!("nothing in this scene has a key or var called `{name}`");
        problems.push(Diagnostic::warning(span, message).help(help));
    }
}

fn is_game_name(survey: &Survey<'_>, text: &str) -> bool {
    let (names, vocabulary, name) = (survey.names, &survey.scene.vocabulary, Name::new(text));
    [&names.vars, &names.globals, &names.actors].iter().any(|list| list.has(name))
        || survey.scene.by_name.contains_key(&name)
        || vocabulary.key(name).is_some()
        || vocabulary.special(name).is_some()
}
