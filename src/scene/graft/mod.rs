//! Lets actors travel into a scene that does not declare them. Their sections, and all that those name,
//! are grafted into its outline, so a world always has one scene and a reload reaches them too.

mod branches;
mod mentions;

use std::sync::Arc;

use super::outline::{Group, NodeId, Outline, Setting};
use super::{DefId, Key, Scene};
use crate::script::{Choice, Names, Vocabulary};
use crate::source::{Name, NameMap, Sources};
use crate::syntax::{Snippet, Written};
use branches::Branches;
use mentions::Mentions;

/// A section of another scene that a scene is loaded with.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Guest {
    /// Its names, from the top of the tree.
    pub path: Vec<String>,
    /// The scene that declares it.
    pub home: String,
    /// The file with its `persistent = game`. A scene that has the same line declares the same actor.
    /// A prototype that is only worn or carried has none, and gives way to any of its name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
}

/// The guests of a scene.
#[derive(Clone, Debug, Default)]
pub struct Company {
    pub guests: Arc<[Guest]>,
    /// The scene that each grafted definition came from, by its path.
    homes: NameMap<Arc<str>>,
    /// What grafted lines name, and so must compile, though it stayed behind.
    strangers: Names,
}

impl Guest {
    pub fn name(&self) -> Name {
        self.path.iter().fold(Name::default(), |path, name| path.child(Name::new(name)))
    }
}

impl Company {
    /// Grafts the guests into an outline. `read` gives the outline of a home.
    pub fn receive(
        guests: Arc<[Guest]>,
        outline: &mut Outline,
        vocabulary: &Vocabulary,
        sources: &mut Sources,
        mut read: impl FnMut(&str, &mut Sources) -> Outline,
    ) -> Self {
        let mut company = Self { guests: guests.clone(), ..Self::default() };
        let mut awaited: Vec<&Guest> =
            guests.iter().filter(|guest| !is_at_home(guest, outline, sources)).collect();
        while let Some(home) = awaited.first().map(|guest| guest.home.as_str()) {
            let party: Vec<&Guest> = awaited.extract_if(.., |guest| guest.home == home).collect();
            Graft::new(outline, read(home, sources), home.into(), &mut company, vocabulary)
                .run(&party, vocabulary);
        }
        company
    }

    /// Adds the names that stayed behind. They compile, and find nobody.
    pub fn introduce(&self, names: &mut Names) {
        for word in self.strangers.actors.words().iter().filter(|word| !names.tags.has(word.name)) {
            names.actors.add(word);
        }
        self.strangers.vars.words().iter().for_each(|word| names.vars.add(word));
        names.members.extend(&self.strangers.members);
    }

    pub fn has_grafted(&self, path: Name) -> bool {
        self.homes.contains_key(&path)
    }
}

impl Scene {
    /// The scene file that a definition belongs to.
    pub fn home_of(&self, id: DefId) -> &str {
        self.company.homes.get(&self.definition(id).path).unwrap_or(&self.path)
    }
}

/// Whether an outline has its own version of a guest.
fn is_at_home(guest: &Guest, outline: &Outline, sources: &Sources) -> bool {
    let path = guest.name();
    let node = outline.nodes.iter().position(|node| node.path == path);
    let line = node.and_then(|node| key_line(outline, node as NodeId, Key::Persistent));
    outline.files.first().is_some_and(|scene| **scene == *guest.home)
        || match &guest.file {
            Some(file) => line.is_some_and(|line| **sources.path(line.key.span.file) == **file),
            None => node.is_some(),
        }
}

fn key_line(outline: &Outline, node: NodeId, key: Key) -> Option<&Setting> {
    let mut lines = outline.nodes[node as usize].settings.iter().map(|&id| &outline.settings[id as usize]);
    lines.find(|line| line.is(key))
}

/// Whether an actor, or one above it, has `active = false`.
fn is_prototype(outline: &Outline, node: NodeId) -> bool {
    let up = |&node: &NodeId| (node != 0).then(|| outline.nodes[node as usize].parent);
    let is_off = |node| {
        let value = key_line(outline, node, Key::Active).map(|line| &line.value);
        matches!(value, Some(Written::Text(text, _)) if bool::named(text.text()) == Some(false))
    };
    std::iter::successors(Some(node), up).any(is_off)
}

/// Why a section is grafted.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    /// It takes the place of any of its path.
    Traveller,
    /// It is there to be copied, worn or inherited from.
    Pattern,
}

/// Grafts from one home.
struct Graft<'a> {
    host: &'a mut Outline,
    origin: Outline,
    home: Arc<str>,
    company: &'a mut Company,
    branches: Branches,
    /// Where the origin's settings begin among the host's.
    offset: u32,
    mentions: Mentions<'a>,
}

impl<'a> Graft<'a> {
    fn new(
        host: &'a mut Outline,
        origin: Outline,
        home: Arc<str>,
        company: &'a mut Company,
        vocabulary: &'a Vocabulary,
    ) -> Self {
        let (offset, branches) = (host.settings.len() as u32, Branches::of(&host.nodes));
        host.settings.extend(origin.settings.iter().cloned());
        Self { host, origin, home, company, branches, offset, mentions: Mentions::new(vocabulary) }
    }

    fn run(mut self, party: &[&Guest], vocabulary: &Vocabulary) {
        for guest in party {
            let (path, role) =
                (guest.name(), if guest.file.is_some() { Role::Traveller } else { Role::Pattern });
            if let Some(node) = self.origin.nodes.iter().skip(1).position(|node| node.path == path) {
                self.take(node as NodeId + 1, role);
            }
        }
        // Steps such as `control` use actions without naming them.
        let actions = lacking(&self.origin, &self.origin.input, self.host, &self.host.input);
        self.host.input.extend(actions.iter().map(|id| id + self.offset));
        while self.mentions.has_grown() {
            self.take_named_lines();
            self.take_named_sections();
        }
        self.note_strangers(vocabulary);
        self.host.nodes = self.branches.into_nodes();
    }

    /// Grafts a section with its descendants, and what they inherit from.
    fn take(&mut self, top: NodeId, role: Role) {
        let mut pending = vec![(top, role)];
        while let Some((top, role)) = pending.pop() {
            let (path, end) = (self.origin.nodes[top as usize].path, self.origin.nodes[top as usize].end);
            if role == Role::Pattern && self.branches.has_path(path) {
                continue;
            }
            self.make_way(top);
            for node in top..end {
                self.take_one(node, role == Role::Pattern && node == top);
                let prototype = self.origin.nodes[node as usize].prototype;
                pending.extend(prototype.map(|prototype| (prototype, Role::Pattern)));
            }
        }
    }

    /// Gives a section bare groups for the ancestors that the host lacks, and clears its place.
    fn make_way(&mut self, node: NodeId) {
        let nodes = &self.origin.nodes;
        let up = |&node: &NodeId| (node != 0).then(|| nodes[node as usize].parent);
        let above: Vec<NodeId> = std::iter::successors(up(&node), up).collect();
        for group in above.into_iter().rev().map(|group| &nodes[group as usize]) {
            if !self.branches.has_path(group.path) {
                self.branches.put(group, nodes[group.parent as usize].path, None, Vec::new());
            }
        }
        let own = &nodes[node as usize];
        for child in self.branches.prune(own.path) {
            self.company.strangers.members.insert(own.word.name.child(child.name), ());
            self.company.strangers.actors.add(&child);
        }
    }

    fn take_one(&mut self, id: NodeId, is_pattern: bool) {
        let node = &self.origin.nodes[id as usize];
        node.settings
            .iter()
            .for_each(|&line| self.mentions.read_actor_line(&self.origin.settings[line as usize]));
        let mut lines: Vec<u32> = node.settings.iter().map(|line| line + self.offset).collect();
        // The host's lines may use vars that only its own version has.
        let own = self.branches.lines(node.path);
        let vars = lacking(self.host, own, self.host, &lines).into_iter();
        lines.extend(vars.filter(|&line| self.host.settings[line as usize].group == Group::Var));
        if is_pattern && !is_prototype(&self.origin, id) {
            // It is an actor of its own scene. Here there are none of it but what is spawned.
            let span = node.word.span;
            let zero = Snippet::rebuilt(span.file, "0", vec![(0, span.start)]);
            let key = crate::syntax::Word::new(Key::Count.name(), span);
            lines.retain(|&line| self.host.settings[line as usize].id != key.name);
            lines.push(self.host.settings.len() as u32);
            let value = Written::Text(zero, crate::syntax::Quoting::Bare);
            self.host.settings.push(Setting { group: Group::Key, id: key.name, key, value });
        }
        let path = |node: NodeId| self.origin.nodes[node as usize].path;
        self.branches.put(node, path(node.parent), node.prototype.map(path), lines);
        self.company.homes.insert(node.path, self.home.clone());
    }

    /// Grafts the globals, scripts, sheets and vars of the stage that are named, and that the host lacks.
    fn take_named_lines(&mut self) {
        let (origin, host, offset) = (&self.origin, &mut *self.host, self.offset);
        let mut named = |lines: Vec<u32>, group: Group| -> Vec<u32> {
            let taken = lines.into_iter().filter(|&line| {
                let line = &origin.settings[line as usize];
                let is_named = line.group == group && self.mentions.has(line.id);
                if is_named {
                    self.mentions.read(line);
                }
                is_named
            });
            taken.map(|line| line + offset).collect()
        };
        host.vars.extend(named(lacking(origin, &origin.vars, host, &host.vars), Group::Key));
        host.scripts.extend(named(lacking(origin, &origin.scripts, host, &host.scripts), Group::Key));
        let stage = lacking(origin, &origin.nodes[0].settings, host, self.branches.lines(Name::default()));
        self.branches.add_to_stage(named(stage, Group::Var));
        for (word, lines) in &origin.sheets {
            if self.mentions.has(word.name) && host.sheets.iter().all(|(own, _)| own.name != word.name) {
                lines.iter().for_each(|&line| self.mentions.read(&origin.settings[line as usize]));
                host.sheets.push((word.clone(), lines.iter().map(|line| line + offset).collect()));
            }
        }
    }

    /// Grafts the prototypes that are named, unless the host has an actor of that name.
    fn take_named_sections(&mut self) {
        for id in 1..self.origin.nodes.len() as NodeId {
            let name = self.origin.nodes[id as usize].word.name;
            if self.mentions.has_in_value(name)
                && !self.branches.has_name(name)
                && (is_prototype(&self.origin, id) || self.mentions.is_spawned(name))
            {
                self.take(id, Role::Pattern);
            }
        }
    }

    fn note_strangers(&mut self, vocabulary: &Vocabulary) {
        let (names, strangers) =
            (super::names::collect(&self.origin, vocabulary), &mut self.company.strangers);
        let is_named = |word: &&crate::syntax::Word| self.mentions.has(word.name);
        names.actors.words().iter().filter(is_named).for_each(|word| strangers.actors.add(word));
        names.vars.words().iter().filter(is_named).for_each(|word| strangers.vars.add(word));
        strangers.members.extend(names.members);
    }
}

/// Those of one outline's lines for which another's have no counterpart.
fn lacking(from: &Outline, lines: &[u32], host: &Outline, own: &[u32]) -> Vec<u32> {
    let id = |line: &Setting| (line.group, line.id);
    let own: std::collections::HashSet<_> =
        own.iter().map(|&line| id(&host.settings[line as usize])).collect();
    lines.iter().copied().filter(|&line| !own.contains(&id(&from.settings[line as usize]))).collect()
}
