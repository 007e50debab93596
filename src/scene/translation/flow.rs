//! Where each name in a scene's expressions may get its values from, whatever the order in which things happen.

use std::collections::HashMap;

use crate::scene::{BindingId, DefId, Key, STAGE, Scene, Target};
use crate::script::talk::Action;
use crate::script::{BlockKind, Clause, Expr, Form, Op, Query, Special};
use crate::source::Name;

/// Something that holds values. All vars and fields of one name are taken for one.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Holder {
    Named(Name),
    /// The `item` of this `for`, or of any.
    Item(Option<BindingId>),
    /// A local of a script, by the script and its number there.
    Local(usize, usize),
    /// A parameter of one of the author's functions.
    Parameter(usize, usize),
    /// A name that an expression binds, by the address of what gives it.
    Bound(*const Expr),
}

/// What an expression is to the holder that it flows into.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Value,
    /// The holder goes through its members.
    Members,
    /// It is put into the holder, as a key or as a value.
    Key,
    Element,
}

#[derive(Default)]
pub struct Flow<'a> {
    pub into: HashMap<Holder, Vec<(&'a Expr, Role)>>,
    /// The holder that each name stands for, by the name's address.
    pub meant: HashMap<*const Expr, Holder>,
    /// What is looked up when the game runs: the arguments of `translate`, and the options of a choice.
    pub translated: Vec<&'a Expr>,
}

/// What the names of an expression depend on.
#[derive(Clone, Copy, Default)]
struct Around {
    script: usize,
    list: Option<BindingId>,
}

impl<'a> Flow<'a> {
    pub fn of(scene: &'a Scene) -> Self {
        let (mut flow, code) = (Self::default(), &scene.code);
        // A named script is told by its number, and any other by a number after those.
        let mut of_units: Vec<Around> = (0..code.units.len())
            .map(|unit| Around { script: code.scripts.len() + unit, list: None })
            .collect();
        code.scripts.iter().enumerate().for_each(|(at, script)| of_units[script.unit as usize].script = at);
        let mut of_bindings = vec![None; scene.bindings.len()];
        for (id, definition) in (0..).zip(&scene.definitions) {
            let above = |&id: &DefId| (id != STAGE).then(|| scene.definition(id).parent);
            let list_from =
                |id: DefId| std::iter::successors(Some(id), above).find_map(|id| scene.definition(id).list);
            let list = list_from(id);
            definition.bindings().for_each(|binding| of_bindings[binding as usize] = list);
            let units = scene.handlers_of(id).map(|handler| handler.unit).chain(definition.script);
            units.for_each(|unit| of_units[unit as usize].list = list);
            if let Some(own) = definition.list {
                of_bindings[own as usize] = list_from(definition.parent);
                for list in [Some(own), None] {
                    flow.add(Holder::Item(list), &scene.binding(own).expr, Role::Members);
                }
            }
        }
        for (binding, list) in scene.bindings.iter().zip(of_bindings) {
            flow.read(&binding.expr, Around { script: usize::MAX, list }, &mut Vec::new());
            match binding.target {
                Target::Var(name) => flow.add(Holder::Named(name), &binding.expr, Role::Value),
                Target::Key(Key::Options) => flow.translated.push(&binding.expr),
                _ => {}
            }
        }
        for talk in code.talks.all() {
            talk.units.clone().for_each(|unit| of_units[unit as usize].script = talk.script);
            for line in &talk.lines {
                if let Action::Let(value) = &line.action {
                    flow.add(Holder::Local(talk.script, line.locals.len()), value, Role::Value);
                    flow.read(value, Around { script: talk.script, list: None }, &mut Vec::new());
                }
            }
        }
        for (unit, around) in code.units.iter().zip(of_units) {
            unit.nodes.clone().for_each(|node| flow.read_step(&code.node(node).op, around));
        }
        for (at, function) in code.functions.iter().enumerate() {
            let mut bound =
                (0..function.parameters.len()).map(|place| Holder::Parameter(at, place)).collect();
            function.body().into_iter().for_each(|body| flow.read(body, Around::default(), &mut bound));
        }
        flow
    }

    fn add(&mut self, holder: Holder, expr: &'a Expr, role: Role) {
        self.into.entry(holder).or_default().push((expr, role));
    }

    fn read_step(&mut self, op: &'a Op, around: Around) {
        let mut exprs: Vec<&'a Expr> = Vec::new();
        match op {
            Op::Step(_, arguments) => exprs.extend(arguments.iter().flatten()),
            Op::Rhai(_, arguments) => exprs.extend(arguments),
            Op::Call(script, arguments, _) => {
                for (at, argument) in
                    arguments.iter().enumerate().filter_map(|(at, it)| Some((at, it.as_ref()?)))
                {
                    self.add(Holder::Local(*script, at), argument, Role::Value);
                    exprs.push(argument);
                }
            }
            Op::Let(values) => {
                values
                    .iter()
                    .for_each(|(at, value)| self.add(Holder::Local(around.script, *at), value, Role::Value));
                exprs.extend(values.iter().map(|(_, value)| value));
            }
            Op::For(each) => {
                self.add(Holder::Local(around.script, each.local), &each.list, Role::Members);
                exprs.push(&each.list);
            }
            Op::Set(changes) => {
                for (place, value) in changes {
                    self.store(place, value, Role::Value, around);
                    exprs.extend([place, value]);
                }
            }
            Op::Spawn(spawn) => {
                spawn
                    .overrides
                    .iter()
                    .for_each(|given| self.add(Holder::Named(given.name), &given.value, Role::Value));
                exprs.extend(spawn.overrides.iter().map(|given| &given.value));
            }
            Op::If(test, ..) | Op::Until(test, _) | Op::While(test, _) => exprs.push(test),
            _ => {}
        }
        exprs.into_iter().for_each(|expr| self.read(expr, around, &mut Vec::new()));
    }

    fn store(&mut self, place: &'a Expr, value: &'a Expr, role: Role, around: Around) {
        match &place.form {
            Form::Var(name, _) | Form::Global(name) => self.add(Holder::Named(*name), value, role),
            Form::Field(_, field) => self.add(Holder::Named(field.name), value, role),
            Form::Parameter(at) => self.add(Holder::Local(around.script, *at), value, role),
            Form::Index(parts) if role == Role::Value => {
                self.store(&parts[0], &parts[1], Role::Key, around);
                self.store(&parts[0], value, Role::Element, around);
            }
            _ => {}
        }
    }

    /// Notes what each name in an expression stands for. `bound` has the holder of each [`Form::Local`].
    fn read(&mut self, expr: &'a Expr, around: Around, bound: &mut Vec<Holder>) {
        let meant = match &expr.form {
            Form::Var(name, _) | Form::Global(name) => Some(Holder::Named(*name)),
            Form::Parameter(at) => Some(Holder::Local(around.script, *at)),
            Form::Local(slot) => bound.get(*slot).copied(),
            Form::Special(Special::Item) => Some(Holder::Item(around.list)),
            Form::Field(_, field) if field.special == Some(Special::Item) => Some(Holder::Item(None)),
            Form::Field(_, field) => Some(Holder::Named(field.name)),
            Form::Query(Query::Translate, arguments) => {
                self.translated.extend(arguments.first());
                None
            }
            Form::Block(block) => return self.read_block(&block.kind, around, bound),
            _ => None,
        };
        self.meant.extend(meant.map(|holder| (std::ptr::from_ref(expr), holder)));
        expr.parts().into_iter().for_each(|part| self.read(part, around, bound));
    }

    fn read_block(&mut self, block: &'a BlockKind, around: Around, bound: &mut Vec<Holder>) {
        let outer = bound.len();
        let (given, last): (Vec<(&'a Expr, Option<Role>)>, _) = match block {
            BlockKind::Let { values, result } => {
                (values.iter().map(|it| (it, Some(Role::Value))).collect(), Some(result))
            }
            BlockKind::Comprehension { clauses, item } => {
                let each = |clause: &'a Clause| match clause {
                    Clause::For(list) => (list, Some(Role::Members)),
                    Clause::If(test) => (test, None),
                };
                (clauses.iter().map(each).collect(), Some(item))
            }
            BlockKind::Call { function, arguments } => {
                for (at, argument) in
                    arguments.iter().enumerate().filter_map(|(at, it)| Some((at, it.as_ref()?)))
                {
                    self.add(Holder::Parameter(function.at, at), argument, Role::Value);
                }
                (arguments.iter().flatten().map(|it| (it, None)).collect(), None)
            }
        };
        for (expr, role) in given {
            self.read(expr, around, bound);
            if let Some(role) = role {
                bound.push(Holder::Bound(expr));
                self.add(Holder::Bound(expr), expr, role);
            }
        }
        last.into_iter().for_each(|last| self.read(last, around, bound));
        bound.truncate(outer);
    }
}
