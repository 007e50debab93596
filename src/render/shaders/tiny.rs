//! Items so small that they cost less to draw whole than to test for what shows of them.

use super::{ItemInTile, Shader, Task};
use crate::render::item::Bounds;
use crate::render::lanes::{Lanes, Row, WIDTH};
use crate::render::pixel::WHITE;
use crate::render::strip::{Blender, Recorder, Sink, Strip, columns, rows};

/// The most rows in a tiny item. It is no wider than a strip.
pub const TINY_ROWS: usize = 6;

#[inline(always)]
pub fn is_tiny(bounds: Bounds) -> bool {
    (bounds.right - bounds.left <= WIDTH as u16) & (bounds.bottom - bounds.top <= TINY_ROWS as u16)
}

/// A tiny item's rows within one tile, shaded from its own left edge.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub struct TinyItem([Row; TINY_ROWS]);

impl TinyItem {
    #[inline(always)]
    pub fn shade<V: Lanes>(&mut self, subject: ItemInTile) {
        subject.run::<V>(Shading { tiny: self, subject });
    }

    /// Shifts the pixels into place in the one or two strips that they touch, of which the first starts at `x`.
    #[inline(always)]
    pub fn draw<V: Lanes>(&self, subject: ItemInTile, strips: &mut [Strip], mut x: i32) {
        let ItemInTile { item, bounds, top, .. } = subject;
        let (left, rows) = (i32::from(bounds.left), rows(bounds, top));
        for strip in strips {
            let (places, mut next) = (V::counting(x - left), 0);
            Blender { strip, rows, columns: columns::<V>(bounds, x), tint: WHITE, blend: item.blend() }.take(
                #[inline(always)]
                |_| {
                    next += V::ROWS;
                    V::load([&self.0[next - V::ROWS], &self.0[next - 1]]).permute(places)
                },
            );
            x += WIDTH as i32;
        }
    }
}

struct Shading<'a> {
    tiny: &'a mut TinyItem,
    subject: ItemInTile<'a>,
}

impl<V: Lanes> Task<V> for Shading<'_> {
    #[inline(always)]
    fn run<S: Shader<V>>(self, shader: S) {
        let ItemInTile { bounds, top, .. } = self.subject;
        let (store, rows, columns) = (&mut self.tiny.0, rows(bounds, top), V::splat(u32::MAX));
        let (tint, opaque) = (self.subject.tint::<V, S>(), &mut V::splat(0));
        shader.shade(bounds.left.into(), Recorder { store, rows, columns, tint, opaque });
    }
}
