//! The kernels: for each kind of item, which pixels of a strip it touches, which it hides, and their colours.

mod blit;
mod polygon;
mod shapes;
mod slope;
pub mod speck;
mod stretch;
mod turn;
pub mod veil;

use std::ops::Range;

use super::DrawList;
use super::item::{Bounds, Item, Kind};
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
    fn reach(&self, _x: i32) -> V {
        V::splat(u32::MAX)
    }

    /// At most the pixels that are opaque under an opaque colour.
    #[inline(always)]
    fn solid(&self, _x: i32) -> V {
        V::splat(0)
    }

    /// Whether the item may have opaque pixels at all.
    #[inline(always)]
    fn can_hide(&self) -> bool {
        true
    }

    /// Whether the item has opaque pixels that only shading will find.
    #[inline(always)]
    fn must_probe(&self) -> bool {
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
pub struct Subject<'a> {
    pub list: &'a DrawList,
    pub item: &'a Item,
    pub bounds: Bounds,
    /// The tile's top left in the frame.
    pub left: i32,
    pub top: i32,
}

impl<'a> Subject<'a> {
    /// Runs a task with the item's shader. Only the cheapest kinds are worth inlining.
    #[inline(always)]
    pub fn run<V: Lanes>(self, task: impl Task<V>) {
        macro_rules! apart {
            ($new:expr) => {
                V::apart(
                    #[inline(always)]
                    || task.run($new(self)),
                )
            };
        }
        match self.item.kind() {
            Kind::Blit => task.run(blit::Blit::<false>::new(self)),
            Kind::Disc => task.run(shapes::Disc::new(self)),
            Kind::Mirror => apart!(blit::Blit::<true>::new),
            Kind::Stretch => apart!(stretch::Stretch::new::<V>),
            Kind::SmoothStretch => apart!(stretch::SmoothStretch::new::<V>),
            Kind::Turn => apart!(turn::Turn::<false>::new),
            Kind::SmoothTurn => apart!(turn::Turn::<true>::new),
            Kind::Rect => apart!(shapes::Rect::new),
            Kind::Slab => apart!(shapes::Slab::new),
            Kind::Oval => apart!(shapes::Oval::new),
            Kind::Polygon => apart!(polygon::Polygon::new),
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
    V::splat(color).scale((coverage * V::Real::splat(255.0) + V::Real::splat(0.5)).small_whole())
}
