//! Renames one of the author's names everywhere, unless that would change what the game does.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::file_view::touches;
use super::symbols::{self, Referent, Symbol};
use super::words::{is_letter, words};
use super::{Finding, Place, Project};
use crate::diagnostic::Severity;
use crate::scene::outline::Reserved;
use crate::script::{Button, Vocabulary};
use crate::source::Name;
use crate::syntax::Syntax;

/// The name at a place, or why it cannot be renamed.
pub fn renamable(project: &Project, path: &str, at: usize) -> Result<Place, String> {
    Ok(symbol(project, path, at)?.asked.swap_remove(0).place)
}

fn symbol(project: &Project, path: &str, at: usize) -> Result<Symbol, String> {
    Symbol::at(project, path, at).ok_or_else(|| {
        let text = project.text(path).unwrap_or_default();
        match &text[super::words::word_at(&text, at.min(text.len()), is_letter)] {
            word if is_built_in(&project.vocabulary, word) => {
                format!("`{word}` is built in, so it cannot be renamed")
            }
            _ => "only your own actors, vars, globals, scripts, functions, parameters, tags and actions can be renamed"
                .into(),
        }
    })
}

/// Each place to change, with its new text.
pub fn rename(
    project: &mut Project,
    path: &str,
    at: usize,
    new: &str,
) -> Result<Vec<(Place, String)>, String> {
    let symbol = symbol(project, path, at)?;
    if !new.starts_with(|first: char| first.is_alphabetic() || first == '_') || !new.chars().all(is_letter) {
        return Err(format!("`{new}` is not a name: use letters, digits and `_`, with no digit first"));
    }
    if Name::new(new) != symbol.name {
        refuse_built_in(&project.vocabulary, &symbol, new)?;
        refuse_clash(project, &symbol, new)?;
    }
    let before = project.findings();
    refuse_unchecked_use(project, &symbol, &before)?;
    let edits: Vec<(Place, String)> =
        symbol.places(true).into_iter().map(|place| (place.clone(), spelled(project, &place, new))).collect();
    let after = findings_after(project, &edits);
    let is_new = |found: &&Finding| !before.iter().any(|earlier| earlier.message == found.message);
    match after.iter().find(is_new).filter(|_| after.len() > before.len()) {
        Some(found) => Err(format!(
            "renaming would break {}: {}",
            found.place.path,
            found.message.lines().next().unwrap_or_default()
        )),
        None => Ok(edits),
    }
}

fn is_built_in(vocabulary: &Vocabulary, word: &str) -> bool {
    vocabulary.knows(word) || is_keyword(vocabulary, word)
}

fn is_keyword(vocabulary: &Vocabulary, word: &str) -> bool {
    let name = Name::new(word);
    Reserved::at_top(name).or(Reserved::in_actor(name)).is_some()
        || vocabulary.special(name).is_some()
        || ["and", "or", "not", "in", "true", "false", "none"].map(Name::exact).contains(&name)
}

/// An author's name wins over a built-in one, and so would take over that one's uses.
fn refuse_built_in(vocabulary: &Vocabulary, symbol: &Symbol, new: &str) -> Result<(), String> {
    let name = Name::new(new);
    let is_taken = match symbol.asked[0].referents[0] {
        Referent::Script => vocabulary.step(name).is_some(),
        Referent::Function => vocabulary.function(name).is_some() || vocabulary.event(name).is_some(),
        Referent::Action => Button::named(new).is_some(),
        Referent::Tag => false,
        _ => vocabulary.key(name).is_some() || vocabulary.constant(new, crate::script::Kind::Any).is_some(),
    };
    if is_taken || is_keyword(vocabulary, new) {
        Err(format!("`{new}` is built in; choose another name"))
    } else {
        Ok(())
    }
}

fn refuse_clash(project: &Project, symbol: &Symbol, new: &str) -> Result<(), String> {
    let own: BTreeSet<(usize, Referent)> = symbol
        .mentions
        .iter()
        .flat_map(|mention| mention.referents.iter().map(|&referent| (mention.scene, referent)))
        .collect();
    let indexes: Vec<_> = project.scenes().collect();
    for rival in symbols::mentions(project, Name::new(new)) {
        let line = |span| indexes[rival.scene].setting_at(span).map(|(setting, _)| setting.key.span);
        let here = indexes[rival.scene].analysis.sources.find(&rival.place.path);
        let here = here.and_then(|file| line(crate::source::Span::new(file, rival.place.range.clone())));
        let meets = |theirs: Referent, &(scene, ours): &(usize, Referent)| match (ours, theirs) {
            (Referent::Global, Referent::Global) => true,
            _ if scene != rival.scene => false,
            (Referent::Function, _) | (_, Referent::Function) => ours == theirs,
            (Referent::Parameter(declared), _) => line(declared) == here,
            (_, Referent::Parameter(declared)) => symbol.mentions.iter().any(|mention| {
                let file = indexes[scene].analysis.sources.find(&mention.place.path);
                file.is_some_and(|file| {
                    line(crate::source::Span::new(file, mention.place.range.clone())) == line(declared)
                })
            }),
            (Referent::Var(_), Referent::Var(_))
            | (Referent::Script | Referent::Action, _)
            | (_, Referent::Script | Referent::Action) => ours == theirs,
            (Referent::Tag, Referent::Var(_) | Referent::Global)
            | (Referent::Var(_) | Referent::Global, Referent::Tag) => false,
            (Referent::Traveller(..), _) | (_, Referent::Traveller(..)) => false,
            _ => true,
        };
        if let Some(referent) =
            rival.referents.iter().find(|&&theirs| own.iter().any(|ours| meets(theirs, ours)))
        {
            return Err(format!(
                "`{new}` is taken: {} has such {}",
                rival.place.path,
                article(referent.noun())
            ));
        }
    }
    Ok(())
}

fn article(noun: &str) -> String {
    format!("{} {noun}", if noun.starts_with('a') { "an" } else { "a" })
}

/// A mistake can keep the checker from reading a use of the name, which would then be left behind.
fn refuse_unchecked_use(project: &Project, symbol: &Symbol, findings: &[Finding]) -> Result<(), String> {
    let scenes: BTreeSet<usize> = symbol.mentions.iter().map(|mention| mention.scene).collect();
    for Finding { place, .. } in findings.iter().filter(|found| found.severity == Severity::Error) {
        let mut indexes = project.scenes().enumerate().filter(|(scene, _)| scenes.contains(scene));
        let Some((index, file)) =
            indexes.find_map(|(_, index)| Some((index, index.analysis.sources.find(&place.path)?)))
        else {
            continue;
        };
        let (view, at) = (project.view(index, file), place.range.start);
        let is_read = |word: &std::ops::Range<usize>| {
            let known = symbol.mentions.iter().chain(&symbol.others);
            known
                .map(|mention| &mention.place)
                .any(|known| known.path == place.path && touches(&known.range, word.start))
                || view.meanings(word.start).next().is_some()
        };
        let own = view.statement(at).map_or(place.range.clone(), |statement| statement.range.clone());
        // RON is read no further than its first mistake.
        let has_stopped =
            Syntax::of(&place.path) == Syntax::Ron
                && !index.outline().settings.iter().any(|setting| {
                    setting.key.span.file == file && setting.key.span.start as usize > own.end
                });
        let doubtful = own.start..if has_stopped { view.text.len() } else { own.end };
        if words(view.text, doubtful, is_letter)
            .any(|word| Name::new(&view.text[word.clone()]) == symbol.name && !is_read(&word))
        {
            let line = index.analysis.sources.get(file).line_column(at as u32).0;
            return Err(format!(
                "mend the error at {}:{line} first, as it hides a use of this name",
                place.path
            ));
        }
    }
    Ok(())
}

/// The new name, with quotes where TOML wants them round a key.
fn spelled(project: &Project, place: &Place, new: &str) -> String {
    let statement = project.views(&place.path).next().and_then(|view| view.statement(place.range.start));
    let is_bare = statement.is_some_and(|statement| {
        statement.path.iter().any(|part| part.range == place.range && !part.in_string)
    });
    if is_bare && !new.is_ascii() && Syntax::of(&place.path) == Syntax::Toml {
        format!("\"{new}\"")
    } else {
        new.into()
    }
}

/// Tries the edits out, and takes them back.
fn findings_after(project: &mut Project, edits: &[(Place, String)]) -> Vec<Finding> {
    let mut texts: BTreeMap<Arc<str>, String> = BTreeMap::new();
    for (Place { path, range }, new) in edits.iter().rev() {
        let text =
            texts.entry(path.clone()).or_insert_with(|| project.text(path).unwrap_or_default().to_string());
        text.replace_range(range.clone(), new);
    }
    let earlier: Vec<_> =
        texts.into_iter().map(|(path, text)| (project.edit(&path, Some(text.into())), path)).collect();
    project.refresh();
    let findings = project.findings();
    earlier.into_iter().for_each(|(text, path)| _ = project.edit(&path, text));
    project.refresh();
    findings
}
