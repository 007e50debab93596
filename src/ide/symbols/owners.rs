//! Works out, as far as the files tell, which actors a name in a value belongs to.

use std::collections::BTreeSet;
use std::ops::Range;

use crate::ide::context::Expected;
use crate::ide::file_view::FileView;
use crate::ide::home::Home;
use crate::ide::words::{is_letter, word_at, words};
use crate::scene::Key;
use crate::scene::outline::{Group, NodeId, Reserved};
use crate::script::{Flow, Kind, Meaning, Special};
use crate::source::{Name, Span, narrow};
use crate::syntax::{Written, grammar};

/// Actors, or `None` where only the running game can tell which.
pub type Owners = Option<Vec<NodeId>>;

/// How many dots, or scripts that call scripts, are followed.
const FURTHEST: usize = 16;

impl FileView<'_> {
    pub fn follows_dot(self, at: usize) -> bool {
        self.before_dot(at).is_some()
    }

    /// The word before the dot that a name follows. It is empty after a bracket.
    pub fn before_dot(self, at: usize) -> Option<Range<usize>> {
        let before = self.text[..at]
            .strip_suffix(|sign| narrow(sign) == '.')
            .filter(|before| !before.ends_with('.'))?;
        let word = word_at(before, before.len(), is_letter);
        (Reserved::in_actor(Name::new(&before[word.clone()])) != Some(Reserved::Group(Group::Var)))
            .then_some(word)
    }

    /// Whether a name here stands for every actor that has it as a tag.
    pub fn takes_tag(self, at: usize) -> bool {
        let is_alone =
            !self.follows_dot(at) && !self.text[word_at(self.text, at, is_letter).end..].starts_with('.');
        let expected = self.statement(at).map(|statement| self.context_in(statement, at).expected);
        is_alone && matches!(expected, Some(Expected::Value(Kind::Tag | Kind::Who)))
    }

    /// The actors that an actor's name at a place may mean.
    pub fn actors(self, at: usize, name: Name) -> Vec<NodeId> {
        let index = self.index;
        let find =
            |owner| if self.follows_dot(at) { index.child(owner, name) } else { index.resolve(owner, name) };
        let owners = if self.follows_dot(at) { self.owners(at) } else { self.runners(at, 0) };
        let found: BTreeSet<NodeId> = owners.into_iter().flatten().filter_map(find).collect();
        if found.is_empty() || self.takes_tag(at) {
            index.named(name).to_vec()
        } else {
            Vec::from_iter(found)
        }
    }

    /// The actors whose var a name at a place may be, and whether it can be nothing else.
    pub fn var_holders(self, at: usize, name: Name) -> (Vec<NodeId>, bool) {
        let has = |&node: &NodeId| self.index.has(node, Group::Var, name);
        match self.owners(at) {
            Some(owners) => (owners.iter().copied().filter(has).collect(), owners.iter().all(has)),
            None => ((0..self.index.outline().nodes.len() as NodeId).filter(has).collect(), false),
        }
    }

    /// The actors in which a name at a place is looked up.
    pub fn owners(self, at: usize) -> Owners {
        self.owners_within(at, 0).filter(|owners| !owners.is_empty())
    }

    fn owners_within(self, at: usize, dots: usize) -> Owners {
        let Some(word) = self.before_dot(at) else { return self.subjects(at, dots) };
        let (index, name) = (self.index, Name::new(&self.text[word.clone()]));
        let outer = || self.owners_within(word.start, dots + 1);
        let names = &index.analysis.names;
        let is_value = names.vars.has(name) || names.globals.has(name);
        let is_parameter =
            || self.meanings(word.start).any(|(_, meaning)| matches!(meaning, Meaning::Parameter(_)));
        match self.vocabulary.special(name) {
            _ if is_value || dots > FURTHEST || is_parameter() => None,
            _ if names.actors.has(name) && self.follows_dot(word.start) => {
                Some(outer()?.into_iter().filter_map(|owner| index.child(owner, name)).collect())
            }
            _ if names.actors.has(name) => Some(self.actors(word.start, name)),
            Some(Special::Own) => outer(),
            Some(Special::Parent) => {
                Some(outer()?.into_iter().map(|owner| index.node(owner).parent).collect())
            }
            Some(Special::Stage) => Some(vec![0]),
            Some(Special::Other) => self.others(at),
            _ => None,
        }
    }

    /// Whom a bare name is about: the copy in `spawn(a, hp=1)`, anyone under `with` or in `count`, else the
    /// actors that run the line.
    fn subjects(self, at: usize, dots: usize) -> Owners {
        let calls =
            self.statement(at).map(|statement| self.context_in(statement, at).calls).unwrap_or_default();
        let after = self.text[word_at(self.text, at, is_letter).end..].trim_start();
        let is_named = dots == 0 && after.starts_with(['=', '＝']) && !after.starts_with("==");
        match calls.last() {
            Some(call) if is_named && call.flow() == Some(Flow::Spawn) => {
                let prototype = call.arguments[0].1.clone();
                let last = words(self.text, prototype, is_letter).last()?;
                Some(self.actors(last.start, Name::new(&self.text[last])))
            }
            _ if calls.iter().any(|call| call.is_about_others()) => None,
            _ => self.runners(at, 0),
        }
    }

    /// The actors that have the line at a place; for a named script, those whose lines call it.
    fn runners(self, at: usize, depth: usize) -> Owners {
        let (index, statement) = (self.index, self.statement(at));
        let setting = statement
            .and_then(|statement| index.setting_at(Span::new(self.file, statement.key().range.clone())));
        match (Home::of_key(self.path, statement?), setting) {
            (Home::Actor(..), Some((_, holders))) if !holders.is_empty() => Some(holders.to_vec()),
            (Home::Actor(names, _), _) => Some(vec![index.section(self.file, &statement?.path[..names])?]),
            (Home::Reserved(Reserved::Scripts), Some((script, _))) if depth == 0 => self.callers(script.id),
            _ => None,
        }
    }

    fn callers(self, script: Name) -> Owners {
        let (mut scripts, mut actors, mut next) = (vec![script], Vec::new(), 0);
        while let Some(&script) = scripts.get(next) {
            next += 1;
            let references = self.index.analysis.references.iter();
            for call in references.filter(|reference| reference.meaning == Meaning::Script(script)) {
                let (view, at) = (self.other_file(call.span.file), call.span.start as usize);
                let statement = view.statement(at)?;
                if next > FURTHEST
                    || view.context_in(statement, at).calls.iter().any(|call| call.is_about_others())
                {
                    return None;
                }
                match view.runners(at, 1) {
                    Some(runners) => actors.extend(runners),
                    None => scripts.extend(
                        Some(self.index.setting_at(call.span)?.0.id).filter(|id| !scripts.contains(id)),
                    ),
                }
            }
        }
        Some(actors)
    }

    /// Who `other` may be in a handler for a tag, such as `on hit(enemy)`.
    fn others(self, at: usize) -> Owners {
        let (index, statement) = (self.index, self.statement(at)?);
        let head = &statement.key().range;
        let tag = words(self.text, head.clone(), is_letter).last().filter(|tag| self.takes_tag(tag.start))?;
        let name = Name::new(&self.text[tag]);
        let inherits_it = |&node: &NodeId| {
            let line = std::iter::successors(Some(node), |&id| index.node(id).prototype);
            line.take(64).any(|id| index.node(id).word.name == name)
        };
        let is_tagged = |&node: &NodeId| {
            let tags = index.settings(node).find(|setting| setting.is(Key::Tags));
            tags.is_some_and(|tags| lists(&tags.value, name))
        };
        Some(
            (1..index.outline().nodes.len() as NodeId)
                .filter(|node| inherits_it(node) || is_tagged(node))
                .collect(),
        )
    }
}

/// Whether a list of names has this one.
fn lists(value: &Written, name: Name) -> bool {
    match value {
        Written::List(items, _) => items.iter().any(|item| lists(item, name)),
        Written::Text(text, _) => {
            grammar::nesting::names(text.text()).any(|word| Name::new(&text.text()[word]) == name)
        }
    }
}
