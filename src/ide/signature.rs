//! The parameters of the call that is being typed.

use std::ops::Range;

use super::Project;
use super::calls::Callee;
use super::file_view::FileView;
use super::hover::{comment_above, parameter_help};
use crate::script::{after_fn, callee_of};

pub struct Signature {
    /// `circle(radius=70, turns=)`
    pub label: String,
    pub help: String,
    /// Each one's range in the label, and its help.
    pub parameters: Vec<(Range<usize>, String)>,
    pub active: Option<usize>,
}

pub fn signature(project: &Project, path: &str, at: usize) -> Option<Signature> {
    project.views(path).find_map(|view| {
        let call = view.context_while_typing(at)?.1.calls.pop()?;
        Some(Signature { active: view.active(&call), ..Signature::of(view, call.callee) })
    })
}

impl Signature {
    pub(in crate::ide) fn of(view: FileView<'_>, callee: Callee<'_>) -> Self {
        let (name, help, parameters): (_, _, Vec<(String, String)>) = match callee {
            Callee::BuiltIn(_, declaration) => {
                let parameters = declaration
                    .parameters
                    .iter()
                    .map(|parameter| (parameter.usage(), parameter_help(parameter)));
                (declaration.names.first(), declaration.help.to_owned(), parameters.collect())
            }
            Callee::Script(script) => {
                let each = |(word, default): (crate::syntax::Word, Option<String>)| {
                    (
                        default.map_or(word.text.to_string(), |default| format!("{}={default}", word.text)),
                        String::new(),
                    )
                };
                let text = view.other_file(script.key.span.file).text;
                let name = callee_of(&script.key.text[after_fn(&script.key.text).unwrap_or(0)..]);
                (
                    name,
                    comment_above(text, script.key.span.start as usize),
                    view.parameters(script).into_iter().map(each).collect(),
                )
            }
        };
        let mut signature = Self { label: format!("{name}("), help, parameters: Vec::new(), active: None };
        for (at, (label, help)) in parameters.into_iter().enumerate() {
            signature.label += if at == 0 { "" } else { ", " };
            signature.parameters.push((signature.label.len()..signature.label.len() + label.len(), help));
            signature.label += &label;
        }
        signature.label.push(')');
        signature
    }
}
