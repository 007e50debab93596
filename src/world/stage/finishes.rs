//! The colours and sizes of gradients and trails, where an actor's keys leave them to its look.

use super::Stage;
use super::actors::{ROOT, Slot};
use crate::math::Color;
use crate::scene::Key;
use crate::script::Value;

impl Stage {
    /// Where a gradient of only one colour starts from.
    pub fn first_color_of_gradient(&self, slot: Slot) -> Color {
        if slot == ROOT { self.stage_settings().background } else { self.color(slot) }
    }

    /// Whether any actor has had a `trail`. Until one has, no tick need look for them.
    pub fn may_have_trails(&self) -> bool {
        self.has_had_trails
    }

    /// An actor's `trail_color`; else the first colour of its gradient; else its `color`.
    pub fn trail_color(&self, slot: Slot) -> Color {
        let keys = self.shared_keys(slot);
        let first = keys
            .get(Key::Gradient)
            .and_then(|colors| colors.items().first().filter(|_| colors.items().len() > 1));
        keys.get(Key::TrailColor).or(first).and_then(Value::as_color).unwrap_or(self.color(slot))
    }

    /// An actor's `trail_width`; else the shorter side of what it shows; else its `thickness`.
    pub fn trail_width(&self, slot: Slot) -> f64 {
        let (look, size) = (self.look(slot), self.extent(slot).size());
        let has_breadth = (!look.is_blank() || self.is_sized(slot)) && size.x.min(size.y) > 0.0;
        let given = self.shared_keys(slot).get(Key::TrailWidth).and_then(Value::as_number);
        given.unwrap_or(if has_breadth { size.x.min(size.y) } else { look.thickness })
    }
}
