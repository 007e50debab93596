//! Reads the game's `.rhai` files.

use std::sync::Arc;

use super::outline::Outline;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::script::Rhai;
use crate::source::{Reader, Sources, Span, TEXT_LIMIT};
use crate::syntax::read_text;

/// Nothing for a game that has none.
pub fn read(
    outline: &Outline,
    reader: &mut Reader<'_>,
    sources: &mut Sources,
    problems: &mut Diagnostics,
) -> Option<Arc<Rhai>> {
    let mut files = Vec::new();
    for path in &outline.rhai_files {
        files.push(match reader.read(path, TEXT_LIMIT) {
            Ok(found) => read_text(&found, sources, &|_| false, problems),
            Err(why) => {
                let (file, _) = sources.add(path.clone(), &[], &|_| false);
                problems.push(Diagnostic::unreadable(Span::new(file, 0..0), path, &why));
                file
            }
        });
    }
    Rhai::compile(&files, sources, problems)
}
