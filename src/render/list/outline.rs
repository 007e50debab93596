//! Turns the sides of a polygon into the edges that the kernels read, cut to a window.

use std::cmp::Ordering;

use super::{DrawList, floor, map_numbers};
use crate::assets::premultiply;
use crate::math::{Affine, MITRE_LIMIT, Rect, Vec2, left_of};
use crate::render::gradient::PackedGradient;
use crate::render::item::{Bounds, Edge, Item, Kind, combine};
use crate::render::pixel::WHITE;
use crate::render::{Blend, Fill};

/// A polygon on its way into a list.
pub struct Outline<'a> {
    list: &'a mut DrawList,
    transform: &'a Affine,
    /// The pixels that the edges must be right for.
    window: Rect,
    first_edge: usize,
    area: Option<Rect>,
    is_valid: bool,
}

impl<'a> Outline<'a> {
    pub fn new(list: &'a mut DrawList, transform: &'a Affine) -> Self {
        let frame = Bounds { left: 0, top: 0, right: list.width, bottom: list.height };
        Self::within(list, transform, frame)
    }

    pub fn within(list: &'a mut DrawList, transform: &'a Affine, window: Bounds) -> Self {
        let corner = |x: u16, y: u16| Vec2::new(x.into(), y.into());
        let window = Rect { min: corner(window.left, window.top), max: corner(window.right, window.bottom) };
        Self { first_edge: list.edges.len(), list, transform, window, area: None, is_valid: true }
    }

    pub fn contour(&mut self, points: impl IntoIterator<Item = Vec2>) {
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

    /// Adds a line through points that each have half of its width there.
    pub fn band(&mut self, points: impl Iterator<Item = (Vec2, f64)> + Clone, closed: bool) {
        let ends = points.clone().skip(1).chain(points.clone().take(usize::from(closed)));
        let sides = points.zip(ends).filter_map(|(from, to)| Some((from, to, (to.0 - from.0).unit()?)));
        let mut before = if closed { sides.clone().last().map(|(_, _, along)| along) } else { None };
        for ((from, first_half), (to, second_half), along) in sides {
            let (first, second) = (left_of(along) * first_half, left_of(along) * second_half);
            self.contour([from + first, to + second, to - second, from - first]);
            if let Some(before) = before.replace(along) {
                self.corner(from, before, along, first_half);
            }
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
    /// or under the window is dropped, and what lies above is moved down onto its top.
    fn side(&mut self, from: Vec2, to: Vec2) {
        let Rect { min, max } = self.window;
        let (left, right, sign) = if from.x < to.x { (from, to, 1.0) } else { (to, from, -1.0) };
        if self.window.contains(left) && self.window.contains(right) {
            return self.edge(left, right, sign);
        }
        if left.x == right.x || right.x <= min.x || left.x >= max.x {
            return;
        }
        let run = right - left;
        let at_x = |x: f64| Vec2::new(x, left.y + run.y * ((x - left.x) / run.x));
        let start = if left.x < min.x { at_x(min.x) } else { left };
        let end = if right.x > max.x { at_x(max.x) } else { right };
        let clamped = |point: Vec2| {
            let y = point.y.clamp(min.y, max.y);
            let x = if y == point.y { point.x } else { left.x + run.x * ((y - left.y) / run.y) };
            Vec2::new(x.max(start.x).min(end.x), y)
        };
        let (entry, exit) = (clamped(start), clamped(end));
        if start.y <= min.y && end.y <= min.y {
            return self.edge(Vec2::new(start.x, min.y), Vec2::new(end.x, min.y), sign);
        }
        if start.y < min.y {
            self.edge(Vec2::new(start.x, min.y), entry, sign);
        }
        if end.y < min.y {
            self.edge(exit, Vec2::new(end.x, min.y), sign);
        }
        if start.y < max.y || end.y < max.y {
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

    pub fn fill(self, Fill { paint, gradient }: Fill<'_>) {
        let edges = &self.list.edges[self.first_edge..];
        let shows = self.is_valid && paint.color.a > 0 && !edges.is_empty();
        let Some(bounds) = self.area.and_then(|area| self.list.touched(area)).filter(|_| shows) else {
            return self.list.edges.truncate(self.first_edge);
        };
        let (fingerprint, numbers) = (fingerprint(edges), [edges.len() as f32, 0.0, 0.0, 0.0, 0.0, 0.0]);
        let Some(gradient) = gradient else {
            let item =
                Item::new(Kind::Polygon, numbers, premultiply(paint.color), paint.blend, self.first_edge);
            return self.list.push(item, bounds, fingerprint);
        };
        let shape = Item::new(Kind::Polygon, numbers, WHITE, Blend::Normal, self.first_edge);
        if let Some(packed) = PackedGradient::new(&gradient, paint.color, shape)
            && let Some(map) = map_numbers(&gradient.place, bounds, Vec2::ONE * 0.5)
            && !self.list.is_overfull()
        {
            let item = Item::new(Kind::Gradient, map, WHITE, paint.blend, self.list.gradients.len());
            self.list.gradients.push(packed);
            self.list.push(item, bounds, combine(fingerprint, packed.fingerprint()));
        }
    }

    /// Leaves the edges in the list with no item, less each pair that cancels out, and gives their fingerprint.
    pub fn keep_as_shadows(self) -> u64 {
        let (edges, mut kept) = (&mut self.list.edges, self.first_edge);
        if self.is_valid {
            edges[kept..].sort_unstable_by(|one, other| {
                by_place(one, other).then(one.weight.total_cmp(&other.weight))
            });
            for at in self.first_edge..edges.len() {
                let (edge, last) = (edges[at], edges[self.first_edge..kept].last());
                if last.is_some_and(|last| by_place(last, &edge).is_eq() && last.weight != edge.weight) {
                    kept -= 1;
                } else {
                    edges[kept] = edge;
                    kept += 1;
                }
            }
        }
        edges.truncate(kept);
        fingerprint(&edges[self.first_edge..])
    }
}

fn by_place(one: &Edge, other: &Edge) -> Ordering {
    let place = |edge: &Edge| [edge.left, edge.right, edge.y, edge.slope].map(f32::to_bits);
    place(one).cmp(&place(other))
}

fn fingerprint(edges: &[Edge]) -> u64 {
    let pair = |low: f32, high: f32| u64::from(low.to_bits()) | u64::from(high.to_bits()) << 32;
    edges.iter().fold(0, |fingerprint, edge| {
        combine(
            fingerprint,
            combine(pair(edge.left, edge.right.copysign(edge.weight)), pair(edge.y, edge.slope)),
        )
    })
}
