//! Compiles scripts: steps, flow, and calls of named scripts.

use super::Compiler;
use super::arguments::{Label, label};
use crate::diagnostic::{Diagnostic, Severity};
use crate::script::{
    Declaration, Expr, Flow, Form, Kind, Length, MOST_NESTING, Meaning, Node, NodeId, Op, StepId, hints,
};
use crate::source::{Name, Span};
use crate::syntax::Snippet;
use crate::syntax::grammar::{self, Call, Script};

/// A step takes about as much memory as so many parts of an expression.
pub const PARTS_PER_STEP: usize = 6;

impl Compiler<'_> {
    pub(super) fn script_text(&mut self, text: &Snippet) -> NodeId {
        if self.current.depth > MOST_NESTING {
            let message = format!("steps nest deeper than the limit of {MOST_NESTING}");
            self.error(text.span(), message, "name the inner part under `[scripts]`");
            return self.push(Op::Nothing, text.span());
        }
        let parsed = grammar::parse_script(text, self.problems);
        self.current.depth += 1;
        let node = self.parsed_script(&parsed, text.span());
        self.current.depth -= 1;
        node
    }

    fn parsed_script(&mut self, parsed: &Script, span: Span) -> NodeId {
        let mut all =
            |members: &[Script]| members.iter().map(|member| self.parsed_script(member, span)).collect();
        let op = match parsed {
            Script::Empty => Op::Nothing,
            Script::Sequence(members) => Op::Sequence(all(members)),
            Script::Together(members) => Op::Together(all(members)),
            Script::Call(call) => return self.call(call),
        };
        self.push(op, span)
    }

    pub(super) fn push(&mut self, op: Op, span: Span) -> NodeId {
        self.count_parts(PARTS_PER_STEP, span);
        self.code.nodes.push(Node { op, length: Length::Instant, span });
        self.code.nodes.len() as NodeId - 1
    }

    /// An author's script wins over a built-in step of the same name.
    fn call(&mut self, call: &Call) -> NodeId {
        let word = &call.name;
        let op = if let Some(script) = self.names.scripts.position(word.name) {
            self.refer(word.span, Meaning::Script(word.name));
            self.named_call(call, script)
        } else if let Some(node) = self.rhai_call(call) {
            return node;
        } else if let Some((step, declaration)) = self.vocabulary.step(word.name) {
            self.refer(word.span, Meaning::Step(step));
            match declaration.flow {
                Some(flow) => self.flow(call, flow, declaration),
                None => return self.step(call, step, declaration),
            }
        } else {
            self.unknown_step(call);
            // Taking it for a command would lead to false warnings about the steps beside it.
            Op::Until(Expr { form: Form::Invalid, span: call.span }, None)
        };
        self.push(op, call.span)
    }

    fn unknown_step(&mut self, call: &Call) {
        let word = &call.name;
        let help = if self.vocabulary.key(word.name).is_some() || self.is_variable(word.name) {
            format!("to change it, write `set({} = …)`", word.text)
        } else if word.name == Name::exact("none") {
            "write `wait(0)` for a script that does nothing".to_owned()
        } else {
            "`paperstage help steps` lists them; name your own under `[scripts]`".to_owned()
        };
        let built_in =
            self.vocabulary.steps.iter().flat_map(|step| step.names.all()).map(|name| -> &str { name });
        let rhai = self.code.rhai.clone();
        let functions = rhai.iter().flat_map(|rhai| &rhai.functions).filter(|function| function.is_step);
        let built_in = functions.map(|function| &*function.word.text).chain(built_in);
        let problem = Diagnostic::error(word.span, format!("unknown step `{}`", word.text)).help(help);
        let problem = problem.suggest(
            &word.text,
            self.names.scripts.candidates(self.problems, Severity::Error).chain(built_in),
        );
        self.report(problem.hint_from(&word.text, hints::STEPS));
    }

    fn step(&mut self, call: &Call, step: StepId, declaration: &Declaration) -> NodeId {
        let mut arguments = self.arguments(call, declaration);
        let given = |kind: Kind| {
            (0..arguments.len())
                .find(|&at| declaration.parameters[at].kind == kind && arguments[at].is_some())
        };
        if let Some(condition) = given(Kind::Condition).and_then(|at| arguments[at].take()) {
            return self.push(Op::Until(condition, None), call.span);
        }
        let is_bounded = declaration
            .parameters
            .iter()
            .zip(&arguments)
            .any(|(parameter, given)| parameter.bounds && given.is_some());
        let node = self.push(Op::Step(step, arguments.into()), call.span);
        self.code.nodes[node as usize].length = if is_bounded { Length::Bounded } else { declaration.length };
        node
    }

    fn flow(&mut self, call: &Call, flow: Flow, declaration: &Declaration) -> Op {
        match flow {
            Flow::Set => return self.set(call),
            Flow::Spawn => return self.spawn(call, declaration),
            _ => {}
        }
        let labels: Vec<Label> = call.arguments.iter().map(label).collect();
        let matched = self.matched(&call.name, &labels, declaration);
        let mut head = Expr { form: Form::Invalid, span: call.span };
        let mut scripts = Vec::new();
        let on_other_actor = self.current.on_other_actor;
        for (parameter, given) in declaration.parameters.iter().zip(matched) {
            for text in given.iter().map(|&at| &call.arguments[at].value) {
                if parameter.kind == Kind::Script {
                    self.current.on_other_actor |= flow.changes_subject();
                    scripts.push(self.script_text(text));
                } else {
                    head = self.value(text, parameter.kind);
                }
            }
        }
        self.current.on_other_actor = on_other_actor;
        if scripts.is_empty() {
            return Op::Nothing;
        }
        flow.op(head, &scripts, |scripts| match scripts {
            [only] => *only,
            several => self.push(Op::Sequence(several.into()), call.span),
        })
    }
}
