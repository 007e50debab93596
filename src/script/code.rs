//! Compiled scripts. All those of a scene share one table of nodes.

use std::ops::Range;

use super::{Button, Expr, Length, Op};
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
    pub functions: super::OwnFunctions,
    pub talks: super::talk::Talks,
    pub rhai: Option<std::sync::Arc<super::Rhai>>,
    /// The actions of `[input]`, in order, and the keys that are named where an action could be.
    pub actions: Vec<Word>,
    pub keys: Vec<Button>,
    /// The paths of the scenes that `levels()` has listed.
    pub listed_levels: std::collections::BTreeSet<std::sync::Arc<str>>,
}

/// One step, or several joined.
#[derive(Clone, Debug)]
pub struct Node {
    pub op: Op,
    pub length: Length,
    pub span: Span,
    /// Of its name and its own arguments, without the steps inside it. An edit finds the step again by this.
    pub fingerprint: u64,
    /// Whether it is a call after which its named script has nothing left to do. Such a call does not nest.
    pub is_last_call: bool,
}

/// The script of one setting.
#[derive(Clone, Debug)]
pub struct Unit {
    /// The last is the root.
    pub nodes: Range<NodeId>,
    /// Tells it from an equal script elsewhere in the scene.
    pub place: Name,
    /// Equal for equal source that reaches equal named scripts. Such units have nodes of the same shape.
    pub fingerprint: u64,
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
    /// An [`Op::Argument`] for each parameter whose default is a script. They are part of its unit.
    pub default_scripts: Vec<NodeId>,
    pub unit: UnitId,
}

impl Code {
    /// The most steps that all actors together have under way.
    pub const MOST_UNDER_WAY: usize = crate::math::limit(4_000_000);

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
        self.unit(self.unit_id_of(node))
    }
}
