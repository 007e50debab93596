//! A file as one scene sees it. Other modules add the questions that editors ask of it.

use std::ops::Range;

use super::Project;
use super::scene_index::SceneIndex;
use crate::scene::outline::Setting;
use crate::script::{Meaning, Vocabulary};
use crate::source::FileId;

/// A file's text, as one scene that uses it sees it.
#[derive(Clone, Copy)]
pub struct FileView<'a> {
    pub vocabulary: &'a Vocabulary,
    pub index: &'a SceneIndex,
    pub file: FileId,
    pub path: &'a str,
    pub text: &'a str,
}

/// Whether a cursor is in a range or at either end of it.
pub fn touches(range: &Range<usize>, at: usize) -> bool {
    range.start <= at && at <= range.end
}

impl<'a> FileView<'a> {
    pub fn other_file(self, file: FileId) -> Self {
        let source = self.index.analysis.sources.get(file);
        Self { file, path: &source.path, text: &source.text, ..self }
    }

    pub fn scripts(self) -> impl Iterator<Item = &'a Setting> {
        let outline = self.index.outline();
        outline.scripts.iter().map(|&id| &outline.settings[id as usize])
    }

    /// The `fn` lines.
    pub fn functions(self) -> impl Iterator<Item = &'a Setting> {
        let outline = self.index.outline();
        outline.functions.iter().map(|&id| &outline.settings[id as usize])
    }

    /// The key or section that a place is in.
    pub fn statement(self, at: usize) -> Option<&'a crate::syntax::Statement> {
        self.index.statement_at(self.file, at).filter(|statement| at <= statement.range.end)
    }

    /// What the checker took the text at a place for.
    pub fn meanings(self, at: usize) -> impl Iterator<Item = (Range<usize>, &'a Meaning)> {
        let own =
            self.index.analysis.references.iter().filter(move |reference| reference.span.file == self.file);
        own.map(|reference| (reference.span.start as usize..reference.span.end as usize, &reference.meaning))
            .filter(move |(range, _)| touches(range, at))
    }
}

impl Project {
    /// A file as each scene that uses it sees it; not at all unless it is in the scene language.
    pub(super) fn views<'a>(&'a self, path: &'a str) -> impl Iterator<Item = FileView<'a>> {
        let is_served = self.serves(path);
        self.users(path).filter(move |_| is_served).map(|(index, file)| self.view(index, file))
    }

    pub(super) fn view<'a>(&'a self, index: &'a SceneIndex, file: FileId) -> FileView<'a> {
        let source = index.analysis.sources.get(file);
        FileView { vocabulary: &self.vocabulary, index, file, path: &source.path, text: &source.text }
    }
}
