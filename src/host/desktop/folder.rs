//! A game's files on disk.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fmt, fs};

use super::system::disk::{self, Rights};
use crate::source::{ArchiveError, Files};

/// The files of a packed game.
#[derive(Clone)]
pub struct Packed {
    pub files: Arc<dyn Files>,
    /// Its first scene. A plain zip names none.
    pub start: Option<String>,
    /// Says how the names in it were read, if they are not UTF-8.
    pub warning: Option<ArchiveError>,
}

impl fmt::Debug for Packed {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Packed").field("start", &self.start).finish_non_exhaustive()
    }
}

/// A game's folder on disk. Nothing outside it can be read, whether by `..` or by a link.
#[derive(Clone, Debug)]
pub struct Folder {
    root: PathBuf,
    /// What stands in for the disk when the root is a packed game.
    packed: Option<Packed>,
}

impl Folder {
    /// The folder at this path. It is looked up afresh for every read, so it may be replaced as a whole.
    pub fn new(root: impl AsRef<Path>) -> Self {
        let root = root.as_ref();
        Self { root: std::path::absolute(root).unwrap_or_else(|_| root.to_owned()), packed: None }
    }

    /// The packed game in the file at this path, as though that were a folder.
    pub(super) fn of_pack(file: &Path, packed: Packed) -> Self {
        Self { packed: Some(packed), ..Self::new(file) }
    }

    pub(super) fn packed(&self) -> Option<&Packed> {
        self.packed.as_ref()
    }

    pub(crate) fn root(&self) -> &Path {
        &self.root
    }

    /// The name of its `scenes/`, in whatever letter case.
    pub(crate) fn scenes_folder(&self) -> Option<String> {
        self.list("").into_iter().filter(|name| name.eq_ignore_ascii_case("scenes/")).max()
    }

    /// Gives a file new contents in one step, so that a full disk or a crash leaves it as it was.
    pub(crate) fn replace(&self, path: &str, bytes: &[u8]) -> io::Result<()> {
        if self.packed.is_some() {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is in a packed game"));
        }
        let real = self.resolve(path)?;
        let permissions = fs::metadata(&real)?.permissions();
        if permissions.readonly() {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
        }
        disk::write_whole(&real, bytes, Rights::Like(permissions))
    }

    /// Where a path from the root really leads, if that is inside the folder.
    pub(crate) fn resolve(&self, path: &str) -> io::Result<PathBuf> {
        let real = disk::real(&self.root.join(path))?;
        if real.starts_with(disk::real(&self.root)?) {
            Ok(real)
        } else {
            Err(io::Error::new(io::ErrorKind::PermissionDenied, "it leads outside the game's folder"))
        }
    }
}

impl Files for Folder {
    fn read(&self, path: &str, limit: usize) -> io::Result<Vec<u8>> {
        if let Some(packed) = &self.packed {
            return packed.files.read(path, limit);
        }
        let real = self.resolve(path)?;
        // Merely opening a pipe or a device can block for ever.
        let metadata = fs::metadata(&real)?;
        if !metadata.is_file() {
            return Err(io::Error::new(io::ErrorKind::InvalidInput, "it is not a plain file"));
        }
        if metadata.len() > limit as u64 {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        // The file may still be growing.
        let mut bytes = Vec::with_capacity(metadata.len() as usize);
        disk::open(&real)?.take((limit as u64).saturating_add(1)).read_to_end(&mut bytes)?;
        if bytes.len() > limit { Err(io::ErrorKind::FileTooLarge.into()) } else { Ok(bytes) }
    }

    fn list(&self, folder: &str) -> Vec<String> {
        if let Some(packed) = &self.packed {
            return packed.files.list(folder.trim_end_matches('/'));
        }
        let Ok(entries) = self.resolve(folder).and_then(fs::read_dir) else { return Vec::new() };
        entries.flatten().filter_map(|entry| listed_name(&entry)).collect()
    }
}

/// A link to nowhere, such as the lock that Emacs keeps beside an open file, is left out.
fn listed_name(entry: &fs::DirEntry) -> Option<String> {
    let name = entry.file_name().into_string().ok()?;
    let mut kind = entry.file_type().ok()?;
    if kind.is_symlink() {
        kind = fs::metadata(entry.path()).ok()?.file_type();
    }
    Some(if kind.is_dir() { name + "/" } else { name })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A game in `game/`, with a file beside it that it must not see.
    fn game() -> (tempfile::TempDir, Folder) {
        let outer = tempfile::tempdir().unwrap();
        fs::create_dir_all(outer.path().join("game/scenes")).unwrap();
        fs::write(outer.path().join("game/scenes/關卡 1.txt"), "inside").unwrap();
        fs::write(outer.path().join("private.txt"), "outside").unwrap();
        let folder = Folder::new(outer.path().join("game"));
        (outer, folder)
    }

    #[test]
    fn files_are_read_up_to_the_limit() {
        let (_outer, folder) = game();
        assert_eq!(folder.list(""), ["scenes/"]);
        assert_eq!(folder.list("scenes"), ["關卡 1.txt"]);
        assert_eq!(folder.read("scenes/關卡 1.txt", 6).unwrap(), b"inside");
        assert_eq!(folder.read("scenes/關卡 1.txt", 5).unwrap_err().kind(), io::ErrorKind::FileTooLarge);
        assert_eq!(folder.read("scenes/other.txt", 6).unwrap_err().kind(), io::ErrorKind::NotFound);
    }

    #[test]
    fn a_file_is_replaced_whole_unless_it_is_read_only() {
        let ((_outer, folder), path) = (game(), "scenes/關卡 1.txt");
        folder.replace(path, b"new").unwrap();
        let mut permissions = fs::metadata(folder.root().join(path)).unwrap().permissions();
        permissions.set_readonly(true);
        fs::set_permissions(folder.root().join(path), permissions).unwrap();
        assert_eq!(folder.replace(path, b"newer").unwrap_err().to_string(), "it is read-only");
        assert_eq!((folder.read(path, 9).unwrap(), folder.list("scenes").len()), (b"new".to_vec(), 1));
    }

    #[test]
    fn no_path_leaves_the_root() {
        let (outer, folder) = game();
        for path in ["../private.txt", outer.path().join("private.txt").to_str().unwrap()] {
            assert_eq!(folder.read(path, 100).unwrap_err().kind(), io::ErrorKind::PermissionDenied);
        }
        assert!(folder.list("..").is_empty());
    }

    #[cfg(unix)]
    #[test]
    fn links_are_followed_only_within_the_root() {
        let (_outer, folder) = game();
        for (name, target) in [("near", "scenes/關卡 1.txt"), ("far", "../private.txt"), ("up", "..")] {
            std::os::unix::fs::symlink(target, folder.root().join(name)).unwrap();
        }
        assert_eq!(folder.read("near", 100).unwrap(), b"inside");
        for path in ["far", "up/private.txt"] {
            assert_eq!(folder.read(path, 100).unwrap_err().kind(), io::ErrorKind::PermissionDenied);
        }
        assert!(folder.list("up").is_empty());
    }

    #[cfg(unix)]
    #[test]
    fn a_pipe_is_refused_without_waiting_for_a_writer() {
        let (_outer, folder) = game();
        let made = std::process::Command::new("mkfifo").arg(folder.root().join("pipe")).status();
        assert!(made.unwrap().success());
        assert_eq!(folder.read("pipe", 100).unwrap_err().kind(), io::ErrorKind::InvalidInput);
    }
}
