//! Images of every format, sound and damaged, and what can be done to bitmaps.

use std::io::Cursor;

use image::codecs::gif::GifEncoder;
use image::{Delay, DynamicImage, ImageFormat, RgbaImage};

use crate::assets::testing::{Samples, assert_alike, assert_withstands_damage};
use crate::assets::{Area, Bitmap, Image, PIXEL_LIMIT, premultiply};
use crate::math::{Color, Vec2};

const RED: Color = Color::rgba(255, 0, 0, 255);
const BLUE: Color = Color::rgba(0, 0, 255, 255);
const FORMATS: [ImageFormat; 5] =
    [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::Gif, ImageFormat::Bmp, ImageFormat::WebP];

/// Blue with a red top left quarter, so that every turn and flip of it is different.
fn flag() -> Bitmap {
    Bitmap::from_fn(32, 16, |x, y| if x < 16 && y < 8 { RED } else { BLUE })
}

fn buffer(bitmap: &Bitmap) -> RgbaImage {
    RgbaImage::from_raw(bitmap.width(), bitmap.height(), bitmap.rgba().to_vec()).unwrap()
}

fn saved(picture: &DynamicImage, format: ImageFormat) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    picture.write_to(&mut file, format).unwrap();
    file.into_inner()
}

fn flag_as(format: ImageFormat) -> Vec<u8> {
    saved(&DynamicImage::from(buffer(&flag())).to_rgb8().into(), format)
}

fn decoded(file: &[u8]) -> Bitmap {
    Image::decode(file, PIXEL_LIMIT).unwrap().frames()[0].bitmap.clone()
}

fn refusal(file: &[u8], memory_limit: usize) -> String {
    Image::decode(file, memory_limit).unwrap_err().message
}

fn animated_gif() -> Vec<u8> {
    let mut file = Vec::new();
    let frames = [(flag(), 50), (flag().mirror(), 0), (flag().rotate(2), 230)]
        .map(|(it, delay)| image::Frame::from_parts(buffer(&it), 0, 0, Delay::from_numer_denom_ms(delay, 1)));
    GifEncoder::new(&mut file).encode_frames(frames).unwrap();
    file
}

/// The flag as a JPEG whose EXIF data has this orientation, and a thumbnail's end mark.
fn photo(orientation: u8) -> Vec<u8> {
    let exif = [
        b"Exif\0\0MM\0\x2A\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0",
        &[orientation][..],
        b"\0\0\0\0\0\0\xFF\xD9",
    ]
    .concat();
    [&[0xFF, 0xD8, 0xFF, 0xE1, 0, exif.len() as u8 + 2], &exif[..], &flag_as(ImageFormat::Jpeg)[2..]].concat()
}

#[test]
fn lossless_formats_keep_every_pixel() {
    for format in FORMATS.into_iter().filter(|&format| format != ImageFormat::Jpeg) {
        assert_eq!(decoded(&flag_as(format)), flag(), "{format:?}");
    }
    let misty = Bitmap::from_fn(16, 16, |x, y| Color::rgba(x as u8, 9, 200, (y * 16 + x) as u8));
    assert_eq!(decoded(&misty.to_png().unwrap()), misty);
}

#[test]
fn a_grey_jpeg_is_grey() {
    let grey = image::GrayImage::from_pixel(9, 9, [100].into());
    assert_eq!(decoded(&saved(&grey.into(), ImageFormat::Jpeg)).pixel(8, 8), Color::rgba(100, 100, 100, 255));
}

#[test]
fn photos_stand_as_their_exif_says() {
    let red_corners = [(0, 0), (31, 0), (31, 15), (0, 15), (0, 0), (15, 0), (15, 31), (0, 31)];
    for (orientation, (x, y)) in (1..).zip(red_corners) {
        let bitmap = decoded(&photo(orientation));
        assert_eq!(bitmap.width(), if orientation < 5 { 32 } else { 16 });
        assert!(bitmap.pixel(x, y).r > 200, "orientation {orientation}");
    }
}

#[test]
fn png_and_webp_stand_as_their_exif_says() {
    let exif = &photo(6)[12..38];
    let png = flag_as(ImageFormat::Png);
    let mut sum = flate2::Crc::new();
    sum.update(&[&b"eXIf"[..], exif].concat());
    let chunk = [&26u32.to_be_bytes()[..], b"eXIf", exif, &sum.sum().to_be_bytes()].concat();
    // Before the pixels, and after them.
    for at in [33, png.len() - 12] {
        assert_eq!(decoded(&[&png[..at], &chunk, &png[at..]].concat()), flag().rotate(1));
    }
    for exif in [exif, &photo(6)[6..38]] {
        let extended = b"WEBPVP8X\x0a\0\0\0\x18\0\0\0\x1f\0\0\x0f\0\0";
        let length = |bytes: &[u8]| (bytes.len() as u32).to_le_bytes();
        let body = [&extended[..], &flag_as(ImageFormat::WebP)[12..], b"EXIF", &length(exif), exif].concat();
        assert_eq!(decoded(&[&b"RIFF"[..], &length(&body), &body].concat()), flag().rotate(1));
    }
}

#[test]
fn an_animated_gif_has_frames_and_delays() {
    let image = Image::decode(&animated_gif(), PIXEL_LIMIT).unwrap();
    assert_eq!(image.frames().iter().map(|frame| frame.delay).collect::<Vec<_>>(), [50, 100, 230]);
    assert_eq!(image.frames()[2].bitmap, flag().rotate(2));
    assert_eq!((image.size(), image.bytes()), (Vec2::new(32.0, 16.0), 32 * 16 * 4 * 3));
    assert!(refusal(&animated_gif(), image.bytes() - 1).contains("1 GiB"));
}

#[test]
fn every_format_withstands_damage() {
    for format in FORMATS {
        assert_withstands_damage(&flag_as(format), &format!("{format:?}"));
    }
    assert_withstands_damage(&animated_gif(), "animated GIF");
    assert_withstands_damage(&photo(6), "photo");
}

#[test]
fn bytes_after_the_end_do_no_harm() {
    for format in FORMATS {
        assert_eq!(decoded(&[flag_as(format), vec![7; 99]].concat()), decoded(&flag_as(format)));
    }
}

#[test]
fn limits_are_found_in_the_header() {
    for format in FORMATS {
        assert!(Image::decode(&flag_as(format), 32 * 16 * 4).is_ok(), "{format:?}");
        assert!(refusal(&flag_as(format), 32 * 16 * 4 - 1).contains("1 GiB"), "{format:?}");
    }
    let headers: [&[u8]; 6] = [
        b"\x89PNG\r\n\x1A\n\0\0\0\x0DIHDR\0\0\x40\x01\0\0\0\x02",
        b"\xFF\xD8\xFF\xC0\0\x11\x08\0\x02\x40\x01",
        b"GIF89a\x01\x40\x02\0",
        b"BM\0\0\0\0\0\0\0\0\0\0\0\0\x28\0\0\0\x01\x40\0\0\xFE\xFF\xFF\xFF",
        b"RIFF\xFF\0\0\0WEBPVP8X\x0A\0\0\0\0\0\0\0\0\x40\0\x01\0\0",
        b"\xFF\0\0\0\xE0\xA5\x01\0\x01\x40\x02\0\x20\0",
    ];
    for header in headers {
        assert_eq!(
            refusal(header, PIXEL_LIMIT),
            "this image is 16385 × 2 px, and the limit is 16,384 px a side"
        );
    }
}

#[test]
fn other_files_are_named() {
    let files: [(&[u8], _); 4] = [
        (b"8BPS\0\x01", "Photoshop"),
        (b"<?xml version='1.0'?><svg>", "SVG"),
        (b"<!DOCTYPE html>", "web page"),
        (b"version https://git-lfs.github.com/spec/v1", "Git LFS"),
    ];
    for (file, kind) in files {
        assert!(refusal(file, PIXEL_LIMIT).contains(kind), "{kind}");
    }
}

#[test]
fn a_large_picture_keeps_only_its_sprite_until_its_bitmap_is_wanted() {
    let mut large = Bitmap::clear(2048, 1025);
    large.paste(&flag(), 2000, 1000);
    let image = Image::decode(&large.to_png().unwrap(), PIXEL_LIMIT).unwrap();
    assert_eq!(image.sprite().pixel(2000, 1000), premultiply(RED));
    assert!(image.frames.get().is_none());
    assert!(image.frames()[0].bitmap == large);
}

#[test]
#[ignore = "needs ../shared/samples"]
fn shared_the_png_suite_matches_the_decoder_s_own_conversion() {
    let samples = Samples::of("png");
    for name in samples.names() {
        let wanted = image::load_from_memory(&samples.bytes(&name)).unwrap().into_rgba8();
        assert!(samples.bitmap(&name).rgba() == wanted.as_raw(), "{name}");
        assert_withstands_damage(&samples.bytes(&name), &name);
    }
    assert_alike(&samples.bitmap("basi6a08.png"), &samples.bitmap("basn6a08.png"), "interlaced");
    for keyed in ["tbbn0g04.png", "tbbn3p08.png", "tbrn2c08.png"] {
        assert_eq!(samples.bitmap(keyed).pixel(0, 0).a, 0, "{keyed}");
    }
}

#[test]
fn bitmaps_crop_and_turn() {
    let part = flag().crop(Area::new(-1, 7, 3, 2));
    assert_eq!([part.pixel(0, 0), part.pixel(1, 0), part.pixel(2, 1)], [Color::CLEAR, RED, BLUE]);
    assert!(!part.is_clear() && flag().crop(Area::new(i32::MIN, i32::MAX, 4, 4)).is_clear());
    assert_eq!(flag().rotate(1).pixel(15, 0), RED);
    assert_eq!(flag().rotate(1).rotate(-1), flag());
    assert_eq!(flag().rotate(3).rotate(3), flag().rotate(2));
}

#[test]
fn colours_swap_at_once_and_keep_their_alpha() {
    let mut bitmap = Bitmap::from_fn(3, 1, |x, _| [RED, BLUE, Color { a: 90, ..RED }][x as usize]);
    bitmap.recolor(&[(RED, BLUE), (BLUE, RED)]);
    assert_eq!([0, 1, 2].map(|x| bitmap.pixel(x, 0)), [BLUE, RED, Color { a: 90, ..BLUE }]);
    bitmap.key_out(BLUE);
    assert_eq!([0, 1, 2].map(|x| bitmap.pixel(x, 0).a), [0, 255, 0]);
}
