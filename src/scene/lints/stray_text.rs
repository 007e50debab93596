//! Text where an expression was meant, and the other way round.
//!
//! `log` takes plain words as well as expressions, and so does a var's string in TOML and RON. Whatever fails to compile
//! there is text, so a misspelt name draws no error.

use super::survey::Survey;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::scene::{Key, Target};
use crate::script::{Expr, Form, Kind, ReadAsText, Value};
use crate::source::Name;
use crate::syntax::grammar::{self, Binary, is_name_part};

pub fn check(survey: &Survey<'_>, read_as_text: &[ReadAsText], problems: &mut Diagnostics) {
    let mut report = |problem: Option<Diagnostic>| problem.into_iter().for_each(|it| problems.push(it));
    read_as_text.iter().for_each(|value| report(misspelt(survey, value)));
    for site in &survey.sites {
        if site.kind == Kind::Text {
            report(false_braces(survey, site.expr.untranslated()));
        }
        if site.key == Some(Key::Tags) {
            report(joined_tags(site.expr));
        }
    }
    for (call, _) in survey.steps.all().filter(|(call, _)| call.name == "log") {
        let values = call.argument("values").map(Expr::parts).unwrap_or_default();
        values.into_iter().for_each(|value| report(logged_event(survey, value)));
    }
    check_quoted_numbers(survey, problems);
}

fn is_var(survey: &Survey<'_>, word: &str) -> bool {
    survey.names.vars.has(Name::new(word)) || survey.names.globals.has(Name::new(word))
}

/// `log(hreo.hp)`, `log(hpp + 1)`, `log(hpp)`
fn misspelt(survey: &Survey<'_>, value: &ReadAsText) -> Option<Diagnostic> {
    let (text, names) = (value.text.text(), survey.names);
    let words: Vec<&str> = text.split(|sign| !is_name_part(sign)).filter(|word| !word.is_empty()).collect();
    let has_operator = text.contains(['(', '（', '[', '+', '*', '<', '>', '='])
        || text.contains(" - ")
        || text.contains(" / ");
    let has_dot = text.contains(['.', '。', '．']);
    if !has_operator && !has_dot && words != [text] {
        return None;
    }
    let mut syntax = Diagnostics::default();
    grammar::parse_expr(&value.text, &mut syntax);
    if syntax.has_errors() {
        return None;
    }
    let near = |word: &str| survey.misspelling(word, names.vars.spellings().chain(names.globals.spellings()));
    let is_member = |word: &str| {
        is_var(survey, word) || survey.scene.vocabulary.key(Name::new(word)).is_some() || near(word).is_some()
    };
    let mut help = value.error.help.clone().unwrap_or_default();
    let is_code = if has_operator {
        value.is_argument && !text.contains(['(', '（']) || words.iter().take(8).any(|word| is_member(word))
    } else if has_dot {
        // `hero.png` is a file's name.
        is_member(words.last()?) || value.is_argument && names.actors.has(Name::new(words[0]))
    } else {
        // `log(coin)` beside a var `coins` is a word in its own right.
        let near = near(text).filter(|near| near.strip_suffix('s') != Some(text))?;
        help = format!("did you mean `{near}`?");
        true
    };
    let quotes = if value.is_argument { format!("\"{text}\"") } else { format!("'\"{text}\"'") };
    let message = format!("{}, so `{text}` is taken as plain text", value.error.message);
    let help = help.split(" For a text,").next().unwrap_or_default().trim_end_matches('.');
    let stop = if help.ends_with('?') { "" } else { "." };
    is_code.then(|| {
        Diagnostic::warning(value.error.span, message)
            .help(format!("{help}{stop} If the text is meant, write `{quotes}`"))
    })
}

/// `log(hit)` asks whether the event has happened.
fn logged_event(survey: &Survey<'_>, value: &Expr) -> Option<Diagnostic> {
    let word = survey.text(value.span);
    (matches!(value.form, Form::Event(_)) && word.chars().all(is_name_part)).then(|| {
        Diagnostic::warning(value.span, format!("`{word}` is an event, so this logs `true` or `false`"))
            .help(format!("write `\"{word}\"` for the word"))
    })
}

/// `Score ｛score｝` and `Score $score`
fn false_braces(survey: &Survey<'_>, expr: &Expr) -> Option<Diagnostic> {
    let pieces = if let Form::Text(pieces) = &expr.form { pieces } else { std::slice::from_ref(expr) };
    let texts = pieces.iter().filter_map(|piece| piece.as_constant()?.as_text());
    let mut marked = texts.flat_map(|text| text.split(['｛', '$']).skip(1));
    let inside = marked.find_map(|rest| {
        let end = rest.find(|sign| !is_name_part(sign) && sign != '.').unwrap_or(rest.len());
        let path = rest[..end].trim_end_matches('.');
        is_var(survey, path.rsplit('.').next()?).then_some(path)
    })?;
    let message = format!("this shows the word `{inside}`, not its value");
    Some(
        Diagnostic::warning(expr.span, message).help(format!("write `{{{inside}}}`, with half-width braces")),
    )
}

/// `tags = enemy flying`
fn joined_tags(expr: &Expr) -> Option<Diagnostic> {
    let separators = [' ', '\u{3000}', ';', '；'];
    let tag =
        expr.as_constant()?.items().iter().filter_map(Value::as_text).find(|tag| tag.contains(separators))?;
    let apart: Vec<&str> = tag.split(separators).filter(|word| !word.is_empty()).collect();
    Some(
        Diagnostic::warning(expr.span, format!("`{tag}` is one tag"))
            .help(format!("write `{}` for several", apart.join(", "))),
    )
}

/// After `score = "0"`, `set(score = score + 1)` gives "01". After `ready = "false"`, `if(ready, …)` holds.
fn check_quoted_numbers(survey: &Survey<'_>, problems: &mut Diagnostics) {
    let mut quoted = crate::source::NameMap::default();
    for line in &survey.scene.bindings {
        if let (Target::Var(name), Some(Value::Text(text))) = (line.target, line.expr.as_constant()) {
            quoted.entry(name).or_insert((&**text, line.expr.span));
        }
    }
    let start_of = |expr: &Expr| match expr.form {
        Form::Var(name, _) | Form::Global(name) => quoted.get(&name).copied(),
        _ => None,
    };
    for site in survey.sites.iter().filter(|_| !quoted.is_empty()) {
        let (start, what) = match &site.expr.form {
            Form::Binary(Binary::Add, sides) if matches!(sides[1].as_constant(), Some(Value::Number(_))) => (
                start_of(&sides[0]).filter(|(text, _)| text.parse::<f64>().is_ok()),
                "`+` joins to it instead of adding",
            ),
            _ if site.kind == Kind::Condition => (
                start_of(site.expr).filter(|(text, _)| matches!(*text, "false" | "0" | "假" | "否")),
                "it counts as true",
            ),
            _ => continue,
        };
        if let Some((text, span)) = start {
            let problem = Diagnostic::warning(span, format!("in quotes this is a text, so {what}"));
            problems.push(
                problem
                    .help(format!("write `{text}` without quotes"))
                    .also(site.expr.span, "it is used here"),
            );
        }
    }
}
