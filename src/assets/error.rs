//! Why an asset cannot be used, in an author's words.

/// What is wrong with an asset's bytes. The caller knows the file, and makes a diagnostic of this.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AssetError {
    /// What is wrong.
    pub message: String,
    /// What to do about it.
    pub help: String,
    /// The line, counted from 1, when the asset is text and the place is known.
    pub line: Option<u32>,
}

impl AssetError {
    pub fn new(message: impl Into<String>, help: impl Into<String>) -> Self {
        Self { message: message.into(), help: help.into(), line: None }
    }

    /// The same, of another file that the asset names.
    pub fn within(self, path: &str) -> Self {
        let line = self.line.map(|line| format!(", line {line}")).unwrap_or_default();
        Self::new(format!("in `{path}`{line}, {}", self.message), self.help)
    }

    pub fn at_line(self, line: u32) -> Self {
        Self { line: Some(line), ..self }
    }
}
