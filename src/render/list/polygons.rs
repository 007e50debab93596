//! Puts polygons, strokes and flattened ellipses on a draw list.

use std::f64::consts::{PI, TAU};

use super::DrawList;
use super::outline::Outline;
use crate::math::{Affine, Rect, Vec2, left_of};
use crate::render::{Fill, Paint};

/// How far, in pixels, the sides of a flattened ellipse may stray from it.
const FLATNESS: f64 = 0.04;
const MOST_SIDES: f64 = 2048.0;

/// What a corner costs, in pixels.
pub(super) const WORK_PER_POINT: u64 = 500;

impl DrawList {
    /// Fills a polygon. Where it crosses itself, all that it winds round is inside.
    pub fn polygon(&mut self, transform: &Affine, points: &[Vec2], paint: Paint) {
        self.filled_polygon(transform, points, paint.into());
    }

    /// A [`Self::polygon`] that may have a gradient.
    pub fn filled_polygon(&mut self, transform: &Affine, points: &[Vec2], fill: Fill<'_>) {
        if !self.affords(points.len() as u64 * WORK_PER_POINT) {
            return;
        }
        let mut outline = Outline::new(self, transform);
        outline.contour(points.iter().copied());
        outline.fill(fill);
    }

    /// Draws a line through the points, with sharp corners and with ends cut square at the points.
    pub fn stroke(&mut self, transform: &Affine, points: &[Vec2], closed: bool, width: f64, paint: Paint) {
        let is_affordable = self.affords(4 * points.len() as u64 * WORK_PER_POINT);
        if !is_affordable || width.is_nan() || width <= 0.0 || !points.iter().all(|point| point.is_finite()) {
            return;
        }
        if let [from, to] = *points {
            let Some(along) = (to - from).unit() else { return };
            let middle = Affine { x_axis: along, y_axis: -left_of(along), origin: (from + to) * 0.5 };
            return self.rect(&(*transform * middle), Vec2::new((to - from).length(), width), paint);
        }
        let mut outline = Outline::new(self, transform);
        outline.band(points.iter().map(|&point| (point, width / 2.0)), closed);
        outline.fill(paint.into());
    }

    /// Draws a line through points that each have their own half of a width.
    pub fn ribbon(
        &mut self,
        transform: &Affine,
        points: &[(Vec2, f64)],
        has_round_ends: bool,
        fill: Fill<'_>,
    ) {
        let is_real = |&(point, half): &(Vec2, f64)| point.is_finite() && half >= 0.0;
        if !self.affords(4 * points.len() as u64 * WORK_PER_POINT) || !points.iter().all(is_real) {
            return;
        }
        let mut outline = Outline::new(self, transform);
        outline.band(points.iter().copied(), false);
        if has_round_ends {
            round_end(&mut outline, transform, points.iter().copied());
            round_end(&mut outline, transform, points.iter().copied().rev());
        }
        outline.fill(fill);
    }

    /// An [`Self::ellipse`] that may have a gradient.
    pub fn filled_ellipse(&mut self, transform: &Affine, radii: Vec2, fill: Fill<'_>) {
        match fill.gradient {
            Some(_) => self.flattened(transform, radii, None, fill),
            None => self.ellipse(transform, radii, fill.paint),
        }
    }

    /// Fills an ellipse, less a hole.
    pub(super) fn flattened(&mut self, transform: &Affine, radii: Vec2, hole: Option<Vec2>, fill: Fill<'_>) {
        if self
            .touched(
                transform.bounds(Rect::around(Vec2::ZERO, Vec2::new(radii.x.abs(), radii.y.abs()) * 2.0)),
            )
            .is_none()
        {
            return;
        }
        let sides = sides_of_ellipse(transform, radii);
        // The corners stand out a little, so that the area is the ellipse's own.
        let step = TAU / f64::from(sides);
        let bulge = 1.0 + step * step / 12.0;
        let corners =
            (0..sides).map(|side| Vec2::from_angle(f64::from(side) * 360.0 / f64::from(sides)) * bulge);
        let mut outline = Outline::new(self, transform);
        outline.contour(corners.clone().map(|corner| corner.times(radii)));
        if let Some(hole) = hole {
            outline.contour(corners.rev().map(|corner| corner.times(hole)));
        }
        outline.fill(fill);
    }
}

/// How many sides an ellipse needs to look round. A multiple of four keeps both symmetries.
pub fn sides_of_ellipse(transform: &Affine, radii: Vec2) -> u32 {
    let reach = (transform.x_axis * radii.x).length().max((transform.y_axis * radii.y).length());
    ((PI * (reach / (3.0 * FLATNESS)).sqrt()).min(MOST_SIDES) as u32 / 4 * 4 + 4).max(8)
}

/// Adds half a disc before the first point of a ribbon.
fn round_end(outline: &mut Outline<'_>, transform: &Affine, mut points: impl Iterator<Item = (Vec2, f64)>) {
    let Some((end, half)) = points.next().filter(|&(_, half)| half > 0.0) else { return };
    let Some(outward) = points.find_map(|(point, _)| (end - point).unit()) else { return };
    let sides = sides_of_ellipse(transform, Vec2::ONE * half) / 2;
    outline.contour((0..=sides).map(|side| {
        let way = Vec2::from_angle(f64::from(side) * 180.0 / f64::from(sides));
        end + (left_of(outward) * way.x + outward * way.y) * half
    }));
}
