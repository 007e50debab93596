//! A file's outline: its sections, with their keys and children.

use std::ops::Range;

use super::home::Home;
use super::{Category, Project};
use crate::scene::outline::{Group, Reserved};
use crate::syntax::{Role, Statement, trim};

/// So many characters of a value are shown beside its key.
const DETAIL: usize = 60;

pub struct Heading {
    pub name: String,
    pub detail: String,
    pub category: Category,
    /// With all that it holds.
    pub range: Range<usize>,
    pub name_range: Range<usize>,
    pub children: Vec<Heading>,
}

pub fn contents(project: &Project, path: &str) -> Vec<Heading> {
    let Some(view) = project.views(path).next() else { return Vec::new() };
    let mut statements = view.index.statements(view.file).iter().peekable();
    below(&[], &mut statements, path, view.text)
}

/// The statements that come next and lie inside the section with these names.
fn below<'a>(
    section: &[crate::syntax::Segment],
    statements: &mut std::iter::Peekable<impl Iterator<Item = &'a Statement>>,
    path: &str,
    text: &str,
) -> Vec<Heading> {
    let is_inside = |statement: &&Statement| {
        statement.path.len() > section.len()
            && section.iter().zip(&statement.path).all(|(a, b)| a.name == b.name)
    };
    let mut headings = Vec::new();
    while let Some(statement) = statements.next_if(is_inside) {
        let children =
            if statement.is_section() { below(&statement.path, statements, path, text) } else { Vec::new() };
        let own = &statement.path[section.len()..];
        let joint = if category(statement, path) == Category::Event { " " } else { "." };
        let name = own.iter().map(|part| &text[part.range.clone()]).collect::<Vec<_>>().join(joint);
        let value = statement.value().map_or("", |value| &text[value]);
        let name_range = own[0].range.start..statement.key().range.end;
        let end = children.last().map_or(0, |last: &Heading| last.range.end).max(statement.range.end);
        let range = trim(text, statement.range.start..end);
        headings.push(Heading {
            // Editors refuse an outline with a blank name in it.
            name: if name.trim().is_empty() { "?".to_owned() } else { name },
            detail: value.lines().next().unwrap_or_default().chars().take(DETAIL).collect(),
            category: category(statement, path),
            range: range.start.min(name_range.start)..range.end.max(name_range.end),
            name_range,
            children,
        });
    }
    headings
}

fn category(statement: &Statement, path: &str) -> Category {
    match (&statement.role, Home::of_key(path, statement), Home::of(path, &statement.path)) {
        (Role::Header | Role::Table(_), _, Home::Actor(_, Group::Key)) => Category::Actor,
        (Role::Header | Role::Table(_), ..) => Category::Section,
        (_, Home::Reserved(Reserved::Scripts), _) => Category::Step,
        (_, Home::Reserved(Reserved::Vars) | Home::Actor(_, Group::Var), _) => Category::Var,
        (_, Home::Actor(_, Group::On), _) => Category::Event,
        _ => Category::Key,
    }
}
