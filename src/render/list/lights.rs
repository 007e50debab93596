//! Lighting: multiplies what has been drawn by a picture of light, or of shapes.

use super::outline::Outline;
use super::polygons::WORK_PER_POINT;
use super::{DrawList, ITEM_WORK, Scissor};
use crate::assets::premultiply;
use crate::math::{Affine, Color, Rect, Vec2};
use crate::render::item::{Bounds, Marker};
use crate::render::lanes::WIDTH;
use crate::render::lighting::{Lighting, PackedLight};

/// A round light, which fades to nothing at its radius. It is in the frame's pixels.
#[derive(Clone, Copy, Debug)]
pub struct Light {
    pub centre: Vec2,
    pub radius: f64,
    pub color: Color,
}

impl Light {
    /// The box round all that it reaches.
    pub fn area(&self) -> Rect {
        Rect::around(self.centre, Vec2::ONE * (2.0 * self.radius))
    }
}

/// How far a list had got, so that what was drawn since can be lit.
#[derive(Clone, Copy, Debug)]
pub struct ListPosition(usize);

impl DrawList {
    pub fn position(&self) -> ListPosition {
        ListPosition(self.placements.len())
    }

    /// Multiplies what is there by a picture: `ambient`, and what `add` draws on it. With `since`, it spares the pixels
    /// outside the box round what was drawn since then; in a layer that began there, those are clear anyway.
    pub fn multiply(&mut self, since: Option<ListPosition>, ambient: Color, add: impl FnOnce(&mut Self)) {
        let bounds = match since {
            Some(ListPosition(start)) => self.bounds_from(start),
            None => self.unclipped(),
        };
        if let Some(bounds) = bounds
            && self.affords(2 * (ITEM_WORK + bounds.area()))
        {
            self.push_marker(Marker::Lighting(Lighting::Begin { ambient: premultiply(ambient) }), bounds);
            let outer = std::mem::replace(&mut self.scissor, bounds.into());
            add(self);
            self.scissor = outer;
            self.push_marker(Marker::Lighting(Lighting::End), bounds);
        }
    }

    /// Whether anything of a light would be drawn.
    pub fn shows_light(&self, light: &Light) -> bool {
        self.light_bounds(light).is_some()
    }

    /// Adds a light to the picture that [`Self::multiply`] is making. It does not reach what lies behind any of
    /// the `walls`, which are lines from one point to another.
    pub fn light(&mut self, light: &Light, walls: &[[Vec2; 2]]) {
        let Some(bounds) = self.light_bounds(light) else { return };
        if !self.affords(ITEM_WORK + bounds.area() + 5 * WORK_PER_POINT * walls.len() as u64) {
            return;
        }
        let first_edge = self.edges.len();
        let shadow_fingerprint = self.shadows(light, walls, bounds);
        // An edge is looked at by every strip below it.
        let width: f64 = self.edges[first_edge..].iter().map(|edge| f64::from(edge.right - edge.left)).sum();
        if self.affords(width as u64 * u64::from(bounds.bottom - bounds.top) / WIDTH as u64) {
            let packed = PackedLight {
                centre: [light.centre.x, light.centre.y].map(|place| (place - 0.5) as f32),
                falloff: (f64::from(PackedLight::PEAK) / (light.radius * light.radius)) as f32,
                color: premultiply(light.color),
                shadow: [first_edge, self.edges.len()].map(|at| at as u32),
                shadow_fingerprint,
            };
            self.push_marker(Marker::Lighting(Lighting::Light(packed)), bounds);
        }
    }

    fn light_bounds(&self, light: &Light) -> Option<Bounds> {
        // The lower limit keeps the falloff finite, and the upper one the distances to the middle exact enough.
        let shows = (0.01..1e7).contains(&light.radius) && light.color.a > 0 && !self.is_overfull();
        self.touched(light.area()).filter(|_| shows)
    }

    /// Adds the edges of one polygon that covers the shadows of all the walls, and gives their fingerprint.
    ///
    /// Each shadow winds the same way, so where two overlap neither is lost. Where two walls meet, their shadows have
    /// an edge in common, which they go along in opposite ways. That pair is dropped, so no light leaks between them.
    fn shadows(&mut self, light: &Light, walls: &[[Vec2; 2]], bounds: Bounds) -> u64 {
        if walls.is_empty() {
            return 0;
        }
        // A shadow's far end has two sides, each within a right angle. At this distance they clear light and walls.
        let ends = walls.as_flattened().iter();
        let far = 2.0 * ends.map(|&end| (end - light.centre).length()).fold(light.radius, f64::max);
        let mut outline = Outline::within(self, &Affine::IDENTITY, bounds);
        for &[one, other] in walls {
            let (Some(first), Some(second)) = ((one - light.centre).unit(), (other - light.centre).unit())
            else {
                continue;
            };
            let (ends, [from, to]) = match first.x * second.y > first.y * second.x {
                true => ([one, other], [first, second]),
                false => ([other, one], [second, first]),
            };
            let Some(middle) = Vec2::new(to.y - from.y, from.x - to.x).unit() else { continue };
            outline.contour(ends.into_iter().chain([to, middle, from].map(|way| light.centre + way * far)));
        }
        outline.keep_as_shadows()
    }

    /// How many clips and layers are open.
    pub fn group_depth(&self) -> usize {
        self.open_groups.len()
    }

    pub(super) fn unclipped(&self) -> Option<Bounds> {
        let Scissor { left, top, right, bottom } = self.scissor;
        self.clipped([left, top, right, bottom])
    }
}
