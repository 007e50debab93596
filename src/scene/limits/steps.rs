//! The limit on steps under way, for the scenes that would plainly pass it as they begin.
//!
//! The runner holds every scene to this limit, but only after it has begun millions of steps, which takes seconds.
//! So the steps that each script must begin at once are counted here. Whatever depends on a condition counts nothing.

use std::collections::BTreeMap;

use crate::scene::{Definition, Key, Scene, Target};
use crate::script::{Code, Failure, Length, MOST_NESTING, NodeId, Op, UnitId, Value};

/// `copies` has the number of actors that each definition gives.
pub fn check(scene: &Scene, copies: &[f64]) -> Result<(), Failure> {
    let mut counter = Counter { code: &scene.code, by_unit: BTreeMap::new() };
    let (mut runs, mut steps) = (vec![true; copies.len()], 0.0);
    for (id, definition) in scene.definitions.iter().enumerate() {
        runs[id] = runs[definition.parent as usize] && runs_at_first(scene, definition);
        let Some(unit) = definition.script.filter(|_| runs[id]) else { continue };
        steps += copies[id] * counter.of_unit(unit, 0);
        if steps > Code::MOST_UNDER_WAY as f64 {
            return Err(Failure::too_many_steps().at(scene.code.node(scene.code.unit(unit).root()).span));
        }
    }
    Ok(())
}

/// The steps that a script surely has under way once it has begun.
pub fn steps_at_first(code: &Code, unit: UnitId) -> f64 {
    Counter { code, by_unit: BTreeMap::new() }.of_unit(unit, 0)
}

/// Whether a section's own keys surely let it run.
fn runs_at_first(scene: &Scene, definition: &Definition) -> bool {
    definition.bindings().map(|id| scene.binding(id)).all(|binding| match binding.target {
        Target::Key(Key::Active) => binding.expr.as_constant() == Some(&Value::Flag(true)),
        Target::Key(Key::Paused) => binding.expr.as_constant() == Some(&Value::Flag(false)),
        _ => true,
    })
}

/// Whether a node may keep the steps after it from beginning.
fn may_leave(code: &Code, id: NodeId) -> bool {
    let op = &code.node(id).op;
    matches!(op, Op::Break | Op::Return | Op::Run(_) | Op::Call(..) | Op::Rhai(..))
        || op.children().any(|child| may_leave(code, child))
}

struct Counter<'a> {
    code: &'a Code,
    by_unit: BTreeMap<UnitId, f64>,
}

impl Counter<'_> {
    fn of_unit(&mut self, unit: UnitId, depth: usize) -> f64 {
        if let Some(&known) = self.by_unit.get(&unit) {
            return known;
        }
        // A script that calls itself finds this.
        self.by_unit.insert(unit, 0.0);
        let steps = self.of_node(self.code.unit(unit).root(), depth);
        self.by_unit.insert(unit, steps);
        steps
    }

    /// The steps that are under way once a node has begun. What holds other steps counts too, as it does in the runner.
    fn of_node(&mut self, id: NodeId, depth: usize) -> f64 {
        let (code, depth) = (self.code, depth + 1);
        let takes_time = |id: &NodeId| code.node(*id).length != Length::Instant;
        if !takes_time(&id) || depth > MOST_NESTING {
            return 0.0;
        }
        let inside = match &code.node(id).op {
            Op::Step(..) => return 1.0,
            Op::Together(members) => members.iter().map(|&member| self.of_node(member, depth)).sum(),
            Op::Sequence(members) => {
                let first = members.iter().copied().find(|id| takes_time(id) || may_leave(code, *id));
                first.map_or(0.0, |first| self.of_node(first, depth))
            }
            Op::Forever(body) => self.of_node(*body, depth),
            Op::Block(block) => self.of_node(block.body, depth),
            Op::Call(script, ..) => self.of_unit(code.scripts[*script].unit, depth),
            _ => 0.0,
        };
        if inside > 0.0 { 1.0 + inside } else { 0.0 }
    }
}
