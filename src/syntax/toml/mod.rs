//! TOML files, read by the `toml` crate and carried over into the document.

mod statements;

use std::ops::Range;

use toml::Spanned;
use toml::de::{DeString, DeTable, DeValue, Error};

use super::builder::{Builder, NESTING_LIMIT, TableId};
use super::{Written, key, literal};
use crate::diagnostic::Diagnostic;
pub(super) use statements::record;

/// How far back the first of two equal keys is looked for, so that many of them stay quick in a huge file.
const SEARCHED: usize = 1 << 18;

pub(super) fn parse(builder: &mut Builder) {
    let text = literal::with_line_feeds(builder.text);
    let (root, errors) = DeTable::parse_recoverable(&text);
    let mut errors = one_per_line(&text, errors);
    errors.iter().for_each(|mistake| report(builder, mistake));
    // The parser drops all that follows a key with no `=`, which every key is while it is being typed.
    errors.retain(|mistake| mistake.error.message().starts_with("key with no value"));
    if errors.is_empty() {
        return fill(builder, TableId::ROOT, root.get_ref());
    }
    drop(root);
    let mut rest = text.into_owned();
    for Mistake { line, .. } in errors {
        rest.replace_range(line.clone(), &" ".repeat(line.len()));
    }
    let (root, errors) = DeTable::parse_recoverable(&rest);
    one_per_line(&rest, errors).iter().for_each(|mistake| report(builder, mistake));
    fill(builder, TableId::ROOT, root.get_ref());
}

struct Mistake {
    error: Error,
    range: Range<usize>,
    line: Range<usize>,
}

/// One mistake often trips the parser several times, so only the first error of each line is kept.
fn one_per_line(text: &str, mut errors: Vec<Error>) -> Vec<Mistake> {
    errors.sort_by_key(|error| error.span().map(|span| span.start));
    let mut mistakes: Vec<Mistake> = Vec::new();
    for error in errors {
        let range = error.span().unwrap_or(0..0);
        let range = text.floor_char_boundary(range.start)..text.ceil_char_boundary(range.end);
        if mistakes.last().is_none_or(|last| range.start > last.line.end) {
            mistakes.push(Mistake { error, line: line_around(text, range.start), range });
        }
    }
    mistakes
}

fn fill(builder: &mut Builder, table: TableId, from: &DeTable) {
    let mut entries: Vec<_> = from.iter().filter(|(key, _)| !key.span().is_empty()).collect();
    // The parser's `preserve_order` would not do: it moves an `[a]` that follows `[a.b]`, in quadratic time.
    entries.sort_by_cached_key(|(key, value)| first_mention(key, value, NESTING_LIMIT));
    for (key, value) in entries {
        let mut path = key::foreign(
            builder,
            builder.name(table),
            key.get_ref(),
            inside_quotes(builder.text, key.span()),
        );
        let (Some(key), Some(table)) = (path.pop(), builder.descend(table, path)) else { continue };
        if let DeValue::Table(inner) = value.get_ref() {
            let is_explicit = builder.text.get(value.span()).is_some_and(|text| text.starts_with(['[', '{']));
            let child = if is_explicit { builder.open(table, key) } else { builder.descend(table, [key]) };
            if let Some(child) = child {
                fill(builder, child, inner);
            }
        } else if let Some(value) = written(builder, value, 0) {
            builder.set(table, key, value);
        }
    }
}

fn first_mention(key: &Spanned<DeString>, value: &Spanned<DeValue>, levels: usize) -> usize {
    let inner = value.get_ref().as_table().filter(|_| levels > 0).into_iter().flatten();
    inner.map(|(key, value)| first_mention(key, value, levels - 1)).fold(key.span().start, usize::min)
}

fn written(builder: &mut Builder, value: &Spanned<DeValue>, depth: usize) -> Option<Written> {
    let range = value.span();
    // The parser makes up an empty value where one is missing, and has said so.
    builder.text.get(range.clone()).filter(|text| !text.is_empty())?;
    match value.get_ref() {
        DeValue::String(text) => Some(literal::string(builder, text, inside_quotes(builder.text, range))),
        DeValue::Array(_) if depth >= NESTING_LIMIT => {
            builder.too_deep(builder.span(range));
            None
        }
        DeValue::Array(items) => {
            let written: Vec<_> = items.iter().filter_map(|item| written(builder, item, depth + 1)).collect();
            (written.len() == items.len()).then(|| Written::List(written, builder.span(range)))
        }
        DeValue::Table(_) => {
            let help = "give each actor a table of its own, as in `[enemy1]`, or make copies with `count`";
            builder.error(range, "a list cannot hold tables", help);
            None
        }
        _ => Some(literal::bare(builder, range)),
    }
}

/// The contents of a string or a key, which may have no quotes.
fn inside_quotes(text: &str, range: Range<usize>) -> Range<usize> {
    let written = text.get(range.clone()).unwrap_or("");
    let Some(quote) = ["\"\"\"", "'''", "\"", "'"].into_iter().find(|quote| written.starts_with(quote))
    else {
        return range;
    };
    let rest = &written[quote.len()..];
    // A line break right after three quotes is not part of the string.
    let rest = rest.strip_prefix("\r\n").or(rest.strip_prefix(['\n', '\r'])).unwrap_or(rest);
    let start = range.end - rest.len();
    start..start + rest.strip_suffix(quote).unwrap_or(rest).len()
}

fn line_around(text: &str, at: usize) -> Range<usize> {
    let start = text[..at].rfind('\n').map_or(0, |end| end + 1);
    start..text[at..].find('\n').map_or(text.len(), |length| at + length)
}

/// A space that is not ASCII, in the part of a line before any string or comment.
fn odd_space(text: &str, line: Range<usize>) -> Option<Range<usize>> {
    let bare = text[line.clone()].split(['"', '\'', '#']).next()?;
    let (at, space) = bare.char_indices().find(|(_, letter)| letter.is_whitespace() && !letter.is_ascii())?;
    Some(line.start + at..line.start + at + space.len_utf8())
}

fn report(builder: &mut Builder, mistake: &Mistake) {
    if builder.problems.is_full() {
        return;
    }
    let text: &str = builder.text;
    let range = text.floor_char_boundary(mistake.range.start)..text.ceil_char_boundary(mistake.range.end);
    let (line, message) = (mistake.line.clone(), mistake.error.message());
    if let Some(space) = odd_space(text, line.clone()) {
        let help = "it looks like a space, but TOML takes only plain ones: delete it and type one";
        return builder.error(space, "this is a no-break or full-width space", help);
    }
    if range.is_empty() && text[..range.start].trim_end_matches(' ').ends_with('=') {
        return builder.error(
            range,
            "a value is missing here",
            "write one after the `=`, or remove the line",
        );
    }
    let span = builder.span(range.clone());
    if message.contains("recurs") {
        return builder.too_deep(span);
    }
    if message.starts_with("duplicate key") {
        let problem = Diagnostic::error(span, format!("`{}` appears twice", &text[range.clone()]));
        let mut problem = problem.help("remove one of them, or give it another name");
        if let Some(first) = first_of_duplicate(text, range, line) {
            problem = problem.also(builder.span(first), "the first one is here");
        }
        return builder.problems.push(problem);
    }
    builder.problems.push(Diagnostic::error(span, message).help(hint(text, message, range, line)));
}

/// The parser tells only where the second is. The first is the nearest one above that is written alike.
fn first_of_duplicate(text: &str, key: Range<usize>, line: Range<usize>) -> Option<Range<usize>> {
    let name = &text[key.clone()];
    let lead = text[line.start..key.start].trim_start();
    let is_inline = lead.contains('{');
    let ending = text[key.end..].trim_start().chars().next();
    let from = text.floor_char_boundary(key.start.saturating_sub(SEARCHED));
    let found = text[from..key.start].rmatch_indices(name);
    let mut earlier = found.map(|(at, _)| from + at..from + at + name.len());
    let is_whole_key = |other: &Range<usize>| {
        let in_word =
            text[..other.start].ends_with(|sign: char| sign.is_alphanumeric() || "_-".contains(sign));
        !in_word && text[other.end..].trim_start().starts_with(['=', ']', '.'])
    };
    let is_alike = |other: &Range<usize>| {
        let before =
            text[..other.start].strip_suffix(lead).map(|before| before.trim_end_matches([' ', '\t']));
        let starts_line = before.is_some_and(|before| before.is_empty() || before.ends_with(['\n', '\r']));
        (is_inline || starts_line) && text[other.end..].trim_start().chars().next() == ending
    };
    earlier.clone().filter(is_whole_key).find(is_alike).or_else(|| earlier.find(is_whole_key))
}

fn hint(text: &str, message: &str, range: Range<usize>, line: Range<usize>) -> String {
    let whole = text[line.clone()].trim();
    let unquoted = || text[line.clone()].split(['"', '\'', '#']).next().unwrap_or("");
    let foreign =
        || unquoted().char_indices().find_map(|(at, _)| literal::foreign_sign_hint(&unquoted()[at..]));
    if let Some(hint) = literal::foreign_sign_hint(&text[range.start..]).or_else(foreign) {
        return hint;
    }
    if message.contains("unquoted key") {
        let ends_key = |sign: char| sign.is_whitespace() || "[].={},".contains(sign);
        let before = text[line.start..range.start].rsplit(ends_key).next().unwrap_or("");
        let key = format!("{before}{}", text[range.start..line.end].split(ends_key).next().unwrap_or(""));
        let example = if whole.starts_with('[') { format!("[\"{key}\"]") } else { format!("\"{key}\"") };
        return format!("in TOML, a name with Chinese characters or signs needs quotes: `{example}`");
    }
    match whole.split_once('=') {
        _ if whole.starts_with("on ") => "in TOML a handler is written `on.\"hit(enemy)\" = \"destroy\"`",
        _ if message.contains("escape") => "write `/` in a path, or put the text in 'single quotes'",
        _ if whole.starts_with('[') => "a table starts with `[name]`; a name with spaces needs quotes",
        Some(_) => "in TOML, text and scripts need quotes and lists need brackets: `\"red\"`, `[500, 400]`",
        None => "write `key = value`; a comment starts with `#`",
    }
    .to_owned()
}
