//! Turns what a game wants heard into samples, for whatever device a host has.

mod mixer;
mod voice;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use mixer::{Effect, Music, Requests};
pub use mixer::{Mixer, VOICE_LIMIT};
#[cfg(feature = "desktop")]
pub use voice::RATE;

use crate::assets::Sound;

/// A device that plays until it is dropped.
type Device = Box<dyn Send>;
type Opener = Box<dyn FnOnce(Arc<Mutex<Requests>>) -> Device + Send>;

/// The game's way to make sound. The default has no device: whoever holds it asks its mixer for the samples.
///
/// A volume is 1 for the sound as recorded, and at most 4. Fades are in seconds.
#[derive(Default)]
pub struct Speaker {
    requests: Arc<Mutex<Requests>>,
    /// Here until the device is first needed.
    opener: Option<Opener>,
    device: Option<Device>,
}

impl Speaker {
    /// A speaker that opens its device when the first sound is asked for, and closes it when it is dropped.
    #[cfg(feature = "desktop")]
    pub fn opening(open: impl FnOnce(Arc<Mutex<Requests>>) -> Device + Send + 'static) -> Self {
        Self { opener: Some(Box::new(open)), ..Self::default() }
    }

    /// A new mixer for what is asked of this speaker.
    #[cfg(any(test, not(feature = "desktop")))]
    pub fn mixer(&self) -> Mixer {
        Mixer::new(self.requests.clone())
    }

    /// Plays what a game asks for. Other notices make no sound.
    pub fn carry_out(&mut self, notice: &crate::engine::Notice) {
        use crate::engine::Notice::{Music, Sound};
        match notice {
            Sound(audio) => self.play(&audio.sound, audio.volume(), audio.pitch()),
            Music { audio: Some(audio), fade } => self.music(&audio.sound, audio.volume(), *fade),
            Music { audio: None, fade } => self.stop_music(*fade),
            _ => {}
        }
    }

    /// Plays a sound once. A `pitch` of 2 is an octave higher and twice as fast.
    pub fn play(&mut self, sound: &Sound, volume: f64, pitch: f64) {
        if self.requests().is_paused {
            return;
        }
        self.open();
        let effect =
            Effect { sound: sound.clone(), volume: level(volume), pitch: within(pitch, 1.0 / 16.0, 16.0) };
        let effects = &mut self.requests().effects;
        // A hundred coins taken in one tick should sound like one, not a hundred times as loud.
        if !effects.contains(&effect) {
            if effects.len() == VOICE_LIMIT {
                effects.remove(0);
            }
            effects.push(effect);
        }
    }

    /// Loops a sound, cross-fading from any other music. If it is the music already, it plays on and
    /// only its volume changes.
    pub fn music(&mut self, sound: &Sound, volume: f64, fade: f64) {
        self.open();
        self.requests().music = Some(Music { sound: Some(sound.clone()), volume: level(volume), fade });
    }

    /// Fades the music out.
    pub fn stop_music(&mut self, fade: f64) {
        self.requests().music = Some(Music { sound: None, volume: 0.0, fade });
    }

    /// A pause ends the effects and takes no new ones. The music waits, and goes on from where it was.
    pub fn set_paused(&mut self, is_paused: bool) {
        let mut requests = self.requests();
        requests.is_paused = is_paused;
        requests.effects.retain(|_| !is_paused);
    }

    pub(in crate::host) fn requests(&self) -> MutexGuard<'_, Requests> {
        self.requests.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn open(&mut self) {
        if let Some(open) = self.opener.take() {
            self.device = Some(open(self.requests.clone()));
        }
    }
}

fn level(volume: f64) -> f32 {
    within(volume, 0.0, 4.0) as f32
}

fn within(number: f64, low: f64, high: f64) -> f64 {
    if number.is_nan() { 1.0 } else { number.clamp(low, high) }
}
