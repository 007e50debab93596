//! A sound file that is known to play. It stays encoded, so long music costs only its file's size.

#[cfg(any(feature = "desktop", feature = "web"))]
mod source;
#[cfg(any(feature = "desktop", feature = "web"))]
mod stream;
#[cfg(all(test, any(feature = "desktop", feature = "web")))]
mod stream_tests;

use std::fmt;
use std::sync::Arc;

#[cfg(any(feature = "desktop", feature = "web"))]
pub use self::stream::SoundStream;
use super::AssetError;
use crate::source::fingerprint;

/// The most bytes in a sound file.
pub const SOUND_LIMIT: usize = 128 << 20;

const EXPORT_AGAIN: &str = "export it as WAV, Ogg Vorbis or MP3, with Audacity for instance";

/// A WAV, Ogg Vorbis or MP3 file. Clones share it, and sounds with the same bytes are equal.
#[derive(Clone)]
pub struct Sound {
    bytes: Arc<[u8]>,
    fingerprint: u64,
}

impl Sound {
    /// Checks the file by its contents, whatever its name. Only its first moment is decoded, and
    /// only on the desktop: the web player could not catch a decoder's panic, and its games have been checked.
    pub fn decode(bytes: &[u8]) -> Result<Self, AssetError> {
        if bytes.len() > SOUND_LIMIT {
            let message = format!("the sound is over the limit of {} MiB", SOUND_LIMIT >> 20);
            return Err(AssetError::new(
                message,
                "export it as Ogg Vorbis or MP3, which are far smaller than WAV",
            ));
        }
        check_kind(bytes)?;
        let sound = Self { bytes: bytes.into(), fingerprint: fingerprint(bytes) };
        #[cfg(feature = "desktop")]
        SoundStream::open(&sound)?;
        Ok(sound)
    }

    /// The file.
    pub fn bytes(&self) -> &Arc<[u8]> {
        &self.bytes
    }
}

impl PartialEq for Sound {
    fn eq(&self, other: &Self) -> bool {
        self.fingerprint == other.fingerprint
    }
}

impl fmt::Debug for Sound {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Sound({} bytes)", self.bytes.len())
    }
}

fn is_wav(bytes: &[u8]) -> bool {
    (bytes.starts_with(b"RIFF") || bytes.starts_with(b"RF64")) && bytes.get(8..12) == Some(b"WAVE")
}

/// Names the format of a file that was only renamed.
fn check_kind(bytes: &[u8]) -> Result<(), AssetError> {
    let has = |at: usize, mark: &[u8]| bytes.get(at..).is_some_and(|rest| rest.starts_with(mark));
    // Some encoders pad the start of an MP3 with zeros.
    let unpadded = &bytes[bytes.iter().take_while(|&&byte| byte == 0).count()..];
    let kind = match unpadded {
        _ if has(0, b"OggS") && has(28, b"OpusHead") => "Ogg Opus",
        _ if has(0, b"OggS") || has(0, b"ID3") || is_wav(bytes) => return Ok(()),
        [0xff, 0xf0 | 0xf1 | 0xf8 | 0xf9, ..] => "AAC",
        [0xff, 0xe0..=0xff, ..] => return Ok(()),
        _ if has(4, b"ftyp") => "M4A or MP4",
        _ if has(0, b"fLaC") => "FLAC",
        _ if has(0, b"MThd") => "MIDI",
        _ if has(0, b"FORM") => "AIFF",
        _ if has(0, b"\x30\x26\xb2\x75") => "WMA",
        _ if has(0, b"\x1a\x45\xdf\xa3") => "WebM",
        _ if bytes.is_empty() => return Err(AssetError::new("the sound file is empty", EXPORT_AGAIN)),
        _ => return Err(AssetError::new("this is not a WAV, Ogg Vorbis or MP3 file", EXPORT_AGAIN)),
    };
    Err(AssetError::new(format!("the sound is {kind}, which cannot be played"), EXPORT_AGAIN))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_of_another_kind_is_named() {
        let opus = [&b"OggS"[..], &[0; 24], b"OpusHead"].concat();
        let cases: [(&[u8], &str); 5] = [
            (b"", "the sound file is empty"),
            (b"<!DOCTYPE html>", "this is not a WAV, Ogg Vorbis or MP3 file"),
            (b"\0\0\0\x20ftypM4A ", "the sound is M4A or MP4, which cannot be played"),
            (b"MThd\0\0\0\x06", "the sound is MIDI, which cannot be played"),
            (&opus, "the sound is Ogg Opus, which cannot be played"),
        ];
        for (bytes, message) in cases {
            assert_eq!(Sound::decode(bytes).unwrap_err().message, message);
        }
    }
}
