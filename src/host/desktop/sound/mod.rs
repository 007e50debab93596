//! Plays effects and music on the system's sound device.

mod device;
#[cfg(test)]
mod tests;

use std::sync::mpsc::channel;
use std::thread;

use crate::host::common::sound::{Mixer, Speaker};

/// A speaker whose device is opened on a thread of its own, so that no call waits for it.
///
/// If there turns out to be no device, `notice` is told so once, on that thread, and the game plays in silence.
pub fn speaker(notice: impl FnOnce(&str) + Send + 'static) -> Speaker {
    Speaker::opening(|requests| {
        // Dropping the sender ends the thread.
        let (alive, dropped) = channel::<()>();
        // A system that cannot start a thread cannot run a sound device either.
        _ = thread::Builder::new().name("sound".to_owned()).spawn(move || {
            match device::open(|| Mixer::new(requests.clone())) {
                Some(_playing) => _ = dropped.recv(),
                None => notice("no sound device was found, so the game plays in silence"),
            }
        });
        Box::new(alive)
    })
}
