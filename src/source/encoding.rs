//! How a file spells its text in bytes, and the way back from text to those bytes.

use encoding_rs::{UTF_16BE, UTF_16LE};

/// The encoding in which a file was saved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding {
    pub(super) charset: &'static encoding_rs::Encoding,
    /// The length of the byte order mark; 0 without one.
    pub(super) bom_length: usize,
}

impl Encoding {
    /// Such as `UTF-8` or `Big5`.
    pub fn name(self) -> &'static str {
        self.charset.name()
    }

    /// The bytes for a piece of text, unless it holds a character that this encoding lacks.
    pub(super) fn encode(self, text: &str) -> Option<Vec<u8>> {
        if self.charset == UTF_16LE {
            Some(text.encode_utf16().flat_map(u16::to_le_bytes).collect())
        } else if self.charset == UTF_16BE {
            Some(text.encode_utf16().flat_map(u16::to_be_bytes).collect())
        } else {
            let (bytes, _, lacking) = self.charset.encode(text);
            (!lacking).then(|| bytes.into_owned())
        }
    }

    /// How many of a file's bytes make up the first `offset` bytes of its text.
    ///
    /// It decodes again, because encoding the text need not give the same bytes: Big5 has two codes for
    /// some characters, and none that it writes for others.
    pub(super) fn original_offset(self, bytes: &[u8], offset: usize) -> usize {
        let mut decoder = self.charset.new_decoder_without_bom_handling();
        let (mut read, mut written) = (self.bom_length, 0);
        while written < offset && read < bytes.len() {
            written += decoder.decode_to_utf8(&bytes[read..=read], &mut [0; 32], false).2;
            read += 1;
        }
        read
    }
}
