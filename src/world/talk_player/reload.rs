//! Carries the talks under way over to an edited scene. Each stays at its line, which changes in place.

use super::{LinePlace, TalkPlayer, waits};
use crate::scene::Scene;
use crate::script::Value;
use crate::script::talk::{Action, Talk};
use crate::world::talk::{Prompt, Ticket, Waiting};

impl TalkPlayer<'_> {
    /// Comes when the actors and their scripts have been merged.
    pub fn merge(&mut self, old: &Scene) {
        let new = self.runner.sim.stage.scene.clone();
        self.runner.sim.talk.layout = None;
        // Those that have yet to begin, which a script that started again may just have asked for, have no place.
        let begun = self.talk().runs.iter().filter(|run| run.locals.is_some());
        let tickets: Vec<Ticket> = begun.map(|run| run.ticket).collect();
        for &ticket in &tickets {
            let Some(place) = self.talk().run_place(ticket) else { continue };
            let run = &self.runner.sim.talk.runs[place];
            let was = old.code.talks.named(run.entrance.talk).map(|talk| (talk, run.line));
            match was.and_then(|(talk, line)| Some((talk, LinePlace::of(old, talk, line).find(&new)?))) {
                Some((was, (talk, line))) => self.move_run(place, (old, was), talk, line),
                None => self.end(ticket),
            }
        }
        // An edit to the script that began a talk does not cut the talk off.
        let super::Runner { sim, scripts, .. } = &mut self.runner;
        for run in sim.talk.runs.iter_mut().filter(|run| tickets.contains(&run.ticket)) {
            run.is_detached |= !run.callers.iter().any(|caller| waits(scripts, caller, run.ticket));
        }
    }

    fn move_run(&mut self, place: usize, (old, was): (&Scene, &Talk), talk: &Talk, line: usize) {
        let new = self.runner.sim.stage.scene.clone();
        let run = &mut self.runner.sim.talk.runs[place];
        let (before, now) = (&was.lines[run.line], &talk.lines[line]);
        (run.entrance.talk, run.line) = (talk.word.name, line);
        let (ticket, waiting) = (run.ticket, run.waiting);
        if let Some(locals) = run.locals.filter(|_| before.locals != now.locals) {
            let values = self.runner.talk_values(locals, before.locals.len());
            let value_of = |name| values.get(before.locals.iter().rposition(|own| own == name)?).cloned();
            let moved = now.locals.iter().map(|name| value_of(name).unwrap_or(Value::None)).collect();
            self.runner.set_talk_values(locals, 0, moved);
        }
        let is_same = before.key == now.key && before.locals == now.locals;
        match waiting {
            Waiting::Steps(frame) => {
                if is_same
                    && self.runner.scripts.relink_line(frame, &|node| old.code.node_in(&new.code, node))
                {
                    return;
                }
                self.stop_waiting(place);
                if self.talk().runs.iter().any(|inner| inner.parent == Some(ticket)) {
                    self.talk().runs[place].waiting = Waiting::InnerTalks;
                }
            }
            Waiting::Prompt(prompt) => {
                let is_unchanged = is_same
                    && matches!(now.action, Action::Say(_))
                    && has_same_mood(old, &new, &before.action, &now.action);
                if !is_unchanged {
                    self.change_in_place(place, prompt, talk);
                }
            }
            Waiting::Answered(_) if !is_same => self.stop_waiting(place),
            Waiting::Answered(_) | Waiting::Nothing | Waiting::InnerTalks => {}
        }
    }

    /// Makes a run's prompt again, and leaves it as far revealed as it was.
    fn change_in_place(&mut self, place: usize, ticket: Ticket, talk: &Talk) {
        self.replace_lost_actor(place);
        let (line, scope) = (self.talk().runs[place].line, self.scope(place));
        self.runner.sim.budget.begin_run();
        let made = self.prompt(talk, line, &scope);
        let shown = self.talk().prompts.iter_mut().find(|prompt| prompt.ticket == ticket);
        match (shown, made) {
            (Some(shown), Ok(Some(mut made))) => {
                if made.is_bare_question() && shown.is_repeated {
                    made.repeat(shown);
                }
                let selected = shown.selected.min(made.offers.len().saturating_sub(1));
                let reveal = shown.reveal.max(made.reveal);
                *shown = Prompt { ticket, owner: shown.owner, age: shown.age, reveal, selected, ..made };
            }
            // The line begins anew, and so reports its own failure or goes on to the next.
            _ => self.stop_waiting(place),
        }
    }
}

/// A line that is made again draws its random numbers again, so one that has not changed is left alone.
fn has_same_mood(old: &Scene, new: &Scene, before: &Action, now: &Action) -> bool {
    let mood = |scene: &Scene, action: &Action| match action {
        Action::Say(utterance) => {
            utterance.mood.as_ref().map(|mood| scene.sources.text(mood.span).to_owned())
        }
        _ => None,
    };
    mood(old, before) == mood(new, now)
}
