//! Puts the blame on an heir, where a line that it inherits is wrong only for that heir.

use crate::diagnostic::Diagnostics;
use crate::scene::outline::Outline;
use crate::scene::{DefId, Scene};
use crate::source::Span;

/// Moves what the check of one actor has found in its inherited lines to its own section. `found_before` is how many
/// problems there were before that check.
///
/// Prototypes must be checked before their heirs. A problem that the prototype has as well is then in the list
/// already, and is not added again. So what is new comes from
/// something that the heir has changed, as when it cuts an inherited image with a sheet of its own.
pub fn blame_heir(
    scene: &Scene,
    outline: &Outline,
    id: DefId,
    found_before: usize,
    problems: &mut Diagnostics,
) {
    let node = &outline.nodes[id as usize];
    let Some(prototype) = node.prototype else { return };
    let is_inherited = |span: Span| {
        let mut lines = outline.nodes[prototype as usize]
            .settings
            .iter()
            .map(|&line| outline.settings[line as usize].value.span());
        lines.any(|line| line.file == span.file && line.start <= span.start && span.end <= line.end)
    };
    for problem in problems.since(found_before).iter_mut().filter(|problem| is_inherited(problem.span)) {
        let from = scene.names_of(prototype).join(".");
        problem.related.insert(0, (problem.span, format!("it inherits this from `[{from}]`")));
        problem.message = format!("in `[{}]`, {}", scene.names_of(id).join("."), problem.message);
        problem.span = node.word.span;
    }
}
