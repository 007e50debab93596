//! The functions that the page calls. They pass only numbers, so no tool has to write glue for them.
//!
//! To pass bytes, the page asks `paperstage_room` for a buffer, writes there, and then calls an export, which takes
//! those bytes. So Rust follows no pointer from outside.

#![allow(unsafe_code, reason = "names that the page links to")]

use std::cell::{Cell, RefCell};
use std::ptr;
use std::sync::Arc;

use serde_json::Value;

use super::game::PageGame;
use super::imports::{INBOX, from_milliseconds, say};
use super::messages::{FromPage, ToPage};
use crate::engine::Registry;
use crate::host::common::PLAYER_VERSION;
use crate::host::common::sound::Mixer;
use crate::source::Archive;
use crate::workbench::pacer::Paced;

/// By this `pack --web` knows a player that suits its page.
#[cfg_attr(target_arch = "wasm32", unsafe(link_section = "paperstage.version"))]
#[used]
static VERSION: [u8; PLAYER_VERSION.len()] = *PLAYER_VERSION.as_bytes().first_chunk().unwrap();

thread_local! {
    static REGISTRY: RefCell<Registry> = RefCell::default();
    static PACK: RefCell<Option<Arc<Archive>>> = RefCell::default();
    static GAME: RefCell<Option<PageGame>> = RefCell::default();
    static MIXER: Cell<Option<Mixer>> = Cell::default();
    static SAMPLES: RefCell<Vec<[f32; 2]>> = RefCell::default();
}

pub fn begin(registry: Registry) {
    std::panic::set_hook(Box::new(|panic| _ = say(&ToPage::Panicked { text: &panic.to_string() })));
    REGISTRY.set(registry);
}

fn with_game<T>(work: impl FnOnce(&mut PageGame) -> T) -> Option<T> {
    GAME.with_borrow_mut(|game| game.as_mut().map(work))
}

/// Allocates the buffer that the page writes its next bytes to.
#[unsafe(no_mangle)]
extern "C" fn paperstage_room(length: usize) -> *mut u8 {
    INBOX.set(vec![0; length]);
    INBOX.with_borrow_mut(Vec::as_mut_ptr)
}

/// Takes the packed game.
#[unsafe(no_mangle)]
extern "C" fn paperstage_open() {
    match Archive::open("game.zip", INBOX.take()) {
        Ok(pack) => PACK.set(Some(Arc::new(pack))),
        Err(bad) => _ = say(&ToPage::Refused { text: &format!("{}\nhelp: {}", bad.message, bad.help) }),
    }
}

/// Takes a message.
#[unsafe(no_mangle)]
extern "C" fn paperstage_hear() {
    let outcome = serde_json::from_slice(&INBOX.take()).map_err(|error| error.to_string()).and_then(handle);
    match outcome {
        Ok(value) => say(&ToPage::Answer { value }),
        Err(text) => say(&ToPage::Refused { text: &text }),
    };
}

fn handle(message: FromPage) -> Result<Value, String> {
    let pack = || PACK.with_borrow(Clone::clone).ok_or("no game is open");
    let registry = || REGISTRY.with_borrow(Clone::clone);
    let begun = match message {
        FromPage::Play { seed, place } => PageGame::live(pack()?, registry(), seed, &place)?,
        FromPage::Rehearse { input } => PageGame::scripted(pack()?, registry(), input.as_deref())?,
        other => return Ok(with_game(|game| game.handle(other)).unwrap_or_default()),
    };
    MIXER.take();
    GAME.set(Some(begun));
    Ok(Value::Null)
}

/// Runs the ticks that are due by the time of a frame.
#[unsafe(no_mangle)]
extern "C" fn paperstage_advance(milliseconds: f64) {
    with_game(|game| game.advance(from_milliseconds(milliseconds)));
}

/// Runs one tick, whatever the time.
#[unsafe(no_mangle)]
extern "C" fn paperstage_tick() {
    _ = with_game(PageGame::tick);
}

/// Draws, at this many pixels for each of the stage, and says whether the picture may have changed.
#[unsafe(no_mangle)]
extern "C" fn paperstage_draw(scale: f64) -> bool {
    with_game(|game| game.draw(scale)).unwrap_or(false)
}

/// The picture: its width and height, and then its pixels as a canvas takes them.
#[unsafe(no_mangle)]
extern "C" fn paperstage_picture() -> *const u32 {
    with_game(|game| game.picture().as_ptr()).unwrap_or(ptr::null())
}

/// The next pairs of samples, or null if they are silence.
///
/// A decoder that trips over a damaged file traps, with the mixer in hand and nothing else. The page goes on
/// with the game, and the next call makes a new mixer.
#[unsafe(no_mangle)]
extern "C" fn paperstage_mix(pairs: usize) -> *const [f32; 2] {
    let Some(mut mixer) = MIXER.take().or_else(|| with_game(|game| game.mixer())) else {
        return ptr::null();
    };
    let mut samples = SAMPLES.take();
    samples.resize(pairs, [0.0; 2]);
    mixer.mix(&mut samples);
    MIXER.set(Some(mixer));
    let start = if samples.iter().all(|&pair| pair == [0.0; 2]) { ptr::null() } else { samples.as_ptr() };
    SAMPLES.set(samples);
    start
}
