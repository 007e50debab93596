//! Where the parts of a widget are, in its own coordinates. The pointer and the view both go by these.

use crate::math::{Rect, Vec2};
use crate::scene::WidgetKind;
use crate::world::shared_keys::Widget;
use crate::world::stage::{Slot, Stage};

/// The box of a widget's control: to the right of its label, or the whole of its inside if it has none.
pub fn control_area(stage: &Stage, slot: Slot, widget: &Widget) -> Rect {
    let (extent, natural) = (stage.extent(slot), widget.control_size);
    let inside = stage.padding(slot).inside(extent);
    let label = stage.look(slot).text.as_ref().filter(|text| text.layout.characters() > 0);
    let room = inside.size().x;
    // A label that wraps at a given `width` claims all of it.
    let beside =
        label.map(|text| (room - text.size_at(None).x - widget.label_gap()).max(natural.x.min(room / 2.0)));
    let width = match (widget.kind, beside) {
        (WidgetKind::Toggle, _) => natural.x,
        (_, None) => room,
        (WidgetKind::Field, Some(beside)) => beside,
        // Half of the width each, so that the controls of a column line up.
        (_, Some(beside)) => natural.x.max(room / 2.0).min(beside),
    };
    let right = if label.is_none() { inside.centre().x + width / 2.0 } else { inside.max.x };
    let height = natural.y.min(extent.size().y);
    Rect::new(Vec2::new(right - width, inside.centre().y - height / 2.0), Vec2::new(width, height))
}

/// The line along which the middle of a slider's knob moves.
pub fn slider_track(area: Rect, widget: &Widget) -> Rect {
    Rect::around(area.centre(), Vec2::new((area.size().x - widget.em).max(1.0), 0.0))
}

/// The top left of a field's text, where that has moved `shift` to the left.
pub fn field_corner(area: Rect, widget: &Widget, shift: f64) -> Vec2 {
    let height = widget.shown.as_ref().map_or(area.size().y, |text| text.layout.caret(0).size().y);
    Vec2::new(area.min.x + 1.0 - shift, area.centre().y - height / 2.0)
}
