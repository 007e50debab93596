//! Packed games and level packs: zip files, read where they lie.

mod names;
mod pack;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Cursor, Read};
use std::sync::Arc;

use zip::{CompressionMethod, ZipArchive};

use super::Files;

/// The format that is written, and the newest that is read.
const FORMAT: u64 = 1;

/// The file that tells a packed game from a plain zip.
const MANIFEST: &str = "paperstage.json";

/// The most bytes in an archive, packed or inflated, and the most files.
const SIZE_LIMIT: u64 = 1 << 30;
const FILE_LIMIT: usize = 65_000;

const GET_AGAIN: &str = "download it again, or make it again with `paperstage pack`";

type Zip = ZipArchive<Cursor<Arc<[u8]>>>;

/// The files in a zip. Each is inflated when it is read; nothing is unpacked.
#[derive(Clone, Debug)]
pub struct Archive {
    zip: Zip,
    files: BTreeMap<String, usize>,
    start: Option<String>,
    /// Says how its names were read, if they are not UTF-8.
    #[cfg_attr(not(feature = "desktop"), expect(dead_code, reason = "for `paperstage check`"))]
    pub warning: Option<ArchiveError>,
}

/// Why an archive cannot be opened or made. The message names it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ArchiveError {
    pub message: String,
    pub help: String,
}

impl ArchiveError {
    fn new(name: &str, what: impl AsRef<str>, help: &str) -> Self {
        Self { message: format!("`{name}` {}", what.as_ref()), help: help.to_owned() }
    }

    fn damaged(name: &str) -> Self {
        Self::new(name, "is cut short or damaged", GET_AGAIN)
    }

    fn too_large(name: &str) -> Self {
        let what = format!("is over the limit of {} MiB and {FILE_LIMIT} files, inflated", SIZE_LIMIT >> 20);
        Self::new(name, what, "leave out the files that the game does not use")
    }
}

impl Archive {
    /// Opens a packed game or a plain zip. `name` is what messages call it.
    pub fn open(name: &str, bytes: impl Into<Arc<[u8]>>) -> Result<Self, ArchiveError> {
        let bytes = bytes.into();
        let starts_like_a_zip = bytes.starts_with(b"PK") || bytes.len() < 2;
        let zip = ZipArchive::new(Cursor::new(bytes)).map_err(|_| {
            if starts_like_a_zip {
                ArchiveError::damaged(name)
            } else {
                ArchiveError::new(name, "is not a zip file", "RAR and 7z are not read: pack it as a .zip")
            }
        })?;
        // A zip that is cut short may still hold a whole one, stored inside it.
        if starts_like_a_zip && zip.offset() != 0 {
            return Err(ArchiveError::damaged(name));
        }
        let raw = raw_names(name, &zip)?;
        let files = names::paths(name, &raw)?;
        let mut archive = Self { zip, files, start: None, warning: names::guess_warning(name, &raw) };
        archive.start = archive.read_manifest(name)?;
        archive.files.remove(MANIFEST);
        Ok(archive)
    }

    /// The scene with which a packed game starts. A plain zip names none.
    #[cfg_attr(
        not(any(feature = "desktop", feature = "web")),
        expect(dead_code, reason = "only a host calls it")
    )]
    pub fn start(&self) -> Option<&str> {
        self.start.as_deref()
    }

    fn read_manifest(&self, name: &str) -> Result<Option<String>, ArchiveError> {
        if !self.files.contains_key(MANIFEST) {
            return Ok(None);
        }
        let damaged = || ArchiveError::new(name, format!("has a damaged `{MANIFEST}`"), GET_AGAIN);
        let bytes = self.read(MANIFEST, 1 << 20).map_err(|_| damaged())?;
        let json = bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(&bytes);
        let manifest: serde_json::Value = serde_json::from_slice(json).map_err(|_| damaged())?;
        let format = manifest["format"].as_u64().ok_or_else(damaged)?;
        if format > FORMAT {
            let what = format!(
                "was packed by a newer Paperstage: it has format {format}, and this one reads {FORMAT}"
            );
            return Err(ArchiveError::new(name, what, "update Paperstage"));
        }
        let start = manifest["start"].as_str().ok_or_else(damaged)?;
        if !self.files.contains_key(start) {
            return Err(ArchiveError::new(
                name,
                format!("lacks its first scene, `{}`", start.escape_debug()),
                GET_AGAIN,
            ));
        }
        Ok(Some(start.to_owned()))
    }
}

/// Checks each entry, and gives its name as stored.
fn raw_names(name: &str, zip: &Zip) -> Result<Vec<Vec<u8>>, ArchiveError> {
    if zip.len() > FILE_LIMIT {
        return Err(ArchiveError::too_large(name));
    }
    let (mut names, mut bytes_left) = (Vec::new(), SIZE_LIMIT);
    for index in 0..zip.len() {
        let entry = zip.by_index_data(index).map_err(|_| ArchiveError::damaged(name))?;
        bytes_left = bytes_left.checked_sub(entry.size()).ok_or_else(|| ArchiveError::too_large(name))?;
        let refuse = |what, help| {
            let file = String::from_utf8_lossy(entry.name_raw());
            Err(ArchiveError::new(name, format!("holds `{}` {what}", file.escape_debug()), help))
        };
        if entry.encrypted() {
            return refuse("under a password", "zip it again without one");
        } else if entry.is_symlink() {
            return refuse(
                "as a link, which could lead outside it",
                "put the file itself in the link's place",
            );
        } else if ![CompressionMethod::Stored, CompressionMethod::Deflated].contains(&entry.compression()) {
            return refuse("in a rare kind of compression", "zip it again with the Deflate method");
        }
        names.push(entry.name_raw().to_vec());
    }
    Ok(names)
}

impl Files for Archive {
    fn read(&self, path: &str, limit: usize) -> io::Result<Vec<u8>> {
        let damaged = || io::Error::new(io::ErrorKind::InvalidData, "the zip file that holds it is damaged");
        // A clone shares the bytes and the directory, and has a position of its own.
        let mut zip = self.zip.clone();
        let file =
            zip.by_index(*self.files.get(path).ok_or(io::ErrorKind::NotFound)?).map_err(|_| damaged())?;
        let size = file.size();
        if size > limit as u64 {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        // The size is only what the entry says of itself.
        let mut bytes = Vec::new();
        match file.take(size + 1).read_to_end(&mut bytes) {
            Ok(read) if read as u64 == size => Ok(bytes),
            _ => Err(damaged()),
        }
    }

    fn list(&self, folder: &str) -> Vec<String> {
        let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
        let inside = self.files.range(prefix.clone()..).map_while(|(path, _)| path.strip_prefix(&prefix));
        let names: BTreeSet<&str> = inside.filter_map(|rest| rest.split_inclusive('/').next()).collect();
        names.into_iter().map(str::to_owned).collect()
    }
}
