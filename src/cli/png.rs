//! PNG files, as `render`, `sheet`, `bake` and `test` name and write them.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{ExtendedColorType, ImageEncoder};

use crate::render::Frame;

pub fn png_name(typed: &str) -> Result<PathBuf, &'static str> {
    let is_png = Path::new(typed).extension().is_some_and(|ending| ending.eq_ignore_ascii_case("png"));
    if is_png { Ok(typed.into()) } else { Err("end the name in `.png`") }
}

pub fn write_png(frame: &Frame, mut out: impl Write) -> io::Result<()> {
    PngEncoder::new_with_quality(&mut out, CompressionType::Default, FilterType::Adaptive)
        .write_image(&frame.to_rgba(), frame.width(), frame.height(), ExtendedColorType::Rgba8)
        .map_err(io::Error::other)?;
    out.flush()
}
