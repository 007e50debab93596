//! Lets time pass for the clips under way.

use super::{Animation, Playhead};
use crate::math::Vec2;
use crate::scene::{End, Pose, Run};
use crate::script::EventKind;
use crate::source::Name;
use crate::world::events::{Event, Events};
use crate::world::stage::{Slot, Stage, flag};

/// A frame that is due within this many seconds is due now: sums of ticks are not exact.
const SLACK: f64 = 1e-9;
/// The most frames that one actor passes in a tick. Whole rounds beyond the first are skipped before that.
const MOST_FRAMES: usize = 4096;

/// The name of the event `frame(clip, n)`.
pub fn frame_event(clip: Name, frame: u32) -> Name {
    clip.child(Name(frame.into()))
}

impl Animation {
    /// Lets a tick pass for every clip.
    pub fn animate(&mut self, stage: &mut Stage, events: &mut Events) {
        self.done = Some(stage.tick);

        let tick = 1.0 / stage.scene.rate;
        for slot in 0..self.playheads.written().len() as Slot {
            if self.playheads.at(slot).clip.is_none() || !stage.actors.is(slot, flag::RUNNING) {
                continue;
            }
            if let Some(&gait) = stage.look(slot).gait.as_deref() {
                self.follow_gait(stage, slot, gait);
            }
            let seconds = self.playheads.at_mut(slot).fresh.take().unwrap_or(tick);
            self.run_clock(stage, events, slot, seconds);
        }
    }

    /// Gives a clip that has started after this tick's animation what is due to it.
    pub(super) fn catch_up(&mut self, stage: &mut Stage, events: &mut Events, slot: Slot) {
        if self.done == Some(stage.tick)
            && stage.actors.is(slot, flag::RUNNING)
            && self.playheads.at(slot).clip.is_some()
        {
            let seconds = self.playheads.at_mut(slot).fresh.take().unwrap_or(0.0);
            self.run_clock(stage, events, slot, seconds);
        }
    }

    /// A gait changes only its own two clips, so that `play` can interrupt it.
    fn follow_gait(&mut self, stage: &mut Stage, slot: Slot, gait: [Name; 2]) {
        let [resting, moving] = gait;
        let wanted = if stage.actors.moved.get(slot) == Vec2::ZERO { resting } else { moving };
        if self.playheads.at(slot).clip.is_some_and(|clip| clip != wanted && gait.contains(&clip)) {
            self.start_clip(stage, slot, Some(wanted), 0, 1.0);
            // The movement has taken this tick already.
            self.playheads.at_mut(slot).fresh = None;
        }
    }

    #[inline]
    fn run_clock(&mut self, stage: &mut Stage, events: &mut Events, slot: Slot, seconds: f64) {
        let (pose, actors) = (stage.actors.pose.get(slot), &stage.actors);
        let run = actors.shared_keys.at(slot).as_ref().and_then(|keys| keys.look.costume.as_ref()?.run(pose));
        let Some(&delay) = run.and_then(|run| run.delays.get(pose.frame as usize)) else { return };
        let speed = actors.animation_speed.get(slot);
        let head = self.playheads.at_mut(slot);
        if head.finished.is_none() {
            head.into += (seconds * speed * head.speed).min(1e9);
            if head.into + SLACK >= delay || head.is_unannounced {
                self.turn_frames(stage, events, slot, pose, speed);
            }
        }
    }

    fn turn_frames(
        &mut self,
        stage: &mut Stage,
        events: &mut Events,
        slot: Slot,
        mut pose: Pose,
        speed: f64,
    ) {
        let Some(costume) = stage.look(slot).costume.clone() else { return };
        let (Some(run), mut head) = (costume.run(pose), self.playheads.get(slot)) else { return };
        let clip = head.clip.unwrap_or_default();
        if std::mem::take(&mut head.is_unannounced) {
            announce(stage, events, slot, EventKind::Frame, frame_event(clip, pose.frame));
        }
        for _ in 0..MOST_FRAMES {
            let delay = run.delays[pose.frame as usize];
            if head.into + SLACK < delay {
                break;
            }
            head.into -= delay;
            let (next, is_round_over) = head.after(pose.frame, run);
            if is_round_over {
                announce(stage, events, slot, EventKind::Finish, clip);
            }
            let Some(next) = next.filter(|_| !is_round_over || head.then.is_none()) else {
                head.into = (head.into / (speed * head.speed)).clamp(0.0, 1.0 / stage.scene.rate);
                if !head.into.is_finite() {
                    head.into = 0.0;
                }
                head.finished = Some(stage.tick);
                break;
            };
            if is_round_over && run.passes.is_none() && head.into > delay {
                let round = round_time(run);
                if head.into > 64.0 * round {
                    head.into %= round;
                }
            }
            pose.frame = next;
            announce(stage, events, slot, EventKind::Frame, frame_event(clip, next));
        }
        stage.actors.pose.set(slot, pose);
        self.playheads.set(slot, head);
        match (head.finished, head.then) {
            (Some(_), Some(_)) => {
                self.start_clip(stage, slot, head.then, 0, 1.0);
                self.catch_up(stage, events, slot);
            }
            (Some(_), None) if run.end == End::Hide && !stage.actors.is(slot, flag::HIDDEN) => {
                stage.actors.mark(slot, flag::HIDDEN, true);
                self.playheads.at_mut(slot).has_hidden = true;
            }
            _ => {}
        }
    }
}

#[inline]
fn announce(stage: &Stage, events: &mut Events, slot: Slot, kind: EventKind, name: Name) {
    if stage.scene.hears_clips && events.is_below_limit() {
        events.raise(Event { name, ..Event::to(stage.actors.id(slot), kind) });
    }
}

/// The seconds from a clip's first frame to its first frame again.
fn round_time(run: &Run) -> f64 {
    let inner = run.delays.get(1..run.delays.len() - 1).filter(|_| run.end == End::PingPong);
    run.delays.iter().chain(inner.unwrap_or_default()).sum()
}

impl Playhead {
    /// The frame that comes next, unless the clip has finished, and whether a round ends here.
    fn after(&mut self, frame: u32, run: &Run) -> (Option<u32>, bool) {
        let last = run.cells.len() as u32 - 1;
        let turns_back = run.end == End::PingPong && last > 0;
        self.is_backward &= turns_back;
        let end = if self.is_backward { 0 } else { last };
        if frame == end {
            self.passes = self.passes.saturating_add(1);
            if matches!(run.end, End::Hold | End::Hide) || run.passes.is_some_and(|most| self.passes >= most)
            {
                return (None, true);
            }
            if !turns_back {
                return (Some(0), run.passes.is_none());
            }
            self.is_backward = !self.is_backward;
        }
        let next = if self.is_backward { frame - 1 } else { frame + 1 };
        (Some(next), next == 0 && run.passes.is_none())
    }
}
