//! Text that is read and never run: encodings, INI, TOML, RON, scripts, markup, Rhai, `.play`, and what an editor asks.

use std::sync::Arc;

use super::bundle::Bundle;
use super::show;
use crate::assets::TextStyle;
use crate::diagnostic::Diagnostics;
use crate::engine::PlayFile;
use crate::ide::{self, Project};
use crate::math::{Color, mix};
use crate::scene::Library;
use crate::script::markup;
use crate::source::{FileId, Sources, Span, fingerprint};
use crate::syntax::{Item, Table, Written, grammar, parse_document};
use crate::world::LaidOutText;

/// Reads the first file of a bundle in each way that its name allows.
pub fn text(data: &[u8]) {
    let bundle = Bundle::of(data);
    let (path, bytes) = bundle.first();
    let draw = fingerprint(data);
    let (mut sources, mut problems) = (Sources::default(), Diagnostics::default());
    let (file, _) = sources.add(path.into(), bytes, &|word| word.len() == 6);
    rewrite(&sources, file, bytes, draw);
    if path.ends_with(".play") {
        return show(&PlayFile::read(path, bytes.into()).problems());
    }
    parse_values(&parse_document(file, &sources, &mut problems), &mut problems);
    for Span { start, end, .. } in problems.iter().map(|problem| problem.span) {
        assert!(sources.get(file).text.get(start as usize..end as usize).is_some());
    }
    // The rest takes ten times as long.
    if !draw.is_multiple_of(4) {
        return;
    }
    let mut project = Project::new(Arc::new(bundle.at_start()), super::REGISTRY.clone());
    project.refresh();
    for finding in project.findings() {
        let text = project.text(&finding.place.path).unwrap_or_default();
        assert!(text.get(finding.place.range.clone()).is_some(), "{finding:?}");
    }
    ask(&mut project, path, draw);
    show(bundle.loader().load(path).problems());
}

/// Reads each value as a script, an expression and a text, whatever its key.
fn parse_values(table: &Table, problems: &mut Diagnostics) {
    for entry in &table.entries {
        match &entry.item {
            Item::Table(inner) => parse_values(inner, problems),
            Item::Value(Written::Text(text, _)) => {
                grammar::parse_script(text, problems);
                grammar::parse_expr(text, problems);
                grammar::parse_text(text, true, problems);
                grammar::fingerprint(text);
                set_with_markup(text.text());
            }
            Item::Value(Written::List(..)) => {}
        }
    }
}

/// Any text can be set and drawn with markup, and has none once it is quoted.
pub(super) fn set_with_markup(text: &str) {
    let text = &text[..text.floor_char_boundary(200)];
    let ordinary = markup::plain(text);
    assert_eq!(markup::strip(&markup::quote(&ordinary)), ordinary);
    if !ordinary.contains('[') && text.is_ascii() {
        return;
    }
    let style = TextStyle { size: 8.0, wrap: Some(40.0), ..TextStyle::default() };
    let layout = LaidOutText::marked(text, None, style, &Library::default()).layout;
    let words = markup::strip(text);
    assert_eq!(layout.characters(), words.chars().count());
    assert!(words.is_char_boundary(layout.offset_at(layout.caret(words.len() / 2).centre())));
    let scale = (16.0 / layout.margin()).min(1.0);
    layout.rasterize(scale, Color::WHITE, Color::CLEAR, layout.characters() / 2);
}

/// A file that is rewritten at one place keeps its bytes before and after it.
fn rewrite(sources: &Sources, id: FileId, bytes: &[u8], draw: u64) {
    let file = sources.get(id);
    let at = draw as usize % (file.text.len() + 1);
    let (line, _) = file.line_column(at as u32);
    assert!(file.line_range(line).is_some());
    assert_eq!(file.rewritten(Span::new(id, 0..0), "").as_deref(), Some(bytes));
    file.rewritten(Span::new(id, at..at + 1), "1");
}

/// Asks at the end of the text, where typing goes on, and at two other places.
pub(super) fn ask(project: &mut Project, path: &str, draw: u64) {
    let Some(text) = project.text(path) else { return };
    let anywhere = |round| text.floor_char_boundary(mix(draw, round) as usize % (text.len() + 1));
    let is_inside = |range| assert!(text.get(range).is_some());
    ide::contents(project, path);
    ide::swatches(project, path).into_iter().for_each(|(range, _)| is_inside(range));
    for at in [text.len(), anywhere(1), anywhere(2)] {
        is_inside(ide::complete(project, path, at).0);
        ide::hover(project, path, at).into_iter().for_each(|(range, _)| is_inside(range));
        ide::signature(project, path, at);
        ide::definitions(project, path, at);
        ide::references(project, path, at, true);
        ide::presentations(project, path, at, Color::WHITE);
    }
    _ = ide::rename(project, path, anywhere(1), "renamed");
}
