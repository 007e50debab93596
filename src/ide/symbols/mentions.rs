//! Finds the mentions of a name in one scene: in sections and keys, and in values.

use std::collections::BTreeMap;
use std::ops::Range;

use super::{Mention, Thing};
use crate::ide::context::Expected;
use crate::ide::labels::Label;
use crate::ide::reading::Reading;
use crate::ide::scan::{self, Home, Item, is_letter, word_at};
use crate::ide::study::Study;
use crate::ide::{Place, Project};
use crate::scene::Key;
use crate::scene::outline::{Group, NodeId, Reserved};
use crate::script::{Kind, Meaning};
use crate::source::{Name, Span};

struct Search<'a> {
    reading: Reading<'a>,
    name: Name,
    /// By where each starts: its end, its things, and whether it declares them.
    found: BTreeMap<usize, (usize, Vec<Thing>, bool)>,
}

pub fn find(project: &Project, study: &Study, scene: usize, name: Name) -> Vec<Mention> {
    let mut mentions = Vec::new();
    for file in study.files() {
        let mut search = Search { reading: project.reading(study, file), name, found: BTreeMap::new() };
        study.items(file).iter().for_each(|item| search.names_of(item));
        search.references();
        study.items(file).iter().for_each(|item| search.literals(item));
        let path = study.analysis.sources.path(file);
        mentions.extend(arrivals(project, search.reading, name));
        mentions.extend(search.found.into_iter().map(|(start, (end, things, declares))| Mention {
            place: Place { path: path.clone(), range: start..end },
            things: things.into_iter().flat_map(|thing| with_kin(study, thing, name)).collect(),
            scene,
            declares,
        }));
    }
    mentions
}

/// The mentions in `go(cave, at=door)`, which are of an actor in another scene.
fn arrivals(project: &Project, reading: Reading<'_>, name: Name) -> Vec<Mention> {
    let each = |(item, word): (&Item, Range<usize>)| {
        let context = reading.within(item, word.start);
        reading.label(item, &context).filter(|&label| label == Label::Arrival)?;
        let scene = reading.destination(project, &context)?;
        let node = project.scenes().nth(scene)?.resolve(0, name)?;
        let place = Place { path: reading.path.into(), range: word };
        Some(Mention { place, scene, things: vec![Thing::Actor(node)], declares: false })
    };
    let in_value = |item| {
        words(reading.text, Item::value(item).unwrap_or_default(), is_letter).map(move |word| (item, word))
    };
    let all = reading.study.items(reading.file).iter().flat_map(in_value);
    all.filter(|(_, word)| Name::new(&reading.text[word.clone()]) == name).filter_map(each).collect()
}

impl Reading<'_> {
    fn is_in_file_name(self, word: &Range<usize>) -> bool {
        self.meanings(word.start).any(|(_, meaning)| matches!(meaning, Meaning::File(_)))
    }
}

/// A thing, and those that must keep the same name as it.
fn with_kin(study: &Study, thing: Thing, name: Name) -> Vec<Thing> {
    let (mut things, is_var) = (vec![thing], matches!(thing, Thing::Var(_)));
    let (Thing::Actor(node) | Thing::Var(node)) = thing else { return things };
    let mut above = std::iter::successors(Some(node), |&id| (id != 0).then(|| study.node(id).parent));
    if above.any(|id| study.has(id, Group::Key, Name::exact("persistent"))) {
        things.push(Thing::Traveller(study.node(node).path, is_var));
    }
    if !is_var {
        let mirrored = |&id: &NodeId| {
            let heir = study.node(id);
            study
                .child(study.node(heir.parent).prototype?, name)
                .filter(|&model| Some(model) == heir.prototype)
        };
        things.extend(std::iter::successors(mirrored(&node), mirrored).take(64).map(Thing::Actor));
    }
    things
}

impl Search<'_> {
    fn add(&mut self, range: Range<usize>, things: impl IntoIterator<Item = Thing>, declares: bool) {
        let things: Vec<Thing> = things.into_iter().collect();
        if !things.is_empty() {
            self.found.entry(range.start).or_insert((range.end, things, declares));
        }
    }

    /// The names that a section or a key is written with.
    fn names_of(&mut self, item: &Item) {
        let Reading { study, file, path, text, .. } = self.reading;
        for (at, part) in item.path.iter().enumerate().skip(item.inherited) {
            // A script's head goes on with its parameters.
            let head = word_at(&text[..part.range.end], part.range.start, |sign| {
                !"(（ \"'[=\n\r\t.:,{".contains(sign)
            });
            let head = part.range.start..head.end;
            let (is_last, is_named) = (at + 1 == item.path.len(), part.name == self.name);
            let (is_table, range) = (item.is_section() || !is_last, part.range.clone());
            match (Home::of(path, &item.path[..at]), Home::of(path, &item.path[..=at])) {
                (Home::Reserved(Reserved::Scripts), _)
                    if !is_table && Name::new(&text[head.clone()]) == self.name =>
                {
                    self.add(head, [Thing::Script], true);
                }
                _ if !is_named => {}
                (Home::Reserved(Reserved::Vars), _) => self.add(range, [Thing::Global], true),
                (Home::Reserved(Reserved::Input), _) => self.add(range, [Thing::Action], true),
                (Home::Actor(_, Group::Var), _) => {
                    let holders =
                        study.setting_at(Span::new(file, range.clone())).map(|(_, holders)| holders);
                    self.add(range, holders.into_iter().flatten().map(|&node| Thing::Var(node)), true);
                }
                (_, Home::Actor(_, Group::Key)) if is_table => {
                    let node = study.section(file, &item.path[..=at]).filter(|&node| node != 0);
                    let is_first =
                        node.is_some_and(|node| study.node(node).word.span == Span::new(file, range.clone()));
                    self.add(range, node.map(Thing::Actor), is_last || is_first);
                }
                _ => {}
            }
        }
    }

    /// The names that the checker has understood.
    fn references(&mut self) {
        let reading = self.reading;
        let (analysis, source) = (&reading.study.analysis, reading.study.analysis.sources.get(reading.file));
        let mut meanings: BTreeMap<Span, Vec<&Meaning>> = BTreeMap::new();
        for reference in analysis.references.iter().filter(|reference| reference.span.file == reading.file) {
            if Name::new(analysis.sources.text(reference.span)) == self.name {
                meanings.entry(reference.span).or_default().push(&reference.meaning);
            }
        }
        for (span, meanings) in meanings {
            let range = source.range(span);
            // `with` and the like leave it open whose var a name is.
            let (vars, all_have_it) = match meanings.iter().any(|meaning| matches!(meaning, Meaning::Var(_)))
            {
                true => reading.var_holders(range.start, self.name),
                false => (Vec::new(), false),
            };
            let mut things: Vec<Thing> = vars.into_iter().map(Thing::Var).collect();
            for meaning in meanings.iter().filter(|_| !all_have_it) {
                things.extend(self.things(meaning, range.start));
            }
            self.add(range, things, meanings.contains(&&Meaning::Parameter(span)));
        }
    }

    fn things(&self, meaning: &Meaning, at: usize) -> Vec<Thing> {
        let actors = || self.reading.actors(at, self.name).into_iter().map(Thing::Actor);
        match meaning {
            Meaning::Global(_) => vec![Thing::Global],
            Meaning::Script(_) => vec![Thing::Script],
            Meaning::Action(_) => vec![Thing::Action],
            Meaning::Tag(_) => vec![Thing::Tag],
            Meaning::Parameter(declared) => vec![Thing::Parameter(*declared)],
            Meaning::Actor(_) if self.reading.takes_tag(at) => actors().chain([Thing::Tag]).collect(),
            Meaning::Actor(_) => actors().collect(),
            // After a dot, the checker calls a child a var if any actor has a var of that name.
            Meaning::Var(_) if self.reading.follows_dot(at) => {
                let owners = self.reading.owners(at).unwrap_or_default().into_iter();
                owners
                    .filter_map(|owner| self.reading.study.child(owner, self.name))
                    .map(Thing::Actor)
                    .collect()
            }
            _ => Vec::new(),
        }
    }

    /// The bare words that the checker keeps no record of: paths of actors, and tags where they are given.
    fn literals(&mut self, item: &Item) {
        let (reading, Some(value)) = (self.reading, item.value()) else { return };
        let is_own = matches!(item.home(reading.path), Home::Actor(_, Group::Key));
        let key = reading.vocabulary.key(item.key().name).filter(|_| is_own).map(|(key, _)| Key::from(key));
        let has_spaces = matches!(key, Some(Key::From | Key::Parent | Key::Tags));
        let belongs = |sign: char| is_letter(sign) || sign == '-' || has_spaces && sign == ' ';
        let name = self.name;
        for word in
            words(reading.text, value, belongs).filter(|word| Name::new(&reading.text[word.clone()]) == name)
        {
            match (key, reading.within(item, word.start).expected) {
                (Some(Key::Tags), Expected::Value(Kind::Names)) => self.add(word, [Thing::Tag], true),
                (Some(key @ (Key::From | Key::Parent)), _) => {
                    let nodes = self
                        .in_path(item, key, &word)
                        .map_or_else(|| reading.actors(word.start, self.name), |node| vec![node]);
                    self.add(word, nodes.into_iter().map(Thing::Actor), false);
                }
                // The checker reads nothing of a call that is never closed.
                (_, Expected::Value(Kind::Script))
                    if reading.study.analysis.names.scripts.has(name)
                        && reading.text[word.end..].starts_with(['(', '（']) =>
                {
                    self.add(word, [Thing::Script], false);
                }
                (_, Expected::Value(Kind::Prototype | Kind::Item)) if !reading.is_in_file_name(&word) => {
                    let nodes = reading.actors(word.start, self.name);
                    self.add(word, nodes.into_iter().map(Thing::Actor), false);
                }
                _ => {}
            }
        }
    }

    /// The actor that one name in the path of a `from` or a `parent` has turned out to mean.
    fn in_path(&self, item: &Item, key: Key, word: &Range<usize>) -> Option<NodeId> {
        let Reading { study, file, text, .. } = self.reading;
        let own = study.node(study.section(file, &item.path[..item.path.len() - 1])?);
        let last = if key == Key::From { own.prototype? } else { own.parent };
        let later = text[word.end..item.value()?.end].matches(['.', '．']).count();
        Some((0..later).fold(last, |id, _| study.node(id).parent))
            .filter(|&id| study.node(id).word.name == self.name)
    }
}

/// The runs of such characters in a range, without blanks at their ends.
pub fn words(
    text: &str,
    range: Range<usize>,
    belongs: impl Fn(char) -> bool + Copy,
) -> impl Iterator<Item = Range<usize>> {
    let mut at = range.start;
    std::iter::from_fn(move || {
        let start = at + text[at..range.end].find(belongs)?;
        at = range.end - text[start..range.end].trim_start_matches(belongs).len();
        Some(scan::trim(text, start..at))
    })
}
