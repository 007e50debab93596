//! Writes packed games, and joins one to an executable.

use std::collections::BTreeMap;
use std::io::{self, Cursor, Read, Seek, SeekFrom, Write};

use zip::result::ZipResult;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, System, ZipWriter};

use super::{Archive, ArchiveError, FILE_LIMIT, FORMAT, GET_AGAIN, MANIFEST, SIZE_LIMIT, names};

/// The last bytes of an executable that carries a game. Before them stands the pack's length.
const MAGIC: [u8; 16] = *b"\0paperstage game";
const TAIL: u64 = 8 + MAGIC.len() as u64;

#[cfg_attr(not(feature = "desktop"), expect(dead_code, reason = "for `paperstage pack`"))]
impl Archive {
    /// Packs a game that begins with the scene `start`. The same files give the same bytes, in any
    /// order, at any time and on any system. `name` is what messages call the pack.
    pub fn pack(
        name: &str,
        start: &str,
        files: impl IntoIterator<Item = (String, Vec<u8>)>,
    ) -> Result<Vec<u8>, ArchiveError> {
        let mut sorted = BTreeMap::new();
        for (path, bytes) in files {
            sorted.insert(names::checked(name, &path)?, bytes);
        }
        let manifest = serde_json::json!({ "format": FORMAT, "start": names::checked(name, start)? });
        if sorted.insert(MANIFEST.to_owned(), format!("{manifest:#}\n").into_bytes()).is_some() {
            let what = format!("cannot hold the game's own `{MANIFEST}`, as a pack needs that name");
            return Err(ArchiveError::new(name, what, "rename the file"));
        }
        if sorted.len() > FILE_LIMIT
            || sorted.values().map(|bytes| bytes.len() as u64).sum::<u64>() > SIZE_LIMIT
        {
            return Err(ArchiveError::too_large(name));
        }
        let bytes = Self::zip(name, &sorted)?;
        // What would be refused on a player's machine is refused here.
        Self::open(name, &bytes[..])?;
        Ok(bytes)
    }

    /// A plain zip of these files.
    pub fn zip(name: &str, files: &BTreeMap<String, Vec<u8>>) -> Result<Vec<u8>, ArchiveError> {
        write(files).map_err(|error| {
            ArchiveError::new(name, format!("cannot be written: {error}"), "shorten its paths")
        })
    }

    /// An executable that carries `pack`, in place of any that it carried.
    pub fn append(mut executable: Vec<u8>, pack: &[u8]) -> Vec<u8> {
        if let Ok(Some(old)) = carried_length(&mut Cursor::new(&executable)) {
            executable.truncate((executable.len() as u64).saturating_sub(old.saturating_add(TAIL)) as usize);
        }
        executable.extend_from_slice(pack);
        executable.extend((pack.len() as u64).to_le_bytes());
        executable.extend(MAGIC);
        executable
    }

    /// The game that an executable carries. If it carries none, only its last few bytes are read.
    pub fn appended(name: &str, mut executable: impl Read + Seek) -> Result<Option<Self>, ArchiveError> {
        let unreadable = |error| ArchiveError::new(name, format!("cannot be read: {error}"), GET_AGAIN);
        let Some(length) = carried_length(&mut executable).map_err(unreadable)? else { return Ok(None) };
        if length > 2 * SIZE_LIMIT || executable.seek(SeekFrom::End(-((length + TAIL) as i64))).is_err() {
            return Err(ArchiveError::damaged(name));
        }
        let mut bytes = Vec::new();
        executable.take(length).read_to_end(&mut bytes).map_err(unreadable)?;
        Self::open(name, bytes).map(Some)
    }
}

fn carried_length(executable: &mut (impl Read + Seek)) -> io::Result<Option<u64>> {
    let Some(at) = executable.seek(SeekFrom::End(0))?.checked_sub(TAIL) else { return Ok(None) };
    let (mut length, mut magic) = ([0; 8], [0; MAGIC.len()]);
    executable.seek(SeekFrom::Start(at))?;
    executable.read_exact(&mut length)?;
    executable.read_exact(&mut magic)?;
    Ok((magic == MAGIC).then_some(u64::from_le_bytes(length)))
}

fn write(files: &BTreeMap<String, Vec<u8>>) -> ZipResult<Vec<u8>> {
    let options = SimpleFileOptions::default()
        .compression_method(CompressionMethod::Deflated)
        .last_modified_time(DateTime::default())
        .system(System::Unix)
        .unix_permissions(0o644);
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (path, bytes) in files {
        zip.start_file(path, options)?;
        zip.write_all(bytes)?;
    }
    Ok(zip.finish()?.into_inner())
}
