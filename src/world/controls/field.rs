//! Typing into the field that has the focus.

use super::Operator;
use crate::math::{Rect, Vec2};
use crate::scene::WidgetKind;
use crate::script::Value;
use crate::world::input::{Caret, FocusedField};
use crate::world::interface::{Editing, control_area, field_corner};
use crate::world::shared_keys::Widget;
use crate::world::stage::Slot;

impl Operator<'_> {
    fn field(&self, slot: Slot) -> Option<&Widget> {
        self.sim().stage.widget(slot).filter(|widget| widget.kind == WidgetKind::Field)
    }

    /// Puts the caret at the end of a field that has just got the focus.
    pub(super) fn begin_editing(&mut self, slot: Slot) {
        self.read_bind(slot);
        let end = self.field(slot).map_or(0, |field| field.text().len());
        let editing = Editing { caret: Caret::at(end), shift: 0.0, since: self.sim().stage.tick };
        self.evaluator.sim.interface.editing = editing;
    }

    pub(super) fn read_typing(&mut self) {
        let Some(slot) = self.focused().filter(|_| !self.sim().typing.edits().is_empty()) else { return };
        let Some(field) = self.field(slot) else { return };
        let (mut text, mut caret) = (field.text(), self.sim().interface.editing.caret);
        caret.fit(&text);
        let mut has_changed = false;
        for &edit in self.sim().typing.edits() {
            has_changed |= caret.apply(edit, &mut text, field.most_letters);
        }
        self.put_caret(caret);
        self.own.focus.must_show = true;
        if has_changed {
            self.change(slot, Value::Text(text.into()));
        }
    }

    fn put_caret(&mut self, caret: Caret) {
        let sim = &mut *self.evaluator.sim;
        (sim.interface.editing.caret, sim.interface.editing.since) = (caret, sim.stage.tick);
    }

    /// Puts the caret where the mouse is. If it `selects`, the other end of the selection stays.
    pub(super) fn point_caret(&mut self, slot: Slot, mouse: Vec2, selects: bool) {
        let (sim, editing) = (self.sim(), self.sim().interface.editing);
        let Some(field) = self.field(slot).filter(|_| self.focused() == Some(slot)) else { return };
        let Some(shown) = &field.shown else { return };
        let corner = field_corner(control_area(&sim.stage, slot, field), field, editing.shift);
        let at = shown.layout.offset_at(Vec2::new(sim.point_within(slot, mouse).x - corner.x, 0.0));
        let mut caret = Caret { at, anchor: if selects { editing.caret.anchor } else { at } };
        caret.fit(&field.text());
        self.put_caret(caret);
    }

    /// Keeps the caret within the text and in view, and tells the host where it is.
    pub(super) fn settle_field(&mut self) {
        let (sim, mut editing) = (self.sim(), self.sim().interface.editing);
        let focused = self.focused().and_then(|slot| {
            let field = self.field(slot)?;
            let (text, layout) = (field.text(), &field.shown.as_ref()?.layout);
            editing.caret.fit(&text);
            let (area, caret) = (control_area(&sim.stage, slot, field), layout.caret(editing.caret.at));
            // Two pixels are left for the caret itself. Spaces at the end are no part of the layout's size.
            let (room, width) = (area.size().x - 2.0, layout.size().x.max(caret.min.x));
            editing.shift = editing.shift.min(width - room).max(caret.min.x - room).min(caret.min.x).max(0.0);
            let caret = Rect::new(field_corner(area, field, editing.shift) + caret.min, caret.size());
            Some(FocusedField {
                caret: sim.on_screen(slot, caret),
                selection: text[editing.caret.range()].into(),
            })
        });
        self.evaluator.sim.interface.editing = editing;
        self.evaluator.sim.typing.field = focused;
    }
}
