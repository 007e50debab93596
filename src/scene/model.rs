//! A checked scene: everything that a world needs, and nothing that changes.

use std::sync::Arc;

use super::{Key, Library};
use crate::script::{Button, Code, Expr, Trigger, UnitId, Value, Vocabulary};
use crate::source::{Name, NameMap, Sources};
use crate::syntax::Word;

/// An index into [`Scene::definitions`], and into the outline's nodes.
pub type DefId = u32;
/// An index into [`Scene::bindings`].
pub type BindingId = u32;

/// The stage's definition.
pub const STAGE: DefId = 0;

/// A scene without errors.
#[derive(Clone, Debug)]
pub struct Scene {
    /// The scene file, from the game's root.
    pub path: Arc<str>,
    pub sources: Sources,
    pub vocabulary: Arc<Vocabulary>,
    pub code: Code,
    /// The stage, then the actors in tree order.
    pub definitions: Vec<Definition>,
    pub bindings: Vec<Binding>,
    pub handlers: Vec<Handler>,
    pub globals: Vec<(Word, BindingId)>,
    /// The kind of each of those.
    pub global_kinds: Vec<super::GlobalKind>,
    /// The buttons of each action.
    pub actions: NameMap<Vec<Button>>,
    pub library: Arc<Library>,
    pub maps: super::Maps,
    /// The translations, if the stage has `strings`.
    pub strings: Option<Arc<super::Strings>>,
    /// The value of each key where it is not given.
    pub defaults: Vec<Value>,
    /// Ticks a second.
    pub rate: f64,
    /// None for `seed = random`.
    pub seed: Option<u64>,
    /// Whether no file has a `[stage]`.
    pub is_sketch: bool,
    /// Whether any script waits for `frame` or `finish`.
    pub hears_clips: bool,
    pub interface: super::InterfaceUse,
    /// What travellers have brought from other scenes.
    pub travellers: super::TravellerSections,
    pub by_path: NameMap<DefId>,
    /// The first actor with each name, wherever it is.
    pub by_name: NameMap<DefId>,
}

/// The stage or an actor as it is declared, after inheritance. Copies share one.
#[derive(Clone, Debug)]
pub struct Definition {
    pub word: Word,
    pub path: Name,
    pub parent: DefId,
    /// One past its last descendant.
    pub end: DefId,
    /// Its name and those of its prototypes, which count as tags.
    pub name_tags: Box<[Name]>,
    /// Its vars, in the order in which an actor holds them.
    pub vars: Box<[Word]>,
    /// The keys and vars whose values are constant.
    pub constants: Box<[BindingId]>,
    /// Those that are evaluated for each copy, after the constants.
    pub computed: Box<[BindingId]>,
    pub count: Option<BindingId>,
    /// Its `for`.
    pub list: Option<BindingId>,
    /// Those of its children that have a `for`.
    pub lists: Box<[DefId]>,
    pub bind: Option<BindingId>,
    pub script: Option<UnitId>,
    /// Indices into [`Scene::handlers`].
    pub handlers: Box<[u32]>,
    /// Whether any of `computed` is evaluated every tick.
    pub is_live: bool,
    /// The first definition whose constant shared keys are the same, so that one set of them serves both.
    pub shares_keys_with: DefId,
    /// Whether it has a `radius`.
    pub is_round: bool,
    /// The picture in `assets/` that is named after it, if it has a size and no look.
    pub default_image: Option<Arc<str>>,
    /// Its slots and points, if it has any.
    pub rig: Option<Arc<super::sheets::Rig>>,
}

/// What a binding gives a value to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Target {
    Key(Key),
    Var(Name),
    /// A slot.
    Wear(Name),
}

/// A key or var with the expression for its value.
#[derive(Clone, Debug)]
pub struct Binding {
    pub target: Target,
    pub expr: Expr,
    pub live: bool,
    /// Equal for equal source.
    pub fingerprint: u64,
}

/// `on EVENT = script`
#[derive(Clone, Debug)]
pub struct Handler {
    /// Equal for equal events, in any scene.
    pub id: Name,
    pub trigger: Trigger,
    pub unit: UnitId,
}

impl Target {
    pub fn key(self) -> Option<Key> {
        if let Self::Key(key) = self { Some(key) } else { None }
    }

    #[inline]
    pub fn overlaps(self, other: Self) -> bool {
        match (self, other) {
            (Self::Key(own), Self::Key(other)) => own.overlaps(other),
            _ => self == other,
        }
    }
}

impl Definition {
    /// Where an actor holds this var.
    #[inline]
    pub fn var(&self, name: Name) -> Option<usize> {
        self.vars.iter().position(|var| var.name == name)
    }

    /// Its keys and vars, in the order in which they are applied.
    pub fn bindings(&self) -> impl Iterator<Item = BindingId> + Clone {
        self.constants.iter().chain(&self.computed).copied()
    }

    /// Whether a tick must visit its actors: for handlers, keys in braces, or lists to follow.
    #[inline]
    pub fn is_watched(&self) -> bool {
        self.is_live || !self.handlers.is_empty() || !self.lists.is_empty()
    }

    /// How many values each of its actors holds or works out.
    pub fn weight(&self) -> usize {
        self.vars.len() + self.computed.len() + self.handlers.len()
    }
}

impl Scene {
    #[inline]
    pub fn definition(&self, id: DefId) -> &Definition {
        &self.definitions[id as usize]
    }

    #[inline]
    pub fn binding(&self, id: BindingId) -> &Binding {
        &self.bindings[id as usize]
    }

    pub fn handlers_of(&self, id: DefId) -> impl Iterator<Item = &Handler> {
        self.definition(id).handlers.iter().map(|&handler| &self.handlers[handler as usize])
    }

    pub fn children(&self, parent: DefId) -> impl Iterator<Item = DefId> {
        let end = self.definition(parent).end;
        let within = move |id: DefId| (id < end).then_some(id);
        std::iter::successors(within(parent + 1), move |&id| within(self.definition(id).end))
    }

    /// The fewest actors that one copy of a definition comes to. A `count` that is worked out may be 0.
    pub fn least_actors(&self, id: DefId) -> usize {
        let of_child = |child: DefId| {
            let count = self
                .definition(child)
                .count
                .or(self.definition(child).list)
                .map(|count| self.binding(count).expr.as_constant());
            match count.map_or(1.0, |count| count.and_then(|count| count.as_number()).unwrap_or(0.0)) as usize
            {
                0 => 0,
                count => count.saturating_mul(self.least_actors(child)),
            }
        };
        self.children(id).map(of_child).fold(1, usize::saturating_add)
    }

    #[inline]
    pub fn child(&self, parent: DefId, name: Name) -> Option<DefId> {
        self.by_path.get(&self.definition(parent).path.child(name)).copied()
    }

    /// The definition that a dotted path means to `from`: among its children, then its siblings, and so
    /// on outward, and then anywhere.
    pub fn resolve(&self, from: DefId, path: &str) -> Option<DefId> {
        let mut names = path.split('.').map(Name::new);
        let first = names.next()?;
        let mut outward =
            std::iter::successors(Some(from), |&id| (id != STAGE).then(|| self.definition(id).parent));
        let found =
            outward.find_map(|id| self.child(id, first)).or_else(|| self.by_name.get(&first).copied())?;
        names.try_fold(found, |parent, name| self.child(parent, name))
    }

    /// The names in a section's path, as they are written, from the top of the tree.
    pub fn names_of(&self, id: DefId) -> Vec<&str> {
        let above = |&id: &DefId| Some(self.definition(id).parent).filter(|&parent| parent != STAGE);
        let line = std::iter::successors(Some(id), above);
        let mut names: Vec<&str> = line.map(|id| &*self.definition(id).word.text).collect();
        names.reverse();
        names
    }

    /// Equal for sections whose `script` is the same, with all that it reaches.
    pub fn script_fingerprint(&self, id: DefId) -> Option<u64> {
        self.definition(id).script.map(|unit| self.code.unit(unit).fingerprint)
    }
}
