//! Knows the earlier outputs of `pack` again: a zip, an executable, and the files of a web page.

use std::io::Cursor;

use zip::{DateTime, ZipArchive};

use super::png::checksum;
use crate::host::desktop::is_page;
use crate::source::Archive;

/// How the last line of a page begins. It holds a checksum of all before it.
const PAGE_MARK: &str = "<!-- Paperstage checksum ";

/// A packed game, or a web page as a zip. `pack` gives its entries no date, so one with a date was added since.
pub fn is_our_zip(bytes: &[u8]) -> bool {
    let Ok(zip) = ZipArchive::new(Cursor::new(bytes)) else { return false };
    let has = |name: &str| zip.index_for_name(name).is_some();
    let is_undated = |index| {
        zip.by_index_data(index).is_ok_and(|entry| entry.last_modified() == Some(DateTime::default()))
    };
    let is_ours = has("paperstage.json") || ["index.html", "player.wasm", "game.zip"].into_iter().all(has);
    is_ours && zip.offset() == 0 && (0..zip.len()).all(is_undated)
}

pub fn is_our_executable(bytes: &[u8]) -> bool {
    matches!(Archive::appended("", Cursor::new(bytes)), Ok(Some(_)))
}

/// Whether these are the bytes of the page's file of this name.
pub fn is_our_page_file(name: &str, bytes: &[u8]) -> bool {
    let holds = |text: &str| bytes.windows(text.len()).any(|window| window == text.as_bytes());
    match name {
        "game.zip" => is_our_zip(bytes),
        "player.wasm" => bytes.starts_with(b"\0asm") && holds("paperstage.version"),
        "index.html" => {
            // Git may have changed the line ends.
            let page = String::from_utf8_lossy(bytes).replace('\r', "");
            // Version 0.1.0 wrote no mark.
            is_page(&page) && page.rsplit_once(PAGE_MARK).is_none_or(|(rest, _)| marked_page(rest) == page)
        }
        _ => holds("played by Paperstage"),
    }
}

/// A page with a last line by which an edit of it shows.
pub fn marked_page(page: &str) -> String {
    format!("{page}{PAGE_MARK}{:08x} -->\n", checksum(page.replace('\r', "").as_bytes()))
}
