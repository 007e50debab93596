//! Collects the names that a scene declares, before any value is compiled.

use super::Key;
use super::outline::{GlobalKind, Group, Outline};
use super::sections::script_word;
use crate::script::{Names, OwnFunctions, Vocabulary, callee_of, list_items};
use crate::source::Name;
use crate::syntax::{Word, Written, grammar};

pub fn collect(outline: &Outline, vocabulary: &Vocabulary) -> Names {
    let mut names = Names::default();
    let setting = |id: &u32| &outline.settings[*id as usize];
    outline.vars.iter().for_each(|id| names.globals.add(&setting(id).key));
    let constants =
        outline.vars.iter().map(setting).filter(|line| outline.global_kind(line) == GlobalKind::Const);
    constants.for_each(|line| names.constants.add(&line.key));
    outline.input.iter().for_each(|id| names.actions.add(&setting(id).key));
    outline.scripts.iter().for_each(|id| names.scripts.add(&script_word(setting(id))));
    names.functions =
        OwnFunctions::declare(outline.functions.iter().map(setting).map(|it| (&it.key, &it.value)));
    for (id, node) in outline.nodes.iter().enumerate() {
        if id > 0 {
            names.actors.add(&node.word);
        }
        if node.parent > 0 {
            names.members.insert(outline.nodes[node.parent as usize].word.name.child(node.word.name), ());
        }
        for var in node.settings.iter().map(setting).filter(|setting| setting.group == Group::Var) {
            names.vars.add(&var.key);
            names.members.insert(node.word.name.child(var.key.name), ());
        }
    }
    names.has_lists = outline.nodes.iter().flat_map(|node| &node.settings).any(|id| setting(id).is(Key::For));
    names.has_later_words = outline.nodes.iter().flat_map(|node| &node.settings).map(setting).any(|line| {
        let word = match line.group {
            Group::Key => &*line.key.text,
            Group::On => callee_of(&line.key.text),
            _ => return false,
        };
        vocabulary.is_later_value(Name::new(word))
    });
    for setting in outline.settings.iter().filter(|setting| setting.group == Group::Key) {
        if vocabulary.key(setting.key.name).is_some_and(|(key, _)| Key::from(key) == Key::Tags) {
            list_words(&setting.value).iter().for_each(|tag| names.tags.add(tag));
        }
    }
    names
}

/// The words of `a, b`, `[a, b]` or `["a", "b"]`.
pub fn list_words(written: &Written) -> Vec<Word> {
    match written {
        Written::List(items, _) => items.iter().flat_map(list_words).collect(),
        Written::Text(text, _) => {
            let bare = list_items(text).into_iter().map(|item| grammar::unquote(&item).unwrap_or(item));
            bare.filter(|item| !item.text().is_empty())
                .map(|item| Word::new(item.text(), item.span()))
                .collect()
        }
    }
}
