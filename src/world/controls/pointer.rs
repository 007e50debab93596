//! What the mouse or a finger does, from its press to its release.
//!
//! A widget is chosen on the release, not on the press, because until then a press on a row may still turn into a
//! swipe of its list.

use super::Operator;
use crate::math::Vec2;
use crate::scene::WidgetKind;
use crate::script::{ActorId, Button, Value};
use crate::source::Name;
use crate::world::interface::{Interface, control_area, slider_track};
use crate::world::simulation::MOUSE_LEFT;
use crate::world::stage::Slot;

/// How many pixels the pointer must move before a press becomes a swipe, and before it drags a widget. Any other
/// draggable follows at once.
const SLOP: f64 = 6.0;

/// What the left button is doing to an actor.
#[derive(Clone, Copy)]
pub(super) struct Gesture {
    actor: ActorId,
    kind: GestureKind,
}

#[derive(Clone, Copy)]
enum GestureKind {
    /// It went down at a place of the screen, on a widget, a draggable or a list, and has hardly moved.
    Press(Vec2),
    Slide,
    Select,
    /// With the way from the pointer to the actor.
    Drag(Vec2),
    /// With the point of the list that it holds, as if that were not scrolled.
    Swipe(Vec2),
    /// With the bar's direction, and how far along the thumb it is held.
    Bar(Vec2, f64),
}

impl Operator<'_> {
    pub(super) fn read_pointer(&mut self) {
        let input = self.sim().input;
        let mut clicked = std::mem::take(&mut self.evaluator.sim.interface.clicked);
        clicked.clear();
        for &stroke in input.strokes().iter().filter(|stroke| stroke.is_press && stroke.button.is_on_mouse())
        {
            clicked.push((
                input.place_of(stroke),
                self.target_at(input.place_of(stroke)).map(|slot| self.id(slot)),
            ));
        }
        self.evaluator.sim.interface.clicked = clicked;

        for turn in self.sim().presses(MOUSE_LEFT).collect::<Vec<_>>() {
            self.let_go(None);
            self.press_at(turn.mouse);
        }
        self.move_to(input.mouse());
        if Button::called(MOUSE_LEFT).is_none_or(|left| !input.held(left)) {
            self.let_go(Some(input.mouse()));
        }

        let over = self.sim().interface.has_pointer.then(|| self.target_at(input.mouse())).flatten();
        let (over, gesture) = (over.map(|slot| self.id(slot)), self.own.gesture);
        let held_as = |test: fn(GestureKind) -> bool| gesture.filter(|it| test(it.kind)).map(|it| it.actor);
        let interface = &mut self.evaluator.sim.interface;
        interface.dragged = held_as(|kind| matches!(kind, GestureKind::Drag(_)));
        interface.held_bar = held_as(|kind| matches!(kind, GestureKind::Bar(..) | GestureKind::Swipe(_)));
        interface.hovered = interface.dragged.or(over).filter(|_| interface.held_bar.is_none());
        if gesture.is_some() {
            let pressed =
                held_as(|kind| matches!(kind, GestureKind::Press(_))).filter(|&id| over == Some(id));
            interface.pressed = pressed.or(held_as(|kind| matches!(kind, GestureKind::Slide)));
        } else if !self.sim().is_held(crate::script::OK) {
            self.evaluator.sim.interface.pressed = None;
        }
    }

    fn target_at(&self, mouse: Vec2) -> Option<Slot> {
        self.sim().frontmost_at(mouse, |slot| Interface::takes_pointer(&self.sim().stage, slot))
    }

    fn begin(&mut self, slot: Slot, kind: GestureKind) {
        self.own.gesture = Some(Gesture { actor: self.id(slot), kind });
    }

    fn press_at(&mut self, mouse: Vec2) {
        let was_gliding = self.own.glide.take().is_some();
        let (target, list) = (self.target_at(mouse), self.scroller_at(mouse));
        if let Some(list) = list
            && let Some((along, grip)) = self.bar_at(list, mouse)
        {
            return self.begin(list, GestureKind::Bar(along, grip));
        }
        // A touch that stops a gliding list chooses nothing.
        let Some(slot) = target.filter(|&slot| self.can_use(slot) && !was_gliding) else {
            if let Some(list) = list {
                self.begin(list, GestureKind::Press(mouse));
            }
            return;
        };
        if self.can_focus(slot) && self.give_focus(Some(slot)) {
            // It must not scroll away from under the pointer.
            self.own.focus.must_show = false;
        }
        let sim = self.sim();
        let widget = sim.stage.widget(slot).filter(|_| !self.is_draggable(slot));
        let is_on_control = widget.is_some_and(|widget| {
            let is_bare = sim.stage.look(slot).text.is_none();
            is_bare
                || sim.point_within(slot, mouse).x
                    >= control_area(&sim.stage, slot, widget).min.x - widget.em / 2.0
        });
        match widget.map(|widget| widget.kind) {
            Some(WidgetKind::Slider) if is_on_control => {
                self.begin(slot, GestureKind::Slide);
                self.slide(slot, mouse);
            }
            Some(WidgetKind::Field) if is_on_control => {
                self.begin(slot, GestureKind::Select);
                self.point_caret(slot, mouse, self.sim().is_held(Name::exact("shift")));
            }
            _ => self.begin(slot, GestureKind::Press(mouse)),
        }
    }

    /// The actor of the gesture under way. One that has gone, or no longer answers, ends it.
    fn gesture(&mut self) -> Option<(Slot, GestureKind)> {
        let Gesture { actor, kind } = self.own.gesture?;
        let slot = self.find(Some(actor));
        let is_list = matches!(kind, GestureKind::Swipe(_) | GestureKind::Bar(..));
        if let Some(slot) =
            slot.filter(|&slot| if is_list { self.sim().hears(slot) } else { self.can_use(slot) })
        {
            return Some((slot, kind));
        }
        if let (Some(slot), GestureKind::Drag(_)) = (slot, kind) {
            self.layouts.return_to_cell(&mut self.evaluator.sim.stage, slot);
        }
        self.own.gesture = None;
        None
    }

    fn move_to(&mut self, mouse: Vec2) {
        if let Some((slot, GestureKind::Press(from))) = self.gesture() {
            let distance = (mouse - from).length();
            let slop = if self.sim().stage.widget(slot).is_some() { SLOP } else { 0.0 };
            if self.is_draggable(slot) && distance > slop {
                let grip = self.sim().stage.world_position(slot) - self.sim().point_for(slot, from);
                self.begin(slot, GestureKind::Drag(grip));
            } else if let Some(list) = self.list_to_swipe(slot, mouse - from).filter(|_| distance > SLOP) {
                let held = self.sim().point_within(list, from) + self.sim().stage.actors.scrolled.get(list);
                self.begin(list, GestureKind::Swipe(held));
            }
        }
        match self.gesture() {
            Some((slot, GestureKind::Slide)) => self.slide(slot, mouse),
            Some((slot, GestureKind::Select)) => self.point_caret(slot, mouse, true),
            Some((slot, GestureKind::Drag(grip))) => self.drag(slot, mouse, grip),
            Some((slot, GestureKind::Swipe(held))) => self.swipe(slot, mouse, held),
            Some((slot, GestureKind::Bar(along, grip))) => self.drag_bar(slot, mouse, along, grip),
            Some((_, GestureKind::Press(_))) | None => {}
        }
    }

    /// Ends the gesture at a place of the mouse; without one, a press ends where it began.
    fn let_go(&mut self, mouse: Option<Vec2>) {
        let gesture = self.gesture();
        self.own.gesture = None;
        match gesture {
            Some((slot, GestureKind::Press(from))) => self.click(slot, mouse.unwrap_or(from)),
            Some((slot, GestureKind::Drag(_))) => {
                self.own.drops.push((self.id(slot), mouse.unwrap_or(self.sim().input.mouse())));
            }
            _ => {}
        }
    }

    pub(super) fn is_swiping(&self) -> bool {
        self.own.gesture.is_some_and(|gesture| matches!(gesture.kind, GestureKind::Swipe(_)))
    }

    fn click(&mut self, slot: Slot, mouse: Vec2) {
        let sim = self.sim();
        let Some(widget) = sim.stage.widget(slot).filter(|_| self.target_at(mouse) == Some(slot)) else {
            return;
        };
        if matches!(widget.kind, WidgetKind::Slider | WidgetKind::Field) {
            return;
        }
        let (area, x) = (control_area(&sim.stage, slot, widget), sim.point_within(slot, mouse).x);
        let is_on_left_arrow = x > area.min.x - widget.em && x < area.min.x + area.size().x / 3.0;
        self.choose(slot, if is_on_left_arrow { -1.0 } else { 1.0 });
    }

    fn slide(&mut self, slot: Slot, mouse: Vec2) {
        let sim = self.sim();
        let Some(widget) = sim.stage.widget(slot) else { return };
        let (track, range) = (slider_track(control_area(&sim.stage, slot, widget), widget), widget.range);
        let fraction = ((sim.point_within(slot, mouse).x - track.min.x) / track.size().x).clamp(0.0, 1.0);
        let number = range.nearest(range.min * (1.0 - fraction) + range.max * fraction);
        if number.is_finite() {
            self.change(slot, Value::Number(number));
        }
    }
}
