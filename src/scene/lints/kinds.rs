//! Values that cannot be of the kind that is wanted, such as a var that only ever holds numbers given as a colour.
//!
//! The compiler refuses such a value if it is a constant. Any other fails when its line runs, and a game may well
//! play without ever running that line. So it is an error only if the scene is certain to run it as it starts, and
//! otherwise a warning.

use super::hidden_names;
use super::survey::{How, Site, Survey, Types, of_numbers};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::scene::Target;
use crate::script::{Expr, Form, Kind, Query};
use crate::source::Span;
use crate::syntax::grammar::{Binary, Unary};

pub fn check(survey: &Survey<'_>, problems: &mut Diagnostics) {
    for site in survey.sites.iter().filter(|site| site.expr.as_constant().is_none()) {
        let mut found = None;
        let types = survey.types.observe(site.expr, site.scope, &mut |part, parts| {
            found = found.take().or_else(|| wrong_operand(survey, part, parts));
        });
        match found.or_else(|| wrong_kind(survey, site.expr, types, site.kind)) {
            Some(problem) if is_certain(survey, site) => problems.push(problem.into_error()),
            Some(problem) => problems.push(problem),
            None => check_branches(survey, site, site.expr, problems),
        }
    }
    for body in survey.scene.code.functions.iter().filter_map(|function| function.body()) {
        let mut found = None;
        survey.types.observe(body, Default::default(), &mut |part, parts| {
            found = found.take().or_else(|| wrong_operand(survey, part, parts));
        });
        found.into_iter().for_each(|problem| problems.push(problem));
    }
    for write in survey.writes.iter().filter(|write| write.how == How::Tween) {
        if let Target::Key(key) = write.target
            && Types::of_key(key).is_never(Types::NUMBER | Types::VECTOR | Types::COLOR)
        {
            let message = format!("`{}` cannot change bit by bit, so this `tween` fails", key.name());
            let help =
                "`set` changes it at once; `tween(opacity, 0)` fades, and `tween(reveal, 1)` types a text";
            problems.push(Diagnostic::warning(write.span, message).help(help));
        }
    }
}

/// Whether every part of the expression is worked out when the scene starts, and its types are beyond doubt.
fn is_certain(survey: &Survey<'_>, site: &Site<'_>) -> bool {
    let is_doubtful = |part: &Expr| match &part.form {
        // These leave some of their parts out, or wait for an actor that is not there.
        Form::If(_) | Form::Binary(Binary::And | Binary::Or, _) | Form::Query(Query::Count, _) => true,
        Form::Field(..) | Form::Event(_) | Form::Block(_) | Form::Query(Query::All, _) => true,
        // Another scene may have left anything in a global, and Rhai can make up the name of a var.
        Form::Global(_) => survey.foreign.exists() || !survey.is_whole_game(),
        Form::Var(..) | Form::Parameter(_) => {
            survey.foreign.exists()
                || survey.types.of(part, site.scope).meets(Types::NONE)
                || !survey.scene.globals.is_empty() && !survey.is_whole_game()
        }
        _ => false,
    };
    site.is_sure && !survey.types.of(site.expr, site.scope).meets(Types::NONE) && !site.expr.any(&is_doubtful)
}

fn wrong_kind(survey: &Survey<'_>, expr: &Expr, types: Types, kind: Kind) -> Option<Diagnostic> {
    let wanted = Types::taken_by(kind);
    if !types.is_never(wanted) {
        return None;
    }
    let (what, example) = kind.describe();
    let text = survey.text(expr.span);
    let usual = match kind {
        Kind::Color | Kind::Outline if types.given() == Types::NUMBER => {
            format!("make a colour of it, as in `hsl({text}, 100%, 50%)` or `rgb({text}, 0, 0)`")
        }
        Kind::Vector if types.given() == Types::NUMBER => format!("give both numbers, as in `({text}, 0)`"),
        _ if wanted == Types::NUMBER && types.meets(Types::ACTOR | Types::VECTOR) => {
            "take one number of it, as in `hero.x` or `velocity.length`".to_owned()
        }
        _ => format!("write it like `{example}`"),
    };
    let help = hidden_names::hint(survey, expr, wanted).unwrap_or(usual);
    let message = format!("expected {what}, but `{text}` is {}", types.describe());
    Some(Diagnostic::warning(expr.span, message).help(help))
}

/// Checks each value that `if` or `pick` chooses from, since the others may be right.
fn check_branches(survey: &Survey<'_>, site: &Site<'_>, expr: &Expr, problems: &mut Diagnostics) {
    let branches = match &expr.form {
        Form::If(parts) => &parts[1..],
        Form::Query(Query::Pick, parts) if parts.len() > 1 => &parts[..],
        _ => return,
    };
    for branch in branches.iter().filter(|_| Types::taken_by(site.kind) != Types::ANY) {
        let problem = match &branch.form {
            Form::If(_) | Form::Query(Query::Pick, _) => {
                check_branches(survey, site, branch, problems);
                None
            }
            Form::Constant(value) => {
                let failure = site.kind.coerce(value.clone()).err();
                failure.map(|failure| failure.at(branch.span).into_diagnostic().into_warning())
            }
            _ => wrong_kind(survey, branch, survey.types.of(branch, site.scope), site.kind),
        };
        problem.into_iter().for_each(|problem| problems.push(problem));
    }
}

/// An operator or a function that fails for every type that its parts may have.
fn wrong_operand(survey: &Survey<'_>, expr: &Expr, types: &[Types]) -> Option<Diagnostic> {
    let problem = |span: Span, message: String, help: &str| {
        let hint = expr.parts().into_iter().filter(|part| matches!(part.form, Form::Actor(_)));
        let hint = hint.filter_map(|part| hidden_names::hint(survey, part, Types::ANY)).next();
        Diagnostic::warning(span, message).help(hint.unwrap_or(help.to_owned()))
    };
    let number_or = |also: Types| {
        let wrong = types.iter().position(|types| types.is_never(Types::NUMBER | also))?;
        let span = expr.parts()[wrong].span;
        let message =
            format!("expected a number, but `{}` is {}", survey.text(span), types[wrong].describe());
        Some(problem(span, message, "write a number without quotes, or take one, as in `hero.x`"))
    };
    match &expr.form {
        Form::Binary(operator, _) | Form::Update(operator, _) => {
            let (left, right) = (types[0].given(), types[1].given());
            let is_known = left != Types::EMPTY && right != Types::EMPTY;
            if !is_known || Types::of_operator(*operator, left, right) != Types::EMPTY {
                return None;
            }
            let message =
                format!("this cannot be worked out from {} and {}", left.describe(), right.describe());
            let help = match left | right {
                both if both.meets(Types::ACTOR) => "take a key or var of the actor, as in `hero.x`",
                both if both.meets(Types::VECTOR) => {
                    "take a part of the vector: `.x`, `.y`, `.angle` or `.length`"
                }
                both if both.meets(Types::RECORD) => "take a field of the record, as in `sword.price`",
                both if both.meets(Types::FLAG) => {
                    "test a flag by itself, as in `if(ready, …)`; `not` turns it over"
                }
                both if both.meets(Types::TEXT) => "write a number without quotes",
                _ => "`+ - * / %`, `<` and `>` work on numbers, and `in` on a list",
            };
            Some(problem(expr.span, message, help))
        }
        Form::Unary(Unary::Negate, _) => number_or(Types::VECTOR | Types::FLAG),
        Form::Data(function, parts) => {
            let (wanted, what) = Types::taken_first_by(*function);
            let (first, given) = (parts.first()?, types[0]);
            let message =
                format!("expected {what}, but `{}` is {}", survey.text(first.span), given.describe());
            given
                .is_never(wanted)
                .then(|| problem(first.span, message, "`paperstage help` tells what a function takes"))
        }
        // Where a scene has records, the compiler lets any name follow a dot.
        Form::Field(whole, field) if types[0].given() == Types::ACTOR => {
            let names = survey.names;
            let is_member = field.key.is_some()
                || field.special.is_some()
                || names.vars.has(field.name)
                || names.actors.has(field.name);
            let typed = field.spelling.as_deref().filter(|_| !is_member)?;
            let message = format!("`{}` has no key, var or child called `{typed}`", survey.text(whole.span));
            let known = names.vars.spellings().chain(survey.scene.vocabulary.key_spellings());
            let help = match survey.misspelling(typed, known) {
                Some(near) => format!("did you mean `{near}`?"),
                None => format!("declare it with `var.{typed} = 0` in the actor's section"),
            };
            Some(problem(expr.span, message, &help))
        }
        Form::Query(Query::Random, _) => number_or(Types::EMPTY),
        // `min` and `max` take one list as well.
        Form::Pure(function, _) if types.iter().any(|types| types.is_never(Types::NUMBER)) => {
            of_numbers(*function, types.len())?;
            number_or(if types.len() == 1 { Types::LIST } else { Types::EMPTY })
        }
        _ => None,
    }
}
