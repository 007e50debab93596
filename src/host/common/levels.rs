//! What a level pack may add to a game.

use std::io;

use crate::source::{Files, fold};

/// Whether a path is in one of the folders that levels are made of.
pub fn is_level_part(path: &str) -> bool {
    path.split_once('/').is_some_and(|(top, _)| matches!(&*fold(top), "scenes" | "scripts" | "assets"))
}

/// Only the folders that levels are made of. The rest of the folder that a game was put in is the player's own.
pub struct Levels<F>(pub F);

impl<F: Files> Files for Levels<F> {
    fn read(&self, path: &str, limit: usize) -> io::Result<Vec<u8>> {
        if is_level_part(path) { self.0.read(path, limit) } else { Err(io::ErrorKind::NotFound.into()) }
    }

    fn list(&self, folder: &str) -> Vec<String> {
        let mut names = self.0.list(folder);
        names.retain(|name| is_level_part(format!("{folder}/{name}").trim_start_matches('/')));
        names
    }
}
