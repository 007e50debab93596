//! Walks folders on disk.

use std::path::{Path, PathBuf};

/// Every file in and below a folder, in order: its path from there, with `/`, and its whole path.
pub fn walk(folder: &Path) -> Vec<(String, PathBuf)> {
    let mut entries: Vec<_> = std::fs::read_dir(folder).unwrap().map(Result::unwrap).collect();
    entries.sort_by_key(|entry| entry.file_name());
    let each = |entry: std::fs::DirEntry| {
        let (name, path) = (entry.file_name().into_string().unwrap(), entry.path());
        match path.is_dir() {
            true => walk(&path).into_iter().map(|(rest, path)| (format!("{name}/{rest}"), path)).collect(),
            false => vec![(name, path)],
        }
    };
    entries.into_iter().flat_map(each).collect()
}

/// The same files, each with its bytes.
pub fn contents(folder: &Path) -> impl Iterator<Item = (String, Vec<u8>)> {
    walk(folder).into_iter().map(|(name, path)| (name, std::fs::read(path).unwrap()))
}

/// The whole paths of those with this extension.
pub fn files_under(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let paths = walk(folder).into_iter().map(|(_, path)| path);
    paths.filter(|path| path.extension().is_some_and(|own| own == extension)).collect()
}
