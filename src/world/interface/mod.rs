//! The state of the player's dealings with an interface: who hears input, and what has the focus or the pointer.
//!
//! Expressions and the view read it. `controls` is what changes it, by each tick's input.

mod modals;
mod pointing;
mod widget_parts;

pub use widget_parts::{control_area, field_corner, slider_track};

use crate::math::Vec2;
use crate::script::{ActorId, Value};
use crate::world::input::{Caret, Input};
use crate::world::stage::{Slot, Stage, flag};
use modals::Modals;

/// See the module's comment.
#[derive(Clone, Default)]
pub struct Interface {
    modals: Modals,
    /// The widget that has the focus.
    pub focus: Option<ActorId>,
    /// What the last `focus` step of this tick was given, and whose script it was. It is carried out at the end of
    /// the tick, so that it may name a row which a menu that has just opened does not have yet.
    pub focus_request: Option<(Value, ActorId)>,
    /// Whether the pointer has ever moved or been pressed. Until then it is over nothing.
    pub has_pointer: bool,
    /// The frontmost widget or draggable under the pointer.
    pub hovered: Option<ActorId>,
    /// The same for each place of a click in this tick, as things stood before any handler ran.
    pub clicked: Vec<(Vec2, Option<ActorId>)>,
    /// The widget that the pointer or `ok` holds down.
    pub pressed: Option<ActorId>,
    pub dragged: Option<ActorId>,
    /// The actor whose scroll bar the pointer holds.
    pub held_bar: Option<ActorId>,
    pub editing: Editing,
}

/// The caret of the field that has the focus.
#[derive(Clone, Copy, Default)]
pub struct Editing {
    pub caret: Caret,
    /// How far its text has moved to the left, to keep the caret in view.
    pub shift: f64,
    /// The tick in which the caret last moved. It blinks from then on.
    pub since: u64,
}

impl Interface {
    pub fn begin_tick(&mut self, input: &Input) {
        self.unmute(input);
        self.has_pointer = self.has_pointer
            || input.mouse() != Vec2::ZERO
            || input.strokes().iter().any(|stroke| stroke.button.is_on_mouse());
    }

    /// Whether a widget could have the focus now.
    pub fn can_focus(&self, stage: &Stage, slot: Slot) -> bool {
        let is_widget = stage.interface(slot).is_some_and(|it| it.widget.is_some() && it.is_focusable);
        is_widget && self.can_use(stage, slot)
    }

    /// Whether a widget or a draggable answers to the player now.
    pub fn can_use(&self, stage: &Stage, slot: Slot) -> bool {
        stage.actors.is(slot, flag::RUNNING)
            && stage.is_shown(slot)
            && stage.is_enabled(slot)
            && self.hears(stage, slot)
    }

    /// What `focused` means to an actor: in a widget, whether that has the focus; elsewhere, the one that has.
    pub fn focused_for(&self, stage: &Stage, slot: Slot) -> Value {
        match stage.actors.lineage(slot).find(|&above| stage.widget(above).is_some()) {
            Some(widget) => Value::Flag(self.focus == Some(stage.actors.id(widget))),
            None => self.focus.map_or(Value::None, Value::Actor),
        }
    }

    /// The same for `dragged`.
    pub fn dragged_for(&self, stage: &Stage, slot: Slot) -> Value {
        let is_draggable = |&above: &Slot| stage.interface(above).is_some_and(|it| it.is_draggable);
        match stage.actors.lineage(slot).find(is_draggable) {
            Some(draggable) => Value::Flag(self.dragged == Some(stage.actors.id(draggable))),
            None => self.dragged.map_or(Value::None, Value::Actor),
        }
    }
}
