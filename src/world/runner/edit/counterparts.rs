//! Which step of an edited script is which step of the old one.
//!
//! Both scripts are laid out as flat lists of their steps, in the order in which they are written. Commas, `+` and
//! brackets are left out, so a step is found again however it has been grouped or wrapped. The lists are then compared
//! as `diff` compares lines:
//!
//! 1. The longest run of equal steps that both have in the same order is paired.
//! 2. A step that is left over, and has just one equal left over on the other side, has been moved.
//! 3. Between two pairs of the first kind, steps of the same name are paired in order. Their arguments have changed.
//!
//! An old step with no pair has been replaced by a new one in the same gap, or else removed.

use std::collections::BTreeMap;
use std::mem::{Discriminant, discriminant};
use std::ops::Range;

use crate::math::mix;
use crate::script::{Code, NodeId, Op, UnitId};

/// The largest product of two lists' lengths, without their equal ends, that is searched for the longest common run.
/// Beyond it, only steps that are unique are found again.
const MOST_COMPARED: usize = 4_000_000;

/// One step in a flat list.
#[derive(Clone, Copy)]
struct Listed {
    node: NodeId,
    /// What sort of node it is, and which step or named script it calls.
    name: (Discriminant<Op>, u64),
    fingerprint: u64,
    /// The place in the list of the flow step round it, and which of that step's scripts it is in.
    holder: Option<(usize, usize)>,
    /// The place of its pair in the other list.
    pair: Option<usize>,
}

/// The pairs between the steps of one old unit and one new one.
pub struct Counterparts {
    old: Vec<Listed>,
    new: Vec<Listed>,
    old_places: BTreeMap<NodeId, usize>,
    new_places: BTreeMap<NodeId, usize>,
    /// The pairs that are in the same order in both lists.
    in_order: Vec<(usize, usize)>,
    /// For each node of the new unit, the node that it is directly inside.
    parents: BTreeMap<NodeId, NodeId>,
}

/// Whether a node only joins others.
pub fn is_joint(op: &Op) -> bool {
    matches!(op, Op::Nothing | Op::Sequence(_) | Op::Together(_) | Op::Block(_))
}

fn list(code: &Code, unit: UnitId) -> Vec<Listed> {
    let defaults = code.scripts.get(unit as usize).map_or(&[][..], |script| &script.default_scripts);
    let mut listed = Vec::new();
    for &root in defaults.iter().chain([&code.unit(unit).root()]) {
        add(code, root, None, &mut listed);
    }
    listed
}

fn add(code: &Code, id: NodeId, holder: Option<(usize, usize)>, listed: &mut Vec<Listed>) {
    let node = code.node(id);
    if is_joint(&node.op) {
        return node.op.children().for_each(|child| add(code, child, holder, listed));
    }
    let callee = match node.op {
        Op::Step(step, _) => u64::from(step),
        Op::Call(script, ..) => code.scripts[script].word.name.0,
        Op::Until(_, body) => u64::from(body.is_some()),
        Op::Argument(_) => node.fingerprint,
        _ => 0,
    };
    let (at, name) = (listed.len(), (discriminant(&node.op), callee));
    listed.push(Listed { node: id, name, fingerprint: mix(callee, node.fingerprint), holder, pair: None });
    node.op.children().enumerate().for_each(|(branch, child)| add(code, child, Some((at, branch)), listed));
}

/// The places of the longest run of items that two lists have in the same order.
fn longest_common(
    old: &[usize],
    new: &[usize],
    is_same: impl Fn(usize, usize) -> bool,
) -> Vec<(usize, usize)> {
    let pairs =
        |old: &[usize], new: &[usize]| old.iter().copied().zip(new.iter().copied()).collect::<Vec<_>>();
    let head = old.iter().zip(new).take_while(|(a, b)| is_same(**a, **b)).count();
    let tails = old[head..].iter().rev().zip(new[head..].iter().rev());
    let tail = tails.take_while(|(a, b)| is_same(**a, **b)).count();
    let (left, right) = (&old[head..old.len() - tail], &new[head..new.len() - tail]);
    let mut common = pairs(&old[..head], &new[..head]);
    if left.len().saturating_mul(right.len()) <= MOST_COMPARED {
        // The length of the longest common run of what follows each two places.
        let mut lengths = vec![vec![0_u16; right.len() + 1]; left.len() + 1];
        for a in (0..left.len()).rev() {
            for b in (0..right.len()).rev() {
                lengths[a][b] = match is_same(left[a], right[b]) {
                    true => lengths[a + 1][b + 1] + 1,
                    false => lengths[a + 1][b].max(lengths[a][b + 1]),
                };
            }
        }
        let (mut a, mut b) = (0, 0);
        while a < left.len() && b < right.len() {
            if is_same(left[a], right[b]) {
                common.push((left[a], right[b]));
                (a, b) = (a + 1, b + 1);
            } else if lengths[a + 1][b] >= lengths[a][b + 1] {
                a += 1;
            } else {
                b += 1;
            }
        }
    }
    common.extend(pairs(&old[old.len() - tail..], &new[new.len() - tail..]));
    common
}

fn unpaired(listed: &[Listed], range: Range<usize>) -> Vec<usize> {
    range.filter(|&at| listed[at].pair.is_none()).collect()
}

impl Counterparts {
    pub fn new((old_code, old_unit): (&Code, UnitId), (new_code, new_unit): (&Code, UnitId)) -> Self {
        let (old, new) = (list(old_code, old_unit), list(new_code, new_unit));
        let places =
            |listed: &[Listed]| listed.iter().enumerate().map(|(at, step)| (step.node, at)).collect();
        let children = |parent| new_code.node(parent).op.children().map(move |child| (child, parent));
        let mut all = Self {
            old_places: places(&old),
            new_places: places(&new),
            parents: new_code.unit(new_unit).nodes.clone().flat_map(children).collect(),
            in_order: Vec::new(),
            old,
            new,
        };
        let is_equal = |a: &Listed, b: &Listed| (a.name, a.fingerprint) == (b.name, b.fingerprint);
        all.pair_in_order(0..all.old.len(), 0..all.new.len(), is_equal);
        all.pair_moved();
        let gaps: Vec<_> = (0..=all.in_order.len()).map(|at| all.gap(at)).collect();
        for (old, new) in gaps {
            all.pair_in_order(old, new, |a, b| a.name == b.name);
        }
        all.in_order.sort_unstable();
        all
    }

    fn pair_in_order(&mut self, old: Range<usize>, new: Range<usize>, is_same: fn(&Listed, &Listed) -> bool) {
        let (old, new) = (unpaired(&self.old, old), unpaired(&self.new, new));
        for (a, b) in longest_common(&old, &new, |a, b| is_same(&self.old[a], &self.new[b])) {
            (self.old[a].pair, self.new[b].pair) = (Some(b), Some(a));
            self.in_order.push((a, b));
        }
    }

    fn pair_moved(&mut self) {
        let mut equals = BTreeMap::<u64, [Vec<usize>; 2]>::new();
        for (side, listed) in [&self.old, &self.new].into_iter().enumerate() {
            for at in unpaired(listed, 0..listed.len()) {
                equals.entry(listed[at].fingerprint).or_default()[side].push(at);
            }
        }
        for [old, new] in equals.values() {
            if let (&[a], &[b]) = (&old[..], &new[..])
                && self.old[a].name == self.new[b].name
            {
                (self.old[a].pair, self.new[b].pair) = (Some(b), Some(a));
            }
        }
    }

    /// What lies in each list between one of the pairs that are in order and the one before.
    fn gap(&self, before: usize) -> (Range<usize>, Range<usize>) {
        let start =
            before.checked_sub(1).map_or((0, 0), |at| (self.in_order[at].0 + 1, self.in_order[at].1 + 1));
        let end = self.in_order.get(before).copied().unwrap_or((self.old.len(), self.new.len()));
        (start.0..end.0, start.1..end.1)
    }

    /// The same step in the new script, whose arguments may have changed.
    pub fn of(&self, old: NodeId) -> Option<NodeId> {
        Some(self.new[self.old[*self.old_places.get(&old)?].pair?].node)
    }

    /// The other way round.
    pub fn origin(&self, new: NodeId) -> Option<NodeId> {
        Some(self.old[self.new[*self.new_places.get(&new)?].pair?].node)
    }

    /// The new step that stands where an old one without a pair stood.
    pub fn replacement(&self, old: NodeId) -> Option<NodeId> {
        let at = *self.old_places.get(&old)?;
        let holder = match self.old[at].holder {
            Some((holder, branch)) => match self.old[holder].pair {
                Some(pair) => Some((pair, branch)),
                None => return self.replacement(self.old[holder].node),
            },
            None => None,
        };
        let (old_gap, new_gap) = self.gap(self.in_order.partition_point(|&(paired, _)| paired < at));
        let is_sibling = |&other: &usize| self.old[other].holder == self.old[at].holder;
        let earlier = unpaired(&self.old, old_gap.start..at).into_iter().filter(is_sibling).count();
        let fresh =
            unpaired(&self.new, new_gap).into_iter().filter(|&other| self.new[other].holder == holder);
        fresh.take(earlier + 1).last().map(|other| self.new[other].node)
    }

    pub fn parent(&self, new: NodeId) -> Option<NodeId> {
        self.parents.get(&new).copied()
    }
}
