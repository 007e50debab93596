//! A finished picture.

use std::fmt;

/// In bytes, on most processors.
pub(super) const CACHE_LINE: usize = 64;

/// A drawn picture of the stage.
#[derive(Clone, Default)]
pub struct Frame {
    width: u32,
    height: u32,
    /// The pixels begin at `start`, on a cache line, so that no vector store straddles two.
    words: Vec<u32>,
    start: usize,
}

impl Frame {
    pub(super) fn new(width: u32, height: u32) -> Self {
        let words = vec![0; width as usize * height as usize + CACHE_LINE / 4];
        Self { width, height, start: words.as_ptr().addr().wrapping_neg() % CACHE_LINE / 4, words }
    }

    pub(super) fn pixels_mut(&mut self) -> &mut [u32] {
        &mut self.words[self.start..][..self.width as usize * self.height as usize]
    }

    /// The width in pixels.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// The height in pixels.
    pub fn height(&self) -> u32 {
        self.height
    }

    /// The rows from top to bottom, with no padding. A pixel is `0xAARRGGBB`, with premultiplied alpha.
    pub fn pixels(&self) -> &[u32] {
        &self.words[self.start..][..self.width as usize * self.height as usize]
    }

    /// The rows as red, green, blue and alpha bytes, with straight alpha, as image files hold them.
    pub fn to_rgba(&self) -> Vec<u8> {
        self.pixels().iter().map(|&pixel| straight(pixel)).collect::<Vec<_>>().into_flattened()
    }
}

impl PartialEq for Frame {
    fn eq(&self, other: &Self) -> bool {
        (self.width, self.height, self.pixels()) == (other.width, other.height, other.pixels())
    }
}

impl Eq for Frame {}

impl fmt::Debug for Frame {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Frame({} x {})", self.width, self.height)
    }
}

/// A premultiplied pixel as red, green, blue and alpha.
pub fn straight(pixel: u32) -> [u8; 4] {
    let [a, r, g, b] = pixel.to_be_bytes();
    if a == 255 || a == 0 {
        return [r, g, b, a];
    }
    let whole = |channel: u8| ((u32::from(channel) * 255 + u32::from(a / 2)) / u32::from(a)).min(255) as u8;
    [whole(r), whole(g), whole(b), a]
}
