//! Unscaled sprites, which are read straight from their rows and know their own masks.

use super::{ItemInTile, Shader};
use crate::assets::{Opacity, Sprite};
use crate::render::lanes::{Lanes, WIDTH};
use crate::render::strip::{Sink, window};

pub struct Blit<'a, const MIRRORED: bool> {
    pixels: &'a [u32],
    inked: &'a [u32],
    opaque: &'a [u32],
    opacity: Opacity,
    width: usize,
    /// Where a strip at the frame's left would start in the first row of the pixels or the masks.
    origin: isize,
    /// The sprite's row at the top of the tile.
    row: i32,
    /// Where the two rows of mask words start that the tile straddles.
    words: [usize; 2],
}

impl<'a, const MIRRORED: bool> Blit<'a, MIRRORED> {
    #[inline(always)]
    pub fn new(subject: ItemInTile<'a>) -> Self {
        let (sprite, [left, top]) = (subject.sprite(), subject.item.corner(subject.bounds));
        let (width, row) = (sprite.trim().width as usize, subject.top - top);
        let origin = if MIRRORED { left as isize + width as isize - WIDTH as isize } else { -left as isize };
        // A word that does not exist would give only rows outside the bounds, so any will do.
        let words = [
            (row >> 5).max(0) as usize,
            (((row >> 5) + 1) as usize).min((sprite.trim().height as usize - 1) / 32),
        ];
        Self {
            pixels: sprite.padded_pixels(),
            inked: sprite.inked_mask(),
            opaque: sprite.opaque_mask(),
            opacity: sprite.opacity(),
            width,
            origin: origin + Sprite::PADDING as isize,
            row,
            words: [words[0] * width, words[1] * width],
        }
    }

    #[inline(always)]
    fn column(&self, x: i32) -> usize {
        (if MIRRORED { self.origin - x as isize } else { self.origin + x as isize }) as usize
    }

    #[inline(always)]
    fn oriented<V: Lanes>(lanes: V) -> V {
        if MIRRORED { lanes.permute(V::columns(&[7, 6, 5, 4, 3, 2, 1, 0])) } else { lanes }
    }

    #[inline(always)]
    fn strip_of<V: Lanes>(&self, mask: &[u32], x: i32) -> V {
        let upper = V::columns(window(mask, self.words[0] + self.column(x)));
        let lower = V::columns(window(mask, self.words[1] + self.column(x)));
        let shift = self.row as u32 % 32;
        Self::oriented(upper.shift_right(V::splat(shift)) | lower.shift_left(V::splat(32 - shift)))
    }
}

impl<V: Lanes, const MIRRORED: bool> Shader<V> for Blit<'_, MIRRORED> {
    const IS_TINTED: bool = true;

    #[inline(always)]
    fn maybe_touched(&self, x: i32) -> V {
        match self.opacity {
            Opacity::All => V::splat(u32::MAX),
            _ => self.strip_of(self.inked, x),
        }
    }

    #[inline(always)]
    fn can_hide(&self) -> bool {
        self.opacity != Opacity::None
    }

    #[inline(always)]
    fn surely_opaque(&self, x: i32) -> V {
        match self.opacity {
            Opacity::None => V::splat(0),
            Opacity::Some => self.strip_of(self.opaque, x),
            Opacity::All => V::splat(u32::MAX),
        }
    }

    #[inline(always)]
    fn shade(&self, x: i32, sink: impl Sink<V>) {
        let (pixels, width) = (self.pixels, self.width);
        let first = self.column(x).wrapping_add_signed(self.row as isize * width as isize);
        sink.take_cheap(
            #[inline(always)]
            |[upper, lower]| {
                let start = |row: usize| first.wrapping_add(row * width);
                Self::oriented(V::load([window(pixels, start(upper)), window(pixels, start(lower))]))
            },
        );
    }
}
