//! What a scene as a whole makes of lists and input, and the checks of `for` and `bind` that need a whole actor.

use super::checks::missing_var;
use super::settings::Needs;
use super::{DefId, Definition, Key, Scene};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::script::{Button, Code, EventKind, KeyId, Meaning, OK, Reference, Special, Vocabulary};
use crate::source::{Name, NameMap};

/// What is known of a scene's interface before it runs.
#[derive(Clone, Copy, Debug, Default)]
pub struct InterfaceUse {
    /// Whether any section has a `for`.
    pub has_lists: bool,
    /// Whether it has an `on type` or reads `typed`.
    pub hears_typing: bool,
    /// Whether it names Esc, or an action that Esc belongs to. A window then leaves that key to the game.
    pub hears_escape: bool,
    /// Whether it has a widget or names `ok`.
    pub hears_ok: bool,
}

impl InterfaceUse {
    pub fn of(
        definitions: &[Definition],
        code: &Code,
        actions: &NameMap<Vec<Button>>,
        references: &[Reference],
        vocabulary: &Vocabulary,
    ) -> Self {
        let has =
            |test: &dyn Fn(&Meaning) -> bool| references.iter().any(|reference| test(&reference.meaning));
        let is_type = |name: Name| vocabulary.event(name).is_some_and(|(kind, _)| *kind == EventKind::Type);
        let is_escape = |button: &Button| button.name() == "escape";
        let has_escape =
            |action: &Name| actions.get(action).is_some_and(|buttons| buttons.iter().any(is_escape));
        Self {
            has_lists: definitions.iter().any(|definition| definition.list.is_some()),
            hears_typing: has(&|meaning| match meaning {
                Meaning::Event(name) => is_type(*name),
                other => *other == Meaning::Special(Special::Typed),
            }),
            hears_escape: code.keys.iter().any(is_escape)
                || has(&|meaning| matches!(meaning, Meaning::Action(action) if has_escape(action))),
            hears_ok: has(&|meaning| {
                [Meaning::Action(OK), Meaning::Key(KeyId(Key::Widget as u8))].contains(meaning)
            }),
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
