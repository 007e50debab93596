//! The state of talk: what the box shows, who waits for it, and how far each talk has got.
//!
//! There are two queues. A [`Prompt`] is one line or one set of choices, and the box shows the first of those. A
//! [`TalkRun`] is a whole talk of a `.talk` file, which adds its prompts one by one; talks take turns as wholes, so
//! two that begin together are never mixed. Whoever adds to either queue gets a [`Ticket`], and waits until that is
//! gone. Nothing here runs a script: `world/talk_player` does that.

mod backlog;
mod fields;
mod layout;
mod portrait;
mod prompt;
mod run;
mod typesetter;
mod words;

use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;

pub use backlog::{Backlog, Remark};
pub use fields::TalkState;
pub use layout::{BoxLayout, Control, Ink, Shape};
pub use portrait::Portrait;
pub use prompt::{Offer, Prompt};
pub use run::{Entrance, TalkRun, Waiting};
#[cfg(feature = "desktop")]
pub use words::box_words_for;

use crate::math::Vec2;
use crate::script::{ActorId, Failure, Value};
use crate::world::translation::Language;

/// Identifies a prompt or a run. No two of one playthrough are equal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Ticket(pub u32);

impl Ticket {
    /// What the step that waits for it keeps.
    pub fn as_value(self) -> Value {
        Value::Number(self.0.into())
    }
}

/// A `say`, `ask` or `talk` step that waits for its ticket.
#[derive(Clone, Copy, Debug)]
pub struct Caller {
    /// The step's frame. It keeps the ticket's number, and so shows whether the step has been dropped.
    pub frame: u32,
    /// The actor whose script it is.
    pub owner: ActorId,
    /// The talk in whose `>` line it stands, if any.
    pub within: Option<Ticket>,
}

/// The talk whose `>` line or jump is being run.
#[derive(Clone, Debug)]
pub struct Running {
    pub ticket: Ticket,
    pub is_jump: bool,
    /// The talk that the jump has led to.
    pub target: Option<Entrance>,
}

#[derive(Clone, Default)]
pub struct Talk {
    pub prompts: VecDeque<Prompt>,
    /// In the order in which they began.
    pub runs: Vec<TalkRun>,
    pub running: Option<Running>,
    /// The steps whose tickets have just gone.
    pub woken: Vec<(Ticket, Caller)>,
    /// The prompt that was dismissed in this tick. Its owner's next one takes the box before any other.
    pub dismissed: Option<Prompt>,
    pub answer: Option<usize>,
    /// The `(once)` choices that have been taken.
    pub taken: Arc<BTreeSet<u64>>,
    pub backlog: Backlog,
    /// Whether lines that have been read go by of themselves.
    pub is_skipping: bool,
    /// The `talk_box` that has been switched on or off, and which.
    pub own_box: Option<(ActorId, bool)>,
    /// The offer of a prompt whose button in that box has been pressed in this tick.
    pub chosen: Option<(Ticket, usize)>,
    /// While input is kept for the talk: the latest prompt that it has been kept for.
    pub capture: Option<Ticket>,
    /// Where the mouse was in the last tick. Only a mouse that moves selects a choice.
    pub pointer: Vec2,
    /// What the view draws, and what the pointer can reach.
    pub layout: Option<Arc<BoxLayout>>,
    last_ticket: u32,
}

impl Talk {
    /// The most lines that wait for the box, and the most talks that are under way or wait.
    pub const MOST_WAITING: usize = 256;

    pub fn is_under_way(&self) -> bool {
        !self.prompts.is_empty() || !self.runs.is_empty()
    }

    /// Whether there is nothing to play and nothing to put away.
    #[inline]
    pub fn is_idle(&self) -> bool {
        !self.is_under_way() && self.woken.is_empty() && self.capture.is_none()
    }

    /// Whether a prompt or a run is still there.
    pub fn holds(&self, ticket: Ticket) -> bool {
        self.prompts.iter().any(|prompt| prompt.ticket == ticket) || self.run_place(ticket).is_some()
    }

    pub fn run_place(&self, ticket: Ticket) -> Option<usize> {
        self.runs.iter().position(|run| run.ticket == ticket)
    }

    pub fn new_ticket(&mut self) -> Ticket {
        self.last_ticket = self.last_ticket.wrapping_add(1);
        Ticket(self.last_ticket)
    }

    /// The line or the choices on show.
    pub fn shown(&self) -> Option<&Prompt> {
        self.prompts.front()
    }

    pub fn add_prompt(&mut self, mut prompt: Prompt) -> Result<Ticket, Failure> {
        if self.prompts.len() >= Self::MOST_WAITING {
            return Err(too_many("lines that wait for the box"));
        }
        let ticket = self.new_ticket();
        prompt.ticket = ticket;
        match self.dismissed.take_if(|last| last.owner == prompt.owner) {
            Some(last) => {
                if prompt.is_bare_question() && last.offers.is_empty() {
                    prompt.repeat(&last);
                }
                self.prompts.push_front(prompt);
            }
            None => self.prompts.push_back(prompt),
        }
        Ok(ticket)
    }

    /// Takes the first prompt away, with this one of its offers if it has any.
    pub fn dismiss(&mut self, offer: usize) {
        let Some(prompt) = self.prompts.pop_front() else { return };
        if !prompt.is_repeated && !prompt.words.text.is_empty() {
            self.backlog.add(Remark {
                speaker: prompt.speaker.clone(),
                words: prompt.words.clone(),
                is_answer: false,
            });
        }
        if let Some(offer) = prompt.offers.get(offer) {
            self.answer = Some(offer.number);
            self.backlog.add(Remark { speaker: None, words: offer.words.clone(), is_answer: true });
            if let Some(once) = offer.once {
                Arc::make_mut(&mut self.taken).insert(once);
            }
            let asks = |run: &&mut TalkRun| run.waiting == Waiting::Prompt(prompt.ticket);
            self.runs.iter_mut().filter(asks).for_each(|run| run.waiting = Waiting::Answered(offer.number));
        }
        self.woken.extend(prompt.caller.map(|caller| (prompt.ticket, caller)));
        self.dismissed = Some(prompt);
    }

    /// Fills every text again, after a change of language or of the translations.
    pub fn refill(&mut self, language: Language<'_>) {
        self.prompts.iter_mut().for_each(|prompt| prompt.refill(language));
        self.backlog.refill(language);
        self.layout = None;
    }

    /// What goes along to the next scene beside the runs, which go as records.
    pub fn for_next_scene(&self) -> Self {
        let prompts =
            self.prompts.iter().filter(|prompt| prompt.caller.is_some_and(|it| it.within.is_none()));
        Self {
            prompts: prompts.cloned().collect(),
            backlog: self.backlog.clone(),
            is_skipping: self.is_skipping,
            last_ticket: self.last_ticket,
            ..Self::default()
        }
    }
}

fn too_many(what: &str) -> Failure {
    Failure::new(
        format!("this passes the limit of {} {what}", Talk::MOST_WAITING),
        "begin one only while no other is under way: `if(not talking, …)`",
    )
}
