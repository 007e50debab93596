//! Follows shapes through scripts: into their parameters and locals, and into what they set and spawn.

use std::collections::HashMap;

use super::{Holder, Inference};
use crate::scene::DefId;
use crate::script::{Expr, NodeId, Op};

impl Inference<'_> {
    /// `items` has the actors whose `item` each unit may mean.
    pub(super) fn scripts(&mut self, items: &HashMap<u32, Vec<DefId>>) {
        let code = &self.scene.code;
        let named: HashMap<u32, _> = code.scripts.iter().map(|script| (script.unit, script)).collect();
        let mut is_inside = vec![false; code.nodes.len()];
        code.nodes
            .iter()
            .flat_map(|node| node.op.children())
            .for_each(|child| is_inside[child as usize] = true);
        for (id, unit) in (0..).zip(&code.units) {
            self.items = items.get(&id).cloned().unwrap_or_default();
            for (word, default) in named.get(&id).into_iter().flat_map(|script| &script.parameters) {
                self.give(Holder::Local(word.span), default.as_ref());
                self.locals.push(Some(Holder::Local(word.span)));
            }
            unit.nodes.clone().filter(|&node| !is_inside[node as usize]).for_each(|root| self.node(root));
            self.locals.clear();
        }
        self.items.clear();
    }

    fn give(&mut self, holder: Holder, value: Option<&Expr>) {
        if let Some(value) = value {
            let shape = self.shape_of(value);
            self.hold(holder, &shape);
        }
    }

    fn read<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Expr>) {
        exprs.into_iter().for_each(|expr| _ = self.shape_of(expr));
    }

    fn node(&mut self, id: NodeId) {
        let code = &self.scene.code;
        let op = &code.node(id).op;
        match op {
            Op::Step(_, arguments) => self.read(arguments.iter().flatten()),
            Op::Rhai(_, arguments) => self.read(arguments.iter()),
            Op::Match(cases) => self.read(&cases.tests),
            Op::Repeat(only, _) | Op::Until(only, _) | Op::If(only, ..) | Op::While(only, _) => {
                self.read([only])
            }
            Op::With(who, body) | Op::Each(who, body) => {
                self.read([who]);
                let own_items = std::mem::take(&mut self.items);
                self.node(*body);
                self.items = own_items;
                return;
            }
            Op::Call(script, arguments, _) => {
                for ((word, _), argument) in code.scripts[*script].parameters.iter().zip(arguments) {
                    self.give(Holder::Local(word.span), argument.as_ref());
                }
            }
            Op::Block(block) => {
                let names = block.names.iter().map(|name| Holder::Local(name.word.span));
                return self.with_locals(block.first, names, block.body);
            }
            Op::Let(values) => {
                for (at, value) in values {
                    match self.locals.get(*at).copied().flatten() {
                        Some(holder) => self.give(holder, Some(value)),
                        None => self.read([value]),
                    }
                }
            }
            Op::For(each) => {
                let list = self.shape_of(&each.list);
                let (holder, member) = (Holder::Local(each.name.span), self.joiner.looped(&list));
                self.hold(holder, &member);
                return self.with_locals(each.local, [holder].into_iter(), each.body);
            }
            Op::Set(changes) => changes.iter().for_each(|(place, value)| self.assign(place, value)),
            Op::Spawn(spawn) => {
                self.read([&spawn.prototype].into_iter().chain(&spawn.count).chain(&spawn.parent));
                for given in &spawn.overrides {
                    let shape = self.shape_of(&given.value);
                    self.hold_changeable(Holder::Var(given.name), &shape);
                }
            }
            _ => {}
        }
        op.children().for_each(|child| self.node(child));
    }

    /// Walks a body that sees further locals, numbered from `first`. Those may be the numbers of later `let`s outside.
    fn with_locals(&mut self, first: usize, names: impl Iterator<Item = Holder>, body: NodeId) {
        let outer = self.locals.len();
        let hidden = self.locals.split_off(first.min(outer));
        self.locals.resize(first, None);
        self.locals.extend(names.map(Some));
        self.node(body);
        self.locals.truncate(first.min(outer));
        self.locals.extend(hidden);
    }
}
