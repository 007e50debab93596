//! Shows each of an actor's values with the lines that set and overrode it.

use std::fmt::Write;

use super::cursor;
use super::home::Home;
use super::scene_index::{is_stage, title};
use crate::diagnostic::{did_you_mean, printable};
use crate::engine::Registry;
use crate::scene::outline::{Group, Node, NodeId, Outline, RESERVED, Reserved, Setting};
use crate::scene::{Analysis, Key};
use crate::script::{Vocabulary, after_fn, callee_of};
use crate::source::{Name, Sources, Span};
use crate::syntax::{Quoting, Written};

/// A message and a hint.
type Unknown = (String, String);

/// The page for `ACTOR` or `ACTOR.KEY`. `stage`, `vars`, `scripts` and `input` serve as actors.
pub fn explain(analysis: &Analysis, registry: &Registry, query: &str) -> Result<String, Unknown> {
    let (outline, sources, vocabulary) = (&analysis.outline, &analysis.sources, &registry.catalog.vocabulary);
    let (node, heading, key) = subject(analysis, query)?;
    let has_key = |setting: &&Setting| key.is_empty() || is_called(setting, key, vocabulary);
    let settings: Vec<&Setting> =
        node.settings.iter().map(|&id| &outline.settings[id as usize]).filter(has_key).collect();
    let mut page = format!("{heading}\n");
    for setting in &settings {
        let chain = chain(outline, &node, setting);
        let (at, value) = origin(sources, setting);
        _ = writeln!(page, "  {} = {value}\n    set at {at}", label(setting));
        for (at, value) in chain[1..].iter().map(|earlier| origin(sources, earlier)) {
            _ = writeln!(page, "    overrides {value} at {at}");
        }
    }
    if settings.is_empty() && !key.is_empty() {
        let Some((_, declared)) = vocabulary.key(Name::new(key)) else {
            let labels: Vec<String> =
                node.settings.iter().map(|&id| label(&outline.settings[id as usize])).collect();
            let known = labels
                .iter()
                .map(String::as_str)
                .chain(vocabulary.keys.iter().map(|key| -> &str { key.names.first() }));
            let help = did_you_mean(key, known)
                .unwrap_or_else(|| "leave it out to see all that the actor has".into());
            return Err((format!("there is no key, var or child `{key}` in `{query}`"), help));
        };
        _ = match declared.default {
            "" => writeln!(page, "  {} is not set", declared.names.first()),
            default => writeln!(page, "  {} = {default}\n    the default", declared.names.first()),
        };
    }
    Ok(page.lines().map(|line| format!("{}\n", printable(line))).collect())
}

/// The actor that a query starts with, a line about it, and the rest of the query.
fn subject<'q>(analysis: &Analysis, query: &'q str) -> Result<(Node, String, &'q str), Unknown> {
    let (outline, nodes) = (&analysis.outline, &analysis.outline.nodes);
    let split = |path: &'q str| {
        let (first, rest) = path.split_once('.').unwrap_or((path, ""));
        (Name::new(first.split('#').next().unwrap_or(first)), rest)
    };
    let (first, mut rest) = split(query);
    let scripts = [&outline.scripts[..], &outline.functions[..]].concat();
    let lines = match Reserved::at_top(first) {
        Some(Reserved::Vars) => Some((&outline.vars, Reserved::Vars)),
        Some(Reserved::Scripts) => Some((&scripts, Reserved::Scripts)),
        Some(Reserved::Input) => Some((&outline.input, Reserved::Input)),
        _ => None,
    };
    if let Some((lines, section)) = lines {
        let overridden = overridden_in(analysis, section, lines);
        return Ok((
            Node { settings: lines.clone(), overridden, ..nodes[0].clone() },
            spelling(section).to_owned(),
            rest,
        ));
    }
    let child = |parent: usize, name: Name| {
        (1..nodes.len()).find(|&id| nodes[id].path == nodes[parent].path.child(name))
    };
    let anywhere = || (1..nodes.len()).find(|&id| nodes[id].word.name == first);
    let Some(mut id) = is_stage(first).then_some(0).or_else(|| child(0, first)).or_else(anywhere) else {
        let typed = query.split('.').next().unwrap_or(query);
        let help = did_you_mean(typed, analysis.names.actors.spellings());
        return Err((
            format!("there is no actor `{typed}`"),
            help.unwrap_or_else(|| {
                "name an actor by its path, as in `sun.earth`, or `stage` or `vars`".into()
            }),
        ));
    };
    while let Some(inner) = child(id, split(rest).0) {
        (id, rest) = (inner, split(rest).1);
    }
    Ok((nodes[id].clone(), heading(analysis, id as NodeId), rest))
}

/// The lines of a reserved section that lost to one of these. The outline keeps only its winners.
fn overridden_in(analysis: &Analysis, section: Reserved, winners: &[u32]) -> Vec<u32> {
    let settings = &analysis.outline.settings;
    let is_inside = |span: Span| {
        let file = analysis.sources.get(span.file);
        let typed = cursor::statement_at(&file.path, &file.text, file.range(span).end);
        typed.is_some_and(|statement| Home::of_key(&file.path, &statement) == Home::Reserved(section))
    };
    let has_lost = |id: &u32| {
        let setting = &settings[*id as usize];
        !winners.contains(id)
            && winners.iter().any(|&winner| settings[winner as usize].id == setting.id)
            && is_inside(setting.key.span)
    };
    let mut lost: Vec<u32> = (0..settings.len() as u32).filter(has_lost).collect();
    // `scripts/` is read last, and yields to every scene file.
    lost.sort_by_key(|&id| {
        !crate::syntax::in_scripts(analysis.sources.path(settings[id as usize].key.span.file))
    });
    lost
}

fn heading(analysis: &Analysis, id: NodeId) -> String {
    let (outline, node) = (&analysis.outline, &analysis.outline.nodes[id as usize]);
    let prototype =
        node.prototype.map(|prototype| format!(", from {}", title(outline, prototype))).unwrap_or_default();
    format!("{} at {}{prototype}", title(outline, id), file_and_line(&analysis.sources, node.word.span))
}

fn spelling(word: Reserved) -> &'static str {
    RESERVED.iter().find(|(known, _)| *known == word).map_or("", |(_, spellings)| spellings[0])
}

/// A setting's key with its group: `var.hp`, `on hit(enemy)`.
pub fn label(setting: &Setting) -> String {
    match setting.group {
        Group::Key => setting.key.text.to_string(),
        Group::On => format!("on {}", setting.key.text),
        group => format!("{}.{}", spelling(Reserved::Group(group)), setting.key.text),
    }
}

/// Whether a setting has this name, with or without its group, or gives the key a value as `size` does `width`.
fn is_called(setting: &Setting, typed: &str, vocabulary: &Vocabulary) -> bool {
    let key = |name: Name| vocabulary.key(name).map(|(key, _)| Key::from(key));
    let plain = |text: &str| Name::new(&text.replace(['.', ' '], ""));
    let (label, head) =
        (label(setting), callee_of(&setting.key.text[after_fn(&setting.key.text).unwrap_or(0)..]));
    let overlaps = key(Name::new(typed)).zip(key(setting.id)).is_some_and(|(typed, own)| typed.overlaps(own));
    let spellings = [&label, label.split('(').next().unwrap_or_default(), &setting.key.text, head];
    setting.group == Group::Key && overlaps || spellings.map(plain).contains(&plain(typed))
}

/// The line that wins for this setting's key, then those that it overrode, latest first.
pub fn chain<'a>(outline: &'a Outline, node: &Node, setting: &Setting) -> Vec<&'a Setting> {
    let all =
        node.settings.iter().chain(node.overridden.iter().rev()).map(|&id| &outline.settings[id as usize]);
    all.filter(|other| (other.group, other.id) == (setting.group, setting.id)).collect()
}

pub fn file_and_line(sources: &Sources, span: Span) -> String {
    format!("{}:{}", sources.path(span.file), sources.get(span.file).line_column(span.start).0)
}

/// A setting's `FILE:LINE`, and its value on one line.
pub fn origin(sources: &Sources, setting: &Setting) -> (String, String) {
    let value = match &setting.value {
        Written::Text(text, Quoting::Quoted) => format!("\"{}\"", text.text()),
        Written::Text(text, _) => text.text().to_owned(),
        Written::List(_, span) => sources.text(*span).to_owned(),
    };
    (file_and_line(sources, setting.key.span), value.lines().map(str::trim).collect::<Vec<_>>().join(" "))
}
