//! Columns, ids and fields in an editor: completing them, showing a row, and going to it.

use std::fmt::Write;
use std::ops::Range;
use std::sync::Arc;

use super::file_view::{FileView, touches};
use super::words::{is_letter, word_at};
use super::{Category, Completion, Place, Project};
use crate::assets::TableFormat;
use crate::scene::shapes::{DataFacts, Lookup, Shape};
use crate::script::Value;
use crate::source::{FileId, MemoryFiles, Name, narrow};

/// No more ids are offered at once. Typing on narrows them.
const MOST_OFFERED: usize = 1000;
/// So many fields of a row are shown, each with so many characters.
const MOST_SHOWN: usize = 40;
const LONGEST_SHOWN: usize = 80;

/// How a key is being written.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Style {
    AfterDot,
    InQuotes,
    /// After `[`, with no quote yet.
    InBracket,
}

fn lookup_at(data: &DataFacts, file: FileId, at: usize) -> Option<&Lookup> {
    data.lookups
        .iter()
        .find(|it| it.span.file == file && touches(&(it.span.start as usize..it.span.end as usize), at))
}

impl Lookup {
    /// Its place among the keys of a constant, and its value.
    fn constant(&self) -> Option<(usize, &Value)> {
        let Shape::Constant(Value::Record(record)) = &self.whole else { return None };
        let place =
            record.keys().place(&self.key).or_else(|| record.keys().place_of_name(Name::new(&self.key)))?;
        Some((place, &record.values()[place]))
    }
}

/// The keys that fit at a place, if a record's key is due there, with the text that they replace.
///
/// A half-typed line does not compile, so the checker knows nothing of it. The scene is therefore checked once more with
/// a marker for the key, and if need be with the line's brackets closed after it.
pub fn complete_key(
    project: &Project,
    view: FileView<'_>,
    value_start: usize,
    at: usize,
) -> Option<(Range<usize>, Vec<Completion>)> {
    let (text, analysis) = (view.text, &view.index.analysis);
    let (start, style) = key_start(text, at)
        .filter(|(start, _)| analysis.names.has_records.get() == Some(&true) && *start > value_start)?;
    // Within a string of TOML or RON, a quote is an escaped one.
    let quote = if text[..start].ends_with("\\\"") { "\\\"" } else { "\"" };
    let marker = if style == Style::InBracket { "\"_\"" } else { "_" };
    let head = [&text[..start], marker].concat();
    let rest = &text[word_at(text, at, is_letter).end.max(at)..];
    let next_line = &rest[rest.find(['\r', '\n']).unwrap_or(rest.len())..];
    let closed = closers(&head[value_start..], quote) + next_line;
    // A place in `set` is not read without its value.
    let attempts = [rest.to_owned(), format!(" = 0{rest}"), closed.clone(), format!(" = 0{closed}")];
    let whole = attempts.into_iter().find_map(|tail| {
        let edited = MemoryFiles::new().with(view.path, format!("{head}{tail}"));
        let (analysis, _) = project.loader.under(Arc::new(edited)).analyse(analysis.outline.files.first()?);
        let marked = start + marker.find('_')?;
        Some(lookup_at(&analysis.data, analysis.sources.find(view.path)?, marked)?.whole.clone())
    })?;
    Some((start..at, offers(&whole, &text[start..at], style)))
}

/// Where the key starts that is being typed at a place.
fn key_start(text: &str, at: usize) -> Option<(usize, Style)> {
    let word = word_at(&text[..at], at, is_letter).start;
    match text[..word].chars().next_back().map(narrow)? {
        '.' => return Some((word, Style::AfterDot)),
        '[' if word == at => return Some((word, Style::InBracket)),
        _ => {}
    }
    let (quote, sign) = text[..at].char_indices().rev().find(|(_, sign)| "\"“\r\n".contains(*sign))?;
    let opens_key =
        !"\r\n".contains(sign) && text[..quote].trim_end_matches('\\').ends_with(['[', '［', '【']);
    opens_key.then_some((quote + sign.len_utf8(), Style::InQuotes))
}

/// What closes all that a value has opened.
fn closers(typed: &str, inner_quote: &str) -> String {
    let mut open: Vec<&str> = Vec::new();
    for (at, sign) in typed.char_indices() {
        let quote = if typed[..at].ends_with('\\') { inner_quote } else { "\"" };
        match narrow(sign) {
            '(' => open.push(")"),
            '[' => open.push("]"),
            '{' => open.push("}"),
            '"' | '“' | '”' if open.last() != Some(&quote) => open.push(quote),
            ')' | ']' | '}' | '"' | '”' => _ = open.pop(),
            _ => {}
        }
    }
    open.into_iter().rev().collect()
}

fn offers(whole: &Shape, typed: &str, style: Style) -> Vec<Completion> {
    let is_many = whole.keys().nth(MOST_OFFERED).is_some();
    let keys = whole.keys().filter(|key| *key != "_" && (!is_many || key.starts_with(typed)));
    let offer = |key: &str| {
        let plain = if whole.is_row() { key.replace(' ', "_") } else { key.to_owned() };
        let is_name =
            plain.chars().all(is_letter) && !plain.starts_with(|first: char| first.is_ascii_digit());
        let escaped = key.replace('\\', "\\\\").replace('"', "\\\"").replace('{', "{{").replace('}', "}}");
        let (label, text) = match style {
            Style::AfterDot if is_name => (plain.clone(), plain),
            Style::AfterDot | Style::InBracket => (key.to_owned(), format!("\"{escaped}\"")),
            Style::InQuotes => (key.to_owned(), escaped),
        };
        let value = if let Shape::Constant(Value::Record(record)) = whole { record.get(key) } else { None };
        let detail = noun(whole, value).to_owned();
        let help = value.map(page).unwrap_or_default();
        Completion { label, category: Category::Key, detail, help, text, is_alias: false }
    };
    keys.take(MOST_OFFERED).map(offer).collect()
}

fn noun(whole: &Shape, value: Option<&Value>) -> &'static str {
    if whole.is_row() {
        "column"
    } else if value.is_some_and(|value| Shape::of(value).is_row()) {
        "row"
    } else {
        "field"
    }
}

/// A value in Markdown. Each line is indented as code, so no cell can be taken for markup.
fn page(value: &Value) -> String {
    let shown = |value: &Value| {
        let text = if value.weight() > LONGEST_SHOWN { value.describe() } else { value.to_string() };
        let cut: String =
            text.chars().take(LONGEST_SHOWN).map(|sign| if sign.is_control() { ' ' } else { sign }).collect();
        if text.chars().nth(LONGEST_SHOWN).is_some() { cut + "…" } else { cut }
    };
    let Some(record) = value.as_record() else { return format!("    {}\n", shown(value)) };
    let mut page = String::new();
    for (key, value) in record.iter().take(MOST_SHOWN) {
        _ = writeln!(page, "    {} = {}", shown(&Value::Text(key.clone())), shown(value));
    }
    page + if record.len() > MOST_SHOWN { "    …\n" } else { "" }
}

/// The column, row or field at a place, with what it holds if that is known.
pub fn hover_key(view: FileView<'_>, at: usize) -> Option<(Range<usize>, String)> {
    let data = &view.index.analysis.data;
    let lookup = lookup_at(data, view.file, at).filter(|lookup| lookup.found.is_some())?;
    let value = lookup.constant().map(|(_, value)| value);
    let mut text = format!("{} `{}`", noun(&lookup.whole, value), lookup.key.replace('`', "'"));
    if let Some(table) = data.table_of(&lookup.whole) {
        _ = write!(text, " of `{}`", table.path);
    }
    _ = write!(text, "\n\n{}", value.map(page).unwrap_or_default());
    Some((lookup.span.start as usize..lookup.span.end as usize, text))
}

/// The row whose id is at a place. In a workbook, which is no text, that is the file's start.
pub fn row_at(view: FileView<'_>, at: usize) -> Option<Place> {
    let data = &view.index.analysis.data;
    let lookup = lookup_at(data, view.file, at)?;
    let table = data.table_of(&lookup.whole)?;
    let start = if is_workbook(&table.path) { 0 } else { *table.starts.get(lookup.constant()?.0)? };
    Some(Place { path: table.path.clone(), range: start..start })
}

pub fn is_workbook(path: &str) -> bool {
    TableFormat::of(path).is_some_and(TableFormat::is_workbook)
}
