//! Answers the page's editor, by putting what `ide` knows into JSON.

use std::ops::Range;

use serde_json::{Value, json};

use super::requests::Question;
use crate::diagnostic::Severity;
use crate::engine::Registry;
use crate::ide::{self, Place, Project};
use crate::source::Sources;

/// No more problems are listed. Finding each one's line takes a pass over its file.
const MOST_FINDINGS: usize = 200;

pub fn answer(project: &mut Project, question: Question, path: &str, at: usize) -> Value {
    project.refresh_for(path);
    let text = project.text(path).unwrap_or_default();
    let at = byte_at(&text, at);
    match question {
        Question::Completion => {
            let (range, completions) = ide::complete(project, path, at);
            let option = |it: &ide::Completion| {
                json!({
                    "label": it.label,
                    "category": format!("{:?}", it.category),
                    "detail": it.detail,
                    "help": it.help,
                    "text": it.text,
                    "is_alias": it.is_alias,
                })
            };
            json!({ "range": units_of(&text, &range), "options": Vec::from_iter(completions.iter().map(option)) })
        }
        Question::Hover => ide::hover(project, path, at)
            .map(|(range, help)| json!({ "range": units_of(&text, &range), "help": help }))
            .into(),
        Question::Signature => ide::signature(project, path, at)
            .map(|found| {
                let active = found.active.and_then(|active| found.parameters.get(active));
                let active = active
                    .map(|(range, help)| json!({ "range": units_of(&found.label, range), "help": help }));
                json!({ "label": found.label, "help": found.help, "active": active })
            })
            .into(),
        Question::Definition => {
            ide::definitions(project, path, at).first().map(|place| located(project, place)).into()
        }
    }
}

pub fn findings(project: &mut Project) -> Value {
    project.refresh();
    let mut findings = project.findings();
    findings.sort_by_key(|finding| finding.severity != Severity::Error);
    let each = |finding: &ide::Finding| {
        json!({
            "place": located(project, &finding.place),
            "severity": if finding.severity == Severity::Error { "error" } else { "warning" },
            "message": finding.message,
        })
    };
    findings.iter().take(MOST_FINDINGS).map(each).collect()
}

/// A file's text, or null if some of it would be lost by decoding.
pub fn decode(path: &str, bytes: &[u8], registry: &Registry) -> Value {
    let mut sources = Sources::default();
    let (file, problem) = sources.add(path.into(), bytes, &|word| registry.catalog.vocabulary.knows(word));
    let is_whole = problem.is_none_or(|problem| problem.is_guess);
    is_whole.then(|| &*sources.get(file).text).into()
}

fn located(project: &Project, place: &Place) -> Value {
    let text = project.text(&place.path).unwrap_or_default();
    let line = text[..text.floor_char_boundary(place.range.start)].matches('\n').count() + 1;
    json!({ "path": &*place.path, "range": units_of(&text, &place.range), "line": line })
}

/// A range of bytes, in UTF-16 units.
fn units_of(text: &str, range: &Range<usize>) -> [usize; 2] {
    [range.start, range.end].map(|at| text[..text.floor_char_boundary(at)].encode_utf16().count())
}

/// The byte that comes after so many UTF-16 units.
fn byte_at(text: &str, units: usize) -> usize {
    let mut counted = 0;
    let past = text.char_indices().find(|(_, sign)| {
        counted += sign.len_utf16();
        counted > units
    });
    past.map_or(text.len(), |(at, _)| at)
}
