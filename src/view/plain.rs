//! The fast path for crowds. A plain actor is only moved, as all its ancestors are, and shows one unscaled
//! picture or one shape.
//!
//! This path must give the same pixels as the general one in `actor.rs`, and it knows far fewer keys. So it goes by
//! an allow-list: it takes an actor only if every key of its look is marked `Plain` in the key table
//! (`Look::is_plain`). A new key is not marked, and so sends its actors down the general path until someone has
//! taught this file about it.

use super::{Inherited, Painter};
use crate::math::Affine;
use crate::world::{Slot, flag};

impl Painter<'_> {
    /// Draws an actor and its descendants if it is plain, and says whether it has. Its parent must be only moved.
    #[inline(always)]
    pub(super) fn plain(&mut self, slot: Slot, outer: &Inherited) -> bool {
        let (world, actors) = (self.world, &self.world.actors);
        let has_children = actors.first_child.differs(slot);
        if actors.is(slot, flag::INACTIVE | flag::HIDDEN | flag::INTERFACE | flag::FLASHING)
            || !world.is_only_moved(slot)
            || has_children && self.must_sort(slot)
        {
            return false;
        }
        // The axes are constants here, which spares most of the arithmetic.
        let mut origin = outer.transform.origin + actors.position.get(slot);
        if self.snapping.may_shift(slot, has_children) {
            origin += self.own_shift(slot, &Affine::translation(origin));
        }
        let transform = Affine::translation(origin);
        let own = if actors.tint.differs(slot) || actors.opacity.differs(slot) {
            outer.handed_to(actors, slot, transform)
        } else {
            Inherited { transform, ..*outer }
        };
        let look = world.look(slot);
        let is_drawn = match look.shape {
            None => look.has_picture() && !world.is_sized(slot) && self.draw_instance(slot, look, &own),
            Some(shape) if !look.has_picture() && look.is_plain() => {
                self.shape_of(slot, shape, world.extent(slot), world.color(slot), look, &own);
                true
            }
            Some(_) => false,
        };
        if is_drawn && has_children && own.opacity != 0.0 {
            self.siblings(actors.children(slot), &own);
        }
        is_drawn
    }
}
