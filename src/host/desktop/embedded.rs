//! Opens the game that `pack --exe` has appended to this program or put in its `.app`, with the levels that lie beside it.

use std::path::Path;
use std::sync::Arc;

use super::folder::{Folder, Packed};
use super::packed::{is_zip, read};
use super::system::{disk, program};
use super::{Failure, Location, app_bundle};
use crate::host::common::Levels;
use crate::source::{Archive, Files, Layered};

/// The game inside this program, if any. Level packs beside it lie over it in the order of their names,
/// and loose files over those. `on_refusal` hears of each zip that cannot be opened.
pub fn embedded_game(on_refusal: fn(&Failure)) -> Result<Option<Location>, Failure> {
    let Ok(program) = std::env::current_exe() else { return Ok(None) };
    // Levels lie beside an application, since a file added inside it would break its signature.
    let (game, path) = match app_bundle::around(&program) {
        Some(application) => (Some(read(&application.join(app_bundle::PACK))?), application),
        None => (appended_game(&program)?, program),
    };
    let Some(game) = game else { return Ok(None) };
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
    Ok(Some(Location::whole(Folder::of_pack(&path, Packed { files, start, warning: None }), &path)))
}

fn appended_game(path: &Path) -> Result<Option<Archive>, Failure> {
    let (name, Ok(file)) = (disk::shown(path), disk::open(path)) else { return Ok(None) };
    let game = Archive::appended(&name, &file)?;
    if game.is_none() && program::is_cut_short(&file).unwrap_or(false) {
        return Err(Failure::new(format!("`{name}` is cut short or damaged"), "download or copy it again"));
    }
    Ok(game)
}
