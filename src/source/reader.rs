//! Reads files for one load, and remembers what it asked for.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::sync::Arc;

use super::{Files, composed, fold_file};

/// The most bytes in a text file.
pub const TEXT_LIMIT: usize = 16 << 20;

/// Only so many misses of one load offer the names of a large folder for a suggestion, so that many stay quick.
const LONG_SEARCHES: usize = 40;
/// The most names of a folder that is not large.
const FEW_NAMES: usize = 40;

/// What a load asked of a game's files, and a fingerprint of each answer. Watching these is enough.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Reads {
    /// By path; `None` for a file that was looked for and missed.
    pub files: BTreeMap<Arc<str>, Option<u64>>,
    /// The folders whose list of names mattered.
    pub folders: BTreeMap<Arc<str>, u64>,
    /// The files that count just by being there, as the scenes of `levels()` do.
    pub listed: BTreeSet<Arc<str>>,
}

/// A file that was found.
#[derive(Clone, Debug)]
pub struct Found {
    /// Its true path from the game's root.
    pub path: Arc<str>,
    pub bytes: Vec<u8>,
    /// Equal for equal bytes.
    pub fingerprint: u64,
    /// Whether the path differs in letter case from what the author wrote, which deserves a warning.
    pub miscased: bool,
}

/// Why a file could not be had, in words for its author.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unreadable {
    pub message: String,
    pub help: String,
    /// Whether there simply is no such file.
    pub missing: bool,
    /// The names in the folders where it was looked for, for a suggestion.
    pub neighbours: Vec<String>,
}

/// Looks up the paths that authors write.
pub struct Reader<'a> {
    files: &'a dyn Files,
    listings: BTreeMap<String, Listing>,
    misses: usize,
    pub reads: Reads,
}

/// The names in a folder.
struct Listing {
    sorted: Vec<String>,
    /// The place of the first name with each folded spelling. Only a miss needs these.
    folded: OnceCell<BTreeMap<String, usize>>,
}

impl Listing {
    /// This very name, else one in other letter case.
    fn find(&self, name: &str) -> Option<&str> {
        let folded =
            || self.sorted.iter().enumerate().rev().map(|(at, name)| (fold_file(name), at)).collect();
        let exact = self.sorted.binary_search_by(|other| other.as_str().cmp(name)).ok();
        let at = exact.or_else(|| self.folded.get_or_init(folded).get(&fold_file(name)).copied())?;
        Some(&self.sorted[at])
    }
}

impl<'a> Reader<'a> {
    pub fn new(files: &'a dyn Files) -> Self {
        Self { files, listings: BTreeMap::new(), misses: 0, reads: Reads::default() }
    }

    /// Finds `written` beside the file `from`, else in `assets/`, else in the root.
    pub fn find(&mut self, written: &str, from: &str, limit: usize) -> Result<Found, Unreadable> {
        let bases = [folder_of(from), "assets", ""];
        let candidates: Vec<String> = bases.iter().filter_map(|base| join(base, written)).collect();
        if join(bases[0], written).is_none() {
            let help = "keep the file inside the game's folder, in `assets/` for instance";
            return Err(Unreadable::new(format!("`{written}` is outside the game's folder"), help));
        }
        self.first_of(&candidates, written, limit)
    }

    /// Reads the file at this path from the root.
    pub fn read(&mut self, path: &str, limit: usize) -> Result<Found, Unreadable> {
        self.first_of(join("", path).as_slice(), path, limit)
    }

    /// The names in a folder, sorted; those of folders end in `/`. A system's litter is left out.
    pub fn list(&mut self, folder: &str) -> Vec<String> {
        let mut names = self.listing(folder).sorted.clone();
        names.retain(|name| !super::is_litter(name));
        self.reads.folders.insert(folder.into(), fingerprint(names.join("\n").as_bytes()));
        names
    }

    /// How the game spells the folder at this path, if it has one.
    pub fn true_folder(&mut self, path: &str) -> Option<String> {
        if path.is_empty() {
            return Some(String::new());
        }
        Some(self.true_path(&format!("{path}/"))?.trim_end_matches('/').to_owned())
    }

    fn first_of(&mut self, candidates: &[String], written: &str, limit: usize) -> Result<Found, Unreadable> {
        for candidate in candidates {
            let path = self.true_path(candidate);
            if path.as_ref() != Some(candidate) {
                self.reads.files.insert(candidate.as_str().into(), None);
            }
            let Some(path) = path else { continue };
            let outcome = self.files.read(&path, limit);
            let miscased = composed(&path) != composed(candidate);
            let path: Arc<str> = path.into();
            let fingerprint = outcome.as_deref().ok().map(fingerprint);
            self.reads.files.insert(path.clone(), fingerprint);
            match outcome {
                Ok(bytes) => {
                    return Ok(Found { path, bytes, fingerprint: fingerprint.unwrap_or(0), miscased });
                }
                Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                Err(error) => return Err(Unreadable::of(&error, written, limit)),
            }
        }
        let mut neighbours = Vec::new();
        // A limit of 0 means that the caller only asks whether the file is there, and needs no suggestion.
        for path in candidates.iter().filter(|_| limit > 0) {
            let is_early = self.misses < LONG_SEARCHES;
            let names = &self.listing(folder_of(path)).sorted;
            if is_early || names.len() <= FEW_NAMES {
                neighbours.extend_from_slice(names);
            }
        }
        self.misses += usize::from(limit > 0);
        let help = "files are looked for beside the file that names them, then in `assets/`, then in the game's folder";
        Err(Unreadable {
            missing: true,
            neighbours,
            ..Unreadable::new(format!("cannot find `{written}`"), help)
        })
    }

    /// The spelling that the folders have for a path. Going by their lists gives the same answer on
    /// systems that ignore letter case and on those that do not.
    fn true_path(&mut self, path: &str) -> Option<String> {
        let mut found = String::new();
        for part in path.split_inclusive('/') {
            let listing = self.listing(found.trim_end_matches('/'));
            found.push_str(listing.find(part)?);
        }
        Some(found)
    }

    fn listing(&mut self, folder: &str) -> &Listing {
        self.listings.entry(folder.to_owned()).or_insert_with(|| {
            let mut sorted = self.files.list(folder);
            sorted.sort();
            Listing { sorted, folded: OnceCell::new() }
        })
    }
}

impl Unreadable {
    fn new(message: String, help: &str) -> Self {
        Self { message, help: help.to_owned(), missing: false, neighbours: Vec::new() }
    }

    fn of(error: &io::Error, written: &str, limit: usize) -> Self {
        if error.kind() == io::ErrorKind::FileTooLarge {
            let message = format!("`{written}` is over the limit of {} MiB for such a file", limit >> 20);
            Self::new(message, "split it into smaller files")
        } else {
            Self::new(
                format!("cannot read `{written}`: {error}"),
                "it must be a plain file inside the game's folder",
            )
        }
    }
}

/// The folder that holds a path.
pub fn folder_of(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// Follows `written` from a folder, unless that leaves the root.
pub fn join(folder: &str, written: &str) -> Option<String> {
    if written.starts_with(['/', '\\']) || written.contains(':') {
        return None;
    }
    let mut parts: Vec<&str> = Vec::new();
    for part in folder.split('/').chain(written.split(['/', '\\'])) {
        match part {
            "" | "." => {}
            ".." => _ = parts.pop()?,
            name => parts.push(name),
        }
    }
    Some(parts.join("/"))
}

/// A hash for telling whether contents changed. It is never stored.
pub fn fingerprint(bytes: &[u8]) -> u64 {
    use std::hash::Hasher;
    let mut hasher = std::hash::DefaultHasher::new();
    hasher.write(bytes);
    hasher.finish()
}
