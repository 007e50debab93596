//! Puts the box up and away: the built-in one, or the actor that the stage's `talk_box` names.

use super::TalkPlayer;
use crate::scene::{Key, STAGE, Target};
use crate::script::{ActorId, Expr, Form, Special, Value};
use crate::source::{Name, Span};
use crate::world::simulation::Simulation;
use crate::world::stage::{ROOT, Slot, Stage};

fn own_box(stage: &Stage) -> Option<Slot> {
    match stage.shared_keys(ROOT).get(Key::TalkBox)? {
        Value::Text(path) => stage.instance(stage.scene.resolve(STAGE, path)?),
        Value::Actor(id) => stage.actors.find(*id),
        _ => None,
    }
}

/// The line that gives one of an actor's keys, if that has braces.
fn live_line(stage: &Stage, slot: Slot, key: Key) -> Option<&Expr> {
    let mut lines = stage.definition(slot).computed.iter().map(|&id| stage.scene.binding(id));
    lines.find(|line| line.live && line.target == Target::Key(key)).map(|line| &line.expr)
}

/// Whether an expression reads `talk.FIELD`.
fn reads(expr: &Expr, field: &str) -> bool {
    expr.any(&|part| match &part.form {
        Form::Field(whole, own) => {
            matches!(whole.form, Form::Special(Special::Talk)) && own.name == Name::exact(field)
        }
        _ => false,
    })
}

impl TalkPlayer<'_> {
    /// Activates the author's box while there is a line to show, and keeps input for the talk while it runs.
    pub(super) fn show_box(&mut self) {
        let sim = &mut *self.runner.sim;
        let own = own_box(&sim.stage).map(|slot| sim.stage.actors.id(slot));
        let wanted = own.map(|id| (id, sim.talk.shown().is_some()));
        let before = std::mem::replace(&mut sim.talk.own_box, wanted);
        if before != wanted {
            let former = before.filter(|&(id, _)| Some(id) != own).map(|(id, _)| (id, false));
            for (id, is_active) in former.into_iter().chain(wanted) {
                // One with `active = {…}` sees to that itself.
                let slot = sim
                    .stage
                    .actors
                    .find(id)
                    .filter(|&slot| live_line(&sim.stage, slot, Key::Active).is_none());
                slot.into_iter()
                    .for_each(|slot| sim.set_key(slot, Key::Active, Value::Flag(is_active), Span::default()));
            }
        }
        if sim.talk.shown().is_none() {
            sim.talk.backlog.scrolled = None;
        }
        sim.talk.is_skipping &= sim.talk.is_under_way();
        self.capture_input(own);
    }

    /// Each new line goes above all modals. Between lines a talk keeps input only while no modal is open, so that
    /// its steps can open a shop and wait for it.
    fn capture_input(&mut self, own: Option<ActorId>) {
        let Simulation { talk, interface, stage, .. } = &mut *self.runner.sim;
        if !talk.is_under_way() {
            talk.capture.take().into_iter().for_each(|_| interface.release_input());
            return;
        }
        interface.follow_modals(stage);
        let ((has_modal, is_covered), shown) = (interface.modals_round_capture(), talk.shown());
        match shown.map(|prompt| prompt.ticket) {
            None if has_modal => interface.release_input(),
            shown => {
                if is_covered && shown != talk.capture {
                    interface.release_input();
                }
                interface.capture_input(own);
            }
        }
        talk.capture = Some(shown.map(|prompt| prompt.ticket).unwrap_or_default());
    }

    /// Comes last in a tick, when every text has its language.
    pub fn lay_out(&mut self) {
        let sim = &mut *self.runner.sim;
        if sim.talk.is_idle() && sim.talk.layout.is_none() {
            return;
        }
        let own = own_box(&sim.stage);
        sim.talk.lay_out(&mut sim.stage, &mut sim.effects, own.is_none());
        let (Some(own), Some(reveal)) = (own, sim.talk.shown().map(|prompt| prompt.reveal)) else { return };
        // The text that shows the line appears letter by letter, unless the author reveals it.
        let stage = &sim.stage;
        let shows_line = |&slot: &Slot| {
            live_line(stage, slot, Key::Text).is_some_and(|text| reads(text, "text"))
                && stage
                    .definition(slot)
                    .bindings()
                    .all(|id| stage.scene.binding(id).target != Target::Key(Key::Reveal))
        };
        for slot in stage.actors.subtree(own).filter(shows_line).collect::<Vec<Slot>>() {
            sim.set_key(slot, Key::Reveal, Value::Number(reveal), Span::default());
        }
    }
}
