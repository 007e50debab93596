//! The `.rhai` files of a game, compiled. Their functions are steps; the world runs them.

mod scan;
mod uses;

use std::collections::BTreeSet;
use std::sync::Arc;

use ::rhai::{AST, Dynamic, Engine, EvalAltResult, FnAccess, OptimizationLevel, Position, Scope};

pub use scan::SPAWN;
#[cfg(any(test, feature = "web"))]
pub use scan::calls_with_text;
pub use uses::COPIED;
use uses::{Mentions, Uses};

use super::{MOST_ITEMS, MOST_NESTING};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::math::mix;
use crate::source::{FileId, Name, NameMap, Sources, Span};
use crate::syntax::Word;

/// The most items in an array or a map, those inside it included.
pub const MOST_RHAI_ITEMS: usize = 100_000;
/// The most functions in all files.
const MOST_FUNCTIONS: usize = 1000;
/// The most bytes in all files. A compiled tree takes many times the memory of its text.
const MOST_BYTES: usize = 2 << 20;

/// All the functions of a game.
#[derive(Debug, Default)]
pub struct Rhai {
    pub ast: AST,
    pub functions: Vec<RhaiFunction>,
    /// The `const`s at the top of the files, which every function sees.
    pub constants: NameMap<Dynamic>,
    pub uses: Uses,
    /// The places of the functions with each name, whatever its letter case.
    namesakes: NameMap<Vec<usize>>,
}

/// One function. Others may have its name, with other numbers of parameters.
#[derive(Debug)]
pub struct RhaiFunction {
    pub word: Word,
    pub parameters: Vec<String>,
    /// From its name to its last brace.
    pub body: Span,
    pub names: Mentions,
    /// Whether it is a step, as all are but the `private` ones.
    pub is_step: bool,
    /// Whether it, or a function that it calls, says `again()`.
    pub takes_time: bool,
    /// Equal for equal code that reaches equal functions.
    pub fingerprint: u64,
    mentions: BTreeSet<Name>,
}

/// An engine that knows the language and its limits, but no function: nothing in it reaches a file or a clock.
pub fn bare_engine() -> Engine {
    let mut engine = Engine::new_raw();
    engine
        // Both of these would work out `**` with the system's own routine, whose last digit varies.
        .set_optimization_level(OptimizationLevel::None)
        .set_fast_operators(false)
        // What a closure holds is not counted toward any size.
        .set_allow_anonymous_fn(false)
        .disable_symbol("curry")
        .disable_symbol("eval")
        .set_max_call_levels(MOST_NESTING / 2)
        .set_max_expr_depths(MOST_NESTING, MOST_NESTING)
        .set_max_variables(1000)
        .set_max_functions(MOST_FUNCTIONS)
        .set_max_string_size(MOST_ITEMS)
        .set_max_array_size(MOST_RHAI_ITEMS)
        .set_max_map_size(MOST_RHAI_ITEMS)
        .register_fn("**", libm::pow)
        .register_fn("**", |base: f64, power: i64| libm::pow(base, power as f64))
        .register_fn("**", |base: i64, power: f64| libm::pow(base as f64, power))
        .register_fn("**=", |base: &mut f64, power: f64| *base = libm::pow(*base, power))
        .register_fn("**=", |base: &mut f64, power: i64| *base = libm::pow(*base, power as f64));
    engine
}

impl Rhai {
    /// Nothing if there are no files. The functions of a file with an error are still known by name.
    pub fn compile(files: &[FileId], sources: &Sources, problems: &mut Diagnostics) -> Option<Arc<Self>> {
        let mut engine = (!files.is_empty()).then(bare_engine)?;
        engine.set_max_operations(10_000);
        engine.register_fn("-", |number: f64| -number).register_fn("-", i64::wrapping_neg);
        let (mut rhai, mut bytes, mut rest) = (Self::default(), 0, 0);
        for &file in files {
            let text = &sources.get(file).text;
            bytes += text.len();
            if bytes > MOST_BYTES || rhai.functions.len() > MOST_FUNCTIONS {
                let message =
                    format!("the Rhai files are over the limit of 2 MiB and {MOST_FUNCTIONS} functions");
                problems.push(
                    Diagnostic::error(Span::new(file, 0..0), message)
                        .help("remove what the game does not use"),
                );
                break;
            }
            let scan = scan::scan(text);
            let ast =
                rhai.parse(&engine, &scan.text, file, sources).map_err(|problem| problems.push(problem)).ok();
            rhai.add(scan.functions, ast.as_ref(), file, sources, problems);
            rhai.ast.combine(ast.map_or_else(AST::empty, |ast| ast.clone_functions_only()));
            rest = mix(rest, scan.rest);
        }
        rhai.follow_calls(rest);
        Some(Arc::new(rhai))
    }

    fn parse(
        &mut self,
        engine: &Engine,
        text: &str,
        file: FileId,
        sources: &Sources,
    ) -> Result<AST, Diagnostic> {
        // Rhai counts lines by their line feeds alone.
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let ast = engine.compile(&text).map_err(|error| {
            let span = span_at(file, error.position(), sources);
            let help = match sources.text(span).chars().next() {
                Some('|') => "there are no closures here: write a function, and pass it as `Fn(\"name\")`",
                Some(sign) if sign.is_alphabetic() && !sign.is_ascii() => {
                    "Rhai's names are in ASCII; reach other ones as `this[\"血量\"]`"
                }
                Some(sign) if !sign.is_ascii() => {
                    "outside texts and comments, Rhai takes only half-width signs"
                }
                _ => "this is Rhai: statements end in `;`, and a step is written `fn name(a, b) { … }`",
            };
            Diagnostic::error(span, error.err_type().to_string()).help(help)
        })?;
        let mut scope = Scope::new();
        engine.run_ast_with_scope(&mut scope, &ast).map_err(|error| {
            Diagnostic::error(span_at(file, error.position(), sources), message_of(*error))
                .help("outside its functions a file holds only constants, such as `const GAP = 40;`")
        })?;
        self.constants.extend(scope.iter().map(|(name, _, value)| (Name::exact(name), value)));
        Ok(ast)
    }

    fn add(
        &mut self,
        scanned: Vec<scan::Scanned>,
        ast: Option<&AST>,
        file: FileId,
        sources: &Sources,
        problems: &mut Diagnostics,
    ) {
        let text = &sources.get(file).text;
        let compiled = ast.into_iter().flat_map(AST::iter_functions);
        let private: BTreeSet<(&str, usize)> = compiled
            .filter(|own| own.access == FnAccess::Private)
            .map(|own| (own.name, own.params.len()))
            .collect();
        let own: BTreeSet<&str> = scanned.iter().map(|found| &text[found.name.clone()]).collect();
        for found in scanned.into_iter().take(MOST_FUNCTIONS + 1) {
            let word = Word::new(&text[found.name.clone()], Span::new(file, found.name.clone()));
            let head =
                text[found.name.end..].trim_start().strip_prefix('(').and_then(|rest| rest.split(')').next());
            let names = head.unwrap_or_default().split(',').map(str::trim).filter(|name| !name.is_empty());
            let parameters: Vec<String> = names.take(MOST_NESTING).map(str::to_owned).collect();
            let is_own = |name: &str, count: usize| name == &*word.text && count == parameters.len();
            if let Some((_, first)) =
                self.named(word.name).find(|(_, other)| is_own(&other.word.text, other.parameters.len()))
            {
                let problem =
                    Diagnostic::error(word.span, format!("the function `{}` is defined twice", word.text));
                let help = "every scene knows all the files in `scripts/`, so rename one of the two";
                problems.push(problem.help(help).also(first.word.span, "first here"));
            }
            let is_step = !private.contains(&(&*word.text, parameters.len()));
            let alone = ast.map(|ast| {
                let mut alone = ast.clone_functions_only();
                alone.retain_functions(|_, _, name, count| {
                    is_own(if name == SPAWN { "spawn" } else { name }, count)
                });
                alone
            });
            let names = alone.map(|alone| self.uses.add(&alone, &own)).unwrap_or_default();
            self.namesakes.entry(word.name).or_default().push(self.functions.len());
            let (fingerprint, mentions) = (found.fingerprint, found.mentions.into_iter().collect());
            self.functions.push(RhaiFunction {
                word,
                parameters,
                body: Span::new(file, found.name.start..found.end),
                names,
                is_step,
                takes_time: false,
                fingerprint,
                mentions,
            });
        }
    }

    /// Gives each function the fingerprints of all that it reaches, and of the constants if it names one.
    fn follow_calls(&mut self, constants: u64) {
        let all = &self.functions;
        let mut by_spelling = NameMap::<Vec<usize>>::default();
        for (at, function) in all.iter().enumerate() {
            by_spelling.entry(Name::exact(&function.word.text)).or_default().push(at);
        }
        let callees = |function: &RhaiFunction| {
            function.mentions.iter().filter_map(|name| by_spelling.get(name)).flatten().copied().collect()
        };
        let callees: Vec<Vec<usize>> = all.iter().map(callees).collect();
        let own = |function: &RhaiFunction| {
            let uses_constants = function.mentions.iter().any(|name| self.constants.contains_key(name));
            (
                mix(function.fingerprint, if uses_constants { constants } else { 0 }),
                function.mentions.contains(&Name::exact("again")),
            )
        };
        let own: Vec<(u64, bool)> = all.iter().map(own).collect();
        let mut whole = own.clone();
        // No call goes deeper than this.
        for _ in 0..MOST_NESTING / 2 {
            // They are added up, so the order in which the functions are written makes no difference.
            let add = |(fingerprint, waits): (u64, bool), &at: &usize| {
                (fingerprint.wrapping_add(mix(whole[at].0, 1)), waits || whole[at].1)
            };
            whole = own.iter().zip(&callees).map(|(&own, callees)| callees.iter().fold(own, add)).collect();
        }
        for (function, whole) in self.functions.iter_mut().zip(whole) {
            (function.fingerprint, function.takes_time) = whole;
        }
    }

    /// The steps with this name, and their places among the functions.
    pub fn steps(&self, name: Name) -> impl Iterator<Item = (usize, &RhaiFunction)> + Clone {
        self.named(name).filter(|(_, function)| function.is_step)
    }

    pub fn has_function(&self, name: &str) -> bool {
        self.named(Name::new(name)).any(|(_, function)| &*function.word.text == name)
    }

    fn named(&self, name: Name) -> impl Iterator<Item = (usize, &RhaiFunction)> + Clone {
        self.namesakes.get(&name).into_iter().flatten().map(|&at| (at, &self.functions[at]))
    }
}

/// The word at a place in a Rhai file.
pub fn span_at(file: FileId, position: Position, sources: &Sources) -> Span {
    let source = sources.get(file);
    let line =
        source.line_range(position.line().unwrap_or(1)).unwrap_or(source.text.len()..source.text.len());
    let text = &source.text[line.clone()];
    let column = position.position().unwrap_or(1) - 1;
    let start = text.char_indices().nth(column).map_or(text.len(), |(at, _)| at);
    let word = text[start..]
        .find(|letter: char| !letter.is_alphanumeric() && letter != '_')
        .unwrap_or(text.len() - start);
    Span::new(file, line.start + start..line.start + text.ceil_char_boundary(start + word.max(1)))
}

/// What an error says, without its place and in the author's words.
pub fn message_of(mut error: EvalAltResult) -> String {
    error.clear_position();
    let message = match error {
        EvalAltResult::ErrorRuntime(thrown, _) => thrown.to_string(),
        EvalAltResult::ErrorStackOverflow(_) => {
            format!("Rhai calls nest deeper than the limit of {}", MOST_NESTING / 2)
        }
        EvalAltResult::ErrorDataTooLarge(what, _) => {
            format!("{what} is over the limit of {MOST_RHAI_ITEMS} items, or {MOST_ITEMS} bytes of text")
        }
        other => other.to_string().replace(SPAWN, "spawn"),
    };
    message.chars().take(300).collect()
}
