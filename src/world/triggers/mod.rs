//! The events that nobody raises, and that are looked for once a tick instead: input, timers and conditions.
//!
//! Most of these fire on a change, so each handler of each actor has a [`Memory`] of how things stood in the last
//! tick. That is all the state there is: saving it, or carrying it through a reload, keeps a `when` that holds from
//! firing again and an `every` in its rhythm. A `when` whose inputs stand still is *settled*, and is not looked at:
//! `eval/settled` says how.

mod input_order;
mod memory;

pub use memory::Memory;

use crate::math::Vec2;
use crate::scene::{Handler, Scene};
use crate::script::{ActorId, EventKind, Expr, Failure};
use crate::world::eval::{Pass, Scope, Watcher};
use crate::world::events::Event;
use crate::world::runner::Runner;
use crate::world::stage::{Column, SLACK, Slot, flag};
use input_order::{InputOrder, is_stroke};

/// The flags of an actor that runs and has had its `start`.
const UNDER_WAY: u32 = flag::RUNNING | flag::STARTED;

/// Whether a kind of event is looked for. The others are raised.
fn is_polled(kind: EventKind) -> bool {
    use EventKind::{Every, Hold, Hover, Offscreen, Type, When};
    is_stroke(kind) || matches!(kind, Every | When | Hold | Hover | Type | Offscreen)
}

/// The state of the handlers that are polled.
#[derive(Clone, Default)]
pub struct Triggers {
    /// By slot, in the order of the actor's handlers. The id tells whose it is, since a slot outlives its actor.
    memory: Column<(ActorId, Vec<Memory>)>,
    /// The places among the watchers that were due when this poll began, each with its actor's flags then.
    polled: Vec<(u32, u32)>,
    input_order: InputOrder,
}

impl Triggers {
    /// Starts the handlers whose input, time or condition has come, in tree order. Among themselves, those for
    /// strokes go in the order of the strokes.
    ///
    /// Only actors that were running beforehand take part, so that a key which opens a menu is not also
    /// a key for that menu.
    pub fn poll(&mut self, runner: &mut Runner<'_>) {
        let scene = runner.sim.stage.scene.clone();
        let mut polled = std::mem::take(&mut self.polled);
        polled.clear();
        let (stage, settled) = (&mut runner.sim.stage, &mut runner.variables.settled);
        for place in settled.begin_pass(stage, Pass::Handlers) {
            polled.push((place as u32, stage.actors.flags.get(stage.watchers()[place])));
        }
        let is_ordered = self.input_order.list(runner, &scene, &polled);
        let (mut from, mut listed) = (0, polled.iter().peekable());
        while let Some(place) = runner.variables.settled.next_due(&mut runner.sim.stage, Pass::Handlers, from)
        {
            // Only those that are under way leave the agenda, and they are back on it once they stop. So one that
            // has become due since the poll began was under way then.
            let flags =
                listed.next_if(|&&(own, _)| own as usize == place).map_or(UNDER_WAY, |&(_, flags)| flags);
            // One that has just stopped is visited too, since its `every` still counts this tick.
            if flags & (flag::RUNNING | flag::SWITCHED) != 0 && flags & flag::STARTED != 0 {
                let slot = runner.sim.stage.watchers()[place];
                self.visit(runner, &scene, slot, flags & flag::RUNNING != 0, is_ordered);
            }
            from = place + 1;
        }
        self.polled = polled;
        runner.sim.budget.begin_run();
        runner.sim.events.end_poll();
    }

    /// Looks at one actor's handlers. `is_ordered` says whether those for strokes are left to the [`InputOrder`].
    #[inline]
    fn visit(
        &mut self,
        runner: &mut Runner<'_>,
        scene: &Scene,
        slot: Slot,
        was_running: bool,
        is_ordered: bool,
    ) {
        let (watcher, mut count) = (Watcher::Actor(Pass::Handlers, slot), 0);
        for (at, handler) in scene.handlers_of(runner.sim.stage.actors.definition.get(slot)).enumerate() {
            if !is_polled(handler.trigger.kind) {
                continue;
            }
            count += 1;
            if is_ordered && is_stroke(handler.trigger.kind) {
                self.input_order.start_next(runner, scene, (slot, at));
                continue;
            }
            if runner.variables.settled.has(&mut runner.sim.stage, watcher, at) {
                continue;
            }
            let takes_part = was_running && runner.sim.stage.actors.is(slot, flag::RUNNING);
            runner.sim.budget.begin_run();
            let is_due = match (handler.trigger.kind, &handler.trigger.value) {
                (EventKind::Every, Some(interval)) => {
                    self.count_down(runner, slot, handler, at, interval, takes_part)
                }
                _ if takes_part => self.is_due(runner, slot, handler, at),
                _ => Ok(false),
            };
            match is_due {
                Ok(true) => {
                    let event = Event::to(runner.sim.stage.actors.id(slot), handler.trigger.kind);
                    runner.start_handler(scene, slot, handler, &event);
                }
                Ok(false) => {}
                Err(failure) => runner.sim.effects.report(failure),
            }
        }
        if runner.sim.stage.is_under_way(slot) {
            runner.variables.settled.end_visit(&mut runner.sim.stage, Pass::Handlers, slot, count);
        }
    }

    /// Whether `every` is due. It counts the ticks that found its actor running, as motions do, so that the
    /// two keep in step through a pause.
    fn count_down(
        &mut self,
        runner: &mut Runner<'_>,
        slot: Slot,
        handler: &Handler,
        at: usize,
        interval: &Expr,
        takes_part: bool,
    ) -> Result<bool, Failure> {
        let stage = &runner.sim.stage;
        let ran_at_first = stage.actors.is(slot, flag::RUNNING) != stage.actors.is(slot, flag::SWITCHED);
        if stage.tick == 0 || !ran_at_first {
            return Ok(false);
        }
        let scope = &Scope::of(slot);
        let waited_for = match self.recall(stage, slot, at) {
            Memory::Countdown(count) => count - 1.0,
            _ => runner.evaluator().interval(interval, scope)?,
        };
        let left = waited_for - 1.0;
        let (is_due, count) = if left >= SLACK {
            (false, 1.0 + left)
        } else if !takes_part {
            // It is due, and stays so until the actor runs again.
            (false, (1.0 + left).max(SLACK))
        } else if runner.scripts.is_idle(slot, handler) {
            (true, 1.0 + left.max(-1.0) + runner.evaluator().interval(interval, scope)?)
        } else {
            // Its last run is still under way, so it tries again in the next tick.
            (false, 2.0)
        };
        self.remember(&runner.sim.stage, slot, at, Memory::Countdown(count));
        Ok(is_due)
    }

    /// `at` is the handler's place among its actor's, and so in the actor's memory.
    fn is_due(
        &mut self,
        runner: &mut Runner<'_>,
        slot: Slot,
        handler: &Handler,
        at: usize,
    ) -> Result<bool, Failure> {
        let (trigger, scope) = (&handler.trigger, &Scope::of(slot));
        let before = self.recall(&runner.sim.stage, slot, at);
        let (is_due, after) = match (trigger.kind, &trigger.value) {
            (EventKind::Press | EventKind::Release | EventKind::Click, _) => {
                return runner.evaluator().is_input(trigger, scope);
            }
            (EventKind::Hold, _) => {
                return Ok(
                    runner.scripts.is_idle(slot, handler) && runner.evaluator().is_input(trigger, scope)?
                );
            }
            (EventKind::When, Some(condition)) => {
                runner.sim.events.set_polling(true);
                let (watcher, began) =
                    (Watcher::Actor(Pass::Handlers, slot), runner.sim.budget.begin_charge());
                let holds =
                    runner.evaluator().track(watcher, at, |evaluator| evaluator.holds(condition, scope));
                runner.sim.budget.charge(began, || condition.span);
                runner.sim.events.set_polling(false);
                if holds? { (before != Memory::Holds, Memory::Holds) } else { (false, Memory::Nothing) }
            }
            (EventKind::Type, _) => return Ok(!runner.sim.typed_for(slot).is_empty()),
            (EventKind::Hover, _) if runner.sim.is_hovered(slot) => (before != Memory::Holds, Memory::Holds),
            (EventKind::Hover, _) => (false, Memory::Nothing),
            (EventKind::Offscreen, _) => {
                let stage = &runner.sim.stage;
                let gap = runner.sim.camera.distance_off_screen(stage, slot);
                let recedes =
                    gap.dot(stage.parent_transform(slot).vector(stage.actors.moved.get(slot))) > 0.0;
                if gap == Vec2::ZERO {
                    (false, Memory::OnScreen)
                } else if before == Memory::OnScreen || before == Memory::Nothing && recedes {
                    (true, Memory::OffScreen)
                } else {
                    (false, before)
                }
            }
            _ => return Ok(false),
        };
        if after != before {
            self.remember(&runner.sim.stage, slot, at, after);
        }
        Ok(is_due)
    }
}
