//! The parts that act on actors without running any script, and the keys that reach into them.
//!
//! A key is not always a plain field: setting `animation` starts a clip, `camera` moves the camera, and `image` asks
//! for a file. [`Simulation::key`] and [`Simulation::set_key`] are the one place that knows which part each key belongs
//! to. The parts are public fields so that a caller can borrow several at once; each keeps its own state private.

mod actions;
mod keys;
mod options;
mod outfit;
mod pointer;
mod rebinding;
mod talk;
mod texts;

use std::sync::Arc;

pub use actions::{MOUSE_LEFT, Turn};
pub use rebinding::Rebinding;

use crate::scene::Scene;
use crate::world::animation::Animation;
use crate::world::budget::Budget;
use crate::world::camera::Camera;
use crate::world::effects::Effects;
use crate::world::events::Events;
use crate::world::flashes::Flashes;
use crate::world::input::{Freeze, Input, Typing};
use crate::world::interface::Interface;
use crate::world::kept::Kept;
use crate::world::maps::Maps;
use crate::world::physics::Physics;
use crate::world::saves::SaveSlots;
use crate::world::stage::{Slot, Stage};
use crate::world::talk::Talk;
use crate::world::translation::Translation;

/// All that expressions and steps can read and change, but for vars that belong to no actor.
#[derive(Clone)]
pub struct Simulation {
    pub stage: Stage,
    pub input: Input,
    pub typing: Typing,
    pub rebinding: Rebinding,
    pub freeze: Freeze,
    pub budget: Budget,
    pub effects: Effects,
    pub kept: Kept,
    pub saves: SaveSlots,
    pub events: Events,
    pub maps: Maps,
    pub camera: Camera,
    pub flashes: Flashes,
    pub animation: Animation,
    pub physics: Physics,
    pub interface: Interface,
    pub translation: Translation,
    pub talk: Talk,
}

impl Simulation {
    pub fn new(scene: Arc<Scene>, seed: u64) -> Self {
        Self {
            stage: Stage::new(scene, seed),
            input: Input::default(),
            typing: Typing::default(),
            rebinding: Rebinding::default(),
            freeze: Freeze::default(),
            budget: Budget::default(),
            effects: Effects::default(),
            kept: Kept::default(),
            saves: SaveSlots::default(),
            events: Events::default(),
            maps: Maps::default(),
            camera: Camera::default(),
            flashes: Flashes::default(),
            animation: Animation::default(),
            physics: Physics::default(),
            interface: Interface::default(),
            translation: Translation::default(),
            talk: Talk::default(),
        }
    }

    pub fn begin_tick(&mut self, input: &Input) {
        self.interface.settle_listener(&self.input);
        let heard = self.typing.begin_tick(input, &self.input);
        self.input = self.rebinding.begin_tick(heard, &self.input, &mut self.kept, &self.stage.scene);
        if let Some(is_on) = input.fullscreen() {
            self.note_fullscreen(is_on);
        }
        self.interface.begin_tick(&self.input);
        self.stage.begin_tick();
        self.budget.begin_tick();
        self.events.begin_tick();
        self.translation.begin_tick();
    }

    /// Frees the slot of an actor that is out of the tree and has no scripts.
    pub fn free_slot(&mut self, slot: Slot) {
        self.animation.forget(slot);
        self.stage.release(slot);
    }
}
