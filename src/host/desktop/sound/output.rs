//! Keeps the mix going to whatever sound device there is, as devices come and go.
//!
//! Systems tell of a lost device in different ways, or not at all, but every lost device stops asking for samples.
//! So that is what is watched. The mixer outlives the devices, and the music goes on from where it was.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use crate::host::common::sound::Mixer;

/// Where a device gets its samples.
#[derive(Clone)]
pub struct Feed {
    mixer: Arc<Mutex<Mixer>>,
    /// Whether samples have been asked for since the last check.
    was_asked: Arc<AtomicBool>,
}

impl Feed {
    pub fn new(mixer: Mixer) -> Self {
        Self { mixer: Arc::new(Mutex::new(mixer)), was_asked: Arc::default() }
    }

    pub fn fill(&self, out: &mut [[f32; 2]]) {
        self.was_asked.store(true, Ordering::Relaxed);
        self.mixer().mix(out);
    }

    fn mixer(&self) -> MutexGuard<'_, Mixer> {
        self.mixer.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The checks that a new device may sit out before it first asks. Wireless ones take a while to wake.
const CHECKS_TO_WAKE: usize = 3;

type Opener<Device> = Box<dyn FnMut(&Feed) -> Option<Device> + Send>;
type Notice = Box<dyn FnOnce(&str) + Send>;

pub struct Output<Device> {
    pub open: Opener<Device>,
    pub feed: Feed,
    pub check_every: Duration,
    pub notice: Option<Notice>,
    /// Nothing is sent on this. It is disconnected when the speaker is dropped.
    pub speaker_dropped: Receiver<()>,
}

impl<Device: 'static> Output<Device> {
    pub fn start(self) {
        // A system that cannot start a thread cannot run a sound device either.
        _ = thread::Builder::new().name("sound".to_owned()).spawn(move || self.play());
    }

    /// Plays on one device. Closing a lost one can block for ever, so the next gets a new thread first.
    fn play(mut self) -> Option<()> {
        let _device = self.wait_for_device()?;
        for _ in 0..CHECKS_TO_WAKE {
            self.pause()?;
        }
        while self.feed.was_asked.swap(false, Ordering::Relaxed) {
            self.pause()?;
        }
        self.feed.mixer().skip_missed();
        self.start();
        Some(())
    }

    fn wait_for_device(&mut self) -> Option<Device> {
        loop {
            if let Some(device) = (self.open)(&self.feed) {
                return Some(device);
            }
            if let Some(notice) = self.notice.take() {
                notice("no sound device was found, so the game plays in silence");
            }
            self.pause()?;
            self.feed.mixer().skip_missed();
        }
    }

    /// Waits for the next check. `None` if the speaker has been dropped, which ends the thread.
    fn pause(&self) -> Option<()> {
        (self.speaker_dropped.recv_timeout(self.check_every) == Err(RecvTimeoutError::Timeout)).then_some(())
    }
}
