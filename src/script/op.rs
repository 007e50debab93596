//! What a node of a compiled script does, and the shape of the tree below it.
//!
//! Only the runner looks at each kind of [`Op`] in turn. Whatever else walks a script asks a node for its
//! [`children`](Op::children), its [`subject`](Op::subject) and its [`timing`](Op::timing), so a new flow step is
//! described here once. Those matches name every variant, so that the compiler points at each when one is added.

use std::slice;
use std::sync::Arc;

use super::{Expr, KeyId, NodeId, StepId};
use crate::source::Name;
use crate::syntax::Word;

/// What a node does.
#[derive(Clone, Debug)]
pub enum Op {
    Nothing,
    Sequence(Box<[NodeId]>),
    Together(Box<[NodeId]>),
    /// A registered step, with a place for each of its parameters.
    Step(StepId, Box<[Option<Expr>]>),
    /// A named script, by its place in [`Code::scripts`](super::Code::scripts), with a place for the value of each
    /// parameter, and an [`Op::Argument`] for each script that it is given.
    Call(usize, Box<[Option<Expr>]>, Box<[NodeId]>),
    /// A script that is given to a named script. It runs only where that has an [`Op::Perform`] for it.
    Argument(Argument),
    /// A parameter that stands as a step, by its place among the locals.
    Perform(usize),
    /// A Rhai function, by its place in [`super::Rhai::functions`].
    Rhai(usize, Box<[Expr]>),
    Repeat(Expr, NodeId),
    Forever(NodeId),
    /// With no body it is `wait(until=…)`.
    Until(Expr, Option<NodeId>),
    If(Expr, NodeId, Option<NodeId>),
    OneOf(Box<[NodeId]>),
    With(Expr, NodeId),
    Run(NodeId),
    /// Makes room for the names of the `let`s that stand directly inside it.
    Block(Box<Block>),
    /// Pairs of a place among the locals and its value.
    Let(Box<[(usize, Expr)]>),
    Each(Expr, NodeId),
    For(Box<For>),
    While(Expr, NodeId),
    Match(Box<Match>),
    Break,
    Return,
    /// Pairs of a place and its new value.
    Set(Box<[(Expr, Expr)]>),
    Spawn(Box<Spawn>),
}

/// A script as an argument.
#[derive(Clone, Copy, Debug)]
pub struct Argument {
    pub parameter: usize,
    pub body: NodeId,
    /// Whether it names a script that its own named script was given.
    pub names_scripts: bool,
    /// Whether the script that gets it may run it inside `with` or `each`.
    pub on_other_actor: bool,
}

/// Steps with names of their own.
///
/// The parameters and the names of `let` and `for` that can be seen at one point of a script are its *locals*. They
/// are numbered from the outermost inward, and an expression names one by that number.
#[derive(Clone, Debug)]
pub struct Block {
    /// The number of its first name, which is how many locals are seen from outside it.
    pub first: usize,
    pub names: Vec<LetName>,
    pub body: NodeId,
}

/// One `name = value` of a `let`.
#[derive(Clone, Debug)]
pub struct LetName {
    pub word: Word,
    /// Of the value's tokens.
    pub fingerprint: u64,
}

/// `for(name in list, body)`
#[derive(Clone, Debug)]
pub struct For {
    pub name: Word,
    /// The name's place among the locals.
    pub local: usize,
    pub list: Expr,
    pub body: NodeId,
}

/// The cases of a `match`.
#[derive(Clone, Debug)]
pub struct Match {
    /// For each case but `else`, the comparison that chooses it.
    pub tests: Vec<Expr>,
    /// The steps of each case, and after them those of `else` if there is one.
    pub branches: Vec<NodeId>,
}

/// The arguments of `spawn`.
#[derive(Clone, Debug)]
pub struct Spawn {
    pub prototype: Expr,
    pub count: Option<Expr>,
    pub parent: Option<Expr>,
    pub overrides: Vec<Override>,
}

/// A value that `spawn` gives to the copy's var of this name or, if it has none, to the key.
#[derive(Clone, Debug)]
pub struct Override {
    pub name: Name,
    pub key: Option<KeyId>,
    /// How the name is spelled, if it is a slot's instead: `wear.hat`.
    pub slot: Option<Arc<str>>,
    pub value: Expr,
}

/// How a node's [`Length`](super::Length) follows from what is inside it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Timing {
    /// It was known when the node was compiled.
    Declared,
    /// That of the named script which it calls, by its place in [`Code::scripts`](super::Code::scripts).
    Script(usize),
    /// Its children run one after another.
    InTurn,
    /// Its children all run, at the same time.
    AllAtOnce,
    /// At most one of its children runs.
    OneOf,
    /// Its children run some number of times, perhaps none.
    Counted,
    /// Its children run until something stops them, so it ends even if they do not.
    Interrupted,
    /// Its children run for ever.
    Forever,
    /// Its one child does all the work.
    Inside,
}

impl Op {
    /// The nodes written directly inside this one, in order. A named script is not inside its callers.
    pub fn children(&self) -> impl Iterator<Item = NodeId> {
        let (first, last): (&[NodeId], Option<NodeId>) = match self {
            Self::Sequence(members)
            | Self::Together(members)
            | Self::OneOf(members)
            | Self::Call(_, _, members) => (&members[..], None),
            Self::Repeat(_, body)
            | Self::Forever(body)
            | Self::With(_, body)
            | Self::Run(body)
            | Self::Each(_, body)
            | Self::While(_, body)
            | Self::Argument(Argument { body, .. }) => (slice::from_ref(body), None),
            Self::Block(block) => (&[], Some(block.body)),
            Self::For(each) => (&[], Some(each.body)),
            Self::Match(cases) => (&cases.branches[..], None),
            Self::Until(_, body) => (body.as_slice(), None),
            Self::If(_, then, otherwise) => (slice::from_ref(then), *otherwise),
            Self::Nothing
            | Self::Step(..)
            | Self::Perform(_)
            | Self::Rhai(..)
            | Self::Let(_)
            | Self::Break
            | Self::Return
            | Self::Set(_)
            | Self::Spawn(_) => (&[], None),
        };
        first.iter().copied().chain(last)
    }

    /// Whom the children act on, unless that is the actor that this node acts on.
    pub fn subject(&self) -> Option<&Expr> {
        match self {
            Self::With(who, _) | Self::Each(who, _) => Some(who),
            Self::Nothing
            | Self::Sequence(_)
            | Self::Together(_)
            | Self::Step(..)
            | Self::Call(..)
            | Self::Argument(_)
            | Self::Perform(_)
            | Self::Rhai(..)
            | Self::Repeat(..)
            | Self::Forever(_)
            | Self::Until(..)
            | Self::If(..)
            | Self::OneOf(_)
            | Self::Run(_)
            | Self::Block(_)
            | Self::Let(_)
            | Self::For(_)
            | Self::While(..)
            | Self::Match(_)
            | Self::Break
            | Self::Return
            | Self::Set(_)
            | Self::Spawn(_) => None,
        }
    }

    pub fn timing(&self) -> Timing {
        match self {
            // What `run` starts is no part of the script that it stands in.
            Self::Nothing
            | Self::Step(..)
            | Self::Perform(_)
            | Self::Rhai(..)
            | Self::Let(_)
            | Self::Break
            | Self::Return
            | Self::Set(_)
            | Self::Spawn(_)
            | Self::Run(_) => Timing::Declared,
            Self::Call(script, ..) => Timing::Script(*script),
            Self::Sequence(_) => Timing::InTurn,
            Self::Together(_) => Timing::AllAtOnce,
            Self::If(..) | Self::OneOf(_) | Self::Match(_) => Timing::OneOf,
            Self::Repeat(..) | Self::With(..) | Self::Each(..) | Self::For(_) | Self::While(..) => {
                Timing::Counted
            }
            Self::Until(..) => Timing::Interrupted,
            Self::Forever(_) => Timing::Forever,
            Self::Block(_) | Self::Argument(_) => Timing::Inside,
        }
    }

    /// Whether a `break` inside it leaves it.
    pub fn is_loop(&self) -> bool {
        matches!(
            self,
            Self::Repeat(..)
                | Self::Forever(_)
                | Self::Until(_, Some(_))
                | Self::Each(..)
                | Self::For(_)
                | Self::While(..)
        )
    }
}
