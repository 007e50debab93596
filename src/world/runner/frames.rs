//! Where each script has got to: a small tree of frames whose leaves are entries in the steps' pools.

use std::collections::{BTreeMap, VecDeque};

use crate::scene::Handler;
use crate::script::{ActorId, Code, NodeId, StepId};
use crate::source::{Name, Span};
use crate::world::eval::{Evaluator, FrameId, LocalStore, Variables};
use crate::world::rhai::RhaiCaller;
use crate::world::simulation::Simulation;
use crate::world::stage::{Column, NONE, Slot, Subjects};
use crate::world::step::{Pool, Steps};

/// One node of a script that is under way.
#[derive(Clone, Copy, Debug)]
pub struct ScriptFrame {
    pub node: NodeId,
    /// Its first frame inside.
    pub child: FrameId,
    /// The next member of the same group.
    pub next: FrameId,
    /// Whether it lasts only as long as the bounded members of its group.
    pub follows: bool,
    pub state: State,
}

/// What a frame remembers.
#[derive(Clone, Copy, Debug)]
pub enum State {
    Free,
    Step {
        step: StepId,
        entry: u32,
        is_driven: bool,
        /// Whether it is open and goes on for ever here.
        stretches: bool,
    },
    /// A sequence, `repeat`, `forever` or `while`, with the member or round that is next and how many there are.
    Series {
        next: u32,
        count: u32,
    },
    /// `until`, with the moment at which it began.
    Until {
        since: u64,
    },
    /// A Rhai function that goes on: the low bits of the tick of its last call, and how many ticks it has had.
    Rhai {
        last: u32,
        ticks: u32,
    },
    Group,
    /// The steps of `with` on one actor.
    With(ActorId),
    /// `each`, with the actor whose turn it is. Those to come are in `Scripts::turns`.
    Each(ActorId),
    /// `for`, with the group of its name and the round that is next. The frame keeps its list.
    For {
        locals: u32,
        next: u32,
    },
    /// A handler or what `run` started, with its group of locals.
    Root(u32),
    /// A named script, or one that was given as an argument.
    Call {
        locals: u32,
        /// The root of the named script, or the `Op::Argument`.
        body: NodeId,
        /// The latest call in last place that has taken the place of what the frame's node called, if any.
        via: NodeId,
        /// How many of those there have been, up to 255.
        moves: u8,
    },
    /// Steps with a `let` among them, and the group of its names.
    Block(u32),
    /// The node has yet to begin, which it does when its actor next runs.
    Waiting,
    /// An edit has removed what was left of it.
    Over,
}

/// A script that `run` has asked to give an actor.
#[derive(Clone, Copy, Debug)]
pub struct Handover {
    pub slot: Slot,
    pub node: NodeId,
    pub locals: u32,
}

/// All the scripts that are under way.
#[derive(Clone)]
pub struct Scripts {
    /// The root frame of each actor's script.
    pub(super) main: Column<FrameId>,
    /// Each actor's handlers that are under way.
    pub(super) runs: Column<Vec<Run>>,
    pub(super) frames: Vec<ScriptFrame>,
    free_frames: Vec<FrameId>,
    pub(super) locals: LocalStore,
    /// For each frame of an `each`, the actors whose turn is to come, last first.
    pub(super) turns: BTreeMap<FrameId, Subjects>,
    /// One for each step, but for flow steps.
    pub(super) pools: Vec<Option<Box<dyn Pool>>>,
    pub(super) handovers: VecDeque<Handover>,
    /// Whether scripts are resumed for no time, only so that the steps which wait after an edit begin.
    pub(super) is_catching_up: bool,
    pub(super) rhai: RhaiCaller,
    /// A buffer for those who hear a message, kept so that a tick allocates nothing.
    pub(super) listeners: Vec<(u32, ActorId)>,
}

impl Scripts {
    pub fn new(steps: &Steps) -> Self {
        Self {
            main: Column::new(NONE),
            runs: Column::default(),
            frames: Vec::new(),
            free_frames: Vec::new(),
            locals: LocalStore::default(),
            turns: BTreeMap::new(),
            pools: steps.pools(),
            handovers: VecDeque::new(),
            is_catching_up: false,
            rhai: RhaiCaller::default(),
            listeners: Vec::new(),
        }
    }

    /// An evaluator that sees these scripts' locals.
    #[inline]
    pub fn evaluator<'a>(
        &'a mut self,
        sim: &'a mut Simulation,
        variables: &'a mut Variables,
    ) -> Evaluator<'a> {
        Evaluator { sim, variables, locals: &mut self.locals }
    }

    pub fn locals(&self) -> &LocalStore {
        &self.locals
    }

    /// How many frames there are, open or closed.
    pub fn frame_capacity(&self) -> usize {
        self.frames.len()
    }

    /// Whether an actor's script, or one that `run` gave it, is under way.
    pub fn has_script(&self, slot: Slot) -> bool {
        self.main.get(slot) != NONE
    }

    /// Whether an actor has no run of this handler under way.
    pub fn is_idle(&self, slot: Slot, handler: &Handler) -> bool {
        self.runs.at(slot).iter().all(|run| run.handler != handler.id)
    }

    /// Ends an actor's script, but not its handlers.
    pub fn stop_script(&mut self, slot: Slot) {
        self.close(self.main.get(slot));
        self.main.set(slot, NONE);
    }

    /// Keeps the steps' times in seconds when the tick rate is multiplied by `factor`.
    pub fn rescale(&mut self, factor: f64) {
        self.pools.iter_mut().flatten().for_each(|pool| pool.rescale(factor));
    }

    #[inline]
    pub(super) fn frame(&mut self, id: FrameId) -> &mut ScriptFrame {
        &mut self.frames[id as usize]
    }

    pub(super) fn len(&self) -> usize {
        self.frames.len() - self.free_frames.len()
    }

    pub(super) fn open(&mut self, node: NodeId, state: State) -> FrameId {
        let frame = ScriptFrame { node, child: NONE, next: NONE, follows: false, state };
        match self.free_frames.pop() {
            Some(id) => {
                self.frames[id as usize] = frame;
                id
            }
            None => {
                self.frames.push(frame);
                self.frames.len() as FrameId - 1
            }
        }
    }

    /// A frame round one that is under way already.
    pub(super) fn open_round(&mut self, node: NodeId, state: State, child: FrameId) -> FrameId {
        let frame = self.open(node, state);
        self.frame(frame).child = child;
        frame
    }

    /// Ends a frame and all inside it.
    pub(super) fn close(&mut self, id: FrameId) {
        if id == NONE {
            return;
        }
        let mut child = self.frame(id).child;
        while child != NONE {
            let next = self.frame(child).next;
            self.close(child);
            child = next;
        }
        match std::mem::replace(&mut self.frame(id).state, State::Free) {
            State::Step { step, entry, .. } => {
                let moved = self.pools[usize::from(step)].as_mut().and_then(|pool| pool.remove(entry));
                if let Some(State::Step { entry: own, .. }) = moved.map(|moved| &mut self.frame(moved).state)
                {
                    *own = entry;
                }
            }
            State::Root(locals)
            | State::Call { locals, .. }
            | State::Block(locals)
            | State::For { locals, .. } => self.locals.close(locals),
            State::Each(_) => _ = self.turns.remove(&id),
            _ => {}
        }
        self.locals.drop_kept(id);
        self.free_frames.push(id);
    }

    /// A frame and all inside it.
    pub(super) fn tree(&self, root: FrameId, into: &mut Vec<FrameId>) {
        let mut next = root;
        while next != NONE {
            into.push(next);
            self.tree(self.frames[next as usize].child, into);
            next = self.frames[next as usize].next;
        }
    }

    /// Whether a frame and all inside it pass a test.
    pub(super) fn all_frames(&self, root: FrameId, test: &dyn Fn(&ScriptFrame) -> bool) -> bool {
        let frame = |id: FrameId| self.frames.get(id as usize);
        std::iter::successors(frame(root), |member| frame(member.next))
            .all(|member| test(member) && self.all_frames(member.child, test))
    }

    pub fn shrink_to_fit(&mut self) {
        self.frames.shrink_to_fit();
        self.main.shrink_to_fit();
        self.runs.shrink_to_fit();
        self.pools.iter_mut().flatten().for_each(|pool| pool.shrink_to_fit());
    }

    /// Where the steps are written that an actor's script and handlers are in the middle of.
    pub fn running_steps(&self, code: &Code, slot: Slot) -> Vec<Span> {
        let mut frames = Vec::new();
        self.tree(self.main.get(slot), &mut frames);
        self.runs.at(slot).iter().for_each(|run| self.tree(run.frame, &mut frames));
        let innermost = frames.iter().map(|&id| self.frames[id as usize]).filter(|frame| frame.child == NONE);
        innermost.map(|frame| code.nodes[frame.node as usize].span).collect()
    }
}

/// A handler that is under way.
#[derive(Clone, Copy, Debug)]
pub struct Run {
    pub handler: Name,
    pub frame: FrameId,
}
