//! Any outline, cut into triangles.
//!
//! Collisions need convex pieces. A filled outline is cut by an upright line through each corner and each place
//! where two sides cross. Between two such lines no sides meet, so the inside is a stack of trapezia, found by
//! counting the sides from the top down. That holds however the outline turns, repeats a corner or crosses itself,
//! and it gives what the renderer fills: all that the outline winds round.

use smallvec::SmallVec;

use super::{Rect, Vec2};

/// The most corners of an outline.
pub const MOST_CORNERS: usize = 1024;
/// The most triangles that one is cut into. Only an outline that often crosses or doubles back comes near it.
const MOST_TRIANGLES: usize = 8192;
/// The corner of a line is cut off where its tip would reach further than this many half-widths.
pub const MITRE_LIMIT: f64 = 4.0;
/// The least thickness of a line, so that its triangles face somewhere.
const THINNEST: f64 = 1e-3;

/// Three corners, in either direction.
pub type Triangle = [Vec2; 3];

/// An area made of triangles, which may overlap.
#[derive(Clone, Debug, PartialEq)]
pub struct Polygon {
    triangles: SmallVec<[Triangle; 2]>,
    bounds: Rect,
}

/// A side of an outline that is not upright.
#[derive(Clone, Copy)]
struct Side {
    left: Vec2,
    right: Vec2,
    /// 1 if the outline goes right along it, and -1 if left.
    winding: i32,
}

/// The inside between two sides, which has begun at `from`.
#[derive(Clone, Copy)]
struct Band {
    top: usize,
    bottom: usize,
    from: f64,
}

impl Polygon {
    /// The inside of an outline. Nothing if it is past the limits.
    pub fn filled(corners: &[Vec2]) -> Option<Self> {
        if corners.len() > MOST_CORNERS {
            return None;
        }
        let mut polygon = Self::empty_at(corners.first().copied().unwrap_or_default());
        if let [a, b, c] = *corners {
            polygon.add([a, b, c]);
            return Some(polygon);
        }
        let ends = corners.iter().zip(corners.iter().cycle().skip(1));
        let sides: Vec<Side> = ends.filter_map(|(&from, &to)| Side::between(from, to)).collect();
        let cuts = cuts(&sides)?;
        let mut open: Vec<Band> = Vec::new();
        for (at, &x) in cuts.iter().enumerate() {
            let mut bands = cuts.get(at + 1).map_or(Vec::new(), |&next| bands_between(&sides, x, next));
            for band in open {
                match bands.iter_mut().find(|next| (next.top, next.bottom) == (band.top, band.bottom)) {
                    Some(next) => next.from = band.from,
                    None => {
                        let (top, bottom) = (sides[band.top], sides[band.bottom]);
                        polygon.add_quad([top.at(band.from), top.at(x), bottom.at(x), bottom.at(band.from)]);
                    }
                }
            }
            open = bands;
            if polygon.triangles.len() > MOST_TRIANGLES {
                return None;
            }
        }
        Some(polygon)
    }

    /// A line through some points as it is drawn, with sharp corners and square ends. Nothing if it has too many.
    pub fn line(points: &[Vec2], thickness: f64) -> Option<Self> {
        if points.len() > MOST_CORNERS {
            return None;
        }
        let mut polygon = Self::empty_at(points.first().copied().unwrap_or_default());
        let (half, mut before) = (thickness.max(THINNEST) / 2.0, None);
        for (&from, &to) in points.iter().zip(points.iter().skip(1)) {
            let Some(along) = (to - from).unit() else { continue };
            let side = left_of(along) * half;
            polygon.add_quad([from + side, to + side, to - side, from - side]);
            if let Some(before) = before.replace(along) {
                polygon.add_quad(bend(before, along).map(|offset| from + offset * half));
            }
        }
        Some(polygon)
    }

    pub fn triangles(&self) -> &[Triangle] {
        &self.triangles
    }

    /// The upright box round it.
    pub fn bounds(&self) -> Rect {
        self.bounds
    }

    /// Whether a point is inside or on the edge.
    pub fn covers(&self, point: Vec2) -> bool {
        self.bounds.contains(point) && self.triangles.iter().any(|triangle| triangle_covers(triangle, point))
    }

    fn empty_at(point: Vec2) -> Self {
        Self { triangles: SmallVec::new(), bounds: Rect::new(point, Vec2::ZERO) }
    }

    fn add_quad(&mut self, [a, b, c, d]: [Vec2; 4]) {
        self.add([a, b, c]);
        self.add([a, c, d]);
    }

    /// One with no area is left out.
    fn add(&mut self, triangle @ [a, b, c]: Triangle) {
        let area = cross(b - a, c - a).abs();
        if area > 1e-9 && area.is_finite() {
            let bounds = triangle_bounds(&triangle);
            self.bounds = if self.triangles.is_empty() { bounds } else { self.bounds.union(&bounds) };
            self.triangles.push(triangle);
        }
    }
}

/// The upright box round a triangle.
pub fn triangle_bounds(triangle: &Triangle) -> Rect {
    let [a, b, c] = triangle.map(|corner| Rect::new(corner, Vec2::ZERO));
    a.union(&b).union(&c)
}

/// Whether a point is inside a triangle or on its edge.
pub fn triangle_covers(&[a, b, c]: &Triangle, point: Vec2) -> bool {
    let sides = [cross(a - point, b - point), cross(b - point, c - point), cross(c - point, a - point)];
    sides.iter().all(|&side| side >= 0.0) || sides.iter().all(|&side| side <= 0.0)
}

impl Side {
    fn between(from: Vec2, to: Vec2) -> Option<Self> {
        if from.x < to.x {
            Some(Self { left: from, right: to, winding: 1 })
        } else {
            (to.x < from.x).then_some(Self { left: to, right: from, winding: -1 })
        }
    }

    fn at(&self, x: f64) -> Vec2 {
        if x == self.right.x {
            return self.right;
        }
        let way = self.right - self.left;
        Vec2::new(x, self.left.y + way.y * ((x - self.left.x) / way.x))
    }

    /// The `x` at which it passes through another.
    fn crossing(&self, other: &Self) -> Option<f64> {
        let (from, to) = (self.left.x.max(other.left.x), self.right.x.min(other.right.x));
        if from >= to {
            return None;
        }
        let (before, after) = (self.at(from).y - other.at(from).y, self.at(to).y - other.at(to).y);
        (before * after < 0.0).then(|| from + (to - from) * (before / (before - after)))
    }
}

/// Each `x` at which a side begins, ends or crosses another, from left to right. Nothing if there are too many.
fn cuts(sides: &[Side]) -> Option<Vec<f64>> {
    let mut cuts: Vec<f64> = sides.iter().flat_map(|side| [side.left.x, side.right.x]).collect();
    for (at, side) in sides.iter().enumerate() {
        cuts.extend(sides[..at].iter().filter_map(|other| side.crossing(other)));
        if cuts.len() > 3 * MOST_CORNERS {
            return None;
        }
    }
    cuts.sort_unstable_by(f64::total_cmp);
    cuts.dedup();
    Some(cuts)
}

/// What is inside between two neighbouring cuts.
fn bands_between(sides: &[Side], from: f64, to: f64) -> Vec<Band> {
    let spanning = sides.iter().enumerate().filter(|(_, side)| side.left.x <= from && to <= side.right.x);
    let mut stack: Vec<(f64, usize)> =
        spanning.map(|(at, side)| (side.at((from + to) / 2.0).y, at)).collect();
    stack.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (mut bands, mut winding, mut top) = (Vec::new(), 0, 0);
    for (_, side) in stack {
        if winding == 0 {
            top = side;
        }
        winding += sides[side].winding;
        if winding == 0 {
            bands.push(Band { top, bottom: side, from });
        }
    }
    bands
}

/// The wedge on the outside of a bend in a line that is 2 thick, measured from the bend.
fn bend(before: Vec2, after: Vec2) -> [Vec2; 4] {
    let outward = if left_of(before).dot(after) < 0.0 { 1.0 } else { -1.0 };
    let (first, second) = (left_of(before) * outward, left_of(after) * outward);
    let openness = 1.0 + before.dot(after);
    let is_sharp = openness * MITRE_LIMIT * MITRE_LIMIT < 2.0;
    [Vec2::ZERO, first, if is_sharp { first } else { (first + second) / openness }, second]
}

/// A quarter turn anticlockwise.
pub fn left_of(along: Vec2) -> Vec2 {
    Vec2::new(along.y, -along.x)
}

fn cross(a: Vec2, b: Vec2) -> f64 {
    a.x * b.y - a.y * b.x
}
