//! Lets travellers into a scene that does not declare them.
//!
//! A traveller is an actor that is carried along by a scene change. Its section is in the scene that it came from,
//! its *home*. Before the new scene is checked, that section is imported into its outline, and so is whatever the
//! section names and the new scene lacks: prototypes, globals, named scripts and sheets. Those may name more, so this
//! goes on until nothing new is named.
//!
//! The result is one ordinary scene. So a world never runs code from two scenes, and a reload reaches travellers as it
//! does any other actor.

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

/// The section of a traveller, or of a prototype that one wears or carries. Saves store these.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct TravellerSection {
    /// Its names, from the top of the tree.
    pub path: Vec<String>,
    /// The scene that declares it.
    pub home: String,
    /// The file with its `persistent = game`. A scene that has the same line declares the same actor.
    /// A prototype that is only worn or carried has none, and gives way to any of its name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
}

/// The sections that a scene was loaded with for the sake of its travellers.
#[derive(Clone, Debug, Default)]
pub struct TravellerSections {
    pub sections: Arc<[TravellerSection]>,
    /// The scene that each imported definition came from, by its path.
    homes: NameMap<Arc<str>>,
    /// What imported lines name, and so must compile, though it stayed behind.
    left_behind: Names,
}

impl TravellerSection {
    pub fn name(&self) -> Name {
        self.path.iter().fold(Name::default(), |path, name| path.child(Name::new(name)))
    }
}

impl TravellerSections {
    /// Imports the sections into an outline. `read` gives the outline of a home.
    pub fn import(
        sections: Arc<[TravellerSection]>,
        outline: &mut Outline,
        vocabulary: &Vocabulary,
        sources: &mut Sources,
        mut read: impl FnMut(&str, &mut Sources) -> Outline,
    ) -> Self {
        let mut travellers = Self { sections: sections.clone(), ..Self::default() };
        let mut remaining: Vec<&TravellerSection> =
            sections.iter().filter(|section| !is_declared_in(section, outline, sources)).collect();
        while let Some(home) = remaining.first().map(|section| section.home.as_str()) {
            let of_this_home: Vec<&TravellerSection> =
                remaining.extract_if(.., |section| section.home == home).collect();
            Import::new(outline, read(home, sources), home.into(), &mut travellers, vocabulary)
                .run(&of_this_home, vocabulary);
        }
        travellers
    }

    /// Adds the names that stayed behind. Lines that use them compile, but find no such actor when they run.
    pub fn add_names(&self, names: &mut Names) {
        for word in self.left_behind.actors.words().iter().filter(|word| !names.tags.has(word.name)) {
            names.actors.add(word);
        }
        self.left_behind.vars.words().iter().for_each(|word| names.vars.add(word));
        names.members.extend(&self.left_behind.members);
    }

    pub fn has_imported(&self, path: Name) -> bool {
        self.homes.contains_key(&path)
    }
}

impl Scene {
    /// The scene file that a definition belongs to.
    pub fn home_of(&self, id: DefId) -> &str {
        self.travellers.homes.get(&self.definition(id).path).unwrap_or(&self.path)
    }
}

/// Whether an outline has its own version of a section.
fn is_declared_in(section: &TravellerSection, outline: &Outline, sources: &Sources) -> bool {
    let path = section.name();
    let node = outline.nodes.iter().position(|node| node.path == path);
    let line = node.and_then(|node| key_line(outline, node as NodeId, Key::Persistent));
    outline.files.first().is_some_and(|scene| **scene == *section.home)
        || match &section.file {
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

/// Why a section is imported.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    /// It takes the place of any of its path.
    Traveller,
    /// It is there to be copied, worn or inherited from.
    Prototype,
}

/// Imports from one home.
struct Import<'a> {
    host: &'a mut Outline,
    origin: Outline,
    home: Arc<str>,
    travellers: &'a mut TravellerSections,
    branches: Branches,
    /// Where the origin's settings begin among the host's.
    offset: u32,
    mentions: Mentions<'a>,
}

impl<'a> Import<'a> {
    fn new(
        host: &'a mut Outline,
        origin: Outline,
        home: Arc<str>,
        travellers: &'a mut TravellerSections,
        vocabulary: &'a Vocabulary,
    ) -> Self {
        let (offset, branches) = (host.settings.len() as u32, Branches::of(&host.nodes));
        host.settings.extend(origin.settings.iter().cloned());
        host.global_kinds.extend(&origin.global_kinds);
        Self { host, origin, home, travellers, branches, offset, mentions: Mentions::new(vocabulary) }
    }

    fn run(mut self, of_this_home: &[&TravellerSection], vocabulary: &Vocabulary) {
        for section in of_this_home {
            let (path, role) =
                (section.name(), if section.file.is_some() { Role::Traveller } else { Role::Prototype });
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
        self.note_left_behind(vocabulary);
        self.host.nodes = self.branches.into_nodes();
    }

    /// Imports a section with its descendants, and what they inherit from.
    fn take(&mut self, top: NodeId, role: Role) {
        let mut pending = vec![(top, role)];
        while let Some((top, role)) = pending.pop() {
            let (path, end) = (self.origin.nodes[top as usize].path, self.origin.nodes[top as usize].end);
            if role == Role::Prototype && self.branches.has_path(path) {
                continue;
            }
            self.make_way(top);
            for node in top..end {
                self.take_one(node, role == Role::Prototype && node == top);
                let prototype = self.origin.nodes[node as usize].prototype;
                pending.extend(prototype.map(|prototype| (prototype, Role::Prototype)));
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
            self.travellers.left_behind.members.insert(own.word.name.child(child.name), ());
            self.travellers.left_behind.actors.add(&child);
        }
    }

    fn take_one(&mut self, id: NodeId, is_for_copying: bool) {
        let node = &self.origin.nodes[id as usize];
        node.settings
            .iter()
            .for_each(|&line| self.mentions.read_actor_line(&self.origin.settings[line as usize]));
        let mut lines: Vec<u32> = node.settings.iter().map(|line| line + self.offset).collect();
        // The host's lines may use vars that only its own version has.
        let own = self.branches.lines(node.path);
        let vars = lacking(self.host, own, self.host, &lines).into_iter();
        lines.extend(vars.filter(|&line| self.host.settings[line as usize].group == Group::Var));
        if is_for_copying && !is_prototype(&self.origin, id) {
            // It is an actor of its own scene. Here there are none of it but what is spawned.
            let span = node.word.span;
            let zero = Snippet::rebuilt(span.file, "0", vec![(0, span.start)]);
            let key = crate::syntax::Word::new(Key::Count.name(), span);
            lines.retain(|&line| self.host.settings[line as usize].id != key.name);
            lines.retain(|&line| !self.host.settings[line as usize].is(Key::For));
            lines.push(self.host.settings.len() as u32);
            let value = Written::Text(zero, crate::syntax::Quoting::Bare);
            self.host.settings.push(Setting { group: Group::Key, id: key.name, key, value });
        }
        let path = |node: NodeId| self.origin.nodes[node as usize].path;
        self.branches.put(node, path(node.parent), node.prototype.map(path), lines);
        self.travellers.homes.insert(node.path, self.home.clone());
    }

    /// Imports the globals, scripts, functions, sheets and vars of the stage that are named, and that the host lacks.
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
        host.functions.extend(named(lacking(origin, &origin.functions, host, &host.functions), Group::Key));
        let stage = lacking(origin, &origin.nodes[0].settings, host, self.branches.lines(Name::default()));
        self.branches.add_to_stage(named(stage, Group::Var));
        for (word, lines) in &origin.sheets {
            if self.mentions.has(word.name) && host.sheets.iter().all(|(own, _)| own.name != word.name) {
                lines.iter().for_each(|&line| self.mentions.read(&origin.settings[line as usize]));
                host.sheets.push((word.clone(), lines.iter().map(|line| line + offset).collect()));
            }
        }
    }

    /// Imports the prototypes that are named, unless the host has an actor of that name.
    fn take_named_sections(&mut self) {
        for id in 1..self.origin.nodes.len() as NodeId {
            let name = self.origin.nodes[id as usize].word.name;
            if self.mentions.has_in_value(name)
                && !self.branches.has_name(name)
                && (is_prototype(&self.origin, id) || self.mentions.is_spawned(name))
            {
                self.take(id, Role::Prototype);
            }
        }
    }

    fn note_left_behind(&mut self, vocabulary: &Vocabulary) {
        let (names, left_behind) =
            (super::names::collect(&self.origin, vocabulary), &mut self.travellers.left_behind);
        let is_named = |word: &&crate::syntax::Word| self.mentions.has(word.name);
        names.actors.words().iter().filter(is_named).for_each(|word| left_behind.actors.add(word));
        names.vars.words().iter().filter(is_named).for_each(|word| left_behind.vars.add(word));
        left_behind.members.extend(names.members);
    }
}

/// Those of one outline's lines for which another's have no counterpart.
fn lacking(from: &Outline, lines: &[u32], host: &Outline, own: &[u32]) -> Vec<u32> {
    let id = |line: &Setting| (line.group, line.id);
    let own: std::collections::HashSet<_> =
        own.iter().map(|&line| id(&host.settings[line as usize])).collect();
    lines.iter().copied().filter(|&line| !own.contains(&id(&from.settings[line as usize]))).collect()
}
