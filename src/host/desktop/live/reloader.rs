//! Loads a running game's scene on the watcher's thread, and frees there what the game has done with.
//!
//! A large scene is many small pieces of memory, and to free them takes about as long as a frame. So this keeps a
//! share of every scene that it has loaded. When the game and its history let go of one, they only lower a count, and
//! the scene is freed here, once no save is waiting. The same goes for what a load has built on its way to the scene.

use std::sync::{Arc, Mutex, PoisonError};

use crate::engine::{Address, Loaded, Loader};
use crate::host::desktop::watch::{Load, Reloader};
use crate::scene::{Analysis, Scene};
use crate::source::Reads;

pub struct SceneReloader {
    loader: Loader,
    /// The game changes it as it goes from scene to scene.
    address: Arc<Mutex<Address>>,
    /// That of the last load.
    analysis: Option<Analysis>,
    /// The last whole load, and what it was of.
    last: (Address, Loaded),
    scenes: Vec<Arc<Scene>>,
}

impl SceneReloader {
    pub fn new(loader: Loader, address: Arc<Mutex<Address>>, first: &Loaded) -> Self {
        let last = (address.lock().unwrap_or_else(PoisonError::into_inner).clone(), first.clone());
        Self { loader, address, analysis: None, last, scenes: first.scene().into_iter().cloned().collect() }
    }

    fn address_of(&self, scene: &str) -> Address {
        Address { path: scene.into(), ..self.address.lock().unwrap_or_else(PoisonError::into_inner).clone() }
    }
}

impl Reloader<Loaded> for SceneReloader {
    fn load(&mut self, scene: &str) -> Loaded {
        // Saves may follow one another without a pause.
        if self.analysis.is_some() {
            self.tidy();
        }
        let address = self.address_of(scene);
        let (analysis, reads) = self.loader.analyse_at(&address);
        self.scenes.extend(analysis.scene.clone());
        self.last = (address, Loaded::new(self.analysis.insert(analysis), reads));
        self.last.1.clone()
    }

    fn preview(&mut self, scene: &str) -> Option<Loaded> {
        let (address, last) = &self.last;
        if *address != self.address_of(scene) {
            return None;
        }
        let preview = self.loader.preview(last)?;
        self.scenes.extend(preview.scene().cloned());
        Some(preview)
    }

    fn tidy(&mut self) {
        self.analysis = None;
        self.scenes.retain(|scene| Arc::strong_count(scene) > 1);
    }
}

impl Load for Loaded {
    fn reads(&self) -> &Reads {
        self.reads()
    }

    fn is_ok(&self) -> bool {
        self.is_ok()
    }
}
