//! Draws one tile in two passes: from the front, to find what shows, then from the back, to blend just that.
//!
//! Apart from a crowd, which [`crowds`] draws, the tile's placements are split into three runs, from the front:
//!
//! 1. Tiny items and translucent sprites with nothing else before them. Nothing hides them and they hide next
//!    to nothing, so they skip the first pass and are blended whole, last of all.
//! 2. As many of the next as the first pass has memory for. See [`occlusion`].
//! 3. The rest. Each is tested against what the second run hides and is blended at once, but hides nothing.

mod crowds;
mod drawing;
mod effects;
mod groups;
mod lights;
mod occlusion;

use std::ops::Range;

use crowds::Crowd;
pub use groups::Backdrops;
use occlusion::{Occlusion, VisiblePart};

use super::item::{Bounds, Placement};
use super::lanes::{Lanes, WIDTH};
use super::pixel::WHITE;
use super::shaders::tiny::{TinyItem, is_tiny};
use super::shaders::translucent::TranslucentSprite;
use super::shaders::{ItemInTile, Shader, Task};
use super::strip::{Blender, HEIGHT, Recorder, Strip, columns};
use super::{Blend, DrawList};

const STRIPS: usize = 16;

/// With [`HEIGHT`], this makes a tile half of a small first-level cache.
pub const TILE_WIDTH: usize = STRIPS * WIDTH;

/// The most items whose visible parts the first pass remembers.
const MOST_PARTS: usize = 1024;

/// So many items ahead are asked for from memory. The processor drops requests beyond a few at a time.
pub const PREFETCHED: usize = 8;

/// So many tiny items, or translucent sprites, are set up before any is drawn, so that none waits for the last.
const BATCH: usize = 16;

/// The pixels of one tile.
type Pixels = Box<[Strip; STRIPS]>;

/// The tile that one thread is drawing, and its working memory, which never grows.
pub struct Tile {
    strips: Pixels,
    occlusion: Occlusion,
    /// What the first pass found, from the front.
    parts: Box<[VisiblePart]>,
    tiny_items: Box<[TinyItem; BATCH]>,
    crowd: Box<Crowd>,
}

impl Default for Tile {
    fn default() -> Self {
        Self {
            strips: Box::default(),
            occlusion: Occlusion::default(),
            parts: vec![VisiblePart::default(); MOST_PARTS].into(),
            tiny_items: Box::default(),
            crowd: Box::default(),
        }
    }
}

impl Tile {
    /// Does what [`Self::draw`] does, without looking for a crowd.
    ///
    /// Every caller goes through this one closure, so the kernels are compiled once for each instruction set.
    #[inline(always)]
    fn draw_in_strips<V: Lanes>(
        &mut self,
        list: &DrawList,
        placements: &[Placement],
        [left, top]: [i32; 2],
        background: Option<u32>,
    ) {
        V::out_of_line(
            #[inline(always)]
            || self.both_passes::<V>(list, placements, left, top, background),
        );
    }

    #[inline(always)]
    fn both_passes<V: Lanes>(
        &mut self,
        list: &DrawList,
        placements: &[Placement],
        left: i32,
        top: i32,
        background: Option<u32>,
    ) {
        let subject = move |placement: &Placement| ItemInTile::new(list, placement, left, top);
        let prefetch = move |at: usize| placements.get(at).map(|placement| V::prefetch(list.item(placement)));
        self.occlusion.clear::<V>(list, left, top);
        let mut behind = placements;
        while let [rest @ .., placement] = behind
            && (is_tiny(placement.bounds) || list.item(placement).is_translucent_sprite())
        {
            behind = rest;
        }
        let (foremost, mut count) = (behind.len(), 0);
        // The last of `parts` is left free, for the items that this loop does not reach.
        while let [rest @ .., placement] = behind
            && count < MOST_PARTS - 1
            && self.occlusion.can_record_an_item()
        {
            behind = rest;
            prefetch(rest.len().wrapping_sub(PREFETCHED));
            if self.occlusion.find_visible::<V>(subject(placement), &mut self.parts[count], true) {
                self.parts[count].placement = rest.len() as u32;
                count += 1;
                if self.occlusion.hides_all() {
                    behind = &[];
                }
            }
        }
        if let Some(background) = background {
            for (strip, open_rows) in self.strips.iter_mut().zip(self.occlusion.open_rows()) {
                if open_rows != 0 {
                    strip.0.fill(V::splat(background).row(0));
                }
            }
        }
        V::out_of_line(
            #[inline(always)]
            || {
                for (at, placement) in behind.iter().enumerate() {
                    prefetch(at + PREFETCHED);
                    if self.occlusion.find_visible::<V>(subject(placement), &mut self.parts[count], false) {
                        self.paint::<V>(subject(placement), count);
                    }
                }
            },
        );
        for part in (0..count).rev() {
            self.paint::<V>(subject(&placements[self.parts[part].placement as usize]), part);
        }
        if foremost < placements.len() {
            V::out_of_line(
                #[inline(always)]
                || self.paint_whole::<V>(list, &placements[foremost..], left, top),
            );
        }
    }

    /// Blends the tiny items and translucent sprites that skipped the first pass.
    #[inline(always)]
    fn paint_whole<V: Lanes>(&mut self, list: &DrawList, mut placements: &[Placement], left: i32, top: i32) {
        let subject = move |placement: &Placement| ItemInTile::new(list, placement, left, top);
        let mut sprites = [TranslucentSprite::default(); BATCH];
        while !placements.is_empty() {
            let (batch, mut count) = (placements, 0);
            while let [placement, rest @ ..] = placements
                && count < BATCH
                && is_tiny(placement.bounds)
            {
                if let Some(ahead) = rest.get(PREFETCHED) {
                    V::prefetch(list.item(ahead));
                }
                self.tiny_items[count].shade::<V>(subject(placement));
                (placements, count) = (rest, count + 1);
            }
            for (tiny, placement) in self.tiny_items[..count].iter().zip(batch) {
                let touched = strips(placement.bounds, left);
                let x = strip_left(left, touched.start);
                tiny.draw::<V>(subject(placement), &mut self.strips[touched], x);
            }
            let mut count = 0;
            while let [placement, rest @ ..] = placements
                && count < BATCH
                && !is_tiny(placement.bounds)
            {
                sprites[count] = TranslucentSprite::new(subject(placement), strips(placement.bounds, left));
                (placements, count) = (rest, count + 1);
            }
            if count > 0 {
                V::out_of_line(
                    #[inline(always)]
                    || {
                        for sprite in &sprites[..count] {
                            sprite.draw::<V>(&mut self.strips[..]);
                        }
                    },
                );
            }
        }
    }

    /// Blends the visible part of an item: from its recorded pixels if it has any, else from its shader.
    #[inline(always)]
    fn paint<V: Lanes>(&mut self, subject: ItemInTile, part: usize) {
        let part = &self.parts[part];
        let Some(start) = part.recorded else {
            return subject.run::<V>(PaintPart { strips: &mut self.strips, subject, part });
        };
        let mut start = usize::from(start);
        for index in StripSet(part.strips) {
            let (strip, rows, columns) = (&mut self.strips[index], part.rows[index], V::splat(u32::MAX));
            Recorder::replay(
                self.occlusion.recorded_from(start),
                Blender { strip, rows, columns, tint: WHITE, blend: Blend::Normal },
            );
            start += Recorder::<V>::rows_needed(rows);
        }
    }

    /// Copies the tile into `band`, the rows of the frame that its row of tiles covers.
    #[inline(always)]
    pub fn copy_to(&self, band: &mut [u32], width: usize, left: usize) {
        for (y, line) in band.chunks_exact_mut(width).enumerate().take(HEIGHT) {
            let (whole, rest) = line[left..width.min(left + TILE_WIDTH)].as_chunks_mut::<WIDTH>();
            for (eight, strip) in whole.iter_mut().zip(self.strips.iter()) {
                *eight = strip.0[y];
            }
            if !rest.is_empty() {
                rest.copy_from_slice(&self.strips[whole.len()].0[y][..rest.len()]);
            }
        }
    }
}

/// The second pass's work on one item.
struct PaintPart<'a> {
    strips: &'a mut [Strip; STRIPS],
    subject: ItemInTile<'a>,
    part: &'a VisiblePart,
}

impl<V: Lanes> Task<V> for PaintPart<'_> {
    #[inline(always)]
    fn run<S: Shader<V>>(self, shader: S) {
        let (tint, blend) = (self.subject.tint::<V, S>(), self.subject.item.blend());
        for index in StripSet(self.part.strips) {
            let x = strip_left(self.subject.left, index);
            let (strip, rows) = (&mut self.strips[index], self.part.rows[index]);
            shader.shade(
                x,
                Blender { strip, rows, columns: columns::<V>(self.subject.bounds, x), tint, blend },
            );
        }
    }
}

#[inline(always)]
fn strip_left(tile_left: i32, index: usize) -> i32 {
    tile_left + (index * WIDTH) as i32
}

/// The strips of a tile that some bounds touch.
#[inline(always)]
fn strips(bounds: Bounds, tile_left: i32) -> Range<usize> {
    let first = usize::from(bounds.left).saturating_sub(tile_left as usize);
    let last = (usize::from(bounds.right) - 1 - tile_left as usize).min(TILE_WIDTH - 1);
    first / WIDTH..last / WIDTH + 1
}

/// A bit for each strip. It gives their indices from the left.
struct StripSet(u32);

impl Iterator for StripSet {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        // The remainder changes nothing, but spares a bounds check.
        let index = (self.0 != 0).then_some(self.0.trailing_zeros() as usize % STRIPS);
        self.0 &= self.0.wrapping_sub(1);
        index
    }
}
