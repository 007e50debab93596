//! The text of an atlas or a map, in any encoding that a scene may have.

use std::sync::Arc;

use super::AssetError;
use crate::source::Sources;

pub fn decode(bytes: &[u8]) -> Result<Arc<str>, AssetError> {
    let mut sources = Sources::default();
    let (file, problem) = sources.add("asset".into(), bytes, &|_| false);
    let file = sources.get(file);
    // JSON or XML that ends in the middle of a character is left for its parser to call cut short.
    let is_cut = |end: usize| end == file.text.len() && file.text.trim_start().starts_with(['{', '<']);
    match problem.filter(|problem| !problem.only_doubt && !is_cut(problem.range.end)) {
        None => Ok(file.text.clone()),
        Some(problem) => {
            let (line, _) = file.line_column(problem.range.start as u32);
            Err(AssetError::new(problem.message, problem.help).at_line(line as u32))
        }
    }
}
