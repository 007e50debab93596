//! Puts sprites on a draw list, each as the cheapest kind of item that gives its pixels.

use std::sync::Arc;

use super::mipmaps::{is_below_half_size, mipmap};
use super::{DrawList, floor, map_numbers};
use crate::assets::{Sprite, Trim, premultiply};
use crate::math::{Affine, Rect, Vec2};
use crate::render::item::{Bounds, Item, ItemRef, Kind, Placement, smooth_limits};
use crate::render::{Filter, Paint};

/// Pixels are sampled a hair off their centres. Edges often fall exactly on a centre, and rounding errors
/// would then give it to both of two neighbours, or to neither.
const SAMPLE: Vec2 = Vec2::new(0.5 + 0.000_71, 0.5 + 0.001_13);

/// A turned sprite is enlarged by more than the rounding errors of its map, so that neighbours leave no gap.
const OVERLAP: f64 = 1.0 + 1.0 / (1 << 19) as f64;

/// The size of [`DrawList::recent`].
const RECENT: usize = 4096;

/// An unscaled sprite with its paint, ready to be drawn many times. It is good until its list begins again.
#[derive(Clone, Copy, Debug, Default)]
pub struct PreparedSprite {
    item_ref: ItemRef,
    trim: Trim,
}

impl DrawList {
    /// Draws a sprite with its top left at the transform's origin, one unit a pixel.
    #[inline(always)]
    pub fn sprite(&mut self, transform: &Affine, sprite: &Arc<Sprite>, tint: Paint, filter: Filter) {
        if sprite.is_empty() || tint.color.a == 0 {
            return;
        }
        let is_unscaled =
            transform.is_upright() && transform.x_axis.x.abs() == 1.0 && transform.y_axis.y == 1.0;
        if is_unscaled && (filter == Filter::Nearest || is_whole(transform.origin)) {
            self.unscaled(transform, sprite, tint);
        } else if filter == Filter::Smooth && is_below_half_size(transform) {
            self.mipmapped(*transform, sprite, tint);
        } else {
            self.mapped(*transform, sprite, tint, filter);
        }
    }

    #[inline(always)]
    fn unscaled(&mut self, transform: &Affine, sprite: &Arc<Sprite>, tint: Paint) {
        let (trim, [x, y]) = (sprite.trim(), first_pixel(transform.origin));
        let (kind, left) = if transform.x_axis.x > 0.0 {
            (Kind::Blit, x + trim.left as i32)
        } else {
            (Kind::Mirror, x - (trim.left + trim.width) as i32)
        };
        let top = y + trim.top as i32;
        if let Some(bounds) = self.clipped([left, top, left + trim.width as i32, top + trim.height as i32]) {
            let item = Item::unscaled(kind, sprite, premultiply(tint.color), tint.blend, self.link(sprite));
            self.push(item.cut(cut_off(bounds, [left, top])), bounds, sprite.id());
        }
    }

    /// Prepares a sprite for any number of calls to [`Self::prepared_sprite`].
    pub fn prepare_sprite(&mut self, sprite: &Arc<Sprite>, tint: Paint) -> PreparedSprite {
        let item = Item::unscaled(Kind::Blit, sprite, premultiply(tint.color), tint.blend, self.link(sprite));
        let item_ref = self.push_item(item, sprite.id()).filter(|_| tint.color.a > 0);
        item_ref
            .map_or_else(PreparedSprite::default, |item_ref| PreparedSprite { item_ref, trim: sprite.trim() })
    }

    /// Draws what [`Self::sprite`] would for a plain move to `origin` and the nearest filter, in far less time.
    #[inline(always)]
    pub fn prepared_sprite(&mut self, &PreparedSprite { item_ref, trim }: &PreparedSprite, origin: Vec2) {
        let [x, y] = first_pixel(origin);
        let (left, top) = (x + trim.left as i32, y + trim.top as i32);
        match self.clipped([left, top, left + trim.width as i32, top + trim.height as i32]) {
            Some(bounds) if left >= self.scissor.left && top >= self.scissor.top => {
                self.push_placement(Placement { bounds, item_ref })
            }
            Some(bounds) => self.prepared_sprite_cut(item_ref, bounds, [left, top]),
            None => {}
        }
    }

    /// An item says how much is cut off at its left and top, so a sprite that is cut there needs one of its own.
    #[inline(never)]
    fn prepared_sprite_cut(&mut self, item_ref: ItemRef, bounds: Bounds, corner: [i32; 2]) {
        let item = self.items[item_ref.index()];
        self.push(item.cut(cut_off(bounds, corner)), bounds, self.sprites[item.link()].id());
    }

    #[inline(never)]
    fn mipmapped(&mut self, transform: Affine, sprite: &Arc<Sprite>, tint: Paint) {
        // No mipmap is made for what does not show. Its soft edge reaches two pixels at most, or one of its own.
        let size = Vec2::new(sprite.width().into(), sprite.height().into());
        let area = transform.bounds(Rect { min: -Vec2::ONE, max: size + Vec2::ONE });
        let reach = Vec2::ONE * 3.0;
        if self.touched(Rect { min: area.min - reach, max: area.max + reach }).is_none() {
            return;
        }
        let (level, transform) = mipmap(sprite, &transform);
        if !level.is_empty() {
            self.mapped(transform, level, tint, Filter::Smooth);
        }
    }

    #[inline(never)]
    fn mapped(&mut self, transform: Affine, sprite: &Arc<Sprite>, tint: Paint, filter: Filter) {
        let (trim, area) = (sprite.trim(), sampled_area(sprite, filter));
        let mut transform = transform.shifted(Vec2::new(trim.left.into(), trim.top.into()));
        let kind = match (transform.is_upright(), filter) {
            (true, Filter::Nearest) => Kind::Stretch,
            (true, Filter::Smooth) => Kind::SmoothStretch,
            (false, Filter::Nearest) => Kind::Rotated,
            (false, Filter::Smooth) => Kind::SmoothRotated,
        };
        if !transform.is_upright() {
            transform = transform.shifted(area.centre() * (1.0 - OVERLAP));
            (transform.x_axis, transform.y_axis) = (transform.x_axis * OVERLAP, transform.y_axis * OVERLAP);
        }
        let covered = transform.bounds(area);
        let ([left, top], [right, bottom]) = (first_pixel(covered.min), first_pixel(covered.max));
        if let Some(bounds) = self.clipped([left, top, right, bottom])
            && let Some(numbers) = map_numbers(&transform, bounds, SAMPLE)
        {
            let item = Item::new(kind, numbers, premultiply(tint.color), tint.blend, self.link(sprite));
            self.push(item, bounds, sprite.id());
        }
    }

    /// The sprite's index in the list. Its `Arc` is cloned once a frame, not once an item, since that is slow.
    #[inline(always)]
    fn link(&mut self, sprite: &Arc<Sprite>) -> usize {
        let slot = sprite.id() as usize % RECENT;
        match self.recent.get(slot).map(|&link| link as usize) {
            Some(link) if self.sprites.get(link).is_some_and(|known| Arc::ptr_eq(known, sprite)) => link,
            _ => self.link_anew(sprite, slot),
        }
    }

    #[cold]
    fn link_anew(&mut self, sprite: &Arc<Sprite>, slot: usize) -> usize {
        self.recent.resize(RECENT, 0);
        self.recent[slot] = self.sprites.len() as u32;
        self.sprites.push(Arc::clone(sprite));
        self.sprites.len() - 1
    }
}

/// How many columns and rows of a sprite with this corner lie before its bounds.
#[inline(always)]
fn cut_off(bounds: Bounds, [left, top]: [i32; 2]) -> [i32; 2] {
    [i32::from(bounds.left) - left, i32::from(bounds.top) - top]
}

/// The first column and row that are sampled at or after a point.
#[inline(always)]
fn first_pixel(point: Vec2) -> [i32; 2] {
    [-floor(SAMPLE.x - point.x), -floor(SAMPLE.y - point.y)]
}

/// The corner of the first pixel that a sprite at this point covers: where the nearest filter shows the point.
#[inline(always)]
pub fn whole_pixel(point: Vec2) -> Vec2 {
    // `f64::ceil` is a library call on plain x86-64.
    let ceil = |number: f64| {
        let whole = number as i64 as f64;
        if whole < number { whole + 1.0 } else { whole }
    };
    Vec2::new(ceil(point.x - SAMPLE.x), ceil(point.y - SAMPLE.y))
}

/// Whether a point is nearer to a whole pixel than the smooth filter can tell.
#[inline(always)]
fn is_whole(point: Vec2) -> bool {
    let is_whole = |number: f64| (number - f64::from(floor(number + 0.5))).abs() < 1.0 / 512.0;
    is_whole(point.x) && is_whole(point.y)
}

/// Where a sprite may show, counted from its trimmed part.
#[inline(always)]
fn sampled_area(sprite: &Sprite, filter: Filter) -> Rect {
    if filter == Filter::Nearest {
        return Rect::new(Vec2::ZERO, Vec2::new(sprite.trim().width.into(), sprite.trim().height.into()));
    }
    let [[left, right], [top, bottom]] = smooth_limits(sprite).map(|limits| limits.map(f64::from));
    Rect { min: Vec2::new(left, top), max: Vec2::new(right + 1.0, bottom + 1.0) }
}
