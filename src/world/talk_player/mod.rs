//! Plays talks: gives each its turn, goes through its lines, and lets those who wait for it go on.
//!
//! It acts twice in a tick. At the start it hears the player and gives a talk's steps their time, so the next line
//! shows in the tick of the press. Near the end it begins the talks that scripts have asked for meanwhile, and puts
//! the box up or away. Neither asks whether an actor runs, which is why a talk goes on while its actor is paused.

mod lines;
mod own_box;
mod place;
mod reload;

use std::borrow::Cow;

pub use place::LinePlace;

use crate::world::runner::{AN_INSTANT, Runner, Scripts};
use crate::world::stage::{ROOT, flag};
use crate::world::talk::{Caller, Talk, Ticket, Waiting};

/// The most rounds in one go of talks that end and begin one another. The rest wait for the next.
const MOST_ROUNDS: usize = 256;

/// What playing talks borrows.
pub struct TalkPlayer<'a> {
    runner: Runner<'a>,
}

impl<'a> TalkPlayer<'a> {
    pub fn new(runner: Runner<'a>) -> Self {
        Self { runner }
    }

    fn talk(&mut self) -> &mut Talk {
        &mut self.runner.sim.talk
    }

    /// The start of a tick.
    pub fn hear_and_play(&mut self) {
        if self.talk().is_idle() {
            return;
        }
        self.runner.sim.hear_talk();
        self.play(1.0);
    }

    /// The end of a tick, or of a reload.
    pub fn conclude(&mut self) {
        if !self.talk().is_idle() {
            let (chosen, shown) =
                (self.talk().chosen.take(), self.talk().shown().map(|prompt| prompt.ticket));
            if let Some((_, offer)) = chosen.filter(|&(ticket, _)| Some(ticket) == shown) {
                self.runner.sim.dismiss_prompt(offer);
            }
            self.play(0.0);
            self.talk().dismissed = None;
        }
        self.show_box();
    }

    /// Gives each talk that has its turn so many ticks, and goes on until nobody's waiting has ended.
    fn play(&mut self, mut ticks: f64) {
        for _ in 0..MOST_ROUNDS {
            self.drop_abandoned();
            let talk = &self.runner.sim.talk;
            let due = (0..talk.runs.len()).filter(|&place| talk.has_turn(place));
            let due: Vec<Ticket> = due.map(|place| talk.runs[place].ticket).collect();
            // The innermost comes first, so that a talk finds the one that it waits for ended.
            let mut has_changed = false;
            for &ticket in due.iter().rev() {
                has_changed |= self.advance(ticket, ticks);
            }
            for (ticket, caller) in std::mem::take(&mut self.talk().woken) {
                has_changed = true;
                match (caller.within, self.runner.sim.stage.actors.find(caller.owner)) {
                    _ if !waits(self.runner.scripts, &caller, ticket) => {}
                    (Some(outer), _) => _ = self.advance(outer, AN_INSTANT),
                    (None, Some(slot)) => self.runner.wake(slot, caller.frame),
                    (None, None) => {}
                }
            }
            let talk = &self.runner.sim.talk;
            let is_new = |place: usize| talk.runs[place].locals.is_none() && talk.has_turn(place);
            if !has_changed && !(0..talk.runs.len()).any(is_new) {
                return self.drop_abandoned();
            }
            ticks = 0.0;
        }
    }

    /// Ends what nobody waits for any more: its step has been dropped, as by `until`, `run` or `destroy`.
    fn drop_abandoned(&mut self) {
        let Runner { sim, scripts, .. } = &mut self.runner;
        sim.talk
            .prompts
            .retain(|prompt| prompt.caller.is_none_or(|caller| waits(scripts, &caller, prompt.ticket)));
        let mut abandoned = Vec::new();
        for run in &mut sim.talk.runs {
            run.callers.retain(|caller| waits(scripts, caller, run.ticket));
            if run.callers.is_empty() && !run.is_detached {
                abandoned.push(run.ticket);
            }
        }
        abandoned.into_iter().for_each(|ticket| self.end(ticket));
    }

    /// Ends a run and the talks inside it.
    fn end(&mut self, ticket: Ticket) {
        let Some(place) = self.talk().run_place(ticket) else { return };
        self.stop_waiting(place);
        let run = self.talk().runs.remove(place);
        run.locals.into_iter().for_each(|locals| self.runner.scripts.close_talk_locals(locals));
        self.talk().woken.extend(run.callers.iter().map(|&caller| (ticket, caller)));
        while let Some(inner) =
            self.talk().runs.iter().find(|run| run.parent == Some(ticket)).map(|run| run.ticket)
        {
            self.end(inner);
        }
    }

    /// Takes a run's prompt away, or ends its steps.
    fn stop_waiting(&mut self, place: usize) {
        match std::mem::replace(&mut self.talk().runs[place].waiting, Waiting::Nothing) {
            Waiting::Prompt(ticket) => self.talk().prompts.retain(|prompt| prompt.ticket != ticket),
            Waiting::Steps(frame) => self.runner.scripts.close_line(frame),
            Waiting::Nothing | Waiting::Answered(_) | Waiting::InnerTalks => {}
        }
    }

    /// A talk's own steps may do away with its actor or with the script that began it, and the talk then goes on.
    /// So this comes right after them.
    fn outlive_own_steps(&mut self) {
        let Runner { sim, scripts, .. } = &mut self.runner;
        let (actors, is_leaving) = (&sim.stage.actors, sim.effects.has_asked_to_go());
        let is_going = |id| {
            actors.find(id).is_none_or(|slot| actors.lineage(slot).any(|it| actors.is(it, flag::DOOMED)))
        };
        for run in sim.talk.runs.iter_mut().filter(|run| run.locals.is_some()) {
            let is_left = |caller: &Caller| {
                is_going(caller.owner) || caller.within.is_none() && !waits(scripts, caller, run.ticket)
            };
            run.is_detached |= is_going(run.actor) || run.callers.iter().all(is_left);
            run.is_leaving |= is_leaving;
        }
    }

    /// Hands a run whose actor is gone to the stage. The steps that it had under way are over.
    fn replace_lost_actor(&mut self, place: usize) {
        let actors = &self.runner.sim.stage.actors;
        let (stage, run) = (actors.id(ROOT), &self.runner.sim.talk.runs[place]);
        if actors.find(run.actor).is_some() {
            return;
        }
        if let Waiting::Steps(_) = run.waiting {
            self.stop_waiting(place);
            self.talk().runs[place].waiting = Waiting::InnerTalks;
        }
        self.talk().runs[place].actor = stage;
    }
}

/// The scripts without the frames of talks' lines, which belong to no actor and so must not go to the next scene.
pub fn without_lines<'s>(scripts: &'s Scripts, talk: &Talk) -> Cow<'s, Scripts> {
    let mut scripts = Cow::Borrowed(scripts);
    for run in &talk.runs {
        if let Waiting::Steps(frame) = run.waiting {
            scripts.to_mut().close_line(frame);
        }
        run.locals.into_iter().for_each(|locals| scripts.to_mut().close_talk_locals(locals));
    }
    scripts
}

/// Whether a step is still there.
fn waits(scripts: &Scripts, caller: &Caller, ticket: Ticket) -> bool {
    *scripts.locals().kept(caller.frame) == ticket.as_value()
}
