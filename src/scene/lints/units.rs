//! Numbers in the units of other tools: milliseconds, radians, percentages, metres, and colours from 0 to 1.

use super::survey::{Site, Survey};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::scene::Key;
use crate::script::{Expr, Form, Kind, Value, callee_of};
use crate::source::{Name, fold};

pub fn check(survey: &Survey<'_>, problems: &mut Diagnostics) {
    for site in &survey.sites {
        let text = survey.text(site.expr.span);
        let found = match site.expr.as_constant() {
            Some(&Value::Number(number)) => of_number(site, number, text),
            Some(Value::Vector(_)) if site.key == Some(Key::Gravity) => metres(text),
            Some(Value::Color(_)) => channels(text),
            _ => None,
        };
        if let Some((message, help)) = found {
            problems.push(Diagnostic::warning(site.expr.span, message).help(help));
        }
        site.expr.for_each(&mut |part| check_sine(survey, part, problems));
    }
    for (call, _) in survey.steps.all() {
        let number =
            |name: &str| call.argument(name).and_then(|it| Some((it.as_constant()?.as_number()?, it.span)));
        if let Some((volume, span)) = number("volume").filter(|_| call.name == "sound")
            && let Some((message, help)) = loudness(volume)
        {
            problems.push(Diagnostic::warning(span, message).help(help));
        }
        // In `right(100, 2)` and `to(400, 300, 1)` the last number is a speed.
        let way = ["distance", "x", "y", "dx", "dy", "angle"].into_iter().filter_map(number);
        if let Some((speed, span)) = number("speed").filter(|(speed, _)| *speed > 0.0 && *speed <= 3.0)
            && way.clone().any(|(length, _)| length.abs() >= 30.0 * speed.max(1.0))
            && !call.name.is_empty()
            && is_bare(survey.text(span))
            && !survey
                .text(crate::source::Span { start: span.start.saturating_sub(3), ..span })
                .contains(['=', '＝'])
        {
            let text = survey.text(span);
            let message = format!("this is a speed of {text} a second, not a time");
            let help = format!("write `for={text}s` for the time, or `speed={text}` if it should be so slow");
            problems.push(Diagnostic::warning(span, message).help(help));
        }
    }
}

/// Whether a text is one number with no unit.
fn is_bare(text: &str) -> bool {
    fold(text).parse::<f64>().is_ok()
}

fn has_pi(text: &str) -> bool {
    let text = fold(text);
    text.split(|sign: char| !sign.is_alphanumeric() && sign != '_').any(|word| word == "pi")
        && !text.contains("180")
        && !text.contains("rad")
}

fn of_number(site: &Site<'_>, number: f64, text: &str) -> Option<(String, String)> {
    let percentage =
        |name: &str| (format!("`{name}` runs from 0 to 1"), format!("write `{text}%` for a percentage"));
    match (site.key, site.kind) {
        (_, Kind::Time) if (200.0..=5000.0).contains(&number) && number % 50.0 == 0.0 && is_bare(text) => {
            Some((
                format!("this is {text} seconds"),
                format!("write `{text}ms` for milliseconds, or `{text}s` if it should be so long"),
            ))
        }
        (_, Kind::Angle | Kind::Spin) if number.abs() < 7.0 && has_pi(text) => Some((
            "angles are in degrees".to_owned(),
            format!("write `{}`", Value::Number(number.to_degrees())),
        )),
        // The compiler has warned of the key's own line.
        (Some(Key::Opacity), _) if number >= 2.0 && site.line.is_none() && is_bare(text) => {
            Some(percentage("opacity"))
        }
        (Some(Key::Reveal), _) if number >= 2.0 && is_bare(text) => Some(percentage("reveal")),
        (Some(Key::MusicVolume), _) => loudness(number),
        _ => None,
    }
}

fn loudness(volume: f64) -> Option<(String, String)> {
    (volume >= 10.0).then(|| {
        (
            "a volume of 1 is as recorded, and 4 is the most".to_owned(),
            format!("write `{}` for {volume}%", volume / 100.0),
        )
    })
}

fn metres(text: &str) -> Option<(String, String)> {
    matches!(fold(text).as_str(), "9.8" | "9.81").then(|| {
        (
            "gravity is in pixels, so things will hardly fall".to_owned(),
            "write `980`, which is 100 pixels to a metre".to_owned(),
        )
    })
}

/// `rgb(1, 0.5, 0)` and `rgb(255, 0, 0, 128)`
fn channels(text: &str) -> Option<(String, String)> {
    let text = text.contains(['(', '（']).then(|| fold(text))?;
    let inside = text.strip_prefix("rgb")?.trim_start_matches('a').strip_prefix('(')?.strip_suffix(')')?;
    let numbers: Vec<f64> = inside.split(',').map(|part| part.trim().parse().ok()).collect::<Option<_>>()?;
    let (&[red, green, blue], alpha) = numbers.split_first_chunk::<3>()?;
    let brightest = red.max(green).max(blue);
    if brightest > 0.0 && brightest <= 1.0 {
        let scaled = [red, green, blue].map(|channel| (channel * 255.0).round());
        let all: Vec<String> = scaled.iter().chain(alpha).map(f64::to_string).collect();
        let message = "the channels of `rgb` run from 0 to 255, so this is black".to_owned();
        return Some((message, format!("write `rgb({})`", all.join(", "))));
    }
    let alpha = alpha.first().filter(|&&alpha| (2.0..255.0).contains(&alpha))?;
    let help = format!("write `rgb({red}, {green}, {blue}, {:.2})`", alpha / 255.0);
    Some(("the fourth number of `rgb` runs from 0 to 1, so this is opaque".to_owned(), help))
}

/// `sin(time * 2 * pi)`
fn check_sine(survey: &Survey<'_>, expr: &Expr, problems: &mut Diagnostics) {
    let Form::Pure(_, arguments) = &expr.form else { return };
    let [angle] = &arguments[..] else { return };
    let function = survey.scene.vocabulary.function(Name::new(callee_of(survey.text(expr.span))));
    let takes_angle =
        function.is_some_and(|(_, it)| it.parameters.first().is_some_and(|it| it.kind == Kind::Angle));
    if takes_angle && has_pi(survey.text(angle.span)) {
        problems.push(
            Diagnostic::warning(angle.span, "angles are in degrees").help("write `180` in place of `pi`"),
        );
    }
}
