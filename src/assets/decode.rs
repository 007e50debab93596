//! The text of an atlas or a map, in any encoding that a scene may have.

use std::sync::Arc;

use super::AssetError;
use crate::source::Sources;

pub fn decode(bytes: &[u8]) -> Result<Arc<str>, AssetError> {
    decode_with_warning(bytes).map(|(text, _)| text)
}

/// The text, and a warning if its encoding had to be guessed.
pub fn decode_with_warning(bytes: &[u8]) -> Result<(Arc<str>, Option<AssetError>), AssetError> {
    let mut sources = Sources::default();
    let (file, problem) = sources.add("asset".into(), bytes, &|_| false);
    let file = sources.get(file);
    let Some(problem) = problem else { return Ok((file.text.clone(), None)) };
    let (line, _) = file.line_column(problem.range.start as u32);
    let said = AssetError::new(problem.message, problem.help).at_line(line as u32);
    // JSON or XML that ends in the middle of a character is left for its parser to call cut short.
    let is_cut = problem.range.end == file.text.len() && file.text.trim_start().starts_with(['{', '<']);
    if problem.is_guess || is_cut { Ok((file.text.clone(), Some(said))) } else { Err(said) }
}
