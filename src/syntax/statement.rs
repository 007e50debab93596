//! A file as it is written: each section and key in order, with its place, even where it is broken.
//!
//! The document is what a file means, so it merges sections, drops a repeated key and has no place for a key
//! without a value. An editor needs the opposite: every mention, and above all the half-typed one. So each
//! syntax can also give its statements. They come from the parser that loads the file, with the same rules for
//! names, comments, strings and continued lines, and a load never pays for them. For a file without errors,
//! each value of the document is a statement with the same names and places, which a test holds.

use std::cell::OnceCell;
use std::ops::Range;
use std::sync::Arc;

use super::builder::NESTING_LIMIT;
use super::grammar::UnclosedQuote;
use super::grammar::nesting::{Part, Template, nest_code, nest_text};
use super::{Quoting, Snippet, Word, Written};
use crate::source::{FileId, Name};

/// Tables and dotted names are followed no deeper. No file that loads goes so deep.
pub(super) const DEEPEST: usize = NESTING_LIMIT + 8;

/// A section, or a key with or without its value.
#[derive(Clone, Debug)]
pub struct Statement {
    /// Its names from the top of the file; at least one.
    pub path: Vec<Segment>,
    /// How many of those were written in enclosing sections.
    pub inherited: usize,
    pub role: Role,
    /// A section's includes what it holds.
    pub range: Range<usize>,
    /// Its last name as a text for the grammar, as `hit(enemy)` needs.
    pub head: Fragment,
    /// The texts of its value, in order. Only a list of TOML or RON has several.
    pub fragments: Vec<Fragment>,
}

/// One name of a dotted key or section.
#[derive(Clone, Debug)]
pub struct Segment {
    pub name: Name,
    /// Without quotes.
    pub range: Range<usize>,
    /// Whether it stands in a string of TOML or RON.
    pub in_string: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Role {
    /// `[name]`
    Header,
    /// A table in brackets, whose inside starts here.
    Table(usize),
    /// A key with nothing after it yet.
    Key,
    /// With any quotes.
    Value(Range<usize>),
}

/// One text of a value, without comments or escapes, and its tree once that has been asked for.
#[derive(Clone, Debug)]
pub struct Fragment {
    pub snippet: Snippet,
    pub quoting: Quoting,
    /// Whether it is an item of a list of TOML or RON.
    pub in_list: bool,
    /// What it is, in a `.talk` file.
    pub talk_part: Option<super::talk::TalkPart>,
    as_code: OnceCell<Vec<Part>>,
    as_text: OnceCell<Template>,
}

impl Statement {
    pub fn is_section(&self) -> bool {
        matches!(self.role, Role::Header | Role::Table(_))
    }

    /// Its last name.
    pub fn key(&self) -> &Segment {
        &self.path[self.path.len() - 1]
    }

    pub fn value(&self) -> Option<Range<usize>> {
        if let Role::Value(range) = &self.role { Some(range.clone()) } else { None }
    }

    /// The text of its value that a place is in or at an end of.
    pub fn fragment_at(&self, at: usize) -> Option<&Fragment> {
        let begun = self.fragments.partition_point(|fragment| fragment.range().start <= at);
        self.fragments[..begun].last().filter(|fragment| at <= fragment.range().end)
    }
}

impl Segment {
    pub(super) fn new(word: &Word, in_string: bool) -> Self {
        Self { name: word.name, range: word.span.start as usize..word.span.end as usize, in_string }
    }
}

impl Fragment {
    fn new(snippet: Snippet, quoting: Quoting, in_list: bool) -> Self {
        Self {
            snippet,
            quoting,
            in_list,
            talk_part: None,
            as_code: OnceCell::new(),
            as_text: OnceCell::new(),
        }
    }

    /// Its place in the file.
    pub fn range(&self) -> Range<usize> {
        self.in_file(0..self.snippet.text().len())
    }

    /// The place in the file of a range of its tree.
    pub fn in_file(&self, range: Range<usize>) -> Range<usize> {
        let span = self.snippet.span_of(range);
        span.start as usize..span.end as usize
    }

    /// Its tree as a script, an expression or a list.
    pub fn as_code(&self) -> &[Part] {
        self.as_code.get_or_init(|| nest_code(self.snippet.text(), UnclosedQuote::RunsToTheEnd))
    }

    /// Its tree as a text with braces.
    pub fn as_text(&self) -> &Template {
        self.as_text.get_or_init(|| nest_text(self.snippet.text(), UnclosedQuote::RunsToTheEnd))
    }
}

/// Gathers statements as a parser meets them.
pub(super) struct Recorder {
    file: FileId,
    text: Arc<str>,
    pub statements: Vec<Statement>,
    /// The places among `statements` of the header and the tables that are open, outermost first.
    open: Vec<usize>,
}

impl Recorder {
    pub fn new(file: FileId, text: &Arc<str>) -> Self {
        Self { file, text: text.clone(), statements: Vec::new(), open: Vec::new() }
    }

    /// The last name of the innermost open section.
    pub fn section(&self) -> Option<Name> {
        self.open.last().map(|&at| self.statements[at].key().name)
    }

    /// How many names the innermost open section has.
    pub fn depth(&self) -> usize {
        self.open.last().map_or(0, |&at| self.statements[at].path.len())
    }

    /// A `[header]`, which ends all that was open. `names` is not empty.
    pub fn header(&mut self, names: Vec<Segment>, range: Range<usize>) {
        self.open.clear();
        self.push(names, Role::Header, range);
        self.open.push(self.statements.len() - 1);
    }

    /// A key, which the calls that follow give its value or its table. `names` is not empty.
    pub fn key(&mut self, names: Vec<Segment>, range: Range<usize>) {
        self.push(names, Role::Key, range);
    }

    /// Says where the last key's value stands, as far as it has been read.
    pub fn value(&mut self, range: Range<usize>) {
        let Some(last) = self.statements.last_mut() else { return };
        last.range.end = range.end;
        last.role = Role::Value(range.clone());
        self.reach(range.end);
    }

    /// Adds a text to the last key's value.
    pub fn fragment(&mut self, written: Written, in_list: bool) {
        if let (Some(last), Written::Text(snippet, quoting)) = (self.statements.last_mut(), written) {
            last.fragments.push(Fragment::new(snippet, quoting, in_list));
        }
    }

    /// Adds a piece of a line to the last talk.
    pub fn talk_part(&mut self, text: Snippet, part: super::talk::TalkPart) {
        if let Some(last) = self.statements.last_mut() {
            last.fragments
                .push(Fragment { talk_part: Some(part), ..Fragment::new(text, Quoting::Bare, false) });
        }
    }

    /// Makes the last key a table, which holds the keys up to [`Self::close_table`].
    pub fn open_table(&mut self, inside: usize) {
        let Some(last) = self.statements.last_mut() else { return };
        last.role = Role::Table(inside);
        self.open.push(self.statements.len() - 1);
        self.reach(inside);
    }

    pub fn close_table(&mut self, end: usize) {
        self.reach(end);
        self.open.pop();
    }

    fn push(&mut self, names: Vec<Segment>, role: Role, range: Range<usize>) {
        let mut path = self.open.last().map_or_else(Vec::new, |&at| self.statements[at].path.clone());
        let inherited = path.len();
        path.extend(names.into_iter().take(DEEPEST));
        let head = Snippet::verbatim(self.file, &self.text, path[path.len() - 1].range.clone());
        let head = Fragment::new(head, Quoting::Bare, false);
        self.statements.push(Statement { path, inherited, role, range, head, fragments: Vec::new() });
    }

    /// Stretches the open sections to an offset.
    fn reach(&mut self, end: usize) {
        for &at in &self.open {
            let range = &mut self.statements[at].range;
            range.end = range.end.max(end);
        }
    }
}
