//! One scene's analysis, with the questions about its actors that editors ask.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::sync::Arc;

use crate::scene::Analysis;
use crate::scene::outline::{Group, Node, NodeId, Outline, Setting};
use crate::source::{FileId, Name, NameMap, Reads, Span};
use crate::syntax::{Role, Segment, Statement, parse_statements};

pub struct SceneIndex {
    pub analysis: Analysis,
    pub reads: Reads,
    /// Whether a file that it has read has changed since.
    pub is_outdated: bool,
    tables: OnceCell<Tables>,
}

/// Made on the first question, since most saves are only checked.
struct Tables {
    statements: Vec<Vec<Statement>>,
    by_path: NameMap<NodeId>,
    by_name: NameMap<Vec<NodeId>>,
    /// Each setting with the actors that have it, by where its key starts.
    settings: BTreeMap<(FileId, u32), (u32, Vec<NodeId>)>,
}

impl SceneIndex {
    pub fn new((mut analysis, reads): (Analysis, Reads)) -> Self {
        // No question needs the compiled scene, and it would keep every decoded picture in memory.
        analysis.scene = None;
        Self { analysis, reads, is_outdated: false, tables: OnceCell::new() }
    }

    /// Whether it has read a file, or looked for it.
    pub fn has_read(&self, path: &str) -> bool {
        self.reads.files.contains_key(path)
    }

    pub fn outline(&self) -> &Outline {
        &self.analysis.outline
    }

    pub fn node(&self, id: NodeId) -> &Node {
        &self.outline().nodes[id as usize]
    }

    /// The text files that it has read.
    pub fn files(&self) -> impl Iterator<Item = FileId> {
        (0..).map(FileId).take_while(|&file| self.analysis.sources.try_get(file).is_some())
    }

    /// Whether a file that it has read is in the scene language, as a map or a Rhai file is not.
    pub fn is_scene_language(&self, path: &str) -> bool {
        crate::syntax::in_scripts(path)
            && (crate::syntax::is_scene_file(path) || crate::syntax::talk::is_talk_file(path))
            || self.outline().files.iter().any(|file| **file == *path)
    }

    pub fn statements(&self, file: FileId) -> &[Statement] {
        &self.tables().statements[file.0 as usize]
    }

    /// The last key or section that starts at or before a place.
    pub fn statement_at(&self, file: FileId, at: usize) -> Option<&Statement> {
        let statements = self.statements(file);
        statements[..statements.partition_point(|statement| statement.range.start <= at)].last()
    }

    pub fn child(&self, parent: NodeId, name: Name) -> Option<NodeId> {
        self.tables().by_path.get(&self.node(parent).path.child(name)).copied()
    }

    pub fn named(&self, name: Name) -> &[NodeId] {
        self.tables().by_name.get(&name).map_or(&[], Vec::as_slice)
    }

    /// The actor that a name means to `from`: a child, a sibling and so on outward, else the first so called.
    pub fn resolve(&self, from: NodeId, name: Name) -> Option<NodeId> {
        let mut outward = std::iter::successors(Some(from), |&id| (id != 0).then(|| self.node(id).parent));
        outward.find_map(|id| self.child(id, name)).or_else(|| self.named(name).first().copied())
    }

    /// The actor that a section's names stand for, wherever `parent` has moved it.
    pub fn section(&self, file: FileId, path: &[Segment]) -> Option<NodeId> {
        if path.len() == 1 && is_stage(path[0].name) {
            return Some(0);
        }
        path.iter().try_fold(0, |above, part| {
            let (span, named) = (Span::new(file, part.range.clone()), self.named(part.name));
            let declares = |&id: &NodeId| self.node(id).word.span == span;
            let original =
                |&id: &NodeId| declares(&id) && !self.node(id).prototype.is_some_and(|id| declares(&id));
            let child = self.child(above, part.name);
            child
                .filter(declares)
                .or_else(|| named.iter().copied().find(original))
                .or(child)
                .or(named.first().copied())
        })
    }

    /// The setting that a place is in, and the actors that have or have overridden it.
    pub fn setting_at(&self, span: Span) -> Option<(&Setting, &[NodeId])> {
        let (_, (id, holders)) =
            self.tables().settings.range((span.file, 0)..=(span.file, span.start)).next_back()?;
        let setting = &self.outline().settings[*id as usize];
        (span.start <= setting.value.span().end).then_some((setting, holders))
    }

    pub fn settings(&self, node: NodeId) -> impl Iterator<Item = &Setting> {
        self.node(node).settings.iter().map(|&id| &self.outline().settings[id as usize])
    }

    pub fn has(&self, node: NodeId, group: Group, name: Name) -> bool {
        self.settings(node).any(|setting| setting.group == group && setting.id == name)
    }

    fn tables(&self) -> &Tables {
        self.tables.get_or_init(|| {
            let (outline, sources) = (self.outline(), &self.analysis.sources);
            let place = |setting: &Setting| (setting.key.span.file, setting.key.span.start);
            let parse = |file| finished_statements(sources.path(file), &sources.get(file).text);
            let mut tables =
                Tables {
                    statements: self
                        .files()
                        .map(|file| {
                            if self.is_scene_language(sources.path(file)) { parse(file) } else { Vec::new() }
                        })
                        .collect(),
                    by_path: NameMap::default(),
                    by_name: NameMap::default(),
                    settings: (0..)
                        .zip(&outline.settings)
                        .map(|(id, setting)| (place(setting), (id, Vec::new())))
                        .collect(),
                };
            for (id, node) in (0..).zip(&outline.nodes) {
                if id > 0 {
                    tables.by_path.insert(node.path, id);
                    tables.by_name.entry(node.word.name).or_default().push(id);
                }
                for &setting in node.settings.iter().chain(&node.overridden) {
                    tables
                        .settings
                        .entry(place(&outline.settings[setting as usize]))
                        .and_modify(|(_, holders)| holders.push(id));
                }
            }
            tables
        })
    }
}

/// A file's sections and values, without the keys that have nothing after them yet.
pub fn finished_statements(path: &str, text: &Arc<str>) -> Vec<Statement> {
    let mut statements = parse_statements(path, text);
    statements.retain(|statement| statement.role != Role::Key);
    statements
}

pub fn is_stage(name: Name) -> bool {
    use crate::scene::outline::Reserved;
    Reserved::at_top(name) == Some(Reserved::Stage)
}

/// An actor's dotted path.
pub fn title(outline: &Outline, id: NodeId) -> String {
    let node = &outline.nodes[id as usize];
    if node.parent == 0 {
        node.word.text.to_string()
    } else {
        format!("{}.{}", title(outline, node.parent), node.word.text)
    }
}
