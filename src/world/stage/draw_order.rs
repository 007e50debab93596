//! Which of two actors is drawn in front. The view sorts by the same rules.

use smallvec::SmallVec;

use super::Stage;
use super::actors::Slot;

impl Stage {
    /// What a parent that sorts by `y` goes by: the bottom of a child's box.
    #[inline]
    pub fn feet(&self, child: Slot) -> f64 {
        if self.level(child).is_some() {
            // The ground is under everyone's feet.
            return f64::NEG_INFINITY;
        }
        self.local_transform(child).bounds(self.extent(child)).max.y
    }

    /// Whether an actor is drawn behind one that comes earlier in tree order.
    ///
    /// Each actor is drawn with all its descendants, so only the two branches under their nearest shared ancestor
    /// need be compared.
    pub fn is_behind(&self, later: Slot, earlier: Slot) -> bool {
        let [mut own, mut other] =
            [later, earlier].map(|slot| self.actors.lineage(slot).collect::<SmallVec<[Slot; 8]>>());
        while !own.is_empty() && own.last() == other.last() {
            own.pop();
            other.pop();
        }
        let Some(&own) = own.last() else { return false };
        let depth = self.actors.depth.get(own);
        let Some(&other) = other.last() else {
            // The earlier one is an ancestor.
            return depth > 0.0;
        };
        if depth != self.actors.depth.get(other) {
            return depth > self.actors.depth.get(other);
        }
        self.look(self.actors.parent.get(own)).sorts_by_y && self.feet(own) < self.feet(other)
    }
}
