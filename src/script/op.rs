//! What a node of a compiled script does, and the shape of the tree below it.
//!
//! Only the runner looks at each kind of [`Op`] in turn. Whatever else walks a script asks a node for its
//! [`children`](Op::children), its [`subject`](Op::subject) and its [`timing`](Op::timing), so a new flow step is
//! described here once. Those matches name every variant, so that the compiler points at each when one is added.

use std::slice;
use std::sync::Arc;

use super::{Expr, KeyId, NodeId, StepId};
use crate::source::Name;

/// What a node does.
#[derive(Clone, Debug)]
pub enum Op {
    Nothing,
    Sequence(Box<[NodeId]>),
    Together(Box<[NodeId]>),
    /// A registered step, with a place for each of its parameters.
    Step(StepId, Box<[Option<Expr>]>),
    /// A named script, by its place in [`Code::scripts`](super::Code::scripts).
    Call(usize, Box<[Option<Expr>]>),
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
    /// Pairs of a place and its new value.
    Set(Box<[(Expr, Expr)]>),
    Spawn(Box<Spawn>),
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
}

impl Op {
    /// The nodes written directly inside this one, in order. A named script is not inside its callers.
    pub fn children(&self) -> impl Iterator<Item = NodeId> {
        let (first, last): (&[NodeId], Option<NodeId>) = match self {
            Self::Sequence(members) | Self::Together(members) | Self::OneOf(members) => (&members[..], None),
            Self::Repeat(_, body) | Self::Forever(body) | Self::With(_, body) | Self::Run(body) => {
                (slice::from_ref(body), None)
            }
            Self::Until(_, body) => (body.as_slice(), None),
            Self::If(_, then, otherwise) => (slice::from_ref(then), *otherwise),
            Self::Nothing
            | Self::Step(..)
            | Self::Call(..)
            | Self::Rhai(..)
            | Self::Set(_)
            | Self::Spawn(_) => (&[], None),
        };
        first.iter().copied().chain(last)
    }

    /// Whom the children act on, unless that is the actor that this node acts on.
    pub fn subject(&self) -> Option<&Expr> {
        match self {
            Self::With(who, _) => Some(who),
            Self::Nothing
            | Self::Sequence(_)
            | Self::Together(_)
            | Self::Step(..)
            | Self::Call(..)
            | Self::Rhai(..)
            | Self::Repeat(..)
            | Self::Forever(_)
            | Self::Until(..)
            | Self::If(..)
            | Self::OneOf(_)
            | Self::Run(_)
            | Self::Set(_)
            | Self::Spawn(_) => None,
        }
    }

    pub fn timing(&self) -> Timing {
        match self {
            // What `run` starts is no part of the script that it stands in.
            Self::Nothing
            | Self::Step(..)
            | Self::Rhai(..)
            | Self::Set(_)
            | Self::Spawn(_)
            | Self::Run(_) => Timing::Declared,
            Self::Call(script, _) => Timing::Script(*script),
            Self::Sequence(_) => Timing::InTurn,
            Self::Together(_) => Timing::AllAtOnce,
            Self::If(..) | Self::OneOf(_) => Timing::OneOf,
            Self::Repeat(..) | Self::With(..) => Timing::Counted,
            Self::Until(..) => Timing::Interrupted,
            Self::Forever(_) => Timing::Forever,
        }
    }
}
