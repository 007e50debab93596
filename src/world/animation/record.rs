//! How far a clip has come, as plain data for travel and saves.

use serde::{Deserialize, Serialize};

use super::Playhead;
use crate::scene::Pose;
use crate::source::Name;
use crate::world::{Slot, World, flag};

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

impl World {
    /// Whether an actor's clip plays only because its image brings it.
    pub(in crate::world) fn plays_by_itself(&self, slot: Slot) -> bool {
        self.actors.playhead.at(slot).is_automatic
    }

    pub(in crate::world) fn playing(&self, slot: Slot) -> Option<Playing> {
        let clip = self.clip(slot).filter(|_| self.actors.is(slot, flag::STARTED))?;
        let (head, sheet) = (self.actors.playhead.at(slot), self.costume(slot)?.sheet.as_deref()?);
        let then = head.then.and_then(|then| sheet.find(then));
        Some(Playing {
            name: clip.text.to_string(),
            frame: self.actors.pose.get(slot).frame,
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
    pub(in crate::world) fn play_on(&mut self, slot: Slot, playing: &Playing) {
        let head = self.actors.playhead.get(slot);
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
        self.actors.playhead.set(slot, head);
        self.actors.pose.set(slot, Pose { frame: playing.frame, ..self.actors.pose.get(slot) });
        self.look_changed(slot);
    }
}
