//! Splits lists and a step's arguments, without yet knowing what kind of text each part is.

use std::ops::Range;

use super::signs::{Signs, sign_at, trim};
use super::{Argument, NESTING_LIMIT, mistakes};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::source::narrow;
use crate::syntax::Snippet;

/// The parts between commas that stand outside brackets and quotes, trimmed. Empty parts are left out.
pub fn split_list(snippet: &Snippet) -> Vec<Snippet> {
    let text = snippet.text();
    let commas = Signs::new(text).filter(|sign| sign.depth == 0 && sign.sign == ',');
    let mut start = 0;
    commas
        .map(|comma| (comma.start, comma.end))
        .chain([(text.len(), text.len())])
        .map(|(end, next)| trim(text, std::mem::replace(&mut start, next)..end))
        .filter(|part| !part.is_empty())
        .map(|part| snippet.slice(part))
        .collect()
}

/// What stands between two commas, before anything is made of it.
pub struct RawPart {
    /// With the spaces round it.
    pub range: Range<usize>,
    /// Its first single `=` outside brackets and quotes.
    pub equals: Option<Range<usize>>,
    pub ending: Ending,
}

/// What ends a part.
pub enum Ending {
    Comma(Range<usize>),
    Closer(Range<usize>),
    /// This sign is inside too many brackets. The part takes the rest of the text.
    TooDeep(Range<usize>),
    EndOfText,
}

/// The part from `start`, where `signs` stands, to the next comma that is inside `level` of the brackets that
/// `signs` has passed. `depth` more brackets stand round those.
pub fn next_part(text: &str, signs: &mut Signs, start: usize, level: usize, depth: usize) -> RawPart {
    let mut equals = None;
    for sign in signs {
        let here = sign.start..sign.end;
        if depth + sign.depth > NESTING_LIMIT {
            return RawPart { range: start..text.len(), equals, ending: Ending::TooDeep(here) };
        }
        if sign.depth < level {
            return RawPart { range: start..sign.start, equals, ending: Ending::Closer(here) };
        }
        if sign.depth == level && sign.sign == ',' {
            return RawPart { range: start..sign.start, equals, ending: Ending::Comma(here) };
        }
        if sign.depth == level && sign.sign == '=' && equals.is_none() && is_single(text, &here) {
            equals = Some(here);
        }
    }
    RawPart { range: start..text.len(), equals, ending: Ending::EndOfText }
}

/// Reads the arguments in the bracket at which `signs` stands, itself inside `depth` others. Gives them
/// and the offset after the closing bracket, or reports why there is none.
pub fn read(
    snippet: &Snippet,
    signs: &mut Signs,
    depth: usize,
    problems: &mut Diagnostics,
) -> Option<(Vec<Argument>, usize)> {
    let text = snippet.text();
    let opener = signs.next()?;
    let (mut arguments, mut start) = (Vec::new(), opener.end);
    loop {
        let RawPart { range, equals, ending } = next_part(text, signs, start, 1, depth);
        let (sign, is_last) = match ending {
            Ending::Comma(comma) => (comma, false),
            Ending::Closer(closer) => (closer, true),
            Ending::TooDeep(sign) => {
                problems.push(mistakes::too_deep(snippet.span_of(sign)));
                return None;
            }
            Ending::EndOfText => {
                problems.push(mistakes::unclosed(snippet.span_of(opener.start..opener.end), '('));
                return None;
            }
        };
        let part = trim(text, range);
        start = sign.end;
        if !part.is_empty() {
            arguments.extend(argument(snippet, part, equals, problems));
        } else if !is_last && !problems.is_full() {
            let missing =
                Diagnostic::error(snippet.span_of(sign), "an argument is missing before this comma");
            problems
                .push(missing.help("remove the comma; to skip an argument, name the next, as in `for=2`"));
        }
        if is_last {
            return Some((arguments, start));
        }
    }
}

/// Whether an `=` is no part of a comparison, even one typed the wrong way round.
fn is_single(text: &str, equals: &Range<usize>) -> bool {
    let before = text[..equals.start].chars().next_back().map(narrow);
    !matches!(before, Some('=' | '<' | '>' | '!'))
        && !matches!(sign_at(text, equals.end), Some(('=' | '<' | '>', _)))
}

fn argument(
    snippet: &Snippet,
    part: Range<usize>,
    equals: Option<Range<usize>>,
    problems: &mut Diagnostics,
) -> Option<Argument> {
    let text = snippet.text();
    let Some(equals) = equals else { return Some(Argument { name: None, value: snippet.slice(part) }) };
    let name = trim(text, part.start..equals.start);
    let value = trim(text, equals.end..part.end);
    if name.is_empty() || value.is_empty() {
        let message =
            if name.is_empty() { "a name is missing before `=`" } else { "a value is missing after `=`" };
        let missing = Diagnostic::error(snippet.span_of(equals), message);
        problems.push(missing.help("a named argument looks like `speed=200`"));
        return None;
    }
    Some(Argument { name: Some(snippet.slice(name)), value: snippet.slice(value) })
}
