//! Begins a script again after an edit, a return to its scene or a `load`: the one that `run` gave the actor
//! last, else its own.

use super::Locals;
use super::frames::{Handover, State};
use crate::math::Vec2;
use crate::scene::Scene;
use crate::script::{Code, NodeId, Op, Unit};
use crate::source::Name;
use crate::world::{NONE, Slot, World, flag};

/// A script that `run` has given an actor, told in a way that outlasts edits.
#[derive(Clone, Debug)]
pub struct Errand {
    /// The [`Unit::place`] of the line that it is written in.
    pub line: Name,
    /// Which `run` of that line has it. With none it is the whole line, a named script that Rhai has run.
    pub run: Option<u32>,
    pub locals: Locals,
}

/// What each `run` in a line starts.
fn runs<'a>(code: &'a Code, unit: &Unit) -> impl Iterator<Item = NodeId> + use<'a> {
    unit.nodes.clone().filter_map(|id| if let Op::Run(body) = code.node(id).op { Some(body) } else { None })
}

impl Errand {
    fn node_in(&self, code: &Code) -> Option<NodeId> {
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

impl World {
    /// What `run` has given an actor, if that is under way. `scene` is the one that its frames are from.
    pub(in crate::world) fn errand(&self, slot: Slot, scene: &Scene) -> Option<Errand> {
        let frame = self.scripts.frames.get(self.actors.script.get(slot) as usize)?;
        let State::Scope(locals) = frame.state else { return None };
        let (code, unit) = (&scene.code, scene.code.unit_of(frame.node));
        let run = runs(code, unit).position(|body| body == frame.node).map(|run| run as u32);
        let is_named = || code.scripts.iter().any(|script| code.unit(script.unit).root() == frame.node);
        let locals = &self.scripts.locals[locals as usize];
        (run.is_some() || is_named()).then(|| Errand { line: unit.place, run, locals: locals.clone() })
    }

    /// An actor that does not run now does nothing until it does, not even commands.
    pub(in crate::world) fn begin_again(&mut self, slot: Slot, errand: Option<Errand>) {
        let (scene, is_running) = (self.scene.clone(), self.actors.is(slot, flag::RUNNING));
        let given = errand.and_then(|errand| Some((errand.node_in(&scene.code)?, errand.locals)));
        let (node, held) = match (given, self.definition(slot).script) {
            (Some(given), _) => given,
            (None, Some(own)) if !is_running => {
                (scene.code.unit(own).root(), Locals { index: NONE, ..Locals::default() })
            }
            (None, _) => return self.start_script(slot),
        };
        let locals = self.scripts.new_locals(NONE, None, Vec2::ZERO);
        self.scripts.locals[locals as usize] = held;
        if is_running {
            self.budget.begin_run();
            self.scripts.handovers.push_back(Handover { slot, node, locals });
            return self.hand_over(&scene, NONE, 0.0);
        }
        self.scripts.close(self.actors.script.get(slot));
        let waiting = self.scripts.open(node, State::Scope(locals));
        self.actors.script.set(slot, waiting);
        self.actors.mark(slot, flag::AWAKE, true);
    }
}
