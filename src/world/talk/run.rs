//! A talk that is under way, or that waits for its turn.

use super::{Caller, Talk, Ticket, too_many};
use crate::script::{ActorId, Failure, MOST_NESTING, Value};
use crate::source::Name;

/// What a talk is begun or jumped to with.
#[derive(Clone, Debug, PartialEq)]
pub struct Entrance {
    pub talk: Name,
    /// Those of its parameters and, once it goes on from a save, of its `let`s.
    pub values: Vec<Value>,
    pub other: Option<ActorId>,
}

/// What a run waits for at its line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Waiting {
    /// Nothing: the line has yet to begin.
    Nothing,
    Prompt(Ticket),
    /// The player has taken the choice with this number.
    Answered(usize),
    /// The line's steps, under this frame.
    Steps(u32),
    /// The talks that the line has begun. Its frames were lost in a save or an edit.
    InnerTalks,
}

#[derive(Clone, Debug)]
pub struct TalkRun {
    pub ticket: Ticket,
    /// The talk whose `>` line has begun this one.
    pub parent: Option<Ticket>,
    /// The actor that runs its steps.
    pub actor: ActorId,
    /// The talk that it began as, whatever it has jumped to since.
    pub began_as: Name,
    pub callers: Vec<Caller>,
    /// Whether it goes on though no step waits for it, as after a `load`.
    pub is_detached: bool,
    /// Whether its own steps have asked for another scene, which it then goes on in.
    pub is_leaving: bool,
    pub entrance: Entrance,
    /// Its place among the scripts' locals, once it has its turn.
    pub locals: Option<u32>,
    pub line: usize,
    pub waiting: Waiting,
}

impl TalkRun {
    pub fn new(ticket: Ticket, actor: ActorId, entrance: Entrance) -> Self {
        Self {
            ticket,
            parent: None,
            actor,
            began_as: entrance.talk,
            callers: Vec::new(),
            is_detached: false,
            is_leaving: false,
            entrance,
            locals: None,
            line: 0,
            waiting: Waiting::Nothing,
        }
    }
}

impl Talk {
    /// Begins a talk, or has it wait for those before it.
    ///
    /// An actor that begins the talk which it has under way already only waits for that one. So a handler that
    /// fires again, or an `on start` after a `load`, does not say everything twice.
    pub fn begin(&mut self, actor: ActorId, entrance: Entrance, caller: Caller) -> Result<Ticket, Failure> {
        if let Some(running) = self.running.as_mut().filter(|running| running.is_jump) {
            running.target = Some(entrance);
            return Ok(self.new_ticket());
        }
        let is_same = |run: &&mut TalkRun| {
            let has_same_values =
                run.is_detached || run.entrance.talk != entrance.talk || run.entrance == entrance;
            (run.parent, run.actor, run.began_as) == (None, actor, entrance.talk) && has_same_values
        };
        if let Some(run) = self.runs.iter_mut().find(is_same).filter(|_| caller.within.is_none()) {
            run.callers.push(caller);
            return Ok(run.ticket);
        }
        if self.runs.len() >= Self::MOST_WAITING {
            return Err(too_many("talks that wait for their turn"));
        }
        let above = |&ticket: &Ticket| self.runs[self.run_place(ticket)?].parent;
        if std::iter::successors(caller.within, above).count() >= MOST_NESTING {
            let message = format!("talks nest deeper than the limit of {MOST_NESTING}");
            return Err(Failure::new(message, "go on to the next with `-> name`, which does not nest"));
        }
        let ticket = self.new_ticket();
        self.runs.push(TalkRun {
            parent: caller.within,
            callers: vec![caller],
            ..TalkRun::new(ticket, actor, entrance)
        });
        Ok(ticket)
    }

    /// Whether no earlier talk with the same parent is still there.
    pub fn has_turn(&self, place: usize) -> bool {
        self.runs[..place].iter().all(|earlier| earlier.parent != self.runs[place].parent)
    }
}
