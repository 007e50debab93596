//! Brings games into the playground and out of it.

use std::collections::BTreeMap;
use std::io;

use serde_json::{Value, json};

use super::requests::Form;
use crate::engine::Loader;
use crate::host::common::{Identity, LICENCES, LICENCES_FILE, PACKED_NAME_FILE, page_files};
use crate::host::web::game::problems_text;
use crate::host::web::imports::send_file;
use crate::host::web::program::{Answer, only_file, refusal};
use crate::source::{Archive, Files};

/// The most that one game may hold. The page and each of its two engines have a copy, and `playground/src/files.ts`
/// has the same limits.
const MOST_BYTES: usize = 64 << 20;
const MOST_FILES: usize = 2000;

pub fn has_file(files: &dyn Files, path: &str) -> bool {
    !files.read(path, 0).is_err_and(|error| error.kind() == io::ErrorKind::NotFound)
}

/// The files that a scene reads, and whether it has no error.
pub fn needs(loader: &Loader, scene: &str) -> Value {
    let loaded = loader.load(scene);
    let found = loaded.reads().files.iter().filter(|(_, fingerprint)| fingerprint.is_some());
    json!({ "paths": Vec::from_iter(found.map(|(path, _)| &**path)), "is_ok": loaded.is_ok() })
}

/// Sends the page each file of a zip, and answers with the first scene if the zip names one.
pub fn unzip(name: &str, bytes: Vec<u8>) -> Answer {
    let archive = Archive::open(name, bytes).map_err(refusal)?;
    for (path, bytes) in read_all(name, &archive)? {
        if path != LICENCES_FILE {
            send_file(&path, &bytes);
        }
    }
    Ok(archive.start().into())
}

fn read_all(name: &str, files: &dyn Files) -> Result<BTreeMap<String, Vec<u8>>, String> {
    let too_large = || {
        format!(
            "`{name}` is over the playground's limit of {} MiB and {MOST_FILES} files\n\
            help: leave out what the game does not use, or work on it with the desktop program",
            MOST_BYTES >> 20
        )
    };
    let (mut all, mut folders, mut bytes_left) = (BTreeMap::new(), vec![String::new()], MOST_BYTES);
    while let Some(folder) = folders.pop() {
        for entry in files.list(folder.trim_end_matches('/')) {
            let path = format!("{folder}{entry}");
            if entry.ends_with('/') {
                folders.push(path);
                continue;
            }
            let bytes = files.read(&path, bytes_left).map_err(|error| match error.kind() {
                io::ErrorKind::FileTooLarge => too_large(),
                _ => format!("cannot read `{path}` in `{name}`: {error}\nhelp: get the zip again"),
            })?;
            bytes_left -= bytes.len();
            all.insert(path, bytes);
            if all.len() > MOST_FILES {
                return Err(too_large());
            }
        }
    }
    Ok(all)
}

/// A game on its way out.
pub struct Export<'a> {
    pub files: &'a dyn Files,
    pub loader: &'a Loader,
    /// What its author calls it.
    pub name: &'a str,
    pub start: &'a str,
}

impl Export<'_> {
    /// Sends the page the zip. Only a page for players needs a first scene with no errors: the other forms are also
    /// how an author takes unfinished work elsewhere.
    pub fn send(&self, form: Form, attached: Vec<Vec<u8>>) -> Result<(), String> {
        let mut files = read_all(self.name, self.files)?;
        let first = self.loader.load(self.start);
        let identity = Identity::of(self.files, &first, self.loader);
        if form != Form::Link {
            files.insert(LICENCES_FILE.to_owned(), LICENCES.into());
            // Its saves would otherwise hang on an address that changes with each upload.
            if identity.names.is_empty() {
                files.insert(PACKED_NAME_FILE.to_owned(), format!("{} packed", self.name).into_bytes());
            }
        }
        let mut zip = Archive::pack(self.name, self.start, files).map_err(refusal)?;
        if form == Form::Page {
            if !first.is_ok() {
                return Err(problems_text(first.problems()));
            }
            let page = page_files(identity.title.as_deref().unwrap_or(self.name), only_file(attached)?, zip);
            let page = page.into_iter().map(|(name, bytes)| (name.to_owned(), bytes)).collect();
            zip = Archive::zip(self.name, &page).map_err(refusal)?;
        }
        send_file(self.name, &zip);
        Ok(())
    }
}
