//! The outline's data.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::source::{Name, Span};
use crate::syntax::{Word, Written};

/// An index into [`Outline::nodes`].
pub type NodeId = u32;

/// Every actor of a scene, and the reserved sections.
#[derive(Clone, Debug, Default)]
pub struct Outline {
    /// The stage, then the actors in tree order: each is followed by its descendants.
    pub nodes: Vec<Node>,
    /// Every `key = value` line of the scene and its includes, once however many actors inherit it.
    pub settings: Vec<Setting>,
    /// Whether any file has a `[stage]`. Without one the scene is a sketch.
    pub has_stage: bool,
    /// The winning settings of `[vars]`, in order, as indices into `settings`.
    pub vars: Vec<u32>,
    /// The kinds of those that are under `[vars.const]` or `[vars.kept]`, by where their names are written.
    pub global_kinds: BTreeMap<Span, GlobalKind>,
    /// The same for `[scripts]` and the files in `scripts/`. A key is a whole head, `zigzag(w = 40)`;
    /// its `id` is the name before the bracket.
    pub scripts: Vec<u32>,
    /// The same for the `fn` lines among those, which `scripts` leaves out. The `id` is the name after `fn`.
    pub functions: Vec<u32>,
    /// The same for `[input]`. A dotted key is joined into one word.
    pub input: Vec<u32>,
    /// Each `[sheet.NAME]` with its winning settings. A dotted key (`clip.walk.down`) is joined into one word.
    pub sheets: Vec<(Word, Vec<u32>)>,
    /// The scene file and the files that it includes.
    pub files: Vec<Arc<str>>,
    /// The `.rhai` files under `scripts/`, sorted. They have not been read.
    pub rhai_files: Vec<Arc<str>>,
    /// The sections of the `.talk` files under `scripts/`. Each has an empty script among `scripts` too.
    pub talks: Vec<crate::syntax::talk::Section>,
}

/// Which section a global is declared in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum GlobalKind {
    /// `[vars]`: part of a playthrough, and so of a save.
    #[default]
    Var,
    /// `[vars.const]`: always as the files say.
    Const,
    /// `[vars.kept]`: the player's, whichever save is loaded.
    Kept,
}

impl GlobalKind {
    /// The sections inside `[vars]`, each with its spellings.
    pub const SECTIONS: [(Self, &[&str]); 2] =
        [(Self::Const, &["const", "常數", "常量", "常数"]), (Self::Kept, &["kept", "保留", "保存"])];

    /// The kind that a section inside `[vars]` declares.
    pub fn of_section(name: Name) -> Option<Self> {
        let is_called = |spellings: &[&str]| spellings.iter().any(|spelling| Name::exact(spelling) == name);
        Self::SECTIONS.iter().find(|(_, spellings)| is_called(spellings)).map(|(kind, _)| *kind)
    }
}

impl Outline {
    /// For each node, whether another inherits from it.
    pub fn has_heirs(&self) -> Vec<bool> {
        let mut has_heirs = vec![false; self.nodes.len()];
        for prototype in self.nodes.iter().filter_map(|node| node.prototype) {
            has_heirs[prototype as usize] = true;
        }
        has_heirs
    }

    /// The kind of a line among [`Self::vars`].
    pub fn global_kind(&self, line: &Setting) -> GlobalKind {
        self.global_kinds.get(&line.key.span).copied().unwrap_or_default()
    }
}

/// The stage or one declared actor. `count` is not expanded.
#[derive(Clone, Debug)]
pub struct Node {
    /// Its own name, where it is declared or reopened; for an inherited child, in the prototype.
    pub word: Word,
    /// `Name::default()` for the stage; else the parent's path extended by [`Name::child`].
    pub path: Name,
    /// The stage is its own parent.
    pub parent: NodeId,
    /// One past its last descendant.
    pub end: NodeId,
    /// The actor it inherits from directly: its `from`, or the prototype's child that it mirrors.
    pub prototype: Option<NodeId>,
    /// The winning settings, inherited ones first, as indices into [`Outline::settings`]. One that
    /// overrides another takes its place in the order. `from` and `parent` are not among them.
    pub settings: Vec<u32>,
    /// The settings that lost, each to a later one here or to the winner with the same group and id.
    pub overridden: Vec<u32>,
}

/// Where in an actor a setting stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Group {
    /// A plain key, or one in a reserved top-level section.
    Key,
    Var,
    On,
    Wear,
    Point,
    Legend,
}

/// One `key = value`.
#[derive(Clone, Debug)]
pub struct Setting {
    pub group: Group,
    /// As written, without the group: `hp` in `var.hp`, `hit(enemy)` in `on hit(enemy)`. Further dots
    /// (`point.hand.walk`) are joined into one word.
    pub key: Word,
    /// Equal for settings of one group that override each other, whatever their language or spacing.
    pub id: Name,
    pub value: Written,
}
