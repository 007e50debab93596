//! What the scenes of a game declare, and what they used to be called.
//!
//! A save speaks of scenes other than the one that it enters. Loading them all would decode their pictures, so
//! only their outlines are read, each once, and the whole game only when a name cannot be found otherwise.

use std::collections::{BTreeMap, HashSet};
use std::rc::Rc;
use std::sync::Arc;

use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::engine::Loader;
use crate::scene::outline::{Group, Outline};
use crate::scene::{Key, list_words, read_outline};
use crate::script::Vocabulary;
use crate::source::{Name, Reader, Sources, TEXT_LIMIT, fold, fold_file, folder_of, join};
use crate::syntax::{Word, is_scene_file, scene_files};

/// How many folders, one inside another, are searched for scenes. A link can make a folder hold itself.
const DEEPEST: usize = 8;
/// The most folders that are searched.
const MOST_FOLDERS: usize = 1000;

/// The names in one scene, with its includes.
pub(super) struct Declared {
    /// With errors, the rest may be incomplete.
    pub has_errors: bool,
    /// A map can give actors vars that no line declares.
    pub has_map: bool,
    pub globals: HashSet<Name>,
    /// The actors' own names.
    pub actors: HashSet<Name>,
    /// Each actor's own name with one of its vars.
    pub vars: HashSet<(Name, Name)>,
    /// Each word of `renamed_from`, with the file that it stands in.
    renamed_from: Vec<(Arc<str>, Word)>,
}

/// Reads a game's scenes as they are asked about.
pub struct Survey<'a> {
    reader: Reader<'a>,
    vocabulary: &'a Vocabulary,
    /// The scene that is playing.
    here: Arc<str>,
    declared: BTreeMap<String, Rc<Declared>>,
    /// The present path for each earlier name, once that has been asked for.
    renames: Option<BTreeMap<String, Arc<str>>>,
}

impl<'a> Survey<'a> {
    pub fn new(loader: &'a Loader, here: Arc<str>) -> Self {
        let (reader, vocabulary) = (Reader::new(&*loader.files), &*loader.registry.catalog.vocabulary);
        Self { reader, vocabulary, here, declared: BTreeMap::new(), renames: None }
    }

    /// Where the scene that had this path is now: in the same file, whatever its letter case; else in the one that
    /// says `renamed_from`; else in one that differs only in its extension.
    pub fn follow(&mut self, path: &str) -> Option<Arc<str>> {
        match self.reader.read(path, TEXT_LIMIT) {
            Ok(found) => return Some(found.path),
            Err(why) if !why.missing => return Some(path.into()),
            Err(_) => {}
        }
        let renamed = self.renames().get(&fold_file(without_extension(path))).cloned();
        renamed.or_else(|| existing(&mut self.reader, without_extension(path)))
    }

    /// The same for a name as `go` takes it, which a var in an old save may hold.
    pub fn follow_written(&mut self, written: &str) -> Option<Arc<str>> {
        paths_for(written, &self.here).iter().find_map(|path| self.follow(path))
    }

    pub(super) fn declared(&mut self, path: &str) -> Rc<Declared> {
        if let Some(known) = self.declared.get(path) {
            return known.clone();
        }
        let (mut sources, mut problems) = (Sources::default(), Diagnostics::default());
        let outline = read_outline(path, self.vocabulary, &mut self.reader, &mut sources, &mut problems);
        let setting = |id: &u32| &outline.settings[*id as usize];
        let mut vars = HashSet::new();
        for node in &outline.nodes {
            let own = node.settings.iter().map(setting).filter(|line| line.group == Group::Var);
            vars.extend(own.map(|line| (node.word.name, line.key.name)));
        }
        let declared = Rc::new(Declared {
            has_errors: problems.has_errors(),
            has_map: outline.settings.iter().any(|line| line.is(Key::Map)),
            globals: outline.vars.iter().map(|id| setting(id).key.name).collect(),
            actors: outline.nodes.iter().skip(1).map(|node| node.word.name).collect(),
            vars,
            renamed_from: earlier_names(&outline, &sources),
        });
        self.declared.insert(path.to_owned(), declared.clone());
        declared
    }

    /// The scene files beside the one that is playing, in the root, and in and below `scenes/`.
    pub(super) fn all_scenes(&mut self) -> Vec<String> {
        let mut folders = vec![folder_of(&self.here).to_owned(), String::new()];
        let (mut scenes, mut searched) = (Vec::new(), HashSet::new());
        while let Some(folder) = folders.pop().filter(|_| searched.len() < MOST_FOLDERS) {
            if !searched.insert(folder.clone()) {
                continue;
            }
            for name in self.reader.list(&folder).iter().filter(|name| !name.starts_with('.')) {
                let path = if folder.is_empty() { name.clone() } else { format!("{folder}/{name}") };
                if is_scene_file(&path) {
                    scenes.push(path);
                } else if let Some(inner) = path.strip_suffix('/')
                    && fold(&path).starts_with("scenes/")
                    && path.matches('/').count() <= DEEPEST
                {
                    folders.push(inner.to_owned());
                }
            }
        }
        scenes
    }

    fn renames(&mut self) -> &BTreeMap<String, Arc<str>> {
        if self.renames.is_none() {
            let mut claims = Vec::new();
            for scene in self.all_scenes() {
                for (file, word) in &self.declared(&scene).renamed_from {
                    let paths = paths_for(&word.text, file).into_iter().enumerate();
                    claims.extend(
                        paths.map(|(rank, path)| (rank, fold_file(without_extension(&path)), file.clone())),
                    );
                }
            }
            // Of two claims to a name the later wins, so the best rank goes last.
            claims.sort_by(|one, other| other.cmp(one));
            self.renames = Some(claims.into_iter().map(|(_, earlier, file)| (earlier, file)).collect());
        }
        self.renames.get_or_insert_default()
    }
}

impl Loader {
    /// Warns of each name in `renamed_from` that a file still has, since saves then go on entering that file.
    pub(in crate::engine) fn warn_of_names_in_use(
        &self,
        outline: &Outline,
        sources: &Sources,
        problems: &mut Diagnostics,
    ) {
        let mut reader = Reader::new(&*self.files);
        for (file, word) in earlier_names(outline, sources) {
            let beside = join(folder_of(&file), &word.text).and_then(|path| existing(&mut reader, &path));
            if let Some(other) = beside.filter(|other| *other != file) {
                let message = format!("`{other}` is still there, so old saves will not come here");
                problems.push(
                    Diagnostic::warning(word.span, message).help("remove that file, or give it a new name"),
                );
            }
        }
    }
}

fn earlier_names(outline: &Outline, sources: &Sources) -> Vec<(Arc<str>, Word)> {
    let lines = outline.settings.iter().filter(|line| line.is(Key::RenamedFrom));
    let words = lines.flat_map(|line| list_words(&line.value));
    words.map(|word| (sources.path(word.span.file).clone(), word)).collect()
}

/// The paths that a scene's name may mean in a file, the likeliest first.
fn paths_for(written: &str, from: &str) -> Vec<String> {
    [folder_of(from), "scenes", "", "assets"].iter().filter_map(|base| join(base, written)).collect()
}

/// The scene file at a path that may lack its extension.
fn existing(reader: &mut Reader<'_>, path: &str) -> Option<Arc<str>> {
    scene_files(path).iter().find_map(|path| Some(reader.read(path, TEXT_LIMIT).ok()?.path))
}

fn without_extension(path: &str) -> &str {
    path.rsplit_once('.').filter(|_| is_scene_file(path)).map_or(path, |(stem, _)| stem)
}
