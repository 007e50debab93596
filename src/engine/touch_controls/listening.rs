//! The actions and keys that something listens for, each with what it wants to know.

use crate::scene::Scene;
use crate::script::rhai::calls_with_text;
use crate::script::{Button, menu_action};
use crate::source::{FileId, Name, NameMap};
use crate::steps::control::WAYS;

/// Stands for the jump of a `control` that has been given no action for it, here or under `[input]`.
pub const USUAL_JUMP: Name = Name(u64::MAX);

/// What a scene wants to know of an action.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Use {
    #[default]
    Unused,
    /// Only when it goes down or comes up, as in a game of single steps.
    Pressed,
    /// Whether it is down.
    Held,
}

/// Some actions and keys, each with its use.
#[derive(Default)]
pub struct Listening {
    named: NameMap<Use>,
    /// The use of the actions whose names are worked out while the game runs. They may be any.
    computed: Use,
}

/// The name of an action or a key. A direction, `ok` and `back` have one name in every language.
pub fn action_name(text: &str) -> Name {
    let way = Button::named(text).map(Button::name).filter(|name| WAYS.contains(name));
    let way = way.or_else(|| menu_action(Name::new(text)));
    way.map_or_else(|| Name::new(text), Name::exact)
}

impl Listening {
    /// What Rhai code asks for with `held("left")`, or through a wrapper of its own such as `is_held`.
    pub fn in_rhai(scene: &Scene) -> Self {
        let functions = scene.code.rhai.iter().flat_map(|rhai| &rhai.functions);
        let mut files: Vec<FileId> = functions.map(|function| function.word.span.file).collect();
        files.dedup();
        let mut found = Self::default();
        for text in files.into_iter().map(|file| &*scene.sources.get(file).text) {
            for (_, written) in calls_with_text(text).into_iter().filter(|(call, _)| call.ends_with("held")) {
                let key = Button::named(written).filter(|_| !scene.actions.contains_key(&Name::new(written)));
                found.add(action_name(key.map_or(written, |key| key.name())), Use::Held);
            }
            if text.split("held(").skip(1).any(|rest| !rest.trim_start().starts_with('"')) {
                found.computed = Use::Held;
            }
        }
        found
    }

    /// Whether this very name is among them.
    pub fn names(&self, action: Name) -> bool {
        self.named.contains_key(&action)
    }

    pub fn use_of(&self, action: Name) -> Use {
        self.named.get(&action).copied().unwrap_or_default().max(self.computed)
    }

    pub fn add(&mut self, action: Name, how: Use) {
        let known = self.named.entry(action).or_default();
        *known = how.max(*known);
    }

    /// Notes an action whose name is not known before the game runs.
    pub fn add_computed(&mut self, how: Use) {
        self.computed = self.computed.max(how);
    }

    pub fn add_all(&mut self, others: &Self) {
        others.named.iter().for_each(|(&action, &how)| self.add(action, how));
        self.add_computed(others.computed);
    }
}
