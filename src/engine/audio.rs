//! What a game wants heard. The engine itself plays nothing.

use crate::assets::Sound;
use crate::scene::Asset;
use crate::script::FileKind;
use crate::world::{MissingFile, ROOT, World};

const LOUDEST: f64 = 4.0;

/// A sound file, and how to play it.
#[derive(Clone, Debug, PartialEq)]
pub struct Audio {
    pub(crate) sound: Sound,
    pub(super) volume: f64,
    pub(super) pitch: f64,
}

impl Audio {
    /// The WAV, Ogg Vorbis or MP3 file.
    pub fn bytes(&self) -> &[u8] {
        self.sound.bytes()
    }

    /// From 0 to 4; 1 is as recorded. The player's `sound_level` or `music_level` is part of it.
    pub fn volume(&self) -> f64 {
        self.volume
    }

    /// 2 is an octave higher and twice as fast.
    pub fn pitch(&self) -> f64 {
        self.pitch
    }

    /// What a `sound` step plays.
    pub(super) fn of(world: &World, written: &str, volume: f64, pitch: f64) -> Option<Self> {
        Self::from_file(world, written, volume * world.stage_settings().sound_level, pitch)
    }

    /// Nothing if the file could not be had, which has been reported.
    fn from_file(world: &World, written: &str, volume: f64, pitch: f64) -> Option<Self> {
        let Asset::Sound(sound) = world.library.get(FileKind::Sound, written)? else { return None };
        Some(Self { sound: sound.clone(), volume: volume.min(LOUDEST), pitch })
    }
}

/// The stage's music, and the seconds that a change to it takes.
pub fn music(world: &World) -> (Option<Audio>, f64) {
    let music = &world.stage_settings().music;
    let volume = music.volume.min(LOUDEST) * music.level;
    let audio = music.file.as_ref().and_then(|written| Audio::from_file(world, written, volume, 1.0));
    (audio, music.fade)
}

/// The stage's music, if a script has named one that is not loaded.
pub fn missing_music(world: &World) -> Option<MissingFile> {
    let written = world.stage_settings().music.file.as_ref()?;
    let span = world.definition(ROOT).word.span;
    let wanted = || MissingFile { kind: FileKind::Sound, written: written.clone(), span };
    world.library.get(FileKind::Sound, written).is_none().then(wanted)
}
