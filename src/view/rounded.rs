//! Round corners: those of the boxes that widgets are made of, and those of any polygon.

use super::{Inherited, Painter};
use crate::math::{Affine, Color, Rect, Vec2};
use crate::render::{Blend, sides_of_ellipse, whole_pixel};

/// The points along a quarter of a circle, from the right to the bottom, each fifteen degrees.
const QUARTER: [Vec2; 7] = [
    Vec2::new(1.0, 0.0),
    Vec2::new(0.966, 0.259),
    Vec2::new(0.866, 0.5),
    Vec2::new(0.707, 0.707),
    Vec2::new(0.5, 0.866),
    Vec2::new(0.259, 0.966),
    Vec2::new(0.0, 1.0),
];

/// A box moved to the nearest whole pixels of the frame, so that its sides are sharp, unless it is turned.
pub fn sharp(area: Rect, transform: &Affine) -> Rect {
    let Some(back) = transform.inverse().filter(|_| transform.is_upright()) else { return area };
    let snap = |corner: Vec2| back.point(whole_pixel(transform.point(corner)));
    Rect { min: snap(area.min), max: snap(area.max) }
}

/// The way round a box, clockwise from its bottom right.
fn outline(area: Rect, radius: f64) -> impl DoubleEndedIterator<Item = Vec2> {
    let radius = radius.min(area.size().x.min(area.size().y) / 2.0).max(0.0);
    let Rect { min, max } = area.grown(-radius);
    let corners = [
        (max, Vec2::new(1.0, 0.0)),
        (Vec2::new(min.x, max.y), Vec2::new(0.0, 1.0)),
        (min, Vec2::new(-1.0, 0.0)),
        (Vec2::new(max.x, min.y), Vec2::new(0.0, -1.0)),
    ];
    corners.into_iter().flat_map(move |(centre, first)| {
        let last = Vec2::new(-first.y, first.x);
        QUARTER.map(|point| centre + (first * point.x + last * point.y) * radius)
    })
}

/// Replaces each corner with an arc. Where a side is too short for the radius, the arcs at its ends each take half.
pub fn round_corners(points: &mut Vec<Vec2>, is_closed: bool, radius: f64, transform: &Affine) {
    if radius <= 0.0 {
        return;
    }
    points.dedup();
    if is_closed && points.len() > 1 && points.first() == points.last() {
        points.pop();
    }
    let count = points.len();
    for at in 0..count {
        let corner = points[at];
        let [back, on] = [at + count - 1, at + 1].map(|neighbour| points[neighbour % count] - corner);
        let is_end = !is_closed && (at == 0 || at == count - 1);
        match arc(corner, [back, on], radius, transform).filter(|_| !is_end) {
            Some(arc) => points.extend(arc),
            None => points.push(corner),
        }
    }
    points.drain(..count);
}

/// The arc that touches both sides of a corner, unless they lie along one line.
fn arc(
    corner: Vec2,
    sides: [Vec2; 2],
    radius: f64,
    transform: &Affine,
) -> Option<impl Iterator<Item = Vec2> + use<>> {
    let (back, on) = (sides[0].unit()?, sides[1].unit()?);
    let (sine, cosine) = (back.x * on.y - back.y * on.x, back.dot(on));
    if sine.abs() < 1e-6 {
        return None;
    }
    // The tangent of half of the corner's angle is the radius, over how far along each side the arc ends.
    let tangent = sine.abs() / (1.0 + cosine);
    let cut = (radius / tangent).min(sides[0].length().min(sides[1].length()) / 2.0);
    let spoke = Vec2::new(back.y, -back.x) * (cut * tangent * sine.signum());
    let (centre, turn) = (corner + back * cut - spoke, Vec2::new(-cosine, -sine).angle());
    let steps = (f64::from(sides_of_ellipse(transform, Vec2::ONE * spoke.length())) * turn.abs() / 360.0)
        .ceil()
        .max(1.0);
    Some(
        (0..=steps as u32)
            .map(move |step| Affine::new(centre, turn * f64::from(step) / steps, Vec2::ONE).point(spoke)),
    )
}

impl Painter<'_> {
    pub(super) fn rounded(&mut self, area: Rect, radius: f64, color: Color, own: &Inherited) {
        if color.a > 0 && area.size().x > 0.0 && area.size().y > 0.0 {
            self.view.points.clear();
            self.view.points.extend(outline(sharp(area, &own.transform), radius));
            self.list.polygon(&own.transform, &self.view.points, own.paint(color, Blend::Normal));
        }
    }

    /// A line just inside the edge of such a box.
    pub(super) fn rounded_edge(
        &mut self,
        area: Rect,
        radius: f64,
        width: f64,
        color: Color,
        own: &Inherited,
    ) {
        let area = sharp(area, &own.transform);
        if color.a == 0 || area.size().x.min(area.size().y) <= 2.0 * width {
            return;
        }
        // One polygon goes round the outside and back round the inside, which leaves a hole.
        let (outer, inner) = (|| outline(area, radius), || outline(area.grown(-width), radius - width));
        self.view.points.clear();
        self.view.points.extend(outer().chain(outer().take(1)).chain(inner().take(1)).chain(inner().rev()));
        self.list.polygon(&own.transform, &self.view.points, own.paint(color, Blend::Normal));
    }

    pub(super) fn disc(&mut self, centre: Vec2, radius: f64, color: Color, own: &Inherited) {
        self.list.ellipse(
            &own.transform.shifted(centre),
            Vec2::ONE * radius,
            own.paint(color, Blend::Normal),
        );
    }
}
