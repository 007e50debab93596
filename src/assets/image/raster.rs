//! Decodes PNG, JPEG, GIF, BMP and WebP files to bitmaps.

use std::io::Cursor;

use image::codecs::{bmp::BmpDecoder, gif::GifDecoder, png::PngDecoder, webp::WebPDecoder};
use image::metadata::Orientation;
use image::{AnimationDecoder, ColorType, ImageDecoder, ImageError, Limits};
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::{bytestream::ZCursor, colorspace::ColorSpace, options::DecoderOptions};

use super::ImageFrame;
use super::header::{Format, Header};
use crate::assets::limits::{self, PIXEL_LIMIT, SIDE_LIMIT};
use crate::assets::{AssetError, Bitmap};

/// The frames of a file that `header` has checked, upright; at least one.
pub(super) fn decode(
    bytes: &[u8],
    header: &Header,
    memory_limit: usize,
) -> Result<Vec<ImageFrame>, AssetError> {
    let turn = |frame: ImageFrame| ImageFrame { bitmap: upright(frame.bitmap, header.orientation), ..frame };
    Ok(as_stored(bytes, header, memory_limit)?.into_iter().map(turn).collect())
}

fn as_stored(bytes: &[u8], header: &Header, memory_limit: usize) -> Result<Vec<ImageFrame>, AssetError> {
    let damaged = |error: ImageError| header.damaged(reason(&error));
    let file = Cursor::new(bytes);
    let bitmap = match header.format {
        Format::Png => {
            let decoder = PngDecoder::with_limits(file, limits()).map_err(damaged)?;
            // Animation is only decoded at eight bits; a deeper file shows its still picture.
            let shallow = decoder.color_type().bytes_per_pixel() == decoder.color_type().channel_count();
            if header.frames > 1 && shallow && decoder.is_apng().map_err(damaged)? {
                return animation(decoder.apng().map_err(damaged)?, header, memory_limit);
            }
            still(decoder, header, memory_limit)?
        }
        Format::Gif => {
            let mut decoder = GifDecoder::new(file).map_err(damaged)?;
            decoder.set_limits(limits()).map_err(damaged)?;
            if header.frames > 1 {
                return animation(decoder, header, memory_limit);
            }
            still(decoder, header, memory_limit)?
        }
        Format::WebP => {
            let decoder = WebPDecoder::new(file).map_err(damaged)?;
            if header.frames > 1 && decoder.has_animation() {
                return animation(decoder, header, memory_limit);
            }
            still(decoder, header, memory_limit)?
        }
        Format::Bmp => still(BmpDecoder::new(file).map_err(damaged)?, header, memory_limit)?,
        Format::Jpeg => jpeg(bytes, header, memory_limit)?,
        Format::Aseprite => return Err(header.damaged("it has layers")),
    };
    Ok(vec![ImageFrame { bitmap, delay: 0 }])
}

fn limits() -> Limits {
    let mut limits = Limits::default();
    (limits.max_image_width, limits.max_image_height) = (Some(SIDE_LIMIT), Some(SIDE_LIMIT));
    limits.max_alloc = Some(PIXEL_LIMIT as u64);
    limits
}

/// The decoder's own words, less the name of the format.
fn reason(error: &ImageError) -> String {
    std::error::Error::source(error).map_or_else(|| error.to_string(), ToString::to_string)
}

fn still(decoder: impl ImageDecoder, header: &Header, memory_limit: usize) -> Result<Bitmap, AssetError> {
    let ((width, height), color) = (decoder.dimensions(), decoder.color_type());
    limits::check_size(width, height, 1, memory_limit)?;
    limits::check_bytes(decoder.total_bytes(), memory_limit)?;
    if width == 0 || height == 0 {
        return Err(header.damaged("it has no pixels"));
    }
    read(width, height, color, |buffer| decoder.read_image(buffer))
        .map_err(|error| header.damaged(reason(&error)))
}

/// Lets `fill` write pixels of any colour type, and makes them RGBA in the same buffer.
fn read<E>(
    width: u32,
    height: u32,
    color: ColorType,
    fill: impl FnOnce(&mut [u8]) -> Result<(), E>,
) -> Result<Bitmap, E> {
    let count = width as usize * height as usize;
    let (channels, size) = (usize::from(color.channel_count()), usize::from(color.bytes_per_pixel()));
    let mut words = vec![0u32; (count * size.max(4)).div_ceil(4)];
    let bytes: &mut [u8] = bytemuck::cast_slice_mut(&mut words);
    fill(&mut bytes[..count * size])?;
    if size > channels {
        for at in 0..count * channels {
            let deep = u16::from_ne_bytes([bytes[at * 2], bytes[at * 2 + 1]]);
            bytes[at] = ((u32::from(deep) + 128) / 257) as u8;
        }
    }
    match channels {
        1 => widen(bytes, count, |[grey]| [grey, grey, grey, 255]),
        2 => widen(bytes, count, |[grey, alpha]| [grey, grey, grey, alpha]),
        3 => widen(bytes, count, |[red, green, blue]| [red, green, blue, 255]),
        _ => {}
    }
    Ok(Bitmap::from_words(width, height, words))
}

/// Works from the end, so that no pixel is overwritten before it is read.
fn widen<const N: usize>(bytes: &mut [u8], count: usize, rgba: impl Fn([u8; N]) -> [u8; 4]) {
    for at in (0..count).rev() {
        let pixel = rgba(bytes.as_chunks().0[at]);
        bytes.as_chunks_mut().0[at] = pixel;
    }
}

fn animation<'a>(
    decoder: impl AnimationDecoder<'a>,
    header: &Header,
    memory_limit: usize,
) -> Result<Vec<ImageFrame>, AssetError> {
    let mut frames = Vec::new();
    for frame in decoder.into_frames() {
        let frame = frame.map_err(|error| header.damaged(reason(&error)))?;
        let (width, height) = frame.buffer().dimensions();
        limits::check_size(width, height, frames.len() + 1, memory_limit)?;
        let (over, under) = frame.delay().numer_denom_ms();
        // Browsers show a frame with next to no delay for a tenth of a second, and files count on it.
        let delay = match over / under.max(1) {
            0..=10 => 100,
            delay => delay,
        };
        let words = bytemuck::pod_collect_to_vec(frame.buffer());
        frames.push(ImageFrame { bitmap: Bitmap::from_words(width, height, words), delay });
    }
    match frames.first() {
        Some(first) if !first.bitmap.rgba().is_empty() => Ok(frames),
        _ => Err(header.damaged("it has no pixels")),
    }
}

fn jpeg(bytes: &[u8], header: &Header, memory_limit: usize) -> Result<Bitmap, AssetError> {
    // Without the decoder's vector code, which is chosen by processor and need not round alike.
    let options = DecoderOptions::new_safe().set_strict_mode(false).jpeg_set_out_colorspace(ColorSpace::RGB);
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(bytes), options);
    decoder.decode_headers().map_err(|error| header.damaged(error))?;
    let info = decoder.info().ok_or_else(|| header.damaged("it has no pixels"))?;
    let (width, height) = (u32::from(info.width), u32::from(info.height));
    limits::check_size(width, height, 1, memory_limit)?;
    read(width, height, ColorType::Rgb8, |buffer| decoder.decode_into(buffer))
        .map_err(|error| header.damaged(error))
}

fn upright(bitmap: Bitmap, orientation: Option<Orientation>) -> Bitmap {
    match orientation.unwrap_or(Orientation::NoTransforms) {
        Orientation::NoTransforms => bitmap,
        Orientation::Rotate90 => bitmap.rotate(1),
        Orientation::Rotate180 => bitmap.rotate(2),
        Orientation::Rotate270 => bitmap.rotate(3),
        Orientation::FlipHorizontal => bitmap.mirror(),
        Orientation::FlipVertical => bitmap.rotate(2).mirror(),
        Orientation::Rotate90FlipH => bitmap.rotate(1).mirror(),
        Orientation::Rotate270FlipH => bitmap.rotate(3).mirror(),
    }
}
