//! Finds the game and the scene that a path on the command line means.

use std::ffi::OsStr;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use super::system::disk;
use super::{Failure, Folder, packed};
use crate::diagnostic::{Problem, Severity, did_you_mean};
use crate::source::{Files, fold, folder_of, is_litter};
use crate::syntax::is_scene_file;

/// How deep to look for scenes. A link can make a folder hold itself.
const DEEPEST: usize = 8;

/// A game, and the part of it that was asked for.
#[derive(Clone, Debug)]
pub struct Location {
    pub folder: Folder,
    /// From the root: a file, a folder with `/` at its end, or nothing for the root itself.
    inside: String,
    typed: PathBuf,
}

impl Location {
    /// The game that holds a scene file or a folder. Its root is the parent of the nearest `scenes` folder.
    pub fn find(typed: &Path) -> Result<Self, Failure> {
        if let Some((file, inside)) = packed::split(typed) {
            return Self::whole(packed::open(file)?, file).enter(&inside);
        }
        let path = plain(typed).ok_or_else(|| not_found(typed))?;
        let is_folder = path.is_dir();
        let start = if is_folder { &path } else { path.parent().unwrap_or(&path) };
        let is_game = is_folder && Folder::new(start).scenes_folder().is_some();
        let scenes = start.ancestors().find(|folder| !is_game && folder.file_name().is_some_and(is_scenes));
        let root = scenes.and_then(Path::parent).unwrap_or(start);

        let parts = path.strip_prefix(root).into_iter().flatten().map(OsStr::to_str);
        let Some(parts) = parts.collect::<Option<Vec<_>>>() else {
            let message = format!("the name of `{}` is not Unicode", disk::shown(typed));
            return Err(Failure::new(
                message,
                "rename it; an archive may have been unpacked in another encoding",
            ));
        };
        let inside = parts.join("/") + if is_folder && !parts.is_empty() { "/" } else { "" };
        Ok(Self { folder: Folder::new(root), inside, typed: typed.to_owned() })
    }

    pub(super) fn whole(folder: Folder, typed: &Path) -> Self {
        Self { folder, inside: String::new(), typed: typed.to_owned() }
    }

    /// A file or folder of a packed game.
    fn enter(self, inside: &str) -> Result<Self, Failure> {
        if inside.is_empty() {
            return Ok(self);
        }
        let name = inside.rsplit('/').next().unwrap_or_default();
        let names = self.folder.list(folder_of(inside));
        let Some(found) = names.iter().find(|other| other.trim_end_matches('/') == name) else {
            let help = did_you_mean(name, names.iter().map(|name| name.trim_end_matches('/')))
                .unwrap_or_else(|| "name the pack alone to play its first scene".into());
            return Err(Failure::new(format!("`{}` holds no `{inside}`", disk::shown(&self.typed)), help));
        };
        let typed = self.typed.join(inside);
        Ok(Self { inside: format!("{inside}{}", &found[name.len()..]), typed, ..self })
    }

    /// The bytes of the file that was named, if it is in a packed game.
    pub(super) fn read_packed(&self, limit: usize) -> Option<std::io::Result<Vec<u8>>> {
        self.folder.packed().map(|_| self.folder.read(&self.inside, limit))
    }

    /// Whether the game is in a pack or an executable.
    pub fn is_packed(&self) -> bool {
        self.folder.packed().is_some()
    }

    /// What an author should know of the zip that holds the game.
    pub fn pack_warning(&self) -> Option<Problem> {
        let warning = self.folder.packed()?.warning.as_ref()?;
        let name = self.folder.root().file_name()?.to_string_lossy();
        Some(Problem::in_file(Severity::Warning, &name, &warning.message, &warning.help))
    }

    pub fn files(&self) -> Arc<dyn Files> {
        Arc::new(self.folder.clone())
    }

    /// The scene to play, from the root: the file that was named, else `main`, else the only one.
    pub fn scene(&self) -> Result<String, Failure> {
        let start = self.folder.packed().and_then(|packed| packed.start.clone());
        if let Some(start) = start.filter(|_| self.inside.is_empty()) {
            return Ok(start);
        }
        let mut scenes = self.scenes()?;
        let home = self.home();
        let is_main =
            |scene: &String| fold(scene.rsplit_once('.').unwrap_or_default().0) == fold(&home) + "main";
        let has_main = scenes.iter().any(is_main);
        if has_main {
            scenes.retain(is_main);
        }
        if let [scene] = &scenes[..] {
            return Ok(scene.clone());
        }
        let shown: Vec<String> =
            scenes.iter().take(6).map(|scene| format!("`{}`", self.shown(scene))).collect();
        let shown = shown.join(", ") + if scenes.len() > shown.len() { ", …" } else { "" };
        let problem = if has_main { "more than one" } else { "no" };
        Err(Failure::new(
            format!("`{}` has {problem} `main` scene to start with", disk::shown(&self.typed)),
            format!("keep one `{home}main.txt`, or name the scene that you mean: {shown}"),
        ))
    }

    /// The file that was named, or every scene in the folder, from the root and sorted.
    pub fn scenes(&self) -> Result<Vec<String>, Failure> {
        if !self.is_folder() {
            return Ok(vec![self.inside.clone()]);
        }
        let home = self.home();
        let mut found = Vec::new();
        // Without a `scenes` folder, a file further down would be a game of its own.
        self.collect(&home, if home.is_empty() { 0 } else { DEEPEST }, &mut found);
        if found.is_empty() {
            return Err(Failure::new(
                format!("there is no scene in `{}`", disk::shown(&self.typed)),
                "name a scene file, or a game's folder: one that holds `scenes/main.txt`",
            ));
        }
        found.sort();
        Ok(found)
    }

    /// A scene, and then all the others of its game.
    pub fn scenes_from(&self, first: &str) -> Vec<String> {
        let all = Self::whole(self.folder.clone(), &self.typed).scenes().unwrap_or_default();
        [first.to_owned()].into_iter().chain(all.into_iter().filter(|scene| scene != first)).collect()
    }

    pub fn is_folder(&self) -> bool {
        self.inside.is_empty() || self.inside.ends_with('/')
    }

    /// A path from the root, as it would be typed in the current folder.
    pub fn shown(&self, path: &str) -> String {
        let whole = self.folder.root().join(path);
        let here = std::env::current_dir().unwrap_or_default();
        disk::shown(whole.strip_prefix(&here).unwrap_or(&whole))
    }

    /// The folder in which to look for scenes.
    fn home(&self) -> String {
        match folder_of(&self.inside) {
            "" => self.folder.scenes_folder().unwrap_or_default(),
            folder => format!("{folder}/"),
        }
    }

    fn collect(&self, folder: &str, depth: usize, found: &mut Vec<String>) {
        for name in self.folder.list(folder).iter().filter(|name| !name.starts_with('.') && !is_litter(name))
        {
            let path = format!("{folder}{name}");
            if is_scene_file(name) {
                found.push(path);
            } else if name.ends_with('/') && depth > 0 && !self.is_link(&path) {
                self.collect(&path, depth - 1, found);
            }
        }
    }

    fn is_link(&self, folder: &str) -> bool {
        self.folder.root().join(folder.trim_end_matches('/')).is_symlink()
    }
}

fn is_scenes(name: &OsStr) -> bool {
    name.eq_ignore_ascii_case("scenes")
}

/// The absolute path of something that exists, with no `..` in it. Links are kept where possible: a scene
/// that is a link belongs to the game that holds the link.
fn plain(typed: &Path) -> Option<PathBuf> {
    let path = std::path::absolute(typed).ok().filter(|path| path.exists())?;
    let parts: Vec<Component<'_>> = path.components().collect();
    let Some(last) = parts.iter().rposition(|part| *part == Component::ParentDir) else { return Some(path) };
    let mut plain = disk::real_to_show(&parts[..=last].iter().collect::<PathBuf>()).ok()?;
    plain.extend(&parts[last + 1..]);
    Some(plain)
}

fn not_found(typed: &Path) -> Failure {
    let folder = typed.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let mut names = Folder::new(folder).list("");
    names.sort();
    let name = typed.file_name().unwrap_or_default().to_string_lossy();
    // Windows hides the ending that Notepad adds, so `main.txt` may really be `main.txt.txt`.
    let longer = names.iter().find(|other| other.rsplit_once('.').is_some_and(|(stem, _)| stem == name));
    // Tab in PowerShell ends a folder with `\`, which escapes the quote that it puts round a name with a space.
    let is_misquoted = typed.as_os_str().as_encoded_bytes().contains(&b'"');
    let help = is_misquoted
        .then(|| "leave out the `\\` before the closing quote".to_owned())
        .or_else(|| longer.map(|name| format!("did you mean `{name}`?")))
        .or_else(|| did_you_mean(&name, names.iter().map(|name| name.trim_end_matches('/'))))
        .unwrap_or_else(|| {
            "name a scene file or a game's folder; `paperstage --help` lists the commands".into()
        });
    Failure::new(format!("cannot find `{}`", disk::shown(typed)), help)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Makes `files`, and gives the root and the scene that `typed` means, or the error's words.
    fn locate(files: &[&str], typed: &str) -> String {
        let base = tempfile::tempdir().unwrap();
        let base = disk::real_to_show(base.path()).unwrap();
        for file in files {
            std::fs::create_dir_all(base.join(file).parent().unwrap()).unwrap();
            std::fs::write(base.join(file), "").unwrap();
        }
        match Location::find(&base.join(typed)).and_then(|found| Ok((found.scene()?, found))) {
            Ok((scene, found)) => {
                format!("{} {scene}", found.folder.root().strip_prefix(&base).unwrap().display())
            }
            Err(failure) => format!("{}; {}", failure.message, failure.help),
        }
    }

    #[test]
    fn the_root_is_the_parent_of_the_nearest_scenes_folder() {
        let game = ["g/scenes/Main.TOML", "g/scenes/caves/a.txt", "g/scenes/.hidden.txt", "loose/b.txt"];
        assert_eq!(locate(&game, "g"), "g scenes/Main.TOML");
        assert_eq!(locate(&game, "g/scenes"), "g scenes/Main.TOML");
        assert_eq!(locate(&game, "g/scenes/caves/a.txt"), "g scenes/caves/a.txt");
        assert_eq!(locate(&game, "g/scenes/caves/"), "g scenes/caves/a.txt");
        assert_eq!(locate(&game, "g/scenes/../../loose/b.txt"), "loose b.txt");
        assert_eq!(locate(&game, "loose"), "loose b.txt");
        assert_eq!(
            locate(&["scenes/g/scenes/main.txt"], "scenes/g"),
            format!("{} scenes/main.txt", Path::new("scenes/g").display())
        );
    }

    #[test]
    fn a_path_that_means_no_one_scene_says_why() {
        for (files, typed, words) in [
            (&["g/scenes/a.txt", "g/scenes/b.txt"][..], "g", "no `main` scene"),
            (&["g/scenes/main.txt", "g/scenes/main.ron"], "g", "more than one `main`"),
            (&["g/hero.png"], "g", "there is no scene"),
            (&["main.txt.txt"], "main.txt", "did you mean `main.txt.txt`?"),
            (&["my game/main.txt"], "my game\" --seed 1", "before the closing quote"),
            (&["level.txt"], "levle.txt", "did you mean `level.txt`?"),
        ] {
            let outcome = locate(files, typed);
            assert!(outcome.contains(words), "{outcome}");
        }
    }
}
