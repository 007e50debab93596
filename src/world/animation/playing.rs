//! Starts clips, and reads and writes the keys of animation.

use super::facing::faced;
use super::{Animation, Playhead};
use crate::diagnostic::did_you_mean;
use crate::scene::{Key, Pose};
use crate::script::{Failure, Value};
use crate::source::Name;
use crate::world::effects::Effects;
use crate::world::events::Events;
use crate::world::stage::{Slot, Stage, flag};

/// The arguments of `play` beside the clip.
#[derive(Clone, Copy, Debug, Default)]
pub struct Play<'a> {
    pub restart: bool,
    pub speed: Option<f64>,
    pub then: Option<&'a str>,
}

impl Animation {
    /// Plays a clip, or stops on the sheet's first picture. One that is under way goes on as it was.
    pub fn play(
        &mut self,
        stage: &mut Stage,
        events: &mut Events,
        effects: &Effects,
        slot: Slot,
        clip: Option<&str>,
        how: Play<'_>,
    ) -> Result<(), Failure> {
        clip.into_iter().chain(how.then).try_for_each(|clip| check_clip(stage, effects, slot, clip))?;
        let (clip, head) = (clip.map(Name::new), self.playheads.get(slot));
        if how.restart || head.clip != clip || head.finished.is_some() {
            self.start_clip(stage, slot, clip, 0, how.speed.unwrap_or(1.0));
        }
        let head = self.playheads.at_mut(slot);
        (head.then, head.speed) = (how.then.map(Name::new), how.speed.unwrap_or(head.speed));
        self.catch_up(stage, events, slot);
        Ok(())
    }

    pub(super) fn start_clip(
        &mut self,
        stage: &mut Stage,
        slot: Slot,
        clip: Option<Name>,
        frame: u32,
        speed: f64,
    ) {
        let old = self.playheads.get(slot);
        if old.has_hidden {
            stage.actors.mark(slot, flag::HIDDEN, false);
        }
        // A clip that follows one which has just finished takes the rest of that tick.
        let fresh = match self.done == Some(stage.tick) {
            true => (old.finished == Some(stage.tick)).then_some(old.into),
            false => Some(self.rest / stage.scene.rate),
        };
        let picture = old.picture.filter(|_| clip.is_none());
        let head = Playhead { clip, picture, speed, fresh, is_unannounced: true, ..Playhead::IDLE };
        self.playheads.set(slot, head);
        stage.actors.pose.set(slot, Pose { frame, ..stage.actors.pose.get(slot) });
        self.link_pose(stage, slot);
    }

    /// Gives `animation` or `frame` a value; `none` is as if no file gave it.
    pub fn set_key(
        &mut self,
        stage: &mut Stage,
        events: &mut Events,
        effects: &Effects,
        slot: Slot,
        key: Key,
        value: &Value,
    ) -> Result<(), Failure> {
        let head = self.playheads.get(slot);
        match (key, value.as_text()) {
            (Key::Animation, clip) if clip.map(Name::new) == head.clip => {
                self.playheads.set(slot, Playhead { is_automatic: false, ..head });
                Ok(())
            }
            (Key::Animation, clip) => {
                // In a file, `frame` says where the clip starts, whichever line comes first.
                let is_start = !stage.actors.is(slot, flag::STARTED);
                let frame = if is_start { stage.actors.first_frame.get(slot) } else { 0 };
                self.start_clip(stage, slot, clip.map(Name::new), frame, 1.0);
                self.catch_up(stage, events, slot);
                clip.map_or(Ok(()), |clip| check_clip(stage, effects, slot, clip))
            }
            (_, Some(name)) => self.show_picture(stage, effects, slot, name),
            _ => {
                self.show_frame(stage, slot, value.as_number());
                Ok(())
            }
        }
    }

    fn show_frame(&mut self, stage: &mut Stage, slot: Slot, number: Option<f64>) {
        let (head, pose) = (self.playheads.get(slot), stage.actors.pose.get(slot));
        let number = number.map(|number| (number + 1e-9).floor());
        let count = stage.costume(slot).map_or(1, |costume| costume.frame_count(pose));
        // Counting back from the first frame comes round to the last.
        let frame = number.map_or(0.0, |it| if it < 0.0 { it.rem_euclid(count.into()) } else { it }) as u32;
        stage.actors.first_frame.set(slot, frame);
        stage.actors.mark(slot, flag::POSED, number.is_some());
        if head.clip.is_some() && !head.is_automatic {
            self.start_clip(stage, slot, head.clip, frame, head.speed);
            self.playheads.at_mut(slot).then = head.then;
        } else {
            self.playheads.set(slot, Playhead::IDLE);
            stage.actors.pose.set(slot, Pose { frame, ..pose });
            self.link_pose(stage, slot);
        }
    }

    fn show_picture(
        &mut self,
        stage: &mut Stage,
        effects: &Effects,
        slot: Slot,
        name: &str,
    ) -> Result<(), Failure> {
        let picture = Name::new(name);
        self.playheads.set(slot, Playhead { picture: Some(picture), ..Playhead::IDLE });
        stage.actors.mark(slot, flag::POSED, true);
        self.link_pose(stage, slot);
        let sheet = stage.costume(slot).and_then(|costume| costume.sheet.as_deref());
        if sheet.is_some_and(|sheet| sheet.cell_named(picture).is_some())
            || is_unsettled(stage, effects, slot)
        {
            return Ok(());
        }
        let help = sheet.and_then(|sheet| did_you_mean(name, sheet.cell_names()));
        let help = help.unwrap_or_else(|| "write a number from 0, or a name from the actor's atlas".into());
        Err(Failure::new(format!("`{}` has no frame `{name}`", stage.path(slot)), help))
    }

    /// Follows a change of look: what the actor has asked for by name is found in its present sheet.
    #[inline]
    pub fn look_changed(&mut self, stage: &mut Stage, slot: Slot) {
        let look = stage.look(slot);
        let (is_attached, is_dressed) = (look.attach.is_some(), look.costume.is_some());
        stage.actors.mark(slot, flag::ATTACHED, is_attached);
        if is_dressed || stage.actors.pose.get(slot).clip != Pose::NO_CLIP {
            self.link_pose(stage, slot);
        }
    }

    fn link_pose(&mut self, stage: &mut Stage, slot: Slot) {
        let (head, mut pose) = (self.playheads.get(slot), stage.actors.pose.get(slot));
        let Some(costume) = stage.look(slot).costume.clone() else {
            return stage.actors.pose.set(slot, Pose { clip: Pose::NO_CLIP, ..pose });
        };
        let sheet = costume.sheet.as_deref();
        let automatic = sheet.and_then(|sheet| Some(sheet.clips[usize::from(sheet.automatic?)].name));
        let resting = stage.look(slot).gait.as_deref().map(|&[resting, _]| resting);
        let usual = resting.or(automatic.filter(|_| !stage.actors.is(slot, flag::POSED)));
        if head.clip.is_none() && head.picture.is_none() && usual.is_some() {
            self.start_clip(stage, slot, usual, stage.actors.first_frame.get(slot), 1.0);
            self.playheads.at_mut(slot).is_automatic = resting.is_none();
            return;
        }
        if head.is_automatic && usual != head.clip {
            return self.start_clip(stage, slot, None, 0, 1.0);
        }
        pose.clip = head.clip.and_then(|clip| sheet?.find(clip)).unwrap_or(Pose::NO_CLIP);
        pose.frame = head.picture.and_then(|name| sheet?.cell_named(name)).unwrap_or(pose.frame);
        self.turns |= costume.facings != 0 || costume.clip(pose).is_some_and(|clip| clip.facings != 0);
        if !stage.actors.is(slot, flag::STARTED) && head.picture.is_none() && head.clip.is_none() {
            // Its sheet may have been smaller, or missing, when `frame` was given.
            pose.frame = stage.actors.first_frame.get(slot);
        }
        pose = faced(stage, slot, &costume, pose);
        if !costume.parts.is_empty() && (head.clip.is_none() || pose.clip != Pose::NO_CLIP) {
            pose.frame %= costume.frame_count(pose);
        }
        stage.actors.pose.set(slot, pose);
    }
}

/// A sheet that is still to be loaded or worked out may yet have the clip.
fn check_clip(stage: &Stage, effects: &Effects, slot: Slot, clip: &str) -> Result<(), Failure> {
    let sheet = stage.costume(slot).and_then(|costume| costume.sheet.as_deref());
    if sheet.is_some_and(|sheet| sheet.find(Name::new(clip)).is_some()) || is_unsettled(stage, effects, slot)
    {
        return Ok(());
    }
    let help = sheet.and_then(|sheet| did_you_mean(clip, sheet.clip_names()));
    let help = help.unwrap_or_else(|| format!("give it a `sheet` with `clip.{clip} = frames(…)`"));
    Err(Failure::new(format!("`{}` has no clip `{clip}`", stage.path(slot)), help))
}

fn is_unsettled(stage: &Stage, effects: &Effects, slot: Slot) -> bool {
    !stage.actors.is(slot, flag::STARTED) || stage.actors.pending.get(slot) != 0 || effects.wants_files()
}
