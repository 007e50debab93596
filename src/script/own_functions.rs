//! The functions that an author writes: `fn price(id) = items[id].price * greed`.
//!
//! Functions may call one another in any order, so all their heads are read first, and each body is filled in once
//! it is compiled. A call links to the whole list weakly, since a function that called itself would otherwise keep
//! itself alive. The scene's [`Code`](super::Code) holds the list.

use std::ops::Deref;
use std::sync::{Arc, OnceLock, Weak};

use super::names::NameList;
use super::words::{choose, is_word};
use super::{Expr, Program};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::source::Name;
use crate::syntax::{Snippet, Word, Written, grammar};

const MOST_FUNCTIONS: usize = 10_000;
const MOST_PARAMETERS: usize = 64;

/// The word that begins the head of a function.
pub const FN: &str = "fn 函數 函数 函式";

/// All the functions of a scene.
#[derive(Clone, Debug, Default)]
pub struct OwnFunctions {
    pub names: NameList,
    all: Arc<Vec<OwnFunction>>,
    /// What is wrong with their heads, which is reported when the bodies are compiled.
    pub(super) problems: Vec<Diagnostic>,
}

#[derive(Debug)]
pub struct OwnFunction {
    pub word: Word,
    /// Each with the text of its default.
    pub parameters: Vec<(Word, Option<Snippet>)>,
    pub(super) head: Snippet,
    pub(super) written: Written,
    pub(super) compiled: OnceLock<CompiledFunction>,
    pub(super) reach: OnceLock<Reach>,
    program: OnceLock<Program>,
}

#[derive(Debug)]
pub struct CompiledFunction {
    pub body: Expr,
    pub defaults: Vec<Option<Expr>>,
    /// The functions that it calls, and whether bare names there may be another actor's.
    pub calls: Vec<(usize, bool)>,
    /// See [`Unit::needs`](super::Unit::needs).
    pub needs: Vec<Word>,
    pub fingerprint: u64,
    /// How many parts the body has.
    pub size: usize,
}

/// What a function's caller takes on from it, and from all that it calls.
#[derive(Debug)]
pub(super) struct Reach {
    pub fingerprint: u64,
    pub needs: Vec<Word>,
}

/// Which function a call means.
#[derive(Clone, Debug)]
pub struct FunctionLink {
    pub at: usize,
    all: Weak<Vec<OwnFunction>>,
}

impl FunctionLink {
    /// The functions among which it is. They are there for as long as their scene is.
    pub fn functions(&self) -> Option<Arc<Vec<OwnFunction>>> {
        self.all.upgrade()
    }
}

impl OwnFunction {
    /// Nothing until it has been compiled.
    pub fn compiled(&self) -> Option<&CompiledFunction> {
        self.compiled.get()
    }

    pub fn body(&self) -> Option<&Expr> {
        self.compiled().map(|compiled| &compiled.body)
    }

    #[inline]
    pub fn program(&self) -> Option<&Program> {
        let body = self.body()?;
        Some(self.program.get_or_init(|| Program::of(body, self.parameters.len())))
    }
}

impl Deref for OwnFunctions {
    type Target = [OwnFunction];
    fn deref(&self) -> &[OwnFunction] {
        &self.all
    }
}

/// Where the name begins in a key such as `fn price(id)`; nothing if the key is no function's.
pub fn after_fn(key: &str) -> Option<usize> {
    let (first, rest) = key.split_once(char::is_whitespace)?;
    let rest = rest.trim_start();
    let is_function = choose(&[FN], first).is_some() && rest.starts_with(grammar::is_name_part);
    is_function.then_some(key.len() - rest.len())
}

impl OwnFunctions {
    /// Reads the heads of `fn` lines, each given as its key and its value.
    pub fn declare<'a>(lines: impl Iterator<Item = (&'a Word, &'a Written)>) -> Self {
        let (mut names, mut all, problems) = (NameList::default(), Vec::new(), &mut Diagnostics::default());
        for (key, written) in lines {
            if all.len() == MOST_FUNCTIONS {
                let problem = Diagnostic::error(key.span, "this is over the limit of 10,000 functions");
                problems.push(problem.help("keep data in a table, and look it up in one function"));
                break;
            }
            let whole = Snippet::rebuilt(key.span.file, &key.text, vec![(0, key.span.start)]);
            let head = whole.slice(after_fn(whole.text()).unwrap_or(0)..whole.text().len());
            let Some(call) = grammar::parse_call(&head, problems) else { continue };
            if !is_word(&call.name.text) {
                let message = format!("no expression could call the function `{}`", call.name.text);
                let help = "use letters, digits and `_`; in an expression `-` subtracts";
                problems.push(Diagnostic::error(call.name.span, message).help(help));
            } else if !names.has(call.name.name) {
                names.add(&call.name);
                all.push(OwnFunction {
                    parameters: parameters(call.arguments, problems),
                    word: call.name,
                    head,
                    written: written.clone(),
                    compiled: OnceLock::new(),
                    reach: OnceLock::new(),
                    program: OnceLock::new(),
                });
            }
        }
        Self { names, all: Arc::new(all), problems: problems.iter().cloned().collect() }
    }

    pub fn link(&self, name: Name) -> Option<FunctionLink> {
        Some(FunctionLink { at: self.names.position(name)?, all: Arc::downgrade(&self.all) })
    }
}

fn parameters(arguments: Vec<grammar::Argument>, problems: &mut Diagnostics) -> Vec<(Word, Option<Snippet>)> {
    let mut parameters: Vec<(Word, Option<Snippet>)> = Vec::new();
    for argument in arguments {
        let name = argument.name.as_ref().unwrap_or(&argument.value);
        let word = Word::new(name.text(), name.span());
        let mut error =
            |message: String, help: &str| problems.push(Diagnostic::error(word.span, message).help(help));
        if parameters.len() == MOST_PARAMETERS {
            error(
                format!("this is over the limit of {MOST_PARAMETERS} parameters"),
                "pass a list or a record",
            );
            break;
        } else if !is_word(&word.text) {
            error("a parameter must be a plain name".to_owned(), "write it like `fn area(width, height)`");
        } else if parameters.iter().any(|(earlier, _)| earlier.name == word.name) {
            error(format!("there are two parameters called `{}`", word.text), "rename one");
        }
        let default = argument.name.is_some().then_some(argument.value);
        parameters.push((word, default));
    }
    parameters
}
