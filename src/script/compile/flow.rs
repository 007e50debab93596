//! Compiles the flow steps that hold other steps, and `break` and `return`, which leave them.

use super::Compiler;
use crate::script::{Declaration, Expr, Flow, For, Form, Kind, LetName, NodeId, Op, operators};
use crate::source::Name;
use crate::syntax::grammar::{Argument, Binary, Call, TokenKind, Tokens, is_chinese_in};
use crate::syntax::{Snippet, Word};

/// What stands round the step that is being compiled.
#[derive(Default)]
pub struct Around {
    /// The named script, if it is in one.
    pub script: Option<usize>,
    /// How many of the locals are that script's parameters.
    pub parameters: usize,
    /// The names that `let` has given in the innermost block.
    pub lets: Vec<LetName>,
    pub exits: Exits,
    pub is_in_each: bool,
    /// How often a parameter has stood as a step so far.
    pub performed: usize,
}

/// What `break` and `return` can leave.
#[derive(Clone, Copy, Default)]
pub struct Exits {
    pub is_in_loop: bool,
    /// A script that is an argument runs inside another named script, perhaps after its own has ended.
    pub is_in_argument: bool,
}

impl Compiler<'_> {
    pub(super) fn flow(&mut self, call: &Call, flow: Flow, declaration: &Declaration) -> NodeId {
        let op = match flow {
            Flow::Set => self.set(call),
            Flow::Spawn => self.spawn(call, declaration),
            Flow::Break | Flow::Return => self.exit(call, flow, declaration),
            Flow::Let => return self.let_step(call),
            Flow::Match => return self.match_step(call),
            Flow::For => return self.for_step(call),
            _ => return self.step_with_scripts(call, flow, declaration),
        };
        let node = self.push(op, call.span);
        self.note_tokens(node, call, &call.arguments)
    }

    fn step_with_scripts(&mut self, call: &Call, flow: Flow, declaration: &Declaration) -> NodeId {
        let matched = self.matched_call(call, declaration);
        let mut head = Expr { form: Form::Invalid, span: call.span };
        let (mut own, mut scripts) = (None, Vec::new());
        for (parameter, given) in declaration.parameters.iter().zip(matched) {
            let texts: Vec<&Snippet> = given.iter().map(|&at| &call.arguments[at].value).collect();
            match texts[..] {
                [] => {}
                [text, ..] if parameter.kind != Kind::Script => {
                    head = self.value(text, parameter.kind);
                    own = Some(&call.arguments[given[0]]);
                }
                _ if flow == Flow::If || flow == Flow::OneOf => {
                    scripts.extend(texts.iter().map(|text| self.script_text(text)))
                }
                _ => scripts.push(self.inside(flow, |compiler| compiler.joined(&texts, call.span))),
            }
        }
        let op = if scripts.is_empty() { Op::Nothing } else { flow.op(head, &scripts) };
        let node = self.push(op, call.span);
        self.note_tokens(node, call, own)
    }

    /// Compiles the steps inside a flow step.
    fn inside(&mut self, flow: Flow, compile: impl FnOnce(&mut Self) -> NodeId) -> NodeId {
        let current = &mut self.current;
        let outside = (current.on_other_actor, current.around.exits, current.around.is_in_each);
        current.on_other_actor |= flow.changes_subject();
        current.around.is_in_each |= flow == Flow::Each;
        current.around.exits.is_in_loop |= flow.is_loop();
        if flow == Flow::Run {
            current.around.exits = Exits::default();
        }
        let node = compile(self);
        let current = &mut self.current;
        (current.on_other_actor, current.around.exits, current.around.is_in_each) = outside;
        node
    }

    fn exit(&mut self, call: &Call, flow: Flow, declaration: &Declaration) -> Op {
        let (word, exits) = (&call.name, self.current.around.exits);
        if let Some(extra) = call.arguments.first() {
            let help = match flow {
                Flow::Return => "a script gives no value; a function does: `fn name(x) = x * 2`".to_owned(),
                _ => format!("write `if(condition, {})`", declaration.names.first()),
            };
            self.error(extra.value.span(), format!("`{}` takes no arguments", word.text), help);
        } else if flow == Flow::Break && exits.is_in_loop {
            return Op::Break;
        } else if exits.is_in_argument {
            let message = format!("`{}` cannot leave a script that is an argument", word.text);
            self.error(word.span, message, "put the steps after it under an `if` instead");
        } else if flow == Flow::Return {
            return Op::Return;
        } else {
            let help = "write it inside the loop's own brackets; `return` leaves a named script";
            self.error(word.span, format!("`{}` is not inside a loop", word.text), help);
        }
        Op::Nothing
    }

    fn for_step(&mut self, call: &Call) -> NodeId {
        const FORM: &str = "write it like `for(x in 1..3, log(x))`";
        let head = call.arguments.first().filter(|head| head.name.is_none());
        let Some((name, list)) = head.and_then(|head| name_and_list(&head.value)) else {
            let span = call.arguments.first().map_or(call.span, |head| whole(head).span());
            self.error(span, format!("`{}` begins with `name in list`", call.name.text), FORM);
            return self.push(Op::Nothing, call.span);
        };
        if let Some(second) = call.arguments.get(1).filter(|it| name_and_list(&it.value).is_some()) {
            let help = "put one inside the other: `for(y in rows, for(x in columns, …))`";
            self.error(second.value.span(), format!("`{}` goes through one list", call.name.text), help);
            return self.push(Op::Nothing, call.span);
        }
        let list = self.list_to_loop_over(&list, &name);
        let steps = self.steps_of(call, &call.arguments[1..]);
        if call.arguments.len() == 1 {
            self.error(call.name.span, format!("`{}` needs its `steps`", call.name.text), FORM);
        }
        let local = self.current.parameters.len();
        self.declare_local(&name);
        let body = self.inside(Flow::For, |compiler| compiler.joined(&steps, call.span));
        self.current.parameters.truncate(local);
        let node = self.push(Op::For(Box::new(For { name, local, list, body })), call.span);
        self.note_tokens(node, call, head)
    }

    fn list_to_loop_over(&mut self, text: &Snippet, name: &Word) -> Expr {
        if self.names_actors(text) {
            let (who, name) = (text.text(), &name.text);
            let help = format!("write `for({name} in all({who}), …)`, or `each({who}, …)`");
            return self.error(text.span(), format!("`{who}` is no list"), help);
        }
        let list = self.value(text, Kind::Any);
        match list.as_constant().and_then(|value| operators::members(value).err()) {
            Some(failure) => self.report(failure.at(list.span).into_diagnostic()),
            None => list,
        }
    }

    /// The arguments that are steps to run one after another.
    pub(super) fn steps_of<'t>(&mut self, call: &Call, arguments: &'t [Argument]) -> Vec<&'t Snippet> {
        let is_label = |name: &Snippet| crate::script::flow::BODY.names.has(Name::new(name.text()));
        let mut steps = Vec::new();
        for Argument { name, value, .. } in arguments {
            match name.as_ref().filter(|name| !is_label(name)) {
                Some(name) => {
                    let message = format!("`{}` takes only steps here", call.name.text);
                    let help = format!("to change a value, write `set({} = …)`", name.text());
                    self.error(name.span(), message, help);
                }
                None => steps.push(value),
            }
        }
        steps
    }
}

/// The text that an argument begins with.
fn whole(argument: &Argument) -> &Snippet {
    argument.name.as_ref().unwrap_or(&argument.value)
}

/// The two sides of `name in list`.
fn name_and_list(text: &Snippet) -> Option<(Word, Snippet)> {
    let mut tokens = Tokens::new(text.text());
    let (name, keyword) = (tokens.take(), tokens.take());
    let is_in =
        keyword.kind == TokenKind::Operator(Binary::In) || is_chinese_in(&text.text()[keyword.range.clone()]);
    (name.kind == TokenKind::Name && is_in).then(|| {
        let word = Word::new(&text.text()[name.range.clone()], text.span_of(name.range));
        (word, text.slice(keyword.range.end..text.text().len()).trimmed())
    })
}
