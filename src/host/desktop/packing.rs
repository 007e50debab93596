//! Chooses the files that go into a packed game.

use std::collections::BTreeSet;
use std::io;

use super::{Failure, Folder, Location};
use crate::engine::Loader;
use crate::host::common::{LICENCES, LICENCES_FILE, is_level_part};
use crate::source::{Files, fold, is_litter};
use crate::syntax::is_scene_file;

/// What a game can read, besides scenes. A script may work out any such file's name while it runs.
const ENDINGS: &str = "png jpg jpeg gif bmp webp ase aseprite wav ogg mp3 ttf otf ttc fnt \
    map tmx tmj tsx tsj tx tj ldtk ldtkl json xml atlas rhai";

/// As many bytes and folders, one inside another, as a pack can hold.
const MOST_BYTES: usize = 1 << 30;
const DEEPEST: usize = 63;

/// Each path and its bytes, for the whole game that `game` is the root of.
pub fn files_to_pack(game: &Location, loader: &Loader) -> Result<Vec<(String, Vec<u8>)>, Failure> {
    let mut paths = BTreeSet::new();
    collect(&game.folder, "", &mut paths);
    // What a scene names outright goes in, wherever it is and whatever it is called.
    let mut waiting = game.scenes()?;
    let mut scenes: BTreeSet<String> = waiting.iter().cloned().collect();
    while let Some(scene) = waiting.pop() {
        let loaded = loader.load(&scene);
        let listed = loaded.listed_levels().map(|level| level.to_string());
        waiting.extend(listed.filter(|level| scenes.insert(level.clone())));
        let read = loaded.reads().files.iter().filter(|(_, fingerprint)| fingerprint.is_some());
        paths.extend(read.map(|(path, _)| path.to_string()));
    }
    let (mut files, mut bytes_left) = (vec![(LICENCES_FILE.to_owned(), LICENCES.into())], MOST_BYTES);
    for path in paths {
        let bytes = game.folder.read(&path, bytes_left).map_err(|error| {
            let why = match error.kind() {
                io::ErrorKind::FileTooLarge => format!("with it the game is over {} MiB", MOST_BYTES >> 20),
                _ => error.to_string(),
            };
            let help = "keep in the game's folder only the plain files that it needs";
            Failure::new(format!("cannot pack `{}`: {why}", game.shown(&path)), help)
        })?;
        bytes_left -= bytes.len();
        files.push((path, bytes));
    }
    Ok(files)
}

fn collect(root: &Folder, folder: &str, paths: &mut BTreeSet<String>) {
    for name in root.list(folder).iter().filter(|name| !name.starts_with(['.', '~']) && !is_litter(name)) {
        let path = format!("{folder}{name}");
        if !name.ends_with('/') {
            paths.extend(is_wanted(&path).then_some(path));
        } else if may_hold_files(root, &path) {
            collect(root, &path, paths);
        }
    }
}

fn may_hold_files(root: &Folder, folder: &str) -> bool {
    let folded = fold(folder);
    // Without a `scenes` folder, the game may be a file among unrelated things.
    let is_own = is_level_part(folder) || folded.starts_with("tests/") || root.scenes_folder().is_some();
    // A link to a folder round it would never end.
    let goes_round = || match (root.resolve(folder), root.resolve(parent(folder))) {
        (Ok(inner), Ok(outer)) => outer.starts_with(inner),
        _ => false,
    };
    is_own
        && !matches!(&*folded, "target/" | "node_modules/")
        && folder.matches('/').count() <= DEEPEST
        && !goes_round()
}

fn parent(folder: &str) -> &str {
    crate::source::folder_of(folder.trim_end_matches('/'))
}

fn is_wanted(path: &str) -> bool {
    let path = fold(path);
    let ending = path.rsplit_once('.').unwrap_or_default().1;
    if path.starts_with("tests/") {
        // Not the pictures that failed tests leave.
        return ending == "play" || is_scene_file(&path);
    }
    path != "paperstage.json" && (is_scene_file(&path) || ENDINGS.split(' ').any(|known| known == ending))
}
