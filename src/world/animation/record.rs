//! How far a clip has come, as plain data for scene changes and saves.

use serde::{Deserialize, Serialize};

use super::{Animation, Playhead};
use crate::scene::Pose;
use crate::source::Name;
use crate::world::stage::{Slot, Stage, flag};

/// A [`Playhead`] with the author's names.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Playing {
    name: String,
    frame: u32,
    /// Since the frame came up.
    seconds: f64,
    speed: f64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    then: Option<String>,
    #[serde(default)]
    passes: u32,
    #[serde(default)]
    backward: bool,
    #[serde(default)]
    finished: bool,
    #[serde(default)]
    hid: bool,
}

impl Animation {
    /// Whether an actor's clip plays only because its image brings it.
    pub fn plays_by_itself(&self, slot: Slot) -> bool {
        self.playheads.at(slot).is_automatic
    }

    pub fn playing(&self, stage: &Stage, slot: Slot) -> Option<Playing> {
        let clip = stage.clip(slot).filter(|_| stage.actors.is(slot, flag::STARTED))?;
        let (head, sheet) = (self.playheads.at(slot), stage.costume(slot)?.sheet.as_deref()?);
        let then = head.then.and_then(|then| sheet.find(then));
        Some(Playing {
            name: clip.text.to_string(),
            frame: stage.actors.pose.get(slot).frame,
            seconds: head.into,
            speed: head.speed,
            then: then.map(|then| sheet.clips[usize::from(then)].text.to_string()),
            passes: head.passes,
            backward: head.is_backward,
            finished: head.finished.is_some(),
            hid: head.has_hidden,
        })
    }

    /// Takes a clip up where it was, if the actor still has it on. Its events do not come a second time.
    pub fn play_on(&mut self, stage: &mut Stage, slot: Slot, playing: &Playing) {
        let head = self.playheads.get(slot);
        if head.clip != Some(Name::new(&playing.name)) {
            return;
        }
        let head = Playhead {
            then: playing.then.as_deref().map(Name::new),
            into: playing.seconds.clamp(0.0, 1e9),
            speed: playing.speed.max(0.0),
            passes: playing.passes,
            is_backward: playing.backward,
            is_unannounced: false,
            // No tick of this world has finished it.
            finished: playing.finished.then_some(u64::MAX),
            has_hidden: playing.hid,
            ..head
        };
        self.playheads.set(slot, head);
        stage.actors.pose.set(slot, Pose { frame: playing.frame, ..stage.actors.pose.get(slot) });
        self.look_changed(stage, slot);
    }
}
