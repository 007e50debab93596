//! Opens a packed game: a zip file that is named as a path.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use super::Failure;
use super::folder::{Folder, Packed};
use crate::source::{Archive, ArchiveError};

/// The most bytes in a zip file, which is held in memory.
const LARGEST: usize = 1 << 30;

impl From<ArchiveError> for Failure {
    fn from(bad: ArchiveError) -> Self {
        Self::new(bad.message, bad.help)
    }
}

pub fn is_zip(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("zip")) && path.is_file()
}

/// The zip file and the path inside it, of `game.zip` or `game.zip/scenes/cave.txt`.
pub fn split(typed: &Path) -> Option<(&Path, String)> {
    let file = typed.ancestors().find(|path| is_zip(path))?;
    let parts: Vec<_> = typed.strip_prefix(file).ok()?.iter().map(|part| part.to_string_lossy()).collect();
    Some((file, parts.join("/")))
}

pub fn open(file: &Path) -> Result<Folder, Failure> {
    let archive = read(file)?;
    let start = archive.start().map(str::to_owned);
    Ok(Folder::of_pack(file, Packed { warning: archive.warning.clone(), files: Arc::new(archive), start }))
}

pub fn read(file: &Path) -> Result<Archive, Failure> {
    let name = super::disk::shown(file);
    if fs::metadata(file).is_ok_and(|about| about.len() > LARGEST as u64) {
        let message = format!("`{name}` is over the limit of {} MiB for a pack", LARGEST >> 20);
        return Err(Failure::new(message, "leave out the files that the game does not use"));
    }
    let unreadable =
        |error| Failure::new(format!("cannot read `{name}`: {error}"), "check that you may open it");
    Ok(Archive::open(&name, fs::read(file).map_err(unreadable)?)?)
}
