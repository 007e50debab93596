//! Plays effects and music on the system's sound device.

mod device;
mod output;
#[cfg(test)]
mod tests;

use std::sync::mpsc::channel;
use std::time::Duration;

use crate::host::common::sound::{Mixer, Speaker};
use output::{Feed, Output};

/// How long a device may ask for nothing before it counts as lost, and how often a missing one is looked for.
const CHECK_EVERY: Duration = Duration::from_secs(1);

/// A speaker whose device is opened on a thread of its own, so that no call waits for it.
///
/// The first time that there is no device, `notice` is told so, on that thread. The game plays in silence until
/// there is one.
pub fn speaker(notice: impl FnOnce(&str) + Send + 'static) -> Speaker {
    speaker_on(device::open, CHECK_EVERY, notice)
}

/// `open` gives a device that plays from the feed until it is dropped.
fn speaker_on<Device: 'static>(
    open: impl FnMut(&Feed) -> Option<Device> + Send + 'static,
    check_every: Duration,
    notice: impl FnOnce(&str) + Send + 'static,
) -> Speaker {
    Speaker::opening(move |requests| {
        let (alive, speaker_dropped) = channel();
        let feed = Feed::new(Mixer::new(requests));
        Output { open: Box::new(open), feed, check_every, notice: Some(Box::new(notice)), speaker_dropped }
            .start();
        Box::new(alive)
    })
}
