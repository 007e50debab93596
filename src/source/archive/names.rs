//! From the names in a zip, as any system's tool writes them, to paths in a game.

use std::borrow::Cow;
use std::collections::BTreeMap;

use encoding_rs::{BIG5, Encoding, GBK, SHIFT_JIS, WINDOWS_1252};

use super::{ArchiveError, GET_AGAIN};
use crate::source::{fold, is_litter};

/// The number of the entry for each file's path.
pub fn paths(archive: &str, raw: &[Vec<u8>]) -> Result<BTreeMap<String, usize>, ArchiveError> {
    let encoding = legacy_encoding(raw);
    let mut files = BTreeMap::new();
    for (index, raw) in raw.iter().enumerate() {
        // Decoding comes first: in Big5 the second byte of 功 and 許 is a backslash.
        let name =
            str::from_utf8(raw).map_or_else(|_| encoding.decode_without_bom_handling(raw).0, Cow::from);
        if name.split(['/', '\\']).any(is_litter) {
            continue;
        }
        let path = checked(archive, &name)?;
        if name.ends_with(['/', '\\']) || path.is_empty() {
            continue;
        }
        if files.insert(path, index).is_some() {
            return Err(ArchiveError::new(archive, format!("holds `{name}` twice"), GET_AGAIN));
        }
    }
    while let Some(skip) = wrapping_folder(&files).map(str::len) {
        files = files.into_iter().map(|(path, index)| (path[skip..].to_owned(), index)).collect();
    }
    Ok(files)
}

/// What to tell an author about names that are not UTF-8, whose encoding had to be guessed.
pub fn guess_warning(archive: &str, raw: &[Vec<u8>]) -> Option<ArchiveError> {
    let (first, encoding) = (raw.iter().find(|name| str::from_utf8(name).is_err())?, legacy_encoding(raw));
    let example = encoding.decode_without_bom_handling(first).0;
    let what =
        format!("has names that are not UTF-8; they were read as {}, as in `{example}`", encoding.name());
    Some(ArchiveError::new(
        archive,
        what,
        "make it with `paperstage pack`, or with a tool that writes names in UTF-8",
    ))
}

/// The path that a name stands for, unless it could lead outside.
pub fn checked(archive: &str, name: &str) -> Result<String, ArchiveError> {
    let parts: Vec<&str> = name.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")).collect();
    let shown = || name.replace(char::is_control, "\u{fffd}");
    if name.starts_with(['/', '\\']) || name.contains(':') || parts.contains(&"..") {
        let help =
            "a pack holds only the files in its own folder; do not trust one that came from someone else";
        return Err(ArchiveError::new(archive, format!("names a path outside itself: `{}`", shown()), help));
    }
    if name.contains(char::is_control) || parts.len() > 64 {
        let help = "use no control characters in names, and at most 64 folders one inside another";
        return Err(ArchiveError::new(
            archive,
            format!("holds a path that cannot be used: `{}`", shown()),
            help,
        ));
    }
    Ok(parts.join("/"))
}

/// The folder that holds everything, as when one zips a game's folder and not its contents.
fn wrapping_folder(files: &BTreeMap<String, usize>) -> Option<&str> {
    let first = files.keys().next()?;
    let folder = &first[..=first.find('/')?];
    let own = matches!(&*fold(folder), "scenes/" | "scripts/" | "assets/");
    (!own && files.keys().all(|path| path.starts_with(folder))).then_some(folder)
}

/// Windows writes names in the system's code page and does not say which that was.
///
/// A few characters are too little for a statistical detector. Here each candidate is scored by how
/// many pairs of bytes fall outside its block of everyday characters.
fn legacy_encoding(raw: &[Vec<u8>]) -> &'static Encoding {
    let legacy = raw.iter().filter(|name| str::from_utf8(name).is_err());
    let bytes: Vec<u8> = legacy.flat_map(|name| name.iter().copied().chain([b'\n'])).collect();
    let decodes = |encoding: &'static Encoding| !encoding.decode_without_bom_handling(&bytes).1;
    let rare = |everyday: fn(u8, u8) -> bool| {
        let (mut rest, mut count) = (bytes.iter().copied(), 0);
        while let Some(lead) = rest.find(|byte| !byte.is_ascii()) {
            count += usize::from(!rest.next().is_some_and(|trail| everyday(lead, trail)));
        }
        count
    };
    let candidates = [
        (GBK, rare(|lead, trail| matches!(lead, 0xa1..=0xa3 | 0xb0..=0xd7) && trail >= 0xa1)),
        (BIG5, rare(|lead, _| matches!(lead, 0xa1..=0xc6))),
        (SHIFT_JIS, rare(|lead, _| matches!(lead, 0x81..=0x98))),
    ];
    let best = candidates.into_iter().filter(|(encoding, _)| decodes(encoding)).min_by_key(|(_, rare)| *rare);
    best.map_or(WINDOWS_1252, |(encoding, _)| encoding)
}
