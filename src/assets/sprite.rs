//! One picture, prepared for drawing: premultiplied, without its clear borders, and with masks that say
//! which pixels show and which hide what is behind them.
//!
//! A mask has one bit a pixel, and each word holds 32 rows of one column. That is how the renderer holds a
//! tile's hidden pixels too, so it compares eight columns by 32 rows of the two in one vector operation.

use std::fmt;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use crate::math::Color;

/// An immutable picture. Pixels are premultiplied `0xAARRGGBB`.
pub struct Sprite {
    id: u64,
    width: u32,
    height: u32,
    trim: Trim,
    opacity: Opacity,
    is_dense: bool,
    pixels: Box<[u32]>,
    inked: Box<[u32]>,
    /// Absent when it would equal `inked`, as in most pixel art, or is not needed.
    opaque: Option<Box<[u32]>>,
    clear_sides: [[bool; 2]; 2],
    /// Its mipmaps of half the width, of half the height, and of both, once they have been needed.
    halves: OnceLock<Box<[OnceLock<Arc<Sprite>>; 3]>>,
}

/// The smallest part of a sprite that holds every pixel that is not clear.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Trim {
    pub left: u32,
    pub top: u32,
    pub width: u32,
    pub height: u32,
}

/// How many pixels of a sprite's [`Trim`] are opaque.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Opacity {
    None,
    Some,
    All,
}

impl Sprite {
    /// The spare words at both ends of the pixels and the masks, so that a load of eight may start just outside.
    pub const PADDING: usize = 9;

    /// Prepares rows of premultiplied pixels. Missing pixels are clear.
    pub fn new(width: u32, height: u32, mut pixels: Vec<u32>) -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        pixels.resize(width as usize * height as usize, 0);
        let trim = Trim::of(&pixels, width as usize);
        let pixels = trim.cut(pixels, width as usize);
        let kept = &pixels[Self::PADDING..pixels.len() - Self::PADDING];
        let opacity = match kept.iter().filter(|&&pixel| is_opaque(pixel)).count() {
            0 => Opacity::None,
            count if count < kept.len() => Opacity::Some,
            _ => Opacity::All,
        };
        let is_dense = 2 * kept.iter().filter(|&&pixel| pixel != 0).count() > kept.len();
        let inked =
            if opacity == Opacity::All { Box::default() } else { trim.mask(kept, |pixel| pixel != 0) };
        let opaque =
            (opacity == Opacity::Some).then(|| trim.mask(kept, is_opaque)).filter(|opaque| *opaque != inked);
        let id = NEXT_ID.fetch_add(1, Ordering::Relaxed);
        let clear_sides = [
            [trim.left > 0, trim.left + trim.width < width],
            [trim.top > 0, trim.top + trim.height < height],
        ];
        let halves = OnceLock::new();
        Self { id, width, height, trim, opacity, is_dense, pixels, inked, opaque, clear_sides, halves }
    }

    /// The mipmap in which the width, the height or both are halved. `make` is called the first time.
    pub fn halved(&self, [across, down]: [bool; 2], make: impl FnOnce() -> Self) -> &Arc<Self> {
        self.halves.get_or_init(Box::default)[usize::from(across) + 2 * usize::from(down) - 1].get_or_init(
            || {
                let mut half = make();
                for (own, source) in
                    half.clear_sides.as_flattened_mut().iter_mut().zip(self.clear_sides.as_flattened())
                {
                    *own |= source;
                }
                Arc::new(half)
            },
        )
    }

    /// Whether it has a clear border at the left and the right, and at the top and the bottom. A mipmap has those
    /// of its source, even where they have become thinner than a pixel.
    #[inline]
    pub fn clear_sides(&self) -> [[bool; 2]; 2] {
        self.clear_sides
    }

    #[inline]
    pub fn width(&self) -> u32 {
        self.width
    }

    #[inline]
    pub fn height(&self) -> u32 {
        self.height
    }

    /// The pixel at a place; clear outside the sprite.
    #[inline]
    pub fn pixel(&self, x: u32, y: u32) -> u32 {
        let (x, y) = (x.wrapping_sub(self.trim.left), y.wrapping_sub(self.trim.top));
        if x < self.trim.width && y < self.trim.height { self.row(y)[x as usize] } else { 0 }
    }

    /// Whether every pixel is clear.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.trim.width == 0
    }

    /// The heap that a shared sprite holds, with the mipmaps that it has so far.
    pub fn bytes(&self) -> usize {
        let halves = self.halves.get().into_iter().flat_map(|halves| halves.iter().filter_map(OnceLock::get));
        size_of::<Self>()
            + halves.map(|half| half.bytes()).sum::<usize>()
            + 4 * (self.pixels.len() + self.inked.len() + self.opaque.as_ref().map_or(0, |mask| mask.len()))
    }

    /// A number that no other sprite ever has, unlike its address.
    #[inline]
    pub fn id(&self) -> u64 {
        self.id
    }

    #[inline]
    pub fn trim(&self) -> Trim {
        self.trim
    }

    #[inline]
    pub fn opacity(&self) -> Opacity {
        self.opacity
    }

    /// Whether most pixels of the trimmed part show.
    #[inline]
    pub fn is_dense(&self) -> bool {
        self.is_dense
    }

    /// One row of the trimmed part.
    #[inline]
    pub fn row(&self, y: u32) -> &[u32] {
        let width = self.trim.width as usize;
        &self.pixels[Self::PADDING + y as usize * width..][..width]
    }

    /// The rows of the trimmed part, with [`Self::PADDING`].
    #[inline]
    pub fn padded_pixels(&self) -> &[u32] {
        &self.pixels
    }

    /// The pixels that are not clear: bit `y % 32` of word `PADDING + y / 32 * width + x`, all within the
    /// trimmed part. Absent under [`Opacity::All`].
    #[inline]
    pub fn inked_mask(&self) -> &[u32] {
        &self.inked
    }

    /// The opaque pixels, laid out as [`Self::inked_mask`]. Valid only under [`Opacity::Some`].
    #[inline]
    pub fn opaque_mask(&self) -> &[u32] {
        self.opaque.as_ref().unwrap_or(&self.inked)
    }
}

/// Sprites are equal when they look the same.
impl PartialEq for Sprite {
    fn eq(&self, other: &Self) -> bool {
        (self.width, self.height, self.trim) == (other.width, other.height, other.trim)
            && self.pixels == other.pixels
    }
}

impl fmt::Debug for Sprite {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Sprite({} x {}, {:?})", self.width, self.height, self.trim)
    }
}

impl Trim {
    fn of(pixels: &[u32], width: usize) -> Self {
        let (mut left, mut right, mut top, mut bottom) = (width, 0, usize::MAX, 0);
        for (y, row) in pixels.chunks_exact(width.max(1)).enumerate() {
            let Some(first) = row.iter().position(|&pixel| pixel != 0) else { continue };
            let last = row.iter().rposition(|&pixel| pixel != 0).unwrap_or(first);
            (left, right, top, bottom) = (left.min(first), right.max(last + 1), top.min(y), y + 1);
        }
        if right == 0 {
            return Self::default();
        }
        Self {
            left: left as u32,
            top: top as u32,
            width: (right - left) as u32,
            height: (bottom - top) as u32,
        }
    }

    /// Keeps this part of the pixels, with slack.
    fn cut(self, mut pixels: Vec<u32>, stride: usize) -> Box<[u32]> {
        const ZEROS: [u32; Sprite::PADDING] = [0; Sprite::PADDING];
        let (width, height) = (self.width as usize, self.height as usize);
        let starts = (0..height).map(|y| (self.top as usize + y) * stride + self.left as usize);
        // Shrinking many small buffers would riddle the heap with holes; a huge one must not be held twice.
        if pixels.len() < 1 << 20 {
            let mut kept = Vec::with_capacity(width * height + 2 * Sprite::PADDING);
            kept.extend(ZEROS);
            starts.for_each(|start| kept.extend_from_slice(&pixels[start..start + width]));
            kept.extend(ZEROS);
            return kept.into();
        }
        starts.enumerate().for_each(|(y, start)| pixels.copy_within(start..start + width, y * width));
        pixels.truncate(width * height);
        pixels.reserve_exact(2 * Sprite::PADDING);
        pixels.splice(..0, ZEROS);
        pixels.extend(ZEROS);
        pixels.into()
    }

    fn mask(self, pixels: &[u32], test: impl Fn(u32) -> bool) -> Box<[u32]> {
        let width = self.width as usize;
        let mut words = vec![0; self.height.div_ceil(32) as usize * width + 2 * Sprite::PADDING];
        for (y, row) in pixels.chunks_exact(width.max(1)).enumerate() {
            for (word, &pixel) in words[Sprite::PADDING + y / 32 * width..].iter_mut().zip(row) {
                *word |= u32::from(test(pixel)) << (y % 32);
            }
        }
        words.into()
    }
}

fn is_opaque(pixel: u32) -> bool {
    pixel >= 0xff00_0000
}

/// A colour as a premultiplied `0xAARRGGBB` pixel.
#[inline(always)]
pub fn premultiply(color: Color) -> u32 {
    if color.a == 255 {
        return u32::from_be_bytes([255, color.r, color.g, color.b]);
    }
    let scaled = |channel: u8| ((u32::from(channel) * u32::from(color.a) + 127) / 255) as u8;
    u32::from_be_bytes([color.a, scaled(color.r), scaled(color.g), scaled(color.b)])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn trimming_keeps_every_pixel_in_its_place() {
        for (width, height) in [(9, 7), (16_384, 70)] {
            let at = |x, y| if (2..width - 1).contains(&x) && (1..5).contains(&y) { x << 8 | y } else { 0 };
            let places = || (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
            let sprite = Sprite::new(width, height, places().map(|(x, y)| at(x, y)).collect());
            assert_eq!(sprite.trim(), Trim { left: 2, top: 1, width: width - 3, height: 4 });
            assert!(places().all(|(x, y)| sprite.pixel(x, y) == at(x, y)));
        }
    }

    #[test]
    fn a_clear_sprite_holds_next_to_nothing() {
        for sprite in [Sprite::new(0, 0, vec![]), Sprite::new(0, 5, vec![]), Sprite::new(64, 64, vec![])] {
            assert!(sprite.is_empty() && sprite.bytes() < 256);
            assert_eq!(sprite.pixel(0, 0), 0);
        }
    }

    #[test]
    fn premultiplying_rounds_to_nearest() {
        assert_eq!(premultiply(Color::rgba(255, 101, 1, 128)), 0x8080_3301);
    }
}
