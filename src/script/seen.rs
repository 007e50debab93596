//! Where a node stands: in which named script, and which locals it sees there.

use super::{Code, Expr, NamedScript, NodeId, Op, UnitId};
use crate::source::Name;

/// A local as one node sees it.
pub struct SeenLocal<'a> {
    pub name: Name,
    /// A parameter's default, or the value of a `let` that comes before the node.
    pub first_value: Option<&'a Expr>,
}

impl Code {
    pub fn unit_id_of(&self, node: NodeId) -> UnitId {
        self.units.partition_point(|unit| unit.nodes.end <= node) as UnitId
    }

    /// Where one of its nodes is in other code, if that has the same script.
    pub fn node_in(&self, other: &Self, node: NodeId) -> Option<NodeId> {
        let unit = self.unit_of(node);
        let equals = other.units.iter().filter(|it| it.fingerprint == unit.fingerprint);
        let as_long = equals.filter(|it| it.nodes.len() == unit.nodes.len());
        Some(as_long.min_by_key(|it| it.place != unit.place)?.nodes.start + (node - unit.nodes.start))
    }

    /// The named script that a node is written in. The named scripts are the first units.
    pub fn script_of(&self, node: NodeId) -> Option<&NamedScript> {
        self.scripts.get(self.unit_id_of(node) as usize)
    }

    pub fn is_named_root(&self, node: NodeId) -> bool {
        self.script_of(node).is_some_and(|script| self.unit(script.unit).root() == node)
    }

    pub fn is_argument(&self, node: NodeId) -> bool {
        matches!(self.node(node).op, Op::Argument(_))
    }

    /// Whether a node is written inside a script that is an argument or a default.
    pub fn is_in_argument(&self, node: NodeId) -> bool {
        self.nodes_round(node).is_none_or(|round| round.into_iter().any(|id| self.is_argument(id)))
    }

    /// The nodes round one, outermost first. There is no way to a default from the root of its unit.
    fn nodes_round(&self, node: NodeId) -> Option<Vec<NodeId>> {
        let (mut round, mut at) = (Vec::new(), self.unit_of(node).root());
        while at != node {
            round.push(at);
            // A node comes right after those inside it.
            at = self.node(at).op.children().filter(|&child| child >= node).min()?;
        }
        Some(round)
    }

    /// The locals in the groups round a node, by their numbers.
    pub fn locals_at(&self, node: NodeId) -> Vec<SeenLocal<'_>> {
        let Some(round) = self.nodes_round(node) else { return Vec::new() };
        let parameters = self.script_of(node).into_iter().flat_map(|script| &script.parameters);
        let mut seen: Vec<SeenLocal<'_>> = parameters
            .map(|(word, default)| SeenLocal { name: word.name, first_value: default.as_ref() })
            .collect();
        for id in round {
            match &self.node(id).op {
                Op::Block(block) => {
                    seen.truncate(block.first);
                    seen.extend(
                        block.names.iter().map(|it| SeenLocal { name: it.word.name, first_value: None }),
                    );
                    self.note_lets(block.body, node, &mut seen);
                }
                Op::For(each) => {
                    seen.truncate(each.local);
                    seen.push(SeenLocal { name: each.name.name, first_value: None });
                }
                _ => {}
            }
        }
        seen
    }

    /// Notes the values of the `let`s that stand directly in some steps, and before a node.
    fn note_lets<'a>(&'a self, steps: NodeId, before: NodeId, seen: &mut [SeenLocal<'a>]) {
        match &self.node(steps).op {
            Op::Sequence(members) | Op::Together(members) => {
                members.iter().for_each(|&member| self.note_lets(member, before, seen))
            }
            Op::Let(values) if steps < before => {
                values.iter().for_each(|(at, value)| seen[*at].first_value = Some(value))
            }
            _ => {}
        }
    }
}
