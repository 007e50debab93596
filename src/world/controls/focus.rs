//! Keeps the focus on a widget that can have it.

use super::Operator;
use crate::script::{ActorId, EventKind, Expr, Form, Special, Value};
use crate::world::stage::{Slot, flag};

/// What is remembered of the focus, beside who has it.
#[derive(Clone, Default)]
pub(super) struct FocusMemory {
    /// The last widget that was told of its `focus`.
    told: Option<ActorId>,
    /// Its parent and its place among the interface's actors, by which a neighbour is found once it is gone.
    place: Option<(ActorId, usize)>,
    /// The top of what heard input when the focus was last settled.
    listener: Option<Slot>,
    /// Whether `focus(none)` has taken it from everyone.
    pub is_withheld: bool,
    /// Whether it has moved, and is yet to be scrolled into view.
    pub must_show: bool,
}

fn asks_for_focus(part: &Expr) -> bool {
    match &part.form {
        Form::Special(special) => *special == Special::Focused,
        Form::Field(_, field) => field.special == Some(Special::Focused),
        _ => false,
    }
}

impl Operator<'_> {
    pub(super) fn focused(&self) -> Option<Slot> {
        self.find(self.sim().interface.focus)
    }

    /// Gives the focus to a widget, or to nobody. Says whether it was elsewhere.
    pub(super) fn give_focus(&mut self, slot: Option<Slot>) -> bool {
        let id = slot.map(|slot| self.id(slot));
        self.evaluator.sim.interface.focus = id;
        if std::mem::replace(&mut self.own.focus.told, id) == id {
            return false;
        }
        if let Some(slot) = slot {
            (self.own.focus.is_withheld, self.own.focus.must_show) = (false, true);
            self.begin_editing(slot);
            self.raise(slot, EventKind::Focus);
        }
        true
    }

    /// Whether a widget can have the focus, by its keys as they would be if it were awake.
    pub(super) fn can_focus_awake(&mut self, slot: Slot) -> bool {
        if self.sim().stage.widget(slot).is_some() && self.sim().stage.actors.is(slot, flag::ASLEEP) {
            for above in self.sim().stage.actors.lineage(slot).collect::<Vec<Slot>>() {
                self.evaluator.update_sleeper(above);
            }
        }
        self.can_focus(slot)
    }

    /// Settles who hears, and then who has the focus.
    pub(super) fn settle_focus(&mut self) {
        let sim = &mut *self.evaluator.sim;
        sim.stage.reorder();
        sim.interface.follow_modals(&sim.stage);
        sim.interface.settle_listener(&sim.input);
        let top = sim.interface.listening_top(&sim.stage);
        let is_new_top = std::mem::replace(&mut self.own.focus.listener, top) != top;
        if is_new_top {
            (self.own.focus.is_withheld, self.own.focus.place) = (false, None);
        }
        let requested = self.take_request();
        let kept = requested.or(self.focused()).filter(|&slot| self.can_focus_awake(slot));
        let slot = match kept {
            None if self.own.focus.is_withheld => None,
            None if is_new_top => top.and_then(|top| self.first_within(top)),
            None => self.successor(),
            kept => kept,
        };
        let stage = &self.sim().stage;
        self.own.focus.place = slot.and_then(|slot| {
            let at = stage.interface_actors().iter().position(|&other| other == slot)?;
            Some((stage.actors.id(stage.actors.parent.get(slot)), at))
        });
        if self.give_focus(slot) {
            // The keys in braces have had their turn, and some of them show the focus.
            let scene = self.sim().stage.scene.clone();
            for at in 0..self.sim().stage.watchers().len() {
                let watcher = self.sim().stage.watchers()[at];
                self.evaluator.update_live_of(&scene, watcher, |binding| binding.expr.any(&asks_for_focus));
            }
        }
    }

    /// The widget that a `focus` step has asked for, if it can have the focus.
    fn take_request(&mut self) -> Option<Slot> {
        let (who, asker) = self.evaluator.sim.interface.focus_request.take()?;
        if who == Value::None {
            (self.evaluator.sim.interface.focus, self.own.focus.is_withheld) = (None, true);
            return None;
        }
        let asker = self.find(Some(asker)).unwrap_or(crate::world::stage::ROOT);
        let sim = &mut *self.evaluator.sim;
        sim.budget.begin_run();
        let meant = sim.stage.subjects(&mut sim.budget, asker, &who).ok()?;
        let found = meant.into_iter().find_map(|id| self.first_within(id.slot));
        self.own.focus.must_show |= found.is_some();
        found
    }

    /// The first widget of a subtree that can have the focus.
    fn first_within(&mut self, top: Slot) -> Option<Slot> {
        let mut next = Some(top);
        while let Some(slot) = next {
            if self.can_focus_awake(slot) {
                return Some(slot);
            }
            next = self.sim().stage.actors.after(slot, top);
        }
        None
    }

    /// Who gets a focus that is lost: the next under the same parent, else the one before, else the first of all.
    fn successor(&self) -> Option<Slot> {
        let (stage, all) = (&self.sim().stage, self.sim().stage.interface_actors());
        let near = self.own.focus.place.and_then(|(parent, at)| {
            let (parent, (before, after)) = (stage.actors.find(parent)?, all.split_at(at.min(all.len())));
            let mut outward = after.iter().chain(before.iter().rev()).copied();
            outward.find(|&slot| stage.is_within(slot, parent) && self.can_focus(slot))
        });
        near.or_else(|| all.iter().copied().find(|&slot| self.can_focus(slot)))
    }
}
