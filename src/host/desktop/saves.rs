//! Finds the folder of a running game's saves, and writes them there.

use std::io;
use std::path::Path;

use super::Location;
use super::storage::Storage;
use super::system::disk;
use crate::diagnostic::{Problem, Severity};
use crate::engine::{Loaded, Loader, Save, Saves};
use crate::host::common::{Store, main_of, read_saves, write_save};
use crate::source::Name;

/// Where a game's saves go, or why it has no such place. It is chosen when the game starts, and never again.
pub struct SaveFolder(pub(super) io::Result<Storage>);

impl SaveFolder {
    /// The folder of the game that begins with this scene.
    pub fn find(location: &Location, first: &Loaded, loader: &Loader) -> Self {
        Self(Storage::for_game(&game_name(location, first, loader)))
    }

    pub fn read(&self) -> Saves {
        self.0.as_ref().map(read_saves).unwrap_or_default()
    }

    /// Writes a save, and gives anything that the player should know of that.
    pub fn write(&self, slot: &str, bytes: &[u8]) -> Option<Problem> {
        let name = Save::file_name(slot);
        let failure = |file: &str, error: &io::Error| {
            let help = "it lasts only until the game is closed; PAPERSTAGE_DATA_DIR chooses another folder";
            Problem::in_file(Severity::Error, file, &format!("cannot write the save: {error}"), help)
        };
        match &self.0 {
            Ok(storage) => write_save(storage, &name, bytes)
                .unwrap_or_else(|error| Some(failure(&storage.path(&name).to_string_lossy(), &error))),
            Err(error) => Some(failure(&name, error)),
        }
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

    fn set_aside(&self, name: &str) -> io::Result<String> {
        Ok(self.set_aside(name)?.to_string_lossy().into_owned())
    }
}

/// A game with no title goes by where its `main` scene is, or by the name of its pack, which may be moved.
fn game_name(location: &Location, first: &Loaded, loader: &Loader) -> String {
    let (main, title) = main_of(&*location.files(), first, loader);
    title.unwrap_or_else(|| {
        let root = location.folder.root();
        if location.folder.packed().is_some() {
            return format!("{} packed", root.file_stem().unwrap_or_default().to_string_lossy());
        }
        let root = disk::real(root).unwrap_or_else(|_| root.to_owned());
        let whole = root.join(Path::new(&main).with_extension(""));
        let folder = root.file_name().unwrap_or_default().to_string_lossy();
        format!("{folder} {:016x}", Name::exact(&whole.to_string_lossy().replace('\\', "/")).0)
    })
}
