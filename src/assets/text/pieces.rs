//! Cuts a text into pieces that can be drawn one by one, and come out exactly as the whole does.
//!
//! A label that changes every tick, or a line that is being revealed, has a new picture each time, but is made of the
//! same few letters. So it is drawn from a small sprite for each. Where the ink or the outlines of letters share
//! pixels, drawing one over the other would round differently from adding them up; such letters form one piece. The
//! invariant is that no two pieces share a pixel.

use super::mask::Window;
use super::raster::{Drawing, Stamp, WORK_LIMIT};
use crate::assets::Sprite;
use crate::math::{Color, Vec2, mix};
use crate::source::Name;

/// Some letters of a text.
pub struct Piece<'a> {
    drawing: &'a Drawing<'a>,
    /// Each with the pixels that it and its outline touch.
    stamps: &'a [(Window, Stamp)],
    window: Window,
}

fn bits(color: Color) -> u64 {
    u32::from_le_bytes([color.r, color.g, color.b, color.a]).into()
}

impl Piece<'_> {
    /// Equal for pieces with equal pixels, wherever they are and in whichever text.
    pub fn name(&self) -> Name {
        let Drawing { appearance, reach, cache, .. } = self.drawing;
        let start =
            (bits(appearance.fill) << 32 | bits(appearance.outline)).wrapping_add(mix(0, reach.to_bits()));
        Name(self.stamps.iter().fold(start, |name, (own, stamp)| {
            let place = (own.left - self.window.left) << 18 | (own.top - self.window.top) << 2 | stamp.phase;
            mix(name ^ cache.glyphs[stamp.glyph].name.0, bits(stamp.color) << 32 | place as u64)
        }))
    }

    /// Where its top left is from that of the whole text's sprite, in pixels.
    pub fn offset(&self) -> Vec2 {
        let whole = self.drawing.window;
        Vec2::new((self.window.left - whole.left) as f64, (self.window.top - whole.top) as f64)
    }

    pub fn sprite(&self) -> Sprite {
        let stamps: Vec<_> = self.stamps.iter().map(|&(_, stamp)| stamp).collect();
        self.drawing.paint(&stamps, self.window)
    }
}

impl Drawing<'_> {
    /// Whether it is within the limits and has no huge letter, without which it can only be drawn whole.
    pub fn has_pieces(&self) -> bool {
        let glyphs = || self.stamps.iter().map(|stamp| &self.cache.glyphs[stamp.glyph]);
        !self.is_cut
            && glyphs().all(|glyph| glyph.is_kept())
            && glyphs().map(|glyph| glyph.window.area() as u64).sum::<u64>() <= WORK_LIMIT as u64
    }

    /// Visits the pieces of a text that [has them](Self::has_pieces).
    pub fn for_each_piece(&self, visit: &mut dyn FnMut(Piece<'_>)) {
        let mut stamps = Vec::with_capacity(self.stamps.len());
        for &stamp in &self.stamps {
            let inked = self.cache.glyphs[stamp.glyph].kept_ink(stamp.phase).window;
            if !inked.is_empty() {
                stamps.push((inked.moved(stamp.x, stamp.y).grown(self.reach.ceil() as i64), stamp));
            }
        }
        split(&mut stamps, |window| (window.top, window.bottom), &mut |band| {
            split(band, |window| (window.left, window.right), &mut |stamps| {
                let window = stamps.iter().fold(stamps[0].0, |all, (own, _)| all.union(*own));
                visit(Piece { drawing: self, stamps, window });
            });
        });
    }
}

type Stamps = [(Window, Stamp)];

/// Sorts stamps along one axis, and visits each group of them that has a gap on both sides.
fn split(
    mut stamps: &mut Stamps,
    extent: impl Fn(&Window) -> (i64, i64),
    visit: &mut dyn FnMut(&mut Stamps),
) {
    stamps.sort_by_key(|(window, _)| extent(window).0);
    while let Some((first, _)) = stamps.first() {
        let (mut count, mut end) = (1, extent(first).1);
        while let Some((next, _)) = stamps.get(count).filter(|(next, _)| extent(next).0 < end) {
            (count, end) = (count + 1, end.max(extent(next).1));
        }
        let (group, rest) = stamps.split_at_mut(count);
        visit(group);
        stamps = rest;
    }
}
