//! The name that a game's saves are kept under.
//!
//! It must be the same for every version and every copy of a game, so it comes from the game's own files: never
//! from a value that play changes, and from the name of a file or a page only when there is nothing else.

use crate::engine::{Loaded, Loader};
use crate::scene::Key;
use crate::script::{Expr, Form};
use crate::source::{Files, fold, folder_of};
use crate::syntax::is_scene_file;

/// The file in which a pack holds the name of a game that has none of its own.
pub const PACKED_NAME_FILE: &str = "paperstage-save-name";

/// What a game's `main` scene says of it, whichever level it is started from.
pub struct Identity {
    /// The path of that scene.
    #[cfg_attr(not(feature = "desktop"), expect(dead_code, reason = "a page has no path"))]
    pub main: String,
    /// Its `title`, if that is a fixed text.
    pub title: Option<String>,
    /// The names to look for saves under. The first is the one to write them under.
    pub names: Vec<String>,
}

impl Identity {
    pub fn of(files: &dyn Files, first: &Loaded, loader: &Loader) -> Self {
        let start = first.files().first().map_or("", |path| path);
        let main = main_scene(files, start).filter(|main| main != start);
        let other = main.as_ref().map(|main| loader.load(main));
        let key = |key| other.as_ref().unwrap_or(first).stage_key(key);
        let title = key(Key::Title).and_then(fixed_text);
        let packed = files.read(PACKED_NAME_FILE, 1024).ok().and_then(|bytes| String::from_utf8(bytes).ok());
        let by_title = title.clone().or_else(|| key(Key::Title).and_then(without_values));
        let names =
            [key(Key::SaveName).and_then(fixed_text), by_title, packed].into_iter().flatten().collect();
        Self { main: main.unwrap_or_else(|| start.to_owned()), title, names }
    }
}

fn fixed_text(expr: &Expr) -> Option<String> {
    expr.as_constant()?.as_text().filter(|text| !text.trim().is_empty()).map(str::to_owned)
}

/// `Quest - gold {}` for `Quest - gold {gold}`. Nothing if no word is left to tell one game from another.
/// Players' saves are found by this, so it must never change.
fn without_values(title: &Expr) -> Option<String> {
    let Form::Text(parts) = &title.form else { return None };
    let name: String = parts
        .iter()
        .map(|part| part.as_constant().and_then(|value| value.as_text()).unwrap_or("{}"))
        .collect();
    name.contains(char::is_alphabetic).then_some(name)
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
