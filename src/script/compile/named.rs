//! Compiles named scripts: their heads, their bodies, and calls of them.

use super::arguments::label;
use super::parameters::{self, Use};
use super::{Compiler, Current, NoFiles};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::script::words::is_word;
use crate::script::{Expr, Meaning, NamedScript, NodeId, Op, Value};
use crate::source::Name;
use crate::syntax::grammar::{self, Call};
use crate::syntax::{Snippet, Word, Written};

/// The most parameters of a named script.
const MOST_PARAMETERS: usize = 64;
/// Through how many named scripts a script can be handed on with further steps round it.
const MOST_DRY_RUNS: usize = 8;

/// A script's name, its whole head and its body.
type Named<'a> = (Word, &'a Word, &'a Written);

impl Compiler<'_> {
    /// Compiles all the named scripts, in the order of [`crate::script::Names::scripts`]. They come before any other.
    pub fn named_scripts(&mut self, scripts: &[Named<'_>]) {
        let heads: Vec<Snippet> = scripts.iter().map(|(_, head, _)| head.snippet(self.sources)).collect();
        self.uses = self.parameter_uses(scripts, &heads);
        self.declare(scripts, &heads);
        for (at, (script, head)) in scripts.iter().zip(&heads).enumerate() {
            self.body(at, script, head);
        }
    }

    /// Finds out how each named script uses its parameters. How an argument is read depends on that, and the
    /// script's body may come after the call. So the bodies are compiled in a dry run, whose code and errors are
    /// thrown away.
    ///
    /// An argument that turns out to be a script may itself use a parameter as a step, which the dry run did not see
    /// while it read the argument as a value. So it is repeated for as long as it finds further scripts.
    fn parameter_uses(&self, scripts: &[Named<'_>], heads: &[Snippet]) -> Vec<Vec<Use>> {
        let mut uses = self.dry_run(scripts, heads, Vec::new());
        let mut known = 0;
        for _ in 0..MOST_DRY_RUNS {
            let found = uses.iter().flatten().filter(|own| own.is_script).count();
            if std::mem::replace(&mut known, found) == found {
                break;
            }
            let only_scripts = uses.iter().map(|own| own.iter().map(Use::only_as_script).collect()).collect();
            uses = self.dry_run(scripts, heads, only_scripts);
        }
        uses
    }

    fn dry_run(&self, scripts: &[Named<'_>], heads: &[Snippet], known: Vec<Vec<Use>>) -> Vec<Vec<Use>> {
        let (mut linker, mut problems) = (NoFiles, Diagnostics::default());
        let mut dry_run =
            Compiler::new(self.vocabulary, self.names, self.sources, &mut linker, &mut problems);
        dry_run.use_rhai(self.code.rhai.clone());
        dry_run.uses = known;
        dry_run.declare(scripts, heads);
        let each = |(at, (script, head)): (usize, (&Named<'_>, &Snippet))| {
            dry_run.own_uses = vec![Use::default(); dry_run.code.scripts[at].parameters.len()];
            if !dry_run.own_uses.is_empty() {
                dry_run.body(at, script, head);
            }
            std::mem::take(&mut dry_run.own_uses)
        };
        parameters::propagate(scripts.iter().zip(heads).enumerate().map(each).collect())
    }

    fn declare(&mut self, scripts: &[Named<'_>], heads: &[Snippet]) {
        for ((word, ..), head) in scripts.iter().zip(heads) {
            let parameters = self.head(self.code.scripts.len(), head);
            let script = NamedScript { word: word.clone(), parameters, default_scripts: Vec::new(), unit: 0 };
            self.code.scripts.push(script);
        }
    }

    fn body(&mut self, at: usize, (word, _, body): &Named<'_>, head: &Snippet) {
        let first = self.code.nodes.len() as NodeId;
        self.current = Current::default();
        self.code.scripts[at].default_scripts = self.default_scripts(at, head);
        self.current.parameters =
            self.code.scripts[at].parameters.iter().map(|(word, _)| word.clone()).collect();
        self.current.around.script = Some(at);
        self.current.around.parameters = self.current.parameters.len();
        let unit = self.unit(body, word.name, grammar::fingerprint(head));
        self.code.units[unit as usize].nodes.start = first;
        self.code.scripts[at].unit = unit;
    }

    /// The defaults that are scripts. They see none of the other parameters.
    fn default_scripts(&mut self, script: usize, head: &Snippet) -> Vec<NodeId> {
        let count = self.code.scripts[script].parameters.len();
        if !(0..count).any(|at| self.takes_script(script, at)) {
            return Vec::new();
        }
        let arguments = grammar::parse_call(head, &mut Diagnostics::default()).map(|call| call.arguments);
        let own_uses = std::mem::take(&mut self.own_uses);
        let mut defaults = Vec::new();
        for (at, argument) in arguments.iter().flatten().enumerate().take(count) {
            if argument.name.is_some() && self.takes_script(script, at) {
                defaults.push(self.script_argument(&argument.value, script, at));
            }
        }
        self.own_uses = own_uses;
        defaults
    }

    /// The parameters in `zigzag(w = 40)`.
    fn head(&mut self, script: usize, head: &Snippet) -> Vec<(Word, Option<Expr>)> {
        self.current = Current::default();
        let mut parameters = Vec::new();
        let arguments = grammar::parse_call(head, self.problems).map(|call| call.arguments);
        for (at, argument) in arguments.into_iter().flatten().enumerate() {
            let name = argument.name.as_ref().unwrap_or(&argument.value);
            let word = Word::new(name.text(), name.span());
            if at == MOST_PARAMETERS {
                let message = format!("this is over the limit of {MOST_PARAMETERS} parameters");
                self.error(word.span, message, "pass a list");
                break;
            } else if !is_word(name.text()) {
                self.error(
                    word.span,
                    "a parameter must be a plain name",
                    "write it like `zigzag(width = 40)`",
                );
            } else if self.current.parameters.iter().any(|earlier| earlier.name == word.name) {
                self.error(
                    word.span,
                    format!("there are two parameters called `{}`", word.text),
                    "rename one",
                );
            }
            self.check_one_use(&word, script, at);
            let default = argument.name.is_some().then(|| match self.takes_script(script, at) {
                // The script itself is compiled with the body.
                true => Expr::constant(Value::None, argument.value.span()),
                false => self.argument(&argument.value, script, at),
            });
            self.refer(word.span, Meaning::Parameter(word.span));
            if self.takes_script(script, at) {
                self.refer(word.span, Meaning::TakesScript);
            }
            self.current.parameters.push(word.clone());
            parameters.push((word, default));
        }
        parameters
    }

    pub(super) fn named_call(&mut self, call: &Call, script: usize) -> NodeId {
        self.current.reaches.push((script, self.current.on_other_actor));
        let callee = &call.name.text;
        let parameters: Vec<_> = self.code.scripts[script]
            .parameters
            .iter()
            .map(|(word, default)| (word.clone(), default.is_some()))
            .collect();
        let names = || parameters.iter().map(|(word, _)| &*word.text);
        let usage = format!("write `{callee}({})`", names().collect::<Vec<_>>().join(", "));
        let mut arguments: Vec<Option<Expr>> = vec![None; parameters.len()];
        let (mut is_given, mut scripts, mut values) = (vec![false; parameters.len()], Vec::new(), Vec::new());
        let (named, unnamed): (Vec<_>, Vec<_>) =
            call.arguments.iter().partition(|argument| argument.name.is_some());
        for argument in named.into_iter().chain(unnamed) {
            let (name, span) = label(argument);
            let is_free = |&at: &usize| {
                !is_given[at] && name.as_ref().is_none_or(|name| name.name == parameters[at].0.name)
            };
            let Some(at) = (0..parameters.len()).find(is_free) else {
                let problem = match &name {
                    Some(name) => Diagnostic::error(
                        name.span,
                        format!("`{callee}` has no further parameter `{}`", name.text),
                    )
                    .help(&usage)
                    .suggest(&name.text, names().filter(|known| Name::new(known) != name.name)),
                    None => {
                        Diagnostic::error(span, format!("too many arguments for `{callee}`")).help(&usage)
                    }
                };
                self.report(problem);
                return self.push(Op::Nothing, call.span);
            };
            if let Some(name) = name {
                self.refer(name.span, Meaning::Parameter(parameters[at].0.span));
            }
            is_given[at] = true;
            if self.takes_script(script, at) {
                scripts.push(self.script_argument(&argument.value, script, at));
            } else {
                arguments[at] = Some(self.argument(&argument.value, script, at));
                values.push(argument);
            }
        }
        let missing =
            parameters.iter().zip(is_given).find(|((_, has_default), is_given)| !has_default && !is_given);
        if let Some(((word, _), _)) = missing {
            self.error(call.name.span, format!("`{callee}` needs its `{}`", word.text), usage);
        }
        let node = self.push(Op::Call(script, arguments.into(), scripts.into()), call.span);
        self.note_tokens(node, call, values)
    }
}
