//! The draw list: what to draw, from back to front, already placed on the frame's pixels.
//!
//! This is the renderer's whole interface for drawing: sprites, shapes, clips and layers, each given in the
//! caller's terms of transforms and paints. How they are packed is the renderer's own business.

mod groups;
mod lights;
mod mipmaps;
mod offscreen;
mod outline;
mod polygons;
mod recolor;
mod shapes;
mod sprites;

use std::sync::Arc;

#[cfg(test)]
pub use groups::MOST_NESTED;
use groups::OpenGroup;
pub use lights::{Light, ListPosition};
pub use mipmaps::is_below_half_size;
use offscreen::Offscreens;
pub use offscreen::{BLOCK, Offscreen};
pub use polygons::sides_of_ellipse;
pub use sprites::{PreparedSprite, whole_pixel};

use super::frame::CACHE_LINE;
use super::gradient::PackedGradient;
use super::item::{Bounds, Edge, Item, ItemRef, Marker, Placement, combine};
use crate::assets::{Sprite, premultiply};
use crate::math::{Affine, Color, Rect, Vec2};

/// One frame's drawing, from back to front. Reuse it: it keeps its memory.
///
/// Whatever is off the frame, clear, flat or not finite is left out.
#[derive(Clone, Debug, Default)]
pub struct DrawList {
    /// The frame's size; within an offscreen, how far its shifted coordinates go.
    width: u16,
    height: u16,
    pub(super) background: u32,
    pub(super) items: Vec<Item>,
    /// From back to front.
    pub(super) placements: Vec<Placement>,
    pub(super) sprites: Vec<Arc<Sprite>>,
    pub(super) edges: Vec<Edge>,
    pub(super) gradients: Vec<PackedGradient>,
    /// Empty unless a layer or a rotated clip has something in it.
    pub(super) markers: Vec<Marker>,
    pub(super) offscreens: Offscreens,
    /// A fingerprint of the whole list.
    pub(super) fingerprint: u64,
    /// Where in `sprites` a sprite may be found already, by the low bits of its id.
    recent: Vec<u32>,
    /// What the items have cost so far, in pixels.
    work: u64,
    lacks_texts: bool,
    scissor: Scissor,
    open_groups: Vec<OpenGroup>,
    /// How many of the open groups have markers.
    nested: usize,
    is_nested_too_deep: bool,
}

/// The pixels to which items are cut: the frame, less what the open clips leave out.
#[derive(Clone, Copy, Debug, Default)]
struct Scissor {
    left: i32,
    top: i32,
    right: i32,
    bottom: i32,
}

impl Scissor {
    const EMPTY: Self = Self { left: 0, top: 0, right: 0, bottom: 0 };
}

impl From<Bounds> for Scissor {
    fn from(Bounds { left, top, right, bottom }: Bounds) -> Self {
        Self { left: left.into(), top: top.into(), right: right.into(), bottom: bottom.into() }
    }
}

/// The most pixels that the items of one frame may cover together, which takes a few seconds.
const MOST_WORK: u64 = 4_000_000_000;

/// What an item costs beside its pixels. It also keeps the number of items below [`Item::LINKS`].
const ITEM_WORK: u64 = MOST_WORK / Item::LINKS as u64 + 1;

impl DrawList {
    /// Empties the list for a frame of this size, at most 65,535 pixels a side.
    pub fn begin(&mut self, width: u32, height: u32, background: Color) {
        [self.width, self.height] = [width, height].map(|side| side.try_into().unwrap_or(u16::MAX));
        self.background = premultiply(background);
        self.fingerprint = combine(u64::from(width) << 32 | u64::from(height), self.background.into());
        self.work = 0;
        self.lacks_texts = false;
        reclaim(&mut self.items, |item| item.color = 0);
        reclaim(&mut self.placements, |placement| placement.item_ref = ItemRef::default());
        self.sprites.clear();
        self.edges.clear();
        self.gradients.clear();
        self.markers.clear();
        self.offscreens.clear();
        self.scissor = Bounds { left: 0, top: 0, right: self.width, bottom: self.height }.into();
        self.open_groups.clear();
        (self.nested, self.is_nested_too_deep) = (0, false);
    }

    pub fn width(&self) -> u32 {
        self.width.into()
    }

    pub fn height(&self) -> u32 {
        self.height.into()
    }

    /// Whether things were left out because the frame would take too long.
    pub fn is_overfull(&self) -> bool {
        self.work > MOST_WORK
    }

    /// Notes that a text was left out because making its picture would take too long.
    pub fn leave_out_text(&mut self) {
        self.lacks_texts = true;
    }

    pub fn lacks_texts(&self) -> bool {
        self.lacks_texts
    }

    pub(super) fn has_open_groups(&self) -> bool {
        !self.open_groups.is_empty()
    }

    /// Counts some work, and says whether the frame is still within its limit.
    #[inline(always)]
    fn affords(&mut self, pixels: u64) -> bool {
        self.work += pixels;
        !self.is_overfull()
    }

    pub(super) fn edges_of(&self, polygon: &Item) -> &[Edge] {
        &self.edges[polygon.link()..][..polygon.numbers()[0] as usize]
    }

    #[inline(always)]
    fn push(&mut self, item: Item, bounds: Bounds, linked: u64) {
        if let Some(item_ref) = self.push_item(item, linked) {
            self.push_placement(Placement { bounds, item_ref });
        }
    }

    /// Adds an item, which shows nowhere until it has a placement.
    #[inline(always)]
    fn push_item(&mut self, item: Item, linked: u64) -> Option<ItemRef> {
        self.affords(ITEM_WORK).then(|| {
            self.items.push(item);
            item.item_ref(self.items.len() - 1, linked)
        })
    }

    #[inline(always)]
    fn push_placement(&mut self, placement: Placement) {
        if self.affords(placement.bounds.area()) {
            self.fingerprint = placement.added_to(self.fingerprint);
            self.placements.push(placement);
        }
    }

    /// The item that a placement shows.
    #[inline(always)]
    pub(super) fn item(&self, placement: &Placement) -> &Item {
        &self.items[placement.item_ref.index()]
    }

    /// The pixels within the scissor that an area touches, if any.
    #[inline(always)]
    fn touched(&self, area: Rect) -> Option<Bounds> {
        let is_real = area.min.x < area.max.x && area.min.y < area.max.y;
        let (min, max) = (area.min, area.max);
        self.clipped([floor(min.x), floor(min.y), -floor(-max.x), -floor(-max.y)]).filter(|_| is_real)
    }

    /// The part of some pixels that lies within the scissor, if any.
    #[inline(always)]
    fn clipped(&self, [left, top, right, bottom]: [i32; 4]) -> Option<Bounds> {
        let (left, right) = (left.max(self.scissor.left), right.min(self.scissor.right));
        let (top, bottom) = (top.max(self.scissor.top), bottom.min(self.scissor.bottom));
        (left < right && top < bottom).then_some(Bounds {
            left: left as u16,
            top: top as u16,
            right: right as u16,
            bottom: bottom as u16,
        })
    }
}

/// Empties a vector, after a write to each of its cache lines.
///
/// The workers read the last frame's list, so their cores hold copies of its cache lines, and the first write to
/// each must wait until those are given up. In one tight loop the waits overlap. Spread over the filling of the
/// list, they would take longer than the filling itself.
fn reclaim<T>(values: &mut Vec<T>, write: impl Fn(&mut T)) {
    values.iter_mut().step_by(CACHE_LINE / size_of::<T>()).for_each(write);
    values.clear();
}

/// Rounds down, to within ±2²⁴; NaN gives the lowest. `f64::floor` is a library call on plain x86-64.
#[inline(always)]
fn floor(number: f64) -> i32 {
    const FAR: f64 = (1 << 24) as f64;
    // Adding this leaves a number, rounded to a whole, in the low bits of the sum.
    const ROUND: f64 = 1.5 * (1u64 << 52) as f64;
    let number = if number > -FAR { number } else { -FAR };
    let number = if number < FAR { number } else { FAR };
    let sum = number + ROUND;
    sum.to_bits() as i32 - i32::from(sum - ROUND > number)
}

/// The numbers of the map that undoes `transform`, for pixels that are sampled at `sample`.
#[inline]
fn map_numbers(transform: &Affine, bounds: Bounds, sample: Vec2) -> Option<[f32; 6]> {
    let inverse = Affine { origin: Vec2::ZERO, ..*transform }.inverse()?;
    let start = inverse.vector(Vec2::new(bounds.left.into(), bounds.top.into()) + sample - transform.origin);
    let numbers = [start.x, inverse.x_axis.x, inverse.y_axis.x, start.y, inverse.x_axis.y, inverse.y_axis.y];
    // Larger numbers could overflow on the way across the frame, and belong to items too thin to see.
    numbers.iter().all(|number| number.abs() < 1e12).then(|| numbers.map(|number| number as f32))
}
