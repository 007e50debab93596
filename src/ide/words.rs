//! Finds the word at a cursor, and the words that a question may be about. What they are is for the tree to say.

use std::ops::Range;

use crate::source::narrow;

/// Whether a character may be part of a name.
pub fn is_letter(sign: char) -> bool {
    sign.is_alphanumeric() || narrow(sign) == '_'
}

/// The run of such characters round a place.
pub fn word_at(text: &str, at: usize, belongs: impl Fn(char) -> bool + Copy) -> Range<usize> {
    text[..at].trim_end_matches(belongs).len()..text.len() - text[at..].trim_start_matches(belongs).len()
}

/// The runs of such characters in a range, without blanks at their ends.
pub fn words(
    text: &str,
    range: Range<usize>,
    belongs: impl Fn(char) -> bool + Copy,
) -> impl Iterator<Item = Range<usize>> {
    let mut at = range.start;
    std::iter::from_fn(move || {
        let start = at + text[at..range.end].find(belongs)?;
        at = range.end - text[start..range.end].trim_start_matches(belongs).len();
        Some(crate::syntax::trim(text, start..at))
    })
}
