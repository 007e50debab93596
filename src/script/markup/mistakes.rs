//! Finds the mistakes in a compiled text's markup, and their places in the file.

use super::{Mistake, Token, UNKNOWN_PART, plain, tokens};
use crate::diagnostic::Diagnostic;
use crate::script::{Expr, Form, Value};
use crate::source::{Sources, Span};

/// Where a tag stands within `whole`, after `earlier` others that are spelled like it.
pub fn place_of(tag: &str, earlier: usize, whole: Span, sources: &Sources) -> Span {
    let start = whole.start as usize;
    match sources.text(whole).match_indices(tag).nth(earlier) {
        Some((at, _)) => Span::new(whole.file, start + at..start + at + tag.len()),
        None => whole,
    }
}

/// As much of a text as is known before the game runs.
pub fn known_text(expr: &Expr) -> String {
    match &expr.untranslated().form {
        Form::Constant(Value::Text(text)) => text.to_string(),
        Form::Text(parts) => parts.iter().map(known_text).collect(),
        _ => UNKNOWN_PART.to_string(),
    }
}

/// Warnings for the first few mistakes in a text that is shown with markup.
pub fn mistakes(expr: &Expr, sources: &Sources) -> Vec<Diagnostic> {
    const MOST: usize = 8;
    let text = known_text(expr);
    let mistakes = tokens(&text).into_iter().filter_map(|(range, token)| match token {
        Token::Mistake(mistake) => Some((range, mistake)),
        Token::NeverClosed => {
            Some((range, Mistake { message: "is never closed", help: "end it with `[/]`" }))
        }
        _ => None,
    });
    let warning = |(range, mistake): (std::ops::Range<usize>, Mistake)| {
        let tag = plain(&text[range.clone()]).replace(UNKNOWN_PART, "{…}");
        let earlier = plain(&text[..range.start]).matches(&tag).count();
        let message = format!("`{tag}` {}", mistake.message);
        Diagnostic::warning(place_of(&tag, earlier, expr.span, sources), message).help(mistake.help)
    };
    mistakes.take(MOST).map(warning).collect()
}
