//! Lets time pass for the clips under way.

use super::Playhead;
use crate::math::Vec2;
use crate::scene::{End, Pose, Run};
use crate::script::EventKind;
use crate::source::Name;
use crate::world::events::Event;
use crate::world::{Slot, World, flag};

/// A frame that is due within this many seconds is due now: sums of ticks are not exact.
const SLACK: f64 = 1e-9;
/// The most frames that one actor passes in a tick. Whole rounds beyond the first are skipped before that.
const MOST_FRAMES: usize = 4096;

/// The name of the event `frame(clip, n)`.
pub fn frame_event(clip: Name, frame: u32) -> Name {
    clip.child(Name(frame.into()))
}

impl World {
    /// The last phase of a tick.
    pub(in crate::world) fn animate(&mut self) {
        self.animation.done = Some(self.tick);
        self.rest_maps();
        let tick = 1.0 / self.scene.rate;
        for slot in 0..self.actors.playhead.written().len() as Slot {
            if self.actors.playhead.at(slot).clip.is_none() || !self.actors.is(slot, flag::RUNNING) {
                continue;
            }
            if let Some(gait) = self.look(slot).gait {
                self.follow_gait(slot, gait);
            }
            let seconds = self.actors.playhead.at_mut(slot).fresh.take().unwrap_or(tick);
            self.run_clock(slot, seconds);
        }
    }

    /// Gives a clip that has started after this tick's animation what is due to it.
    pub(super) fn catch_up(&mut self, slot: Slot) {
        if self.animation.done == Some(self.tick)
            && self.actors.is(slot, flag::RUNNING)
            && self.actors.playhead.at(slot).clip.is_some()
        {
            let seconds = self.actors.playhead.at_mut(slot).fresh.take().unwrap_or(0.0);
            self.run_clock(slot, seconds);
        }
    }

    /// A gait changes only its own two clips, so that `play` can interrupt it.
    fn follow_gait(&mut self, slot: Slot, gait: [Name; 2]) {
        let wanted = gait[usize::from(self.actors.moved.get(slot) != Vec2::ZERO)];
        if self.actors.playhead.at(slot).clip.is_some_and(|clip| clip != wanted && gait.contains(&clip)) {
            self.start_clip(slot, Some(wanted), 0, 1.0);
            // The movement has taken this tick already.
            self.actors.playhead.at_mut(slot).fresh = None;
        }
    }

    #[inline]
    fn run_clock(&mut self, slot: Slot, seconds: f64) {
        let (pose, actors) = (self.actors.pose.get(slot), &mut self.actors);
        let run = actors.shared_keys.at(slot).as_ref().and_then(|keys| keys.look.costume.as_ref()?.run(pose));
        let Some(&delay) = run.and_then(|run| run.delays.get(pose.frame as usize)) else { return };
        let speed = actors.animation_speed.get(slot);
        let head = actors.playhead.at_mut(slot);
        if head.finished.is_none() {
            head.into += (seconds * speed * head.speed).min(1e9);
            if head.into + SLACK >= delay || head.is_unannounced {
                self.turn_frames(slot, pose, speed);
            }
        }
    }

    fn turn_frames(&mut self, slot: Slot, mut pose: Pose, speed: f64) {
        let Some(costume) = self.look(slot).costume.clone() else { return };
        let (Some(run), mut head) = (costume.run(pose), self.actors.playhead.get(slot)) else { return };
        let clip = head.clip.unwrap_or_default();
        if std::mem::take(&mut head.is_unannounced) {
            self.announce(slot, EventKind::Frame, frame_event(clip, pose.frame));
        }
        for _ in 0..MOST_FRAMES {
            let delay = run.delays[pose.frame as usize];
            if head.into + SLACK < delay {
                break;
            }
            head.into -= delay;
            let (next, is_round_over) = head.after(pose.frame, run);
            if is_round_over {
                self.announce(slot, EventKind::Finish, clip);
            }
            let Some(next) = next.filter(|_| !is_round_over || head.then.is_none()) else {
                head.into = (head.into / (speed * head.speed)).clamp(0.0, 1.0 / self.scene.rate);
                head.into = if head.into.is_finite() { head.into } else { 0.0 };
                head.finished = Some(self.tick);
                break;
            };
            if is_round_over && run.passes.is_none() && head.into > delay {
                let round = round_time(run);
                head.into = if head.into > 64.0 * round { head.into % round } else { head.into };
            }
            pose.frame = next;
            self.announce(slot, EventKind::Frame, frame_event(clip, next));
        }
        self.actors.pose.set(slot, pose);
        self.actors.playhead.set(slot, head);
        match (head.finished, head.then) {
            (Some(_), Some(_)) => {
                self.start_clip(slot, head.then, 0, 1.0);
                self.catch_up(slot);
            }
            (Some(_), None) if run.end == End::Hide && !self.actors.is(slot, flag::HIDDEN) => {
                self.actors.mark(slot, flag::HIDDEN, true);
                self.actors.playhead.at_mut(slot).has_hidden = true;
            }
            _ => {}
        }
    }

    #[inline]
    fn announce(&mut self, slot: Slot, kind: EventKind, name: Name) {
        if self.scene.hears_clips && self.events.has_room() {
            self.raise(Event { name, ..Event::to(self.actors.id(slot), kind) });
        }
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
        if frame == if self.is_backward { 0 } else { last } {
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
