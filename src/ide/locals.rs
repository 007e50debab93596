//! The names that `let` and `for` give, as far as a value has been typed.

use std::ops::Range;

use super::file_view::FileView;
use super::words::{is_letter, word_at};
use crate::script::Flow;
use crate::source::Name;
use crate::syntax::grammar::nesting::{Nested, Part};

/// The names that some parts of a bracket give to the parts after them. `flow` is what the bracket calls.
pub fn names_bound_by(
    view: FileView<'_>,
    text: &str,
    parts: &[Part],
    flow: Option<Flow>,
) -> Vec<Range<usize>> {
    let mut names = Vec::new();
    match (flow, parts.first()) {
        (Some(Flow::For), Some(head)) => names.push(word_at(text, head.value(text).start, is_letter)),
        (Some(Flow::Let), _) => names.extend(parts.iter().filter_map(|part| part.name(text))),
        // Each of their scripts ends its own names.
        (Some(Flow::If | Flow::OneOf | Flow::Match), _) => return names,
        _ => {}
    }
    for nested in parts.iter().filter(|part| part.equals.is_none()).flat_map(|part| &part.nested) {
        let Nested::Bracket(bracket) = nested else { continue };
        let step = view.vocabulary.step(Name::new(&text[bracket.step_name.clone()]));
        let has_no_steps = bracket.parts.iter().all(|part| part.equals.is_some());
        if step.is_some_and(|(_, step)| step.flow == Some(Flow::Let)) && has_no_steps {
            names.extend(bracket.parts.iter().filter_map(|part| part.name(text)));
        }
    }
    names.retain(|name| !name.is_empty());
    names
}
