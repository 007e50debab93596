//! The words for mistakes in scripts and expressions.

use super::number::UNITS;
use super::tokens::{Flaw, Kind, Token};
use super::{CHAIN_LIMIT, NESTING_LIMIT};
use crate::diagnostic::{Diagnostic, closest};
use crate::source::{Span, fold, narrow};
use crate::syntax::Snippet;

/// An author's text on one line, cut to a length that fits in a message.
pub fn excerpt(text: &str) -> String {
    let mut characters =
        text.chars().map(|character| if character.is_whitespace() { ' ' } else { character });
    let mut short: String = characters.by_ref().take(40).collect();
    short.extend(characters.next().map(|_| '…'));
    short
}

/// The bracket that closes `opener`.
pub fn closer(opener: char) -> char {
    match opener {
        '(' => ')',
        '[' => ']',
        _ => '}',
    }
}

pub fn too_deep(span: Span) -> Diagnostic {
    Diagnostic::error(span, format!("brackets nest deeper than the limit of {NESTING_LIMIT}"))
        .help("move an inner part into a named script or a var")
}

pub fn too_long(span: Span) -> Diagnostic {
    Diagnostic::error(span, format!("this expression chains more operators than the limit of {CHAIN_LIMIT}"))
        .help("work out parts of it in vars")
}

pub fn unclosed(span: Span, opener: char) -> Diagnostic {
    Diagnostic::error(span, format!("this `{opener}` is never closed"))
        .help(format!("add the missing `{}`", closer(opener)))
}

/// The value that `name += value` means to give.
pub fn spelled_out(name: &str, operator: char, value: &str) -> String {
    let needs_brackets = operator != '+' && value.contains(['+', '-', '*', '/']);
    if needs_brackets { format!("{name} {operator} ({value})") } else { format!("{name} {operator} {value}") }
}

/// A token where a value should start.
pub fn no_value(snippet: &Snippet, token: &Token) -> Diagnostic {
    let span = snippet.span_of(token.range.clone());
    let written = &snippet.text()[token.range.clone()];
    let message = match token.kind {
        Kind::Bad(flaw) => return flawed(span, written, flaw),
        Kind::End => "a value is missing here".to_owned(),
        _ => format!("a value is missing before `{written}`"),
    };
    Diagnostic::error(span, message)
        .help("a value is a number, a name, a \"text\", a #colour, or a sum of them")
}

/// A token that follows a complete value, `before`, where only an operator or a comma can.
pub fn no_operator(snippet: &Snippet, before: &str, token: &Token) -> Diagnostic {
    let span = snippet.span_of(token.range.clone());
    let written = &snippet.text()[token.range.clone()];
    let (before, next) = (excerpt(before), excerpt(written));
    let error = Diagnostic::error(span, format!("did not expect `{next}` after `{before}`"));
    let after_number = before.chars().map(narrow).all(|sign| sign.is_ascii_digit() || sign == '.');
    match token.kind {
        Kind::Bad(flaw) => flawed(span, written, flaw),
        Kind::Close(_) => error.help("no such bracket is open here; remove it"),
        Kind::Open('(') if after_number => error.help(format!("to multiply, write `{before} * (…)`")),
        Kind::Open('(') => error.help("only a function's name takes arguments, as in `max(a, b)`"),
        Kind::Name if after_number => unknown_unit(span, &before, &next),
        Kind::Name => error.help("put an operator or a comma between two values, and quotes round text"),
        _ => error.help(format!("put an operator or a comma between two values: `{before}, {next}`")),
    }
}

fn flawed(span: Span, written: &str, flaw: Flaw) -> Diagnostic {
    let shown = excerpt(written);
    let (message, help) = match flaw {
        Flaw::Unit { at } => return unknown_unit(span, &excerpt(&written[..at]), &excerpt(&written[at..])),
        Flaw::Huge => (format!("`{shown}` is too large a number"), "numbers end near 1e308".to_owned()),
        Flaw::Color => (
            format!("`{shown}` is not a colour"),
            "after `#` come 3, 4, 6 or 8 of the digits 0-9 and a-f, as in `#f80` or `#ff8800`".to_owned(),
        ),
        Flaw::Quote(closer) => (
            "this quoted text is never closed".to_owned(),
            format!("text stands between `{shown}` and `{closer}`"),
        ),
        Flaw::Foreign(ours) => (format!("there is no operator `{shown}`"), format!("did you mean `{ours}`?")),
        Flaw::Stray => {
            let help = match written.chars().next().map(narrow) {
                Some('?') => "to choose between two values, write `if(condition, a, b)`",
                Some(':') => "an argument is named with `=`, as in `speed=200`; text needs quotes",
                Some('^') => "for a power, write `pow(x, 2)`",
                Some(';') => "separate values with commas; a comment needs a space on both sides of its `;`",
                Some('。') => "use `.` inside a name and `,` between values; text needs quotes",
                _ => "remove it, or put quotes round the value if it is text",
            };
            (format!("`{}` has no meaning in an expression", shown.escape_debug()), help.to_owned())
        }
    };
    Diagnostic::error(span, message).help(help)
}

fn unknown_unit(span: Span, number: &str, unit: &str) -> Diagnostic {
    let folded = fold(unit);
    let error = |message: String, help: String| Diagnostic::error(span, message).help(help);
    match folded.strip_prefix('x') {
        Some(digits) if number == "0" && matches!(digits.len(), 6 | 8) => {
            error("a colour starts with `#`".to_owned(), format!("write `#{digits}`"))
        }
        Some(height) if !height.is_empty() && height.bytes().all(|byte| byte.is_ascii_digit()) => {
            error("`x` does not join two numbers".to_owned(), format!("write `{number}, {height}`"))
        }
        Some("") => error(
            format!("did not expect `{unit}` after a number"),
            format!("to multiply, write `{number} * …`; a size is written `{number}, …`"),
        ),
        _ => {
            let help = match closest(unit, UNITS.iter().map(|(name, _)| *name)) {
                Some(near) => format!("did you mean `{number}{near}`?"),
                None => format!(
                    "the units are s, ms, t, deg, rad, px and %; to multiply, write `{number} * {unit}`"
                ),
            };
            error(format!("unknown unit `{unit}`"), help)
        }
    }
}
