//! The functions that the page calls. They pass only numbers, so no tool has to write glue for them.
//!
//! To pass bytes, the page asks `paperstage_room` for a buffer, writes there, and then calls an export, which takes
//! those bytes. So Rust follows no pointer from outside.

#![allow(unsafe_code, reason = "names that the page links to")]

use std::cell::{Cell, RefCell};
use std::ptr;

use super::imports::{ATTACHED, INBOX, from_milliseconds, say};
use super::messages::ToPage;
use super::program::Program;
use crate::host::common::PLAYER_VERSION;
use crate::host::common::sound::Mixer;

/// By this `pack --web` knows a player that suits its page.
#[cfg_attr(target_arch = "wasm32", unsafe(link_section = "paperstage.version"))]
#[used]
static VERSION: [u8; PLAYER_VERSION.len()] = *PLAYER_VERSION.as_bytes().first_chunk().unwrap();

thread_local! {
    static PROGRAM: RefCell<Option<Box<dyn Program>>> = RefCell::default();
    static MIXER: Cell<Option<Mixer>> = Cell::default();
    static SAMPLES: RefCell<Vec<[f32; 2]>> = RefCell::default();
}

pub fn begin(program: impl Program + 'static) {
    std::panic::set_hook(Box::new(|panic| _ = say(&ToPage::Panicked { text: &panic.to_string() })));
    PROGRAM.set(Some(Box::new(program)));
}

fn with_program<T>(work: impl FnOnce(&mut dyn Program) -> T) -> Option<T> {
    PROGRAM.with_borrow_mut(|program| program.as_mut().map(|program| work(&mut **program)))
}

/// Allocates the buffer that the page writes its next bytes to.
#[unsafe(no_mangle)]
extern "C" fn paperstage_room(length: usize) -> *mut u8 {
    INBOX.set(vec![0; length]);
    INBOX.with_borrow_mut(Vec::as_mut_ptr)
}

/// Takes a file that goes with the next message.
#[unsafe(no_mangle)]
extern "C" fn paperstage_attach() {
    ATTACHED.with_borrow_mut(|attached| attached.push(INBOX.take()));
}

/// Takes a message.
#[unsafe(no_mangle)]
extern "C" fn paperstage_hear() {
    let (json, attached) = (INBOX.take(), ATTACHED.take());
    match with_program(|program| program.hear(&json, attached)) {
        Some(Ok(value)) => say(&ToPage::Answer { value }),
        Some(Err(text)) => say(&ToPage::Refused { text: &text }),
        None => say(&ToPage::Refused { text: "the program's `main` has not called Paperstage's" }),
    };
    if with_program(|program| program.take_has_begun()) == Some(true) {
        MIXER.take();
    }
}

/// Runs the ticks that are due by the time of a frame.
#[unsafe(no_mangle)]
extern "C" fn paperstage_advance(milliseconds: f64) {
    with_program(|program| program.advance(from_milliseconds(milliseconds)));
}

/// Runs one tick, whatever the time.
#[unsafe(no_mangle)]
extern "C" fn paperstage_tick() {
    with_program(|program| program.tick());
}

/// Draws, at this many pixels for each of the stage, and says whether the picture may have changed.
#[unsafe(no_mangle)]
extern "C" fn paperstage_draw(scale: f64) -> bool {
    with_program(|program| program.draw(scale)).unwrap_or(false)
}

/// The picture: its width and height, and then its pixels as a canvas takes them.
#[unsafe(no_mangle)]
extern "C" fn paperstage_picture() -> *const u32 {
    with_program(|program| program.screen().picture().as_ptr()).unwrap_or(ptr::null())
}

/// The next pairs of samples, or null if they are silence.
///
/// A decoder that trips over a damaged file traps, with the mixer in hand and nothing else. The page goes on
/// with the game, and the next call makes a new mixer.
#[unsafe(no_mangle)]
extern "C" fn paperstage_mix(pairs: usize) -> *const [f32; 2] {
    let Some(mut mixer) = MIXER.take().or_else(|| with_program(|program| program.mixer()).flatten()) else {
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
