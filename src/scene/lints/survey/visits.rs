//! Who runs each step, and on whom.
//!
//! A line is compiled once, however many actors inherit it or call its named script, and whether it is a trap often
//! depends on the actor. Following every actor through every script would take the product of the two. So each step is
//! visited for the first few contexts that reach it, and once more with [`Context::UNKNOWN`] if there are further ones.
//! That keeps the walk linear, and still sound: whatever the unvisited actors may do, the unknown one may do too.

use smallvec::SmallVec;

use super::Actors;
use crate::scene::{DefId, Scene};
use crate::script::{EventKind, Form, Length, NodeId, Op, Special};

/// For how many actors one line is looked at.
pub const MOST_SAMPLES: usize = 8;

/// How a step has come to run. A section that is `None` is only known when the game runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Context {
    /// The actor whose script it is, and whose vars its arguments read.
    pub owner: Option<DefId>,
    /// The actor that it acts on.
    pub subject: Option<DefId>,
    /// The `with` that made the subject another actor than the owner.
    pub with: Option<NodeId>,
    /// The `each` whose member the owner is.
    pub each: Option<NodeId>,
    /// The handler that it all began in.
    pub handler: Option<u32>,
    /// Whether it is part of the owner's own script, as opposed to a handler's run.
    pub is_main: bool,
    /// Whether it is certain to run when the scene starts.
    pub is_sure: bool,
}

/// One step in one context.
#[derive(Clone, Copy, Debug)]
pub struct Visit {
    pub node: NodeId,
    pub context: Context,
}

impl Context {
    pub const UNKNOWN: Self = Self {
        owner: None,
        subject: None,
        with: None,
        each: None,
        handler: None,
        is_main: false,
        is_sure: false,
    };

    /// An actor on its own.
    pub fn of(id: DefId) -> Self {
        Self { owner: Some(id), subject: Some(id), ..Self::UNKNOWN }
    }
}

struct Walk<'a> {
    scene: &'a Scene,
    actors: &'a Actors<'a>,
    contexts: Vec<SmallVec<[Context; 1]>>,
    pending: Vec<Visit>,
}

/// Every step at least once, in the order of the nodes.
pub fn all(scene: &Scene, actors: &Actors<'_>) -> Vec<Visit> {
    let code = &scene.code;
    let mut walk =
        Walk { scene, actors, contexts: vec![SmallVec::new(); code.nodes.len()], pending: Vec::new() };
    for id in actors.all() {
        let (definition, starts) = (scene.definition(id), actors.role(id).starts);
        let mut has_start_handler = false;
        for &handler in &definition.handlers {
            let line = &scene.handlers[handler as usize];
            let is_start = line.trigger.kind == EventKind::Start;
            has_start_handler |= is_start;
            let context = Context { handler: Some(handler), is_sure: starts && is_start, ..Context::of(id) };
            walk.run(code.unit(line.unit).root(), context);
        }
        if let Some(script) = definition.script {
            // `on start` comes first, and may replace the script.
            let context = Context { is_main: true, is_sure: starts && !has_start_handler, ..Context::of(id) };
            walk.run(code.unit(script).root(), context);
        }
    }
    // Rhai or a traveller may run a named script that nothing here calls.
    for unit in code.units.iter().rev() {
        if walk.contexts[unit.root() as usize].is_empty() {
            walk.run(unit.root(), Context::UNKNOWN);
        }
    }
    let nodes = (0..).zip(walk.contexts);
    nodes
        .flat_map(|(node, contexts)| contexts.into_iter().map(move |context| Visit { node, context }))
        .collect()
}

impl Walk<'_> {
    fn run(&mut self, root: NodeId, context: Context) {
        self.add(root, context);
        while let Some(visit) = self.pending.pop() {
            self.enter(visit);
        }
    }

    fn add(&mut self, node: NodeId, context: Context) {
        let known = &mut self.contexts[node as usize];
        let context =
            if known.len() < MOST_SAMPLES || known.contains(&context) { context } else { Context::UNKNOWN };
        if !known.contains(&context) {
            known.push(context);
            self.pending.push(Visit { node, context });
        }
    }

    fn enter(&mut self, Visit { node, context }: Visit) {
        let scene = self.scene;
        let (code, perhaps) = (&scene.code, Context { is_sure: false, ..context });
        match &code.node(node).op {
            Op::Call(script, _, given) => {
                let script = &code.scripts[*script];
                self.add(code.unit(script.unit).root(), context);
                let lines = code.talks.named(script.word.name).map(|talk| talk.units.clone());
                lines
                    .into_iter()
                    .flatten()
                    .for_each(|line| self.add(code.unit(line).root(), Context { is_main: false, ..perhaps }));
                given.iter().chain(&script.default_scripts).for_each(|&argument| self.add(argument, perhaps));
            }
            Op::Argument(argument) if argument.on_other_actor => self.add(argument.body, Context::UNKNOWN),
            Op::Block(block) => self.add(block.body, context),
            Op::Each(who, body) => {
                for member in self.actors.meant_by(who, &context) {
                    let own = Context { owner: member, subject: member, ..perhaps };
                    self.add(*body, Context { with: None, each: Some(node), is_main: false, ..own });
                }
            }
            Op::Forever(body) => self.add(*body, context),
            Op::Sequence(members) => {
                let mut context = context;
                for &member in members {
                    self.add(member, context);
                    // Anything may happen once time passes, and some commands end the script.
                    let member = code.node(member);
                    context.is_sure &= member.length == Length::Instant
                        && matches!(member.op, Op::Set(_) | Op::Let(_) | Op::Step(..) | Op::Spawn(_));
                }
            }
            Op::Together(members) => members.iter().for_each(|&member| self.add(member, context)),
            Op::With(who, body) if matches!(who.form, Form::Special(Special::Own)) => {
                self.add(*body, Context { subject: context.owner, with: None, ..perhaps })
            }
            Op::With(who, body) => {
                for subject in self.actors.meant_by(who, &context) {
                    self.add(*body, Context { subject, with: Some(node), ..perhaps });
                }
            }
            Op::Run(body) => self.add(
                *body,
                Context { owner: context.subject, with: None, each: None, is_main: true, ..perhaps },
            ),
            op => op.children().for_each(|child| self.add(child, perhaps)),
        }
    }
}
