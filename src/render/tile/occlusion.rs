//! The first pass over a tile: from the front, which part of each item is not hidden by those before it.
//!
//! In a crowd most pixels are painted over many times, and blending them is most of a frame's cost. So the
//! tile keeps one bit for each pixel, set once an opaque pixel is known to lie there. Each item in turn, from
//! the front, notes the rows of each strip in which it may touch a pixel whose bit is clear, and then sets the
//! bits of its own opaque pixels. The second pass blends only the noted rows, from the back.
//!
//! The invariant is that both estimates err on the side of drawing. A shader may claim to touch more than it
//! does, and to be opaque in less than it is, but never the reverse. A noted row is blended whole, hidden
//! pixels too: that does no harm, because the opaque pixel in front is blended later and replaces whatever is
//! there. So the pass decides how much work is done, and never which pixels come out.
//!
//! Unscaled sprites carry masks for this, and circles and rectangles work theirs out. Any other item must be
//! shaded to learn where it is opaque. Its pixels are then recorded, so that it is not shaded a second time.

use std::ops::Range;

use super::{STRIPS, strip_left, strips};
use crate::render::DrawList;
use crate::render::lanes::{Lanes, Row, WIDTH};
use crate::render::shaders::tiny::TINY_ROWS;
use crate::render::shaders::{ItemInTile, Shader, Task};
use crate::render::strip::{HEIGHT, Recorder, columns, rows, window};

/// The most rows of shaded pixels that are recorded for one tile.
const MOST_RECORDED: usize = 8192;

/// What the items in front hide.
pub struct Occlusion {
    /// For each strip and each of its columns, a bit for each row.
    hidden: [Row; STRIPS],
    hides_some: bool,
    /// For each strip, the rows that are not wholly hidden; then padding, so that a vector can start at any strip.
    open: [u32; STRIPS + WIDTH],
    /// A bit for each strip that has such rows.
    open_strips: u32,
    /// The pixels of items that had to be shaded to learn what they hide.
    recorded: Box<[Row]>,
    recorded_count: usize,
}

/// The part of an item that shows.
#[derive(Clone, Copy, Default)]
pub struct VisiblePart {
    /// Its index among the placements that are being drawn.
    pub placement: u32,
    /// A bit for each strip in which it shows.
    pub strips: u32,
    /// Where its pixels start among the recorded ones, if they are there.
    pub recorded: Option<u16>,
    /// For each of those strips, a bit for each row in which it shows.
    pub rows: [u32; STRIPS],
}

impl Default for Occlusion {
    fn default() -> Self {
        Self {
            hidden: Default::default(),
            hides_some: false,
            open: Default::default(),
            open_strips: 0,
            recorded: vec![Row::default(); MOST_RECORDED].into(),
            recorded_count: 0,
        }
    }
}

impl Occlusion {
    /// Starts a tile, with only what is outside the frame hidden.
    #[inline(always)]
    pub fn clear<V: Lanes>(&mut self, list: &DrawList, left: i32, top: i32) {
        let frame = list.drawable();
        self.open_strips = 0;
        for index in 0..STRIPS {
            let inside = columns::<V>(frame, strip_left(left, index)) & V::splat(rows(frame, top));
            self.hidden[index] = V::splat(u32::MAX).without(inside).row(0);
            self.open[index] = inside.any();
            self.open_strips |= u32::from(self.open[index] != 0) << index;
        }
        (self.hides_some, self.recorded_count) = (false, 0);
    }

    #[inline(always)]
    pub fn hides_all(&self) -> bool {
        self.open_strips == 0
    }

    /// For each strip, the rows that are not wholly hidden.
    #[inline(always)]
    pub fn open_rows(&self) -> [u32; STRIPS + WIDTH] {
        self.open
    }

    /// Whether the pixels of one more item would fit, even if it filled the tile.
    #[inline(always)]
    pub fn can_record_an_item(&self) -> bool {
        self.recorded_count + STRIPS * HEIGHT <= MOST_RECORDED
    }

    #[inline(always)]
    pub fn recorded_from(&self, start: usize) -> &[Row] {
        &self.recorded[start..]
    }

    /// Finds the part of an item that shows, and says whether there is any. An item `may_hide` those tested
    /// after it only if they are all behind it.
    #[inline(always)]
    pub fn find_visible<V: Lanes>(
        &mut self,
        subject: ItemInTile,
        part: &mut VisiblePart,
        may_hide: bool,
    ) -> bool {
        let (strips, rows) = (strips(subject.bounds, subject.left), rows(subject.bounds, subject.top));
        // The bounds alone often show that it is hidden, without a look at the item.
        if self.hides_some && strips.len() <= WIDTH {
            let is_touched = V::counting(0).less_than(V::splat(strips.len() as u32));
            if (V::columns(window(&self.open, strips.start)) & is_touched).any() & rows == 0 {
                return false;
            }
        }
        // So small a part costs less to blend than to test. It lies in one strip or two.
        let width = subject.bounds.right - subject.bounds.left;
        if width <= WIDTH as u16 && rows.count_ones() as usize <= TINY_ROWS {
            let (first, last) = (strips.start % STRIPS, (strips.end - 1) % STRIPS);
            (part.rows[first], part.rows[last]) = (rows, rows);
            (part.strips, part.recorded) = (1 << first | 1 << last, None);
            return true;
        }
        let hides = may_hide && subject.item.hides();
        subject.run::<V>(FindVisible { occlusion: self, subject, part, strips, rows, hides });
        part.strips != 0
    }
}

/// The first pass's work on one item.
struct FindVisible<'a> {
    occlusion: &'a mut Occlusion,
    subject: ItemInTile<'a>,
    part: &'a mut VisiblePart,
    /// The strips and the rows that its bounds touch.
    strips: Range<usize>,
    rows: u32,
    hides: bool,
}

impl<V: Lanes> Task<V> for FindVisible<'_> {
    #[inline(always)]
    fn run<S: Shader<V>>(self, shader: S) {
        let Self { occlusion, subject, part, .. } = self;
        let hides = self.hides && shader.can_hide();
        let records = hides && shader.must_shade_to_hide();
        occlusion.hides_some |= hides;
        part.recorded = records.then_some(occlusion.recorded_count as u16);
        let (mut shown, mut closed) = (0, 0);
        let mut strips = self.strips;
        if let Some(extent) = shader.extent() {
            let within = |x: i32| (x - subject.left).max(0) as usize;
            strips = strips.start.max(within(extent.start) / WIDTH)
                ..strips.end.min(within(extent.end).div_ceil(WIDTH));
        }
        for index in strips {
            let x = strip_left(subject.left, index);
            let (columns, hidden) = (columns::<V>(subject.bounds, x), V::columns(&occlusion.hidden[index]));
            let inside = columns & V::splat(self.rows);
            let rows = (shader.maybe_touched(x) & inside).without(hidden).any();
            part.rows[index] = rows;
            shown |= u32::from(rows != 0) << index;
            if !hides || (records && rows == 0) {
                continue;
            }
            let mut opaque = shader.surely_opaque(x) & inside;
            if records {
                let store = &mut occlusion.recorded[occlusion.recorded_count..];
                shader.shade(
                    x,
                    Recorder { store, rows, columns, tint: subject.tint::<V, S>(), opaque: &mut opaque },
                );
                occlusion.recorded_count += Recorder::<V>::rows_needed(rows);
            }
            occlusion.hidden[index] = (hidden | opaque).row(0);
            occlusion.open[index] = V::splat(u32::MAX).without(hidden | opaque).any();
            closed |= u32::from(occlusion.open[index] == 0) << index;
        }
        part.strips = shown;
        occlusion.open_strips &= !closed;
    }
}
