//! One playing sound: its place, its pitch and its fade.

use crate::assets::{Sound, SoundStream};

/// Pairs of samples a second in the mix. The audio library converts to the device's own rate.
pub const RATE: u32 = 48_000;

/// Seconds. A faster change of volume is heard as a click.
const SHORTEST_FADE: f64 = 0.005;

pub struct Voice {
    stream: SoundStream,
    looped: Option<Sound>,
    /// Four samples in a row. The voice is `between` of the way from the second to the third.
    window: [[f32; 2]; 4],
    between: f64,
    pitch: f64,
    /// How many of the window's samples lie past the sound's end.
    past_end: usize,
    volume: f64,
    target: f64,
    /// Pairs of the mix until the volume reaches the target.
    fade_left: u32,
    stopping: bool,
}

impl Voice {
    pub fn effect(sound: &Sound, volume: f32, pitch: f64) -> Option<Self> {
        let stream = SoundStream::open(sound).ok()?;
        Some(Self {
            pitch,
            stream,
            looped: None,
            window: [[0.0; 2]; 4],
            between: 3.0,
            past_end: 0,
            volume: volume.into(),
            target: volume.into(),
            fade_left: 0,
            stopping: false,
        })
    }

    /// Silent until it is faded in.
    pub fn music(sound: &Sound) -> Option<Self> {
        Some(Self { looped: Some(sound.clone()), ..Self::effect(sound, 0.0, 1.0)? })
    }

    pub fn looped(&self) -> Option<&Sound> {
        self.looped.as_ref()
    }

    /// Asking again for the volume that it is heading for does not draw the fade out.
    pub fn fade_to(&mut self, volume: f32, seconds: f64) {
        if self.stopping || self.target != f64::from(volume) {
            (self.target, self.fade_left, self.stopping) = (volume.into(), pairs_in(seconds), false);
        }
    }

    /// Fades out and ends, no later than it was already going to.
    pub fn stop(&mut self, seconds: f64) {
        let sooner = if self.stopping { self.fade_left } else { u32::MAX };
        (self.target, self.fade_left, self.stopping) = (0.0, pairs_in(seconds).min(sooner), true);
    }

    /// Adds its next samples to the mix, and tells whether it has more.
    pub fn add_to(&mut self, out: &mut [[f32; 2]]) -> bool {
        for pair in out {
            while self.between >= 1.0 {
                self.advance();
            }
            if self.past_end >= 3 || (self.stopping && self.fade_left == 0) {
                return false;
            }
            for (side, sample) in pair.iter_mut().enumerate() {
                *sample +=
                    curve(self.window.map(|pair| pair[side]), self.between as f32) * self.volume as f32;
            }
            self.between += f64::from(self.stream.rate()) * self.pitch / f64::from(RATE);
            if self.fade_left > 0 {
                self.volume += (self.target - self.volume) / f64::from(self.fade_left);
                self.fade_left -= 1;
            }
        }
        true
    }

    fn advance(&mut self) {
        let next = if self.past_end > 0 { None } else { self.stream.next().or_else(|| self.start_again()) };
        self.past_end += usize::from(next.is_none());
        self.window = [self.window[1], self.window[2], self.window[3], next.unwrap_or_default()];
        self.between -= 1.0;
    }

    fn start_again(&mut self) -> Option<[f32; 2]> {
        self.stream = SoundStream::open(self.looped.as_ref()?).ok()?;
        self.stream.next()
    }
}

fn pairs_in(seconds: f64) -> u32 {
    (seconds.max(SHORTEST_FADE) * f64::from(RATE)).round() as u32
}

/// The Catmull-Rom curve from `b` to `c`. Straight lines would hiss on sounds of a low rate.
fn curve([a, b, c, d]: [f32; 4], at: f32) -> f32 {
    b + 0.5 * at * (c - a + at * (2.0 * a - 5.0 * b + 4.0 * c - d + at * (3.0 * (b - c) + d - a)))
}
