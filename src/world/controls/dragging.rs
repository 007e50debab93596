//! Moves a draggable with the pointer, and tells it what it was let go on.

use super::{Controls, Operator};
use crate::math::{Rect, Vec2};
use crate::script::EventKind;
use crate::source::Name;
use crate::world::eval::Scope;
use crate::world::events::Event;
use crate::world::layout::Layouts;
use crate::world::runner::Runner;
use crate::world::simulation::Simulation;
use crate::world::stage::{ROOT, Slot, flag};

impl Operator<'_> {
    pub(super) fn is_draggable(&self, slot: Slot) -> bool {
        self.sim().stage.interface(slot).is_some_and(|settings| settings.is_draggable)
    }

    pub(super) fn drag(&mut self, slot: Slot, mouse: Vec2, grip: Vec2) {
        let place = self.sim().stage.to_parent(slot, self.sim().point_for(slot, mouse) + grip);
        if place.is_finite() {
            self.evaluator.sim.stage.put_at(slot, place);
        }
    }
}

impl Controls {
    /// Starts the `drop` handlers of what has been let go in this tick. One in a layout then goes back to its cell.
    pub fn deliver_drops(&mut self, runner: &mut Runner<'_>, layouts: &mut Layouts) {
        for (id, mouse) in std::mem::take(&mut self.drops) {
            let Some(slot) = runner.sim.stage.actors.find(id) else { continue };
            if runner.sim.stage.actors.is(slot, flag::RUNNING) {
                deliver_drop(runner, slot, mouse);
            }
            layouts.return_to_cell(&mut runner.sim.stage, slot);
        }
    }
}

/// There is one `other` for all of an actor's handlers: what one of their tags names, if there is such a thing there.
fn deliver_drop(runner: &mut Runner<'_>, slot: Slot, mouse: Vec2) {
    let scene = runner.sim.stage.scene.clone();
    let mut handlers = Vec::new();
    for handler in scene.handlers_of(runner.sim.stage.actors.definition.get(slot)) {
        if handler.trigger.kind == EventKind::Drop {
            runner.sim.budget.begin_run();
            match runner.evaluator().trigger_name(&handler.trigger, &Scope::of(slot)) {
                Ok(tag) => handlers.push((handler, tag)),
                Err(failure) => runner.sim.effects.report(failure),
            }
        }
    }
    let (sim, stage) = (&*runner.sim, &runner.sim.stage);
    let is_named =
        |other: Slot| handlers.iter().any(|(_, tag)| tag.is_some_and(|tag| stage.has_tag(other, tag)));
    let target = under_pointer(sim, slot, mouse, is_named)
        .or_else(|| most_covered(sim, slot, is_named))
        .or_else(|| under_pointer(sim, slot, mouse, |other| stage.is_shown(other)));
    let fits =
        |tag: Option<Name>| tag.is_none_or(|tag| target.is_some_and(|other| stage.has_tag(other, tag)));
    handlers.retain(|&(_, tag)| fits(tag));

    let other = target.map(|other| stage.actors.id(other));
    let event = Event { other, ..Event::to(stage.actors.id(slot), EventKind::Drop) };
    // A condition such as `until(drop(pile))` looks the event up by its tag.
    let tags_of =
        |other: Slot| stage.definition(other).name_tags.iter().chain(stage.shared_keys(other).tags.iter());
    let tags: Vec<Name> = target.into_iter().flat_map(tags_of).copied().chain([Name::default()]).collect();
    tags.into_iter().for_each(|name| runner.sim.events.note(Event { name, ..event }));
    for (handler, _) in handlers {
        runner.start_handler(&scene, slot, handler, &event);
    }
}

/// The actors that a dragged one can be let go on. They may be invisible.
fn targets(sim: &Simulation, dragged: Slot) -> impl Iterator<Item = Slot> {
    let stage = &sim.stage;
    stage
        .actors
        .subtree(ROOT)
        .skip(1)
        .filter(move |&other| stage.is_present(other) && !stage.is_within(other, dragged))
}

fn under_pointer(
    sim: &Simulation,
    dragged: Slot,
    mouse: Vec2,
    is_wanted: impl Fn(Slot) -> bool,
) -> Option<Slot> {
    let under = targets(sim, dragged)
        .filter(|&other| is_wanted(other) && sim.shows_at(other, mouse) && sim.hears(other));
    sim.interface.frontmost(&sim.stage, under)
}

/// The actor that the dragged one covers most of, where the pointer is on none.
fn most_covered(sim: &Simulation, dragged: Slot, is_wanted: impl Fn(Slot) -> bool) -> Option<Slot> {
    let box_of = |slot: Slot| Some(sim.on_screen(slot, sim.stage.hitbox(slot)?.rect));
    let own = box_of(dragged)?;
    let shared = |other: Slot| {
        let Rect { min, max } = box_of(other)?;
        let min = Vec2::new(min.x.max(own.min.x), min.y.max(own.min.y));
        let both = Rect { min, max: Vec2::new(max.x.min(own.max.x), max.y.min(own.max.y)) };
        let is_real = both.size().x > 0.0 && both.size().y > 0.0 && sim.shows_at(other, both.centre());
        is_real.then(|| (other, both.size().x * both.size().y))
    };
    let covered =
        targets(sim, dragged).filter(|&other| is_wanted(other) && sim.hears(other)).filter_map(shared);
    covered.max_by(|(_, one), (_, other)| one.total_cmp(other)).map(|(other, _)| other)
}
