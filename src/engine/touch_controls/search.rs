//! Finds the actions and keys that a scene listens for: ever, or at this moment.
//!
//! It reads the scripts and runs none. A control that is shown for nothing is clutter, but one that is missing makes
//! a game unplayable, so whatever cannot be told for sure counts as listened for.
//!
//! A script that is under way counts with all that lies ahead of it. One that may start at any moment, as a handler
//! does, counts only with what it would look at without waiting: the player must be holding that beforehand, whereas
//! the control for an `until(press(ok))` can appear when the wait begins.

use std::collections::BTreeSet;

use super::guards::would_do_nothing;
use super::listening::{Listening, USUAL_JUMP, Use, action_name};
use crate::scene::{Definition, Key, STAGE, Scene, Target};
use crate::script::{EventKind, Expr, Form, Kind, NodeId, Op, Query, Special, Spellings, StepId, Trigger};
use crate::source::Name;
use crate::steps::control::{JUMP, WAYS};
use crate::world::{Ahead, Slot, World, flag};

/// What any part of a scene listens for.
pub fn ever(scene: &Scene, in_rhai: &Listening) -> Listening {
    let mut search = Search::new(scene, in_rhai);
    scene.bindings.iter().for_each(|binding| search.expression(&binding.expr));
    scene.handlers.iter().for_each(|handler| search.trigger(&handler.trigger));
    scene.code.units.iter().for_each(|unit| search.script(unit.root(), Reach::Whole));
    search.found
}

/// What the actors that are running listen for.
pub fn now(world: &mut World, in_rhai: &Listening) -> Listening {
    let scene = world.scene.clone();
    let mut search = Search::new(&scene, in_rhai);
    for binding in scene.globals.iter().map(|&(_, id)| scene.binding(id)).filter(|binding| binding.live) {
        search.expression(&binding.expr);
    }
    for at in 0..world.order().len() {
        let slot = world.order()[at];
        if world.interface_state().hears(world, slot) {
            search.actor(world, slot);
        }
    }
    search.found
}

/// How much of a script counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Reach {
    /// What it looks at without waiting.
    Glances,
    /// Also what it waits for and steers by.
    Whole,
    /// The same, for an actor that gravity keeps on a level floor, where `control` has no use for up and down.
    WholeOnFloor,
}

struct Search<'a> {
    scene: &'a Scene,
    in_rhai: &'a Listening,
    found: Listening,
    /// Many actors share a script, and scripts may call one another in a circle.
    visited: BTreeSet<(NodeId, Reach)>,
}

impl<'a> Search<'a> {
    fn new(scene: &'a Scene, in_rhai: &'a Listening) -> Self {
        Self { scene, in_rhai, found: Listening::default(), visited: BTreeSet::new() }
    }

    fn actor(&mut self, world: &mut World, slot: Slot) {
        let (scene, id) = (self.scene, world.actors.definition.get(slot));
        for binding in scene.definition(id).computed.iter().map(|&id| scene.binding(id)) {
            if binding.live
                && (world.actors.is(slot, flag::PRESENT) || binding.target == Target::Key(Key::Active))
            {
                self.expression(&binding.expr);
            }
        }
        if !world.actors.is(slot, flag::RUNNING) {
            return;
        }
        for handler in scene.handlers_of(id).filter(|handler| handler.trigger.kind != EventKind::Start) {
            let root = scene.code.unit(handler.unit).root();
            if use_in(&handler.trigger) == Use::Unused || !would_do_nothing(world, scene, slot, root) {
                self.trigger(&handler.trigger);
                self.script(root, Reach::Glances);
            }
        }
        let is_on_floor = world.up(slot).is_some_and(|up| up.x == 0.0);
        let reach = if is_on_floor { Reach::WholeOnFloor } else { Reach::Whole };
        for ahead in world.ahead_of(slot) {
            match ahead {
                Ahead::UnderWay(node) => self.own_arguments(node, reach),
                Ahead::ToCome(node) => self.script(node, reach),
            }
        }
    }

    /// A node, with all that is inside it and all that it calls, runs or spawns.
    fn script(&mut self, root: NodeId, reach: Reach) {
        let scene = self.scene;
        let mut waiting = vec![(root, reach)];
        while let Some((node, reach)) = waiting.pop() {
            if !self.visited.insert((node, reach)) {
                continue;
            }
            self.own_arguments(node, reach);
            let op = &scene.code.node(node).op;
            let inside = match (op, reach) {
                (Op::Run(_), _) => Reach::Glances,
                // The actor that `with` names may well be free of gravity.
                (Op::With(..) | Op::Each(..), Reach::WholeOnFloor) => Reach::Whole,
                _ => reach,
            };
            waiting.extend(op.children().map(|child| (child, inside)));
            match op {
                Op::Call(script, ..) => {
                    let script = &scene.code.scripts[*script];
                    waiting.push((scene.code.unit(script.unit).root(), reach));
                    waiting.extend(script.default_scripts.iter().map(|&default| (default, reach)));
                }
                Op::Spawn(spawn) => {
                    let path = spawn.prototype.as_constant().and_then(|path| path.as_text());
                    if let Some(id) = path.and_then(|path| scene.resolve(STAGE, path)) {
                        waiting.extend(self.birth(scene.definition(id)).map(|root| (root, Reach::Glances)));
                    }
                }
                _ => {}
            }
        }
    }

    /// Notes the start values of a new copy, and gives the scripts that it starts with.
    fn birth(&mut self, prototype: &'a Definition) -> impl Iterator<Item = NodeId> + use<'a> {
        let scene = self.scene;
        prototype.computed.iter().for_each(|&id| self.expression(&scene.binding(id).expr));
        let handlers = prototype.handlers.iter().map(move |&at| &scene.handlers[at as usize]);
        let starts = handlers.filter(|handler| handler.trigger.kind == EventKind::Start);
        starts
            .map(|handler| handler.unit)
            .chain(prototype.script)
            .map(move |unit| scene.code.unit(unit).root())
    }

    /// What a node itself is given, apart from the nodes inside it.
    fn own_arguments(&mut self, node: NodeId, reach: Reach) {
        let scene = self.scene;
        match &scene.code.node(node).op {
            Op::Step(step, arguments) => {
                arguments.iter().flatten().for_each(|argument| self.expression(argument));
                if reach != Reach::Glances {
                    self.steering(*step, arguments, reach);
                }
            }
            Op::Until(condition, _) if reach != Reach::Glances => self.expression(condition),
            Op::Call(script, arguments, _) => {
                let defaults = scene.code.scripts[*script].parameters.iter().map(|(_, default)| default);
                arguments.iter().chain(defaults).flatten().for_each(|argument| self.expression(argument));
            }
            Op::Rhai(_, arguments) => {
                arguments.iter().for_each(|argument| self.expression(argument));
                self.found.add_all(self.in_rhai);
            }
            Op::Repeat(value, _)
            | Op::If(value, ..)
            | Op::With(value, _)
            | Op::Each(value, _)
            | Op::While(value, _) => self.expression(value),
            Op::For(each) => self.expression(&each.list),
            Op::Match(cases) => cases.tests.iter().for_each(|test| self.expression(test)),
            Op::Let(values) => values.iter().for_each(|(_, value)| self.expression(value)),
            Op::Set(changes) => {
                changes.iter().flat_map(|(place, value)| [place, value]).for_each(|it| self.expression(it));
            }
            Op::Spawn(spawn) => {
                let given = [&spawn.prototype].into_iter().chain(&spawn.count).chain(&spawn.parent);
                given.chain(spawn.overrides.iter().map(|it| &it.value)).for_each(|it| self.expression(it));
            }
            Op::Until(..)
            | Op::Nothing
            | Op::Argument(_)
            | Op::Perform(_)
            | Op::Block(_)
            | Op::Break
            | Op::Return
            | Op::Sequence(_)
            | Op::Together(_)
            | Op::Forever(_)
            | Op::OneOf(_)
            | Op::Run(_) => {}
        }
    }

    /// The actions that a step is given, and those that `control` takes without being told.
    fn steering(&mut self, step: StepId, arguments: &[Option<Expr>], reach: Reach) {
        let scene = self.scene;
        let declaration = &scene.vocabulary.steps[usize::from(step)];
        for (parameter, argument) in declaration.parameters.iter().zip(arguments) {
            if let (Kind::Action, Some(argument)) = (parameter.kind, argument) {
                self.action(argument, Use::Held);
            }
        }
        let is_control = scene.vocabulary.step(Name::exact("control")).is_some_and(|(it, _)| it == step);
        let is_given = |name| declaration.position(name).is_some_and(|at| arguments[at].is_some());
        if !is_control || WAYS.into_iter().any(is_given) {
            return;
        }
        let ways = if reach == Reach::WholeOnFloor { &["left", "right"][..] } else { &WAYS[..] };
        ways.iter().for_each(|way| self.found.add(Name::exact(way), Use::Held));
        if is_given("jump") {
            return;
        }
        match Spellings(JUMP).all().map(Name::exact).find(|jump| scene.actions.contains_key(jump)) {
            Some(own) => self.found.add(own, Use::Held),
            None => self.found.add(USUAL_JUMP, Use::Held),
        }
    }

    /// The head of a handler.
    fn trigger(&mut self, trigger: &Trigger) {
        self.event(trigger);
        trigger.named_by.iter().chain(&trigger.value).for_each(|part| self.expression(part));
    }

    /// The action that an event is about, if it is about one.
    fn event(&mut self, trigger: &Trigger) {
        match (use_in(trigger), trigger.name, &trigger.named_by) {
            (Use::Unused, ..) => {}
            (how, _, Some(computed)) => self.action(computed, how),
            (how, Some(name), _) => {
                // The name may be a direction's in Chinese, if `[input]` spells it so.
                let declared = self.scene.code.actions.iter().find(|word| word.name == name);
                self.found.add(declared.map_or(name, |word| action_name(&word.text)), how);
            }
            (_, None, None) => {}
        }
    }

    fn expression(&mut self, expr: &Expr) {
        expr.for_each(&mut |part| match &part.form {
            Form::Event(trigger) => self.event(trigger),
            Form::Special(Special::Stick) => {
                WAYS.iter().for_each(|way| self.found.add(Name::exact(way), Use::Held))
            }
            Form::Query(Query::Held, arguments) => arguments.iter().for_each(|it| self.action(it, Use::Held)),
            _ => {}
        });
    }

    fn action(&mut self, name: &Expr, how: Use) {
        match name.as_constant() {
            Some(value) => {
                value.as_text().into_iter().for_each(|text| self.found.add(action_name(text), how))
            }
            None => self.found.add_computed(how),
        }
    }
}

fn use_in(trigger: &Trigger) -> Use {
    match trigger.kind {
        EventKind::Press | EventKind::Release => Use::Pressed,
        // A tap is the left button. A control clicks with another where the last tap was.
        EventKind::Click if trigger.name.is_some_and(|name| name != Name::exact("mouse.left")) => {
            Use::Pressed
        }
        EventKind::Hold => Use::Held,
        _ => Use::Unused,
    }
}
