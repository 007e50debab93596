//! Who hears input.
//!
//! The active modals lie in a stack, in the order in which they opened, and only the top one hears. A talk takes a
//! place in the same stack. Who hears is settled between two ticks and holds for a whole one. So the press that opens
//! a modal is not heard inside it, and the press that closes one is not heard outside. That button is then *muted*
//! until it has come up, so that `hold` and `release` do not hear it either.

use super::Interface;
use crate::script::{ActorId, Button};
use crate::world::input::Input;
use crate::world::stage::{ROOT, Slot, Stage, flag};

#[derive(Clone, Default)]
pub(super) struct Modals {
    stack: Vec<Layer>,
    /// The top of the stack when this tick began.
    listener: Option<Listener>,
    muted: Vec<Button>,
}

#[derive(Clone, Copy, PartialEq)]
enum Listener {
    Modal(ActorId),
    /// A talk, with the author's box if there is one.
    Capture(Option<ActorId>),
}

#[derive(Clone, Copy)]
struct Layer {
    listener: Listener,
    /// What had the focus when it opened.
    focus_before: Option<ActorId>,
}

impl Listener {
    fn holder(self) -> Option<ActorId> {
        match self {
            Self::Modal(id) => Some(id),
            Self::Capture(holder) => holder,
        }
    }
}

fn is_open_modal(stage: &Stage, slot: Slot) -> bool {
    stage.layout_settings(slot).is_modal && stage.actors.is(slot, flag::RUNNING)
}

impl Interface {
    /// Whether an actor hears this tick's input.
    #[inline]
    pub fn hears(&self, stage: &Stage, slot: Slot) -> bool {
        if !stage.uses_interface() && self.modals.listener.is_none() {
            return true;
        }
        let holder = self.modals.listener.and_then(Listener::holder);
        for above in stage.actors.lineage(slot) {
            if holder == Some(stage.actors.id(above)) {
                return true;
            }
            if is_open_modal(stage, above) {
                return false;
            }
        }
        self.modals.listener.is_none()
    }

    /// The top of the subtree that hears input, unless no actor does.
    pub fn listening_top(&self, stage: &Stage) -> Option<Slot> {
        self.modals.listener.map_or(Some(ROOT), |listener| stage.actors.find(listener.holder()?))
    }

    #[inline]
    pub fn is_muted(&self, button: Button) -> bool {
        self.modals.muted.contains(&button)
    }

    /// Where an actor lies in the stack of modals, from 1; 0 if it is not there.
    pub fn modal_rank(&self, actor: ActorId) -> usize {
        let mut layers = self.modals.stack.iter();
        layers.position(|layer| layer.listener.holder() == Some(actor)).map_or(0, |at| at + 1)
    }

    /// Keeps input from all actors, or from all but one subtree, from the next tick on.
    pub fn capture_input(&mut self, holder: Option<ActorId>) {
        let listener = Listener::Capture(holder);
        if self.modals.stack.iter().all(|layer| layer.listener != listener) {
            self.close_layers(|open| matches!(open, Listener::Capture(_)) || open.holder() == holder);
            self.open_layer(listener);
        }
    }

    pub fn release_input(&mut self) {
        self.close_layers(|open| matches!(open, Listener::Capture(_)));
    }

    /// Whether any modal is open, and whether one of them lies above the capture.
    pub fn modals_round_capture(&self) -> (bool, bool) {
        let is_modal = |layer: &Layer| matches!(layer.listener, Listener::Modal(_));
        (self.modals.stack.iter().any(is_modal), self.modals.stack.last().is_some_and(is_modal))
    }

    /// Whether [`Self::capture_input`] holds in this tick, with no modal above it.
    pub fn is_captured(&self) -> bool {
        matches!(self.modals.listener, Some(Listener::Capture(_)))
    }

    fn open_layer(&mut self, listener: Listener) {
        self.modals.stack.push(Layer { listener, focus_before: self.focus.take() });
    }

    /// The focus goes back to where it was before the layer, or will when those above it close.
    fn close_layers(&mut self, is_closed: impl Fn(Listener) -> bool) {
        while let Some(at) = self.modals.stack.iter().rposition(|layer| is_closed(layer.listener)) {
            let before = self.modals.stack.remove(at).focus_before;
            match self.modals.stack.get_mut(at) {
                Some(above) => above.focus_before = before,
                None => self.focus = before,
            }
        }
    }

    /// Takes the modals that have closed off the stack, and puts on those that have opened.
    pub fn follow_modals(&mut self, stage: &Stage) {
        let is_open = |id: ActorId| stage.actors.find(id).is_some_and(|slot| is_open_modal(stage, slot));
        self.close_layers(|listener| matches!(listener, Listener::Modal(id) if !is_open(id)));
        let open = stage.interface_actors().iter().filter(|&&slot| is_open_modal(stage, slot));
        let open: Vec<ActorId> = open.map(|&slot| stage.actors.id(slot)).collect();
        if open.is_empty() {
            return;
        }
        let mut known: Vec<ActorId> =
            self.modals.stack.iter().filter_map(|it| it.listener.holder()).collect();
        known.sort_unstable();
        for id in open.into_iter().filter(|id| known.binary_search(id).is_err()) {
            self.open_layer(Listener::Modal(id));
        }
    }

    /// Lets the top of the stack hear from now on. `input` is that of the tick which has put it there.
    pub fn settle_listener(&mut self, input: &Input) {
        let top = self.modals.stack.last().map(|layer| layer.listener);
        if std::mem::replace(&mut self.modals.listener, top) != top {
            self.modals.muted.extend(Button::all().filter(|&button| input.pressed(button)));
        }
    }

    /// Hears again the muted buttons that have come up, or gone down anew.
    pub(super) fn unmute(&mut self, input: &Input) {
        self.modals
            .muted
            .retain(|&button| !input.pressed(button) && (input.held(button) || input.released(button)));
    }
}
