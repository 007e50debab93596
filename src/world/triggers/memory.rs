//! What handlers remember from tick to tick.

use super::Triggers;
use crate::scene::{DefId, Handler, Scene};
use crate::source::Name;
use crate::world::stage::{Part, Slot, Stage};

/// What one handler of one actor remembers.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Memory {
    /// An `every` that has not begun, a `when` that does not hold, or an actor that has not been on the screen.
    #[default]
    Nothing,
    /// For `every`: one more than the ticks still to wait.
    Countdown(f64),
    /// The condition of `when` holds, or the pointer is over the actor of a `hover`.
    Holds,
    /// For `offscreen`: the actor is on the screen.
    OnScreen,
    /// For `offscreen`: the actor has left, and the handler has been started.
    OffScreen,
}

impl Triggers {
    pub(super) fn recall(&self, stage: &Stage, slot: Slot, at: usize) -> Memory {
        self.memory_of(stage, slot).get(at).copied().unwrap_or_default()
    }

    pub(super) fn remember(&mut self, stage: &Stage, slot: Slot, at: usize, what: Memory) {
        let (owner, memory) = self.memory.at_mut(slot);
        if *owner != stage.actors.id(slot) {
            *owner = stage.actors.id(slot);
            memory.clear();
        }
        memory.resize(memory.len().max(at + 1), Memory::Nothing);
        memory[at] = what;
    }

    /// Gives an actor's handlers what those for the same events remembered under another scene.
    pub fn carry_memory(
        &mut self,
        stage: &mut Stage,
        slot: Slot,
        memory: &[Memory],
        old: &Scene,
        was: DefId,
    ) {
        if memory.is_empty() {
            return;
        }
        stage.actors.alarms(Part::Switches).ring(slot);
        let pace = stage.scene.rate / old.rate;
        let remembered = |handler: &Handler| match old
            .handlers_of(was)
            .zip(memory)
            .find(|(earlier, _)| earlier.id == handler.id)
        {
            Some((_, &Memory::Countdown(wait))) if wait > 1.0 && pace != 1.0 => {
                Memory::Countdown(1.0 + (wait - 1.0) * pace)
            }
            Some((_, &same)) => same,
            None => Memory::Nothing,
        };
        let handlers = stage.scene.handlers_of(stage.actors.definition.get(slot));
        *self.memory.at_mut(slot) = (stage.actors.id(slot), handlers.map(remembered).collect());
    }

    /// What an actor's handlers remember, in their order. It may be shorter than the list of handlers.
    pub fn memory_of(&self, stage: &Stage, slot: Slot) -> &[Memory] {
        let (owner, memory) = self.memory.at(slot);
        if *owner == stage.actors.id(slot) { memory } else { &[] }
    }

    /// The ids of an actor's `when` handlers whose conditions hold.
    pub fn holding(&self, stage: &Stage, slot: Slot) -> Vec<Name> {
        let handlers =
            stage.scene.handlers_of(stage.actors.definition.get(slot)).zip(self.memory_of(stage, slot));
        handlers.filter(|(_, memory)| **memory == Memory::Holds).map(|(handler, _)| handler.id).collect()
    }

    /// Says, by their ids, which of an actor's `when` handlers have fired already. The others remember nothing.
    pub fn set_holding(&mut self, stage: &mut Stage, slot: Slot, holds: impl Fn(Name) -> bool) {
        stage.actors.alarms(Part::Switches).ring(slot);
        let handlers = stage.scene.handlers_of(stage.actors.definition.get(slot));
        let memory = handlers.map(|handler| if holds(handler.id) { Memory::Holds } else { Memory::Nothing });
        *self.memory.at_mut(slot) = (stage.actors.id(slot), memory.collect());
    }
}
