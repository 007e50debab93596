//! The packed game of a page, with the level packs that its player has added.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::changing::Changing;
use super::game::problems_text;
use super::program::refusal;
use crate::engine::{Loaded, Loader, Registry};
use crate::host::common::{Identity, Levels};
use crate::source::{Archive, Files, Layered};

pub struct Pack {
    game: Arc<Archive>,
    /// They lie over the game in the order of their names, as they do beside an executable.
    levels: BTreeMap<String, Arc<dyn Files>>,
    /// All of those as one. A running game finds new levels in it when it next enters a scene.
    pub files: Arc<Changing<Layered>>,
    pub loader: Loader,
    /// The first scene.
    pub start: String,
}

impl Pack {
    pub fn open(bytes: Vec<u8>, registry: Registry) -> Result<Self, String> {
        let game = Arc::new(Archive::open("game.zip", bytes).map_err(refusal)?);
        let start = game.start().ok_or("`game.zip` is a plain zip\nhelp: make it with `paperstage pack`")?;
        let files = Arc::new(Changing::new(Layered::new(game.clone())));
        let loader = Loader::new(files.clone(), registry);
        Ok(Self { start: start.to_owned(), game, levels: BTreeMap::new(), files, loader })
    }

    /// The first scene as a player gets it, and the loader for those after it.
    pub fn load(&self) -> (Loader, Loaded) {
        let loader = self.loader.clone().for_players();
        let first = loader.load(&self.start);
        (loader, first)
    }

    /// The names to look for saves under. The last is `place`, the address of the page.
    pub fn names(&self, loader: &Loader, first: &Loaded, place: String) -> Vec<String> {
        let mut names = Identity::of(&*self.files, first, loader).names;
        names.push(place);
        names
    }

    /// A pack with which the game could not start is refused, or the player would have no way to take it out.
    pub fn add_levels(&mut self, name: String, bytes: Vec<u8>) -> Result<(), String> {
        let archive = Archive::open(&name, bytes).map_err(refusal)?;
        if archive.start().is_some() {
            return Err(format!("`{name}` is a whole game\nhelp: a level pack is a plain zip of new files"));
        }
        let added = Levels(archive);
        if added.list("").is_empty() {
            return Err(format!(
                "`{name}` has no levels\nhelp: put them in `scenes/`, `assets/` or `scripts/`"
            ));
        }
        let mut levels = self.levels.clone();
        levels.insert(name, Arc::new(added));
        let layered = levels.values().cloned().fold(Layered::new(self.game.clone()), Layered::with);
        let before = std::mem::replace(&mut *self.files.now(), layered);
        let (_, first) = self.load();
        if !first.is_ok() {
            *self.files.now() = before;
            return Err(problems_text(first.problems()));
        }
        self.levels = levels;
        Ok(())
    }
}
