//! The author's own names, which the compiler checks against, and the record of where each is used.

use std::sync::{Arc, OnceLock};

use super::{FileKind, KeyId, OwnFunctions, Special, StepId, Value};
use crate::assets::TableOptions;
use crate::diagnostic::{Diagnostic, Diagnostics, Severity};
use crate::source::{Name, NameMap, Span};
use crate::syntax::Word;

/// Names in the order in which they were first declared.
#[derive(Clone, Debug, Default)]
pub struct NameList {
    words: Vec<Word>,
    places: NameMap<usize>,
}

impl NameList {
    pub fn add(&mut self, word: &Word) {
        self.places.entry(word.name).or_insert_with(|| {
            self.words.push(word.clone());
            self.words.len() - 1
        });
    }

    pub fn position(&self, name: Name) -> Option<usize> {
        self.places.get(&name).copied()
    }

    pub fn words(&self) -> &[Word] {
        &self.words
    }

    pub fn has(&self, name: Name) -> bool {
        self.places.contains_key(&name)
    }

    /// The first thousand, which is as many as a suggestion is worth searching.
    pub fn spellings(&self) -> impl Iterator<Item = &str> {
        self.words.iter().take(1000).map(|word| &*word.text)
    }

    /// The spellings to choose a suggestion from: none, once many problems have searched a long list.
    pub fn candidates<'a>(
        &'a self,
        problems: &Diagnostics,
        severity: Severity,
    ) -> impl Iterator<Item = &'a str> + use<'a> {
        self.spellings().take(if problems.may_search(severity, self.words.len()) { usize::MAX } else { 0 })
    }
}

/// Everything that a scene declares by name.
#[derive(Clone, Debug, Default)]
pub struct Names {
    /// The vars of all actors together.
    pub vars: NameList,
    pub globals: NameList,
    /// Those of the globals that are under `[vars.const]`.
    pub constants: NameList,
    pub actors: NameList,
    /// Without the names of actors, which are tags too.
    pub tags: NameList,
    pub actions: NameList,
    /// In the order of [`super::Code::scripts`].
    pub scripts: NameList,
    pub functions: OwnFunctions,
    /// Whether any file may make a record, so that a name after a dot need not be an actor's.
    /// The compiler finds that out before its first line.
    pub has_records: OnceLock<bool>,
    /// For each actor's name mixed with one of its vars or children, that it has it.
    pub members: NameMap<()>,
    /// Whether any section has a `for`.
    pub has_lists: bool,
    /// Whether an actor has a key or a handler that the first release lacked, so that this is no game of its time.
    pub has_later_words: bool,
}

/// Finds and decodes the files that scripts and keys name.
pub trait Linker {
    /// The text by which the running game will know this file. Its problems are reported at `span`.
    fn link(&mut self, kind: FileKind, written: &str, span: Span, problems: &mut Diagnostics) -> Arc<str>;

    /// The value of a table with its fingerprint, unless it has errors.
    fn table(
        &mut self,
        _: &str,
        _: &TableOptions,
        span: Span,
        problems: &mut Diagnostics,
    ) -> Option<(Value, u64)> {
        let help = "declare it under `[vars.const]` in a scene, and use its name";
        problems.push(Diagnostic::error(span, "a table cannot be read here").help(help));
        None
    }

    /// The scenes in a folder, or beside the scene that is being loaded.
    fn levels(&mut self, _folder: Option<&str>, _: Span, _: &mut Diagnostics) -> Vec<ListedLevel> {
        Vec::new()
    }
}

/// A scene that `levels()` has found.
pub struct ListedLevel {
    /// As `go` takes it.
    pub name: Arc<str>,
    /// From the game's root.
    pub path: Arc<str>,
}

/// A name in a file, and what it stands for.
#[derive(Clone, Debug)]
pub struct Reference {
    pub span: Span,
    pub meaning: Meaning,
}

/// What a name stands for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Meaning {
    Key(KeyId),
    Step(StepId),
    Event(Name),
    Function(Name),
    Special(Special),
    Script(Name),
    OwnFunction(Name),
    /// A parameter, or a name that `let` or `for` has bound, by where it is declared.
    Parameter(Span),
    /// Beside that, at the declaration of a parameter that stands as a step.
    TakesScript,
    Var(Name),
    Global(Name),
    /// An actor's name, which is a tag as well.
    Actor(Name),
    Tag(Name),
    Action(Name),
    File(Arc<str>),
}
