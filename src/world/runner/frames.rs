//! Where each script has got to: a small tree of frames whose leaves are entries in the steps' pools.

use crate::math::Vec2;
use crate::script::{ActorId, Failure, NodeId, StepId, Value};
use crate::world::column::Column;
use crate::world::pool::Pool;
use crate::world::{NONE, Slot, Steps};

/// An index into [`Scripts::frames`].
pub type FrameId = u32;

/// One node of a script that is under way.
#[derive(Clone, Copy, Debug)]
pub struct Frame {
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
    },
    /// A sequence or a counted loop, with the member or round that is next and how many there are.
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
    /// A named script, a handler or what `run` started, with its [`Locals`]. With no child, it has yet to begin.
    Scope(u32),
}

/// The parameters and the event that steps inside a frame can name.
#[derive(Clone, Debug, Default)]
pub struct Locals {
    pub parameters: Vec<Value>,
    pub index: u32,
    pub other: Option<ActorId>,
    pub normal: Vec2,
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
    pub frames: Vec<Frame>,
    free_frames: Vec<FrameId>,
    pub locals: Vec<Locals>,
    free_locals: Vec<u32>,
    /// A pool is taken out while its step has the world.
    pub pools: Vec<Option<Box<dyn Pool>>>,
    pub handovers: std::collections::VecDeque<Handover>,
    /// What steps hold beside their state, by frame.
    pub kept: Column<Value>,
    /// For each id that a traveller had in an earlier world, the one that it has now.
    pub(super) renamed: std::collections::BTreeMap<ActorId, ActorId>,
    /// Failures in the sweep, which wait for the runner.
    failures: std::collections::BTreeMap<FrameId, Failure>,
}

impl Scripts {
    pub fn new(steps: &Steps) -> Self {
        let (frames, free_frames, locals, free_locals, handovers, kept, renamed, failures) =
            Default::default();
        Self {
            frames,
            free_frames,
            locals,
            free_locals,
            pools: steps.0.clone(),
            handovers,
            kept,
            renamed,
            failures,
        }
    }

    #[inline]
    pub fn frame(&mut self, id: FrameId) -> &mut Frame {
        &mut self.frames[id as usize]
    }

    pub fn len(&self) -> usize {
        self.frames.len() - self.free_frames.len()
    }

    pub fn open(&mut self, node: NodeId, state: State) -> FrameId {
        let frame = Frame { node, child: NONE, next: NONE, follows: false, state };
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

    /// Ends a frame and all inside it.
    pub fn close(&mut self, id: FrameId) {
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
                self.failures.remove(&id);
            }
            State::Scope(locals) => self.drop_locals(locals),
            _ => {}
        }
        self.kept.reset(id);
        self.free_frames.push(id);
    }

    /// New locals with no parameters. They keep the room of earlier ones.
    pub fn new_locals(&mut self, index: u32, other: Option<ActorId>, normal: Vec2) -> u32 {
        let id = self.free_locals.pop().unwrap_or_else(|| {
            self.locals.push(Locals::default());
            self.locals.len() as u32 - 1
        });
        let locals = &mut self.locals[id as usize];
        (locals.index, locals.other, locals.normal) = (index, other, normal);
        id
    }

    pub fn drop_locals(&mut self, id: u32) {
        self.locals[id as usize].parameters.clear();
        self.free_locals.push(id);
    }

    pub fn parameters(&self, locals: u32) -> &[Value] {
        self.locals.get(locals as usize).map_or(&[], |locals| &locals.parameters)
    }

    pub fn parameter(&self, locals: u32, at: usize) -> Value {
        self.parameters(locals).get(at).cloned().unwrap_or_default()
    }

    pub fn keep_failure(&mut self, frame: FrameId, failure: Failure) {
        self.failures.insert(frame, failure);
    }

    pub fn take_failure(&mut self, frame: FrameId) -> Failure {
        self.failures.remove(&frame).unwrap_or_else(Failure::not_finite)
    }

    /// A frame and all inside it.
    pub fn tree(&self, root: FrameId, into: &mut Vec<FrameId>) {
        let mut next = root;
        while next != NONE {
            into.push(next);
            self.tree(self.frames[next as usize].child, into);
            next = self.frames[next as usize].next;
        }
    }

    pub fn shrink_to_fit(&mut self) {
        self.frames.shrink_to_fit();
        self.pools.iter_mut().flatten().for_each(|pool| pool.shrink_to_fit());
    }
}
