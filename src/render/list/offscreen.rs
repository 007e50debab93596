//! Groups whose effects read neighbouring pixels, and which therefore cannot be drawn a tile at a time.
//!
//! When such a group is popped, its placements leave the frame's list for an [`Offscreen`], and one marker takes their
//! place. The renderer draws each offscreen's picture before the frame.
//!
//! Inside the group, coordinates are *shifted* by whole pixels, for two reasons. What lies just off the frame can
//! still blur into it or cast a shadow on it, and bounds cannot be negative. And the shift puts the group's origin on
//! the same pixel wherever the group is. So the fingerprint of its picture stays the same while it moves, and equal
//! groups share one picture.

use std::collections::HashMap;
use std::ops::Range;

use super::groups::{GroupKind, OpenGroup};
use super::{DrawList, Scissor, floor};
use crate::math::Vec2;
use crate::render::effects::{Effects, Mix, Passes, reach};
use crate::render::item::{Bounds, Marker, Placement, combine};
use crate::render::pixel::WHITE;
use crate::render::{Blend, Layer};

/// The most pixels that the different pictures of one frame may hold together.
const MOST_PIXELS: u64 = 64_000_000;

/// A picture's sides are rounded up to a multiple of this in memory.
pub const BLOCK: usize = 16;

/// A picture to be made before the frame.
#[derive(Clone, Debug)]
pub struct Offscreen {
    /// Covers all that decides its pixels.
    pub fingerprint: u64,
    /// It holds all the placements, and as much round them as the passes reach and the frame needs.
    pub area: Bounds,
    placements: Range<usize>,
    pub passes: Passes,
    /// Only a picture of the whole frame has one. Beyond such a picture its edges repeat; beyond others all is clear.
    pub background: Option<u32>,
    /// 0 if it shows no other offscreen; else one more than the highest of those that it shows.
    pub level: usize,
}

/// The offscreens of one list, each after those that it shows.
#[derive(Clone, Debug, Default)]
pub struct Offscreens {
    pub all: Vec<Offscreen>,
    placements: Vec<Placement>,
    by_fingerprint: HashMap<u64, u32>,
    pixels: u64,
    is_over_limit: bool,
}

impl Offscreens {
    pub fn placements_of(&self, offscreen: &Offscreen) -> &[Placement] {
        &self.placements[offscreen.placements.clone()]
    }

    pub(super) fn clear(&mut self) {
        self.all.clear();
        self.placements.clear();
        self.by_fingerprint.clear();
        (self.pixels, self.is_over_limit) = (0, false);
    }
}

impl DrawList {
    /// As [`Self::push_layer`], with effects on the layer's picture once it is recoloured.
    ///
    /// All that is drawn until the `pop` must be moved by the shift that this returns. `origin` is a point that moves
    /// with the group.
    pub fn push_effects(&mut self, layer: Layer, effects: &Effects, origin: Vec2) -> Vec2 {
        let passes = effects.passes(Mix::Behind);
        let Some(shown) = self.unclipped().filter(|_| layer.opacity > 0.0 && !passes.is_empty()) else {
            self.push_layer(layer);
            return Vec2::ZERO;
        };
        // What is spread to the right comes from the left.
        let [left, up, right, down] = reach(&passes);
        let needed = Scissor::from(shown).grown([right, down, left, up]);
        let shift = |origin: f64, first: i32, end: i32| end - first - floor(origin).clamp(first, end);
        let shift = [shift(origin.x, needed.left, needed.right), shift(origin.y, needed.top, needed.bottom)];
        let inside = needed.moved(shift).bounds();
        self.offscreens.is_over_limit |= inside.is_none();
        self.push_group(GroupKind::Offscreen { layer, passes, shift }, inside);
        // Shapes are cut to the list's size, which the `pop` restores.
        [self.width, self.height] = inside.map_or([0; 2], |inside| [inside.right, inside.bottom]);
        Vec2::new(shift[0].into(), shift[1].into())
    }

    /// Gives effects to the whole frame so far, with its background. No group may be open.
    ///
    /// Nothing shows behind a frame, so its glow is a bloom: its bright parts spread their light over the rest.
    pub fn filter_frame(&mut self, effects: &Effects) {
        let passes = effects.passes(Mix::Bloom);
        if let Some(area) = self.unclipped().filter(|_| !passes.is_empty())
            && let Some(index) = self.offscreen(0, area, passes, Some(self.background))
        {
            self.placements.clear();
            self.background = 0;
            self.push_picture(index, [0; 2], WHITE, Blend::Normal, area);
        }
    }

    /// Whether effects were left out, with their groups, because their pictures would take too much memory.
    pub fn lacks_effects(&self) -> bool {
        self.offscreens.is_over_limit
    }

    /// How many pixels from the left and from the top may be drawn on.
    #[inline(always)]
    pub(in crate::render) fn drawable(&self) -> Bounds {
        let is_shifted = !self.offscreens.all.is_empty();
        let [right, bottom] = if is_shifted { [u16::MAX; 2] } else { [self.width, self.height] };
        Bounds { left: 0, top: 0, right, bottom }
    }

    /// Replaces a group's placements with the marker of its picture.
    pub(super) fn close_offscreen(
        &mut self,
        group: &OpenGroup,
        layer: Layer,
        passes: Passes,
        [x, y]: [i32; 2],
    ) {
        let mut picture = None;
        if let Some(contents) = self.bounds_from(group.start) {
            self.recolor(layer.recolor, contents);
            let area =
                self.clipped(Scissor::from(contents).grown(reach(&passes)).sides()).unwrap_or(contents);
            let on_frame = Scissor::from(area).moved([-x, -y]);
            self.scissor = group.outer_scissor;
            if let Some(shown) = self.clipped(on_frame.sides())
                && let Some(index) = self.offscreen(group.start, area, passes, None)
            {
                let cut = [i32::from(shown.left) - on_frame.left, i32::from(shown.top) - on_frame.top];
                picture = Some((index, cut.map(|pixels| pixels as u16), shown));
            }
        }
        self.placements.truncate(group.start);
        self.fingerprint = group.outer_fingerprint;
        if let Some((index, cut, shown)) = picture {
            self.work += shown.area();
            self.push_picture(index, cut, layer.tint(), layer.blend, shown);
        }
    }

    fn push_picture(&mut self, index: u32, cut: [u16; 2], tint: u32, blend: Blend, bounds: Bounds) {
        let fingerprint = self.offscreens.all[index as usize].fingerprint;
        self.push_marker(Marker::Picture { index, fingerprint, cut, tint, blend }, bounds);
    }

    /// The index of the offscreen that shows the placements from `start` on. Nothing, if there is no room for it.
    fn offscreen(
        &mut self,
        start: usize,
        area: Bounds,
        passes: Passes,
        background: Option<u32>,
    ) -> Option<u32> {
        let placements = &self.placements[start..];
        let blank = Placement { bounds: area, item_ref: Default::default() };
        let blank = blank.added_to(background.map_or(u64::MAX, u64::from));
        let drawn = placements.iter().fold(blank, |fingerprint, placement| placement.added_to(fingerprint));
        let fingerprint =
            passes.iter().fold(drawn, |fingerprint, pass| combine(fingerprint, pass.fingerprint()));
        if let Some(&index) = self.offscreens.by_fingerprint.get(&fingerprint) {
            return Some(index);
        }
        let [width, height] = area.size().map(|side| side.next_multiple_of(BLOCK) as u64);
        if self.offscreens.pixels + width * height > MOST_PIXELS {
            self.offscreens.is_over_limit = true;
            return None;
        }
        let levels = placements.iter().filter_map(|placement| match self.marker(placement)? {
            Marker::Picture { index, .. } => Some(self.offscreens.all[index as usize].level + 1),
            _ => None,
        });
        let level = if self.offscreens.all.is_empty() { 0 } else { levels.max().unwrap_or(0) };
        let offscreens = &mut self.offscreens;
        let (index, first) = (offscreens.all.len() as u32, offscreens.placements.len());
        offscreens.placements.extend_from_slice(placements);
        let placements = first..offscreens.placements.len();
        offscreens.all.push(Offscreen { fingerprint, area, placements, passes, background, level });
        offscreens.by_fingerprint.insert(fingerprint, index);
        offscreens.pixels += width * height;
        Some(index)
    }
}

impl Scissor {
    fn sides(self) -> [i32; 4] {
        [self.left, self.top, self.right, self.bottom]
    }

    fn grown(self, [left, up, right, down]: [i32; 4]) -> Self {
        Self {
            left: self.left - left,
            top: self.top - up,
            right: self.right + right,
            bottom: self.bottom + down,
        }
    }

    fn moved(self, [x, y]: [i32; 2]) -> Self {
        self.grown([-x, -y, x, y])
    }

    /// Nothing, if its sides do not fit.
    fn bounds(self) -> Option<Bounds> {
        let [left, top, right, bottom] = self.sides().map(|side| u16::try_from(side).ok());
        Some(Bounds { left: left?, top: top?, right: right?, bottom: bottom? })
    }
}
