//! What is found by going round the sides of colliders: the gap to a triangle, and where a line crosses one.

use super::collider::{Collider, Edges, Form, Gap, Pair};
use crate::math::{Affine, Vec2};

/// The part of a line that is inside a collider or on its edge.
#[derive(Clone, Copy, Debug)]
pub struct Crossing {
    /// In pixels along the line. They are negative behind its start.
    pub enters: f64,
    pub leaves: f64,
    /// Of the side that it enters by, outward.
    pub normal: Vec2,
}

/// Both unit vectors that are square to each edge.
fn normals(edges: &Edges) -> impl Iterator<Item = Vec2> {
    edges.iter().filter_map(|edge| Vec2::new(edge.y, -edge.x).unit()).flat_map(|normal| [normal, -normal])
}

impl Pair<'_> {
    /// Two convex shapes are apart just when their shadows are, in some direction that is square to a side of one.
    /// A circle has no sides, so the ways from the triangle's corners to its centre stand in for them.
    pub(super) fn triangle_gap(&self, apart: Vec2) -> Gap {
        let (first, second) = (self.0, self.1);
        let mut edges = Edges::new();
        first.edges(&mut edges);
        second.edges(&mut edges);
        let past_corners = match (first.form, second.form) {
            (Form::Circle, _) => Some(second.corners().map(|corner| apart - corner)),
            (_, Form::Circle) => Some(first.corners().map(|corner| apart + corner)),
            _ => None,
        };
        let mut best = Gap { width: f64::MIN, normal: Vec2::new(0.0, -1.0) };
        for normal in normals(&edges).chain(past_corners.into_iter().flatten().filter_map(Vec2::unit)) {
            let width = normal.dot(apart) - first.reach(-normal) - second.reach(normal);
            if width > best.width {
                best = Gap { width, normal: normal + Vec2::ZERO };
            }
        }
        best
    }
}

impl Collider {
    /// Where the endless line through `from`, along a unit vector, crosses it.
    pub fn crossing(&self, from: Vec2, along: Vec2) -> Option<Crossing> {
        let start = from - self.centre;
        if matches!(self.form, Form::Circle | Form::Ellipse) {
            return self.round_crossing(start, along);
        }
        let mut edges = Edges::new();
        self.edges(&mut edges);
        let mut crossing = Crossing { enters: f64::MIN, leaves: f64::MAX, normal: -along };
        for normal in normals(&edges) {
            let (outside, closing) = (start.dot(normal) - self.reach(normal), -along.dot(normal));
            if closing < 0.0 {
                crossing.leaves = crossing.leaves.min(outside / closing);
            } else if closing > 0.0 && outside / closing > crossing.enters {
                (crossing.enters, crossing.normal) = (outside / closing, normal + Vec2::ZERO);
            } else if closing == 0.0 && outside > 0.0 {
                return None;
            }
        }
        // A line has no width, so rounding decides which of its two sides is reached first.
        (crossing.enters <= crossing.leaves + 1e-9).then_some(crossing)
    }

    /// The line is taken to where the collider is a circle of radius 1.
    fn round_crossing(&self, start: Vec2, along: Vec2) -> Option<Crossing> {
        let back = Affine { x_axis: self.across, y_axis: self.down, origin: Vec2::ZERO }.inverse()?;
        let (start, along) = (back.vector(start), back.vector(along));
        let middle = -start.dot(along) / along.dot(along);
        let nearest = start + along * middle;
        let half = ((1.0 - nearest.dot(nearest)) / along.dot(along)).sqrt();
        let rim = nearest - along * half;
        let normal = Vec2::new(back.x_axis.dot(rim), back.y_axis.dot(rim)).unit()? + Vec2::ZERO;
        Some(Crossing { enters: middle - half, leaves: middle + half, normal })
    }
}
