//! The named points of a picture, such as a hand, and the actors that are attached to them.

use super::Stage;
use super::actors::{Slot, flag};
use crate::math::{Affine, Vec2};
use crate::scene::Facing;
use crate::source::Name;

/// Facings that are this nearly as good count as equally good.
const TIE: f64 = 1e-6;

/// The one of `facings` that is nearest to a direction. In a tie it keeps the way that it faced, else takes
/// a side: going straight down does not turn a figure that has only left and right.
pub fn nearest_facing(facings: u8, direction: Vec2, before: Facing) -> Facing {
    let Some(direction) = direction.unit() else {
        return if facings & before.bit() != 0 {
            before
        } else {
            nearest_facing(facings, before.vector(), before)
        };
    };
    let known = Facing::all().filter(|facing| facings & facing.bit() != 0);
    let score = |facing: Facing| {
        let way = facing.vector();
        way.dot(direction) + TIE * (2.0 * way.dot(before.vector()).max(0.0) + way.x.abs())
    };
    known.reduce(|best, facing| if score(facing) > score(best) { facing } else { best }).unwrap_or(before)
}

impl Stage {
    /// Where a point is on an actor now, and whether it is mirrored.
    pub fn point(&self, slot: Slot, name: Name) -> Option<(Vec2, bool)> {
        let look = self.look(slot);
        let Some(costume) = &look.costume else {
            let facing = nearest_facing(Facing::CARDINAL, self.actors.direction.get(slot), Facing::RIGHT);
            return look.wardrobe.rig.as_ref()?.point(name, facing);
        };
        let extent = self.extent(slot);
        costume.point(name, self.actors.pose.get(slot), extent.min, extent.size())
    }

    /// Where all of an actor's points and slices are now.
    pub fn points(&self, slot: Slot) -> impl Iterator<Item = Vec2> {
        let look = self.look(slot);
        let sheet = look.costume.as_ref().and_then(|costume| costume.sheet.as_deref());
        let own = look.wardrobe.rig.iter().flat_map(|rig| &rig.points);
        let points =
            own.chain(sheet.into_iter().flat_map(|sheet| &sheet.points)).map(|point| point.word.name);
        let slices =
            sheet.into_iter().flat_map(|sheet| sheet.slices.iter()).map(|slice| Name::new(&slice.name));
        points.chain(slices).filter_map(move |name| Some(self.point(slot, name)?.0))
    }

    /// From the coordinates of an attached actor's `x` and `y` to its parent's. It is mirrored with the picture.
    pub(super) fn mount(&self, slot: Slot) -> Affine {
        let parent = self.actors.parent.get(slot);
        let name = self.look(slot).attach.filter(|_| self.actors.is(slot, flag::ATTACHED));
        let point = name.and_then(|name| self.point(parent, name));
        point.map_or(Affine::IDENTITY, |(place, is_mirrored)| {
            Affine::new(place, 0.0, Vec2::new(if is_mirrored { -1.0 } else { 1.0 }, 1.0))
        })
    }
}
