//! Conditions and comparisons that always come out the same.

use super::hidden_names;
use super::survey::{Survey, Types};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::scene::Target;
use crate::script::{Expr, Form, Kind, Query, Value};
use crate::source::NameMap;
use crate::syntax::grammar::Binary;

/// A var that takes more texts than this is no state with a few names.
const MOST_STATES: usize = 32;

/// For each var, the texts that it is given; `None` if it gets anything else.
type States<'a> = NameMap<Option<Vec<&'a str>>>;

pub fn check(survey: &Survey<'_>, problems: &mut Diagnostics) {
    let states = states(survey);
    for site in &survey.sites {
        if site.kind == Kind::Condition {
            quoted(survey, site.expr).into_iter().for_each(|problem| problems.push(problem));
        }
        survey.types.observe(site.expr, site.scope, &mut |expr, types| {
            let problem = match &expr.form {
                Form::Binary(Binary::Equal | Binary::NotEqual, sides) => {
                    never_equal(survey, expr, sides, types)
                        .or_else(|| random_equal(survey, expr, sides))
                        .or_else(|| unknown_state(survey, &states, sides))
                }
                Form::Binary(Binary::Or, sides) => lone_value(survey, sides),
                _ => None,
            };
            problem.into_iter().for_each(|problem| problems.push(problem));
        });
    }
}

fn states<'a>(survey: &Survey<'a>) -> States<'a> {
    let lines = survey.scene.bindings.iter().map(|line| (line.target, Some(&line.expr)));
    let mut states = States::default();
    for (target, value) in lines.chain(survey.writes.iter().map(|write| (write.target, write.value))) {
        let Target::Var(name) = target else { continue };
        let known = states.entry(name).or_insert(Some(Vec::new()));
        match (known.as_mut(), value.and_then(Expr::as_constant).and_then(Value::as_text)) {
            (Some(texts), Some(text)) if texts.contains(&text) => {}
            (Some(texts), Some(text)) if texts.len() < MOST_STATES => texts.push(text),
            _ => *known = None,
        }
    }
    states
}

/// `if("hp < 0", …)`
fn quoted(survey: &Survey<'_>, condition: &Expr) -> Option<Diagnostic> {
    let text = survey.text(condition.span);
    let is_quoted = text.starts_with(['"', '\'', '“', '”', '‘', '「', '\\']);
    (is_quoted && condition.as_constant() == Some(&Value::Flag(true))).then(|| {
        Diagnostic::warning(condition.span, "a text in quotes always counts as true")
            .help("write the condition without the quotes")
    })
}

/// `lives == "3"`, `on_floor == 1`
fn never_equal(survey: &Survey<'_>, whole: &Expr, sides: &[Expr; 2], types: &[Types]) -> Option<Diagnostic> {
    let (left, right) = (types[0].given(), types[1].given());
    // An actor equals its name, and a vector equals a direction's word or a list of two.
    let mut equals = left;
    for (one, others) in [(Types::TEXT, Types::ACTOR | Types::VECTOR), (Types::LIST, Types::VECTOR)] {
        equals = if left.meets(one) { equals | others } else { equals };
        equals = if left.meets(others) { equals | one } else { equals };
    }
    if left == Types::EMPTY || !right.is_never(equals) {
        return None;
    }
    let usual = match left | right {
        both if both.meets(Types::FLAG) => {
            "a flag is `true` or `false`; test a value by itself, as in `if(ready, …)`"
        }
        both if both.meets(Types::TEXT) => {
            "a number or a colour stands without quotes, and a text within them"
        }
        both if both.meets(Types::VECTOR) => {
            "compare one number of the vector: `.x`, `.y`, `.angle` or `.length`"
        }
        _ => "compare two values of one kind",
    };
    let hint =
        hidden_names::hint(survey, &sides[1], left).or_else(|| hidden_names::hint(survey, &sides[0], right));
    let message = format!("{} never equals {}", left.describe(), right.describe());
    Some(Diagnostic::warning(whole.span, message).help(hint.unwrap_or(usual.to_owned())))
}

/// `random(1, 6) == 3`
fn random_equal(survey: &Survey<'_>, whole: &Expr, sides: &[Expr; 2]) -> Option<Diagnostic> {
    let at = sides.iter().position(|side| matches!(side.form, Form::Query(Query::Random, _)))?;
    sides[1 - at].as_constant()?;
    let message = "`random` gives fractions, so it next to never equals a given number";
    let help = format!("write `floor({})`, which leaves out the upper end", survey.text(sides[at].span));
    Some(Diagnostic::warning(whole.span, message).help(help))
}

/// `state == "wlak"`
fn unknown_state(survey: &Survey<'_>, states: &States<'_>, sides: &[Expr; 2]) -> Option<Diagnostic> {
    let at = sides.iter().position(|side| side.as_constant().is_some())?;
    let (typed, var) = (sides[at].as_constant()?.as_text()?, &sides[1 - at]);
    let name = match &var.form {
        Form::Var(name, None) | Form::Global(name) => *name,
        Form::Field(_, field)
            if field.key.is_none() && field.special.is_none() && field.spelling.is_none() =>
        {
            field.name
        }
        _ => return None,
    };
    let texts = states.get(&name)?.as_ref().filter(|texts| !texts.contains(&typed))?;
    let is_shared = survey.names.globals.has(name) && !survey.is_whole_game();
    if is_shared || survey.foreign.may_use(name) {
        return None;
    }
    let in_other_case = texts.iter().copied().find(|text| text.eq_ignore_ascii_case(typed));
    let near = in_other_case.or_else(|| survey.misspelling(typed, texts.iter().copied()))?;
    let message = format!("nothing sets `{}` to \"{typed}\"", survey.text(var.span));
    Some(Diagnostic::warning(sides[at].span, message).help(format!("did you mean \"{near}\"?")))
}

/// `level == 1 or 2`
fn lone_value(survey: &Survey<'_>, [left, right]: &[Expr; 2]) -> Option<Diagnostic> {
    let Form::Binary(Binary::Equal, compared) = &left.form else { return None };
    right.as_constant().filter(|value| value.is_true() && !matches!(value, Value::Flag(_)))?;
    let [subject, first, second] = [&compared[0], &compared[1], right].map(|part| survey.text(part.span));
    let problem = Diagnostic::warning(right.span, format!("`{second}` by itself always counts as true"));
    Some(problem.help(format!("write `{subject} in [{first}, {second}]`")))
}
