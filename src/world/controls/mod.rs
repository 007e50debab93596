//! Lets the player work an interface: the focus, the widgets, scrolling and dragging.
//!
//! It takes part in a tick twice. [`Controls::read_input`] comes first, before any script, and so acts on the interface
//! as the player saw it: a widget that a handler shows in this tick cannot get this tick's click. It runs no script,
//! and its events wait with all others. [`Controls::settle`] comes last, and makes all that follows from the actors
//! true again: who hears, where things are, what has the focus, and what the bound widgets show.

mod dragging;
mod field;
mod focus;
mod keys;
mod navigation;
mod pointer;
mod scrolling;
mod values;

use crate::math::Vec2;
use crate::script::{ActorId, EventKind};
use crate::world::eval::Evaluator;
use crate::world::events::Event;
use crate::world::layout::Layouts;
use crate::world::runner::Runner;
use crate::world::simulation::Simulation;
use crate::world::stage::Slot;

/// What working an interface remembers from tick to tick, beside what `Interface` shows to others.
#[derive(Clone, Default)]
pub struct Controls {
    focus: focus::FocusMemory,
    /// The direction that is held, and for how many ticks it has been.
    repeat: Option<(usize, u32)>,
    /// What the left button has been doing since it went down.
    gesture: Option<pointer::Gesture>,
    /// A list that glides on after a swipe, and its speed in pixels a second.
    glide: Option<(ActorId, Vec2)>,
    /// What has been let go in this tick, and where the mouse was.
    drops: Vec<(ActorId, Vec2)>,
}

/// What the controls borrow.
struct Operator<'a> {
    own: &'a mut Controls,
    layouts: &'a mut Layouts,
    evaluator: Evaluator<'a>,
}

impl Controls {
    /// Acts on this tick's input.
    pub fn read_input(&mut self, evaluator: Evaluator<'_>, layouts: &mut Layouts) {
        let mut operator = Operator::new(self, layouts, evaluator);
        operator.evaluator.sim.stage.reorder();
        operator.read_pointer();
        operator.read_wheel();
        operator.glide();
        operator.read_typing();
        operator.read_keys();
    }

    /// Brings the interface up to date with its actors.
    pub fn settle(&mut self, runner: &mut Runner<'_>, layouts: &mut Layouts) {
        let mut operator = Operator::new(self, layouts, runner.evaluator());
        operator.settle_focus();
        // Rows that wake may change their sizes, and so bring further rows into view.
        for _ in 0..3 {
            let mut operator = Operator::new(self, layouts, runner.evaluator());
            operator.read_binds();
            operator.layouts.update(operator.evaluator.sim);
            operator.settle_scrolling();
            let woken = layouts.wake_rows(&mut runner.sim.stage);
            if woken.is_empty() {
                break;
            }
            woken.into_iter().for_each(|row| update_woken(runner, row));
        }
        layouts.update(runner.sim);
        Operator::new(self, layouts, runner.evaluator()).settle_field();
    }
}

/// Evaluates the keys in braces and the lists of a row that has slept.
fn update_woken(runner: &mut Runner<'_>, row: Slot) {
    let (scene, mut next) = (runner.sim.stage.scene.clone(), Some(row));
    while let Some(slot) = next {
        runner.evaluator().update_live_of(&scene, slot, |_| true);
        runner.spawner().follow_lists(slot);
        next = runner.sim.stage.actors.after(slot, row);
    }
    runner.sim.stage.reorder();
}

impl<'a> Operator<'a> {
    fn new<'e: 'a>(own: &'a mut Controls, layouts: &'a mut Layouts, evaluator: Evaluator<'e>) -> Self {
        Self { own, layouts, evaluator }
    }

    fn sim(&self) -> &Simulation {
        self.evaluator.sim
    }

    fn find(&self, id: Option<ActorId>) -> Option<Slot> {
        self.sim().stage.actors.find(id?)
    }

    fn id(&self, slot: Slot) -> ActorId {
        self.sim().stage.actors.id(slot)
    }

    fn can_use(&self, slot: Slot) -> bool {
        self.sim().interface.can_use(&self.sim().stage, slot)
    }

    fn can_focus(&self, slot: Slot) -> bool {
        self.sim().interface.can_focus(&self.sim().stage, slot)
    }

    fn raise(&mut self, slot: Slot, kind: EventKind) {
        let event = Event::to(self.id(slot), kind);
        self.evaluator.sim.events.raise(event);
    }
}
