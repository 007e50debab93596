//! Compiles calls of Rhai functions.

use std::sync::Arc;

use super::Compiler;
use crate::diagnostic::Diagnostic;
use crate::math::mix;
use crate::script::{Expr, Kind, Length, NodeId, Op, Rhai, RhaiFunction};
use crate::source::Name;
use crate::syntax::grammar::Call;

impl Compiler<'_> {
    /// Makes the functions known. It comes before any script is compiled.
    pub fn use_rhai(&mut self, rhai: Option<Arc<Rhai>>) {
        self.code.rhai = rhai;
    }

    /// Nothing if no function has this name.
    pub(super) fn rhai_call(&mut self, call: &Call) -> Option<NodeId> {
        let rhai = self.code.rhai.clone()?;
        let mut namesakes = rhai.steps(call.name.name);
        let (_, first) = namesakes.clone().next()?;
        let Some((at, function)) = namesakes.find(|(_, own)| own.parameters.len() == call.arguments.len())
        else {
            let (name, wanted, given) = (&first.word.text, first.parameters.len(), call.arguments.len());
            let message = format!(
                "`{name}` takes {wanted} argument{}, not {given}",
                if wanted == 1 { "" } else { "s" }
            );
            let problem = Diagnostic::error(call.span, message).help(usage(first));
            self.report(problem.also(first.word.span, "defined here"));
            return Some(self.push(Op::Nothing, call.span));
        };
        self.current.rhai = mix(self.current.rhai, function.fingerprint);
        let arguments = self.rhai_arguments(call, function);
        let node = self.push(Op::Rhai(at, arguments), call.span);
        self.code.nodes[node as usize].fingerprint = function.fingerprint;
        self.code.nodes[node as usize].length =
            if function.takes_time { Length::Bounded } else { Length::Instant };
        Some(node)
    }

    fn rhai_arguments(&mut self, call: &Call, function: &RhaiFunction) -> Box<[Expr]> {
        let mut places: Vec<Option<Expr>> = vec![None; call.arguments.len()];
        let (named, unnamed): (Vec<_>, Vec<_>) =
            call.arguments.iter().partition(|argument| argument.name.is_some());
        for argument in named.into_iter().chain(unnamed) {
            let is_meant = |at: usize| {
                argument
                    .name
                    .as_ref()
                    .is_none_or(|name| Name::new(name.text()) == Name::new(&function.parameters[at]))
            };
            match ((0..places.len()).find(|&at| places[at].is_none() && is_meant(at)), &argument.name) {
                (Some(at), _) => places[at] = Some(self.value(&argument.value, Kind::Any)),
                (None, Some(name)) => {
                    let message =
                        format!("`{}` has no further parameter `{}`", function.word.text, name.text());
                    self.error(name.span(), message, usage(function));
                }
                (None, None) => {}
            }
        }
        places.into_iter().flatten().collect()
    }
}

fn usage(function: &RhaiFunction) -> String {
    format!("write `{}({})`", function.word.text, function.parameters.join(", "))
}
