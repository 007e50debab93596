//! Adds the playing sounds into the samples that the device asks for.

use std::mem;
use std::sync::{Arc, Mutex};

use super::voice::Voice;
use crate::assets::Sound;

/// The most effects at once. A new one takes the place of the oldest.
pub const VOICE_LIMIT: usize = 32;

/// The most pieces of music at once: one playing and the others fading out.
const MUSIC_LIMIT: usize = 4;

/// The pairs of samples over which music fades for a pause. A cut would click.
const PAUSE_FADE: u16 = 240;

/// What the game has asked for since the mixer last looked. It stays small if no mixer ever does.
#[derive(Default)]
pub struct Requests {
    /// This one is a state, and stays when the others are taken.
    pub is_paused: bool,
    pub music: Option<Music>,
    pub effects: Vec<Effect>,
}

#[derive(PartialEq)]
pub struct Effect {
    pub sound: Sound,
    pub volume: f32,
    pub pitch: f64,
}

pub struct Music {
    pub sound: Option<Sound>,
    pub volume: f32,
    pub fade: f64,
}

pub struct Mixer {
    requests: Arc<Mutex<Requests>>,
    /// Oldest first, both.
    effects: Vec<Voice>,
    music: Vec<Voice>,
    /// The music that was last asked for. Any other is fading out.
    wanted: Option<Sound>,
    is_paused: bool,
    /// How loud the music is, from 0 in a pause to [`PAUSE_FADE`].
    presence: u16,
    /// What the sum is scaled by, to keep it in range.
    gain: f32,
}

impl Mixer {
    pub fn new(requests: Arc<Mutex<Requests>>) -> Self {
        Self {
            requests,
            effects: Vec::new(),
            music: Vec::new(),
            wanted: None,
            is_paused: false,
            presence: PAUSE_FADE,
            gain: 1.0,
        }
    }

    /// Fills `out` with the next pairs of left and right.
    pub fn mix(&mut self, out: &mut [[f32; 2]]) {
        self.take_requests();
        out.fill([0.0; 2]);
        self.add_music(out);
        self.effects.retain_mut(|voice| voice.add_to(out));
        self.limit(out);
    }

    /// Drops what should have been heard while there was no device: the effects, and music that was fading out.
    /// The music that is wanted now keeps its place.
    #[cfg(feature = "desktop")]
    pub fn skip_missed(&mut self) {
        self.take_requests();
        self.effects.clear();
        self.music.retain(|voice| voice.looped() == self.wanted.as_ref());
    }

    fn take_requests(&mut self) {
        // The device cannot wait. If the game holds the lock, its requests keep until the next call.
        let requests = self.requests.try_lock().ok().map(|mut requests| {
            let rest = Requests { is_paused: requests.is_paused, ..Requests::default() };
            mem::replace(&mut *requests, rest)
        });
        requests.into_iter().for_each(|requests| self.obey(requests));
    }

    /// Once it has faded for a pause, the music keeps its place.
    fn add_music(&mut self, out: &mut [[f32; 2]]) {
        let heard = if self.is_paused { out.len().min(self.presence.into()) } else { out.len() };
        self.music.retain_mut(|voice| voice.add_to(&mut out[..heard]));
        for pair in &mut out[..heard] {
            *pair = pair.map(|sample| sample * (f32::from(self.presence) / f32::from(PAUSE_FADE)));
            self.presence =
                if self.is_paused { self.presence - 1 } else { PAUSE_FADE.min(self.presence + 1) };
        }
    }

    fn obey(&mut self, requests: Requests) {
        self.is_paused = requests.is_paused;
        if self.is_paused {
            self.effects.iter_mut().for_each(|voice| voice.stop(0.0));
        }
        if let Some(music) = requests.music {
            self.change_music(music);
        }
        for effect in requests.effects {
            self.effects.extend(Voice::effect(&effect.sound, effect.volume, effect.pitch));
        }
        let extra = self.effects.len().saturating_sub(VOICE_LIMIT);
        self.effects[..extra].iter_mut().for_each(|voice| voice.stop(0.0));
    }

    fn change_music(&mut self, music: Music) {
        self.wanted = music.sound;
        let same = self.music.iter().position(|voice| voice.looped() == self.wanted.as_ref());
        let voice = same.map(|at| self.music.remove(at)).or_else(|| Voice::music(self.wanted.as_ref()?));
        self.music.iter_mut().for_each(|voice| voice.stop(music.fade));
        if let Some(mut voice) = voice {
            voice.fade_to(music.volume, music.fade);
            self.music.push(voice);
        }
        self.music.drain(..self.music.len().saturating_sub(MUSIC_LIMIT));
    }

    /// Turns a sum that is too loud down at once, and back up over a fifth of a second. Clipping it
    /// would crackle.
    fn limit(&mut self, out: &mut [[f32; 2]]) {
        for pair in out {
            let peak = pair[0].abs().max(pair[1].abs()).max(1.0);
            self.gain = (self.gain + 1e-4).min(1.0 / peak);
            *pair = pair.map(|sample| sample * self.gain);
        }
    }
}
