//! The values that running scripts hold: parameters, and the names of `let` and `for`.
//!
//! The compiler numbers the locals that can be seen at a point of a script from the outermost inward. Each call, block
//! and loop that is under way has a *group* with a run of those numbers, and a link to the group outside it. So a
//! look-up follows a few links, and steps that run side by side, as those of `with` do, each have their own inner
//! names while they share the outer ones.
//!
//! A script that is an argument sees the locals of the place where it was written, and may run after that has ended:
//! when it is given to a call in last place, or used in `run`. So a group counts its users and goes with the last.
//! A group only ever refers to older ones, so there are no cycles.
//!
//! All values lie in one array. A group that is free keeps its part of that for the next of its size, so opening and
//! closing one allocates nothing.

use std::collections::BTreeMap;
use std::ops::Range;

use super::scope::FrameId;
use crate::math::Vec2;
use crate::script::{ActorId, NodeId, Value};
use crate::world::stage::{Column, NONE};

/// What one local holds.
#[derive(Clone, Debug, Default)]
pub enum Local {
    /// Its `let` has not run yet.
    #[default]
    Unset,
    Value(Value),
    Script(ScriptArgument),
}

/// A script that was given as an argument. It is a user of its group.
#[derive(Clone, Copy, Debug)]
pub struct ScriptArgument {
    /// Its `Op::Argument`.
    pub node: NodeId,
    /// The group that was innermost where it was written.
    pub locals: u32,
}

/// What `index`, `other` and `normal` were when a handler or what `run` started began.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Occasion {
    pub index: u32,
    pub other: Option<ActorId>,
    pub normal: Vec2,
}

impl Default for Occasion {
    fn default() -> Self {
        Self { index: NONE, other: None, normal: Vec2::ZERO }
    }
}

#[derive(Clone, Copy)]
struct Group {
    /// Where its locals lie in the array.
    start: u32,
    count: u16,
    /// The number of its first local. Lower ones are in the outer groups.
    first: u16,
    outer: u32,
    users: u32,
    /// Whether a script that was written inside it names the scripts that it holds.
    lends_scripts: bool,
}

impl Group {
    fn range(self) -> Range<usize> {
        self.start as usize..self.start as usize + usize::from(self.count)
    }
}

/// The locals of all running scripts. The runner owns it, and lends it to the evaluator and to steps.
#[derive(Clone, Default)]
pub struct LocalStore {
    locals: Vec<Local>,
    groups: Vec<Group>,
    /// The groups that are not in use, by their size.
    free: Vec<Vec<u32>>,
    in_use: usize,
    /// By group.
    occasions: Column<Occasion>,
    /// What steps hold beside their state, by frame.
    kept: Column<Value>,
    /// A buffer for the groups that have lost a user.
    released: Vec<u32>,
    /// What is written to a local that does not exist, as when Rhai runs a named script without its arguments.
    stray: Value,
}

impl LocalStore {
    /// A group of unset locals with the numbers from `first` on. Whoever opens it must [`close`](Self::close) it.
    #[inline]
    pub fn open(&mut self, outer: u32, first: usize, count: usize) -> u32 {
        self.retain(outer);
        self.in_use += 1;
        let (start, first) = (self.locals.len() as u32, first as u16);
        let group = Group { start, count: count as u16, first, outer, users: 1, lends_scripts: false };
        if let Some(id) = self.free.get_mut(count).and_then(Vec::pop) {
            let old = &mut self.groups[id as usize];
            *old = Group { start: old.start, ..group };
            return id;
        }
        self.locals.resize(self.locals.len() + count, Local::Unset);
        self.groups.push(group);
        self.groups.len() as u32 - 1
    }

    /// A group with a copy of every local that is seen from another.
    pub fn copy(&mut self, from: u32) -> u32 {
        let count = self.count_seen(from);
        let id = self.open(NONE, 0, count);
        for at in 0..count {
            let local = self.share(from, at);
            self.put(id, at, local);
        }
        id
    }

    /// Ends a group for the call, block or loop that opened it.
    #[inline]
    pub fn close(&mut self, id: u32) {
        let Some(&group) = self.groups.get(id as usize) else { return };
        // What outlives it needs only its values. Keeping its scripts too would let a state machine that hands on a
        // new script in each round hold all the earlier ones.
        if group.users > 1 && !group.lends_scripts {
            for local in &mut self.locals[group.range()] {
                if let Local::Script(script) = *local {
                    self.released.push(script.locals);
                    *local = Local::Unset;
                }
            }
        }
        self.release(id);
    }

    #[inline]
    fn retain(&mut self, id: u32) {
        if let Some(group) = self.groups.get_mut(id as usize) {
            group.users += 1;
        }
    }

    /// Takes a user from a group, and from those that only it was using. A chain may be long, so this is a loop.
    fn release(&mut self, id: u32) {
        let mut next = Some(id);
        while let Some(id) = next.take().or_else(|| self.released.pop()) {
            let Some(group) = self.groups.get_mut(id as usize) else { continue };
            group.users -= 1;
            if group.users > 0 {
                continue;
            }
            let (group, size) = (*group, usize::from(group.count));
            for local in &mut self.locals[group.range()] {
                if let Local::Script(script) = std::mem::take(local) {
                    self.released.push(script.locals);
                }
            }
            if self.free.len() <= size {
                self.free.resize(size + 1, Vec::new());
            }
            self.free[size].push(id);
            self.occasions.reset(id);
            self.in_use -= 1;
            next = Some(group.outer);
        }
    }

    /// A script as an argument, which sees these locals. It must be [`put`](Self::put) somewhere.
    pub fn capture(&mut self, node: NodeId, locals: u32, names_scripts: bool) -> Local {
        self.retain(locals);
        if names_scripts {
            self.lend_scripts(locals);
        }
        Local::Script(ScriptArgument { node, locals })
    }

    /// Lets the scripts that are seen from a group last as long as it is used, even after it is closed.
    pub fn lend_scripts(&mut self, mut id: u32) {
        while let Some(group) = self.groups.get_mut(id as usize) {
            group.lends_scripts = true;
            id = group.outer;
        }
    }

    /// Whether a script is among the locals that are seen from a group.
    pub fn sees_scripts(&self, id: u32) -> bool {
        (0..self.count_seen(id)).any(|at| matches!(self.local(id, at), Local::Script(_)))
    }

    /// A copy of a local, which must be [`put`](Self::put) somewhere.
    pub fn share(&mut self, id: u32, at: usize) -> Local {
        let local = self.local(id, at).clone();
        if let Local::Script(script) = local {
            self.retain(script.locals);
        }
        local
    }

    /// Gives a local that is unset or a value what it holds.
    #[inline]
    pub fn put(&mut self, id: u32, at: usize, local: Local) {
        if let Some(place) = self.place(id, at) {
            self.locals[place] = local;
        }
    }

    /// Where in the array a local lies, as seen from a group.
    #[inline]
    fn place(&self, mut id: u32, at: usize) -> Option<usize> {
        loop {
            let group = self.groups.get(id as usize)?;
            if let Some(own) = at.checked_sub(usize::from(group.first)) {
                return (own < usize::from(group.count)).then_some(group.start as usize + own);
            }
            id = group.outer;
        }
    }

    #[inline]
    pub fn local(&self, id: u32, at: usize) -> &Local {
        self.place(id, at).map_or(&Local::Unset, |place| &self.locals[place])
    }

    /// How many locals there are in a group and those outside it.
    pub fn count_seen(&self, id: u32) -> usize {
        self.groups.get(id as usize).map_or(0, |group| usize::from(group.first + group.count))
    }

    #[inline]
    pub fn parameter(&self, id: u32, at: usize) -> Value {
        self.parameter_ref(id, at).clone()
    }

    #[inline]
    pub fn parameter_ref(&self, id: u32, at: usize) -> &Value {
        if let Local::Value(value) = self.local(id, at) { value } else { &Value::None }
    }

    #[inline]
    pub fn parameter_mut(&mut self, id: u32, at: usize) -> &mut Value {
        let Some(place) = self.place(id, at) else { return &mut self.stray };
        let local = &mut self.locals[place];
        if matches!(local, Local::Unset) {
            *local = Local::Value(Value::None);
        }
        if let Local::Value(value) = local { value } else { &mut self.stray }
    }

    pub fn occasion(&self, id: u32) -> Occasion {
        self.occasions.get(id)
    }

    pub fn set_occasion(&mut self, id: u32, occasion: Occasion) {
        self.occasions.set(id, occasion);
    }

    pub fn groups_in_use(&self) -> usize {
        self.in_use
    }

    /// The memory that it has, in use or not, without that inside lists and texts.
    pub fn bytes(&self) -> usize {
        self.locals.len() * size_of::<Local>()
            + self.groups.len() * (size_of::<Group>() + size_of::<Occasion>())
    }

    /// Holds a value for a frame until [`Self::drop_kept`].
    pub fn keep(&mut self, frame: FrameId, value: Value) {
        *self.kept.at_mut(frame) = value;
    }

    pub fn kept(&self, frame: FrameId) -> &Value {
        self.kept.at(frame)
    }

    #[inline]
    pub fn drop_kept(&mut self, frame: FrameId) {
        self.kept.reset(frame);
    }

    /// Every local's value and every kept one.
    pub fn values(&self) -> impl Iterator<Item = &Value> {
        let held =
            self.locals.iter().filter_map(|it| if let Local::Value(value) = it { Some(value) } else { None });
        held.chain(self.kept.written())
    }

    /// Moves every script that a local holds to another scene's code. One that is not there does nothing from now on.
    pub fn relink_scripts(&mut self, find: &dyn Fn(NodeId) -> Option<NodeId>) {
        for place in 0..self.locals.len() {
            let Local::Script(script) = self.locals[place] else { continue };
            match find(script.node) {
                Some(node) => self.locals[place] = Local::Script(ScriptArgument { node, ..script }),
                None => {
                    self.locals[place] = Local::Unset;
                    self.release(script.locals);
                }
            }
        }
    }

    /// Gives the actors in locals and events the ids that they have in another world.
    pub fn rename_actors(&mut self, ids: &BTreeMap<ActorId, ActorId>) {
        let rename = |id: &mut ActorId| *id = ids.get(id).copied().unwrap_or(*id);
        self.occasions.written_mut().iter_mut().filter_map(|it| it.other.as_mut()).for_each(rename);
        for local in &mut self.locals {
            if let Local::Value(Value::Actor(id)) = local {
                rename(id);
            }
        }
    }
}
