//! Reads and writes a game's saves wherever they are kept, and never writes over one that could not be loaded.

use std::collections::BTreeSet;
use std::io;
use std::sync::Arc;
use std::time::Duration;

use crate::diagnostic::{Problem, Severity};
use crate::engine::{KEPT_SLOT, MOST_SLOTS, Save, Saves};

/// The least time between two writes of the kept file, which a slider changes in every tick.
const KEPT_INTERVAL: Duration = Duration::from_millis(500);

/// The named files of one game.
pub trait Store {
    /// The names there are, sorted.
    fn names(&self) -> Vec<String>;

    /// What was last written under this name, if anything was.
    fn read(&self, name: &str) -> io::Result<Option<Vec<u8>>>;

    /// Replaces a file, whole or not at all.
    fn write(&self, name: &str, bytes: &[u8]) -> io::Result<()>;

    /// Removes a file, if it is there.
    fn remove(&self, name: &str) -> io::Result<()>;

    /// Moves a file out of the way of the next write, over no other, and tells where it went.
    fn set_aside(&self, name: &str) -> io::Result<String>;

    /// Where a player would look for a file.
    fn place(&self, name: &str) -> String {
        name.to_owned()
    }
}

/// The saves and the kept file. One that cannot be read counts as a damaged one.
pub fn read_saves(store: &impl Store) -> Saves {
    let slot_of = |name: &String| {
        let slot = name.strip_prefix("save")?.strip_suffix(".json")?;
        let slot = slot.strip_prefix('-').unwrap_or(slot);
        (Save::file_name(slot) == *name).then(|| Arc::<str>::from(slot))
    };
    let read = |slot: Arc<str>| {
        let bytes = store.read(&Save::file_name(&slot)).unwrap_or(Some(Vec::new()))?;
        Some((slot, Arc::<[u8]>::from(bytes)))
    };
    let names = store.names();
    let kept = names.contains(&Save::file_name(KEPT_SLOT)).then(|| KEPT_SLOT.into());
    names.iter().filter_map(slot_of).filter_map(read).take(MOST_SLOTS).chain(kept.and_then(read)).collect()
}

/// Moves what is in a slot out of the way if it could not be loaded. It is looked at afresh, since another copy of the
/// game may have written it.
fn spare_unusable(store: &impl Store, slot: &str) -> io::Result<Option<Problem>> {
    let name = Save::file_name(slot);
    let is_ours = store.read(&name).is_ok_and(|old| old.is_none_or(|old| Save::check(slot, &old).is_ok()));
    let kept = (!is_ours).then(|| store.set_aside(&name)).transpose()?;
    Ok(kept.map(|kept| kept_here(&kept, &name)))
}

/// The empty file that tells that a slot was erased, so that it is not fetched from an earlier store again.
fn erased_mark(slot: &str) -> String {
    format!("erased-{}", Save::file_name(slot))
}

/// The saves of `store`, and their writer. A slot that it lacks is copied from the first of the `earlier` stores that
/// has it, so that the game finds it under its present name from now on. The earlier stores are left as they are.
pub fn gather_saves<S: Store>(store: &S, earlier: impl IntoIterator<Item = S>) -> (Saves, SaveWriter) {
    let (mut saves, mut writer) = (read_saves(store), SaveWriter::default());
    for (slot, bytes) in earlier.into_iter().flat_map(|earlier| read_saves(&earlier)) {
        writer.in_earlier_stores.insert(slot.clone());
        let has_room =
            &*slot == KEPT_SLOT || saves.len() - usize::from(saves.contains_key(KEPT_SLOT)) < MOST_SLOTS;
        let is_erased = || store.read(&erased_mark(&slot)).is_ok_and(|mark| mark.is_some());
        if !saves.contains_key(&slot) && has_room && !bytes.is_empty() && !is_erased() {
            // If this fails, the save is found in the same place next time.
            _ = store.write(&Save::file_name(&slot), &bytes);
            saves.insert(slot, bytes);
        }
    }
    (saves, writer)
}

/// Carries out each `Notice::Saved` and `Notice::Erased` of one game.
#[derive(Default)]
pub struct SaveWriter {
    /// The copies that could not be written yet, with their files' names. Until one is, its file is not replaced.
    waiting: Vec<(String, Arc<[u8]>)>,
    in_earlier_stores: BTreeSet<Arc<str>>,
    /// The kept file, if it has changed since it was written.
    kept: Option<Arc<[u8]>>,
    /// The time from which it may be written again.
    kept_due: Duration,
    has_kept_failed: bool,
}

impl SaveWriter {
    /// Writes a save or a kept copy of one, and gives anything that the player should know of that. The kept file
    /// only waits for [`Self::write_kept`].
    pub fn write(&mut self, store: &impl Store, slot: &str, bytes: &[u8]) -> io::Result<Option<Problem>> {
        if slot == KEPT_SLOT {
            self.kept = Some(bytes.into());
            return Ok(None);
        }
        match Save::original_slot(slot) {
            Some(original) => {
                self.waiting.push((Save::file_name(original), bytes.into()));
                self.write_copies(store, original)
            }
            None => self.replace(store, slot, bytes),
        }
    }

    /// Writes the kept file if it has changed, unless that was done a moment ago. With no time, as at the end of a
    /// game, it does not wait. A write that fails is tried again, but gives its error only once.
    pub fn write_kept(&mut self, store: &impl Store, now: Option<Duration>) -> io::Result<Option<Problem>> {
        let Some(bytes) = self.kept.clone().filter(|_| now.is_none_or(|now| now >= self.kept_due)) else {
            return Ok(None);
        };
        self.kept_due = now.unwrap_or_default() + KEPT_INTERVAL;
        let outcome = self.replace(store, KEPT_SLOT, &bytes);
        let had_failed = std::mem::replace(&mut self.has_kept_failed, outcome.is_err());
        self.kept.take_if(|_| outcome.is_ok());
        if had_failed && outcome.is_err() { Ok(None) } else { outcome }
    }

    /// Removes a save. One that could not be loaded is set aside instead.
    pub fn erase(&mut self, store: &impl Store, slot: &str) -> io::Result<Option<Problem>> {
        let copied = self.write_copies(store, slot)?;
        let spared = spare_unusable(store, slot)?;
        if self.in_earlier_stores.contains(slot) {
            store.write(&erased_mark(slot), b"")?;
        }
        store.remove(&Save::file_name(slot))?;
        Ok(spared.or(copied))
    }

    fn replace(&mut self, store: &impl Store, slot: &str, bytes: &[u8]) -> io::Result<Option<Problem>> {
        let copied = self.write_copies(store, slot)?;
        let spared = spare_unusable(store, slot)?;
        store.write(&Save::file_name(slot), bytes)?;
        Ok(spared.or(copied))
    }

    fn write_copies(&mut self, store: &impl Store, slot: &str) -> io::Result<Option<Problem>> {
        let (name, mut said) = (Save::file_name(slot), None);
        while let Some(at) = self.waiting.iter().position(|(file, _)| *file == name) {
            said = Some(kept_here(&store.place(&keep_copy(store, &name, &self.waiting[at].1)?), &name));
            self.waiting.remove(at);
        }
        Ok(said)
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

        fn remove(&self, name: &str) -> io::Result<()> {
            self.0.borrow_mut().remove(name);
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

    #[test]
    fn a_slider_writes_the_kept_file_twice_a_second_and_its_last_value_at_the_end() {
        let (store, mut writer) = (Small(RefCell::default(), Cell::new(1)), SaveWriter::default());
        let file = |tick: u32| format!(r#"{{"version":1,"vars":{{"volume":{tick}}}}}"#).into_bytes();
        let mut written = BTreeSet::new();
        for tick in 0..100 {
            writer.write(&store, KEPT_SLOT, &file(tick)).unwrap();
            writer.write_kept(&store, Some(Duration::from_millis(20) * tick)).unwrap();
            written.insert(store.0.borrow()["kept.json"].clone());
        }
        assert_eq!(written, [0, 25, 50, 75].map(file).into());
        writer.write_kept(&store, None).unwrap();
        assert_eq!(store.0.borrow()["kept.json"], file(99));
    }
}
