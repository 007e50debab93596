//! Games written as one text: `--- PATH` starts a file, `‸` is the cursor, and `«…»` marks an expected place.

mod asking;
mod completion;
mod data;
mod naming;
mod refreshing;
mod talk;
mod typing;

use std::sync::Arc;

use super::{Place, Project};
use crate::engine::Registry;
use crate::source::MemoryFiles;

struct Fixture {
    project: Project,
    /// The file with the cursor, else the first.
    path: String,
    at: usize,
    marked: Vec<Place>,
}

/// A text that does not start with a path is `scenes/main.txt`.
fn fixture(game: &str) -> Fixture {
    let game =
        if game.starts_with("--- ") { format!("\n{game}") } else { format!("\n--- scenes/main.txt\n{game}") };
    let (mut files, mut cursor, mut marked) = (MemoryFiles::new(), None, Vec::new());
    for file in game.split("\n--- ").skip(1) {
        let (path, body) = file.split_once('\n').unwrap_or((file, ""));
        let (mut text, mut start) = (String::new(), 0);
        cursor.get_or_insert((path, 0));
        for sign in body.chars() {
            match sign {
                '‸' => cursor = Some((path, text.len())),
                '«' => start = text.len(),
                '»' => marked.push(Place { path: path.into(), range: start..text.len() }),
                _ => text.push(sign),
            }
        }
        files = files.with(path, text);
    }
    marked.sort_by_key(|place| place.path.clone());
    let mut project = Project::new(Arc::new(files), Registry::new());
    project.refresh();
    let (path, at) = cursor.unwrap();
    Fixture { project, path: path.into(), at, marked }
}
