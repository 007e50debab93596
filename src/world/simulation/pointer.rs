//! What the pointer is over.

use super::Simulation;
use crate::math::{Rect, Vec2};
use crate::script::Value;
use crate::world::interface::Interface;
use crate::world::stage::{ROOT, Slot};

impl Simulation {
    /// Whether an actor hears this tick's input. One outside the top modal does not, but the steps of a talk do.
    #[inline]
    pub fn hears(&self, slot: Slot) -> bool {
        self.interface.hears(&self.stage, slot) || self.talk.running.is_some()
    }

    /// A place of the mouse, on the plane that an actor is on.
    pub fn point_for(&self, slot: Slot, mouse: Vec2) -> Vec2 {
        self.camera.point_for(&self.stage, mouse, slot)
    }

    /// The same in the actor's own coordinates.
    pub fn point_within(&self, slot: Slot, mouse: Vec2) -> Vec2 {
        let back = self.stage.transform(slot).inverse();
        back.map_or(Vec2::ZERO, |back| back.point(self.point_for(slot, mouse)))
    }

    /// Where a box in an actor's own coordinates is on the screen.
    pub fn on_screen(&self, slot: Slot, area: Rect) -> Rect {
        let lens = self.camera.lens(&self.stage, self.camera.plane(&self.stage, slot), 1.0, None);
        (lens * self.stage.transform(slot)).bounds(area)
    }

    /// Whether a place of the mouse is on a part of an actor's hitbox that no clip cuts off.
    pub fn shows_at(&self, slot: Slot, mouse: Vec2) -> bool {
        Interface::shows_at(&self.stage, slot, self.point_for(slot, mouse))
    }

    /// Whether a click at a place of the mouse reaches an actor. The stage is under every place.
    pub fn is_under(&self, slot: Slot, mouse: Vec2) -> bool {
        if slot != ROOT && !self.shows_at(slot, mouse) {
            return false;
        }
        let clicked = self.interface.clicked.iter().find(|(place, _)| *place == mouse);
        let target = clicked.map_or(self.interface.hovered, |&(_, target)| target);
        self.interface.gets_through(&self.stage, slot, target)
    }

    /// The frontmost of the interface's actors that passes a test, is drawn under a place of the mouse, and hears.
    pub fn frontmost_at(&self, mouse: Vec2, is_wanted: impl Fn(Slot) -> bool) -> Option<Slot> {
        let is_reached = |&slot: &Slot| {
            is_wanted(slot) && self.stage.is_shown(slot) && self.shows_at(slot, mouse) && self.hears(slot)
        };
        self.interface
            .frontmost(&self.stage, self.stage.interface_actors().iter().copied().filter(is_reached))
    }

    /// Whether the pointer is over an actor, or over the widget or draggable that it is part of.
    pub fn is_hovered(&self, slot: Slot) -> bool {
        let stage = &self.stage;
        if let Some(whole) = stage.actors.lineage(slot).find(|&above| Interface::takes_pointer(stage, above))
        {
            return self.interface.hovered == Some(stage.actors.id(whole));
        }
        let is_reachable = self.interface.has_pointer && stage.is_shown(slot) && self.hears(slot);
        is_reachable && self.is_under(slot, self.input.mouse())
    }

    /// What `hovered` means to an actor. To the stage it is the widget or draggable under the pointer.
    pub fn hovered_for(&self, slot: Slot) -> Value {
        match slot {
            ROOT => self.interface.hovered.map_or(Value::None, Value::Actor),
            _ => Value::Flag(self.is_hovered(slot)),
        }
    }

    /// What has been typed in this tick, as an actor hears it. While a field has the focus, only that and the actors
    /// that it is in or has hear any; and a field hears none without the focus.
    pub fn typed_for(&self, slot: Slot) -> String {
        let is_field =
            |slot: Slot| self.stage.widget(slot).is_some_and(|it| it.kind == crate::scene::WidgetKind::Field);
        let field =
            self.interface.focus.and_then(|id| self.stage.actors.find(id)).filter(|&slot| is_field(slot));
        let is_meant = field.map_or(!is_field(slot), |field| self.stage.are_related(slot, field));
        if is_meant && self.hears(slot) { self.typing.text() } else { String::new() }
    }
}
