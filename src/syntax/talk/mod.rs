//! Parses `.talk` files: screenplays whose lines are said, run, chosen or jumped to.
//!
//! [`line`] reads one line by itself, and is all that an editor needs. [`blocks`] nests the lines by their
//! indentation. The words, conditions and steps stay text here, as the values of a scene do, and the compiler
//! hands them to the one grammar. A mistake costs only its own line, so one load reports them all.

mod blocks;
mod line;
mod statements;

pub use blocks::parse;
pub use line::{Choice, Line, LineKind, Speech, lines};
pub use statements::TalkPart;
pub(super) use statements::record;

use super::{Snippet, Word};
use crate::source::Span;

/// What stands under one `== name`.
#[derive(Clone, Debug)]
pub struct Section {
    /// The whole head, as a named script has it: `shop(price = 10)`.
    pub head: Word,
    pub body: Vec<Block>,
    /// From its head to the end of its last line.
    pub span: Span,
}

/// A line with all that is indented under it, or several such that make one decision.
#[derive(Clone, Debug)]
pub enum Block {
    Say(Speech),
    Steps(Snippet),
    /// The choices that are offered together.
    Choices(Vec<(Choice, Vec<Block>)>),
    /// The first branch whose condition holds is taken.
    Branches(Vec<Branch>),
    Jump(Snippet),
}

#[derive(Clone, Debug)]
pub struct Branch {
    /// None for `? else`.
    pub condition: Option<Snippet>,
    pub span: Span,
    pub body: Vec<Block>,
}

/// Whether a file's name ends in `.talk`, in any letter case.
pub fn is_talk_file(path: &str) -> bool {
    super::file::has_extension(path, "talk")
}
