//! Goes through the lines of one talk until one of them waits.

use super::TalkPlayer;
use crate::script::talk::{Action, Question, Talk, Utterance};
use crate::script::{Expr, Failure, Op, Value};
use crate::world::eval::Scope;
use crate::world::runner::LineOutcome;
use crate::world::talk::{Entrance, Offer, Prompt, Running, Ticket, Waiting};

/// Where a run goes from its line.
enum Next {
    Wait(Waiting),
    Line(usize),
    Talk(Entrance),
    End,
}

impl TalkPlayer<'_> {
    /// Says whether the run has moved on. A line that fails ends it, as a step that fails ends a script.
    pub(super) fn advance(&mut self, ticket: Ticket, mut ticks: f64) -> bool {
        let scene = self.runner.sim.stage.scene.clone();
        let mut has_moved = false;
        self.runner.sim.budget.begin_run();
        while let Some(place) = self.talk().run_place(ticket) {
            self.replace_lost_actor(place);
            let run = &self.runner.sim.talk.runs[place];
            let (line, waiting) = (run.line, run.waiting);
            let talk = scene.code.talks.named(run.entrance.talk).filter(|talk| line < talk.lines.len());
            let next = match talk {
                Some(talk) => self.next(place, talk, ticks).unwrap_or_else(|failure| {
                    self.runner.sim.effects.report(failure.at(talk.lines[line].span));
                    Next::End
                }),
                None => Next::End,
            };
            let run = &mut self.runner.sim.talk.runs[place];
            match next {
                Next::Wait(now) => {
                    run.waiting = now;
                    return has_moved || now != waiting;
                }
                Next::Line(line) => (run.line, run.waiting) = (line, Waiting::Nothing),
                Next::Talk(entrance) => {
                    (run.entrance, run.line, run.waiting) = (entrance, 0, Waiting::Nothing);
                    run.locals
                        .take()
                        .into_iter()
                        .for_each(|locals| self.runner.scripts.close_talk_locals(locals));
                }
                Next::End => self.end(ticket),
            }
            (has_moved, ticks) = (true, 0.0);
        }
        has_moved
    }

    /// What the names in a run's line mean.
    pub(super) fn scope(&mut self, place: usize) -> Scope<'static> {
        let run = &self.runner.sim.talk.runs[place];
        let (slot, other) = (run.actor.slot, run.entrance.other);
        let locals = match run.locals {
            Some(locals) => locals,
            None => {
                let values = run.entrance.values.clone();
                let locals = self.runner.open_talk_locals(values);
                *self.talk().runs[place].locals.insert(locals)
            }
        };
        Scope { locals, other, ..Scope::of(slot) }
    }

    fn next(&mut self, place: usize, talk: &Talk, ticks: f64) -> Result<Next, Failure> {
        let scope = self.scope(place);
        let state = &self.runner.sim.talk;
        let run = &state.runs[place];
        let (ticket, action, after) = (run.ticket, &talk.lines[run.line].action, run.line + 1);
        let has_inner = || state.runs.iter().any(|inner| inner.parent == Some(ticket));
        match (run.waiting, action) {
            (Waiting::Prompt(prompt), _) if state.holds(prompt) => Ok(Next::Wait(run.waiting)),
            (Waiting::InnerTalks, _) if has_inner() => Ok(Next::Wait(run.waiting)),
            (Waiting::Answered(number), Action::Ask(question)) => {
                Ok(Next::Line(question.answers.get(number).map_or(question.after, |answer| answer.line)))
            }
            (Waiting::InnerTalks, Action::Jump(_)) => Ok(Next::End),
            (Waiting::Prompt(_) | Waiting::InnerTalks | Waiting::Answered(_), _) => Ok(Next::Line(after)),
            (Waiting::Steps(_), _) if ticks == 0.0 => Ok(Next::Wait(run.waiting)),
            (Waiting::Steps(frame), _) => {
                // The frame is closed by whoever finds that it has ended, so the run lets go of it meanwhile.
                self.talk().runs[place].waiting = Waiting::Nothing;
                self.steps(place, talk, false, |player| player.runner.resume_line(frame, scope, ticks))
            }
            (Waiting::Nothing, _) => self.begin(place, talk, scope),
        }
    }

    fn begin(&mut self, place: usize, talk: &Talk, scope: Scope<'static>) -> Result<Next, Failure> {
        self.runner.sim.budget.spend(1)?;
        let line = self.talk().runs[place].line;
        Ok(match &talk.lines[line].action {
            Action::Say(_) | Action::Ask(_) => match self.prompt(talk, line, &scope)? {
                Some(prompt) => {
                    let owner = self.talk().runs[place].actor;
                    Next::Wait(Waiting::Prompt(self.talk().add_prompt(Prompt { owner, ..prompt })?))
                }
                None if let Action::Ask(question) = &talk.lines[line].action => Next::Line(question.after),
                None => Next::Line(line + 1),
            },
            &Action::Run(node) => {
                self.steps(place, talk, false, |player| player.runner.begin_line(node, scope))?
            }
            &Action::Jump(node) => {
                let scene = self.runner.sim.stage.scene.clone();
                let is_talk =
                    |script: usize| scene.code.talks.named(scene.code.scripts[script].word.name).is_some();
                let is_jump = matches!(scene.code.node(node).op, Op::Call(script, ..) if is_talk(script));
                self.steps(place, talk, is_jump, |player| player.runner.begin_line(node, scope))?
            }
            Action::Let(expr) => {
                let value = self.runner.evaluator().eval(expr, &scope)?;
                self.runner.evaluator().check_memory(&value)?;
                self.runner.set_talk_values(scope.locals, talk.lines[line].locals.len(), vec![value]);
                Next::Line(line + 1)
            }
            Action::Unless(condition, otherwise) => {
                Next::Line(if self.runner.evaluator().holds(condition, &scope)? {
                    line + 1
                } else {
                    *otherwise
                })
            }
            &Action::Goto(line) => Next::Line(line),
            Action::End => Next::End,
        })
    }

    /// Begins or resumes the steps of a `>` line or a jump. The talks that they begin are inside this one, unless
    /// this `is_jump` to one.
    fn steps(
        &mut self,
        place: usize,
        talk: &Talk,
        is_jump: bool,
        work: impl FnOnce(&mut Self) -> LineOutcome,
    ) -> Result<Next, Failure> {
        let run = &self.runner.sim.talk.runs[place];
        let (ticket, line) = (run.ticket, run.line);
        self.talk().running = Some(Running { ticket, is_jump, target: None });
        let outcome = work(self);
        let target = self.talk().running.take().and_then(|running| running.target);
        self.runner.hand_over_from_line();
        self.outlive_own_steps();
        Ok(match (outcome, &talk.lines[line].action) {
            (LineOutcome::Failed(failure), _) => return Err(failure),
            (LineOutcome::GoesOn(frame), _) => Next::Wait(Waiting::Steps(frame)),
            (LineOutcome::Ended, Action::Jump(_)) => target.map_or(Next::End, Next::Talk),
            (LineOutcome::Ended, _) => Next::Line(line + 1),
            (LineOutcome::Returned, _) => Next::End,
        })
    }

    /// What a line shows. Nothing if it has no choice left to offer.
    pub(super) fn prompt(
        &mut self,
        talk: &Talk,
        line: usize,
        scope: &Scope<'_>,
    ) -> Result<Option<Prompt>, Failure> {
        match &talk.lines[line].action {
            Action::Say(utterance) => {
                let read_as = crate::source::Name(talk.lines[line].key);
                Ok(Some(Prompt { read_as, ..self.said(utterance, scope)? }))
            }
            Action::Ask(question) => self.asked(question, talk, scope),
            _ => Ok(None),
        }
    }

    fn said(&mut self, utterance: &Utterance, scope: &Scope<'_>) -> Result<Prompt, Failure> {
        let mut evaluator = self.runner.evaluator();
        let mut value =
            |expr: Option<&Expr>| expr.map_or(Ok(Value::None), |expr| evaluator.eval(expr, scope));
        let (speaker, mood) = (value(utterance.speaker.as_ref())?, value(utterance.mood.as_ref())?);
        let words = value(Some(&utterance.words))?;
        Ok(evaluator.prompt(scope.owner, &words, &speaker, &mood))
    }

    fn asked(
        &mut self,
        question: &Question,
        talk: &Talk,
        scope: &Scope<'_>,
    ) -> Result<Option<Prompt>, Failure> {
        let mut prompt = Prompt { reveal: 1.0, ..Prompt::default() };
        'answers: for (number, answer) in question.answers.iter().enumerate() {
            let mut evaluator = self.runner.evaluator();
            evaluator.sim.budget.spend(1)?;
            if answer.once.is_some_and(|once| evaluator.sim.talk.taken.contains(&once)) {
                continue;
            }
            for condition in &answer.conditions {
                if !evaluator.holds(condition, scope)? {
                    continue 'answers;
                }
            }
            let words = evaluator.eval(&answer.words, scope)?;
            prompt.offers.push(Offer { words: evaluator.phrase_of(&words), number, once: answer.once });
        }
        // The line that has just been dismissed stays as it was. After a save or a wait it is made again.
        if let Some(Action::Say(utterance)) = question.asked_by.map(|line| &talk.lines[line].action)
            && self.talk().dismissed.is_none()
            && let Ok(line) = self.said(utterance, scope)
        {
            prompt.repeat(&line);
        }
        Ok((!prompt.offers.is_empty()).then_some(prompt))
    }
}
