//! Makes the frames of an edited script, down to the steps that the old one had reached.
//!
//! No step runs here, since its actor may be paused. One that must begin gets a frame that waits, and only expressions
//! are worked out: those of a `let` or a loop that is new, or has changed.

use std::collections::{BTreeMap, BTreeSet};

use super::ScriptEdit;
use super::reached::{Mark, OldFrame, Reached};
use crate::script::{Block, Failure, Kind, Length, NodeId, Op};
use crate::world::eval::{FrameId, Local};
use crate::world::runner::frames::State;
use crate::world::runner::interpreter::{Interpreter, Place};
use crate::world::runner::loops::item_of_round;
use crate::world::stage::NONE;

/// The work on one script.
pub struct Rebuild<'a, 'i> {
    pub to: &'a mut Interpreter<'i>,
    pub edit: &'a ScriptEdit,
    /// The old frames that are part of the new script. The rest are closed at the end.
    pub reused: BTreeSet<FrameId>,
    /// For each script that a call under way has as an argument, the locals that it sees.
    pub seen_by_argument: BTreeMap<NodeId, u32>,
    /// How many more groups of locals may be copied.
    pub copies_left: usize,
}

impl Rebuild<'_, '_> {
    /// The frame of the new node `top`, where `old` was the frame of `old_top`.
    pub fn part(
        &mut self,
        old: Option<&OldFrame>,
        old_top: NodeId,
        top: NodeId,
        place: &Place<'_>,
    ) -> FrameId {
        let edit = self.edit;
        let Some(old) = old else { return self.to.scripts.open(top, State::Over) };
        if matches!(old.state, State::Waiting) && old.node == old_top && old.children.is_empty() {
            return self.to.scripts.open(top, State::Waiting);
        }
        let pairs = edit.counterparts(old_top, top);
        let mut reached = Reached::new(&edit.old.code, &edit.new.code, &pairs, top);
        if reached.follow(old, &self.to.scripts.locals) {
            self.enter(top, &mut reached, None, place)
        } else {
            self.to.scripts.open(top, State::Over)
        }
    }

    /// The frame of a node on the way to a mark. `block` is the innermost round it.
    fn enter(
        &mut self,
        id: NodeId,
        reached: &mut Reached<'_>,
        block: Option<&Block>,
        place: &Place<'_>,
    ) -> FrameId {
        let op = &self.to.code.node(id).op;
        match reached.marks.get(&id).copied() {
            Some(Mark::GoesOn(old)) => return self.go_on(id, old, place),
            // A handler has no declared place to go back to, so the motion would overshoot.
            Some(Mark::Changed) if !self.to.is_main && self.edit.moves(id) => {
                return self.to.scripts.open(id, State::Over);
            }
            Some(Mark::Changed | Mark::Begins) => return self.to.scripts.open(id, State::Waiting),
            Some(Mark::EndsRound) | None => {}
        }
        let next = op.children().enumerate().find(|(_, child)| reached.way.contains(child));
        match (op, next) {
            (Op::Sequence(members), Some((at, member))) => {
                let passed =
                    members[..at].iter().try_for_each(|&it| self.pass_lets(it, reached, block, place));
                if let Err(failure) = passed {
                    return self.to.scripts.open(failure, State::Waiting);
                }
                let state = State::Series { next: at as u32 + 1, count: members.len() as u32 };
                let child = self.enter(member, reached, block, &self.to.inside(id, state, place));
                self.to.scripts.open_round(id, state, child)
            }
            (Op::Together(members), _) => self.enter_group(id, members, reached, block, place),
            (Op::Block(block), _) => {
                let locals = self.to.scripts.locals.open(place.scope.locals, block.first, block.names.len());
                let child = self.enter(block.body, reached, Some(block), &place.with_locals(locals));
                self.to.scripts.open_round(id, State::Block(locals), child)
            }
            _ if op.is_loop() => {
                let frame = match self.open_loop(id, reached.loops.get(&id).copied(), place) {
                    Ok(Some(frame)) => frame,
                    // It has no round to be in, or fails. It does the same if it begins, and then says why.
                    Ok(None) | Err(_) => return self.to.scripts.open(id, State::Waiting),
                };
                let child = match next {
                    Some((_, body)) => self.enter(body, reached, None, &self.to.inside_frame(frame, place)),
                    None => self.to.scripts.open(id, State::Over),
                };
                self.to.scripts.frame(frame).child = child;
                frame
            }
            (_, Some((_, branch))) => self.enter(branch, reached, None, &place.deeper()),
            (_, None) => self.to.scripts.open(id, State::Over),
        }
    }

    /// Gives their values to the `let`s in steps that the script is past. One whose text is as it was keeps what it
    /// held. The error is a `let` that fails.
    fn pass_lets(
        &mut self,
        id: NodeId,
        reached: &mut Reached<'_>,
        block: Option<&Block>,
        place: &Place<'_>,
    ) -> Result<(), NodeId> {
        match (&self.to.code.node(id).op, block) {
            (Op::Sequence(members) | Op::Together(members), Some(_)) => {
                members.iter().try_for_each(|&member| self.pass_lets(member, reached, block, place))
            }
            (Op::Let(values), Some(block)) => values.iter().try_for_each(|(at, expr)| {
                let own = &block.names[at - block.first];
                let held =
                    reached.lets.iter().position(|old| (old.0, old.1) == (own.word.name, own.fingerprint));
                let Some(held) = held else { return self.to.bind(*at, expr, &place.scope).map_err(|_| id) };
                self.to.scripts.locals.put(
                    place.scope.locals,
                    *at,
                    Local::Value(reached.lets.remove(held).2),
                );
                Ok(())
            }),
            _ => Ok(()),
        }
    }

    /// The members that were under way go on, those that had ended stay so, and the rest begin.
    fn enter_group(
        &mut self,
        id: NodeId,
        members: &[NodeId],
        reached: &mut Reached<'_>,
        block: Option<&Block>,
        place: &Place<'_>,
    ) -> FrameId {
        let (has_leader, mut frames) = (self.to.has_leader(members, &place.scope), Vec::new());
        for &member in members {
            let follows = has_leader && self.to.may_follow(member, &place.scope);
            let frame = if reached.way.contains(&member) {
                self.enter(member, reached, block, &self.to.member(id, follows, place))
            } else if reached.had_begun(member) && self.pass_lets(member, reached, block, place).is_ok() {
                continue;
            } else {
                self.to.scripts.open(member, State::Waiting)
            };
            self.to.scripts.frame(frame).follows = follows;
            frames.push(frame);
        }
        self.open_group(id, &frames)
    }

    fn open_group(&mut self, id: NodeId, members: &[FrameId]) -> FrameId {
        members.windows(2).for_each(|pair| self.to.scripts.frame(pair[0]).next = pair[1]);
        self.to.scripts.open_round(id, State::Group, members.first().copied().unwrap_or(NONE))
    }

    /// The frame of a loop in the round that it was in. A new loop is in its first, if it has one.
    fn open_loop(
        &mut self,
        id: NodeId,
        old: Option<&OldFrame>,
        place: &Place<'_>,
    ) -> Result<Option<FrameId>, Failure> {
        let (node, scope, old_code) = (self.to.code.node(id), &place.scope, &self.edit.old.code);
        let is_same = old.is_some_and(|old| old_code.node(old.node).fingerprint == node.fingerprint);
        let state = match (&node.op, old.map(|old| old.state)) {
            (Op::Repeat(times, _), state) if !is_same => {
                let count = self.to.evaluator().number(times, Kind::Count, scope)? as u32;
                match state {
                    Some(State::Series { next, .. }) => State::Series { next, count },
                    _ if count == 0 => return Ok(None),
                    _ => State::Series { next: 1, count },
                }
            }
            (Op::For(each), state) => {
                let items = match old.filter(|_| is_same) {
                    Some(old) => self.to.scripts.locals.kept(old.id).clone(),
                    None => self.to.items(&each.list, scope)?,
                };
                let store = &mut self.to.scripts.locals;
                let (item, next) = match state {
                    Some(State::For { locals, next }) => {
                        (Some(store.parameter(locals, store.count_seen(locals) - 1)), next)
                    }
                    _ => (item_of_round(&items, 0), 1),
                };
                let Some(item) = item else { return Ok(None) };
                let locals = store.open(scope.locals, each.local, 1);
                store.put(locals, each.local, Local::Value(item));
                let frame = self.to.scripts.open(id, State::For { locals, next });
                self.to.scripts.locals.keep(frame, items);
                return Ok(Some(frame));
            }
            (_, Some(state)) => state,
            (_, None) => return self.to.open_loop(id, scope).map(Some),
        };
        Ok(Some(self.to.scripts.open(id, state)))
    }

    /// The frame of a step that is under way and has not changed.
    fn go_on(&mut self, id: NodeId, old: &OldFrame, place: &Place<'_>) -> FrameId {
        let node = self.to.code.node(id);
        let old_body = self.edit.old.code.node(old.node).op.children().next().unwrap_or(old.node);
        match (old.state, &node.op) {
            (State::Step { step, is_driven, stretches, .. }, _) => {
                let ordered = self.to.vocabulary.steps[usize::from(step)].ordered;
                let now = (place.is_driven || ordered, place.stretches && node.length == Length::Open);
                // What stands round a step says how long it lasts, and who gives it its time.
                if now == (is_driven, stretches) {
                    self.reuse(id, old)
                } else {
                    self.to.scripts.open(id, State::Waiting)
                }
            }
            (State::Call { .. }, _) => self.call(id, old, place),
            (State::Group, &Op::With(_, body)) => {
                let mut members = Vec::new();
                for member in &old.children {
                    let inside = self.to.inside(id, member.state, &self.to.member(id, false, place));
                    let child = match member.state {
                        State::With(subject) if self.is_gone(subject) => continue,
                        _ => self.part(member.children.first(), old_body, body, &inside),
                    };
                    members.push(self.to.scripts.open_round(id, member.state, child));
                }
                self.open_group(id, &members)
            }
            (State::Each(member), &Op::Each(_, body)) => {
                let steps = old.children.first().filter(|_| !self.is_gone(member));
                let child = self.part(steps, old_body, body, &self.to.inside(id, old.state, place));
                self.to.scripts.frame(old.id).child = child;
                self.reuse(id, old)
            }
            _ => self.reuse(id, old),
        }
    }

    fn is_gone(&self, actor: crate::script::ActorId) -> bool {
        self.to.sim.stage.actors.find(actor).is_none()
    }

    fn reuse(&mut self, id: NodeId, old: &OldFrame) -> FrameId {
        self.reused.insert(old.id);
        self.to.scripts.frame(old.id).node = id;
        old.id
    }
}
