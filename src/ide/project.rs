//! A game as an editor has it: its files with the unsaved texts on top, and each scene analysed.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;

use super::buffers::Buffers;
use super::detect::is_scene;
use super::scene_index::SceneIndex;
use crate::diagnostic::Severity;
use crate::engine::{Loader, Registry};
use crate::script::Vocabulary;
use crate::source::{FileId, Files, Reader, Sources, Span, TEXT_LIMIT};
use crate::syntax::{is_scene_file, scene_files};

/// How deep to look for files, and how many to list. A link can make a folder hold itself.
const DEEPEST: usize = 8;
const MOST_FILES: usize = 5000;

/// Stands in for a scene in a game that has only `scripts/` so far.
const NO_SCENE: &str = "scenes/";

pub struct Project {
    pub(super) files: Arc<Buffers>,
    pub(super) vocabulary: Arc<Vocabulary>,
    pub(super) models: Vec<String>,
    pub(super) loader: Loader,
    /// Each file that might be a scene, and its analysis if it is one.
    indexes: BTreeMap<String, Option<SceneIndex>>,
    /// Those that no other one includes.
    scenes: Vec<String>,
    is_stale: bool,
}

/// A range of a file's text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    /// From the game's root.
    pub path: Arc<str>,
    pub range: Range<usize>,
}

/// An error or warning.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    pub place: Place,
    pub severity: Severity,
    pub message: String,
    pub related: Vec<(Place, String)>,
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
            is_stale: true,
        }
    }

    /// Lays an editor's text over a file, or takes it off again. Gives the text that was there.
    pub fn edit(&mut self, path: &str, text: Option<Arc<str>>) -> Option<Arc<str>> {
        let earlier = match text {
            Some(text) => self.files.open().insert(path.to_owned(), text),
            None => self.files.open().remove(path),
        };
        let has_read = |index: &SceneIndex| index.reads.files.contains_key(path);
        self.indexes.retain(|scene, index| scene != path && !index.as_ref().is_some_and(has_read));
        self.is_stale = true;
        earlier
    }

    /// Forgets all that was read from the game's files, as any of them may have changed.
    pub fn forget(&mut self) {
        self.indexes.clear();
        self.is_stale = true;
    }

    /// Analyses what has changed. Every question about the project expects this to have been done.
    pub fn refresh(&mut self) {
        if !std::mem::take(&mut self.is_stale) {
            return;
        }
        let mut earlier = std::mem::take(&mut self.indexes);
        let folder = self.files.list("").into_iter().find(|name| name.eq_ignore_ascii_case("scenes/"));
        let mut paths = folder.as_ref().map_or_else(|| self.files.list(""), |folder| self.files_in(folder));
        paths.extend(self.files.open().keys().filter(|path| !path.contains('/')).cloned());
        for path in paths
            .into_iter()
            .filter(|path| is_scene_file(path) && !crate::source::is_litter(path))
            .collect::<BTreeSet<_>>()
        {
            let index = earlier.remove(&path).unwrap_or_else(|| {
                is_scene(&path, &self.text(&path)?, &self.vocabulary)
                    .then(|| SceneIndex::new(self.loader.analyse(&path)))
            });
            self.indexes.insert(path, index);
        }
        if folder.is_some() && self.indexes.values().all(Option::is_none) {
            self.indexes.insert(NO_SCENE.into(), Some(SceneIndex::new(self.loader.analyse(NO_SCENE))));
        }
        self.scenes = self.outermost();
    }

    /// Alone, a fragment might lack what its includer declares. Of files that include one another, the
    /// first stands for the rest.
    fn outermost(&self) -> Vec<String> {
        let all = || self.indexes.iter().filter_map(|(path, index)| Some((path, index.as_ref()?)));
        let includes = |index: &SceneIndex, path: &str| index.analysis.sources.find(path).is_some();
        let is_covered = |path: &String, own: &SceneIndex| {
            all().any(|(other, index)| {
                other != path && includes(index, path) && (other < path || !includes(own, other))
            })
        };
        all().filter(|(path, index)| !is_covered(path, index)).map(|(path, _)| path.clone()).collect()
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

    pub(super) fn scenes(&self) -> impl Iterator<Item = &SceneIndex> + Clone {
        self.scenes.iter().filter_map(|path| self.indexes.get(path)?.as_ref())
    }

    /// The scenes that read a file, each with its id there.
    pub(super) fn users<'a>(&'a self, path: &str) -> impl Iterator<Item = (&'a SceneIndex, FileId)> + Clone {
        self.scenes().filter_map(move |index| Some((index, index.analysis.sources.find(path)?)))
    }

    /// Whether a file is written in the scene language. Any other is left alone.
    pub fn serves(&self, path: &str) -> bool {
        self.users(path).any(|(index, _)| index.is_scene_language(path))
    }

    /// Whether a scene reads this file, as it does a table.
    pub fn reads(&self, path: &str) -> bool {
        self.scenes().any(|index| index.reads.files.get(path).is_some_and(Option::is_some))
    }

    /// The problems of all scenes, each once, in the order of their files and places.
    pub fn findings(&self) -> Vec<Finding> {
        // A traveller or a shared file may meet a tag in another scene.
        let exists = |tag| {
            self.scenes()
                .any(|index| index.analysis.names.actors.has(tag) || index.analysis.names.tags.has(tag))
        };
        let mut findings = Vec::new();
        let unplayable = self.unplayable_talks();
        for index in self.scenes() {
            let analysis = &index.analysis;
            let of_talks = unplayable.iter().filter(|(own, _)| std::ptr::eq(*own, index)).map(|(_, it)| *it);
            let place = |span: Span| Place::new(&analysis.sources, span);
            let problems = analysis
                .problems
                .iter()
                .chain(of_talks)
                .filter(|problem| !problem.missing_tag.is_some_and(exists));
            findings.extend(problems.map(|problem| {
                Finding {
                    place: place(problem.span),
                    severity: problem.severity,
                    message: problem
                        .help
                        .iter()
                        .fold(problem.message.clone(), |message, help| format!("{message}\n{help}")),
                    related: problem
                        .related
                        .iter()
                        .map(|(span, label)| (place(*span), label.clone()))
                        .collect(),
                }
            }));
        }
        findings.retain(|finding| *finding.place.path != *NO_SCENE);
        findings.sort_by_cached_key(|found| {
            (found.place.path.clone(), found.place.range.start, found.message.clone())
        });
        findings.dedup();
        findings
    }
}
