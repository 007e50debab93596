//! Decodes a sound a packet at a time.

use std::ops::RangeInclusive;
use std::panic::{AssertUnwindSafe, catch_unwind};

use symphonia::core::audio::{Channels, Position};
use symphonia::core::codecs::audio::well_known::CODEC_ID_MP3;
use symphonia::core::codecs::audio::{AudioDecoder, AudioDecoderOptions};
use symphonia::core::common::Limit;
use symphonia::core::errors::Error;
use symphonia::core::formats::probe::Hint;
use symphonia::core::formats::{FormatOptions, FormatReader, TrackType};
use symphonia::core::io::{MediaSourceStream, ReadOnlySource};
use symphonia::core::meta::MetadataOptions;
use symphonia::core::units::Duration;

use super::source::source;
use super::{EXPORT_AGAIN, Sound};
use crate::assets::AssetError;

/// The rates that a sound may have, in pairs of samples a second.
const RATES: RangeInclusive<u32> = 1_000..=384_000;

/// How many packets in a row may give no sound before the rest is given up.
const PATIENCE: usize = 64;

/// The most values in a Vorbis file's codebooks. The decoder would take gigabytes for a crafted one.
pub(super) const CODEBOOK_LIMIT: u64 = 2 << 20;

/// A sound's samples from its start, as pairs of left and right from -1 to 1.
pub struct SoundStream {
    format: Box<dyn FormatReader>,
    track: Track,
    rate: u32,
    /// For each channel, how much of it goes to the left and to the right.
    shares: Vec<[f32; 2]>,
    /// The packet in hand, interleaved, and how much of it has been given out.
    samples: Vec<f32>,
    taken: usize,
}

/// What is being decoded. An Ogg file may hold several, one after another.
struct Track {
    id: u32,
    decoder: Box<dyn AudioDecoder>,
    /// Where an MP3's header says that its frames end, in samples.
    stated_end: Option<u64>,
}

impl Track {
    fn of(format: &dyn FormatReader) -> Result<Self, Error> {
        let track = format.default_track(TrackType::Audio);
        let audio = track.and_then(|track| Some((track, track.codec_params.as_ref()?.audio()?)));
        let (track, codec) = audio.ok_or(Error::Unsupported("no audio track"))?;
        if codec.extra_data.as_deref().is_some_and(|setup| codebook_values(setup) > CODEBOOK_LIMIT) {
            return Err(Error::Unsupported("its Vorbis codebooks are too large"));
        }
        let decoder =
            symphonia::default::get_codecs().make_audio_decoder(codec, &AudioDecoderOptions::default())?;
        let length = track.num_frames.filter(|_| codec.codec == CODEC_ID_MP3);
        let stated_end = length.map(|length| length + u64::from(track.padding.unwrap_or(0)));
        Ok(Self { id: track.id, decoder, stated_end })
    }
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
        if !RATES.contains(&stream.rate) {
            let message = format!("the sound has {} samples a second, outside 1000 to 384000", stream.rate);
            return Err(AssetError::new(message, EXPORT_AGAIN));
        }
        Ok(stream)
    }

    /// Pairs of samples a second, at the last pair given. It changes where two files were joined.
    pub fn rate(&self) -> u32 {
        self.rate
    }

    fn read_headers(sound: &Sound) -> Result<Self, Error> {
        // Given a source that can seek, the decoder guesses an MP3's length from its first frames and stops there.
        let source = MediaSourceStream::new(Box::new(ReadOnlySource::new(source(sound))), Default::default());
        let tags = MetadataOptions::default().limit_tag_bytes(Limit::Maximum(1 << 20));
        let format =
            symphonia::default::get_probe().probe(&Hint::new(), source, FormatOptions::default(), tags)?;
        let track = Track::of(&*format)?;
        Ok(Self { format, track, rate: 0, shares: Vec::new(), samples: Vec::new(), taken: 0 })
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
        let mut packet = match self.format.next_packet() {
            Err(Error::ResetRequired) => {
                self.track = Track::of(&*self.format).ok()?;
                return Some(());
            }
            other => other.ok()??,
        };
        if packet.track_id != self.track.id {
            return Some(());
        }
        // The header of MP3 files that were joined counts only the first one.
        if self.track.stated_end.is_some_and(|end| packet.pts.get() >= end as i64) {
            packet.trim_end = Duration::ZERO;
        }
        if let Ok(decoded) = self.track.decoder.decode(&packet) {
            self.rate = decoded.spec().rate();
            self.shares.clear();
            share_out(decoded.spec().channels(), &mut self.shares);
            decoded.copy_to_vec_interleaved(&mut self.samples);
        } else if self.track.decoder.codec_params().codec == CODEC_ID_MP3 {
            // An MP3 decoder takes only frames with the rate and the channels of its first.
            self.track = Track::of(&*self.format).ok()?;
        }
        Some(())
    }
}

/// Lists how much of each channel is heard on the left and on the right.
fn share_out(channels: &Channels, shares: &mut Vec<[f32; 2]>) {
    const LEFT: Position = Position::REAR_LEFT.union(Position::SIDE_LEFT).union(Position::FRONT_LEFT_CENTER);
    const RIGHT: Position =
        Position::REAR_RIGHT.union(Position::SIDE_RIGHT).union(Position::FRONT_RIGHT_CENTER);
    match (channels.count(), channels) {
        (1, _) => shares.push([1.0, 1.0]),
        (3.., Channels::Positioned(positions)) => shares.extend(positions.iter().map(|position| {
            if position == Position::FRONT_LEFT {
                [1.0, 0.0]
            } else if position == Position::FRONT_RIGHT {
                [0.0, 1.0]
            } else if LEFT.contains(position) {
                [0.7, 0.0]
            } else if RIGHT.contains(position) {
                [0.0, 0.7]
            } else {
                [0.7, 0.7]
            }
        })),
        (count, _) => shares.extend([[1.0, 0.0], [0.0, 1.0]].into_iter().cycle().take(count)),
    }
}

impl Iterator for SoundStream {
    type Item = [f32; 2];

    fn next(&mut self) -> Option<[f32; 2]> {
        if self.taken == self.samples.len() {
            self.refill().filter(|()| RATES.contains(&self.rate))?;
        }
        let frame = self.samples.get(self.taken..self.taken + self.shares.len().max(1))?;
        self.taken += frame.len();
        let mut pair = [0.0f32; 2];
        for (sample, [left, right]) in frame.iter().zip(&self.shares) {
            pair = [pair[0] + sample * left, pair[1] + sample * right];
        }
        // A WAV of floats can hold anything.
        Some(pair.map(|sample| if sample.is_nan() { 0.0 } else { sample.clamp(-1.0, 1.0) }))
    }
}

/// At least as many values as the codebooks in a Vorbis header unfold to. Each starts, at any bit,
/// with a mark, its dimensions and its entries. The decoder refuses by itself one that alone is absurd.
pub(super) fn codebook_values(setup: &[u8]) -> u64 {
    let starts = setup.windows(9).flat_map(|bytes| {
        let bits = bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u128::from(byte));
        (0..8).map(move |shift| (bits >> shift) as u64)
    });
    let books = starts.filter(|bits| bits & 0xff_ffff == 0x56_4342);
    books.map(|bits| (bits >> 24 & 0xffff) * (bits >> 40)).filter(|&values| values <= 4 << 20).sum()
}
