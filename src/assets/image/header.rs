//! What an image file is, how large, and whether it is all there, found without decoding a pixel.
//!
//! Decoders forgive a missing end, but that is just how a file looks while it is being exported.

use image::metadata::Orientation;

use crate::assets::{AssetError, limits};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Format {
    Png,
    Jpeg,
    Gif,
    Bmp,
    WebP,
    Aseprite,
}

pub(super) struct Header {
    pub format: Format,
    width: u32,
    height: u32,
    pub frames: usize,
    /// How the camera or the editor says that the picture is to be turned.
    pub orientation: Option<Orientation>,
    is_complete: bool,
}

/// The number in `length` bytes at `at`, most significant first.
fn big_endian(bytes: &[u8], at: usize, length: usize) -> Option<u32> {
    Some(bytes.get(at..)?.get(..length)?.iter().fold(0, |sum, &byte| sum << 8 | u32::from(byte)))
}

/// The number in `length` bytes at `at`, least significant first.
fn little_endian(bytes: &[u8], at: usize, length: usize) -> Option<u32> {
    Some(bytes.get(at..)?.get(..length)?.iter().rfold(0, |sum, &byte| sum << 8 | u32::from(byte)))
}

/// `Some` if the file is at least `length` bytes long.
fn reaches(bytes: &[u8], length: u32) -> Option<()> {
    (bytes.len() >= length as usize).then_some(())
}

impl Header {
    pub fn of(bytes: &[u8]) -> Result<Self, AssetError> {
        let format = match bytes {
            [0x89, b'P', b'N', b'G', ..] => Format::Png,
            [b'G', b'I', b'F', b'8', ..] => Format::Gif,
            [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => Format::WebP,
            [_, _, _, _, 0xE0, 0xA5, _, _, _, _, _, _, 8 | 16 | 32, 0, ..] => Format::Aseprite,
            [0xFF, 0xD8, 0xFF, ..] => Format::Jpeg,
            [b'B', b'M', ..] => Format::Bmp,
            _ => return Err(unknown(bytes)),
        };
        let mut header =
            Self { format, width: 0, height: 0, frames: 0, orientation: None, is_complete: false };
        // Each walk notes what it passes, and gives `None` if it runs off the end.
        let end = match format {
            Format::Png => header.png(bytes),
            Format::Jpeg => header.jpeg(bytes),
            Format::Gif => header.gif(bytes),
            Format::Bmp => header.bmp(bytes),
            Format::WebP => header.webp(bytes),
            Format::Aseprite => header.aseprite(bytes),
        };
        Ok(Self { is_complete: end.is_some(), frames: header.frames.max(1), ..header })
    }

    /// What its pixels will take of the limit.
    pub fn bytes(&self) -> u64 {
        (u64::from(self.width) * u64::from(self.height)).saturating_mul(4 * self.frames as u64)
    }

    /// Refuses a file that is too large, cut short or empty.
    pub fn check_limits(&self, memory_limit: usize) -> Result<(), AssetError> {
        limits::check_size(self.width, self.height, self.frames, memory_limit)?;
        if !self.is_complete {
            return Err(AssetError::new(
                format!("this {} file is cut short", self.name()),
                "if it is still being saved or downloaded, wait; otherwise export it again",
            ));
        }
        if self.width == 0 || self.height == 0 {
            return Err(self.damaged("it has no pixels"));
        }
        Ok(())
    }

    pub fn damaged(&self, reason: impl std::fmt::Display) -> AssetError {
        let reason = reason.to_string().split_whitespace().collect::<Vec<_>>().join(" ");
        AssetError::new(
            format!("this {} file is damaged, or of a kind that cannot be read ({reason})", self.name()),
            "export it again; PNG is the safest format",
        )
    }

    fn name(&self) -> &'static str {
        match self.format {
            Format::Png => "PNG",
            Format::Jpeg => "JPEG",
            Format::Gif => "GIF",
            Format::Bmp => "BMP",
            Format::WebP => "WebP",
            Format::Aseprite => "Aseprite",
        }
    }

    /// A file may state several sizes; the largest is the one to fear.
    fn note(&mut self, width: u32, height: u32) {
        (self.width, self.height) = (self.width.max(width), self.height.max(height));
    }

    /// The first Exif block that has an orientation counts. Only JPEG needs the prefix, but writers copy it along.
    fn note_exif(&mut self, block: &[u8]) {
        let block = block.strip_prefix(b"Exif\0\0").unwrap_or(block);
        self.orientation = self.orientation.or_else(|| Orientation::from_exif_chunk(block));
    }

    fn png(&mut self, bytes: &[u8]) -> Option<()> {
        self.note(big_endian(bytes, 16, 4)?, big_endian(bytes, 20, 4)?);
        let mut rest = bytes.get(8..)?;
        loop {
            let kind = rest.get(4..8)?;
            let (body, after) = rest[8..].split_at_checked(big_endian(rest, 0, 4)? as usize)?;
            rest = after.get(4..)?;
            match kind {
                b"eXIf" => self.note_exif(body),
                b"fcTL" => self.frames += 1,
                b"IEND" => return Some(()),
                _ => {}
            }
        }
    }

    fn jpeg(&mut self, bytes: &[u8]) -> Option<()> {
        let mut at = 2;
        loop {
            at += bytes.get(at..)?.iter().position(|&byte| byte == 0xFF)? + 1;
            match *bytes.get(at)? {
                0xD9 => return Some(()),
                // Stuffing, padding and restarts have no length.
                0x00 | 0x01 | 0xD0..=0xD8 | 0xFF => continue,
                0xE1 => self.note_exif(
                    bytes.get(at + 3..)?.get(..big_endian(bytes, at + 1, 2)?.saturating_sub(2) as usize)?,
                ),
                0xC0..=0xC3 | 0xC5..=0xC7 | 0xC9..=0xCB | 0xCD..=0xCF => {
                    self.note(big_endian(bytes, at + 6, 2)?, big_endian(bytes, at + 4, 2)?);
                }
                _ => {}
            }
            // Skipping whole segments also skips the end mark of a camera's thumbnail.
            at += 1 + big_endian(bytes, at + 1, 2)? as usize;
        }
    }

    fn gif(&mut self, bytes: &[u8]) -> Option<()> {
        let palette = |flags: u8| if flags & 0x80 == 0 { 0 } else { 6 << (flags & 7) };
        self.note(little_endian(bytes, 6, 2)?, little_endian(bytes, 8, 2)?);
        let mut at = 13 + palette(*bytes.get(10)?);
        loop {
            match *bytes.get(at)? {
                b'!' => at += 2,
                b',' => {
                    self.note(little_endian(bytes, at + 5, 2)?, little_endian(bytes, at + 7, 2)?);
                    self.frames += 1;
                    at += 11 + palette(*bytes.get(at + 9)?);
                }
                // The trailer, or damage that the decoder will describe.
                _ => return Some(()),
            }
            while let length @ 1.. = *bytes.get(at)? {
                at += 1 + usize::from(length);
            }
            at += 1;
        }
    }

    fn bmp(&mut self, bytes: &[u8]) -> Option<()> {
        let side = |at| little_endian(bytes, at, 4).map(|side| side.cast_signed().unsigned_abs());
        match little_endian(bytes, 14, 4)? {
            12 => self.note(little_endian(bytes, 18, 2)?, little_endian(bytes, 20, 2)?),
            _ => self.note(side(18)?, side(22)?),
        }
        reaches(bytes, little_endian(bytes, 2, 4)?)
    }

    fn webp(&mut self, bytes: &[u8]) -> Option<()> {
        let length = little_endian(bytes, 4, 4)?.saturating_add(8);
        let mut at = 12usize;
        while at.saturating_add(8) < length as usize {
            let size = little_endian(bytes, at + 4, 4)? as usize;
            let (kind, body) = (&bytes[at..at + 4], &bytes[at + 8..]);
            match kind {
                b"VP8X" => self.note(little_endian(body, 4, 3)? + 1, little_endian(body, 7, 3)? + 1),
                b"VP8 " => {
                    self.note(little_endian(body, 6, 2)? & 0x3FFF, little_endian(body, 8, 2)? & 0x3FFF)
                }
                b"VP8L" => {
                    let sides = little_endian(body, 1, 4)?;
                    self.note((sides & 0x3FFF) + 1, (sides >> 14 & 0x3FFF) + 1);
                }
                b"EXIF" => self.note_exif(body.get(..size)?),
                b"ANMF" => {
                    // Step into the frame, whose own chunks state a size too.
                    self.frames += 1;
                    at += 24;
                    continue;
                }
                _ => {}
            }
            at = (at + 8 + size % 2).checked_add(size)?;
        }
        reaches(bytes, length)
    }

    fn aseprite(&mut self, bytes: &[u8]) -> Option<()> {
        self.note(little_endian(bytes, 8, 2)?, little_endian(bytes, 10, 2)?);
        self.frames = little_endian(bytes, 6, 2)? as usize;
        reaches(bytes, little_endian(bytes, 0, 4)?)
    }
}

/// Names what the file is instead, where that is easy to tell.
fn unknown(bytes: &[u8]) -> AssetError {
    let start = &bytes[..bytes.len().min(512)];
    let has = |mark: &[u8]| start.windows(mark.len()).any(|window| window == mark);
    let message = match bytes {
        [] => {
            let help = "if it is still being saved, wait; otherwise export it again";
            return AssetError::new("this image file is empty", help);
        }
        _ if bytes.starts_with(b"version https://git-lfs") => {
            return AssetError::new("this is a Git LFS pointer, not the image itself", "run `git lfs pull`");
        }
        [b'8', b'B', b'P', b'S', ..] => "this is a Photoshop document, which cannot be read",
        [b'I', b'I', 42, 0, ..] | [b'M', b'M', 0, 42, ..] => "this is a TIFF image, which cannot be read",
        [_, _, _, _, b'f', b't', b'y', b'p', ..] => "this is an HEIC or AVIF image, which cannot be read",
        _ if has(b"<html") || has(b"<!DOCTYPE html") => "this is a web page, not an image",
        _ if has(b"<svg") => "this is an SVG drawing, which cannot be read",
        _ if bytes.len() < 14 => "this file is cut short, or is not an image",
        _ => "this file is not an image that can be read",
    };
    AssetError::new(
        message,
        "save the picture as PNG, JPEG, GIF, BMP, WebP or Aseprite; renaming is not enough",
    )
}
