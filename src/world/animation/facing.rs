//! Turns pictures to face where their actors head.

use super::Animation;
use crate::scene::{Costume, Pose};
use crate::world::stage::{Slot, Stage, nearest_facing};

impl Animation {
    /// Lets each picture face where its actor heads.
    pub fn face_directions(&self, stage: &mut Stage) {
        if !self.turns {
            return;
        }
        for slot in 0..stage.actors.direction.written().len() as Slot {
            if let Some(costume) =
                stage.actors.shared_keys.at(slot).as_ref().and_then(|keys| keys.look.costume.as_deref())
            {
                let pose = faced(stage, slot, costume, stage.actors.pose.get(slot));
                stage.actors.pose.set(slot, pose);
            }
        }
    }
}

/// A pose turned to the actor's direction. Its `rotation` turns the picture, and so is not its facing too.
#[inline]
pub(super) fn faced(stage: &Stage, slot: Slot, costume: &Costume, pose: Pose) -> Pose {
    let facings =
        costume.clip(pose).map(|clip| clip.facings).filter(|&own| own != 0).unwrap_or(costume.facings);
    let direction = stage.actors.direction.get(slot);
    let way = pose.facing.vector();
    // Nothing is nearer than a facing that is less than a sixteenth of a turn away.
    let along = way.dot(direction);
    let stays =
        facings & pose.facing.bit() != 0 && along > 0.0 && along * along > 0.86 * direction.dot(direction);
    if facings == 0 || stays {
        return pose;
    }
    let turned = Pose { facing: nearest_facing(facings, direction, pose.facing), ..pose };
    costume.run(turned).map_or(turned, |run| Pose { frame: pose.frame % run.cells.len() as u32, ..turned })
}
