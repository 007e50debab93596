//! Opens packed games: a zip named as a path, or the one that this program carries, with the levels beside it.

use std::path::Path;
use std::sync::Arc;
use std::{fmt, fs, io};

use super::system::{disk, program};
use super::{Failure, Folder, Location};
use crate::source::{Archive, ArchiveError, Files, Layered, fold};

/// The most bytes in a zip file, which is held in memory.
const LARGEST: usize = 1 << 30;

/// The files of a packed game.
#[derive(Clone)]
pub struct Packed {
    pub files: Arc<dyn Files>,
    /// Its first scene. A plain zip names none.
    pub start: Option<String>,
}

impl fmt::Debug for Packed {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Packed").field("start", &self.start).finish_non_exhaustive()
    }
}

impl From<ArchiveError> for Failure {
    fn from(bad: ArchiveError) -> Self {
        Self::new(bad.message, bad.help)
    }
}

fn is_zip(path: &Path) -> bool {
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
    Ok(Folder::of_pack(file, Packed { files: Arc::new(archive), start }))
}

fn read(file: &Path) -> Result<Archive, Failure> {
    let name = file.display().to_string();
    if fs::metadata(file).is_ok_and(|about| about.len() > LARGEST as u64) {
        let message = format!("`{name}` is over the limit of {} MiB for a pack", LARGEST >> 20);
        return Err(Failure::new(message, "leave out the files that the game does not use"));
    }
    let unreadable =
        |error| Failure::new(format!("cannot read `{name}`: {error}"), "check that you may open it");
    Ok(Archive::open(&name, fs::read(file).map_err(unreadable)?)?)
}

/// The game that this program carries, if any. Level packs beside it lie over it in the order of their names,
/// and loose files over those. `on_refusal` hears of each zip that cannot be opened.
pub fn carried_game(on_refusal: fn(&Failure)) -> Result<Option<Location>, Failure> {
    let Ok(path) = std::env::current_exe() else { return Ok(None) };
    let (name, Ok(file)) = (path.display().to_string(), disk::open(&path)) else { return Ok(None) };
    let Some(game) = Archive::appended(&name, &file)? else {
        let damaged =
            || Failure::new(format!("`{name}` is cut short or damaged"), "download or copy it again");
        return if program::is_cut_short(&file).unwrap_or(false) { Err(damaged()) } else { Ok(None) };
    };
    let start = game.start().map(str::to_owned);
    let beside = Folder::new(path.parent().unwrap_or(&path));
    let mut names = beside.list("");
    names.retain(|name| !name.starts_with('.'));
    names.sort();
    let mut files = Layered::new(Arc::new(game));
    for file in names.iter().map(|name| beside.root().join(name)).filter(|file| is_zip(file)) {
        match read(&file) {
            // A whole game is no level pack: it may be another game, or this one as it used to be.
            Ok(pack) if pack.start().is_some() || Levels(pack.clone()).list("").is_empty() => {}
            Ok(pack) => files = files.with(Arc::new(Levels(pack))),
            Err(failure) => on_refusal(&failure),
        }
    }
    let files = Arc::new(files.with(Arc::new(Levels(beside))));
    Ok(Some(Location::whole(Folder::of_pack(&path, Packed { files, start }), &path)))
}

/// Only the folders that levels are made of. The rest of the folder that a game was put in is the player's own.
struct Levels<F>(F);

pub fn is_level_part(path: &str) -> bool {
    path.split_once('/').is_some_and(|(top, _)| matches!(&*fold(top), "scenes" | "scripts" | "assets"))
}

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
