//! Finds the mentions of a name in one scene: in sections and keys, and in values.

use std::collections::BTreeMap;
use std::ops::Range;

use super::{Mention, Referent};
use crate::ide::bare_names::BareName;
use crate::ide::context::Expected;
use crate::ide::file_view::FileView;
use crate::ide::home::Home;
use crate::ide::scene_index::SceneIndex;
use crate::ide::words::{is_letter, word_at, words};
use crate::ide::{Place, Project};
use crate::scene::Key;
use crate::scene::outline::{Group, NodeId, Reserved};
use crate::script::{Kind, Meaning};
use crate::source::{Name, Span};
use crate::syntax::Statement;

struct Search<'a> {
    view: FileView<'a>,
    name: Name,
    /// By where each starts: its end, its referents, and whether it declares them.
    found: BTreeMap<usize, (usize, Vec<Referent>, bool)>,
}

pub fn find(project: &Project, index: &SceneIndex, scene: usize, name: Name) -> Vec<Mention> {
    let mut mentions = Vec::new();
    for file in index.files() {
        let mut search = Search { view: project.view(index, file), name, found: BTreeMap::new() };
        index.statements(file).iter().for_each(|statement| search.names_of(statement));
        search.references();
        index.statements(file).iter().for_each(|statement| search.literals(statement));
        let path = index.analysis.sources.path(file);
        mentions.extend(arrivals(project, search.view, name));
        mentions.extend(search.found.into_iter().map(|(start, (end, referents, declares))| Mention {
            place: Place { path: path.clone(), range: start..end },
            referents:
                referents.into_iter().flat_map(|referent| with_linked(index, referent, name)).collect(),
            scene,
            declares,
        }));
    }
    mentions
}

/// The mentions in `go(cave, at=door)`, which are of an actor in another scene.
fn arrivals(project: &Project, view: FileView<'_>, name: Name) -> Vec<Mention> {
    let each = |(statement, word): (&Statement, Range<usize>)| {
        let context = view.context_in(statement, word.start);
        view.bare_name(statement, &context).filter(|&label| label == BareName::EntryPoint)?;
        let scene = view.destination(project, &context)?;
        let node = project.scenes().nth(scene)?.resolve(0, name)?;
        let place = Place { path: view.path.into(), range: word };
        Some(Mention { place, scene, referents: vec![Referent::Actor(node)], declares: false })
    };
    let in_value = |statement| {
        words(view.text, Statement::value(statement).unwrap_or_default(), is_letter)
            .map(move |word| (statement, word))
    };
    let all = view.index.statements(view.file).iter().flat_map(in_value);
    all.filter(|(_, word)| Name::new(&view.text[word.clone()]) == name).filter_map(each).collect()
}

impl FileView<'_> {
    fn is_in_file_name(self, word: &Range<usize>) -> bool {
        self.meanings(word.start).any(|(_, meaning)| matches!(meaning, Meaning::File(_)))
    }
}

/// A referent, and those that must keep the same name as it.
fn with_linked(index: &SceneIndex, referent: Referent, name: Name) -> Vec<Referent> {
    let (mut referents, is_var) = (vec![referent], matches!(referent, Referent::Var(_)));
    let (Referent::Actor(node) | Referent::Var(node)) = referent else { return referents };
    let mut above = std::iter::successors(Some(node), |&id| (id != 0).then(|| index.node(id).parent));
    if above.any(|id| index.has(id, Group::Key, Name::exact("persistent"))) {
        referents.push(Referent::Traveller(index.node(node).path, is_var));
    }
    if !is_var {
        let mirrored = |&id: &NodeId| {
            let heir = index.node(id);
            index
                .child(index.node(heir.parent).prototype?, name)
                .filter(|&model| Some(model) == heir.prototype)
        };
        referents.extend(std::iter::successors(mirrored(&node), mirrored).take(64).map(Referent::Actor));
    }
    referents
}

impl Search<'_> {
    fn add(&mut self, range: Range<usize>, referents: impl IntoIterator<Item = Referent>, declares: bool) {
        let referents: Vec<Referent> = referents.into_iter().collect();
        if !referents.is_empty() {
            self.found.entry(range.start).or_insert((range.end, referents, declares));
        }
    }

    /// The names that a section or a key is written with.
    fn names_of(&mut self, statement: &Statement) {
        let FileView { index, file, path, text, .. } = self.view;
        for (at, part) in statement.path.iter().enumerate().skip(statement.inherited) {
            // A script's head goes on with its parameters.
            let head = word_at(&text[..part.range.end], part.range.start, |sign| {
                !"(（ \"'[=\n\r\t.:,{".contains(sign)
            });
            let head = part.range.start..head.end;
            let (is_last, is_named) = (at + 1 == statement.path.len(), part.name == self.name);
            let (is_table, range) = (statement.is_section() || !is_last, part.range.clone());
            match (Home::of(path, &statement.path[..at]), Home::of(path, &statement.path[..=at])) {
                (Home::Reserved(Reserved::Scripts), _)
                    if !is_table && Name::new(&text[head.clone()]) == self.name =>
                {
                    self.add(head, [Referent::Script], true);
                }
                _ if !is_named => {}
                (Home::Reserved(Reserved::Vars), _) if !is_table => self.add(range, [Referent::Global], true),
                (Home::Reserved(Reserved::Input), _) => self.add(range, [Referent::Action], true),
                (Home::Actor(_, Group::Var), _) => {
                    let holders =
                        index.setting_at(Span::new(file, range.clone())).map(|(_, holders)| holders);
                    self.add(range, holders.into_iter().flatten().map(|&node| Referent::Var(node)), true);
                }
                (_, Home::Actor(_, Group::Key)) if is_table => {
                    let node = index.section(file, &statement.path[..=at]).filter(|&node| node != 0);
                    let is_first =
                        node.is_some_and(|node| index.node(node).word.span == Span::new(file, range.clone()));
                    self.add(range, node.map(Referent::Actor), is_last || is_first);
                }
                _ => {}
            }
        }
    }

    /// The names that the checker has understood.
    fn references(&mut self) {
        let view = self.view;
        let (analysis, source) = (&view.index.analysis, view.index.analysis.sources.get(view.file));
        let mut meanings: BTreeMap<Span, Vec<&Meaning>> = BTreeMap::new();
        for reference in analysis.references.iter().filter(|reference| reference.span.file == view.file) {
            if Name::new(analysis.sources.text(reference.span)) == self.name {
                meanings.entry(reference.span).or_default().push(&reference.meaning);
            }
        }
        for (span, meanings) in meanings {
            let range = source.range(span);
            // `with` and the like leave it open whose var a name is.
            let (vars, all_have_it) = match meanings.iter().any(|meaning| matches!(meaning, Meaning::Var(_)))
            {
                true => view.var_holders(range.start, self.name),
                false => (Vec::new(), false),
            };
            let mut referents: Vec<Referent> = vars.into_iter().map(Referent::Var).collect();
            for meaning in meanings.iter().filter(|_| !all_have_it) {
                referents.extend(self.referents(meaning, range.start));
            }
            let functions = &analysis.names.functions;
            let is_head =
                functions.names.position(self.name).is_some_and(|at| functions[at].word.span == span);
            self.add(range, referents, is_head || meanings.contains(&&Meaning::Parameter(span)));
        }
    }

    fn referents(&self, meaning: &Meaning, at: usize) -> Vec<Referent> {
        let actors = || self.view.actors(at, self.name).into_iter().map(Referent::Actor);
        match meaning {
            Meaning::Global(_) => vec![Referent::Global],
            Meaning::Script(_) => vec![Referent::Script],
            Meaning::OwnFunction(_) => vec![Referent::Function],
            Meaning::Action(_) => vec![Referent::Action],
            Meaning::Tag(_) => vec![Referent::Tag],
            Meaning::Parameter(declared) => vec![Referent::Parameter(*declared)],
            Meaning::Actor(_) if self.view.takes_tag(at) => actors().chain([Referent::Tag]).collect(),
            Meaning::Actor(_) => actors().collect(),
            // After a dot, the checker calls a child a var if any actor has a var of that name.
            Meaning::Var(_) if self.view.follows_dot(at) => {
                let owners = self.view.owners(at).unwrap_or_default().into_iter();
                owners
                    .filter_map(|owner| self.view.index.child(owner, self.name))
                    .map(Referent::Actor)
                    .collect()
            }
            _ => Vec::new(),
        }
    }

    /// The bare words that the checker keeps no record of: paths of actors, and tags where they are given.
    fn literals(&mut self, statement: &Statement) {
        let (view, Some(value)) = (self.view, statement.value()) else { return };
        let is_own = matches!(Home::of_key(view.path, statement), Home::Actor(_, Group::Key));
        let key = view.vocabulary.key(statement.key().name).filter(|_| is_own).map(|(key, _)| Key::from(key));
        let has_spaces = matches!(key, Some(Key::From | Key::Parent | Key::Tags));
        let belongs = |sign: char| is_letter(sign) || sign == '-' || has_spaces && sign == ' ';
        let name = self.name;
        for word in
            words(view.text, value, belongs).filter(|word| Name::new(&view.text[word.clone()]) == name)
        {
            match (key, view.context_in(statement, word.start).expected) {
                // A comment between the lines of a value.
                (_, Expected::Nothing) => {}
                (Some(Key::Tags), Expected::Value(Kind::Names)) => self.add(word, [Referent::Tag], true),
                (Some(key @ (Key::From | Key::Parent)), _) => {
                    let nodes = self
                        .in_path(statement, key, &word)
                        .map_or_else(|| view.actors(word.start, self.name), |node| vec![node]);
                    self.add(word, nodes.into_iter().map(Referent::Actor), false);
                }
                // The checker reads nothing of a call that is never closed.
                (_, Expected::Value(Kind::Script))
                    if view.index.analysis.names.scripts.has(name)
                        && view.text[word.end..].starts_with(['(', '（']) =>
                {
                    self.add(word, [Referent::Script], false);
                }
                (_, Expected::Value(Kind::Prototype | Kind::Item)) if !view.is_in_file_name(&word) => {
                    let nodes = view.actors(word.start, self.name);
                    self.add(word, nodes.into_iter().map(Referent::Actor), false);
                }
                _ => {}
            }
        }
    }

    /// The actor that one name in the path of a `from` or a `parent` has turned out to mean.
    fn in_path(&self, statement: &Statement, key: Key, word: &Range<usize>) -> Option<NodeId> {
        let FileView { index, file, text, .. } = self.view;
        let own = index.node(index.section(file, &statement.path[..statement.path.len() - 1])?);
        let last = if key == Key::From { own.prototype? } else { own.parent };
        let later = text[word.end..statement.value()?.end].matches(['.', '．']).count();
        Some((0..later).fold(last, |id, _| index.node(id).parent))
            .filter(|&id| index.node(id).word.name == self.name)
    }
}
