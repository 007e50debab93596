//! Reads and writes a game's saves wherever they are kept, and never writes over one that could not be loaded.

use std::io;
use std::sync::Arc;

use crate::diagnostic::{Problem, Severity};
use crate::engine::{MOST_SLOTS, Save, Saves};

/// The named files of one game.
pub trait Store {
    /// The names there are, sorted.
    fn names(&self) -> Vec<String>;

    /// What was last written under this name, if anything was.
    fn read(&self, name: &str) -> io::Result<Option<Vec<u8>>>;

    /// Replaces a file, whole or not at all.
    fn write(&self, name: &str, bytes: &[u8]) -> io::Result<()>;

    /// Moves a file out of the way of the next write, over no other, and tells where it went.
    fn set_aside(&self, name: &str) -> io::Result<String>;

    /// Where a player would look for a file.
    fn place(&self, name: &str) -> String {
        name.to_owned()
    }
}

/// A save that cannot be read counts as a damaged one.
pub fn read_saves(store: &impl Store) -> Saves {
    let slot_of = |name: &str| {
        let slot = name.strip_prefix("save")?.strip_suffix(".json")?;
        let slot = slot.strip_prefix('-').unwrap_or(slot);
        (Save::file_name(slot) == name).then(|| slot.into())
    };
    let read = |name: String| Some((slot_of(&name)?, store.read(&name).unwrap_or(Some(Vec::new()))?.into()));
    store.names().into_iter().filter_map(read).take(MOST_SLOTS).collect()
}

/// What is there now is looked at afresh, since another copy of the game may have written it.
fn write_save(store: &impl Store, name: &str, bytes: &[u8]) -> io::Result<Option<Problem>> {
    let is_ours = store.read(name).is_ok_and(|old| old.is_none_or(|old| Save::parse(&old).is_ok()));
    let kept = (!is_ours).then(|| store.set_aside(name)).transpose()?;
    store.write(name, bytes)?;
    Ok(kept.map(|kept| kept_here(&kept, name)))
}

/// The saves of `store`. A slot that it lacks is copied from the first of the `earlier` stores that has it, so that
/// the game finds it under its present name from now on. The earlier stores are left as they are.
pub fn gather_saves<S: Store>(store: &S, earlier: impl IntoIterator<Item = S>) -> Saves {
    let mut saves = read_saves(store);
    for (slot, bytes) in earlier.into_iter().flat_map(|earlier| read_saves(&earlier)) {
        if !saves.contains_key(&slot) && saves.len() < MOST_SLOTS && !bytes.is_empty() {
            // If this fails, the save is found in the same place next time.
            _ = store.write(&Save::file_name(&slot), &bytes);
            saves.insert(slot, bytes);
        }
    }
    saves
}

/// Carries out each `Notice::Saved` of one game.
#[derive(Default)]
pub struct SaveWriter {
    /// The copies that could not be written yet, with their files' names. Until one is, its file is not replaced.
    waiting: Vec<(String, Arc<[u8]>)>,
}

impl SaveWriter {
    /// Writes a save or a kept copy of one, and gives anything that the player should know of that.
    pub fn write(&mut self, store: &impl Store, slot: &str, bytes: &[u8]) -> io::Result<Option<Problem>> {
        let original = Save::original_slot(slot);
        let name = Save::file_name(original.unwrap_or(slot));
        if original.is_some() {
            self.waiting.push((name.clone(), bytes.into()));
        }
        let mut said = None;
        while let Some(at) = self.waiting.iter().position(|(file, _)| *file == name) {
            said = Some(kept_here(&store.place(&keep_copy(store, &name, &self.waiting[at].1)?), &name));
            self.waiting.remove(at);
        }
        if original.is_some() { Ok(said) } else { Ok(write_save(store, &name, bytes)?.or(said)) }
    }
}

/// Writes a copy over no other, unless these bytes are kept already, and gives its name.
fn keep_copy(store: &impl Store, name: &str, bytes: &[u8]) -> io::Result<String> {
    let mut number = 1;
    loop {
        let kept = format!("{name}~kept-{number}");
        match store.read(&kept) {
            Ok(None) => return store.write(&kept, bytes).map(|()| kept),
            Ok(Some(there)) if there == bytes => return Ok(kept),
            Err(error) if !store.names().contains(&kept) => return Err(error),
            _ => number += 1,
        }
    }
}

fn kept_here(place: &str, name: &str) -> Problem {
    let help = format!("to try it again, rename it to `{name}`");
    Problem::in_file(Severity::Warning, place, "the save that could not be loaded whole is kept here", &help)
}

#[cfg(test)]
mod tests {
    use std::cell::{Cell, RefCell};
    use std::collections::BTreeMap;

    use super::*;

    /// A store with room for only so many files.
    struct Small(RefCell<BTreeMap<String, Vec<u8>>>, Cell<usize>);

    impl Store for Small {
        fn names(&self) -> Vec<String> {
            self.0.borrow().keys().cloned().collect()
        }

        fn read(&self, name: &str) -> io::Result<Option<Vec<u8>>> {
            Ok(self.0.borrow().get(name).cloned())
        }

        fn write(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
            let mut files = self.0.borrow_mut();
            if files.len() >= self.1.get() && !files.contains_key(name) {
                return Err(io::ErrorKind::StorageFull.into());
            }
            files.insert(name.into(), bytes.into());
            Ok(())
        }

        fn set_aside(&self, _: &str) -> io::Result<String> {
            unreachable!("no save here is damaged")
        }
    }

    #[test]
    fn a_save_is_not_replaced_while_there_is_no_room_for_its_copy() {
        let old = &include_bytes!("../../../tests/formats/save-1.json")[..];
        let store = Small(RefCell::new([("save.json".into(), old.into())].into()), Cell::new(1));
        let mut writer = SaveWriter::default();
        assert!(writer.write(&store, &Save::kept_slot("", old), old).is_err());
        assert!(writer.write(&store, "", b"new").is_err());
        assert_eq!(store.0.borrow()["save.json"], old);
        store.1.set(2);
        assert!(writer.write(&store, "", b"new").unwrap().is_some());
        assert_eq!(store.0.borrow().values().collect::<Vec<_>>(), [b"new", old]);
    }
}
