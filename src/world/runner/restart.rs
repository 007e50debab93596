//! What becomes of a script after an edit, a return to its scene or a `load`: it goes on in the new code if it
//! is unchanged, and else begins again. What begins is the script that `run` gave the actor last, else its own.

use super::Runner;
use super::frames::{Handover, Scripts, State};
use crate::math::Vec2;
use crate::scene::Scene;
use crate::script::{ActorId, Code, NodeId, Op, Unit, Value};
use crate::source::Name;
use crate::world::eval::{FrameId, Local, Occasion};
use crate::world::stage::{NONE, Slot, flag};

/// A script that `run` has given an actor, told in a way that outlasts edits.
#[derive(Clone, Debug)]
pub struct AssignedScript {
    /// The [`Unit::place`] of the line that it is written in.
    pub line: Name,
    /// Which `run` of that line has it. With none it is the whole line, a named script that Rhai has run.
    pub run: Option<u32>,
    pub locals: Locals,
}

/// What the names in an [`AssignedScript`] stand for.
#[derive(Clone, Debug, Default)]
pub struct Locals {
    pub parameters: Vec<Value>,
    pub index: u32,
    pub other: Option<ActorId>,
    pub normal: Vec2,
}

/// What each `run` in a line starts.
fn runs<'a>(code: &'a Code, unit: &Unit) -> impl Iterator<Item = NodeId> + use<'a> {
    unit.nodes.clone().filter_map(|id| if let Op::Run(body) = code.node(id).op { Some(body) } else { None })
}

impl AssignedScript {
    pub fn node_in(&self, code: &Code) -> Option<NodeId> {
        match self.run {
            Some(run) => {
                runs(code, code.units.iter().find(|unit| unit.place == self.line)?).nth(run as usize)
            }
            None => {
                code.scripts.iter().find(|it| it.word.name == self.line).map(|it| code.unit(it.unit).root())
            }
        }
    }
}

impl Scripts {
    /// Moves a script that is under way to another scene's code. Fails if any part of it has changed.
    pub(super) fn relink(&mut self, root: FrameId, find: &dyn Fn(NodeId) -> Option<NodeId>) -> bool {
        let mut frames = Vec::new();
        self.tree(root, &mut frames);
        frames.into_iter().all(|id| {
            let frame = self.frame(id);
            debug_assert!(!matches!(frame.state, State::Free));
            let Some(node) = find(frame.node) else { return false };
            frame.node = node;
            if let State::Call { body, .. } = &mut frame.state {
                let Some(node) = find(*body) else { return false };
                *body = node;
            }
            true
        })
    }

    /// What `run` has given an actor, if that is under way. `scene` is the one that its frames are from.
    pub fn assigned(&self, slot: Slot, scene: &Scene) -> Option<AssignedScript> {
        let frame = self.frames.get(self.main.get(slot) as usize)?;
        let State::Root(locals) = frame.state else { return None };
        let (code, unit) = (&scene.code, scene.code.unit_of(frame.node));
        let run = runs(code, unit).position(|body| body == frame.node).map(|run| run as u32);
        let is_named = || code.scripts.iter().any(|script| code.unit(script.unit).root() == frame.node);
        let Occasion { index, other, normal } = self.locals.occasion(locals);
        let parameters = (0..self.locals.count_seen(locals)).map(|at| self.locals.parameter(locals, at));
        (run.is_some() || is_named()).then(|| AssignedScript {
            line: unit.place,
            run,
            locals: Locals { parameters: parameters.collect(), index, other, normal },
        })
    }

    /// Moves an actor's script to an edited scene's code, where `find` gives each node's new id. If any part of it
    /// has changed, this fails and the caller must stop the script.
    pub fn relink_script(&mut self, slot: Slot, find: &dyn Fn(NodeId) -> Option<NodeId>) -> bool {
        self.relink(self.main.get(slot), find)
    }

    /// The same for an actor's handlers under way. Those that have changed are stopped.
    pub fn relink_handlers(
        &mut self,
        slot: Slot,
        is_unchanged: &dyn Fn(Name) -> bool,
        find: &dyn Fn(NodeId) -> Option<NodeId>,
    ) {
        if self.runs.at(slot).is_empty() {
            return;
        }
        let mut runs = std::mem::take(self.runs.at_mut(slot));
        runs.retain(|run| {
            let goes_on = is_unchanged(run.handler) && self.relink(run.frame, find);
            if !goes_on {
                self.close(run.frame);
            }
            goes_on
        });
        *self.runs.at_mut(slot) = runs;
    }
}

impl Runner<'_> {
    /// An actor that does not run now does nothing until it does, not even commands.
    pub fn begin_again(&mut self, slot: Slot, assigned: Option<AssignedScript>) {
        let (scene, is_running) =
            (self.sim.stage.scene.clone(), self.sim.stage.actors.is(slot, flag::RUNNING));
        let given = assigned.and_then(|assigned| Some((assigned.node_in(&scene.code)?, assigned.locals)));
        let (node, held) = match (given, self.sim.stage.definition(slot).script) {
            (Some(given), _) => given,
            (None, Some(own)) if !is_running => {
                (scene.code.unit(own).root(), Locals { index: NONE, ..Locals::default() })
            }
            (None, _) => return self.start_script(slot),
        };
        let (store, Locals { parameters, index, other, normal }) = (&mut self.scripts.locals, held);
        let locals = store.open(NONE, 0, parameters.len());
        store.set_occasion(locals, Occasion { index, other, normal });
        parameters.into_iter().enumerate().for_each(|(at, value)| store.put(locals, at, Local::Value(value)));
        if is_running {
            self.sim.budget.begin_run();
            self.scripts.handovers.push_back(Handover { slot, node, locals });
            return self.hand_over(&scene, NONE, 0.0);
        }
        self.scripts.close(self.scripts.main.get(slot));
        let waiting = self.scripts.open(node, State::Waiting);
        let root = self.scripts.open_round(node, State::Root(locals), waiting);
        self.scripts.main.set(slot, root);
        self.sim.stage.actors.mark(slot, flag::AWAKE, true);
    }
}
