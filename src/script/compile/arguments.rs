//! Matches a call's arguments to the parameters that were declared for it.

use super::Compiler;
use crate::diagnostic::Diagnostic;
use crate::script::{Button, Declaration, Expr, Form, Kind, Parameter};
use crate::source::{Name, Span};
use crate::syntax::grammar::{self, Argument, Call, ExprKind};
use crate::syntax::{Snippet, Word};

/// The name of an argument, if it has one, and its place.
pub type Label = (Option<Word>, Span);

pub fn label(argument: &Argument) -> Label {
    (argument.name.as_ref().map(|name| Word::new(name.text(), name.span())), argument.value.span())
}

/// For each parameter, the places of its arguments in the call.
pub type Matched = Vec<Vec<usize>>;

impl Compiler<'_> {
    /// Reports arguments that fit no parameter, and required parameters that got none.
    fn matched(&mut self, callee: &Word, labels: &[Label], declaration: &Declaration) -> Matched {
        let parameters = &declaration.parameters;
        let usage = || format!("write `{}`", declaration.signature());
        let mut matched: Matched = vec![Vec::new(); parameters.len()];
        let mut is_sound = true;
        let is_test = parameters.iter().any(|parameter| parameter.kind == Kind::Condition);
        // Named arguments first, so that unnamed ones fill what is left.
        let named = labels.iter().enumerate().filter(|(_, (name, _))| name.is_some());
        let unnamed = labels.iter().enumerate().filter(|(_, (name, _))| name.is_none());
        for (at, (name, span)) in named.chain(unnamed) {
            let place = match name {
                Some(name) => parameters.iter().position(|parameter| parameter.names.has(name.name)),
                None => {
                    (0..parameters.len()).find(|&place| parameters[place].rest || matched[place].is_empty())
                }
            };
            let problem = match (place, name) {
                (Some(place), Some(name)) if !matched[place].is_empty() => {
                    Diagnostic::error(name.span, format!("`{}` is given twice", name.text)).help("remove one")
                }
                (Some(place), _) => {
                    matched[place].push(at);
                    continue;
                }
                (None, Some(name)) if name.text.ends_with(['+', '-', '*', '/']) => Diagnostic::error(
                    name.span,
                    format!("only `set` takes `{}=`", &name.text[name.text.len() - 1..]),
                )
                .help("write the whole value, as in `speed = speed + 10`"),
                (None, Some(name)) => {
                    let help =
                        if is_test { format!("to compare, write `{} == …`", name.text) } else { usage() };
                    Diagnostic::error(
                        name.span,
                        format!("`{}` has no parameter `{}`", callee.text, name.text),
                    )
                    .help(help)
                    .suggest(&name.text, parameters.iter().flat_map(|parameter| parameter.names.all()))
                }
                (None, None) => {
                    let has_script = parameters.iter().any(|parameter| parameter.kind == Kind::Script);
                    let help = if has_script {
                        "put brackets round several steps: `if(ready, (a, b), c)`".to_owned()
                    } else {
                        usage()
                    };
                    Diagnostic::error(*span, format!("too many arguments for `{}`", callee.text)).help(help)
                }
            };
            is_sound = false;
            self.problems.push(problem);
            // The unnamed arguments after `if(hp = 0, …)` would all be taken for the wrong parameter.
            if is_test && name.is_some() {
                return vec![Vec::new(); parameters.len()];
            }
        }
        let missing =
            parameters.iter().zip(&matched).find(|(parameter, given)| parameter.required && given.is_empty());
        if let Some((parameter, _)) = missing.filter(|_| is_sound) {
            self.error(
                callee.span,
                format!("`{}` needs its `{}`", callee.text, parameter.names.first()),
                usage(),
            );
        }
        let is_given =
            |name: &&str| declaration.position(name).is_some_and(|place| !matched[place].is_empty());
        if let [most @ .., last] = declaration.rivals
            && declaration.rivals.iter().all(is_given)
        {
            let message = format!("`{}` and `{last}` cannot be given together", most.join("`, `"));
            self.error(
                callee.span,
                message,
                if is_test { "leave one out" } else { "leave one out: it follows from the rest" },
            );
        }
        matched
    }

    /// The same for a step, whose arguments are still text.
    pub(super) fn matched_call(&mut self, call: &Call, declaration: &Declaration) -> Matched {
        let labels: Vec<Label> = call.arguments.iter().map(label).collect();
        self.matched(&call.name, &labels, declaration)
    }

    /// The same for a function or an event inside an expression.
    pub(super) fn matched_parsed(
        &mut self,
        callee: &Word,
        arguments: &[(Option<Word>, grammar::Expr)],
        declaration: &Declaration,
    ) -> Matched {
        let labels: Vec<Label> = arguments.iter().map(|(name, value)| (name.clone(), value.span)).collect();
        self.matched(callee, &labels, declaration)
    }

    /// The compiled argument for each parameter of a step. A parameter for the rest gets a list.
    pub(super) fn arguments(&mut self, call: &Call, declaration: &Declaration) -> Vec<Option<Expr>> {
        let matched = self.matched_call(call, declaration);
        let mut arguments = Vec::with_capacity(matched.len());
        // A value after a place, as in `tween(color, red)`, is of that place's kind.
        let mut place_kind = Kind::Any;
        for (parameter, given) in declaration.parameters.iter().zip(matched) {
            let kind = if parameter.kind == Kind::Any { place_kind } else { parameter.kind };
            let mut values = Vec::with_capacity(given.len());
            for text in given.iter().map(|&at| &call.arguments[at].value) {
                let is_slot = self.is_computed_slot(declaration, kind, text.text(), text.span());
                values.push(self.value(text, if is_slot { Kind::Any } else { kind }));
            }
            self.note_key(kind, values.last());
            if let (Kind::Place, Some(place)) = (kind, values.first()) {
                place_kind = self.kind_of(place);
            }
            arguments.push(match parameter.rest {
                true => Some(self.folded(Form::List(values.into()), call.span)),
                false => values.pop().or_else(|| self.default(parameter, call.span)),
            });
        }
        arguments
    }

    /// The compiled arguments of a function or an event inside an expression, up to the last one given.
    pub(super) fn parsed_arguments(
        &mut self,
        callee: &Word,
        arguments: &[(Option<Word>, grammar::Expr)],
        span: Span,
        declaration: &Declaration,
    ) -> Vec<Expr> {
        let matched = self.matched_parsed(callee, arguments, declaration);
        let mut values = Vec::new();
        for (parameter, given) in declaration.parameters.iter().zip(matched) {
            for parsed in given.iter().map(|&at| &arguments[at].1) {
                let text = self.sources.text(parsed.span);
                let is_slot = self.is_computed_slot(declaration, parameter.kind, text, parsed.span);
                values.push(self.parsed_argument(parsed, if is_slot { Kind::Any } else { parameter.kind }));
            }
            if given.is_empty() {
                let stand_in = parameter.required.then_some(Expr { form: Form::Invalid, span });
                values.extend(self.default(parameter, span).or(stand_in));
            }
            self.note_key(parameter.kind, values.last());
        }
        values
    }

    fn note_key(&mut self, kind: Kind, argument: Option<&Expr>) {
        let name = argument.filter(|_| kind == Kind::Action).and_then(|it| it.as_constant()?.as_text());
        let key = name.and_then(|name| Button::called(Name::new(name)));
        self.code.keys.extend(key.filter(|key| !self.code.keys.contains(key)));
    }

    fn parsed_argument(&mut self, parsed: &grammar::Expr, kind: Kind) -> Expr {
        let is_literal = match kind {
            Kind::Tag | Kind::Action | Kind::Name => {
                !matches!(parsed.kind, ExprKind::Live(_) | ExprKind::Text(_))
            }
            Kind::Who => matches!(parsed.kind, ExprKind::Name(_)),
            _ => false,
        };
        if is_literal {
            let text = self.sources.text(parsed.span);
            return self.value(&Snippet::rebuilt(parsed.span.file, text, vec![(0, parsed.span.start)]), kind);
        }
        self.check_unit(parsed, kind);
        let expr = self.expression(parsed);
        // `distance` and `angle` take a point as well as an actor.
        if kind == Kind::Who { expr } else { self.checked(expr, kind) }
    }

    /// A parameter's default, as a constant. No name of the author's can change what it means.
    fn default(&mut self, parameter: &Parameter, span: Span) -> Option<Expr> {
        if parameter.default.is_empty() {
            return None;
        }
        let value = self.vocabulary.constant(parameter.default, parameter.kind);
        Some(match value {
            Some(value) => Expr::constant(value, span),
            None => {
                let message = format!("the default of `{}` is not a valid constant", parameter.names.first());
                self.error(span, message, "mend the step's declaration in the Rust program")
            }
        })
    }
}
