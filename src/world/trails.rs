//! Where each actor with a `trail` has just been.
//!
//! A trail is a mark for each tick. It is part of the world, so a rewind or a replay shows the same picture as
//! playing did; but nothing reads it except the view, and no save keeps it.

use std::collections::{BTreeMap, VecDeque};

use super::effects::Effects;
use super::stage::{ROOT, Slot, Stage, flag};
use crate::math::{Affine, limit};
use crate::scene::Key;
use crate::script::{ActorId, Failure};

/// The most ticks in one trail, and in all of them together.
const LONGEST: f64 = 1200.0;
const MOST_MARKS: usize = limit(500_000);

/// An actor that is put further than this share of the stage's shorter side from where it was has jumped.
const JUMP: f64 = 0.25;

#[derive(Clone, Default)]
pub struct Trails(BTreeMap<ActorId, Trail>);

#[derive(Clone, Default)]
pub struct Trail {
    /// From the newest.
    marks: VecDeque<Mark>,
    /// The age at which a mark has faded away.
    ticks: f64,
}

/// Where an actor was at the end of a tick.
#[derive(Clone, Copy)]
pub struct Mark {
    /// From its coordinates to the stage's.
    pub transform: Affine,
    /// Counts the marks that the actor has left.
    pub number: u64,
    /// Whether it did not come by the way from the mark before.
    pub follows_jump: bool,
}

impl Trail {
    /// The marks from the newest, each with how fresh it is, from 1 down to 0.
    pub fn marks(&self) -> impl DoubleEndedIterator<Item = (&Mark, f64)> {
        self.marks.iter().enumerate().map(|(age, mark)| (mark, (1.0 - age as f64 / self.ticks).max(0.0)))
    }

    pub fn ticks(&self) -> f64 {
        self.ticks
    }

    fn add_mark(&mut self, stage: &Stage, slot: Slot) {
        let (transform, size) = (stage.transform(slot), stage.stage_size());
        let last = self.marks.front();
        let leap = last.map(|last| transform.origin - last.transform.origin - stage.motion(slot));
        let follows_jump = leap.is_some_and(|leap| leap.length() > JUMP * size.x.min(size.y));
        self.marks.push_front(Mark {
            transform,
            number: last.map_or(0, |last| last.number + 1),
            follows_jump,
        });
    }
}

impl Trails {
    pub fn of(&self, actor: ActorId) -> Option<&Trail> {
        self.0.get(&actor)
    }

    /// Marks where the actors are at the end of a tick. The trail of one that is paused stays as it is.
    pub fn record(&mut self, stage: &Stage, effects: &mut Effects) {
        if !stage.may_have_trails() {
            return;
        }
        self.0
            .retain(|&actor, _| stage.actors.find(actor).is_some_and(|slot| ticks_of(stage, slot).is_some()));
        let mut total = 0;
        for (slot, ticks) in
            stage.actors.subtree(ROOT).filter_map(|slot| Some((slot, ticks_of(stage, slot)?)))
        {
            let (actor, count) = (stage.actors.id(slot), ticks.min(LONGEST).ceil() as usize + 1);
            let span = stage.definition(slot).word.span;
            if ticks > LONGEST {
                let message = "this `trail` is longer than the limit of 1,200 ticks";
                effects.report(Failure::new(message, "it is a time, as in `trail = 0.3s`").at(span));
            }
            total += count;
            if total > MOST_MARKS {
                let message = "the trails together are longer than the limit of 500,000 ticks";
                let help = "those past it are not drawn; make them shorter, or give them to fewer actors";
                effects.report(Failure::new(message, help).at(span));
                self.0.remove(&actor);
                continue;
            }
            let trail = self.0.entry(actor).or_default();
            trail.ticks = ticks.min(LONGEST);
            if stage.actors.is(slot, flag::RUNNING) {
                trail.marks.truncate(count - 1);
                trail.add_mark(stage, slot);
            }
            // A trail that has been shortened gives its memory back.
            trail.marks.shrink_to(2 * count);
        }
    }

    /// About how many bytes they take.
    pub fn footprint(&self) -> usize {
        self.0.values().map(|trail| 2 * size_of::<Trail>() + trail.marks.capacity() * size_of::<Mark>()).sum()
    }
}

/// How long an actor's trail is, if it is there and has one.
fn ticks_of(stage: &Stage, slot: Slot) -> Option<f64> {
    if stage.look(slot).is_plain() || !stage.is_present(slot) {
        return None;
    }
    Some(stage.shared_keys(slot).get(Key::Trail)?.as_number()? * stage.scene.rate)
        .filter(|&ticks| ticks > 0.0)
}
