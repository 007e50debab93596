//! A game as an editor has it: its files with the unsaved texts on top, and each scene analysed.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use super::buffers::Buffers;
use super::refresh::Changes;
use super::scene_index::SceneIndex;
use crate::engine::{Loader, Registry};
use crate::script::Vocabulary;
use crate::source::{FileId, Files, Reader, Sources, Span, TEXT_LIMIT};
use crate::syntax::scene_files;

/// How deep to look for files, and how many to list. A link can make a folder hold itself.
const DEEPEST: usize = 8;
const MOST_FILES: usize = 5000;

/// Stands in for a scene in a game that has only `scripts/` so far.
pub(super) const NO_SCENE: &str = "scenes/";

pub struct Project {
    pub(super) files: Arc<Buffers>,
    pub(super) vocabulary: Arc<Vocabulary>,
    pub(super) models: Vec<String>,
    pub(super) loader: Loader,
    /// Each file that might be a scene, and its analysis if it is one.
    pub(super) indexes: BTreeMap<String, Option<SceneIndex>>,
    /// Those that no other one includes, in order.
    pub(super) scenes: Vec<String>,
    pub(super) changes: Changes,
}

/// A range of a file's text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    /// From the game's root.
    pub path: Arc<str>,
    pub range: Range<usize>,
}

impl Place {
    pub(super) fn new(sources: &Sources, span: Span) -> Self {
        let file = sources.get(span.file);
        // A workbook is no text to an editor, and what is said of one names the cell.
        let range = if super::data::is_workbook(&file.path) { 0..0 } else { file.range(span) };
        Self { path: file.path.clone(), range }
    }
}

impl Project {
    pub fn new(files: Arc<dyn Files>, registry: Registry) -> Self {
        let files = Arc::new(Buffers::new(files));
        let (vocabulary, models) = (registry.catalog.vocabulary.clone(), registry.catalog.models.clone());
        let loader = Loader::new(files.clone(), registry);
        Self {
            files,
            vocabulary,
            models,
            loader,
            indexes: BTreeMap::new(),
            scenes: Vec::new(),
            changes: Changes::default(),
        }
    }

    /// The paths of the files in and below a folder, whose own path is empty or ends in `/`.
    pub(super) fn files_in(&self, folder: &str) -> Vec<String> {
        let (mut found, mut folders, mut seen) =
            (Vec::new(), std::collections::VecDeque::from([folder.to_owned()]), 0);
        while let Some(folder) = folders.pop_front().filter(|_| seen < MOST_FILES) {
            for name in self
                .files
                .list(folder.trim_end_matches('/'))
                .iter()
                .filter(|name| !name.starts_with('.') && !crate::source::is_litter(name))
            {
                let path = format!("{folder}{name}");
                seen += 1;
                if !name.ends_with('/') {
                    found.push(path);
                } else if path.matches('/').count() <= DEEPEST {
                    folders.push_back(path);
                }
            }
        }
        found
    }

    /// The file that a name means in the file at `from`. A scene's name may lack its ending.
    pub(super) fn find(&self, written: &str, from: &str) -> Option<Arc<str>> {
        let mut reader = Reader::new(&*self.files);
        let mut names = [written.to_owned()].into_iter().chain(scene_files(written));
        names
            .find_map(|name| {
                reader
                    .find(&name, from, usize::MAX)
                    .or_else(|_| reader.find(&name, NO_SCENE, usize::MAX))
                    .ok()
            })
            .map(|found| found.path)
    }

    /// A file's text, as the editor has it or else as it decodes.
    pub fn text(&self, path: &str) -> Option<Arc<str>> {
        let open = self.files.open().get(path).cloned();
        open.or_else(|| {
            let analysed =
                self.users(path).next().map(|(index, file)| index.analysis.sources.get(file).text.clone());
            analysed.or_else(|| {
                let (mut sources, bytes) = (Sources::default(), self.files.read(path, TEXT_LIMIT).ok()?);
                let (file, _) = sources.add(path.into(), &bytes, &|word| self.vocabulary.knows(word));
                Some(sources.get(file).text.clone())
            })
        })
    }

    /// The scenes that are up to date, which are those that questions go by.
    pub(super) fn scenes(&self) -> impl Iterator<Item = &SceneIndex> + Clone {
        self.known_scenes().filter(|index| !index.is_outdated)
    }

    /// The outdated ones too.
    pub(super) fn known_scenes(&self) -> impl Iterator<Item = &SceneIndex> + Clone {
        self.scenes.iter().filter_map(|path| self.indexes.get(path)?.as_ref())
    }

    /// The scenes that read a file, each with its id there.
    pub(super) fn users<'a>(&'a self, path: &str) -> impl Iterator<Item = (&'a SceneIndex, FileId)> + Clone {
        self.scenes().filter_map(move |index| Some((index, index.analysis.sources.find(path)?)))
    }

    /// Whether a file is written in the scene language. Any other is left alone.
    pub fn serves(&self, path: &str) -> bool {
        self.known_scenes()
            .any(|index| index.is_scene_language(path) && index.analysis.sources.find(path).is_some())
    }

    /// Whether a scene reads this file, as it does a table.
    pub fn reads(&self, path: &str) -> bool {
        self.known_scenes().any(|index| index.reads.files.get(path).is_some_and(Option::is_some))
    }
}
