//! The slot of `save`, `load`, `erase`, `saved` and `peek`, where it is worked out and not a word.
//!
//! A bare word there is the slot's name. But a menu of saves writes `peek(item)` or `load(index + 1)`, and neither
//! could be meant as a name.

use super::Compiler;
use crate::diagnostic::Diagnostic;
use crate::script::{Declaration, Kind, Special};
use crate::source::{Name, Span, narrow};

impl Compiler<'_> {
    /// Whether an argument that is written as `text` is a slot to be worked out.
    pub(super) fn is_computed_slot(
        &mut self,
        callee: &Declaration,
        kind: Kind,
        text: &str,
        span: Span,
    ) -> bool {
        let callee = callee.names.first();
        if kind != Kind::Name || !["save", "load", "erase", "saved", "peek"].contains(&callee) {
            return false;
        }
        let (text, name) = (text.trim(), Name::new(text.trim()));
        let is_authors = self.names.vars.has(name) || self.names.globals.has(name);
        let is_of_copy = self.names.has_lists
            && matches!(self.vocabulary.special(name), Some(Special::Item | Special::Index));
        if is_of_copy && !is_authors {
            return true;
        }
        let is_local = self.is_bound(name) || self.current.parameters.iter().any(|own| own.name == name);
        if is_authors && !is_local && ["erase", "peek"].contains(&callee) {
            let problem = Diagnostic::warning(
                span,
                format!("this is the slot called `{text}`, and not the var's value"),
            );
            self.problems.push(
                problem
                    .help(format!("write `{{{text}}}` for the value, or \"{text}\" in quotes for the word")),
            );
        }
        // It starts with a name that has a value, and goes on with a sign that no slot has.
        let (first, rest) = text
            .split_at(text.find(|sign: char| !sign.is_alphanumeric() && sign != '_').unwrap_or(text.len()));
        let first = Name::new(first);
        let has_value = self.is_variable(first) || self.vocabulary.special(first) == Some(Special::Index);
        has_value && rest.starts_with(|sign| " +*.[".contains(narrow(sign))) && !rest.contains('{')
    }
}
