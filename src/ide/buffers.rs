//! An editor's unsaved texts, laid over a game's files.

use std::collections::BTreeMap;
use std::io;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::source::Files;

pub struct Buffers {
    saved: Arc<dyn Files>,
    open: Mutex<BTreeMap<String, Arc<str>>>,
    /// The folders that have been listed, each with the names that it had at first.
    listed: Mutex<BTreeMap<String, Vec<String>>>,
}

impl Buffers {
    pub fn new(saved: Arc<dyn Files>) -> Self {
        Self { saved, open: Mutex::default(), listed: Mutex::default() }
    }

    pub fn open(&self) -> MutexGuard<'_, BTreeMap<String, Arc<str>>> {
        self.open.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Whether a name has come to or gone from a folder that was listed, since this was last asked.
    pub fn have_names_changed(&self) -> bool {
        let mut have_changed = false;
        for (folder, names) in self.listed().iter_mut() {
            let earlier = std::mem::replace(names, self.names_in(folder));
            have_changed |= earlier != *names;
        }
        have_changed
    }

    fn listed(&self) -> MutexGuard<'_, BTreeMap<String, Vec<String>>> {
        self.listed.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn names_in(&self, folder: &str) -> Vec<String> {
        let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
        let mut names = self.saved.list(folder);
        let open = self.open();
        let inside = open.keys().filter_map(|path| path.strip_prefix(&prefix)?.split_inclusive('/').next());
        names.extend(inside.map(str::to_owned));
        names.sort();
        names.dedup();
        names
    }
}

impl Files for Buffers {
    fn read(&self, path: &str, limit: usize) -> io::Result<Vec<u8>> {
        let text = self.open().get(path).cloned();
        match text {
            Some(text) if text.len() > limit => Err(io::ErrorKind::FileTooLarge.into()),
            // The editor has decoded it already, so the mark overrules any `# encoding:` line.
            Some(text) => Ok(format!("\u{feff}{text}").into_bytes()),
            None => self.saved.read(path, limit),
        }
    }

    fn list(&self, folder: &str) -> Vec<String> {
        let names = self.names_in(folder);
        self.listed().entry(folder.to_owned()).or_insert_with(|| names.clone());
        names
    }
}
