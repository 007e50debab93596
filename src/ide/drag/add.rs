//! Adds keys to an actor's own section, in the manner of the file.

use crate::ide::home::Home;
use crate::ide::scene_index::SceneIndex;
use crate::ide::words::is_letter;
use crate::scene::Key;
use crate::scene::outline::{Group, NodeId};
use crate::source::{FileId, Name, Span};
use crate::syntax::{Role, Statement, Syntax};

/// Where to write what. An actor with no section, such as an inherited child, is reached from its parent's.
pub fn keys(index: &SceneIndex, node: NodeId, keys: &[(Key, Vec<String>)]) -> (Span, String) {
    let (mut holder, mut below) = (node, Vec::new());
    let (file, section) = loop {
        if holder == 0 {
            break (index.node(node).word.span.file, None);
        } else if let Some((file, section)) = section_of(index, holder) {
            break (file, Some(section));
        }
        below.insert(0, &*index.node(holder).word.text);
        holder = index.node(holder).parent;
    };
    let source = index.analysis.sources.get(file);
    let writer = Writer { text: &source.text, syntax: Syntax::of(&source.path), keys };
    let (at, text) = match section {
        Some(Statement { role: Role::Table(inside), .. }) => (*inside, writer.in_table(*inside, &below)),
        Some(header) => writer.under(header, index.statements(file), &below),
        None => (source.text.len(), writer.new_section(&below)),
    };
    (Span::new(file, at..at), text)
}

/// The scene's own file comes first.
fn section_of(index: &SceneIndex, node: NodeId) -> Option<(FileId, &Statement)> {
    let name = index.node(node).word.name;
    index.files().find_map(|file| {
        let path = index.analysis.sources.path(file);
        let is_actor = |statement: &&Statement| {
            statement.is_section() && matches!(Home::of(path, &statement.path), Home::Actor(_, Group::Key))
        };
        let mut sections =
            index.statements(file).iter().filter(|statement| statement.key().name == name).filter(is_actor);
        Some((file, sections.find(|statement| index.section(file, &statement.path) == Some(node))?))
    })
}

struct Writer<'a> {
    text: &'a str,
    syntax: Syntax,
    keys: &'a [(Key, Vec<String>)],
}

impl Writer<'_> {
    fn line_end(&self) -> &str {
        let rest = &self.text[self.text.find(['\r', '\n']).unwrap_or(0)..];
        ["\r\n", "\r"].into_iter().find(|end| rest.starts_with(end)).unwrap_or("\n")
    }

    fn name(&self, name: &str) -> String {
        let is_bare =
            name.chars().all(|sign| is_letter(sign) && (sign.is_ascii() || self.syntax != Syntax::Toml));
        match self.syntax {
            _ if is_bare => name.to_owned(),
            Syntax::Ini => {
                if name.contains('.') {
                    format!("\"{name}\"")
                } else {
                    name.to_owned()
                }
            }
            Syntax::Toml => format!("\"{name}\""),
            Syntax::Ron => format!("r#{name}"),
        }
    }

    fn value(&self, parts: &[String]) -> String {
        match (parts, self.syntax) {
            ([_], _) | (_, Syntax::Ini) => parts.join(", "),
            _ if parts.iter().any(|part| part.parse::<f64>().is_err()) => format!("\"{}\"", parts.join(", ")),
            (_, Syntax::Toml) => format!("[{}]", parts.join(", ")),
            (_, Syntax::Ron) => format!("({})", parts.join(", ")),
        }
    }

    /// `child.x = 5`, for INI and TOML.
    fn pairs(&self, below: &[&str]) -> Vec<String> {
        let path: String = below.iter().map(|name| self.name(name) + ".").collect();
        self.keys.iter().map(|(key, parts)| format!("{path}{} = {}", key.name(), self.value(parts))).collect()
    }

    /// New lines after a section's `x`, or else after its header.
    fn under(&self, header: &Statement, statements: &[Statement], below: &[&str]) -> (usize, String) {
        let is_x = |statement: &&Statement| {
            header.range.contains(&statement.range.start)
                && statement.path.len() == header.path.len() + 1
                && statement.key().name == Name::exact("x")
        };
        let (start, end) = statements
            .iter()
            .find(is_x)
            .map_or((header.range.start, header.key().range.end), |x| (x.range.start, x.range.end));
        let indent = &self.text[self.text[..start].trim_end_matches([' ', '\t']).len()..start];
        let at = self.text[end..].find(['\r', '\n']).map_or(self.text.len(), |length| end + length);
        (at, self.pairs(below).iter().map(|pair| format!("{}{indent}{pair}", self.line_end())).collect())
    }

    fn new_section(&self, path: &[&str]) -> String {
        let header = format!("[{}]", path.iter().map(|name| self.name(name)).collect::<Vec<_>>().join("."));
        [vec![String::new(), header], self.pairs(&[]), vec![String::new()]].concat().join(self.line_end())
    }

    /// New entries at the start of a table in brackets, on lines of their own if its others are.
    fn in_table(&self, inside: usize, below: &[&str]) -> String {
        let rest = self.text[inside..].trim_start();
        let blank = &self.text[inside..self.text.len() - rest.len()];
        let entries =
            if self.syntax == Syntax::Toml { self.pairs(below) } else { self.fields(inside, below) };
        let is_empty = rest.starts_with([')', '}']);
        match blank.is_empty() || is_empty {
            true => entries.join(", ") + if is_empty { "" } else { ", " },
            false => entries.iter().map(|entry| format!("{blank}{entry},")).collect(),
        }
    }

    /// `child: (x: 5)` in a RON struct, `"child": {"x": 5}` in a map.
    fn fields(&self, inside: usize, below: &[&str]) -> Vec<String> {
        let is_map = self.text[..inside].ends_with('{');
        let name = |name: &str| if is_map { format!("\"{name}\"") } else { self.name(name) };
        let (open, close) = if is_map { ('{', '}') } else { ('(', ')') };
        let fields = self
            .keys
            .iter()
            .map(|(key, parts)| format!("{}: {}", name(key.name()), self.value(parts)))
            .collect();
        below.iter().rev().fold(fields, |inner: Vec<String>, child| {
            vec![format!("{}: {open}{}{close}", name(child), inner.join(", "))]
        })
    }
}
