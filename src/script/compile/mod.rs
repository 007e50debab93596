//! Checks scripts and expressions against the vocabulary and the author's names, and compiles them.

mod arguments;
mod assign;
mod blocks;
mod cases;
mod compare;
mod costume;
mod data;
mod expression;
mod fingerprint;
mod finish;
mod flow;
mod hitbox;
mod interface;
mod joint;
mod levels;
mod literal;
mod locals;
mod name;
mod named;
mod own_functions;
mod parameters;
mod phrase;
mod records;
mod rhai;
mod shown_text;
mod slots;
mod steps;
mod strings;
mod talk;
mod talk_steps;
mod thousands;
mod trigger;
mod value;

use std::sync::Arc;

pub use blocks::ITEM;
pub use literal::list_items;
pub use steps::PARTS_PER_STEP;
pub use talk::TalkFindings;

use super::{
    Code, Expr, FileKind, Form, Kind, Linker, Meaning, Names, Op, Reference, Unit, UnitId, Value, Vocabulary,
};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::math::mix;
use crate::source::{FileId, Name, Sources, Span};
use crate::syntax::{Snippet, Word, Written};

/// The most bytes in one value.
const MOST_VALUE_BYTES: u32 = 1 << 20;
/// The most parts in all of a scene's values. Each takes far more memory than its text does.
pub const MOST_PARTS: usize = 6_000_000;

/// Compiles the settings of one scene.
pub struct Compiler<'a> {
    pub vocabulary: &'a Vocabulary,
    pub names: &'a Names,
    pub sources: &'a Sources,
    pub linker: &'a mut dyn Linker,
    pub problems: &'a mut Diagnostics,
    /// Ticks a second, for the unit `t`.
    pub rate: f64,
    pub references: Vec<Reference>,
    pub read_as_text: Vec<ReadAsText>,
    /// The constants whose values are known, and so hold no actor.
    pub plain_constants: crate::source::NameMap<()>,
    /// Whether a TOML or RON string may hold any expression without braces, as under `const` and `kept`.
    pub strings_take_new_forms: bool,
    pub phrases: phrase::Phrases,
    code: Code,
    current: Current,
    /// How many parts have been compiled, items of constant lists included.
    parts: usize,
    /// For each named script, how its body uses each parameter.
    uses: Vec<Vec<parameters::Use>>,
    /// The same for the script at hand, while that is being found out.
    own_uses: Vec<parameters::Use>,
    markup: shown_text::MarkupState,
}

/// What is known about the setting being compiled.
#[derive(Default)]
struct Current {
    /// The locals that can be seen here: the parameters, and then the names of `let` and `for`.
    parameters: Vec<Word>,
    around: flow::Around,
    reaches: Vec<(usize, bool)>,
    needs: Vec<Word>,
    /// Whether bare names may belong to an actor that is only known at run time.
    on_other_actor: bool,
    /// The last value that might have been meant as a text.
    unquoted: Option<Span>,
    /// Whether braces were seen.
    live: bool,
    /// The fingerprints of the Rhai functions that it calls.
    rhai: u64,
    /// The fingerprints of the tables that it reads.
    tables: u64,
    /// The same for the author's functions, with those that they call.
    called: u64,
    caller: own_functions::Caller,
    /// The names that the expressions round this place have bound, by slot.
    bound: Vec<blocks::Bound>,
    /// Whether this is a string of TOML or RON that may be a text, and outside braces.
    is_plain_string: bool,
    depth: usize,
}

/// The compiled value of a key or var.
#[derive(Clone, Debug)]
pub struct Formula {
    pub expr: Expr,
    /// Whether it has braces, and so is evaluated every tick.
    pub live: bool,
    /// Equal for equal source.
    pub fingerprint: u64,
    /// See [`Unit::needs`].
    pub needs: Vec<Word>,
}

/// A value that may be an expression or a text, and has become a text because it did not compile.
#[derive(Clone, Debug)]
pub struct ReadAsText {
    pub text: Snippet,
    /// The first thing that was wrong with it as an expression.
    pub error: Diagnostic,
    /// Whether it is an argument of a step, and not the string of a var in TOML or RON.
    pub is_argument: bool,
}

impl<'a> Compiler<'a> {
    pub fn new(
        vocabulary: &'a Vocabulary,
        names: &'a Names,
        sources: &'a Sources,
        linker: &'a mut dyn Linker,
        problems: &'a mut Diagnostics,
    ) -> Self {
        let (references, code, current, uses, own_uses) = Default::default();
        Self {
            vocabulary,
            names,
            sources,
            linker,
            problems,
            rate: vocabulary.default_rate(),
            references,
            read_as_text: Vec::new(),
            plain_constants: Default::default(),
            strings_take_new_forms: false,
            phrases: phrase::Phrases::default(),
            code,
            current,
            parts: 0,
            uses,
            own_uses,
            markup: Default::default(),
        }
    }

    /// Compiles the value of a key or var.
    pub fn formula(&mut self, written: &Written, kind: Kind) -> Formula {
        self.current = Current::default();
        let span = written.span();
        let expr = if self.is_within_limits(span) {
            self.for_kind(kind, |compiler| compiler.written(written, kind))
        } else {
            Expr { form: Form::Invalid, span }
        };
        let fingerprint = match expr.as_constant() {
            // A table is known by its file, which saves a walk through every cell.
            _ if self.current.tables != 0 => {
                mix(self.current.tables ^ self.current.called, fingerprint::of_source(written, kind))
            }
            Some(value) => value.fingerprint(),
            None if matches!(expr.form, Form::Invalid) => 0,
            None => fingerprint::of_source(written, kind) ^ self.current.called,
        };
        let live = self.current.live && !expr.is_fixed();
        Formula { expr, live, fingerprint, needs: std::mem::take(&mut self.current.needs) }
    }

    /// Compiles an actor's script or handler.
    pub fn script(&mut self, written: &Written, place: Name) -> UnitId {
        self.current = Current::default();
        self.unit(written, place, 0)
    }

    fn unit(&mut self, written: &Written, place: Name, salt: u64) -> UnitId {
        let first = self.code.nodes.len() as u32;
        let fingerprint = if self.is_within_limits(written.span()) {
            self.written_script(written);
            mix(salt ^ self.current.rhai ^ self.current.called, fingerprint::of_source(written, Kind::Script))
        } else {
            self.push(Op::Nothing, written.span());
            0
        };
        let Current { reaches, needs, .. } = std::mem::take(&mut self.current);
        let nodes = first..self.code.nodes.len() as u32;
        self.code.units.push(Unit { nodes, place, fingerprint, reaches, needs });
        self.code.units.len() as UnitId - 1
    }

    /// Whether a value is within the limits. Passing the one for the whole scene is reported once.
    fn is_within_limits(&mut self, span: Span) -> bool {
        if span.end - span.start > MOST_VALUE_BYTES {
            self.error(span, "this value is over the limit of 1 MiB", "split it among named scripts or vars");
            return false;
        }
        self.count_parts(1, span)
    }

    /// Reports that the scene is known to pass the limit on parts here. Nothing is compiled after that.
    pub fn refuse_parts(&mut self, span: Span) {
        self.count_parts(MOST_PARTS + 1, span);
    }

    fn count_parts(&mut self, more: usize, span: Span) -> bool {
        if self.parts <= MOST_PARTS && self.parts + more > MOST_PARTS {
            let message = "the scene's scripts, expressions and lists are over the limit of 6,000,000 parts";
            self.error(span, message, "let `count`, `from` and loops repeat things");
        }
        self.parts += more;
        self.parts <= MOST_PARTS
    }

    pub fn refer(&mut self, span: Span, meaning: Meaning) {
        self.references.push(Reference { span, meaning });
    }

    fn error(&mut self, span: Span, message: impl Into<String>, help: impl Into<String>) -> Expr {
        self.report(Diagnostic::error(span, message).help(help))
    }

    fn report(&mut self, problem: Diagnostic) -> Expr {
        let span = problem.span;
        self.problems.push(problem);
        Expr { form: Form::Invalid, span }
    }
}

/// Takes every file's name as it comes.
struct NoFiles;

impl Linker for NoFiles {
    fn link(&mut self, _: FileKind, written: &str, _: Span, _: &mut Diagnostics) -> Arc<str> {
        written.into()
    }
}

impl Vocabulary {
    /// The value of a default as it is written in a declaration.
    pub fn constant(&self, text: &str, kind: Kind) -> Option<Value> {
        let (names, sources, mut problems, mut linker) =
            (Names::default(), Sources::default(), Diagnostics::default(), NoFiles);
        let text = Snippet::verbatim(FileId::default(), &text.into(), 0..text.len());
        Compiler::new(self, &names, &sources, &mut linker, &mut problems)
            .value(&text, kind)
            .as_constant()
            .cloned()
    }
}
