//! Trouble that lies outside a game's files, and so has no line to point at.

use std::io;
use std::path::Path;

/// What went wrong, and what to try.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    pub message: String,
    pub help: String,
}

impl Failure {
    pub fn new(message: impl Into<String>, help: impl Into<String>) -> Self {
        Self { message: message.into(), help: help.into() }
    }

    pub fn unwritable(path: &Path, error: &io::Error) -> Self {
        let message = format!("cannot write `{}`: {error}", super::disk::shown(path));
        Self::new(message, "name a file in a folder that exists and that you may write to")
    }
}
