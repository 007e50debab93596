//! Notes the texts that players read and, in a scene with `strings`, has each looked up before its braces are filled.
//!
//! Such a text becomes [`Query::Phrase`] with two parts: its source, and the text itself. That is a constant, or a
//! [`Form::Text`] in which words and braces alternate, words first, so that the n-th brace is part 2n + 1. A
//! translation only rearranges those values. It is never compiled, so a translator cannot break a game.

use super::Compiler;
use crate::diagnostic::Diagnostics;
use crate::script::phrase::{Readable, braces, has_words, source_of};
use crate::script::{Expr, Form, Query, Value, markup};
use crate::source::Span;
use crate::syntax::{Snippet, grammar};

/// What the compiler knows of translation.
#[derive(Default)]
pub struct Phrases {
    /// Whether the stage has `strings`.
    pub are_looked_up: bool,
    pub readable: Vec<Readable>,
    /// Whether the texts at hand are names rather than words, as the stage's `save_name` is.
    pub are_names: bool,
}

fn phrase(source: Value, text: Expr) -> Expr {
    let span = text.span;
    Expr { form: Form::Query(Query::Phrase, Box::new([Expr::constant(source, span), text])), span }
}

fn no_words(span: Span) -> Expr {
    Expr::constant(Value::Text("".into()), span)
}

impl Compiler<'_> {
    /// `compiled` is what `text` has been compiled to, as a text that is shown.
    pub(super) fn phrase(&mut self, text: &Snippet, has_escapes: bool, mut compiled: Expr) -> Expr {
        if matches!(compiled.form, Form::Invalid) || self.phrases.are_names {
            return compiled;
        }
        let (source, span) = (source_of(text.text(), has_escapes), text.span());
        let source = match has_words(&source) {
            true => {
                self.phrases.readable.push(Readable { source: source.as_str().into(), span });
                Value::Text(source.into())
            }
            false => Value::None,
        };
        let braces = braces(text.text());
        if braces.is_empty() {
            let is_looked_up = self.phrases.are_looked_up && source != Value::None;
            return if is_looked_up { phrase(source, compiled) } else { compiled };
        }
        if !self.phrases.are_looked_up || braces[0].len() == text.text().len() {
            self.note_alternatives(&mut compiled);
            return compiled;
        }
        // Constant braces have been folded into the words by now, so the parts are compiled again one by one.
        let earlier = (std::mem::take(self.problems), self.references.len());
        let (mut parts, mut at) = (Vec::new(), 0);
        for brace in braces {
            parts.push(self.part(&text.slice(at..brace.start), has_escapes));
            parts.push(self.part(&text.slice(brace.clone()), has_escapes));
            at = brace.end;
        }
        parts.push(self.part(&text.slice(at..text.text().len()), has_escapes));
        *self.problems = earlier.0;
        self.references.truncate(earlier.1);
        parts.iter_mut().skip(1).step_by(2).for_each(|brace| self.note_alternative(brace));
        phrase(source, Expr { form: Form::Text(parts.into()), span })
    }

    /// Some words, or one pair of braces.
    fn part(&mut self, text: &Snippet, has_escapes: bool) -> Expr {
        let pieces = grammar::parse_text(text, has_escapes, self.problems);
        let compiled = self.pieces(&pieces, text.span());
        match compiled.form {
            Form::Text(parts) if parts.len() == 1 => parts.into_vec().remove(0),
            form => Expr { form, span: compiled.span },
        }
    }

    /// The lines of a text that TOML or RON gives as a list, with the line ends between them.
    pub(super) fn joined_phrases(&mut self, joined: Expr) -> Expr {
        match &joined.form {
            Form::Text(lines) if self.phrases.are_looked_up => {
                let parts = std::iter::once(no_words(joined.span)).chain(lines.iter().cloned()).collect();
                phrase(Value::None, Expr { form: Form::Text(parts), span: joined.span })
            }
            _ => joined,
        }
    }

    fn note_alternatives(&mut self, text: &mut Expr) {
        match &mut text.form {
            Form::Text(parts) => parts.iter_mut().for_each(|part| self.note_alternative(part)),
            _ => self.note_alternative(text),
        }
    }

    /// In `{if(loud, "On", "Off")}` players read the two branches, so each is a text in its own right.
    fn note_alternative(&mut self, value: &mut Expr) {
        let is_quoted = markup::quoted_part(value).is_some();
        match &mut value.form {
            Form::Pure(_, parts) if is_quoted => self.note_alternative(&mut parts[0]),
            Form::If(parts) => {
                for branch in &mut parts[1..] {
                    match self.quoted_at(branch.span) {
                        Some(inside) => *branch = self.phrase(&inside, true, branch.clone()),
                        None => self.note_alternative(branch),
                    }
                }
            }
            _ => {}
        }
    }

    /// What is between the quotes, if a quoted text stands here.
    fn quoted_at(&self, span: Span) -> Option<Snippet> {
        let file = self.sources.try_get(span.file)?;
        let inside = grammar::unquote(&Snippet::verbatim(span.file, &file.text, file.range(span)))?;
        let mut problems = Diagnostics::default();
        grammar::parse_text(&inside, true, &mut problems);
        (!problems.has_errors()).then_some(inside)
    }
}
