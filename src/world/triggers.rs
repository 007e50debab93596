//! The events that nobody raises, and that are looked for instead: input, timers and conditions.

use super::eval::Scope;
use super::events::Event;
use super::pool::SLACK;
use super::{Input, ROOT, Slot, World, flag};
use crate::math::Vec2;
use crate::scene::{DefId, Handler, Scene};
use crate::script::{Button, EventKind, Expr, Failure, Kind, Trigger};
use crate::source::Name;

impl World {
    /// Whether any button of an action passes a test.
    fn any_button(&self, action: Name, test: fn(&Input, Button) -> bool) -> bool {
        match self.scene.actions.get(&action) {
            Some(buttons) => buttons.iter().any(|&button| test(&self.input, button)),
            None => Button::called(action).is_some_and(|button| test(&self.input, button)),
        }
    }

    /// Whether an action is down in this tick, if only for a tap.
    pub fn is_held(&self, action: Name) -> bool {
        self.any_button(action, |input, button| input.held(button) || input.pressed(button))
    }

    /// Whether a button of an action has gone down in this tick.
    pub fn is_pressed(&self, action: Name) -> bool {
        self.any_button(action, Input::pressed)
    }

    /// Whether an event that stands as a condition has happened since `scope.since`.
    pub(super) fn has_happened(&mut self, trigger: &Trigger, scope: &Scope<'_>) -> Result<bool, Failure> {
        let is_new = self.events.input_moment > scope.since;
        match (trigger.kind, &trigger.value) {
            (EventKind::Press | EventKind::Release | EventKind::Click, _) => {
                Ok(is_new && self.is_input(trigger, scope)?)
            }
            (EventKind::Hold, _) => self.is_input(trigger, scope),
            (EventKind::When, Some(condition)) => self.holds(condition, scope),
            (EventKind::Every, Some(interval)) => {
                let (ticks, now) = (self.interval(interval, scope)?, self.tick as f64 + SLACK);
                Ok(is_new && (now / ticks).floor() > ((now - 1.0) / ticks).floor())
            }
            (EventKind::Offscreen, _) => Ok(self.distance_off_screen(scope.me) != Vec2::ZERO),
            (EventKind::Hit | EventKind::Leave, _) => {
                let tag = self.trigger_name(trigger, scope)?;
                self.listen_for(scope.me, tag);
                self.was_delivered(trigger, scope)
            }
            (EventKind::Start, _) => Ok(self.tick == 0),
            _ => self.was_delivered(trigger, scope),
        }
    }

    fn is_input(&mut self, trigger: &Trigger, scope: &Scope<'_>) -> Result<bool, Failure> {
        let action = self.trigger_name(trigger, scope)?.unwrap_or_default();
        Ok(match trigger.kind {
            EventKind::Press => self.any_button(action, Input::pressed),
            EventKind::Release => self.any_button(action, Input::released) && !self.is_held(action),
            EventKind::Hold => self.is_held(action),
            _ => {
                self.any_button(Name::exact("mouse.left"), Input::pressed)
                    && (scope.me == ROOT || self.covers(scope.me, self.mouse_for(scope.me)))
            }
        })
    }

    /// In ticks, and at least one.
    fn interval(&mut self, interval: &Expr, scope: &Scope<'_>) -> Result<f64, Failure> {
        Ok((self.number(interval, Kind::Time, scope)? * self.scene.rate).max(1.0))
    }

    /// The way from the screen to an actor that is wholly off it; zero for one that is not.
    fn distance_off_screen(&self, slot: Slot) -> Vec2 {
        let (bounds, screen) =
            (self.transform(slot).bounds(self.extent(slot)), self.screen_of(self.plane(slot)));
        let gap = |low: f64, high: f64| if low > 0.0 { low } else { high.min(0.0) };
        Vec2::new(
            gap(bounds.min.x - screen.max.x, bounds.max.x - screen.min.x),
            gap(bounds.min.y - screen.max.y, bounds.max.y - screen.min.y),
        )
    }

    /// Starts the handlers whose input, time or condition has come, in tree order.
    ///
    /// Only actors that were running beforehand take part, so that a key which opens a menu is not also
    /// a key for that menu.
    pub(super) fn poll_triggers(&mut self) {
        let scene = self.scene.clone();
        let mut polled = std::mem::take(&mut self.polled);
        polled.clear();
        let actors = &self.actors;
        let is_about = |slot: &&Slot| {
            actors.is(**slot, flag::RUNNING | flag::SWITCHED) && actors.is(**slot, flag::STARTED)
        };
        polled.extend(
            self.watchers.iter().filter(is_about).map(|&slot| (slot, actors.is(slot, flag::RUNNING))),
        );
        for &(slot, was_running) in &polled {
            for (at, handler) in scene.handlers_of(self.actors.definition.get(slot)).enumerate() {
                let takes_part = was_running && self.actors.is(slot, flag::RUNNING);
                self.budget.begin_run();
                let is_due = match (handler.trigger.kind, &handler.trigger.value) {
                    (EventKind::Every, Some(interval)) => {
                        self.count_down(slot, handler, at, interval, takes_part)
                    }
                    _ if takes_part => self.is_due(slot, handler, at),
                    _ => Ok(false),
                };
                match is_due {
                    Ok(true) => self.start_handler(
                        &scene,
                        slot,
                        handler,
                        &Event::to(self.actors.id(slot), handler.trigger.kind),
                    ),
                    Ok(false) => {}
                    Err(failure) => self.report(failure),
                }
            }
        }
        self.polled = polled;
        self.events.end_poll();
    }

    /// Whether `every` is due. It counts the ticks that found its actor running, as motions do, so that the
    /// two keep in step through a pause.
    fn count_down(
        &mut self,
        slot: Slot,
        handler: &Handler,
        at: usize,
        interval: &Expr,
        takes_part: bool,
    ) -> Result<bool, Failure> {
        if self.tick == 0 || self.actors.is(slot, flag::RUNNING) == self.actors.is(slot, flag::SWITCHED) {
            return Ok(false);
        }
        // The memory is one more than the ticks still to wait, so that 0 can mean "not begun".
        let (before, scope) = (self.recall(slot, at), &Scope::of(slot));
        let left = if before == 0.0 { self.interval(interval, scope)? } else { before - 1.0 } - 1.0;
        let (is_due, after) = match left < SLACK {
            true if !takes_part => (false, (1.0 + left).max(SLACK)),
            true if self.is_idle(slot, handler) => {
                (true, 1.0 + left.max(-1.0) + self.interval(interval, scope)?)
            }
            true => (false, 2.0),
            false => (false, 1.0 + left),
        };
        self.remember(slot, at, after);
        Ok(is_due)
    }

    /// `at` is the handler's place among its actor's, and so in the actor's memory.
    fn is_due(&mut self, slot: Slot, handler: &Handler, at: usize) -> Result<bool, Failure> {
        let (trigger, scope) = (&handler.trigger, &Scope::of(slot));
        let before = self.recall(slot, at);
        let (is_due, after) = match (trigger.kind, &trigger.value) {
            (EventKind::Press | EventKind::Release | EventKind::Click, _) => {
                return self.is_input(trigger, scope);
            }
            (EventKind::Hold, _) => return Ok(self.is_idle(slot, handler) && self.is_input(trigger, scope)?),
            (EventKind::When, Some(condition)) => {
                self.events.is_polling = true;
                let holds = self.holds(condition, scope);
                self.events.is_polling = false;
                let holds = holds?;
                (holds && before == 0.0, f64::from(u8::from(holds)))
            }
            // The memory is 0 until it comes on the screen, 1 while it is there, and 2 once it has left.
            (EventKind::Offscreen, _) => {
                let gap = self.distance_off_screen(slot);
                let recedes = gap.dot(self.parent_transform(slot).vector(self.actors.moved.get(slot))) > 0.0;
                match gap == Vec2::ZERO {
                    true => (false, 1.0),
                    false if before == 1.0 || before == 0.0 && recedes => (true, 2.0),
                    false => (false, before),
                }
            }
            _ => return Ok(false),
        };
        if after != before {
            self.remember(slot, at, after);
        }
        Ok(is_due)
    }

    fn is_idle(&self, slot: Slot, handler: &Handler) -> bool {
        self.actors.runs.at(slot).iter().all(|run| run.handler != handler.id)
    }

    fn recall(&self, slot: Slot, at: usize) -> f64 {
        self.actors.memory.at(slot).get(at).copied().unwrap_or(0.0)
    }

    fn remember(&mut self, slot: Slot, at: usize, what: f64) {
        let memory = self.actors.memory.at_mut(slot);
        memory.resize(memory.len().max(at + 1), 0.0);
        memory[at] = what;
    }

    /// Gives an actor's handlers what those for the same events remembered under another scene.
    pub(super) fn carry_memory(&mut self, slot: Slot, memory: &[f64], old: &Scene, was: DefId) {
        let pace = self.scene.rate / old.rate;
        let remembered = |handler: &Handler| match old
            .handlers_of(was)
            .zip(memory)
            .find(|(earlier, _)| earlier.id == handler.id)
        {
            Some((_, &wait)) if handler.trigger.kind == EventKind::Every && wait > 1.0 && pace != 1.0 => {
                1.0 + (wait - 1.0) * pace
            }
            found => found.map_or(0.0, |(_, &same)| same),
        };
        if !memory.is_empty() {
            let handlers = self.scene.handlers_of(self.actors.definition.get(slot));
            *self.actors.memory.at_mut(slot) = handlers.map(remembered).collect();
        }
    }
}
