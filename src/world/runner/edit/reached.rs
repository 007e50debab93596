//! Where in an edited script a running one has got to.
//!
//! This works on one *part* at a time: the steps of one call, or of one actor inside `with` or `each`. Within a part
//! each node is under way at most once, so its position is a few marks on nodes of the new script.

use std::collections::{BTreeMap, BTreeSet};

use super::counterparts::{Counterparts, is_joint};
use crate::script::{Code, NodeId, Op, Value};
use crate::source::Name;
use crate::world::eval::{FrameId, Local, LocalStore};
use crate::world::runner::frames::State;

/// A frame of the old script, with those inside it.
#[derive(Clone)]
pub struct OldFrame {
    pub id: FrameId,
    pub node: NodeId,
    pub state: State,
    pub children: Vec<OldFrame>,
}

/// What becomes of a node of the new script.
#[derive(Clone, Copy)]
pub enum Mark<'a> {
    /// It is the very step that was under way.
    GoesOn(&'a OldFrame),
    /// It was under way with other arguments.
    Changed,
    Begins,
    /// It is a loop, and the rest of its round has been removed.
    EndsRound,
}

/// The position of one part in the new script.
pub struct Reached<'a> {
    old: &'a Code,
    new: &'a Code,
    pub pairs: &'a Counterparts,
    /// The node of the new script that has all of the part inside it.
    top: NodeId,
    pub marks: BTreeMap<NodeId, Mark<'a>>,
    /// The marked nodes, and all those round them.
    pub way: BTreeSet<NodeId>,
    /// The old frame of each new loop that was under way.
    pub loops: BTreeMap<NodeId, &'a OldFrame>,
    /// What the old `let`s hold, each with its name and the fingerprint of its value. Outer and earlier ones come first.
    pub lets: Vec<(Name, u64, Value)>,
    /// Old nodes after this one had not begun. A node comes after those inside it.
    pub last_begun: NodeId,
}

impl<'a> Reached<'a> {
    pub fn new(old: &'a Code, new: &'a Code, pairs: &'a Counterparts, top: NodeId) -> Self {
        let (marks, way, loops, lets) = Default::default();
        Self { old, new, pairs, top, marks, way, loops, lets, last_begun: 0 }
    }

    /// Marks where an old frame goes on. Fails if nothing is left of it, and then its parent goes on to what follows.
    pub fn follow(&mut self, frame: &'a OldFrame, store: &LocalStore) -> bool {
        let op = &self.old.node(frame.node).op;
        match (frame.state, op) {
            (State::Over, _) => false,
            (State::Waiting, _) if frame.children.is_empty() => self.begin_first_of(frame.node),
            (State::Waiting, _) => self.follow_children(frame, store),
            (State::Block(locals), Op::Block(block)) => {
                for (at, name) in block.names.iter().enumerate() {
                    if let Local::Value(value) = store.local(locals, block.first + at) {
                        self.lets.push((name.word.name, name.fingerprint, value.clone()));
                    }
                }
                self.follow_children(frame, store)
            }
            (State::Group, Op::Together(_)) => {
                self.last_begun = self.last_begun.max(frame.node);
                self.follow_children(frame, store)
            }
            (State::Series { next, .. }, Op::Sequence(members)) => {
                self.follow_children(frame, store)
                    || members.iter().skip(next as usize).any(|&member| self.begin_first_of(member))
            }
            (State::Series { .. } | State::Until { .. } | State::For { .. }, _) if op.is_loop() => {
                let new = self.pairs.of(frame.node);
                self.loops.extend(new.map(|new| (new, frame)));
                self.follow_children(frame, store) || new.is_some_and(|new| self.mark(new, Mark::EndsRound))
            }
            _ => self.follow_step(frame),
        }
    }

    fn follow_children(&mut self, frame: &'a OldFrame, store: &LocalStore) -> bool {
        let mut is_marked = false;
        for child in &frame.children {
            is_marked |= self.follow(child, store);
        }
        is_marked
    }

    /// A step, or a call, `with` or `each`, whose inside is a part of its own.
    fn follow_step(&mut self, frame: &'a OldFrame) -> bool {
        self.last_begun = self.last_begun.max(frame.node);
        let Some(new) = self.pairs.of(frame.node) else { return self.begin_first_of(frame.node) };
        let is_same = self.old.node(frame.node).fingerprint == self.new.node(new).fingerprint;
        self.mark(new, if is_same { Mark::GoesOn(frame) } else { Mark::Changed })
    }

    /// Begins what has become of the first step in an old node that anything has become of.
    fn begin_first_of(&mut self, old: NodeId) -> bool {
        let op = &self.old.node(old).op;
        if !is_joint(op)
            && let Some(new) = self.pairs.of(old).or_else(|| self.pairs.replacement(old))
        {
            return self.mark(new, Mark::Begins);
        }
        op.children().any(|child| self.begin_first_of(child))
    }

    /// Fails if the node is no longer in this part.
    fn mark(&mut self, node: NodeId, mark: Mark<'a>) -> bool {
        let (mut marked, mut way, mut at) = ((node, mark), vec![node], node);
        while at != self.top {
            let Some(parent) = self.pairs.parent(at) else { return false };
            // A step that has been put inside one of these now runs on another actor, or at another time.
            if let Op::With(..) | Op::Each(..) | Op::Run(_) | Op::Call(..) = self.new.node(parent).op {
                marked = (parent, Mark::Begins);
            }
            way.push(parent);
            at = parent;
        }
        self.way.extend(way);
        self.marks.entry(marked.0).or_insert(marked.1);
        true
    }

    /// Whether a member of a new group has any step that had begun in the old script.
    pub fn had_begun(&self, new: NodeId) -> bool {
        self.pairs.origin(new).is_some_and(|old| old <= self.last_begun)
            || self.new.node(new).op.children().any(|child| self.had_begun(child))
    }
}
