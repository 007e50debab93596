//! PNG files, as `render`, `sheet`, `bake` and `test` name, write and know them again.
//!
//! Each ends with a *mark*: a text chunk with the command that made it and a checksum of all before it. An editor
//! may keep the chunk, but it then no longer fits, so a picture that was painted on is not taken for an output.

use std::path::{Path, PathBuf};

use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{ExtendedColorType, ImageEncoder, ImageFormat};

use crate::host::desktop::Failure;
use crate::render::Frame;

/// The commands in marks. The pictures of `test` are the very files that `render` makes of those moments.
pub const RENDER: &str = "render";
pub const SHEET: &str = "sheet";

/// The bytes of the chunk that ends every PNG file.
const END: usize = 12;
/// How a mark begins, after its length.
const MARK: &[u8] = b"tEXtSoftware\0Paperstage ";
/// A picture with fewer pixels may come out of two encoders as the same bytes.
const FEWEST_TELLING_PIXELS: u64 = 64 * 64;

pub fn png_name(typed: &str) -> Result<PathBuf, &'static str> {
    let is_png = Path::new(typed).extension().is_some_and(|ending| ending.eq_ignore_ascii_case("png"));
    if is_png { Ok(typed.into()) } else { Err("end the name in `.png`") }
}

/// A frame as a file, with the mark of `command`.
pub fn to_png(frame: &Frame, command: &str) -> Result<Vec<u8>, Failure> {
    let png = encode(&frame.to_rgba(), (frame.width(), frame.height()), CompressionType::Default)
        .map_err(|error| Failure::new(format!("cannot make the picture: {error}"), "choose another size"))?;
    Ok(marked(&png, command))
}

fn encode(
    rgba: &[u8],
    (width, height): (u32, u32),
    compression: CompressionType,
) -> image::ImageResult<Vec<u8>> {
    let mut png = Vec::new();
    PngEncoder::new_with_quality(&mut png, compression, FilterType::Adaptive).write_image(
        rgba,
        width,
        height,
        ExtendedColorType::Rgba8,
    )?;
    Ok(png)
}

pub fn checksum(bytes: &[u8]) -> u32 {
    let mut crc = flate2::Crc::new();
    crc.update(bytes);
    crc.sum()
}

/// A PNG file with a mark put in before its end.
pub fn marked(png: &[u8], command: &str) -> Vec<u8> {
    let (picture, end) = png.split_at(png.len().saturating_sub(END));
    let chunk = [MARK, format!("{command} {:08x}", checksum(picture)).as_bytes()].concat();
    // A chunk's length leaves out its four letters.
    let length = chunk.len() as u32 - 4;
    [picture, &length.to_be_bytes()[..], &chunk[..], &checksum(&chunk).to_be_bytes()[..], end].concat()
}

/// The command in a file's mark, if it has one that still fits.
pub fn maker(png: &[u8]) -> Option<&str> {
    let at = png.windows(MARK.len()).rposition(|window| window == MARK)?;
    let (end, text) = (png.len().checked_sub(END)?, at + MARK.len());
    let (command, _) = str::from_utf8(png.get(text..end.checked_sub(4)?)?).ok()?.rsplit_once(' ')?;
    let unmarked = [&png[..at.checked_sub(4)?], &png[end..]].concat();
    (marked(&unmarked, command) == png).then_some(command)
}

/// Whether `old`, the file at `path`, is an earlier output of the `render` or `sheet` that now makes `new`.
pub fn is_earlier(path: &Path, old: &[u8], new: &[u8]) -> bool {
    if let Some(command) = maker(old) {
        return Some(command) == maker(new);
    }
    let Some((width, height)) = unmarked_size(old, CompressionType::Default) else { return false };
    // The width and the height stand at the same place in every PNG file.
    let is_same_size = old.get(16..24) == new.get(16..24);
    // A game's art may have been drawn with `render`, from another scene.
    let is_art = std::path::absolute(path)
        .is_ok_and(|path| path.iter().any(|part| part.eq_ignore_ascii_case("assets")));
    is_same_size || !is_art && u64::from(width) * u64::from(height) >= FEWEST_TELLING_PIXELS
}

/// Version 0.1.0 wrote no mark. Its files are those that our encoder makes again from their pixels, byte for byte.
/// Gives the width and height of such a file.
pub fn unmarked_size(png: &[u8], compression: CompressionType) -> Option<(u32, u32)> {
    let picture = image::load_from_memory_with_format(png, ImageFormat::Png).ok()?;
    let (rgba, size) = picture.as_rgba8().map(|rgba| (rgba.as_raw(), rgba.dimensions()))?;
    (encode(rgba, size, compression).ok()? == png).then_some(size)
}
