//! Numbers with signs that mean something else here: `80×60` is a product, and `0,5` is two numbers.

use super::survey::{Survey, Types};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::scene::outline::{Group, Outline};
use crate::scene::{Key, Target};
use crate::script::{Expr, Form, Vocabulary};
use crate::source::{NameMap, Span, fold};
use crate::syntax::Written;

/// The keys of actors and sheets. This reads only their text, so it works on a scene with errors.
pub fn check_keys(outline: &Outline, vocabulary: &Vocabulary, problems: &mut Diagnostics) {
    let not_keys: std::collections::HashSet<u32> =
        outline.vars.iter().chain(&outline.scripts).chain(&outline.functions).copied().collect();
    for (id, line) in (0..).zip(&outline.settings).filter(|(_, line)| line.group == Group::Key) {
        let (Written::Text(text, _), Some((key, _))) = (&line.value, vocabulary.key(line.key.name)) else {
            continue;
        };
        let problem = misread(key.into(), text.text(), text.span()).filter(|_| !not_keys.contains(&id));
        problem.into_iter().for_each(|problem| problems.push(problem));
    }
}

pub fn check(survey: &Survey<'_>, problems: &mut Diagnostics) {
    for site in survey.sites.iter().filter(|site| site.line.is_none()) {
        let problem = site.key.and_then(|key| misread(key, survey.text(site.expr.span), site.expr.span));
        problem.into_iter().for_each(|problem| problems.push(problem));
    }
    check_vars(survey, problems);
    check_arguments(survey, problems);
}

fn misread(key: Key, text: &str, span: Span) -> Option<Diagnostic> {
    match key {
        // `frame` is a sheet's key too.
        Key::Size | Key::Cell | Key::Frame | Key::Padding | Key::NineSlice => product(key, text, span),
        Key::Scale | Key::Parallax | Key::Gravity => {
            let (whole, fraction) = decimal(text)?;
            // `2,2`, `-1,1` and `1,0` are common as pairs, and so is `0,1` for a layer that scrolls only one way.
            let is_pair = match key {
                Key::Gravity => whole == "0" && fraction.len() > 1,
                Key::Scale => whole == fraction || fraction == "1" && whole != "0",
                _ => whole == fraction || fraction == "1",
            };
            (!is_pair).then(|| comma(text, span))
        }
        _ => None,
    }
}

/// `80×60`. With `*` it may well be a sum, unless the numbers look like a width and a height.
fn product(key: Key, text: &str, span: Span) -> Option<Diagnostic> {
    let (width, height) = text.split_once(['×', '*', '＊'])?;
    let (width, height) = (width.trim(), height.trim());
    let number = |text: &str| fold(text).trim_end_matches("px").parse::<f64>().ok();
    let is_sides = match number(width).zip(number(height)) {
        Some(_) if text.contains('×') => true,
        Some((width, height)) => {
            key != Key::Frame && width.min(height) >= 8.0 && (width == height || width * height >= 800.0)
        }
        None => false,
    };
    is_sides.then(|| {
        Diagnostic::warning(span, format!("`{text}` is multiplied out, and gives one number"))
            .help(format!("write `({width}, {height})` for a width and a height"))
    })
}

/// The two parts of `9,81`. A zero at the end is likelier in a pair such as `3,40`, and `thousands.rs` has `1,500`.
fn decimal(text: &str) -> Option<(&str, &str)> {
    let (whole, fraction) = text.strip_prefix('-').unwrap_or(text).split_once(',')?;
    let is_digits =
        |part: &str| (1..=2).contains(&part.len()) && part.bytes().all(|byte| byte.is_ascii_digit());
    (is_digits(whole) && is_digits(fraction) && !fraction.ends_with('0')).then_some((whole, fraction))
}

fn comma(text: &str, span: Span) -> Diagnostic {
    let help = format!("write `{}` for a fraction, or put a space after the comma", text.replace(',', "."));
    Diagnostic::warning(span, format!("`{text}` is read as two numbers")).help(help)
}

/// `damage = 1,5`, unless something uses the var as a vector.
fn check_vars(survey: &Survey<'_>, problems: &mut Diagnostics) {
    let mut suspects = NameMap::<Vec<Span>>::default();
    for line in &survey.scene.bindings {
        if let Target::Var(name) = line.target
            && decimal(survey.text(line.expr.span)).is_some()
            && !survey.foreign.may_use(name)
        {
            suspects.entry(name).or_default().push(line.expr.span);
        }
    }
    if suspects.is_empty() {
        return;
    }
    let mut clear = |whole: &Expr| {
        whole.for_each(&mut |part| match &part.form {
            Form::Var(name, _) | Form::Global(name) => _ = suspects.remove(name),
            Form::Field(_, field) => _ = suspects.remove(&field.name),
            _ => {}
        })
    };
    for site in &survey.sites {
        let wanted = Types::taken_by(site.kind);
        if wanted.meets(Types::VECTOR)
            && wanted != Types::ANY
            && !matches!(site.key, Some(Key::Scale | Key::Gravity))
        {
            clear(site.expr);
            continue;
        }
        site.expr.for_each(&mut |part| match &part.form {
            Form::Field(whole, _) => clear(whole),
            Form::Index(parts) => clear(&parts[0]),
            _ => {}
        });
    }
    let mut spans: Vec<Span> = suspects.into_values().flatten().collect();
    spans.sort_unstable();
    spans.into_iter().for_each(|span| problems.push(comma(survey.text(span), span)));
}

/// `tween(opacity, 0,5)`, where one fraction has become two arguments.
fn check_arguments(survey: &Survey<'_>, problems: &mut Diagnostics) {
    for (call, whole) in survey.steps.all() {
        let given = call.declaration.parameters.iter().zip(call.arguments);
        let given: Vec<_> =
            given.filter_map(|(parameter, it)| Some((parameter.names.first(), it.as_ref()?.span))).collect();
        for &(name, first) in &given {
            let follows =
                |(_, second): &&(&str, Span)| second.file == first.file && second.start == first.end + 1;
            let Some(&(next, second)) = given.iter().find(follows) else { continue };
            let span = first.to(second);
            let text = survey.text(span);
            let Some((units, _)) = decimal(text.trim_end_matches(char::is_alphabetic)) else { continue };
            // Somebody who puts no space after any comma gives no sign, but nobody moves by a distance of 0.
            let is_odd = survey.text(whole).contains(", ")
                || units == "0" && matches!(name, "distance" | "angle" | "volume");
            if is_odd && !matches!(next, "y" | "dy") {
                problems.push(comma(text, span));
            }
        }
    }
}
