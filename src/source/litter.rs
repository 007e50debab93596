//! The files and folders that Windows and macOS leave among a user's own.

/// In lower case. Explorer's settings and thumbnails, Finder's, and what each keeps at the top of a drive.
const NAMES: [&str; 16] = [
    "desktop.ini",
    "thumbs.db",
    "ehthumbs.db",
    "ehthumbs_vista.db",
    "$recycle.bin",
    "system volume information",
    ".ds_store",
    "__macosx",
    "icon\r",
    ".localized",
    ".appledouble",
    ".fseventsd",
    ".spotlight-v100",
    ".temporaryitems",
    ".trashes",
    ".volumeicon.icns",
];

/// Whether a name in a folder is such litter, which whatever goes through a folder passes over.
pub fn is_litter(name: &str) -> bool {
    let name = name.trim_end_matches('/');
    // macOS keeps a file's attributes in `._NAME`, Office locks it with `~$NAME`, and Windows marks a download.
    let is_companion = name.starts_with("._") || name.starts_with("~$") || name.ends_with("Zone.Identifier");
    is_companion || NAMES.iter().any(|litter| name.eq_ignore_ascii_case(litter))
}
