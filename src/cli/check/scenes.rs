//! Loads the scenes of a game for `check`, each once, however they include or lead to one another.
//!
//! A file that another includes is checked only as a part of that one: alone, it might lack what its includer
//! declares. So the files that nobody includes are loaded first, and what they have taken in is never loaded alone.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::sync::{Arc, Mutex, PoisonError};

use crate::diagnostic::Problem;
use crate::engine::{GameTexts, Loader, Registry};
use crate::scene::outline::direct_includes;
use crate::source::{Files, Reader};

/// What came of checking some files.
pub struct Checked {
    /// Those of them that no other includes.
    pub scenes: Vec<String>,
    pub problems: Vec<Problem>,
}

impl Checked {
    /// With `follows_go`, the scenes that those go to are checked as well.
    pub fn new(files: Arc<dyn Files>, registry: Registry, paths: Vec<String>, follows_go: bool) -> Self {
        let files = Arc::new(ListedOnce { files, folders: Mutex::default() });
        let loader = Loader::new(files.clone(), registry);
        let (mut included, mut loaded) = (BTreeSet::<Arc<str>>::new(), BTreeMap::new());
        let mut exits = BTreeMap::new();
        let mut has_texts = false;
        for (place, path) in includers_first(&*files, &paths) {
            if !included.contains(path) {
                let scene = loader.load(path);
                has_texts |= scene.has_texts_to_check();
                included.extend(scene.files().iter().filter(|file| &***file != path).cloned());
                loaded.insert(place, scene.problems().to_vec());
                exits.insert(place, if follows_go { loader.exits(&scene) } else { Vec::new() });
            }
        }
        let is_scene = |place: &usize| !included.contains(&*paths[*place]);
        loaded.retain(|place, _| is_scene(place));
        exits.retain(|place, _| is_scene(place));
        let scenes: Vec<String> = loaded.keys().map(|&place| paths[place].clone()).collect();
        let mut problems: Vec<Problem> = loaded.into_values().flatten().collect();
        problems.extend(loader.check_exits(exits.into_values().flatten()));
        if has_texts {
            let texts = GameTexts::of(&loader, &scenes);
            problems.extend(texts.unplayable_talks.into_iter().filter(|_| follows_go));
            problems.extend(texts.missing_translations);
        }
        drop_known_tags(&loader, &scenes, &mut problems);
        Self { scenes, problems }
    }
}

/// The paths with their places. Of files that include one another, the first comes first, and takes in the rest.
fn includers_first<'a>(files: &dyn Files, paths: &'a [String]) -> Vec<(usize, &'a str)> {
    let mut ordered: Vec<(usize, &str)> = paths.iter().map(String::as_str).enumerate().collect();
    if paths.len() > 1 {
        let mut reader = Reader::new(files);
        let included: BTreeSet<Arc<str>> =
            paths.iter().flat_map(|path| direct_includes(path, &mut reader)).collect();
        ordered.sort_by_key(|(_, path)| included.contains(*path));
    }
    ordered
}

/// Drops the warnings about tags that some scene has: a persistent actor or a shared file may meet them there.
fn drop_known_tags(loader: &Loader, scenes: &[String], problems: &mut Vec<Problem>) {
    let mut missing: BTreeSet<_> = problems.iter().filter_map(|problem| problem.missing_tag).collect();
    for scene in scenes {
        if missing.is_empty() {
            break;
        }
        let names = loader.analyse(scene).0.names;
        for word in names.actors.words().iter().chain(names.tags.words()) {
            missing.remove(&word.name);
        }
    }
    problems.retain(|problem| problem.missing_tag.is_none_or(|tag| missing.contains(&tag)));
}

/// Files whose folders are each listed once, since every load asks for the same ones.
struct ListedOnce {
    files: Arc<dyn Files>,
    folders: Mutex<BTreeMap<String, Vec<String>>>,
}

impl Files for ListedOnce {
    fn read(&self, path: &str, limit: usize) -> io::Result<Vec<u8>> {
        self.files.read(path, limit)
    }

    fn list(&self, folder: &str) -> Vec<String> {
        let mut folders = self.folders.lock().unwrap_or_else(PoisonError::into_inner);
        let sorted = || {
            let mut names = self.files.list(folder);
            names.sort();
            names
        };
        folders.entry(folder.to_owned()).or_insert_with(sorted).clone()
    }
}
