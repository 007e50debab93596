//! Keeps pinned actors at the edges of the screen.

use super::Layouts;
use crate::math::Affine;
use crate::world::stage::Stage;

impl Layouts {
    /// Puts the same place of each pinned actor's box and of the screen together, and adds its declared `x` and `y`.
    pub(super) fn place_pins(&mut self, stage: &mut Stage) {
        for at in 0..stage.interface_actors().len() {
            let slot = stage.interface_actors()[at];
            let Some(pin) = stage.layout_settings(slot).pin else { continue };
            // A rotation is left out, or an actor that spins would wobble.
            let filled = Affine::scaling(stage.actors.scale.get(slot)).bounds(stage.extent(slot));
            let on_screen = stage.to_parent(slot, stage.stage_size().times(pin));
            let place = on_screen - filled.min - filled.size().times(pin);
            let offset = stage.actors.home.get(slot);
            self.put(stage, slot, place, offset);
        }
    }
}
