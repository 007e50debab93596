//! What an edit has done to a scene's scripts.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::sync::Arc;

use super::counterparts::Counterparts;
use crate::math::mix;
use crate::scene::Scene;
use crate::script::{Expr, Form, NamedScript, NodeId, Op, Special, UnitId};
use crate::source::{Name, NameMap};

/// Two versions of a scene. What is worked out about them is kept, since a crowd asks the same for each of its actors.
pub struct ScriptEdit {
    pub old: Arc<Scene>,
    pub new: Arc<Scene>,
    /// The new units, by [`line_of`].
    lines: NameMap<UnitId>,
    pairs: RefCell<BTreeMap<(UnitId, UnitId), Rc<Counterparts>>>,
    step_changes: RefCell<BTreeMap<[Option<NodeId>; 2], bool>>,
    motion_changes: RefCell<BTreeMap<[Option<NodeId>; 2], bool>>,
}

/// Tells a unit from all others, whatever its text.
fn line_of(scene: &Scene, unit: UnitId) -> Name {
    let is_named = (unit as usize) < scene.code.scripts.len();
    scene.code.unit(unit).place.child(Name(u64::from(is_named)))
}

/// A hash of the steps in a node and of how they are joined, without the named scripts that they call.
fn text_of(scene: &Scene, id: NodeId) -> u64 {
    let node = scene.code.node(id);
    let own = mix(node.fingerprint, u64::from(matches!(node.op, Op::Together(_))));
    node.op.children().fold(own, |sum, child| mix(sum, text_of(scene, child)))
}

fn default_text<'a>(
    scene: &'a Scene,
    default: &Option<Expr>,
) -> Option<impl Iterator<Item = char> + use<'a>> {
    Some(scene.sources.text(default.as_ref()?.span).chars().filter(|sign| !sign.is_whitespace()))
}

/// The same for a named script, with its head.
fn text_of_script(scene: &Scene, script: &NamedScript) -> u64 {
    let body = text_of(scene, scene.code.unit(script.unit).root());
    let body = script.default_scripts.iter().fold(body, |sum, &default| mix(sum, text_of(scene, default)));
    script.parameters.iter().fold(body, |sum, (word, default)| {
        let default = default_text(scene, default).into_iter().flatten();
        default.fold(mix(sum, word.name.0), |sum, sign| mix(sum, sign.into()))
    })
}

/// Whether steps move their own actor along a path, and the named scripts that they run on it.
fn own_motion(scene: &Scene, root: NodeId) -> (bool, BTreeSet<usize>) {
    let (code, mut moves, mut scripts, mut waiting) = (&scene.code, false, BTreeSet::new(), vec![root]);
    while let Some(id) = waiting.pop() {
        let op = &code.node(id).op;
        match op {
            Op::Step(step, _) => moves |= scene.vocabulary.steps[usize::from(*step)].is_path_motion(),
            Op::Call(script, ..) if scripts.insert(*script) => {
                waiting.push(code.unit(code.scripts[*script].unit).root());
                waiting.extend(&code.scripts[*script].default_scripts);
            }
            Op::Argument(argument) if argument.on_other_actor => continue,
            _ if op.subject().is_some_and(|who| !matches!(who.form, Form::Special(Special::Own))) => continue,
            _ => {}
        }
        waiting.extend(op.children());
    }
    (moves, scripts)
}

impl ScriptEdit {
    pub fn new(old: Arc<Scene>, new: Arc<Scene>) -> Self {
        let lines = (0..new.code.units.len() as UnitId).map(|unit| (line_of(&new, unit), unit)).collect();
        let (pairs, step_changes, motion_changes) = Default::default();
        Self { old, new, lines, pairs, step_changes, motion_changes }
    }

    /// The root of the new text of the line that has an old node.
    pub(super) fn root_of_same_line(&self, old: NodeId) -> Option<NodeId> {
        let unit = self.lines.get(&line_of(&self.old, self.old.code.unit_id_of(old)))?;
        Some(self.new.code.unit(*unit).root())
    }

    /// The pairs between the steps of the lines that have these two nodes.
    pub(super) fn counterparts(&self, old: NodeId, new: NodeId) -> Rc<Counterparts> {
        let (old, new) = (self.old.code.unit_id_of(old), self.new.code.unit_id_of(new));
        let compare = || Rc::new(Counterparts::new((&self.old.code, old), (&self.new.code, new)));
        self.pairs.borrow_mut().entry((old, new)).or_insert_with(compare).clone()
    }

    /// The same step in the same line.
    pub(super) fn counterpart(&self, old: NodeId) -> Option<NodeId> {
        self.counterparts(old, self.root_of_same_line(old)?).of(old)
    }

    /// What a `run`, or Rhai, now starts where it started an old node.
    pub fn assigned_again(&self, old: NodeId) -> Option<NodeId> {
        let (code, unit) = (&self.old.code, self.old.code.unit_of(old));
        let run = (old..unit.nodes.end).find(|&id| matches!(code.node(id).op, Op::Run(body) if body == old));
        match run {
            Some(run) => self.new.code.node(self.counterpart(run)?).op.children().next(),
            None => self.root_of_same_line(old),
        }
    }

    /// Whether the steps of a node differ, apart from the named scripts that they call.
    pub fn changes_text(&self, [old, new]: [Option<NodeId>; 2]) -> bool {
        old.map(|old| text_of(&self.old, old)) != new.map(|new| text_of(&self.new, new))
    }

    /// The same with all the named scripts that it reaches. A function or a constant that they read does not count.
    pub fn changes_steps(&self, roots: [Option<NodeId>; 2]) -> bool {
        *self.step_changes.borrow_mut().entry(roots).or_insert_with(|| {
            let (code, mut seen) = (&self.old.code, BTreeSet::new());
            let mut waiting: Vec<UnitId> = roots[0].map(|root| code.unit_id_of(root)).into_iter().collect();
            while let Some(unit) = waiting.pop() {
                let scripts = code.unit(unit).reaches.iter().filter(|&&(script, _)| seen.insert(script));
                waiting.extend(scripts.map(|&(script, _)| code.scripts[script].unit));
            }
            self.changes_text(roots) || seen.into_iter().any(|script| self.changes_named(script))
        })
    }

    fn changes_named(&self, old_script: usize) -> bool {
        let was = &self.old.code.scripts[old_script];
        let root = self.root_of_same_line(self.old.code.unit(was.unit).root());
        let now = root.and_then(|root| self.new.code.script_of(root));
        Some(text_of_script(&self.old, was)) != now.map(|now| text_of_script(&self.new, now))
    }

    /// Whether a new node moves its own actor along a path.
    pub(super) fn moves(&self, new: NodeId) -> bool {
        own_motion(&self.new, new).0
    }

    /// Whether a script that moves its actor along a path, before the edit or after it, has changed: this one, or a
    /// named script that it reaches.
    pub fn changes_motion(&self, roots: [Option<NodeId>; 2]) -> bool {
        *self.motion_changes.borrow_mut().entry(roots).or_insert_with(|| {
            let [before, after] = [(&self.old, roots[0]), (&self.new, roots[1])]
                .map(|(scene, root)| root.map(|root| own_motion(scene, root)).unwrap_or_default());
            (before.0 || after.0)
                && (self.changes_text(roots) || before.1.iter().any(|&script| self.changes_motion_of(script)))
        })
    }

    fn changes_motion_of(&self, old_script: usize) -> bool {
        let old_root = self.old.code.unit(self.old.code.scripts[old_script].unit).root();
        self.changes_named(old_script)
            && (own_motion(&self.old, old_root).0
                || self.root_of_same_line(old_root).is_some_and(|it| self.moves(it)))
    }

    /// Whether a call leaves out an argument whose default has changed, which is as if that argument had.
    pub(super) fn changes_a_default_in_use(
        &self,
        was: &NamedScript,
        now: &NamedScript,
        given: &[Option<Expr>],
    ) -> bool {
        now.parameters.iter().enumerate().zip(given).any(|((at, (word, default)), given)| {
            let is_script = |&node: &NodeId| matches!(self.new.code.node(node).op, Op::Argument(it) if it.parameter == at);
            let old = was.parameters.iter().find(|(old, _)| old.name == word.name);
            let texts = old.and_then(|(_, old)| default_text(&self.old, old)).zip(default_text(&self.new, default));
            given.is_none() && !now.default_scripts.iter().any(is_script) && texts.is_some_and(|(old, new)| !old.eq(new))
        })
    }
}
