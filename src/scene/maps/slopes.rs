//! Cuts the slanted and round shapes of a map with `slopes = true` into triangles.

use super::cells::Builder;
use super::read::Plan;
use crate::assets::{MapObject, ObjectShape};
use crate::diagnostic::Diagnostic;
use crate::math::{Affine, Polygon, Triangle, Vec2};
use crate::scene::Key;

/// How many sides stand for an ellipse, or for the two ends of a capsule.
const ROUND_SIDES: u32 = 32;

/// A shape's outline, measured from its centre.
fn polygon_of(object: &MapObject) -> Option<Polygon> {
    let half = object.size * 0.5;
    let rim = (0..ROUND_SIDES).map(|side| Vec2::from_angle(360.0 * f64::from(side) / f64::from(ROUND_SIDES)));
    match &object.shape {
        ObjectShape::Polyline(points) if points.first() != points.last() => Polygon::line(points, 0.0),
        ObjectShape::Polygon(points) | ObjectShape::Polyline(points) => Polygon::filled(points),
        ObjectShape::Ellipse => Polygon::filled(&rim.map(|unit| unit.times(half)).collect::<Vec<_>>()),
        ObjectShape::Capsule => {
            let radius = half.x.min(half.y);
            let corner = |unit: Vec2| {
                Vec2::new((half.x - radius).copysign(unit.x), (half.y - radius).copysign(unit.y))
                    + unit * radius
            };
            Polygon::filled(&rim.map(corner).collect::<Vec<_>>())
        }
        _ => Polygon::filled(&[-half, Vec2::new(half.x, -half.y), half, Vec2::new(-half.x, half.y)]),
    }
}

impl Builder<'_, '_> {
    pub(super) fn has_slopes(&self, plan: &Plan) -> bool {
        let value = self.binding(plan.holder, |key| key == Key::Slopes);
        value
            .and_then(|it| crate::scene::sections::fold(&it.expr, self.known)?.ok())
            .is_some_and(|it| it.is_true())
    }

    /// The triangles of a shape once it is transformed. There are none if it blocks as the box round it.
    pub(super) fn slope(&mut self, plan: &Plan, object: &MapObject, transform: &Affine) -> Vec<Triangle> {
        let is_upright = transform.x_axis.x * transform.x_axis.y == 0.0;
        if !self.has_slopes(plan) || is_upright && object.is_upright_box() {
            return Vec::new();
        }
        let Some(polygon) = polygon_of(object) else {
            let message =
                "a shape in this map is past the limit of 1,024 corners, or crosses itself too often";
            self.compiler.problems.push(
                Diagnostic::error(plan.span, message).help("split it into several in the map's editor"),
            );
            return Vec::new();
        };
        let place = *transform * Affine::new(object.centre, object.rotation, Vec2::ONE);
        polygon.triangles().iter().map(|triangle| triangle.map(|corner| place.point(corner))).collect()
    }
}
