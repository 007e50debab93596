//! Texts as translators see them: words, and braces that a translation may put in another order.

use std::ops::Range;
use std::sync::Arc;

use super::{Expr, Form, Query};
use crate::source::{Name, Span};
use crate::syntax::grammar::UnclosedQuote;
use crate::syntax::grammar::nesting::nest_text;

/// A text that players read, and a place where it is written.
#[derive(Clone, Debug)]
pub struct Readable {
    /// As [`source_of`] gives it.
    #[cfg_attr(not(feature = "desktop"), expect(dead_code, reason = "for `paperstage strings` and `check`"))]
    pub source: Arc<str>,
    #[cfg_attr(not(feature = "desktop"), expect(dead_code, reason = "for `paperstage strings` and `check`"))]
    pub span: Span,
}

/// The text that a translation is found by: as written, braces and all, but with its escapes resolved.
pub fn source_of(written: &str, has_escapes: bool) -> String {
    let (mut source, mut letters) = (String::new(), written.trim().chars().peekable());
    while let Some(letter) = letters.next() {
        let escape = |next: &char| has_escapes && letter == '\\' && matches!(next, 'n' | 't' | '"' | '\\');
        source.push(match letters.next_if(escape) {
            Some('n') => '\n',
            Some('t') => '\t',
            Some(escaped) => escaped,
            None if letter == '\r' && letters.peek() == Some(&'\n') => continue,
            None => letter,
        });
    }
    source.trim().to_owned()
}

/// Where each pair of braces is in a text, with the braces themselves. One that is not closed runs to the end.
pub fn braces(text: &str) -> Vec<Range<usize>> {
    if !text.contains('{') {
        return Vec::new();
    }
    let braces = nest_text(text, UnclosedQuote::IsASign).braces.into_iter();
    braces.map(|brace| brace.inside.start - 1..text.ceil_char_boundary(brace.inside.end + 1)).collect()
}

/// Equal for braces that hold the same, whatever their spaces and letter case.
pub fn brace_name(brace: &str) -> Name {
    Name::new(&brace.split_whitespace().collect::<String>())
}

/// Whether there is anything to translate: `{hp}/{most}` and `100` have no words.
pub fn has_words(source: &str) -> bool {
    let braces = braces(source);
    if braces.is_empty() {
        return source.chars().any(|letter| letter.is_alphabetic() || !letter.is_ascii());
    }
    let starts = std::iter::once(0).chain(braces.iter().map(|brace| brace.end));
    let ends = braces.iter().map(|brace| brace.start).chain([source.len()]);
    starts.zip(ends).any(|(start, end)| source[start..end].chars().any(char::is_alphabetic))
}

impl Expr {
    /// The text as it is written, if this is one that is looked up first.
    pub fn untranslated(&self) -> &Self {
        match &self.form {
            Form::Query(Query::Phrase, parts) => &parts[1],
            _ => self,
        }
    }
}
