//! Lighting: markers that change the pixels drawn so far.

use super::{DrawList, ITEM_WORK, Scissor};
use crate::assets::premultiply;
use crate::math::{Color, Rect, Vec2};
use crate::render::item::{Bounds, Marker};
use crate::render::lighting::Lighting;

impl DrawList {
    /// Adds a round light to what is there. It fades to nothing at its radius.
    pub fn light(&mut self, centre: Vec2, radius: f64, color: Color) {
        // The lower limit keeps the falloff finite, and the upper one the squares of distances.
        if (0.01..1e9).contains(&radius)
            && let Some(bounds) = self.touched(Rect::around(centre, Vec2::ONE * (2.0 * radius)))
            && self.affords(ITEM_WORK + bounds.area())
        {
            let centre = [centre.x, centre.y].map(|place| (place - 0.5) as f32);
            let falloff = (1.0 / (radius * radius)) as f32;
            self.push_marker(
                Marker::Lighting(Lighting::Light { centre, falloff, color: premultiply(color) }),
                bounds,
            );
        }
    }

    /// Multiplies what is there by a picture of light: the `ambient` colour, and what `add_lights` adds to it.
    pub fn illuminate(&mut self, ambient: Color, add_lights: impl FnOnce(&mut Self)) {
        if let Some(bounds) = self.unclipped()
            && self.affords(2 * (ITEM_WORK + bounds.area()))
        {
            // A clear ambient colour darkens nothing.
            let opaque = Color { a: 255, ..ambient };
            let ambient = premultiply(Color::WHITE.toward(opaque, f64::from(ambient.a) / 255.0));
            self.push_marker(Marker::Lighting(Lighting::Begin { ambient }), bounds);
            add_lights(self);
            self.push_marker(Marker::Lighting(Lighting::End), bounds);
        }
    }

    /// How many clips and layers are open.
    pub fn group_depth(&self) -> usize {
        self.open_groups.len()
    }

    /// Whether the group that was pushed last has nothing in it.
    pub fn is_group_empty(&self) -> bool {
        self.open_groups.last().is_some_and(|group| self.placements.len() <= group.start + 1)
    }

    pub(super) fn unclipped(&self) -> Option<Bounds> {
        let Scissor { left, top, right, bottom } = self.scissor;
        self.clipped([left, top, right, bottom])
    }
}
