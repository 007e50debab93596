//! Carries calls that are under way, and their locals, over to an edited scene. Locals go by their names.

use super::reached::OldFrame;
use super::rebuild::Rebuild;
use crate::script::{Code, NamedScript, NodeId, Op};
use crate::world::eval::{FrameId, Local, Scope};
use crate::world::runner::calls::steps_of;
use crate::world::runner::frames::State;
use crate::world::runner::interpreter::{Callee, Place};
use crate::world::stage::NONE;

impl Rebuild<'_, '_> {
    /// The frame of a call whose own arguments have not changed. If it cannot go on, it begins again.
    pub fn call(&mut self, id: NodeId, old: &OldFrame, place: &Place<'_>) -> FrameId {
        for argument in self.to.code.node(id).op.children() {
            self.seen_by_argument.insert(argument, place.scope.locals);
        }
        let frame = self.caller_again(id, old, place).or_else(|| self.callee_again(id, old, place));
        frame.unwrap_or_else(|| self.to.scripts.open(id, State::Waiting))
    }

    /// Goes on in the script that the call is running now.
    fn callee_again(&mut self, id: NodeId, old: &OldFrame, place: &Place<'_>) -> Option<FrameId> {
        let State::Call { locals: old_locals, body: old_body, via, moves } = old.state else { return None };
        let (edit, code) = (self.edit, self.to.code);
        let (body, locals) = match &code.node(id).op {
            Op::Call(script, values, scripts) if moves == 0 => {
                let (was, script) = (edit.old.code.script_of(old_body)?, &code.scripts[*script]);
                if edit.changes_a_default_in_use(was, script, values) {
                    return None;
                }
                let locals = self.to.scripts.locals.open(NONE, 0, script.parameters.len());
                self.to.give_scripts(script, scripts, locals, &place.scope);
                self.carry_values(was, old_locals, script, locals);
                let given = self.to.give_values(script, values, locals, &place.scope);
                given.inspect_err(|_| self.to.scripts.locals.close(locals)).ok()?;
                (code.unit(script.unit).root(), locals)
            }
            Op::Perform(_) if moves == 0 => {
                let Callee { body, locals, .. } = self.to.callee(id, &place.scope).ok()??;
                (body, locals)
            }
            _ if edit.old.code.is_argument(old_body) => {
                let body = edit.counterpart(old_body)?;
                let (seen, is_copy) = self.seen_by(old_body, old_locals, body, &place.scope)?;
                let store = &mut self.to.scripts.locals;
                let locals = store.open(seen, store.count_seen(seen), 0);
                store.lend_scripts(seen);
                store.close(if is_copy { seen } else { NONE });
                (body, locals)
            }
            _ => {
                let body = edit.root_of_same_line(old_body)?;
                (body, self.copy_locals(old_body, old_locals, body, &place.scope)?)
            }
        };
        let old_steps = steps_of(&edit.old.code, old_body);
        let child = self.part(old.children.first(), old_steps, steps_of(code, body), &place.in_call(locals));
        let via = if via == NONE { NONE } else { edit.counterpart(via).unwrap_or(NONE) };
        Some(self.to.scripts.open_round(id, State::Call { locals, body, via, moves }, child))
    }

    /// Where a call in last place has changed, or has steps after it now, brings back the script that it is written in.
    /// That had given up its frames and locals. So this can be done only if its arguments can be worked out again: if
    /// it takes none, or is the one that the node itself calls.
    fn caller_again(&mut self, id: NodeId, old: &OldFrame, place: &Place<'_>) -> Option<FrameId> {
        let State::Call { locals, body, via, moves } = old.state else { return None };
        let (edit, code) = (self.edit, self.to.code);
        let was = edit.old.code.script_of(via).filter(|_| via != NONE)?;
        let is_as_it_was = |new: NodeId| {
            code.node(new).is_last_call && code.node(new).fingerprint == edit.old.code.node(via).fingerprint
        };
        if edit.counterpart(via).is_some_and(is_as_it_was) || edit.old.code.is_in_argument(via) {
            return None;
        }
        let root = edit.root_of_same_line(via)?;
        let is_first = moves == 1
            && matches!(code.node(id).op, Op::Call(script, ..) if code.unit(code.scripts[script].unit).root() == root);
        let own = match code.script_of(root)? {
            _ if is_first => self.to.callee(id, &place.scope).ok()??.locals,
            script if script.parameters.is_empty() => self.to.scripts.locals.open(NONE, 0, 0),
            _ => return None,
        };
        let state = State::Call { locals, body, via: NONE, moves: 0 };
        let last_call = OldFrame { node: via, state, ..old.clone() };
        let child =
            self.part(Some(&last_call), edit.old.code.unit(was.unit).root(), root, &place.in_call(own));
        let state = State::Call { locals: own, body: root, via: NONE, moves: u8::from(!is_first) };
        Some(self.to.scripts.open_round(id, state, child))
    }

    /// Gives the parameters that are still unset the values that those of the same names had.
    fn carry_values(&mut self, was: &NamedScript, old_locals: u32, script: &NamedScript, locals: u32) {
        let store = &mut self.to.scripts.locals;
        for (at, (word, _)) in script.parameters.iter().enumerate() {
            let old_at = was.parameters.iter().position(|(old, _)| old.name == word.name);
            if let (Some(Local::Value(value)), Local::Unset) =
                (old_at.map(|old_at| store.local(old_locals, old_at)), store.local(locals, at))
            {
                store.put(locals, at, Local::Value(value.clone()));
            }
        }
    }

    /// The locals that a script which is an argument sees now. If the call that it was given to has ended, they are a
    /// copy, which the caller closes.
    fn seen_by(
        &mut self,
        old: NodeId,
        old_locals: u32,
        new: NodeId,
        scope: &Scope<'_>,
    ) -> Option<(u32, bool)> {
        match self.seen_by_argument.get(&new) {
            Some(&seen) => Some((seen, false)),
            None => Some((self.copy_locals(old, old_locals, new, scope)?, true)),
        }
    }

    /// One new group with all the locals that a new node sees, from those that an old one saw.
    pub fn copy_locals(
        &mut self,
        old: NodeId,
        old_locals: u32,
        new: NodeId,
        scope: &Scope<'_>,
    ) -> Option<u32> {
        self.copies_left = self.copies_left.checked_sub(1)?;
        let code: &Code = self.to.code;
        let (mut old_names, names): (Vec<_>, _) = (
            self.edit.old.code.locals_at(old).into_iter().map(|it| Some(it.name)).collect(),
            code.locals_at(new),
        );
        let locals = self.to.scripts.locals.open(NONE, 0, names.len());
        for (at, local) in names.iter().enumerate() {
            let old_at = old_names.iter().position(|&name| name == Some(local.name));
            old_at.into_iter().for_each(|old_at| old_names[old_at] = None);
            let held = old_at
                .map_or(Local::Unset, |old_at| self.to.scripts.locals.local(old_locals, old_at).clone());
            let held = match (held, local.first_value) {
                (Local::Script(script), _) => self.copy_script(script.node, script.locals, scope),
                (Local::Unset, Some(value)) => self
                    .to
                    .value_to_hold(value, &Scope { locals, ..*scope })
                    .map_or(Local::Unset, Local::Value),
                (held, _) => held,
            };
            self.to.scripts.locals.put(locals, at, held);
        }
        Some(locals)
    }

    /// A script that an edit has removed does nothing from now on.
    fn copy_script(&mut self, old: NodeId, old_locals: u32, scope: &Scope<'_>) -> Local {
        let Some(new) = self.edit.counterpart(old) else { return Local::Unset };
        let Some((seen, is_copy)) = self.seen_by(old, old_locals, new, scope) else { return Local::Unset };
        let names_scripts = matches!(self.to.code.node(new).op, Op::Argument(it) if it.names_scripts);
        let script = self.to.scripts.locals.capture(new, seen, names_scripts);
        self.to.scripts.locals.close(if is_copy { seen } else { NONE });
        script
    }
}
