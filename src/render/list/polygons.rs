//! Puts polygons, strokes and flattened ellipses on a draw list, as edges cut to the frame.

use std::f64::consts::{PI, TAU};

use super::{DrawList, floor};
use crate::assets::premultiply;
use crate::math::{Affine, Rect, Vec2};
use crate::render::Paint;
use crate::render::item::{Edge, Item, Kind, combine};

/// How far, in pixels, the sides of a flattened ellipse may stray from it.
const FLATNESS: f64 = 0.04;
const MOST_SIDES: f64 = 2048.0;

/// A corner whose tip would reach further than this many half-widths is cut off.
const MITRE_LIMIT: f64 = 4.0;

/// What a corner costs, in pixels.
const WORK_PER_POINT: u64 = 500;

impl DrawList {
    /// Fills a polygon. Where it crosses itself, all that it winds round is inside.
    pub fn polygon(&mut self, transform: &Affine, points: &[Vec2], paint: Paint) {
        if !self.affords(points.len() as u64 * WORK_PER_POINT) {
            return;
        }
        let mut outline = Outline::new(self, transform);
        outline.contour(points.iter().copied());
        outline.fill(paint);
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
        let ends = points.iter().skip(1).chain(points.first().filter(|_| closed));
        let sides = points.iter().zip(ends).filter_map(|(&from, &to)| Some((from, to, (to - from).unit()?)));
        let mut before = if closed { sides.clone().last().map(|(_, _, along)| along) } else { None };
        let mut outline = Outline::new(self, transform);
        for (from, to, along) in sides {
            let side = left_of(along) * (width / 2.0);
            outline.contour([from + side, to + side, to - side, from - side]);
            if let Some(before) = before.replace(along) {
                outline.corner(from, before, along, width / 2.0);
            }
        }
        outline.fill(paint);
    }

    /// Fills an ellipse, less a hole.
    pub(super) fn flattened(&mut self, transform: &Affine, radii: Vec2, hole: Option<Vec2>, paint: Paint) {
        if self
            .touched(
                transform.bounds(Rect::around(Vec2::ZERO, Vec2::new(radii.x.abs(), radii.y.abs()) * 2.0)),
            )
            .is_none()
        {
            return;
        }
        let reach = (transform.x_axis * radii.x).length().max((transform.y_axis * radii.y).length());
        // A multiple of four keeps both symmetries.
        let sides = ((PI * (reach / (3.0 * FLATNESS)).sqrt()).min(MOST_SIDES) as u32 / 4 * 4 + 4).max(8);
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
        outline.fill(paint);
    }
}

fn left_of(along: Vec2) -> Vec2 {
    Vec2::new(along.y, -along.x)
}

/// A polygon on its way into a list.
struct Outline<'a> {
    list: &'a mut DrawList,
    transform: &'a Affine,
    first_edge: usize,
    area: Option<Rect>,
    is_valid: bool,
}

impl<'a> Outline<'a> {
    fn new(list: &'a mut DrawList, transform: &'a Affine) -> Self {
        Self { first_edge: list.edges.len(), list, transform, area: None, is_valid: true }
    }

    fn contour(&mut self, points: impl IntoIterator<Item = Vec2>) {
        let transform = self.transform;
        let mut points = points.into_iter().map(|point| transform.point(point));
        let Some(first) = points.next() else { return };
        let mut from = first;
        for to in points.chain([first]) {
            let spot = Rect::new(to, Vec2::ZERO);
            self.area = Some(self.area.map_or(spot, |area| area.union(&spot)));
            self.is_valid &= (to - from).is_finite() && self.list.edges.len() + 2 < Item::LINKS;
            if !self.is_valid {
                return;
            }
            self.side(from, to);
            from = to;
        }
    }

    /// Fills the wedge on the outside of a bend. It winds as the sides do, so that overlaps do not cancel.
    fn corner(&mut self, at: Vec2, before: Vec2, after: Vec2, half_width: f64) {
        let (first, second) = if left_of(before).dot(after) < 0.0 {
            (left_of(before), left_of(after))
        } else {
            (-left_of(after), -left_of(before))
        };
        let openness = 1.0 + before.dot(after);
        let is_sharp = openness * MITRE_LIMIT * MITRE_LIMIT < 2.0;
        let tip = if is_sharp { first } else { (first + second) / openness };
        self.contour([Vec2::ZERO, first, tip, second].map(|offset| at + offset * half_width));
    }

    /// Adds the part of a side that matters. An edge acts only on the pixels below it, so what lies beside
    /// or under the frame is dropped, and what lies above is moved down onto its top.
    fn side(&mut self, from: Vec2, to: Vec2) {
        let (width, height) = (f64::from(self.list.width), f64::from(self.list.height));
        let (left, right, sign) = if from.x < to.x { (from, to, 1.0) } else { (to, from, -1.0) };
        let frame = Rect::new(Vec2::ZERO, Vec2::new(width, height));
        if frame.contains(left) && frame.contains(right) {
            return self.edge(left, right, sign);
        }
        if left.x == right.x || right.x <= 0.0 || left.x >= width {
            return;
        }
        let run = right - left;
        let at_x = |x: f64| Vec2::new(x, left.y + run.y * ((x - left.x) / run.x));
        let start = if left.x < 0.0 { at_x(0.0) } else { left };
        let end = if right.x > width { at_x(width) } else { right };
        let clamped = |point: Vec2| {
            let y = point.y.clamp(0.0, height);
            let x = if y == point.y { point.x } else { left.x + run.x * ((y - left.y) / run.y) };
            Vec2::new(x.max(start.x).min(end.x), y)
        };
        let (entry, exit) = (clamped(start), clamped(end));
        if start.y <= 0.0 && end.y <= 0.0 {
            return self.edge(Vec2::new(start.x, 0.0), Vec2::new(end.x, 0.0), sign);
        }
        if start.y < 0.0 {
            self.edge(Vec2::new(start.x, 0.0), entry, sign);
        }
        if end.y < 0.0 {
            self.edge(exit, Vec2::new(end.x, 0.0), sign);
        }
        if start.y < height || end.y < height {
            self.edge(entry, exit, sign);
        }
    }

    fn edge(&mut self, from: Vec2, to: Vec2, sign: f32) {
        // On this grid widths are exact, so the edges of a contour cancel exactly below it.
        let [left, right] = [from.x, to.x].map(|x| floor(x * 256.0 + 0.5) as f32 / 256.0);
        if left < right {
            let slope = (to.y - from.y) as f32 / (right - left);
            self.list.edges.push(Edge {
                left,
                right,
                y: from.y as f32,
                slope,
                weight: sign * Edge::FULL as f32,
            });
        }
    }

    fn fill(self, paint: Paint) {
        let edges = &self.list.edges[self.first_edge..];
        let shows = self.is_valid && paint.color.a > 0 && !edges.is_empty();
        let Some(bounds) = self.area.and_then(|area| self.list.touched(area)).filter(|_| shows) else {
            return self.list.edges.truncate(self.first_edge);
        };
        let pair = |low: f32, high: f32| u64::from(low.to_bits()) | u64::from(high.to_bits()) << 32;
        let fingerprint = edges.iter().fold(0, |fingerprint, edge| {
            combine(
                fingerprint,
                combine(pair(edge.left, edge.right.copysign(edge.weight)), pair(edge.y, edge.slope)),
            )
        });
        let numbers = [edges.len() as f32, 0.0, 0.0, 0.0, 0.0, 0.0];
        let item = Item::new(Kind::Polygon, numbers, premultiply(paint.color), paint.blend, self.first_edge);
        self.list.push(item, bounds, fingerprint);
    }
}
