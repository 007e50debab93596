//! Grows a document from keys in any order, for all three syntaxes, and reports those that repeat.

use std::ops::Range;
use std::sync::Arc;

use super::{Entry, Item, Table, Word, Written};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::source::{FileId, Name, NameMap, Span};

/// How deep actors and brackets may nest.
pub(super) const NESTING_LIMIT: usize = 64;

/// Keys such as `point.hand.walk.down` add three tables below the deepest actor.
const DEEPEST_TABLE: usize = NESTING_LIMIT + 3;

/// So many entries of a table are searched one by one; most tables have no more.
const UNINDEXED: usize = 16;

/// A table under construction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct TableId(usize);

impl TableId {
    pub const ROOT: Self = Self(0);

    fn key(self, name: Name) -> Name {
        Name(self.0 as u64).child(name)
    }
}

struct Node {
    table: Table,
    /// The table that holds it, and its place there.
    home: (TableId, usize),
    depth: usize,
    /// The name that opened it, once it is explicit.
    opened: Span,
}

pub(super) struct Builder<'a> {
    pub file: FileId,
    pub text: &'a Arc<str>,
    pub problems: &'a mut Diagnostics,
    nodes: Vec<Node>,
    tables: NameMap<TableId>,
    later_values: NameMap<Span>,
}

impl<'a> Builder<'a> {
    pub fn new(file: FileId, text: &'a Arc<str>, problems: &'a mut Diagnostics) -> Self {
        let table = Table { entries: Vec::new(), explicit: true };
        let nodes = vec![Node { table, home: (TableId::ROOT, 0), depth: 0, opened: Span::default() }];
        Self { file, text, problems, nodes, tables: NameMap::default(), later_values: NameMap::default() }
    }

    pub fn span(&self, range: Range<usize>) -> Span {
        Span::new(self.file, range)
    }

    pub fn error(&mut self, range: Range<usize>, message: impl Into<String>, help: impl Into<String>) {
        self.problems.push(Diagnostic::error(self.span(range), message).help(help));
    }

    pub fn too_deep(&mut self, span: Span) {
        let message = format!("this is nested deeper than the limit of {NESTING_LIMIT}");
        self.problems.push(Diagnostic::error(span, message).help("move the inner parts further out"));
    }

    /// The name of a table; the root has none.
    pub fn name(&self, table: TableId) -> Option<Name> {
        let (parent, place) = self.nodes[table.0].home;
        (table != TableId::ROOT).then(|| self.nodes[parent.0].table.entries[place].key.name)
    }

    /// The table that a dotted name leads to, made if need be, unless it is too deep.
    pub fn descend(&mut self, from: TableId, path: impl IntoIterator<Item = Word>) -> Option<TableId> {
        path.into_iter().try_fold(from, |parent, key| self.child(parent, key))
    }

    /// The table that a section opens, unless another one has opened it before.
    pub fn open(&mut self, parent: TableId, key: Word) -> Option<TableId> {
        let (span, text) = (key.span, key.text.clone());
        let table = self.child(parent, key)?;
        let node = &mut self.nodes[table.0];
        if node.table.explicit {
            let first = node.opened;
            let help = "move these keys to the first one, or give this one another name";
            self.repeated(format!("the section `{text}` appears twice"), span, first, help);
            return None;
        }
        (node.table.explicit, node.opened) = (true, span);
        Some(table)
    }

    /// Adds a value, unless its table has one of that name.
    pub fn set(&mut self, table: TableId, key: Word, value: Written) {
        let entries = &mut self.nodes[table.0].table.entries;
        let same = |entry: &&Entry| entry.key.name == key.name && matches!(entry.item, Item::Value(_));
        let mut first = entries.iter().take(UNINDEXED).find(same).map(|entry| entry.key.span);
        if first.is_none() && entries.len() >= UNINDEXED {
            let known = *self.later_values.entry(table.key(key.name)).or_insert(key.span);
            first = (known != key.span).then_some(known);
        }
        match first {
            None => entries.push(Entry { key, item: Item::Value(value) }),
            Some(first) => {
                self.repeated(format!("`{}` is set twice", key.text), key.span, first, "remove one of them")
            }
        }
    }

    pub fn finish(mut self) -> Table {
        // A table is always made after the one that holds it.
        for at in (1..self.nodes.len()).rev() {
            let (parent, place) = self.nodes[at].home;
            let table = std::mem::take(&mut self.nodes[at].table);
            self.nodes[parent.0].table.entries[place].item = Item::Table(table);
        }
        self.nodes.swap_remove(0).table
    }

    fn child(&mut self, parent: TableId, key: Word) -> Option<TableId> {
        if let Some(&table) = self.tables.get(&parent.key(key.name)) {
            return Some(table);
        }
        let depth = self.nodes[parent.0].depth + 1;
        if depth > DEEPEST_TABLE {
            self.too_deep(key.span);
            return None;
        }
        let table = TableId(self.nodes.len());
        self.tables.insert(parent.key(key.name), table);
        let entries = &mut self.nodes[parent.0].table.entries;
        let node = Node { table: Table::default(), home: (parent, entries.len()), depth, opened: key.span };
        entries.push(Entry { key, item: Item::Table(Table::default()) });
        self.nodes.push(node);
        Some(table)
    }

    fn repeated(&mut self, message: String, span: Span, first: Span, help: &str) {
        let spelling = |span: Span| self.text.get(span.start as usize..span.end as usize);
        let why = if spelling(span) == spelling(first) { "" } else { "; names ignore letter case and width" };
        let error = Diagnostic::error(span, message).help(format!("{help}{why}"));
        self.problems.push(error.also(first, "the first one is here"));
    }
}
