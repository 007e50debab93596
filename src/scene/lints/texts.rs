//! Markup that is wrong or is not obeyed, and a `font_face` that the font lacks.

use std::collections::BTreeMap;

use super::survey::{Holder, Survey, at_fault_for_all};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::scene::{Asset, DefId, Key, STAGE, Target};
use crate::script::markup::{self, Token};
use crate::script::{Expr, FileKind, Form, Value};

pub fn check(survey: &Survey<'_>, problems: &mut Diagnostics) {
    check_markup(survey, problems);
    check_faces(survey, problems);
}

fn sections(survey: &Survey<'_>) -> std::ops::Range<DefId> {
    0..survey.scene.definitions.len() as DefId
}

/// Every text that may have a tag, with the actor that gets it where that is known.
fn texts<'a>(survey: &Survey<'a>) -> Vec<(Option<DefId>, &'a Expr)> {
    let scene = survey.scene;
    let lines = sections(survey).filter_map(|id| Some((Some(id), &scene.line(id, Key::Text)?.expr)));
    let written = survey.writes.iter().filter(|write| write.target == Target::Key(Key::Text));
    let written = written.filter_map(|write| {
        Some((if let Holder::Actor(id) = write.holder { Some(id) } else { None }, write.value?))
    });
    let has_bracket = |part: &Expr| {
        part.as_constant().and_then(Value::as_text).is_some_and(|text| markup::plain(text).contains('['))
    };
    let texts = lines.chain(written).map(|(id, expr)| (id, expr.untranslated()));
    texts.filter(|(_, expr)| expr.any(&has_bracket)).collect()
}

/// Whether a text has a tag and its `[/]`, which nobody would write by chance.
fn has_closed_tag(text: &str) -> bool {
    markup::tokens(text).iter().any(|(_, token)| *token == Token::Close)
}

/// Whether braces give words with tags as they are, and not through `markup(text)`.
fn quotes_tags(expr: &Expr) -> bool {
    match &expr.form {
        Form::Constant(value) => value.as_text().is_some_and(has_closed_tag) && !markup::has_live(value),
        Form::If(parts) => parts[1..].iter().any(quotes_tags),
        _ => false,
    }
}

fn check_markup(survey: &Survey<'_>, problems: &mut Diagnostics) {
    let (scene, texts) = (survey.scene, texts(survey));
    let is_marked = |id: DefId| scene.constant(id, Target::Key(Key::Markup)).is_some_and(Value::is_true);
    let marked = texts.iter().filter(|(id, _)| id.is_some_and(is_marked));
    let marked: BTreeMap<_, _> = marked.map(|&(_, expr)| (expr.span, expr)).collect();
    for expr in marked.values() {
        markup::mistakes(expr, &scene.sources).into_iter().for_each(|problem| problems.push(problem));
        let parts = if let Form::Text(parts) = &expr.form { parts } else { std::slice::from_ref(*expr) };
        for part in parts.iter().filter_map(markup::quoted_part).filter(|part| quotes_tags(part)) {
            let problem = Diagnostic::warning(part.span, "what braces put into a text is never markup");
            problems.push(problem.help("write `markup(…)` round it, so that its tags count"));
        }
    }
    let unmarked = at_fault_for_all(|| {
        texts.iter().map(|&(id, expr)| {
            let lacks_key = id.is_some_and(|id| !survey.may_have(id, Key::Markup));
            (expr.span, (lacks_key && has_closed_tag(&markup::known_text(expr))).then_some(()))
        })
    });
    for &span in unmarked.keys() {
        let problem = Diagnostic::warning(span, "these tags are shown just as they are written");
        problems.push(problem.help("give the actor `markup = true`, or `markup = false` if that is meant"));
    }
}

fn check_faces(survey: &Survey<'_>, problems: &mut Diagnostics) {
    let scene = survey.scene;
    let faults = at_fault_for_all(|| {
        sections(survey).filter_map(|id| {
            let line = &scene.line(id, Key::FontFace)?.expr;
            let holder = if survey.may_have(id, Key::Font) { id } else { STAGE };
            let file = scene.constant(holder, Target::Key(Key::Font)).and_then(Value::as_text);
            let fault = match file.and_then(|file| scene.library.get(FileKind::Font, file)) {
                Some(Asset::Font(font)) if !survey.may_change(holder, Key::Font) => {
                    let bad = font.with_face(line.as_constant()?.as_text()?).err();
                    bad.map(|bad| Diagnostic::error(line.span, bad.message).help(bad.help))
                }
                _ if !survey.may_have(holder, Key::Font) => {
                    let problem = Diagnostic::warning(line.span, "the built-in font has only one face");
                    Some(problem.help("name a .ttc file with `font`"))
                }
                _ => None,
            };
            Some((line.span, fault))
        })
    });
    faults.into_values().for_each(|problem| problems.push(problem));
}
