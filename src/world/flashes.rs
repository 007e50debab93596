//! The flashes that are fading.
//!
//! A flash fades by itself, and not under its step. So an actor whose script is cut short is not left white.

use std::collections::BTreeMap;

use crate::math::{Color, Ease};
use crate::script::ActorId;
use crate::world::stage::{Slot, Stage, flag};

#[derive(Clone, Default)]
pub struct Flashes(BTreeMap<ActorId, Flash>);

#[derive(Clone)]
struct Flash {
    color: Color,
    ease: Ease,
    seconds: f64,
    age: f64,
}

impl Flashes {
    /// Begins a flash, in place of any that the actor has.
    pub fn begin(&mut self, stage: &mut Stage, slot: Slot, color: Color, seconds: f64, ease: Ease) {
        if seconds > 0.0 {
            self.0.insert(stage.actors.id(slot), Flash { color, ease, seconds, age: 0.0 });
            stage.actors.mark(slot, flag::FLASHING, true);
        }
    }

    /// Lets a tick pass.
    pub fn fade(&mut self, stage: &mut Stage) {
        self.0.retain(|&id, flash| {
            flash.age += 1.0 / stage.scene.rate;
            let Some(slot) = stage.actors.find(id) else { return false };
            let goes_on = flash.age < flash.seconds - 1e-9;
            stage.actors.mark(slot, flag::FLASHING, goes_on);
            goes_on
        });
    }

    /// The colour that covers an actor now, as far as it is opaque.
    pub fn color(&self, actor: ActorId) -> Option<Color> {
        let flash = self.0.get(&actor)?;
        Some(flash.color.faded((1.0 - flash.ease.apply(flash.age / flash.seconds)).clamp(0.0, 1.0)))
    }

    /// About how many bytes it holds.
    pub fn footprint(&self) -> usize {
        self.0.len() * size_of::<(ActorId, Flash)>()
    }
}
