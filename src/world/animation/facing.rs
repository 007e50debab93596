//! The way that a picture faces, and where its points are.

use crate::math::{Affine, Vec2};
use crate::scene::{Costume, Facing, Pose};
use crate::source::Name;
use crate::world::{Slot, World, flag};

/// Facings that are this nearly as good count as equally good.
const TIE: f64 = 1e-6;

/// The one of `facings` that is nearest to a direction. In a tie it keeps the way that it faced, else takes
/// a side: going straight down does not turn a figure that has only left and right.
fn nearest(facings: u8, direction: Vec2, before: Facing) -> Facing {
    let Some(direction) = direction.unit() else {
        return if facings & before.bit() != 0 { before } else { nearest(facings, before.vector(), before) };
    };
    let known = Facing::all().filter(|facing| facings & facing.bit() != 0);
    let score = |facing: Facing| {
        let way = facing.vector();
        way.dot(direction) + TIE * (2.0 * way.dot(before.vector()).max(0.0) + way.x.abs())
    };
    known.reduce(|best, facing| if score(facing) > score(best) { facing } else { best }).unwrap_or(before)
}

impl World {
    /// Lets each picture face where its actor heads.
    pub(in crate::world) fn face_directions(&mut self) {
        if !self.animation.turns {
            return;
        }
        for slot in 0..self.actors.direction.written().len() as Slot {
            if let Some(costume) =
                self.actors.shared_keys.at(slot).as_ref().and_then(|keys| keys.look.costume.as_deref())
            {
                let pose = self.faced(slot, costume, self.actors.pose.get(slot));
                self.actors.pose.set(slot, pose);
            }
        }
    }

    /// A pose turned to the actor's direction. Its `rotation` turns the picture, and so is not its facing too.
    #[inline]
    pub(super) fn faced(&self, slot: Slot, costume: &Costume, pose: Pose) -> Pose {
        let facings =
            costume.clip(pose).map(|clip| clip.facings).filter(|&own| own != 0).unwrap_or(costume.facings);
        let direction = self.actors.direction.get(slot);
        let way = pose.facing.vector();
        // Nothing is nearer than a facing that is less than a sixteenth of a turn away.
        let along = way.dot(direction);
        let stays = facings & pose.facing.bit() != 0
            && along > 0.0
            && along * along > 0.86 * direction.dot(direction);
        if facings == 0 || stays {
            return pose;
        }
        let turned = Pose { facing: nearest(facings, direction, pose.facing), ..pose };
        costume
            .run(turned)
            .map_or(turned, |run| Pose { frame: pose.frame % run.cells.len() as u32, ..turned })
    }

    /// Where a point is on an actor now, and whether it is mirrored.
    fn point(&self, slot: Slot, name: Name) -> Option<(Vec2, bool)> {
        let look = self.look(slot);
        let Some(costume) = &look.costume else {
            let facing = nearest(Facing::CARDINAL, self.actors.direction.get(slot), Facing::RIGHT);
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
    pub fn mount(&self, slot: Slot) -> Affine {
        let parent = self.actors.parent.get(slot);
        let name = self.look(slot).attach.filter(|_| self.actors.is(slot, flag::ATTACHED));
        let point = name.and_then(|name| self.point(parent, name));
        point.map_or(Affine::IDENTITY, |(place, is_mirrored)| {
            Affine::new(place, 0.0, Vec2::new(if is_mirrored { -1.0 } else { 1.0 }, 1.0))
        })
    }
}
