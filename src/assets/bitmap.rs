//! Pictures as files hold them, with straight alpha, to cut and recolour before they become sprites.

use image::ImageEncoder;
use image::codecs::png::PngEncoder;

use super::{AssetError, Sprite, premultiply};
use crate::math::Color;

/// A rectangle of whole pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Area {
    pub x: i32,
    pub y: i32,
    pub width: u32,
    pub height: u32,
}

impl Area {
    pub const fn new(x: i32, y: i32, width: u32, height: u32) -> Self {
        Self { x, y, width, height }
    }
}

/// A picture whose colours are not premultiplied.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Bitmap {
    width: u32,
    height: u32,
    /// Each pixel's bytes are red, green, blue and alpha. Words, so that a sprite can take the buffer over.
    pixels: Vec<u32>,
}

fn pack(color: Color) -> u32 {
    u32::from_ne_bytes([color.r, color.g, color.b, color.a])
}

fn unpack(pixel: u32) -> Color {
    let [r, g, b, a] = pixel.to_ne_bytes();
    Color::rgba(r, g, b, a)
}

impl Bitmap {
    /// A picture with nothing in it.
    pub fn clear(width: u32, height: u32) -> Self {
        Self { width, height, pixels: vec![0; width as usize * height as usize] }
    }

    /// The picture that has `color(x, y)` at each place.
    pub fn from_fn(width: u32, height: u32, mut color: impl FnMut(u32, u32) -> Color) -> Self {
        let mut pixels = Vec::with_capacity(width as usize * height as usize);
        for y in 0..height {
            pixels.extend((0..width).map(|x| pack(color(x, y))));
        }
        Self { width, height, pixels }
    }

    /// Takes over words whose bytes are red, green, blue and alpha, row by row.
    pub(super) fn from_words(width: u32, height: u32, mut pixels: Vec<u32>) -> Self {
        pixels.resize(width as usize * height as usize, 0);
        pixels.shrink_to_fit();
        Self { width, height, pixels }
    }

    pub fn width(&self) -> u32 {
        self.width
    }

    pub fn height(&self) -> u32 {
        self.height
    }

    /// Red, green, blue and alpha of each pixel, row by row.
    pub fn rgba(&self) -> &[u8] {
        bytemuck::cast_slice(&self.pixels)
    }

    pub fn rgba_mut(&mut self) -> &mut [u8] {
        bytemuck::cast_slice_mut(&mut self.pixels)
    }

    /// The colour at a place; clear outside the picture.
    pub fn pixel(&self, x: u32, y: u32) -> Color {
        if x >= self.width || y >= self.height {
            return Color::CLEAR;
        }
        unpack(self.pixels[y as usize * self.width as usize + x as usize])
    }

    /// Whether all of `area` lies in the picture.
    pub fn holds(&self, area: Area) -> bool {
        let within = |start: i32, length: u32, side: u32| {
            start >= 0 && i64::from(start) + i64::from(length) <= i64::from(side)
        };
        within(area.x, area.width, self.width) && within(area.y, area.height, self.height)
    }

    /// A copy of `area`. What lies outside the picture is clear.
    pub fn crop(&self, area: Area) -> Self {
        let mut part = Self::clear(area.width, area.height);
        part.paste(self, -i64::from(area.x), -i64::from(area.y));
        part
    }

    /// Replaces pixels with those of `other`, whose top left goes to `x`, `y`.
    pub fn paste(&mut self, other: &Self, x: i64, y: i64) {
        let (left, right) = (x.max(0), (x + i64::from(other.width)).min(self.width.into()));
        if left >= right {
            return;
        }
        let length = (right - left) as usize;
        for row in y.max(0)..(y + i64::from(other.height)).min(self.height.into()) {
            let from = ((row - y) * i64::from(other.width) + left - x) as usize;
            let to = (row * i64::from(self.width) + left) as usize;
            self.pixels[to..to + length].copy_from_slice(&other.pixels[from..from + length]);
        }
    }

    /// The picture after so many quarter turns clockwise; a negative number turns the other way.
    pub fn rotate(mut self, quarters: i32) -> Self {
        let (width, height) = (self.width, self.height);
        match quarters.rem_euclid(4) {
            1 => return Self::from_fn(height, width, |x, y| self.pixel(y, height - 1 - x)),
            3 => return Self::from_fn(height, width, |x, y| self.pixel(width - 1 - y, x)),
            2 => self.pixels.reverse(),
            _ => {}
        }
        self
    }

    /// The picture with left and right swapped.
    pub fn mirror(mut self) -> Self {
        self.pixels.chunks_exact_mut(self.width.max(1) as usize).for_each(<[u32]>::reverse);
        self
    }

    /// Clears every pixel of the colour `key`, whatever its alpha.
    pub fn key_out(&mut self, key: Color) {
        self.recolor(&[(key, Color::CLEAR)]);
    }

    /// Swaps colours, each pair `(from, to)` at once, so two colours can trade places.
    ///
    /// Alpha takes no part in the match, and a pixel keeps its own, times that of the new colour.
    pub fn recolor(&mut self, swaps: &[(Color, Color)]) {
        let key = |color: Color| pack(Color { a: 0, ..color });
        let mut swaps: Vec<_> = swaps.iter().map(|&(from, to)| (key(from), to)).collect();
        swaps.sort_by_key(|swap| swap.0);
        swaps.dedup_by_key(|swap| swap.0);
        for pixel in &mut self.pixels {
            let color = unpack(*pixel);
            if let Ok(found) = swaps.binary_search_by_key(&key(color), |swap| swap.0) {
                *pixel = pack(swaps[found].1.times(Color { a: color.a, ..Color::WHITE }));
            }
        }
    }

    /// Whether no pixel shows.
    pub fn is_clear(&self) -> bool {
        self.pixels.iter().all(|&pixel| unpack(pixel).a == 0)
    }

    pub fn to_sprite(&self) -> Sprite {
        self.clone().into_sprite()
    }

    /// Like `to_sprite`, in the same memory.
    pub fn into_sprite(mut self) -> Sprite {
        for pixel in &mut self.pixels {
            *pixel = premultiply(unpack(*pixel));
        }
        Sprite::new(self.width, self.height, self.pixels)
    }

    /// The picture as a PNG file.
    pub fn to_png(&self) -> Result<Vec<u8>, AssetError> {
        let mut file = Vec::new();
        PngEncoder::new(&mut file)
            .write_image(self.rgba(), self.width, self.height, image::ExtendedColorType::Rgba8)
            .map_err(|error| {
                AssetError::new(
                    format!("this picture cannot be saved as a PNG: {error}"),
                    "a picture must be at least 1 px wide and high",
                )
            })?;
        Ok(file)
    }
}
