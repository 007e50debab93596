//! The colours that a file writes, and the ways to write one that was picked.

use std::ops::Range;

use super::Project;
use super::context::Expected;
use super::words::{is_letter, words};
use crate::math::Color;
use crate::script::{Kind, color_named, color_names};
use crate::source::Name;
use crate::syntax::Syntax;

/// The most swatches in one file. No editor shows more.
const MOST: usize = 5000;

pub fn swatches(project: &Project, path: &str) -> Vec<(Range<usize>, Color)> {
    let Some(view) = project.views(path).next() else { return Vec::new() };
    let (text, names) = (view.text, &view.index.analysis.names);
    let each = |statement| {
        let value = crate::syntax::Statement::value(statement).unwrap_or_default();
        words(text, value.clone(), |sign| is_letter(sign) || sign == '#').filter_map(move |mut word| {
            if text[word.end..].starts_with('(') {
                word.end += text[word.end..value.end].chars().take(60).position(|sign| sign == ')')? + 1;
            }
            let typed = text.get(word.clone())?;
            let (color, name) = (color_named(typed)?, Name::new(typed));
            let is_authors = names.vars.has(name) || names.globals.has(name) || view.follows_dot(word.start);
            let is_color = match view.context_in(statement, word.start).expected {
                Expected::Value(kind) if kind.takes_colors() => !is_authors,
                // In TOML and RON, a var's `"red"` is a text.
                Expected::Value(Kind::Any | Kind::Condition) => {
                    typed.contains(['#', '('])
                        || !is_authors && !names.actors.has(name) && Syntax::of(path) == Syntax::Ini
                }
                _ => false,
            };
            is_color.then_some((word, color))
        })
    };
    view.index.statements(view.file).iter().flat_map(each).take(MOST).collect()
}

/// Each way to write a colour, with the text that puts it at a place.
pub fn presentations(project: &Project, path: &str, at: usize, color: Color) -> Vec<(String, String)> {
    let Color { r, g, b, a } = color;
    let mut ways = match a {
        255 => vec![color.to_string(), format!("rgb({r}, {g}, {b})")],
        _ => vec![color.to_string(), format!("rgba({r}, {g}, {b}, {:.3})", f64::from(a) / 255.0)],
    };
    ways.extend(color_names().into_iter().find(|name| color_named(name) == Some(color)).map(str::to_owned));
    let context = project.views(path).next().and_then(|view| Some(view.context_in(view.statement(at)?, at)));
    let needs_quotes = Syntax::of(path) != Syntax::Ini && context.is_some_and(|context| !context.in_string);
    ways.into_iter().map(|way| (way.clone(), if needs_quotes { format!("\"{way}\"") } else { way })).collect()
}
