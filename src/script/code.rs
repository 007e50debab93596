//! Compiled scripts. All those of a scene share one table of nodes.

use std::ops::Range;

use super::{Button, Expr, KeyId, Length, StepId};
use crate::source::{Name, Span};
use crate::syntax::Word;

/// An index into [`Code::nodes`].
pub type NodeId = u32;
/// An index into [`Code::units`].
pub type UnitId = u32;

/// All the scripts of a scene.
#[derive(Clone, Debug, Default)]
pub struct Code {
    /// A node comes after those inside it.
    pub nodes: Vec<Node>,
    /// In the order of their nodes.
    pub units: Vec<Unit>,
    pub scripts: Vec<NamedScript>,
    pub rhai: Option<std::sync::Arc<super::Rhai>>,
    /// The actions of `[input]`, in order, and the keys that are named where an action could be.
    pub actions: Vec<Word>,
    pub keys: Vec<Button>,
}

/// One step, or several joined.
#[derive(Clone, Debug)]
pub struct Node {
    pub op: Op,
    pub length: Length,
    pub span: Span,
}

/// What a node does.
#[derive(Clone, Debug)]
pub enum Op {
    Nothing,
    Sequence(Box<[NodeId]>),
    Together(Box<[NodeId]>),
    /// A registered step, with a place for each of its parameters.
    Step(StepId, Box<[Option<Expr>]>),
    /// A named script, by its place in [`Code::scripts`].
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
    pub gifts: Vec<Gift>,
}

/// A value that `spawn` gives to the copy's var of this name or, if it has none, to the key.
#[derive(Clone, Debug)]
pub struct Gift {
    pub name: Name,
    pub key: Option<KeyId>,
    /// How the name is spelled, if it is a slot's instead: `wear.hat`.
    pub slot: Option<std::sync::Arc<str>>,
    pub value: Expr,
}

/// The script of one setting.
#[derive(Clone, Debug)]
pub struct Unit {
    /// The last is the root.
    pub nodes: Range<NodeId>,
    /// Tells it from an equal script elsewhere in the scene.
    pub place: Name,
    /// Equal for equal source that reaches equal named scripts. Such units have nodes of the same shape.
    pub print: u64,
    /// The named scripts that it calls or runs, and whether each may act on another actor.
    pub reaches: Vec<(usize, bool)>,
    /// The names in it that mean nothing unless its actor has such a var.
    pub needs: Vec<Word>,
}

impl Unit {
    pub fn root(&self) -> NodeId {
        self.nodes.end - 1
    }
}

/// A script of `[scripts]` or `scripts/`.
#[derive(Clone, Debug)]
pub struct NamedScript {
    pub word: Word,
    /// Each with its default, which may use the ones before it.
    pub parameters: Vec<(Word, Option<Expr>)>,
    pub unit: UnitId,
}

impl Code {
    #[inline]
    pub fn node(&self, id: NodeId) -> &Node {
        &self.nodes[id as usize]
    }

    #[inline]
    pub fn unit(&self, id: UnitId) -> &Unit {
        &self.units[id as usize]
    }

    /// The unit that holds a node.
    pub fn unit_of(&self, node: NodeId) -> &Unit {
        &self.units[self.units.partition_point(|unit| unit.nodes.end <= node)]
    }
}
