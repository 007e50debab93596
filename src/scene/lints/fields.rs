//! Columns, ids and fields that no record there has.

use std::collections::HashSet;

use crate::diagnostic::{Diagnostic, Diagnostics, Severity, closest};
use crate::scene::shapes::{DataFacts, Lookup, Shape};
use crate::script::Value;
use crate::source::{Name, Sources};

/// So many keys are listed in a hint.
const SHOWN: usize = 12;
/// Shorter names, such as `hp` and `mp`, are alike by chance.
const SHORTEST_TYPO: usize = 4;

/// `is_all_seen` says whether nothing but this scene's own lines can put a record into a var.
pub fn check(
    data: &DataFacts,
    sources: &Sources,
    is_all_seen: &dyn Fn() -> bool,
    problems: &mut Diagnostics,
) {
    let read: HashSet<Name> =
        data.lookups.iter().filter(|it| !it.is_written).map(|it| Name::new(&it.key)).collect();
    for lookup in &data.lookups {
        let name = Name::new(&lookup.key);
        if problems.is_full() || data.optional.contains(&name) {
            continue;
        }
        if lookup.is_written {
            if !read.contains(&name) {
                warn_of_new_field(lookup, problems);
            }
        } else if lookup.found.is_none() && !is_reported(lookup, problems) {
            let problem = missing(lookup, data, sources, problems);
            let is_sure =
                matches!(lookup.whole, Shape::Constant(_)) || lookup.whole.is_row() || is_all_seen();
            if is_sure {
                problems.push(problem);
            } else if near(lookup, problems).is_some() {
                problems.push(problem.into_warning());
            }
        }
    }
}

/// A constant that fails has said so as it was worked out.
fn is_reported(lookup: &Lookup, problems: &Diagnostics) -> bool {
    let (span, mut errors) = (lookup.span, problems.iter().filter(|it| it.severity == Severity::Error));
    errors.any(|it| it.span.file == span.file && it.span.start <= span.start && span.end <= it.span.end)
}

fn near<'a>(lookup: &'a Lookup, problems: &Diagnostics) -> Option<&'a str> {
    let may_search = problems.may_search(Severity::Error, lookup.whole.keys().size_hint().0);
    let others = lookup.whole.keys().filter(|key| may_search && (**key != *lookup.key));
    closest(&lookup.key, others.take(if may_search { usize::MAX } else { 0 }))
}

fn missing(lookup: &Lookup, data: &DataFacts, sources: &Sources, problems: &Diagnostics) -> Diagnostic {
    let (whole, key) = (sources.text(lookup.whole_span), &lookup.key);
    let first_row = match &lookup.whole {
        Shape::Constant(Value::Record(record)) => record.values().first().and_then(Value::as_record),
        _ => None,
    };
    let noun = if lookup.whole.is_row() {
        "column"
    } else if first_row.is_some() && data.table_of(&lookup.whole).is_some() {
        "row"
    } else {
        "field"
    };
    let help = match near(lookup, problems) {
        _ if first_row.is_some_and(|row| row.field(Name::new(key)).is_some()) => {
            format!("`{key}` is a column, so name a row first: `{whole}[id].{key}`")
        }
        Some(near) if lookup.whole.is_row() => format!("did you mean `{}`?", near.replace(' ', "_")),
        Some(near) => format!("did you mean `{near}`?"),
        None => {
            let mut keys: Vec<String> =
                lookup.whole.keys().take(SHOWN + 1).map(|key| format!("`{key}`")).collect();
            keys.iter_mut().skip(SHOWN).for_each(|last| *last = "…".to_owned());
            let has = if keys.is_empty() {
                "nothing gives it any".to_owned()
            } else {
                format!("it has {}", keys.join(", "))
            };
            format!("{has}; `get({whole}, \"{key}\", 0)` allows for a missing one")
        }
    };
    Diagnostic::error(lookup.span, format!("`{whole}` has no {noun} `{key}`")).help(help)
}

/// `set(hero.atck = 9)` makes a new field, and the game goes on with the old `atk`.
fn warn_of_new_field(lookup: &Lookup, problems: &mut Diagnostics) {
    let is_word = lookup.key.chars().count() >= SHORTEST_TYPO
        && !lookup.key.contains(|sign: char| sign.is_ascii_digit());
    let Shape::Record(record) = &lookup.whole else { return };
    if is_word
        && !record.is_declared(&lookup.key)
        && let Some(near) = near(lookup, problems).filter(|near| record.is_declared(near))
    {
        let problem = Diagnostic::warning(
            lookup.span,
            format!("this makes a new field `{}`, which nothing reads", lookup.key),
        );
        problems.push(problem.help(format!("did you mean `{near}`?")));
    }
}
