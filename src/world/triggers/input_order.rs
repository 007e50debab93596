//! Starts the handlers of `press`, `release` and `click` in the order in which the player acted.
//!
//! Handlers are polled in tree order, and these must keep their places among the `hold`, `every` and `when` round
//! them. So in a tick with several strokes, the runs that are due are listed beforehand and sorted by their strokes.
//! The poll then goes as always, but where it comes to a handler that is due, it starts the next run of that list
//! instead. Strokes that came in tree order therefore give just what a plain poll would.

use super::UNDER_WAY;
use crate::scene::Scene;
use crate::script::EventKind;
use crate::world::eval::Scope;
use crate::world::events::Event;
use crate::world::runner::Runner;
use crate::world::simulation::{MOUSE_LEFT, Turn};
use crate::world::stage::{Slot, flag};

/// An actor, and a handler's place among its own.
type HandlerOf = (Slot, usize);

/// The runs of one poll. The lists are kept so that a tick allocates nothing.
#[derive(Clone, Default)]
pub struct InputOrder {
    /// The handler of each run that is due, in the order of the poll.
    by_tree: Vec<HandlerOf>,
    /// The same runs in the order of their strokes, each with its place in `by_tree`.
    by_stroke: Vec<(Turn, usize)>,
    started: usize,
}

/// Whether a kind of event is a stroke.
pub fn is_stroke(kind: EventKind) -> bool {
    matches!(kind, EventKind::Press | EventKind::Release | EventKind::Click)
}

impl InputOrder {
    /// Lists the runs that are due, if the input has an order to keep. Says whether it has. `polled` has places among
    /// the stage's watchers, each with its actor's flags.
    pub fn list(&mut self, runner: &mut Runner<'_>, scene: &Scene, polled: &[(u32, u32)]) -> bool {
        let input = &runner.sim.input;
        if input.strokes().len() < 2
            && input.strokes().iter().all(|&only| input.place_of(only) == input.mouse())
        {
            return false;
        }
        self.by_tree.clear();
        self.by_stroke.clear();
        self.started = 0;
        for &(place, _) in polled.iter().filter(|&&(_, flags)| flags & UNDER_WAY == UNDER_WAY) {
            let slot = runner.sim.stage.watchers()[place as usize];
            let handlers = scene.handlers_of(runner.sim.stage.actors.definition.get(slot)).enumerate();
            for (at, handler) in handlers.filter(|(_, handler)| is_stroke(handler.trigger.kind)) {
                runner.sim.budget.begin_run();
                let action = match runner.evaluator().trigger_name(&handler.trigger, &Scope::of(slot)) {
                    Ok(action) => action.unwrap_or(MOUSE_LEFT),
                    Err(failure) => {
                        runner.sim.effects.report(failure);
                        continue;
                    }
                };
                let add = |turn| {
                    self.by_stroke.push((turn, self.by_tree.len()));
                    self.by_tree.push((slot, at));
                };
                match handler.trigger.kind {
                    EventKind::Release => runner.sim.release(action).into_iter().for_each(add),
                    _ => runner.sim.presses(action).for_each(add),
                }
            }
        }
        self.by_stroke.sort_unstable_by_key(|&(turn, place)| (turn.number, place));
        true
    }

    /// The poll has come to a handler: starts as many runs as are due for that one.
    pub fn start_next(&mut self, runner: &mut Runner<'_>, scene: &Scene, reached: HandlerOf) {
        while self.by_tree.get(self.started) == Some(&reached) {
            let (turn, place) = self.by_stroke[self.started];
            self.started += 1;
            start(runner, scene, self.by_tree[place], turn);
        }
    }
}

/// Starts one run, unless an earlier one has stopped its actor or moved it from under the click. Its commands
/// see the mouse where it was at the stroke.
fn start(runner: &mut Runner<'_>, scene: &Scene, (slot, at): HandlerOf, turn: Turn) {
    let actors = &runner.sim.stage.actors;
    let Some(handler) = scene.handlers_of(actors.definition.get(slot)).nth(at) else { return };
    let is_missed = handler.trigger.kind == EventKind::Click && !runner.sim.is_under(slot, turn.mouse);
    if is_missed || !actors.is(slot, flag::RUNNING) || !runner.sim.hears(slot) {
        return;
    }
    let (event, input) = (Event::to(actors.id(slot), handler.trigger.kind), runner.sim.input);
    runner.sim.input = input.with_mouse(turn.mouse);
    runner.start_handler(scene, slot, handler, &event);
    runner.sim.input = input;
}
