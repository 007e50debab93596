//! Cells that cannot be what a script says, and steps of feel that cannot do what they are asked.

use super::survey::Survey;
use crate::diagnostic::{Diagnostic, Diagnostics, Severity};
use crate::scene::{DefId, Key, STAGE};
use crate::script::{Expr, Form, Op, Value};
use crate::source::fold;
use crate::syntax::grammar::Binary;

pub fn check(survey: &Survey<'_>, problems: &mut Diagnostics) {
    check_steps(survey, problems);
    if survey.scene.maps.is_empty() {
        return;
    }
    for node in survey.scene.code.nodes.iter() {
        let Op::Set(changes) = &node.op else { continue };
        for (place, value) in changes.iter() {
            let level = map_indexed_by(survey, place).and_then(|id| survey.scene.maps.of(id));
            if let Some(Err(failure)) =
                level.zip(value.as_constant()).map(|(level, tile)| level.tile_called(tile))
            {
                let error = failure.at(value.span).into_diagnostic();
                problems.push(Diagnostic { severity: Severity::Warning, ..error });
            }
        }
    }
    for site in &survey.sites {
        site.expr.for_each(&mut |part| check_comparison(survey, part, problems));
    }
}

/// The section whose cell an expression such as `level[3, 4]` is, if no other has its name.
fn map_indexed_by(survey: &Survey<'_>, expr: &Expr) -> Option<DefId> {
    let Form::Index(parts) = &expr.form else { return None };
    let Form::Actor(name) = parts[0].form else { return None };
    let scene = survey.scene;
    let mut named = scene.maps.iter().map(|(id, _)| id).filter(|&id| scene.definition(id).word.name == name);
    named.next().filter(|_| named.next().is_none())
}

/// `level[3, 4] == "wall"`, where the cell reads as `#`.
fn check_comparison(survey: &Survey<'_>, expr: &Expr, problems: &mut Diagnostics) {
    let Form::Binary(Binary::Equal | Binary::NotEqual, sides) = &expr.form else { return };
    let Some(level) = map_indexed_by(survey, &sides[0]).and_then(|id| survey.scene.maps.of(id)) else {
        return;
    };
    let Some(value @ (Value::Text(_) | Value::Number(_))) = sides[1].as_constant() else { return };
    let help = match level.tile_called(value).map(|tile| level.palette.value(tile)) {
        Ok(read) if read == *value => return,
        Ok(Value::Text(read)) => format!("write `\"{read}\"`, which such a cell reads as"),
        Ok(read) => format!("write `{read}`, which such a cell reads as"),
        Err(_) => "a cell reads as its symbol, or else as its tile's class or number".to_owned(),
    };
    let message = format!("no cell of this map is ever {}", value.describe());
    problems.push(Diagnostic::warning(sides[1].span, message).help(help));
}

fn check_steps(survey: &Survey<'_>, problems: &mut Diagnostics) {
    for (call, _) in survey.steps.all() {
        if call.name == "freeze"
            && let Some(time) = call.argument("for")
            && let Ok(seconds @ 2.0..=60.0) = fold(survey.text(time.span)).parse::<f64>()
        {
            let help = format!("write `{seconds}t` for ticks, or `{seconds}s` if it should be so long");
            problems.push(Diagnostic::warning(time.span, format!("this is {seconds} seconds")).help(help));
        }
        if call.name != "control" || survey.may_have(STAGE, Key::Gravity) {
            continue;
        }
        for name in ["air_jumps", "wall_jump"] {
            if let Some(given) = call.argument(name).filter(|it| it.as_constant().is_some_and(Value::is_true))
                && survey.is_whole_game()
            {
                let message = format!("`{name}` does nothing: only a body under gravity jumps");
                problems.push(
                    Diagnostic::warning(given.span, message).help("write `gravity = 900` under `[stage]`"),
                );
            }
        }
    }
}
