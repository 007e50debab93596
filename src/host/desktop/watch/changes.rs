//! Tells whether the files on disk are still those that a load read.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use crate::host::desktop::Folder;
use crate::source::{Reader, Reads};

/// Some drives keep times to two seconds, so two saves can leave one stamp. A stamp that has been seen for
/// longer than this vouches for the contents, and an idle game reads none.
const STAMP_SETTLES: Duration = Duration::from_secs(3);

/// No load takes a larger file.
const LARGEST: u64 = 1 << 29;

/// A file's length and the time of its last change.
type Stamp = (u64, Option<SystemTime>);

struct Seen {
    stamp: Stamp,
    since: Instant,
    /// The contents' fingerprint, once the stamp has settled.
    fingerprint: Option<u64>,
}

pub struct ChangeDetector {
    folder: Folder,
    seen: BTreeMap<Arc<str>, Seen>,
    /// Files that are there, and that a load could not use: too large for their kind, perhaps, or named in
    /// other letter case on a disk that does not mind.
    unusable: BTreeMap<Arc<str>, Stamp>,
}

impl ChangeDetector {
    pub fn new(folder: Folder) -> Self {
        Self { folder, seen: BTreeMap::new(), unusable: BTreeMap::new() }
    }

    /// Whether loading again might give other reads. What is known of any other file is forgotten.
    pub fn differs(&mut self, reads: &Reads) -> bool {
        self.seen.retain(|path, _| reads.files.contains_key(path));
        self.unusable.retain(|path, _| reads.files.get(path) == Some(&None));
        self.part_differs(reads)
    }

    /// The same, for some of the files that are watched.
    pub fn part_differs(&mut self, reads: &Reads) -> bool {
        let folder = self.folder.clone();
        let mut reader = Reader::new(&folder);
        for listed in reads.folders.keys() {
            reader.list(listed);
        }
        let mut differs = reader.reads.folders != reads.folders;
        for (path, fingerprint) in &reads.files {
            differs |= match fingerprint {
                Some(fingerprint) => !self.still_has(path, *fingerprint, &mut reader),
                None => self.has_appeared(path, reads, &mut reader),
            };
        }
        differs
    }

    fn still_has(&mut self, path: &Arc<str>, fingerprint: u64, reader: &mut Reader<'_>) -> bool {
        let Some(stamp) = self.stamp(path) else { return false };
        let fresh = || Seen { stamp, since: Instant::now(), fingerprint: None };
        let seen = self.seen.entry(path.clone()).or_insert_with(fresh);
        if seen.stamp != stamp {
            *seen = fresh();
        }
        if seen.fingerprint == Some(fingerprint) {
            return true;
        }
        let settled = seen.since.elapsed() > STAMP_SETTLES;
        let found = reader.read(path, stamp.0.min(LARGEST) as usize).ok().map(|found| found.fingerprint);
        seen.fingerprint = found.filter(|_| settled);
        found == Some(fingerprint)
    }

    fn has_appeared(&mut self, path: &Arc<str>, reads: &Reads, reader: &mut Reader<'_>) -> bool {
        // A limit of nothing finds the file, in whatever letter case, without reading it.
        reader.reads.files.clear();
        let _ = reader.read(path, 0);
        if reader.reads.files.keys().any(|found| !reads.files.contains_key(found)) {
            return true;
        }
        match self.stamp(path) {
            Some(stamp) => self.unusable.insert(path.clone(), stamp) != Some(stamp),
            None => false,
        }
    }

    fn stamp(&self, path: &str) -> Option<Stamp> {
        let metadata = std::fs::metadata(self.folder.root().join(path)).ok()?;
        Some((metadata.len(), metadata.modified().ok()))
    }
}
