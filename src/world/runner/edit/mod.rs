//! Lets a script that is under way go on in its edited text, from the step that it had reached.
//!
//! `counterparts` finds which new step is which old one, `reached` says where that puts the script, and `rebuild` and
//! `calls` make the frames from the new root down to there. The frames of unchanged steps are kept as they are, so
//! those go on mid-step. A step that must begin gets a frame that waits; [`Runner::catch_up`] begins it, once every
//! script has its new frames and so may be reached by another's commands.

mod calls;
mod changes;
mod counterparts;
mod reached;
mod rebuild;

use std::collections::BTreeSet;

pub use changes::ScriptEdit;

use super::Runner;
use super::frames::{Scripts, State};
use super::interpreter::{Interpreter, Place};
use crate::script::NodeId;
use crate::source::Name;
use crate::world::eval::FrameId;
use crate::world::stage::{NONE, Slot, flag};
use reached::OldFrame;
use rebuild::Rebuild;

/// The most groups of locals that are copied for one script. Only scripts that wrap their arguments in one another
/// again and again have more than a few.
const MOST_COPIES: usize = 128;

impl Scripts {
    /// Takes a tree of frames apart, so that each can be kept or closed by itself.
    fn take_apart(&mut self, id: FrameId, all: &mut Vec<FrameId>) -> OldFrame {
        let (frame, mut children) = (*self.frame(id), Vec::new());
        let mut child = frame.child;
        while child != NONE {
            let next = self.frame(child).next;
            children.push(self.take_apart(child, all));
            child = next;
        }
        let own = self.frame(id);
        (own.child, own.next, own.follows) = (NONE, NONE, false);
        all.push(id);
        OldFrame { id, node: frame.node, state: frame.state, children }
    }
}

impl Rebuild<'_, '_> {
    /// The new frames of a whole script. `roots` are its old and its new node.
    fn script(&mut self, old: &OldFrame, [old_root, root]: [NodeId; 2], place: &Place<'_>) -> FrameId {
        let State::Root(old_locals) = old.state else { return self.part(Some(old), old_root, root, place) };
        let occasion = self.to.scripts.locals.occasion(old_locals);
        let scope = self.to.inside(old.node, old.state, place).scope;
        let locals = self.copy_locals(old_root, old_locals, root, &scope);
        let locals = locals.unwrap_or_else(|| self.to.scripts.locals.open(NONE, 0, 0));
        self.to.scripts.locals.set_occasion(locals, occasion);
        let inside = self.to.inside(root, State::Root(locals), place);
        let child = match old.children.first() {
            // A named script that Rhai ran, and that has ended with a call.
            Some(call @ OldFrame { state: State::Call { moves: 1.., .. }, .. })
                if call.node == old_root && self.edit.old.code.is_named_root(old_root) =>
            {
                self.call(root, call, &inside)
            }
            child => self.part(child, old_root, root, &inside),
        };
        self.to.scripts.open_round(root, State::Root(locals), child)
    }
}

impl Runner<'_> {
    /// Moves an actor's script to its edited text. `roots` are its old and its new node.
    pub fn continue_script(&mut self, edit: &ScriptEdit, slot: Slot, roots: [NodeId; 2]) {
        let frame = self.rebuild(edit, self.scripts.main.get(slot), roots, slot, true);
        self.scripts.main.set(slot, frame);
    }

    /// Moves an actor's handlers that are under way to their edited texts. `roots` gives the old and the new node of
    /// one; without those it is stopped.
    pub fn continue_handlers(
        &mut self,
        edit: &ScriptEdit,
        slot: Slot,
        roots: &dyn Fn(Name) -> Option<[NodeId; 2]>,
    ) {
        let mut runs = std::mem::take(self.scripts.runs.at_mut(slot));
        for run in &mut runs {
            match roots(run.handler) {
                Some(roots) => run.frame = self.rebuild(edit, run.frame, roots, slot, false),
                None => self.scripts.close(std::mem::replace(&mut run.frame, NONE)),
            }
        }
        runs.retain(|run| run.frame != NONE);
        *self.scripts.runs.at_mut(slot) = runs;
    }

    fn rebuild(
        &mut self,
        edit: &ScriptEdit,
        old: FrameId,
        roots: [NodeId; 2],
        slot: Slot,
        is_main: bool,
    ) -> FrameId {
        let mut old_frames = Vec::new();
        let old = self.scripts.take_apart(old, &mut old_frames);
        let (mut frame, mut reused) = (NONE, BTreeSet::new());
        self.sim.budget.begin_run();
        self.perform(&edit.new, slot, is_main, |to: &mut Interpreter<'_>, place| {
            let (seen_by_argument, copies_left) = (Default::default(), MOST_COPIES);
            let mut rebuild = Rebuild { to, edit, reused: Default::default(), seen_by_argument, copies_left };
            frame = rebuild.script(&old, roots, place);
            reused = rebuild.reused;
            Ok(frame)
        });
        old_frames.into_iter().filter(|id| !reused.contains(id)).for_each(|id| self.scripts.close(id));
        self.sim.stage.actors.mark(slot, flag::AWAKE, true);
        frame
    }

    /// Begins the steps that an edit has left waiting, and lets no time pass. An actor that does not run now begins
    /// them when it does.
    pub fn catch_up(&mut self, slot: Slot) {
        if !self.sim.stage.actors.is(slot, flag::RUNNING) {
            return;
        }
        let (scene, script) = (self.sim.stage.scene.clone(), self.scripts.main.get(slot));
        self.scripts.is_catching_up = true;
        if script != NONE {
            self.scripts.main.set(slot, NONE);
            self.perform_main(&scene, slot, |interpreter, place| interpreter.resume_root(script, place, 0.0));
        }
        self.resume_runs(&scene, slot, 0.0);
        self.scripts.is_catching_up = false;
    }
}
