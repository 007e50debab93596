//! What widgets hold: reads it from their `bind`, and writes what the player changes.

use super::Operator;
use crate::scene::{Key, WidgetKind};
use crate::script::{EventKind, Expr, Failure, Form, Holder, Value};
use crate::world::eval::Scope;
use crate::world::stage::{ROOT, Slot};

/// Whose names a `bind` uses: the widget's, but a key that only the stage has is the stage's.
fn scope_of(place: &Expr, widget: Slot) -> Scope<'static> {
    let is_stages =
        matches!(place.form, Form::Key(key) if Key::from(key).declaration().holder == Holder::Stage);
    Scope::of(if is_stages { ROOT } else { widget })
}

impl Operator<'_> {
    /// Lets each widget that is awake, and the one with the focus, hold what its `bind` names.
    pub(super) fn read_binds(&mut self) {
        for at in 0..self.sim().stage.interface_actors().len() {
            self.read_bind(self.sim().stage.interface_actors()[at]);
        }
        if let Some(slot) = self.focused() {
            self.read_bind(slot);
        }
    }

    pub(super) fn read_bind(&mut self, slot: Slot) {
        let stage = &self.sim().stage;
        let Some(widget) = stage.widget(slot).filter(|_| stage.is_present(slot)) else { return };
        let span = stage.definition(slot).word.span;
        let value = match stage.definition(slot).bind {
            None if widget.value == Value::None && widget.kind != WidgetKind::Button => {
                Ok(widget.first_value())
            }
            None => return,
            Some(bind) => {
                let scene = stage.scene.clone();
                let place = &scene.binding(bind).expr;
                self.evaluator.sim.budget.begin_run();
                self.evaluator.eval(place, &scope_of(place, slot))
            }
        };
        match value {
            Ok(value) => self.evaluator.sim.set_key(slot, Key::Value, value, span),
            Err(failure) => self.report(failure),
        }
    }

    fn report(&mut self, failure: Failure) {
        if !failure.is_absent() {
            self.evaluator.sim.effects.report(failure);
        }
    }

    /// Gives a widget, and its `bind`, what the player has made it hold.
    pub(super) fn change(&mut self, slot: Slot, value: Value) {
        let stage = &self.sim().stage;
        if stage.widget(slot).is_none_or(|widget| widget.value == value) {
            return;
        }
        let (scene, span) = (stage.scene.clone(), stage.definition(slot).word.span);
        if let Some(place) = stage.definition(slot).bind.map(|bind| &scene.binding(bind).expr) {
            self.evaluator.sim.budget.begin_run();
            let change = (place.clone(), Expr::constant(value.clone(), place.span));
            if let Err(failure) = self.evaluator.set(&[change], &scope_of(place, slot)) {
                return self.report(failure.at(place.span));
            }
        }
        self.evaluator.sim.set_key(slot, Key::Value, value, span);
        self.raise(slot, EventKind::Change);
    }

    /// Moves a slider or a choice one step to the right, or to the left for −1. Says whether the widget is either.
    pub(super) fn adjust(&mut self, slot: Slot, way: f64) -> bool {
        self.read_bind(slot);
        let Some(widget) = self.sim().stage.widget(slot) else { return false };
        let value = match (widget.kind, widget.option_count()) {
            (WidgetKind::Slider, _) => {
                Value::Number(widget.range.nearest(widget.number() + way * widget.range.key_step()))
            }
            (WidgetKind::Choice, 0) => return true,
            (WidgetKind::Choice, count) => {
                let after = |at: usize| (at + if way > 0.0 { 1 } else { count - 1 }) % count;
                widget.option(widget.chosen().map_or(0, after))
            }
            _ => return false,
        };
        self.change(slot, value);
        true
    }

    /// What `ok` or a click does: flips a toggle, moves a choice one step in a direction, and tells the widget.
    pub(super) fn choose(&mut self, slot: Slot, way: f64) {
        self.read_bind(slot);
        match self.sim().stage.widget(slot).map(|widget| (widget.kind, widget.value.is_true())) {
            Some((WidgetKind::Toggle, is_on)) => self.change(slot, Value::Flag(!is_on)),
            Some((WidgetKind::Choice, _)) => _ = self.adjust(slot, way),
            _ => {}
        }
        self.evaluator.sim.choose_in_talk_box(slot);
        self.raise(slot, EventKind::Choose);
    }
}
