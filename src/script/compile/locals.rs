//! Compiles `let`, and gives each name that a script binds its number.
//!
//! The locals that can be seen are a stack: the named script's parameters, and then the names of the `let`s and `for`s
//! round the step at hand. A name is resolved here, once, to its place in that stack.

use super::Compiler;
use crate::diagnostic::Diagnostic;
use crate::script::words::is_word;
use crate::script::{Block, Form, Kind, LetName, Meaning, NodeId, Op, Special};
use crate::source::{Name, Span};
use crate::syntax::Word;
use crate::syntax::grammar::{self, Call};

/// The most locals that can be seen at one point of a script.
const MOST_LOCALS: usize = 256;

/// A block that is being compiled.
pub struct OpenBlock {
    first: usize,
    /// The names of the block round it.
    outer: Vec<LetName>,
}

impl Compiler<'_> {
    /// What a name means if the script itself has bound it. An inner name hides an outer one.
    pub(super) fn script_local(&mut self, word: &Word) -> Option<Form> {
        if let Some(at) = self.current.parameters.iter().rposition(|own| own.name == word.name) {
            self.refer(word.span, Meaning::Parameter(self.current.parameters[at].span));
            self.own_uses.get_mut(at).into_iter().for_each(|own| own.mentions += 1);
            return Some(Form::Parameter(at));
        }
        self.is_caller(word.name).then(|| {
            self.refer(word.span, Meaning::Special(Special::Caller));
            Form::Special(Special::Caller)
        })
    }

    /// Inside `each`, `caller` wins even over the author's own names.
    pub(super) fn is_caller(&self, name: Name) -> bool {
        self.current.around.is_in_each && self.vocabulary.special(name) == Some(Special::Caller)
    }

    /// Lets a name be seen from here on, and gives its number.
    pub(super) fn declare_local(&mut self, word: &Word) -> usize {
        let at = self.current.parameters.len();
        if at == MOST_LOCALS {
            let message =
                format!("this is over the limit of {MOST_LOCALS} names of `let` and `for` at a time");
            self.error(word.span, message, "end some of them with brackets, or keep the values in a list");
        }
        self.refer(word.span, Meaning::Parameter(word.span));
        // Past the limit the scene is refused, and a longer stack would only make each look-up slower.
        if at <= MOST_LOCALS {
            self.current.parameters.push(word.clone());
        }
        at
    }

    pub(super) fn open_block(&mut self) -> OpenBlock {
        OpenBlock {
            first: self.current.parameters.len(),
            outer: std::mem::take(&mut self.current.around.lets),
        }
    }

    /// Gives the names of the block's `let`s, which are seen no further.
    pub(super) fn close_block(&mut self, block: OpenBlock) -> Vec<LetName> {
        self.current.parameters.truncate(block.first);
        std::mem::replace(&mut self.current.around.lets, block.outer)
    }

    /// Compiles steps whose `let`s end with them. Steps that have none get no block.
    pub(super) fn in_block(&mut self, span: Span, compile: impl FnOnce(&mut Self) -> NodeId) -> NodeId {
        let block = self.open_block();
        let (first, body) = (block.first, compile(self));
        let names = self.close_block(block);
        if let Some(last) = names.last() {
            self.check_last_step(body, &last.word);
        }
        if names.is_empty() {
            body
        } else {
            self.push(Op::Block(Box::new(Block { first, names, body })), span)
        }
    }

    /// Warns of `if(fast, let(speed = 200)), right(speed=speed)`, where the second `speed` is still the key.
    fn check_last_step(&mut self, body: NodeId, name: &Word) {
        let last = match &self.code.node(body).op {
            Op::Sequence(members) => members.last().copied().unwrap_or(body),
            _ => body,
        };
        if matches!(&self.code.node(last).op, Op::Let(values) if !values.is_empty()) {
            let name_text = &name.text;
            let message = format!("no step sees this `{name_text}`: it ends with its brackets or its script");
            let help = format!("give it its `let` further out, and write `set({name_text} = …)` here");
            self.problems.push(Diagnostic::warning(name.span, message).help(help));
        }
    }

    /// Adds a name to the innermost block, and gives its number.
    pub(super) fn declare_let(&mut self, word: Word, fingerprint: u64) -> usize {
        let at = self.declare_local(&word);
        self.current.around.lets.push(LetName { word, fingerprint });
        at
    }

    /// `let(a = 1, b = 2)`. Any steps after its values are the only ones that see them, as in an expression.
    pub(super) fn let_step(&mut self, call: &Call) -> NodeId {
        let count = call.arguments.iter().take_while(|argument| argument.name.is_some()).count();
        let (values, steps) = call.arguments.split_at(count);
        if values.is_empty() {
            let message = format!("`{}` begins with `name = value`", call.name.text);
            self.error(call.span, message, "write it like `let(row = y / 16)`");
            return self.push(Op::Nothing, call.span);
        }
        if steps.is_empty() {
            return self.let_values(call, values);
        }
        if steps.iter().all(|step| step.value.text().starts_with(|first: char| first.is_ascii_digit())) {
            let help = "a vector needs brackets: `let(place = (0, 100))`";
            self.error(steps[0].value.span(), "expected `name = value`", help);
            return self.let_values(call, values);
        }
        self.in_block(call.span, |compiler| {
            let (values, steps) = (compiler.let_values(call, values), compiler.steps_of(call, steps));
            let steps = compiler.joined(&steps, call.span);
            compiler.push(Op::Sequence([values, steps].into()), call.span)
        })
    }

    fn let_values(&mut self, call: &Call, arguments: &[grammar::Argument]) -> NodeId {
        let mut values = Vec::new();
        for argument in arguments {
            let Some(name) = &argument.name else { continue };
            let (word, value) = (Word::new(name.text(), name.span()), self.value(&argument.value, Kind::Any));
            if is_word(name.text()) {
                values.push((self.declare_let(word, grammar::fingerprint(&argument.value)), value));
            } else {
                let space = if word.text.ends_with(['+', '-', '*', '/', '%']) { "" } else { " " };
                let help = format!("to change something that exists, write `set({}{space}= …)`", word.text);
                self.error(word.span, format!("`{}` gives a value to a plain name", call.name.text), help);
            }
        }
        let node = self.push(Op::Let(values.into()), call.span);
        self.note_tokens(node, call, arguments)
    }
}
