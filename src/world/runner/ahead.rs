//! What is left of the scripts that an actor has under way.

use super::frames::{Scripts, State};
use crate::script::{Code, NodeId, Op};
use crate::world::eval::Local;
use crate::world::stage::{NONE, Slot};

/// A node that a script is not yet done with.
#[derive(Clone, Copy, Debug)]
pub enum Ahead {
    /// It has begun. What is left inside it is listed by itself.
    UnderWay(NodeId),
    /// All of it may yet run, or run again.
    ToCome(NodeId),
}

impl Scripts {
    /// What is left of an actor's script and of its handlers that are under way.
    pub fn ahead_of(&self, code: &Code, slot: Slot) -> Vec<Ahead> {
        let mut frames = Vec::new();
        self.tree(self.main.get(slot), &mut frames);
        self.runs.at(slot).iter().for_each(|run| self.tree(run.frame, &mut frames));
        let mut ahead = Vec::new();
        for frame in frames.into_iter().map(|id| self.frames[id as usize]) {
            match (frame.state, &code.node(frame.node).op) {
                (State::Series { next, .. }, Op::Sequence(members)) => {
                    ahead.extend(members.iter().skip(next as usize).copied().map(Ahead::ToCome));
                }
                (State::Series { .. } | State::Until { .. } | State::For { .. } | State::Each(_), _) => {
                    ahead.push(Ahead::ToCome(frame.node))
                }
                (State::Over, _) => {}
                (State::Waiting, _) if frame.child == NONE => ahead.push(Ahead::ToCome(frame.node)),
                (State::Call { locals, .. } | State::Root(locals), _) => {
                    ahead.push(Ahead::UnderWay(frame.node));
                    let held = (0..self.locals.count_seen(locals)).map(|at| self.locals.local(locals, at));
                    ahead.extend(held.filter_map(|local| match local {
                        Local::Script(script) => Some(Ahead::ToCome(script.node)),
                        _ => None,
                    }));
                }
                _ => ahead.push(Ahead::UnderWay(frame.node)),
            }
        }
        ahead
    }
}
