//! How much memory a copy of a world takes.

use std::sync::Arc;

use crate::script::Value;
use crate::world::World;
use crate::world::runner::Locals;

/// Each of these is rounded up, to cover what the allocator adds.
const PER_WORLD: usize = 32 << 10;
/// Every column, and its place in the lists of actors.
const PER_SLOT: usize = 560;
/// A frame of a script, and the state of its step.
const PER_FRAME: usize = 160;
const PER_LOOK: usize = 1024;

impl World {
    /// An estimate from above, in bytes, as if it shared nothing with other copies but its scene and assets.
    pub fn footprint(&self) -> usize {
        let looks = self.actors.shared_keys.written();
        let pointer = |look: &Option<Arc<_>>| look.as_ref().map(Arc::as_ptr);
        let own_looks = looks.windows(2).filter(|pair| pointer(&pair[0]) != pointer(&pair[1])).count();
        PER_WORLD
            + self.actors.flags.written().len() * PER_SLOT
            + own_looks * PER_LOOK
            + self.scripts.frames.len() * PER_FRAME
            + self.scripts.locals.len() * 2 * size_of::<Locals>()
            + (2 * self.weight + self.count_held()) * size_of::<Value>()
    }
}
