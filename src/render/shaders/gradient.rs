//! Polygons that are filled with a gradient: a white polygon, multiplied by each pixel's colour.

use super::coordinate::Coordinate;
use super::polygon::Polygon;
use super::{ItemInTile, Shader};
use crate::render::gradient::PackedGradient;
use crate::render::lanes::{Lanes, Reals};
use crate::render::strip::{Rows, Sink};

pub struct Gradient<'a> {
    shape: Polygon<'a>,
    packed: &'a PackedGradient,
    coordinates: [Coordinate; 2],
}

impl<'a> Gradient<'a> {
    #[inline(always)]
    pub fn new(subject: ItemInTile<'a>) -> Self {
        let packed = &subject.list.gradients[subject.item.link()];
        let shape = Polygon::new(ItemInTile { item: &packed.shape, ..subject });
        Self { shape, packed, coordinates: Coordinate::both(subject) }
    }
}

impl<V: Lanes> Shader<V> for Gradient<'_> {
    const IS_TINTED: bool = false;

    #[inline(always)]
    fn maybe_touched(&self, x: i32) -> V {
        self.shape.maybe_touched(x)
    }

    #[inline(always)]
    fn can_hide(&self) -> bool {
        self.packed.colors.iter().all(|color| color >> 24 == 255)
    }

    #[inline(always)]
    fn must_shade_to_hide(&self) -> bool {
        true
    }

    #[inline(always)]
    fn shade(&self, x: i32, sink: impl Sink<V>) {
        self.shape.shade(x, Colorer { gradient: self, x, sink });
    }
}

/// Colours the white pixels of a strip on their way to another sink.
struct Colorer<'a, S> {
    gradient: &'a Gradient<'a>,
    x: i32,
    sink: S,
}

impl<V: Lanes, S: Sink<V>> Sink<V> for Colorer<'_, S> {
    #[inline(always)]
    fn take(self, mut shade: impl FnMut(Rows) -> V) {
        let Gradient { packed, coordinates: [u, v], .. } = self.gradient;
        let (colors, across) = (V::columns(&packed.colors), [u.across::<V>(self.x), v.across::<V>(self.x)]);
        self.sink.take(
            #[inline(always)]
            |rows| {
                let mut along = u.at::<V>(across[0], rows);
                if packed.is_radial {
                    let aside = v.at::<V>(across[1], rows);
                    along = (along * along + aside * aside).sqrt();
                }
                let steps = (along.clamp(0.0, 1.0) * V::Real::splat(packed.steps) + V::Real::splat(0.5))
                    .truncate_small();
                let before = steps.shift_right(V::splat(8));
                let (from, to) = (colors.permute(before), colors.permute(before + V::splat(1)));
                from.lerp(to, steps & V::splat(255)).times(shade(rows))
            },
        );
    }
}
