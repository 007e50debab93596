//! The text of a `type` line in a `.play` file.

use super::Snippet;
use super::signs::{closing_quote, inside_quotes, is_quote};
use crate::diagnostic::Diagnostic;

/// What the line types. Braces are plain characters here. Between quotes a backslash escapes as it does in a
/// scene, and `\u{301}` is any character by its number, which recordings use for those that cannot be seen.
pub(super) fn typed_text(value: &Snippet) -> Result<String, Diagnostic> {
    let written = value.text();
    let Some(inside) = inside_quotes(written) else {
        let is_open = |quote: char| closing_quote(quote, &written[quote.len_utf8()..]).is_none();
        if written.chars().next().is_some_and(|first| is_quote(first) && is_open(first)) {
            let problem = Diagnostic::error(value.span(), "this quoted text is never closed");
            return Err(problem.help("add the quotation mark that ends it"));
        }
        return Ok(written.to_owned());
    };
    let (mut text, mut rest) = (String::new(), &written[inside]);
    while let Some((before, after)) = rest.split_once('\\') {
        let (character, length) = escaped(after).ok_or_else(|| {
            Diagnostic::error(value.span(), "a `\\u` here names no character")
                .help("write its number in hexadecimal, as in `\\u{4e2d}`, or `\\\\` for a backslash")
        })?;
        text += before;
        text.push(character);
        rest = &after[length..];
    }
    Ok(text + rest)
}

/// The character that a backslash before this text stands for, and how much of the text goes with it.
fn escaped(text: &str) -> Option<(char, usize)> {
    if let Some(rest) = text.strip_prefix("u{") {
        let (digits, _) = rest.split_once('}')?;
        return Some((char::from_u32(u32::from_str_radix(digits, 16).ok()?)?, digits.len() + 3));
    }
    Some(match text.chars().next() {
        Some('n') => ('\n', 1),
        Some('t') => ('\t', 1),
        Some(sign) if matches!(sign, '\\' | '」' | '』') || is_quote(sign) => (sign, sign.len_utf8()),
        _ => ('\\', 0),
    })
}
