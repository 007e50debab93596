//! Why a script or an expression cannot go on.

use super::Value;
use crate::diagnostic::Diagnostic;
use crate::source::Span;

/// A reason to stop one script. The author sees it with the script's file and line; the game goes on.
#[derive(Clone, Debug)]
pub struct Failure(Box<Reason>);

#[derive(Clone, Debug)]
struct Reason {
    message: String,
    help: String,
    span: Option<Span>,
    absent: bool,
}

impl Failure {
    /// A failure that says what is wrong and what to try.
    #[cold]
    pub fn new(message: impl Into<String>, help: impl Into<String>) -> Self {
        Self(Box::new(Reason { message: message.into(), help: help.into(), span: None, absent: false }))
    }

    #[cold]
    pub(crate) fn expected(what: &str, found: &Value, help: &str) -> Self {
        Self::new(format!("expected {what}, found {}", found.describe()), help)
    }

    #[cold]
    pub(crate) fn not_finite() -> Self {
        Self::new(
            "the result is not a finite number",
            "look for a division by zero, or a value that keeps growing",
        )
    }

    #[cold]
    pub(crate) fn long_list() -> Self {
        Self::new(
            "this list or record is over the limit of 1,000,000 items",
            "look for a loop that keeps adding to it",
        )
    }

    #[cold]
    pub(crate) fn too_many_steps() -> Self {
        Self::new("more steps are under way than the limit of 4,000,000", "join fewer scripts with `+`")
    }

    /// Something was asked of an actor that is not there. Live keys and `when` just wait for it.
    #[cold]
    pub(crate) fn absent() -> Self {
        let mut failure = Self::new(
            "this actor is gone, or was never there",
            "test for it first, as in `if(hero != none, …)`",
        );
        failure.0.absent = true;
        failure
    }

    pub(crate) fn is_absent(&self) -> bool {
        self.0.absent
    }

    /// Places the failure, unless something further in already has.
    #[cold]
    pub(crate) fn at(mut self, span: Span) -> Self {
        self.0.span.get_or_insert(span);
        self
    }

    pub(crate) fn span(&self) -> Span {
        self.0.span.unwrap_or_default()
    }

    pub(crate) fn into_diagnostic(self) -> Diagnostic {
        Diagnostic::error(self.span(), self.0.message).help(self.0.help)
    }
}

impl std::fmt::Display for Failure {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(&self.0.message)
    }
}

impl std::error::Error for Failure {}
