//! Finds the folder of a running game's saves, and writes them there.

use std::io;
use std::path::Path;
use std::time::Duration;

use super::Location;
use super::storage::Storage;
use super::system::disk;
use crate::diagnostic::{Problem, Severity};
use crate::engine::{KEPT_SLOT, Loaded, Loader, Save, Saves};
use crate::host::common::{Identity, SaveWriter, Store, gather_saves};
use crate::source::Name;

/// Where a game's saves go, or why it has no such place. It is chosen when the game starts, and never again.
pub struct SaveFolder {
    storage: io::Result<Storage>,
    writer: SaveWriter,
    /// Whether it has been said that there is no folder for the kept values.
    has_lost_kept: bool,
}

impl SaveFolder {
    pub fn new(storage: io::Result<Storage>) -> Self {
        Self { storage, writer: SaveWriter::default(), has_lost_kept: false }
    }

    /// The folder of the game that begins with this scene, and its saves.
    pub fn open(location: &Location, first: &Loaded, loader: &Loader) -> (Self, Saves) {
        let names = names_of(location, Identity::of(&*location.files(), first, loader));
        let storage = Storage::for_game(&names[0]);
        let earlier = names[1..].iter().filter_map(|name| Storage::for_game(name).ok());
        let (saves, writer) =
            storage.as_ref().map(|storage| gather_saves(storage, earlier)).unwrap_or_default();
        let mut folder = Self::new(storage);
        folder.writer = writer;
        (folder, saves)
    }

    /// Writes a save, and gives anything that the player should know of that.
    pub fn write(&mut self, slot: &str, bytes: &[u8]) -> Option<Problem> {
        if slot == KEPT_SLOT && self.storage.is_err() && std::mem::replace(&mut self.has_lost_kept, true) {
            return None;
        }
        self.attempt(slot, "write", |writer, storage| writer.write(storage, slot, bytes))
    }

    pub fn erase(&mut self, slot: &str) -> Option<Problem> {
        self.attempt(slot, "erase", |writer, storage| writer.erase(storage, slot))
    }

    /// See [`SaveWriter::write_kept`].
    pub fn write_kept(&mut self, now: Option<Duration>) -> Option<Problem> {
        self.storage.as_ref().ok()?;
        self.attempt(KEPT_SLOT, "write", |writer, storage| writer.write_kept(storage, now))
    }

    fn attempt(
        &mut self,
        slot: &str,
        verb: &str,
        work: impl FnOnce(&mut SaveWriter, &Storage) -> io::Result<Option<Problem>>,
    ) -> Option<Problem> {
        let name = || Save::file_name(Save::original_slot(slot).unwrap_or(slot));
        let failure = |file: &str, error: &io::Error| {
            let what = if slot == KEPT_SLOT { "the kept values" } else { "the save" };
            let help = "it lasts only until the game is closed; PAPERSTAGE_DATA_DIR chooses another folder";
            Problem::in_file(Severity::Error, file, &format!("cannot {verb} {what}: {error}"), help)
        };
        match &self.storage {
            Ok(storage) => work(&mut self.writer, storage)
                .unwrap_or_else(|error| Some(failure(&storage.place(&name()), &error))),
            Err(error) => Some(failure(&name(), error)),
        }
    }
}

/// However a game ends, what it has kept is written.
impl Drop for SaveFolder {
    fn drop(&mut self) {
        self.write_kept(None);
    }
}

impl Store for Storage {
    fn names(&self) -> Vec<String> {
        self.names()
    }

    fn read(&self, name: &str) -> io::Result<Option<Vec<u8>>> {
        self.read(name)
    }

    fn write(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        self.write(name, bytes)
    }

    fn remove(&self, name: &str) -> io::Result<()> {
        self.remove(name)
    }

    fn set_aside(&self, name: &str) -> io::Result<String> {
        Ok(disk::shown(&self.set_aside(name)?))
    }

    fn place(&self, name: &str) -> String {
        disk::shown(&self.path(name))
    }
}

/// The name that a game's saves go under, and then those that they may have gone under before. The last resort is
/// where its `main` scene is, or the name of its pack.
fn names_of(location: &Location, Identity { main, title, mut names }: Identity) -> Vec<String> {
    let root = location.folder.root();
    if location.folder.packed().is_none() {
        let root = disk::real(root).unwrap_or_else(|_| root.to_owned());
        let whole = root.join(Path::new(&main).with_extension(""));
        let folder = root.file_name().unwrap_or_default().to_string_lossy();
        names.push(format!("{folder} {:016x}", Name::exact(&whole.to_string_lossy().replace('\\', "/")).0));
    } else if title.is_none() {
        // Many packs are called `game.zip`, so one with a fixed title never looks there.
        names.push(format!("{} packed", root.file_stem().unwrap_or_default().to_string_lossy()));
    }
    names
}
