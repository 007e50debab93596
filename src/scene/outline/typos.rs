//! Finds sections that are probably typing mistakes for other names, since any new name makes an actor.

use super::draft::{Draft, Namesakes, Origin, STAGE, SectionId, short};
use super::{RESERVED, Reserved};
use crate::diagnostic::Diagnostic;
use crate::source::{Name, fold};
use crate::syntax::{Item, Table, Word};

/// The keys that mark a section as meant for the stage.
const STAGE_KEYS: [&str; 10] =
    ["size", "title", "background", "rate", "seed", "filter", "zoom", "camera", "gravity", "music"];

fn spellings(wanted: impl Fn(Reserved) -> bool) -> impl Iterator<Item = &'static str> {
    RESERVED
        .iter()
        .filter(move |(word, _)| wanted(*word))
        .flat_map(|(_, spellings)| spellings.iter().copied())
}

impl Draft<'_> {
    /// Warns of a top-level actor whose name and keys are nearly those of a reserved section.
    pub fn check_top_name(&mut self, word: &Word, table: &Table) {
        let keys = || {
            table.entries.iter().filter(|entry| matches!(entry.item, Item::Value(_))).map(|entry| &entry.key)
        };
        let is_key =
            |key: &Word, name: &str| (self.words.key)(key.name) == (self.words.key)(Name::exact(name));
        let is_stage_key = |key: &Word| STAGE_KEYS.iter().any(|name| is_key(key, name));
        let Some(near) = near_section(&word.text) else { return };
        let fits = if Reserved::at_top(Name::new(near)) == Some(Reserved::Stage) {
            keys().any(is_stage_key) && keys().all(|key| is_stage_key(key) || is_key(key, "script"))
        } else {
            let is_own =
                |key: &Word| !(self.words.knows)(&fold(&key.text)) && Reserved::in_actor(key.name).is_none();
            let by_plural = fold(&word.text).trim_end_matches('s') == near.trim_end_matches('s');
            keys().count() == table.entries.len() && keys().any(|key| by_plural || is_own(key))
        };
        if fits {
            let message =
                format!("`[{}]` is an actor, but its keys look like those of `[{near}]`", word.text);
            self.problems
                .push(Diagnostic::warning(word.span, message).help(format!("did you mean `[{near}]`?")));
        }
    }

    /// Checks the sections that nobody declared or inherited.
    pub fn check_names(&mut self, parents_first: &[SectionId]) {
        for &id in &parents_first[1..] {
            let section = &self.sections[id];
            match section.origin {
                _ if section.base.is_some() || self.problems.is_full() => {}
                Origin::NamedAsParent(line) => {
                    let near = self.near_sibling(id);
                    self.unknown(line, near);
                }
                Origin::Implied if self.file(section.word.span.file).1 => self.check_implied(id),
                _ => {}
            }
        }
    }

    /// The path of a declared sibling with nearly this section's name.
    fn near_sibling(&self, id: SectionId) -> Option<String> {
        let section = &self.sections[id];
        let near =
            self.nearest(&section.word.text, self.sections[section.parent].children.iter().copied())?;
        let name = short(&self.sections[near].word.text);
        Some(if section.parent == STAGE { name } else { format!("{}.{name}", self.title(section.parent)) })
    }

    /// For `[earth.moon]`, the `sun.earth` that it probably continues.
    fn nested_namesake(&self, id: SectionId) -> Option<String> {
        let Namesakes::Two(first, second) = *self.namesakes.get(&self.sections[id].word.name)? else {
            return None;
        };
        let other = if first == id { second } else { first };
        (self.sections[id].parent == STAGE && self.sections[other].origin == Origin::Declared)
            .then(|| self.title(other))
    }

    fn check_implied(&mut self, id: SectionId) {
        let section = &self.sections[id];
        let (word, name) = (section.word.clone(), short(&section.word.text));
        if let Some(near) = self.near_sibling(id).or_else(|| self.nested_namesake(id)) {
            let title = self.title(id);
            let help = format!("did you mean `{near}`? If `{title}` is a new group, declare `[{title}]`");
            return self.error(word.span, format!("there is no actor `{title}`"), help);
        }
        if section.lines.is_empty() || section.parent == STAGE {
            return;
        }
        let help = match spellings(|word| matches!(word, Reserved::Group(_)))
            .find(|group| fold(&name).strip_suffix('s') == Some(group))
        {
            Some(group) => format!("did you mean `{group}`?"),
            _ if (self.words.knows)(&fold(&name)) => {
                format!("a key is set whole, as `{name} = …`; for a child, declare `[{}]`", self.title(id))
            }
            _ => return,
        };
        let message = format!("this dotted key makes a child actor named `{name}`");
        self.problems.push(Diagnostic::warning(word.span, message).help(help));
    }
}

/// The reserved section that a name is one slip away from.
fn near_section(name: &str) -> Option<&'static str> {
    const SPELLED_OUT: [&str; 3] = ["variable", "variables", "globals"];
    if name.len() > 16 {
        return None;
    }
    if SPELLED_OUT.iter().any(|long| name.eq_ignore_ascii_case(long)) {
        return Some("vars");
    }
    // This runs for every actor, so the costly comparison waits until the name starts alike.
    let start: [Option<char>; 2] =
        [0, 1].map(|at| name.chars().nth(at).map(|letter| letter.to_ascii_lowercase()));
    spellings(|word| matches!(word, Reserved::Stage | Reserved::Vars | Reserved::Scripts | Reserved::Input))
        .filter(|known| known.len().abs_diff(name.len()) <= 3 && start.contains(&known.chars().next()))
        .find(|known| strsim::osa_distance(&fold(name), known) == 1)
}
