//! Describes the word under the pointer, in Markdown.

use std::fmt::Write;
use std::ops::Range;

use super::calls::Callee;
use super::context::Expected;
use super::file_view::FileView;
use super::home::Home;
use super::symbols::{Referent, Symbol, file_at};
use super::words::{is_letter, word_at};
use super::{Project, explain};
use crate::engine::reference;
use crate::scene::outline::{GlobalKind, Group, Reserved};
use crate::script::{Kind, Meaning, Parameter, SPECIALS};
use crate::source::{Name, Span};

/// So many declarations are shown, each with so many lines.
const MOST_SHOWN: usize = 4;
const MOST_LINES: usize = 8;

/// The word at a place, and what there is to say about it.
pub fn hover(project: &Project, path: &str, at: usize) -> Option<(Range<usize>, String)> {
    if let Some(key) = project.views(path).find_map(|view| super::data::hover_key(view, at)) {
        return Some(key);
    }
    if let Some(symbol) = Symbol::at(project, path, at) {
        return Some((symbol.asked[0].place.range.clone(), own(project, &symbol)));
    }
    let view = project.views(path).next()?;
    if let Some(file) = file_at(project, path, at) {
        return Some((view.file_name(at)?, format!("The file `{}`", file.path)));
    }
    let word = word_at(view.text, at, is_letter);
    let of_word = view.talk_field_help(&word).or_else(|| built_in(view, word.clone()));
    of_word.map(|help| (word, help)).or_else(|| view.talk_sign_help(at))
}

/// An author's name: the lines that declare it, with their comments.
fn own(project: &Project, symbol: &Symbol) -> String {
    let Some(view) = project.views(&symbol.asked[0].place.path).next() else { return String::new() };
    let is_in_value =
        |at: usize| view.statement(at).and_then(|it| it.value()).is_some_and(|it| it.start <= at);
    let noun = match symbol.asked[0].referents[0] {
        Referent::Parameter(declared)
            if declared.file == view.file && is_in_value(declared.start as usize) =>
        {
            "local"
        }
        Referent::Global if view.index.analysis.names.constants.has(symbol.name) => "constant",
        referent => referent.noun(),
    };
    let mut page = format!("{noun} `{}`\n", &view.text[symbol.asked[0].place.range.clone()]);
    for place in symbol.declarations().into_iter().take(MOST_SHOWN).map(|mention| &mention.place) {
        let Some(view) = project.views(&place.path).next() else { continue };
        let written = view
            .statement(place.range.start)
            .map_or(place.range.clone(), |statement| statement.range.clone());
        let mut lines = view.text[written.clone()].lines().filter(|line| !line.trim().is_empty());
        let shown: Vec<&str> = lines.by_ref().take(MOST_LINES).collect();
        let line = view.index.analysis.sources.get(view.file).line_column(written.start as u32).0;
        let (comment, more) = (comment_above(view.text, written.start), lines.next().map_or("", |_| "\n…"));
        _ = write!(page, "\n{comment}\n````\n{}{more}\n````\n`{}:{line}`\n", shown.join("\n"), place.path);
    }
    page
}

/// The comment lines right above the line at a place.
pub fn comment_above(text: &str, at: usize) -> String {
    let above = text[..at].rsplit('\n').skip(1).map(str::trim);
    let mut lines: Vec<&str> = above
        .map_while(|line| line.strip_prefix(['#', ';']).or(line.strip_prefix("//")))
        .map(str::trim)
        .take(MOST_LINES)
        .collect();
    lines.reverse();
    lines.join(" ")
}

pub fn parameter_help(parameter: &Parameter) -> String {
    format!("{} Takes {}.", parameter.help, parameter.kind.describe().0).trim().to_owned()
}

pub fn global_help(kind: GlobalKind) -> &'static str {
    match kind {
        GlobalKind::Var => reserved_help(Reserved::Vars),
        GlobalKind::Const => "Constants and tables: read-only, always as the files say, and in no save.",
        GlobalKind::Kept => "Options and high scores, which outlive `load`, `reset` and quitting.",
    }
}

pub fn reserved_help(word: Reserved) -> &'static str {
    match word {
        Reserved::Stage => "The window and what holds for the whole scene.",
        Reserved::Vars => "Global vars, which outlive a scene.",
        Reserved::Scripts => {
            "Named scripts: `zigzag(w = 40) = right(w), left(w)`, and functions: `fn area(w, h) = w * h`."
        }
        Reserved::Input => "Binds actions to keys and buttons: `fire = space, pad.a`.",
        Reserved::Sheet => "The layout of a sprite sheet, with its clips.",
        Reserved::Include => "Reads other scene files first. This file's keys win.",
        Reserved::Group(Group::Var) => "An attribute of your own: `var.hp = 3`.",
        Reserved::Group(Group::On) => "Starts a script when something happens: `on click = hide`.",
        Reserved::Group(Group::Wear) => "A slot, with the image or prototype that is worn in it.",
        Reserved::Group(Group::Point) => "A named place on the actor, which a child can be attached to.",
        Reserved::Group(Group::Legend) => "What a sign of an ASCII map stands for.",
        _ => "",
    }
}

fn built_in(view: FileView<'_>, word: Range<usize>) -> Option<String> {
    let (name, vocabulary) = (Name::new(&view.text[word.clone()]), view.vocabulary);
    let (statement, context) = match view.statement(word.start) {
        Some(statement) => (statement.clone(), view.context_in(statement, word.end)),
        None => view.context_while_typing(word.end)?,
    };
    let key = || vocabulary.key(name).map(|(_, key)| reference::key(key).describe());
    if let Some(at) = statement.path.iter().position(|part| part.range == word) {
        let home = Home::of(view.path, &statement.path[..at]);
        let reserved = if home == Home::Top { Reserved::at_top(name) } else { Reserved::in_actor(name) };
        match (reserved.map(reserved_help).filter(|help| !help.is_empty()), home) {
            (Some(help), _) => return Some(help.to_owned()),
            (_, Home::Reserved(Reserved::Vars)) => {
                return GlobalKind::of_section(name).map(|kind| global_help(kind).to_owned());
            }
            (_, Home::Actor(_, Group::Key)) => {
                return Some(key()? + overrides(view, word).unwrap_or_default().as_str());
            }
            _ => {}
        }
    }
    let after = view.text[word.end..].trim_start_matches(' ');
    let is_label = context.may_name && after.starts_with(['=', '＝']) && !after.starts_with("==");
    if let Some(Callee::BuiltIn(_, callee)) =
        context.calls.last().map(|call| call.callee).filter(|_| is_label)
    {
        let parameter = callee.parameters.iter().find(|parameter| parameter.names.has(name));
        return parameter
            .map(|found| {
                format!(
                    "`{}` of `{}`\n\n{}",
                    found.names.first(),
                    callee.names.first(),
                    parameter_help(found)
                )
            })
            .or_else(key);
    }
    let special = SPECIALS.iter().find(|(_, names, _)| names.has(name));
    let is_call = matches!(context.expected, Expected::Event | Expected::Value(Kind::Script))
        || after.starts_with(['(', '（']);
    match (view.meanings(word.start).next(), view.callee(name, context.expected)) {
        (Some((_, Meaning::Key(_))), _) => key(),
        (Some((_, Meaning::Special(_))), _) => {
            special.map(|(_, names, help)| format!("`{}`\n\n{help}", names.first()))
        }
        (meaning, Some(Callee::BuiltIn(topic, callee))) if is_call || meaning.is_some() => {
            Some(reference::call(topic, callee).describe())
        }
        _ => None,
    }
}

/// The other lines that set the key of this line, for the actor whose section it is in.
fn overrides(view: FileView<'_>, word: Range<usize>) -> Option<String> {
    let (index, statement) = (view.index, view.statement(word.start)?);
    let (setting, _) = index.setting_at(Span::new(view.file, word))?;
    let node = index.node(index.section(view.file, &statement.path[..statement.path.len() - 1])?);
    let chain = explain::chain(index.outline(), node, setting);
    let others = chain.iter().filter(|other| other.key.span != setting.key.span).map(|other| {
        let how = if other.key.span == chain[0].key.span { "Overridden by" } else { "Overrides" };
        let (at, value) = explain::origin(&index.analysis.sources, other);
        format!("\n{how} `{value}` at `{at}`.\n")
    });
    Some(others.collect())
}
