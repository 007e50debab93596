//! Compiles the author's functions, and calls of them.

use std::collections::BTreeSet;

use super::blocks::Arguments;
use super::{Compiler, Current, fingerprint};
use crate::diagnostic::Diagnostic;
use crate::math::mix;
use crate::script::own_functions::{CompiledFunction, Reach};
use crate::script::{BlockKind, Expr, Form, FunctionLink, Kind, Meaning, OwnFunction};
use crate::source::Span;
use crate::syntax::{Quoting, Word, Written, grammar};

/// Where an expression stands, as far as calls of functions care.
#[derive(Default)]
pub enum Caller {
    #[default]
    Line,
    /// The body of a function, with the calls that it has made.
    Body(Vec<(usize, bool)>),
    /// The default of a function's parameter.
    Default,
}

impl Compiler<'_> {
    /// Compiles the bodies of all the functions. They come before any other line, since any may call them.
    pub fn own_functions(&mut self) {
        let names = self.names;
        names.functions.problems.iter().for_each(|problem| self.problems.push(problem.clone()));
        self.code.functions = names.functions.clone();
        for function in names.functions.iter() {
            self.refer(function.word.span, Meaning::OwnFunction(function.word.name));
            _ = function.compiled.set(self.own_function(function));
        }
    }

    fn own_function(&mut self, function: &OwnFunction) -> CompiledFunction {
        self.current = Current { caller: Caller::Default, ..Current::default() };
        let mut defaults = Vec::new();
        for (word, default) in &function.parameters {
            defaults.push(default.as_ref().map(|default| self.value(default, Kind::Any)));
            self.refer(word.span, Meaning::Parameter(word.span));
            self.current.bound.push(super::blocks::Bound::Named(word.clone()));
        }
        self.current.caller = Caller::Body(Vec::new());
        let (span, parts_before) = (function.written.span(), self.parts);
        let body = match &function.written {
            _ if !self.is_within_limits(span) => Expr { form: Form::Invalid, span },
            // A string of TOML or RON is always an expression here.
            Written::Text(text, Quoting::String | Quoting::Bare) => self.value(text, Kind::Any),
            written => self.written(written, Kind::Any),
        };
        let Current { caller, needs, tables, .. } = std::mem::take(&mut self.current);
        let mut calls = if let Caller::Body(calls) = caller { calls } else { Vec::new() };
        calls.sort_unstable();
        calls.dedup();
        let is_text = matches!(function.written, Written::Text(_, Quoting::Quoted));
        let source = fingerprint::of_source(&function.written, if is_text { Kind::Text } else { Kind::Any });
        let fingerprint = mix(grammar::fingerprint(&function.head), source ^ tables);
        CompiledFunction { body, defaults, calls, needs, fingerprint, size: self.parts - parts_before }
    }

    pub(super) fn own_call(
        &mut self,
        callee: &Word,
        link: FunctionLink,
        given: &Arguments,
        span: Span,
    ) -> Form {
        let names = self.names;
        let (functions, on_other_actor) = (&names.functions, self.current.on_other_actor);
        self.refer(callee.span, Meaning::OwnFunction(callee.name));
        self.refuse_in_plain_string(span);
        match &mut self.current.caller {
            Caller::Body(calls) => calls.push((link.at, on_other_actor)),
            Caller::Default => {
                let help = "give the parameter a plain default, such as `none`, and call it in the body";
                return self
                    .error(span, "a parameter's default cannot call one of your functions", help)
                    .form;
            }
            Caller::Line => {
                let reach = functions[link.at].reach.get_or_init(|| reach(functions, link.at));
                self.current.called = mix(self.current.called, reach.fingerprint);
                if !on_other_actor {
                    self.current.needs.extend_from_slice(&reach.needs);
                }
            }
        }
        match self.own_arguments(callee, &functions[link.at], given) {
            Some(arguments) => {
                let call = BlockKind::Call { function: link, arguments: arguments.into() };
                self.block(call, self.current.bound.len())
            }
            None => Form::Invalid,
        }
    }

    /// The argument for each parameter. Named ones are placed first, and the others fill what is left.
    fn own_arguments(
        &mut self,
        callee: &Word,
        function: &OwnFunction,
        given: &Arguments,
    ) -> Option<Vec<Option<Expr>>> {
        let parameters = &function.parameters;
        let spellings = || parameters.iter().map(|(word, _)| &*word.text);
        let problem = |span: Span, message: String| {
            let usage = format!("write `{}({})`", callee.text, spellings().collect::<Vec<_>>().join(", "));
            Diagnostic::error(span, message).help(usage).also(function.word.span, "declared here")
        };
        let mut arguments: Vec<Option<Expr>> = vec![None; parameters.len()];
        let (named, unnamed): (Vec<_>, Vec<_>) = given.iter().partition(|(name, _)| name.is_some());
        for (name, value) in named.into_iter().chain(unnamed) {
            let place = match name {
                Some(name) => parameters.iter().position(|(own, _)| own.name == name.name),
                None => arguments.iter().position(Option::is_none),
            };
            let refusal = match (place, name) {
                (Some(at), _) if arguments[at].is_none() => {
                    name.iter()
                        .for_each(|name| self.refer(name.span, Meaning::Parameter(parameters[at].0.span)));
                    arguments[at] = Some(self.expression(value));
                    continue;
                }
                (Some(_), Some(name)) => problem(name.span, format!("`{}` is given twice", name.text)),
                (None, Some(name)) => {
                    let message = format!("`{}` has no parameter `{}`", callee.text, name.text);
                    problem(name.span, message).suggest(&name.text, spellings())
                }
                (_, None) => {
                    let message =
                        format!("too many arguments for `{}`, which takes {}", callee.text, parameters.len());
                    problem(value.span, message)
                }
            };
            self.report(refusal);
            return None;
        }
        let mut each = parameters.iter().zip(&arguments);
        if let Some(((word, _), _)) = each.find(|((_, default), given)| default.is_none() && given.is_none())
        {
            self.report(problem(
                callee.span,
                format!("`{}` needs its argument `{}`", callee.text, word.text),
            ));
            return None;
        }
        Some(arguments)
    }
}

/// Follows all the calls from one function. The fingerprint does not depend on the order in which they are declared.
fn reach(functions: &[OwnFunction], first: usize) -> Reach {
    let mut reach = Reach { fingerprint: 0, needs: Vec::new() };
    let (mut seen, mut pending) = (BTreeSet::from([(first, false)]), vec![(first, false)]);
    while let Some((at, on_other_actor)) = pending.pop() {
        let Some(function) = functions[at].compiled() else { continue };
        reach.fingerprint = reach.fingerprint.wrapping_add(function.fingerprint);
        if !on_other_actor {
            reach.needs.extend_from_slice(&function.needs);
        }
        let callees =
            function.calls.iter().map(|&(callee, is_foreign)| (callee, is_foreign || on_other_actor));
        pending.extend(callees.filter(|&callee| seen.insert(callee)));
    }
    reach.needs.sort_by_key(|word| (word.name, word.span));
    reach.needs.dedup_by_key(|word| word.name);
    reach
}
