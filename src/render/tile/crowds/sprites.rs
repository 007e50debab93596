//! Copies of sprites in planes. Each worker keeps its own, in at most a megabyte and a quarter.
//!
//! A copy is made when a crowd first needs it. Once the memory is full, further sprites are refused and are drawn
//! as any others are. After many refusals all copies are dropped, since the scene has probably moved on. So a scene
//! with more sprites than fit spends next to nothing on copying them.

use super::planes::{BLOCK, BlockLine, LINES};
use crate::assets::Sprite;

const MOST_LINES: usize = 4096;
const MOST_WORDS: usize = 8192;
/// A new copy takes the place of any other whose key is the same modulo this.
const ENTRIES: usize = 1024;
/// A refusal ends one tile's crowd, so this is many frames' worth.
const MOST_REFUSALS: u32 = 4096;

/// Where the copy of a sprite's trimmed part is.
///
/// Each of its blocks is kept in two versions: with its first row in the upper half of a line, and in the lower.
#[derive(Clone, Copy, Default)]
pub struct PlanarSprite {
    first_line: i32,
    first_word: i32,
    /// In each version.
    lines: i32,
}

/// Where the line of a block is that falls on a tile's first, and where its words are.
#[derive(Clone, Copy)]
pub struct Window {
    pub line: u16,
    pub word: u16,
}

impl PlanarSprite {
    /// The window on a block, if the sprite starts so many rows below the tile's top.
    #[inline(always)]
    pub fn window(&self, block: i32, down: i32) -> Window {
        let version = 2 * block + (down & 1);
        let line = version * self.lines - (down >> 1);
        Window {
            line: (self.first_line + line) as u16,
            word: (self.first_word + line + version * LINES as i32) as u16,
        }
    }
}

/// Three words for each line of a block, with a bit for each column. Between two blocks lies a tile's worth of zeros.
pub struct Masks<'a> {
    /// Where either of its rows is not clear.
    pub inked: &'a [u32; LINES],
    /// Where the upper row is opaque, and the lower.
    pub opaque: [&'a [u32; LINES]; 2],
}

pub struct PlanarSprites {
    /// Each with its key, which is 0 if it is empty.
    entries: Box<[(u64, PlanarSprite)]>,
    /// A tile's worth of spare lines lies at each end, so that every window is within them.
    lines: Vec<BlockLine>,
    words: Box<[[u32; MOST_WORDS + LINES]; 3]>,
    words_used: usize,
    refusals: u32,
}

impl Default for PlanarSprites {
    fn default() -> Self {
        Self {
            entries: vec![Default::default(); ENTRIES].into(),
            lines: Vec::with_capacity(MOST_LINES),
            words: Box::new([[0; _]; 3]),
            words_used: LINES,
            refusals: 0,
        }
    }
}

impl PlanarSprites {
    /// Begins a tile. The copies that it is given stay until the next call.
    #[inline(always)]
    pub fn begin(&mut self) {
        if self.refusals > MOST_REFUSALS {
            self.entries.fill(Default::default());
            self.lines.clear();
            self.words.as_flattened_mut().fill(0);
            (self.words_used, self.refusals) = (LINES, 0);
        }
    }

    #[inline(always)]
    pub fn lines(&self, line: u16) -> &[BlockLine; LINES] {
        self.lines[line.into()..].first_chunk().expect("spare lines follow the last")
    }

    #[inline(always)]
    pub fn masks(&self, word: u16) -> Masks<'_> {
        let [inked, upper, lower] = [0, 1, 2].map(|mask| {
            self.words[mask][usize::from(word) % MOST_WORDS..]
                .first_chunk()
                .expect("spare words follow the last")
        });
        Masks { inked, opaque: [upper, lower] }
    }

    /// `piece` is the number of columns in one, which must be the same in every call.
    pub fn get(&mut self, sprite: &Sprite, is_mirrored: bool, piece: usize) -> Option<PlanarSprite> {
        let key = 2 * sprite.id() + u64::from(is_mirrored) + 1;
        let at = key as usize % ENTRIES;
        if self.entries[at].0 != key {
            self.entries[at] = (key, self.copy(sprite, is_mirrored, piece)?);
        }
        Some(self.entries[at].1)
    }

    #[cold]
    fn copy(&mut self, sprite: &Sprite, is_mirrored: bool, piece: usize) -> Option<PlanarSprite> {
        let versions = 2 * (sprite.trim().width as usize).div_ceil(BLOCK);
        let (lines, first_word) = (sprite.trim().height as usize / 2 + 1, self.words_used);
        let first_line = self.lines.len().saturating_sub(LINES).max(LINES);
        let (end_line, end_word) =
            (first_line + versions * lines + LINES, first_word + versions * (lines + LINES));
        if end_line > MOST_LINES || end_word > MOST_WORDS {
            self.refusals += 1;
            return None;
        }
        self.lines.resize(end_line, BlockLine::default());
        self.words_used = end_word;
        for version in 0..versions {
            for line in 0..lines {
                let row =
                    |row: usize| block_row(sprite, is_mirrored, version / 2, row.checked_sub(version % 2));
                let (upper, lower, at) = (row(2 * line), row(2 * line + 1), version * lines + line);
                self.lines[first_line + at] = BlockLine::new(&upper, &lower, piece);
                let masks =
                    [bits(&upper, 1) | bits(&lower, 1), bits(&upper, 255 << 24), bits(&lower, 255 << 24)];
                for (words, mask) in self.words.iter_mut().zip(masks) {
                    words[first_word + at + version * LINES] = mask;
                }
            }
        }
        Some(PlanarSprite {
            first_line: first_line as i32,
            first_word: first_word as i32,
            lines: lines as i32,
        })
    }
}

/// A bit for each pixel that is no less than `least`.
fn bits(pixels: &[u32; BLOCK], least: u32) -> u32 {
    pixels.iter().rfold(0, |bits, &pixel| bits << 1 | u32::from(pixel >= least))
}

/// One row of a block. It is clear outside the sprite's trimmed part.
fn block_row(sprite: &Sprite, is_mirrored: bool, block: usize, y: Option<usize>) -> [u32; BLOCK] {
    let mut pixels = [0; BLOCK];
    if let Some(y) = y.filter(|&y| y < sprite.trim().height as usize) {
        let row = sprite.row(y as u32);
        let count = (row.len() - block * BLOCK).min(BLOCK);
        let start = if is_mirrored { row.len() - block * BLOCK - count } else { block * BLOCK };
        pixels[..count].copy_from_slice(&row[start..][..count]);
        if is_mirrored {
            pixels[..count].reverse();
        }
    }
    pixels
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn full_memory_refuses_new_sprites_for_a_while_and_then_starts_afresh() {
        let opaque = |side: u32| Sprite::new(side, side, vec![u32::MAX; (side * side) as usize]);
        let (mut copies, large, late) = (PlanarSprites::default(), opaque(100), opaque(101));
        let (room, mut count) = (copies.lines.capacity(), 0);
        assert!(copies.get(&large, false, BLOCK).is_some());
        while copies.get(&opaque(100), false, BLOCK).is_some() {
            count += 1;
        }
        assert_eq!((count, copies.lines.capacity()), (8, room));
        for _ in 0..MOST_REFUSALS {
            copies.begin();
            assert!(copies.get(&large, false, BLOCK).is_some() && copies.get(&late, false, BLOCK).is_none());
        }
        copies.begin();
        // Two rows, at the top of the tile. Nothing of the old copies may be left below them.
        let window = copies.get(&opaque(2), false, BLOCK).unwrap().window(0, 0);
        assert_eq!(copies.masks(window.word).inked.iter().sum::<u32>(), 0b11);
        assert!(copies.get(&late, false, BLOCK).is_some());
    }
}
