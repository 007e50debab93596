//! A hitbox as it lies on the stage, and how two of them meet.
//!
//! Every collider is convex: a hitbox that is not is several triangles. So the ways from one centre to the other
//! at which two of them touch make a convex area, and the distance to that area is convex along any straight path.
//! [`Pair::sweep`] needs no more than that.

use super::Region;
use crate::math::{Affine, Rect, Triangle, Vec2, triangle_bounds};

/// How deep two colliders must overlap to count, so that edges which only touch do not.
pub const SKIN: f64 = 1e-6;
/// An ellipse stands as a polygon with twice so many sides.
const ELLIPSE_EDGES: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Form {
    Box,
    Circle,
    TurnedBox,
    Ellipse,
    Triangle,
}

/// A box, circle, ellipse or triangle in the stage's coordinates.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Collider {
    pub centre: Vec2,
    /// From the centre to the middles of two neighbouring sides; in a triangle, to two of the corners.
    pub(super) across: Vec2,
    pub(super) down: Vec2,
    pub(super) form: Form,
}

impl Collider {
    /// Nothing if the transform flattens the region or takes it beyond all numbers.
    #[inline]
    pub fn new(region: &Region, transform: &Affine) -> Option<Self> {
        let (half, centre) = (region.rect.size() * 0.5, transform.point(region.rect.centre()));
        // A line has no width, but its ends must still face somewhere.
        let (across, down) = (transform.x_axis * half.x.max(1e-12), transform.y_axis * half.y.max(1e-12));
        let (wide, high) = (across.dot(across), down.dot(down));
        if !(wide > 0.0 && high > 0.0 && (centre.dot(centre) + wide + high).is_finite()) {
            return None;
        }
        let upright =
            |x: f64, y: f64, form| Self { centre, across: Vec2::new(x, 0.0), down: Vec2::new(0.0, y), form };
        Some(match region.is_round {
            true if (wide - high).abs() + across.dot(down).abs() < 1e-9 * wide => {
                upright(wide.sqrt(), wide.sqrt(), Form::Circle)
            }
            true => Self { centre, across, down, form: Form::Ellipse },
            false if across.y == 0.0 && down.x == 0.0 => upright(across.x.abs(), down.y.abs(), Form::Box),
            false if across.x == 0.0 && down.y == 0.0 => upright(down.x.abs(), across.y.abs(), Form::Box),
            false => Self { centre, across, down, form: Form::TurnedBox },
        })
    }

    /// What [`Self::new`] gives for a transform that only moves.
    #[inline(always)]
    pub fn unturned(region: &Region, position: Vec2) -> Option<Self> {
        let (half, centre) = (region.rect.size() * 0.5, position + region.rect.centre());
        let is_usual = (half.x > 1e-12) & (half.y > 1e-12) & (centre.dot(centre) + half.dot(half) < 1e300);
        if !is_usual || region.is_round && half.x != half.y {
            return Self::seldom_unturned(region, position);
        }
        let form = if region.is_round { Form::Circle } else { Form::Box };
        Some(Self { centre, across: Vec2::new(half.x, 0.0), down: Vec2::new(0.0, half.y), form })
    }

    #[inline(never)]
    fn seldom_unturned(region: &Region, position: Vec2) -> Option<Self> {
        Self::new(region, &Affine::translation(position))
    }

    pub fn upright(rect: Rect) -> Self {
        let half = rect.size() * 0.5;
        Self {
            centre: rect.centre(),
            across: Vec2::new(half.x, 0.0),
            down: Vec2::new(0.0, half.y),
            form: Form::Box,
        }
    }

    /// Nothing if it has no area, or lies beyond all numbers.
    pub fn triangle([a, b, c]: Triangle) -> Option<Self> {
        let centre = (a + b + c) / 3.0;
        let (across, down) = (a - centre, b - centre);
        let area = (across.x * down.y - across.y * down.x).abs();
        let is_finite = (centre.dot(centre) + across.dot(across) + down.dot(down)).is_finite();
        (area > 0.0 && is_finite).then_some(Self { centre, across, down, form: Form::Triangle })
    }

    #[inline]
    pub fn is_triangle(&self) -> bool {
        self.form == Form::Triangle
    }

    /// A triangle's corners, from its centre.
    pub(super) fn corners(&self) -> Triangle {
        [self.across, self.down, -self.across - self.down]
    }

    #[inline]
    pub fn at(&self, centre: Vec2) -> Self {
        Self { centre, ..*self }
    }

    /// How far it reaches from its centre along a unit vector.
    #[inline]
    pub fn reach(&self, along: Vec2) -> f64 {
        let parts = Vec2::new(self.across.dot(along), self.down.dot(along));
        match self.form {
            Form::Circle => self.across.x,
            Form::Ellipse => parts.length(),
            Form::Box | Form::TurnedBox => parts.x.abs() + parts.y.abs(),
            Form::Triangle => parts.x.max(parts.y).max(-parts.x - parts.y),
        }
    }

    /// Half the size of the least upright box that has its centre and holds it.
    #[inline]
    pub fn half(&self) -> Vec2 {
        match self.form {
            Form::Box | Form::Circle => Vec2::new(self.across.x, self.down.y),
            Form::Triangle => {
                let Rect { min, max } = triangle_bounds(&self.corners());
                Vec2::new(max.x.max(-min.x), max.y.max(-min.y))
            }
            _ => Vec2::new(self.reach(Vec2::RIGHT), self.reach(Vec2::new(0.0, 1.0))),
        }
    }

    #[inline]
    pub fn bounds(&self) -> Rect {
        if self.is_triangle() {
            return triangle_bounds(&self.corners().map(|corner| self.centre + corner));
        }
        let half = self.half();
        Rect { min: self.centre - half, max: self.centre + half }
    }

    /// Halves of its edges, one of each opposite two. A circle has none, and a triangle's have no opposites.
    pub(super) fn edges(&self, edges: &mut Edges) {
        match self.form {
            Form::Triangle => {
                let [a, b, c] = self.corners();
                edges.extend([b - a, c - b, a - c].map(|edge| edge * 0.5));
            }
            Form::Circle => {}
            Form::Box | Form::TurnedBox => edges.extend([self.down, self.across]),
            Form::Ellipse => {
                let corner = |at: usize| {
                    let unit = Vec2::from_angle(180.0 * at as f64 / ELLIPSE_EDGES as f64);
                    self.across * unit.x + self.down * unit.y
                };
                edges.extend((0..ELLIPSE_EDGES).map(|at| (corner(at + 1) - corner(at)) * 0.5));
            }
        }
    }
}

pub(super) type Edges = smallvec::SmallVec<[Vec2; 2 * ELLIPSE_EDGES]>;

/// Two colliders, wherever they are.
pub struct Pair<'a>(pub &'a Collider, pub &'a Collider);

/// How two colliders stand.
#[derive(Clone, Copy, Debug)]
pub struct Gap {
    /// Negative when they overlap. Between two corners it may be less than the distance.
    pub width: f64,
    /// From the second to the first.
    pub normal: Vec2,
}

/// When a moving collider first touches another.
#[derive(Clone, Copy, Debug)]
pub struct Impact {
    /// As a part of the motion.
    pub time: f64,
    pub normal: Vec2,
}

impl Pair<'_> {
    /// How they stand where they are.
    #[inline]
    pub fn gap(&self) -> Gap {
        self.gap_at(self.0.centre - self.1.centre)
    }

    /// How they stand when the first's centre is so far from the second's.
    #[inline]
    pub fn gap_at(&self, apart: Vec2) -> Gap {
        let (first, second) = (self.0, self.1);
        match (first.form, second.form) {
            (Form::Box, Form::Box) => box_gap(apart, first.half() + second.half(), 0.0),
            (Form::Box, Form::Circle) => box_gap(apart, first.half(), second.across.x),
            (Form::Circle, Form::Box) => box_gap(apart, second.half(), first.across.x),
            (Form::Circle, Form::Circle) => box_gap(apart, Vec2::ZERO, first.across.x + second.across.x),
            (Form::Triangle, _) | (_, Form::Triangle) => self.triangle_gap(apart),
            _ => self.polygon_gap(apart),
        }
    }

    /// For two that are both symmetric about their centres.
    fn polygon_gap(&self, apart: Vec2) -> Gap {
        let mut edges = Edges::new();
        self.0.edges(&mut edges);
        self.1.edges(&mut edges);
        let (mut best, mut side) = (Gap { width: f64::MIN, normal: Vec2::new(0.0, -1.0) }, 0);
        for (at, edge) in edges.iter().enumerate() {
            let Some(normal) = Vec2::new(edge.y, -edge.x).unit() else { continue };
            let normal = if normal.dot(apart) < 0.0 { -normal } else { normal };
            let width = normal.dot(apart) - edges.iter().map(|edge| edge.dot(normal).abs()).sum::<f64>();
            if width >= best.width {
                (best, side) = (Gap { width, normal }, at);
            }
        }
        let Some(circle) = [self.0, self.1].into_iter().find(|collider| collider.form == Form::Circle) else {
            return best;
        };
        if best.width > 0.0 {
            // The nearest point lies on the side that is furthest from the centre of the circle.
            let others = edges.iter().enumerate().filter(|&(at, _)| at != side);
            let middle =
                others.fold(Vec2::ZERO, |sum, (_, &edge)| sum + edge * edge.dot(best.normal).signum());
            let along = (apart - middle).dot(edges[side]) / edges[side].dot(edges[side]);
            let away = apart - middle - edges[side] * along.clamp(-1.0, 1.0);
            if let Some(normal) = away.unit().filter(|_| along.abs() > 1.0) {
                best = Gap { width: away.length(), normal };
            }
        }
        Gap { width: best.width - circle.across.x, ..best }
    }

    /// The first touch on the way to an overlap, as the first goes from `apart` by `motion`.
    #[inline]
    pub fn sweep(&self, apart: Vec2, motion: Vec2) -> Option<Impact> {
        let mut time = 0.0;
        // Newton's method, which on a convex function never steps past the root.
        for _ in 0..64 {
            let Gap { width, normal } = self.gap_at(apart + motion * time);
            let closing = -motion.dot(normal);
            if width <= -0.9 * SKIN {
                let early = if closing > 0.0 { -width / closing } else { 0.0 };
                return Some(Impact { time: (time - early).max(0.0), normal });
            }
            time += (width + SKIN) / closing;
            if !(closing > 0.0 && time <= 1.0) {
                break;
            }
        }
        None
    }
}

/// From a box with rounded corners, centred on the origin, to a point.
#[inline(always)]
fn box_gap(point: Vec2, half: Vec2, radius: f64) -> Gap {
    let out = Vec2::new(point.x.abs() - half.x, point.y.abs() - half.y);
    let sign = |part: f64| if part > 0.0 { 1.0 } else { -1.0 };
    if radius > 0.0 && out.x > 0.0 && out.y > 0.0 {
        let length = out.length().max(f64::MIN_POSITIVE);
        let normal = Vec2::new(out.x * sign(point.x), out.y * sign(point.y)) / length;
        Gap { width: length - radius, normal }
    } else if out.x > out.y {
        Gap { width: out.x - radius, normal: Vec2::new(sign(point.x), 0.0) }
    } else {
        Gap { width: out.y - radius, normal: Vec2::new(0.0, sign(point.y)) }
    }
}
