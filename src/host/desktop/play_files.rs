//! Finds `.play` files, and the game and scene that each is for.

use std::io::Read;
use std::path::{Path, PathBuf};

use super::system::disk;
use super::{Failure, Folder, Location, packed};
use crate::diagnostic::{Diagnostic, Problem, Severity};
use crate::engine::PlayFile;
use crate::source::{Files, Found, TEXT_LIMIT, Unreadable, fold, is_litter};

/// Hours of a mouse that never rests are more than a scene may hold.
const LARGEST: usize = 4 * TEXT_LIMIT;

pub fn is_play_file(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("play"))
}

pub fn read_play(path: &Path) -> Result<PlayFile, Failure> {
    let name = disk::shown(path);
    let from_disk = || {
        let mut bytes = Vec::new();
        disk::open(path)?.take(LARGEST as u64 + 1).read_to_end(&mut bytes).map(|_| bytes)
    };
    let bytes = Location::find(path)?
        .read_packed(LARGEST)
        .unwrap_or_else(from_disk)
        .map_err(|error| Failure::new(format!("cannot read `{name}`: {error}"), "name a `.play` file"))?;
    if bytes.len() > LARGEST {
        let message = format!("`{name}` is over the limit of {} MiB for a `.play` file", LARGEST >> 20);
        return Err(Failure::new(message, "cut off its end"));
    }
    Ok(PlayFile::read(&name, bytes))
}

/// The `.play` files of a folder if it is itself called `tests`, else those of its game's `tests`; sorted.
pub fn play_files_in(path: &Path) -> Result<Vec<PathBuf>, Failure> {
    let location = Location::find(path)?;
    let root = location.folder.root();
    let is_tests = |name: &str| name.eq_ignore_ascii_case("tests/");
    let folder = match location.folder.list("").into_iter().filter(|name| is_tests(name)).max() {
        Some(tests) => tests,
        None if root.file_name().is_some_and(|name| name.eq_ignore_ascii_case("tests")) => String::new(),
        None => return Ok(Vec::new()),
    };
    let mut names = location.folder.list(&folder);
    names.retain(|name| {
        !name.starts_with('.') && !is_litter(name) && !name.ends_with('/') && is_play_file(Path::new(name))
    });
    names.sort();
    Ok(names.iter().map(|name| location.shown(&format!("{folder}{name}")).into()).collect())
}

/// A warning for each file that was surely meant as a test, and that [`play_files_in`] does not give.
pub fn stray_tests(path: &Path) -> Result<Vec<Problem>, Failure> {
    /// How many folders are looked through. A link can make a folder hold itself.
    const MOST_FOLDERS: usize = 200;
    let game = Location::find(path)?.folder;
    let mut folders: Vec<(String, bool)> = Vec::new();
    for name in game.list("").into_iter().filter(|name| matches!(&*fold(name), "tests/" | "test/")) {
        folders.push((name.clone(), name.eq_ignore_ascii_case("tests/")));
    }
    if folders.is_empty() && game.root().file_name().is_some_and(|name| name.eq_ignore_ascii_case("tests")) {
        folders.push((String::new(), true));
    }
    let mut strays = Vec::new();
    for _ in 0..MOST_FOLDERS {
        let Some((folder, is_played)) = folders.pop() else { break };
        let names = game.list(&folder);
        // A game that lies among the tests has tests of its own.
        if !is_played && names.iter().any(|name| matches!(&*fold(name), "scenes/" | "tests/")) {
            continue;
        }
        for name in names.iter().filter(|name| !name.starts_with(['.', '~']) && !is_litter(name)) {
            let file = format!("{folder}{name}");
            let (why, help) = if name.ends_with('/') {
                folders.push((file, false));
                continue;
            } else if is_play_file(Path::new(name)) {
                if is_played || !has_expectations(&game, &file) {
                    continue;
                }
                ("it is not in `tests/` itself", "move it there, or name it after `paperstage test`")
            } else if is_misnamed_test(&game, &file) {
                ("its name does not end in `.play`", "rename it; Windows hides the `.txt` that Notepad adds")
            } else {
                continue;
            };
            strays.push(Problem::in_file(
                Severity::Warning,
                &file,
                &format!("`{name}` is not run as a test: {why}"),
                help,
            ));
        }
    }
    strays.sort_by(|one, other| one.file().cmp(other.file()));
    Ok(strays)
}

/// Whether a file is `NAME.play` with an editor's ending added, or a text with a line such as `1s expect …`.
fn is_misnamed_test(game: &Folder, file: &str) -> bool {
    let name = fold(file);
    [".play", ".play.txt", ".play.rtf", ".play.doc", ".play.docx"]
        .iter()
        .any(|ending| name.trim_end_matches([' ', '.']).ends_with(ending))
        || name.ends_with(".txt") && has_expectations(game, file)
}

fn has_expectations(game: &Folder, file: &str) -> bool {
    game.read(file, LARGEST).is_ok_and(|bytes| PlayFile::read(file, bytes).has_expectations())
}

/// Where the scene of the `.play` file at `path` is: in the game that holds the file, else in the current
/// folder. Nothing if its `scene` line is wrong, which is added to its problems.
pub fn locate_scene(play: &mut PlayFile, path: &Path) -> Result<Option<Location>, Failure> {
    let own = root_of(path);
    let here = PathBuf::from(".");
    let is_there = |root: &PathBuf| match play.scene() {
        Some(scene) => find_scene(root, &scene.text).is_ok(),
        None => Location::find(root).is_ok_and(|location| location.scenes().is_ok()),
    };
    let root = [&own, &here].into_iter().find(|root| is_there(root)).unwrap_or(&own);
    locate_scene_in(play, root)
}

/// Where a `.play` file's scene is in the game at `root`. With no `scene` line, that is the game itself.
pub fn locate_scene_in(play: &mut PlayFile, root: &Path) -> Result<Option<Location>, Failure> {
    let Some(scene) = play.scene().cloned() else { return Location::find(root).map(Some) };
    match find_scene(root, &scene.text) {
        Ok(found) => {
            if found.miscased {
                play.add_problem(Diagnostic::miscased(scene.span, &scene.text, &found));
            }
            Location::find(&root.join(&*found.path)).map(Some)
        }
        Err(mut why) => {
            if why.missing {
                why.help = "name the scene from the game's folder, as in `scene scenes/main.txt`".into();
            }
            play.add_problem(Diagnostic::unreadable(scene.span, &scene.text, &why));
            Ok(None)
        }
    }
}

fn find_scene(root: &Path, written: &str) -> Result<Found, Unreadable> {
    let folder = Location::find(root).ok().map(|game| game.folder).filter(|game| game.packed().is_some());
    let folder = folder.unwrap_or_else(|| Folder::new(root));
    crate::host::common::find_scene(&folder, written)
}

/// The pack that a file is in, else the nearest folder round it that holds `scenes`, else the one that holds
/// `tests`, else its own.
fn root_of(path: &Path) -> PathBuf {
    if let Some((pack, _)) = packed::split(path) {
        return pack.to_owned();
    }
    let path = disk::real_to_show(path).unwrap_or_else(|_| path.to_owned());
    let own = path.parent().unwrap_or(&path);
    let has_scenes = |folder: &&Path| Folder::new(folder).scenes_folder().is_some();
    let is_tests = own.file_name().is_some_and(|name| name.eq_ignore_ascii_case("tests"));
    let nearest = own.ancestors().take(3).find(has_scenes);
    nearest.or(own.parent().filter(|_| is_tests)).unwrap_or(own).to_owned()
}
