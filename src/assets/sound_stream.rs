//! Decodes a sound a packet at a time.

use std::io::Cursor;
use std::panic::{AssertUnwindSafe, catch_unwind};

use symphonia::core::codecs::audio::{AudioDecoder, AudioDecoderOptions};
use symphonia::core::common::Limit;
use symphonia::core::errors::Error;
use symphonia::core::formats::probe::Hint;
use symphonia::core::formats::{FormatOptions, FormatReader, TrackType};
use symphonia::core::io::MediaSourceStream;
use symphonia::core::meta::MetadataOptions;

use super::sound::EXPORT_AGAIN;
use super::{AssetError, Sound};

/// How many packets in a row may give no sound before the rest is given up.
const PATIENCE: usize = 64;

/// The most values in a Vorbis file's codebooks. The decoder would take gigabytes for a crafted one.
const CODEBOOK_LIMIT: u64 = 2 << 20;

/// A sound's samples from its start, as pairs of left and right from -1 to 1.
pub struct SoundStream {
    format: Box<dyn FormatReader>,
    decoder: Box<dyn AudioDecoder>,
    track: u32,
    rate: u32,
    channels: usize,
    /// The packet in hand, interleaved, and how much of it has been given out.
    samples: Vec<f32>,
    taken: usize,
}

impl SoundStream {
    /// Reads the headers and decodes the first packet.
    pub fn open(sound: &Sound) -> Result<Self, AssetError> {
        let damaged = || AssetError::new("the sound is damaged or cut short", EXPORT_AGAIN);
        // A decoder that trips over a damaged file must not end the game.
        let mut stream = match catch_unwind(|| Self::read_headers(sound)).map_err(|_| damaged())? {
            Err(Error::Unsupported(what)) if !what.contains("probe") => {
                return Err(AssetError::new(
                    format!("the sound is of a kind that cannot be played ({what})"),
                    EXPORT_AGAIN,
                ));
            }
            other => other.map_err(|_| damaged())?,
        };
        stream
            .refill()
            .ok_or_else(|| AssetError::new("the file holds no sound that can be played", EXPORT_AGAIN))?;
        if !(1_000..=384_000).contains(&stream.rate) {
            let message = format!("the sound has {} samples a second, outside 1000 to 384000", stream.rate);
            return Err(AssetError::new(message, EXPORT_AGAIN));
        }
        Ok(stream)
    }

    /// Pairs of samples a second.
    pub fn rate(&self) -> u32 {
        self.rate
    }

    fn read_headers(sound: &Sound) -> Result<Self, Error> {
        let source = MediaSourceStream::new(Box::new(Cursor::new(Untagged::new(sound))), Default::default());
        let tags = MetadataOptions::default().limit_tag_bytes(Limit::Maximum(1 << 20));
        let format =
            symphonia::default::get_probe().probe(&Hint::new(), source, FormatOptions::default(), tags)?;
        let track = format.default_track(TrackType::Audio);
        let audio = track.and_then(|track| Some((track.id, track.codec_params.as_ref()?.audio()?)));
        let (track, codec) = audio.ok_or(Error::Unsupported("no audio track"))?;
        if codec.extra_data.as_deref().is_some_and(|setup| codebook_values(setup) > CODEBOOK_LIMIT) {
            return Err(Error::Unsupported("its Vorbis codebooks are too large"));
        }
        let decoder =
            symphonia::default::get_codecs().make_audio_decoder(codec, &AudioDecoderOptions::default())?;
        Ok(Self { format, decoder, track, rate: 0, channels: 1, samples: Vec::new(), taken: 0 })
    }

    /// Takes the next packet that holds sound, passing over damaged ones.
    fn refill(&mut self) -> Option<()> {
        self.samples.clear();
        self.taken = 0;
        for _ in 0..PATIENCE {
            catch_unwind(AssertUnwindSafe(|| self.decode_packet())).ok()??;
            if !self.samples.is_empty() {
                return Some(());
            }
        }
        None
    }

    fn decode_packet(&mut self) -> Option<()> {
        let packet = self.format.next_packet().ok()??;
        if packet.track_id == self.track
            && let Ok(decoded) = self.decoder.decode(&packet)
        {
            (self.rate, self.channels) = (decoded.spec().rate(), decoded.spec().channels().count());
            decoded.copy_to_vec_interleaved(&mut self.samples);
        }
        Some(())
    }
}

impl Iterator for SoundStream {
    type Item = [f32; 2];

    fn next(&mut self) -> Option<[f32; 2]> {
        if self.taken == self.samples.len() {
            self.refill()?;
        }
        let frame = self.samples.get(self.taken..self.taken + self.channels)?;
        self.taken += self.channels;
        let pair = match *frame {
            [] => return None,
            [both] => [both, both],
            [left, right] => [left, right],
            // Surround sound keeps its voices in the centre channel.
            [left, right, centre, ..] => [left + centre * 0.7, right + centre * 0.7],
        };
        // A WAV of floats can hold anything.
        Some(pair.map(|sample| if sample.is_nan() { 0.0 } else { sample.clamp(-1.0, 1.0) }))
    }
}

/// A file without the ID3 tags at its start, which can hold megabytes of cover art.
struct Untagged(Sound, usize);

impl Untagged {
    fn new(sound: &Sound) -> Self {
        let mut rest = &sound.bytes()[..];
        while let [b'I', b'D', b'3', _, _, _, a, b, c, d, body @ ..] = rest {
            let size = [a, b, c, d].into_iter().fold(0, |size, byte| size << 7 | usize::from(byte & 0x7f));
            rest = body.get(size..).unwrap_or_default();
        }
        Self(sound.clone(), sound.bytes().len() - rest.len())
    }
}

impl AsRef<[u8]> for Untagged {
    fn as_ref(&self) -> &[u8] {
        &self.0.bytes()[self.1..]
    }
}

/// At least as many values as the codebooks in a Vorbis header unfold to. Each starts, at any bit,
/// with a mark, its dimensions and its entries. The decoder refuses by itself one that alone is absurd.
fn codebook_values(setup: &[u8]) -> u64 {
    let starts = setup.windows(9).flat_map(|bytes| {
        let bits = bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u128::from(byte));
        (0..8).map(move |shift| (bits >> shift) as u64)
    });
    let books = starts.filter(|bits| bits & 0xff_ffff == 0x56_4342);
    books.map(|bits| (bits >> 24 & 0xffff) * (bits >> 40)).filter(|&values| values <= 4 << 20).sum()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::sin_cos;

    /// Each is a quarter of a second at 22,050 Hz: 440 Hz on the left and 660 Hz on the right, at half strength.
    const TONES: [&[u8]; 3] = [
        include_bytes!("../../tests/sounds/tones.wav"),
        include_bytes!("../../tests/sounds/tones.ogg"),
        include_bytes!("../../tests/sounds/tones.mp3"),
    ];

    #[test]
    fn each_format_gives_the_samples_that_were_encoded_with_no_gap() {
        for (index, bytes) in TONES.into_iter().enumerate() {
            let stream = SoundStream::open(&Sound::decode(bytes).unwrap()).unwrap();
            assert_eq!(stream.rate(), 22_050);
            let pairs: Vec<[f32; 2]> = stream.collect();
            assert_eq!(pairs.len(), 5512, "{index}");
            for (side, pitch) in [440.0, 660.0].into_iter().enumerate() {
                let wanted = |at: usize| 0.5 * sin_cos(360.0 * pitch * at as f64 / 22_050.0).0;
                let error: f64 = (0..5512).map(|at| (f64::from(pairs[at][side]) - wanted(at)).abs()).sum();
                assert!(error / 5512.0 < 0.02, "{index}: {error}");
            }
        }
    }

    #[test]
    fn cover_art_of_any_size_is_passed_over() {
        let tagged = [&b"ID3\x03\0\0\x01\0\0\0"[..], &vec![7; 1 << 21], TONES[2]].concat();
        assert_eq!(SoundStream::open(&Sound::decode(&tagged).unwrap()).unwrap().count(), 5512);
    }

    #[test]
    fn codebooks_are_counted_wherever_they_start() {
        let book = |shift: u32| ((0x56_4342u128 | 8 << 24 | 100_000 << 40) << shift).to_le_bytes();
        assert_eq!(codebook_values([book(0), book(3), book(7)].as_flattened()), 2_400_000);
        assert!((1000..CODEBOOK_LIMIT / 4).contains(&codebook_values(TONES[1])));
    }

    #[test]
    fn a_file_cut_in_its_headers_is_refused() {
        for bytes in TONES {
            assert_eq!(Sound::decode(&bytes[..30]).unwrap_err().message, "the sound is damaged or cut short");
        }
    }

    #[test]
    fn a_damaged_file_is_refused_or_ends_with_samples_in_range() {
        for (bytes, round) in TONES.into_iter().flat_map(|bytes| (0..100).map(move |round| (bytes, round))) {
            let mut bytes = bytes.to_vec();
            let noise = crate::math::mix(round, 1) as usize;
            let at = noise % if round % 2 == 0 { 64 } else { bytes.len() };
            bytes[at] = (noise >> 24) as u8;
            if let Ok(sound) = Sound::decode(&bytes) {
                let pairs: Vec<[f32; 2]> = SoundStream::open(&sound).unwrap().take(1 << 20).collect();
                assert!(
                    pairs.len() < 1 << 20 && pairs.as_flattened().iter().all(|sample| sample.abs() <= 1.0)
                );
            }
        }
    }
}
