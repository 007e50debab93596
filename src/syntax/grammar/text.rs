//! Parses text with `{expressions}` in it.

use super::expr::{Tree, parse_nested};
use super::signs::{Quotes, Signs, trim};
use super::{Piece, mistakes};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::syntax::Snippet;

/// Parses literal text with `{expression}` pieces; `{{` and `}}` are braces. With `escapes`, `\n`, `\t`,
/// `\"` and `\\` are unescaped, and any other backslash stays. An empty text has no pieces.
pub fn parse_text(snippet: &Snippet, escapes: bool, problems: &mut Diagnostics) -> Vec<Piece> {
    parse_nested_text(snippet, escapes, 0, problems).0
}

/// The inside of a value that is one pair of quotes from end to end.
pub fn unquote(snippet: &Snippet) -> Option<Snippet> {
    let text = snippet.text();
    let whole = trim(text, 0..text.len());
    let (inside, end) = Quotes::default().read(text, whole.start)?;
    (end == whole.end).then(|| snippet.slice(inside))
}

/// Parses a text inside `depth` brackets. Gives its pieces and the height of the tallest.
pub(super) fn parse_nested_text(
    snippet: &Snippet,
    escapes: bool,
    depth: usize,
    problems: &mut Diagnostics,
) -> (Vec<Piece>, usize) {
    const BRACE: &str = "braces hold an expression, as in `{score}`; for a brace itself, write `{{`";
    let text = snippet.text();
    let mut signs = Signs::new(text);
    let (mut pieces, mut literal, mut tallest, mut at) = (Vec::new(), String::new(), 0, 0);
    while at < text.len() {
        if let Some((character, length)) = literal_at(&text[at..], escapes) {
            literal.push(character);
            at += length;
            continue;
        }
        let Some(closer) = signs.resume(at).skip(1).find(|sign| sign.depth == 0) else {
            problems.push(mistakes::unclosed(snippet.span_of(at..at + 1), '{').help(BRACE));
            break;
        };
        if !literal.is_empty() {
            pieces.push(Piece::Literal(std::mem::take(&mut literal)));
        }
        let inside = trim(text, at + 1..closer.start);
        if inside.is_empty() {
            problems.push(
                Diagnostic::error(snippet.span_of(at..closer.end), "these braces are empty").help(BRACE),
            );
        } else {
            let Tree { expr, height } = parse_nested(&snippet.slice(inside), depth + 1, problems);
            pieces.push(Piece::Expr(expr));
            tallest = tallest.max(height);
        }
        at = if problems.is_full() { text.len() } else { closer.end };
    }
    if !literal.is_empty() {
        pieces.push(Piece::Literal(literal));
    }
    (pieces, tallest)
}

/// The character that a text starts with and how many bytes spell it, unless an expression starts there.
pub(super) fn literal_at(text: &str, escapes: bool) -> Option<(char, usize)> {
    match text.as_bytes() {
        [b'{', b'{', ..] => Some(('{', 2)),
        [b'}', b'}', ..] => Some(('}', 2)),
        [b'{', ..] => None,
        [b'\\', b'n', ..] if escapes => Some(('\n', 2)),
        [b'\\', b't', ..] if escapes => Some(('\t', 2)),
        [b'\\', byte @ (b'"' | b'\\'), ..] if escapes => Some((char::from(*byte), 2)),
        _ => text.chars().next().map(|character| (character, character.len_utf8())),
    }
}
