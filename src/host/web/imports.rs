//! The functions that the page provides: a way to send it a message, and its clock.

#![allow(unsafe_code, reason = "names that the page links to")]

use std::cell::RefCell;
use std::time::Duration;

use super::messages::ToPage;

#[link(wasm_import_module = "page")]
unsafe extern "C" {
    /// Reads a message, and may write an answer.
    safe fn tell(json: *const u8, length: usize);
    /// Milliseconds, as `performance.now` gives them.
    safe fn now() -> f64;
}

thread_local! {
    /// The bytes that the page has last written.
    pub static INBOX: RefCell<Vec<u8>> = RefCell::default();
    /// The files that the page has attached to its next message.
    pub static ATTACHED: RefCell<Vec<Vec<u8>>> = RefCell::default();
}

/// Tells the page something, and gives its answer, which is mostly empty.
pub fn say(message: &ToPage<'_>) -> Vec<u8> {
    let json = serde_json::to_vec(message).unwrap_or_default();
    tell(json.as_ptr(), json.len());
    INBOX.take()
}

/// Hands the page a file.
pub fn send_file(path: &str, bytes: &[u8]) {
    say(&ToPage::File { path, start: bytes.as_ptr().addr(), length: bytes.len() });
}

/// The time since the page was opened.
pub fn time() -> Duration {
    from_milliseconds(now())
}

pub fn from_milliseconds(milliseconds: f64) -> Duration {
    Duration::try_from_secs_f64(milliseconds / 1000.0).unwrap_or_default()
}
