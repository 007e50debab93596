//! What the player does to a talk: going on, choosing, skipping, and reading the backlog.

use serde_json::Value as Json;

use super::{MOUSE_LEFT, Simulation};
use crate::math::Vec2;
use crate::script::{OK, markup};
use crate::source::Name;
use crate::world::stage::Slot;
use crate::world::talk::{Control, Prompt};

/// The section of the kept file that has the lines which have been read.
const READ: &str = "read";
/// How long a line that is skipped stays on show.
const SKIPPED_SECONDS: f64 = 0.05;

const BACK: Name = Name::exact("back");
const UP: Name = Name::exact("up");
const DOWN: Name = Name::exact("down");
const WHEEL_UP: Name = Name::exact("mouse.wheel_up");
const WHEEL_DOWN: Name = Name::exact("mouse.wheel_down");
const LOG: [Name; 2] = [Name::exact("tab"), Name::exact("pad.y")];
const SKIP: Name = Name::exact("pad.x");
const SKIP_WHILE_HELD: Name = Name::exact("ctrl");

fn read_key(prompt: &Prompt) -> String {
    format!("{:016x}", prompt.read_as.0)
}

impl Simulation {
    /// Takes the prompt on show away, with this one of its offers if it has any.
    pub fn dismiss_prompt(&mut self, offer: usize) {
        if let Some(prompt) = self.talk.shown().filter(|prompt| prompt.offers.is_empty()) {
            self.kept.set(READ, &read_key(prompt), Json::Bool(true));
        }
        self.talk.dismiss(offer);
    }

    /// What `ok` does: it finishes the reveal, or else goes on.
    pub fn confirm_talk(&mut self) {
        let Some(prompt) = self.talk.prompts.front_mut() else { return };
        if prompt.reveal < 1.0 {
            prompt.reveal = 1.0;
        } else {
            let selected = prompt.selected;
            self.dismiss_prompt(selected);
        }
    }

    /// Which offer an actor of the author's box stands for, as a copy from `for = {talk.choices}` does.
    fn offer_shown_by(&self, slot: Slot) -> Option<usize> {
        let actors = &self.stage.actors;
        let copy = actors.lineage(slot).find(|&above| self.stage.is_listed(above))?;
        let at = actors.index.get(copy) as usize;
        let (offer, item) = (self.talk.shown()?.offers.get(at)?, self.stage.item(copy)?.as_text()?);
        let words = markup::strip(&offer.words.text);
        (self.interface.is_captured() && (item == words || markup::strip(item) == words)).then_some(at)
    }

    /// A button for a choice takes it at the end of the tick, unless a handler of the author's has answered.
    pub fn choose_in_talk_box(&mut self, widget: Slot) {
        self.talk.chosen = self.talk.shown().map(|prompt| prompt.ticket).zip(self.offer_shown_by(widget));
    }

    /// Lets a tick pass for the prompt on show. What a widget of the author's box has heard is not for the talk.
    pub fn hear_talk(&mut self) {
        let is_heard = self.interface.is_captured();
        let focus = self.interface.focus.and_then(|id| self.stage.actors.find(id)).filter(|_| is_heard);
        if let Some(at) = focus.and_then(|slot| self.offer_shown_by(slot)) {
            self.select(|_, _| at);
        }
        let has_moved = std::mem::replace(&mut self.talk.pointer, self.input.mouse()) != self.input.mouse();
        if self.talk.backlog.scrolled.is_some() {
            if is_heard {
                self.hear_backlog();
            }
            return;
        }
        let Some(prompt) = self.talk.prompts.front_mut() else { return };
        prompt.let_pass(1.0 / self.stage.scene.rate);
        let has_offers = !prompt.offers.is_empty();
        if !is_heard {
            return;
        }
        if let Some(Control::Offer(at)) = self.control_at(self.input.mouse()).filter(|_| has_moved) {
            self.select(|_, _| at);
        }
        let click = self.presses(MOUSE_LEFT).next().map(|turn| self.control_at(turn.mouse));
        let is_on_widget = self.interface.clicked.iter().any(|(_, widget)| widget.is_some());
        let page = self.talk.layout.as_ref().map_or(0..0, |layout| layout.offers.clone());
        let opens_log =
            LOG.iter().any(|&button| self.is_pressed(button)) || !has_offers && self.is_pressed(WHEEL_UP);
        match click {
            _ if opens_log => self.talk.backlog.scrolled = Some(0),
            Some(Some(Control::Log)) => self.talk.backlog.scrolled = Some(0),
            Some(Some(Control::Skip)) => self.talk.is_skipping ^= true,
            _ if self.is_pressed(SKIP) => self.talk.is_skipping ^= true,
            Some(Some(Control::Offer(at))) => return self.dismiss_prompt(at),
            Some(Some(Control::Earlier)) => self.select(|_, _| page.start.saturating_sub(1)),
            Some(Some(Control::Later)) => self.select(|_, _| page.end),
            Some(None) if !has_offers && !is_on_widget => return self.confirm_talk(),
            _ if focus.is_some() => {}
            _ if self.is_pressed(OK) => return self.confirm_talk(),
            _ if self.is_pressed(UP) => self.select(|at, count| (at + count - 1) % count),
            _ if self.is_pressed(DOWN) => self.select(|at, count| (at + 1) % count),
            _ if self.is_pressed(WHEEL_UP) => self.select(|at, _| at.saturating_sub(1)),
            _ if self.is_pressed(WHEEL_DOWN) => self.select(|at, _| at + 1),
            _ => {}
        }
        self.skip();
    }

    fn control_at(&self, point: Vec2) -> Option<Control> {
        self.talk.layout.as_ref()?.control_at(point)
    }

    /// `next` is given the offer that is selected, and how many there are.
    fn select(&mut self, next: impl FnOnce(usize, usize) -> usize) {
        if let Some(prompt) = self.talk.prompts.front_mut().filter(|prompt| !prompt.offers.is_empty()) {
            prompt.selected = next(prompt.selected, prompt.offers.len()).min(prompt.offers.len() - 1);
        }
    }

    /// Skipping stops at choices, and at a line that has not been read.
    fn skip(&mut self) {
        if !self.talk.is_skipping && !self.is_held(SKIP_WHILE_HELD) || self.talk.backlog.scrolled.is_some() {
            return;
        }
        let Some(prompt) = self.talk.prompts.front_mut() else { return };
        if !prompt.offers.is_empty() || self.kept.get(READ, &read_key(prompt)).is_none() {
            self.talk.is_skipping = false;
            return;
        }
        prompt.reveal = 1.0;
        if prompt.age >= SKIPPED_SECONDS {
            self.dismiss_prompt(0);
        }
    }

    fn hear_backlog(&mut self) {
        let click = self.presses(MOUSE_LEFT).next().and_then(|turn| self.control_at(turn.mouse));
        let asks = |control: Control, buttons: &[Name]| {
            click == Some(control) || buttons.iter().any(|&button| self.is_pressed(button))
        };
        let has_earlier = self.talk.layout.as_ref().is_some_and(|layout| layout.has(Control::Earlier));
        let scrolled = self.talk.backlog.scrolled.unwrap_or(0);
        self.talk.backlog.scrolled = if asks(Control::Close, &[OK, BACK, LOG[0], LOG[1]]) {
            None
        } else if asks(Control::Earlier, &[UP, WHEEL_UP]) && has_earlier {
            Some(scrolled + 1)
        } else if asks(Control::Later, &[DOWN, WHEEL_DOWN]) {
            // The wheel opens it, and so closes it too.
            scrolled.checked_sub(1).or((!self.is_pressed(WHEEL_DOWN)).then_some(0))
        } else {
            Some(scrolled)
        };
    }
}
