//! Finds the picture that goes with a speaker and a mood.

use crate::math::Rect;
use crate::scene::Pose;
use crate::script::{ActorId, Spellings};
use crate::source::Name;
use crate::world::stage::{ROOT, Slot, Stage, flag};

/// The child that stands in for its parent in the box.
const PORTRAIT: Spellings = Spellings("portrait 頭像 头像");

/// An actor that the box draws, with its children, wherever it is and even if it is inactive.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Portrait {
    pub actor: ActorId,
    /// The first frame of the mood's clip, if it has one.
    pub pose: Option<Pose>,
}

impl Portrait {
    /// The speaker's child that is named after the mood, else its child `portrait`, else the speaker itself. With a
    /// speaker that is no actor, such as the player's typed name, the mood may name one.
    pub fn find(stage: &Stage, from: Slot, speaker: Option<Slot>, mood: Option<&str>) -> Option<Self> {
        let mood = mood.map(Name::new);
        let speaker = speaker.or_else(|| stage.named(from, mood?)).filter(|&slot| slot != ROOT)?;
        let child = |parent: Slot, name: Name| stage.child_named(parent, name).flatten();
        let face = PORTRAIT.all().find_map(|name| child(speaker, Name::new(name))).unwrap_or(speaker);
        let slot = mood.and_then(|mood| child(face, mood).or_else(|| child(speaker, mood))).unwrap_or(face);
        let pose = mood.and_then(|mood| pose_of(stage, slot, mood));
        extent(stage, slot).map(|_| Self { actor: stage.actors.id(slot), pose })
    }

    /// The box round it and its visible children, in its own coordinates.
    pub fn extent(&self, stage: &Stage) -> Option<Rect> {
        extent(stage, stage.actors.find(self.actor)?)
    }
}

fn pose_of(stage: &Stage, slot: Slot, clip: Name) -> Option<Pose> {
    let (costume, pose) = (stage.costume(slot)?, stage.actors.pose.get(slot));
    Some(Pose { frame: 0, clip: costume.sheet.as_ref()?.find(clip)?, ..pose })
}

fn extent(stage: &Stage, slot: Slot) -> Option<Rect> {
    let own = Some(stage.extent(slot)).filter(|extent| extent.size().x > 0.0 && extent.size().y > 0.0);
    let shown =
        stage.actors.children(slot).filter(|&child| !stage.actors.is(child, flag::INACTIVE | flag::HIDDEN));
    let of_children =
        shown.filter_map(|child| Some(stage.local_transform(child).bounds(extent(stage, child)?)));
    own.into_iter().chain(of_children).reduce(|whole, part| whole.union(&part))
}
