//! The bytes of a sound as the decoder is to see them: with no tags, and a WAV with a plain header.
//!
//! Recorders and editors write WAV files whose lengths are wrong or were never filled in, and whose chunks come in
//! any order. Players go by the format and the samples alone. Symphonia refuses such files and has no setting for
//! it, so it is given those two chunks under a new header.

use std::io::{Cursor, Read};
use std::ops::Range;

use super::{Sound, is_wav};

const PCM: u16 = 1;
const FLOAT: u16 = 3;
const A_LAW: u16 = 6;
const MU_LAW: u16 = 7;
const MP3: u16 = 0x55;

/// A part of a sound's file, which it shares.
struct Part(Sound, Range<usize>);

impl AsRef<[u8]> for Part {
    fn as_ref(&self) -> &[u8] {
        &self.0.bytes()[self.1.clone()]
    }
}

pub(super) fn source(sound: &Sound) -> impl Read + Send + Sync + use<> {
    let (bytes, start) = (sound.bytes(), after_tags(sound.bytes()));
    let (header, body) = plain_wav(&bytes[start..]).unwrap_or((Vec::new(), 0..bytes.len() - start));
    Cursor::new(header).chain(Cursor::new(Part(sound.clone(), start + body.start..start + body.end)))
}

/// Where the ID3 tags at a file's start end. They can hold megabytes of cover art.
fn after_tags(bytes: &[u8]) -> usize {
    let mut rest = bytes;
    while let [b'I', b'D', b'3', _, _, _, a, b, c, d, body @ ..] = rest {
        let size = [a, b, c, d].into_iter().fold(0, |size, byte| size << 7 | usize::from(byte & 0x7f));
        rest = body.get(size..).unwrap_or_default();
    }
    bytes.len() - rest.len()
}

/// A new header for a WAV file, and where its samples are.
fn plain_wav(bytes: &[u8]) -> Option<(Vec<u8>, Range<usize>)> {
    if !is_wav(bytes) {
        return None;
    }
    let (mut format, mut samples) = (bytes[chunk(bytes, b"fmt ")?].to_vec(), chunk(bytes, b"data")?);
    // A recorder that is stopped, or that writes to a pipe, leaves the length at 0.
    if samples.is_empty() {
        samples.end = bytes.len();
    }
    match u16::from_le_bytes(*format.first_chunk()?) {
        MP3 => return Some((Vec::new(), samples)),
        // These need nothing past the common 16 bytes, and a count of 0 further ones.
        PCM | FLOAT | A_LAW | MU_LAW => format = [format.get(..16)?, &[0, 0]].concat(),
        _ => {}
    }
    let length = |length: usize| (length as u32).to_le_bytes();
    let parts: [&[u8]; 7] =
        [b"RIFF", &[0xff; 4], b"WAVEfmt ", &length(format.len()), &format, b"data", &length(samples.len())];
    Some((parts.concat(), samples))
}

/// The body of the first chunk with this name, as far as the file goes.
fn chunk(bytes: &[u8], name: &[u8; 4]) -> Option<Range<usize>> {
    let mut at = 12;
    loop {
        let length = u32::from_le_bytes(*bytes.get(at + 4..)?.first_chunk()?) as usize;
        let body = at + 8..(at + 8).saturating_add(length).min(bytes.len());
        if bytes[at..].starts_with(name) {
            return Some(body);
        }
        // A chunk of odd length is followed by a byte of padding, which some writers forget.
        let is_padded = length % 2 == 1 && !bytes.get(body.end)?.is_ascii_alphabetic();
        at = body.end + usize::from(is_padded);
    }
}
