//! The draw list: what to draw, from back to front, already placed on the frame's pixels.

mod polygons;
mod shapes;
mod sprites;

use std::sync::Arc;

pub use sprites::Stamp;

use super::frame::CACHE_LINE;
use super::item::{Bounds, Edge, Item, Place, Tag, stir};
use crate::assets::{Sprite, premultiply};
use crate::math::{Affine, Color, Rect, Vec2};

/// One frame's drawing, from back to front. Reuse it: it keeps its memory.
///
/// Whatever is off the frame, clear, flat or not finite is left out.
#[derive(Clone, Debug, Default)]
pub struct DrawList {
    width: u16,
    height: u16,
    pub(super) background: u32,
    pub(super) items: Vec<Item>,
    /// From back to front.
    pub(super) places: Vec<Place>,
    pub(super) sprites: Vec<Arc<Sprite>>,
    pub(super) edges: Vec<Edge>,
    /// A fingerprint of the whole list.
    pub(super) print: u64,
    /// Where in `sprites` a sprite may be found already, by the low bits of its id.
    recent: Vec<u32>,
    /// What the items have cost so far, in pixels.
    work: u64,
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
        self.print = stir(u64::from(width) << 32 | u64::from(height), self.background.into());
        self.work = 0;
        reclaim(&mut self.items, |item| item.color = 0);
        reclaim(&mut self.places, |place| place.tag = Tag::default());
        self.sprites.clear();
        self.edges.clear();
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
        if let Some(tag) = self.keep(item, linked) {
            self.place(Place { bounds, tag });
        }
    }

    /// Keeps an item for places to show.
    #[inline(always)]
    fn keep(&mut self, item: Item, linked: u64) -> Option<Tag> {
        self.affords(ITEM_WORK).then(|| {
            self.items.push(item);
            item.tag(self.items.len() - 1, linked)
        })
    }

    #[inline(always)]
    fn place(&mut self, place: Place) {
        let Bounds { left, top, right, bottom } = place.bounds;
        if self.affords(u64::from(right - left) * u64::from(bottom - top)) {
            self.print = place.added_to(self.print);
            self.places.push(place);
        }
    }

    /// The item that a place shows.
    #[inline(always)]
    pub(super) fn item(&self, place: &Place) -> &Item {
        &self.items[place.tag.index()]
    }

    /// The pixels of the frame that an area touches, if any.
    #[inline(always)]
    fn touched(&self, area: Rect) -> Option<Bounds> {
        let is_real = area.min.x < area.max.x && area.min.y < area.max.y;
        let (min, max) = (area.min, area.max);
        self.clipped([floor(min.x), floor(min.y), -floor(-max.x), -floor(-max.y)]).filter(|_| is_real)
    }

    #[inline(always)]
    fn clipped(&self, [left, top, right, bottom]: [i32; 4]) -> Option<Bounds> {
        let (left, right) = (left.max(0), right.min(self.width.into()));
        let (top, bottom) = (top.max(0), bottom.min(self.height.into()));
        (left < right && top < bottom).then_some(Bounds {
            left: left as u16,
            top: top as u16,
            right: right as u16,
            bottom: bottom as u16,
        })
    }
}

/// Empties a vector, after a write to each of its cache lines. The workers' cores hold copies of those. Taking
/// them back one by one, between other work, would take longer than that work.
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

#[inline(always)]
fn is_upright(transform: &Affine) -> bool {
    transform.x_axis.y == 0.0 && transform.y_axis.x == 0.0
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
