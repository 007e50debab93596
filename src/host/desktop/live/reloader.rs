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
    scenes: Vec<Arc<Scene>>,
}

impl SceneReloader {
    pub fn new(loader: Loader, address: Arc<Mutex<Address>>, first: &Loaded) -> Self {
        Self { loader, address, analysis: None, scenes: first.scene().into_iter().cloned().collect() }
    }
}

impl Reloader<Loaded> for SceneReloader {
    fn load(&mut self, scene: &str) -> Loaded {
        // Saves may follow one another without a pause.
        if self.analysis.is_some() {
            self.tidy();
        }
        let address = self.address.lock().unwrap_or_else(PoisonError::into_inner).clone();
        let (analysis, reads) = self.loader.analyse_at(&Address { path: scene.into(), ..address });
        self.scenes.extend(analysis.scene.clone());
        Loaded::new(self.analysis.insert(analysis), reads)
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
