//! Compiles scripts: how steps are joined, and what each name in one calls.

use super::Compiler;
use crate::diagnostic::{Diagnostic, Severity};
use crate::math::mix;
use crate::script::{
    Declaration, Expr, Form, Kind, Length, MOST_NESTING, Meaning, Node, NodeId, Op, StepId, hints,
};
use crate::source::{Name, Span};
use crate::syntax::grammar::{self, Call, Script};
use crate::syntax::{Snippet, Written};

/// A step takes about as much memory as so many parts of an expression.
pub const PARTS_PER_STEP: usize = 6;

impl Compiler<'_> {
    /// A whole value of a file. The items of a list run one after another, as if commas joined them.
    pub(super) fn written_script(&mut self, written: &Written) -> NodeId {
        self.in_block(written.span(), |compiler| compiler.written_steps(written))
    }

    fn written_steps(&mut self, written: &Written) -> NodeId {
        match written {
            Written::Text(text, _) => self.steps_in_block(text),
            Written::List(items, span) => {
                let each = |item: &Written| match item {
                    Written::Text(..) => self.written_steps(item),
                    Written::List(..) => self.written_script(item),
                };
                let members = items.iter().map(each).collect();
                self.push(Op::Sequence(members), *span)
            }
        }
    }

    /// A script whose `let`s end with it.
    pub(super) fn script_text(&mut self, text: &Snippet) -> NodeId {
        self.in_block(text.span(), |compiler| compiler.steps_in_block(text))
    }

    /// Steps whose `let`s go on to the end of the block that is open.
    pub(super) fn steps_in_block(&mut self, text: &Snippet) -> NodeId {
        self.with_parsed(text, Self::parsed_steps)
    }

    /// The last arguments of a loop or the like, which run one after another.
    pub(super) fn joined(&mut self, texts: &[&Snippet], span: Span) -> NodeId {
        self.in_block(span, |compiler| {
            let members: Vec<NodeId> =
                texts.iter().map(|text| compiler.with_parsed(text, Self::parsed_member)).collect();
            match members[..] {
                [only] => only,
                _ => compiler.push(Op::Sequence(members.into()), span),
            }
        })
    }

    fn with_parsed(&mut self, text: &Snippet, compile: fn(&mut Self, &Script, Span) -> NodeId) -> NodeId {
        if self.current.depth > MOST_NESTING {
            let message = format!("steps nest deeper than the limit of {MOST_NESTING}");
            self.error(text.span(), message, "name the inner part under `[scripts]`");
            return self.push(Op::Nothing, text.span());
        }
        let parsed = grammar::parse_script(text, self.problems);
        self.current.depth += 1;
        let node = compile(self, &parsed, text.span());
        self.current.depth -= 1;
        node
    }

    /// A sequence that is a member of something else was written in brackets, which end its `let`s.
    fn parsed_member(&mut self, parsed: &Script, span: Span) -> NodeId {
        match parsed {
            Script::Sequence(_) => self.in_block(span, |compiler| compiler.parsed_steps(parsed, span)),
            _ => self.parsed_steps(parsed, span),
        }
    }

    fn parsed_steps(&mut self, parsed: &Script, span: Span) -> NodeId {
        if let Script::Sequence(members) = parsed
            && let [only] = &members[..]
        {
            return self.parsed_member(only, span);
        }
        let mut all =
            |members: &[Script]| members.iter().map(|member| self.parsed_member(member, span)).collect();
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
        self.code.nodes.push(Node { op, length: Length::Instant, span, fingerprint: 0, is_last_call: false });
        self.code.nodes.len() as NodeId - 1
    }

    /// Adds a call's name and its own arguments to a node's fingerprint. The scripts in it have their own.
    pub(super) fn note_tokens<'t>(
        &mut self,
        node: NodeId,
        call: &Call,
        own: impl IntoIterator<Item = &'t grammar::Argument>,
    ) -> NodeId {
        let texts = own.into_iter().flat_map(|argument| argument.name.iter().chain([&argument.value]));
        let tokens = texts.fold(call.name.name.0, |sum, text| mix(sum, grammar::fingerprint(text)));
        let fingerprint = &mut self.code.nodes[node as usize].fingerprint;
        *fingerprint = mix(*fingerprint, tokens);
        node
    }

    /// An author's script wins over a built-in step of the same name, and both win over a parameter.
    fn call(&mut self, call: &Call) -> NodeId {
        let word = &call.name;
        let node = if let Some(script) = self.names.scripts.position(word.name) {
            self.refer(word.span, Meaning::Script(word.name));
            return self.named_call(call, script);
        } else if let Some(node) = self.rhai_call(call) {
            node
        } else if let Some((step, declaration)) = self.vocabulary.step(word.name) {
            self.refer(word.span, Meaning::Step(step));
            match declaration.flow {
                Some(flow) => return self.flow(call, flow, declaration),
                None if let Some(node) = self.talk_step(call, step, declaration) => node,
                None => self.step(call, step, declaration),
            }
        } else if let Some(node) = self.parameter_as_step(call) {
            node
        } else {
            self.unknown_step(call);
            // Taking it for a command would lead to false warnings about the steps beside it.
            self.push(Op::Until(Expr { form: Form::Invalid, span: call.span }, None), call.span)
        };
        self.note_tokens(node, call, &call.arguments)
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
}
