//! The one way in which the engine reaches a game's files.

use std::collections::BTreeMap;
use std::io;

/// A game's folder, wherever it is kept: on disk, in an archive, in memory.
///
/// Paths start at the game's root, use `/`, and never hold `.` or `..`. Keeping a stranger's game from
/// following a link out of its folder is up to the implementation. `examples/window.rs` has one for a disk.
pub trait Files: Send + Sync {
    /// The bytes of the file with exactly this path.
    ///
    /// One that does not exist gives [`io::ErrorKind::NotFound`].
    /// A file longer than `limit` bytes is not read, and gives [`io::ErrorKind::FileTooLarge`].
    fn read(&self, path: &str, limit: usize) -> io::Result<Vec<u8>>;

    /// The names in a folder, in any order; those of folders end in `/`. The root is `""`.
    /// A folder that does not exist is empty.
    fn list(&self, folder: &str) -> Vec<String>;
}

/// Files held in memory.
#[derive(Clone, Debug, Default)]
pub struct MemoryFiles(BTreeMap<String, Vec<u8>>);

impl MemoryFiles {
    /// No files.
    pub fn new() -> Self {
        Self::default()
    }

    /// These files with one added or replaced.
    #[must_use]
    pub fn with(mut self, path: &str, contents: impl Into<Vec<u8>>) -> Self {
        self.0.insert(path.to_owned(), contents.into());
        self
    }
}

impl Files for MemoryFiles {
    fn read(&self, path: &str, limit: usize) -> io::Result<Vec<u8>> {
        match self.0.get(path) {
            Some(bytes) if bytes.len() > limit => Err(io::ErrorKind::FileTooLarge.into()),
            Some(bytes) => Ok(bytes.clone()),
            None => Err(io::ErrorKind::NotFound.into()),
        }
    }

    fn list(&self, folder: &str) -> Vec<String> {
        let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
        let inside = self.0.keys().filter_map(|path| path.strip_prefix(&prefix));
        let mut names: Vec<String> =
            inside.filter_map(|rest| rest.split_inclusive('/').next()).map(str::to_owned).collect();
        names.dedup();
        names
    }
}
