//! What is wrong with a table, and where.

use std::ops::Range;

use crate::diagnostic::{Diagnostic, Severity};
use crate::source::{FileId, Span};

/// After so many problems a table is not searched for more. Finding the place of each costs a walk through its row.
pub(super) const MOST_PROBLEMS: usize = 20;

/// An error or a warning about a table.
#[derive(Clone, Debug)]
pub struct TableProblem {
    pub severity: Severity,
    pub message: String,
    pub help: String,
    /// In the table's text. Nothing if it is about the file as a whole.
    pub range: Option<Range<usize>>,
    /// The first of two that clash.
    pub first: Option<Range<usize>>,
}

impl TableProblem {
    pub(super) fn of_file(message: impl Into<String>, help: impl Into<String>) -> Self {
        Self {
            severity: Severity::Error,
            message: message.into(),
            help: help.into(),
            range: None,
            first: None,
        }
    }

    pub(super) fn at(range: Range<usize>, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self { range: Some(range), ..Self::of_file(message, help) }
    }

    pub(super) fn too_many_cells() -> Self {
        Self::of_file("this table is over the limit of 4,000,000 cells", "split it into several files")
    }

    pub(super) fn into_warning(self) -> Self {
        Self { severity: Severity::Warning, ..self }
    }

    pub(super) fn with_first(self, first: Range<usize>) -> Self {
        Self { first: Some(first), ..self }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// The same as a diagnostic in the file that has the table's text.
    pub fn into_diagnostic(self, file: FileId) -> Diagnostic {
        let span = Span::new(file, self.range.unwrap_or_default());
        let mut diagnostic = Diagnostic::error(span, self.message).help(self.help);
        diagnostic.severity = self.severity;
        match self.first {
            Some(first) => diagnostic.also(Span::new(file, first), "the first one is here"),
            None => diagnostic,
        }
    }
}

/// A text cut to a length that fits in a message.
pub(super) fn short(text: &str) -> String {
    let line = text.lines().next().unwrap_or_default();
    let kept = &line[..line.char_indices().nth(40).map_or(line.len(), |(end, _)| end)];
    if kept.len() < text.len() { format!("{kept}…") } else { kept.to_owned() }
}

/// The help for a name that is none of those there are.
pub(super) fn choose_from<'a>(typed: &str, known: impl Iterator<Item = &'a str> + Clone) -> String {
    crate::diagnostic::did_you_mean(typed, known.clone()).unwrap_or_else(|| {
        let names: Vec<String> = known.take(12).map(|name| format!("`{}`", short(name))).collect();
        format!("it has {}", if names.is_empty() { "none".to_owned() } else { names.join(", ") })
    })
}
