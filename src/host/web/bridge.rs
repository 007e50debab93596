//! The module's exports and imports. They pass only numbers, so no tool has to write glue for them.
//!
//! The page asks for room, writes there, and then calls an export, which takes those bytes. Rust follows no
//! pointer from outside.

#![allow(unsafe_code, reason = "names that the page links to")]

use std::cell::{Cell, RefCell};
use std::ptr;
use std::sync::Arc;
use std::time::Duration;

use serde_json::Value;

use super::common::PLAYER_VERSION;
use super::common::sound::Mixer;
use super::messages::{FromPage, ToPage};
use super::playing::Playing;
use crate::engine::Registry;
use crate::source::Archive;

/// By this `pack --web` knows a player that suits its page.
#[cfg_attr(target_arch = "wasm32", unsafe(link_section = "paperstage.version"))]
#[used]
static VERSION: [u8; PLAYER_VERSION.len()] = *PLAYER_VERSION.as_bytes().first_chunk().unwrap();

#[link(wasm_import_module = "page")]
unsafe extern "C" {
    /// Reads a message, and may write an answer.
    safe fn tell(json: *const u8, length: usize);
    /// Milliseconds, as `performance.now` gives them.
    safe fn now() -> f64;
}

thread_local! {
    static INBOX: RefCell<Vec<u8>> = RefCell::default();
    static REGISTRY: RefCell<Registry> = RefCell::default();
    static PACK: RefCell<Option<Arc<Archive>>> = RefCell::default();
    static PLAYING: RefCell<Option<Playing>> = RefCell::default();
    static MIXER: Cell<Option<Mixer>> = Cell::default();
    static SAMPLES: RefCell<Vec<[f32; 2]>> = RefCell::default();
}

pub fn begin(registry: Registry) {
    std::panic::set_hook(Box::new(|panic| _ = say(&ToPage::Panicked { text: &panic.to_string() })));
    REGISTRY.set(registry);
}

/// Tells the page something, and gives its answer, which is mostly empty.
pub fn say(message: &ToPage<'_>) -> Vec<u8> {
    let json = serde_json::to_vec(message).unwrap_or_default();
    tell(json.as_ptr(), json.len());
    INBOX.take()
}

/// The time since the page was opened.
pub fn time() -> Duration {
    from_milliseconds(now())
}

fn from_milliseconds(milliseconds: f64) -> Duration {
    Duration::try_from_secs_f64(milliseconds / 1000.0).unwrap_or_default()
}

fn playing<T>(work: impl FnOnce(&mut Playing) -> T) -> Option<T> {
    PLAYING.with_borrow_mut(|playing| playing.as_mut().map(work))
}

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
    let outcome = serde_json::from_slice(&INBOX.take()).map_err(|error| error.to_string()).and_then(hear);
    match outcome {
        Ok(value) => say(&ToPage::Answer { value }),
        Err(text) => say(&ToPage::Refused { text: &text }),
    };
}

fn hear(message: FromPage) -> Result<Value, String> {
    let pack = || PACK.with_borrow(Clone::clone).ok_or("no game is open");
    let registry = || REGISTRY.with_borrow(Clone::clone);
    let begun = match message {
        FromPage::Play { seed, place } => Playing::live(pack()?, registry(), seed, &place)?,
        FromPage::Rehearse { input } => Playing::rehearsal(pack()?, registry(), input.as_deref())?,
        other => return Ok(playing(|playing| playing.hear(other)).unwrap_or_default()),
    };
    MIXER.take();
    PLAYING.set(Some(begun));
    Ok(Value::Null)
}

/// Runs the ticks that are due by the time of a frame.
#[unsafe(no_mangle)]
extern "C" fn paperstage_advance(milliseconds: f64) {
    playing(|playing| playing.advance(from_milliseconds(milliseconds)));
}

/// Runs one tick, whatever the time.
#[unsafe(no_mangle)]
extern "C" fn paperstage_tick() {
    playing(Playing::tick);
}

/// Draws, at this many pixels for each of the stage, and says whether the picture may have changed.
#[unsafe(no_mangle)]
extern "C" fn paperstage_draw(scale: f64) -> bool {
    playing(|playing| playing.draw(scale)).unwrap_or(false)
}

/// The picture: its width and height, and then its pixels as a canvas takes them.
#[unsafe(no_mangle)]
extern "C" fn paperstage_picture() -> *const u32 {
    playing(|playing| playing.picture().as_ptr()).unwrap_or(ptr::null())
}

/// The next pairs of samples, or null if they are silence.
///
/// A decoder that trips over a damaged file traps, with the mixer in hand and nothing else. The page goes on
/// with the game, and the next call makes a new mixer.
#[unsafe(no_mangle)]
extern "C" fn paperstage_mix(pairs: usize) -> *const [f32; 2] {
    let Some(mut mixer) = MIXER.take().or_else(|| playing(|playing| playing.mixer())) else {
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
