//! Errors and warnings for authors: what is wrong, where, and what to try.

mod files;
mod printable;
mod problem;
mod suggest;
#[cfg(test)]
mod tests;

use crate::source::{Name, Span};

pub use printable::printable;
pub use problem::{Problem, Problems};
pub use suggest::{closest, did_you_mean};

/// How much a problem matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Severity {
    /// The game, or one script in it, cannot run.
    Error,
    /// The game runs, but perhaps not as meant.
    Warning,
}

/// A problem at a place in a file.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Diagnostic {
    pub severity: Severity,
    pub span: Span,
    pub message: String,
    pub help: Option<String>,
    /// Other places that take part, each with a few words.
    pub related: Vec<(Span, String)>,
    /// The tag whose absence is all that is wrong. Another scene of the game may have it.
    pub missing_tag: Option<Name>,
}

impl Diagnostic {
    pub fn error(span: Span, message: impl Into<String>) -> Self {
        Self {
            severity: Severity::Error,
            span,
            message: message.into(),
            help: None,
            related: Vec::new(),
            missing_tag: None,
        }
    }

    pub fn warning(span: Span, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(span, message) }
    }

    pub fn into_error(self) -> Self {
        Self { severity: Severity::Error, ..self }
    }

    pub fn into_warning(self) -> Self {
        Self { severity: Severity::Warning, ..self }
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// Replaces the help with "did you mean …?" if one of `known` is close to `typed`.
    pub fn suggest<'a>(self, typed: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        Self { help: did_you_mean(typed, known).or(self.help), ..self }
    }

    pub fn also(mut self, span: Span, label: impl Into<String>) -> Self {
        self.related.push((span, label.into()));
        self
    }
}

/// The problems that a load has found so far.
#[derive(Clone, Debug, Default)]
pub struct Diagnostics {
    list: Vec<Diagnostic>,
    errors: usize,
}

impl Diagnostics {
    /// The most errors that are kept, and the most warnings. A file with more is probably not a scene at all.
    const MOST: usize = 500;

    /// Adds a problem, unless it is there already or the list is full.
    pub fn push(&mut self, diagnostic: Diagnostic) {
        let is_error = diagnostic.severity == Severity::Error;
        let kept = if is_error { self.errors } else { self.list.len() - self.errors };
        let same = |other: &Diagnostic| other.span == diagnostic.span && other.message == diagnostic.message;
        if kept < Self::MOST && !self.list.iter().any(same) {
            self.errors += usize::from(is_error);
            self.list.push(diagnostic);
        }
    }

    /// Removes the warnings that are not wanted.
    pub fn drop_warnings(&mut self, mut is_unwanted: impl FnMut(&Diagnostic) -> bool) {
        self.list.retain(|problem| problem.severity == Severity::Error || !is_unwanted(problem));
    }

    /// The problems after the first `count`, to be reworded. Their severity must stay.
    pub fn since(&mut self, count: usize) -> &mut [Diagnostic] {
        &mut self.list[count..]
    }

    pub fn has_errors(&self) -> bool {
        self.errors > 0
    }

    /// Whether further errors would be dropped, so that searching for a suggestion is wasted work.
    pub fn is_full(&self) -> bool {
        self.errors >= Self::MOST
    }

    /// Whether one more problem of this severity may search so many names for a suggestion. Only the first few
    /// search long lists, or many mistakes among many names would cost the product of the two.
    pub fn may_search(&self, severity: Severity, names: usize) -> bool {
        const LONG_SEARCHES: usize = 20;
        const FEW_NAMES: usize = 40;
        let earlier = if severity == Severity::Error { self.errors } else { self.list.len() - self.errors };
        earlier < LONG_SEARCHES || names <= FEW_NAMES && earlier < Self::MOST
    }

    pub fn iter(&self) -> std::slice::Iter<'_, Diagnostic> {
        self.list.iter()
    }
}
