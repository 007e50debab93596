//! A game's saves in the browser's `localStorage`, each replaced whole or not at all.
//!
//! The other half is `page/storage.js`. It holds on to a write that the browser refuses, or that would replace what
//! another tab has saved, and tells the player. So here every write succeeds, and is read back.

use std::io;

use serde::de::DeserializeOwned;

use super::imports::say;
use super::messages::ToPage;
use crate::host::common::Store;
use crate::source::fold;

/// The keys of one game. All the games of a site share its storage.
pub struct Storage {
    prefix: String,
}

impl Storage {
    pub fn for_game(name: &str) -> Self {
        Self { prefix: format!("paperstage/{}/", fold(name).replace('%', "%25").replace('/', "%2f")) }
    }

    /// What the keys of this game begin with.
    pub fn prefix(&self) -> &str {
        &self.prefix
    }

    fn key(&self, name: &str) -> String {
        format!("{}{name}", self.prefix)
    }
}

fn ask<T: DeserializeOwned>(question: &ToPage<'_>) -> io::Result<T> {
    serde_json::from_slice::<Result<T, String>>(&say(question))?.map_err(io::Error::other)
}

impl Store for Storage {
    fn names(&self) -> Vec<String> {
        let keys: Vec<String> = ask(&ToPage::Keys).unwrap_or_default();
        let mut names: Vec<_> =
            keys.iter().filter_map(|key| Some(key.strip_prefix(&self.prefix)?.into())).collect();
        names.sort();
        names
    }

    fn read(&self, name: &str) -> io::Result<Option<Vec<u8>>> {
        Ok(ask::<Option<String>>(&ToPage::Read { key: &self.key(name) })?.map(String::into_bytes))
    }

    fn write(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        ask(&ToPage::Write { key: &self.key(name), text: &String::from_utf8_lossy(bytes) })
    }

    fn remove(&self, name: &str) -> io::Result<()> {
        ask(&ToPage::Remove { key: &self.key(name) })
    }

    /// The original stays until it is written over, so a full storage loses neither.
    fn set_aside(&self, name: &str) -> io::Result<String> {
        let (bytes, mut number) = (self.read(name)?.unwrap_or_default(), 1);
        loop {
            let kept = format!("{name}~kept-{number}");
            if self.read(&kept)?.is_none_or(|there| there == bytes) {
                return self.write(&kept, &bytes).map(|()| self.key(&kept));
            }
            number += 1;
        }
    }
}
