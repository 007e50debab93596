//! Keys and section names: where they split, and which spellings are the same name.

use std::ops::Range;

use smallvec::SmallVec;

use super::Word;
use super::builder::{Builder, NESTING_LIMIT};
use super::signs::{Nesting, inside_quotes, is_blank, is_invisible, plain_length, trim};
use crate::source::{Name, Span, narrow};

/// The parts of a dotted name; never none.
pub(super) type Path = SmallVec<[Word; 4]>;

const ON: [Name; 3] = [Name::exact("on"), Name::exact("當"), Name::exact("当")];
const LEGEND: [Name; 3] = [Name::exact("legend"), Name::exact("圖例"), Name::exact("图例")];

/// Whether `on hit` is two names, as in a key, or one, as in a section's name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Position {
    Key,
    Section,
}

/// Splits a name at its dots. One that is badly formed is reported.
pub(super) fn split(builder: &mut Builder, range: Range<usize>, position: Position) -> Option<Path> {
    let text: &str = builder.text;
    let mut path = Path::new();
    let whole = &text[range.clone()];
    if !whole.is_empty() && plain_length(whole) == whole.len() && !whole.contains(' ') {
        path.push(Word::new(whole, builder.span(range)));
        return Some(path);
    }
    let mut nesting = Nesting::default();
    let mut start = range.start;
    for (at, sign) in text[range.clone()].char_indices().chain([(range.len(), '.')]) {
        let at = range.start + at;
        if at == range.end || matches!(sign, '.' | '．' | '。') && nesting.is_outside() {
            let mut part = trim(text, start..at);
            if let Some((on, event)) = handler(text, part.clone()).filter(|_| position == Position::Key) {
                path.push(word(&text[on.clone()], builder.span(on)));
                part = event;
            }
            if part.is_empty() {
                builder.error(
                    range,
                    "a name is missing here",
                    "a dot stands between two names, as in `sun.earth`",
                );
                return None;
            }
            if path.len() > 2 * NESTING_LIMIT {
                builder.too_deep(builder.span(part));
                return None;
            }
            path.push(maybe_quoted(builder, part));
            start = at + sign.len_utf8();
        }
        nesting.pass(at, sign);
    }
    Some(path)
}

/// A key of TOML or RON, which is `decoded` and stands at `range`, inside any quotes. `table` is the
/// name of the table that holds it.
///
/// Quotes there are often required, so they do not make a name exact, except for the signs of a legend.
pub(super) fn foreign(builder: &Builder, table: Option<Name>, decoded: &str, range: Range<usize>) -> Path {
    let text: &str = builder.text;
    let is_verbatim = text.get(range.clone()) == Some(decoded);
    let halves = is_verbatim.then(|| handler(text, range.clone()).or_else(|| grouped(text, range.clone())));
    if is_legend(table) {
        Path::from_iter([exact(decoded, builder.span(range))])
    } else if let Some((group, key)) = halves.flatten() {
        [group, key].into_iter().map(|part| word(&text[part.clone()], builder.span(part))).collect()
    } else {
        Path::from_iter([word(decoded, builder.span(range))])
    }
}

pub(super) fn is_legend(table: Option<Name>) -> bool {
    table.is_some_and(|name| LEGEND.contains(&name))
}

/// The two halves of `on hit(enemy)`.
fn handler(text: &str, range: Range<usize>) -> Option<(Range<usize>, Range<usize>)> {
    let (first, _) = text[range.clone()].split_once(char::is_whitespace)?;
    let middle = range.start + first.len();
    ON.contains(&Name::new(first)).then(|| (range.start..middle, trim(text, middle..range.end)))
}

/// The two halves of `"var.hp"`, whose quotes keep TOML and RON from splitting it.
fn grouped(text: &str, range: Range<usize>) -> Option<(Range<usize>, Range<usize>)> {
    const GROUPS: [&str; 8] = ["var", "變數", "变量", "wear", "穿戴", "point", "定位點", "定位点"];
    let (first, rest) = text[range.clone()].split_once('.')?;
    let (group, middle) = (Name::new(first), range.start + first.len());
    let is_group = ON.contains(&group) || GROUPS.iter().any(|known| Name::exact(known) == group);
    (is_group && !rest.is_empty()).then(|| (range.start..middle, middle + 1..range.end))
}

fn maybe_quoted(builder: &Builder, range: Range<usize>) -> Word {
    let text = &builder.text[range.clone()];
    let Some(inside) = inside_quotes(text) else { return word(text, builder.span(range)) };
    let span = builder.span(range.start + inside.start..range.start + inside.end);
    // A legend needs a way to name the quote and the backslash themselves.
    match &text[inside] {
        escape @ ("\\\\" | "\\\"" | "\\'") => exact(&escape[1..], span),
        inside => exact(inside, span),
    }
}

fn exact(text: &str, span: Span) -> Word {
    Word { text: text.into(), name: Name::exact(text), span }
}

fn word(text: &str, span: Span) -> Word {
    if !text.contains(is_blank) {
        return Word::new(text, span);
    }
    let visible = text.replace(is_invisible, "");
    Word { name: Name::new(&evenly_spaced(&visible)), text: visible.into(), span }
}

/// One space between words, and in a key with brackets none elsewhere: `hit( enemy )` is `hit(enemy)`.
fn evenly_spaced(text: &str) -> String {
    let has_brackets = text.contains(|sign| narrow(sign) == '(');
    let mut even = String::with_capacity(text.len());
    for piece in text.split_whitespace() {
        let joins_words = even.ends_with(char::is_alphanumeric) && piece.starts_with(char::is_alphanumeric);
        if joins_words || !has_brackets && !even.is_empty() {
            even.push(' ');
        }
        even.push_str(piece);
    }
    even
}
