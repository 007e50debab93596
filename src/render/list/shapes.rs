//! Puts rectangles, ellipses and rings on a draw list. Those without a kernel of their own become polygons.

use super::{DrawList, map_numbers};
use crate::assets::premultiply;
use crate::math::{Affine, Rect, Vec2};
use crate::render::Paint;
use crate::render::item::{Item, Kind, NO_HOLE};

/// The reach in pixels beyond which `f32` would blur a kernel's edges.
const HUGE: f64 = 32_768.0;

impl DrawList {
    /// Fills a rectangle centred on the transform's origin.
    #[inline]
    pub fn rect(&mut self, transform: &Affine, size: Vec2, paint: Paint) {
        let unit = *transform * Affine::scaling(size * 0.5);
        let area = unit.bounds(Rect::around(Vec2::ZERO, Vec2::new(2.0, 2.0)));
        if unit.is_upright() {
            let [left, right] = [area.min.x, area.max.x].map(|x| x.clamp(0.0, self.width.into()) as f32);
            let [top, bottom] = [area.min.y, area.max.y].map(|y| y.clamp(0.0, self.height.into()) as f32);
            self.shape(Kind::Rect, [left, top, right, bottom, 0.0, 0.0], area, paint);
        } else if area.size().x + area.size().y > HUGE {
            let corners = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)];
            self.polygon(&unit, &corners.map(|(x, y)| Vec2::new(x, y)), paint);
        } else {
            self.mapped_shape(Kind::RotatedRect, &unit, area, paint);
        }
    }

    /// Fills an ellipse centred on the transform's origin.
    #[inline(always)]
    pub fn ellipse(&mut self, transform: &Affine, radii: Vec2, paint: Paint) {
        match radius(transform, radii) {
            Some(radius) => self.disc(transform.origin, radius, NO_HOLE, paint),
            None => self.oval(*transform * Affine::scaling(radii), paint),
        }
    }

    #[inline(never)]
    fn oval(&mut self, unit: Affine, paint: Paint) {
        let reach = Vec2::new(
            Vec2::new(unit.x_axis.x, unit.y_axis.x).length(),
            Vec2::new(unit.x_axis.y, unit.y_axis.y).length(),
        );
        let (longest, shortest) = (reach.length(), unit.determinant().abs() / reach.length());
        // The kernel's estimate of the distance to the edge holds where that bends no tighter than a pixel.
        if shortest * shortest >= longest && longest < HUGE {
            self.mapped_shape(Kind::Oval, &unit, Rect::around(unit.origin, reach * 2.0), paint);
        } else {
            self.flattened(&unit, Vec2::ONE, None, paint.into());
        }
    }

    /// Outlines an ellipse, with half of the width on each side of its edge.
    #[inline(never)]
    pub fn ring(&mut self, transform: &Affine, radii: Vec2, width: f64, paint: Paint) {
        let (radii, half) = (Vec2::new(radii.x.abs(), radii.y.abs()), Vec2::ONE * (width / 2.0));
        let (outer, inner) = (radii + half, radii - half);
        if width.is_nan() || width <= 0.0 {
            return;
        }
        if inner.x <= 0.0 || inner.y <= 0.0 {
            return self.ellipse(transform, outer, paint);
        }
        match (radius(transform, outer), radius(transform, inner)) {
            (Some(outer), Some(inner)) if inner >= 0.5 => {
                self.disc(transform.origin, outer, inner as f32, paint)
            }
            _ => self.flattened(transform, outer, Some(inner), paint.into()),
        }
    }

    #[inline(always)]
    fn disc(&mut self, centre: Vec2, mut radius: f64, hole: f32, mut paint: Paint) {
        // A circle smaller than a pixel fades instead of shrinking, or it would flicker as it moves.
        if radius < 0.5 {
            (paint.color, radius) = (paint.color.faded(4.0 * radius * radius), 0.5);
        }
        let area = Rect::around(centre, Vec2::ONE * (2.0 * radius));
        self.shape(
            Kind::Disc,
            [centre.x as f32, centre.y as f32, radius as f32, hole, 0.0, 0.0],
            area,
            paint,
        );
    }

    fn mapped_shape(&mut self, kind: Kind, unit: &Affine, area: Rect, paint: Paint) {
        if let Some(numbers) =
            self.touched(area).and_then(|bounds| map_numbers(unit, bounds, Vec2::ONE * 0.5))
        {
            self.shape(kind, numbers, area, paint);
        }
    }

    #[inline(always)]
    fn shape(&mut self, kind: Kind, numbers: [f32; 6], area: Rect, paint: Paint) {
        if let Some(bounds) = self.touched(area).filter(|_| paint.color.a > 0) {
            self.push(Item::new(kind, numbers, premultiply(paint.color), paint.blend, 0), bounds, 0);
        }
    }
}

/// The radius in pixels, if the ellipse comes out as a circle that the disc kernel can draw.
#[inline(always)]
fn radius(transform: &Affine, radii: Vec2) -> Option<f64> {
    let (across, down) = (transform.x_axis * radii.x, transform.y_axis * radii.y);
    if across.y == 0.0 && down.x == 0.0 && across.x == down.y {
        return Some(across.x.abs()).filter(|&radius| radius < HUGE);
    }
    let square = across.dot(across);
    let unevenness = (square - down.dot(down)).abs() + across.dot(down).abs();
    (unevenness <= square * 1e-9 && square < HUGE * HUGE).then(|| square.sqrt())
}
