//! Compiled talks.
//!
//! The named script of a talk is one step, `talk(name)`, which waits for it. The talk itself is a flat list of
//! lines, where a choice or a branch says which line comes next. So how far a talk has got is a single number, and
//! that is what lets a save or an edit find the place again. Each line's steps are an ordinary [`Unit`](super::Unit).

use std::ops::Range;
use std::sync::Arc;

use super::{Expr, Failure, NodeId, Spellings, UnitId};
use crate::diagnostic::Diagnostic;
use crate::source::{Name, NameMap, Span};
use crate::syntax::Word;

/// The most parameters and `let`s that one line of a talk can name.
pub const MOST_TALK_LOCALS: usize = 128;

/// What follows `talk.`, with its help, in the order of the record.
pub const TALK_FIELDS: [(Spellings, &str); 7] = [
    (Spellings("speaker 說話者 说话者"), "Who is speaking; empty for narration."),
    (Spellings("text 文字 文本"), "The line on show. It has its markup for an actor with `markup = true`."),
    (Spellings("mood 表情"), "What stands in brackets after the speaker."),
    (Spellings("choices 選項 选项"), "The choices on show, as a list of texts."),
    (Spellings("selected 選中 选中"), "The choice that `ok` would take, from 0."),
    (Spellings("reveal 顯現 显现"), "How much of the line has appeared, from 0 to 1."),
    (Spellings("answer 回答"), "The last choice that was taken, from 0 as they are written."),
];

/// All the talks of a scene.
#[derive(Clone, Debug, Default)]
pub struct Talks {
    all: Vec<Talk>,
    places: NameMap<usize>,
    /// The places of the talks that no script of the scene names.
    pub unnamed: Vec<usize>,
}

/// One `== name`.
#[derive(Clone, Debug)]
pub struct Talk {
    pub word: Word,
    /// Its place in [`Code::scripts`](super::Code::scripts).
    pub script: usize,
    /// The last is [`Action::End`].
    pub lines: Vec<TalkLine>,
    /// The units of all its lines.
    pub units: Range<UnitId>,
    /// Why this scene cannot play it, such as a name that only another scene has. It then has no lines.
    pub fault: Option<Diagnostic>,
}

/// A line as it is played. Each step of a `>` line is one, so that a save never repeats those before it.
#[derive(Clone, Debug)]
pub struct TalkLine {
    pub action: Action,
    /// Equal for equal source. Saves hold it, so the way that it is worked out must not change.
    pub key: u64,
    pub span: Span,
    /// The talk's parameters, and then what `let` has named so far.
    pub locals: Arc<[Name]>,
}

/// What a line does. Unless it says otherwise, the next line follows.
#[derive(Clone, Debug)]
pub enum Action {
    Say(Box<Utterance>),
    Ask(Question),
    Run(NodeId),
    /// Runs a call in place of the rest of the talk.
    Jump(NodeId),
    /// Gives the next local its value.
    Let(Expr),
    /// Goes to a line unless a condition holds.
    Unless(Expr, usize),
    Goto(usize),
    End,
}

#[derive(Clone, Debug)]
pub struct Utterance {
    pub speaker: Option<Expr>,
    pub mood: Option<Expr>,
    pub words: Expr,
}

/// Choices that are offered together.
#[derive(Clone, Debug)]
pub struct Question {
    pub answers: Vec<Answer>,
    /// The said line before them, which stays on show.
    pub asked_by: Option<usize>,
    /// The line after all their blocks, for when every one is hidden.
    pub after: usize,
}

#[derive(Clone, Debug)]
pub struct Answer {
    pub words: Expr,
    pub conditions: Vec<Expr>,
    /// For `(once)`: what a playthrough remembers it by. Saves hold this too.
    pub once: Option<u64>,
    pub line: usize,
}

impl Talk {
    /// What to report if it is played in a scene that cannot.
    pub fn failure(&self) -> Option<Failure> {
        let fault = self.fault.as_ref()?;
        let message = format!("this scene cannot play the talk `{}`: {}", self.word.text, fault.message);
        Some(Failure::new(message, fault.help.clone().unwrap_or_default()).at(fault.span))
    }
}

impl Talks {
    pub fn add(&mut self, talk: Talk) {
        self.places.insert(talk.word.name, self.all.len());
        self.all.push(talk);
    }

    pub fn named(&self, name: Name) -> Option<&Talk> {
        self.places.get(&name).map(|&at| &self.all[at])
    }

    pub fn all(&self) -> &[Talk] {
        &self.all
    }
}
