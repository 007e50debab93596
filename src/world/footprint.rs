//! How much memory a copy of a world takes.

use std::sync::Arc;

use super::World;
use crate::script::Value;

/// Each of these is rounded up, to cover what the allocator adds.
const PER_WORLD: usize = 32 << 10;
/// Every column, and its place in the lists of actors.
const PER_SLOT: usize = 560;
/// A frame of a script, and the state of its step.
const PER_FRAME: usize = 160;
/// What layout keeps of an actor, and a list of its item.
const PER_SLOT_IN_INTERFACE: usize = 320;
const PER_SHARED_KEYS: usize = 1024;

impl World {
    /// An estimate from above, in bytes, as if it shared nothing with other copies but its scene and assets.
    pub fn footprint(&self) -> usize {
        let declared_keys = self.actors.shared_keys.written();
        let pointer = |look: &Option<Arc<_>>| look.as_ref().map(Arc::as_ptr);
        let own_keys = declared_keys.windows(2).filter(|pair| pointer(&pair[0]) != pointer(&pair[1])).count();
        let has_interface = self.uses_interface() || self.scene.interface.has_lists;
        let per_slot = PER_SLOT + if has_interface { PER_SLOT_IN_INTERFACE } else { 0 };
        PER_WORLD
            + self.sim.physics.rigid_footprint()
            + self.sim.maps.footprint()
            + self.trails.footprint()
            + self.transition.previous.as_ref().map_or(0, |previous| previous.footprint())
            + self.actors.flags.written().len() * per_slot
            + self.sim.flashes.footprint()
            + own_keys * PER_SHARED_KEYS
            + self.scripts.frame_capacity() * PER_FRAME
            + 2 * self.scripts.locals().bytes()
            + (2 * self.weight() + self.variables.count_held(&self.sim.stage, self.scripts.locals()))
                * size_of::<Value>()
    }
}
