//! Moves unchanged scripts to another scene's code, and begins scripts again after an edit, a return to their scene
//! or a `load`. What begins is the script that `run` gave the actor last, else its own.

use super::Runner;
use super::frames::{Handover, Scripts, State};
use crate::math::Vec2;
use crate::scene::Scene;
use crate::script::{ActorId, Code, NodeId, Op, Unit, Value};
use crate::source::Name;
use crate::world::eval::{FrameId, Local, LocalStore, Occasion};
use crate::world::stage::{NONE, Slot, flag};

/// The most scripts, given as arguments and inside one another, that an [`AssignedScript`] holds.
const MOST_HELD_SCRIPTS: usize = 24;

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
    /// The parameters that are scripts, by their places. Their `run` says which of its line's script arguments each is.
    pub scripts: Vec<(usize, AssignedScript)>,
    pub index: u32,
    pub other: Option<ActorId>,
    pub normal: Vec2,
}

/// What each `run` in a line starts.
fn runs<'a>(code: &'a Code, unit: &Unit) -> impl Iterator<Item = NodeId> + use<'a> {
    unit.nodes.clone().filter_map(|id| if let Op::Run(body) = code.node(id).op { Some(body) } else { None })
}

fn script_arguments<'a>(code: &'a Code, unit: &Unit) -> impl Iterator<Item = NodeId> + use<'a> {
    unit.nodes.clone().filter(|&id| code.is_argument(id))
}

impl AssignedScript {
    fn unit_in<'a>(&self, code: &'a Code) -> Option<&'a Unit> {
        code.units.iter().find(|unit| unit.place == self.line)
    }

    pub fn node_in(&self, code: &Code) -> Option<NodeId> {
        match self.run {
            Some(run) => runs(code, self.unit_in(code)?).nth(run as usize),
            None => {
                code.scripts.iter().find(|it| it.word.name == self.line).map(|it| code.unit(it.unit).root())
            }
        }
    }

    /// The same locals for what another `run` starts.
    pub fn moved_to(self, code: &Code, node: NodeId) -> Self {
        let unit = code.unit_of(node);
        Self {
            line: unit.place,
            run: runs(code, unit).position(|body| body == node).map(|run| run as u32),
            ..self
        }
    }
}

impl Locals {
    /// A copy of what is seen from a group. There is none if that has more scripts than are `left`.
    fn of(store: &LocalStore, id: u32, code: &Code, left: &mut usize) -> Option<Self> {
        let Occasion { index, other, normal } = store.occasion(id);
        let parameters = (0..store.count_seen(id)).map(|at| store.parameter(id, at)).collect();
        let mut scripts = Vec::new();
        for at in 0..store.count_seen(id) {
            let Local::Script(script) = *store.local(id, at) else { continue };
            *left = left.checked_sub(1)?;
            let unit = code.unit_of(script.node);
            let run = script_arguments(code, unit).position(|node| node == script.node).map(|run| run as u32);
            let locals = Self::of(store, script.locals, code, left)?;
            scripts.push((at, AssignedScript { line: unit.place, run, locals }));
        }
        Some(Self { parameters, scripts, index, other, normal })
    }

    /// A new group with these, for a node. An edit since they were copied may have given that more locals, or fewer.
    fn open(self, store: &mut LocalStore, code: &Code, node: NodeId) -> u32 {
        let Self { parameters, scripts, index, other, normal } = self;
        let count = code.locals_at(node).len();
        let id = store.open(NONE, 0, count);
        store.set_occasion(id, Occasion { index, other, normal });
        parameters.into_iter().enumerate().for_each(|(at, value)| store.put(id, at, Local::Value(value)));
        for (at, script) in scripts {
            let found = script.unit_in(code).zip(script.run);
            let node = found.and_then(|(unit, run)| script_arguments(code, unit).nth(run as usize));
            if let Some(node) =
                node.filter(|_| at < count && !matches!(store.local(id, at), Local::Script(_)))
            {
                let seen = script.locals.open(store, code, node);
                let local = store.capture(node, seen, true);
                store.put(id, at, local);
                store.close(seen);
            }
        }
        id
    }
}

impl Scripts {
    /// Whether every node of a script that is under way is in another scene's code.
    fn fits(&self, root: FrameId, find: &dyn Fn(NodeId) -> Option<NodeId>) -> bool {
        self.all_frames(root, &|frame| match frame.state {
            State::Call { body, via, .. } => {
                [frame.node, body, via].into_iter().all(|node| node == NONE || find(node).is_some())
            }
            _ => find(frame.node).is_some(),
        })
    }

    /// Whether a script has another as an argument, whose node is not in its frames.
    pub(super) fn holds_scripts(&self, root: FrameId) -> bool {
        !self.all_frames(root, &|frame| match frame.state {
            State::Call { locals, .. } | State::Root(locals) => !self.locals.sees_scripts(locals),
            _ => true,
        })
    }

    /// Moves a script that is under way to another scene's code. If any part of it has changed, this fails and does
    /// nothing.
    pub(super) fn relink(&mut self, root: FrameId, find: &dyn Fn(NodeId) -> Option<NodeId>) -> bool {
        if !self.fits(root, find) {
            return false;
        }
        let mut frames = Vec::new();
        self.tree(root, &mut frames);
        let moved = |node: NodeId| if node == NONE { NONE } else { find(node).unwrap_or(node) };
        for id in frames {
            let frame = self.frame(id);
            frame.node = moved(frame.node);
            if let State::Call { body, via, .. } = &mut frame.state {
                (*body, *via) = (moved(*body), moved(*via));
            }
        }
        true
    }

    /// The node that `run` has given an actor, if that is under way. `scene` is the one that its frames are from.
    pub fn assigned_node(&self, slot: Slot, scene: &Scene) -> Option<NodeId> {
        let frame = self.frames.get(self.main.get(slot) as usize)?;
        // The actor's own script has such a frame too, while it waits to begin again.
        let is_own =
            || scene.code.unit_of(frame.node).root() == frame.node && !scene.code.is_named_root(frame.node);
        (matches!(frame.state, State::Root(_)) && !is_own()).then_some(frame.node)
    }

    /// The same with its locals, in a way that outlasts the scene.
    pub fn assigned(&self, slot: Slot, scene: &Scene) -> Option<AssignedScript> {
        let node = self.assigned_node(slot, scene)?;
        let State::Root(locals) = self.frames[self.main.get(slot) as usize].state else { return None };
        let mut left = MOST_HELD_SCRIPTS;
        let locals = Locals::of(&self.locals, locals, &scene.code, &mut left)?;
        Some(AssignedScript { line: Name::default(), run: None, locals }.moved_to(&scene.code, node))
    }

    /// Moves an actor's script to an edited scene's code, where `find` gives the new id of each node whose line has not
    /// changed. If that is not all it takes, this fails and does nothing.
    pub fn relink_script(&mut self, slot: Slot, find: &dyn Fn(NodeId) -> Option<NodeId>) -> bool {
        !self.holds_scripts(self.main.get(slot)) && self.relink(self.main.get(slot), find)
    }

    /// The same for all of an actor's handlers that are under way.
    pub fn relink_handlers(
        &mut self,
        slot: Slot,
        is_unchanged: &dyn Fn(Name) -> bool,
        find: &dyn Fn(NodeId) -> Option<NodeId>,
    ) -> bool {
        let runs = self.runs.at(slot).clone();
        runs.iter().all(|run| {
            is_unchanged(run.handler) && !self.holds_scripts(run.frame) && self.fits(run.frame, find)
        }) && runs.iter().all(|run| self.relink(run.frame, find))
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
        let locals = held.open(&mut self.scripts.locals, &scene.code, node);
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
