//! What the lints know of a scene: who runs each step, what it writes, and the types of its values.

mod actors;
mod inference;
mod player;
mod sites;
mod types;
mod visits;
mod writes;

use std::cell::{Cell, OnceCell};
use std::collections::{BTreeMap, HashSet};

pub use actors::Actors;
pub use inference::{Inference, Scope, of_numbers};
pub use sites::Site;
pub use types::Types;
pub use visits::{Context, Visit};
pub use writes::{Holder, How, Write};

use crate::diagnostic::closest;
use crate::scene::outline::Outline;
use crate::scene::{DefId, Key, STAGE, Scene, Target};
use crate::script::{Declaration, Expr, Form, Names, Op};
use crate::source::{Name, NameMap, Span};

/// The most searches for a misspelt name in one scene. Each compares it with up to a thousand others.
const MOST_SEARCHES: usize = 200;

/// The facts that several lints need, each gathered once.
pub struct Survey<'a> {
    pub scene: &'a Scene,
    pub outline: &'a Outline,
    pub names: &'a Names,
    pub actors: Actors<'a>,
    pub visits: Vec<Visit>,
    pub writes: Vec<Write<'a>>,
    pub sites: Vec<Site<'a>>,
    pub types: Inference<'a>,
    pub foreign: ForeignCode,
    pub steps: Steps<'a>,
    /// The actors that a step may put something on.
    pub dressed: HashSet<Holder>,
    written: HashSet<(Holder, Target)>,
    written_anywhere: HashSet<Target>,
    read_keys: HashSet<Key>,
    has_other_scenes: &'a dyn Fn() -> bool,
    is_whole_game: OnceCell<bool>,
    searches: Cell<usize>,
}

/// The code that lints cannot read: Rhai functions, and the steps that a Rust program adds.
pub struct ForeignCode {
    /// Every word of the Rhai files, those in texts too.
    words: NameMap<()>,
    /// Whether there is a step that may change anything: a program's own, or one that reaches into limbs.
    has_open_steps: bool,
}

/// Reads the calls of steps.
#[derive(Clone, Copy)]
pub struct Steps<'a> {
    scene: &'a Scene,
    built_in: usize,
}

/// One call of a step.
pub struct StepCall<'a> {
    /// The English name; empty for a step that a program has added, whose name says nothing about what it does.
    pub name: &'static str,
    pub declaration: &'a Declaration,
    pub arguments: &'a [Option<Expr>],
}

impl<'a> Steps<'a> {
    pub fn call(self, op: &'a Op) -> Option<StepCall<'a>> {
        let Op::Step(step, arguments) = op else { return None };
        let declaration = &self.scene.vocabulary.steps[usize::from(*step)];
        let name = if usize::from(*step) < self.built_in { declaration.names.first() } else { "" };
        Some(StepCall { name, declaration, arguments })
    }

    /// Every call in the scene, with its place.
    pub fn all(self) -> impl Iterator<Item = (StepCall<'a>, Span)> {
        self.scene.code.nodes.iter().filter_map(move |node| Some((self.call(&node.op)?, node.span)))
    }
}

impl<'a> StepCall<'a> {
    pub fn argument(&self, name: &str) -> Option<&'a Expr> {
        self.arguments[self.declaration.position(name)?].as_ref()
    }
}

impl ForeignCode {
    fn new(scene: &Scene, outline: &Outline, steps: Steps<'_>) -> Self {
        let files = outline.rhai_files.iter().filter_map(|path| scene.sources.find(path));
        let is_separator = |sign: char| !sign.is_alphanumeric() && sign != '_';
        let words = files.flat_map(|file| scene.sources.get(file).text.split(is_separator));
        Self {
            words: words.map(|word| (Name::new(word), ())).collect(),
            has_open_steps: steps.all().any(|(call, _)| matches!(call.name, "" | "pose" | "reach")),
        }
    }

    pub fn exists(&self) -> bool {
        self.has_open_steps || !self.words.is_empty()
    }

    /// Whether it may read or write something of this name.
    pub fn may_use(&self, name: Name) -> bool {
        self.has_open_steps || self.words.contains_key(&name)
    }

    pub fn may_use_key(&self, key: Key) -> bool {
        self.exists() && key.declaration().names.all().any(|name| self.may_use(Name::new(name)))
    }
}

impl<'a> Survey<'a> {
    pub fn new(
        scene: &'a Scene,
        outline: &'a Outline,
        names: &'a Names,
        built_in_steps: usize,
        has_other_scenes: &'a dyn Fn() -> bool,
    ) -> Self {
        let steps = Steps { scene, built_in: built_in_steps };
        let foreign = ForeignCode::new(scene, outline, steps);
        let actors = Actors::new(scene, outline);
        let visits = visits::all(scene, &actors);
        let mut writes = writes::all(scene, steps, &actors, &visits);
        if scene.interface.is_used {
            writes.extend(player::writes(scene, &actors));
        }
        let sites = sites::all(scene, steps, &actors, &visits);
        let types = Inference::new(scene, names, &foreign, &writes);
        let mut read_keys = HashSet::new();
        for site in &sites {
            site.expr.for_each(&mut |part| match &part.form {
                Form::Key(key) => _ = read_keys.insert(Key::from(*key)),
                Form::Field(_, field) => read_keys.extend(field.key.map(Key::from)),
                _ => {}
            });
        }
        let worn = writes.iter().filter(|write| matches!(write.target, Target::Wear(_)));
        let mut dressed: HashSet<Holder> = worn.map(|write| write.holder).collect();
        let has_unknown_slot =
            |call: StepCall<'_>| call.argument("slot").is_some_and(|it| it.as_constant().is_none());
        if foreign.may_use(Name::exact("wear"))
            || steps.all().any(|(call, _)| call.name == "wear" && has_unknown_slot(call))
        {
            dressed.insert(Holder::Unknown);
        }
        Self {
            dressed,
            written: writes.iter().map(|write| (write.holder, write.target)).collect(),
            written_anywhere: writes.iter().map(|write| write.target).collect(),
            is_whole_game: OnceCell::new(),
            searches: Cell::new(0),
            scene,
            outline,
            names,
            actors,
            visits,
            writes,
            sites,
            types,
            foreign,
            steps,
            read_keys,
            has_other_scenes,
        }
    }

    /// The author's own text at a place.
    pub fn text(&self, span: Span) -> &'a str {
        self.scene.sources.text(span)
    }

    /// A section's name as the author would write it in brackets.
    pub fn title(&self, id: DefId) -> String {
        if id == STAGE { "stage".to_owned() } else { self.scene.names_of(id).join(".") }
    }

    /// Whether no other scene leads here or follows, so that no global or traveller comes from elsewhere.
    pub fn is_whole_game(&self) -> bool {
        *self.is_whole_game.get_or_init(|| {
            self.scene.travellers.sections.is_empty()
                && self.steps.all().all(|(call, _)| call.name != "go")
                && !(self.has_other_scenes)()
        })
    }

    /// Whether a step, a `spawn` or a map may write this.
    pub fn may_write(&self, holder: Holder, target: Target) -> bool {
        self.written.contains(&(holder, target)) || self.written.contains(&(Holder::Unknown, target))
    }

    /// The same for whichever actor or global has it, and with foreign code.
    pub fn may_change_anywhere(&self, target: Target) -> bool {
        self.written_anywhere.contains(&target)
            || match target {
                Target::Key(key) => self.foreign.may_use_key(key),
                Target::Var(name) | Target::Wear(name) => self.foreign.may_use(name),
            }
    }

    /// Whether an actor's key may change while the game runs.
    pub fn may_change(&self, id: DefId, key: Key) -> bool {
        self.may_write(Holder::Actor(id), Target::Key(key)) || self.foreign.may_use_key(key)
    }

    /// Whether an actor has a key, or may get it.
    pub fn may_have(&self, id: DefId, key: Key) -> bool {
        self.scene.line(id, key).is_some() || self.may_change(id, key)
    }

    /// Whether some expression may read this key, of any actor.
    pub fn may_read(&self, key: Key) -> bool {
        self.read_keys.contains(&key) || self.foreign.may_use_key(key)
    }

    /// The known name that a typed one is a slip of, if any.
    pub fn misspelling<'k>(&self, typed: &str, known: impl IntoIterator<Item = &'k str>) -> Option<&'k str> {
        self.searches.set(self.searches.get() + 1);
        // Any two short words are alike, and `wave2` is no slip for `wave1`.
        let is_long = typed.chars().count() >= if typed.is_ascii() { 3 } else { 2 };
        if !is_long || self.searches.get() > MOST_SEARCHES {
            return None;
        }
        let stem = |word: &str| word.replace(|sign: char| sign.is_numeric(), "");
        closest(typed, known.into_iter().take(1000)).filter(|near| stem(near) != stem(typed))
    }
}

/// The lines that are at fault for every actor that has them, each with the first of its faults.
///
/// A line that one heir has no use for may be there for the others. `uses` gives each use of a line, with what is
/// wrong with it, if anything. It is called twice, so that the many sound lines need not be remembered.
pub fn at_fault_for_all<Fault, Uses: Iterator<Item = (Span, Option<Fault>)>>(
    uses: impl Fn() -> Uses,
) -> BTreeMap<Span, Fault> {
    let mut faults = BTreeMap::new();
    for (span, fault) in uses() {
        if let Some(fault) = fault {
            faults.entry(span).or_insert(fault);
        }
    }
    if !faults.is_empty() {
        uses().filter(|(_, fault)| fault.is_none()).for_each(|(span, _)| _ = faults.remove(&span));
    }
    faults
}
