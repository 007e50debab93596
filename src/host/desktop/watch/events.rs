//! Asks the system for events about a game's folders, and tells those that matter from the rest.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::Sender;

use notify::event::{AccessKind, ModifyKind};
use notify::{Config, Event, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

use super::Message;
use crate::host::desktop::Folder;
use crate::host::desktop::system::disk;
use crate::source::{Reads, fold_file};

/// One watch covers the whole game on Windows, where a watch further in would stop the folders above it from
/// being renamed, and on macOS, which allows few. Elsewhere it would take a walk through every folder.
const ONE_WATCH: bool = cfg!(any(windows, target_os = "macos"));

/// The folder above the game tells when the game's own is replaced. macOS tells that unasked, and there a watch
/// on the folder above would hear of everything below it, which may be all the user's files.
const WATCH_ABOVE: bool = !cfg!(target_os = "macos");

/// Only Linux says when a writer closes its file.
const REPORTS_CLOSE: bool = cfg!(target_os = "linux");

/// Watches folders, never files: a watch on a file is lost when an editor replaces it.
pub struct Events {
    folder: Folder,
    system: Option<RecommendedWatcher>,
    watched: BTreeSet<PathBuf>,
    /// Whether a folder was made, moved or removed, so that a watch may be on the wrong one.
    stale: bool,
    /// Whether the system turned a watch down, as it does past its limit.
    refused: bool,
    /// The files that matter, the folders that lead to them, and those whose names matter; all by [`key`].
    files: BTreeSet<String>,
    folders: BTreeSet<String>,
    listed: BTreeSet<String>,
    /// Files that were written to and not yet closed.
    open: BTreeSet<String>,
}

impl Events {
    /// Without a sender, no events are asked for.
    pub fn new(folder: Folder, sender: Option<Sender<Message>>) -> Self {
        let config = Config::default().with_event_kinds(EventKindMask::CORE | EventKindMask::ACCESS_CLOSE);
        let system = sender.and_then(|sender| {
            RecommendedWatcher::new(move |event| drop(sender.send(Message::Event(event))), config).ok()
        });
        let [files, folders, listed, open] = Default::default();
        Self {
            folder,
            system,
            watched: BTreeSet::new(),
            stale: false,
            refused: false,
            files,
            folders,
            listed,
            open,
        }
    }

    /// Whether events can be counted on.
    pub fn are_reliable(&self) -> bool {
        self.system.is_some() && !self.refused
    }

    pub fn is_being_written(&self) -> bool {
        !self.open.is_empty()
    }

    /// From now on, listens for what these reads name.
    pub fn follow(&mut self, reads: &Reads) {
        let root = self.real_root();
        // A link matters both where it stands and where it leads.
        let both = |path: &str| [root.join(path)].into_iter().chain(self.folder.resolve(path));
        let files: Vec<PathBuf> = reads.files.keys().flat_map(|path| both(path)).collect();
        let listed: Vec<PathBuf> = reads.folders.keys().flat_map(|path| both(path)).collect();
        let homes = files.iter().filter_map(|file| file.parent()).chain(listed.iter().map(PathBuf::as_path));
        let mut folders: BTreeSet<&Path> =
            homes.flat_map(Path::ancestors).filter(|folder| folder.starts_with(&root)).collect();

        self.files = files.iter().map(|path| key(path)).collect();
        self.listed = listed.iter().map(|path| key(path)).collect();
        self.folders = folders.iter().map(|path| key(path)).collect();
        self.open.clear();
        folders.retain(|folder| !ONE_WATCH || *folder == root);
        folders.extend(root.parent().filter(|_| WATCH_ABOVE));
        self.watch(folders.into_iter().filter_map(|folder| disk::real(folder).ok()).collect(), &root);
    }

    /// Takes note of an event, and says whether it may be part of a save.
    pub fn matters(&mut self, event: &notify::Result<Event>) -> bool {
        let Some(event) = event.as_ref().ok().filter(|event| !event.need_rescan()) else {
            self.stale = true;
            return true;
        };
        let is_write = matches!(event.kind, EventKind::Modify(ModifyKind::Data(_)));
        let is_naming = matches!(
            event.kind,
            EventKind::Create(_) | EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_))
        );
        let mut matters = false;
        for path in &event.paths {
            let name = key(path);
            let is_folder = is_naming && self.folders.contains(&name);
            let is_listed =
                is_naming && path.parent().is_some_and(|parent| self.listed.contains(&key(parent)));
            let is_file = self.files.contains(&name);
            self.stale |= is_folder;
            matters |= is_folder || is_listed || is_file;
            if is_file && is_write && REPORTS_CLOSE {
                self.open.insert(name);
            } else if is_naming || matches!(event.kind, EventKind::Access(AccessKind::Close(_))) {
                self.open.remove(&name);
            }
        }
        matters
    }

    /// The root as events name it, even while it is missing.
    fn real_root(&self) -> PathBuf {
        let root = self.folder.root();
        let by_parent = || Some(disk::real(root.parent()?).ok()?.join(root.file_name()?));
        disk::real(root).ok().or_else(by_parent).unwrap_or_else(|| root.to_owned())
    }

    fn watch(&mut self, wanted: BTreeSet<PathBuf>, root: &Path) {
        let Some(system) = &mut self.system else { return };
        let stale = std::mem::take(&mut self.stale);
        for folder in self.watched.extract_if(.., |folder| stale || !wanted.contains(folder)) {
            // The watch is gone already if its folder is.
            let _ = system.unwatch(&folder);
        }
        self.refused = false;
        for folder in wanted {
            let whole = ONE_WATCH && folder == root;
            let mode = if whole { RecursiveMode::Recursive } else { RecursiveMode::NonRecursive };
            if self.watched.contains(&folder) || system.watch(&folder, mode).is_ok() {
                self.watched.insert(folder);
            } else {
                self.refused |= folder.starts_with(root);
            }
        }
    }
}

/// A path as authors mean it: a file that was missed may turn up in another letter case.
fn key(path: &Path) -> String {
    fold_file(&path.components().collect::<PathBuf>().to_string_lossy())
}
