//! The kernels: for each kind of item, which pixels of a strip it touches, which it hides, and their colours.

mod blit;
mod coordinate;
mod gradient;
pub mod light;
mod polygon;
mod rotated;
mod shapes;
mod stretch;
pub mod tiny;
pub mod translucent;

use std::ops::Range;

use super::DrawList;
use super::item::{Bounds, Item, Kind, Placement};
use super::lanes::{Lanes, Reals};
use super::pixel::WHITE;
use super::strip::Sink;
use crate::assets::Sprite;

/// One item within one tile. `x` is the left of a strip in the frame.
///
/// What a shader says of pixels outside the item's bounds is ignored.
pub trait Shader<V: Lanes> {
    /// Whether the item's colour is a tint, which the sink must apply.
    const IS_TINTED: bool;

    /// At least the columns of the frame in which the tile has pixels that are not clear, if known.
    #[inline(always)]
    fn extent(&self) -> Option<Range<i32>> {
        None
    }

    /// At least the pixels that are not clear.
    #[inline(always)]
    fn maybe_touched(&self, _x: i32) -> V {
        V::splat(u32::MAX)
    }

    /// At most the pixels that are opaque under an opaque colour.
    #[inline(always)]
    fn surely_opaque(&self, _x: i32) -> V {
        V::splat(0)
    }

    /// Whether the item may have opaque pixels at all.
    #[inline(always)]
    fn can_hide(&self) -> bool {
        true
    }

    /// Whether the item has opaque pixels that only shading will find.
    #[inline(always)]
    fn must_shade_to_hide(&self) -> bool {
        false
    }

    fn shade(&self, x: i32, sink: impl Sink<V>);
}

/// Something to do with a shader of any type.
pub trait Task<V: Lanes> {
    fn run<S: Shader<V>>(self, shader: S);
}

/// An item, and the tile in which it is to be drawn.
#[derive(Clone, Copy)]
pub struct ItemInTile<'a> {
    pub list: &'a DrawList,
    pub item: &'a Item,
    pub bounds: Bounds,
    /// The tile's top left in the frame.
    pub left: i32,
    pub top: i32,
}

impl<'a> ItemInTile<'a> {
    #[inline(always)]
    pub fn new(list: &'a DrawList, placement: &Placement, left: i32, top: i32) -> Self {
        Self { list, item: list.item(placement), bounds: placement.bounds, left, top }
    }

    /// Runs a task with the item's shader. Only the cheapest kinds are worth inlining.
    #[inline(always)]
    pub fn run<V: Lanes>(self, task: impl Task<V>) {
        macro_rules! out_of_line {
            ($new:expr) => {
                V::out_of_line(
                    #[inline(always)]
                    || task.run($new(self)),
                )
            };
        }
        match self.item.kind() {
            Kind::Blit => task.run(blit::Blit::<false>::new(self)),
            Kind::Disc => task.run(shapes::Disc::new(self)),
            Kind::Mirror => out_of_line!(blit::Blit::<true>::new),
            Kind::Stretch => out_of_line!(stretch::Stretch::new::<V>),
            Kind::SmoothStretch => out_of_line!(stretch::SmoothStretch::new::<V>),
            Kind::Rotated => out_of_line!(rotated::Rotated::<false>::new),
            Kind::SmoothRotated => out_of_line!(rotated::Rotated::<true>::new),
            Kind::Rect => out_of_line!(shapes::Rect::new),
            Kind::RotatedRect => out_of_line!(shapes::RotatedRect::new),
            Kind::Oval => out_of_line!(shapes::Oval::new),
            Kind::Polygon => out_of_line!(polygon::Polygon::new),
            Kind::Gradient => out_of_line!(gradient::Gradient::new),
        }
    }

    /// What a sink must multiply this shader's pixels by.
    #[inline(always)]
    pub fn tint<V: Lanes, S: Shader<V>>(self) -> u32 {
        if S::IS_TINTED { self.item.color } else { WHITE }
    }

    #[inline(always)]
    fn sprite(&self) -> &'a Sprite {
        &self.list.sprites[self.item.link()]
    }
}

/// A colour, as far as each pixel is covered.
#[inline(always)]
fn covering<V: Lanes>(color: u32, coverage: V::Real) -> V {
    V::splat(color).scale((coverage * V::Real::splat(255.0) + V::Real::splat(0.5)).truncate_small())
}
