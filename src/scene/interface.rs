//! What a scene as a whole makes of lists and input, and the checks of `for` and `bind` that need a whole actor.

use super::checks::missing_var;
use super::settings::Needs;
use super::{DefId, Definition, Key, KeyGroup, Scene};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::script::{Button, EventKind, MENU_ACTIONS, Meaning, Reference, Special, Vocabulary};
use crate::source::Name;

/// What is known of a scene's interface before it runs.
#[derive(Clone, Copy, Debug, Default)]
pub struct InterfaceUse {
    /// Whether any key of interfaces is named.
    pub is_used: bool,
    pub has_layouts: bool,
    pub has_widgets: bool,
    pub has_scrolling: bool,
    /// Whether any section has a `for`.
    pub has_lists: bool,
    /// Whether it has an `on type` or reads `typed`.
    pub hears_typing: bool,
    /// Whether it names `ok`, and `back`.
    names_actions: [bool; 2],
}

impl InterfaceUse {
    pub fn of(definitions: &[Definition], references: &[Reference], vocabulary: &Vocabulary) -> Self {
        let has_lists = definitions.iter().any(|definition| definition.list.is_some());
        let has_binds = definitions.iter().any(|definition| definition.bind.is_some());
        let mut found = Self { has_lists, is_used: has_lists || has_binds, ..Self::default() };
        for reference in references {
            match reference.meaning {
                Meaning::Key(key) => {
                    let key = Key::from(key);
                    found.is_used |= key.group() == KeyGroup::Interface;
                    found.has_layouts |= key == Key::Layout;
                    found.has_widgets |= key == Key::Widget;
                    found.has_scrolling |= key == Key::Scrolls;
                }
                Meaning::Special(special) => {
                    found.is_used |=
                        matches!(special, Special::Hovered | Special::Focused | Special::Dragged);
                    found.hears_typing |= special == Special::Typed;
                }
                Meaning::Event(name) => {
                    found.hears_typing |=
                        vocabulary.event(name).is_some_and(|(kind, _)| *kind == EventKind::Type);
                }
                Meaning::Action(name) => {
                    for (is_named, (names, _)) in found.names_actions.iter_mut().zip(MENU_ACTIONS) {
                        *is_named |= name == Name::exact(names.first());
                    }
                }
                _ => {}
            }
        }
        found
    }

    /// Those of `ok` and `back` that the scene has a use for. Every scene has them, but one that never asks for
    /// `back` must not keep Esc from the window.
    pub fn menu_actions(&self) -> impl Iterator<Item = &'static str> + use<> {
        let [names_ok, names_back] = self.names_actions;
        let used = MENU_ACTIONS.into_iter().zip([names_ok || self.has_widgets, names_back]);
        used.filter(|(_, is_used)| *is_used).map(|((names, _), _)| names.first())
    }

    /// Whether widgets or lists answer to a button that is in no action.
    pub fn works_with(&self, button: Button) -> bool {
        match button.name() {
            "tab" => self.has_widgets,
            "page_up" | "page_down" | "mouse.wheel_up" | "mouse.wheel_down" => self.has_scrolling,
            _ => false,
        }
    }
}

/// Tells each definition which of its children have a `for`.
pub fn list_children(definitions: &mut [Definition]) {
    let listed = (0..).zip(definitions.iter()).filter(|(_, definition)| definition.list.is_some());
    let mut listed: Vec<(DefId, DefId)> = listed.map(|(id, definition)| (definition.parent, id)).collect();
    listed.sort_unstable();
    for family in listed.chunk_by(|one, other| one.0 == other.0) {
        definitions[family[0].0 as usize].lists = family.iter().map(|&(_, id)| id).collect();
    }
}

pub fn check(scene: &Scene, id: DefId, needs: &Needs, problems: &mut Diagnostics) {
    let definition = scene.definition(id);
    let Some(list) = definition.list else { return };
    let span = scene.binding(list).expr.span;
    if definition.count.is_some() {
        let problem = Diagnostic::error(span, "`for` and `count` both say how many copies there are");
        problems.push(problem.help("remove one; for several copies of each item, give `count` to a child"));
    }
    // The list is worked out by the parent, before there is any copy.
    let parent = definition.parent;
    for word in
        needs.bindings[list as usize].iter().filter(|word| scene.definition(parent).var(word.name).is_none())
    {
        problems.push(missing_var(scene, parent, word));
    }
}
