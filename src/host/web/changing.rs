//! Files that the page may change under a running game, as an author changes a folder.

use std::io;
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::source::Files;

#[derive(Default)]
pub struct Changing<F>(Mutex<F>);

impl<F> Changing<F> {
    pub fn new(files: F) -> Self {
        Self(Mutex::new(files))
    }

    pub fn now(&self) -> MutexGuard<'_, F> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<F: Files> Files for Changing<F> {
    fn read(&self, path: &str, limit: usize) -> io::Result<Vec<u8>> {
        self.now().read(path, limit)
    }

    fn list(&self, folder: &str) -> Vec<String> {
        self.now().list(folder)
    }
}
