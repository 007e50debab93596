//! The games that the editor has files of open, and the way between URIs and places in those games.

use std::collections::BTreeMap;
use std::sync::Arc;

use lsp_types::{Location, Uri};

use super::lines::Lines;
use super::uri;
use crate::engine::Registry;
use crate::host::desktop::{Folder, IS_WINDOWS};
use crate::ide::{Place, Project};

pub struct Workspace {
    registry: Registry,
    /// By root.
    pub games: BTreeMap<String, Game>,
}

pub struct Game {
    /// With `/` at its end.
    root: String,
    pub project: Project,
    /// The open files by their paths from the root, each as the editor names it, and its version.
    pub open: BTreeMap<String, (Uri, i32)>,
}

/// Turns places into locations, indexing each file's lines once.
pub struct Locator<'a> {
    game: &'a Game,
    lines: BTreeMap<Arc<str>, Lines>,
}

impl Workspace {
    pub fn new(registry: Registry) -> Self {
        Self { registry, games: BTreeMap::new() }
    }

    /// The game that holds a file, and the file's path in it.
    pub fn find(&mut self, uri: &Uri) -> Option<(&mut Game, String)> {
        let path = uri::to_path(uri.as_str(), IS_WINDOWS)?;
        let is_open = |root: &&String| {
            path.strip_prefix(*root).is_some_and(|inside| self.games[*root].open.contains_key(inside))
        };
        let root = self.games.keys().find(is_open).cloned().or_else(|| Some(root_of(&path)?.to_owned()))?;
        let inside = path[root.len()..].to_owned();
        let game = self.games.entry(root.clone()).or_insert_with(|| Game {
            project: Project::new(Arc::new(Folder::new(&root)), self.registry.clone()),
            root,
            open: BTreeMap::new(),
        });
        Some((game, inside))
    }
}

/// The parent of the nearest `scenes` folder, or of `scripts` or `assets`; else the file's own folder.
fn root_of(path: &str) -> Option<&str> {
    let folders = || {
        path.rmatch_indices('/')
            .map(|(at, _)| (&path[..=at], path[at + 1..].split_inclusive('/').next().unwrap_or_default()))
    };
    let above = |name: &str| {
        folders().find(|(_, inside)| inside.eq_ignore_ascii_case(name)).map(|(folder, _)| folder)
    };
    let has_scenes = |folder: &&str| Folder::new(folder).scenes_folder().is_some();
    let nearest =
        [above("scenes/"), above("assets/").filter(has_scenes), above("scripts/").filter(has_scenes)];
    let own = folders().next().map(|(folder, _)| folder);
    // A game of loose scenes may have `scripts/` too.
    let loose = folders()
        .nth(1)
        .filter(|(_, inside)| inside.eq_ignore_ascii_case("scripts/"))
        .map(|(folder, _)| folder);
    nearest.into_iter().flatten().max_by_key(|root| root.len()).or(loose).or(own)
}

impl Game {
    pub fn lines(&self, path: &str) -> Lines {
        Lines::new(self.project.text(path).unwrap_or_default())
    }

    pub fn locator(&self) -> Locator<'_> {
        Locator { game: self, lines: BTreeMap::new() }
    }
}

impl Locator<'_> {
    pub fn locate(&mut self, place: &Place) -> Option<Location> {
        let game = self.game;
        let open = game.open.get(&*place.path).map(|(uri, _)| uri.clone());
        let uri = open.or_else(|| uri::from_path(&format!("{}{}", game.root, place.path)))?;
        if place.range.end == 0 {
            return Some(Location::new(uri, Default::default()));
        }
        let lines = self.lines.entry(place.path.clone()).or_insert_with(|| game.lines(&place.path));
        Some(Location::new(uri, lines.range(&place.range)))
    }
}
