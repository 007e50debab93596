//! One game's files laid over another's, as a level pack lies over the game it adds to.

use std::collections::BTreeMap;
use std::io;
use std::sync::Arc;

use super::{Files, fold_file};

/// Several sets of files seen as one. An upper file replaces a lower one of the same path,
/// whatever the letter case, and keeps the lower one's spelling, which the game uses.
#[derive(Clone)]
pub struct Layered(Vec<Arc<dyn Files>>);

impl Layered {
    pub fn new(base: Arc<dyn Files>) -> Self {
        Self(vec![base])
    }

    /// These files with `upper` on top.
    #[must_use]
    pub fn with(mut self, upper: Arc<dyn Files>) -> Self {
        self.0.push(upper);
        self
    }
}

impl Files for Layered {
    fn read(&self, path: &str, limit: usize) -> io::Result<Vec<u8>> {
        let from = |layer: &Arc<dyn Files>| match layer.read(path, limit) {
            // Going through a layer's lists costs as much as it has files, so that comes second.
            Err(error) if error.kind() != io::ErrorKind::FileTooLarge => {
                Some(layer.read(&spelling(&**layer, path)?, limit))
            }
            exact => Some(exact),
        };
        self.0.iter().rev().find_map(from).unwrap_or_else(|| Err(io::ErrorKind::NotFound.into()))
    }

    fn list(&self, folder: &str) -> Vec<String> {
        let folder = if folder.is_empty() { String::new() } else { format!("{folder}/") };
        let mut names: BTreeMap<String, Vec<String>> = BTreeMap::new();
        for layer in &self.0 {
            let Some(folder) = spelling(&**layer, &folder) else { continue };
            let mut own = layer.list(folder.trim_end_matches('/'));
            own.retain(|name| !names.contains_key(&fold_file(name)));
            for name in own {
                names.entry(fold_file(&name)).or_default().push(name);
            }
        }
        names.into_values().flatten().collect()
    }
}

/// How one layer spells a path, if it has it.
fn spelling(layer: &dyn Files, path: &str) -> Option<String> {
    let mut found = String::new();
    for part in path.split_inclusive('/') {
        let folded = fold_file(part);
        let alike =
            layer.list(found.trim_end_matches('/')).into_iter().filter(|name| fold_file(name) == folded);
        found.push_str(&alike.min_by_key(|name| (name != part, name.clone()))?);
    }
    Some(found)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::MemoryFiles;

    fn game_with(upper: MemoryFiles) -> Layered {
        let game = MemoryFiles::new().with("scenes/main.txt", "main").with("scenes/one.txt", "old");
        Layered::new(Arc::new(game)).with(Arc::new(upper))
    }

    #[test]
    fn upper_files_add_and_replace_whatever_their_letter_case() {
        for replacing in ["scenes/one.txt", "Scenes/ONE.txt"] {
            let added = replacing.replace("one", "two").replace("ONE", "two");
            let files = game_with(MemoryFiles::new().with(replacing, "new").with(&added, "added"));
            assert_eq!(files.list(""), ["scenes/"]);
            assert_eq!(files.list("scenes"), ["main.txt", "one.txt", "two.txt"]);
            for (path, text) in [("main", "main"), ("one", "new"), ("two", "added")] {
                assert_eq!(files.read(&format!("scenes/{path}.txt"), 99).unwrap(), text.as_bytes());
            }
            assert_eq!(files.read("scenes/three.txt", 99).unwrap_err().kind(), io::ErrorKind::NotFound);
        }
    }

    #[test]
    fn an_unreadable_upper_file_is_not_hidden_by_a_lower_one() {
        let files = game_with(MemoryFiles::new().with("scenes/one.txt", "far too long"));
        assert_eq!(files.read("scenes/one.txt", 5).unwrap_err().kind(), io::ErrorKind::FileTooLarge);
    }
}
