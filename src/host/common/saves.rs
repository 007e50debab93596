//! What a game's saves are called, and what becomes of a damaged one, wherever they are kept.

use std::io;

use crate::diagnostic::{Problem, Severity};
use crate::engine::{Loaded, Loader, MOST_SLOTS, Save, Saves};
use crate::source::{Files, fold, folder_of};
use crate::syntax::is_scene_file;

/// The named files of one game.
pub trait Store {
    /// The names there are, sorted.
    fn names(&self) -> Vec<String>;

    /// What was last written under this name, if anything was.
    fn read(&self, name: &str) -> io::Result<Option<Vec<u8>>>;

    /// Replaces a file, whole or not at all.
    fn write(&self, name: &str, bytes: &[u8]) -> io::Result<()>;

    /// Moves a file out of the way of the next write, over no other, and tells where it went.
    fn set_aside(&self, name: &str) -> io::Result<String>;
}

/// A save that cannot be read counts as a damaged one.
pub fn read_saves(store: &impl Store) -> Saves {
    let slot_of = |name: &str| {
        let slot = name.strip_prefix("save")?.strip_suffix(".json")?;
        let slot = slot.strip_prefix('-').unwrap_or(slot);
        (Save::file_name(slot) == name).then(|| slot.into())
    };
    let read = |name: String| Some((slot_of(&name)?, store.read(&name).unwrap_or(Some(Vec::new()))?.into()));
    store.names().into_iter().filter_map(read).take(MOST_SLOTS).collect()
}

/// What is there now is looked at afresh, since another copy of the game may have written it.
pub fn write_save(store: &impl Store, name: &str, bytes: &[u8]) -> io::Result<Option<Problem>> {
    let is_ours = store.read(name).is_ok_and(|old| old.is_none_or(|old| Save::parse(&old).is_ok()));
    let kept = (!is_ours).then(|| store.set_aside(name)).transpose()?;
    store.write(name, bytes)?;
    let message = "the save that could not be loaded is kept here";
    let help = format!("to try it again, rename it to `{name}`");
    Ok(kept.map(|kept| Problem::in_file(Severity::Warning, &kept, message, &help)))
}

/// The path and the title of a game's `main` scene, whichever level it is started from. Saves go by that title.
pub fn main_of(files: &dyn Files, first: &Loaded, loader: &Loader) -> (String, Option<String>) {
    let start = first.files().first().map_or("", |path| path);
    let main = main_scene(files, start).filter(|main| main != start);
    let other = main.as_ref().map(|main| loader.load(main));
    (main.unwrap_or_else(|| start.to_owned()), other.as_ref().unwrap_or(first).title().map(str::to_owned))
}

/// The nearest `main` beside a scene or above it.
fn main_scene(files: &dyn Files, scene: &str) -> Option<String> {
    let is_main = |name: &String| {
        is_scene_file(name) && fold(name).rsplit_once('.').is_some_and(|(stem, _)| stem == "main")
    };
    let mut folders = std::iter::successors(Some(folder_of(scene)), |folder| {
        (!folder.is_empty()).then(|| folder_of(folder))
    });
    folders.find_map(|folder| {
        let name = files.list(folder).into_iter().filter(is_main).min()?;
        Some(if folder.is_empty() { name } else { format!("{folder}/{name}") })
    })
}
