//! Keeps a project's analyses in step with its files, one scene at a time.
//!
//! A change to a file makes every scene that has read it *outdated*. For a file that all include, that may be
//! hundreds, and to check them takes seconds. So an outdated analysis is kept until its turn comes. Questions pass
//! over it, since its places may have moved, but it still says which files its scene reads, and so which scene can
//! best answer for the file that is being typed in. That one is checked first, and the others while the author pauses.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::Project;
use super::detect::is_scene;
use super::project::NO_SCENE;
use super::scene_index::{SceneIndex, finished_statements};
use crate::script::callee_of;
use crate::source::{Files, Name, fingerprint, is_litter};
use crate::syntax::talk::is_talk_file;
use crate::syntax::{in_scripts, is_scene_file};

/// Outdated scenes that have no more bytes of text together are all checked before the first answer.
const QUICK_BYTES: usize = 256 << 10;
/// What to check a scene costs at least, in the same measure.
const LEAST_BYTES: usize = 8 << 10;

/// What has happened to a project's files that its analyses have yet to follow.
#[derive(Default)]
pub struct Changes {
    /// Whether any file may have changed on the disk.
    on_disk: bool,
    /// Whether every file that might be a scene has been looked at.
    are_scenes_listed: bool,
    /// The files of which some outdated scene has an earlier text.
    pub files: BTreeSet<Arc<str>>,
    /// The talk that was last typed in, if that was in a talk.
    talk: Option<Name>,
    /// The file that was last typed in.
    typed: String,
}

impl Project {
    /// Lays an editor's text over a file, or takes it off again. Gives the text that was there.
    pub fn edit(&mut self, path: &str, text: Option<Arc<str>>) -> Option<Arc<str>> {
        let earlier = match text.clone() {
            Some(text) => self.files.open().insert(path.to_owned(), text),
            None => self.files.open().remove(path),
        };
        self.changes.talk = earlier.as_ref().zip(text).and_then(|(old, new)| edited_talk(path, old, &new));
        self.changes.typed = path.to_owned();
        self.outdate(path);
        earlier
    }

    /// Notes that any of the game's files may have changed.
    pub fn look_again(&mut self) {
        self.changes.on_disk = true;
    }

    /// Analyses all that has changed. A question about the whole game expects this to have been done.
    pub fn refresh(&mut self) {
        while self.refresh_next() {}
    }

    /// Analyses all the scenes that have changed, if they are few and short.
    pub fn refresh_if_quick(&mut self) {
        self.take_stock();
        let cost = |index: &SceneIndex| index.analysis.sources.texts().map(str::len).sum::<usize>();
        let outdated = self.known_scenes().filter(|index| index.is_outdated);
        let is_quick = outdated.map(|index| cost(index).max(LEAST_BYTES)).sum::<usize>() <= QUICK_BYTES;
        while is_quick && self.known_scenes().any(|index| index.is_outdated) && self.refresh_next() {}
    }

    /// Analyses enough for a question about one file, which is at least one scene that reads it.
    pub fn refresh_for(&mut self, path: &str) {
        self.refresh_if_quick();
        while !self.scenes().any(|index| index.has_read(path))
            && let Some(scene) = self.most_urgent(|index| index.has_read(path))
        {
            self.analyse_again(scene);
        }
    }

    /// Analyses one outdated scene, and says whether there was one.
    pub fn refresh_next(&mut self) -> bool {
        self.take_stock();
        let Some(scene) = self.most_urgent(|_| true) else { return false };
        self.analyse_again(scene);
        true
    }

    /// Whether a scene is known to be outdated.
    pub fn has_outdated_scenes(&self) -> bool {
        self.indexes.values().flatten().any(|index| index.is_outdated)
    }

    fn outdate(&mut self, path: &str) {
        for index in self.indexes.values_mut().flatten() {
            index.is_outdated |= index.has_read(path);
        }
        // What was no scene may have become one.
        if let Some(None) = self.indexes.get(path) {
            self.indexes.remove(path);
        }
        self.changes.files.insert(path.into());
        self.changes.are_scenes_listed = false;
    }

    /// The outdated scene that most likely has something to say about what is being typed. Every scene reads all
    /// the talks, but only one that plays a talk reports its mistakes.
    fn most_urgent(&self, is_wanted: impl Fn(&SceneIndex) -> bool) -> Option<String> {
        let (Changes { typed, talk, .. }, open) = (&self.changes, self.files.open());
        let urgency = |(path, index): &(&String, &SceneIndex)| {
            let (sources, problems) = (&index.analysis.sources, &index.analysis.problems);
            (
                self.scenes.binary_search(path).is_ok(),
                index.has_read(typed),
                talk.is_some_and(|talk| index.analysis.played_talks.contains(&talk)),
                problems.iter().filter(|problem| **sources.path(problem.span.file) == **typed).count(),
                open.contains_key(*path),
            )
        };
        let outdated = self.analysed().filter(|(_, index)| index.is_outdated && is_wanted(index));
        // Of equals, the last is the greatest.
        outdated.rev().max_by_key(urgency).map(|(path, _)| path.clone())
    }

    fn analyse_again(&mut self, path: String) {
        // Should the analysis meet a bug, the scene is not tried over and over.
        self.indexes.remove(&path);
        let index = self.analyse(&path);
        self.indexes.insert(path, index);
        self.find_outermost();
    }

    fn analyse(&self, path: &str) -> Option<SceneIndex> {
        (path == NO_SCENE || is_scene(path, &self.text(path)?, &self.vocabulary))
            .then(|| SceneIndex::new(self.loader.analyse(path)))
    }

    /// Finds out what is outdated, and analyses the scenes that are new.
    fn take_stock(&mut self) {
        if std::mem::take(&mut self.changes.on_disk) {
            self.compare_with_disk();
        }
        if std::mem::replace(&mut self.changes.are_scenes_listed, true) {
            return;
        }
        let folder = self.scenes_folder();
        let mut paths = folder.as_ref().map_or_else(|| self.files.list(""), |folder| self.files_in(folder));
        paths.extend(self.files.open().keys().filter(|path| !path.contains('/')).cloned());
        let paths: BTreeSet<String> =
            paths.into_iter().filter(|path| is_scene_file(path) && !is_litter(path)).collect();
        self.indexes.retain(|path, _| paths.contains(path));
        for path in paths {
            if !self.indexes.contains_key(&path) {
                let index = self.analyse(&path);
                self.indexes.insert(path, index);
            }
        }
        self.find_outermost();
    }

    /// Outdates the scenes that have read what is no longer there. A name that has come or gone may matter to any.
    fn compare_with_disk(&mut self) {
        let (mut today, mut changed) = (BTreeMap::new(), BTreeSet::new());
        for (path, then) in self.analysed().flat_map(|(_, index)| &index.reads.files) {
            let read = || self.files.read(path, crate::scene::FILE_LIMIT).ok().map(|it| fingerprint(&it));
            if today.entry(path).or_insert_with(read) != then {
                changed.insert(path.clone());
            }
        }
        changed.iter().for_each(|path| self.outdate(path));
        if self.files.have_names_changed() {
            self.indexes.values_mut().flatten().for_each(|index| index.is_outdated = true);
        }
        self.indexes.retain(|_, index| index.is_some());
        self.changes.are_scenes_listed = false;
    }

    fn scenes_folder(&self) -> Option<String> {
        self.files.list("").into_iter().find(|name| name.eq_ignore_ascii_case("scenes/"))
    }

    fn analysed(&self) -> impl DoubleEndedIterator<Item = (&String, &SceneIndex)> {
        self.indexes.iter().filter_map(|(path, index)| Some((path, index.as_ref()?)))
    }

    /// Alone, a fragment might lack what its includer declares. Of files that include one another, the
    /// first stands for the rest.
    fn find_outermost(&mut self) {
        if self.analysed().next().is_none() && self.scenes_folder().is_some() {
            self.indexes.insert(NO_SCENE.into(), self.analyse(NO_SCENE));
        }
        let mut covered = BTreeSet::new();
        for (outer, index) in self.analysed() {
            let paths = index.files().map(|file| &**index.analysis.sources.path(file));
            for path in paths.filter(|path| path != outer && !in_scripts(path)) {
                let Some(Some(inner)) = self.indexes.get(path) else { continue };
                if **outer < *path || inner.analysis.sources.find(outer).is_none() {
                    covered.insert(path);
                }
            }
        }
        let paths = self.analysed().map(|(path, _)| path);
        self.scenes = paths.filter(|path| !covered.contains(path.as_str())).cloned().collect();
        if !self.has_outdated_scenes() {
            self.changes.files.clear();
        }
    }
}

/// The talk in which two texts of a file first differ.
fn edited_talk(path: &str, old: &str, new: &Arc<str>) -> Option<Name> {
    if !is_talk_file(path) {
        return None;
    }
    let at = old.bytes().zip(new.bytes()).take_while(|(old, new)| old == new).count();
    let talk = finished_statements(path, new).into_iter().rfind(|talk| talk.range.start <= at)?;
    Some(Name::new(callee_of(new.get(talk.key().range.clone())?)))
}
